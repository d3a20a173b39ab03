"""The shape of the table: its shards, and the moves that link them.

A shard holds the boards on which the same cells have been played. Its key has a bit for each cell
that was empty at the start, and only the least of a key's images is kept. Within a shard, a pattern
has a bit for each played cell, set for the first of `Start.sides`. The patterns that the turns allow are
stored densely, in order, so an entry needs no key of its own and nothing is sorted or hashed.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from symcount._methods.layers.kernels import (
    CHILD,
    PARENT,
    RUNNING,
    follow_links,
    list_links,
    list_patterns,
)
from symcount._rules.keys import group_on_empty_cells
from symcount._rules.start import Start
from symcount._runtime.tasks import Array, stop_if_abandoned

_IMAGES_AT_ONCE = 1 << 18
_BLOCKS_PER_LAYER = 8
_SMALLEST_BLOCK = 1 << 17


class Geometry:
    """The rules, as bitboards on the cells that are empty at the start."""

    def __init__(self, start: Start) -> None:
        bit_of = {cell: bit for bit, cell in enumerate(start.empty)}
        below = start.rules.below

        def words(cell_sets: list[tuple[int, ...]]) -> Array:
            masks = [sum(1 << bit_of[cell] for cell in cells if cell in bit_of) for cells in cell_sets]
            return np.array(masks, np.uint64).view(np.int64)

        self.group = group_on_empty_cells(start)
        self.cell_bits = words([(cell,) for cell in start.empty])
        self._image_bits = self.cell_bits[self.group].T.copy()
        self.supports = words([(below[cell],) if cell in below else () for cell in start.empty])
        # For each depth: the bits that its moves can add to a pattern, and the ones that its patterns have.
        depths, either = range(len(start.empty) + 1), start.rules.pieces == "either"
        self.new_bits = [[int(mark == start.sides[0]) for mark in start.puts(depth)] for depth in depths]
        self.ones = [None if either else firsts for firsts, _ in start.most_marks]
        self.sizes = [start.markings(depth) for depth in depths]
        self.flips, self.endings = list(map(start.flip, depths)), len(start.rules.endings)
        self._lines = []
        for bit, mark in enumerate(reversed(start.sides)):
            lines = start.live_lines(mark)
            parts = words([line.cells for line in lines]), words([line.ends for line in lines])
            statuses = np.array([RUNNING + line.ending for line in lines], np.int64)
            listed = np.unique(np.column_stack([*parts, np.full(len(lines), bit), statuses]), axis=0)
            self._lines.append(listed[np.argsort(-listed[:, -1], kind="stable")])  # the winning ones last

    def lines(self, bits: Sequence[int]) -> Array:
        """Of these sides, as the kernels take them."""
        return np.concatenate([self._lines[bit] for bit in bits])

    def playable(self, keys: Array) -> Array:
        """How many cells are, in each shard."""
        if not self.supports.any():
            return len(self.supports) - np.bitwise_count(keys.view(np.uint64)).astype(np.int64)
        parts = (part[:, None] & (self.cell_bits | self.supports) for _, part in self._in_parts(keys))
        return np.concatenate([(part == self.supports).sum(axis=1) for part in parts])

    def moves(self, keys: Array) -> Array:
        return self.playable(keys) * len(self.new_bits[0])

    def cell_fixers(self, keys: Array) -> Array:
        """How many symmetries fix every played cell of a shard, and with them its move sequences."""
        moved = (self.group != np.arange(len(self.cell_bits))) @ self.cell_bits
        return np.concatenate([(part[:, None] & moved == 0).sum(axis=1) for _, part in self._in_parts(keys)])

    def self_links(self, keys: Array) -> Array:
        """A link from each shard to itself, for each other symmetry that keeps its key."""
        return self._links(keys, np.ones(len(keys), bool), self.supports[:0], every_symmetry=True)

    def expand(self, keys: Array, running: Array, every_symmetry: bool) -> tuple[Array, Array]:
        """The next layer's keys, and the links to it from the `running` shards, in order of parent.

        Several symmetries may take a child to its least key. A link for one of them moves each weight
        once; a link for each fills the shard evenly, so that it can be read in any orientation.
        """
        links = self._links(keys, running, self.supports, every_symmetry)
        children = np.sort(links[:, CHILD])
        children = children[np.append(True, children[1:] != children[:-1])[: len(children)]]
        links[:, CHILD] = np.searchsorted(children, links[:, CHILD])
        return children, links

    def _links(self, keys: Array, running: Array, needs: Array, every_symmetry: bool) -> Array:
        parts, most = [], max(len(needs), 1) * (len(self.group) if every_symmetry else 1)
        for first, part in self._in_parts(keys):
            links = np.empty((len(part) * most, 5), np.int64)
            count = list_links(links, first, part, running[first:], needs, self._image_bits, every_symmetry)
            parts.append(links[:count].copy())
        return np.concatenate(parts) if len(parts) > 1 else parts[0]

    def _in_parts(self, keys: Array) -> Iterator[tuple[int, Array]]:
        step = _IMAGES_AT_ONCE // max(self.group.size, 1) + 1
        return ((first, keys[first : first + step]) for first in range(0, max(len(keys), 1), step))


class Layer(NamedTuple):
    """The shards at one depth. A block is a run of them: one array, which one task fills."""

    depth: int
    keys: Array
    shard_size: int
    shards_per_block: int

    @classmethod
    def cut(cls, depth: int, keys: Array, shard_size: int, largest_block: int) -> Layer:
        """The number of threads plays no part, so checkpoints outlast a change of it. Memory does, through
        `largest_block`, but only once a task has less than 128 MiB."""
        entries = len(keys) * shard_size
        blocks = max(min(_BLOCKS_PER_LAYER, entries // _SMALLEST_BLOCK), -(-entries // largest_block), 1)
        return cls(depth, keys, shard_size, max(-(-len(keys) // blocks), 1))

    @property
    def entries(self) -> int:
        return len(self.keys) * self.shard_size

    @property
    def blocks(self) -> list[Array]:
        step = self.shards_per_block
        return [self.keys[first : first + step] for first in range(0, len(self.keys), step)]


class Bundle(NamedTuple):
    """The links between a task's block and one other, with rows counted within each."""

    other_block: int
    links: Array


