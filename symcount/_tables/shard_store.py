"""The dense store: a byte for each way to mark each set of played cells, and a key only for each set.

A set of cells is an int with a bit for each. On 3x3, the keys 1, 2 and 16 are a corner, an edge and the
centre:

    keys     [0] [1 2 16] [3 5 10 ...] ...   for each depth, the least image of each set of played cells
    scores   [.] [. . . ] [.. .. .. ...]     for each key, a *shard*: a score for each pattern of marks

A pattern has a bit for each played cell, set for the first of `Start.sides`. A shard lists the patterns that
the turns allow, ascending. It is the layout in which the layers method works.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import ClassVar

import numpy as np

from symcount._rules.arrays import Array
from symcount._rules.rules import without_cache
from symcount._rules.start import Start
from symcount._tables.stores import NO_SCORE


def entries_by_depth(start: Start, shards: tuple[int, ...]) -> list[int]:
    return [count * start.markings(depth) for depth, count in enumerate(shards)]


@dataclass(frozen=True, eq=False)
class ShardStore:
    start: Start
    group: Array
    shards: tuple[int, ...]  # how many there are at each depth
    keys: Array
    scores: Array
    classes: int
    depth: ClassVar[None] = None

    def look_up(self, boards: Array, first: int, puts: Array | None) -> tuple[Array, Array]:
        from symcount._tables.kernels import look_up

        scores = np.full(len(boards), NO_SCORE, np.int16)
        after = np.full((len(boards), 0) if puts is None else boards.shape, NO_SCORE, np.int16)
        # Numba would compile once for a mapped file, and again for arrays that can be written.
        self.scores.flags.writeable = False
        new_bits = np.zeros(0, np.int64) if puts is None else (puts == first).astype(np.int64)
        moved, index, ranks, ones = self.kernel_tables
        images = np.empty((2, moved.shape[2]), np.int64)
        boards = np.ascontiguousarray(boards)
        look_up(scores, after, boards, first, new_bits, self.scores, moved, index, ranks, ones, images)
        return scores, after

    __getstate__ = without_cache

    @cached_property
    def kernel_tables(self) -> tuple[Array, Array, Array, Array]:
        """`moved`, `index`, `ranks` and `ones`, as `kernels` describes them."""
        from symcount._runtime.vectors import LANES
        from symcount._tables.kernels import ANY, VACANT, index_shards

        depths = range(len(self.shards))
        sizes = np.repeat(list(map(self.start.markings, depths)), self.shards)
        index = np.full((2 << len(self.keys).bit_length(), 2), VACANT)  # at most half full
        index_shards(index, self.keys.copy(), np.cumsum(sizes) - sizes)
        # A set of cells is moved four cells at a time. `bits[cell, symmetry]` is the cell's image as a bit,
        # and `members[set, j]` is 1 if cell j is in that set of four. Their product adds up a set's images.
        order, cells = self.group.shape
        group = np.pad(self.group, [(0, -order % LANES), (0, 0)], "wrap")
        padding = -cells % 4 if cells else 4  # the kernels always read the first four
        bits = np.pad(1 << group.T, [(0, padding), (0, 0)])
        members = np.arange(16)[:, None] >> np.arange(4) & 1
        moved = np.ascontiguousarray(members @ bits.reshape(-1, 4, len(group)))
        either = self.start.rules.pieces == "either"
        ones = np.array([ANY if either else self.start.most_marks[depth][0] for depth in depths])
        return moved, index, _rank_table(depths[-1], either), ones


def _rank_table(depth: int, either: bool) -> Array:
    """The kernels' `ranks`, for patterns of up to `depth` bits.

    If a pattern's 1s are its bits p1 < p2 < ..., its rank is the sum of C(p1, 1), C(p2, 2) and so on. With
    `either` piece, a shard has every pattern, and the rank is the sum of 2^p1, 2^p2 and so on.
    """
    places = range(depth + 8)
    terms = np.zeros((len(places), len(places)), np.int64)  # what a 1 adds, by its place and the 1s below it
    for place in range(depth):
        terms[place] = [1 << place if either else comb(place, ones + 1) for ones in places]
    ranks = np.zeros((depth + 1, depth + 1, 256), np.int64)
    for bit in range(8):
        # Bits whose highest 1 is this one add its term to what their lower bits add.
        ones_below = np.arange(depth + 1)[:, None] + np.bitwise_count(np.arange(1 << bit))
        ranks[..., 1 << bit : 2 << bit] = ranks[..., : 1 << bit] + terms[bit : bit + depth + 1, ones_below]
    return ranks
