"""First guesses: at the proof number of a leaf, and at the best moves of both sides. They only steer.

A *leaf* is a position with the attacker next that has not been visited. If threat-space search finds a win
there, it looks won. Otherwise a neural network judges it, in five in a row. Any other game is judged by the
*weights* of its moves: each live line adds to the weight of its moves, by the number of marks that it misses.
"""

import numpy as np

from symcount._methods.search.attack import network, numbers
from symcount._methods.search.attack.board import (
    ATTACKER,
    EMPTY,
    NONE,
    in_least_image,
    is_legal,
    key_and_symmetry,
)
from symcount._methods.search.attack.threats import wins_by_threats
from symcount._methods.search.control import ZERO, Record
from symcount._runtime.kernels import subroutine
from symcount._runtime.tasks import Array

# What a line adds, by the marks that it misses. Tuned on openings of Qubic, gomoku and four in a row.
_ATTACKERS_WORTH = np.array([0, 0, 1.5, 6, 2.4, 0.8, 0.3, 0.1], np.float32)
_DEFENDERS_WORTH = np.array([0, 0, 1.1, 1.3, 0.25, 0.25, 0.1, 0.03], np.float32)
_WORTH_TO_A_REPLY = np.array([0, 16, 8.8, 6.3, 1.5, 0.5, 0.2, 0.1], np.float32)
_SPOILING = 1.7  # with either piece, a move loses this many times the weight of the other mark on its cell
_SCORE_POWER = 3  # of a move's weight

_REPEATED = 1.4  # a move that won in a like position scores this many times the best
_MOST_CELLS_WEIGHED_IN_FULL = 100  # on a larger board, the lines that nobody has begun are left out


@subroutine
def try_leaf(board: Record) -> tuple[float, int]:
    """Stores and returns its entry in the table: see `numbers.py`."""
    key, symmetry = key_and_symmetry(board, ZERO + 1)
    if wins_by_threats(board):
        number, hint = -1.0, in_least_image(board, symmetry, board.first_threat)
    else:
        number, hint = _judge(board, ZERO), NONE
    numbers.remember(board, key, number, hint, ZERO + 1)
    return number, hint


@subroutine
def score_attacks(board: Record, depth: int) -> float:
    """Fills `scores`, and returns the position's first guess. A legal move scores above 0, and the others 0.

    A move with half the score of another is taken to need twice the work.
    """
    number = _judge(board, ZERO + 1)
    best = 0.0
    for move in range(2 * board.cells):
        if not is_legal(board, move, ATTACKER):
            board.scores[move] = 0
        elif not board.has_network:
            board.scores[move] = _score_by_weights(board, move)
        best = max(best, board.scores[move])
    # The *killer* is the move that last won after the attacker's previous move, whatever the reply was. The
    # *countermove* is the one that last won after that move and this same reply.
    countermove = board.countermoves[_countermove_slot(board, depth)]
    killer = countermove if board.has_network else board.killers[_killer_slot(board, depth)]
    for move in killer, countermove:
        if move and board.scores[move]:
            best *= _REPEATED
            board.scores[move] = best
    return number


@subroutine
def note_winning_move(board: Record, depth: int, move: int) -> None:
    board.countermoves[_countermove_slot(board, depth)] = move
    board.killers[_killer_slot(board, depth)] = move


@subroutine
def _killer_slot(board: Record, depth: int) -> int:
    return max(board.path[max(depth - 1, 0)].move, 0)


@subroutine
def _countermove_slot(board: Record, depth: int) -> int:
    return (_killer_slot(board, depth) * 2053 + board.path[depth].move) & (len(board.countermoves) - 1)


@subroutine
def _judge(board: Record, with_moves: int) -> float:
    """A proof number.

    With no network, it falls as the attacker's weights rise, and rises with the defender's. The scales make
    it about 1 in a typical position.
    """
    if board.has_network:
        return network.judge(board, with_moves)
    _weigh_moves(board, _ATTACKERS_WORTH, _DEFENDERS_WORTH)
    attack = 1.0
    defence = 0.0
    for move in range(2 * board.cells):
        if board.marks[move >> 1] == EMPTY:
            if board.player_of[move & 1] == ATTACKER:
                attack += board.weights[move] ** 3
            else:
                defence += board.weights[move] ** 3
    return (25000 / attack * (1 + defence / 1200) ** 0.5) ** 0.3


@subroutine
def _score_by_weights(board: Record, move: int) -> float:
    gain, spoiled = board.weights[move], board.weights[move ^ 1]
    lines = board.move_from[move + 1] - board.move_from[move]
    # With either piece the spoiled lines are the attacker's own, and otherwise the defender's.
    for_spoiling = -_SPOILING * spoiled if board.either_piece else spoiled
    return max(gain + 0.01 * lines + for_spoiling, 0.01) ** _SCORE_POWER


@subroutine
def weigh_replies(board: Record) -> None:
    _weigh_moves(board, _WORTH_TO_A_REPLY, _WORTH_TO_A_REPLY)


@subroutine
def strength_of_reply(board: Record, move: int) -> float:
    """By the latest `weigh_replies`. It is above 0."""
    return 1e-3 + board.weights[move] + board.weights[move ^ 1]


@subroutine
def _weigh_moves(board: Record, attackers_worth: Array, defenders_worth: Array) -> None:
    for move in range(2 * board.cells):
        board.weights[move] = 0
    most_missing = board.longest if board.cells <= _MOST_CELLS_WEIGHED_IN_FULL else board.longest - 1
    for line in range(board.lines):
        if board.missing[line] <= most_missing:
            missing = min(board.missing[line], len(attackers_worth) - 1)
            worth = attackers_worth[missing] if line < board.attackers_lines else defenders_worth[missing]
            for at in range(board.line_from[line], board.line_from[line + 1]):
                board.weights[board.line_moves[at]] += worth
