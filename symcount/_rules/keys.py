"""The least images of a batch of boards, as numbers that can be sorted and searched."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from symcount._rules.arrays import Array, parts
from symcount._rules.start import Start

_CELLS_IN_A_WORD = 31


def group_on_empty_cells(start: Start) -> Array:
    """[symmetry, i]: where the symmetries that fix the start carry its i-th empty cell."""
    empty = list(start.empty)
    number = np.zeros(start.rules.cells, np.int64)
    number[empty] = range(len(empty))
    return np.array([number[np.array(g)[empty]] for g in start.symmetries])


class Keys:
    """A board as a number in base 4, with its first cell highest: 0 for empty, 1 for O and 2 for X.

    So the least image of a board has the least key. Keys too long for a machine word are Python ints.
    """

    def __init__(self, group: Array | Sequence[Sequence[int]]) -> None:
        cells = len(group[0])
        self.dtype = np.dtype(np.int64 if cells <= _CELLS_IN_A_WORD else object)
        self._places = np.array([4**place for place in reversed(range(cells))], self.dtype)
        self._place_values = self._places[np.array(group, np.int64)]  # [symmetry, cell]

    def least(self, boards: Array) -> Array:
        """The key of each board's least image."""
        keys = np.empty(len(boards), self.dtype)
        for part in parts(len(boards), self._place_values.size):
            keys[part] = self._images(boards[part]).min(axis=0)
        return keys

    def least_with_symmetries(self, boards: Array) -> tuple[Array, Array]:
        """The same keys, and for each the number of a symmetry that gives it."""
        keys = np.empty(len(boards), self.dtype)
        symmetries = np.empty(len(boards), np.intp)
        for part in parts(len(boards), self._place_values.size):
            images = self._images(boards[part])
            keys[part] = images.min(axis=0)
            symmetries[part] = images.argmin(axis=0)
        return keys, symmetries

    def least_after(self, boards: Array, moves: Array, marks: Array) -> Array:
        """The key of the least image after each move, in the order of the true entries of `moves`.

        `moves[board, cell, i]` is the move that puts `marks[board, i]` on that cell.
        """
        keys = [np.empty(0, self.dtype)]
        for part in parts(len(boards), self._place_values.size):
            board, cell, mark = np.unravel_index(np.flatnonzero(moves[part]), moves[part].shape)
            added = self._place_values[:, cell] * _digits(marks[part])[board, mark]
            keys.append((self._images(boards[part])[:, board] + added).min(axis=0))
        return np.concatenate(keys)

    def of_one_mark(self, cell: int, mark: int) -> int:
        """What a mark on an empty cell adds to the key of a board."""
        return int(self._places[cell]) * (2 if mark > 0 else 1)

    def boards(self, keys: Array) -> Array:
        """The boards that these keys stand for."""
        digits: Array = (keys[:, None] // self._places & 3).astype(np.int8)
        return np.asarray(np.array([0, -1, 1], np.int8).take(digits))

    def _images(self, boards: Array) -> Array:
        """The key of every image, as [symmetry, board]. On integers, `einsum` is faster than `@`."""
        return np.asarray(
            np.einsum("sc,cb->sb", self._place_values, _digits(boards).T.astype(self.dtype, "C"))
        )


def _digits(marks: Array) -> Array:
    """From the codes 0, -1 and 1 to the digits 0, 1 and 2."""
    return np.asarray((marks != 0).view(np.int8) + (marks > 0))
