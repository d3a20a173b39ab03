"""What a store of scores is, and the three that there are.

A store knows a board by the cells that were empty at the start, and by the symmetries that fix the start.
It needs no lines: a move on an unfinished board is legal if the board that it gives is in the store.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from math import comb
from typing import ClassVar, Protocol

import numpy as np

from symcount._rules.arrays import Array
from symcount._rules.keys import Keys
from symcount._rules.rules import without_cache
from symcount._rules.start import Start

NO_SCORE = -(1 << 15)


class Store(Protocol):
    @property
    def group(self) -> Array:
        """[symmetry, cell]"""

    @property
    def classes(self) -> int: ...

    @property
    def depth(self) -> int | None:
        """How many moves from the start it goes. None is to the end."""

    def look_up(self, boards: Array, first: int, puts: Array | None) -> tuple[Array, Array]:
        """Each board's score, and the score [board, cell] after each move, as int16.

        `first` is the first of the start's sides, and `puts[depth]` is the mark that a move puts. With no
        `puts`, no moves are tried. What play cannot reach has NO_SCORE.
        """


@dataclass(frozen=True, eq=False)
class SortedStore:
    group: Array
    keys: Array  # the least of each class, ascending
    scores: Array
    depth: int | None = None

    @property
    def classes(self) -> int:
        return len(self.keys)

    def look_up(self, boards: Array, first: int, puts: Array | None) -> tuple[Array, Array]:
        keys = self._keys
        scores = self._scores_of(keys.least(boards))
        after = np.full((len(boards), 0) if puts is None else boards.shape, NO_SCORE, np.int16)
        if puts is not None:
            moves = (boards == 0) & (scores != NO_SCORE)[:, None]
            marks = puts[np.count_nonzero(boards, axis=1)]
            after[moves] = self._scores_of(keys.least_after(boards, moves[..., None], marks[:, None]))
        return scores, after

    @cached_property
    def _keys(self) -> Keys:
        return Keys(self.group)

    def _scores_of(self, keys: Array) -> Array:
        at = self.keys[:-1].searchsorted(keys)
        return np.where(self.keys[at] == keys, self.scores[at], np.int16(NO_SCORE))


@dataclass(frozen=True, eq=False)
class BookStore(SortedStore):
    """The boards after its last moves are not in it, so each class has `bounds[class, mark, cell]` in place
    of the scores after its moves. They are exact for the fastest moves, and of the right sign for the best.
    """

    bounds: Array = field(kw_only=True)

    def look_up(self, boards: Array, first: int, puts: Array | None) -> tuple[Array, Array]:
        keys, symmetries = self._keys.least_with_symmetries(boards)
        scores = self._scores_of(keys)
        if puts is None:
            return scores, np.empty((len(boards), 0), np.int16)
        is_second_mark = (puts[0] > 0) & (self.bounds.shape[1] > 1)
        after = self.bounds[
            self.keys[:-1].searchsorted(keys)[:, None], int(is_second_mark), self.group[symmetries]
        ]
        return scores, np.where(scores[:, None] == NO_SCORE, np.int16(NO_SCORE), after)


# The dense store: a byte for each way to mark each set of played cells, and no key for any board.
#
#     keys     [0] [1 2 16] [3 5 6 ...] ...    for each depth, the least image of each set of played cells
#     scores   [.] [. . . ] [.. .. .. ...]     for each key, a shard: a score for each pattern of marks
#
# A pattern has a bit for each played cell, set for the first of `Start.sides`. A shard lists the
# patterns that the turns allow, ascending. It is the layout in which the layers method works.

UNREACHED = -128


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
        images = np.empty((len(self.group), 2), np.int64)
        look_up(
            scores, after, np.ascontiguousarray(boards), first, new_bits, self.scores, *self._guides, images
        )
        return scores, after

    __getstate__ = without_cache

    @cached_property
    def _guides(self) -> tuple[Array, Array, Array, Array]:
        from symcount._tables.kernels import ANY, VACANT, file_shards

        depths = range(len(self.shards))
        choose = np.array([[comb(n, k) for k in depths] for n in depths])
        sizes = np.repeat(list(map(self.start.markings, depths)), self.shards)
        index = np.full((2 << len(self.keys).bit_length(), 2), VACANT)  # at most half full
        file_shards(index, self.keys.copy(), np.cumsum(sizes) - sizes)
        bits = np.pad(1 << self.group, [(0, 0), (0, -self.group.shape[1] % 4)])
        members = np.arange(16) >> np.arange(4)[:, None] & 1
        either = self.start.rules.pieces == "either"
        ones = np.array([ANY if either else self.start.most_marks[depth][0] for depth in depths])
        return bits.reshape(len(bits), bits.shape[1] // 4, 4) @ members, index, choose, ones
