"""`Cells` and `Boards`: the forms in which a row holds the marks of its position.

Each form, also in moves.py and planes.py, is made from a sample of its columns, and has:

    name       what its columns are called in a file that has no header
    alphabet   the file's marks, by which a column of turns is read too
    str()      how the file is read, in words for the user
    read()     a board for each row of its columns, and the faults. A board with a fault means nothing
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from symcount._errors import InvalidBoardError, brief
from symcount._game import start_of
from symcount._notation.glyphs import MISSING
from symcount._notation.marks import advice
from symcount._rules.arrays import Array
from symcount._rules.text import BLOCKED, place
from symcount._sheets.alphabet import MINUS_ONE, UNKNOWN, Alphabet
from symcount._sheets.fields import Column, Faults, token
from symcount._sheets.notation import LONG_CELL, Notation

_CELL = ord(MINUS_ONE)  # stands for any mark in a frame


class Cells:
    """A column for each cell."""

    name = "cell"

    def __init__(self, notation: Notation, sample: Sequence[Column]) -> None:
        self._notation = notation
        self.alphabet = Alphabet(notation.marks, chain.from_iterable(sample))

    def __str__(self) -> str:
        return f"a cell each, by {self._notation.order}; {self.alphabet}"

    def read(self, columns: Sequence[Column]) -> tuple[Array, Faults]:
        columns = [columns[at] for at in self._notation.cell_order]
        codes = np.stack(list(map(self.alphabet.codes, columns)), axis=1)
        boards = self._notation.settle_blocked_cells(codes)
        faults = {}
        for row in np.flatnonzero((boards == UNKNOWN).any(axis=1)).tolist():
            cell = int((boards[row] == UNKNOWN).argmax())
            faults[row] = self._fault(columns[cell][row], cell)
        return boards, faults

    def _fault(self, text: str, cell: int) -> str:
        what = f"unknown mark {brief(text)}" if text.strip() else "a blank"
        if token(text) in MISSING:
            remedy = f"the value is missing, since in this file {self.alphabet}"
        elif text.strip() == BLOCKED:
            remedy = "the game does not block that cell"
        else:
            remedy = advice()
        return f"{what} at {place(cell, start_of(self._notation.game).rules.shape)}; {remedy}"


class Boards:
    """One column of whole boards.

    A text's *frame* is what is left when each mark is masked: that of "XO./..X/O.." is "???/???/???". Most
    files put all their boards in one frame, so the cells are at the same offsets in every row and can be read
    all at once. Any other row goes to the reader of single boards, which also says what is wrong with it.
    """

    name = "board"

    def __init__(self, notation: Notation, sample: Sequence[Column]) -> None:
        (texts,) = sample
        self._notation = notation
        self.alphabet = Alphabet(notation.marks, chain.from_iterable(map(self._signs_in, texts)))
        codes = self.alphabet.of_ascii
        self._to_frame = bytes(byte if codes[byte] == UNKNOWN else _CELL for byte in range(256))

    def _signs_in(self, text: str) -> list[str]:
        """A space can be a cell only in a text that has no characters to spare."""
        short_cell = r"\S" if len(text) > self._notation.game.cells else "."
        return re.findall(f"{LONG_CELL}|{short_cell}", text)

    def __str__(self) -> str:
        return f"a board, by {self._notation.order}; {self.alphabet}"

    def read(self, columns: Sequence[Column]) -> tuple[Array, Faults]:
        (texts,) = columns
        boards = np.zeros((len(texts), self._notation.game.cells), np.int8)
        is_read = np.zeros(len(texts), bool)
        with suppress(InvalidBoardError):
            if framed := self._in_the_usual_frame(texts):
                boards, is_read = framed
        faults = {}
        for row in np.flatnonzero(~is_read).tolist():
            try:
                boards[row] = self._notation.board(texts[row], self.alphabet.legend)
            except InvalidBoardError as fault:
                faults[row] = str(fault)
        return boards, faults

    def _in_the_usual_frame(self, texts: Column) -> tuple[Array, Array] | None:
        """The boards as the commonest frame gives them, and whether each text has that frame.

        As a check, the reader of single boards must agree on one of them. If it does not, this gives None.
        """
        if not texts:
            return None
        notation = self._notation
        # All texts go into one run of bytes, with a zero between them and one byte for each cell.
        text = "\0".join(texts).replace(MINUS_ONE, "\x02")
        encoded = (text if self.alphabet["-1"] == UNKNOWN else text.replace("-1", MINUS_ONE)).encode()
        frame = self._commonest_frame(encoded[: 100 * len(texts[0]) + 1000])
        padded = np.frombuffer(encoded + bytes(len(frame)), np.uint8)
        begins = np.append(0, np.flatnonzero(padded[: len(encoded)] == 0) + 1)
        if len(begins) != len(texts) or (frame == _CELL).sum() != notation.game.cells:
            return None

        # From the beginning of each text, take as many bytes as the frame has.
        lines = sliding_window_view(padded, len(frame))[begins].tobytes()
        fits = np.frombuffer(lines.translate(self._to_frame), f"V{len(frame)}") == np.void(frame.tobytes())
        codes = np.frombuffer(lines.translate(self.alphabet.of_ascii), np.int8).reshape(len(texts), -1)
        boards = codes.take(np.flatnonzero(frame == _CELL)[notation.cell_order], axis=1)
        if BLOCKED in text:
            fits &= (notation.settle_blocked_cells(boards) != UNKNOWN).all(axis=1)

        example = fits.argmax()
        is_right = (boards[example] == notation.board(texts[example], self.alphabet.legend)).all()
        return (boards, fits) if is_right else None

    def _commonest_frame(self, encoded: bytes) -> Array:
        """It ends in the zero that ends a text, so that no longer text fits it."""
        ((frame, _),) = Counter(encoded.translate(self._to_frame).split(b"\0")).most_common(1)
        return np.frombuffer(frame + b"\0", np.uint8)
