"""`evaluate_policy`, against the oracle's exact fractions."""

from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle_cases import cases, grid

from symcount import Engine, Game, InvalidArgumentError, TooLargeError, VerificationError, evaluate_policy

GAME = Game.grid((3, 3))
FIGURES = ("x_wins", "o_wins", "draws", "unfinished", "total")


def uniform(boards):
    return np.ones((len(boards), boards[0].size))


def lopsided(board, moves):
    """It respects no symmetry, and leaves some moves out."""
    weights = {move: (at + board.find("X") + 2 * board.rfind("O")) % 4 for at, move in enumerate(moves)}
    return weights if any(weights.values()) else {moves[0]: 1}


def batched(case, asked):
    def policy(boards):
        assert (boards.dtype, boards.shape[1:]) == (np.int8, case.game.shape or (case.game.cells,))
        weights = np.full((len(boards), case.game.cells, 2)[: 2 + (case.game.pieces == "either")], np.nan)
        for row, cells in enumerate(boards.reshape(len(boards), -1).tolist()):
            board = "".join("#" if cell in case.game.blocked else ".XO"[n] for cell, n in enumerate(cells))
            asked.append(board)
            moves = case.rules.moves(board)
            for move in moves:
                place = (row, move[0], "OX".index(move[1])) if isinstance(move, tuple) else (row, move)
                weights[place] = lopsided(board, moves).get(move, 0) / 7
        boards[:] = 0  # which must do no harm
        return weights

    return policy


@settings(max_examples=60)
@given(cases(max_empty=6), st.sampled_from("XO"))
def test_it_agrees_with_the_oracle(case, side):
    oracle, other, asked, can_arise = case.oracle, "XO".replace(side, ""), [], set()

    def own(board):
        return {move: weight for move, weight in lopsided(board, case.rules.moves(board)).items() if weight}

    @cache
    def worth(board):
        children = oracle.children(board)
        if not children:
            return {side: 1, other: -1, "Draw": 0}[oracle.outcome(board)]
        if oracle.turn_at(board) == other:
            return min(map(worth, children.values()))
        can_arise.add(board)
        return Fraction(
            sum(w * worth(children[move]) for move, w in own(board).items()), sum(own(board).values())
        )

    def best_response(board):
        return {move: 1 for move, child in oracle.children(board).items() if worth(child) == worth(board)}

    found = evaluate_policy(case.game, batched(case, asked), side=side)
    value = {side: 1, other: -1, "Draw": 0}[oracle.game_value()]
    assert found.exploitability == pytest.approx(float(value - worth(oracle.board)), abs=1e-12)
    assert sorted(asked) == sorted(can_arise)
    tallies = found.against_random, found.against_perfect, found.against_best_response
    for tally, opponent in zip(tallies, ["random", "perfect", best_response], strict=True):
        expected = oracle.play_odds(**{side.lower(): own, other.lower(): opponent})
        assert list(tally.by_ply) == list(expected["by_ply"])
        for ours, theirs in zip(
            [tally, *tally.by_ply.values()], [expected, *expected["by_ply"].values()], strict=True
        ):
            figures = [getattr(ours, name) for name in FIGURES]
            assert figures == pytest.approx([float(theirs[name]) for name in FIGURES], abs=1e-12)
            assert set(map(type, figures)) == {float}


def test_a_board_too_long_for_a_machine_word():
    case = grid((17, 2), 2, gravity=True)
    odds = evaluate_policy(case.game, uniform, side="O").against_random
    assert odds.x_wins == pytest.approx(float(case.oracle.random_play_odds()["x_wins"]))


def test_weights_may_have_the_boards_shape_and_any_scale():
    expected = evaluate_policy(GAME, uniform, side="X")
    for policy in lambda boards: boards == 0, lambda boards: (uniform(boards) * 1e308).tolist():
        assert evaluate_policy(GAME, policy, side="x") == expected


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        (lambda boards: np.ones(9), r"shape \(1, 9\), not one of shape \(9,\)"),
        (lambda boards: None, "array of numbers"),
        (lambda boards: [[1], [1, 2]], "array of numbers"),
        (lambda boards: uniform(boards) - 2, r"board \.\.\./\.\.\./\.\.\..*softmax"),
        (lambda boards: uniform(boards) * 0, "not all 0"),
        (lambda boards: uniform(boards) * np.nan, "finite"),
        (lambda boards: uniform(boards) * np.inf, "finite"),
        ("random", "must be a function"),
    ],
)
def test_a_bad_policy_is_refused(policy, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        evaluate_policy(GAME, policy, side="X")


def test_the_limits():
    with pytest.raises(InvalidArgumentError, match="side must be"):
        evaluate_policy(GAME, uniform, side="both")
    with pytest.raises(TooLargeError, match="predicted"):
        evaluate_policy(Game.named("connect-four"), pytest.fail, side="X")
    with pytest.raises(TooLargeError, match="time limit"):
        evaluate_policy(GAME, uniform, side="X", engine=Engine(time_limit=1e-9))


def test_chances_that_do_not_add_up_are_caught(monkeypatch):
    monkeypatch.setattr("symcount._questions.move_weights.chances_from", lambda *given: given[-1] / 8)
    with pytest.raises(VerificationError, match="add up to 1"):
        evaluate_policy(GAME, uniform, side="X")
