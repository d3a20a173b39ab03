"""What the marks of a file stand for. They are settled once, from the first rows."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from symcount._errors import InvalidBoardError, brief
from symcount._notation.glyphs import DOUBTFUL_EMPTIES, MISSING, Cell, mark_of
from symcount._notation.marks import Legend
from symcount._rules.arrays import Array
from symcount._rules.text import BLOCKED, CODES, EMPTY
from symcount._sheets.fields import Column, bare, token

# A cell's code is 1 for X, -1 for O, 0 for empty, or one of these.
UNKNOWN = 2
BLOCKED_CODE = 3

MINUS_ONE = "\x01"  # takes the place of "-1" in a text, so that each cell is one character

_O_AS_A_BYTE = CODES["O"] % 256
_ASCII = ["-1" if character == MINUS_ONE else character for character in map(chr, range(128))]
_TEXTS_REMEMBERED = 1000


class Alphabet(dict[str, int]):
    """Maps a cell's text to its code as a byte, which is UNKNOWN if the text is none of the file's marks.

    `marks` is as for `Game.at`: the tokens for an empty cell, X and O. If the caller gives none, they are
    inferred from the `sample` of cells, and mean what they would on a lone board. For plain letters they
    stay None.

    is_assumed: the marks are numbers, and were given their usual meaning only for want of a better one.
    of_ascii: the same map as a table for `bytes.translate`.
    """

    def __init__(self, marks: Any, sample: Iterable[str]) -> None:
        seen: Counter[Cell] = Counter()
        for text, count in Counter(sample).items():
            seen[token(text)] += count
        empty = next((key for key, _ in seen.most_common() if key == 0 or mark_of(key) == EMPTY), None)
        self._empty = "" if empty in MISSING else empty  # the file's commonest token for an empty cell
        self.is_assumed = marks is None and _has_number_codes(seen, empty)
        self.marks: Any = self._inferred_marks(seen) if marks is None else marks
        source = "most of the file has" if marks is None else ""
        self.legend = None if self.marks is None else Legend(self.marks, source)
        self.of_ascii = bytes(map(self.__getitem__, _ASCII)).ljust(256, bytes([UNKNOWN]))

    def _inferred_marks(self, seen: Counter[Cell]) -> tuple[Cell | None, Cell, Cell] | None:
        if self.is_assumed:
            empty = 0 if seen[0] or self._empty is None else self._empty
            o = 2 if seen[2] > seen[-1] else -1
            return empty, 1, o
        has_o = _count_of("O", seen) > 0
        if has_o and self._empty == 0:
            return 0, "X", "O"
        if seen[0] and not has_o and self._empty != 0:  # 0 was typed for O
            return self._empty, "X", 0
        return None

    def __missing__(self, text: str) -> int:
        mark = self._mark_of(text)
        if mark is None:
            code = UNKNOWN
        elif mark == BLOCKED:
            code = BLOCKED_CODE
        else:
            code = CODES[mark] % 256
        if len(self) < _TEXTS_REMEMBERED:
            self[text] = code
        return code

    def _mark_of(self, text: str) -> str | None:
        if self.legend:
            with suppress(InvalidBoardError):
                return self.legend.marks_of([bare(text)], (1,))
            return None
        key = token(text)
        mark = mark_of(key)
        if mark != EMPTY or self._empty in (None, key):
            return mark
        # Beside another mark for an empty cell, "b" may be a player and a blank may be a missing value.
        both = {key, self._empty}
        are_alike = both <= set(MISSING) or both.isdisjoint({*DOUBTFUL_EMPTIES, *MISSING})
        return EMPTY if are_alike else None

    def __str__(self) -> str:
        empty, x, o = map(brief, self.legend.tokens if self.legend else (self._empty, "X", "O"))
        return f"{x} is X, {o} is O" + ("" if empty == "None" else f" and {empty} is empty")

    def codes(self, column: Column) -> Array:
        """The code of each field. If each is one character or -1, as is usual, one call translates all."""
        text = ",".join(column)
        short = text.replace("-1", MINUS_ONE) if "-" in text else text
        commas_alternate = len(short) == 2 * len(column) - 1 and short[1::2] == "," * (len(column) - 1)
        if commas_alternate and text.isascii() and MINUS_ONE not in text and "," not in short[::2]:
            return np.frombuffer(short[::2].encode().translate(self.of_ascii), np.int8)
        return np.frombuffer(bytes(map(self.__getitem__, column)), np.int8)

    def players(self, column: Column) -> Array:
        """The player that each field names: 1 for X, -1 for O, 0 if it is blank, and otherwise UNKNOWN."""
        codes = {text: self._player(text) for text in set(column)}
        return np.array(list(map(codes.__getitem__, column)), np.int8)

    def _player(self, text: str) -> int:
        """The file's own marks come first, and then the letters X and O."""
        if self[text] == CODES["X"]:
            return CODES["X"]
        if self[text] == _O_AS_A_BYTE:
            return CODES["O"]
        if not text:
            return 0
        mark = mark_of(token(text))
        return CODES[mark] if mark in ("X", "O") else UNKNOWN

    def rivals(self, boards: Array) -> dict[str, Array]:
        """The same boards under the two other common codes, in which the players are 1 and 0.

        Each key is the `marks` option that would give those boards. If the file was read as "0,1,2" for an
        empty cell, X and O, the keys are "2,1,0" and "2,0,1".
        """
        if not self.is_assumed or self.marks[0] != 0:
            return {}
        empty = self.marks[2]  # the number that was read as O
        # Each array is indexed by the present codes 0, 1 and -1, and holds the new ones.
        return {f"{empty},1,0": np.array([-1, 1, 0])[boards], f"{empty},0,1": np.array([1, -1, 0])[boards]}


def _count_of(mark: str, seen: Counter[Cell]) -> int:
    return sum(count for key, count in seen.items() if mark_of(key) == mark)


def _has_number_codes(seen: Counter[Cell], empty: Cell | None) -> bool:
    """Whether the players are numbers. In "X 2 3" they are not: there the numbers label the empty cells."""
    xs = _count_of("X", seen)
    letters = xs + _count_of("O", seen)
    codes = seen[1] + seen[2] + seen[-1]
    labels = sum(count for key, count in seen.items() if isinstance(key, int) and key > 2)
    return codes > max(letters, labels) or (empty == 0 and not xs)
