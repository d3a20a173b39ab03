"""The odds between two policies."""

import random
import re
import sys
from collections import Counter
from dataclasses import asdict
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from command_line import result, symcount
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle_cases import cases, grid

from symcount import (
    Engine,
    Game,
    InvalidArgumentError,
    TooLargeError,
    play_odds,
    random_play_odds,
    solved_table,
)

GAME = Game.grid((3, 3))
PLAYERS = st.sampled_from(
    ["random", "perfect", "best", "lopsided", "depth-1", "depth-2", "depth-3", "depth-4"]
)


def lopsided(marks, moves):
    """It respects no symmetry, and leaves some moves out."""
    weights = {move: Fraction((at + marks.find("X")) % 3, at + 1) for at, move in enumerate(moves)}
    return weights if any(weights.values()) else {moves[0]: 1}


@settings(max_examples=120)
@given(cases(max_empty=6), PLAYERS, PLAYERS)
def test_any_two_players_agree_with_the_oracle(case, x, o):
    players = {"x": x, "o": "random" if x == o == "best" else o}
    ours = {"lopsided": lambda game: lopsided(game.board.replace("/", ""), game.moves)}
    theirs = {"lopsided": lambda board: lopsided(board, list(case.rules.moves(board)))}
    expected = case.oracle.play_odds(**{side: theirs.get(name, name) for side, name in players.items()})
    for method in "memo", "layers":  # their tables are walked in different ways
        found = play_odds(
            case.game, **{side: ours.get(name, name) for side, name in players.items()}, engine=Engine(method)
        )
        assert asdict(found) == expected


@pytest.mark.parametrize(
    ("x", "o"),
    [
        ("perfect", "random"),
        ("best", "random"),
        ("random", "best"),
        ("best", "perfect"),
        ("depth-2", "depth-1"),
        ("depth-3", "depth-4"),
        ("depth-5", "best"),
    ],
)
def test_tic_tac_toe(x, o):
    assert asdict(play_odds(GAME, x=x, o=o)) == grid((3, 3), 3).oracle.play_odds(x=x, o=o)


@pytest.mark.parametrize(
    "variant",
    [
        {"misere": True},
        {"gravity": True},
        {"wrap": True},
        {"pieces": "either"},
        {"pieces": "same", "misere": True},
        {"maker": "O"},
        {"turns": "X(OOXX)"},
        {"blocked": [1]},
        {"losing": 2},
        {"exact": True},
        {"k": None, "pattern": "XX/X."},
    ],
    ids=str,
)
def test_players_with_a_depth_follow_every_rule(variant):
    case = grid((2, 4), **{"k": 3} | variant)
    for x, o in ("depth-1", "depth-2"), ("depth-3", "depth-4"), ("random", "perfect"):
        expected = case.oracle.play_odds(x=x, o=o)
        for method in "memo", "layers":
            assert asdict(play_odds(case.game, x=x, o=o, engine=Engine(method))) == expected


@pytest.mark.parametrize("moves", [(0,), (0, 5), (0, 5, 6), (3, 6)])
def test_a_dense_table_serves_later_positions_and_their_images(moves):
    game = Game.grid((3, 4), 3)
    later = game.play(*moves)
    expected = play_odds(later, x="depth-1", o="depth-3", engine=Engine("memo"))
    for earlier in game, game.play(0):
        engine = Engine(table=solved_table(earlier, engine=Engine("layers")))
        assert play_odds(later, x="depth-1", o="depth-3", engine=engine) == expected


def test_a_player_who_sees_to_the_end_is_perfect():
    assert play_odds(GAME, x=f"depth-{10**30}", o="depth-1") == play_odds(GAME, x="perfect", o="depth-1")


def test_the_engines_table_is_used_unless_it_is_a_book():
    later = grid((3, 3), 3, "..X/.../...", "O")
    expected = later.oracle.play_odds(x="depth-3", o="perfect")
    for table, method in (solved_table(GAME.play(0)), "ring"), (solved_table(GAME, max_ply=2), "auto"):
        engine = Engine(method, table=table)  # `ring` can make no table
        assert asdict(play_odds(later.game, x="depth-3", o="perfect", engine=engine)) == expected


