"""A count of line-free boards, cut into pieces by fixing the marks on a few busy units.

A unit is a cell, or a cycle of cells that a symmetry gives the same mark. Pieces that are images of each
other, or would be if the players changed places, are counted once.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from symcount._costs.sweep_order import reading_order, unit_numbers
from symcount._rules.start import Start
from symcount._rules.symmetry import Permutation
from symcount._runtime.tasks import stop_if_abandoned

_EMPTY, _FIRST, _SECOND = range(3)
_EXCHANGED = _EMPTY, _SECOND, _FIRST


class LinePiece(NamedTuple):
    """The boards on which neither player owns one of their own `lines`."""

    lines: tuple[tuple[int, ...], ...]  # for each player, as bits
    sizes: dict[int, int]  # the units to read, in order, with their cells
    full: bool  # no unit is left empty
    given: tuple[int, ...] = (0, 0)  # each player's marks on the fixed units


class UnitLines:
    """The units in reading order, and for each of two `marks`, the lines that it must not complete.

    Lines that lack more than `most_marks` cells are left out. A mark that is None has no lines.
    """

    def __init__(
        self, start: Start, units: list[tuple[int, ...]], marks: Sequence[str | None], most_marks: int
    ) -> None:
        usable = {cell for unit in units for cell in unit}
        own_lines = [
            [line for line in start.open_lines(mark, most_marks) if usable.issuperset(line)] if mark else []
            for mark in marks
        ]
        self.start = start
        self.units = reading_order(start.rules.shape, units, list({*own_lines[0], *own_lines[1]} - {()}))
        self._number = unit_numbers(self.units)
        self.lines = [{frozenset(map(self._number.__getitem__, line)) for line in own} for own in own_lines]
        if start.rules.pieces == "same":  # nobody puts the second mark, so any one unit is too many
            self.lines[1] = {frozenset([unit]) for unit in range(len(units))}

    def pieces(self, full: bool, fix: int) -> Iterator[tuple[LinePiece, int, int]]:
        """Each with how many pieces are its images, and how many more are if the players are exchanged."""
        fixed, shuffles = self._busiest(fix)
        exchanges = [False, True] if self.lines[0] == self.lines[1] else [False]
        classes: dict[tuple[int, ...], Counter[bool]] = {}
        for marks in product(range(full, 3), repeat=len(fixed)):
            least, exchanged = min(
                (tuple(_EXCHANGED[marks[i]] if exchange else marks[i] for i in shuffle), exchange)
                for shuffle in shuffles
                for exchange in exchanges
            )
            classes.setdefault(least, Counter())[exchanged] += 1
        for marks, weights in classes.items():
            stop_if_abandoned()
            piece = self._piece(dict(zip(fixed, marks, strict=True)), full)
            if not any(0 in own for own in piece.lines):
                yield piece, weights[False], weights[True]

    def _piece(self, marks: dict[int, int], full: bool) -> LinePiece:
        lines, given = [], []
        for player, own in zip((_FIRST, _SECOND), self.lines, strict=True):
            still_open = filter({unit for unit, mark in marks.items() if mark != player}.isdisjoint, own)
            lines.append(
                tuple(sorted({sum(1 << unit for unit in line - marks.keys()) for line in still_open}))
            )
            given.append(sum(len(self.units[unit]) for unit, mark in marks.items() if mark == player))
        sizes = {unit: len(cells) for unit, cells in enumerate(self.units) if unit not in marks}
        return LinePiece(tuple(lines), sizes, full, tuple(given))

    def _busiest(self, most: int) -> tuple[list[int], set[Permutation]]:
        """Up to `most` units, and the ways in which symmetries shuffle them. Orbits are kept whole."""
        if not most:
            return [], {()}
        count = len(self.units)
        group = [tuple(range(count))]
        if count == len(self.start.empty):  # the units are the cells, so the start's symmetries apply
            group = [tuple(self._number[g[cell]] for (cell,) in self.units) for g in self.start.symmetries]
        busy = Counter(unit for own in self.lines for line in own for unit in line)
        orbits = {tuple(sorted({g[unit] for g in group})) for unit in range(count)}
        fixed: list[int] = []
        for orbit in sorted(
            orbits, key=lambda units: (-busy[units[0]], max(abs(2 * u + 1 - count) for u in units), units)
        ):
            if fixed and len(fixed) + len(orbit) > most:
                break
            fixed += orbit[:most]
        keeping = (g for g in group if all(g[unit] in fixed for unit in fixed))
        return fixed, {tuple(fixed.index(g[unit]) for unit in fixed) for g in keeping}