def bundles(links: Array, parents: Layer, children: Layer, by: int) -> list[list[Bundle]]:
    """For each block on one side (PARENT or CHILD), its links, grouped by the block on the other."""
    steps = parents.shards_per_block, children.shards_per_block
    counts = len(parents.blocks), len(children.blocks)
    if counts == (1, 1):
        return [[Bundle(0, links)] * bool(len(links))]
    other = PARENT + CHILD - by
    pair = links[:, by] // steps[by] * counts[other] + links[:, other] // steps[other]
    order = np.argsort(pair.astype(np.min_scalar_type(counts[0] * counts[1])), kind="stable")
    pair, links = pair[order], links.take(order, axis=0)
    links[:, PARENT] %= steps[PARENT]
    links[:, CHILD] %= steps[CHILD]
    grouped: list[list[Bundle]] = [[] for _ in range(counts[by])]
    begins = np.flatnonzero(np.diff(pair, prepend=-1)).tolist()
    for begin, end in zip(begins, [*begins[1:], len(links)], strict=False):
        own, other_block = divmod(int(pair[begin]), counts[other])
        grouped[own].append(Bundle(other_block, links[begin:end]))
    return grouped


_BATCH = 1 << 17  # ranks that stay in the processor's cache until they are used


class Batch(NamedTuple):
    links: Array
    ranks: Array
    offset: int


def patterns_at(geometry: Geometry, depth: int) -> Array:
    if (ones := geometry.ones[depth]) is None:
        return np.arange(1 << depth, dtype=np.uint32)
    patterns = np.empty(geometry.sizes[depth], np.uint32)
    list_patterns(patterns, ones)
    return patterns


def rank_of(geometry: Geometry, depth: int, bits: list[int]) -> int | None:
    """The place of the pattern that has these bits set, if this depth has it."""
    if geometry.ones[depth] is None:
        return sum(1 << bit for bit in bits)
    if geometry.ones[depth] != len(bits):
        return None
    return sum(comb(bit, ones) for ones, bit in enumerate(sorted(bits), 1))


class ChildRanker:
    """Follows links from the entries at one depth to those at the next, or by self-links to the same."""

    def __init__(self, geometry: Geometry, depth: int, child_depth: int) -> None:
        self.patterns = patterns_at(geometry, depth)
        self.new_bit = 0  # of the latest batch
        self._group, self._has_one_child = geometry.group, geometry.sizes[child_depth] == 1
        self._new_bits = geometry.new_bits[depth] if child_depth > depth else [0]
        self._half = (child_depth + 1) // 2
        self._tables = _rank_tables(self._half, geometry.ones[child_depth])
        self._scratch = np.empty(_BATCH, np.int32)

    def batches(self, links: Array) -> Iterator[Batch]:
        """A link comes once for each mark that can be put. Each batch's ranks are overwritten by the next."""
        step = max(_BATCH // len(self.patterns), 1)
        for first in range(0, len(links), step):
            some = links[first : first + step]
            for offset in range(0, len(self.patterns), _BATCH):
                patterns = self.patterns[offset : offset + _BATCH]
                ranks = self._scratch[: len(some) * len(patterns)].reshape(len(some), -1)
                for new_bit in self._new_bits:
                    self.new_bit = new_bit
                    stop_if_abandoned()
                    if self._has_one_child:
                        ranks.fill(0)
                    else:
                        follow_links(
                            ranks, some, patterns, self._group, self.new_bit, self._half, self._tables
                        )
                    yield Batch(some, ranks, offset)


def _rank_tables(half: int, ones: int | None) -> Array:
    """A rank is the patterns with a smaller high half, plus the low half's place among its like."""
    tables, halves = np.zeros((4, 1 << half), np.uint32), np.arange(1 << half)
    if ones is None:
        tables[0], tables[1] = halves, halves << half
        return tables
    counts = np.bitwise_count(halves)
    low_halves = np.array([comb(half, count) for count in range(half + 1)])
    order = np.argsort(counts, kind="stable")
    tables[0, order] = halves - (np.cumsum(low_halves) - low_halves)[counts[order]]
    completions = np.array([comb(half, ones - count) if count <= ones else 0 for count in range(half + 1)])
    tables[1, 1:] = np.cumsum(completions[counts])[:-1]
    return tables
