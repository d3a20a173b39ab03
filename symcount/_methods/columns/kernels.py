"""The steps of a sweep. Each takes a batch of bands, as `states` lays them out.

numbers[state, digit]    for games and odds: a wide number for each state, the least digit first
parents[state]           for positions: a bit for each slot whose top mark can have been the last move
"""

from typing import Any, NamedTuple

import numpy as np

from symcount._methods.columns.states import Moves
from symcount._runtime.kernels import borrowing, inlined, prefetch
from symcount._runtime.tasks import Array
from symcount._runtime.vectors import LANES, fitted, load, loader, store

PART_BITS, PARTS = 32, 3  # a digit is multiplied in two parts, and a sum is kept in three
_PART = (1 << PART_BITS) - 1

two, four = loader(2), loader(4)


class Step(NamedTuple):
    """To one ply's numbers."""

    mover: int
    digits: int
    bits: int  # in a digit, which may have one more
    is_scaled: bool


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
    """A number is the sum of its parents', times the factor for its open columns."""
    mover, digits = step.mover, step.digits
    for band in bands:
        begin, end = right.first[mover, band.right], right.first[mover, band.right + band.rights]
        parent, child, size = right.parent[begin:end], right.child[begin:end], band.rights * digits
        row, factor, known = scratch[0, 1 : size + 1], scratch[1, :size], -1
        for i in range(band.lefts):
            for j in range(size):
                row[j] = 0
            first, last = left.first[mover, band.left + i], left.first[mover, band.left + i + 1]
            for move in range(first, last):
                source = before[band.left_parents * digits + left.parent[move] * size :]
                ahead = band.left_parents * digits + left.parent[min(move + 1, len(left.parent) - 1)] * size
                _add_row(row, source, before, ahead)
            at = (band.right_parents + i * band.parent_rights) * digits
            for line in range(band.parent_rights * digits, 2 * band.parent_rights * digits, 8):
                prefetch(before, at + line)
            _add_picked(row, before[at:], child, parent, digits)
            if step.is_scaled:
                if left_open[band.left + i] != known:
                    known = left_open[band.left + i]
                    for j in range(band.rights):
                        factor[j * digits : (j + 1) * digits] = factors[known + right_open[band.right + j]]
                for j in range(size):
                    row[j] *= factor[j]
            _carry(numbers[band.at * digits + i * size :][:size], scratch[0], step.bits)


@inlined
def _add_row(row: Array, source: Array, table: Array, ahead: int) -> None:
    """Meanwhile, the next row to be added comes from memory. Up to 7 more words are added, and not used."""
    for j in range(0, len(row), LANES):
        prefetch(table, ahead + j)
        store(row, j, load(row, j) + load(source, j))


@inlined
def _add_picked(row: Array, source: Array, child: Array, parent: Array, digits: int) -> None:
    for digit in range(0, digits - 1, 2):
        for move in range(len(child)):
            at = child[move] * digits + digit
            store(row, at, two(row, at) + two(source, parent[move] * digits + digit))
    for move in range(len(child) if digits % 2 else 0):
        row[np.uint64((child[move] + 1) * digits - 1)] += source[np.uint64((parent[move] + 1) * digits - 1)]


@inlined
def _carry(out: Array, sums: Array, bits: int) -> None:
    """From a 0 and then the sums. A number's last digit has no carry, so the whole row is carried as one."""
    for again in range((62 - bits) // bits + 1):
        for j in range(len(out) if again else 0):
            sums[j + 1] = out[j]
        for j in range(len(out)):
            out[j] = (sums[j + 1] & (1 << bits) - 1) + np.int64(np.uint64(sums[j]) >> np.uint64(bits))


@borrowing
def add_a_digit(numbers: Array, states: int, digits: int) -> None:
    for state in range(states - 1, -1, -1):
        numbers[state * (digits + 1) + digits] = 0
        for digit in range(digits - 1, -1, -1):
            numbers[state * (digits + 1) + digit] = numbers[state * digits + digit]


@borrowing
def sum_products(
    sums: Array,
    parts: Array,
    digits: int,
    boards: Array,
    bands: Array,
    left_open: Array,
    right_open: Array,
    run: int,
) -> None:
    """Adds number x boards to sums[0], and that x open columns to sums[1]. `parts` are the digits' halves.

    Each is [digit of the boards, part of the sum, part of the number]. Parts go by fours, so the last two
    may be the next number's, whose sums are of no use. The products of `run` states fit a word.
    """
    for place in range(len(boards)):
        for band in bands:
            for i in range(band.owned_lefts):
                counts = boards[place, band.orders_at + i * band.orders_step :][: band.owned_rights]
                for first in range(0, len(counts), run):
                    some, moves = counts[first : first + run], right_open[band.right + first :]
                    for part in range(0, 2 * digits, 4):
                        row = parts[2 * digits * (band.at + i * band.rights + first) + part :]
                        total = onward = four(sums, 0) & 0
                        for j in range(len(some)):
                            # No mask drops a bit. They tell LLVM that these are products of 32-bit numbers.
                            number = fitted(four(row, 2 * digits * j), sums) & _PART
                            total = total + number * (some[j] & _PART)
                            onward = onward + number * (
                                some[j] * (left_open[band.left + i] + moves[j]) & _PART
                            )
                        _add_parts(sums[0, place], part, total)
                        _add_parts(sums[1, place], part, onward)


@inlined
def _add_parts(sums: Array, at: int, total: Any) -> None:
    middle, high = at + sums.shape[1], at + 2 * sums.shape[1]
    low = four(sums, at) + (total & _PART)
    carried = four(sums, middle) + (total >> PART_BITS) + (low >> PART_BITS)
    store(sums, at, low & _PART)
    store(sums, middle, carried & _PART)
    store(sums, high, four(sums, high) + (carried >> PART_BITS))


@borrowing
def find_parents(parents: Array, before: Array, bands: Array, left: Moves, right: Moves, mover: int) -> None:
    """A state can be reached if it has a parent that can."""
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
    """sums[tally] gains the boards, their threats, and those with an odd number of threats."""
    for tally in range(len(boards)):
        total = threats = odd = 0
        for band in bands:
            others = right_threats[band.right : band.right + band.owned_rights]
            for i in range(band.owned_lefts):
                row, own = boards[tally, band.orders_at + i * band.orders_step :], left_threats[band.left + i]
                for j in range(len(others)):
                    total += row[j]
                    threats += row[j] * (own + others[j])
                    odd += row[j] * (own + others[j] & 1)
        sums[tally, 0] += total
        sums[tally, 1] += threats
        sums[tally, 2] += odd
