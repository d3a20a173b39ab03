"""Every kernel gives the right answers on a processor that has no wide vectors or newer instructions.

Numba reads the processor's name once, so the counts run in a second process that names a generic one.
"""

import multiprocessing
import os
import subprocess
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from math import comb
from unittest.mock import patch

import pytest
from graph.random_models import compiling_at_once
from oracle_cases import assert_agrees, grid
from test_network import test_the_network_gives_what_its_weights_say as check_the_network
from test_ring import late

from proofs.support import reference
from symcount import (
    Engine,
    Game,
    count_fills,
    count_games,
    count_positions,
    estimate_fill_odds,
    estimate_games,
    estimate_random_play_odds,
    game_value,
    solved_table,
    state_graph,
)
from symcount.examples import vanishing_tic_tac_toe

GENERIC_CPU = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
PUBLISHED = {name: entry["figures"] for name, entry in reference.published().items()}


def cpu_and_features():
    from numba.core.registry import cpu_target

    return cpu_target.target_context.codegen().magic_tuple()[1:]


@pytest.fixture(scope="module")
def on_generic_cpu():
    """Calls a function in the second process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        with patch.dict(os.environ, GENERIC_CPU):  # the first call starts the process
            assert process.submit(cpu_and_features).result() == ("generic", "")
        yield lambda function, *given, **named: process.submit(function, *given, **named).result()


def test_the_cache_keeps_the_code_of_each_processor_apart(tmp_path):
    """Or else the tests below could run this machine's own code."""
    (tmp_path / "cached.py").write_text(
        "from symcount._runtime.kernels import kernel\n"
        "@kernel\n"
        "def one():\n"
        "    return 1\n"
        "one()\n"
        "print('loaded' if one.stats.cache_hits else 'compiled')\n"
    )

    def run(settings):
        own = {name: value for name, value in os.environ.items() if name not in GENERIC_CPU}
        command = [sys.executable, tmp_path / "cached.py"]
        return subprocess.check_output(command, env=own | settings, text=True).strip()

    assert [run({}), run(GENERIC_CPU), run(GENERIC_CPU)] == ["compiled", "compiled", "loaded"]


def test_frontier(on_generic_cpu):
    """The counts of these boards take lanes of 32 bits, lanes of 64, and then several moduli."""
    games = on_generic_cpu(count_games, Game.grid((7, 7)), engine=Engine("frontier"))
    assert (games.total, games.x_wins) == (PUBLISHED["A061526"]["7x7"], PUBLISHED["A061527"]["7x7"])
    fills = on_generic_cpu(count_fills, Game(200, [(0, 199)]), engine=Engine("frontier"))
    assert [row.x_only for row in fills.by_marks.values()] == [0, 0, *(comb(198, x) for x in range(199))]


def test_columns(on_generic_cpu):
    game = Game.grid((4, 5), 4, gravity=True)
    assert on_generic_cpu(count_games, game, engine=Engine("columns")).total == PUBLISHED["A342329"]["4x5"]
    positions = on_generic_cpu(count_positions, game, engine=Engine("columns"))
    assert positions.total == PUBLISHED["connect-four-positions"]["4x5"]


@pytest.mark.parametrize("question", ["count_games", "count_positions"])
def test_ring(question, on_generic_cpu):
    game = late(empty=7, seed=7)
    on_generic_cpu(assert_agrees, grid((4, 4, 4), 4, game.board, game.turn), question, ["ring"])


@pytest.mark.parametrize("question", ["count_games", "count_values"])
def test_layers(question, on_generic_cpu):
    on_generic_cpu(assert_agrees, grid((3, 4), 3, "X.../..O./...."), question, ["layers"])


def values_in_a_table(game, boards):
    return solved_table(game, engine=Engine("layers")).lookup(boards).value.tolist()


def test_looking_up_a_table(on_generic_cpu):
    case = grid((3, 3), 3)
    boards = case.oracle.reachable()[::20]
    expected = [{"X": 1, "O": -1, "Draw": 0}[case.oracle.at(board).game_value()] for board in boards]
    assert on_generic_cpu(values_in_a_table, case.game, boards) == expected


@pytest.mark.parametrize(
    ("estimate", "part", "exact"),
    [
        (estimate_games, "x_wins", PUBLISHED["game-tree"]["x_wins"]),
        (estimate_random_play_odds, "x_wins", PUBLISHED["random-play"]["x_wins"]),
        (estimate_fill_odds, "neither", 2 * PUBLISHED["balanced-fills"]["neither"] / 512),
    ],
)
def test_sampling(estimate, part, exact, on_generic_cpu):
    """An interval would hide a small fault, but the same seed must also give the very same figures."""
    found = on_generic_cpu(estimate, Game.grid((3, 3)), seed=1, confidence=0.999)
    assert getattr(found, part).low <= exact <= getattr(found, part).high
    assert found == estimate(Game.grid((3, 3)), seed=1, confidence=0.999)


def test_search(on_generic_cpu):
    on_generic_cpu(assert_agrees, grid((3, 4), 3, "X.../..O./...."), "solve", ["search"])


def test_the_network_of_the_search(on_generic_cpu):
    on_generic_cpu(check_the_network, "qubic", 0)


@pytest.mark.parametrize("shape", [(4, 5), (4, 6)])
def test_search_on_bitboards(shape, on_generic_cpu):
    value = on_generic_cpu(game_value, Game.grid(shape, 4, gravity=True), engine=Engine("search"))
    assert value == {1: "X", -1: "O", 0: "Draw"}[PUBLISHED["connect-four-values"]["{}x{}".format(*shape)]]


def test_search_on_bitboards_of_two_words(on_generic_cpu):
    rows = ["........", "X..OX..O", *["OOXXOOXX", "XXOOXXOO"] * 3]
    on_generic_cpu(assert_agrees, grid((8, 8), 4, "/".join(rows), gravity=True), "solve", ["search"])


def compiled_graph():
    with compiling_at_once(), warnings.catch_warnings():
        warnings.filterwarnings("error", "the rules run in Python")
        graph = state_graph(vanishing_tic_tac_toe.model)
    solution = graph.solve()
    positions = graph.count_positions().total
    return {"positions": positions, "classes": len(graph), "value": solution.value, "plies": solution.plies}


def test_a_compiled_graph(on_generic_cpu):
    expected = reference.models()["vanishing tic-tac-toe"]
    found = on_generic_cpu(compiled_graph)
    assert found == {name: expected[name] for name in found}
