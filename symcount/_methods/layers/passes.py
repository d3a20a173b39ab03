"""Passes over the table, a ply at a time: forward for reach and weights, backward for scores and vectors."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil, lcm
from typing import NamedTuple

import numpy as np

from symcount._arithmetic.wide_integers import DIGIT_BITS, digit_bytes
from symcount._errors import TooLargeError, self_check
from symcount._methods.layers import blocks
from symcount._methods.layers.blocks import Block, Weighing
from symcount._methods.layers.forecast import (
    ANYWHERE,
    LINK_BYTES,
    MAX_DEPTH,
    MAX_SHARD,
    VALUE_BYTES,
    group_bytes,
    shortage,
    vector_bytes,
    working_bytes,
)
from symcount._methods.layers.kernels import CHILD, PARENT, RUNNING
from symcount._methods.layers.shards import Bundle, Geometry, Layer, bundles
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.mapped import SpilledArray
from symcount._runtime.tasks import Array, Result, StoredArray, Task
from symcount._views.wording import argument, count_text

_WORTH_THREADS = 1 << 18  # bytes in a layer
_LINKS_KEPT = 1 << 14  # in a layer, from the pass that finds its shards


class LayerArrays(NamedTuple):
    """A layer with a table for each block, and the sums of its tasks' figures."""

    layer: Layer
    running: Array  # for each shard, whether play goes on from it
    arrays: list[StoredArray]
    figures: list[int]
    entry_bytes: float

    @property
    def block_bytes(self) -> int:
        return ceil(self.layer.shards_per_block * self.layer.shard_size * self.entry_bytes)


class _Step(NamedTuple):
    """How to fill a layer. A task is `call(block, *tables)`."""

    name: str
    call: Callable[..., Result]
    entry_bytes: float
    linked: Sequence[LayerArrays]  # layers whose linked blocks a task is given
    own: Sequence[LayerArrays] = ()  # layers whose matching block comes before those


