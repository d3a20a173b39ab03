"""Builds the minimal automaton of a condition on one player's cells. It reads one bit for each unit, which
says whether the unit is the player's.

The automaton for a few lines is built directly. Those for more are intersections and unions of smaller ones.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from symcount._costs.sweep_order import across_levels
from symcount._methods.frontier.graphs import (
    BOTH,
    EITHER,
    FIRST_ONLY,
    Automaton,
    Operation,
    intern,
    minimal,
    product,
)
from symcount._methods.frontier.units import Breakable, Units
from symcount._runtime.kernels import kernel
from symcount._runtime.tasks import Array

_IN_STEP = np.array([(0, 0), (1, 1)])  # two automata that read the same bit
_FEW_LINES = 12


class Builder:
    """Makes one player's automaton for a piece, which reads the units that the piece has not fixed.

    sizes       the number of cells in each unit of the board
    read        the units that are not fixed, in the order of the levels
    lacked      the fixed units that are not the player's. The player has all the other fixed units
    max_marks   if given, sets of more cells are rejected, which keeps a shallow count on a large board small
    """

    def __init__(
        self, sizes: Sequence[int], read: Sequence[int], lacked: set[int], max_marks: int | None, memory: int
    ) -> None:
        self._all_units = range(len(sizes))
        self._level_of = {unit: level for level, unit in enumerate(read)}
        self._lacked = lacked
        self._memory = memory
        self._capped = max_marks is not None
        self._anything = _at_most([sizes[unit] if self._capped else 0 for unit in read], max_marks or 0)

    def line_free(self, lines: Iterable[Units]) -> Automaton:
        """The sets that hold none of the lines."""
        # What remains of each line that the player can still make, as levels.
        rests = {
            tuple(sorted(self._level_of[unit] for unit in line if unit in self._level_of))
            for line in lines
            if self._lacked.isdisjoint(line)
        }
        if () in rests:  # a line is on the board already, so reject everything
            return self._anything._replace(root=0)
        # Lines that end together merge first, so that no step is much larger than the result.
        return self._without_any(sorted(rests, key=lambda line: line[::-1]))

    def just_won(self, lines: Sequence[Breakable]) -> Automaton:
        """The sets that hold a line, but hold none once some one cell is dropped."""
        lines = [line for line in lines if self._lacked.isdisjoint(line.units)]  # this only saves work
        free = self.line_free(line.units for line in lines)
        return self._combine(self._free_after_a_drop(lines, self._all_units), free, FIRST_ONLY)

    def _free_after_a_drop(self, lines: Sequence[Breakable], units: range) -> Automaton:
        """The sets that are line-free once a cell of one of the `units` is dropped. The lines that none of
        those units breaks are dealt with once for them all."""
        breakable = [line for line in lines if any(unit in units for unit in line.broken_by)]
        free = self.line_free(line.units for line in set(lines).difference(breakable))
        if len(units) == 1 or not breakable:
            return free
        halves = units[: len(units) // 2], units[len(units) // 2 :]
        first, second = (self._free_after_a_drop(breakable, half) for half in halves)
        return self._combine(free, self._combine(first, second, EITHER), BOTH)

    def _without_any(self, lines: Sequence[Units]) -> Automaton:
        if len(lines) <= _FEW_LINES:
            return self._without_few(lines) if lines else self._anything
        middle = len(lines) // 2
        return self._combine(self._without_any(lines[:middle]), self._without_any(lines[middle:]), BOTH)

    def _without_few(self, lines: Sequence[Units]) -> Automaton:
        units = len(self._level_of)
        through = [0] * units
        for place, line in enumerate(lines):
            for unit in line:
                through[unit] |= 1 << place
        last_units = np.array([line[-1] for line in lines])
        open_lines = across_levels(((line[0], line[-1], 1) for line in lines), units)
        # A level has at most one state for each subset of the lines that are open across it.
        most_states = 3 + sum(1 << int(count) for count in open_lines)
        keys = np.empty(most_states, np.int64)
        edges = np.empty((most_states, 2), np.int32)
        levels = np.empty_like(self._anything.levels)
        slots = np.zeros(2 << len(lines), np.int32)
        count = _follow_lines(np.array(through), last_units, keys, edges, levels, slots)
        free = minimal(Automaton(edges[:count], levels, 1))
        return self._combine(free, self._anything, BOTH) if self._capped else free

    def _combine(self, first: Automaton, second: Automaton, operation: Operation) -> Automaton:
        return minimal(*product(first, second, _IN_STEP, operation, self._memory))


def _at_most(sizes: Sequence[int], limit: int) -> Automaton:
    """The sets of at most `limit` cells. It has a state for each level and each number of cells so far."""
    width = limit + 1
    first_states = 1 + width * np.arange(len(sizes) + 1)
    added = np.array([*sizes, 0])[:, None, None] * np.arange(2)
    cells = np.arange(width)[None, :, None] + added  # [level, cells before, bit]
    next_states = first_states[:, None, None] + width + cells
    edges = np.where(cells <= limit, next_states, 0).reshape(-1, 2)  # too many cells lead to the dead end
    levels = first_states[:, None] + np.array([0, width])
    return Automaton(np.vstack([(0, 0), edges]).astype(np.int32), levels, 1)


@kernel
def _follow_lines(through: Array, ends: Array, keys: Array, edges: Array, levels: Array, slots: Array) -> int:
    """Fills `edges` and `levels` for the sets that hold none of a few lines. Returns the number of states.

    through[unit]    a bit for each line through it
    ends[line]       its last unit
    keys[state]      a bit for each line that has had no gap so far
    """
    slot_bits = len(ends) + 1
    edges[0, 0] = edges[0, 1] = 0
    keys[1] = (1 << len(ends)) - 1
    levels[0, 0], levels[0, 1] = 1, 2
    count = 2
    for unit in range(len(through)):
        ending_here = 0
        for line in range(len(ends)):
            if ends[line] == unit:
                ending_here |= 1 << line
        end = count
        for state in range(levels[unit, 0], end):
            for taken in range(2):
                key = keys[state] if taken else keys[state] & ~through[unit]
                child = 0
                if not key & ending_here:
                    child = intern(key, keys, count, end, slots, slot_bits)
                    count += child == count
                edges[state, taken] = child
        levels[unit + 1, 0], levels[unit + 1, 1] = end, count
    return count
