"""The JSON interface for a `Game`: its figures, what the server remembers, and how it reads moves."""

from dataclasses import replace
from math import inf

import pytest
from command_line import symcount
from oracle_cases import grid

import symcount as library
from explorer.serving import BOOK, lines_of, request
from symcount import Engine, Game, SolvedTable, TooLargeError
from symcount._cli.explore import new_explorer
from symcount._explorer import games, knowledge

ORACLE = grid((3, 3), 3).oracle


def test_the_figures_agree_with_the_oracle(server):
    def ask(question):
        status, lines = request(server, f"/api/{question}", {"game": "tic-tac-toe", "moves": "a3"})
        assert status == 200
        return lines

    (position,) = ask("position")
    assert position["classes"] == [["1", "3"], ["2", "6"], ["4"], ["5", "7"], ["8"]]
    assert (position["canonical"], position["multiplicity"]) == (".../.../..X", 4)
    assert position["orbit"] == ["........X", "......X..", "..X......", "X........"]
    children = [ORACLE.children("X........")[int(move)] for move, *_ in position["classes"]]
    values = {line["class"]: (line["value"], line["plies"]) for line in ask("values")}
    assert values == dict(enumerate(map(ORACLE.solution, children)))
    for line, child in zip(ask("counts"), map(ORACLE.at, children), strict=True):
        assert line["games"] == {name: str(child.count_games()[name]) for name in line["games"]}
        assert line["odds"] == {name: float(child.random_play_odds()[name]) for name in line["odds"]}
    assert ask("best") == ask("line")[:1] == [{"best": ["4"]}]


def refuse(*_, **__):
    raise TooLargeError("too slow")


def test_values_come_before_distances_when_the_search_is_slow(monkeypatch):
    monkeypatch.setattr(library, "move_values", refuse)
    lines = lines_of("values", "tic-tac-toe", [0])
    found = [(line["value"], line.get("plies")) for line in lines]
    assert found == [("Draw", 7), *[("X", None)] * 4, *[("X", 5)] * 4]


def positions_to_ply(last):
    """The moves to one position of each board."""
    level = {".........": []}
    for _ in range(last):
        level = {
            after: [*moves, move]
            for board, moves in level.items()
            if board == min(board, board[::-1])  # which halves the work
            for move, after in ORACLE.children(board).items()
        }
        yield from level.items()


@pytest.mark.parametrize("earlier", [None, "values", "ponder"])
@pytest.mark.parametrize("solves", [True, False])
def test_a_move_is_the_best_or_says_that_it_only_keeps_the_value(earlier, solves, monkeypatch):
    """With `solve` out of reach, the choice rests on whatever earlier requests have left."""
    explorer = new_explorer(Engine())
    if not solves:
        monkeypatch.setattr(library, "solve", refuse)
    doubts = 0
    for board, moves in positions_to_ply(3):
        if earlier:
            lines_of(earlier, "tic-tac-toe", moves[:-1] if earlier == "ponder" else moves, explorer)
        (line,) = lines_of("best", "tic-tac-toe", moves, explorer)
        value, plies = ORACLE.solution(board)
        after = {ORACLE.solution(ORACLE.children(board)[int(move)]) for move in line["best"]}
        assert {each for each, _ in after} == {value}, moves
        assert after == {(value, plies - 1)} or line["only_keeps_value"], moves
        doubts += "only_keeps_value" in line
    assert (doubts > 0) == (not solves and earlier != "values")


def test_a_lost_engine_avoids_the_short_losses_that_it_can_see(monkeypatch):
    def short_ones_only(game, engine):
        value, plies = ORACLE.solution(game.board.replace("/", ""))
        return knowledge.Verdict(value, plies) if plies < 3 else refuse()

    monkeypatch.setattr(library, "solve", refuse)
    monkeypatch.setattr(library, "value_and_move", lambda game, engine: ("X", 5))
    monkeypatch.setattr(knowledge, "_verdict_of", short_ones_only)
    assert lines_of("best", "tic-tac-toe", "a3 b3 b2") == [{"best": ["8"], "only_keeps_value": True}]


def test_what_was_found_is_not_searched_again(monkeypatch):
    explorer = new_explorer(Engine())
    values = lines_of("values", "tic-tac-toe", "a3", explorer)
    lines_of("ponder", "tic-tac-toe", "a3 b2", explorer)
    for question in "solve", "value_and_move", "move_values":
        monkeypatch.setattr(library, question, refuse)
    monkeypatch.setattr(knowledge, "_verdict_of", refuse)
    assert lines_of("values", "3x3", "a3", explorer) == values
    assert lines_of("best", "tic-tac-toe", "c1", explorer) == [{"best": ["4"]}]
    assert lines_of("best", "tic-tac-toe", "a3 b2 b3", explorer) == [{"best": ["2"]}]
    assert "out_of_reach" in lines_of("values", "3x3 --misere", "a3", explorer)[-1]


