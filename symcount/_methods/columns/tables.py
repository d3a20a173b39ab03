"""The tables of numbers, which a thread keeps from one piece to the next.

The system must map and clear each page of fresh memory. That can take a tenth of a piece's time.
"""

import threading
from typing import Any

import numpy as np

from symcount._methods.columns.budget import half_bytes
from symcount._methods.columns.kernels import STRETCH
from symcount._methods.columns.pieces import StemPiece
from symcount._methods.columns.words import WordBoard
from symcount._runtime.tasks import Array


class KeptTables(threading.local):
    """Each thread has its own, and a task that is sent to a cluster has none to begin with."""

    def __init__(self, board: WordBoard, digits: int, room: int) -> None:
        self._board, self._digits, self._room = board, digits, room
        self._tables = self._new(0)

    def for_piece(self, piece: StemPiece) -> Array:
        """Tables [2, digit, state]. A larger piece's will do, if they leave room for this one's halves."""
        size = piece.widest_ply + STRETCH
        if self._tables.shape[2] < size or self._tables.nbytes + half_bytes(self._board, piece) > self._room:
            self._tables = self._new(0)  # so that the old and the new are never held together
            self._tables = self._new(size)
        return self._tables

    def _new(self, size: int) -> Array:
        return np.empty((2, self._digits, size), np.uint64)

    def __reduce__(self) -> tuple[Any, ...]:
        return KeptTables, (self._board, self._digits, self._room)
