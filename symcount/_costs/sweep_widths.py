"""Predicts how many states a sweep has at each level, which is after each unit that it reads.

A *track* is a pair of units that follow each other in some lines. It crosses the levels between the two. If
the lines are (0, 3, 6) and (3, 6, 9), the track from 3 to 6 has two lines, and the other two have one each.

There are two bounds on the states at a level:
- By tracks. A track of n lines has 1 + n states for one player, and 1 + 2n for two. If the tracks that cross
  the level were independent, their states would multiply.
- By units. There are no more states than ways to mark the units that are read and still lie on an open line.

The *blend* is a smooth minimum of the logarithms of those two bounds.

The model is linear in the logarithm of the states, with the weights in `_Fit`. It is within about 3x on the
fifty boards that it was fitted to, but far too high for full boards with short lines.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import exp, hypot, log
from operator import mul
from typing import NamedTuple

from symcount._costs.sweep_order import across_levels, spans_in_play

_LARGEST_LOG = 600  # so that a width fits in a float


class _Fit(NamedTuple):
    players: int  # how many of them must avoid lines
    marks: int  # how many things a unit can hold
    # The fitted weights of the blend, of the bound by units, of the number of tracks, and of the number of
    # units that the tracks come to next.
    weights: tuple[float, float, float, float]


_ONE_PLAYER = _Fit(1, 2, (0.854, -0.02, -0.13, 0.379))
_BOTH_PLAYERS = _Fit(2, 3, (0.94, -0.056, -0.203, 0.492))
_BOTH_ON_A_FULL_BOARD = _Fit(2, 2, (1.222, -0.158, -0.344, 0.583))


def sweep_widths(lines: Sequence[Sequence[int]], units: int, full: bool) -> tuple[list[int], list[int]]:
    """Two lists by level: the states of one player, and the pairs of a state for each player.

    A line is its units, in rising order. `full` says that no cell stays empty, as in a fill.
    """
    tracks = Counter(ends for line in lines for ends in pairwise(line))
    # For each unit at which tracks end, the unit at which the longest of them begins.
    earliest = {after: before for before, after in sorted(tracks, reverse=True)}
    # At each level: the units on open lines, the tracks that cross it, and the units at which those end.
    in_play = across_levels(spans_in_play(lines), units)
    crossing = across_levels(((*ends, 1) for ends in tracks), units)
    upcoming = across_levels(((before, after, 1) for after, before in earliest.items()), units)

    def widths(players: int, marks: int, weights: Sequence[float]) -> Iterable[int]:
        spans = ((*ends, log(1 + players * count)) for ends, count in tracks.items())
        for level, by_tracks in enumerate(across_levels(spans, units)):
            by_units = in_play[level] * log(marks)
            blend = by_tracks * by_units / hypot(by_tracks, by_units) if crossing[level] else 0
            fitted = sum(map(mul, weights, (blend, by_units, crossing[level], upcoming[level])))
            yield round(exp(min(max(fitted, blend / 2), by_tracks, by_units, _LARGEST_LOG)))

    return list(widths(*_ONE_PLAYER)), list(widths(*(_BOTH_ON_A_FULL_BOARD if full else _BOTH_PLAYERS)))
