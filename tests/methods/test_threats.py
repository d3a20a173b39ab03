"""The parts of `attack` that only steer. A fault in them costs time and changes no answer, so each is tested
on its own."""

import io
import random

import numpy as np
import pytest

from proofs import check_proof
from symcount import Engine, Game, prove
from symcount._game import start_of
from symcount._methods.search.attack import Attack, network
from symcount._methods.search.attack.board import NONE, put
from symcount._methods.search.attack.threats import first_move_of_shortest_win
from symcount._runtime.kernels import borrowing

GOMOKU = Game.named("gomoku")


def cell(name):
    return 15 * (15 - int(name[1:])) + ord(name[0]) - ord("a")


@borrowing
def look_at(board, moves):
    for move in moves:
        put(board, move)
    return first_move_of_shortest_win(board), network.judge(board, np.int64(1))


def looked_at(xs, os):
    """X's first threat, the network's proof number, and its score for each cell."""
    board = Attack(start_of(GOMOKU), "X", keeps_proofs=False).attempt(0, start_of(GOMOKU)).state
    move, number = look_at(board, np.array([*(2 * x for x in xs), *(2 * o + 1 for o in os)]))
    return None if move == NONE else move // 2, number, board["scores"][:450:2].copy()


@pytest.mark.parametrize(
    ("xs", "os", "winning"),
    [
        ("f8 g8 h8", "", "e8 i8"),  # an open three becomes an open four
        ("f8 g8 h8", "e8", ""),  # a closed three gives only one four
        ("c3 c4 c5 d6 e6", "c2", "c6 f6 b6 g6"),  # a four and a three
        ("f8 g8 h9 h10", "", "h8 e8 i8 h7 h11"),  # two open threes
        ("f8 g8 h9 h10", "c2 d2 e2", ""),  # the same, but O's open three is quicker
        ("f8 g8 h8", "c2 d2 e2 f2", ""),  # O has two cells to win on
    ],
)
def test_threat_space_search_knows_the_textbook_shapes(xs, os, winning):
    move, _, _ = looked_at(map(cell, xs.split()), map(cell, os.split()))
    assert move in (set(map(cell, winning.split())) or {None})


def shape_of(own, other, lines):
    """As the docstrings of network.py define it, from sets of cells."""
    marks = [len(own & set(line)) for line in lines if other.isdisjoint(line)]
    most = max(marks, default=0)
    first, cap = {0: (0, 1), 1: (1, 4), 2: (5, 3), 3: (8, 2), 4: (10, 1)}[most]
    return first + min(marks.count(most), cap) - 1 if most else 0


@pytest.mark.parametrize("seed", range(3))
def test_the_network_gives_what_its_weights_say(seed):
    stones = random.Random(seed).sample([15 * row + column for row in range(6) for column in range(6)], 10)
    xs, os, weights = set(stones[:5]), set(stones[5:]), network.fitted_weights()
    units = {}
    for empty in set(range(225)) - set(stones):
        shapes = []
        for step in 1, 14, 15, 16:
            lines = [line for line in GOMOKU.lines if empty in line and line[1] - line[0] == step]
            shapes += [shape_of(xs, os, lines), 11 + shape_of(os, xs, lines)]
        if set(shapes) != {0, 11}:
            units[empty] = np.maximum(weights["shapes"][shapes].sum(axis=0) + weights["cell_bias"], 0)
    hidden = np.maximum(sum(units.values()) @ weights["hidden"] + weights["hidden_bias"], 0)
    work = np.clip(hidden @ weights["work"] + weights["work_bias"], 3, 20)

    _, number, scores = looked_at(xs, os)
    assert number == pytest.approx(network.NUMBER_PER_WORK ** (work - network.UNIT_WORK), rel=1e-3)
    expected = [np.exp(network._TRUST_IN_MOVES * each @ weights["move"]) for each in units.values()]
    assert scores[list(units)] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("game", "has_network"),
    [
        (GOMOKU, True),
        (Game.grid((6, 9), 5, blocked=[20]), True),
        (Game.grid((7, 7), 4), False),
        (Game.grid((7, 7), 5, wrap=True), False),
        (Game.grid((5, 5, 5), 5), False),
        (Game.grid((7, 7), pattern="XXXX/X..."), False),
        (Game.named("order-and-chaos"), False),
    ],
)
def test_only_five_in_a_row_on_a_plane_has_the_network(game, has_network):
    assert bool(network.fields_for(start_of(game).rules)) == has_network


def test_an_opening_with_quiet_moves_is_proved():
    prove(GOMOKU.play("h8", "h9", "i9", "j9"), engine=Engine("search")).save(file := io.BytesIO())
    assert check_proof.check(file.getvalue()).endswith("X")
