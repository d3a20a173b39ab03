"""What the input cannot show is said with an option, and input with two readings is refused."""

import json
import re

import numpy as np
import pytest
from command_line import document
from hypothesis import given
from hypothesis import strategies as st

from symcount import (
    Game,
    InvalidArgumentError,
    InvalidBoardError,
    count_games,
    outcome_table,
    solve,
    solved_table,
)
from symcount import strategies as sc
from symcount._views.wording import arguments_as_options

TIC_TAC_TOE = Game.grid((3, 3))
CONNECT_FOUR = Game.grid((6, 7), 4, gravity=True)
BOARD = "XO./..X/O.."

LAYOUTS = {
    "lists": lambda rows: rows,
    "flat": lambda rows: [cell for row in rows for cell in row],
    "array": np.array,
    "repr": repr,
    "json": lambda rows: json.dumps(rows, ensure_ascii=False),
    "csv": lambda rows: "\n".join(",".join(map(str, row)) for row in rows),
    "record": lambda rows: ",".join(str(cell) for row in rows for cell in row),
    "row strings": lambda rows: [",".join(map(str, row)) for row in rows],
    "drawing": lambda rows: "\n--+--+--\n".join(" | ".join(map(str, row)) for row in rows),
}
LEGENDS = [
    (-1, 0, 1),
    (2, 1, 0),
    (0, 255, 100_000),
    ".bw",
    ".OX",
    "-aA",
    "⚪🔴🟡",
    ("", "R", "Y"),
    ("free", "red", "dark red"),
    (":white_large_square:", ":x:", ":o:"),
    ("N/A", "+", "*"),
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("marks", LEGENDS, ids=repr)
def test_any_marks_in_any_layout(marks, layout):
    board = LAYOUTS[layout]([[marks[".XO".index(mark)] for mark in row] for row in BOARD.split("/")])
    assert TIC_TAC_TOE.at(board, marks=marks).board == BOARD
    assert TIC_TAC_TOE.canonicalize(board, marks=marks) == TIC_TAC_TOE.canonicalize(BOARD)


@pytest.mark.parametrize(
    ("board", "marks"),
    [
        ([0, 1, -1, -1, -1, 0, 1, -1, -1], ["-1", "0", "1"]),
        ("0. 1. -1.\n-1. -1. 0.\n1. -1. -1.", "-1,0,1"),
        ("01./..0/1..", ".01"),
        ("BW./..B/W..", ".bw"),
        ("OX./..O/X..", ".OX"),
        ("  a b c\n3 b w .\n2 . . b\n1 w . .", ".bw"),
        ("bw \n  b\nw  ", " bw"),
        ('["R", "Y", null, null, null, "R", "Y", null, null]', ",R,Y"),
        ([True, False, None, None, None, True, False, None, None], (None, True, False)),
        (np.array([[5, 7, 0], [0, 0, 5], [7, 0, 0]]), np.array([0, 5, 7])),
        (":x::o::b:\n:b::b::x:\n:o::b::b:", (":b:", ":x:", ":o:")),
    ],
    ids=repr,
)
def test_marks_match_every_spelling(board, marks):
    assert TIC_TAC_TOE.at(board, marks=marks).board == BOARD


@pytest.mark.parametrize("board", ["bw./..X/w..", "b,w,.,.,.,0,w,.,.", [*"bw...", None, *"w.."]])
def test_with_marks_nothing_else_is_a_mark(board):
    with pytest.raises(InvalidBoardError, match=r"unknown mark .* at row 2, column 3"):
        TIC_TAC_TOE.at(board, marks=".bw")


@pytest.mark.parametrize(
    ("board", "quoted"),
    [
        ("red,blue,free\n**free**,free,red\nblue,free,free", "'**free**' at row 2, column 1"),
        ("red,blue,free,Remarks\nfree,free,red,\nblue,free,free,", "'Remarks' is a header or other words"),
    ],
)
def test_a_refusal_quotes_the_callers_own_text(board, quoted):
    with pytest.raises(InvalidBoardError, match=re.escape(quoted)):
        TIC_TAC_TOE.at(board, marks="free,red,blue")


@pytest.mark.parametrize("marks", ["bw", "..w", (1, "1", 2), {0, 1, 2}, 3, b".bw", [[], 1, 2]], ids=repr)
def test_bad_marks(marks):
    with pytest.raises(InvalidArgumentError, match="marks must"):
        TIC_TAC_TOE.at(BOARD, marks=marks)


def test_bad_orders():
    with pytest.raises(InvalidArgumentError, match="'rows' or 'columns'"):
        TIC_TAC_TOE.at(BOARD, order="F")
    with pytest.raises(InvalidArgumentError, match="two axes"):
        Game(3, []).at("X..", order="columns")


def test_columns_may_be_nested_and_in_any_number_of_axes():
    assert Game.grid((2, 3), 3).at(["XO", "..", "X."], order="columns").board == "O../X.X"
    assert Game.grid((2, 2, 2)).at("XO......", order="columns").board == "O./..//X./.."


@given(sc.positions(CONNECT_FOUR), st.sampled_from(["", ",win", ",DRAW"]))
def test_a_record_by_columns_is_read_rightly_or_refused(game, label):
    rows = game.board.lower().replace(".", "b").split("/")
    record = ",".join(row[column] for column in range(7) for row in reversed(rows)) + label
    assert CONNECT_FOUR.at(record, order="columns") == game
    if game.ply and (label or "b" in record):
        for read in (CONNECT_FOUR.at, CONNECT_FOUR.canonicalize):
            with pytest.raises(InvalidBoardError, match="order='columns'"):
                read(record)


def test_boards_by_rows_need_no_option():
    board = "......./......./......./......./..XOO../.XOOXX."  # flat, it is legal by columns too
    flat, uci = board.replace("/", ""), board.lower().replace(".", "b")
    for written in (board, flat, flat.lower(), list(flat), [".XO".index(mark) for mark in flat], uci):
        assert CONNECT_FOUR.at(written).board == board
    assert CONNECT_FOUR.at("b" * 38 + "xbbb") == CONNECT_FOUR.drop("4")  # by columns, it floats
    with arguments_as_options(), pytest.raises(InvalidBoardError, match="--order columns"):
        CONNECT_FOUR.at(uci.replace("/", ""))


@pytest.mark.parametrize(
    "board",
    [
        "X,O,,\n,,X,\nO,,,",
        "X;O;\n;;X\nO;;\n;;\n;;\n",
        ",,,\nX,O,,\n,,X,\nO,,,\n,,,",
        "X,O,\n,,\n,,X\n,,\nO,,",
        "X,O,,,,X,O,,,",
        "x,o,b,b,b,x,o,b,b,positive,\n,,,,,,,,,,\n",
        "X,O,.,\n.,.,X,\nO,.,.,\n,,,\n",
    ],
    ids=repr,
)
def test_spare_separators_and_rows_in_csv(board):
    assert TIC_TAC_TOE.at(board).board == BOARD


def test_spare_blanks_leave_the_empty_cells():
    assert TIC_TAC_TOE.at("X,,,\n,,,\n,,,\n,,,").board == "X../.../..."
    with pytest.raises(InvalidBoardError, match=r"ambiguous.*both sides"):
        TIC_TAC_TOE.at(",,\n,X,\n,,\n,,")


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ("s1,s2,s3,s4,s5,s6,s7,s8,s9,class\nx,o,b,b,b,x,o,b,b,no", "header"),
        ("TL,TM,TR,ML,MM,MR,BL,BM,BR\nx,o,b,b,b,x,o,b,b", "header"),
        ("0,1,2,3,4,5,6,7,8\n1,2,0,0,0,1,2,0,0", "header"),
        ("c1,c2,c3\nX,O,.\n.,.,X\nO,.,.", "header"),
        ("3/3/3", "FEN"),
        ("ry1/2r/y2 r 3", "FEN.*marks"),
        ("x1o/1x1/o1x", "FEN"),
        ("120/01/200", "row 2 has 2 cells"),
        ("X,O,\n,,#DIV/0!\nO,,", "'#DIV/0!' at row 2, column 3"),
        ("X O .\n. #N/A X\nO . .", "'#N/A' at row 2, column 2"),
        (["X", "O", "N/A", *"..XO.."], "'N/A' at row 1, column 3"),
        ("1,-1,0\n0,nan,1\n-1,0,0", "row 2, column 2 is empty in another way"),
        ("RY./..R/Y..", "marks option"),
        ([0, 1, -1, -1, -1, 0, 1, -1, -1], "marks option"),
    ],
    ids=repr,
)
def test_refusals_name_the_cause(board, cause):
    with pytest.raises(InvalidBoardError, match=cause):
        TIC_TAC_TOE.at(board)


