"""Each question as a sum over pieces. A task sweeps one piece, with two plies' tables in memory at a time."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise
from operator import mul
from typing import Any

import numpy as np

from symcount._arithmetic.burnside import mean, mean_rows
from symcount._contract.requests import SYMMETRY, Request
from symcount._contract.rows import Row, by_outcome, finished
from symcount._errors import self_check
from symcount._methods.columns.circuit import Circuit, line_free_circuit, position_circuit
from symcount._methods.columns.forecast import Budget
from symcount._methods.columns.kernels import (
    PART_BITS,
    PARTS,
    Step,
    add_a_digit,
    add_parents,
    find_parents,
    sum_boards,
    sum_products,
)
from symcount._methods.columns.orders import CircuitCounter
from symcount._methods.columns.pieces import StemPiece
from symcount._methods.columns.states import SIDE, Half, PlyBands, half_of
from symcount._methods.columns.walks import WalkCounter, automaton_of
from symcount._methods.columns.words import COUNT_BITS, TAKEN, Weights, WordBoard, count_digits, most_orders
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.tasks import Result, Task, stop_if_abandoned
from symcount._runtime.vectors import LANES

NewCounter = Callable[[WordBoard, Half, Half, int], CircuitCounter | WalkCounter]


def games(request: Request[list[Row]], job: Job) -> list[Row]:
    if request.start.ending:
        return finished(request.start, request.depth)
    budget = Budget(request, job)
    board = budget.board
    counts = _by_ending([(1, board.open_columns), *_weighed(budget, job)])
    if request.up_to == SYMMETRY and board.is_symmetric:
        counts = mean_rows([1, 1], [counts, _in_the_middle(request.start, board)])
    return _checked_rows(request, board, counts)


def odds(request: Request[list[Row]], job: Job) -> list[Row]:
    if request.start.ending:
        return finished(request.start, request.depth)
    budget = Budget(request, job)
    sums, weights = _weighed(budget, job), budget.weights
    # A state holds the chance of each of its moves, and a full board holds its own.
    line_free = [
        Fraction(onward or boards, parts)
        for (boards, onward), parts in zip(sums, weights.bounds[1:], strict=True)
    ]
    return _checked_rows(request, budget.board, _by_ending([(chance, chance) for chance in (1, *line_free)]))


def positions(request: Request[list[Row]], job: Job) -> list[Row]:
    if request.start.ending:
        return finished(request.start, request.depth)
    budget = Budget(request, job)
    board, mirror = budget.board, request.up_to == SYMMETRY and budget.board.is_symmetric
    images = 2 if mirror else 1
    first_threats = (board.k == 1) * (board.width + mirror * (board.width % 2))
    sums = []
    if board.depth:
        plain = position_circuit(board, palindromes=False)
        mirrored = position_circuit(board, palindromes=True) if mirror else plain
        sums = _summed(budget, job, partial(_sweep_positions, board, plain, mirrored))
    # A vertical line shows which move was last, so such a board comes from one threat alone.
    counts = [
        [mean(line_free, images), mean(any_kind - line_free + threats, images)]
        for (_, _, threats), (line_free, any_kind, _) in pairwise([(1, 1, first_threats), *sums])
    ]
    return _checked_rows(request, board, [[1, 0], *counts])


def _in_the_middle(start: Start, board: WordBoard) -> list[list[int]]:
    """The mirror fixes the sequences that keep to the middle column."""
    counts, column = [[1, 0]], start.rules.columns[board.width // 2] if board.width % 2 else ()
    for cell in column[len(board.bases[board.width // 2]) :][: board.depth]:
        if not start.ending:
            start = start.after(cell)
            counts.append([0, 1] if start.ending else [1, 0])
    return counts + [[0, 0]] * (board.depth + 1 - len(counts))


def _by_ending(sums: Sequence[Sequence[Any]]) -> list[list[Any]]:
    """From each ply's line-free sequences, and the moves from them. A move that is not line-free wins."""
    return [[1, 0], *([line_free, moves - line_free] for (_, moves), (line_free, _) in pairwise(sums))]


def _checked_rows(request: Request[list[Row]], board: WordBoard, counts: list[list[Any]]) -> list[Row]:
    wins = [won for _, won in counts]
    self_check(min(wins) >= 0, "no count of wins is negative")
    self_check(
        not any(wins[: max(2 * board.k - 1 - request.start.ply, 0)]), "nobody wins before a line can be made"
    )
    return by_outcome(request.start, counts)


def _weighed(budget: Budget, job: Job) -> list[tuple[int, ...]]:
    board = budget.board
    if not board.depth:
        return []
    counter: NewCounter
    if budget.walks:
        counter = partial(WalkCounter, automaton_of(board))
    else:
        counter = partial(CircuitCounter, line_free_circuit(board))
    return _summed(budget, job, partial(_sweep_numbers, board, budget.weights, counter))


