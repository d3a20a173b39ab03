"""Where the page draws cells, lines and coordinates. A cell is one unit wide, and y grows downward."""

from collections.abc import Sequence
from itertools import pairwise, product
from math import ceil, dist, prod, sqrt
from string import ascii_lowercase
from typing import Any

from symcount._explorer.names import has_lettered_columns
from symcount._views.board_layout import Points, Spot, places

Shape = tuple[int, ...]

_ENDS_TRIED = 8


def spots_of(cells: int, shape: Shape | None, points: Points | None = None) -> list[Spot]:
    """A cube's layers, and the cells of a game with no points, are set in rows so as to be nearly square."""
    if points:
        return places(cells, points)
    if shape is None or len(shape) == 3:
        count, *layer = shape or (cells,)
        across = ceil(sqrt(count))
        shape = (ceil(count / across), across, *layer)
    return places(cells, shape)[:cells]


def guides_of(shape: Shape | None, spots: Sequence[Spot], *, gravity: bool = False) -> list[dict[str, Any]]:
    """The coordinates on the edges of a flat grid, or the titles of layers. Each stands beside a cell."""
    if shape is None or len(shape) == 1:
        return []
    if len(shape) > 2:
        firsts = range(0, len(spots), prod(shape[-2:]))
        return [
            _guide(title, cell, "above") for title, cell in zip(_titles(shape, gravity), firsts, strict=True)
        ]
    rows, columns = shape
    across: Sequence[object] = range(columns)
    down: Sequence[object] = range(rows)
    if gravity:
        across, down = range(1, columns + 1), ()
    elif has_lettered_columns(shape):
        across, down = ascii_lowercase[:columns], range(rows, 0, -1)
    bottom_left = (rows - 1) * columns
    return [
        *(_guide(text, bottom_left + column, "below") for column, text in enumerate(across)),
        *(_guide(text, row * columns, "left") for row, text in enumerate(down)),
    ]


def _titles(shape: Shape, gravity: bool) -> list[str]:
    numbers = product(*(range(1, side + 1) for side in shape[:-2]))
    titles = [f"Layer {', '.join(map(str, each))}" for each in numbers]
    if gravity and len(shape) == 3 and len(titles) > 1:
        titles[0] += " (top)"
        titles[-1] += " (bottom)"
    return titles


def _guide(text: object, cell: int, side: str) -> dict[str, Any]:
    return {"text": str(text), "cell": cell, "side": side}


def in_drawing_order(line: Sequence[int], spots: Sequence[Spot]) -> list[int]:
    """A short path through the cells of a line, so that it follows a ring and does not cross it.

    From each of the likeliest ends, it steps to the nearest cell that is left. The shortest walk is kept.
    """

    def walk_from(end: int) -> list[int]:
        path, left = [end], set(line) - {end}
        while left:
            path.append(min(left, key=lambda cell: (dist(spots[path[-1]], spots[cell]), cell)))
            left.remove(path[-1])
        return path

    def length(path: list[int]) -> float:
        return sum(dist(spots[one], spots[other]) for one, other in pairwise(path))

    centre = [sum(spots[cell][axis] for cell in line) / len(line) for axis in (0, 1)]
    ends = sorted(line, key=lambda cell: -dist(spots[cell], centre))[:_ENDS_TRIED]
    return min(map(walk_from, ends), key=length)
