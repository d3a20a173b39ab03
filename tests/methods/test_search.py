"""What is particular to search. test_against_oracle.py and check_search.py compare its answers too."""

import json
import random
import threading
from dataclasses import asdict, replace

import pytest
from command_line import output, symcount
from oracle_cases import grid, methods_for

from proofs.support import reference
from symcount import (
    Engine,
    Game,
    TooLargeError,
    VerificationError,
    compare_moves,
    forecast,
    game_value,
    solve,
    solved_table,
    verify,
)
from symcount._methods.search import counts, prover, rounds
from symcount._walks import scored

SEARCH = Engine("search")
GAME, CONNECT_FOUR, GOMOKU = map(Game.named, ("tic-tac-toe", "connect-four", "gomoku"))
WINNERS = {1: "X", -1: "O", 0: "Draw"}


@pytest.mark.parametrize("method", methods_for("solve", GAME))
def test_five_moves_keep_the_win_and_one_takes_it(method):
    solution = solve(GAME.at("XX./O../O.."), engine=Engine(method))
    assert (solution.best_moves, solution.fastest_moves) == ((2, 4, 5, 7, 8), (2,))
    assert solution != replace(solution, fastest_moves=solution.best_moves)


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize(
    ("name", "key", "game"),
    [
        ("connect-four-values", "4x7", Game.grid((4, 7), 4, gravity=True)),
        ("connect-four-values", "6x6", Game.grid((6, 6), 4, gravity=True)),
        ("k-in-a-row-values", "5x5 4", Game.grid((5, 5), 4)),
        ("k-in-a-row-values", "5x6 4", Game.grid((5, 6), 4)),
    ],
)
def test_published_values_on_any_threads_with_little_memory(name, key, game, threads):
    engine = Engine("search", threads=threads, memory_limit=1 << 20)
    assert game_value(game, engine=engine) == WINNERS[reference.published()[name]["figures"][key]]


@pytest.mark.parametrize("game", [Game.grid((4, 4), 3, misere=True), Game.grid((4, 5), 4, gravity=True)])
def test_short_rounds_and_a_growing_table_change_nothing(game, monkeypatch):
    for module in prover, rounds:
        monkeypatch.setattr(module, "FIRST_BUDGET", 2)
    table, generator = solved_table(game, engine=Engine("layers")), random.Random(1)
    for _ in range(5):
        game = game.play(generator.choice(game.moves))
        assert asdict(solve(game, engine=Engine("search", threads=3))) == asdict(table[game])


@pytest.mark.parametrize(
    ("shape", "gravity"),
    [
        ((7, 8), True),
        ((3, 16), True),
        ((15, 4), True),
        ((6, 10), True),
        ((7, 16), True),
        ((30, 4), True),
        ((9, 9), False),
    ],
)
def test_late_positions_of_boards_that_fill_a_word_or_more(shape, gravity):
    generator, k, tried = random.Random(1), 4 if gravity else 6, 0
    while tried < 4:
        game = Game.grid(shape, k, gravity=gravity)
        while game.cells - game.ply > 7 and (quiet := [c for c in game.moves if not game.play(c).outcome]):
            game = game.play(generator.choice(quiet))
        if game.cells - game.ply <= 7:
            oracle, tried = grid(shape, k, game.board, game.turn, gravity=gravity).oracle, tried + 1
            assert asdict(solve(game, engine=SEARCH)) == oracle.solve()


def test_what_a_child_can_judge():
    win_in_one = solve(CONNECT_FOUR.drop("121212"))
    assert (win_in_one.value, win_in_one.plies, win_in_one.fastest_moves) == ("X", 1, (14,))
    open_two = solve(Game.grid((6, 6), 3))
    assert (open_two.value, open_two.plies) == ("X", 5)


@pytest.mark.parametrize(
    ("moves", "winner"),
    [
        ("h8 a1 i8 a15 j8 o1", "X"),  # an open three, with the move
        ("h8 a1 i8 a15 j9 o1 j10 o15", "X"),  # a quiet move makes two
        ("a1 h8 a15 i8 o1 j9 o15 j10 h1", "O"),
        ("a1 h8 a15 i8 o1 j8 o15 k8", "O"),  # an open four, against the move
    ],
)
def test_short_wins_at_gomoku(moves, winner):
    assert game_value(GOMOKU.play(*moves.split()), engine=Engine(time_limit=600)) == winner


