"""The original puzzle."""

import copy
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symcount import Game, InvalidArgumentError, InvalidBoardError, count_tic_tac_toe_games
from symcount import strategies as sc

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def rows(text):
    return [list(row) for row in text.split("/")]


def tally(x, o, draw):
    return {"X": x, "O": o, "Draw": draw, "Total": x + o + draw}


def endings(marks, turn):
    """How each game from here ends, by plain backtracking."""
    winners = [marks[a] for a, b, c in LINES if marks[a] == marks[b] == marks[c] != "."]
    if winners or "." not in marks:
        yield winners[0] if winners else "Draw"
        return
    for cell in range(9):
        if marks[cell] == ".":
            yield from endings(marks[:cell] + turn + marks[cell + 1 :], "O" if turn == "X" else "X")


def test_the_empty_board():
    published = {"X": 131184, "O": 77904, "Draw": 46080, "Total": 255168}
    assert count_tic_tac_toe_games() == published
    assert count_tic_tac_toe_games(rows(".../.../...")) == published


def test_o_may_begin():
    assert count_tic_tac_toe_games(turn="O") == tally(77904, 131184, 46080)


def test_the_puzzles_second_example_has_five_games():
    # The puzzle says six, but X at the bottom left ends the game at once.
    assert Counter(endings("XOXXOO...", "X")) == {"X": 2, "O": 1, "Draw": 2}
    assert count_tic_tac_toe_games(rows("XOX/XOO/..."), "X") == tally(2, 1, 2)


@given(st.sampled_from("XO"), st.permutations(range(9)), st.data())
def test_it_agrees_with_backtracking(first, cells, data):
    game = data.draw(sc.positions(Game.grid((3, 3)).at("." * 9, turn=first).play(*cells[:3])))
    found = Counter(endings(game.board.replace("/", ""), game.turn))
    assert count_tic_tac_toe_games(rows(game.board), game.turn) == tally(
        found["X"], found["O"], found["Draw"]
    )


def test_the_board_is_left_alone_and_the_result_is_fresh():
    board = rows("XOX/XOO/...")
    before = copy.deepcopy(board)
    result = count_tic_tac_toe_games(board)
    assert board == before
    assert type(result) is dict
    assert {type(count) for count in result.values()} == {int}
    result.clear()
    assert count_tic_tac_toe_games(board)["Total"] == 5


@pytest.mark.parametrize("turn", "XO")
@pytest.mark.parametrize(
    ("board", "expected"),
    [
        ("XXX/OO./...", tally(1, 0, 0)),
        ("XXX/OO./O..", tally(1, 0, 0)),
        ("OOO/XX./X..", tally(0, 1, 0)),
        ("OOO/XX./...", tally(0, 1, 0)),
        ("XOX/XOO/OXX", tally(0, 0, 1)),
        ("OXO/OXX/XOO", tally(0, 0, 1)),
    ],
)
def test_a_finished_board_is_one_game_whoever_began(board, expected, turn):
    assert count_tic_tac_toe_games(rows(board), turn) == expected


@pytest.mark.parametrize(
    ("board", "turn", "cause"),
    [
        ("X../.../...", "X", "X would move twice.*turn='O'"),
        ("O../.../...", "O", "O would move twice.*turn='X'"),
        ("XXX/.../...", "O", "players alternate"),
        ("XXX/OOO/...", "X", "both players have a line"),
        ("XXX/OO./OO.", "X", "O moved after X had won"),
        ("XO/../..", "X", "3 rows x 2 columns"),
    ],
)
def test_impossible_boards(board, turn, cause):
    with pytest.raises(InvalidBoardError, match=cause):
        count_tic_tac_toe_games(rows(board), turn)


def test_turn_must_be_a_player():
    with pytest.raises(InvalidArgumentError, match="turn must be 'X' or 'O'"):
        count_tic_tac_toe_games(turn="Z")
