"""`symcount explore` on a `Model`: its answers, and its page in the browser."""

import re
from functools import cache

import pytest
from command_line import symcount
from oracle_cases import grid

from explorer.browsing import at_both_sizes
from explorer.serving import lines_of, request, serving
from symcount import Engine, Game, Model, state_graph
from symcount._cli.explore import new_explorer
from symcount._cli.models import model_named

# A piece slides along a row with a hole, or waits. The first to reach the end wins, and the rules print.
RACE = """
from symcount import Model

print("loading")

def moves(board):
    at = list(board)[:4].index(1)
    for step in 1, 2:
        if at + step < 4:
            yield board.put(at, 2).put(at + step, 1)
    if board[6] == 0:
        yield board.put(6, 1)

model = Model("<...#&", moves, lambda board: (1 if board.turn else -1) if board[3] == 1 else None,
              symbols=".<&", counters=[2])
"""


@cache
def explorer_of(model):
    explorer = new_explorer(Engine())
    explorer.open_model("model", state_graph(model_named(model) if isinstance(model, str) else model))
    return explorer


def ask(question, model, moves=()):
    return lines_of(question, "model", moves, explorer_of(model))


def tic_tac_toe():
    def moves(board):
        return [board.put(cell, board.turn + 1) for cell in range(9) if not board[cell]]

    def outcome(board):
        winners = [board[a] for a, b, c in lines if 0 != board[a] == board[b] == board[c]]
        return {1: 1, 2: -1}[winners[0]] if winners else None

    lines = Game.grid((3, 3)).lines
    return Model(".../.../...", moves, outcome, stuck=lambda board: 0)


def test_a_models_values_best_line_and_review_agree_with_the_oracle():
    model, oracle = tic_tac_toe(), grid((3, 3), 3).oracle
    (position,) = ask("position", model, "a3 b3")
    for line in ask("values", model, "a3 b3"):
        for name in position["classes"][line["class"]]:
            value, plies = oracle.solution(position["legal"][name]["board"])
            expected = {"X": ("1", plies), "O": ("-1", plies), "Draw": ("0", None)}[value]
            assert (line["value"], line["plies"]) == expected
    assert len(ask("line", model, "a3 b3")) == oracle.solution("XO.......")[1]
    assert [line["better"] for line in ask("review", model, "1. a3 b3 2. b2")] == [None, "b2", None]


def test_moves_are_named_after_the_cells_that_they_change():
    def names(start, moves, **options):
        model = Model(start, lambda board: [] if board.turn else moves(board), stuck=lambda _: 0, **options)
        return list(ask("position", model)[0]["legal"])

    assert names("X.X", lambda b: [b.put(at, 0).put(1, 1) for at in (0, 2)]) == ["0-1", "2-1"]
    assert names("XX", lambda b: [b.put(0, 0), b.put(0, 0).put(1, 0), b, b]) == ["x0", "x0&1", "pass"]
    assert names("./#", lambda b: [b.put(0, 1), b.put(0, 2)]) == ["a2#1", "a2#2"]


def test_a_line_ends_where_a_position_comes_again():
    shuttle = Model("X.", lambda board: [board.put(0, board[1]).put(1, board[0])], players=1)
    assert ask("line", shuttle) == [{"best": ["1"]}, {"best": ["0"]}]


def test_the_command_refuses_what_a_model_cannot_use(tmp_path):
    assert "--misere does not apply to a model" in symcount("explore hex --misere").err
    assert "neither a Python file nor an example" in symcount("explore", tmp_path / "none.py").err


@pytest.fixture(scope="module")
def race(tmp_path_factory):
    file = tmp_path_factory.mktemp("models") / "race.py"
    file.write_text(RACE)
    with serving(file) as server:
        server.file = file
        yield server


def test_the_server_runs_only_the_file_that_its_command_named(race):
    other, trace = race.file.with_name("other.py"), race.file.with_name("it ran")
    other.write_text(f"open({str(trace)!r}, 'w').close()\n{RACE}")
    assert request(race, "/api/position", {"game": "race.py"})[0] == 200
    for name in str(other), "other.py", "othello":
        assert request(race, "/api/position", {"game": name})[0] == 400
    assert not trace.exists()


@at_both_sizes
def test_pictures_play_their_moves_and_symbols_stay_text(page, race):
    page.open(race, values="on")
    page.shows("#board .symbol", ["<", "&"])
    page.expect("#cell-4").to_be_hidden()
    page.shows("#class-cards .face b", ["1", "2", "pass"])
    page.shows("#class-cards .value", ["Player 2 wins in 2", "Player 2 wins in 2", "★ Player 1 wins in 3"])
    page.shows("#value", "Player 1 wins in 3")
    page.click(".face >> text=pass")
    page.shows("#reason", "Counters: 1.")
    page.click_cells(1)
    page.click("#back")
    page.click_cells(2, 3)
    page.shows("#status", "Player 1 has won")
    page.shows_moves("pass 1")
    assert page.side_lines() == ["2 3"]


def test_the_engine_beats_vanishing_tic_tac_toe_and_plays_a_rematch(page):
    with serving("vanishing-tic-tac-toe") as server:
        page.open(server, engine="Player 1")
        while (
            page.locator("#status").filter(has_text=re.compile("2 to move|won")).inner_text().endswith("move")
        ):
            page.click(".face >> nth=-1")
            page.settle()
        page.shows("#status", "Player 1 has won")
        page.click("#new-game")
        page.expect("#moves .move").to_have_count(1)
        page.shows("#status", "Player 2 to move")
        page.settle()


def test_three_players_have_no_values_and_the_engine_plays_the_other_two(page, tmp_path):
    (tmp_path / "three.py").write_text(
        "from symcount import Model\n"
        "moves = lambda board: [board.put(cell, board.turn + 1) for cell in range(3) if not board[cell]]\n"
        "model = Model('...', moves, symbols='.XOY', stuck=lambda board: board[1], players=3)\n"
    )
    with serving(tmp_path / "three.py") as server:
        page.open(server, values="on")
        page.shows("#values-note", re.compile("no value with more than two players"))
        page.select_option("#engine", label="all but Player 1")
        page.click_cells(1)
        page.shows("#status", "The game is over, with outcome 1")
        page.shows("#moves .side", ["P1", "P2", "P3"])
