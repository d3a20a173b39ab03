"""The steps of a sweep. Each takes a batch of bands, as `bands.py` lays them out.

A ply's table holds one of these for each state:

    numbers[state, digit]    for games and odds: a wide number (see `weights.py`), the least digit first
    parents[state]           for positions: a bit for each slot whose top mark can have been the last move

A digit is an int64. For multiplying, it is read as two *limbs* of 32 bits.
"""

from typing import Any, NamedTuple

import numpy as np

from symcount._methods.columns.halves import Moves
from symcount._runtime.kernels import borrowing, inlined, prefetch
from symcount._runtime.tasks import Array
from symcount._runtime.vectors import LANES, fitted, load, loader, store

LIMB_BITS = 32
SUM_LIMBS = 3  # a sum of products is kept in so many
_LIMB = (1 << LIMB_BITS) - 1

load_two, load_four = loader(2), loader(4)


class Step(NamedTuple):
    """What `add_parents` must know to go from one ply to the next."""

    mover: int
    digits: int  # in a number
    bits: int  # in a digit, as `Weights.digit_bits`
    is_scaled: bool  # whether any factor is not 1


@borrowing
def add_parents(
    numbers: Array,
    before: Array,
    bands: Array,
    left: Moves,
    right: Moves,
    left_open: Array,
    right_open: Array,
    factors: Array,
    step: Step,
    scratch: Array,
) -> None:
    """Writes the bands' `numbers`. Each is the sum of its parents' in the table `before`, times the factor
    for its open columns. One row is worked out at a time:

        scratch[0]    | 0 | the row's digits, before their carries ...
        scratch[1]    | the factor for each of those digits ...
    """
    mover, digits = step.mover, step.digits
    for band in bands:
        begin, end = right.first[mover, band.right], right.first[mover, band.right + band.rights]
        parent, child = right.parent[begin:end], right.child[begin:end]
        size = band.rights * digits
        row, factor = scratch[0, 1 : size + 1], scratch[1, :size]
        factors_are_for = -1  # so many open columns on the left
        for i in range(band.lefts):
            for j in range(size):
                row[j] = 0
            # The moves in the left half.
            first, last = left.first[mover, band.left + i], left.first[mover, band.left + i + 1]
            for move in range(first, last):
                source = before[band.left_parents * digits + left.parent[move] * size :]
                ahead = band.left_parents * digits + left.parent[min(move + 1, len(left.parent) - 1)] * size
                _add_row(row, source, before, ahead)
            # The moves in the right half, while the next row's parents come from memory.
            at = (band.right_parents + i * band.parent_rights) * digits
            for line in range(band.parent_rights * digits, 2 * band.parent_rights * digits, 8):
                prefetch(before, at + line)
            _add_picked(row, before[at:], child, parent, digits)
            if step.is_scaled:
                open_on_left = left_open[band.left + i]
                if open_on_left != factors_are_for:
                    factors_are_for = open_on_left
                    for j in range(band.rights):
                        open_columns = open_on_left + right_open[band.right + j]
                        factor[j * digits : (j + 1) * digits] = factors[open_columns]
                for j in range(size):
                    row[j] *= factor[j]
            _carry(numbers[band.at * digits + i * size :][:size], scratch[0], step.bits)


@inlined
def _add_row(row: Array, source: Array, table: Array, ahead: int) -> None:
    """Meanwhile it fetches the row `ahead`. Up to 7 digits past the end are added, and not used."""
    for j in range(0, len(row), LANES):
        prefetch(table, ahead + j)
        store(row, j, load(row, j) + load(source, j))


@inlined
def _add_picked(row: Array, source: Array, child: Array, parent: Array, digits: int) -> None:
    """Adds each parent's number to its child's, two digits at a time, and then any odd digit."""
    for digit in range(0, digits - 1, 2):
        for move in range(len(child)):
            at = child[move] * digits + digit
            store(row, at, load_two(row, at) + load_two(source, parent[move] * digits + digit))
    for move in range(len(child) if digits % 2 else 0):
        row[np.uint64((child[move] + 1) * digits - 1)] += source[np.uint64((parent[move] + 1) * digits - 1)]


