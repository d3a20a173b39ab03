"""Where each cell of a board goes on a flat page, and a board drawn in ASCII."""

from itertools import combinations, groupby
from math import prod

Shape = tuple[int, ...]
Points = tuple[tuple[float, float], ...]
Layout = Shape | Points | None
Spot = tuple[float, float]

_FLAT_WIDTH = 32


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
    for turn, side in enumerate(reversed(shape)):
        gap = turn >= 2
        if turn % 2:
            step = max(row for _, row in spots) + 1 + gap
            spots = [(column, row + i * step) for i in range(side) for column, row in spots]
        else:
            step = max(column for column, _ in spots) + 1 + gap
            spots = [(column + i * step, row) for i in range(side) for column, row in spots]
    return spots


def _spread_out(points: Points) -> list[Spot]:
    """From (0, 0), and just so far apart that no two cells overlap."""
    gaps = (max(abs(x - other_x), abs(y - other_y)) for (x, y), (other_x, other_y) in combinations(points, 2))
    unit, (left, top) = min(gaps, default=1), map(min, zip(*points, strict=True))
    return [(round((x - left) / unit, 3), round((y - top) / unit, 3)) for x, y in points]


def extent(spots: list[Spot]) -> tuple[float, float]:
    """The columns and rows that these places take."""
    return max(column for column, _ in spots) + 1, max(row for _, row in spots) + 1


def shape_of(board: str) -> Shape:
    """The shape that a board's text shows: (2, 3) for "XO./..X"."""
    breaks = [len(list(run)) for is_break, run in groupby(board, "/".__eq__) if is_break]
    sides: list[int] = []
    for width in range(max(breaks, default=0), 0, -1):
        sides.append((1 + sum(length >= width for length in breaks)) // prod(sides))
    return (*sides, len(board.replace("/", "")) // prod(sides))


def board_lines(board: str, indent: str = "  ") -> list[str]:
    """A board's text, drawn as a grid."""
    marks = board.replace("/", "")
    spots = places(len(marks), shape_of(board))
    columns, rows = map(int, extent(spots))
    grid = [[" "] * columns for _ in range(rows)]
    for mark, (column, row) in zip(marks, spots, strict=True):
        grid[int(row)][int(column)] = mark
    return [f"{indent}{' '.join(row)}".rstrip() for row in grid]