def test_connect_fours_table_is_kept_between_searches_of_one_board():
    """The values are from John Tromp's table of Connect Four on boards of many sizes."""
    kept = new_explorer(Engine("search", threads=1)).engine

    def value_and_nodes(shape, stop_at=inf):
        def count(stage, done, total):
            nodes.append(done)
            if done > stop_at:
                raise InterruptedError

        nodes = [0]
        game = Game.grid(shape, 4, gravity=True)
        return library.game_value(game, engine=replace(kept, progress=count)), max(nodes)

    with pytest.raises(InterruptedError):
        value_and_nodes((4, 6), stop_at=1000)
    (value, first), (again, second) = value_and_nodes((4, 6)), value_and_nodes((4, 6))
    assert (value, again, 100 * second < first) == ("O", "O", True)
    assert value_and_nodes((4, 7))[0] == value_and_nodes((5, 6))[0] == "Draw"


def test_a_win_in_one_comes_before_any_search(monkeypatch):
    monkeypatch.setattr(games, "_SECONDS_ON_A_LARGE_BOARD", 1e-9)
    moves, g8, l8 = "h8 a15 i8 c15 j8 e15 k8 g15", "111", "116"
    (position,), (*wins, last) = (lines_of(question, "gomoku", moves) for question in ("position", "values"))
    assert sorted((position["classes"][win["class"]], win["plies"]) for win in wins) == [([g8], 0), ([l8], 0)]
    assert "out_of_reach" in last
    assert lines_of("line", "gomoku", moves) == [{"best": [g8, l8]}]


def test_the_book_serves_its_own_game_alone():
    book = SolvedTable.load(BOOK)
    assert lines_of("values", "notakto", table=book) == lines_of("values", "notakto")
    assert "for other rules" in symcount("explore 4x4 --table", BOOK).err


def test_what_is_out_of_reach_says_so():
    assert "out_of_reach" in lines_of("counts", "gomoku")[-1]
    assert lines_of("values", "tic-tac-toe", time_limit=1e-9) == [{"out_of_reach": "over 1e-09 s"}]


def test_the_first_page_has_the_commands_game_and_moves():
    explorer = new_explorer(Engine())
    explorer.open_game(Game.named("wild"), ["Ob2"])
    assert explorer.first_page["moves"] == ["O4"]
    explorer.open_game(Game.grid((6, 7), 4, gravity=True), [])
    assert explorer.first_page["game"] == "connect-four"


@pytest.mark.parametrize(
    ("game", "text", "kept", "fault"),
    [
        ("3x3", "1. b2 a3\n2. c1 1-0", "b2 a3 c1", None),
        ("3x3", "b2 a3 b2 c1", "b2 a3", "move 3: b2 is already taken"),
        ("3x3", "4,0,4", "b2 a3", "move 3: b2 is already taken"),
        ("3x3", "1. b2 a3 2. zz", "b2 a3", "move 3: a cell must be"),
        ("3x3", "b2 9", "b2", "move 2: there is no cell 9"),
        ("3x3", "a1 b1 a2 b2 a3 b3", "a1 b1 a2 b2 a3", "move 6: the game is over"),
        ("3x3 --blocked b2", "a1 (1,1)", "a1", "move 2: b2 is blocked"),
        ("3x3", "3 2\n1 4", "", "'3 2\\n1 4' is ambiguous"),
        ("gomoku", "h8 h16", "h8", "move 2: there is no cell 'h16'"),
        ("wild", "Ob2 Xb2", "Ob2", "move 2: b2 is already taken"),
        ("connect-four", "4493", "4 4", "move 3: there is no column '9'"),
        ("connect-four", "ddddddde", "4 4 4 4 4 4", "move 7: column 4 is full"),
        ("connect-four", "4453 2", "", "'4453 2' is ambiguous"),
        ("connect-four", "d1 d2 e2", "4 4", "move 3: the cell below e2 is empty"),
        ("connect-four", "38 31", "4 4", None),
        ("connect-four", "38", "3", "move 2: there is no column '8'"),
        ("score-four", "12,1,17", "12 1", "move 3: there is no column '17'"),
        ("score-four", "12", "", "'12' is ambiguous"),
        ("3x3", [4, 4], "b2", "move 2: "),
    ],
)
def test_moves_are_read_as_far_as_they_are_good(game, text, kept, fault):
    (line,) = lines_of("read", game, text)
    assert [step["name"] for step in line["steps"]] == kept.split()
    assert line["fault"].startswith(fault) if fault else line["fault"] is None


@pytest.mark.parametrize(
    ("game", "moves", "winner", "cells", "reason"),
    [
        ("3x3", "0 3 1 4 2", "X", [0, 1, 2], "X completed a line."),
        ("3x3 --misere", "0 3 1 4 2", "O", [0, 1, 2], "X completed a line. Under misère"),
        ("wild", "O0 O1 O2", "X", [0, 1, 2], "X completed a line. The pieces are shared"),
        (
            "wild --maker O",
            "O0 O1 O2",
            "O",
            [0, 1, 2],
            "X completed a line, and every line counts for the maker",
        ),
        ("squava", "0 10 1 12 2", "O", [0, 1, 2], "X completed a losing line."),
        ("1x3 -k 3", "0 1 2", "Draw", [], "The board is full, with no line."),
        ("1x3 -k 3 --maker X", "0 1 2", "O", [], "The board is full, with no line, and X is the maker."),
    ],
)
def test_a_finished_game_says_who_won_and_why(game, moves, winner, cells, reason):
    ending = lines_of("position", game, moves)[0]["ending"]
    assert (ending["value"], ending["cells"]) == (winner, cells)
    assert ending["reason"].startswith(reason)
