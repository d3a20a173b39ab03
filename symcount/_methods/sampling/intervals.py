"""Figures with their confidence intervals. They are Decimals, since a count can overflow a float."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from functools import lru_cache
from math import expm1, log, log1p, sqrt
from statistics import NormalDist
from typing import NamedTuple


def _context(digits: int, rounding: str) -> Context:
    """Spelt out in full, so that no setting of the caller's changes an estimate."""
    return Context(digits, rounding, MIN_EMIN, MAX_EMAX, capitals=1, clamp=0, flags=[], traps=[])


# For arithmetic.
WORKING = _context(40, ROUND_HALF_EVEN)
WORKING_DOWN = _context(40, ROUND_FLOOR)
WORKING_UP = _context(40, ROUND_CEILING)
# For the figures that are reported.
_NEAREST = _context(15, ROUND_HALF_EVEN)
_DOWN = _context(15, ROUND_FLOOR)
_UP = _context(15, ROUND_CEILING)


class Interval(NamedTuple):
    value: Decimal
    low: Decimal
    high: Decimal


class Sequences(NamedTuple):
    """Games or odds. The lists have a figure for each depth; `reached` is `by_line` plus `line_free`."""

    by_line: list[dict[str | None, Interval]]  # the games that a line ends, by their winner
    line_free: list[Interval]
    reached: list[Interval]
    wins: dict[str | None, Interval]  # by a line, at any depth
    total: Interval
    too_thin_from: int | None = None  # a depth, if the sample says too little about the total


def point_interval(count: int) -> Interval:
    return Interval(*[Decimal(count)] * 3)


ZERO, ONE = point_interval(0), point_interval(1)


def rounded(value: Decimal, low: Decimal, high: Decimal) -> Interval:
    """To the digits that are reported. The ends go outward, and always hold the value."""
    return Interval(_NEAREST.plus(value), _DOWN.plus(min(low, value)), _UP.plus(max(high, value)))


def normal_quantile(confidence: float) -> float:
    return -NormalDist().inv_cdf((1 - confidence) / 2)


def student_quantile(confidence: float, freedom: int) -> float:
    """A closed form, within 0.4% from 9 degrees of freedom on for confidences up to 0.999."""
    return sqrt(freedom * expm1(normal_quantile(confidence) ** 2 * (freedom - 1.5) / (freedom - 1) ** 2))


def most_unseen(confidence: float) -> float:
    """How often an event may be expected in a sample that does not show it: 3.7 times at 95%."""
    return -log((1 - confidence) / 2)


def frequency(hits: int, trials: int, confidence: float) -> Interval:
    """Covers the chance of a hit with at least this confidence, whatever that chance is."""
    low = _least_chance(hits, trials, confidence)
    high = WORKING.subtract(1, Decimal.from_float(_least_chance(trials - hits, trials, confidence)))
    return rounded(WORKING.divide(hits, trials), Decimal.from_float(low), high)


@lru_cache(maxsize=1024)
def _least_chance(hits: int, trials: int, confidence: float) -> float:
    """Below this chance, so many hits or more come up in at most (1 - confidence) / 2 of all samples.

    It is the likelihood-ratio bound for one hit fewer, which is never above the exact binomial bound.
    """
    tail = (1 - confidence) / 2
    if hits == 0:
        return 0.0
    if hits == 1:
        return tail / trials
    if hits == trials:
        return 1 + expm1(log(tail) / trials)
    # Bisect for the chance at which the Kullback-Leibler divergence from what was seen meets the limit.
    seen = (hits - 1) / trials
    limit = normal_quantile(confidence) ** 2 / (2 * trials)
    low, high = 0.0, seen
    while low < (chance := (low + high) / 2) < high:
        gap = seen - chance
        divergence = seen * log1p(gap / chance) + (1 - seen) * log1p(-gap / (1 - chance))
        if divergence > limit:
            low = chance
        else:
            high = chance
    return max(low, tail / trials)
