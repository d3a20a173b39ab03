"""State graphs against the oracle, and against symcount's methods for a `Game`."""

import re
from collections import Counter
from contextlib import nullcontext
from fractions import Fraction
from itertools import islice
from math import comb, factorial

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_models import (
    assert_agrees,
    by_ply,
    compiling_at_once,
    enumeration_of,
    models,
    position_of,
    rows_of,
)

import symcount
from proofs.independent.models import image
from symcount import (
    Engine,
    InvalidArgumentError,
    InvalidBoardError,
    InvalidGameError,
    Model,
    TooLargeError,
    UnsupportedError,
    state_graph,
)
from symcount import strategies as sc
from symcount.examples import hex, three_mens_morris, three_player_tic_tac_toe

pytestmark = pytest.mark.filterwarnings("error:the rules run in Python")


@settings(max_examples=250)
@given(st.booleans().flatmap(models))
def test_random_models(model):
    assert_agrees(state_graph(model), enumeration_of(model))


@pytest.mark.parametrize("wide", [False, True])
@settings(max_examples=4)
@given(data=st.data())
def test_random_models_compiled(wide, data):
    model = data.draw(models(wide).filter(lambda model: len(enumeration_of(model).ply) > 20))
    with compiling_at_once():
        assert_agrees(state_graph(model), enumeration_of(model))


@settings(max_examples=60)
@given(models(), st.integers(0, 3))
def test_a_graph_that_is_cut_short(model, max_ply):
    oracle, graph = enumeration_of(model), state_graph(model, max_ply=max_ply)
    assert rows_of(graph.count_positions()) == by_ply(oracle, oracle.outcome, oracle.ply)[: max_ply + 1]
    assert rows_of(graph.count_games()) == list(islice(oracle.sequences(), max_ply + 1))
    if max_ply < max(oracle.ply.values()):
        with pytest.raises(UnsupportedError):
            graph.solve()
        with pytest.raises(InvalidArgumentError, match=f"only to ply {max_ply}"):
            graph.count_games(max_ply=max_ply + 1)


def as_model(game):
    """Its rules are asked of the `Game`, so they stay in Python."""

    def game_at(board):
        return game.at(str(board))

    def moves(board):
        return [board.put(cell, board.turn + 1) for cell in game_at(board).moves]

    def outcome(board):
        return {"X": 1, "O": -1, "Draw": 0, None: None}[game_at(board).outcome]

    return Model(game.board, moves, outcome, symmetries=game.symmetries)


def by_outcome(tally):
    return +Counter({1: tally.x_wins, -1: tally.o_wins, 0: tally.draws, None: tally.unfinished})


@settings(max_examples=25)
@given(sc.games().filter(lambda game: game.cells <= 6 and game.group_order <= 48))
def test_a_game_as_a_model(game):
    graph = state_graph(as_model(game))
    for question in ("count_games", "random_play_odds", "count_positions", "count_values"):
        assert getattr(graph, question)().by_outcome == by_outcome(getattr(symcount, question)(game))
    assert len(graph) == symcount.count_positions(game, up_to="symmetry").total
    solution, expected = graph.solve(), symcount.solve(game)
    assert {str(board) for board in solution.best} == {game.play(move).board for move in expected.best_moves}
    assert solution.plies == (None if expected.value == "Draw" else expected.plies)


def test_three_players():
    model = three_player_tic_tac_toe.model
    oracle, graph = enumeration_of(model, most=2000), state_graph(model, max_ply=3)
    assert graph.count_positions().total == sum(ply <= 3 for ply in oracle.ply.values())
    assert not graph.has_values
    with pytest.raises(UnsupportedError, match="one or two players"):
        graph.count_values()


def lamps(count, **keywords):
    """Each move lights one of so many lamps in a row."""

    def moves(board):
        for lamp in range(count):
            if board[lamp] == 0:
                yield board.put(lamp, 1)

    return Model("." * count, moves, symbols=".*", stuck=lambda board: 0, players=1, **keywords)


def test_a_board_of_1024_bits():
    with compiling_at_once():
        graph = state_graph(lamps(1024), max_ply=1)
    assert (len(graph), graph.count_positions().total) == (1 + 512, 1 + 1024)
    with pytest.raises(TooLargeError, match="1,025 bits"):
        lamps(1025)


def test_counts_of_any_size():
    def moves(board):
        return [board.put(0, 0)] * 2 + [board.put(0, 1)] * (board[0] + 1)

    model = Model(".", moves, players=1)
    oracle, graph = enumeration_of(model), state_graph(model)
    games = list(islice(oracle.sequences(), 301))
    assert rows_of(graph.count_games(max_ply=300)) == games
    assert graph.random_play_odds(max_ply=300).by_outcome == {None: Fraction(1)}
    with pytest.raises(InvalidArgumentError, match="max_ply"):
        graph.count_games()


@pytest.mark.parametrize("trusting", [False, True])
def test_a_large_graph_on_threads(trusting):
    """It outgrows Python by itself. The classes are the bracelets of 20 beads, OEIS A000029."""
    ring = [[*range(1, 20), 0], range(20)[::-1]]
    graph = state_graph(lamps(20, symmetries=ring), trust_symmetries=trusting, engine=Engine(threads=2))
    assert len(graph) == 27012
    assert [row.total for row in graph.count_positions().by_ply.values()] == [comb(20, n) for n in range(21)]
    assert graph.count_games().total == factorial(20)


