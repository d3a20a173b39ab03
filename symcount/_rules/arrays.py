"""The rules, on a batch of boards: an int8 array [board, cell] in which 1 is X, -1 is O and 0 is empty."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symcount._errors import InvalidBoardError, brief
from symcount._rules.play import Play
from symcount._rules.rules import Rules
from symcount._rules.start import Start
from symcount._rules.text import BLOCKED, CODES, EMPTY, place

Array = NDArray[Any]

_CODE_OF_BYTE = bytes(CODES.get(chr(byte), 0) % 256 for byte in range(256))
_MARK_OF_BYTE = bytes.maketrans(b"\0\1\xff", b".XO")
_NUMBERS_AT_ONCE = 1 << 20
_CELLS_IN_A_WORD = 31


def boards_of(marks: str, cells: int) -> Array:
    """From the marks of several boards, end to end."""
    return np.frombuffer(bytearray(marks.encode().translate(_CODE_OF_BYTE)), np.int8).reshape(-1, cells)


def marks_of(board: Array, rules: Rules) -> str:
    """A mark on a blocked cell stays, to be refused."""
    marks = bytearray(board.tobytes().translate(_MARK_OF_BYTE))
    for cell in rules.blocked:
        marks[cell] = ord(BLOCKED) if marks[cell] == ord(EMPTY) else marks[cell]
    return marks.decode()


def checked_boards(boards: Any, rules: Rules) -> Array:
    """From a caller's array, in which a board has the game's shape or is flat."""
    sides = ", ".join(map(str, rules.shape))
    wanted = f"boards must be an array of 1 (X), -1 (O) and 0, of shape (n, {sides})"
    try:
        given = np.asarray(boards)
    except ValueError:
        raise InvalidBoardError(f"{wanted}; these differ in shape") from None
    if given.dtype.kind not in "iuf":
        raise InvalidBoardError(f"{wanted}, not {brief(boards)}; numpy.asarray(game.at(board)) reads text")
    if given.shape != (0,) and given.shape[1:] not in (rules.shape, (rules.cells,)):
        hint = "; for one board, pass [board]" if given.size == rules.cells else ""
        raise InvalidBoardError(f"{wanted}, not {given.shape}{hint}")
    flat = given.reshape(-1, rules.cells)
    if (stray := (flat != 0) & (abs(flat) != 1)).any():
        at, cell = divmod(int(stray.argmax()), rules.cells)
        raise InvalidBoardError(
            f"{wanted}, but board {at} has {flat[at, cell]} at {place(cell, rules.shape)}"
        )
    return np.ascontiguousarray(flat, np.int8)


def parts(rows: int, width: int) -> Iterator[slice]:
    """Runs of rows that are small enough to stay in the processor's cache, with `width` numbers each."""
    step = _NUMBERS_AT_ONCE // max(width, 1) + 1
    return (slice(first, first + step) for first in range(0, rows, step))


def playable(boards: Array, rules: Rules) -> Array:
    """[board, cell]: whether it is empty and supported. The game may be over all the same."""
    free: Array = boards == 0
    free[:, list(rules.blocked)] = False
    free[:, list(rules.below)] &= boards[:, list(rules.below.values())] != 0
    return free


def endings(boards: Array, play: Play) -> Array:
    """For each board, the kind of line that stands on it, from the lines that `play` lists."""
    kinds: dict[tuple[int, int, int], list[tuple[int, ...]]] = {}
    for cells, ends, ending in reversed(play.rules.ending_lines):  # so that a winning line has the last word
        kinds.setdefault((ending, len(cells), len(ends)), []).append(cells + ends)
    found = np.zeros(len(boards), np.int8)
    for (ending, length, _), listed in kinds.items():
        lines = np.array(listed)
        for part in parts(len(boards), lines.size):
            marks = np.ascontiguousarray(boards[part].T)[lines]  # [line, cell of it, board]
            sums = marks[:, :length].sum(axis=1, dtype=np.int16)
            for code in map(CODES.__getitem__, play.rules.marks_that_count):
                made = (sums == code * length) & (marks[:, length:] != code).all(axis=1)
                found[part][made.any(axis=0)] = ending
    return found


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
        self._worth = self._places[np.array(group, np.int64)]  # [symmetry, cell]

    def least(self, boards: Array) -> Array:
        keys = np.empty(len(boards), self.dtype)
        for part in parts(len(boards), self._worth.size):
            keys[part] = self._images(boards[part]).min(axis=0)
        return keys

    def least_and_how(self, boards: Array) -> tuple[Array, Array]:
        """With each key, the number of a symmetry that gives it."""
        keys, symmetries = np.empty(len(boards), self.dtype), np.empty(len(boards), np.intp)
        for part in parts(len(boards), self._worth.size):
            images = self._images(boards[part])
            keys[part], symmetries[part] = images.min(axis=0), images.argmin(axis=0)
        return keys, symmetries

    def least_after(self, boards: Array, moves: Array, marks: Array) -> Array:
        """For each true `moves[board, cell, i]` in order, the least key with `marks[board, i]` there."""
        keys = [np.empty(0, self.dtype)]
        for part in parts(len(boards), self._worth.size):
            board, cell, mark = np.unravel_index(np.flatnonzero(moves[part]), moves[part].shape)
            added = self._worth[:, cell] * _digits(marks[part])[board, mark]
            keys.append((self._images(boards[part])[:, board] + added).min(axis=0))
        return np.concatenate(keys)

    def boards(self, keys: Array) -> Array:
        digits: Array = (keys[:, None] // self._places & 3).astype(np.int8)
        return np.asarray(np.array([0, -1, 1], np.int8).take(digits))

    def _images(self, boards: Array) -> Array:
        """[symmetry, board]. On integers, `einsum` is faster than `@`."""
        return np.asarray(np.einsum("sc,cb->sb", self._worth, _digits(boards).T.astype(self.dtype, "C")))


def _digits(marks: Array) -> Array:
    return np.asarray((marks != 0).view(np.int8) + (marks > 0))
