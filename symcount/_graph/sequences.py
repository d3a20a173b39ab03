"""Counts the move sequences in a graph, or finds their odds under random play, a ply at a time.

The *weight* of a class is the number of sequences of this length that end on any of its boards. Each of those
boards has the moves of the least one, up to symmetry, so the whole weight flows along each of that board's
moves. For odds, a weight is a chance times a common denominator, and is shared equally among the moves.

Weights can be of any size. Each is a row of digits of 30 bits, least first, so that neither the product of
two digits nor a sum over all the moves of a graph can overflow a word.

These names recur:

    live      the classes that sequences of this length reach. `weights` has a row for each
    degree    a class's number of moves
    slots     for each class, 1 + its row in the next ply's weights, or 0. It is all zeros between plies
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np

from symcount._errors import self_check
from symcount._graph.rules import UNFINISHED
from symcount._graph.search import Graph
from symcount._graph.work import Work
from symcount._runtime.tasks import Array

_DIGIT_BITS = 30
_DIGIT_MASK = (1 << _DIGIT_BITS) - 1

Row = dict[int | None, Any]


def sequences_by_ply(graph: Graph, work: Work, odds: bool) -> Iterator[Row]:
    """For each ply, by outcome, the sequences of that length. It ends when they all have."""
    work.need(8 * graph.classes, "counting the games")
    slots = np.zeros(graph.classes, np.int32)
    live = np.zeros(1, np.int32)
    weights = np.ones((1, 1), np.int64)
    denominator = 1
    while True:
        row = sums_by_outcome(graph.outcomes[live], weights)
        yield {outcome: Fraction(weight, denominator) for outcome, weight in row.items()} if odds else row
        if None not in row:
            return
        degrees = np.flatnonzero(np.bincount(graph.offsets[live + 1] - graph.offsets[live])).tolist()
        if odds:
            growth = lcm(*filter(None, degrees))
            shares = {degree: growth // degree for degree in degrees if degree}
            denominator *= growth
        else:
            growth = max(degrees)
            shares = dict.fromkeys(degrees, 1)
        live, weights = _after_a_ply(graph, work, slots, live, weights, shares, bound=row[None] * growth)


def _after_a_ply(
    graph: Graph, work: Work, slots: Array, live: Array, weights: Array, shares: dict[int, int], bound: int
) -> tuple[Array, Array]:
    """Each move from a board with d moves carries `shares[d]` times its weight.

    No weight will pass `bound`.
    """
    factors = np.zeros((max(shares) + 1, _digits_in(max(shares.values()))), np.int64)
    for degree, share in shares.items():
        factors[degree] = [share >> place * _DIGIT_BITS & _DIGIT_MASK for place in range(factors.shape[1])]
    moves_each = len(graph.targets) // graph.classes + 1

    reached = np.empty(graph.classes, np.int32)
    count = 0
    for rows in work.parts("following the moves", len(live)):
        steps = len(live[rows]) * moves_each
        count = work.run(
            _list_targets, steps, live[rows], graph.offsets, graph.targets, slots, reached, count
        )
    reached = reached[:count].copy()

    digits = _digits_in(bound)
    work.need(8 * graph.classes + weights.nbytes + 8 * count * (digits + 4), "counting the games")
    sums = np.zeros((count, digits), np.int64)
    share_digits = np.zeros(weights.shape[1] + factors.shape[1] + digits, np.int64)
    for rows in work.parts("adding up the games", len(live)):
        steps = len(live[rows]) * (moves_each + factors.shape[1]) * digits
        work.run(
            _send_weights,
            steps,
            live[rows],
            weights[rows],
            factors,
            graph.offsets,
            graph.targets,
            slots,
            sums,
            share_digits,
        )
    self_check(work.run(_carry, sums.size, sums) == 0, "the weights fit in their digits")
    slots[reached] = 0
    return reached, sums


def _digits_in(number: int) -> int:
    return number.bit_length() // _DIGIT_BITS + 1


def sums_by_outcome(outcomes: Array, weights: Array) -> Row:
    """The sum of the rows of digits for each outcome, with None for the unfinished."""
    finished = np.flatnonzero(outcomes != UNFINISHED)
    distinct, groups = np.unique(outcomes[finished], return_inverse=True)
    sums = np.zeros((len(distinct), weights.shape[1]), np.int64)
    np.add.at(sums, groups, weights[finished].astype(np.int64))
    row: Row = dict(zip(distinct.tolist(), map(_number_of, sums), strict=True))
    if len(finished) < len(outcomes):
        row[None] = _number_of(np.einsum("ij->j", weights, dtype=np.int64)) - sum(row.values())
    return row


def _number_of(digits: Array) -> int:
    return sum(digit << place * _DIGIT_BITS for place, digit in enumerate(digits.tolist()))


def _list_targets(
    live: Array, offsets: Array, targets: Array, slots: Array, reached: Array, count: int
) -> int:
    """Adds the classes that these lead to. `slots` holds the place of each in `reached`, plus 1."""
    for source in live:
        for move in range(offsets[source], offsets[source + 1]):
            if slots[targets[move]] == 0:
                reached[count] = targets[move]
                count += 1
                slots[targets[move]] = count
    return count


def _send_weights(
    live: Array,
    weights: Array,
    factors: Array,
    offsets: Array,
    targets: Array,
    slots: Array,
    sums: Array,
    share: Array,
) -> None:
    for row in range(len(live)):
        first = offsets[live[row]]
        end = offsets[live[row] + 1]
        # Long multiplication: share = weights[row] * factors[the number of moves]
        for place in range(len(share)):
            share[place] = 0
        for shift in range(factors.shape[1]):
            carry = 0
            for place in range(weights.shape[1]):
                carry += share[shift + place] + weights[row, place] * factors[end - first, shift]
                share[shift + place] = carry & _DIGIT_MASK
                carry >>= _DIGIT_BITS
            share[shift + weights.shape[1]] = carry
        for move in range(first, end):
            slot = slots[targets[move]] - 1
            for place in range(sums.shape[1]):
                sums[slot, place] += share[place]


def _carry(sums: Array) -> int:
    """Turns sums of digits into digits, and gives what did not fit."""
    lost = 0
    for row in range(sums.shape[0]):
        carry = 0
        for place in range(sums.shape[1]):
            carry += sums[row, place]
            sums[row, place] = carry & _DIGIT_MASK
            carry >>= _DIGIT_BITS
        lost |= carry
    return lost
