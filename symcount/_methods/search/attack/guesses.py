"""First guesses: at the proof number of a leaf, and at the best moves of both sides. They only steer.

A *leaf* is a position with the attacker next that has not been visited. If threat-space search finds a win
there, it looks won. Otherwise the network judges it.
"""

from collections import Counter
from itertools import chain

import numpy as np

from symcount._methods.search.attack import network, numbers
from symcount._methods.search.attack.board import (
    ATTACKER,
    DEFENDER,
    NONE,
    in_least_image,
    is_legal,
    key_and_symmetry,
)
from symcount._methods.search.attack.threats import wins_by_threats
from symcount._methods.search.control import ZERO, Record
from symcount._methods.search.table import MOST_WORK
from symcount._rules.rules import Rules
from symcount._runtime.kernels import subroutine
from symcount._runtime.tasks import Array

# A proof number is NUMBER_PER_WORK ** (work - UNIT_WORK). One more unit of work means 4 times the nodes, but
# the number grows more slowly than that, so that a wrong guess does not put a good move out of sight.
UNIT_WORK = 5
NUMBER_PER_WORK = 2.0

_TRUST_IN_MOVES = 0.2  # a move's score is the odds that the network gives it, to this power


def first_scores(rules: Rules) -> Array:
    """The scores of the moves on an empty board, where the network has no begun line to go by.

    A cell scores by its *room*, which is how many lines its own lines meet. On a wide board many cells are
    about as good, and to compare them would take far longer than to prove one. So the best gets a head start.
    """
    lines_through = Counter(chain(*rules.lines))
    room = np.ones(rules.cells)
    for line in rules.lines:
        room[list(line)] += sum(lines_through[cell] for cell in line)
    room[room.argmax()] *= rules.cells**2
    return np.repeat(room, 2)


@subroutine
def try_leaf(board: Record) -> tuple[float, int]:
    """Stores and returns its entry in the table: see `numbers.py`."""
    key, symmetry = key_and_symmetry(board, ZERO + 1)
    if wins_by_threats(board):
        number, hint = -1.0, in_least_image(board, symmetry, board.first_threat)
    else:
        number, hint = _judge(board), NONE
    numbers.remember(board, key, number, hint, ZERO + 1)
    return number, hint


@subroutine
def score_attacks(board: Record) -> float:
    """Fills `scores`, and returns the position's first guess. A legal move scores above 0, and the others 0.

    A move with half the score of another is taken to need twice the work.
    """
    if not board.ply:
        for move in range(2 * board.cells):
            board.scores[move] = board.first_scores[move] if is_legal(board, move, ATTACKER) else 0
        return 1.0
    number = _judge(board)
    _score_moves(board, ATTACKER)
    return number


@subroutine
def score_replies(board: Record) -> None:
    """Fills `scores` with the *strength* of each reply, which is above 0 if the reply is legal."""
    network.guess_work(board)
    _score_moves(board, DEFENDER)


@subroutine
def _judge(board: Record) -> float:
    work = min(max(network.guess_work(board), 1.0), 2.0 * MOST_WORK)
    return float(NUMBER_PER_WORK ** (work - UNIT_WORK))


@subroutine
def _score_moves(board: Record, player: int) -> None:
    network.guess_moves(board, player)
    for move in range(2 * board.cells):
        # The bounds keep a score finite in a game that is unlike those to which the network was fitted.
        log_odds = min(max(board.scores[move], -60), 60)
        board.scores[move] = np.exp(_TRUST_IN_MOVES * log_odds) if is_legal(board, move, player) else 0