class Passes:
    """`entry_bytes` is a typical entry's size, which sets how many make a block."""

    def __init__(self, start: Start, job: Job, entry_bytes: int = 8) -> None:
        self.start, self.geometry, self.budget = start, Geometry(start), Budget(job, group_bytes(start))
        self._job, self._at_the_start = job, [int(ending == start.ending) for ending in start.rules.endings]
        self._largest_block = self.budget.largest_block(working_bytes(entry_bytes))

    def reach(self, depth: int, *, classes: bool = False, keep: bool = False) -> Iterator[LayerArrays]:
        """Each layer's status, with its positions by ending. Ends early if play does."""
        current = self._root(np.full((1, 1), RUNNING + self.start.ending, np.uint8), self._at_the_start)
        yield current
        while current.layer.depth < depth and current.running.any():
            step = _Step("reach", partial(blocks.reach, classes=classes), 1, [current])
            current = self._forward(step, current, every_symmetry=True, keep=keep)
            yield current

    def weigh(
        self, depth: int, weighing: Weighing, scores: Sequence[LayerArrays] = ()
    ) -> Iterator[tuple[list[int], int]]:
        """Each depth's weights by ending, with their denominator. `scores` are needed for perfect play."""
        start = self.start
        current = self._root(np.ones((1, 1, 1), np.uint32), [])
        going_out = 1 if weighing.scale else len(start.moves)
        denominator = len(self.geometry.group) if weighing.orbits else 1
        yield self._at_the_start, 1
        while (played := current.layer.depth) < depth and current.running.any():
            if weighing.scale:
                scale = self._scale(current)
                weighing = weighing._replace(scale=scale)
                denominator *= scale
                going_out *= scale
            before, after = scores[played : played + 1], scores[played + 1 : played + 2]
            call = partial(blocks.weigh, weighing=weighing)
            step = _Step("weigh", call, digit_bytes(going_out), [current, *before], after)
            # Perfect play reaches fewer shards, but keeps the scores' layout so that their blocks match.
            current = self._forward(step, before[0] if scores else current, every_symmetry=False, keep=False)
            *by_ending, came_in, will_go_out = current.figures
            filtered = weighing.perfect or weighing.equivalent
            self_check(
                came_in <= going_out if filtered else came_in == going_out, "weight out = weight in x moves"
            )
            going_out = will_go_out
            yield by_ending, denominator

    def scores(self, statuses: list[LayerArrays], classes: bool = False) -> list[LayerArrays]:
        """Each layer's scores, with its positions that are lost, drawn and won for who is next."""
        done: list[LayerArrays] = []
        for status in reversed(statuses):
            call = partial(blocks.score, finals=self._finals(status.layer), classes=classes)
            done.append(self._backward(_Step("score", call, 1, done[-1:], [status]), status))
        return done[::-1]

    def values(self, classes: bool = False) -> Iterator[LayerArrays]:
        """The same figures as `scores`, from the full board back, with no `reach`, two layers at a time."""
        current, shapes = self._root(np.zeros(0), []), list[tuple[LayerArrays, "Array | None"]]()
        for depth in range(1, len(self.start.empty) + 1):
            keys, links = self._expand(current, False)
            shapes.append((current, links if len(links) <= _LINKS_KEPT else None))
            del links
            current = current._replace(layer=self._cut(depth, keys), running=np.ones(len(keys), bool))
        children: list[LayerArrays] = []
        for shape, kept in reversed([*shapes, (current, None)]):
            call = partial(blocks.value, finals=self._finals(shape.layer), classes=classes)
            children = [self._backward(_Step("value", call, VALUE_BYTES, children), shape, kept)]
            self.budget.release(("value", shape.layer.depth + 1))
            yield children[0]

    def vectors(self, statuses: list[LayerArrays]) -> list[LayerArrays]:
        done: list[LayerArrays] = []
        for left, status in enumerate(reversed(statuses)):
            call = partial(blocks.vectors, left=left)
            step = _Step("vector", call, vector_bytes(self.start, left), done[-1:], [status])
            done.append(self._backward(step, status))
        return done[::-1]

    def _forward(self, step: _Step, parents: LayerArrays, *, every_symmetry: bool, keep: bool) -> LayerArrays:
        keys, links = self._expand(parents, every_symmetry)
        layer = self._cut(parents.layer.depth + 1, keys)
        grouped = bundles(links, parents.layer, layer, by=CHILD)
        del links
        results = self._run(step, layer, grouped)
        if not keep:
            self.budget.release((step.name, parents.layer.depth))
        running = [
            blocks.flags_of(r.figures[0], len(keys)) for r, keys in zip(results, layer.blocks, strict=True)
        ]
        return self._hold(
            step, layer, np.concatenate(running), [r._replace(figures=r.figures[1:]) for r in results]
        )

    def _backward(self, step: _Step, status: LayerArrays, links: Array | None = None) -> LayerArrays:
        layer = status.layer
        grouped: list[list[Bundle]] = [[] for _ in layer.blocks]
        if step.linked:
            links = self._expand(status, False)[1] if links is None else links
            grouped = bundles(links, layer, step.linked[0].layer, by=PARENT)
            del links
        return self._hold(step, layer, status.running, self._run(step, layer, grouped))

    def _run(self, step: _Step, layer: Layer, grouped: list[list[Bundle]]) -> list[Result]:
        neighbour = sum(other.block_bytes for other in step.linked)
        inputs = sum(own.block_bytes for own in step.own) + max(
            sum(neighbour + bundle.links.nbytes for bundle in linked) for linked in grouped
        )
        spill, at_once = self.budget.admit_layer(
            layer, step.entry_bytes, working_bytes(ceil(step.entry_bytes)), inputs
        )
        tasks = [
            Task(
                f"{step.name}-{layer.depth}-{layer.shards_per_block}-{index}",
                partial(step.call, Block(self.geometry, layer.depth, keys, linked)),
                [own.arrays[index] for own in step.own]
                + [other.arrays[bundle.other_block] for other in step.linked for bundle in linked],
            )
            for index, (keys, linked) in enumerate(zip(layer.blocks, grouped, strict=True))
        ]
        stage = f"ply {self.start.ply + layer.depth}"
        if layer.entries * step.entry_bytes < _WORTH_THREADS and not spill:
            return self._job.run_in_turn(stage, tasks)
        return self._job.run(stage, tasks, spill=spill, at_once=at_once)

    def _hold(self, step: _Step, layer: Layer, running: Array, results: list[Result]) -> LayerArrays:
        tables = [result.table for result in results]
        self.budget.hold((step.name, layer.depth), tables, ceil(layer.entries * step.entry_bytes))
        figures = [sum(column) for column in zip(*(result.figures for result in results), strict=True)]
        return LayerArrays(layer, running, tables, figures, step.entry_bytes)

    def _cut(self, depth: int, keys: Array) -> Layer:
        return Layer.cut(depth, keys, self.geometry.sizes[depth], self._largest_block)

    def _finals(self, layer: Layer) -> list[int]:
        return [self.start.score(layer.depth, ending) for ending in self.start.rules.endings]

    def _root(self, table: Array, figures: list[int]) -> LayerArrays:
        return LayerArrays(
            Layer(0, np.zeros(1, np.int64), 1, 1),
            np.array([bool(self.start.moves)]),
            [table],
            figures,
            table.nbytes,
        )

    def _expand(self, current: LayerArrays, every_symmetry: bool) -> tuple[Array, Array]:
        layer = current.layer
        links = int(self.geometry.playable(layer.keys[current.running]).sum())
        self.budget.admit_links(layer, links, self.geometry.sizes[layer.depth + 1])
        return self.geometry.expand(layer.keys, current.running, every_symmetry)

    def _scale(self, current: LayerArrays) -> int:
        """The least weight that every shard can share out equally among its moves."""
        moves = self.geometry.moves(current.layer.keys[current.running])
        scale = lcm(*np.unique(moves).tolist())
        # A child has at most one parent shard for each of its marks, whose links share out `scale`.
        if scale * (current.layer.depth + 1) >> (62 - DIGIT_BITS):
            raise TooLargeError(
                "the layers method cannot share odds among so many columns",
                f"Use {argument('method', 'memo')}",
            )
        return scale


