"""A position of a `Model`, and how it is packed into one int."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from typing import NamedTuple, NoReturn

from symcount._errors import InvalidGameError, brief
from symcount._rules.text import board_text
from symcount._views.board_layout import board_lines

HOLE = "#"
WORD_BITS = 64


class Field(NamedTuple):
    """Where a value lies in a position's code. It reads as `code >> shift & mask | fill`."""

    shift: int
    mask: int
    fill: int  # -1 for a hole, and otherwise 0
    values: int  # how many values it can take


class Layout:
    """Packs a position into an int, its *code*: from the lowest bit up, the cells, the counters and the turn.

    Arrays hold a code as 64-bit words. No field lies across two words, and the top bit of each is left
    free, so that signed words sort as the codes do.
    """

    def __init__(
        self,
        shape: tuple[int, ...],
        holes: frozenset[int],
        symbols: str,
        cells: int,
        counters: Sequence[int],
        players: int,
    ) -> None:
        self.shape = shape
        self.holes = holes
        self.symbols = symbols
        self.cells = cells
        self.players = players
        sizes = [0 if cell in holes else len(symbols) for cell in range(cells)]
        *fields, self.turn = _packed([*sizes, *counters, players])
        # Unlike a list, a dict refuses a negative index at no cost. Plain tuples are the quickest to unpack.
        self.fields: dict[int, tuple[int, ...]] = dict(enumerate(map(tuple, fields)))
        self.words = self.turn.shift // WORD_BITS + 1

    def code_of(self, values: Sequence[int], turn: int) -> int:
        fields = zip(values, self.fields.values(), strict=True)
        return sum((value & mask) << shift for value, (shift, mask, _, _) in fields) | turn << self.turn.shift

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and vars(self) == vars(other)


def _packed(sizes: Sequence[int]) -> Iterator[Field]:
    shift = 0
    for values in sizes:
        if not values:
            yield Field(shift=0, mask=0, fill=-1, values=0)
            continue
        bits = (values - 1).bit_length()
        if shift % WORD_BITS + bits >= WORD_BITS:
            shift += -shift % WORD_BITS
        yield Field(shift, mask=(1 << bits) - 1, fill=0, values=values)
        shift += bits


class OffTheBoardError(InvalidGameError, IndexError):
    """An index names no cell and no counter."""


class Board:
    """A position of a `Model`: its cells, its counters and whose turn it is. It never changes.

    `board[i]` is the index in the model's `symbols` of what stands on cell i, or -1 for a hole. Cells are
    numbered from 0, row by row, and the counters follow them. `str(board)` is the cells as text.

    The rules are given boards, and `model.board(text)` makes one:

    >>> board = Model(".../.../...", lambda board: []).board("X../.../...", turn=1)
    >>> board[0], board.turn, str(board.put(4, 2))
    (1, 1, 'X../.O./...')
    """

    __slots__ = ("_code", "_layout", "_moves_again")

    def __init__(self, layout: Layout, code: int, moves_again: bool = False) -> None:
        self._layout = layout
        self._code = code
        self._moves_again = moves_again

    def __getitem__(self, index: int) -> int:
        try:
            shift, mask, fill, _ = self._layout.fields[index]
        except (KeyError, TypeError):
            raise self._off_the_board(index) from None
        return self._code >> shift & mask | fill

    def put(self, index: int, value: int) -> Board:
        """Returns a new board with `value` at `index`. This board stays as it is.

        index: the number of a cell, or of a counter. The counters are numbered after the cells.
        value: for a cell, the index of a character in the model's `symbols`. For a counter, its new value.

        Raises InvalidGameError if either is out of range, or if the cell is a hole.
        """
        try:
            shift, mask, _, values = self._layout.fields[index]
        except (KeyError, TypeError):
            raise self._off_the_board(index) from None
        if type(value) is not int or not 0 <= value < values:
            value = self._checked_value(index, value)
        return Board(self._layout, self._code & ~(mask << shift) | value << shift, self._moves_again)

    def again(self) -> Board:
        """Returns the same board, marked so that the player who moved has another turn.

        Yield it from a model's `moves`, as in `yield board.put(cell, 1).again()`.
        """
        return Board(self._layout, self._code, True)

    @property
    def turn(self) -> int:
        """The number of the player who is to move. Player 0 begins."""
        return self._code >> self._layout.turn.shift

    @property
    def counters(self) -> tuple[int, ...]:
        """The values of the model's counters, which hold what the cells do not show, such as scores."""
        return tuple(self)[self._layout.cells :]

    def __len__(self) -> int:
        return len(self._layout.fields)

    def __iter__(self) -> Iterator[int]:
        return (self._code >> shift & mask | fill for shift, mask, fill, _ in self._layout.fields.values())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return (self._code, self._moves_again, self._layout) == (
            other._code,
            other._moves_again,
            other._layout,
        )

    def __hash__(self) -> int:
        return hash(self._code)

    def __str__(self) -> str:
        layout = self._layout
        symbols = layout.symbols + HOLE  # a hole reads as -1
        return board_text("".join(symbols[self[cell]] for cell in range(layout.cells)), layout.shape)

    def __repr__(self) -> str:
        counters = f", counters={self.counters}" if self.counters else ""
        return f"Board({str(self)!r}, turn={self.turn}{counters})"

    def __setitem__(self, index: int, value: int) -> NoReturn:
        raise TypeError("a board never changes; board.put(index, value) gives a new one")

    def _off_the_board(self, index: object) -> OffTheBoardError:
        if isinstance(index, slice):
            return OffTheBoardError("a board takes no slice; slice the list of its values, list(board)")
        if isinstance(index, tuple):
            return OffTheBoardError("a cell has one number, counted row by row: write row * width + column")
        cells = self._layout.cells
        counters = f", and the counters from {cells} to {len(self) - 1}" if len(self) > cells else ""
        return OffTheBoardError(
            f"the index {brief(index)} is off the board: the cells go from 0 to {cells - 1}{counters}"
        )

    def _checked_value(self, index: int, value: int) -> int:
        """NumPy's integers and booleans pass, as ints."""
        layout = self._layout
        if index in layout.holes:
            raise InvalidGameError(f"cell {index} is a hole, so nothing can be put there")
        values = Field(*layout.fields[index]).values
        if hasattr(value, "__index__") and 0 <= operator.index(value) < values:
            return operator.index(value)
        if index < layout.cells:
            holder = f"cell {index} holds an index into the symbols {layout.symbols!r}"
        else:
            holder = f"the counter at index {index} holds a whole number"
        wrong = "is out of range" if hasattr(value, "__index__") else "is no int"
        raise InvalidGameError(f"the value {brief(value)} {wrong}: {holder}, from 0 to {values - 1}")


def drawing(board: Board) -> str:
    """For a message: the cells as a grid, and then the rest of the position."""
    counters = f", counters={board.counters}" if board.counters else ""
    return "\n".join([*board_lines(str(board), "    "), f"    ({str(board)!r}, turn={board.turn}{counters})"])
