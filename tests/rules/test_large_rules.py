"""Large groups and tall boards are handled without listing all that they hold."""

import json
import pickle
import random
from math import factorial

import pytest
from hypothesis import given

from symcount import (
    Engine,
    Game,
    InvalidBoardError,
    InvalidGameError,
    TooLargeError,
    count_games,
    count_positions,
    forecast,
)
from symcount import strategies as sc
from symcount._game import start_of
from symcount._rules import move_order


def test_random_generators_are_refused():
    chance = random.Random(0)
    generators = [chance.sample(range(200), 200) for _ in range(40)]
    with pytest.raises(TooLargeError, match="too many symmetries"):
        Game.from_json(json.dumps({"cells": 200, "lines": [], "symmetries": generators}))


def test_a_whole_group_may_be_given_as_generators():
    torus = Game.grid((16, 16), 5, wrap=True)
    rules = start_of(Game(torus.cells, torus.lines, symmetries=torus.symmetries)).rules
    assert rules.generators == torus.symmetries
    assert rules.group_order == 16 * 16 * 8
    with pytest.raises(InvalidGameError, match="does not preserve the lines"):
        Game(torus.cells, torus.lines, symmetries=[*torus.symmetries, (1, 0, *range(2, 256))])


def test_a_position_does_not_list_the_whole_group():
    game = Game.grid((10, 10, 10), 5, wrap=True).play(123)
    start = start_of(game)
    assert start.group_order == len(start.symmetries) == 48  # those of a cube about its centre
    assert game.canonicalize(game.board).multiplicity == 1000
    assert "symmetries" not in vars(start.rules)
    assert "group" not in vars(start_of(pickle.loads(pickle.dumps(game))).rules)


@pytest.mark.parametrize("method", ["auto", "frontier"])
def test_a_shallow_count_does_not_list_the_group(method):
    game = Game.grid((10, 10, 10), 5, wrap=True)
    assert count_games(game, max_ply=1, engine=Engine(method, memory_limit=300_000_000)).total == 1000
    assert "symmetries" not in vars(start_of(game).rules)


@pytest.mark.parametrize("question", [count_games, count_positions])
def test_nor_does_a_count_of_classes(question):
    """O's place is known by its two distances from X's, in either order: each 0 to 16, and not both 0."""
    game = Game.grid((32, 32), 5, wrap=True)
    classes = question(game, up_to="symmetry", max_ply=2, engine=Engine(memory_limit=300_000_000))
    assert classes.by_ply[2].total == 17 * 18 // 2 - 1
    assert "symmetries" not in vars(start_of(game).rules)


@pytest.mark.parametrize(
    ("method", "up_to"),
    [("memo", None), ("layers", None), ("transfer", "symmetry"), ("frontier", "symmetry")],
)
def test_symmetries_count_toward_the_memory_limit(method, up_to):
    lines, engine = [(0, 1)], Engine(method, memory_limit=40_000_000)
    plain, symmetric = Game(64, lines), Game.grid((2,) * 6, 2)
    assert symmetric.group_order == 2**6 * factorial(6)
    assert forecast(count_games, plain, max_ply=1, up_to=up_to, engine=engine).fits
    with pytest.raises(TooLargeError, match="room for"):
        count_games(symmetric, max_ply=1, up_to=up_to, engine=engine)


@given(sc.games().flatmap(sc.positions))
def test_a_positions_symmetries_are_those_that_fix_it(game):
    marks = game.board.replace("/", "")
    fixing = tuple(g for g in game.symmetries if "".join(marks[cell] for cell in g) == marks)
    assert start_of(game).symmetries == fixing
    assert start_of(game).group_order == len(fixing)
    assert start_of(game).group.orbit(0) == {g[0] for g in fixing}


@given(sc.games().filter(lambda game: len(game.symmetries) <= 72))
def test_conjugacy_classes_by_their_definition(game):
    group, cells = game.symmetries, range(game.cells)
    classes = {frozenset(tuple(h[g[h.index(cell)]] for cell in cells) for h in group) for g in group}
    assert list(start_of(game).symmetry_classes.items()) == sorted((min(each), len(each)) for each in classes)


def played(game, plies, seed):
    chance = random.Random(seed)
    for _ in range(plies):
        game = game.play(chance.choice(game.moves))
    return game


@pytest.mark.parametrize("side", [8, 32])
def test_an_obstacle_at_the_bottom_is_found(side):
    game = Game.grid((side, side), side + 1, gravity=True)
    above = random.Random(side).sample("XO" * (side * (side - 2) // 2) + "X" * side, side * (side - 1))
    with pytest.raises(InvalidBoardError, match="no alternating move order"):
        game.at("".join(above) + "O" * side)


@pytest.mark.parametrize("side", [8, 32])
def test_tall_boards_from_play_are_read(side):
    game = played(Game.grid((side, side), side + 1, gravity=True), side * side - 5, seed=side)
    assert game.at(game.board) == game


def test_the_search_for_a_move_order_is_bounded(monkeypatch):
    game = played(Game.grid((8, 8), 9, gravity=True), 60, seed=0)
    monkeypatch.setattr(move_order, "_MAX_WORK", 100)
    with pytest.raises(TooLargeError, match=r"drop\(\)"):
        game.at(game.board)
