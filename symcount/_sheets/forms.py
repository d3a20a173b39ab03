"""The ways that a row can hold a position. Each reads whole columns at once, and leaves odd rows to the
reader of single boards or moves, which also says what is wrong with them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from symcount._errors import InvalidArgumentError, InvalidBoardError, brief
from symcount._game import Game, start_of
from symcount._notation import Writing, by_columns, read_marks, read_move
from symcount._notation.glyphs import DOUBTFUL_EMPTIES, MISSING, Cell, mark_of, number_of, plain
from symcount._notation.marks import Legend, advice
from symcount._notation.moves import drops
from symcount._notation.transcripts import cell_words, may_be_one_cell
from symcount._rules.arrays import Array, boards_of, endings
from symcount._rules.start import Move, Start
from symcount._rules.text import BLOCKED, CODES, EMPTY, place
from symcount._views.wording import argument, lacking

Column = Sequence[str]
Faults = dict[int, str]  # by row

UNKNOWN, _BLOCKED = 2, 3  # beside the codes of the marks
_MINUS_ONE = "\x01"  # takes the place of -1, so that each cell is one character
_CELL = ord(_MINUS_ONE)  # in a frame
_ASCII = ["-1" if character == _MINUS_ONE else character for character in map(chr, range(128))]
# The cells of a board's text that have several characters.
_SIGNS = r"-?\d\.0(?=[,\]\s])|-1|\b(?i:null|none|nan|nil|na)\b|"
_PADDING = (*MISSING, "?", "-", ".", -1)


@dataclass(frozen=True)
class Notation:
    """What the caller says of a file, and what a field can be in the light of that."""

    game: Game
    columns: list[str] | None
    marks: Any
    order: str
    first: int | None  # the number of the first column, for moves
    turn: str | None  # who began

    @cached_property
    def _alphabet(self) -> "Alphabet":
        return Alphabet(self.marks, ())

    def is_mark(self, text: str) -> bool:
        is_a_code = self.marks is None and token(text) in (0, 1, 2, -1)
        return is_a_code or self._alphabet[text] != UNKNOWN

    def has_a_mark_for_each_cell(self, text: str) -> bool:
        signs = re.findall(rf"{_SIGNS}\S", text[: 20 * self.game.cells])
        marks = [sign for sign in signs if sign.isalnum() or self.is_mark(sign)]
        return len(marks) == self.game.cells and all(map(self.is_mark, marks))

    def is_board(self, text: str) -> bool:
        with suppress(InvalidBoardError):
            is_long = self.game.cells <= len(text) <= 100 * self.game.cells
            return is_long and (
                self.has_a_mark_for_each_cell(text) or bool(self.board(text, self.marks).size)
            )
        return False

    def board(self, text: str, marks: Any) -> Array:
        text = text.removeprefix("'") if text.count("'") == 1 else text
        with lacking("play"):
            cells = read_marks(text, start_of(self.game).rules, writing=Writing(marks, self.order))
        return boards_of(cells, self.game.cells)

    def moves(self, text: str) -> list[int] | None:
        """Cells, or columns from 0. They may be out of range by one, as in another numbering."""
        start = start_of(self.game)
        with suppress(InvalidBoardError, InvalidArgumentError):
            if self.game.columns:
                moves = [
                    at - self.first_column for at, _ in drops(_moves(text), start.rules, self.first_column)
                ]
            else:
                moves = [start.cell_and_mark(move)[0] for move in self._cells(text)]
            end = len(self.game.columns) or self.game.cells + 1
            return moves if all(-1 <= move < end for move in moves) else None
        return None

    def after(self, text: str) -> Game:
        """The game after these moves, or the error that says what is wrong with them."""
        if not self.game.columns:
            return self.game.play(*self._cells(text))
        with lacking("play"):
            return self.game.drop(_moves(text), first=self.first_column)

    def _cells(self, text: str) -> list[Move]:
        rules = start_of(self.game).rules
        return [read_move(word, rules) for word in cell_words(_moves(text), rules, is_a_list=True)]

    @property
    def first_column(self) -> int:
        return 0 if self.first == 0 else 1

    def settled(self, codes: Array) -> Array:
        """Boards, in which "#" is empty on a blocked cell and unknown on any other."""
        for cell in start_of(self.game).rules.blocked:
            codes[codes[:, cell] == _BLOCKED, cell] = 0
        return np.minimum(codes, UNKNOWN, out=codes)

    @cached_property
    def places(self) -> list[int]:
        """For each cell, where the file lists it."""
        cells, height = range(self.game.cells), start_of(self.game).rules.shape[0]
        return list(cells) if self.order == "rows" else by_columns.in_row_order(cells, height)


def bare(text: str) -> str:
    """Without spaces round it, or the apostrophe that keeps a spreadsheet from running it."""
    text = (text if text.isascii() else plain(text)).strip()
    return text[1:] if text.startswith("'") and text.count("'") == 1 else text


def _moves(field: str) -> str:
    if (text := bare(field)).lower() in MISSING:
        raise InvalidBoardError("the moves are missing; for the start itself, write []")
    return text


@lru_cache(maxsize=256)
def token(text: str) -> Cell:
    return text.lower() if (number := number_of(text := bare(text))) is None else number


class Alphabet(dict[str, int]):
    """From a cell's text to its code as a byte, or to UNKNOWN. A file shows which marks it has, and they
    mean what they do on a lone board. `marks` is as for `Game.at`, and None for plain letters."""

    def __init__(self, marks: Any, sample: Iterable[str]) -> None:
        source = "most of the file has" if marks is None else ""
        seen: Counter[Cell] = Counter()
        for text, count in Counter(sample).items():
            seen[token(text)] += count
        xs, os = (sum(count for key, count in seen.items() if mark_of(key) == mark) for mark in "XO")
        empty = next((key for key, _ in seen.most_common() if key == 0 or mark_of(key) == EMPTY), None)
        self._empty = "" if empty in MISSING else empty
        codes = seen[1] + seen[2] + seen[-1]
        numbered_cells = sum(count for key, count in seen.items() if isinstance(key, int) and key > 2)
        self.is_assumed = marks is None and (codes > max(xs + os, numbered_cells) or (empty, xs) == (0, 0))
        if self.is_assumed:
            marks = 0 if seen[0] or empty is None else self._empty, 1, 2 if seen[2] > seen[-1] else -1
        elif marks is None and seen[0] and bool(os) == (empty == 0):
            marks = (0, "X", "O") if os else (self._empty, "X", 0)
        self.marks, self.legend = marks, None if marks is None else Legend(marks, source)
        self.of_ascii = bytes(map(self.__getitem__, _ASCII)).ljust(256, bytes([UNKNOWN]))

    def __missing__(self, text: str) -> int:
        mark = None if self.legend else mark_of(key := token(text))
        if self.legend:
            with suppress(InvalidBoardError):
                mark = self.legend.marks_of([bare(text)], (1,))
        elif mark == EMPTY and len(both := {key, key if self._empty is None else self._empty}) > 1:
            # Beside another mark for an empty cell, "b" may be a player and a blank may be a missing value.
            mark = EMPTY if both <= {*MISSING} or both.isdisjoint({*DOUBTFUL_EMPTIES, *MISSING}) else None
        code = UNKNOWN if mark is None else _BLOCKED if mark == BLOCKED else CODES[mark] % 256
        return self.setdefault(text, code) if len(self) < 1000 else code

    def __str__(self) -> str:
        empty, x, o = map(brief, self.legend.tokens if self.legend else (self._empty, "X", "O"))
        return f"{x} is X, {o} is O" + ("" if empty == "None" else f" and {empty} is empty")

    def codes(self, column: Column) -> Array:
        """As a rule each text is one character or -1, and they are then read all at once."""
        text = ",".join(column)
        short = text.replace("-1", _MINUS_ONE) if "-" in text else text
        is_even = len(short) == 2 * len(column) - 1 and short[1::2] == "," * (len(column) - 1)
        if is_even and text.isascii() and _MINUS_ONE not in text and "," not in short[::2]:
            return np.frombuffer(short[::2].encode().translate(self.of_ascii), np.int8)
        return np.frombuffer(bytes(map(self.__getitem__, column)), np.int8)

    def players(self, column: Column) -> Array:
        """By a letter, or by the file's own marks. A blank is 0, and leaves it open."""
        codes = {text: CODES.get(mark_of(token(text)) or "") or UNKNOWN for text in set(column)} | {"": 0}
        codes |= {text: 1 if self[text] == 1 else -1 for text in codes if self[text] in (1, 255)}
        return np.array(list(map(codes.__getitem__, column)), np.int8)

    def rivals(self, boards: Array) -> dict[str, Array]:
        """The same rows under the other common marks, in which the players are 1 and 0."""
        if not self.is_assumed or self.marks[0] != 0:
            return {}
        empty = self.marks[2]
        return {f"{empty},1,0": np.array([-1, 1, 0])[boards], f"{empty},0,1": np.array([1, -1, 0])[boards]}


