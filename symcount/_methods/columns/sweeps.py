"""Counts one piece, ply by ply, with the tables of two plies in memory at a time."""

from collections import Counter
from collections.abc import Callable
from operator import mul

import numpy as np

from symcount._errors import self_check
from symcount._methods.columns.bands import PlyBands
from symcount._methods.columns.census import COUNT_BITS, count_digits, most_orders
from symcount._methods.columns.circuit import Circuit
from symcount._methods.columns.halves import SIDE, Half, half_of
from symcount._methods.columns.kernels import (
    LIMB_BITS,
    SUM_LIMBS,
    Step,
    add_a_digit,
    add_parents,
    find_parents,
    sum_boards,
    sum_products,
)
from symcount._methods.columns.orders import CircuitCounter
from symcount._methods.columns.pieces import StemPiece
from symcount._methods.columns.walks import WalkCounter
from symcount._methods.columns.weights import Weights
from symcount._methods.columns.words import TAKEN, WordBoard
from symcount._runtime.tasks import Result, stop_if_abandoned
from symcount._runtime.vectors import LANES

NewCounter = Callable[[WordBoard, Half, Half, int], CircuitCounter | WalkCounter]


def sweep_numbers(board: WordBoard, weights: Weights, new_counter: NewCounter, piece: StemPiece) -> Result:
    """For each ply from 1: the line-free sequences (or their chance), and the moves from them."""
    left, right, layout = _prepare(board, piece)
    counter = new_counter(board, left, right, layout.orders_room)
    open_columns = left.open_columns, right.open_columns
    bits, digits = weights.digit_bits, weights.digits
    factors = np.array(weights.factors)
    largest_product = min(most_orders(board), 1 << COUNT_BITS) * board.width << LIMB_BITS
    states_in_a_sum = (1 << 63) // largest_product

    # A ply's numbers are widened to the digits of the next ply's. The kernels read a little past the end.
    table_size = max(map(mul, layout.by_ply, [*digits[1:], digits[-1]])) + LANES
    tables = np.empty((2, table_size), np.int64)
    at_start = weights.factors[0][board.open_columns]
    tables[0, : digits[0]] = [(at_start >> i * bits) & ((1 << bits) - 1) for i in range(digits[0])]
    scratch = np.zeros((2, right.grades.size.max() * digits[-1] + 1 + LANES), np.int64)
    sums = np.zeros((board.depth + 1, 2, count_digits(board), SUM_LIMBS, 2 * digits[-1] + 2), np.int64)

    for ply in range(1, board.depth + 1):
        step = Step(
            mover=(ply - 1) % 2, digits=digits[ply], bits=bits, is_scaled=bool((factors[ply] != 1).any())
        )
        numbers, before = tables[ply % 2], tables[(ply - 1) % 2]
        for had in range(digits[ply - 1], digits[ply]):
            add_a_digit(before, layout.by_ply[ply - 1], had)
        for bands in layout.batches(ply):
            stop_if_abandoned()
            add_parents(
                numbers, before, bands, left.moves, right.moves, *open_columns, factors[ply], step, scratch
            )
            boards = counter.boards(bands)
            limbs = numbers.view(np.int32)
            sum_products(sums[ply], limbs, step.digits, boards, bands, *open_columns, states_in_a_sum)
        sums[ply, ..., 2 * step.digits :] = 0  # what hung over into the next state's number

    # Each figure is spread over the last three axes of `sums` (see `sum_products`). Join its parts in Python.
    place_values = [
        1 << (count_digit * COUNT_BITS + sum_limb * LIMB_BITS + limb // 2 * bits + limb % 2 * LIMB_BITS)
        for count_digit, sum_limb, limb in np.ndindex(sums.shape[2:])
    ]
    return Result(
        list(sums[1:].reshape(-1, len(place_values)).astype(object) @ np.array(place_values, object))
    )


def sweep_positions(board: WordBoard, plain: Circuit, mirrored: Circuit, piece: StemPiece) -> Result:
    """For each ply from 1: the line-free positions, all those without a vertical line, and the *threats*,
    which are the moves from line-free positions that make a vertical line.

    A *palindrome* is a position that is its own mirror image. If the `mirrored` circuit looks for those, each
    counts twice, as in Burnside's sum.
    """
    left, right, layout = _prepare(board, piece)
    # A palindrome's columns come in equal pairs, except for the middle one, and so do their stems.
    may_have_palindromes = sum(columns % 2 for columns in Counter(piece.stems).values()) <= 1
    counter = CircuitCounter(
        mirrored if may_have_palindromes else plain, board, left, right, layout.orders_room
    )
    tables = np.ones((2, piece.widest_ply + SIDE), np.uint16)  # a tile may read past the last state
    figures = []
    for ply in range(1, board.depth + 1):
        mover = (ply - 1) % 2
        parents = tables[ply % 2]
        # A row for each tally of `position_circuit`. The columns are its boards, their threats, and its
        # boards with an odd number of threats.
        sums = np.zeros((4, 3), np.int64)
        for bands in layout.batches(ply):
            stop_if_abandoned()
            find_parents(parents, tables[mover], bands, left.moves, right.moves, mover)
            boards = counter.boards(bands, parents)
            sum_boards(sums, boards, bands, left.threats[ply % 2], right.threats[ply % 2])
        line_free, any_kind, line_free_palindromes, palindromes = sums[:, 0].tolist()
        threats = int(sums[0, 1])
        # Only a move in the middle column keeps a palindrome one. Its other threats come in pairs, so it has
        # a threat in the middle just if it has an odd number.
        middle_threats = int(sums[2, 2])
        figures += [line_free + line_free_palindromes, any_kind + palindromes, threats + middle_threats]
    return Result(figures)


def _prepare(board: WordBoard, piece: StemPiece) -> tuple[Half, Half, PlyBands]:
    # Each stem gets as its slot a column of the board whose base is as high as its own.
    base_heights = [stem.count(TAKEN) for stem in piece.left + piece.right]
    rank_by_height = np.argsort(np.argsort(base_heights))
    slots = np.argsort(list(map(len, board.bases)))[rank_by_height]
    left = half_of(board, piece.left, slots[: len(piece.left)])
    right = half_of(board, piece.right, slots[len(piece.left) :])
    layout = PlyBands(left.grades, right.grades, board.depth)
    listed = sum(layout.by_ply), max(layout.by_ply)
    self_check(listed == (piece.states, piece.widest_ply), "a piece lists as many states as its census found")
    return left, right, layout
