"""Solved tables, their files, and boards as arrays."""

import hashlib
import json
import pickle
import subprocess
import sys
from dataclasses import asdict
from math import comb
from pathlib import Path

import numpy as np
import pytest
from command_line import output, symcount
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle_cases import Case, cases, grid, methods_for

from proofs.independent.oracle import orbit
from proofs.independent.rules import image_of_move
from symcount import (
    CheckpointError,
    Engine,
    Game,
    InvalidArgumentError,
    InvalidBoardError,
    SolvedTable,
    TooLargeError,
    iter_position_arrays,
    outcome_table,
    solved_table,
)
from symcount._runtime.resources import Resources

METHODS = methods_for("solved_table", Game.grid((3, 3)))
CODES = {"X": 1, "O": -1, "Draw": 0, ".": 0, "#": 0, None: 0}
FIXTURES = Path(__file__).parents[1] / "fixtures"
TIC_TAC_TOE = grid((3, 3), 3)
SAVED = {"shards": TIC_TAC_TOE, "sorted": grid((3, 3), 3, ".../.O./...", misere=True)}


def array_of(boards):
    return np.array([[CODES[mark] for mark in board] for board in boards], np.int8)


def assert_right(table, case, strangers=()):
    """On every image of every position, and on `strangers`, which may be any boards."""
    oracle, known = case.oracle, {}
    for board in oracle.reachable():
        solution = oracle.solution(board)
        best = [
            cell for cell, child in oracle.children(board).items() if oracle.solution(child)[0] == solution[0]
        ]
        for g in case.rules.symmetries:
            image = "".join(board[g.index(cell)] for cell in range(len(board)))
            known[image] = (True, CODES[solution[0]], solution[1], sorted(image_of_move(m, g) for m in best))
    boards = [*known, *strangers]
    labels = table.lookup(array_of(boards))
    best = [
        [(at[0], "OX"[at[1]]) if at[1:] else at[0] for at in np.argwhere(row).tolist()] for row in labels.best
    ]
    found = zip(labels.reachable, labels.value, labels.plies, best, strict=True)
    assert list(found) == [known.get(board, (False, -128, -1, [])) for board in boards]
    assert len(table) == len(oracle.reachable("symmetry"))
    assert table.game == case.game
    assert asdict(table[case.game]) == oracle.solve()


def neighbours(board):
    marks = [".XO" if mark != "#" else "XO" for mark in board]
    return [board[:cell] + mark + board[cell + 1 :] for cell in range(len(board)) for mark in marks[cell]]


def test_the_dense_store_with_more_symmetries_than_a_vector_holds_and_more_cells_than_a_byte():
    case = grid((2, 5), 3, wrap=True)
    assert len(case.game.symmetries) == 20
    assert_right(solved_table(case.game, engine=Engine("layers")), case)


@settings(max_examples=40)
@given(cases(max_empty=5), st.data())
def test_a_table_agrees_with_the_oracle_before_and_after_saving(tmp_path_factory, case, data):
    path = tmp_path_factory.mktemp("tables") / "saved"
    board = data.draw(st.sampled_from(case.oracle.reachable()))
    image = data.draw(st.sampled_from(sorted(orbit(board, case.rules.symmetries))))
    for method in METHODS:
        table = solved_table(case.game, engine=Engine(method))
        table.save(path)
        for each in table, SolvedTable.load(path):
            assert_right(each, case, neighbours(image))


@pytest.mark.parametrize(
    ("case", "methods"),
    [
        (grid((8, 8), 1), METHODS),  # the last cell is a sign bit
        (grid((9, 9), 1), ["memo"]),
        (grid((70, 1), 2, gravity=True), ["memo"]),
        (Case({"cells": 70, "lines": [[64, 69], [65, 66, 67]]}, "XO" * 32 + "." * 6), METHODS),
        (grid((1, 1), 1, "X", "O"), METHODS),
    ],
)
def test_boards_at_the_edges_of_a_word(case, methods, tmp_path):
    for method in methods:
        solved_table(case.game, engine=Engine(method)).save(tmp_path / "saved")
        assert_right(SolvedTable.load(tmp_path / "saved"), case, neighbours(case.oracle.board))


def test_a_table_that_does_not_fit_in_memory_stays_on_disk(monkeypatch):
    monkeypatch.setattr(Resources, "has_room_for", lambda _, size: size < 2000)
    assert_right(solved_table(TIC_TAC_TOE.game, engine=Engine("layers")), TIC_TAC_TOE)


