"""Passes over the layers. Each works out one thing for every entry:

    reach      forward     its *status*: whether play reaches it, and whether a line has ended the game
    weigh      forward     its weight: the move sequences that reach it, or their chance
    scores     backward    its score under perfect play
    values     backward    only whether it is won, drawn or lost
    vectors    backward    its outcome vector

A task returns its block's table, and a few *figures*, which are counts to be added up over the layer.

A task's name is that of its step, with its depth and its block. Checkpoints are filed under those names.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil, lcm
from typing import NamedTuple

import numpy as np

from symcount._arithmetic.wide_integers import DIGIT_BITS, digit_bytes
from symcount._errors import TooLargeError, self_check
from symcount._methods.layers import blocks, values
from symcount._methods.layers.blocks import Block, Weighing
from symcount._methods.layers.budget import Budget
from symcount._methods.layers.forecast import (
    VALUE_BYTES,
    group_bytes,
    vector_bytes,
    working_bytes,
)
from symcount._methods.layers.kernels import CHILD, PARENT, RUNNING
from symcount._methods.layers.shards import Bundle, Geometry, Layer, bundles
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.tasks import Array, Result, StoredArray, Task
from symcount._views.wording import argument

_WORTH_THREADS = 1 << 18  # bytes in a layer
_LINKS_KEPT = 1 << 14  # `values` keeps a layer's links if they are so few, and otherwise lists them again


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
        self.start = start
        self.geometry = Geometry(start)
        self.budget = Budget(job, group_bytes(start))
        self._job = job
        self._at_the_start = [int(ending == start.ending) for ending in start.rules.endings]  # by ending
        self._largest_block = self.budget.largest_block(working_bytes(entry_bytes))

    def reach(self, depth: int, *, classes: bool = False, keep: bool = False) -> Iterator[LayerArrays]:
        """Each layer's statuses, with its positions or `classes` by ending. It ends early if play does.

        A caller that will `keep` the layers says so, and they then stay within the budget.
        """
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
        # The weight that leaves one layer must arrive in the next. Each step checks that.
        going_out = 1 if weighing.odds_scale else len(start.moves)
        denominator = len(self.geometry.group) if weighing.orbits else 1
        yield self._at_the_start, 1
        while (played := current.layer.depth) < depth and current.running.any():
            if weighing.odds_scale:
                scale = self._odds_scale(current)
                weighing = weighing._replace(odds_scale=scale)
                denominator *= scale
                going_out *= scale
            # Each is a list of one layer, or is empty if play need not be perfect.
            parent_scores, own_scores = scores[played : played + 1], scores[played + 1 : played + 2]
            call = partial(blocks.weigh, weighing=weighing)
            step = _Step("weigh", call, digit_bytes(going_out), [current, *parent_scores], own_scores)
            # Perfect play reaches fewer shards, but keeps the scores' layout so that their blocks match.
            parents = parent_scores[0] if scores else current
            current = self._forward(step, parents, every_symmetry=False, keep=False)
            *by_ending, came_in, will_go_out = current.figures
            skips_moves = weighing.perfect or weighing.equivalent
            self_check(
                came_in <= going_out if skips_moves else came_in == going_out,
                "weight out = weight in x moves",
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
        # Forward, to find the shards of each layer. These layers have no tables.
        current = self._root(np.zeros(0), [])
        shapes: list[tuple[LayerArrays, Array | None]] = []
        for depth in range(1, len(self.start.empty) + 1):
            keys, links = self._expand(current, every_symmetry=False)
            shapes.append((current, links if len(links) <= _LINKS_KEPT else None))
            del links
            current = current._replace(layer=self._cut(depth, keys), running=np.ones(len(keys), bool))
        shapes.append((current, None))

        children: list[LayerArrays] = []
        for shape, kept_links in reversed(shapes):
            call = partial(values.value, finals=self._finals(shape.layer), classes=classes)
            children = [self._backward(_Step("value", call, VALUE_BYTES, children), shape, kept_links)]
            self.budget.release(("value", shape.layer.depth + 1))
            yield children[0]

    def vectors(self, statuses: list[LayerArrays]) -> list[LayerArrays]:
        """Each layer's outcome vectors."""
        done: list[LayerArrays] = []
        for moves_left, status in enumerate(reversed(statuses)):
            call = partial(blocks.vectors, moves_left=moves_left)
            step = _Step("vector", call, vector_bytes(self.start, moves_left), done[-1:], [status])
            done.append(self._backward(step, status))
        return done[::-1]

    def _forward(self, step: _Step, parents: LayerArrays, *, every_symmetry: bool, keep: bool) -> LayerArrays:
        """Finds the layer after `parents`, and fills it."""
        keys, links = self._expand(parents, every_symmetry)
        layer = self._cut(parents.layer.depth + 1, keys)
        grouped = bundles(links, parents.layer, layer, by=CHILD)
        del links
        results = self._run(step, layer, grouped)
        if not keep:
            self.budget.release((step.name, parents.layer.depth))
        # A task's first figure has a bit for each running shard, and the other figures are to be added up.
        running = [
            blocks.flags_of(result.figures[0], len(keys))
            for result, keys in zip(results, layer.blocks, strict=True)
        ]
        results = [result._replace(figures=result.figures[1:]) for result in results]
        return self._hold(step, layer, np.concatenate(running), results)

    def _backward(self, step: _Step, status: LayerArrays, links: Array | None = None) -> LayerArrays:
        """Fills a layer with the shards of `status`, from the layer after it, if there is one."""
        layer = status.layer
        grouped: list[list[Bundle]] = [[] for _ in layer.blocks]
        if step.linked:
            if links is None:
                _, links = self._expand(status, every_symmetry=False)
            grouped = bundles(links, layer, step.linked[0].layer, by=PARENT)
            del links
        return self._hold(step, layer, status.running, self._run(step, layer, grouped))

    def _run(self, step: _Step, layer: Layer, grouped: list[list[Bundle]]) -> list[Result]:
        """Runs a task for each block. `grouped` has each block's bundles."""
        neighbour_bytes = sum(other.block_bytes for other in step.linked)
        input_bytes = sum(own.block_bytes for own in step.own) + max(
            sum(neighbour_bytes + bundle.links.nbytes for bundle in linked) for linked in grouped
        )
        spill, at_once = self.budget.admit_layer(
            layer, step.entry_bytes, working_bytes(ceil(step.entry_bytes)), input_bytes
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
        """The score of a game that is over at this layer, by ending."""
        return [self.start.score(layer.depth, ending) for ending in self.start.rules.endings]

    def _root(self, table: Array, figures: list[int]) -> LayerArrays:
        layer = Layer(depth=0, keys=np.zeros(1, np.int64), shard_size=1, shards_per_block=1)
        return LayerArrays(layer, np.array([bool(self.start.moves)]), [table], figures, table.nbytes)

    def _expand(self, current: LayerArrays, every_symmetry: bool) -> tuple[Array, Array]:
        layer = current.layer
        links = int(self.geometry.playable(layer.keys[current.running]).sum())
        self.budget.admit_links(layer, links, self.geometry.sizes[layer.depth + 1])
        return self.geometry.expand(layer.keys, current.running, every_symmetry)

    def _odds_scale(self, current: LayerArrays) -> int:
        """The least weight that every shard can share out equally among its moves."""
        moves = self.geometry.moves(current.layer.keys[current.running])
        scale = lcm(*np.unique(moves).tolist())
        # A child has at most one parent shard for each of its marks, whose links share out `scale`.
        # So much times a digit must still fit a word.
        if scale * (current.layer.depth + 1) >= 1 << (62 - DIGIT_BITS):
            raise TooLargeError(
                "the layers method cannot share odds among so many columns",
                f"Use {argument('method', 'memo')}",
            )
        return scale
