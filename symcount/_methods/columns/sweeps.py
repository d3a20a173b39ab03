"""Counts one piece, ply by ply, with the tables of two plies in memory at a time."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from symcount._errors import self_check
from symcount._methods.columns.bands import PlyBands
from symcount._methods.columns.census import COUNT_BITS, count_digits, most_orders, owned_states
from symcount._methods.columns.circuit import Circuit
from symcount._methods.columns.halves import SIDE, Half, half_of
from symcount._methods.columns.kernels import (
    LIMB_BITS,
    SUM_LIMBS,
    add_parents,
    bits_in_use,
    carry,
    find_parents,
    scale,
    sum_boards,
    sum_products,
)
from symcount._methods.columns.orders import CircuitCounter
from symcount._methods.columns.pieces import StemPiece
from symcount._methods.columns.tables import KeptTables
from symcount._methods.columns.walks import WalkCounter
from symcount._methods.columns.weights import Weights
from symcount._methods.columns.words import TAKEN, WordBoard
from symcount._runtime.tasks import Array, Result, stop_if_abandoned
from symcount._runtime.vectors import LANES

NewCounter = Callable[[WordBoard, Half, Half, int], CircuitCounter | WalkCounter]


def sweep_numbers(
    board: WordBoard, weights: Weights, new_counter: NewCounter, kept: KeptTables, piece: StemPiece
) -> Result:
    """For each ply from 1: the line-free sequences (or their chance), and the moves from them."""
    tables = kept.for_piece(piece)
    left, right, layout = _prepare(board, piece)
    counter = new_counter(board, left, right, layout.orders_room)
    open_columns = left.open_columns, right.open_columns
    bits, digits_of_a_count = weights.digit_bits, count_digits(board)
    largest_product = min(most_orders(board), 1 << COUNT_BITS) * board.width << LIMB_BITS
    most_in_a_sum = (1 << 63) // largest_product

    # Most numbers stay far below their bounds. So a table gets its next digit only when a number needs it,
    # and until then the memory for that digit is never touched.
    tables[0, 0, 0] = in_last_digits = weights.factors[0][board.open_columns]
    digits = 1
    row_factors = np.empty(right.grades.size.max(), np.uint64)
    figures = []
    for ply in range(1, board.depth + 1):
        mover = (ply - 1) % 2
        while in_last_digits >> bits:
            last, new = tables[mover, digits - 1 : digits + 1, : layout.by_ply[ply - 1]]
            new[:] = 0
            carry(last, new, bits)
            in_last_digits >>= bits
            digits += 1
        numbers, before = tables[ply % 2, :digits], tables[mover, :digits]
        factors = np.array(weights.factors[ply], np.uint64)
        is_scaled = set(weights.factors[ply]) != {1}
        sums = np.zeros((digits, digits_of_a_count, 2, 2, SUM_LIMBS, LANES), np.int64)
        in_last_digits = 0
        for bands, states in layout.batches(ply):
            stop_if_abandoned()
            for digit in range(digits):
                add_parents(numbers[digit], before[digit], bands, left.moves, right.moves, mover)
            if is_scaled:
                scale(numbers, bands, *open_columns, factors, row_factors)
            for digit in range(digits - 1):
                carry(numbers[digit, states], numbers[digit + 1, states], bits)
            in_last_digits |= bits_in_use(numbers[-1, states])
            for count_digit, boards in enumerate(counter.boards(bands)):
                for digit in range(digits):
                    sum_products(
                        sums[digit, count_digit], numbers[digit], boards, bands, *open_columns, most_in_a_sum
                    )
        figures += _two_figures(sums, bits)
    return Result(figures)


def _two_figures(sums: Array, digit_bits: int) -> list[int]:
    """Joins the parts of sums[digit of the numbers, digit of the boards, ...]: see `sum_products`."""
    figures = [0, 0]
    for (digit, count_digit, figure, limb, sum_limb), part in np.ndenumerate(sums.sum(axis=-1)):
        place = digit * digit_bits + count_digit * COUNT_BITS + (limb + sum_limb) * LIMB_BITS
        figures[figure] += int(part) << place
    return figures


def sweep_positions(board: WordBoard, plain: Circuit, mirrored: Circuit, piece: StemPiece) -> Result:
    """For each ply from 1: the line-free positions, all those without a vertical line, and the *threats*,
    which are the moves from line-free positions that make a vertical line.

    A *palindrome* is a position that is its own mirror image. If the `mirrored` circuit looks for those, each
    counts twice, as in Burnside's sum.
    """
    left, right, layout = _prepare(board, piece, by_tops=True)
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
        for bands, _ in layout.batches(ply):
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


def _prepare(board: WordBoard, piece: StemPiece, *, by_tops: bool = False) -> tuple[Half, Half, PlyBands]:
    # Each stem gets as its slot a column of the board whose base is as high as its own.
    base_heights = [stem.count(TAKEN) for stem in piece.left + piece.right]
    rank_by_height = np.argsort(np.argsort(base_heights))
    slots = np.argsort(list(map(len, board.bases)))[rank_by_height]
    spare = board.spare_marks(piece.stems)
    left = half_of(board, piece.left, slots[: len(piece.left)], spare, by_tops=by_tops)
    right = half_of(board, piece.right, slots[len(piece.left) :], spare, by_tops=by_tops)
    layout = PlyBands(left.grades, right.grades, board.depth)
    self_check(
        layout.owned == owned_states(board, piece.stems) and max(layout.by_ply) <= piece.widest_ply,
        "a piece lists as many states as its census found",
    )
    return left, right, layout
