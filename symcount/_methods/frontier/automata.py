"""Sets of cells as minimal layered automata, which read one bit for each unit: is it the player's?"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from symcount._costs.sweep_order import across_levels
from symcount._methods.frontier.units import Breakable, Units
from symcount._runtime.kernels import inlined, kernel, prefetch
from symcount._runtime.tasks import Array, stop_if_abandoned


class Automaton(NamedTuple):
    """A layered graph, as below. It accepts whatever does not lead to the dead end."""

    edges: Array
    levels: Array
    root: int

    @property
    def widths(self) -> list[int]:
        return np.diff(self.levels).ravel().tolist()


class OutOfRoomError(Exception):
    """A graph outgrew its budget. `widths` are those of the levels that it reached."""

    def __init__(self, widths: list[int]) -> None:
        super().__init__(widths)
        self.widths = widths


class Operation(NamedTuple):
    """Tables on whether each of two automata is still alive."""

    viable: Array
    accepted: Array


def _operation(viable: list[list[int]], accepted: list[list[int]] | None = None) -> Operation:
    return Operation(np.array(viable, np.int32), np.array(accepted or viable, np.int32))


BOTH = _operation([[0, 0], [0, 1]])
EITHER = _operation([[0, 1], [1, 1]])
FIRST_ONLY = _operation([[0, 0], [1, 1]], accepted=[[0, 0], [1, 0]])
_IN_STEP = np.array([(0, 0), (1, 1)])
_FEW_LINES = 12  # their automaton is built in one go


def walk(
    first: Automaton, second: Automaton, choices: Array, operation: Operation, memory: int
) -> tuple[Automaton, Array]:
    """The graph of the pairs of states that `choices` reach, and which of its last level are accepted."""
    # A pair, its edges and its hash slots, and a share of the arrays that are being outgrown.
    max_states = min(memory // (28 + 4 * len(choices)), MAX_STATES)
    levels = np.zeros_like(first.levels)
    levels[0] = 1, 2
    pairs = np.array([0, first.root << 32 | second.root])
    edges = np.zeros((2, len(choices)), np.int32)
    level = 0
    while level + 1 < len(levels):
        stop_if_abandoned()
        begin, end = levels[level].tolist()
        needed = end + (end - begin) * len(choices)
        if needed > max_states:
            raise OutOfRoomError(np.diff(levels[: level + 1]).ravel().tolist())
        # Pages that are never touched cost nothing, so grow in large steps.
        room = min(max(4 * needed, 2 * (len(first.edges) + len(second.edges))), max_states)
        pairs, edges = _grown(pairs, end, room), _grown(edges, begin, room)
        slots = np.zeros(3 * room + 4, np.int32)
        level = walk_levels(
            first.edges, second.edges, choices, operation.viable, pairs, edges, levels, slots, level
        )
    begin, end = levels[-1].tolist()
    last = pairs[begin:end]
    accepted = operation.accepted[np.minimum(last >> 32, 1), np.minimum(last & 0xFFFFFFFF, 1)]
    return Automaton(edges[:end], levels, 1), accepted


def _grown(array: Array, used: int, room: int) -> Array:
    grown = np.empty((room, *array.shape[1:]), array.dtype)
    grown[:used] = array[:used]
    return grown


def minimal(graph: Automaton, accepted: Array | int = 1, forced: dict[int, int] | None = None) -> Automaton:
    """With `forced`, some levels' bits are given, and the result reads only the others."""
    bits = np.full(len(graph.levels), UNFORCED)
    for level, bit in (forced or {}).items():
        bits[level] = bit
    merged = np.full(len(graph.edges), not forced, np.int32)
    if forced:
        merged[graph.root] = 1
        mark_reached(graph.edges, graph.levels, bits, merged)
    merged[0], merged[slice(*graph.levels[-1])] = 0, accepted
    keys = np.zeros(len(graph.edges) + 2, np.int64)
    levels = np.empty((len(graph.levels) - len(forced or {}), 2), np.int64)
    slots = np.zeros(3 * int((graph.levels[:, 1] - graph.levels[:, 0]).max()) + 4, np.int32)
    count = merge_levels(graph.edges, graph.levels, bits, merged, keys, levels, slots)
    edges = keys[:count].astype("<i8", copy=False).view("<i4").reshape(count, 2).astype(np.int32)
    return Automaton(edges, levels, int(merged[graph.root]))