def test_the_order_of_the_moves_settles_squava_in_few_nodes():
    """The value is that of a proof which check_proof.py accepts. One thread always takes the same path."""

    def count_nodes(stage, nodes, total):
        assert nodes < 2 * 10**6

    assert game_value(Game.named("squava"), engine=Engine("search", threads=1, progress=count_nodes)) == "X"


def test_auto_gives_up_on_a_large_board_and_says_what_it_knows(monkeypatch):
    monkeypatch.setattr(counts, "_SECONDS_ON_A_LARGE_BOARD", 0.05)
    with pytest.raises(TooLargeError, match=r"gave up after 0.05 s\. .*time_limit$"):
        game_value(GOMOKU)
    status, _, error = symcount("solve gomoku --play h8,a1,i8,a15,j8,o1")
    assert status == 3
    assert "only the value is in reach: a win for X" in error
    assert "--value-only" in error


@pytest.mark.parametrize("game", [GOMOKU, Game.grid((7, 8), 4, gravity=True)])
def test_a_time_limit_or_ctrl_c_frees_the_cores(game):
    def interrupt(stage, nodes, total):
        if nodes > 10**6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        game_value(game, engine=Engine("search", progress=interrupt))
    with pytest.raises(TooLargeError, match="time limit"):
        game_value(game, engine=Engine("search", time_limit=0.2))
    for thread in threading.enumerate():
        if thread.name.startswith("symcount"):
            thread.join(60)
            assert not thread.is_alive()


def test_search_has_no_forecast():
    assert asdict(forecast(solve, CONNECT_FOUR)) == {
        "method": "search",
        "fits": True,
        "memory": None,
        "seconds": None,
    }
    assert not forecast(game_value, GOMOKU).fits


def test_a_table_and_a_search_check_each_other(monkeypatch):
    game = GAME.at("XX./O../O..")
    assert verify(solve, game, engine=SEARCH).methods == ("search", "memo")
    assert verify(game_value, game).methods == ("memo", "search")
    solved_by = scored.solved_by
    monkeypatch.setattr(scored, "solved_by", lambda *given: solved_by(*given)._replace(fastest=(4,)))
    for question in solve, compare_moves:
        with pytest.raises(VerificationError, match="fastest_moves is"):
            verify(question, game)


def test_a_wrong_answer_of_the_kernel_is_caught_where_no_move_bears_it_out(monkeypatch):
    reaches = prover.Prover.reaches
    monkeypatch.setattr(
        prover.Prover, "reaches", lambda self, at, target: not at.ply or reaches(self, at, target)
    )
    with pytest.raises(VerificationError, match="some move reaches"):
        solve(GAME, engine=SEARCH)


def test_moves_by_search_are_those_of_a_table():
    game = Game.grid((4, 5), 4, gravity=True).drop("3")
    by_search, by_table = (
        compare_moves(game, max_ply=2, engine=Engine(name)) for name in ("search", "layers")
    )
    assert [asdict(move.solution) for move in by_search] == [asdict(move.solution) for move in by_table]


def test_the_command_line():
    assert json.loads(output("solve 5x5 -k 4 --value-only --format json"))["result"] == {"value": "Draw"}
    assert output("solve 5x6 -k 4 --value-only --format csv").split() == ["value", "X"]
    assert "cells that win fastest (from 0)  2\n" in output("solve --board XX./O../O..")
    assert output("sequence solve -k 4 --sizes 5..6 --value-only --format csv").split()[1:] == [
        "5,Draw",
        "6,X",
    ]


@pytest.mark.parametrize(("shape", "ply"), [((6, 10), 42), ((7, 16), 94), ((12, 9), 88)])
def test_the_kernel_for_wide_boards_agrees_with_the_general_one(shape, ply):
    """The empty cells are in the high half. The same lines in a custom game go to the general kernel."""
    wide, generator, tried = Game.grid(shape, 4, gravity=True), random.Random(1), 0
    custom = Game(wide.cells, wide.lines, columns=wide.columns)
    while tried < 3:
        moves, game = [], wide
        while game.ply < ply and (quiet := [cell for cell in game.moves if is_quiet(game.play(cell))]):
            moves.append(generator.choice(sorted(quiet, key=lambda cell: cell % shape[1])[:3]))
            game = game.play(moves[-1])
        if game.ply == ply:
            assert solve(game, engine=SEARCH) == solve(custom.play(*moves), engine=SEARCH)
            tried += 1


def is_quiet(game):
    return not (game.outcome or any(game.play(cell).outcome for cell in game.moves))
