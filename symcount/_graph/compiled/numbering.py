"""The classes' numbers in a hash table of 13 to 27 bytes for each, where a dict takes about 150."""

from __future__ import annotations

import numpy as np

from symcount._graph.compiled.kernels import kernels_for, move_entries
from symcount._graph.compiled.words import HASH_BITS
from symcount._graph.numbering import GrowingArray, Numbering
from symcount._runtime.tasks import Array

_FULLEST = 0.6


class HashNumbering(Numbering):
    def __init__(self, boards: Array) -> None:
        """It takes over these boards, in their order."""
        self.boards = GrowingArray(np.int64, boards.shape[1])
        self._number_boards = kernels_for(boards.shape[1]).number_boards
        self._table = np.zeros(1, np.int64)
        self.number(boards)

    def number(self, boards: Array) -> Array:
        if (bits := self._bits_for(len(boards))) > self._bits:
            old, self._table = self._table, np.zeros(1 << bits, np.int64)
            move_entries(old, self._table, HASH_BITS - bits)
        numbers = np.empty(len(boards), np.int32)
        known = self.boards.with_room_for(len(boards))
        self.boards.length = self._number_boards(
            boards, self._table, HASH_BITS - self._bits, known, len(self), numbers
        )
        return numbers

    def bytes_with(self, more: int) -> int:
        bits = self._bits_for(more)
        larger_table = self._table.itemsize << bits if bits > self._bits else 0
        return self.boards.bytes_with(more) + self._table.nbytes + larger_table

    @property
    def _bits(self) -> int:
        return len(self._table).bit_length() - 1

    def _bits_for(self, more: int) -> int:
        return int((len(self) + more) / _FULLEST).bit_length()