@pytest.mark.parametrize("layout", SAVED)
def test_version_1_is_read_and_still_written(layout, tmp_path):
    fixture = FIXTURES / f"{layout}-v1.table"
    assert_right(SolvedTable.load(fixture), SAVED[layout])
    method = "layers" if layout == "shards" else "memo"
    solved_table(SAVED[layout].game, engine=Engine(method)).save(tmp_path / "new")
    assert (tmp_path / "new").read_bytes() == fixture.read_bytes()


def test_the_format_is_as_the_manual_says():
    data = (FIXTURES / "shards-v1.table").read_bytes()
    magic, line, _ = data.split(b"\n", 2)
    assert (magic, hashlib.sha256(data[:-32]).digest()) == (b"symcount table 1", data[-32:])
    shards, at = json.loads(line)["shards"], -(-(len(magic) + len(line) + 2) // 8) * 8
    group = np.frombuffer(data, "<u2", 8 * 9, at).reshape(8, 9).tolist()
    keys = np.frombuffer(data, "<i8", sum(shards), at + 2 * 8 * 9).tolist()
    scores = np.frombuffer(data, "i1", offset=at + 2 * 8 * 9 + 8 * len(keys))
    begins = np.cumsum([0, *(comb(key.bit_count(), key.bit_count() // 2) for key in keys)])
    for board in TIC_TAC_TOE.oracle.reachable():
        played = [cell for cell in range(9) if board[cell] != "."]
        key, g = min((sum(1 << g[cell] for cell in played), g) for g in group)
        ones = [at for at, cell in enumerate(sorted(played, key=g.__getitem__)) if board[cell] == "X"]
        score = scores[begins[keys.index(key)] + sum(comb(at, i) for i, at in enumerate(ones, 1))]
        value, plies = TIC_TAC_TOE.oracle.solution(board)
        assert score == CODES[value] * (-1) ** len(played) * (10 - len(played) - plies)


def resealed(data):
    return data[:-32] + hashlib.sha256(data[:-32]).digest()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "not a saved table"),
        (lambda data: b"board,value\n", "not a saved table"),
        (lambda data: data[:20], "cut short or altered"),
        (lambda data: data[:-1], "cut short or altered"),
        (lambda data: data + b"\n", "cut short or altered"),
        (lambda data: data[:-99] + bytes([data[-99] ^ 1]) + data[-98:], "cut short or altered"),
        (lambda data: data.replace(b'"k":3', b'"k":2'), "cut short or altered"),
        (lambda data: data.replace(b"table 1", b"table 4"), "version 4.*upgrade"),
        (lambda data: resealed(data.replace(b'"shards":[1,3', b'"shards":[1,4')), "does not follow"),
        (lambda data: resealed(data.replace(b'"layout":"shards"', b'"layout":"shreds"')), "does not follow"),
        (lambda data: resealed(data[:-64] + data[-32:]), "does not follow"),
    ],
)
def test_a_spoilt_file_is_a_clear_error(spoil, cause, tmp_path):
    (tmp_path / "bad").write_bytes(spoil((FIXTURES / "shards-v1.table").read_bytes()))
    with pytest.raises(InvalidArgumentError, match=cause):
        SolvedTable.load(tmp_path / "bad")


def test_saving_is_whole_or_not_at_all(tmp_path, monkeypatch):
    path = tmp_path / "saved"
    solved_table(TIC_TAC_TOE.game, engine=Engine("layers")).save(path)
    table = SolvedTable.load(path)
    table.save(path)  # over the file that it came from
    monkeypatch.setattr("os.fsync", lambda _: open("/no/such/folder"))  # noqa: PTH123, SIM115
    with pytest.raises(CheckpointError, match="cannot save"):
        solved_table(Game.grid((2, 2))).save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert len(table) == len(SolvedTable.load(path)) == 765
    with pytest.raises(InvalidArgumentError, match="cannot read"):
        SolvedTable.load(tmp_path / "missing")


@pytest.mark.parametrize("method", METHODS)
def test_a_loaded_table_owes_nothing_to_its_file(method, tmp_path):
    path, other = tmp_path / "saved", tmp_path / "other"
    solved_table(TIC_TAC_TOE.game, engine=Engine(method)).save(path)
    solved_table(Game.grid((3, 3), misere=True), engine=Engine(method)).save(other)
    table = SolvedTable.load(path)
    for content in other.read_bytes(), b"":
        path.write_bytes(content)  # in place, as cp does
        assert_right(table, TIC_TAC_TOE)


def test_no_room_for_the_copy_is_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    with pytest.raises(TooLargeError, match="TMPDIR"):
        SolvedTable.load(FIXTURES / "shards-v1.table")


def test_tables_go_to_another_process():
    game = TIC_TAC_TOE.game
    solved = [SolvedTable.load(FIXTURES / "shards-v1.table"), solved_table(game, engine=Engine("memo"))]
    tables = [*solved, *(outcome_table(game, engine=Engine(method)) for method in METHODS)]
    expected = [(765, table["XO./.../..."]) for table in tables]
    script = (
        "import pickle, sys; tables = pickle.load(sys.stdin.buffer);"
        "pickle.dump([(len(table), table['XO./.../...']) for table in tables], sys.stdout.buffer)"
    )
    answer = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(tables))
    assert pickle.loads(answer) == expected


@pytest.mark.parametrize("method", METHODS)
def test_a_batch_shared_among_threads(method, monkeypatch):
    monkeypatch.setattr("symcount._rules.arrays._NUMBERS_AT_ONCE", 900)
    monkeypatch.setattr("symcount._tables.oriented.usable_cores", lambda: 3)
    assert_right(solved_table(TIC_TAC_TOE.game, engine=Engine(method)), TIC_TAC_TOE, ["XXXXXXXXX"])


@pytest.mark.parametrize("method", METHODS)
def test_what_lookup_takes(method):
    game = TIC_TAC_TOE.game
    table, board = solved_table(game, engine=Engine(method)), np.asarray(game.play(0, 1))
    for boards in (
        [game.play(0, 1)],
        [board.ravel()],
        board[None].astype(float),
        board.T[None],
        [board.tolist()],
    ):
        assert table.lookup(boards).value.tolist() == [1]
    assert table.lookup([]).best.shape == (0, 9)
    for boards, cause in [
        (board, "for one board"),
        (np.zeros((2, 4, 4)), r"not \(2, 4, 4\)"),
        ([board % 3], "board 0 has 2 at row 1, column 2"),
        ([board.astype(np.uint8)], "has 255"),
        ([board * np.nan], "has nan"),
        ([["X"] * 9], "reads text"),
        ([board != 0], "must be an array"),
        ([[0], [0, 1]], "differ in shape"),
    ]:
        with pytest.raises(InvalidBoardError, match=cause):
            table.lookup(boards)


@settings(max_examples=25)
@given(cases(max_empty=5), st.sampled_from([None, "symmetry"]), st.sampled_from(METHODS))
def test_position_arrays(case, up_to, method):
    batches = list(iter_position_arrays(case.game, up_to=up_to, engine=Engine(method)))
    found = {name: np.concatenate([vars(each)[name] for each in batches]) for name in vars(batches[0])}
    rows = case.oracle.iter_positions(up_to=up_to)
    assert found["boards"].dtype == np.int8
    assert found["boards"].shape[1:] == (case.game.shape or (case.game.cells,))
    assert found["boards"].tobytes() == array_of(row["board"].replace("/", "") for row in rows).tobytes()
    assert list(zip(*list(found.values())[1:], strict=True)) == [
        (row["ply"], CODES[row["turn"]], bool(row["outcome"]), CODES[row["outcome"]], row["multiplicity"])
        for row in rows
    ]


def test_a_game_as_an_array_and_as_a_drawing():
    game = Game.grid((2, 3)).play(0, 5)
    assert np.asarray(game).tolist() == [[1, 0, 0], [0, 0, -1]]
    assert (np.asarray(game).dtype, np.array(game, float).dtype) == (np.int8, float)
    assert game.at(np.asarray(game)) == game
    assert str(game) == "X . .\n. . O"


def test_the_table_command(tmp_path):
    assert "classes  765" in output("table -o", tmp_path / "saved")
    assert_right(SolvedTable.load(tmp_path / "saved"), TIC_TAC_TOE)
    assert symcount("table").status == symcount("table -o", tmp_path / "saved.npz").status == 2
    assert symcount("table connect-four -o", tmp_path / "large").status == 3
    assert list(tmp_path.iterdir()) == [tmp_path / "saved"]
