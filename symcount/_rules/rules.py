"""The rules of a game, apart from any position: checked once, then shared by every `Game`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import cached_property
from itertools import islice, pairwise
from math import prod
from numbers import Real
from typing import Any, NamedTuple, cast

from symcount._errors import (
    MAX_AXES,
    MAX_CELLS,
    MAX_LINES,
    MAX_SYMMETRIES,
    InvalidGameError,
    brief,
    check_limit,
    whole_number,
)
from symcount._rules.grid import Cells, Grid
from symcount._rules.symmetry import Group, Permutation, elements
from symcount._rules.text import BLOCKED, EMPTY
from symcount._views.board_layout import Points, extent, places
from symcount._views.wording import argument, literal, one_of

# An *ending* is what a move completes. A move that completes both kinds of line has a winning one.
NO_LINE, WINNING_LINE, LOSING_LINE = range(3)

_FARTHEST, _MOST_SPREAD = 1e15, 2000  # of points: from 0, and in cells of a picture
_EXCLUSIVE = [("losing", "maker"), ("exact", "wrap"), ("exact", "pattern"), ("pattern", "k")]


CellReader = Callable[[Any, tuple[int, ...]], list[int]]  # of blocked cells, given by name or coordinates


class Line(NamedTuple):
    cells: Cells
    ends: Cells  # under `exact`, the cells that must not hold the same mark
    ending: int


def without_cache(instance: Any) -> dict[str, object]:
    """What a dataclass is pickled as. Its cached properties can be megabytes."""
    return {each.name: getattr(instance, each.name) for each in fields(instance)}


@dataclass(frozen=True)
class Rules:
    """Each field with a default is a keyword of `Game`. Game files, checkpoints and the methods' refusals
    all go by `variants`, so a rule that is added here is refused until a method allows it.

    The lines, columns and generators are those that the blocked cells leave.
    """

    cells: int
    lines: tuple[Cells, ...]
    generators: tuple[Permutation, ...]
    columns: tuple[Cells, ...]
    grid: Grid | None
    all_symmetries: bool  # the generators are known to give every symmetry that there is
    misere: bool = False
    pieces: str = "own"
    maker: str | None = None
    turns: str = "XO"
    blocked: Cells = ()
    losing: int | tuple[Cells, ...] | None = None
    exact: bool = False
    pattern: str | None = None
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
        """With every other variant at its default."""
        others = {name: DEFAULTS[name] for name in self.variants if name not in kept}
        return replace(self, **others) if others else self

    @property
    def shape(self) -> tuple[int, ...]:
        """How a board is written: a custom game's is flat."""
        return self.grid.shape if self.grid else (self.cells,)

    @cached_property
    def empty_board(self) -> str:
        blocked = set(self.blocked)
        return "".join(BLOCKED if cell in blocked else EMPTY for cell in range(self.cells))

    @cached_property
    def ending_lines(self) -> tuple[Line, ...]:
        """The winning lines, then the losing ones."""
        grid, losing = self.grid, self.losing or ()
        if isinstance(losing, int):
            losing = _clear_of(self.blocked, grid.lines(losing) if grid else ())
        ends = map(grid.ends, self.lines) if grid and self.exact else [()] * len(self.lines)
        winning = (
            Line(line, tuple(cell for cell in both if cell not in self.blocked), WINNING_LINE)
            for line, both in zip(self.lines, ends, strict=True)
        )
        return (*winning, *(Line(line, (), LOSING_LINE) for line in losing))

    @property
    def endings(self) -> range:
        return range(LOSING_LINE + bool(self.losing))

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
        is_the_grids = not (self.all_symmetries or self.blocked)
        return self.grid.group_order() if self.grid and is_the_grids else self.group.order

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
        if (blocked := tuple(sorted({*self.blocked, *cells}))) == self.blocked:
            return self
        generators, board = self.generators, replace(self, blocked=blocked).empty_board
        if any(board[g[cell]] != BLOCKED for g in generators for cell in blocked):
            generators = tuple(sorted(Group(self.cells, self.group.carrying(board, board)).generators))
        columns = (tuple(cell for cell in column if board[cell] != BLOCKED) for column in self.columns)
        return replace(
            self,
            blocked=blocked,
            lines=_clear_of(blocked, self.lines),
            losing=(_clear_of(blocked, self.losing) or None) if type(self.losing) is tuple else self.losing,
            generators=generators,
            # A grid's columns keep their numbers.
            columns=tuple(columns if self.grid else filter(None, columns)),
        )


DEFAULTS = {each.name: each.default for each in fields(Rules) if each.compare and each.default is not MISSING}


