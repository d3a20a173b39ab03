"""Where each cell of a board goes on a flat page, and a board drawn in ASCII."""

import re
from collections.abc import Sequence
from itertools import combinations, pairwise
from math import floor, prod

Shape = tuple[int, ...]
Points = tuple[tuple[float, float], ...]
Layout = Shape | Points | None  # a grid's sides, a custom game's points, or neither
Spot = tuple[float, float]  # a column and a row, in cells

_FLAT_WIDTH = 32  # cells in a row, for a board that has no layout
_CHARACTERS_IN_A_CELL = 2  # a character is about half as wide as it is high
# These two are in cells.
_SAME_PLACE = 0.05
_SMALLEST_STEP = 0.25


def places(cells: int, shape: Layout) -> list[Spot]:
    """The (column, row) of each cell.

    Axes run across and down by turns, from the last one, so layers stand side by side, a cell apart.
    A board with no shape is a run of cells, broken into rows, unless it has points.
    """
    if shape is None:
        return [(cell % _FLAT_WIDTH, cell // _FLAT_WIDTH) for cell in range(cells)]
    if isinstance(shape[0], tuple):
        return _spread_out(shape)
    spots: list[Spot] = [(0, 0)]
    for axis, side in enumerate(reversed(shape)):
        gap = 1 if axis >= 2 else 0
        runs_down = axis % 2 == 1
        if runs_down:
            step = max(row for _, row in spots) + 1 + gap
            spots = [(column, row + i * step) for i in range(side) for column, row in spots]
        else:
            step = max(column for column, _ in spots) + 1 + gap
            spots = [(column + i * step, row) for i in range(side) for column, row in spots]
    return spots


def _spread_out(points: Points) -> list[Spot]:
    """The points, moved to begin at (0, 0) and scaled so that the nearest two cells just touch."""
    gaps = (max(abs(x - other_x), abs(y - other_y)) for (x, y), (other_x, other_y) in combinations(points, 2))
    unit = min(gaps, default=1)
    left = min(x for x, _ in points)
    top = min(y for _, y in points)
    return [(round((x - left) / unit, 3), round((y - top) / unit, 3)) for x, y in points]


def extent(spots: list[Spot]) -> tuple[float, float]:
    """The columns and rows that these places take."""
    return max(column for column, _ in spots) + 1, max(row for _, row in spots) + 1


def shape_of(board: str) -> Shape:
    """The shape that a board's text shows: (2, 3) for "XO./..X". Two slashes separate layers."""
    separators = [len(slashes) for slashes in re.findall("/+", board)]
    sides: list[int] = []
    for width in range(max(separators, default=0), 0, -1):
        pieces = 1 + len([length for length in separators if length >= width])
        sides.append(pieces // prod(sides))
    return (*sides, len(board.replace("/", "")) // prod(sides))


def board_lines(board: str, indent: str = "  ", points: Points | None = None) -> list[str]:
    """A board's text, drawn for a terminal: by its points if it has any, and otherwise as a grid."""
    marks = board.replace("/", "")
    spots = places(len(marks), points or shape_of(board))
    xs, ys = zip(*spots, strict=True)
    if points:
        columns = _on_characters(xs, _CHARACTERS_IN_A_CELL)
        rows = _on_characters(ys, 1)
    else:
        columns = [int(x) * _CHARACTERS_IN_A_CELL for x in xs]
        rows = list(map(int, ys))
    lines = [""] * (max(rows) + 1)
    for row, column, mark in sorted(zip(rows, columns, marks, strict=True)):
        lines[row] = lines[row].ljust(column) + mark
    return [f"{indent}{line}".rstrip() for line in lines]


def _on_characters(coordinates: Sequence[float], per_cell: int) -> list[int]:
    """Rounds coordinates along one axis to whole characters, or to whole lines.

    Where they lie at even steps, as on a hexagonal board, each step takes equally many, which
    keeps the diagonals straight.
    """
    gaps = [high - low for low, high in pairwise(sorted(coordinates))]
    step = min((gap for gap in gaps if gap > _SAME_PLACE), default=1)
    steps = [coordinate / step for coordinate in coordinates]
    if step >= _SMALLEST_STEP and all(abs(each - round(each)) < 0.1 for each in steps):
        per_step = max(round(step * per_cell), 1)
        return [round(each) * per_step for each in steps]
    return [floor(coordinate * per_cell + 0.5) for coordinate in coordinates]