class Cells:
    name = "cell"

    def __init__(self, notation: Notation, sample: Sequence[Column]) -> None:
        self._notation, self.alphabet = notation, Alphabet(notation.marks, chain.from_iterable(sample))

    def __str__(self) -> str:
        return f"a cell each, by {self._notation.order}; {self.alphabet}"

    def read(self, columns: Sequence[Column]) -> tuple[Array, Faults]:
        """A board for each row, which means nothing where the row has a fault."""
        columns, faults = [columns[at] for at in self._notation.places], {}
        boards = self._notation.settled(np.stack(list(map(self.alphabet.codes, columns)), axis=1))
        for row in np.flatnonzero((boards == UNKNOWN).any(axis=1)).tolist():
            text = columns[cell := int((boards[row] == UNKNOWN).argmax())][row]
            what = f"unknown mark {brief(text)}" if text.strip() else "a blank"
            remedy = "the game does not block that cell" if text.strip() == BLOCKED else advice()
            if token(text) in MISSING:
                remedy = f"the value is missing, since in this file {self.alphabet}"
            faults[row] = f"{what} at {place(cell, start_of(self._notation.game).rules.shape)}; {remedy}"
        return boards, faults


class Boards:
    """Most files put all their boards in one frame: the same characters round the cells, in every row."""

    name = "board"

    def __init__(self, notation: Notation, sample: Sequence[Column]) -> None:
        (texts,), cells, self._notation = sample, notation.game.cells, notation
        tokens = (re.findall(_SIGNS + (r"\S" if len(text) > cells else "."), text) for text in texts)
        self.alphabet = Alphabet(notation.marks, chain.from_iterable(tokens))
        is_other = [code == UNKNOWN for code in self.alphabet.of_ascii]
        self._to_frame = bytes(byte if is_other[byte] else _CELL for byte in range(256))

    def __str__(self) -> str:
        return f"a board, by {self._notation.order}; {self.alphabet}"

    def read(self, columns: Sequence[Column]) -> tuple[Array, Faults]:
        (texts,), notation, faults = columns, self._notation, {}
        boards, fits = np.zeros((len(texts), notation.game.cells), np.int8), np.zeros(len(texts), bool)
        with suppress(InvalidBoardError):
            boards, fits = self._in_the_usual_frame(texts) or (boards, fits)
        for row in np.flatnonzero(~fits).tolist():
            try:
                boards[row] = notation.board(texts[row], self.alphabet.legend)
            except InvalidBoardError as fault:
                faults[row] = str(fault)
        return boards, faults

    def _in_the_usual_frame(self, texts: Column) -> tuple[Array, Array] | None:
        """The boards, and which texts have that frame. The reader of single boards must agree on one."""
        text = "\0".join(texts).replace(_MINUS_ONE, "\x02")
        encoded = (text if self.alphabet["-1"] == UNKNOWN else text.replace("-1", _MINUS_ONE)).encode()
        some = (
            encoded[: 100 * len(texts[0]) + 1000].translate(self._to_frame).split(b"\0") if texts else [b""]
        )
        frame = np.frombuffer(Counter(some).most_common(1)[0][0] + b"\0", np.uint8)
        padded = np.frombuffer(encoded + bytes(len(frame)), np.uint8)
        begins = np.append(0, np.flatnonzero(padded[: len(encoded)] == 0) + 1)
        if len(begins) != len(texts) or (frame == _CELL).sum() != self._notation.game.cells:
            return None
        lines = sliding_window_view(padded, len(frame))[begins].tobytes()
        fits = np.frombuffer(lines.translate(self._to_frame), f"V{len(frame)}") == np.void(frame.tobytes())
        codes = np.frombuffer(lines.translate(self.alphabet.of_ascii), np.int8).reshape(len(texts), -1)
        boards = codes.take(np.flatnonzero(frame == _CELL)[self._notation.places], axis=1)
        if BLOCKED in text:
            fits &= (self._notation.settled(boards) != UNKNOWN).all(axis=1)
        example = fits.argmax()
        is_right = (boards[example] == self._notation.board(texts[example], self.alphabet.legend)).all()
        return (boards, fits) if is_right else None