def custom_rules(
    cells_of: CellReader,
    cells: Any,
    lines: Any,
    symmetries: Any = (),
    columns: Any = (),
    points: Any = None,
    **variants: Any,
) -> Rules:
    variants = DEFAULTS | variants
    cells = whole_number(cells, "cells", least=1, error=InvalidGameError)
    check_limit(cells, MAX_CELLS, "cells")
    winning = _line_set(lines, "lines", cells)
    losing = () if variants["losing"] is None else _line_set(variants["losing"], "losing", cells)
    stacks = _cell_lists(columns, "column", "columns", cells, MAX_CELLS)
    stacked = sorted(cell for stack in stacks for cell in stack)
    for cell, following in pairwise(stacked):
        if cell == following:
            raise InvalidGameError(f"cell {cell} is in two columns; a cell can be in one at most")
    generators = _cell_lists(symmetries, "symmetry", "symmetries", cells, MAX_SYMMETRIES)
    group = Group(cells)
    for generator in generators:
        # A product of symmetries is one, so only the few that enlarge the group need the check.
        if len(generator) != cells or generator not in group:
            _check_generator(generator, cells, {"line": winning, "losing line": losing, "column": stacks})
            group.add(generator)
    rules = Rules(cells, winning, tuple(sorted(set(generators))), tuple(stacks), None, False)
    rules = rules if points is None else replace(rules, points=_points(points, cells))
    return _with_variants(rules, variants | {"losing": losing or None}, cells_of)


def grid_rules(
    cells_of: CellReader,
    shape: Any,
    k: Any = None,
    wrap: Any = False,
    gravity: Any = False,
    diagonals: Any = True,
    **variants: Any,
) -> Rules:
    variants = DEFAULTS | variants
    sides = _items(shape, "shape", "a list of sides such as [3, 3]", MAX_AXES, "axes", ordered=True)
    if not sides:
        raise InvalidGameError("shape has no sides; give one or more, such as [3, 3]")
    sides = [whole_number(side, "each side", least=1, error=InvalidGameError) for side in sides]
    check_limit(prod(sides), MAX_CELLS, "cells")
    wrap, gravity, diagonals = map(_flag, (wrap, gravity, diagonals), ("wrap", "gravity", "diagonals"))
    if variants["losing"] is not None:
        variants["losing"] = whole_number(
            variants["losing"], argument("losing"), least=1, error=InvalidGameError
        )
    if k is not None or variants["pattern"] is None:
        k = min(sides) if k is None else whole_number(k, "k", least=1, error=InvalidGameError)
    grid = Grid(tuple(sides), k, wrap, gravity, diagonals)
    check_limit(grid.group_order(), MAX_SYMMETRIES, "symmetries")
    if variants["pattern"] is not None:
        variants["pattern"] = _pattern(variants["pattern"], grid)
    lines = grid.lines(k) if k else grid.figures(variants["pattern"])
    generators = tuple(sorted(set(grid.generators())))
    rules = Rules(grid.cells, tuple(sorted(lines)), generators, tuple(grid.columns()), grid, False)
    return _with_variants(rules, variants, cells_of)


def _with_variants(rules: Rules, given: dict[str, Any], cells_of: CellReader) -> Rules:
    blocked = _items(given.pop("blocked"), "blocked", "a list of cells", MAX_CELLS, "blocked cells")
    given |= {name: _flag(given[name], name) for name in ("misere", "exact")}
    pieces = one_of("own", "either", "same")
    given["pieces"] = _matching(given["pieces"], "pieces", "own|either|same", pieces).lower()
    if given["maker"] is not None:
        given["maker"] = _matching(given["maker"], "maker", "[XO]", one_of("X", "O", None))
    example = (
        f"X's and O's that repeat, such as {literal('XXO')}, "
        f"or whose end repeats, such as {literal('X(OOXX)')}"
    )
    given["turns"] = _matching(given["turns"], "turns", r"[XO]++|[XO]*+\([XO]++\)", example)
    in_force = given | (rules.grid._asdict() if rules.grid else {})
    for one, other in _EXCLUSIVE:
        if in_force.get(one) and in_force.get(other):
            raise InvalidGameError(f"{argument(one)} and {argument(other)} do not go together; give one")
    if not rules.grid:  # its cells have no names or coordinates
        blocked = [
            item if isinstance(item, str) else whole_number(item, "each blocked cell", error=InvalidGameError)
            for item in blocked
        ]
    cells = [cell for item in blocked for cell in cells_of(item, rules.shape)]
    _check_range(cells, argument("blocked"), rules.cells)
    if len(set(cells)) < len(cells):
        raise InvalidGameError(
            f"{argument('blocked')} names a cell twice; put a row and a column in brackets of their own"
        )
    return replace(rules, **given).blocking(cells)


def _matching(value: Any, name: str, form: str, expected: str) -> str:
    if not isinstance(value, str) or not re.fullmatch(form, value, re.IGNORECASE | re.ASCII):
        raise InvalidGameError(f"{argument(name)} must be {expected}, not {brief(value)}")
    return value.upper()


