"""Checks the arguments of `Game` and `Game.grid`, and makes `Rules` from them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import replace
from itertools import islice, pairwise
from math import prod
from numbers import Real
from typing import Any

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
from symcount._rules.rules import DEFAULTS, Rules
from symcount._rules.symmetry import Group
from symcount._views.board_layout import Points, extent, places
from symcount._views.wording import argument, literal, one_of

# Reads blocked cells, which may be given by name or by coordinates. It is passed in from `_notation`.
CellReader = Callable[[Any, tuple[int, ...]], list[int]]

_EXCLUSIVE = [("losing", "maker"), ("exact", "wrap"), ("exact", "pattern"), ("pattern", "k")]
_LARGEST_COORDINATE = 1e15  # of a point
_WIDEST_PICTURE = 2000  # in cells


def custom_rules(
    cells_of: CellReader,
    cells: Any,
    lines: Any,
    symmetries: Any = (),
    columns: Any = (),
    points: Any = None,
    **variants: Any,
) -> Rules:
    """The rules of a game that lists its own lines."""
    variants = DEFAULTS | variants
    cells = whole_number(cells, "cells", least=1, error=InvalidGameError)
    check_limit(cells, MAX_CELLS, "cells")
    winning = _line_set(lines, "lines", cells)
    losing = () if variants["losing"] is None else _line_set(variants["losing"], "losing", cells)
    stacks = _cell_lists(columns, "column", "columns", cells, MAX_CELLS)
    _check_columns_apart(stacks)
    generators = _cell_lists(symmetries, "symmetry", "symmetries", cells, MAX_SYMMETRIES)
    group = Group(cells)
    for generator in generators:
        # A product of symmetries is one, so only the few that enlarge the group need the check.
        if len(generator) != cells or generator not in group:
            _check_generator(generator, cells, {"line": winning, "losing line": losing, "column": stacks})
            group.add(generator)
    rules = Rules(
        cells=cells,
        lines=winning,
        generators=tuple(sorted(set(generators))),
        columns=tuple(stacks),
        grid=None,
        all_symmetries=False,
        points=None if points is None else _checked_points(points, cells),
    )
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
    """The rules of a game on a grid."""
    variants = DEFAULTS | variants
    sides = _checked_list(shape, "shape", "a list of sides such as [3, 3]", MAX_AXES, "axes", ordered=True)
    if not sides:
        raise InvalidGameError("shape has no sides; give one or more, such as [3, 3]")
    sides = [whole_number(side, "each side", least=1, error=InvalidGameError) for side in sides]
    check_limit(prod(sides), MAX_CELLS, "cells")
    wrap = _checked_flag(wrap, "wrap")
    gravity = _checked_flag(gravity, "gravity")
    diagonals = _checked_flag(diagonals, "diagonals")
    if variants["losing"] is not None:
        variants["losing"] = whole_number(
            variants["losing"], argument("losing"), least=1, error=InvalidGameError
        )
    if k is not None:
        k = whole_number(k, "k", least=1, error=InvalidGameError)
    elif variants["pattern"] is None:
        k = min(sides)
    grid = Grid(tuple(sides), k, wrap, gravity, diagonals)
    check_limit(grid.group_order(), MAX_SYMMETRIES, "symmetries")
    if variants["pattern"] is not None:
        variants["pattern"] = _checked_pattern(variants["pattern"], grid)
    lines = grid.lines(k) if k else grid.figures(variants["pattern"])
    rules = Rules(
        cells=grid.cells,
        lines=tuple(sorted(lines)),
        generators=tuple(sorted(set(grid.generators()))),
        columns=tuple(grid.columns()),
        grid=grid,
        all_symmetries=False,
    )
    return _with_variants(rules, variants, cells_of)


def _with_variants(rules: Rules, given: dict[str, Any], cells_of: CellReader) -> Rules:
    """Checks the variants that grids and custom games share, and applies them."""
    blocked = _checked_list(given.pop("blocked"), "blocked", "a list of cells", MAX_CELLS, "blocked cells")
    for name, usual in DEFAULTS.items():
        if isinstance(usual, bool):
            given[name] = _checked_flag(given[name], name)
    pieces = one_of("own", "either", "same")
    given["pieces"] = _checked_text(given["pieces"], "pieces", "own|either|same", pieces).lower()
    if given["maker"] is not None:
        given["maker"] = _checked_text(given["maker"], "maker", "[XO]", one_of("X", "O", None))
    example = (
        f"X's and O's that repeat, such as {literal('XXO')}, "
        f"or whose end repeats, such as {literal('X(OOXX)')}"
    )
    given["turns"] = _checked_text(given["turns"], "turns", r"[XO]++|[XO]*+\([XO]++\)", example)
    in_force = given | (rules.grid._asdict() if rules.grid else {})
    for one, other in _EXCLUSIVE:
        if in_force.get(one) and in_force.get(other):
            raise InvalidGameError(f"{argument(one)} and {argument(other)} do not go together; give one")
    return replace(rules, **given).blocking(_blocked_cells(blocked, rules, cells_of))


def _blocked_cells(blocked: list[Any], rules: Rules, cells_of: CellReader) -> list[int]:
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
    return cells


def _check_columns_apart(columns: list[Cells]) -> None:
    stacked = sorted(cell for column in columns for cell in column)
    for cell, following in pairwise(stacked):
        if cell == following:
            raise InvalidGameError(f"cell {cell} is in two columns; a cell can be in one at most")


def _checked_text(value: Any, name: str, form: str, expected: str) -> str:
    """The text in upper case, if it matches the regular expression `form`."""
    if not isinstance(value, str) or not re.fullmatch(form, value, re.IGNORECASE | re.ASCII):
        raise InvalidGameError(f"{argument(name)} must be {expected}, not {brief(value)}")
    return value.upper()


def _checked_pattern(value: Any, grid: Grid) -> str:
    example = f"rows of X and '.', such as {literal('XX./.XX')}"
    pattern = _checked_text(value, "pattern", r"(?=.*X)[X.]++(?:/[X.]++)*+", example)
    if len(grid.shape) != 2:
        raise InvalidGameError(f"{argument('pattern')} needs a shape of two axes, not {list(grid.shape)}")
    if not grid.diagonals:
        raise InvalidGameError(
            f"{argument('pattern')} and {argument('diagonals', False)} do not go together; give one"
        )
    return pattern


def _checked_points(value: Any, cells: int) -> Points:
    points = []
    for entry in _checked_list(value, "points", "a list of [x, y] pairs", MAX_CELLS, "points", ordered=True):
        pair = _checked_list(
            entry, "each point", "a pair [x, y]", MAX_CELLS, "numbers in a point", ordered=True
        )
        if len(pair) != 2 or not all(map(_is_coordinate, pair)):
            raise InvalidGameError(f"each point must be two finite numbers [x, y], not {brief(entry)}")
        x, y = (int(each) if each == int(each) else float(each) for each in pair)
        points.append((x, y))
    if len(points) != cells:
        raise InvalidGameError(f"points must have a pair for each of the {cells} cells, not {len(points)}")
    if len(set(points)) < cells or not max(extent(places(cells, tuple(points)))) <= _WIDEST_PICTURE:
        raise InvalidGameError("two of the points are the same, or too near each other to be drawn apart")
    return tuple(points)


def _is_coordinate(value: Any) -> bool:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    return is_number and bool(abs(value) < _LARGEST_COORDINATE)


def _line_set(value: Any, name: str, cells: int) -> tuple[Cells, ...]:
    return tuple(sorted({tuple(sorted(line)) for line in _cell_lists(value, "line", name, cells, MAX_LINES)}))


def _checked_flag(value: Any, name: str) -> bool:
    if getattr(value, "ndim", 0) or value not in (True, False):
        raise InvalidGameError(f"{name} must be {one_of(True, False)}, not {brief(value)}")
    return bool(value)


def _checked_list(
    value: Any, name: str, expected: str, limit: int, things: str, *, ordered: bool = False
) -> list[Any]:
    """A list of at most `limit` items. `name`, `expected` and `things` are the words for its errors."""
    if isinstance(value, Set) and ordered:
        raise InvalidGameError(f"{name} must be {expected}, not a set, which has no order")
    is_scalar = not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0
    if is_scalar or isinstance(value, str | bytes | Mapping):
        raise InvalidGameError(f"{name} must be {expected}, not {brief(value)}")
    items = list(islice(value, limit + 1))
    check_limit(len(items), limit, things)
    return items


def _cell_lists(value: Any, noun: str, plural: str, cells: int, limit: int) -> list[Cells]:
    """Lines, columns or permutations: a list of lists of distinct cells."""
    lists = []
    for entry in _checked_list(value, plural, "a list of lists of cells", limit, plural):
        items = _checked_list(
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
    """It must be a permutation that maps each kind of part in `kept` to a part of that kind."""
    name = f"symmetry {brief(generator)}"
    if len(generator) != cells:
        raise InvalidGameError(f"{name} is not a permutation: it must list all {cells} cells")
    for noun, listed in kept.items():
        parts = set(listed)
        for part in parts:
            moved = tuple(generator[cell] for cell in part)
            if noun != "column":  # a line is a set, but a column has an order
                moved = tuple(sorted(moved))
            if moved not in parts:
                raise InvalidGameError(
                    f"{name} does not preserve the {noun}s: it takes {brief(part)} to {brief(moved)}, "
                    f"which is no {noun}"
                )