@pytest.mark.parametrize(("make", "answer"), [(outcome_table, count_games), (solved_table, solve)])
def test_a_key_is_read_as_at_reads_it(make, answer):
    table = make(TIC_TAC_TOE)
    for board in (np.zeros((3, 3), int), *np.eye(9, dtype=int).reshape(9, 3, 3), "X0X/X00/0XX"):
        game = TIC_TAC_TOE.at(board)
        assert board in table
        assert table[board] == table[game] == answer(game)
    assert "0X0/0XX/X00" in make(TIC_TAC_TOE.at("." * 9, turn="O"))
    with pytest.raises(KeyError):
        table[[1, 1, 1, 1, 2, 0, 0, 0, 0]]
    with pytest.raises(InvalidBoardError, match="may be O"):
        table[[1, 1, 0, 0, 0, 0, 0, 0, 0]]


@pytest.mark.parametrize(
    ("columns", "first"),
    [
        ("44 53", 1),
        ("4 4 5 3", 1),
        ("4,4,5,3", 1),
        ("3342", 0),
        ([3, 3, 4, 2], 0),
        ("ddec", 1),
        ("D, D, E, C", 0),
        (["d", "D", "5", 3], 1),
    ],
)
def test_ways_to_write_columns(columns, first):
    assert CONNECT_FOUR.drop(columns, first=first).board.endswith("...O.../..OXX..")