def _pattern(value: Any, grid: Grid) -> str:
    example = f"rows of X and '.', such as {literal('XX./.XX')}"
    pattern = _matching(value, "pattern", r"(?=.*X)[X.]++(?:/[X.]++)*+", example)
    if len(grid.shape) != 2:
        raise InvalidGameError(f"{argument('pattern')} needs a shape of two axes, not {list(grid.shape)}")
    if not grid.diagonals:
        raise InvalidGameError(
            f"{argument('pattern')} and {argument('diagonals', False)} do not go together; give one"
        )
    return pattern


def _points(value: Any, cells: int) -> Points:
    points = []
    for entry in _items(value, "points", "a list of [x, y] pairs", MAX_CELLS, "points", ordered=True):
        pair = _items(entry, "each point", "a pair [x, y]", MAX_CELLS, "numbers in a point", ordered=True)
        if len(pair) != 2 or not all(
            isinstance(each, Real) and not isinstance(each, bool) and abs(cast(float, each)) < _FARTHEST
            for each in pair
        ):
            raise InvalidGameError(f"each point must be two finite numbers [x, y], not {brief(entry)}")
        x, y = (int(each) if each == int(each) else float(each) for each in pair)
        points.append((x, y))
    if len(points) != cells:
        raise InvalidGameError(f"points must have a pair for each of the {cells} cells, not {len(points)}")
    if len(set(points)) < cells or not max(extent(places(cells, tuple(points)))) <= _MOST_SPREAD:
        raise InvalidGameError("two of the points are the same, or too near each other to be drawn apart")
    return tuple(points)


def _clear_of(blocked: Cells, lines: Iterable[Cells]) -> tuple[Cells, ...]:
    return tuple(sorted(filter(set(blocked).isdisjoint, lines)))


def _line_set(value: Any, name: str, cells: int) -> tuple[Cells, ...]:
    return tuple(sorted({tuple(sorted(line)) for line in _cell_lists(value, "line", name, cells, MAX_LINES)}))


def _flag(value: Any, name: str) -> bool:
    if getattr(value, "ndim", 0) or value not in (True, False):
        raise InvalidGameError(f"{name} must be {one_of(True, False)}, not {brief(value)}")
    return bool(value)


def _items(
    value: Any, name: str, expected: str, limit: int, things: str, *, ordered: bool = False
) -> list[Any]:
    if isinstance(value, Set) and ordered:
        raise InvalidGameError(f"{name} must be {expected}, not a set, which has no order")
    is_scalar = not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0
    if is_scalar or isinstance(value, str | bytes | Mapping):
        raise InvalidGameError(f"{name} must be {expected}, not {brief(value)}")
    items = list(islice(value, limit + 1))
    check_limit(len(items), limit, things)
    return items


def _cell_lists(value: Any, noun: str, plural: str, cells: int, limit: int) -> list[Cells]:
    lists = []
    for entry in _items(value, plural, "a list of lists of cells", limit, plural):
        items = _items(
            entry, f"each {noun}", "a list of cells", MAX_CELLS, f"cells in a {noun}", ordered=noun != "line"
        )
        if set(map(type, items)) != {int}:
            items = [whole_number(cell, f"each cell of a {noun}", error=InvalidGameError) for cell in items]
        listed = tuple(items)
        if not listed:
            raise InvalidGameError(f"a {noun} is empty; each needs at least one cell")
        _check_range(listed, f"a {noun}", cells)
        if len(set(listed)) < len(listed):
            raise InvalidGameError(f"{noun} {brief(listed)} names a cell twice; list each cell once")
        lists.append(listed)
    return lists


def _check_range(listed: Iterable[int], whose: str, cells: int) -> None:
    if min(listed, default=0) < 0 or max(listed, default=0) >= cells:
        stray = next(cell for cell in listed if not 0 <= cell < cells)
        raise InvalidGameError(
            f"cell {brief(stray)} of {whose} is out of range: cells are numbered 0 to {cells - 1}"
        )


def _check_generator(generator: Cells, cells: int, kept: Mapping[str, Iterable[Cells]]) -> None:
    name = f"symmetry {brief(generator)}"
    if len(generator) != cells:
        raise InvalidGameError(f"{name} is not a permutation: it must list all {cells} cells")
    for noun, parts in zip(kept, map(set, kept.values()), strict=True):
        for part in parts:
            moved = tuple(generator[cell] for cell in part)
            if (moved := moved if noun == "column" else tuple(sorted(moved))) not in parts:
                raise InvalidGameError(
                    f"{name} does not preserve the {noun}s: it takes {brief(part)} to {brief(moved)}, "
                    f"which is no {noun}"
                )
