"""What the caller says of a file, and what one field can be in the light of that."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from symcount._errors import InvalidArgumentError, InvalidBoardError
from symcount._game import Game, start_of
from symcount._notation import Writing, by_columns, read_marks, read_move
from symcount._notation.glyphs import MISSING
from symcount._notation.moves import drops
from symcount._notation.transcripts import cell_words
from symcount._rules.arrays import Array, boards_of
from symcount._rules.start import Move
from symcount._sheets.alphabet import BLOCKED_CODE, UNKNOWN, Alphabet
from symcount._sheets.fields import bare, token
from symcount._views.wording import lacking

# In a board's text, a cell of several characters, such as "1.0", "-1" or "null".
LONG_CELL = r"-?\d\.0(?=[,\]\s])|-1|\b(?i:null|none|nan|nil|na)\b"


@dataclass(frozen=True)
class Notation:
    """The options of `label_file`."""

    game: Game
    columns: list[str] | None  # the file's columns that hold the position
    marks: Any
    order: str
    first: int | None  # for moves under gravity, the number of the board's first column
    turn: str | None  # who began

    @cached_property
    def _alphabet(self) -> Alphabet:
        return Alphabet(self.marks, ())

    def is_mark(self, text: str) -> bool:
        is_a_code = self.marks is None and token(text) in (0, 1, 2, -1)
        return is_a_code or self._alphabet[text] != UNKNOWN

    def has_a_mark_for_each_cell(self, text: str) -> bool:
        """Punctuation that is no mark is passed over, but a stray letter or digit is not."""
        signs = re.findall(rf"{LONG_CELL}|\S", text[: 20 * self.game.cells])
        marks = [sign for sign in signs if sign.isalnum() or self.is_mark(sign)]
        return len(marks) == self.game.cells and all(map(self.is_mark, marks))

    def is_board(self, text: str) -> bool:
        if not self.game.cells <= len(text) <= 100 * self.game.cells:
            return False
        try:
            if not self.has_a_mark_for_each_cell(text):
                self.board(text, self.marks)
        except InvalidBoardError:
            return False
        return True

    def board(self, text: str, marks: Any) -> Array:
        """A batch of one board, or the error that says why the text is none."""
        text = text.removeprefix("'") if text.count("'") == 1 else text
        with lacking("play"):
            cells = read_marks(text, start_of(self.game).rules, writing=Writing(marks, self.order))
        return boards_of(cells, self.game.cells)

    def moves(self, text: str) -> list[int] | None:
        """The cells in a text of moves, or under gravity its columns from 0. None if it is no such text.

        A move may be out of range by one, so that `Moves` can tell when a file numbers them in another way.
        """
        start = start_of(self.game)
        with suppress(InvalidBoardError, InvalidArgumentError):
            if self.game.columns:
                first = self.first_column
                moves = [column - first for column, _ in drops(_text_of_moves(text), start.rules, first)]
                highest = len(self.game.columns) - 1
            else:
                moves = [start.cell_and_mark(move)[0] for move in self._cells(text)]
                highest = self.game.cells
            return moves if all(-1 <= move <= highest for move in moves) else None
        return None

    def after(self, text: str) -> Game:
        """The game after these moves, or the error that says what is wrong with them."""
        if not self.game.columns:
            return self.game.play(*self._cells(text))
        with lacking("play"):
            return self.game.drop(_text_of_moves(text), first=self.first_column)

    def _cells(self, text: str) -> list[Move]:
        rules = start_of(self.game).rules
        return [read_move(word, rules) for word in cell_words(_text_of_moves(text), rules, is_a_list=True)]

    @property
    def first_column(self) -> int:
        return 0 if self.first == 0 else 1

    def settle_blocked_cells(self, codes: Array) -> Array:
        """In place, a "#" becomes empty on a blocked cell, and UNKNOWN on any other."""
        for cell in start_of(self.game).rules.blocked:
            codes[codes[:, cell] == BLOCKED_CODE, cell] = 0
        return np.minimum(codes, UNKNOWN, out=codes)

    @cached_property
    def cell_order(self) -> list[int]:
        """For each cell, how many other cells the file lists before it."""
        cells = range(self.game.cells)
        if self.order == "rows":
            return list(cells)
        return by_columns.in_row_order(cells, height=start_of(self.game).rules.shape[0])


def _text_of_moves(field: str) -> str:
    text = bare(field)
    if text.lower() in MISSING:
        raise InvalidBoardError("the moves are missing; for the start itself, write []")
    return text
