"""What a sweep reads and counts, and how it is cut into pieces. The forecast uses these, so they need no
NumPy."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import comb
from typing import NamedTuple

from symcount._arithmetic.patterns import FIRST, NOBODY, SECOND, Choice, Pattern, pattern_classes
from symcount._costs.sweep_order import corner_or_given_order, reading_order, unit_numbers
from symcount._rules.start import Start
from symcount._rules.symmetry import Permutation, cycles
from symcount._runtime.tasks import stop_if_abandoned

Units = tuple[int, ...]  # by their places in `UnitBoard.units`

_LARGEST_GROUP_LISTED = 1 << 19  # its order times the cells
_LEAN = "lean"  # in the name of a task


def is_lean(start: Start, saved_tasks: Sequence[str] = ()) -> bool:
    """Whether to use *lean* boards, which never list the symmetries. They serve where those are too many.

    A checkpoint whose tasks did list the symmetries goes on that way, since lean tasks are cut differently.
    """
    large = start.group_order * start.rules.cells > _LARGEST_GROUP_LISTED
    return large and all(_LEAN in name for name in saved_tasks)


class Breakable(NamedTuple):
    """A line, for the test of whether dropping one mark leaves a board line-free."""

    units: Units
    broken_by: Units  # the units whose first cell lies on the line, so that dropping that cell breaks it


class UnitBoard:
    """The board as one symmetry sees it: its numbered units, and the lines that each player can make.

    With `fixed_cells_only`, the longer cycles stay empty. Lines that need more than `max_marks` cells can
    never be completed, and are left out. A `lean` board does not list the group, and leaves out the cycles
    that are too long to be marked.
    """

    def __init__(
        self, start: Start, symmetry: Permutation, max_marks: int, fixed_cells_only: bool, lean: bool
    ) -> None:
        stop_if_abandoned()
        self._start = start
        self._symmetry = symmetry
        self._lean = lean
        empty = set(start.empty)
        if fixed_cells_only:
            longest = 1
        elif lean:
            longest = max(max_marks, 1)
        else:
            longest = len(empty)
        units = [cycle for cycle in cycles(symmetry) if cycle[0] in empty and len(cycle) <= longest]
        usable = {cell for unit in units for cell in unit}
        self.cell_lines = {
            player: sorted(set(filter(usable.issuperset, start.open_lines(player, max_marks))))
            for player in "XO"
        }
        self._all_lines = sorted({line for lines in self.cell_lines.values() for line in lines if line})
        self.units = reading_order(start.rules.shape, units, self._all_lines)
        self.sizes = tuple(map(len, self.units))
        self._unit_of = unit_numbers(self.units)

    def lines(self, player: str) -> list[Units]:
        return self._in_units(self.cell_lines[player])

    def breakable_lines(self, player: str) -> list[Breakable]:
        """A symmetric board looks the same from each cell of a unit, so the first stands for them all."""
        firsts = {unit[0]: number for number, unit in enumerate(self.units)}
        return [
            Breakable(self._in_units([line])[0], tuple(firsts[cell] for cell in line if cell in firsts))
            for line in self.cell_lines[player]
        ]

    @cached_property
    def name(self) -> str:
        """A digest of the units in order, since the name of a task refers to units by their numbers."""
        import hashlib

        digest = hashlib.sha256(repr(self.units).encode()).hexdigest()[:12]
        return f"{digest}-{_LEAN}" if self._lean else digest

    @cached_property
    def first_order(self) -> list[int]:
        """The order in which a piece reads the units, until it has sifted them."""
        return corner_or_given_order(self._start.rules.shape, self.units, self._all_lines)

    @cached_property
    def symmetries(self) -> set[Permutation]:
        """What the symmetries that commute with this one do to the units. They only save work."""
        if self._lean:
            return {tuple(range(len(self.units)))}
        g = self._symmetry
        return {
            tuple(self._unit_of[h[unit[0]]] for unit in self.units)
            for h in self._start.symmetries
            if all(g[h[cell]] == h[target] for cell, target in enumerate(g))
        }

    @cached_property
    def busiest(self) -> tuple[int, ...]:
        """The units, those on most lines first. Among equals, orbits stay together, the midmost first."""
        lines_through = Counter(unit for line in self._in_units(self._all_lines) for unit in line)
        count = len(self.units)

        def rank(unit: int) -> tuple[int, int, int]:
            orbit = {h[unit] for h in self.symmetries}
            return -lines_through[unit], max(abs(2 * other + 1 - count) for other in orbit), min(orbit)

        return tuple(sorted(range(count), key=rank))

    @cached_property
    def longest_span(self) -> int:
        """The most units from the first of a line to its last."""
        return max((line[-1] - line[0] + 1 for line in self._in_units(self._all_lines)), default=0)

    def _in_units(self, lines: Sequence[tuple[int, ...]]) -> list[Units]:
        stop_if_abandoned()
        return sorted({tuple(sorted(set(map(self._unit_of.__getitem__, line)))) for line in lines})


# Boards are counted by their *total*: the number of marks, and how many of those are the first side's. With
# shared pieces only the number of marks matters, and the total is (0, that number).
Total = tuple[int, int]


class Goal(NamedTuple):
    """The boards to count: full ones, or those of at most `marks` marks that play can give."""

    marks: int
    choices: tuple[Choice, ...]  # who can be given a unit
    totals: list[Total]  # that are wanted. Exchanging the sides keeps this set as it is
    shared: bool  # whether both players put the same marks, so that only the number of marks matters
    most_of_one_side: int
    greatest_lead: int  # in marks, of one side over the other

    @classmethod
    def fills(cls, cells: int) -> Goal:
        totals = [(cells, firsts) for firsts in range(cells + 1)]
        return cls(cells, (FIRST, SECOND), totals, shared=False, most_of_one_side=cells, greatest_lead=cells)

    @classmethod
    def of_play(cls, start: Start, depth: int) -> Goal:
        shared = start.rules.pieces != "own"
        marks_by_ply = start.most_marks[: depth + 1]
        totals = {(0, t) if shared else (t, side) for t, sides in enumerate(marks_by_ply) for side in sides}
        return cls(
            marks=depth,
            choices=(FIRST, NOBODY) if start.rules.pieces == "same" else (FIRST, SECOND, NOBODY),
            totals=sorted(totals),
            shared=shared,
            most_of_one_side=max(marks_by_ply[-1]),
            greatest_lead=max(abs(firsts - seconds) for firsts, seconds in marks_by_ply),
        )

    @property
    def full(self) -> bool:
        return NOBODY not in self.choices

    def total(self, firsts: int, seconds: int) -> Total:
        return (0, firsts + seconds) if self.shared else (firsts + seconds, firsts)

    def exchanged(self, total: Total) -> Total:
        return total if self.shared else (total[0], total[0] - total[1])

    def most_boards(self, units: int) -> int:
        """No count exceeds the number of ways to mark the units."""
        return 1 << units if self.full else sum(comb(units, t) << t for t in range(self.marks + 1))

    def cap_on_marks(self, cells: int, longest_line: int) -> int | None:
        """The most marks that an automaton should accept, or None for no limit. Counting its marks multiplies
        an automaton's states, and pays only when there are hardly enough marks for a line."""
        pays = not self.full and 3 * self.marks < cells and self.most_of_one_side <= longest_line + 2
        return self.most_of_one_side if pays else None


