"""Random positions have the chances that the oracle gives them."""

from collections import Counter
from math import sqrt

import numpy as np
import pytest
from command_line import csv_rows, document, output, symcount
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle_cases import Case, cases, grid

from symcount import Engine, Game, InvalidArgumentError, TooLargeError, sample_positions

CONNECT_FOUR = Game.named("connect-four")
CODES = {"X": 1, "O": -1, "Draw": 0, None: 0}
MODULE = "symcount._methods.sampling.positions"


@pytest.fixture
def module():
    return pytest.importorskip(MODULE)


def assert_has_the_oracles_chances(case, ply, size=20_000):
    """Each row is right, and Pearson's statistic is within five standard deviations of its mean."""
    oracle = case.oracle
    chances = oracle.random_boards(ply)
    if not chances:
        with pytest.raises(InvalidArgumentError, match=f"every game is over before ply {ply}"):
            sample_positions(case.game, size, ply=ply, seed=1)
        return
    sample = sample_positions(case.game, size, ply=ply, seed=1)
    assert sample.boards.shape == (size, *case.rules.shape)
    assert (set(sample.ply), set(sample.multiplicity)) == ({ply}, {1})
    columns = sample.turn.tolist(), sample.final.tolist(), sample.outcome.tolist()
    seen = Counter(zip(map(bytes, sample.boards.reshape(size, -1)), *columns, strict=True))

    def row(board):
        outcome = oracle.outcome(board)
        cells = bytes(CODES.get(mark, 0) % 256 for mark in board)
        return cells, CODES[oracle.turn_at(board)], outcome is not None, CODES[outcome]

    lasting = sum(chances.values())
    expected = {row(board): float(size * chance / lasting) for board, chance in chances.items()}
    assert seen.keys() <= expected.keys()
    pearson = sum((seen[each] - mean) ** 2 / mean for each, mean in expected.items())
    freedom = len(expected) - 1
    variance = 2 * freedom + sum(1 / mean for mean in expected.values())
    assert pearson <= freedom + 5 * sqrt(variance)


@settings(max_examples=40)
@given(cases(max_empty=6), st.integers(0, 7))
def test_any_game_at_any_ply(case, depth):
    assert_has_the_oracles_chances(case, case.game.ply + depth, size=4000)


VARIANTS = [
    {},
    {"misere": True},
    {"gravity": True},
    {"wrap": True},
    {"pieces": "either"},
    {"pieces": "same"},
    {"maker": "O"},
    {"turns": "X(OOXX)"},
    {"blocked": [1]},
    {"losing": 2},
    {"k": 2, "exact": True},
    {"k": None, "pattern": "XX/X."},
    {"k": 5},  # there is no line
]


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@pytest.mark.parametrize("by_exact_chances", [False, True])
def test_every_rule_is_followed(variant, by_exact_chances, module, monkeypatch):
    if by_exact_chances:
        monkeypatch.setattr(module, "_batch", lambda *_: module.Result([0]))
    assert_has_the_oracles_chances(grid((2, 4), **{"k": 3} | variant), ply=6)


def pairs_that_win(cells, safe):
    """Both players put X, and any two marks win but those that are within one of the `safe` sets."""
    pairs = [(a, b) for a in range(cells) for b in range(a)]
    lines = [pair for pair in pairs if not any(set(pair) <= each for each in safe)]
    return Case({"cells": cells, "lines": lines, "pieces": "same"})


def test_where_nearly_every_game_ends_before():
    case = pairs_that_win(40, [set(range(10)), set(range(6, 15))])
    assert 0 < sum(case.oracle.random_boards(10).values()) < 1e-7
    assert_has_the_oracles_chances(case, ply=10)


def test_where_few_games_last_and_their_positions_cannot_be_listed(module, monkeypatch):
    monkeypatch.setattr(module, "chances_at", lambda *_: None)
    case = grid((3, 4), 2)
    assert 0 < sum(case.oracle.random_boards(8).values()) < 0.01
    assert_has_the_oracles_chances(case, ply=8, size=5000)
    monkeypatch.setattr(module, "_PATIENCE", 4)
    with pytest.raises(TooLargeError, match=r"0 of .* random games lasted to ply 10"):
        sample_positions(pairs_that_win(40, [set(range(10))]).game, 1, ply=10, seed=1)


@pytest.mark.parametrize("ply", [6, 7, 8, 9, 10])
def test_where_every_game_ends_before(ply):
    assert not grid((3, 3), 2, pieces="same").oracle.random_boards(ply)
    assert_has_the_oracles_chances(grid((3, 3), 2, pieces="same"), ply)


def test_an_end_that_no_bound_shows_is_found_by_listing(module, monkeypatch):
    monkeypatch.setattr(module, "_longest_game", lambda start: len(start.empty))
    assert_has_the_oracles_chances(grid((3, 3), 2, pieces="same"), ply=7)


def test_a_seed_gives_the_same_rows_under_any_engine(tmp_path):
    def boards(seed, **settings):
        return sample_positions(CONNECT_FOUR, 90_000, ply=20, seed=seed, engine=Engine(**settings)).boards

    first = boards(7)
    for settings_ in {"threads": 1}, {"checkpoint": tmp_path}, {"checkpoint": tmp_path}:
        assert np.array_equal(boards(7, **settings_), first)
    assert len(np.unique(first.reshape(-1, 42).view("S42"))) > 89_900  # no batch repeats another
    assert not np.array_equal(boards(8), first)
    assert not np.array_equal(boards(None), boards(None))


def test_bad_arguments_and_limits():
    assert sample_positions(CONNECT_FOUR, 0, ply=5).boards.shape == (0, 6, 7)
    for size, ply, cause in (
        (-1, 5, "at least 0"),
        (1.5, 5, "whole"),
        (1, 0, "at least 1"),
        (1, 10**99, "over"),
    ):
        with pytest.raises(InvalidArgumentError, match=cause):
            sample_positions(CONNECT_FOUR.drop("4"), size, ply=ply)
    with pytest.raises(TooLargeError, match="room for"):
        sample_positions(CONNECT_FOUR, 10**8, ply=20, engine=Engine(memory_limit="1GB"))


def test_the_command_writes_the_same_sample_with_the_oracles_labels():
    case = grid((3, 3), 3)
    rows = csv_rows("export --sample 50 --max-ply 6 --seed 3 --with value,plies,games,canonical")
    sample = sample_positions(case.game, 50, ply=6, seed=3)
    assert [row["board"] for row in rows] == [row["board"] for row in sample]
    for row in rows:
        after = case.oracle.at(row["board"].replace("/", ""))
        assert (row["value"], int(row["plies"])) == after.solution(after.board)
        assert int(row["total"]) == after.count_games()["total"]
        assert row["canonical"] == after.canonicalize(after.board)["board"]


def test_the_command_shows_the_seed_that_it_drew():
    first = document("export connect-four --sample 3 --max-ply 20")
    assert document("export connect-four --sample 3 --max-ply 20 --seed", first["seed"]) == first
    assert "with seed " in symcount("export --sample 3 --max-ply 2").err
    assert "add one, such as --max-ply" in symcount("export --sample 3").err
    assert output("export --sample 0 --max-ply 2") == "board,ply,turn,outcome,multiplicity\n"
    assert "<title>3 boards</title>" in output("export --sample 3 --max-ply 2 --format svg")