class Moves:
    """From the game's start: columns under gravity, and otherwise cells. In one column, or in one each."""

    name = "move"

    def __init__(self, notation: Notation, sample: Sequence[Column]) -> None:
        self._notation, self._first = notation, notation.first_column
        self.alphabet = Alphabet(".XO", ())  # for a column of turns
        game, texts = notation.game, _in_one_column(sample)
        moves = {move for text in texts for move in notation.moves(text) or ()}
        # A number just past one end, and none at the other: the rows that seem legal would be misread.
        if game.columns and notation.first is None and -1 in moves and len(game.columns) - 1 not in moves:
            raise InvalidBoardError(
                f"the moves have a column 0; say which is the first, as in {argument('first', 0)}"
            )
        if not game.columns and game.cells in moves and 0 not in moves:
            raise InvalidBoardError(f"the moves have a cell {game.cells} and no 0, but cells count from 0")
        shape = start_of(game).rules.shape
        if (
            len(sample) == 1
            and not game.columns
            and texts
            and all(may_be_one_cell(text, shape) for text in texts)
        ):
            raise InvalidBoardError(f"{brief(texts[0])} may be one cell or several; write (1,2) or else 1 2")

    def __str__(self) -> str:
        return f"moves, as {f'columns from {self._first}' if self._notation.game.columns else 'cells from 0'}"

    def read(self, columns: Sequence[Column]) -> tuple[Array, Faults]:
        texts, game, faults = _in_one_column(columns), self._notation.game, {}
        run = "".join(texts)
        if game.columns and self._first + len(game.columns) <= 10 and run.isascii() and run.isdigit():
            moves, lengths = np.frombuffer(run.encode(), np.int8) - ord(str(self._first)), map(len, texts)
        else:
            rows = [self._notation.moves(text) or [] for text in texts]
            moves, lengths = np.fromiter(chain.from_iterable(rows), int), map(len, rows)
        counts = np.fromiter(lengths, int, len(texts))
        boards, is_legal = _replayed(start_of(game), moves, counts)
        for row in np.flatnonzero(~is_legal | (counts == 0)).tolist():
            try:
                boards[row] = np.asarray(self._notation.after(texts[row])).ravel()
            except (InvalidBoardError, InvalidArgumentError) as fault:
                faults[row] = str(fault)
        return boards, faults


