"""Predicts how many states a sweep has at each level, which is after each unit that it reads.

A *track* is a run of lines that cross a level between the same two units. If tracks were independent, their
states would multiply. But they share units, and there can be no more states than ways to mark the units that
are still in play. The model blends the logarithms of those two bounds. It is within about 3x on the fifty
boards that it was fitted to, but far too high for full boards with short lines.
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
    """At each level, one player's states, and the pairs of states. A line is its units, in rising order."""
    tracks = Counter(ends for line in lines for ends in pairwise(line))
    earliest = {after: before for before, after in sorted(tracks, reverse=True)}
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