@pytest.mark.parametrize("player", ["depth-0", "depth-", "depth--1", "depth-1.5", "depth-N"])
def test_a_depth_is_a_number_from_1(player):
    with pytest.raises(InvalidArgumentError, match="such as 'depth-2'"):
        play_odds(GAME, x=player)
    assert symcount(f"odds --o {player}").status == 2


def test_the_command():
    assert [result("odds --x perfect")[name] for name in ("x_wins", "o_wins")] == ["75257/77760", "0"]
    assert result("odds --x best --o random")["x_wins"] == "191/192"
    for words in "--x best --o best", "--o perfect --max-ply 0", "--x best --verify", "--x best --forecast":
        assert symcount(f"odds {words}").status == 2


@pytest.mark.parametrize(
    "even",
    [
        lambda game: game.moves,
        lambda game: np.array(game.moves),
        lambda game: (divmod(cell, 3) for cell in game.moves),
        lambda game: dict(enumerate(np.float32(0.1) * (np.asarray(game).ravel() == 0))),
    ],
)
def test_an_even_choice_is_random_play(even):
    assert play_odds(GAME.play(0), x=even, o=even) == random_play_odds(GAME.play(0))


def test_players_that_leave_few_choices_need_no_table():
    odds = play_odds(Game.named("gomoku"), x=lambda game: game.moves[0], o=lambda game: game.moves[-1])
    assert odds.by_ply[9].x_wins == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (4, "already taken"),
        ([0, 9], "out of range"),
        (None, "must choose"),
        ([], "must choose"),
        ({0: 0}, "must choose"),
        ({0: 2, 1: -1}, "0 or more, not -1"),
        ({0: float("nan")}, "not nan"),
        ({0: "1"}, "must be a number"),
        (0.0, "whole number"),
    ],
)
def test_a_bad_answer_shows_the_board(answer, cause):
    with pytest.raises(
        InvalidArgumentError, match=rf"O's policy gave .* board \.\.\./\.X\./\.\.\.: .*{cause}"
    ):
        play_odds(GAME, x=lambda _: 4, o=lambda _: answer)


def test_refusals():
    with pytest.raises(InvalidArgumentError, match="o must be 'random'"):
        play_odds(GAME, o="greedy")
    for player in "best", "perfect":
        with pytest.raises(TooLargeError, match="predicted"):
            play_odds(Game.named("connect-four"), x=player)
    with pytest.raises(TooLargeError, match="different moves"):
        play_odds(Game.grid((6, 6)), x=lambda game: game.moves, engine=Engine(memory_limit=1 << 20))


def floats(game):
    generator = random.Random(game.board)
    return {cell: generator.random() for cell in game.moves}


def test_odds_of_any_length_can_be_printed():
    odds = play_odds(GAME.play(4), x=floats, o=floats)
    numerator = re.match(r"Tally\(x_wins=Fraction\((\d+), ", str(odds))[1]
    assert len(numerator) > sys.get_int_max_str_digits()
    assert int(Decimal(numerator)) == odds.x_wins.numerator


def test_odds_that_are_too_long_to_work_with_are_refused(monkeypatch):
    monkeypatch.setattr("symcount._walks.policy_odds._MOST_BITS", 10_000)
    for o in floats, "best":
        with pytest.raises(TooLargeError, match=r"numbers of over .* digits\. Round the weights"):
            play_odds(GAME, x=floats, o=o)


@pytest.mark.parametrize("o", [floats, "best"])
def test_the_clock_is_looked_at_between_long_multiplications(o, monkeypatch):
    whole, stages = play_odds(GAME.play(4, 0), x=floats, o=o), Counter()
    monkeypatch.setattr("symcount._walks.policy_odds._BITS_BETWEEN_REPORTS", 1)
    engine = Engine(progress=lambda stage, *_: stages.update([stage]))
    assert play_odds(GAME.play(4, 0), x=floats, o=o, engine=engine) == whole
    assert stages["adding up"] >= stages["asking X for moves"] > 100
