"""The units and lines of one count of line-free boards, and how it is cut into pieces.

A *piece* is the part of the count in which a few units are *fixed*, which here means that their marks are
given. Those are the units on the most lines, so each piece has far fewer states than the whole. Pieces that
are images of each other under a symmetry, or would be if the players changed places, are counted once.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from symcount._costs.sweep_order import reading_order, unit_numbers
from symcount._rules.start import Start
from symcount._rules.symmetry import Permutation
from symcount._runtime.tasks import stop_if_abandoned

_EMPTY, _FIRST, _SECOND = range(3)  # who has a unit
_EXCHANGED = {_EMPTY: _EMPTY, _FIRST: _SECOND, _SECOND: _FIRST}


class LinePiece(NamedTuple):
    """The boards on which neither player has all the units of one of their `lines`."""

    lines: tuple[tuple[int, ...], ...]  # for each player. A line has a bit for each unit that it still needs
    sizes: dict[int, int]  # the units that are left to read, in order, each with its number of cells
    full: bool  # whether every unit must be marked, as in a fill
    given: tuple[int, ...] = (0, 0)  # each player's number of marks on the fixed units


class UnitLines:
    """The units in reading order, and for each of two `marks`, the lines that it must not complete.

    `_costs/sweep_order.py` chooses that order, which changes the cost and never the count. Lines that need
    more than `most_marks` cells are left out. A mark that is None has no lines.
    """

    def __init__(
        self, start: Start, units: list[tuple[int, ...]], marks: Sequence[str | None], most_marks: int
    ) -> None:
        usable = {cell for unit in units for cell in unit}
        cell_lines = [
            [line for line in start.open_lines(mark, most_marks) if usable.issuperset(line)] if mark else []
            for mark in marks
        ]
        self.start = start
        self.units = reading_order(start.rules.shape, units, list({*cell_lines[0], *cell_lines[1]} - {()}))
        self._unit_of = unit_numbers(self.units)
        self.lines = [{frozenset(map(self._unit_of.__getitem__, line)) for line in own} for own in cell_lines]
        if start.rules.pieces == "same":  # nobody puts the second mark, so forbid it on every unit
            self.lines[1] = {frozenset([unit]) for unit in range(len(units))}

    def pieces(self, full: bool, most_fixed: int) -> Iterator[tuple[LinePiece, int, int]]:
        """One piece of each class, with two weights: how many pieces are its images, and how many more are
        its images with the players exchanged."""
        fixed, shuffles = self._units_to_fix(most_fixed)
        exchanges = [False, True] if self.lines[0] == self.lines[1] else [False]
        choices = (_FIRST, _SECOND) if full else (_EMPTY, _FIRST, _SECOND)
        classes: dict[tuple[int, ...], Counter[bool]] = {}
        for owners in product(choices, repeat=len(fixed)):
            least, is_exchanged = min(
                (tuple(_EXCHANGED[owners[i]] if exchange else owners[i] for i in shuffle), exchange)
                for shuffle in shuffles
                for exchange in exchanges
            )
            classes.setdefault(least, Counter())[is_exchanged] += 1
        for owners, weights in classes.items():
            stop_if_abandoned()
            piece = self._piece(dict(zip(fixed, owners, strict=True)), full)
            has_a_line_already = any(0 in own for own in piece.lines)
            if not has_a_line_already:
                yield piece, weights[False], weights[True]

    def _piece(self, owners: dict[int, int], full: bool) -> LinePiece:
        lines = []
        given = []
        for player, own in zip((_FIRST, _SECOND), self.lines, strict=True):
            denied = {unit for unit, owner in owners.items() if owner != player}
            remainders = (line - owners.keys() for line in own if denied.isdisjoint(line))
            lines.append(tuple(sorted({sum(1 << unit for unit in rest) for rest in remainders})))
            given.append(sum(len(self.units[unit]) for unit, owner in owners.items() if owner == player))
        sizes = {unit: len(cells) for unit, cells in enumerate(self.units) if unit not in owners}
        return LinePiece(tuple(lines), sizes, full, tuple(given))

    def _units_to_fix(self, most: int) -> tuple[list[int], set[Permutation]]:
        """Up to `most` units, in whole orbits where it can, and the ways in which symmetries shuffle them."""
        if not most:
            return [], {()}
        count = len(self.units)
        group = [tuple(range(count))]
        if count == len(self.start.empty):  # the units are the cells, so the start's symmetries apply
            group = [tuple(self._unit_of[g[cell]] for (cell,) in self.units) for g in self.start.symmetries]
        lines_through = Counter(unit for own in self.lines for line in own for unit in line)

        def busiest_then_midmost(orbit: tuple[int, ...]) -> tuple[int, int, tuple[int, ...]]:
            return -lines_through[orbit[0]], max(abs(2 * unit + 1 - count) for unit in orbit), orbit

        orbits = {tuple(sorted({g[unit] for g in group})) for unit in range(count)}
        fixed: list[int] = []
        for orbit in sorted(orbits, key=busiest_then_midmost):
            if fixed and len(fixed) + len(orbit) > most:
                break
            fixed += orbit[:most]
        keeping_them = (g for g in group if all(g[unit] in fixed for unit in fixed))
        return fixed, {tuple(fixed.index(g[unit]) for unit in fixed) for g in keeping_them}
