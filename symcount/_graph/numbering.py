"""Gives each class a number, in the order in which the search meets them."""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from symcount._graph.expansion import codes_of, words_of
from symcount._runtime.tasks import Array

_DICT_ENTRY_BYTES = 150
_FIRST_BYTES = 4 << 20  # from this size NumPy asks for huge pages, which an array keeps as it grows


class GrowingArray:
    """Rows that are added at the end.

    It grows in place, since a copy would need the memory twice over. The system may move it as it does so,
    so a view of `rows` must not be kept while rows are added.
    """

    def __init__(self, dtype: Any, *row_shape: int) -> None:
        self._row_bytes: int = np.dtype(dtype).itemsize * prod(row_shape)
        self._array: Array = np.empty((_FIRST_BYTES // self._row_bytes + 1, *row_shape), dtype)
        self.length = 0

    @property
    def rows(self) -> Array:
        return self._array[: self.length]

    def extend(self, rows: Array) -> None:
        self.with_room_for(len(rows))[self.length : self.length + len(rows)] = rows
        self.length += len(rows)

    def with_room_for(self, more: int) -> Array:
        if (room := self._room_with(more)) > len(self._array):
            self._array.resize((room, *self._array.shape[1:]), refcheck=False)
        return self._array

    def bytes_with(self, more: int) -> int:
        """The memory that it takes once `more` rows are added."""
        return self._room_with(more) * self._row_bytes

    def _room_with(self, more: int) -> int:
        needed = self.length + more
        return needed + needed // 8 if needed > len(self._array) else len(self._array)


class Numbering:
    """`boards` holds the least board of each class, by its number."""

    def __init__(self, words: int) -> None:
        self.boards = GrowingArray(np.int64, words)
        self._numbers: dict[int, int] = {}

    def __len__(self) -> int:
        return self.boards.length

    def number(self, boards: Array) -> Array:
        """The number of each. A board that is new gets the next."""
        codes = codes_of(boards)
        new = [code for code in dict.fromkeys(codes) if code not in self._numbers]
        self._numbers.update((code, number) for number, code in enumerate(new, len(self)))
        self.boards.extend(words_of(new, boards.shape[1]))
        return np.array([self._numbers[code] for code in codes], np.int32)

    def bytes_with(self, more: int) -> int:
        """The most memory that it takes while `more` boards are numbered."""
        return self.boards.bytes_with(more) + (len(self) + more) * _DICT_ENTRY_BYTES
