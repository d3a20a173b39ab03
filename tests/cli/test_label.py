"""`symcount label`, and the formats that it shares with `export`."""

import csv
import gzip
import io
import json
import random
import re
import tempfile
import tracemalloc
from math import factorial
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest
from command_line import csv_rows, output, symcount
from oracle_cases import grid
from pyarrow import parquet

from symcount import Engine, Game, InvalidArgumentError, InvalidBoardError, Tally, TooLargeError, label_file
from symcount._cli.limits import Clock
from symcount._cli.parser import parse
from symcount._cli.rows import write_rows
from symcount._questions.labels import lazy_table, one_board
from symcount._runtime import resources as deadline
from symcount._sheets import reader
from symcount._views.batches import count_columns
from symcount._views.records import write_csv

TIC_TAC_TOE, FALLING = grid((3, 3), 3), grid((3, 4), 3, gravity=True)
SQUARES = [f"{row}-{column}" for row in ("top", "middle", "bottom") for column in ("left", "middle", "right")]


def played(case, count=25):
    """Random games, stopped at some ply: each one's board and moves."""
    generator, games = random.Random(1), []
    for _ in range(count):
        board, moves = case.oracle.board, []
        for _ in range(generator.randint(3, 9)):
            if children := case.oracle.children(board):
                moves.append(generator.choice(list(children)))
                board = children[moves[-1]]
        games.append((board, moves))
    return games


GAMES, DROPS = played(TIC_TAC_TOE), played(FALLING)
BOARDS = [board for board, _ in GAMES]


def cells(board, marks="bxo"):
    return [marks[".XO".index(mark)] for mark in board]


