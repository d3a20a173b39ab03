"""`move_values`, `review` and opening books, and the labels of each move."""

import csv
import hashlib
import io
import json
import pickle
import re
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from command_line import csv_rows, output, result, symcount
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle_cases import cases, grid

from proofs.independent.oracle import orbit
from proofs.independent.rules import ply
from symcount import (
    Engine,
    Game,
    InvalidArgumentError,
    InvalidBoardError,
    SolvedTable,
    TooLargeError,
    VerificationError,
    compare_moves,
    forecast,
    game_value,
    label_boards,
    move_values,
    review,
    solve,
    solved_table,
    verify,
)
from symcount._methods.search import counts as search
from symcount._planner.planner import Planner
from symcount._questions import books
from symcount._runtime.resources import OutOfTimeError

METHODS = ["memo", "search", "layers"]
CODES = {"X": 1, "O": -1, "Draw": 0, ".": 0, "#": 0}
TIC_TAC_TOE = grid((3, 3), 3)
GAME = TIC_TAC_TOE.game
BOOK = Path(__file__).parents[1] / "fixtures" / "book-v3.table"


def array_of(boards):
    return np.array([[CODES[mark] for mark in board] for board in boards], np.int8)


def moves_in(row):
    return tuple((at[0], "OX"[at[1]]) if at[1:] else at[0] for at in np.argwhere(row).tolist())


def oracle_values(oracle, board):
    return {move: oracle.at(child).solve() for move, child in oracle.children(board).items()}


def assert_reviewed(judged, oracle, moves):
    board = oracle.board
    assert [each.move for each in judged] == moves
    for each in judged:
        children = oracle.children(board)
        before, after = oracle.solution(board)[0], oracle.solution(children[each.move])[0]
        assert (each.player, each.before, each.after) == (oracle.turn_at(board), before, after)
        assert each.better is None if before == after else oracle.solution(children[each.better])[0] == before
        board = children[each.move]


@pytest.fixture
def no_work(monkeypatch):
    """Once called, no method may be asked."""
    return lambda: monkeypatch.setattr(Planner, "plans", lambda *_: pytest.fail("a method was asked"))


@settings(max_examples=40)
@given(cases(max_empty=6), st.data())
def test_move_values_and_reviews_agree_with_the_oracle(case, data):
    oracle, moves, board = case.oracle, [], case.oracle.board
    while oracle.children(board) and data.draw(st.integers(0, 7)) < 7:
        moves.append(data.draw(st.sampled_from(list(oracle.children(board)))))
        board = oracle.children(board)[moves[-1]]
    book = solved_table(case.game, max_ply=case.game.ply + 1)
    for engine in [*map(Engine, METHODS), Engine("search", table=book)]:
        found = move_values(case.game, engine=engine)
        assert {move: asdict(each) for move, each in found.items()} == oracle_values(oracle, oracle.board)
        assert tuple(found) == case.game.moves
        assert_reviewed(review(case.game, moves, engine=engine), oracle, moves)


def test_a_review_of_connect_four_on_bitboards():
    case = grid((4, 4), 4, "..../..../OX../XOXO", gravity=True)
    moves = list(case.game.drop_moves("33124"))
    assert_reviewed(review(case.game, moves, engine=Engine("search")), case.oracle, moves)


def test_moves_are_read_as_play_reads_them():
    expected = review(GAME, [4, 1, 6])
    for moves in "b2 b3 a1", ["b2", (0, 1), "6"], np.array([4, 1, 6]), np.array([[1, 1], [0, 1], [2, 0]]):
        assert review(GAME, moves) == expected
    assert review(GAME, []) == ()
    with pytest.raises(InvalidBoardError, match=r"move 3: .* already taken"):
        review(GAME, [4, 1, 4])
    for moves in 4, None, {4, 1}:
        with pytest.raises(InvalidArgumentError, match="must be a list"):
            review(GAME, moves)


