"""The board reader: each notation gives the board that was written, or an error that names the cause."""

import enum
import io
import itertools
import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symcount import Game, InvalidBoardError, count_tic_tac_toe_games, outcome_table
from symcount import strategies as sc
from symcount._game import start_of
from symcount._notation import read_marks

# Model-labelled cases, drawn from the kinds of mistake in public bug reports. Each has the `cells`
# to read, or a pattern for the message that must `refuse` it.
FORMS = json.loads((Path(__file__).parents[1] / "fixtures" / "board_forms.json").read_text(encoding="utf-8"))
TIC_TAC_TOE = Game.grid((3, 3))
BOARD = "XO./..X/O.."


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form["name"])
def test_labelled_forms(form):
    game, board = Game.grid(**form["game"]), form["input"]
    if "as_numpy_dtype" in form:
        board = np.array(board, dtype=form["as_numpy_dtype"])
    if "refuse" in form:
        with pytest.raises(InvalidBoardError, match=form["refuse"]):
            game.at(board)
    else:
        assert game.at(board).board.replace("/", "") == form["cells"]


class Mark(enum.IntEnum):
    X = 0
    O = 1  # noqa: E741
    EMPTY = 2


CODES = np.array([[1, 2, 0], [0, 0, 1], [2, 0, 0]])


@pytest.mark.parametrize(
    "board",
    [
        "XO. ..X O..",
        "XO. / ..X / O..",
        "/XO./..X/O../",
        "XO./\n..X/\nO..\n",
        "XO.,..X,O..",
        "X,O,.;.,.,X;O,.,.",
        "X O . | . . X | O . .",
        "X O . . . X O . .",
        "X O  \n    X\nO    ",
        "XO /  X/O  ",
        "\n    XO.\n    ..X\n    O..\n    ",
        "\tXO.\n\t..X\n\tO..",
        "XO.\n\n..X\n\nO..",
        "XO.\r..X\rO..",
        "XO.\\n..X\\nO..",
        "'XO./..X/O..'",
        '"XO.\\n..X\\nO.."',
        '"XO.", "..X", "O.."',
        "XO…XO..",
        "XO-\n---\n--X\n---\nO--",
        "```text\nXO.\n..X\nO..\n```\n",
        "# after four moves\nXO.\n..X\nO..",
        "[X][O][ ]\n[ ][ ][X]\n[O][ ][ ]",
        "['X', 'O', ' ']\n[' ', ' ', 'X']\n['O', ' ', ' ']",
        "board = [\n  ['X', 'O', '.'],  # top's row\n  ['.', '.', 'X'],\n  ['O', '.', '.'],\n]",
        "{{'X', 'O', '-'}, {'-', '-', 'X'}, {'O', '-', '-'}};",
        "[[X, O, .], [., ., X], [O, ., .]]",
        "```python\n('XO.', '..X', 'O..')\n```",
        json.dumps(["✗○·", "··✗", "○··"]),
        repr(CODES.astype("int8")),
        repr(CODES.astype(float)),
        repr([list(row) for row in CODES]),
        "1.000e+00 2.000e+00 0.000e+00\n0.0 0.0 1.0\n2.0 0.0 0.0",
        "1E+00,-1E+00,0E+00\n0,0,1\n-1,0,0",
        "// exported\n[1, 2, 0, 0, 0, 1, 2, 0, 0]",
        "1 −1 0\n0 0 1\n−1 0 0",
        "12./..1/2..",
        "X03/45X/089",
        "sep=;\nX;O;\n;;X\nO;;\n",
        '"X","O",""\n"","","X"\n"O","",""',
        "X\tO\t\n\t\tX\nO\t\t",
        ",,,,\n,X,O,.,\n,.,.,X,\n,O,.,.,\n,,,,",
        ",0,1,2\n0,X,O,\n1,,,X\n2,O,,",
        "0,1,2\nX,O,.\n.,.,X\nO,.,.",
        "x,o,b,b,b,x,o,b,b,True",
        "| | | |\n|:-:|:-:|:-:|\n| X | O | |\n| | | X |\n| O | | |",
        "|   | A | B | C |\n|---|---|---|---|\n| 1 | X | O |   |\n| 2 |   |   | X |\n| 3 | O |   |   |",
        "3 X O .\n2 . . X\n1 O . .\n  a b c",
        "|X O .|\n|. . X|\n|O . .|\n+-----+\n 1 2 3",
        " X | O |\n   |   |\n---+---+---\n   |   | X\n   |   |\n---+---+---\n O |   |\n   |   |",
        ["XO.\n", "..X\n", "O..\n"],
        ["X | O | ", "--+---+--", "  |   | X", "--+---+--", "O |   | "],
        (("X", "O", "empty"), ("empty", "empty", "X"), ("O", "empty", "empty")),
        [[Mark({"X": 0, "O": 1, ".": 2}[mark]) for mark in row] for row in BOARD.split("/")],
        CODES.ravel(),
        CODES[None, :, :, None],
        list(CODES),
        np.where(CODES, CODES, np.nan),
        np.array([list(row) for row in BOARD.split("/")], dtype="S1"),
    ],
    ids=repr,
)
def test_more_ways_to_write_one_board(board):
    assert TIC_TAC_TOE.at(board).board == BOARD


