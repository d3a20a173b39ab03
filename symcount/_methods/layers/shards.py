"""The shape of the table: its shards, the links between them, and its layers and blocks.

Here the cells are those that are empty at the start, numbered from 0. A pattern's bit is 1 for the first of
`Start.sides`, and 0 for the second.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from symcount._methods.layers.kernels import (
    CHILD,
    LINK_FIELDS,
    PARENT,
    RUNNING,
    list_links,
    list_self_links,
)
from symcount._rules.keys import group_on_empty_cells
from symcount._rules.start import Start
from symcount._runtime.tasks import Array

_IMAGES_AT_ONCE = 1 << 18
_BLOCKS_PER_LAYER = 8
_SMALLEST_BLOCK = 1 << 17  # entries


class Geometry:
    """The rules, as bitboards on the cells that are empty at the start."""

    def __init__(self, start: Start) -> None:
        bit_of = {cell: bit for bit, cell in enumerate(start.empty)}
        below = start.rules.below

        def masks(cell_sets: list[tuple[int, ...]]) -> Array:
            bits = [sum(1 << bit_of[cell] for cell in cells if cell in bit_of) for cells in cell_sets]
            return np.array(bits, np.uint64).view(np.int64)

        self.group = group_on_empty_cells(start)
        self.endings = len(start.rules.endings)
        self.cell_bits = masks([(cell,) for cell in start.empty])
        self._image_bits = self.cell_bits[self.group].T.copy()  # [cell, symmetry]
        # For each cell, the bit of the one that gravity needs to be played before it, or 0.
        self.supports = masks([(below[cell],) if cell in below else () for cell in start.empty])

        # The next four lists go by depth.
        depths = range(len(start.empty) + 1)
        # The bits that a move can add to a pattern.
        self.new_bits = [[int(mark == start.sides[0]) for mark in start.puts(depth)] for depth in depths]
        # The number of 1s in a pattern, or None if any number will do.
        self.ones = [None if start.rules.pieces == "either" else firsts for firsts, _ in start.most_marks]
        self.sizes = [start.markings(depth) for depth in depths]  # the entries in a shard
        self.flips = [start.flip(depth) for depth in depths]  # -1 if the turn passes, and otherwise 1

        self._lines = []  # by the bit of their side
        for bit, mark in enumerate(reversed(start.sides)):
            lines = start.live_lines(mark)
            cells = masks([line.cells for line in lines])
            ends = masks([line.ends for line in lines])
            statuses = np.array([RUNNING + line.ending for line in lines], np.int64)
            listed = np.unique(np.column_stack([cells, ends, np.full(len(lines), bit), statuses]), axis=0)
            # A winning line outranks a losing one, so it comes later: see `mark_endings`.
            self._lines.append(listed[np.argsort(-listed[:, -1], kind="stable")])

    def lines(self, bits: Sequence[int]) -> Array:
        """The lines of the sides that have these bits, as the kernels take them."""
        return np.concatenate([self._lines[bit] for bit in bits])

    def playable(self, keys: Array) -> Array:
        """For each shard, how many cells can be played next."""
        if not self.supports.any():
            return len(self.supports) - np.bitwise_count(keys.view(np.uint64)).astype(np.int64)
        parts = (part[:, None] & (self.cell_bits | self.supports) for _, part in self._in_parts(keys))
        return np.concatenate([(part == self.supports).sum(axis=1) for part in parts])

    def moves(self, keys: Array) -> Array:
        """For each shard, how many moves any one of its entries has."""
        return self.playable(keys) * len(self.new_bits[0])

    def cell_fixers(self, keys: Array) -> Array:
        """How many symmetries fix every played cell of a shard, and with them its move sequences."""
        # For each symmetry, the bits of the cells that it moves.
        moved = (self.group != np.arange(len(self.cell_bits))) @ self.cell_bits
        return np.concatenate(
            [((part[:, None] & moved) == 0).sum(axis=1) for _, part in self._in_parts(keys)]
        )

    def self_links(self, keys: Array) -> Array:
        """A link from each shard to itself, for each symmetry but the identity that keeps its key."""
        images = np.empty(len(self.group), np.int64)
        found = []
        for first, part in self._in_parts(keys):
            links = np.empty((len(part) * len(self.group), LINK_FIELDS), np.int64)
            found.append(links[: list_self_links(links, first, part, self._image_bits, images)].copy())
        return _joined(found)

    def expand(self, keys: Array, running: Array, every_symmetry: bool) -> tuple[Array, Array]:
        """The next layer's keys, and the links to it from the `running` shards, in order of parent.

        Several symmetries may take a child to its least key, and each gives another image of a board in that
        shard. A weight must arrive only once, so it needs a link for just one of them. A status must be right
        for whichever image is looked up, so it needs a link for `every_symmetry`.
        """
        most_links = len(self.supports) * (len(self.group) if every_symmetry else 1)
        images = np.empty(len(self.group), np.int64)
        found = []
        for first, part in self._in_parts(keys):
            links = np.empty((len(part) * most_links, LINK_FIELDS), np.int64)
            count = list_links(
                links, first, part, running[first:], self.supports, self._image_bits, every_symmetry, images
            )
            found.append(links[:count].copy())
        links = _joined(found)
        del found
        children = np.sort(links[:, CHILD])
        is_new = np.append(True, children[1:] != children[:-1])[: len(children)]
        children = children[is_new]
        links[:, CHILD] = np.searchsorted(children, links[:, CHILD])
        return children, links

    def _in_parts(self, keys: Array) -> Iterator[tuple[int, Array]]:
        """A few keys at a time, with the place of the first, so that their images take little memory."""
        step = _IMAGES_AT_ONCE // max(self.group.size, 1) + 1
        return ((first, keys[first : first + step]) for first in range(0, max(len(keys), 1), step))


def _joined(parts: list[Array]) -> Array:
    return np.concatenate(parts) if len(parts) > 1 else parts[0]


class Layer(NamedTuple):
    """The shards at one depth. A block is a run of them: one array, which one task fills."""

    depth: int
    keys: Array
    shard_size: int
    shards_per_block: int

    @classmethod
    def cut(cls, depth: int, keys: Array, shard_size: int, largest_block: int) -> Layer:
        """Cuts the shards into blocks: enough to share among threads, and each small enough to fit in memory.

        A task's name holds `shards_per_block`, so a checkpoint serves only a run that cuts in the same way.
        The number of threads therefore plays no part. Memory does, through `largest_block`, but only once a
        task has less than 128 MiB.
        """
        entries = len(keys) * shard_size
        for_threads = min(_BLOCKS_PER_LAYER, entries // _SMALLEST_BLOCK)
        for_memory = -(-entries // largest_block)
        blocks = max(for_threads, for_memory, 1)
        return cls(depth, keys, shard_size, max(-(-len(keys) // blocks), 1))

    @property
    def entries(self) -> int:
        return len(self.keys) * self.shard_size

    @property
    def blocks(self) -> list[Array]:
        """The keys of each."""
        step = self.shards_per_block
        return [self.keys[first : first + step] for first in range(0, len(self.keys), step)]


class Bundle(NamedTuple):
    """The links between a task's block and one other, with their shards numbered within each block."""

    other_block: int
    links: Array


def bundles(links: Array, parents: Layer, children: Layer, by: int) -> list[list[Bundle]]:
    """For each block on one side (PARENT or CHILD), its links, grouped by the block on the other."""
    steps = parents.shards_per_block, children.shards_per_block
    counts = len(parents.blocks), len(children.blocks)
    if counts == (1, 1):
        return [[Bundle(0, links)]] if len(links) else [[]]
    other = CHILD if by == PARENT else PARENT
    # Sort the links by their pair of blocks, and cut where that changes.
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
