"""The steps of a sweep. Each takes a batch of bands, as `bands.py` lays them out.

A ply's table holds one of these for each state:

    numbers[digit, state]    for games and odds: a wide number (see `weights.py`), the least digit first
    parents[state]           for positions: a bit for each slot whose top mark can have been the last move

A digit is a uint64. For multiplying, it is read as two *limbs* of 32 bits.
"""

from typing import Any

import numpy as np

from symcount._methods.columns.halves import SIDE, Moves
from symcount._runtime.kernels import borrowing, prefetch, subroutine
from symcount._runtime.tasks import Array
from symcount._runtime.vectors import LANES, fitted, load, loader, store

STRETCH = 16  # a row is added so many entries at a time, so a table needs this much margin
_LINE = 8  # the digits in a cache line

LIMB_BITS = 32
SUM_LIMBS = 3  # a sum of products is kept in so many
_LIMB = (1 << LIMB_BITS) - 1

load_stretch = loader(STRETCH)


@borrowing
def add_parents(digits: Array, before: Array, bands: Array, left: Moves, right: Moves, mover: int) -> None:
    """Writes one digit of each of the bands' numbers: the sum of its parents' digits in the table `before`.

    A row's last stretch hangs over into the next row, which is written after it.
    """
    firsts = left.first[mover]
    for band in bands:
        begin, end = right.first[mover, band.right], right.first[mover, band.right + band.rights]
        parent, child = right.parent[begin:end], right.child[begin:end]
        size, block, parent_size = band.rights, before[band.left_parents :], band.parent_rights
        for i in range(band.lefts):
            row, picked = digits[band.at + i * size :], before[band.right_parents + i * parent_size :]
            first, last = np.int64(firsts[band.left + i]), np.int64(firsts[band.left + i + 1])
            # The moves in the left half add whole rows.
            for j in range(0, size, STRETCH):
                total = load_stretch(row, j) & 0
                for move in range(first, last):
                    total = total + load_stretch(block, left.parent[np.uint64(move)] * size + j)
                store(row, j, total)
            # The moves in the right half pick entries from one row. That needs no new memory, so meanwhile
            # it fetches what the next row will write, and most of what it will read.
            one, other = left.parent[last] * size, left.parent[last + 1] * size
            in_whole_lines = len(child) - len(child) % _LINE
            for at in range(0, in_whole_lines, _LINE):
                prefetch(row, size + at)
                prefetch(picked, parent_size + at)
                prefetch(block, one + at)
                prefetch(block, other + at)
                for offset in range(_LINE):
                    row[child[np.uint64(at + offset)]] += picked[parent[np.uint64(at + offset)]]
            for at in range(in_whole_lines, len(child)):
                row[child[np.uint64(at)]] += picked[parent[np.uint64(at)]]


@borrowing
def scale(
    digits: Array, bands: Array, left_open: Array, right_open: Array, factors: Array, row_factors: Array
) -> None:
    """Multiplies digits[digit, state] by the factor for the state's open columns."""
    for band in bands:
        factors_are_for = -1  # so many open columns on the left
        for i in range(band.lefts):
            if left_open[band.left + i] != factors_are_for:
                factors_are_for = left_open[band.left + i]
                for j in range(band.rights):
                    row_factors[j] = factors[factors_are_for + right_open[band.right + j]]
            for digit in range(len(digits)):
                row = digits[digit, band.at + i * band.rights :]
                for j in range(band.rights):
                    row[j] *= row_factors[j]


@borrowing
def carry(digits: Array, next_digits: Array, bits: int) -> None:
    """Moves each digit's excess to the next."""
    for state in range(len(digits)):
        next_digits[state] += digits[state] >> np.uint64(bits)
        digits[state] &= np.uint64((1 << bits) - 1)


@borrowing
def bits_in_use(digits: Array) -> Any:
    """Their OR, which is as long as the largest of them, and quicker to find."""
    bits = np.uint64(0)
    for state in range(len(digits)):
        bits |= digits[state]
    return bits


@borrowing
def sum_products(
    sums: Array,
    digits: Array,
    boards: Array,
    bands: Array,
    left_open: Array,
    right_open: Array,
    most_in_a_sum: int,
) -> None:
    """For each owned state, multiplies one digit of its number by one digit of its line-free `boards`. It
    adds that product to sums[0], and the product x the state's open columns to sums[1].

        sums[0 or 1, limb of the digit, limb of the sum, lane]

    Rows are taken in whole tiles, since `boards` is 0 past their ends. `most_in_a_sum` products fit an int64.
    """
    low = high = onward_low = onward_high = zero = load(sums, 0) & 0
    products = 0
    for band in bands:
        for i in range(band.owned_lefts):
            row, counts = band.at + i * band.rights, band.orders_at + i * band.orders_step
            open_on_left, right = left_open[band.left + i], band.right
            for j in range(0, band.owned_rights, SIDE):
                count = load(boards, counts + j)
                moves = count * (load(right_open, right + j) + open_on_left)
                # No mask but the first two drops a bit. The others tell LLVM that these are 32-bit numbers.
                digit = load(digits, row + j)
                low_limb, high_limb = digit & _LIMB, (digit >> LIMB_BITS) & _LIMB
                count, moves = fitted(count, sums) & _LIMB, fitted(moves, sums) & _LIMB
                low, high = low + low_limb * count, high + high_limb * count
                onward_low, onward_high = onward_low + low_limb * moves, onward_high + high_limb * moves
                products += 1
                if products == most_in_a_sum:
                    _add_to_limbs(sums, (low, high, onward_low, onward_high))
                    low = high = onward_low = onward_high = zero
                    products = 0
    _add_to_limbs(sums, (low, high, onward_low, onward_high))


@subroutine
def _add_to_limbs(sums: Array, totals: Any) -> None:
    """Adds each vector of totals to a vector of sums, which have three limbs, one above another."""
    at = 0
    for total in totals:
        low = load(sums, at) + (total & _LIMB)
        middle = load(sums, at + LANES) + (total >> LIMB_BITS) + (low >> LIMB_BITS)
        store(sums, at, low & _LIMB)
        store(sums, at + LANES, middle & _LIMB)
        store(sums, at + 2 * LANES, load(sums, at + 2 * LANES) + (middle >> LIMB_BITS))
        at += SUM_LIMBS * LANES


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
