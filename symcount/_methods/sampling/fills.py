"""Fills: tosses a coin for every empty cell, and counts who has a line."""

from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate
from math import comb
from typing import NamedTuple

import numpy as np

from symcount._arithmetic.bit_squares import transpose_squares
from symcount._errors import self_check
from symcount._methods.sampling import lanes
from symcount._methods.sampling.batches import Plan, Randomness, check_room, parts, run_batches, summed
from symcount._methods.sampling.board import FlatBoard, flat_board, marks_needed
from symcount._methods.sampling.intervals import (
    ONE,
    WORKING_DOWN,
    WORKING_UP,
    ZERO,
    Interval,
    frequency,
    rounded,
)
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.tasks import Array, stop_if_abandoned

# An outcome is 1 if X has a line, plus 2 if O has.
_OUTCOMES = _X_ONLY, _O_ONLY, _BOTH, _NEITHER = 1, 2, 3, 0
# A batch's work is counted in operations on words, each of which serves 64 boards.
_BATCH_WORK = 1 << 24
_WORDS_AT_ONCE = 1 << 16


class FillFigures(NamedTuple):
    x_only: Interval
    o_only: Interval
    both: Interval
    neither: Interval
    total: Interval


def fills(start: Start, p: Fraction, plan: Plan, job: Job) -> tuple[FillFigures, list[FillFigures]]:
    """The odds of all fills, and of those with each number of new X's."""
    tosses = len(start.empty)
    board = flat_board(start)
    check_room(job, 6 * 8 * _WORDS_AT_ONCE)
    work = 2 * len(board.lines.items) + 16 * lanes.rows_for(board.cells)
    batches = parts(plan.samples, lanes.LANES * parts(_BATCH_WORK, work))
    xs = board.owned[:, start.sides.index("X")]
    counts = summed(run_batches(job, plan, batches, partial(_toss_boards, board, xs, p)))
    # `counts` go by all the X's on the board. These rows go by the number of new X's, and then by outcome.
    rows = [counts[at : at + 4] for at in range(4 * start.marks.count("X"), len(counts), 4)][: tosses + 1]

    floors, ceilings = (_binomial_chances(tosses, p, way) for way in (WORKING_DOWN, WORKING_UP))
    possible = {x: outcomes for x, outcomes in enumerate(_possible_outcomes(start)) if ceilings[x]}
    seen = sum(rows[x][outcome] for x, outcomes in possible.items() for outcome in outcomes)
    self_check(seen == plan.samples, "every fill has an outcome that its marks allow")

    def chance_of(among: Sequence[int]) -> Interval:
        """The chance that the number of new X's is one of these. It needs no sample."""
        if possible.keys() <= set(among):
            return ONE
        low = reduce(WORKING_DOWN.add, (floors[x] for x in among))
        high = min(reduce(WORKING_UP.add, (ceilings[x] for x in among)), ONE.high)
        return rounded(low, low, high) if high else ZERO

    def figure(outcome: int, among: Sequence[int]) -> Interval:
        """The chance of this outcome with one of these numbers of X's. It is exact if the rules settle it."""
        allowing = [x for x in among if outcome in possible.get(x, ())]
        if not allowing:
            return ZERO
        if all(len(possible[x]) == 1 for x in allowing):
            return chance_of(allowing)
        value, low, high = frequency(sum(rows[x][outcome] for x in allowing), plan.samples, plan.confidence)
        most = chance_of(allowing).high
        return rounded(value, low, min(high, most))

    def figures(among: Sequence[int]) -> FillFigures:
        return FillFigures._make([*(figure(outcome, among) for outcome in _OUTCOMES), chance_of(among)])

    return figures(range(tosses + 1)), [figures([x]) for x in range(tosses + 1)]


def _binomial_chances(tosses: int, p: Fraction, way: Context) -> list[Decimal]:
    """For each number of X's, rounded one way throughout. As Fractions they can have 400,000 digits."""
    heads, tails = (
        list(accumulate([way.divide(*chance.as_integer_ratio())] * tosses, way.multiply, initial=Decimal(1)))
        for chance in (p, 1 - p)
    )
    return [
        way.multiply(comb(tosses, x), way.multiply(heads[x], tails[tosses - x])) for x in range(tosses + 1)
    ]


def _possible_outcomes(start: Start) -> list[set[int]]:
    """For each number of new X's, the outcomes that the numbers of marks do not rule out."""
    tosses = len(start.empty)
    x_needs, o_needs = marks_needed(start, "X"), marks_needed(start, "O")

    def may_have_line(marks: int, needed: int) -> set[int]:
        """0 for no, and 1 for yes."""
        if marks < needed:
            return {0}
        return {1} if needed == 0 or marks == tosses else {0, 1}

    return [
        {x + 2 * o for x in may_have_line(xs, x_needs) for o in may_have_line(tosses - xs, o_needs)}
        for xs in range(tosses + 1)
    ]


def _toss_boards(board: FlatBoard, xs: Array, p: Fraction, size: int, randomness: Randomness) -> list[int]:
    """For each number of X's on the full board, the fills with each outcome. `xs` are the start's X's."""
    rows = lanes.rows_for(board.cells)
    lines = np.arange(len(board.lines.starts) - 1, dtype=np.uint32)
    counts = np.zeros(4 * (board.cells + 1), np.int64)
    at_once = lanes.LANES * (_WORDS_AT_ONCE // rows)
    for done in range(0, size, at_once):
        stop_if_abandoned()
        boards = min(at_once, size - done)
        words = parts(boards, lanes.LANES)
        marks = np.zeros((rows, words), np.int64)
        marks[: board.cells][xs] = -1
        marks[board.empty] = _biased_bits(p, (len(board.empty), words), randomness)
        scratch, x_lines, o_lines = np.zeros((3, words), np.int64)
        lanes.find_lines(marks, *board.lines, lines, scratch, x_lines)
        lanes.find_lines(~marks[: board.cells], *board.lines, lines, scratch, o_lines)
        transpose_squares(marks)
        lanes.tally_fills(marks, x_lines, o_lines, boards, counts)
    return list(map(int, counts))


def _biased_bits(p: Fraction, shape: tuple[int, int], randomness: Randomness) -> Array:
    """Each bit is set with chance exactly `p`: toss a fair coin for each binary digit of p in turn, and take
    the digit at which it first shows heads."""
    bits, tossing = np.zeros(shape, np.int64), np.full(shape, -1, np.int64)
    while p and tossing.any():
        stopping = tossing & randomness.words(*shape)
        tossing ^= stopping
        p *= 2
        if p >= 1:
            bits |= stopping
            p -= 1
    return bits