def broken_at_the_end(**keywords):
    """Only the last move but one tells left from right."""

    def outcome(board):
        return 1 if sum(board) == 11 and board[0] == 0 else None

    model = lamps(12)
    return Model(model.start, model.moves, outcome, symbols=".*", stuck=model.stuck, players=1, **keywords)


def test_a_symmetry_that_breaks_late_is_dropped():
    model = broken_at_the_end()
    graph = state_graph(model, trust_symmetries=True)  # which holds only for symmetries that were given
    assert graph.group_order == 1
    assert graph.count_games().by_outcome == {1: factorial(11), 0: factorial(12) - factorial(11)}
    with compiling_at_once():
        assert state_graph(model).count_games() == graph.count_games()


@pytest.mark.parametrize("how", [nullcontext, compiling_at_once])
@pytest.mark.parametrize(
    ("openings", "scores"),
    [([0, 2], [1, 0, 2]), ([0, 1], [0, 0, 0]), ([0, 0, 2], [0, 0, 0])],
    ids=["by a score", "by where a move leads", "by how often a move is made"],
)
def test_a_symmetry_that_is_broken_in_one_way_alone(how, openings, scores):
    def moves(board):
        for cell in openings:
            if 1 not in board:
                yield board.put(cell, 1)

    model = Model("...", moves, stuck=lambda board: sum(scores[cell] * board[cell] for cell in range(3)))
    with how():
        graph = state_graph(model)
    assert graph.group_order == 1
    assert_agrees(graph, enumeration_of(model))


def test_a_given_symmetry_that_fails_is_drawn():
    with pytest.raises(InvalidGameError, match="has the outcome") as raised:
        state_graph(broken_at_the_end(symmetries=[range(12)[::-1]]))
    assert ". * * *" in str(raised.value)
    assert "* * * ." in str(raised.value)

    def only_left(board):
        return [] if board[0] else [board.put(0, 1)]

    with pytest.raises(InvalidGameError, match=r"(?s)has a move that its image lacks.*X \."):
        state_graph(Model("..", only_left, stuck=lambda board: 0, symmetries=[[1, 0]]))


def test_the_arrays():
    model = hex.model
    oracle, arrays = enumeration_of(model), state_graph(model).arrays()
    half_turn = tuple(range(9))[::-1]
    rows = zip(arrays.boards.reshape(-1, 9).tolist(), arrays.turn.tolist(), strict=True)
    positions = [(tuple(cells), turn) for cells, turn in rows]
    orbits = [{position, image(position, half_turn)} for position in positions]
    number_of = {position: number for number, orbit in enumerate(orbits) for position in orbit}
    assert number_of.keys() == oracle.ply.keys()
    assert arrays.multiplicity.tolist() == list(map(len, orbits))
    assert arrays.ply.tolist() == list(map(oracle.ply.get, positions))
    assert np.where(arrays.final, arrays.outcome, None).tolist() == list(map(oracle.outcome.get, positions))
    for position, targets in zip(positions, np.split(arrays.indices, arrays.indptr[1:-1]), strict=True):
        assert sorted(targets) == sorted(number_of[child] for child in oracle.after[position])


def test_the_classes_of_moves():
    model = three_mens_morris.model
    values = enumeration_of(model).values()
    moves = state_graph(model).moves()
    assert sorted(len(move.boards) for move in moves) == [1, 4, 4]
    assert all(move.value == values[position_of(board)] for move in moves for board in move.boards)


def test_a_board_that_play_does_not_reach():
    graph = state_graph(lamps(3))
    with pytest.raises(InvalidBoardError, match="Board of this model"):
        graph.solve("...")
    with pytest.raises(InvalidBoardError, match="does not reach"):
        state_graph(three_mens_morris.model).solve(three_mens_morris.model.board(".../.../...", turn=1))


def test_a_notebook_shows_tables_and_a_symbol_stays_text():
    model = lamps(2)
    graph = state_graph(Model("..", model.moves, symbols=".<", stuck=lambda board: 7, players=1))
    assert re.search("positions</td><td [^>]*>4</td>", graph._repr_html_())
    assert "by ply" in graph.count_games()._repr_html_()
    assert "&lt;." in graph.solve()._repr_html_()


def test_progress_and_the_time_limit():
    stages = set()
    state_graph(lamps(3), engine=Engine(progress=lambda stage, *_: stages.add(stage)))
    assert stages == {"ply 0", "ply 1", "ply 2", "ply 3"}
    with pytest.raises(TooLargeError, match="time limit"):
        state_graph(lamps(60), engine=Engine(time_limit=0.2))


def test_a_graph_that_outgrows_the_memory_advises_a_ply_that_fits():
    engine = Engine(memory_limit=psutil.Process().memory_info().rss + (200 << 20))
    with pytest.raises(TooLargeError, match=r"at ply \d+, with [\d,]+ classes") as raised:
        state_graph(lamps(60), engine=engine)
    max_ply = int(raised.value.advice.partition("max_ply=")[2].partition(",")[0])
    assert max_ply >= 3
    counts = state_graph(lamps(60), max_ply=max_ply, engine=engine).count_positions()
    assert counts.total == sum(comb(60, lit) for lit in range(max_ply + 1))


def test_a_checkpoint_is_refused(tmp_path):
    with pytest.raises(UnsupportedError, match="checkpoint"):
        state_graph(lamps(3), engine=Engine(checkpoint=tmp_path))