@pytest.fixture
def late_before_ply_3(monkeypatch):
    better_than = search._Solver.better_than

    def late(solver, position, played):
        if position.ply < 3:
            raise OutOfTimeError("it took too long")
        return better_than(solver, position, played)

    monkeypatch.setattr(search._Solver, "better_than", late)


def test_a_review_that_runs_out_of_time_keeps_its_last_moves(late_before_ply_3):
    with pytest.raises(TooLargeError) as refusal:
        review(GAME, [4, 1, 6, 2, 3], engine=Engine("search"))
    assert_reviewed(refusal.value.partial, TIC_TAC_TOE.oracle.at(".O..X.X.."), [2, 3])
    status, out, err = symcount("review --play '4 1 6 2 3' --method search --format json")
    assert (status, [row["ply"] for row in json.loads(out)["result"]]) == (3, [4, 5])
    assert "Not reviewed: the first 3 moves" in err


def test_the_commands():
    oracle = TIC_TAC_TOE.oracle
    rows = result("moves --play 0 --only values --verify")
    assert rows == result("moves --play 0 --only values")
    assert {cell: (row["value"], row["plies"], row["games"]) for row in rows for cell in row["cells"]} == {
        move: (*oracle.solution(child), None) for move, child in oracle.children("X........").items()
    }
    assert result("moves --only odds") == [
        row | {"games": None, "value": None, "plies": None} for row in result("moves")
    ]
    assert [list(row.values()) for row in csv_rows("review --play 'a3 c1'")] == [
        ["1", "0", "X", "Draw", "Draw", ""],
        ["2", "8", "O", "Draw", "X", "4"],
    ]
    assert csv_rows("review wild --play Ob2")[0]["move"] == "O4"
    assert re.search(r"\n *1 +X +2 ", output("review 3x3 --gravity --drop 21"))
    assert symcount("review").status == 2


def test_moves_prints_the_values_before_it_counts_and_keeps_them(monkeypatch, capsys):
    from symcount._cli import run

    def count_games(*_, **__):
        printed.append(capsys.readouterr().out)
        raise OutOfTimeError("it took too long")

    printed = []
    monkeypatch.setattr("symcount._methods.memo.counts.games", count_games)
    assert run(["moves", "--method", "memo"]) == 0
    assert "Perfect play after the move" in printed[0]
    assert "No games here" in capsys.readouterr().out


def assert_book(book, case, max_ply):
    oracle = case.oracle
    assert len(book) == len(oracle.reachable("symmetry", max_ply))
    boards = oracle.reachable(max_ply=max_ply)
    images = sorted({image for board in boards[-3:] for image in orbit(board, case.rules.symmetries)})
    labels = book.lookup(array_of(boards + images))
    for row, board in enumerate(boards + images):
        expected = oracle.at(board).solve()
        assert asdict(book[case.rules.text(board)]) == expected
        assert (labels.value[row], labels.plies[row]) == (CODES[expected["value"]], expected["plies"])
        assert moves_in(labels.best[row]) == expected["best_moves"]


@settings(max_examples=30)
@given(cases(max_empty=6), st.integers(0, 2), st.sampled_from(METHODS))
def test_a_saved_book_agrees_with_the_oracle(tmp_path_factory, case, depth, method):
    path, max_ply = tmp_path_factory.mktemp("books") / "saved", case.game.ply + depth
    solved_table(case.game, max_ply=max_ply, engine=Engine(method)).save(path)
    assert_book(SolvedTable.load(path), case, max_ply)


def test_a_book_is_version_3_and_a_whole_table_is_not(tmp_path):
    book = SolvedTable.load(BOOK)
    assert_book(pickle.loads(pickle.dumps(book)), TIC_TAC_TOE, 2)
    assert (book.max_ply, solved_table(GAME, max_ply=9).max_ply) == (2, None)
    output("table --max-ply 2 -o", tmp_path / "book")
    output("table --max-ply 9 -o", tmp_path / "whole")
    assert (tmp_path / "book").read_bytes() == BOOK.read_bytes()
    assert BOOK.read_bytes().startswith(b"symcount table 3\n")
    assert (tmp_path / "whole").read_bytes().startswith(b"symcount table 1\n")


