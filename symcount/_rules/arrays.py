"""The rules, on a batch of boards: an int8 array [board, cell] in which 1 is X, -1 is O and 0 is empty.

`playable` and `endings` do what `Play.moves` and `Play.ending` do, but they work it out for themselves. So
they refuse any rule that they have not been taught.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symcount._errors import InvalidBoardError, brief
from symcount._rules.allowed import STANDARD_RULES
from symcount._rules.play import Play
from symcount._rules.rules import Rules
from symcount._rules.text import BLOCKED, CODES, EMPTY, place

Array = NDArray[Any]

_CODE_OF_BYTE = bytes(CODES.get(chr(byte), 0) % 256 for byte in range(256))
_MARK_OF_BYTE = bytes.maketrans(b"\0\1\xff", b".XO")
_NUMBERS_AT_ONCE = 1 << 20

ALLOWS = STANDARD_RULES


def boards_of(marks: str, cells: int) -> Array:
    """The batch whose boards have these marks, which stand end to end."""
    return np.frombuffer(bytearray(marks.encode().translate(_CODE_OF_BYTE)), np.int8).reshape(-1, cells)


def marks_of(board: Array, rules: Rules) -> str:
    """The marks of one board. A mark on a blocked cell is kept, so that the caller can refuse it."""
    marks = bytearray(board.tobytes().translate(_MARK_OF_BYTE))
    for cell in rules.blocked:
        if marks[cell] == ord(EMPTY):
            marks[cell] = ord(BLOCKED)
    return marks.decode()


def checked_boards(boards: Any, rules: Rules) -> Array:
    """A batch from a user's array, in which each board has the game's shape or is flat."""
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
    # Whole numbers are settled by their least and greatest, which are much quicker to find than a stray one.
    is_in_range = flat.dtype.kind != "f" and flat.min(initial=0) >= -1 and flat.max(initial=0) <= 1
    if not is_in_range and (stray := (flat != 0) & (abs(flat) != 1)).any():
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
    """Whether each [board, cell] is empty and supported. It does not ask whether the game is over."""
    ALLOWS.require(rules, "the code for arrays of boards")
    free: Array = boards == 0
    free[:, list(rules.blocked)] = False
    free[:, list(rules.below)] &= boards[:, list(rules.below.values())] != 0
    return free


def endings(boards: Array, play: Play) -> Array:
    """For each board, the kind of line that stands on it."""
    ALLOWS.require(play.rules, "the code for arrays of boards")
    # Lines of one kind and size are tested together. The winning ones come last, and so override the others.
    kinds: dict[tuple[int, int, int], list[tuple[int, ...]]] = {}
    for cells, ends, ending in reversed(play.rules.ending_lines):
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
