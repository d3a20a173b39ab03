"""Threat-space search only steers `attack`. A fault in it changes no answer, so it is tested on its own."""

import io

import numpy as np
import pytest

from proofs import check_proof
from symcount import Engine, Game, prove
from symcount._game import start_of
from symcount._methods.search.attack import Attack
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
    return first_move_of_shortest_win(board)


def first_threat(xs, os):
    board = Attack(start_of(GOMOKU), "X", keeps_proofs=False).attempt(0, start_of(GOMOKU)).state
    move = look_at(board, np.array([*(2 * x for x in xs), *(2 * o + 1 for o in os)]))
    return None if move == NONE else move // 2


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
    move = first_threat(map(cell, xs.split()), map(cell, os.split()))
    assert move in (set(map(cell, winning.split())) or {None})


def test_an_opening_with_quiet_moves_is_proved_and_its_progress_is_shown():
    reports = []
    engine = Engine("search", threads=1, progress=lambda *report: reports.append(report))
    prove(GOMOKU.play("h8", "h9", "i9", "j9"), engine=engine).save(file := io.BytesIO())
    assert check_proof.check(file.getvalue()).endswith("X")
    steps = [(done, total) for stage, done, total in reports if stage == "refuting replies"]
    assert steps
    assert all(0 < done <= total <= 225 - 5 for done, total in steps)
    assert steps[-1][0] == steps[-1][1]