def sheet(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(contents, name="in.csv"):
        (tmp_path / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return tmp_path / name

    return save


def truth(case, board):
    position = case.oracle.at(board)
    solution, games = position.solve(), position.count_games()
    return {
        "outcome": case.oracle.outcome(board) or "",
        "value": solution["value"],
        "best_moves": " ".join(map(str, solution["best_moves"])),
        **{name: str(games[name]) for name in ("x_wins", "o_wins", "draws", "total")},
        "plies": str(solution["plies"]),
        "canonical": case.oracle.canonicalize(board)["board"],
    }


def assert_labels(case, line, path, boards):
    rows = csv_rows(f"label {line} --with best-moves", path)
    expected = [case.oracle.at(board).solve() for board in boards]
    assert [(row["value"], row["best_moves"]) for row in rows] == [
        (each["value"], " ".join(map(str, each["best_moves"]))) for each in expected
    ]


UCI = sheet([*cells(board), "positive"] for board in BOARDS)
SIGNED = [[at, *cells(board, (0, 1, -1)), at % 3 - 1] for at, board in enumerate(BOARDS)]
FILES = {
    "cells and a class": UCI,
    "upper case, with a mark and CRLF": "\ufeff" + UCI.upper().replace("\n", "\r\n"),
    "UTF-16 with tabs": UCI.replace(",", "\t").encode("utf-16"),
    "a title, a header and empty rows": f"Endgames;;;\n\n{';'.join(SQUARES)};class\n"
    + UCI.replace(",", ";").replace("\n", "\n;;;;;;;;;\n\n"),
    "spaces after commas": UCI.replace(",", ", "),
    "named cells in another order": sheet([SQUARES[::-1], *(cells(board)[::-1] for board in BOARDS)]),
    "numbered cells in another order": sheet(
        [[f"c{8 - at}" for at in range(9)], *(cells(b)[::-1] for b in BOARDS)]
    ),
    "an index and a label in the cells' own numbers": sheet([["id", *"abcdefghi", "class"], *SIGNED]),
    "letters, and a label that is a number": sheet([*cells(b), at % 2] for at, b in enumerate(BOARDS)),
    "a code fence": f"```csv\n{UCI}```\n",
    "boards with gaps": "\n".join(TIC_TAC_TOE.rules.text(b).replace("/", " ") for b in BOARDS),
    "printed boards": "\n".join(f"{at},{cells(b, (0, 1, 2))}" for at, b in enumerate(BOARDS)),
    "printed moves": "\n".join(str(moves) for _, moves in GAMES),
    "printed moves and a score": "\n".join(f"{moves} 1" for _, moves in GAMES),
    "lines of moves": "\n".join(" ".join(map(str, moves)) for _, moves in GAMES),
    "numbered moves": "\n".join(
        " ".join(f"{at + 1}. {'abc'[cell % 3]}{3 - cell // 3}" for at, cell in enumerate(moves))
        for _, moves in GAMES
    ),
    "a column for each move": sheet(
        [[*(f"move{at + 1}" for at in range(9)), "won"]]
        + [[*map(float, moves), *[""] * (9 - len(moves)), 1] for _, moves in GAMES]
    ),
    "from pandas": sheet(
        [["", *range(9)], *([at, *cells(b, (0.0, 1.0, 2.0))] for at, b in enumerate(BOARDS))]
    ),
    "from R": sheet([SQUARES, *([at + 1, *cells(board)] for at, board in enumerate(BOARDS))]),
    "blank cells": sheet([["Games", *[""] * 8], *(cells(board, ("", "X", "O")) for board in BOARDS)]),
    "boards": sheet([["board", "note"], *([TIC_TAC_TOE.rules.text(b), 'a, "b"\nc'] for b in BOARDS)]),
    "boards alone": "\n".join(board.lower().replace(".", "-") for board in BOARDS),
    "boards with spaces": sheet(["".join(cells(board, " XO")), 1] for board in BOARDS),
    "boards as digits": sheet([at, "".join(cells(board, "012"))] for at, board in enumerate(BOARDS)),
    "boards as lists": sheet([str(cells(board, (0, 1, -1))), 0] for board in BOARDS),
    "boards in two notations": "\n".join(
        TIC_TAC_TOE.rules.text(b) if at % 2 else b for at, b in enumerate(BOARDS)
    ),
    "moves": sheet(
        [["id", "moves"], *([at, " ".join(map(str, moves))] for at, (_, moves) in enumerate(GAMES))]
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_files_as_people_save_them(name, saved, monkeypatch):
    monkeypatch.setattr(reader, "_MOST_ROWS_AT_ONCE", 3)
    monkeypatch.setattr(reader, "ROWS_SAMPLED", 20)
    assert_labels(TIC_TAC_TOE, "3x3", saved(FILES[name]), BOARDS)


@pytest.mark.parametrize(
    ("options", "row"),
    [
        ("", lambda _, moves: f"{''.join(str(cell % 4 + 1) for cell in moves)} {len(moves) - 6}"),
        ("--first-column 0", lambda _, moves: "".join(str(cell % 4) for cell in moves)),
        ("", lambda _, moves: f"{len(moves)};{''.join('abcd'[cell % 4] for cell in moves)}"),
        ("--order columns", lambda b, _: ",".join(cells(b[8::-4] + b[9::-4] + b[10::-4] + b[11::-4]))),
        ("--marks=-1,0,1", lambda board, _: ",".join(cells(board, ("-1", "0", "1")))),
        ("--marks .bw", lambda board, _: "".join(cells(board, ".bw"))),
        ("--columns 13-2", lambda board, _: ",".join(["x", *cells(board)[::-1]])),
    ],
)
def test_moves_and_other_notations(options, row, saved):
    path = saved("\n".join(row(*game) for game in DROPS))
    assert_labels(FALLING, f"3x4 --gravity {options}", path, [board for board, _ in DROPS])


@pytest.mark.parametrize("way", ["table", "search", "saved table", "later table", "search, then a table"])
def test_every_way_gives_the_oracles_columns(way, saved, tmp_path, monkeypatch):
    options = []
    if way in ("saved table", "later table"):
        output("table", *["--play", "4"] * (way == "later table"), "-o", tmp_path / "table")
        options = ["--table", tmp_path / "table"]
    if way == "search":
        options = ["--method", "search"]
    if way == "search, then a table":
        monkeypatch.setattr(
            lazy_table.LazyTable,
            "_seconds_to_make",
            property(lambda self: 0 if self._boards_answered > 3 else 99),
        )
    path = saved(sheet([["board"], *([board] for board in BOARDS)]))
    rows = csv_rows("label 3x3 --with plies,canonical,best-moves,games", path, *options)
    assert rows == [{"board": board, **truth(TIC_TAC_TOE, board)} for board in BOARDS]
    values = csv_rows("label 3x3", path, *options)
    assert values == [{name: row[name] for name in ("board", "outcome", "value")} for row in rows]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("x,x,x,o,o,o,b,b,b,a", "both players have a line"),
        ("o,b,b,b,b,b,b,b,b,a", "pass --turn O"),
        ("x,q,b,b,b,b,b,b,b,a", "unknown mark 'q' at row 1, column 2"),
        ("x,,b,b,b,b,b,b,b,a", "a blank at row 1, column 2"),
        ("x,b,b,b,b,b,b,b,a", "9 fields"),
    ],
)
@pytest.mark.parametrize("before", [0, 20])
def test_a_bad_row(bad, cause, before, saved, tmp_path):
    lines = UCI.replace("positive", '"two\nlines"', 1).splitlines()
    path, target = saved("\n".join([*lines[:before], bad, *lines[before:]])), saved("old", "out.csv")
    status, _, err = symcount("label 3x3", path, "-o", target)
    assert (status, target.read_text(), len(list(tmp_path.iterdir()))) == (2, "old", 2)
    assert f"line {before + 1}: " in err
    assert cause in err
    status, out, err = symcount("label 3x3 --skip-bad", path)
    assert (status, out.count("positive")) == (0, len(BOARDS) - 1)
    assert f"Skipped 1 bad row. The first is at line {before + 1}" in err


@pytest.mark.parametrize(
    ("line", "contents", "cause"),
    [
        ("3x3", "", "no rows"),
        ("3x3", sheet(SIGNED), "may be 2-10 or 3-11"),
        ("3x3", "1,2,3\n4,5,6\n", "--columns"),
        ("3x3", "id;moves\n1;4;8;0\n3;5\n2;4;5;8;1\n", "line 2: it has 4 fields"),
        ("3x4 --gravity", "411,41,win\n", "may be 1 or 2"),
        ("3x3", "4 0 8 1\n5 2 0\n3 1\n", "--columns"),
        ("3x3", "x,o,b,b\n" + UCI, "line 1: it has 4 fields"),
        ("3x3", "XO./.X\nX../.../...\nXO./.../...\n", "line 1"),
        ("3x3", "moves\n4\n04\n3\n", "line 3: '04'"),
        ("3x3", "moves\n4 0\nb2 a1 1\n3\n", "line 3: .*score"),
        ("3x3", 'moves\n4 0\n"[4, 1"\n3\n', "line 3"),
        ("3x4 --gravity", "moves\n44 1\n43 2\n", "line 2: .*score"),
        ("3x4 --gravity", "moves,id\n12,a\n44 1,b\n", "line 3: .*score"),
        ("3x4 --gravity", "11,4\n12,3\n", "--columns"),
        ("3x3", "board\nX../.../...\n#O./.../..X\n", "line 3: .*#"),
        ("3x3 --blocked 4", "board\nX../.#./...\n#O./.#./..X\n", "line 3: .*#"),
        ("3x3", "x,b,b,b,b,b,b,b,b\nx,o,#,b,b,b,b,b,b\n", "line 2: .*does not block"),
        ("3x3", "1,0,0,0,0,0,0,0,0\n1,2,#,0,0,0,0,0,0\n", "line 2: .*does not block"),
        ("3x3", "[1, 2]\n[0, 1]\n", "one cell or several"),
        ("3x3", "move1,move2,move3\n4,?,1\n0,1,?\n", "line 2"),
        ("3x3", "board,turn\nX../.../...,X\nX../.../...,O\n", "line 2: O is next"),
        ("3x3", "board,turn\nX../.../...,1\nXO./.../...,2\n", "no player.*--turn X"),
        ("3x3", "moves,turn\n4 0,O\n", "line 2: X is next"),
        ("3x3 --turn either", "moves\n4 0\n", "who began"),
        ("3x3 --turn either", "XX./OO./...\n", "line 1: either player may be next"),
        ("3x3 --method ring", UCI, "ring method"),
        ("4x4", UCI, "cannot tell which columns"),
        ("3x3", sheet(zip(BOARDS, BOARDS[::-1], strict=True)), "may be 1 or 2.*--columns 1"),
        ("3x3 --columns nought", UCI, "no column 'nought'"),
        ("3x3 --columns 1-4", UCI, "9 different"),
        ("3x3", (UCI + "é").encode("latin-1"), "not UTF-8"),
        ("3x3", f'{UCI}"{UCI}', "line 50: .*quotation mark"),
        ("3x4 --gravity", "moves,score\nNaN,1\n1234,0\n1122,0\n", "line 2: the moves are missing"),
        ("3x4 --gravity", "moves,score\n,1\n1234,0\n1122,0\n", "line 2: the moves are missing"),
        ("3x3", "moves,score\n4 0,1\n,0\n1 2 3,0\n", "line 3: the moves are missing"),
        ("3x3", "4 0,1\n,0\n1 2 3,0\n", "line 2: the moves are missing"),
        ("3x4 --gravity", "1234 0\n1122 0\n1111 0\n", "line 3: .*full"),
        ("3x4 --gravity", "1234 0\n1122 0\n112234 0\n", "line 3: .*over"),
        (
            "3x4 --gravity",
            "\n".join(b[8::-4] + b[9::-4] + b[10::-4] + b[11::-4] for b, _ in DROPS),
            "--order columns",
        ),
    ],
)
def test_what_is_refused(line, contents, cause, saved):
    status, out, err = symcount(f"label {line}", saved(contents))
    assert (status, out) == (2, "")
    assert re.search(cause, err), err


@pytest.mark.parametrize(
    ("game", "contents", "cells_played"),
    [
        (Game.grid((3, 3)), "moves,score\n1 2 3,0\n4 5,0\n[],1\n", [[1, 2, 3], [4, 5], []]),
        (Game.grid((3, 3)), "moves,score\n4,0\n5,1\n", [[4], [5]]),
        (Game.grid((3, 3)), "(1,1) (0,0)\n(0,1) (2,2)\n", [[0, 4], [1, 8]]),
        (Game.grid((3, 3)), "1 2 3;0\n4 5;1\n", [[1, 2, 3], [4, 5]]),
        (Game.grid((3, 3)), "1 2 3\t0\n4 5\t1\n", [[1, 2, 3], [4, 5]]),
        (Game.grid((3, 3)), "1,2,3\n4,5\n", [[1, 2, 3], [4, 5]]),
        (Game.grid((3, 3), gravity=True), "moves score\n22 1\n23 2\n", [[4, 7], [7, 8]]),
        (Game.grid((3, 3), gravity=True), "22 1\n3 -2\n", [[4, 7], [8]]),
        (Game.grid((3, 4)), "[10, 2, 3]\n[11, 5, 6]\n", [[2, 3, 10], [5, 6, 11]]),
        (Game.grid((3, 3), gravity=True), "1 2,3\n2 2,1\n", [[6, 7], [4, 7]]),
        (Game.grid((3, 3), gravity=True), 'moves,score\n"[1, 2]",3\n[],1\n', [[6, 7], []]),
    ],
)
def test_a_score_is_no_move_even_where_it_could_be_played(game, contents, cells_played):
    (batch,) = label_file(game, io.BytesIO(contents.encode()))
    assert [np.flatnonzero(board).tolist() for board in batch["boards"]] == cells_played


def swapped(board):
    return board.translate(str.maketrans("XO", "OX"))


@pytest.mark.parametrize(
    ("line", "contents", "cause", "remedy"),
    [
        ("3x3", sheet(cells(b, (-1, 1, 0)) for b in BOARDS), "--marks -1,1,0", "--marks=-1,1,0"),
        ("3x3", sheet(cells(b, (2, 0, 1)) for b in BOARDS), "--marks 2,0,1", "--marks 2,0,1"),
        ("3x3", "\n".join("".join(cells(b, "210")) for b in BOARDS), "--marks 2,1,0", "--marks 2,1,0"),
        ("3x3", sheet(cells(b, (0, 2, 1)) for b in BOARDS), "--turn O", "--marks 0,2,1"),
        ("3x3", sheet(cells(b, (0, 1, 0)) + cells(b, (0, 0, 1)) for b in BOARDS), "--columns", None),
        ("3x3", sheet([at, moves[0], moves[1]] for at, (_, moves) in enumerate(GAMES)), "--columns", None),
        ("3x3", "\n".join(str([cell + 1 for cell in moves]) for _, moves in GAMES), "count from 0", None),
        ("3x3", "\n".join(BOARDS * 8 + [swapped(b) for b in BOARDS[:8]]), "--turn either", None),
        ("3x3", "\n".join(BOARDS + ["XXXXXXXXX"] * 9), "in doubt.*--columns", "--columns 1"),
        ("3x4 --gravity", "[0, 1]\n" + "[1, 2, 2]\n" * 30, "--first-column 0", None),
    ],
    ids=range(10),
)
def test_a_reading_in_doubt_is_refused_though_bad_rows_may_be_skipped(line, contents, cause, remedy, saved):
    status, out, err = symcount(f"label {line} --skip-bad", saved(contents))
    assert (status, out) == (2, "")
    assert re.search(cause, err), err
    if remedy:
        assert_labels(TIC_TAC_TOE, f"{line} --skip-bad {remedy}", saved(contents), BOARDS)


def test_one_board_that_is_legal_under_two_sets_of_marks(saved):
    assert "--marks" in symcount("label 3x3", saved("1,-1,0,0,-1,1,-1,1,0\n")).err.partition("error")[2]


def test_the_columns_of_moves_can_be_named(saved):
    path = saved(sheet([*moves, *["?"] * (9 - len(moves)), 0] for _, moves in GAMES))
    assert_labels(TIC_TAC_TOE, "3x3 --columns 1-9", path, BOARDS)


def test_standard_error_says_how_the_file_was_read(saved):
    err = symcount("label 3x3", saved("My games\nid,board\n7,xobbxbbbb\n\nid,board\n8,xbbbbbbbb\n")).err
    for words in "title: 'My games'", "column 2 of 2", "'b' is empty", "  X O .\n  . X .\n", "1 empty row":
        assert words in err
    assert "1 repeated header" in err


@pytest.mark.parametrize("method", ["auto", "search"])
def test_either_player_began(method, saved):
    """A game that O began is one that X began, with the names exchanged."""
    truths = [
        (board, "XO"[(9 - board.count(".")) % 2], truth(TIC_TAC_TOE, board)["value"]) for board in BOARDS
    ]
    truths += [tuple(map(swapped, each)) for each in truths]
    path = saved(sheet([["board", "turn"], *(each[:2] for each in truths)]))
    assert [row["value"] for row in csv_rows(f"label 3x3 --method {method}", path)] == [t[2] for t in truths]
    boards = ["O........", "XXXOO....", "OOOXX.X..", "XX.OO....", "X...O...."]
    rows = csv_rows(f"label 3x3 --method {method} --turn either --skip-bad", saved("\n".join(boards)))
    assert [row["value"] for row in rows] == ["Draw", "X", "O", "Draw"]
    assert boards[3] not in [row["board"] for row in rows]


@pytest.mark.parametrize("name", ["csv", "csv.gz", "jsonl", "json", "parquet", "npz", "txt"])
@pytest.mark.parametrize("start", ["--board XO./.X./O..", "--board OX./.O./X.. --turn O"])
def test_every_export_needs_no_option(name, start, tmp_path):
    extras, path = "--with value,best-moves,games,plies", tmp_path / f"export.{name}"
    output(f"export {start} {extras}", *["--format", "table"] * (name == "txt"), "-o", path)
    exported, labelled = csv_rows(f"export {start} {extras}"), csv_rows(f"label 3x3 {extras}", path)
    assert [{key: row[key] for key in exported[0]} for row in labelled] == exported
    assert all(row["input_total"] == row["total"] for row in labelled)
    if name in ("csv", "jsonl", "json", "txt"):
        output(f"export {start} --games", *["--format", "table"] * (name == "txt"), "-o", path)
        assert all(row["input_outcome"] == row["outcome"] for row in csv_rows("label 3x3", path))


def test_bad_json_lines_are_bad_rows(saved):
    good = '{"board": "X../.../..."}\n' * 500
    path = saved(good + '{"board": \n{"board": "X../.../...", "late": 1}\n' + good, "in.jsonl")
    faults = []
    assert sum(len(b["value"]) for b in label_file(TIC_TAC_TOE.game, path, on_bad=faults.append)) == 1000
    assert [str(fault)[:24] for fault in faults] == ["line 501: it is not JSON", "line 502: it has the key"]


@pytest.mark.parametrize("name", ["in.json", "in.parquet", "in.npz", "in.csv.gz"])
def test_a_file_that_is_not_what_its_name_says(name, saved):
    status, _, err = symcount("label 3x3", saved(UCI, name))
    assert (status, "cannot read" in err) == (2, True)


@pytest.mark.parametrize("opened", [tempfile.NamedTemporaryFile, tempfile.SpooledTemporaryFile])
def test_any_binary_file(opened):
    with opened() as file:
        file.write(UCI.encode())
        file.seek(0)
        (batch,) = label_file(TIC_TAC_TOE.game, file)
        assert (len(batch["value"]), file.closed) == (len(BOARDS), False)
    with pytest.raises(InvalidArgumentError, match="bytes"):
        label_file(TIC_TAC_TOE.game, io.StringIO(UCI))


def test_one_time_limit_for_all_rows_and_a_checkpoint_that_goes_on(saved, tmp_path, monkeypatch):
    """On this clock each board takes a second."""
    searched, search = [], one_board.answer
    monkeypatch.setattr(one_board, "answer", lambda *given: (search(*given), searched.append(given[-1]))[0])
    monkeypatch.setattr(deadline, "time", SimpleNamespace(monotonic=lambda: len(searched)))
    path, engine = saved(UCI), Engine("search", time_limit=4.5, checkpoint=tmp_path / "saved")
    with pytest.raises(TooLargeError, match=r"4\.5 s.*checkpoint"):
        label_file(TIC_TAC_TOE.game, path, extras=["best-moves"], engine=engine)
    assert len(searched) == 5
    assert_labels(TIC_TAC_TOE, f"3x3 --method search --checkpoint {engine.checkpoint}", path, BOARDS)
    assert len(searched) == len({board for board in BOARDS if not TIC_TAC_TOE.oracle.outcome(board)})


def test_a_cluster_shares_out_the_boards(saved):
    from distributed import Client, get_task_stream

    local = {"host": "127.0.0.1", "dashboard_address": None, "processes": True, "n_workers": 1}
    with Client(**local, set_as_default=False) as client, get_task_stream(client) as stream:
        (batch,) = label_file(TIC_TAC_TOE.game, saved(UCI), engine=Engine("search", cluster=client))
    values = [("Draw", "X", "O")[code] for code in batch["value"]]
    assert values == [truth(TIC_TAC_TOE, board)["value"] for board in BOARDS]
    assert stream.data


def test_a_very_long_field(saved):
    limit, note = csv.field_size_limit(), 'a, "b"\n' * 30_000
    (batch,) = label_file(TIC_TAC_TOE.game, saved(sheet([["board", "note"], [BOARDS[0], note]])))
    assert (batch["note"], csv.field_size_limit()) == ([note], limit)


def test_one_long_note_is_not_padded_in_memory(saved, tmp_path):
    def with_a_note(length):
        return saved(sheet([["board", "note"], [BOARDS[0], "n" * length], *[[BOARDS[0], ""]] * 1500]))

    output("label 3x3", with_a_note(1))
    tracemalloc.start()
    try:
        output("label 3x3", with_a_note(10_000), "-o", tmp_path / "out.npz")
        assert tracemalloc.get_traced_memory()[1] < 30 << 20  # the whole array has 60 MB
    finally:
        tracemalloc.stop()
    with np.load(tmp_path / "out.npz") as arrays:
        assert arrays["note"][:2].tolist() == ["n" * 10_000, ""]
    assert symcount("label 3x3", with_a_note(400_000), "-o", tmp_path / "out.npz").status == 3


def test_any_names_stay_apart_in_npz(saved, tmp_path):
    names = ["a.npy", "a", "a.npy.npy", "input_a.npy", "value.npy", "b\0c", "b\0d", "../e", "f" * 70_000]
    notes = [f"note {at}" for at in range(len(names))]
    output("label 3x3", saved(sheet([["board", *names], ["XXXOO....", *notes]])), "-o", tmp_path / "out.npz")
    with np.load(tmp_path / "out.npz") as arrays:
        assert [arrays[key][0] for key in arrays.files[1 : len(names) + 1]] == notes
        assert (arrays["a"][0], arrays["value"][0]) == ("note 1", 1)


def test_a_lone_carriage_return_is_quoted(saved):
    text = io.StringIO()
    write_csv([["x\r=1+1", "a"]], text)
    assert text.getvalue() == '"x\r=1+1",a\n'
    assert '"x\r=1+1"' in output("label 3x3", saved(f'board,note\n{BOARDS[0]},"x\r=1+1"\n'))


def test_a_table_must_be_for_the_game(saved, tmp_path):
    output("table -o", tmp_path / "table")
    for option, cause in ("--misere", "other rules"), ("--turn O", "X begins"):
        assert cause in symcount(f"label 3x3 {option}", saved(UCI), "--table", tmp_path / "table").err


def test_the_users_cells_stay_text(saved):
    notes = ["=1+1", "@SUM(A1)", " +cmd", "-2+3", "-1", "-0.5", "-", "007", "1e5", "é\r\n,", "\tx"]
    path = saved(sheet([["board", "value", "=x"], *([BOARDS[0], note, "a"] for note in notes)]))
    rows = csv_rows("label 3x3", path)
    assert list(rows[0]) == ["board", "input_value", "'=x", "outcome", "value"]
    assert [row["input_value"] for row in rows] == [*(f"'{note}" for note in notes[:4]), *notes[4:-1], "'\tx"]
    assert [
        json.loads(row)["input_value"] for row in output("label 3x3 --format jsonl", path).splitlines()
    ] == notes
    again = saved(output("label 3x3", saved(FILES["boards alone"])), "again.csv")
    assert_labels(TIC_TAC_TOE, "3x3", again, BOARDS)


def test_from_python():
    skipped, file = [], io.BytesIO(f"{UCI}nonsense\n".encode())
    (batch,) = label_file(TIC_TAC_TOE.game, file, extras=["plies"], on_bad=skipped.append)
    assert batch["boards"].reshape(-1, 9).tolist() == [cells(board, (0, 1, -1)) for board in BOARDS]
    assert batch["plies"].tolist() == [TIC_TAC_TOE.oracle.solution(board)[1] for board in BOARDS]
    assert ([type(error) for error in skipped], file.closed) == ([InvalidBoardError], False)
    for arguments in (
        {"extras": ["odds"]},
        {"first": 2},
        {"order": "up"},
        {"table": "a.table"},
        {"columns": 3},
        {"turn": "both"},
    ):
        with pytest.raises(InvalidArgumentError):
            label_file(TIC_TAC_TOE.game, io.BytesIO(UCI.encode()), **arguments)


@pytest.mark.parametrize("command", ["export --board XO./.X./...", "export --final --max-ply 2", "label 3x3"])
def test_every_format_holds_the_same(command, saved, tmp_path):
    words = [saved(gzip.compress(UCI.encode()), "in.csv.gz")] * command.startswith("label")
    command += " --with value,best-moves,games,plies"
    text = output(command, *words)
    rows = list(csv.DictReader(io.StringIO(text)))
    for suffix in "csv.gz", "parquet", "npz":
        output(command, *words, "-o", tmp_path / f"out.{suffix}")
    assert gzip.decompress((tmp_path / "out.csv.gz").read_bytes()).decode() == text

    def as_text(value):
        return " ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)

    table = parquet.read_table(tmp_path / "out.parquet")
    assert ",".join(table.column_names) == text.partition("\n")[0]
    assert [{name: as_text(value) for name, value in row.items()} for row in table.to_pylist()] == rows
    with np.load(tmp_path / "out.npz") as arrays:
        assert arrays["boards"].shape == (len(rows), 3, 3)
        for at, row in enumerate(rows):
            expected = truth(TIC_TAC_TOE, "".join(".XO"[mark] for mark in arrays["boards"][at].ravel()))
            assert row.items() >= expected.items() - {("canonical", expected["canonical"])}
            assert ("Draw", "X", "O")[arrays["value"][at]] == row["value"]
            assert as_text(np.flatnonzero(arrays["best"][at]).tolist()) == row["best_moves"]
            assert (arrays["final"][at], str(arrays["total"][at])) == (bool(row["outcome"]), row["total"])


def test_counts_past_a_machine_word_stay_exact(tmp_path):
    """No table that a test can wait for has such counts, so they are handed to the writers."""
    count = factorial(25) + 1
    tally = Tally(x_wins=count, o_wins=0, draws=0, unfinished=0, total=count)
    batch = {"final": np.zeros(1, bool), **count_columns([tally], most_empty=26, pieces="own")}
    for name in "a.csv", "a.jsonl", "a.parquet", "a.npz":
        args = parse(["export", "-o", str(tmp_path / name)])
        args.clock = Clock(None)
        write_rows(args, TIC_TAC_TOE.game, [], {}, lambda _: iter([batch]))
    assert (tmp_path / "a.csv").read_text().endswith(f",{count}\n")
    assert json.loads((tmp_path / "a.jsonl").read_text())["total"] == str(count)
    assert parquet.read_table(tmp_path / "a.parquet")["total"].to_pylist() == [str(count)]
    with np.load(tmp_path / "a.npz") as arrays:
        assert arrays["total"].tolist() == [str(count)]


def advised(err, option):
    return re.search(rf"{option} [-\w,]*\w", err.partition("error")[2])[0]


def values_of(line, path):
    return [row["value"] for row in csv_rows(f"label {line}", path)]


# On each of the first two boards, whoever is next wins.
OPEN_BOARDS = ["XX.OO....", "X.XO.O...", "X........"]


@pytest.mark.parametrize("name", ["current_player", "player", "side", "whose_turn", "am Zug", None])
def test_a_column_that_may_say_who_is_next_is_used_or_passed_over(name, saved):
    path = saved(sheet([["board", name]] * bool(name) + list(zip(OPEN_BOARDS, "XOO", strict=True))))
    status, out, err = symcount("label 3x3 --skip-bad", path)
    assert (status, out) == (2, "")
    assert f"line {2 + bool(name)}: the column {name or 'column_2'!r} may say who is next" in err
    assert values_of(f"3x3 {advised(err, '--columns')}", path) == ["X", "O", "Draw"]
    assert values_of(f"3x3 {advised(err, '--turn')}", path) == ["X", "X", "Draw"]


@pytest.mark.parametrize("players", [(1, -1), ("x", "o")])
def test_a_turn_column_beside_cells(players, saved):
    rows = [
        [players[at > 0], *cells(board, (0, 1, -1))]
        for at, board in enumerate([*OPEN_BOARDS[:2], "O" + "." * 8])
    ]
    rows[2][0] = players[0]  # O began, which would be a bad row without the column
    path = saved(sheet([["p", *(f"c{at}" for at in range(9))], *rows]))
    columns = advised(symcount("label 3x3 --marks 0,1,-1", path).err, "--columns")
    assert values_of(f"3x3 --marks 0,1,-1 {columns}", path) == ["X", "O", "Draw"]


@pytest.mark.parametrize(
    ("line", "contents"),
    [
        ("3x3", "board,p\nXX.OO....,0\nX.XO.O...,1\nXO.......,0\nXXXOO....,-4\n"),
        ("3x3", "board,p\nXX.OO....,white\nX.XO.O...,black\nX........,black\n"),
        ("3x3", "board,x_is_next\nXX.OO....,True\nX.XO.O...,False\n"),
        ("3x3", "board,last_player\nXX.OO....,X\nX........,X\n"),
        ("3x3", "board,player\nXX.OO....,2\n"),
        ("3x3", "moves,player\n4 1,O\n"),
        ("notakto", "board,p\n.........,O\n"),
        ("3x3 --with games", "board,p\nX...O....,O\n"),
        ("3x3", "board,p\n" + "X........,O\nXO.......,X\n" * 5000 + "XX.OO....,O\n"),
    ],
    ids=range(9),
)
def test_other_ways_to_say_who_is_next(line, contents, saved):
    status, _, err = symcount(f"label {line}", saved(contents))
    assert (status, "may say who is next" in err) == (2, True)


@pytest.mark.parametrize(
    ("contents", "values"),
    [
        ("board,winner\nXX.OO....,O\nX.XO.O...,X\n", "X X"),
        ("board,who_won\nXX.OO....,O\n", "X"),
        (
            "board,Sieger\nXX.OO....,O\nX........,X\nXXXOO....,X\n",
            "X Draw X",
        ),  # X cannot be next in the second
        ("XXXOO....,X\nOOOXX.X..,O\n", "X O"),
        ("XX.OO....,win\nX.XO.O...,loss\nX........,loss\n", "X X Draw"),
        ("4 1;O\n4 3;X\n", "X X"),
        ("board,player\nXX.OO....,X\nX........,O\n", "X Draw"),
        ("board,player\nXX.OO....,O\nX........,X\n", "X Draw"),  # who has just moved
        ("board,player\nX...O....,O\n", "Draw"),  # whoever is next
        ("id,board,note\n1,XX.OO....,a\n2,X.XO.O...,b\n", "X X"),
    ],
)
def test_winners_and_columns_that_change_nothing_need_no_option(contents, values, saved):
    assert values_of("3x3", saved(contents)) == values.split()


def planes(board, marks):
    return [int(mark == each) for each in marks for mark in board]


@pytest.mark.parametrize(
    "rows",
    [
        [["id", *(f"{mark}_{at}" for mark in "xo" for at in range(9))]]
        + [[at, *planes(board, "XO")] for at, board in enumerate(BOARDS)],
        [[*planes(board, ".OX"), at % 2] for at, board in enumerate(BOARDS)],
        [[f"{square}_{mark}" for square in SQUARES for mark in "box"]]
        + [[mark == each for mark in board for each in ".OX"] for board in BOARDS],
    ],
    ids=["two planes", "three planes and a label", "from pandas.get_dummies"],
)
def test_a_one_hot_file_is_advised_columns_that_work(rows, saved):
    path = saved(sheet(rows))
    assert_labels(TIC_TAC_TOE, f"3x3 {advised(symcount('label 3x3', path).err, '--columns')}", path, BOARDS)


def test_one_hot_columns_in_a_wrong_order_are_refused(saved):
    path = saved(sheet([int(mark == each) for mark in board for each in "XO"] for board in BOARDS))
    assert "all of X's columns" in symcount("label 3x3 --skip-bad --columns 1-18", path).err


@pytest.mark.parametrize("marks", [(None, 1, -1), (None, 1.0, 2.0), (None, "X", "O")])
def test_null_is_an_empty_cell(marks, saved):
    path = saved("\n".join(json.dumps({"grid": cells(board, marks)}) for board in BOARDS), "in.jsonl")
    assert_labels(TIC_TAC_TOE, "3x3", path, BOARDS)


def test_a_stray_null_is_blamed_and_not_an_option_that_was_not_given(saved):
    boards = [cells(board, (0, 1, -1)) for board in BOARDS] + [[1, None, *[0] * 7]]
    for rows in [{"board": board} for board in boards], [dict(enumerate(board)) for board in boards]:
        error = symcount("label 3x3", saved(json.dumps(rows), "in.json")).err.partition("error")[2]
        assert re.search(r"row 26: .*('null'|blank) at row 1, column 2", error)
        assert "--marks" not in error


def as_parquet(**columns):
    file = io.BytesIO()
    parquet.write_table(pa.table(columns), file)
    return file.getvalue()


def test_parquet_by_its_other_names(saved):
    assert_labels(TIC_TAC_TOE, "3x3", saved(as_parquet(board=BOARDS), "in.pq"), BOARDS)
    assert (
        "no name that ends in .parquet"
        in symcount("label 3x3", saved(as_parquet(board=BOARDS), "in.bin")).err
    )


def test_any_time_is_copied_whole(saved):
    days, instant = 3_000_000, 1_700_000_000_123_456_789
    date, time = str(np.datetime64(days, "D")), str(np.datetime64(instant, "ns"))
    times = {
        "date": (pa.array([days], pa.date32()), date),
        "time": (pa.array([instant], pa.timestamp("ns")), time.replace("T", " ")),
        "whole": (pa.array([0], pa.timestamp("ns")), "1970-01-01 00:00:00"),
        "zoned": (pa.array([0], pa.timestamp("us", "Nowhere/Land")), "1970-01-01 00:00:00+0000"),
        "clock": (pa.array([1], pa.time64("ns")), "00:00:00.000000001"),
        "taken": (pa.array([5], pa.duration("ns")), "5 ns"),
        "missing": (pa.array([None], pa.duration("ns")), ""),
        "dates": (pa.array([[days]], pa.list_(pa.date32())), f'["{date}"]'),
        "record": (pa.array([{"on": days}], pa.struct({"on": pa.date32()})), f'{{"on": "{date}"}}'),
        "map": (pa.array([[("on", days)]], pa.map_(pa.string(), pa.date32())), f'[["on", "{date}"]]'),
    }
    path = saved(as_parquet(board=BOARDS[:1], **{name: times[name][0] for name in times}), "in.parquet")
    (row,) = csv_rows("label 3x3", path)
    assert {name: row[name] for name in times} == {name: text for name, (_, text) in times.items()}
    np.savez(path.with_suffix(".npz"), board=BOARDS[:1], time=[np.datetime64(instant, "ns")])
    assert csv_rows("label 3x3", path.with_suffix(".npz"))[0]["time"] == time


@pytest.mark.parametrize("order", ["C", "F"])
def test_arrays_in_either_order(order, tmp_path):
    np.savez(tmp_path / "in.npz", board=np.array([cells(b, (0, 1, -1)) for b in BOARDS], order=order))
    assert_labels(TIC_TAC_TOE, "3x3", tmp_path / "in.npz", BOARDS)
