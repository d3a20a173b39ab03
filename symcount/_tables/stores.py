"""What a store of scores is, and the two that keep a sorted key for each class.

A store knows a board by the cells that were empty at the start, and by the symmetries that fix the start.
It needs no lines: a move on an unfinished board is legal if the board that it gives is in the store.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from symcount._rules.arrays import Array
from symcount._rules.keys import Keys

# What stands for a board that play cannot reach: in a look-up's int16, and in the bytes of the dense store.
NO_SCORE = -(1 << 15)
UNREACHED = -128


class Store(Protocol):
    @property
    def group(self) -> Array:
        """The symmetries, as [symmetry, cell]."""

    @property
    def classes(self) -> int: ...

    @property
    def depth(self) -> int | None:
        """How many moves from the start it goes, or None if it goes to the end."""

    def look_up(self, boards: Array, first: int, puts: Array | None) -> tuple[Array, Array]:
        """Each board's score, and the score [board, cell] after each move, as int16.

        Marks are coded as 1 for X and -1 for O. `puts[depth]` is the mark that a move puts; with no `puts`,
        no moves are tried. `first` is the mark that the dense store keeps as a set bit, `Start.sides[0]`.
        What play cannot reach has NO_SCORE.
        """


@dataclass(frozen=True, eq=False)
class SortedStore:
    """A key and a score for each class. A board is found by a binary search for its least image's key."""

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

    def _places_of(self, keys: Array) -> Array:
        """Where each key is, if it is there. The place is in range even if it is not."""
        return self.keys[:-1].searchsorted(keys)

    def _scores_of(self, keys: Array) -> Array:
        at = self._places_of(keys)
        return np.where(self.keys[at] == keys, self.scores[at], np.int16(NO_SCORE))


@dataclass(frozen=True, eq=False)
class BookStore(SortedStore):
    """An opening book, which stops at a depth.

    The boards after its last moves are not in it. So in place of the scores after a class's moves, it keeps
    `bounds[class, mark, cell]`. A bound is exact for a fastest move, and has the right sign for a best move.
    """

    bounds: Array = field(kw_only=True)

    def look_up(self, boards: Array, first: int, puts: Array | None) -> tuple[Array, Array]:
        keys, symmetries = self._keys.least_with_symmetries(boards)
        scores = self._scores_of(keys)
        if puts is None:
            return scores, np.empty((len(boards), 0), np.int16)
        has_either_piece = self.bounds.shape[1] > 1
        mark = 1 if has_either_piece and puts[0] > 0 else 0
        after = self.bounds[self._places_of(keys)[:, None], mark, self.group[symmetries]]
        return scores, np.where(scores[:, None] == NO_SCORE, np.int16(NO_SCORE), after)
