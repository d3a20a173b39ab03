"""Answers each question by a sum over pieces, with a task for each."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

from symcount._arithmetic.burnside import mean, mean_rows
from symcount._contract.requests import SYMMETRY, Request
from symcount._contract.rows import Row, by_outcome, finished
from symcount._errors import self_check
from symcount._methods.columns.budget import Budget
from symcount._methods.columns.circuit import line_free_circuit, position_circuit
from symcount._methods.columns.orders import CircuitCounter
from symcount._methods.columns.pieces import StemPiece
from symcount._methods.columns.sweeps import NewCounter, sweep_numbers, sweep_positions
from symcount._methods.columns.tables import KeptTables
from symcount._methods.columns.walks import WalkCounter, automaton_of
from symcount._methods.columns.words import WordBoard
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.tasks import Result, Task


def games(request: Request[list[Row]], job: Job) -> list[Row]:
    if request.start.ending:
        return finished(request.start, request.depth)
    budget = Budget(request, job)
    board = budget.board
    counts = _by_ending([(1, board.open_columns), *_line_free_and_onward(budget, job)])
    if request.up_to == SYMMETRY and board.is_symmetric:  # Burnside's lemma, for the mirror
        counts = mean_rows([1, 1], [counts, _in_the_middle(request.start, board)])
    return _checked_rows(request, board, counts)


def odds(request: Request[list[Row]], job: Job) -> list[Row]:
    if request.start.ending:
        return finished(request.start, request.depth)
    budget = Budget(request, job)
    sums = _line_free_and_onward(budget, job)
    # A state's number is the chance of one move from it, so the sum over its moves is its own chance. A full
    # board has no move, and its number is its own chance already.
    line_free = [
        Fraction(onward or boards, denominator)
        for (boards, onward), denominator in zip(sums, budget.weights.bounds[1:], strict=True)
    ]
    return _checked_rows(request, budget.board, _by_ending([(chance, chance) for chance in (1, *line_free)]))


def positions(request: Request[list[Row]], job: Job) -> list[Row]:
    if request.start.ending:
        return finished(request.start, request.depth)
    budget = Budget(request, job)
    board = budget.board
    mirror = request.up_to == SYMMETRY and board.is_symmetric
    images = 2 if mirror else 1
    first_threats = 0
    if board.k == 1:  # every first move makes a vertical line, and the mirror fixes the one in the middle
        first_threats = board.width + (board.width % 2 if mirror else 0)
    sums = []
    if board.depth:
        plain = position_circuit(board, palindromes=False)
        mirrored = position_circuit(board, palindromes=True) if mirror else plain
        sums = _summed(budget, job, partial(sweep_positions, board, plain, mirrored))
    # No state holds a vertical line, so those boards are counted apart. Only the line's top mark can have
    # been the last move. So there is one such board for each *threat* of the ply before, which is a move
    # that makes a vertical line.
    counts = [[1, 0]]
    with_vertical_line = first_threats
    for line_free, without_vertical_line, threats in sums:
        won = without_vertical_line - line_free + with_vertical_line
        counts.append([mean(line_free, images), mean(won, images)])
        with_vertical_line = threats
    return _checked_rows(request, board, counts)


def _in_the_middle(start: Start, board: WordBoard) -> list[list[int]]:
    """By ply and ending, the sequences that the mirror fixes: those that keep to the middle column."""
    counts = [[1, 0]]
    column = start.rules.columns[board.width // 2] if board.width % 2 else ()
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


def _line_free_and_onward(budget: Budget, job: Job) -> list[tuple[int, ...]]:
    """For each ply from 1: the line-free sequences, and the moves from them, under the budget's weights."""
    board = budget.board
    if not board.depth:
        return []
    counter: NewCounter
    if budget.walks:
        counter = partial(WalkCounter, automaton_of(board))
    else:
        counter = partial(CircuitCounter, line_free_circuit(board))
    tables = KeptTables(board, budget.weights.digits[-1], budget.room)
    return _summed(budget, job, partial(sweep_numbers, board, budget.weights, counter, tables))


def _summed(budget: Budget, job: Job, sweep: Callable[[StemPiece], Result]) -> list[tuple[int, ...]]:
    """Sweeps every piece, and adds up the figures of each ply from 1. A task is named by its stems."""
    pieces = budget.pieces([tuple(name.split("-")[1:]) for name in job.saved_tasks])
    tasks = [Task("-".join(["piece", *piece.stems]), partial(sweep, piece)) for piece in pieces]
    results = job.run("pieces", tasks, at_once=budget.at_once)
    sums = [sum(column) for column in zip(*(result.figures for result in results), strict=True)]
    each = len(sums) // budget.board.depth
    return [tuple(sums[first : first + each]) for first in range(0, len(sums), each)]