def test_columns_of_two_digits():
    assert Game.grid((1, 10), 4, gravity=True).drop("109", first=0).board == "OX.......X"
    assert Game.grid((1, 100), 4, gravity=True).drop("100 2").board == ".O" + "." * 97 + "X"


@pytest.mark.parametrize("text", ["4453 2", "445\t12\n", "4453 -2", "44 -2", "4453,2", "ddec 0"])
def test_a_score_is_not_played(text):
    with pytest.raises(InvalidBoardError, match="score"):
        CONNECT_FOUR.drop(text)


@pytest.mark.parametrize("move", [2, "2", (0, 2), "0,2", "(0, 2)", "c2", "C2"])
def test_ways_to_write_a_cell(move):
    assert Game.grid((2, 4)).play(move).board == "..X./...."


@pytest.mark.parametrize("move", [[0, 2], np.array([0, 2]), "[0, 2]"])
def test_a_lone_list_is_one_cell_or_two_moves(move):
    with pytest.raises(InvalidArgumentError, match="ambiguous: give one cell as a tuple"):
        Game.grid((2, 4)).play(move)
    assert Game.grid((2, 4)).play(move, 0).board == "O.X./...."


def test_cells_on_larger_boards():
    assert Game.grid((15, 15), 5).play("i1", "j15") == Game.grid((15, 15), 5).play(218, 9)
    assert Game.grid((2, 2, 2)).play((1, 0, 1)).board == "../..//.X/.."


@pytest.mark.parametrize(
    ("move", "error", "cause"),
    [
        (lambda: TIC_TAC_TOE.play((0, 3)), InvalidBoardError, "out of range"),
        (lambda: TIC_TAC_TOE.play((1, -1)), InvalidBoardError, "out of range"),
        (lambda: TIC_TAC_TOE.play("9" * 5000), InvalidBoardError, "out of range"),
        (lambda: TIC_TAC_TOE.play("d1"), InvalidBoardError, "columns are a to c"),
        (lambda: TIC_TAC_TOE.play("a0"), InvalidBoardError, "rows 1 to 3"),
        (lambda: TIC_TAC_TOE.play(4, "b2"), InvalidBoardError, "'b2'.*already taken"),
        (lambda: TIC_TAC_TOE.play([0, 1, 2]), InvalidArgumentError, "one for each axis"),
        (lambda: TIC_TAC_TOE.play("centre"), InvalidArgumentError, "such as 'b2'"),
        (lambda: TIC_TAC_TOE.play(True), InvalidArgumentError, "whole number"),
        (lambda: Game(3, []).play("a1"), InvalidArgumentError, "two axes"),
        (lambda: CONNECT_FOUR.drop("3302"), InvalidBoardError, "first=0"),
        (lambda: CONNECT_FOUR.drop("7", first=0), InvalidBoardError, "they are 0 to 6"),
        (lambda: CONNECT_FOUR.drop("h"), InvalidBoardError, "no column"),
        (lambda: CONNECT_FOUR.drop("4", first=2), InvalidArgumentError, "0 or 1"),
    ],
)
def test_bad_moves(move, error, cause):
    with pytest.raises(error, match=cause):
        move()


@pytest.mark.parametrize(
    "text", ["1. 4 2. 4 3. 5 4. 3", "1. 4 4 2. 5 3", "1.d 2.d 3.e 4.c", "1. 4, 2. 4, 3. 5, 4. 3"]
)
def test_numbered_columns(text):
    assert CONNECT_FOUR.drop(text).board.endswith("...O.../..OXX..")


@pytest.mark.parametrize(
    "text", ["4. 4. 5.", "1. 2. 3.", "1. 4 3. 5", "1. 4 2. 5 1", "1.4", "4 1. 5", "4,,5"]
)
def test_a_column_is_not_taken_for_a_moves_number(text):
    with pytest.raises(InvalidBoardError):
        CONNECT_FOUR.drop(text)


@pytest.mark.parametrize(
    "text", ["1. b2 2. b3", "1.b2 b3", "1. 4, 2. 1", "1. (1, 1) 2. (0, 1)", "[(1,1), (0,1)]"]
)
def test_numbered_cells_on_the_command_line(text):
    assert document("games --play", text)["game"]["board"] == ".O./.X./..."
