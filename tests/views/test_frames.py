"""Results as pandas DataFrames, and columns of boards as input."""

import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from oracle_cases import grid

import symcount
from symcount import Game, InvalidBoardError

CASE = grid((3, 3), 3)


@pytest.mark.parametrize("question", ["count_games", "random_play_odds", "count_fills"])
def test_a_frame_has_a_row_for_each_ply(question):
    frame = getattr(symcount, question)(CASE.game).to_frame()
    rows = getattr(CASE.oracle, question)()[f"by_{frame.index.name}"]
    assert frame.to_dict("index") == {
        at: {name: figure for name, figure in row.items() if not name.startswith("by_")}
        for at, row in rows.items()
    }
    assert len(symcount.count_games(CASE.game).by_ply[5].to_frame().total) == 1


def test_large_counts_and_their_sums_are_exact():
    games = symcount.count_games(Game.grid((5, 5), 4)).to_frame()
    assert games.x_wins.sum() == 1_329_944_669_575_103_982_273_408
    row = symcount.Tally(x_wins=2**62 + 1, o_wins=0, draws=0, unfinished=0, total=2**62 + 1)
    twice = symcount.Tally(**vars(row) | {"by_ply": {1: row, 2: row}})
    assert twice.to_frame().total.sum() == 2**63 + 2
    assert symcount.count_games(CASE.game).to_frame().total.dtype == np.int64


def test_an_estimate_keeps_its_interval():
    odds = symcount.estimate_random_play_odds(CASE.game, samples=100, seed=1)
    row, draws = odds.to_frame().loc[9], odds.by_ply[9].draws
    assert (row.draws, row.draws_low, row.draws_high) == (draws.value, draws.low, draws.high)


def test_the_counts_of_a_model():
    def moves(board):
        return [board.put(cell, board.turn + 1) for cell in range(3) if board[cell] == 0]

    def outcome(board):
        return {1: 1, 2: -1}.get(board[0])

    frame = symcount.state_graph(symcount.Model("...", moves, outcome)).random_play_odds().to_frame()
    assert list(frame.columns) == [1, -1, "unfinished", "total"]
    assert list(frame[1]) == [0, Fraction(1, 3), 0, Fraction(1, 3)]


@pytest.mark.parametrize(
    "case", [CASE, grid((2, 3), 3, pieces="either"), grid((3, 3), 3, blocked=[1]), grid((2, 2, 2), 2)]
)
def test_positions_go_through_a_frame_to_their_labels(case):
    batches = list(symcount.iter_position_arrays(case.game, max_ply=3))
    positions = pd.concat([batch.to_frame() for batch in batches])
    expected = case.oracle.iter_positions(max_ply=3)
    assert list(positions.board) == [each["board"].replace("#", ".") for each in expected]
    table = symcount.solved_table(case.game)
    labels = table.lookup(positions.board)
    solutions = [case.oracle.at(each["board"].replace("/", "")).solve() for each in expected]
    for frame in (
        labels.to_frame(),
        pd.DataFrame(labels),
        table.lookup([e["board"] for e in expected]).to_frame(),
    ):
        assert list(frame.best_moves) == [each["best_moves"] for each in solutions]
        assert list(frame.value) == [{"X": 1, "O": -1, "Draw": 0}[each["value"]] for each in solutions]
    assert list(pd.DataFrame(batches[1]).board) == list(batches[1].to_frame().board)


def test_a_column_of_texts_may_be_untidy_but_not_wrong():
    table = symcount.solved_table(CASE.game)
    texts = ["XX./OO./...", "XX.OO....", " xx./oo./...\n", "XXX/XXX/..."]
    for column in texts, np.array(texts), pd.Series(texts, dtype="category"):
        assert list(table.lookup(column).plies) == [1, 1, 1, -1]
    assert table.lookup(pd.Series([], dtype=str)).to_frame().shape == (0, 4)
    assert list(table.lookup(pd.DataFrame(np.zeros((1, 9), int), columns=list("abcdefghi"))).plies) == [9]
    for bad, cause in (
        (["." * 9, "XX"], "board 1: "),
        (pd.Series(["." * 9, None]), "board 1 is"),
        ("." * 9, "one"),
    ):
        with pytest.raises(InvalidBoardError, match=cause):
            table.lookup(bad)


def test_pandas_is_optional(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match=r"pip install 'symcount\[pandas\]'"):
        symcount.count_games(CASE.game).to_frame()
