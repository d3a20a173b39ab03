"""The arguments of the exact questions, their results, and the choice of method."""

import copy
import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy

import symcount
from symcount import Engine, Game, InvalidArgumentError, UnsupportedError

GAME = Game.grid((3, 3))
CONNECT_FOUR = Game.grid((6, 7), 4, gravity=True)


@pytest.mark.parametrize(
    ("question", "arguments", "cause"),
    [
        ("count_games", {"up_to": "rotation"}, "must be 'symmetry' or 'equivalent-moves'"),
        ("count_positions", {"up_to": "equivalent-moves"}, "must be 'symmetry'.*for games only"),
        ("iter_positions", {"up_to": True}, "must be 'symmetry'"),
        ("count_fills", {"up_to": "equivalent-moves"}, "for games only"),
        ("count_values", {"up_to": "equivalent-moves"}, "for games only"),
        ("count_games", {"max_ply": -1}, "max_ply must be at least 0"),
        ("random_play_odds", {"max_ply": 2.0}, "max_ply must be a whole number"),
        ("count_games", {"max_ply": np.array(2.5)}, "max_ply must be a whole number"),
        ("count_games", {"engine": "memo"}, "engine must be an Engine"),
        ("count_colorings", {"colors": 0}, "colors must be at least 1"),
        *(
            ("fill_odds", {"p": p}, "from 0 to 1")
            for p in (
                -0.1,
                2,
                float("nan"),
                float("inf"),
                True,
                "half",
                None,
                sympy.Rational(3, 2),
                sympy.pi,
                sympy.I,
            )
        ),
    ],
)
def test_bad_arguments_name_what_is_allowed(question, arguments, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        getattr(symcount, question)(GAME, **arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        {"method": "fast"},
        {"threads": 0},
        {"memory_limit": "plenty"},
        {"checkpoint": 3},
        {"cluster": "here"},
        {"progress": 1},
    ],
)
def test_bad_engines(arguments):
    with pytest.raises(InvalidArgumentError, match=next(iter(arguments))):
        Engine(**arguments)


def test_a_shape_is_no_game():
    with pytest.raises(InvalidArgumentError, match=r"Game\.grid"):
        symcount.count_games((3, 3))


def test_max_ply_counts_the_marks_of_the_start():
    with pytest.raises(InvalidArgumentError, match="at least 2"):
        symcount.count_games(GAME.play(0, 1), max_ply=1)
    assert symcount.count_games(GAME, max_ply=10**30).total == 255168


@pytest.mark.parametrize(
    ("method", "question", "game", "arguments", "cause"),
    [
        ("frontier", "count_games", CONNECT_FOUR, {"max_ply": 1}, "gravity"),
        ("frontier", "count_games", GAME, {"up_to": "equivalent-moves"}, "equivalent moves"),
        ("frontier", "solve", GAME, {}, "solve"),
        ("frontier", "iter_positions", GAME, {}, "list positions"),
        ("layers", "count_fills", GAME, {}, "fills"),
        ("layers", "count_games", Game.grid((9, 9), 5), {"max_ply": 1}, "64 empty cells"),
    ],
)
def test_a_named_method_never_falls_back_but_auto_does(method, question, game, arguments, cause):
    ask = getattr(symcount, question)
    with pytest.raises(UnsupportedError, match=f"{method} method .*{cause}.*'memo'"):
        ask(game, engine=Engine(method), **arguments)
    assert ask(game, **arguments) is not None


def test_auto_passes_a_job_on_when_a_method_cannot_hold_it():
    """One tall column has a single game, but its dense shards would be huge."""
    assert symcount.count_games(Game.grid((40, 1), 4, gravity=True)).draws == 1
    assert symcount.count_games(Game.grid((9, 9), 4, gravity=True), max_ply=6).total == 9**6


def test_a_late_position_of_connect_four():
    game = CONNECT_FOUR.drop("1212212134344343565665651212")
    assert (game.outcome, game.cells - game.ply) == (None, 14)
    solution = symcount.solve(game, engine=Engine("layers"))
    assert solution == symcount.solve(game, engine=Engine("memo")) == symcount.solve(game)
    assert {symcount.solve(game.play(move)).value for move in solution.best_moves} == {solution.value}


def test_a_float_is_the_decimal_that_was_typed():
    exact = symcount.fill_odds(GAME, Fraction(1, 10))
    assert symcount.fill_odds(GAME, 0.1) == symcount.fill_odds(GAME, np.float32(0.1)) == exact
    assert symcount.fill_odds(GAME, sympy.Float(0.1)).x_only == sympy.Rational(exact.x_only)


def test_symbolic_rows_are_built_when_read_and_behave_as_any_others(monkeypatch):
    p, built = sympy.Symbol("p"), []
    as_expr = sympy.Poly.as_expr
    monkeypatch.setattr(sympy.Poly, "as_expr", lambda *given: built.append(given) or as_expr(*given))
    rows = symcount.fill_odds(GAME, p).by_marks
    assert len(built) == 5
    assert rows[5].total == sympy.expand(126 * p**5 * (1 - p) ** 4)
    plain = {marks: rows[marks] for marks in range(10)}
    for view in (dict, copy.deepcopy, lambda each: each, lambda each: dict(each.items())):
        assert view(symcount.fill_odds(GAME, p).by_marks) == plain
    assert (symcount.fill_odds(GAME, p).by_marks != plain) is False
    assert symcount.fill_odds(GAME, p).by_marks.get(5) == plain[5]


def test_results_are_frozen_hashable_and_picklable():
    tally = symcount.count_games(GAME)
    assert pickle.loads(pickle.dumps(tally)) == copy.deepcopy(tally) == tally
    assert len({tally, symcount.count_games(GAME, engine=Engine("layers"))}) == 1
    with pytest.raises(AttributeError):
        tally.total = 0
    with pytest.raises(TypeError, match="read-only"):
        tally.by_ply[0] = tally


def test_the_table_of_4x4():
    """Its size is the sum of row 4 of OEIS A317575, and its root is A061526(4)."""
    table = symcount.outcome_table(Game.grid((4, 4)))
    assert len(table) == 1_217_977
    assert table["..../..../..../...."].total == 15_038_733_958_272
    assert "XX../..../..../...." not in table
    assert "not a board" not in table
    assert table.get("XX../..../..../....") is None


def test_a_stream_gives_the_first_plies_of_a_game_too_large_to_finish():
    stream = symcount.iter_positions(CONNECT_FOUR)
    assert [next(stream).ply for _ in range(9)] == [0, 1, 1, 1, 1, 1, 1, 1, 2]


@pytest.mark.parametrize("method", ["memo", "transfer", "layers", "frontier"])
def test_progress_is_reported(method):
    reports = []
    symcount.count_games(GAME, engine=Engine(method, progress=lambda *report: reports.append(report)))
    assert reports
    assert all(isinstance(stage, str) and 0 <= done <= total for stage, done, total in reports)