@inlined
def _carry(out: Array, sums: Array, bits: int) -> None:
    """Moves each digit's excess to the next. `sums` has a 0 in front of the row.

    A number's last digit never has an excess, so the whole row is carried as if it were one number. One pass
    is enough, unless the digits are very short.
    """
    for again in range((62 - bits) // bits + 1):
        for j in range(len(out) if again else 0):
            sums[j + 1] = out[j]
        for j in range(len(out)):
            out[j] = (sums[j + 1] & ((1 << bits) - 1)) + np.int64(np.uint64(sums[j]) >> np.uint64(bits))


@borrowing
def add_a_digit(numbers: Array, states: int, digits: int) -> None:
    """Widens every number by one digit, in place."""
    for state in range(states - 1, -1, -1):
        numbers[state * (digits + 1) + digits] = 0
        for digit in range(digits - 1, -1, -1):
            numbers[state * (digits + 1) + digit] = numbers[state * digits + digit]


@borrowing
def sum_products(
    sums: Array,
    limbs: Array,
    digits: int,
    boards: Array,
    bands: Array,
    left_open: Array,
    right_open: Array,
    states_in_a_sum: int,
) -> None:
    """For each owned state, adds its number x its line-free `boards` to sums[0], and that product x its open
    columns to sums[1]. `limbs` are the ply's numbers.

        sums[0 or 1, digit of the boards, limb of the sum, limb of the number]

    A number's limbs are taken four at a time, so the last two may be the next number's. The caller drops
    their sums. The products of `states_in_a_sum` states fit an int64.
    """
    for digit in range(len(boards)):
        for band in bands:
            for i in range(band.owned_lefts):
                counts = boards[digit, band.orders_at + i * band.orders_step :][: band.owned_rights]
                for first in range(0, len(counts), states_in_a_sum):
                    some = counts[first : first + states_in_a_sum]
                    open_on_right = right_open[band.right + first :]
                    for limb in range(0, 2 * digits, 4):
                        row = limbs[2 * digits * (band.at + i * band.rights + first) + limb :]
                        total = onward = load_four(sums, 0) & 0
                        for j in range(len(some)):
                            # No mask drops a bit. They tell LLVM that these are products of 32-bit numbers.
                            number = fitted(load_four(row, 2 * digits * j), sums) & _LIMB
                            total = total + number * (some[j] & _LIMB)
                            moves = some[j] * (left_open[band.left + i] + open_on_right[j])
                            onward = onward + number * (moves & _LIMB)
                        _add_to_limbs(sums[0, digit], limb, total)
                        _add_to_limbs(sums[1, digit], limb, onward)


@inlined
def _add_to_limbs(sums: Array, at: int, total: Any) -> None:
    """Adds four totals to four sums, each of which has three limbs, one above another."""
    middle, high = at + sums.shape[1], at + 2 * sums.shape[1]
    low = load_four(sums, at) + (total & _LIMB)
    carried = load_four(sums, middle) + (total >> LIMB_BITS) + (low >> LIMB_BITS)
    store(sums, at, low & _LIMB)
    store(sums, middle, carried & _LIMB)
    store(sums, high, load_four(sums, high) + (carried >> LIMB_BITS))


@borrowing
def find_parents(parents: Array, before: Array, bands: Array, left: Moves, right: Moves, mover: int) -> None:
    """Writes the bands' `parents`. A parent counts only if play reaches it: if it has a parent itself."""
    for band in bands:
        begin, end = right.first[mover, band.right], right.first[mover, band.right + band.rights]
        parent, child, columns = right.parent[begin:end], right.child[begin:end], right.column[begin:end]
        for i in range(band.lefts):
            row = parents[band.at + i * band.rights :][: band.rights]
            for j in range(len(row)):
                row[j] = 0
            for move in range(left.first[mover, band.left + i], left.first[mover, band.left + i + 1]):
                source = before[band.left_parents + left.parent[move] * band.rights :]
                column = left.column[move]
                for j in range(len(row)):
                    row[j] |= column * (source[j] != 0)
            source = before[band.right_parents + i * band.parent_rights :]
            for move in range(len(child)):
                row[child[move]] |= columns[move] * (source[parent[move]] != 0)


@borrowing
def sum_boards(sums: Array, boards: Array, bands: Array, left_threats: Array, right_threats: Array) -> None:
    """Adds to sums[tally] the boards, their threats, and the boards with an odd number of threats."""
    for tally in range(len(boards)):
        total = threats = odd = 0
        for band in bands:
            others = right_threats[band.right : band.right + band.owned_rights]
            for i in range(band.owned_lefts):
                row = boards[tally, band.orders_at + i * band.orders_step :]
                own = left_threats[band.left + i]
                for j in range(len(others)):
                    total += row[j]
                    threats += row[j] * (own + others[j])
                    odd += row[j] * ((own + others[j]) & 1)
        sums[tally, 0] += total
        sums[tally, 1] += threats
        sums[tally, 2] += odd
