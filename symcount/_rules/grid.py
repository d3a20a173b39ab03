"""The geometry of a grid in any number of dimensions: its lines, columns and rigid motions."""

from collections.abc import Iterable, Iterator
from itertools import combinations, product
from math import factorial, prod
from typing import NamedTuple

from symcount._errors import MAX_LINES, check_limit
from symcount._rules.symmetry import Permutation

Cells = tuple[int, ...]
Point = tuple[int, ...]


class Grid(NamedTuple):
    """The arguments of `Game.grid`. Cells are numbered row by row."""

    shape: tuple[int, ...]
    k: int | None  # None where a pattern takes its place
    wrap: bool  # lines go on across the edges, except from top to bottom under gravity
    gravity: bool  # marks fall along the first axis, towards the last row
    diagonals: bool

    @property
    def cells(self) -> int:
        return prod(self.shape)

    def lines(self, length: int) -> set[Cells]:
        if length > self.cells:
            return set()
        if length == 1:
            return {(cell,) for cell in range(self.cells)}
        return self._everywhere(
            [[i * step for i in range(length)] for step in direction] for direction in self._directions()
        )

    def figures(self, pattern: str) -> set[Cells]:
        """The pattern in every rotation, reflection and place."""
        rows = enumerate(pattern.split("/"))
        points = [(row, column) for row, text in rows for column, mark in enumerate(text) if mark == "X"]
        if len(points) > self.cells:
            return set()
        return self._everywhere(
            [[sign * point[axis] for point in points] for axis, sign in zip(axes, signs, strict=True)]
            for axes, signs in product(((0, 1), (1, 0)), product((1, -1), repeat=2))
        )

    def ends(self, line: Cells) -> Cells:
        """The cells that would make a longer run of a line. With k = 1, play ends before there can be one."""
        if len(line) == 1:
            return ()
        first, last = self._point(line[0]), self._point(line[-1])
        direction = [(b - a) // (len(line) - 1) for a, b in zip(first, last, strict=True)]
        beyond = (
            [at + sign * step for at, step in zip(end, direction, strict=True)]
            for end, sign in ((first, -1), (last, 1))
        )
        return tuple(cell for point in beyond if (cell := self._cell(point)) is not None)

    def columns(self) -> list[tuple[int, ...]]:
        """The cells of each column from the bottom up. The first column of 3x3 is (6, 3, 0)."""
        if not self.gravity:
            return []
        width = self._stride(0)
        return [tuple(range(top, self.cells, width))[::-1] for top in range(width)]

    def generators(self) -> Iterator[Permutation]:
        """Reflections, translations, and exchanges of equal axes."""
        axes = self._free_axes()
        points = list(product(*map(range, self.shape)))
        for axis in axes:
            side, stride = self.shape[axis], self._stride(axis)
            yield tuple(cell + (side - 1 - 2 * at[axis]) * stride for cell, at in enumerate(points))
            if self.wrap:
                yield tuple(
                    cell + ((at[axis] + 1) % side - at[axis]) * stride for cell, at in enumerate(points)
                )
        for one, other in combinations(axes, 2):
            if self.shape[one] == self.shape[other]:
                gap = self._stride(one) - self._stride(other)
                yield tuple(cell + (at[other] - at[one]) * gap for cell, at in enumerate(points))

    def group_order(self) -> int:
        """How many symmetries the generators give. On a side of 2, the reflection is the translation."""
        sides = [self.shape[axis] for axis in self._free_axes()]
        motions = prod(2 * side if self.wrap and side > 2 else 2 for side in sides)
        return motions * prod(factorial(sides.count(side)) for side in set(sides))

    def _free_axes(self) -> list[int]:
        """The axes that a symmetry can move. Gravity pins the first, and a side of 1 has nothing to move."""
        first = 1 if self.gravity else 0
        return [axis for axis in range(first, len(self.shape)) if self.shape[axis] > 1]

    def _stride(self, axis: int) -> int:
        return prod(self.shape[axis + 1 :])

    def _directions(self) -> Iterator[tuple[int, ...]]:
        """One of each pair of opposite directions."""
        for direction in product(*((-1, 0, 1) if side > 1 else (0,) for side in self.shape)):
            steps = [step for step in direction if step]
            if steps and steps[0] == 1 and (self.diagonals or len(steps) == 1):
                yield direction

    def _point(self, cell: int) -> Point:
        return tuple(cell // self._stride(axis) % side for axis, side in enumerate(self.shape))

    def _cell(self, point: list[int]) -> int | None:
        is_inside = all(0 <= at < side for at, side in zip(point, self.shape, strict=True))
        return sum(at * self._stride(axis) for axis, at in enumerate(point)) if is_inside else None

    def _everywhere(self, figures: Iterable[list[list[int]]]) -> set[Cells]:
        """Each figure wherever it fits and does not wrap onto itself.

        A figure lists its points' coordinates axis by axis, so a row of three is [[0, 0, 0], [0, 1, 2]].
        """
        found = set()
        for figure in figures:
            for offsets in product(*map(self._places, range(len(figure)), figure)):
                cells = set(map(sum, zip(*offsets, strict=True)))
                if len(cells) == len(figure[0]):
                    found.add(tuple(sorted(cells)))
            check_limit(len(found), MAX_LINES, "lines")
        return found

    def _places(self, axis: int, coordinates: list[int]) -> list[list[int]]:
        """What one axis adds to the cell numbers of a figure, for each place where it fits."""
        side, stride = self.shape[axis], self._stride(axis)
        wraps = self.wrap and not (self.gravity and axis == 0)
        shifts = range(side) if wraps else range(-min(coordinates), side - max(coordinates))
        return [[(shift + at) % side * stride for at in coordinates] for shift in shifts]
