"""The sampling jobs. The first two are each done by symcount and by a peer.

Every function returns the share that it saw, so that the two sides can be checked against each other.
A peer is given fewer samples, and its time is scaled up by the ratio of the defaults.
"""

import random

import symcount
from symcount import Game

FILLS = 10_000_000
PYTHON_FILLS = FILLS // 10
PLAYOUTS = 200_000
OPEN_SPIEL_PLAYOUTS = PLAYOUTS // 100

_LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


def fills_by_symcount(samples: int = FILLS) -> float:
    """Of coin-flip fills of 3x3, the share in which X alone has a line."""
    return float(symcount.estimate_fill_odds(Game.grid((3, 3)), samples=samples, seed=1).x_only.value)


def fills_by_python(samples: int = PYTHON_FILLS) -> float:
    toss, x_only = random.Random(1).random, 0
    for _ in range(samples):
        board = [toss() < 0.5 for _ in range(9)]
        owners = {board[a] for a, b, c in _LINES if board[a] == board[b] == board[c]}
        x_only += owners == {True}
    return x_only / samples


def playouts_by_symcount(samples: int = PLAYOUTS) -> float:
    """Of random games of Gomoku on 15x15, the share that X wins."""
    odds = symcount.estimate_random_play_odds(Game.grid((15, 15), 5), samples=samples, seed=1)
    return float(odds.x_wins.value)


def playouts_by_open_spiel(samples: int = OPEN_SPIEL_PLAYOUTS) -> float:
    """Every empty cell is legal, so one shuffle spares OpenSpiel a list of legal actions at each move."""
    import pyspiel

    game = pyspiel.load_game("gomoku", {"size": 15, "connect": 5})
    shuffle, cells, x_wins = random.Random(1).shuffle, list(range(15 * 15)), 0
    for _ in range(samples):
        state = game.new_initial_state()
        shuffle(cells)
        for cell in cells:
            state.apply_action(cell)
            if state.is_terminal():
                break
        x_wins += state.returns()[0] > 0
    return x_wins / samples


def connect_four_playouts(samples: int = 1_000_000) -> float:
    """Of random games, the share that X wins."""
    odds = symcount.estimate_random_play_odds(Game.named("connect-four"), samples=samples, seed=1)
    return float(odds.x_wins.value)


def connect_four_boards(samples: int = 1_000_000) -> float:
    """Of random boards at ply 20, the share on which the game has just ended."""
    return float(symcount.sample_positions(Game.named("connect-four"), samples, ply=20, seed=1).final.mean())
