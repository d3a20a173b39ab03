"""What a count by columns will cost, and which counts it refuses."""

from typing import Any

from symcount._contract.description import Cost
from symcount._contract.requests import POSITIONS, Request
from symcount._costs.need import DAY
from symcount._methods.columns.budget import MAX_CIRCUIT_WIDTH, Budget
from symcount._methods.columns.census import most_orders
from symcount._methods.columns.pieces import LARGEST_SHARE, SMALL_PIECE
from symcount._methods.columns.words import WordBoard
from symcount._rules.start import Start
from symcount._runtime.resources import Resources

_MAX_PLIES = 64
_MAX_SIDE = 32  # a move has a bit for each column, in a uint32: see `halves.Moves`

# Measured, on one core.
_PIECE_SECONDS = 7e-3
_DIGIT_SECONDS = 2.8e-9  # for each digit of each state's number
_HALF_STATE_SECONDS = 3e-7
_UNCUT_SECONDS = 3e-6  # for each state of a count that is too small to be worth cutting
_MOST_UNCUT = 25_000  # states
_OVERLAP_SECONDS = 5e-9  # for each state that a piece needs and does not own
_OVERLAP_BYTES = 2
_MOST_OVERLAP = 90  # times the states


def cost_of(request: Request[Any], resources: Resources) -> Cost:
    """The pieces are not cut here, so their number and overlap come from formulas fitted to real counts."""
    if limit := _limit_passed(request):
        return Cost(float("inf"), 0, f"the columns method {limit}")
    if request.start.ending:
        return Cost(0, 0)
    budget = Budget(request, resources)
    board, effort, states = budget.board, budget.effort, budget.states

    # The pieces.
    share = min(max(SMALL_PIECE / states, 1 / LARGEST_SHARE), 1)
    widest = min(budget.widest_ply * share, budget.widest_in_a_piece, budget.room / budget.state_bytes)
    pieces = 1 + 6 * (budget.widest_ply / widest - 1)
    repeats = max(0.2 * pieces**0.37, 1)  # how often each state is worked out
    # Where `max_ply` stops play early, most words are shorter than their stems, and pieces overlap far more.
    overlap = states * (min((len(request.start.empty) / max(board.depth, 1)) ** 3, _MOST_OVERLAP) - 1)

    # The time.
    digits = sum(count * each for count, each in zip(budget.by_ply, budget.weights.digits, strict=True))
    work = (
        pieces * _PIECE_SECONDS
        + min(states, _MOST_UNCUT) * _UNCUT_SECONDS
        + states**0.8 * _HALF_STATE_SECONDS
        + repeats * (states / 2 if budget.positions else digits) * _DIGIT_SECONDS
        + overlap * _OVERLAP_SECONDS
        + effort.seconds
    )
    busy_cores = resources.cores * max(budget.at_once, 1) / resources.threads_in_a_process
    seconds = effort.build_seconds + work / min(busy_cores, pieces)

    # The memory.
    piece_bytes = min(int(widest * budget.state_bytes + overlap * _OVERLAP_BYTES), budget.room)
    at_once = max(min(budget.at_once, int(pieces)), 1)
    memory = effort.shared_bytes + (piece_bytes + effort.task_bytes) * at_once
    refusal = budget.need.too_slow(seconds, DAY)
    if not refusal and (not budget.at_once or pieces > budget.most_pieces):
        refusal = budget.too_little_memory()
    return Cost(seconds, memory, refusal)


def takes_later_starts(start: Start) -> bool:
    return len(start.rules.columns) <= MAX_CIRCUIT_WIDTH


def _limit_passed(request: Request[Any]) -> str | None:
    board = WordBoard.of(request)
    if (request.question is POSITIONS or request.start.ply) and board.width > MAX_CIRCUIT_WIDTH:
        return f"counts positions, or from a later start, on at most {MAX_CIRCUIT_WIDTH} columns"
    if board.depth > _MAX_PLIES or max(board.rows, board.width) > _MAX_SIDE:
        return f"follows {_MAX_PLIES} plies, on at most {_MAX_SIDE} rows and {_MAX_SIDE} columns"
    if most_orders(board) >> 63:
        return "counts the orders of a board's columns in 63 bits"
    return None
