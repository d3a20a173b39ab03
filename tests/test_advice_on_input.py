"""A refusal of a board or a game advises only what the place that shows it accepts."""

import io
import json
import re

import numpy as np
import pytest
from command_line import symcount

from symcount import (
    Engine,
    Game,
    InvalidBoardError,
    SymcountError,
    count_fills,
    count_tic_tac_toe_games,
    label_boards,
    label_file,
    prove,
    solved_table,
)

GAME = Game.grid((3, 3))
UNREADABLE = [
    "RY./..R/Y..",
    "●○./.../...",
    "ry1/2r/y2",
    "X,O,\n,N/A,\n,,",
    "4453",
    4453,
    "red blue\nX",
    "112/100/000",
]


def refusal(call, *arguments):
    with pytest.raises(SymcountError) as caught:
        call(*arguments)
    return str(caught.value)


@pytest.mark.parametrize("board", UNREADABLE)
def test_only_at_is_advised_its_options(board):
    assert re.search(r"marks option|play\(\)", refusal(GAME.at, board))
    in_a_file = refusal(Game.from_json, json.dumps({"shape": [3, 3], "board": board}))
    assert not re.search(r"option|play\(\)|drop\(\)", in_a_file)
    if board != "112/100/000":  # it is illegal, which is no fault in a key or a fill
        assert "option" not in refusal(solved_table(GAME).__getitem__, board)
        assert "option" not in refusal(lambda: count_fills(GAME, board=board))


@pytest.mark.parametrize("board", UNREADABLE)
def test_the_first_puzzle_and_a_proof_are_advised_no_option_of_at(board):
    for read in count_tic_tac_toe_games, prove(GAME, engine=Engine("memo")).move:
        assert not re.search(r"option|marks=|order=|play\(\)|drop\(\)", refusal(read, board))


@pytest.mark.parametrize("board", ["OOO/XX./X..", "XXX/OO./O..", "XXX/OOO/..."])
def test_a_proof_is_advised_no_turn(board):
    proof = prove(GAME.at(".../.../...", turn="O" if board[0] == "O" else "X"), engine=Engine("memo"))
    assert "turn=" not in refusal(proof.move, board)


@pytest.mark.parametrize("board", UNREADABLE)
def test_a_row_of_a_data_set_is_advised_no_method_of_a_game(board):
    file = io.BytesIO(f'board\n.../.X./...\n"{board}"\n'.encode())
    assert not re.search(r"play\(\)|drop\(\)", refusal(lambda: list(label_file(GAME, file))))


@pytest.mark.parametrize(
    ("fields", "advice"),
    [
        ({"shape": "3x3"}, "such as [3, 3]"),
        ({"shape": []}, "such as [3, 3]"),
        ({"wrap": "yes"}, "true or false"),
        ({"maker": "both"}, '"maker" must be "X", "O" or null'),
        ({"pieces": "any"}, '"own", "either" or "same"'),
        ({"exact": True, "wrap": True}, '"exact" and "wrap" do not go together'),
        ({"pattern": "XX", "diagonals": False}, '"diagonals": false'),
        ({"board": "O../.../..."}, '"turn": "X"'),
        ({"board": "#../.../..."}, '"blocked" does not list'),
    ],
)
def test_a_game_file_is_advised_in_json(fields, advice, tmp_path):
    (path := tmp_path / "game.json").write_text(json.dumps({"shape": [3, 3]} | fields))
    assert advice in refusal(Game.from_json, path.read_text())
    assert advice in symcount("games", path).err


def test_an_option_that_changes_a_game_is_named_as_an_option():
    assert "--maker must be 'X' or 'O'," in symcount("games connect-four --maker both").err


def test_a_command_is_not_advised_an_option_that_it_would_refuse(tmp_path):
    assert "--turn X" in symcount("games --board O../.../... --play 4").err
    status, _, err = symcount("canon --board O../.../... --play 4")
    assert (status, "--turn" in err) == (2, False)
    (path := tmp_path / "game.json").write_text(Game(3, [(0, 1)]).to_json())
    assert symcount("games --drop 1", path).err.endswith("gravity; use --play\n")


def test_label_boards_is_advised_a_game_that_works():
    boards = [np.array([[-1, 0, 0, 0, 0, 0, 0, 0, 0]])]
    message = refusal(list, label_boards(GAME, boards))
    assert "pass turn" not in message
    advised = eval(re.search(r"game\.at\(.*\)", message)[0], {"game": GAME})
    assert next(label_boards(advised, boards))["value"].tolist() == [0]
    table = solved_table(advised)
    assert "pass turn" not in refusal(lambda: label_boards(GAME, boards, engine=Engine(table=table)))


@pytest.mark.parametrize(
    "board", [[[1, 2, 3], [0, 0, 0], [0, 0, 0]], "[[1,2,3],[0,0,0],[0,0,0]]", "123/000/000"]
)
@pytest.mark.parametrize("read", [GAME.at, GAME.canonicalize])
def test_a_number_that_is_no_code_is_blamed_and_not_the_zeros(read, board):
    with pytest.raises(InvalidBoardError, match="what 3 at row 1, column 3 means"):
        read(board)
