"""Layered automata, and the two operations on them: product and minimization.

An automaton has a *level* of states before each unit, and one more after the last. The states of all levels
are numbered together. State 0 is the *dead end*, which rejects and belongs to no level.

    edges[state, choice]   the state on the next level
    levels[level]          (its first state, its last state + 1). The last level has no edges
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from symcount._runtime.kernels import inlined, kernel, prefetch
from symcount._runtime.tasks import Array, stop_if_abandoned

_MAX_STATES = 2**31 - 1
_AHEAD = 8  # states whose hash slots are on their way from memory


class Automaton(NamedTuple):
    """It accepts whatever does not lead to the dead end."""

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
    """How to combine two automata. Each table is indexed by whether the first and the second are alive, which
    means not at the dead end."""

    viable: Array  # whether the pair may yet be accepted
    accepted: Array  # whether it is, on the last level


def _operation(viable: list[list[int]], accepted: list[list[int]] | None = None) -> Operation:
    return Operation(np.array(viable, np.int32), np.array(accepted or viable, np.int32))


# Each table is [[neither is alive, only the second is], [only the first is, both are]].
BOTH = _operation([[0, 0], [0, 1]])
EITHER = _operation([[0, 1], [1, 1]])
FIRST_ONLY = _operation([[0, 0], [1, 1]], accepted=[[0, 0], [1, 0]])


def product(
    first: Automaton, second: Automaton, choices: Array, operation: Operation, memory: int
) -> tuple[Automaton, Array]:
    """Returns the graph of the pairs of states that can be reached, and which pairs of its last level are
    accepted. Each of the `choices` is an edge, and gives the bit that each automaton reads on it."""
    # The bytes for a pair, its edges and its hash slots, with a share of the arrays that are being outgrown.
    max_states = min(memory // (28 + 4 * len(choices)), _MAX_STATES)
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
        level = _product_levels(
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


def minimal(graph: Automaton, accepted: Array | int = 1) -> Automaton:
    """Merges the states that have the same future. `accepted` is for the states of the last level.

    It works from the last level back. Two states of a level have the same future if each bit leads them to
    the same merged state, so that pair of children is a state's key in a hash table (see `_merge_levels`).
    """
    merged = np.zeros(len(graph.edges), np.int32)
    merged[slice(*graph.levels[-1])] = accepted
    keys = np.zeros(len(graph.edges) + 2, np.int64)
    levels = np.empty_like(graph.levels)
    slots = np.zeros(3 * max(graph.widths) + 4, np.int32)
    count = _merge_levels(graph.edges, graph.levels, merged, keys, levels, slots)
    return Automaton(edges_from(keys[:count]), levels, int(merged[graph.root]))


def edges_from(keys: Array) -> Array:
    """The two halves of a state's key are its two edges."""
    return keys.astype("<i8", copy=False).view("<i4").reshape(-1, 2).astype(np.int32)


# The kernels find a state by its key in `slots`, a hash table of 2^bits states with linear probing.


@inlined
def _slot(key: int, bits: int) -> int:
    return int(np.int64((np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - bits)))


@inlined
def key_of(high: int, low: int) -> int:
    return int(np.int64(high) << 32 | np.int64(low))


@inlined
def intern(key: int, keys: Array, count: int, level_start: int, slots: Array, bits: int) -> int:
    """The state of this level that has the key. If there is none, state `count` is given it.

    A slot that holds a state of an earlier level counts as free, so the table never has to be cleared.
    """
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
def slot_bits_for(keys: int) -> int:
    """Enough for the table to be at most three quarters full."""
    bits = 2
    while 3 << bits < 4 * keys:
        bits += 1
    return bits


@kernel
def _product_levels(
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
    """Goes on from `level` while the arrays have room, and returns the level that it reached.

    pairs[state]        the first automaton's state << 32 | the second's
    choices[choice]     the bit that each automaton reads
    viable[a, b]        whether to go on, given which of the two are alive
    """
    while level + 1 < len(levels):
        begin, end = levels[level, 0], levels[level, 1]
        most = (end - begin) * len(choices)
        bits = slot_bits_for(most)
        if end + most > len(pairs) or 1 << bits > len(slots):
            break
        count = end
        for state in range(begin, end):
            pair, later = pairs[state], pairs[min(state + _AHEAD, end - 1)]
            for choice in range(len(choices)):
                x, y = choices[choice, 0], choices[choice, 1]  # the bits that the two automata read
                prefetch(slots, _slot(key_of(first[later >> 32, x], second[later & 0xFFFFFFFF, y]), bits))
                a, b = first[pair >> 32, x], second[pair & 0xFFFFFFFF, y]
                child = 0
                if viable[np.int64(a != 0), np.int64(b != 0)]:
                    child = intern(key_of(a, b), pairs, count, end, slots, bits)
                    count += child == count
                edges[state, choice] = child
        level += 1
        levels[level, 0], levels[level, 1] = end, count
    return level


@kernel
def _merge_levels(
    edges: Array, levels: Array, merged: Array, keys: Array, new_levels: Array, slots: Array
) -> int:
    """Minimizes from the last level back to the root, and returns the new number of states.

    merged[state]    its new state. On entry it is 1 for the accepted states of the last level, and else 0
    keys[new state]  where the bit 1 leads, in the high 32 bits, and where 0 leads, in the low 32
    """
    count = 2
    new_levels[-1, 0], new_levels[-1, 1] = 1, 2
    for level in range(len(levels) - 2, -1, -1):
        begin, end = levels[level, 0], levels[level, 1]
        level_start, bits = count, slot_bits_for(end - begin)
        for state in range(begin, end):
            later = min(state + _AHEAD, end - 1)
            prefetch(slots, _slot(key_of(merged[edges[later, 1]], merged[edges[later, 0]]), bits))
            key = key_of(merged[edges[state, 1]], merged[edges[state, 0]])
            if key:
                merged[state] = intern(key, keys, count, level_start, slots, bits)
                count += merged[state] == count
        new_levels[level, 0], new_levels[level, 1] = level_start, count
    return count
