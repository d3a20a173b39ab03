"""Finds a better order in which to read the units of one piece, by Rudell's *sifting* (1993).

The order changes the cost, and never the count. Row by row is a poor order once some cells are fixed: on 8x8
another can have a tenth of the pairs of states. The two players' automata are far smaller than the graph of
their pairs, so the search is done on them. Each unit in turn is moved up and down by exchanges of two
neighbouring levels, and is left where the count is forecast to be quickest.

Here an automaton is a list of *layers*. `layer[state, bit]` is a state of the next layer, and state 0 of
every layer is the dead end.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from symcount._methods.frontier.forecast import PAIRS_EXPONENT, sifting_seconds
from symcount._methods.frontier.graphs import Automaton, edges_from, intern, key_of, slot_bits_for
from symcount._runtime.kernels import kernel
from symcount._runtime.tasks import Array, stop_if_abandoned

_GROWTH = 1.03  # a unit moves no further once the cost is this many times the best
_PAYBACK = 4  # sifting begins only if the count would take this many times as long as one round of it


class _Reading(NamedTuple):
    """Both automata, as they are when they read the units in this `order`."""

    order: list[int]
    first: list[Array]
    second: list[Array]
    seconds: float  # the forecast for the count


def sifted(
    first: Automaton, second: Automaton, pair_seconds: Sequence[float]
) -> tuple[list[int], Automaton, Automaton]:
    """Returns the levels in a better order, and the two automata that read them so.

    `pair_seconds[level]` is what the count will spend on each pair of states of that level.
    """
    order = list(range(len(first.levels) - 1))
    seconds = sum(map(_level_seconds, first.widths, second.widths, pair_seconds))
    if seconds < _PAYBACK * sifting_seconds(len(order), len(first.edges) + len(second.edges)):
        return order, first, second
    reading = _Reading(order, _layers(first), _layers(second), seconds)
    while True:
        seconds_before = reading.seconds
        for unit in reading.order:
            stop_if_abandoned()
            moved = (_best_place(reading, unit, step, pair_seconds) for step in (1, -1))
            reading = min(moved, key=lambda each: each.seconds)
        states = sum(map(len, reading.first + reading.second))
        # A round gains about a third of what the last one did.
        if (seconds_before - reading.seconds) / 3 <= sifting_seconds(len(order), states):
            return reading.order, _automaton(reading.first), _automaton(reading.second)


def _level_seconds(first_width: int, second_width: int, pair_seconds: float) -> float:
    return float(pair_seconds * (first_width * second_width) ** PAIRS_EXPONENT)


def _best_place(reading: _Reading, unit: int, step: int, pair_seconds: Sequence[float]) -> _Reading:
    """Moves the unit in one direction while the cost stays low, and returns the best reading on the way."""
    best = reading
    order, first, second = list(reading.order), list(reading.first), list(reading.second)
    seconds = reading.seconds
    place = order.index(unit)
    while 0 <= place + step < len(order) and seconds < _GROWTH * best.seconds:
        upper, lower = sorted((place, place + step))
        # Only the lower level changes its width.
        seconds -= _level_seconds(len(first[lower]) - 1, len(second[lower]) - 1, pair_seconds[lower])
        for layers in first, second:
            layers[upper], layers[lower] = _exchanged(layers[upper], layers[lower])
        order[upper], order[lower] = order[lower], order[upper]
        seconds += _level_seconds(len(first[lower]) - 1, len(second[lower]) - 1, pair_seconds[lower])
        if seconds < best.seconds:
            best = _Reading(list(order), list(first), list(second), seconds)
        place += step
    return best


def _exchanged(upper: Array, lower: Array) -> tuple[Array, Array]:
    """The two layers, with the lower one's unit read first."""
    new_upper = np.zeros_like(upper)
    keys = np.empty(2 * len(upper), np.int64)
    count = _exchange(upper, lower, new_upper, keys, np.zeros(6 * len(upper), np.int32))
    return new_upper, edges_from(keys[:count])


@kernel
def _exchange(upper: Array, lower: Array, new_upper: Array, keys: Array, slots: Array) -> int:
    """Fills the new upper layer and the keys of the new lower one, and returns the number of those keys.

    Two bits lead from a state of the upper layer to one of four grandchildren, whichever bit is read first.
    So after the lower unit's bit, two grandchildren remain. That pair is the key of the state's new child.
    """
    slot_bits = slot_bits_for(2 * len(upper))
    keys[0] = 0
    count = 1
    for state in range(1, len(upper)):
        for bit in range(2):
            if_0, if_1 = lower[upper[state, 0], bit], lower[upper[state, 1], bit]
            if if_0 or if_1:
                child = intern(key_of(if_1, if_0), keys, count, 1, slots, slot_bits)
                count += child == count
                new_upper[state, bit] = child
    return count


def _layers(automaton: Automaton) -> list[Array]:
    layers = []
    for (begin, end), (first_below, _) in pairwise(automaton.levels.tolist()):
        layer = np.zeros((1 + end - begin, 2), np.int32)
        layer[1:] = np.maximum(automaton.edges[begin:end] - (first_below - 1), 0)
        layers.append(layer)
    return layers


def _automaton(layers: list[Array]) -> Automaton:
    widths = [*(len(layer) - 1 for layer in layers), 1]
    levels = list(pairwise(accumulate(widths, initial=1)))
    edges = np.zeros((levels[-1][1], 2), np.int32)
    for layer, (begin, end) in zip(layers, levels, strict=False):
        edges[begin:end] = np.where(layer[1:], layer[1:] + (end - 1), 0)
    return Automaton(edges, np.array(levels), 1)
