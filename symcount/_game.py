"""`Game`: rules plus a start position."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from symcount._errors import InvalidArgumentError, InvalidBoardError, InvalidGameError, brief
from symcount._notation import Writing, may_be_several_moves, read_cells, read_marks, read_move, read_position
from symcount._results import Canonical
from symcount._rules.building import custom_rules, grid_rules
from symcount._rules.play import Play
from symcount._rules.start import Move, Start
from symcount._rules.symmetry import Permutation
from symcount._rules.text import BLOCKED, EMPTY, board_text, place

_NAMED: dict[str, dict[str, Any]] = {
    "tic-tac-toe": {"shape": (3, 3), "k": 3},
    "connect-four": {"shape": (6, 7), "k": 4, "gravity": True},
    "qubic": {"shape": (4, 4, 4), "k": 4},
    "gomoku": {"shape": (15, 15), "k": 5},
    "notakto": {"shape": (3, 3), "k": 3, "pieces": "same", "misere": True},
    "wild": {"shape": (3, 3), "k": 3, "pieces": "either"},
    "order-and-chaos": {"shape": (6, 6), "k": 5, "pieces": "either", "maker": "X"},
    "squava": {"shape": (5, 5), "k": 4, "losing": 3},
    "connect6": {"shape": (19, 19), "k": 6, "turns": "X(OOXX)"},
    "score-four": {"shape": (4, 4, 4), "k": 4, "gravity": True},
}


@dataclass(frozen=True, init=False, repr=False)
class Game:
    """Rules and a start position. Immutable, hashable and picklable.

    `lines` are the sets of cells that win. `symmetries` are permutations that generate the group,
    and must preserve the lines and columns. `columns` are gravity stacks, bottom first. `points` say
    where each cell is drawn, as (x, y) with y downward. The other keywords are those of `Game.grid`, but
    `losing` lists lines.
    """

    _start: Start

    def __init__(
        self,
        cells: int,
        lines: Iterable[Iterable[int]],
        *,
        symmetries: Iterable[Sequence[int]] = (),
        columns: Iterable[Sequence[int]] = (),
        misere: bool = False,
        pieces: str = "own",
        maker: str | None = None,
        turns: str = "XO",
        blocked: Iterable[int] = (),
        losing: Iterable[Iterable[int]] | None = None,
        points: Iterable[Sequence[float]] | None = None,
    ) -> None:
        rules = custom_rules(
            read_cells, cells, lines, symmetries, columns, points,
            misere=misere, pieces=pieces, maker=maker, turns=turns, blocked=blocked, losing=losing,
        )  # fmt: skip
        object.__setattr__(self, "_start", Start(Play(rules), rules.empty_board))

    @classmethod
    def grid(
        cls,
        shape: Sequence[int],
        k: int | None = None,
        *,
        wrap: bool = False,
        gravity: bool = False,
        diagonals: bool = True,
        misere: bool = False,
        pieces: str = "own",
        maker: str | None = None,
        turns: str = "XO",
        blocked: Iterable[int | str | Sequence[int]] = (),
        losing: int | None = None,
        exact: bool = False,
        pattern: str | None = None,
    ) -> Game:
        """`k` in a row on a grid of any number of axes. `k` defaults to the shortest side.

        misere: swaps the winner of every decided game.
        pieces: each move puts the mover's "own" mark, "either" mark, or the "same" mark, an X.
        maker: "X" or "O" wants a line, and the other wins on a full board.
        turns: who moves at each ply. "XXO" repeats as a whole. "X(OOXX)" plays X once, then repeats OOXX.
        blocked: cells that are out of play, each as for `play`. One text may list several: "b2 a3".
        losing: whoever makes so many in a row loses, unless the same move wins.
        exact: a run that is longer than `k` is no line.
        pattern: in place of `k`, a figure such as "XX./.XX", in every rotation, reflection and place.
        """
        rules = grid_rules(
            read_cells, shape, k, wrap, gravity, diagonals,
            misere=misere, pieces=pieces, maker=maker, turns=turns, blocked=blocked, losing=losing,
            exact=exact, pattern=pattern,
        )  # fmt: skip
        return cls._from(Start(Play(rules), rules.empty_board))

    @classmethod
    def named(cls, name: str) -> Game:
        """Such as "connect-four", "qubic" or "notakto", in any letter case."""
        if not isinstance(name, str) or name.lower() not in _NAMED:
            raise InvalidGameError(f"no game is named {brief(name)}; the names are {', '.join(_NAMED)}")
        return cls.grid(**_NAMED[name.lower()])

    @classmethod
    def from_json(cls, source: str | bytes) -> Game:
        """The game in the contents of a game file, such as `Path("game.json").read_text()`."""
        from symcount._notation.game_file import read_game

        if _is_a_file_name(source):
            name = repr(os.fspath(source))
            raise InvalidGameError(
                f"from_json takes the text of a game file, and {name} looks like a file's name; to read the "
                f"file, call Game.from_json(Path({name}).read_text())"
            )
        if not isinstance(source, str | bytes):
            raise InvalidGameError(f"from_json takes a game file's text or bytes, not {brief(source)}")
        return cls._from(read_game(source))

    def to_json(self) -> str:
        """The contents of a game file, from which `from_json` makes an equal game."""
        from symcount._notation.game_file import write_game

        return write_game(self._start)

    @classmethod
    def _from(cls, start: Start) -> Game:
        game = object.__new__(cls)
        object.__setattr__(game, "_start", start)
        return game

    def at(
        self, board: Any, *, turn: str | None = None, marks: Sequence[Any] | None = None, order: str = "rows"
    ) -> Game:
        """The same rules from another legal position. X moved first, unless `turn` implies that O did.

        `marks` says what stands for an empty cell, X and O, such as (-1, 0, 1) or ".bw". With
        `order="columns"`, the board is listed column by column, each from the bottom.
        """
        return self._from(read_position(self._start.play, board, turn, Writing(marks, order)))

    def play(self, *cells: Any) -> Game:
        """The game after these moves.

        A cell is its number, from 0 and row by row; or (row, column), from 0 at the top left; or a
        name such as "h8", with columns from a and rows from 1 at the bottom. With either piece, a move
        is a cell and a mark: (4, "O"), "O4" or "Ob2".
        """
        start = self._start
        if len(cells) == 1 and may_be_several_moves(cells[0], len(start.rules.shape)):
            raise InvalidArgumentError(
                f"{brief(cells[0])} is ambiguous: give one cell as a tuple, or several moves one by one"
            )
        return self._from(_played(start, cells)[0])

    def read_moves(self, text: str) -> tuple[Move, ...]:
        """The moves of a game that is written as cells: "4 0", "1. b2 a3 2. c1 1-0" or "[(1, 1), (0, 0)]".

        They are legal from here, and come as `play` and `review` take them. For columns, see `drop_moves`.
        """
        from symcount._notation.transcripts import cell_words

        if not isinstance(text, str):
            raise InvalidArgumentError(f"read_moves takes text such as 'b2 a3', not {brief(text)}")
        return _played(self._start, cell_words(text, self._start.rules))[1]

    def drop(self, columns: str | Iterable[Any], *, first: int = 1) -> Game:
        """The game after marks fall into these columns: "4453", [4, 4, 5, 3] or "ddec".

        `first` is the number of the first column, 1 or 0. As a letter it is always a. With either piece,
        each column comes with a mark: "X4 O4" or [(4, "X"), (4, "O")].
        """
        return self._from(reduce(Start.after, self.drop_moves(columns, first=first), self._start))

    def drop_moves(self, columns: str | Iterable[Any], *, first: int = 1) -> tuple[Move, ...]:
        """The moves that `drop` makes, as `play` and `review` take them."""
        from symcount._notation.moves import checked_first_column, drops, no_such_column

        start = self._start
        stacks = self.columns
        if not stacks:
            raise InvalidArgumentError("drop() needs a game with gravity; use play() for this one")
        first = checked_first_column(first)
        last = first + len(stacks) - 1
        moves = []
        for number, mark in drops(columns, start.rules, first):
            if not first <= number <= last:
                raise no_such_column(number, first, last)
            free = [cell for cell in stacks[number - first] if start.marks[cell] == EMPTY]
            if not (start.moves and free):
                cause = "it is full" if start.moves else "the game is over"
                raise InvalidBoardError(f"cannot drop into column {number} at ply {start.ply}: {cause}")
            moves.append(start.move(free[0], mark))
            start = start.after(moves[-1])
        return tuple(moves)

    def with_all_symmetries(self) -> Game:
        """The same game, under every permutation of the cells that keeps the lines and the columns."""
        from symcount._rules.automorphisms import with_whole_group

        start = self._start
        if start.rules.all_symmetries:
            return self
        return self._from(replace(start, play=replace(start.play, rules=with_whole_group(start.rules))))

    def canonicalize(
        self, board: Any, *, marks: Sequence[Any] | None = None, order: str = "rows"
    ) -> Canonical:
        """The image of `board` with the least text. It need not be legal. The options are those of `at`."""
        rules = self._start.rules
        cells = read_marks(board, rules, writing=Writing(marks, order))
        images = rules.group.images(cells)
        least = min(images)
        return Canonical(
            board=board_text(least, rules.shape),
            multiplicity=len(images),
            permutation=min(rules.group.carrying(cells, least)),
        )._with_orbit(images, self.points)

    @property
    def cells(self) -> int:
        return self._start.rules.cells

    @property
    def lines(self) -> tuple[tuple[int, ...], ...]:
        return self._start.rules.lines

    @property
    def columns(self) -> tuple[tuple[int, ...], ...]:
        return self._start.rules.columns

    @property
    def misere(self) -> bool:
        return self._start.rules.misere

    @property
    def pieces(self) -> str:
        return self._start.rules.pieces

    @property
    def maker(self) -> str | None:
        return self._start.rules.maker

    @property
    def turns(self) -> str:
        return self._start.rules.turns

    @property
    def blocked(self) -> tuple[int, ...]:
        return self._start.rules.blocked

    @property
    def losing(self) -> int | tuple[tuple[int, ...], ...] | None:
        return self._start.rules.losing

    @property
    def exact(self) -> bool:
        return self._start.rules.exact

    @property
    def pattern(self) -> str | None:
        return self._start.rules.pattern

    @property
    def points(self) -> tuple[tuple[float, float], ...] | None:
        """Where the cells are drawn. Points are no rule, so games that differ only in them are equal."""
        return self._start.rules.points

    @property
    def symmetries(self) -> tuple[Permutation, ...]:
        """Every symmetry of the empty board, the identity first."""
        return self._start.rules.symmetries

    @property
    def group_order(self) -> int:
        """`len(self.symmetries)`, without the memory that the list takes."""
        return self._start.rules.group_order

    @property
    def shape(self) -> tuple[int, ...] | None:
        grid = self._start.rules.grid
        return grid.shape if grid else None

    @property
    def k(self) -> int | None:
        grid = self._start.rules.grid
        return grid.k if grid else None

    @property
    def wrap(self) -> bool | None:
        grid = self._start.rules.grid
        return grid.wrap if grid else None

    @property
    def board(self) -> str:
        return board_text(self._start.marks, self._start.rules.shape)

    @property
    def ply(self) -> int:
        return self._start.ply

    @property
    def turn(self) -> str:
        """Who is next, even once the game is over."""
        return self._start.turn

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal cells, ascending. With either piece, pairs of a cell and a mark."""
        return self._start.moves

    @property
    def outcome(self) -> str | None:
        """The winner, "Draw", or None while play goes on."""
        return self._start.outcome(0, self._start.ending)

    def __repr__(self) -> str:
        rules = self._start.rules
        options: dict[str, object]
        if grid := rules.grid:
            arguments = [str(grid.shape)]
            if grid.k:
                arguments.append(f"k={grid.k}")
            if not grid.diagonals:
                arguments.append("diagonals=False")
            options = {"wrap": grid.wrap, "gravity": grid.gravity}
        else:
            arguments = [str(rules.cells), str(rules.lines)]
            options = {"symmetries": rules.generators, "columns": rules.columns, "points": rules.points}
        arguments += [f"{name}={value!r}" for name, value in (options | rules.variants).items() if value]

        call = f"{'Game.grid' if grid else 'Game'}({', '.join(arguments)})"
        if rules.all_symmetries:
            call += ".with_all_symmetries()"
        if self._start.play.swapped:
            return f"{call}.at({self.board!r}, turn={self.turn!r})"
        return f"{call}.at({self.board!r})" if self.ply else call

    def __str__(self) -> str:
        """The board, drawn."""
        from symcount._views.board_layout import board_lines

        return "\n".join(board_lines(self.board, indent="", points=self.points))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """The board, for `numpy.asarray`: 1 for X, -1 for O and 0 for an empty or blocked cell."""
        from symcount._rules.arrays import boards_of

        if copy is False:
            raise InvalidArgumentError(
                "a Game holds no array to share, so it cannot give one with copy=False"
            )
        board = boards_of(self._start.marks, self.cells).reshape(self._start.rules.shape)
        return board if dtype is None else board.astype(dtype)

    def _repr_svg_(self) -> str:
        from symcount._views.svg import board_svg

        return board_svg(self._start.marks, self.points or self.shape)