_SCRATCH_BYTES = 1 << 20


class Budget:
    def __init__(self, job: Job, group_bytes: int) -> None:
        self._job = job
        self._memory = job.memory - group_bytes
        self._link_bytes = 0
        self._held: dict[object, tuple[list[StoredArray], int]] = {}  # each layer's tables, and their bytes

    def largest_block(self, working_bytes: int) -> int:
        """In entries. A power of two, so that it seldom changes with the memory that is free."""
        fitting = min(self._job.task_memory // 2, 64 << 20) // working_bytes
        return 1 << max(fitting.bit_length() - 1, 10)

    def admit_links(self, layer: Layer, links: int, next_shard: int) -> None:
        if layer.depth >= MAX_DEPTH or next_shard >= MAX_SHARD:
            raise TooLargeError(
                f"the layers method follows this game for {layer.depth} moves, past which one shard is "
                f"predicted to need {count_text(next_shard)} entries, and is beyond its keys"
            )
        self._link_bytes = links * LINK_BYTES
        self._make_room(0, layer, "the links of one ply")

    def admit_layer(
        self, layer: Layer, entry_bytes: float, working_bytes: int, input_bytes: int
    ) -> tuple[bool, int]:
        """Whether a new layer must go to disk, and how many of its tasks can run at once.

        A thread reads a task's inputs one at a time, but Dask loads all their `input_bytes` first.
        """
        job, size = self._job, int(layer.entries * entry_bytes)
        per_task = layer.shards_per_block * layer.shard_size * working_bytes + _SCRATCH_BYTES
        if job.engine.cluster:
            _require(per_task + input_bytes, job.task_memory, layer.entries, "one block and its inputs")
            spill, at_once = True, job.cores
        else:
            at_once = max(
                min(job.threads, len(layer.blocks), (self._memory - self._link_bytes) // per_task), 1
            )
            spill = size > self._make_room(at_once * per_task, layer, "one block")
        if spill:
            elsewhere = sum(size for _, size in self._held.values()) - self._resident()
            _require(elsewhere + size, job.room_elsewhere, layer.entries, ANYWHERE)
        return spill, at_once

    def admit_listing(self, layer: Layer, entry_bytes: int) -> None:
        self._make_room(layer.entries * entry_bytes, layer, "the sorted text of one ply")

    def hold(self, name: object, tables: list[StoredArray], size: int) -> None:
        """From now on, the budget may swap these tables for files."""
        self._held[name] = tables, size

    def release(self, name: object) -> None:
        self._held.pop(name, None)

    def _resident(self) -> int:
        tables = (table for tables, _ in self._held.values() for table in tables)
        return sum(table.nbytes for table in tables if isinstance(table, np.ndarray))

    def _make_room(self, needed: int, layer: Layer, part: str) -> int:
        """Sends the oldest tables to disk until `needed` bytes are free, and returns the bytes to spare."""
        _require(needed + self._link_bytes, self._memory, layer.entries, part)
        spare = self._memory - self._link_bytes - self._resident() - needed
        for tables, _ in self._held.values():
            for index, table in enumerate(tables):
                if spare < 0 and isinstance(table, np.ndarray):
                    spare += table.nbytes
                    tables[index] = SpilledArray(table)
        return spare


def _require(needed: int, room: int, entries: int, part: str) -> None:
    if cause := shortage(needed, room, entries, part):
        raise TooLargeError(cause)