def test_iterators_and_open_files():
    assert TIC_TAC_TOE.at(zip("X.O", "O..", ".X.", strict=True)).board == BOARD
    assert TIC_TAC_TOE.at(io.StringIO("XO.\n..X\nO..\n")).board == BOARD


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["XO.\r\n..X\r\nO..\r\n", "✗○·\r\n··✗\r\n○··\r\n"])
def test_bytes_of_a_file(text, encoding, mark):
    data = (mark + text).encode(encoding)
    if mark or text.isascii() or encoding == "utf-8":
        assert TIC_TAC_TOE.at(data).board == BOARD
    else:  # nothing says that it is UTF-16
        with pytest.raises(InvalidBoardError, match="save it as UTF-8"):
            TIC_TAC_TOE.at(data)


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ("XO\n  X\nO", "row 1 has 2 cells.*write '.'"),
        ("XO./..X", "2 rows x 3 columns"),
        ("XO.\n---\n..X", "2 rows x 3 columns"),
        (" X | O |   ", "3 cells"),
        ("XO...XO. ", "leaves a cell blank"),
        ("X,O,\n.,.,X\nO,.,.", "leaves a cell blank"),
        ("0,1,2\n1,2,0\n0,0,1\n2,0,0", "4 rows"),
        ("1 2 3\nX O .\n. . X", "cannot tell what 3"),
        ("XO3/45X/O98", "cannot tell what"),
        ("x1o/1x1/o1x", "cannot tell what 1"),
        ("b../.../...", "'b' is ambiguous"),
        ("O to move\nXO.\n..X\nO..", "other words"),
        ("Board\nXO.\n..X\nO..", "'Board' is a header"),
        ("4453", "drop"),
        ("X|O|X| \nO|X|O| \nO|X|O| ", "3 rows x 4 columns"),
        ("X__/___/___/___/__O", "5 rows"),
        (["1.0", "2.0", "1.0"], "3 cells"),
        ("#REF!,0,0\n1,2,0\n0,0,1\n2,0,0", "#REF!"),
        (",X,O,\n,,X,\n,O,,", "blank fields count as cells"),
        ("[['X', 'O', '.'], ['.', '.', 'X']", "cut short"),
        ("['X', 'O)", "unmatched"),
        ("[X,,O]", "comma with no cell"),
        ('{"board": "XO./..X/O.."}', "game file"),
        ("[true, false]", "booleans"),
        (b"XO\xb7/..X/O..", "not UTF-8.*byte 3"),
        ([1, 0, None] * 3, "0 is ambiguous"),
        (["X", 0, None] * 3, "0 at row 1, column 2 is ambiguous"),
        ([0.5] * 9, "unknown mark '0.5'"),
        ([10**5000] * 9, "a number of .* bits"),
        ([["X", "O", "."], "..X", "O.."], "side by side"),
        ([object()] * 9, "type object"),
        (np.zeros((3, 3), dtype=bool), "booleans"),
        (np.zeros((3, 3, 2)), "3 layers x 3 rows x 2 columns"),
        ([], "no board given"),
        (None, "no board given"),
        (dict.fromkeys(range(9), "."), "type dict"),
        (set(range(9)), "type set"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_refusals_name_the_cause(board, cause):
    with pytest.raises(InvalidBoardError, match=cause):
        TIC_TAC_TOE.at(board)


def test_absurd_input_is_refused():
    loop = []
    loop.append(loop)
    wide = ["."] * 9
    for _ in range(30):
        wide = [wide, wide]
    for board, cause in [
        ("." * (2**20 + 1), "over 1 MB"),
        (b"." * (2**20 + 1), "over 1 MB"),
        ("X\n" * 2**18, "far too many for a board of 9 cells"),
        ("[" * 100_000, "nested too deeply"),
        (loop, "nested too deeply"),
        (wide, "too large"),
        (["." * 2**19] * 3, "too large"),
        (itertools.repeat("."), "too large"),
        (np.broadcast_to(0, (10**6, 10**6)), "too large"),
        (np.zeros((10**9, 0)), "too large"),
    ]:
        with pytest.raises(InvalidBoardError, match=cause):
            TIC_TAC_TOE.at(board)


def test_a_record_by_columns_is_not_read_by_rows():
    with pytest.raises(InvalidBoardError, match="each column from the bottom"):
        Game.grid((6, 7), 4).canonicalize("x,o," + "b," * 40 + "win")


@pytest.mark.parametrize("board", [[[1, 0, 0], [0, 0, 0], [0, 0, 0]], "100/000/000", "X00/000/000"])
def test_a_doubtful_zero_is_read_only_where_legality_settles_it(board):
    assert TIC_TAC_TOE.at(board).board == "X../.../..."
    with pytest.raises(InvalidBoardError, match="0 is ambiguous"):
        TIC_TAC_TOE.canonicalize(board)
    assert board in outcome_table(TIC_TAC_TOE)


def test_a_zero_that_is_legal_both_ways_is_refused():
    with pytest.raises(InvalidBoardError, match=r"write 'X\.' or 'XO'"):
        Game.grid((2,)).at([1, 0])


def test_one_reader_serves_every_door():
    assert TIC_TAC_TOE.canonicalize(CODES) == TIC_TAC_TOE.canonicalize(BOARD)
    assert count_tic_tac_toe_games(CODES) == count_tic_tac_toe_games(BOARD)


def test_layers():
    game = Game.grid((2, 2, 3), 3)
    for board in [
        "XO./...\n.../..X",
        "XO.\n...\n...\n..X",
        [["XO.", "..."], ["...", "..X"]],
        ["XO./...", ".../..X"],
    ]:
        assert game.at(board).board == "XO./...//.../..X"
    for board in ["XO. ...\n... ..X", "XO.//.../.../..X", np.zeros((3, 2, 2))]:
        with pytest.raises(InvalidBoardError, match=r"layers|rows"):
            game.at(board)


@pytest.mark.parametrize("board", ["1 | 2\n1 | 0\n0 | 0", "X | \n | \nX | O"])
def test_a_row_too_many_is_not_taken_for_labels_or_a_rule(board):
    with pytest.raises(InvalidBoardError, match="3 rows x 2 columns"):
        Game.grid((2, 2)).canonicalize(board)


def test_a_frame_is_never_taken_for_empty_columns():
    for board in ["|X|O| |\n| | |X|\n|O| | |", "  +-+-+-+\n  |X|O| |\n  | | |X|\n  |O| | |\n  +-+-+-+"]:
        with pytest.raises(InvalidBoardError, match="3 rows x 3 columns"):
            Game.grid((3, 5)).at(board)


def test_own_notation_loads_no_stage_and_arrays_need_no_numpy():
    script = """
import array, sys, symcount
symcount.count_tic_tac_toe_games([list("XO."), list("..X"), list("O..")])
symcount.Game.grid((2, 1, 2), 2).at("X.//.O")
assert not [name for name in sys.modules if name.startswith("symcount._notation.")]
assert symcount.Game.grid((2, 2)).at(array.array("b", [1, 2, 0, 0])).board == "XO/.."
assert "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@given(sc.games().flatmap(sc.positions))
def test_own_text_reads_back(game):
    assert game.at(game.board, turn=game.turn) == game
    assert game.at(game.board.lower().encode(), turn=game.turn) == game


@given(st.lists(st.integers(1, 3), min_size=1, max_size=5), st.data())
def test_arrays_of_any_number_of_axes(shape, data):
    cells = int(np.prod(shape))
    marks = data.draw(st.text("XO.", min_size=cells, max_size=cells))
    array = np.array(list(marks)).reshape(shape)
    for board in (array, array.tolist(), str(array), repr(array), json.dumps(array.tolist())):
        assert read_marks(board, rules_of(shape)) == marks


def drawn(rows, bar, rule="", frame=""):
    lines = [frame + bar.join(row) + frame[::-1] for row in rows]
    return f"\n{rule}\n".join(lines) if rule else "\n".join(lines)


LAYOUTS = {
    "lists": lambda rows: rows,
    "row strings": lambda rows: ["".join(row) for row in rows],
    "repr": repr,
    "json": json.dumps,
    "lines": lambda rows: drawn(rows, ""),
    "slashes": lambda rows: "/".join(map("".join, rows)),
    "spaced": lambda rows: drawn(rows, " "),
    "csv": lambda rows: drawn(rows, ","),
    "semicolons": lambda rows: drawn(rows, ";"),
    "tabs": lambda rows: drawn(rows, "\t"),
    "bars": lambda rows: drawn(rows, " | "),
    "plus rules": lambda rows: drawn(rows, " | ", "--+---+--"),
    "dash rules": lambda rows: drawn(rows, "|", "-----"),
    "framed": lambda rows: drawn(rows, " | ", "+---+", "| "),
    "box": lambda rows: drawn(rows, " │ ", "├───┤", "│ "),
}
GLYPHS = ["XO.", "xo-", "XO_", "XO ", "xob", "✗○·", "❌⭕⬜"]


@st.composite
def boards(draw):
    height, width = draw(st.integers(2, 5)), draw(st.integers(2, 5))
    marks = draw(st.text("XO.", min_size=height * width, max_size=height * width))
    written = marks.translate(str.maketrans("XO.", draw(st.sampled_from(GLYPHS))))
    return marks, [list(written[first : first + width]) for first in range(0, len(marks), width)]


@pytest.mark.parametrize("layout", LAYOUTS)
@given(board=boards())
def test_every_layout_with_every_set_of_marks(layout, board):
    marks, rows = board
    assert read_marks(LAYOUTS[layout](rows), rules_of((len(rows), len(rows[0])))) == marks


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=50)
@given(board=boards(), data=st.data())
def test_a_lost_cell_or_row_is_never_made_up(layout, board, data):
    _, rows = board
    shape = (len(rows), len(rows[0]))
    row = data.draw(st.integers(0, len(rows) - 1))
    if data.draw(st.booleans()):
        del rows[row]
    else:
        del rows[row][-1]
    with pytest.raises(InvalidBoardError):
        read_marks(LAYOUTS[layout](rows), rules_of(shape))


PIECES = [
    *"XOxo.-_b0129 \t\n\r/|,;+=:[](){}'\"#\\`✗●─│\0\ud800",
    "-1",
    "---",
    "1.0",
    "None",
    "array(",
    "\\u0058",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 10) | st.floats() | st.binary(max_size=3) | TEXTS,
    lambda inner: st.lists(inner, max_size=4) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
    max_leaves=12,
)


@settings(max_examples=600)
@given(
    TEXTS | VALUES | st.text() | st.binary(), st.sampled_from([(1,), (3,), (1, 2), (2, 2), (3, 3), (2, 1, 2)])
)
def test_anything_gives_a_board_or_an_invalid_board_error(board, shape):
    game = Game.grid(shape)
    for read in (game.at, game.canonicalize):
        with suppress(InvalidBoardError):
            marks = read(board).board.replace("/", "")
            assert len(marks) == game.cells
            assert set(marks) <= set("XO.")


@pytest.mark.parametrize(
    ("drawing", "board"),
    [
        ("_X_|_O_|___\n___|___|_X_\n O |   |   ", "XO./..X/O.."),
        ("_X_|___|___\n___|___|___\n___|_o_|___", "X../.../.O."),
        ("___|___|___\n___|___|___\n   | X |", ".../.../.X."),
    ],
)
def test_underlined_cells(drawing, board):
    assert Game.grid((3, 3)).at(drawing).board == board


def rules_of(shape):
    return start_of(Game.grid(shape, 1)).rules