def _summed(budget: Budget, job: Job, sweep: Callable[[StemPiece], Result]) -> list[tuple[int, ...]]:
    """The figures of each ply from 1."""
    pieces = budget.pieces([tuple(name.split("-")[1:]) for name in job.saved_tasks])
    tasks = [Task("-".join(["piece", *piece.stems]), partial(sweep, piece)) for piece in pieces]
    results = job.run("pieces", tasks, at_once=budget.at_once)
    sums = [sum(column) for column in zip(*(result.figures for result in results), strict=True)]
    each = len(sums) // budget.board.depth
    return [tuple(sums[first : first + each]) for first in range(0, len(sums), each)]


def _sweep_numbers(board: WordBoard, weights: Weights, new_counter: NewCounter, piece: StemPiece) -> Result:
    """For each ply from 1: the line-free sequences (or their chance), and the moves from them."""
    left, right, layout = _prepare(board, piece)
    counter = new_counter(board, left, right, layout.orders_room)
    open_columns = left.open_columns, right.open_columns
    bits, digits, factors = weights.digit_bits, weights.digits, np.array(weights.factors)
    run = (1 << 63 - PART_BITS) // (min(most_orders(board), 1 << COUNT_BITS) * board.width)
    # A ply's numbers come to have the digits of the next ply's. The kernels read a little past the end.
    tables = np.empty((2, max(map(mul, layout.by_ply, [*digits[1:], digits[-1]])) + LANES), np.int64)
    tables[0, : digits[0]] = [
        weights.factors[0][board.open_columns] >> i * bits & (1 << bits) - 1 for i in range(digits[0])
    ]
    scratch = np.zeros((2, right.grades.size.max() * digits[-1] + 1 + LANES), np.int64)
    sums = np.zeros((board.depth + 1, 2, count_digits(board), PARTS, 2 * digits[-1] + 2), np.int64)
    for ply in range(1, board.depth + 1):
        step = Step((ply - 1) % 2, digits[ply], bits, bool((factors[ply] != 1).any()))
        numbers, before = tables[ply % 2], tables[step.mover]
        for had in range(digits[ply - 1], digits[ply]):
            add_a_digit(before, layout.by_ply[ply - 1], had)
        for bands in layout.batches(ply):
            stop_if_abandoned()
            add_parents(
                numbers, before, bands, left.moves, right.moves, *open_columns, factors[ply], step, scratch
            )
            boards = counter.boards(bands)
            sum_products(sums[ply], numbers.view(np.int32), step.digits, boards, bands, *open_columns, run)
        sums[ply, ..., 2 * step.digits :] = 0
    places = [
        1 << a * COUNT_BITS + (b + c % 2) * PART_BITS + c // 2 * bits
        for a, b, c in np.ndindex(sums.shape[2:])
    ]
    return Result(list(sums[1:].reshape(-1, len(places)).astype(object) @ np.array(places, object)))


def _sweep_positions(board: WordBoard, plain: Circuit, mirrored: Circuit, piece: StemPiece) -> Result:
    """For each ply from 1: the line-free positions, all without a vertical line, and the moves that make one.

    A position that is its own mirror image counts twice if `mirrored` finds it, as in Burnside's sum.
    """
    left, right, layout = _prepare(board, piece)
    unpaired = sum(columns % 2 for columns in Counter(piece.stems).values())
    counter = CircuitCounter(plain if unpaired > 1 else mirrored, board, left, right, layout.orders_room)
    tables = np.ones((2, piece.widest_ply + SIDE), np.uint16)  # a tile may read past the last state
    figures = []
    for ply in range(1, board.depth + 1):
        parents, mover, sums = tables[ply % 2], (ply - 1) % 2, np.zeros((4, 3), np.int64)
        for bands in layout.batches(ply):
            stop_if_abandoned()
            find_parents(parents, tables[mover], bands, left.moves, right.moves, mover)
            boards = counter.boards(bands, parents)
            sum_boards(sums, boards, bands, left.threats[ply % 2], right.threats[ply % 2])
        # Only a move in the middle column keeps a palindrome one. Its other threats come in pairs.
        line_free, any_kind, line_free_palindromes, palindromes = sums[:, 0].tolist()
        threats, middle_threats = int(sums[0, 1]), int(sums[2, 2])
        figures += [line_free + line_free_palindromes, any_kind + palindromes, threats + middle_threats]
    return Result(figures)


def _prepare(board: WordBoard, piece: StemPiece) -> tuple[Half, Half, PlyBands]:
    heights = [stem.count(TAKEN) for stem in piece.left + piece.right]
    slots = np.argsort(list(map(len, board.bases)))[np.argsort(np.argsort(heights))]
    left = half_of(board, piece.left, slots[: len(piece.left)])
    right = half_of(board, piece.right, slots[len(piece.left) :])
    layout = PlyBands(left.grades, right.grades, board.depth)
    listed = sum(layout.by_ply), max(layout.by_ply)
    self_check(listed == (piece.states, piece.widest_ply), "a piece lists as many states as its census found")
    return left, right, layout