class Builder:
    """Makes the automata of one sweep, whose units have the given `sizes` in cells.

    With `max_marks`, larger sets are rejected too, which keeps a shallow count on a large board small.
    """

    def __init__(self, sizes: Sequence[int], max_marks: int | None, memory: int) -> None:
        self._units = len(sizes)
        self._memory = memory
        self._capped = max_marks is not None
        self._anything = _at_most(sizes if self._capped else [0] * len(sizes), max_marks or 0)

    def line_free(self, lines: Iterable[Units]) -> Automaton:
        """The sets that hold none of the lines."""
        # Lines that end together merge first, so that no step is much larger than the result.
        return self._without_any(sorted(set(lines), key=lambda line: line[::-1]))

    def just_won(self, lines: Sequence[Breakable]) -> Automaton:
        """The sets that hold a line, but hold none once some one cell is dropped."""
        free = self.line_free(line.units for line in lines)
        return self._combine(self._free_after_a_drop(lines, range(self._units)), free, FIRST_ONLY)

    def _free_after_a_drop(self, lines: Sequence[Breakable], units: range) -> Automaton:
        """The drop is in one of `units`. Lines that none of them breaks are dealt with once for all."""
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
        through = [0] * self._units
        for place, line in enumerate(lines):
            for unit in line:
                through[unit] |= 1 << place
        open_lines = across_levels(((line[0], line[-1], 1) for line in lines), self._units)
        levels, room = np.empty_like(self._anything.levels), 3 + sum(1 << int(count) for count in open_lines)
        edges, keys = np.empty((room, 2), np.int32), np.empty(room, np.int64)
        slots = np.zeros(2 << len(lines), np.int32)
        count = walk_lines(
            np.array(through), np.array([line[-1] for line in lines]), keys, edges, levels, slots
        )
        free = minimal(Automaton(edges[:count], levels, 1))
        return self._combine(free, self._anything, BOTH) if self._capped else free

    def _combine(self, first: Automaton, second: Automaton, operation: Operation) -> Automaton:
        return minimal(*walk(first, second, _IN_STEP, operation, self._memory))


def _at_most(sizes: Sequence[int], limit: int) -> Automaton:
    """A state for each level and each count of marks so far."""
    width = limit + 1
    firsts = 1 + width * np.arange(len(sizes) + 1)
    counts = np.arange(width)[None, :, None] + np.array([*sizes, 0])[:, None, None] * np.arange(2)
    edges = np.where(counts <= limit, firsts[:, None, None] + width + counts, 0).reshape(-1, 2)
    return Automaton(np.vstack([(0, 0), edges]).astype(np.int32), firsts[:, None] + np.array([0, width]), 1)


# The kernels that shape automata: walk two of them in step, and merge states with equal futures.
#
# A layered graph is two arrays. State 0 is the dead end, and belongs to no level.
#
#     edges[state, choice]   the state on the next level
#     levels[level]          (first state, last state + 1); the last level has no edges

UNFORCED = -1
MAX_STATES = 2**31 - 1
_AHEAD = 8  # states whose hash slots are on their way from memory


@inlined
def _slot(key: int, bits: int) -> int:
    return int(np.int64((np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - bits)))


@inlined
def _key(high: int, low: int) -> int:
    return int(np.int64(high) << 32 | np.int64(low))


@inlined
def _intern(key: int, keys: Array, count: int, level_start: int, slots: Array, bits: int) -> int:
    """The state that has this key, or `count` if it is new. States of earlier levels count as free slots."""
    slot = _slot(key, bits)
    state = np.int64(slots[slot])
    while state >= level_start and keys[state] != key:
        slot = (slot + 1) & ((1 << bits) - 1)
        state = np.int64(slots[slot])
    if state < level_start:
        state = np.int64(count)
        slots[slot] = count
        keys[count] = key
    return state  # type: ignore[return-value]


@inlined
def _bits_to_hold(keys: int) -> int:
    bits = 2
    while 3 << bits < 4 * keys:
        bits += 1
    return bits