def test_a_book_with_a_wrong_depth_is_refused(tmp_path):
    data = BOOK.read_bytes()[:-32].replace(b'"depth":2', b'"depth":9')
    (tmp_path / "book").write_bytes(data + hashlib.sha256(data).digest())
    with pytest.raises(InvalidArgumentError, match="its depth does not fit"):
        SolvedTable.load(tmp_path / "book")


def test_a_board_past_the_book_is_not_called_unreachable(tmp_path):
    book, late = SolvedTable.load(BOOK), GAME.play(4, 1, 6)
    assert late not in book
    for ask in lambda: book[late], lambda: book.lookup([np.asarray(GAME), np.asarray(late)]):
        with pytest.raises(InvalidArgumentError, match="at ply 3, and this book ends at ply 2"):
            ask()
    with pytest.raises(KeyError):
        book["XX./.../..."]
    (tmp_path / "in.csv").write_text(f"board\n{late.board}\n{GAME.board}\n")
    rows = csv_rows("label 3x3 --method search --table", BOOK, tmp_path / "in.csv")
    assert [row["value"] for row in rows] == ["X", "Draw"]


def test_nothing_is_searched_inside_the_book(no_work):
    engine, oracle, game = Engine(table=SolvedTable.load(BOOK)), TIC_TAC_TOE.oracle, GAME.play(0)
    assert compare_moves(game, engine=engine) == compare_moves(game)
    assert asdict(solve(game.play(1, 2), engine=engine)) == oracle.at("XOX......").solve()
    began_with_o = grid((3, 3), 3, "XO./.../...", turn="O")
    assert asdict(solve(began_with_o.game, engine=engine)) == began_with_o.oracle.solve()
    no_work()
    assert asdict(solve(game.play(1), engine=engine)) == oracle.at("XO.......").solve()
    assert game_value(game.play(1), engine=engine) == "X"
    assert move_values(game, engine=engine)[4].value == "Draw"
    assert_reviewed(review(GAME, [0, 1], engine=engine), oracle, [0, 1])


def test_a_table_of_other_rules_is_refused():
    with pytest.raises(InvalidArgumentError, match="for other rules"):
        solve(Game.named("notakto"), engine=Engine(table=SolvedTable.load(BOOK)))
    with pytest.raises(InvalidArgumentError, match="must be a SolvedTable"):
        Engine(table=str(BOOK))


def test_a_book_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    searched, solution = [], search._Solver.solution
    monkeypatch.setattr(search._Solver, "solution", lambda *given: searched.append(1) or solution(*given))

    def stop_half_way(stage, done, total):
        if (stage, done, total) == ("solving the positions at ply 2", 5, 12):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solved_table(GAME, max_ply=2, engine=Engine("search", checkpoint=tmp_path, progress=stop_half_way))
    assert len(searched) == 5
    assert_book(solved_table(GAME, max_ply=2, engine=Engine("search", checkpoint=tmp_path)), TIC_TAC_TOE, 2)
    assert len(searched) == 12


def test_a_book_is_searched_or_refused_where_no_table_fits():
    game = Game.named("connect-four")
    assert forecast(solved_table, game, max_ply=4).method == "search"
    with pytest.raises(TooLargeError, match="lower max_ply"):
        solved_table(game, max_ply=30)


def assert_labels(batch, oracle, boards):
    for row, board in enumerate(boards):
        expected, values = oracle.at(board).solve(), batch["move_values"][row]
        assert moves_in(batch["best"][row]) == expected["best_moves"]
        assert moves_in(batch["fastest"][row]) == expected["fastest_moves"]
        legal = values != -128
        assert np.array_equal(legal, batch["move_plies"][row] != -1)
        figures = zip(values[legal], batch["move_plies"][row][legal], strict=True)
        assert dict(zip(moves_in(legal), figures, strict=True)) == {
            move: (CODES[each["value"]], each["plies"]) for move, each in oracle_values(oracle, board).items()
        }