# Measured sizes, in states, from which more pieces save more than they cost.
_WORTH_ONE_UNIT = 30_000
_WORTH_MANY_UNITS = 1_000_000
_MANY_UNITS = 5
_MAX_UNITS = 9  # worth it once each of their patterns has _WORTH_MANY_UNITS states
_UNITS_WITHOUT_SYMMETRY = 3  # the best number to fix where symmetry does not decide


def best_cut(board: UnitBoard, goal: Goal, swappable: bool, states: int) -> list[Pattern]:
    """Cuts a sweep into independent *pieces*, each with a pattern of marks on a few of the busiest units.

    One pattern of each class is counted, and the best cut is the one that symmetry shortens most. A fixed
    unit also settles many lines, so the pieces together often have fewer states than the whole. `states` is a
    forecast for the whole, and `swappable` says whether the two sides have the same condition.
    """
    if states < _WORTH_ONE_UNIT:
        most = 0
    elif states < _WORTH_MANY_UNITS:
        most = 1
    elif states < _WORTH_MANY_UNITS * len(goal.choices) ** _MAX_UNITS:
        most = _MANY_UNITS
    else:
        most = _MAX_UNITS
    if 4 * board.longest_span < len(board.units):
        # On a long board a fixed unit thins only the levels near it, and each piece builds long automata.
        most = 1 if most > 1 else 0

    def merit(cut: list[Pattern]) -> tuple[float, int]:
        """The patterns that each piece stands for, on average. A tie goes by the number of fixed units."""
        units = len(cut[0].marks)
        return len(goal.choices) ** units / len(cut), -abs(units - _UNITS_WITHOUT_SYMMETRY)

    return max((cut_on(units, board, goal, swappable) for units in _worth_trying(board, most)), key=merit)


def _worth_trying(board: UnitBoard, most: int) -> list[Units]:
    """Sets of up to `most` units to fix: the busiest, or those that follow the busiest orbit.

    On 8x8, the eight cells around the middle four make a better cut than any that includes those four.
    """
    found = [board.busiest[:count] for count in range(most + 1)]
    if most > 1 and board.busiest:
        first_orbit = len({h[board.busiest[0]] for h in board.symmetries})
        found += [board.busiest[first_orbit : first_orbit + count] for count in range(1, most + 1)]
    return found


def cut_on(units: Units, board: UnitBoard, goal: Goal, swappable: bool) -> list[Pattern]:
    return pattern_classes(units, goal.choices, board.symmetries, swappable and SECOND in goal.choices)
