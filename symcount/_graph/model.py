"""`Model`: a game whose rules are the user's functions."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from math import prod
from typing import Any

from symcount._errors import (
    InvalidBoardError,
    InvalidGameError,
    SymcountError,
    TooLargeError,
    brief,
    whole_number,
)
from symcount._graph.board import HOLE, Board, Layout
from symcount._rules.symmetry import Permutation
from symcount._rules.text import board_text
from symcount._views.board_layout import shape_of

MAX_BITS = 1024  # of the cells and the counters
MAX_CELLS_AND_HOLES = 4096
MAX_VALUES = 1 << 62  # of a counter, or of the turn


class Model:
    """A finite game or puzzle whose rules you write as Python functions of a `Board`.

    `state_graph(model)` counts and solves it. The arguments are kept as attributes of the same names.

    start: the first board, with rows parted by "/". A "#" is a hole: a cell that is not in play,
        which keeps its number and reads as -1.
    moves: a function that yields or returns the `Board` after each legal move. To pass, yield the board
        itself.
    outcome: a function that gives None while play goes on, and else an int. With one or two players, that is
        the score of player 0, and player 1 wants it low. With more players it is only a label.
    symbols: the characters that a cell can show. A cell holds the index of its character.
    stuck: a function that gives the outcome of a board that has no move and no other outcome.
    players: how many take turns. They are numbered from 0, and player 0 begins.
    counters: values that follow the cells, such as scores. Each entry is how many values one can take.
        They start at 0, and no symmetry moves them.
    symmetries: permutations of the cells that keep the rules, where `g` carries what is on cell i to cell
        `g[i]`. Their products are found for you, and it is an error if the rules break one. By default,
        symcount finds the rotations and reflections that the rules respect. `[]` is none.

    Raises InvalidGameError if these do not describe a game, and TooLargeError if the cells and counters take
    more than 1,024 bits.

    In this game the players take one or two sticks from a row, and whoever has none to take has lost:

    >>> def moves(board):
    ...     sticks = [cell for cell in range(4) if board[cell]]
    ...     for cell in sticks:
    ...         yield board.put(cell, 0)
    ...         if cell + 1 in sticks:
    ...             yield board.put(cell, 0).put(cell + 1, 0)
    >>> kayles = Model("IIII", moves, symbols=".I", stuck=lambda board: 1 if board.turn else -1)
    >>> state_graph(kayles).solve().value
    1
    """

    def __init__(
        self,
        start: str,
        moves: Callable[[Board], Iterable[Board]],
        outcome: Callable[[Board], int | None] | None = None,
        *,
        symbols: str = ".XO",
        stuck: Callable[[Board], int] | None = None,
        players: int = 2,
        counters: Iterable[int] = (),
        symmetries: Iterable[Iterable[int]] | None = None,
    ) -> None:
        for name, function in (("moves", moves), ("outcome", outcome), ("stuck", stuck)):
            if not callable(function) and (function is not None or name == "moves"):
                raise InvalidGameError(f"{name} must be a function of a board, not {brief(function)}")
        self.moves = moves
        self.outcome = outcome
        self.stuck = stuck
        self.symbols = _checked_symbols(symbols)
        self.players = _count_of_values(players, "players")
        if isinstance(counters, int):
            raise InvalidGameError(
                "counters must be a list that says how many values each can take, such as [10, 10], "
                f"not {brief(counters)}"
            )
        self.counters = tuple(
            _count_of_values(size, "each of counters") for size in _listed(counters, "counters")
        )
        marks, shape = _read(start, self.symbols, InvalidGameError)
        self.start = board_text(marks, shape)
        holes = frozenset(cell for cell, mark in enumerate(marks) if mark == HOLE)
        _check_bits([len(symbols)] * (len(marks) - len(holes)) + list(self.counters))
        self._layout = Layout(shape, holes, self.symbols, len(marks), self.counters, self.players)
        self.symmetries = None
        if symmetries is not None:
            self.symmetries = tuple(self._permutation(given) for given in _listed(symmetries, "symmetries"))

    def board(self, text: str, *, turn: int = 0, counters: Sequence[int] = ()) -> Board:
        """Returns the `Board` of a position of this model, to pass to `StateGraph.solve` or to your own
        rules.

        text: the cells, written like the model's start, such as "X../.O./...".
        turn: the number of the player who is to move, from 0.
        counters: a value for each of the model's counters. By default, they are all 0.

        Raises InvalidBoardError if these do not fit the model. It does not check that play can reach them.
        """
        layout = self._layout
        marks, shape = _read(text, self.symbols, InvalidBoardError)
        holes = {cell for cell, mark in enumerate(marks) if mark == HOLE}
        if shape not in (layout.shape, (layout.cells,)) or holes != layout.holes:
            raise InvalidBoardError(
                f"{brief(text)} must have the rows and holes of the start, {self.start!r}"
            )
        if not 0 <= whole_number(turn, "turn", error=InvalidBoardError) < self.players:
            raise InvalidBoardError(f"turn must be from 0 to {self.players - 1}, not {brief(turn)}")
        given = _listed(counters, "counters", InvalidBoardError) or [0] * len(self.counters)
        values = [
            whole_number(value, "each of counters", least=0, error=InvalidBoardError) for value in given
        ]
        if len(values) != len(self.counters) or any(map(int.__ge__, values, self.counters)):
            raise InvalidBoardError(
                f"counters must hold a value below each of {self.counters}, not {brief(counters)}"
            )
        return Board(layout, layout.code_of([*map(self.symbols.find, marks), *values], int(turn)))

    def __repr__(self) -> str:
        return f"<Model from {self.start!r}>"

    def _permutation(self, given: Iterable[int]) -> Permutation:
        """The holes are left in place, so that two permutations that move the same cells are equal."""
        layout = self._layout
        targets = [
            whole_number(cell, "a cell", error=InvalidGameError) for cell in _listed(given, "a symmetry")
        ]
        if sorted(targets) != list(range(layout.cells)):
            raise InvalidGameError(
                f"a symmetry must list each cell from 0 to {layout.cells - 1} once, holes too, "
                f"and {brief(targets)} does not"
            )
        if any(targets[hole] not in layout.holes for hole in layout.holes):
            raise InvalidGameError(f"the symmetry {brief(targets)} exchanges a hole with a cell")
        return tuple(cell if cell in layout.holes else target for cell, target in enumerate(targets))


def _listed(items: object, name: str, error: type[SymcountError] = InvalidGameError) -> list[Any]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise error(f"{name} must be a list, not {brief(items)}")
    return list(items)


def _count_of_values(count: object, name: str) -> int:
    values = whole_number(count, name, least=1, error=InvalidGameError)
    if values > MAX_VALUES:
        raise TooLargeError(f"{name} can be at most 2**62, not {brief(values)}")
    return values


def _checked_symbols(symbols: object) -> str:
    if not isinstance(symbols, str) or not symbols or len(set(symbols)) < len(symbols):
        raise InvalidGameError(
            f"symbols must be text with no character twice, such as '.XO', not {brief(symbols)}"
        )
    if reserved := set(symbols) & set("#/\r\n"):
        raise InvalidGameError(
            f"symbols cannot hold {min(reserved)!r}: '#' is a hole, and '/' or a line's end parts the rows"
        )
    return symbols


def _check_bits(sizes: Sequence[int]) -> None:
    bits = sum((values - 1).bit_length() for values in sizes)
    if bits > MAX_BITS:
        raise TooLargeError(
            f"this model's cells and counters take {bits:,} bits, and the limit is {MAX_BITS:,}",
            "Use fewer cells or symbols",
        )


def _read(text: object, symbols: str, error: type[SymcountError]) -> tuple[str, tuple[int, ...]]:
    """A board's characters and its shape. A line's end parts rows as "/" does, and spaces are passed over."""
    if not isinstance(text, str):
        raise error(f"a board must be text, such as '.../.../...', not {brief(text)}")
    spaces = dict.fromkeys(ord(space) for space in " \t\r" if space not in symbols)
    rows = re.sub("/?\n", "/", text.translate(spaces).strip("\n"))
    marks = rows.replace("/", "")
    if len(marks) > MAX_CELLS_AND_HOLES:
        raise TooLargeError(f"a model's board can have at most {MAX_CELLS_AND_HOLES:,} cells, holes included")
    if unknown := set(marks) - set(symbols + HOLE):
        raise error(
            f"the board {brief(text)} holds {min(unknown)!r}, which is not among the symbols {symbols!r}"
        )
    if set(marks) <= {HOLE}:
        raise error(f"a board needs at least one cell, and {brief(text)} has none")
    shape = shape_of(rows)
    if prod(shape) != len(marks) or board_text(marks, shape) != rows:
        raise error(f"the rows of {brief(text)} must be equally long; fill the short ones with holes, '#'")
    return marks, shape
