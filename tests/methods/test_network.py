"""The network only steers `attack`. A fault in it changes no answer, so it is tested on its own."""

import random
from pathlib import Path

import numpy as np
import pytest

from symcount import Game
from symcount._game import start_of
from symcount._methods.search.attack import Attack, guesses, network
from symcount._methods.search.attack.board import NETWORK, play
from symcount._runtime.kernels import borrowing

GOMOKU = Game.named("gomoku")
GAMES = {
    "gomoku": GOMOKU,
    "qubic": Game.named("qubic"),
    "either piece": Game.named("order-and-chaos"),
    "a maker": Game.grid((6, 7), 6, maker="X", blocked=[9]),
    "lines of several lengths": Game(30, [range(first, first + 4 + first % 3) for first in range(25)]),
}


@borrowing
def look_at(board, moves, player):
    for move in moves:
        play(board, move)
    work = network.guess_work(board)
    network.guess_moves(board, player)
    return work


def random_marks(game):
    return dict(zip(random.Random(1).sample(sorted(set().union(*game.lines)), 6), "XOXOXO", strict=True))


def by_the_definition(game, marks, weights):
    """The work, and for each of X's moves its last units, as the docstrings of network.py describe them."""
    either_piece = game.pieces == "either"
    lines = [
        (line, mark) for line in game.lines for mark in ("X" if game.maker and not either_piece else "XO")
    ]
    empty = set(range(game.cells)) - set(marks) - set(game.blocked)
    unbegun = {(cell, mark): 0 for cell in empty for mark in ("XO" if either_piece else "X")}
    senders = []
    for line, mark in lines:
        if all(marks.get(cell, mark) == mark for cell in line):
            gap, other = empty & set(line), "XO"[mark == "X"]
            if len(gap) == len(line):
                unbegun |= {(cell, mark): unbegun[cell, mark] + 1 for cell in gap if (cell, mark) in unbegun}
                continue
            roles = [(0, mark), (2, other)] if either_piece else [("XO".index(mark), "X")]
            senders += [(4 * role + min(len(gap), 4) - 1, [(cell, to) for cell in gap]) for role, to in roles]
    units = {move: count * weights["unbegun"].astype(float) for move, count in unbegun.items()}
    for layer in range(3):
        inbox, all_messages = {move: np.zeros(32) for move in units}, 0
        for kind, moves in senders:
            summed = sum(units[move] for move in moves)
            message = np.maximum(weights["line_bias"][layer, kind] + summed * weights["line"][layer, kind], 0)
            all_messages += message
            for move in moves:
                inbox[move] += message
        for move, before in units.items():
            units[move] = np.maximum(
                before + inbox[move] @ weights["mix"][layer] + weights["mix_bias"][layer], 0
            )
    hidden = np.maximum(network.SUM_SCALE * all_messages @ weights["hidden"] + weights["hidden_bias"], 0)
    return 7 + hidden @ weights["work"], units


def as_number(cell, mark):
    return 2 * cell + "XO".index(mark)


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize("name", GAMES)
def test_the_network_gives_what_its_weights_say(name, player):
    game, weights = GAMES[name], network.fitted_weights()
    marks = random_marks(game)
    board = Attack(start_of(game), "X", keeps_proofs=False).attempt(0, start_of(game)).state
    work, units = by_the_definition(game, marks, weights)
    moves = np.array([as_number(*move) for move in marks.items()])
    assert look_at(board, moves, player) == pytest.approx(work, abs=1e-3)
    for (cell, mark), last_units in units.items():
        move = as_number(cell, mark if game.pieces == "either" else "XO"[player])
        assert board["scores"][move] == pytest.approx(last_units @ weights["moves"][player], abs=1e-3)


def test_the_roomiest_cell_of_a_square_is_its_centre():
    assert guesses.first_scores(start_of(GOMOKU).rules).argmax() == as_number(7 * 15 + 7, "X")


@pytest.mark.parametrize("moves", [[-1, -1], [2 * 20, 2 * 20 + 1]], ids=["the work alone", "with moves"])
@pytest.mark.parametrize("name", ["gomoku", "either piece"])
def test_the_fitting_follows_the_slope_of_its_loss(name, moves, monkeypatch):
    """The gradient by backpropagation agrees with a difference quotient, for each array of weights."""
    monkeypatch.syspath_prepend(Path(__file__).resolve().parents[2] / "benchmarks")
    import fit_network

    game = GAMES[name]
    samples = np.zeros(2, fit_network.SAMPLE)
    samples["game"], samples["marks"] = [each for each, _ in fit_network.GAMES].index(game), -1
    for cell, mark in random_marks(game).items():
        samples["marks"][:, cell] = "XO".index(mark)
    samples["attacking"], samples["work"], samples["move"] = [1, 0], 7, moves
    learner = fit_network.Learner()

    def loss(weights):
        learner.losses[:] = 0
        learner.gradient(weights, samples)
        return learner.losses[:, 0].sum()

    weights = fit_network.random_weights()
    weights["mix_bias"] += 0.05  # at 0, many units would sit on the corner of their rectifier
    gradient = learner.gradient(weights, samples).copy().reshape(-1).view(NETWORK)[0]
    for field in NETWORK.names:
        slope = np.linalg.norm(gradient[field])
        uphill = gradient[field] / slope if slope else 1
        above, below = weights.copy(), weights.copy()
        above[field] += 1e-3 * uphill
        below[field] -= 1e-3 * uphill
        assert (loss(above) - loss(below)) / 2e-3 == pytest.approx(slope, rel=0.05), field
