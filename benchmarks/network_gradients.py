"""Backpropagation through the search's network, for `fit_network.py`.

The forward pass is the package's own, which leaves all its units in the board. A name that begins with `by_`
holds the derivative of the loss by the thing that it names.
"""

import numpy as np

from symcount._methods.search.attack import network
from symcount._methods.search.attack.board import LAYERS, MOST_MOVES, NETWORK
from symcount._methods.search.attack.network import add_to, add_to_each, sum_over, times
from symcount._methods.search.control import Record
from symcount._runtime.float_vectors import WIDTH, read, total, where_positive, write, zeros
from symcount._runtime.kernels import subroutine

# What one thread needs beside its board.
WORKSPACE = np.dtype(
    [
        ("gradient", NETWORK),  # summed over the samples so far
        ("transposed_mix", np.float32, (LAYERS, WIDTH, WIDTH)),
        ("by_units", np.float32, (MOST_MOVES, WIDTH)),
        ("by_inbox", np.float32, (MOST_MOVES, WIDTH)),
        ("by_message", np.float32, WIDTH),  # the part that comes from the message's share in `all_messages`
        ("by_scores", np.float32, MOST_MOVES),  # for each receiver
    ]
)


@subroutine
def add_gradient(board: Record, space: Record, by_work: float, player: int) -> None:
    """After `guess_work`, and `guess_moves` for this player. The caller fills `by_scores`."""
    weights, gradient = board.network, space.gradient
    by_hidden = where_positive(read(board.hidden), read(weights.work) * by_work)
    add_to(gradient.work, read(board.hidden) * by_work)
    add_to(gradient.hidden_bias, by_hidden)
    for unit in range(WIDTH):
        add_to(gradient.hidden[unit], by_hidden * board.all_messages[unit])
        space.by_message[unit] = network.SUM_SCALE * total(by_hidden * read(weights.hidden[unit]))
    for place in range(board.receiver_count):
        add_to(gradient.moves[player], read(board.units[LAYERS, place]) * space.by_scores[place])
        write(space.by_units[place], read(weights.moves[player]) * space.by_scores[place])
    for layer in range(LAYERS - 1, -1, -1):
        _back_through_mix(board, space, layer)
        _back_through_send(board, space, layer)
        write(space.by_message, zeros())  # only the last layer's messages are summed
    for place in range(board.receiver_count):
        add_to(gradient.unbegun, read(space.by_units[place]) * board.unbegun[place])


@subroutine
def _back_through_mix(board: Record, space: Record, layer: int) -> None:
    for place in range(board.receiver_count):
        by_mixed = where_positive(read(board.units[layer + 1, place]), read(space.by_units[place]))
        write(space.by_units[place], by_mixed)
        add_to(space.gradient.mix_bias[layer], by_mixed)
        write(space.by_inbox[place], times(space.by_units[place], space.transposed_mix[layer]))
        for unit in range(WIDTH):
            add_to(space.gradient.mix[layer, unit], by_mixed * board.inbox[layer, place, unit])


@subroutine
def _back_through_send(board: Record, space: Record, layer: int) -> None:
    weights, gradient = board.network, space.gradient
    for sender in range(board.sender_count):
        kind = board.sender_kinds[sender]
        summed = sum_over(board, sender, board.units[layer])
        message = read(weights.line_bias[layer, kind]) + summed * read(weights.line[layer, kind])
        by_message = where_positive(message, sum_over(board, sender, space.by_inbox) + read(space.by_message))
        add_to(gradient.line_bias[layer, kind], by_message)
        add_to(gradient.line[layer, kind], by_message * summed)
        add_to_each(board, sender, space.by_units, by_message * read(weights.line[layer, kind]))