def start_of(game: Game) -> Start:
    """A game's position, as the rest of the package works with it."""
    if not isinstance(game, Game):
        raise InvalidArgumentError(f"game must be a Game, such as Game.grid((3, 3)), not {brief(game)}")
    return game._start


def _is_a_file_name(source: object) -> bool:
    """It goes by the look of the text alone, and never asks the disk."""
    if isinstance(source, str) and len(source) < 4096 and not set(source) & set('{["\n'):
        return re.search(r"\.[A-Za-z]\w*$|^[~.]*/\w", source) is not None
    return isinstance(source, os.PathLike)


def _played(start: Start, cells: Iterable[Any]) -> tuple[Start, tuple[Move, ...]]:
    """The position after the cells are played, and the moves that they are."""
    moves = []
    for given in cells:
        move = read_move(given, start.rules)
        if move not in start.moves:
            name = brief(given if isinstance(given, str | tuple | list) else move)
            raise InvalidBoardError(f"cannot play cell {name}: {_obstacle(start, move)}")
        start = start.after(move)
        moves.append(move)
    return start, tuple(moves)


def _obstacle(start: Start, move: Move) -> str:
    """Why the move is not legal."""
    cell, _ = start.cell_and_mark(move)
    if not start.moves:
        return "the game is over"
    if not 0 <= cell < start.rules.cells:
        return f"it is out of range, as cells are numbered 0 to {start.rules.cells - 1}"
    if (mark := start.marks[cell]) != EMPTY:
        state = "blocked" if mark == BLOCKED else f"already taken by {mark}"
        return f"{place(cell, start.rules.shape)} is {state}"
    if cell in start.rules.below and start.marks[start.rules.below[cell]] == EMPTY:
        return "the mark would float, as the cell below is empty"
    return "the rules do not allow it"
