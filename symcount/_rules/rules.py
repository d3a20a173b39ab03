"""The rules of a game, apart from any position: checked once, then shared by every `Game`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from symcount._rules.grid import Cells, Grid
from symcount._rules.symmetry import Group, Permutation, elements
from symcount._rules.text import BLOCKED, EMPTY
from symcount._views.board_layout import Points

# An *ending* is what a move completes. A move that completes both kinds of line has a winning one.
NO_LINE, WINNING_LINE, LOSING_LINE = range(3)


class Line(NamedTuple):
    """A set of cells that ends the game when one mark fills it."""

    cells: Cells
    ends: Cells  # under `exact`, the cells that must not hold the same mark
    ending: int


def without_cache(instance: Any) -> dict[str, object]:
    """A dataclass's state for pickling. It leaves out the cached properties, which can take megabytes."""
    return {each.name: getattr(instance, each.name) for each in fields(instance)}


@dataclass(frozen=True)
class Rules:
    """The cells, the lines and the variants of a game.

    Each field with a default is a variant, and a keyword of `Game`. Game files, checkpoints, headings and
    `features` all go by those fields, so a rule that is added here is refused by all code that lacks it.

    The lines, columns and generators are those that the blocked cells leave.
    """

    cells: int
    lines: tuple[Cells, ...]
    generators: tuple[Permutation, ...]
    columns: tuple[Cells, ...]  # each from the bottom up; there are none without gravity
    grid: Grid | None
    all_symmetries: bool  # the generators are known to give every symmetry that there is
    misere: bool = False  # the winner and the loser change places
    pieces: str = "own"  # the marks that a player may put: "own", "either" or "same", which is always X
    maker: str | None = None  # the player who wants a line, while the other wants to prevent one
    turns: str = "XO"  # "XXO" repeats X, X, O. "X(OOXX)" plays X once, and then repeats OOXX
    blocked: Cells = ()  # the cells that are out of play
    losing: int | tuple[Cells, ...] | None = None  # the lines that lose, or on a grid their length
    exact: bool = False  # a run of more than k does not win
    pattern: str | None = None  # a figure such as "XX./.XX", which wins in place of a straight line
    points: Points | None = field(default=None, compare=False)  # for pictures alone, so it is no variant

    __getstate__ = without_cache

    @cached_property
    def variants(self) -> dict[str, Any]:
        """The rules that are not at their default."""
        return {name: value for name, usual in DEFAULTS.items() if (value := getattr(self, name)) != usual}

    @cached_property
    def features(self) -> frozenset[str]:
        """What a piece of code must allow to take these rules. See `allowed.py`."""
        features = {*self.variants, "gravity" if self.columns else "no gravity"}
        if self.grid is None or len(self.grid.shape) != 2:
            features.add("any board")
        if self.grid and self.grid.wrap:
            features.add("wrap")
        if self.grid and self.all_symmetries and self.group_order > self.grid.group_order():
            features.add("more symmetries")
        return frozenset(features)

    def only(self, *kept: str) -> Rules:
        """The same game, with every variant but these at its default."""
        others = {name: DEFAULTS[name] for name in self.variants if name not in kept}
        return replace(self, **others) if others else self

    @property
    def shape(self) -> tuple[int, ...]:
        """The sides of the board as it is written. A custom game's board is flat."""
        return self.grid.shape if self.grid else (self.cells,)

    @cached_property
    def empty_board(self) -> str:
        blocked = set(self.blocked)
        return "".join(BLOCKED if cell in blocked else EMPTY for cell in range(self.cells))

    @cached_property
    def ending_lines(self) -> tuple[Line, ...]:
        """The winning lines, then the losing ones."""
        winning = [Line(cells, self._ends_of(cells), WINNING_LINE) for cells in self.lines]
        losing = self.losing or ()
        if isinstance(losing, int):  # a length, which only a grid can have
            losing = clear_of(self.blocked, self.grid.lines(losing) if self.grid else ())
        return (*winning, *(Line(cells, (), LOSING_LINE) for cells in losing))

    def _ends_of(self, line: Cells) -> Cells:
        if not (self.grid and self.exact):
            return ()
        return tuple(cell for cell in self.grid.ends(line) if cell not in self.blocked)

    @property
    def endings(self) -> range:
        """All that `Play.ending` can give under these rules."""
        return range((LOSING_LINE if self.losing else WINNING_LINE) + 1)

    @cached_property
    def marks_that_count(self) -> str:
        """The marks whose lines end the game."""
        return {"own": self.maker or "XO", "same": "X", "either": "XO"}[self.pieces]

    @cached_property
    def group(self) -> Group:
        return Group(self.cells, self.generators)

    @cached_property
    def symmetries(self) -> tuple[Permutation, ...]:
        return elements(self.group)

    @cached_property
    def group_order(self) -> int:
        if self.grid and not (self.all_symmetries or self.blocked):
            return self.grid.group_order()  # a formula, which saves building the group
        return self.group.order

    @cached_property
    def below(self) -> dict[int, int]:
        """The cell that each cell rests on. One that rests on none can always be played."""
        return {upper: lower for column in self.columns for lower, upper in pairwise(column)}

    @cached_property
    def above(self) -> dict[int, int]:
        """The cell that a mark on each cell makes playable."""
        return {lower: upper for upper, lower in self.below.items()}

    def blocking(self, cells: Iterable[int]) -> Rules:
        """The same rules with these cells out of play too."""
        blocked = tuple(sorted({*self.blocked, *cells}))
        if blocked == self.blocked:
            return self
        board = replace(self, blocked=blocked).empty_board

        generators = self.generators
        if any(board[g[cell]] != BLOCKED for g in generators for cell in blocked):
            stabilizer = Group(self.cells, self.group.carrying(board, board))
            generators = tuple(sorted(stabilizer.generators))

        columns = [tuple(cell for cell in column if board[cell] != BLOCKED) for column in self.columns]
        if not self.grid:  # a grid keeps its empty columns, so that the others keep their numbers
            columns = [column for column in columns if column]

        losing = self.losing
        if isinstance(losing, tuple):
            losing = clear_of(blocked, losing) or None

        lines = clear_of(blocked, self.lines)
        return replace(
            self, blocked=blocked, lines=lines, losing=losing, generators=generators, columns=tuple(columns)
        )


# Each variant, with the value that leaves the game as it usually is.
DEFAULTS = {each.name: each.default for each in fields(Rules) if each.compare and each.default is not MISSING}


def clear_of(blocked: Cells, lines: Iterable[Cells]) -> tuple[Cells, ...]:
    """The lines that pass through no blocked cell, sorted."""
    return tuple(sorted(filter(set(blocked).isdisjoint, lines)))
