"""Each family of kernels, on games at the limits in docs/limits.md, where a narrow integer would wrap.

A wrapped index often reads other memory and goes unnoticed, so .ci/run repeats this file with
NUMBA_BOUNDSCHECK=1.
"""

import os
import random
import subprocess
import sys
from dataclasses import asdict
from itertools import combinations, islice

import numpy as np
import pytest
from oracle_cases import Case, assert_agrees, grid
from proof_files import checked_value, saved
from sympy import fibonacci

from symcount import (
    Engine,
    Game,
    count_fills,
    count_values,
    estimate_fill_odds,
    estimate_games,
    estimate_random_play_odds,
    game_value,
    prove,
    solve,
    solved_table,
)
from symcount._game import start_of
from symcount._methods.search import control, intrinsics
from symcount._methods.search.attack import attack_for
from symcount._methods.search.attack import board as attack_board
from symcount._methods.search.breaker import breaker_for
from symcount._methods.search.rounds import Rounds
from symcount._runtime.job import Job
from symcount._runtime.kernels import kernel
from symcount._runtime.resources import Deadline

SEARCH = Engine("search")
FIVE_BY_SIX = Game.grid((5, 6), 4)  # a win for X; see k-in-a-row-values in proofs/data/published.json


def in_the_last_cells(small, dead_lines, **rules):
    """1,024 cells, worth what the small game is, since X and O have filled the rest in turn."""
    first = 1024 - small.cells
    lines = [*dead_lines, *([first + cell for cell in line] for line in small.lines)]
    board = "XO" * (first // 2) + "#" * (first % 2) + "." * small.cells
    return Game(1024, lines, blocked=[first - 1] * (first % 2), **rules).at(board)


def succeeds(specialist, game):
    rounds = Rounds(Job(SEARCH, Deadline(None), start_of(game)), None)
    rounds.add(specialist)
    return rounds.finish(specialist, (start_of(game),))[0] == control.YES


def most_lines_for_the_attack():
    """With eight cells to a line, they also come close to filling its lists of cells."""
    lines = ([2 * i, 2 * j + 1, *range(900, 906)] for i in range(100) for j in range(100))
    return in_the_last_cells(
        FIVE_BY_SIX, islice(lines, attack_board.MOST_LINES // 2 - len(FIVE_BY_SIX.lines))
    )


@pytest.mark.parametrize(
    "make_game",
    [
        lambda: Game(62, [*FIVE_BY_SIX.lines, range(30, 62)]).play(*range(30, 62)),
        lambda: in_the_last_cells(FIVE_BY_SIX, [[0, *range(1, 62, 2)], [1, *range(0, 62, 2)]]),
        most_lines_for_the_attack,
        lambda: Game.grid((3, 3, 3, 3)),  # it holds 3x3x3, which X wins
    ],
    ids=["16 opposing marks", "31 opposing marks", "most lines", "384 symmetries"],
)
def test_the_attack(make_game):
    game = make_game()
    assert succeeds(attack_for(start_of(game), "X", keeps_proofs=False), game)
    assert checked_value(saved(prove(game, engine=SEARCH))) == "X"


def test_a_line_of_opposing_marks_fits_the_attacks_counter():
    most = attack_board.LONGEST_LINE * (1 + attack_board._BLOCKED)
    assert (
        attack_board.LONGEST_LINE
        < attack_board._BLOCKED
        < most
        <= np.iinfo(attack_board.BOARD["missing"].base).max
    )


def test_the_breaker_with_64_cells_and_120_lines():
    """Each line holds one of 30 disjoint pairs, so either player can block them all."""
    game = Game(64, [(cell, cell + 1, third) for cell in range(0, 60, 2) for third in range(60, 64)])
    assert succeeds(breaker_for(start_of(game), "X"), game)


def test_the_breaker_where_no_pairing_will_do():
    game = Game.grid((7, 7), 5).play("d4", "c3", "d3")
    assert checked_value(saved(prove(game, engine=SEARCH))) == "Draw"


@pytest.mark.parametrize("rules", [{}, {"misere": True}, {"pieces": "either"}], ids=str)
def test_negamax_on_the_last_of_1024_cells(rules):
    expected = grid((2, 3), 2, diagonals=False, **rules).oracle.solve()
    found = solve(
        in_the_last_cells(Game.grid((2, 3), 2, diagonals=False), [range(1018)], **rules), engine=SEARCH
    )
    assert (found.value, found.plies) == (expected["value"], expected["plies"])


@pytest.mark.parametrize("rules", [{}, {"misere": True}, {"turns": "OX"}], ids=str)
def test_negamax_1024_moves_deep(rules):
    """The marks alternate up the one column."""
    assert game_value(Game.grid((1024, 1), 2, gravity=True, **rules), engine=SEARCH) == "Draw"


def test_negamax_with_100000_lines_through_one_cell():
    """O is next, and must take that cell, whose weight is the greatest that there can be."""
    game = Game(450, islice(((448, *pair) for pair in combinations(range(448), 2)), 100_000), maker="X")
    assert game_value(game.play(449), engine=SEARCH) == "O"


@pytest.mark.parametrize("shape", [(7, 8), (3, 16), (7, 16), (31, 4)])
def test_connect_four_on_every_bit_of_a_word_or_two(shape):
    generator, game = random.Random(1), (empty := Game.grid(shape, 4, gravity=True))
    while game.cells - game.ply > 7:
        quiet = [cell for cell in game.moves if not game.play(cell).outcome]
        game = game.play(generator.choice(quiet)) if quiet else empty
    assert (
        asdict(solve(game, engine=SEARCH))
        == grid(shape, 4, game.board, game.turn, gravity=True).oracle.solve()
    )


@pytest.mark.parametrize(
    ("method", "case", "question", "options"),
    [
        ("layers", grid((8, 8), 2), "count_games", {"max_ply": 2, "up_to": "equivalent-moves"}),
        ("layers", grid((16, 2), 16, gravity=True, pieces="same"), "count_values", {"up_to": "symmetry"}),
        (
            "layers",
            Case({"cells": 32, "lines": [], "columns": [range(32)], "pieces": "same"}),
            "count_games",
            {},
        ),
        ("columns", grid((1, 32), 2, gravity=True), "count_games", {"max_ply": 3}),
        ("columns", grid((32, 1), 2, gravity=True), "random_play_odds", {}),
        ("columns", grid((32, 2), 2, gravity=True, diagonals=False), "count_positions", {}),
        ("ring", grid((4, 4, 4), 4), "count_positions", {"max_ply": 2}),
    ],
    ids=["64 cells", "31 moves", "32 moves", "32 columns", "32 rows", "64 plies", "ring"],
)
def test_the_counting_methods(method, case, question, options):
    assert_agrees(case, question, [method], **options)


def test_a_table_with_64_empty_cells():
    case = grid((1, 64), 1)
    table = solved_table(case.game, engine=Engine("layers"))
    assert asdict(table[case.game]) == case.oracle.solve()


def test_frontier_on_1024_cells():
    """A Fibonacci number counts the strings with no two O's together. Two of them have no two X's either."""
    fills = count_fills(Game.grid((1024,), 2), engine=Engine("frontier"))
    assert (fills.neither, fills.x_only, fills.total) == (2, fibonacci(1026) - 2, 2**1024)


@pytest.mark.parametrize("method", ["planes", "layers"])
def test_values_on_the_last_of_1024_cells(method):
    small = grid((2, 4), 3)
    found = count_values(in_the_last_cells(small.game, [range(1016)]), engine=Engine(method))
    expected = small.oracle.count_values()
    assert (found.x_wins, found.o_wins, found.draws) == tuple(
        expected[key] for key in ("x_wins", "o_wins", "draws")
    )


def test_sampling_on_the_last_of_1024_cells():
    small = grid((2, 3), 2, diagonals=False)
    game, options = (
        in_the_last_cells(small.game, [range(1018)]),
        {"samples": 2000, "seed": 1, "confidence": 0.9999},
    )
    for estimate, exact in [
        (estimate_games(game, **options).x_wins, small.oracle.count_games()["x_wins"]),
        (estimate_random_play_odds(game, **options).x_wins, small.oracle.random_play_odds()["x_wins"]),
        (estimate_fill_odds(game, board=game.board, **options).both, small.oracle.fill_odds()["both"]),
    ]:
        assert estimate.low <= exact <= estimate.high < 2 * estimate.low


def test_a_thread_that_loads_a_word_sees_what_was_written_before_it():
    """One word publishes a lemma. x86 gives this order anyway, so only the code for LLVM shows it."""
    load = intrinsics.load
    reader = kernel(lambda address: load(address))
    reader._cache.disable()
    word = np.array([7])
    assert reader(word.ctypes.data) == 7
    loads = [line for line in reader.inspect_llvm(reader.signatures[0]).splitlines() if "load atomic" in line]
    assert any(" acquire" in line for line in loads)


COUNT_KINDS = """
import sys, numpy
from symcount._methods.layers.kernels import count_kinds
counts = numpy.zeros((2, 1), numpy.int64)
try:
    count_kinds(counts[:1], numpy.ones((2, 1), numpy.uint8))  # a row too many
except IndexError:
    print("checked")
"""


@pytest.mark.skipif("NUMBA_BOUNDSCHECK" in os.environ, reason="it sets the variable itself")
def test_code_with_and_without_bounds_checks_is_cached_apart(tmp_path):
    for setting, printed in ("0", ""), ("1", "checked\n"), ("0", ""):
        environment = os.environ | {"NUMBA_BOUNDSCHECK": setting, "NUMBA_CACHE_DIR": str(tmp_path)}
        assert (
            subprocess.check_output([sys.executable, "-c", COUNT_KINDS], env=environment, text=True)
            == printed
        )
