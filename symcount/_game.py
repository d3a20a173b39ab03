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
    """The rules of a game in which X and O mark cells to complete a line, and a position to start from.

    Most games come from `Game.grid` or `Game.named`. Call `Game` itself to give your own lines. A game never
    changes: `play`, `drop` and `at` return new ones. It can be hashed and pickled, and `print` draws its
    board.

    cells: the number of cells, which are numbered from 0.
    lines: the sets of cells that win.
    symmetries: permutations of the cells that keep the lines and columns. A permutation `g` carries cell i to
        cell `g[i]`. Their products are found for you.
    columns: stacks of cells that fill from the bottom, each listed bottom first. A cell that is in no column
        can be played whenever it is empty.
    misere: if True, the winner of every decided game is swapped, so completing a line loses.
    pieces: each move puts the mover's "own" mark, "either" mark, or the "same" mark, an X.
    maker: "X" or "O", the only player who wants a line. The other wins if the board fills without one.
    turns: the order of play. "XXO" repeats as a whole, and "X(OOXX)" plays X once and then repeats OOXX.
    blocked: cells that are out of play.
    losing: sets of cells that lose for whoever completes one, unless the same move wins.
    points: where pictures draw each cell, as (x, y) with y downward.

    Raises InvalidGameError if these do not describe a game, and TooLargeError past 1,024 cells or another
    fixed limit.

    >>> triangle = Game(3, [(0, 1), (1, 2), (0, 2)])
    >>> triangle.play(0, 1, 2).outcome
    'X'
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
        """Returns the game of `k` in a row on an empty grid.

        shape: (rows, columns), (layers, rows, columns), and so on for any number of axes.
        k: how many in a row win. By default, the length of the shortest side.
        wrap: if True, lines continue across the edges, as on a torus.
        gravity: if True, marks fall along the first axis, as in Connect Four. That axis then never wraps.
        diagonals: if False, only lines along an axis count.
        misere: if True, the winner of every decided game is swapped, so completing a line loses.
        pieces: each move puts the mover's "own" mark, "either" mark, or the "same" mark, an X.
        maker: "X" or "O", the only player who wants a line. The other wins if the board fills without one.
        turns: the order of play. "XXO" repeats as a whole, and "X(OOXX)" plays X once and then repeats OOXX.
        blocked: cells that are out of play, each written as for `play`. One text may list several: "b2 a3".
        losing: whoever makes this many in a row loses, unless the same move wins.
        exact: if True, a run that is longer than `k` does not win.
        pattern: a figure that wins in place of `k` in a row, such as "XX./.XX", in any rotation, reflection
            and place.

        Raises InvalidGameError if these do not describe a game, and TooLargeError past 1,024 cells or another
        fixed limit.

        >>> game = Game.grid((3, 3))
        >>> game.k, game.cells, len(game.lines)
        (3, 9, 8)
        """
        rules = grid_rules(
            read_cells, shape, k, wrap, gravity, diagonals,
            misere=misere, pieces=pieces, maker=maker, turns=turns, blocked=blocked, losing=losing,
            exact=exact, pattern=pattern,
        )  # fmt: skip
        return cls._from(Start(Play(rules), rules.empty_board))

    @classmethod
    def named(cls, name: str) -> Game:
        """Returns a well-known game, on its empty board.

        name: "tic-tac-toe", "connect-four", "qubic", "gomoku", "notakto", "wild", "order-and-chaos",
            "squava", "connect6" or "score-four", in any letter case. Any other raises InvalidGameError.

        >>> Game.named("connect-four")
        Game.grid((6, 7), k=4, gravity=True)
        """
        if not isinstance(name, str) or name.lower() not in _NAMED:
            raise InvalidGameError(f"no game is named {brief(name)}; the names are {', '.join(_NAMED)}")
        return cls.grid(**_NAMED[name.lower()])

    @classmethod
    def from_json(cls, source: str | bytes) -> Game:
        """Returns the game that a JSON text describes, such as one that `to_json` wrote.

        source: the text or its bytes, and not a file's name. For a file, pass `Path(name).read_text()`.

        Raises InvalidGameError if the text does not describe a game.

        >>> Game.from_json('{"shape": [3, 3], "k": 3}') == Game.grid((3, 3))
        True
        """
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
        """Returns the rules and the position as JSON text, from which `from_json` makes an equal game."""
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
        """Returns a game with the same rules that starts from another board.

        board: text such as "XO./.X./...", a list of rows, or an array with 1 for X, -1 for O and 0 for an
            empty cell.
        turn: who is next, "X" or "O". X is taken to have moved first, unless this implies that O did.
        marks: what stands for an empty cell, X and O, if the board has other signs, such as (-1, 0, 1) or
            ".bw".
        order: "rows" if the board is listed row by row from the top, or "columns" if it is listed column by
            column, each from the bottom.

        Raises InvalidBoardError if the board cannot be read, or if play cannot reach it.

        >>> game = Game.grid((3, 3)).at("XO./.X./...")
        >>> game.turn, game.moves
        ('O', (2, 3, 5, 6, 7, 8))
        """
        return self._from(read_position(self._start.play, board, turn, Writing(marks, order)))

    def play(self, *cells: Any) -> Game:
        """Returns the game after these moves, which are played in order.

        cells: one for each move. A cell is its number, from 0 and row by row; or (row, column), from 0 at the
            top left; or a name such as "h8", with columns from a and rows from 1 at the bottom. If the
            players may put either mark, a move is a cell and a mark: (4, "O"), "O4" or "Ob2".

        Raises InvalidBoardError if a move is not legal.

        >>> Game.grid((3, 3)).play(4, (0, 0), "c1").board
        'O../.X./..X'
        """
        start = self._start
        if len(cells) == 1 and may_be_several_moves(cells[0], len(start.rules.shape)):
            raise InvalidArgumentError(
                f"{brief(cells[0])} is ambiguous: give one cell as a tuple, or several moves one by one"
            )
        return self._from(_played(start, cells)[0])

    def read_moves(self, text: str) -> tuple[Move, ...]:
        """Returns the moves of a written game, as a tuple that `play` and `review` take.

        text: the cells that were played from this position, such as "4 0", "1. b2 a3 2. c1 1-0" or "[(1, 1),
            (0, 0)]". For a game that is written as columns, use `drop_moves`.

        Raises InvalidBoardError if a move is not legal.

        >>> Game.grid((3, 3)).read_moves("1. b2 a3 2. c1")
        (4, 0, 8)
        """
        from symcount._notation.transcripts import cell_words

        if not isinstance(text, str):
            raise InvalidArgumentError(f"read_moves takes text such as 'b2 a3', not {brief(text)}")
        return _played(self._start, cell_words(text, self._start.rules))[1]

    def drop(self, columns: str | Iterable[Any], *, first: int = 1) -> Game:
        """Returns the game after marks are dropped into these columns, as in Connect Four.

        columns: one for each move, such as "4453", [4, 4, 5, 3] or "ddec". If the players may put either
            mark, each column comes with a mark: "X4 O4" or [(4, "X"), (4, "O")].
        first: the number of the first column, 1 or 0. As a letter it is always a.

        Raises InvalidArgumentError if the game has no gravity, and InvalidBoardError if a column is full or
        the game is over.

        >>> Game.grid((3, 3), gravity=True).drop("221").board
        '.../.O./XX.'
        """
        return self._from(reduce(Start.after, self.drop_moves(columns, first=first), self._start))

    def drop_moves(self, columns: str | Iterable[Any], *, first: int = 1) -> tuple[Move, ...]:
        """Returns the cells on which dropped marks would land, as a tuple that `play` and `review` take.

        columns: one for each move, such as "4453", [4, 4, 5, 3] or "ddec". If the players may put either
            mark, each column comes with a mark, as in "X4 O4", and so does each cell of the result.
        first: the number of the first column, 1 or 0.

        Raises InvalidArgumentError if the game has no gravity, and InvalidBoardError if a column is full or
        the game is over.

        >>> Game.grid((3, 3), gravity=True).drop_moves("221")
        (7, 4, 6)
        """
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
        """Returns the same game, with every permutation of the cells that keeps the rules as a symmetry.

        A grid can have more of those than its rotations and reflections: 4x4 has 32, and not only 8. They can
        make counting faster, and change only the results that are up to symmetry.

        It needs the extra `symcount[symmetries]`. Raises TooLargeError if there are too many lines to search,
        or too many symmetries.
        """
        from symcount._rules.automorphisms import with_whole_group

        start = self._start
        if start.rules.all_symmetries:
            return self
        return self._from(replace(start, play=replace(start.play, rules=with_whole_group(start.rules))))

    def canonicalize(
        self, board: Any, *, marks: Sequence[Any] | None = None, order: str = "rows"
    ) -> Canonical:
        """Returns the one board that stands for this board and all its rotations and reflections.

        Of the boards that the game's symmetries make of this one, it is the first in the order of their
        texts. It comes as a `Canonical`, which also says how many such boards there are.

        board: text such as "XO./.X./...", a list of rows or an array. Play need not be able to reach it.
        marks: what stands for an empty cell, X and O, if the board has other signs, such as (-1, 0, 1) or
            ".bw".
        order: "rows" if the board is listed row by row from the top, or "columns" if it is listed column by
            column, each from the bottom.

        Raises InvalidBoardError if the board cannot be read.

        >>> corner = Game.grid((3, 3)).canonicalize("X../.../...")
        >>> corner.board, corner.multiplicity
        ('.../.../..X', 4)
        """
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
        """The number of cells, blocked ones included. They are numbered from 0, and on a grid row by row."""
        return self._start.rules.cells

    @property
    def lines(self) -> tuple[tuple[int, ...], ...]:
        """The winning lines, each as a tuple of cells."""
        return self._start.rules.lines

    @property
    def columns(self) -> tuple[tuple[int, ...], ...]:
        """The stacks of cells into which marks fall, each listed bottom first. Empty without gravity."""
        return self._start.rules.columns

    @property
    def misere(self) -> bool:
        """Whether the winner of every decided game is swapped, so that completing a line loses."""
        return self._start.rules.misere

    @property
    def pieces(self) -> str:
        """What a move puts: the mover's "own" mark, "either" mark, or the "same" mark for both, an X."""
        return self._start.rules.pieces

    @property
    def maker(self) -> str | None:
        """The only player who wants a line, "X" or "O". None in the usual game, where both do.

        The other player wins if the board fills without a line.
        """
        return self._start.rules.maker

    @property
    def turns(self) -> str:
        """The order of play, usually "XO". It repeats as a whole, or else only its part in brackets does."""
        return self._start.rules.turns

    @property
    def blocked(self) -> tuple[int, ...]:
        """The cells that are out of play."""
        return self._start.rules.blocked

    @property
    def losing(self) -> int | tuple[tuple[int, ...], ...] | None:
        """What loses for the player who completes it, or None if the game has no such rule.

        On a grid it is a number of marks in a row. Otherwise it is a tuple of lines.
        """
        return self._start.rules.losing

    @property
    def exact(self) -> bool:
        """Whether a line must have exactly `k` marks in a row, so that a longer run does not win."""
        return self._start.rules.exact

    @property
    def pattern(self) -> str | None:
        """The figure that wins in place of `k` in a row, such as "XX./.XX", or None."""
        return self._start.rules.pattern

    @property
    def points(self) -> tuple[tuple[float, float], ...] | None:
        """Where pictures draw each cell, as (x, y) with y downward, or None if no points were given.

        Points are not a rule, so games that differ only in them are equal.
        """
        return self._start.rules.points

    @property
    def symmetries(self) -> tuple[Permutation, ...]:
        """Every symmetry of the empty board, such as its rotations and reflections, the identity first.

        Each is a tuple `g` that carries cell i to cell `g[i]`.
        """
        return self._start.rules.symmetries

    @property
    def group_order(self) -> int:
        """The number of symmetries of the empty board, such as 8 for a square. It does not list them."""
        return self._start.rules.group_order

    @property
    def shape(self) -> tuple[int, ...] | None:
        """The length of each axis, such as (rows, columns). None if the game is not a grid."""
        grid = self._start.rules.grid
        return grid.shape if grid else None

    @property
    def k(self) -> int | None:
        """How many marks in a row win. None if the game is not a grid, or is won by a `pattern`."""
        grid = self._start.rules.grid
        return grid.k if grid else None

    @property
    def wrap(self) -> bool | None:
        """Whether lines continue across the edges, as on a torus. None if the game is not a grid."""
        grid = self._start.rules.grid
        return grid.wrap if grid else None

    @property
    def board(self) -> str:
        """The board as text, such as "XO./.X./...". A "." is an empty cell, and a "#" is a blocked one."""
        return board_text(self._start.marks, self._start.rules.shape)

    @property
    def ply(self) -> int:
        """The number of marks on the board, which is the number of moves that have been played."""
        return self._start.ply

    @property
    def turn(self) -> str:
        """The player who is next, "X" or "O". Once the game is over, it is the one who would be next."""
        return self._start.turn

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves in ascending order, or none once the game is over.

        A move is a cell's number, or a pair such as (4, "O") if the players may put either mark.
        """
        return self._start.moves

    @property
    def outcome(self) -> str | None:
        """How the game has ended: "X" or "O" for the winner, or "Draw". None while play goes on."""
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
    """Whether `source` looks like a file's name and not like JSON. It does not check that a file exists."""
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