@kernel
def walk_levels(
    first: Array,
    second: Array,
    choices: Array,
    viable: Array,
    pairs: Array,
    edges: Array,
    levels: Array,
    slots: Array,
    level: int,
) -> int:
    """Walks on from `level` while the arrays have room, and returns the level that it reached.

    pairs[state]        first automaton's state << 32 | second's
    choices[choice]     the bit that each automaton reads
    viable[a, b]        whether to go on, given which of the two are alive
    """
    while level + 1 < len(levels):
        begin, end = levels[level, 0], levels[level, 1]
        most = (end - begin) * len(choices)
        bits = _bits_to_hold(most)
        if end + most > len(pairs) or 1 << bits > len(slots):
            break
        count = end
        for state in range(begin, end):
            pair, later = pairs[state], pairs[min(state + _AHEAD, end - 1)]
            for choice in range(len(choices)):
                x, y = choices[choice, 0], choices[choice, 1]
                prefetch(slots, _slot(_key(first[later >> 32, x], second[later & 0xFFFFFFFF, y]), bits))
                a, b = first[pair >> 32, x], second[pair & 0xFFFFFFFF, y]
                child = 0
                if viable[np.int64(a != 0), np.int64(b != 0)]:
                    child = _intern(_key(a, b), pairs, count, end, slots, bits)
                    count += child == count
                edges[state, choice] = child
        level += 1
        levels[level, 0], levels[level, 1] = end, count
    return level


@kernel
def walk_lines(through: Array, ends: Array, keys: Array, edges: Array, levels: Array, slots: Array) -> int:
    """The graph of the sets that hold none of a few lines. Returns its number of states.

    keys[state]      a bit for each line that has had no gap so far
    through[unit]    a bit for each line through it
    """
    count, bits = 2, len(ends) + 1
    keys[1], edges[0, 0], edges[0, 1], levels[0, 0], levels[0, 1] = (1 << len(ends)) - 1, 0, 0, 1, 2
    for unit in range(len(through)):
        ending, end = 0, count
        for line in range(len(ends)):
            ending |= (ends[line] == unit) << line
        for state in range(levels[unit, 0], end):
            for taken in range(2):
                key, child = keys[state] if taken else keys[state] & ~through[unit], 0
                if not key & ending:
                    child = _intern(key, keys, count, end, slots, bits)
                    count += child == count
                edges[state, taken] = child
        levels[unit + 1, 0], levels[unit + 1, 1] = end, count
    return count


@kernel
def mark_reached(edges: Array, levels: Array, forced: Array, reached: Array) -> None:
    """Given the root's mark, marks the states that paths through the forced bits come to."""
    for level in range(len(levels) - 1):
        low, high = (0, 1) if forced[level] == UNFORCED else (forced[level], forced[level])
        for state in range(levels[level, 0], levels[level, 1]):
            if reached[state]:
                reached[edges[state, low]] = reached[edges[state, high]] = 1


@kernel
def merge_levels(
    edges: Array, levels: Array, forced: Array, merged: Array, keys: Array, new_levels: Array, slots: Array
) -> int:
    """Minimizes from the last level up, and returns the new number of states.

    merged[state]    its new state; on entry 1, or 0 for a state to reject
    forced[level]    the bit that this level always reads, which makes it vanish; or UNFORCED
    keys[new state]  its edge on 1 << 32 | its edge on 0
    """
    count = 2
    new_level = len(new_levels) - 1
    new_levels[new_level, 0], new_levels[new_level, 1] = 1, 2
    for level in range(len(levels) - 2, -1, -1):
        begin, end = levels[level, 0], levels[level, 1]
        if forced[level] != UNFORCED:
            for state in range(begin, end):
                merged[state] = merged[edges[state, forced[level]]]
            continue
        level_start, bits = count, _bits_to_hold(end - begin)
        for state in range(begin, end):
            if not merged[state]:
                continue
            later = min(state + _AHEAD, end - 1)
            prefetch(slots, _slot(_key(merged[edges[later, 1]], merged[edges[later, 0]]), bits))
            key = _key(merged[edges[state, 1]], merged[edges[state, 0]])
            merged[state] = 0
            if key:
                merged[state] = _intern(key, keys, count, level_start, slots, bits)
                count += merged[state] == count
        new_level -= 1
        new_levels[new_level, 0], new_levels[new_level, 1] = level_start, count
    return count
