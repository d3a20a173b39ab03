"""A small neural network that judges a position and its moves. It only steers.

It sees nothing but the lines, so one network serves every game. Each move that the attacker could make has 32
*units*. In each layer, a line adds up the units of its empty cells, and sends them all a *message* that
depends on that sum and on the line's *kind*. Each move then mixes its messages into its units. So after one
layer a move knows its own lines, after two it knows which threats it would prepare, and so on.

The last layer's messages, added up, give the work that the position needs. The last units give the scores of
the moves. `benchmarks/fit_network.py` fits the weights to the search's own work, and writes `network.npy`.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from symcount._methods.search.attack.board import ATTACKER, EMPTY, KINDS_PER_ROLE, LAYERS, is_legal
from symcount._methods.search.control import ZERO, Record
from symcount._runtime.float_vectors import WIDTH, read, total, where_positive, write, zeros
from symcount._runtime.kernels import inlined, subroutine
from symcount._runtime.tasks import Array

FILE = Path(__file__).with_suffix(".npy")

# A line's *role*, for a move on one of its cells. With either piece, the wrong mark spoils a line.
_BUILDS, _BLOCKS, _SPOILS = range(3)

SUM_SCALE = 0.03  # keeps the sum of all the messages near 1
_USUAL_WORK = 7
_CELLS_PER_NODE = 9  # `guess_work` counts as one node of the search for every 9 cells of the board


@cache
def fitted_weights() -> Array:
    weights: Array = np.load(FILE)[0]
    return weights


@subroutine
def guess_work(board: Record) -> float:
    """For the attacker, who is next. *Work* is about the logarithm of the nodes to base 4."""
    board.nodes += board.cells // _CELLS_PER_NODE
    weights = board.network
    _list_receivers(board)
    _list_senders(board)
    for layer in range(LAYERS):
        if layer:
            _mix(board, layer - 1)
        _send(board, layer)
    write(board.hidden, rectified(read(weights.hidden_bias) + times(board.all_messages, weights.hidden)))
    return float(_USUAL_WORK + total(read(board.hidden) * read(weights.work)))


@subroutine
def guess_moves(board: Record, player: int) -> None:
    """After `guess_work`, fills `scores` for the player's legal moves. Each is the logarithm of the odds that
    the move is the attacker's winning one, or the defender's hardest reply."""
    _mix(board, ZERO + LAYERS - 1)
    for place in range(board.receiver_count):
        score = total(read(board.units[LAYERS, place]) * read(board.network.moves[player]))
        board.scores[move_of(board, place, player)] = score


@subroutine
def move_of(board: Record, place: int, player: int) -> int:
    """The player's move that the receiver at this place stands for."""
    return int(board.receivers[place] ^ (0 if board.either_piece else player))


@subroutine
def _list_receivers(board: Record) -> None:
    """A *receiver* is a legal move of the attacker's. The lines that have no mark yet are many, so to save
    time they send no messages. Instead, the number of them through a move sets its units before layer 1."""
    count = 0
    for move in range(2 * board.cells):
        if is_legal(board, move, ATTACKER):
            unbegun = 0
            # An unsigned index spares Numba's test for a negative one.
            for at in range(np.uint64(board.move_from[move]), np.uint64(board.move_from[move + 1])):
                line = np.uint16(board.move_lines[at])
                unbegun += board.missing[line] == board.lengths[line]
            board.receivers[count], board.places[move], board.unbegun[count] = move, count, unbegun
            write(board.units[0, count], read(board.network.unbegun) * unbegun)
            count += 1
    board.receiver_count = count


@subroutine
def _list_senders(board: Record) -> None:
    """A *sender* is a live line that has been begun, in one role. Its kind is that role, and the number of
    marks that it misses."""
    board.sender_count = 0
    for line in range(board.lines):
        if 0 < board.missing[line] < board.lengths[line]:
            _add_sender(board, line, _BUILDS if line < board.attackers_lines else _BLOCKS)
            if board.either_piece:
                _add_sender(board, line, _SPOILS)


@inlined
def _add_sender(board: Record, line: int, role: int) -> None:
    sender = board.sender_count
    board.sender_count += 1
    board.sender_kinds[sender] = KINDS_PER_ROLE * role + min(board.missing[line], KINDS_PER_ROLE) - 1
    end = np.uint64(board.sender_from[sender])
    for at in range(np.uint64(board.line_from[line]), np.uint64(board.line_from[line + 1])):
        move = np.uint16(board.line_moves[at] ^ (role != _BUILDS))
        board.sent_to[end] = board.places[move]
        end += np.uint64(board.marks[move >> 1] == EMPTY)
    board.sender_from[sender + 1] = end


@subroutine
def _send(board: Record, layer: int) -> None:
    """Fills the layer's `inbox`, and `all_messages`."""
    weights, inbox = board.network, board.inbox[layer]
    for place in range(board.receiver_count):
        write(inbox[place], zeros())
    all_messages = zeros()
    for sender in range(board.sender_count):
        kind = board.sender_kinds[sender]
        summed = sum_over(board, sender, board.units[layer])
        message = rectified(read(weights.line_bias[layer, kind]) + summed * read(weights.line[layer, kind]))
        add_to_each(board, sender, inbox, message)
        all_messages += message
    write(board.all_messages, all_messages * SUM_SCALE)


@subroutine
def _mix(board: Record, layer: int) -> None:
    """Fills the next layer's `units`."""
    weights = board.network
    for place in range(board.receiver_count):
        mixed = times(board.inbox[layer, place], weights.mix[layer]) + read(weights.mix_bias[layer])
        write(board.units[layer + 1, place], rectified(read(board.units[layer, place]) + mixed))


@inlined
def sum_over(board: Record, sender: int, rows: Array) -> Any:
    """Of the rows of the sender's receivers."""
    summed = zeros()
    for at in range(board.sender_from[sender], board.sender_from[sender + 1]):
        summed += read(rows[board.sent_to[at]])
    return summed


@inlined
def add_to_each(board: Record, sender: int, rows: Array, vector: Any) -> None:
    for at in range(board.sender_from[sender], board.sender_from[sender + 1]):
        add_to(rows[board.sent_to[at]], vector)


@inlined
def add_to(row: Array, vector: Any) -> None:
    write(row, read(row) + vector)


@inlined
def times(row: Array, matrix: Array) -> Any:
    product = zeros()
    for unit in range(WIDTH):
        product += read(matrix[unit]) * row[unit]
    return product


@inlined
def rectified(vector: Any) -> Any:
    return where_positive(vector, vector)