def _in_one_column(columns: Sequence[Column]) -> Column:
    """Padding goes from the end of a row. Anywhere else it stays, and is no move."""

    def listed(row: Iterable[str]) -> str:
        moves = list(map(token, row))
        while moves and moves[-1] in _PADDING:
            moves.pop()
        return f"[{', '.join('?' if move == '' else str(move) for move in moves)}]"

    return columns[0] if len(columns) == 1 else list(map(listed, zip(*columns, strict=True)))


def _replayed(start: Start, moves: Array, lengths: Array) -> tuple[Array, Array]:
    """The boards after the moves, and which rows were surely legal. A move is a stack, or else a cell."""
    rules, rows = start.rules, np.arange(len(lengths))
    if rules.pieces == "either" or rules.exact:  # the moves lack their marks, or a line may come and go
        return np.zeros((len(rows), rules.cells), np.int8), np.zeros(len(rows), bool)
    stacks = rules.columns or [(cell,) for cell in range(rules.cells)]
    # For each stack its free cells, then a spare cell that takes the moves which are not legal.
    free = [[cell for cell in stack if cell in start.empty] for stack in (*stacks, ())]
    depth = max(map(len, free)) + 1
    cells = np.array([stack + [rules.cells] * (depth - len(stack)) for stack in free])
    moves = np.where((moves >= 0) & (moves < len(stacks)), moves, len(stacks))
    boards = np.tile(boards_of(f"{start.marks}.", rules.cells + 1), (len(rows), 1))
    heights, begins = np.zeros((len(rows), len(free)), np.int16), np.cumsum(lengths) - lengths
    last = np.full(len(rows), rules.cells)
    for played in range(min(lengths.max(initial=0), len(start.empty) + 1)):
        going = np.flatnonzero(lengths > played)
        stack = moves[begins[going] + played]
        last[going] = cell = cells[stack, np.minimum(heights[going, stack], depth - 1)]
        boards[going, cell] = CODES[start.puts(played)]
        heights[going, stack] += 1
    before = boards.copy()
    before[rows, last] = 0
    return boards[:, :-1].copy(), (boards[:, -1] == 0) & (endings(before[:, :-1], start.play) == 0)