@settings(max_examples=20)
@given(cases(max_empty=5), st.data())
def test_the_labels_of_each_move_agree_with_the_oracle(case, data):
    boards = data.draw(st.lists(st.sampled_from(case.oracle.reachable()), max_size=4))
    boards, extras = [case.oracle.board, *boards], ["best-moves", "fastest-moves", "move-values"]
    book = solved_table(case.game, max_ply=ply(case.oracle.board) + 1)
    for engine in [*map(Engine, METHODS), Engine(table=book)]:
        (batch,) = label_boards(case.game, [array_of(boards)], extras=extras, engine=engine)
        assert_labels(batch, case.oracle, boards)


def test_an_illegal_board_gets_no_label():
    with pytest.raises(InvalidBoardError, match="board 1: "):
        list(label_boards(GAME, [array_of(["X........", "XXX......"])]))


@pytest.mark.parametrize("game", ["3x3", "wild"])
def test_each_format_holds_the_labels_of_each_move(game, tmp_path):
    pq = pytest.importorskip("pyarrow.parquet")
    board, case = "XX./OO./X.O", grid((3, 3), 3, "XX./OO./X.O", pieces="either" if game == "wild" else "own")
    line = f"export {game} --board {board} --with move-values,fastest-moves"
    after = oracle_values(case.oracle, case.oracle.board)
    names = [f"{move[1]}{move[0]}" if game == "wild" else str(move) for move in after]
    values, plies = (
        {n: each[key] for n, each in zip(names, after.values(), strict=True)} for key in ("value", "plies")
    )
    first, rows = result(line)[0], csv_rows(line)
    assert (first["move_values"], first["move_plies"]) == (values, plies)
    assert first["fastest_moves"] == json.loads(json.dumps(case.oracle.solve()["fastest_moves"]))
    assert rows[0]["move_values"] == " ".join(f"{name}:{value}" for name, value in values.items())
    output(line, "-o", tmp_path / "rows.parquet")
    assert dict(pq.read_table(tmp_path / "rows.parquet").to_pylist()[0]["move_plies"]) == plies
    output(line, "-o", tmp_path / "rows.npz")
    again = csv.DictReader(
        io.StringIO(output(f"label {game} --with move-values,fastest-moves", tmp_path / "rows.npz"))
    )
    for old, new in zip(rows, again, strict=True):
        assert all(
            old[name] == new[name] == new[f"input_{name}"]
            for name in ("move_values", "move_plies", "fastest_moves")
        )


def test_export_searches_where_no_table_fits():
    """X has three in the bottom row, and wins with the next move."""
    rows = csv_rows("export connect-four --drop 33445511 --max-ply 8 --with value,plies")
    assert [(row["value"], row["plies"]) for row in rows] == [("X", "1")]


def test_a_wrong_search_is_caught(monkeypatch):
    """Planted: the search says that every position reaches every score."""
    monkeypatch.setattr(search._Solver, "_reaches", lambda *_: True)
    with pytest.raises(VerificationError, match="some move reaches"):
        review(GAME, [4], engine=Engine("search"))
    with pytest.raises(VerificationError):
        verify(move_values, GAME, engine=Engine("search"))


def test_a_wrong_grade_in_a_book_is_caught(monkeypatch):
    """Planted: every best move of the last ply passes for a fastest one."""
    solved = books._from_grades
    monkeypatch.setattr(books, "_from_grades", lambda *given: (s := solved(*given))._replace(fastest=s.best))
    with pytest.raises(AssertionError):
        assert_book(solved_table(GAME, max_ply=3), TIC_TAC_TOE, 3)
