"""Forecasts, second opinions, time limits, and the choice of method."""

import pickle
import re
import subprocess
import sys
from dataclasses import asdict
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from oracle_cases import cases

import symcount
from proofs.support import reference
from symcount import (
    Engine,
    Game,
    InvalidArgumentError,
    TooLargeError,
    UnsupportedError,
    compare_moves,
    count_fills,
    count_games,
    count_positions,
    forecast,
    random_play_odds,
    solve,
    verify,
)
from symcount._contract import requests
from symcount._contract.description import Cost
from symcount._costs import sweep_order
from symcount._game import start_of
from symcount._planner import plans, second_opinion
from symcount._planner.methods import METHODS, able_methods
from symcount._planner.planner import Planner
from symcount._rules.allowed import PLAIN_LINES
from symcount._rules.play import Play
from symcount._runtime import resources as deadline
from symcount._runtime.startup import Kernels
from symcount._runtime.tasks import this_thread

GAME, GOMOKU = Game.named("tic-tac-toe"), Game.named("gomoku")
GAMES = reference.published()["A061526"]["figures"]
FEWER = settings(max_examples=settings().max_examples // 4)


def no_work(*_):
    raise AssertionError("work began")


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_a_method_has_code_for_just_what_it_describes(method):
    assert {question for question, _ in method.load()} == set(method.answers)


def test_a_rule_that_a_method_does_not_allow_is_refused(monkeypatch):
    memo = METHODS[0]._replace(allows=PLAIN_LINES)
    monkeypatch.setattr("symcount._planner.methods.METHODS", (memo, *METHODS[1:]))
    misere = Game.grid((3, 3), misere=True)
    with pytest.raises(UnsupportedError, match="memo method cannot follow the rule misere; use 'transfer'"):
        count_games(misere, engine=Engine("memo"))
    assert forecast(count_games, misere).method != "memo"


def test_the_manual_has_what_each_method_answers():
    page = (Path(__file__).parents[2] / "docs" / "methods.md").read_text(encoding="utf-8")
    for method in METHODS:
        names = ", ".join(
            question.name.replace("_", " ") for question in sorted(method.answers, key=lambda q: q.name)
        )
        assert re.search(rf"\n\| `{method.name}` \|[^\n]*\| {names} \|", page), names


@pytest.mark.parametrize(
    ("seconds", "start_up", "chosen"), [(1, 0, "dear"), (1, 5, "cheap"), (3, 0, "cheap")]
)
def test_auto_takes_the_cheapest_forecast_with_its_start_up(seconds, start_up, chosen, monkeypatch):
    monkeypatch.setattr(Kernels, "seconds_to_start", lambda _: start_up)
    monkeypatch.setattr(plans, "seconds_without_kernels", [0.0])
    methods = [
        METHODS[0]._replace(name="full", forecast=lambda *_: Cost(0, 0, "no room")),
        METHODS[0]._replace(name="cheap", forecast=lambda *_: Cost(2, 0)),
        METHODS[0]._replace(name="dear", forecast=lambda *_: Cost(seconds, 0), kernels=Kernels("", "", 0)),
    ]
    monkeypatch.setattr("symcount._planner.methods.METHODS", methods)
    assert forecast(count_games, GAME).method == chosen
    plans.seconds_without_kernels[0] = 10  # a run of calls has paid for the start-up by now
    assert forecast(count_games, GAME).method == ("dear" if seconds < 2 else "cheap")


def test_the_puzzles_are_answered_by_the_memo_table():
    assert [forecast(question, GAME).method for question in (count_games, count_fills, solve)] == ["memo"] * 3


def test_middle_sized_boards_load_nothing_heavy():
    script = """
import sys
from symcount import *
count_games(Game.grid((4, 4))), random_play_odds(Game.grid((4, 4))), count_fills(Game.grid((5, 5), 4))
count_games(Game.grid((5, 5), 4)), forecast(count_games, Game.grid((7, 7), 4))
print({"numpy", "numba"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_saved_work_decides_the_method(tmp_path):
    assert forecast(count_games, GAME, engine=Engine(checkpoint=tmp_path / "new")).method == "memo"
    assert list(tmp_path.iterdir()) == []
    count_games(GAME, engine=Engine("layers", checkpoint=tmp_path))
    assert forecast(count_games, GAME, engine=Engine(checkpoint=tmp_path)).method == "layers"


@pytest.mark.parametrize("name", [name for name in symcount.__all__ if name.islower()])
def test_every_question_with_an_engine_has_a_forecast(name):
    question = getattr(symcount, name)
    about_questions = forecast, verify, symcount.burnside_table
    # Boards, moves, luck or a function set the cost of these.
    about_input = symcount.label_file, symcount.label_boards, symcount.review
    about_input += symcount.play_odds, symcount.evaluate_policy, symcount.state_graph
    about_input += (symcount.sample_positions,)
    if question is symcount.fill_generating_function:
        assert forecast(question, 3, k=3).fits
    elif "engine" in (question.__kwdefaults__ or ()) and question not in about_questions + about_input:
        assert forecast(question, GAME, engine=Engine(progress=no_work)).fits
    else:
        with pytest.raises(InvalidArgumentError, match=f"count_games.*not {name}"):
            forecast(question, GAME)


@pytest.mark.parametrize("ask", [forecast, verify])
@pytest.mark.parametrize(
    ("question", "arguments", "cause"),
    [
        ("games", {}, "not 'games'"),
        (solve, {"max_ply": 3}, "solve.*max_ply"),
        (count_games, {"up_to": 1}, "up_to must"),
    ],
)
def test_bad_questions(ask, question, arguments, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        ask(question, GAME, **arguments)


def test_a_refusal_carries_its_parts():
    with pytest.raises(TooLargeError) as caught:
        count_games(GOMOKU)
    error = pickle.loads(pickle.dumps(caught.value))
    assert str(error) == f"{error.cause}. {error.advice}"
    assert (error.forecast.method, error.forecast.fits) == ("frontier", False)
    assert error.forecast.memory == forecast(count_games, GOMOKU).memory > 1 << 50


@pytest.mark.parametrize(
    ("question", "side", "k"),
    [(count_games, 8, 5), (count_games, 8, 6), (count_fills, 8, 5), (count_fills, 9, 4)],
)
def test_the_largest_sweeps_in_reach_are_forecast_to_fit(question, side, k):
    assert forecast(question, Game.grid((side, side), k), engine=Engine("frontier", threads=1)).fits


@pytest.mark.parametrize(("question", "k"), [(count_games, 4), (count_games, 7), (count_fills, 7)])
def test_a_sweep_of_many_days_is_refused_before_it_starts(question, k, monkeypatch):
    monkeypatch.delattr("symcount._methods.frontier.counts.run_sweeps")
    with pytest.raises(TooLargeError, match="out of reach"):
        question(Game.grid((10, 10), k), engine=Engine("frontier", threads=1))


def test_a_forecast_past_the_largest_float():
    assert forecast(count_games, Game.grid((32, 32), 33), engine=Engine("memo")).seconds is None


@pytest.mark.parametrize(
    ("method", "game"),
    [
        ("memo", Game.grid((4, 4)).play(5, 10, 6)),
        ("transfer", Game.grid((6, 6), 4)),
        ("frontier", Game.grid((7, 7), 3)),
        ("layers", Game.grid((5, 6), 4, gravity=True)),
        ("columns", Game.grid((6, 6), 4, gravity=True)),
    ],
)
def test_time_runs_out(method, game):
    engine = Engine(method, time_limit=0.05)
    assert not forecast(count_games, game, engine=engine).fits
    with pytest.raises(TooLargeError, match=r"time limit of 0\.05 s") as caught:
        count_games(game, engine=engine)
    assert caught.value.forecast.method == method


def test_time_runs_out_for_estimates_and_streams():
    with pytest.raises(TooLargeError, match="time limit"):
        symcount.estimate_games(GOMOKU, samples=10**12, engine=Engine(time_limit=0.05))
    with pytest.raises(TooLargeError, match="time limit"):
        list(symcount.iter_positions(Game.grid((4, 4)), engine=Engine(time_limit=0.2)))


@pytest.mark.parametrize("method", ["memo", "transfer", "frontier"])
def test_a_forecast_gives_way_to_the_time_limit(method, monkeypatch):
    """On long lines, the forecast alone takes a while."""

    def time_is_up():
        raise TimeoutError

    monkeypatch.setattr(this_thread, "check", time_is_up, raising=False)
    request = requests.Request(requests.GAMES, start_of(Game.grid((1, 200), 90)), 200)
    (able,) = able_methods(request, method)
    with pytest.raises(TimeoutError):
        able.forecast(request, Planner(None).resources())


@pytest.mark.parametrize("method", ["memo", "transfer", "frontier"])
def test_time_runs_out_within_a_forecast(method, monkeypatch):
    monkeypatch.setattr(deadline, "time", SimpleNamespace(monotonic=count().__next__))  # a second a look
    with pytest.raises(TooLargeError, match="time limit of 2 s"):
        forecast(count_games, Game.grid((1, 201), 90), engine=Engine(method, time_limit=2))


def test_time_runs_out_while_a_sweep_is_set_up(monkeypatch):
    late = deadline.Deadline(-1)
    request = requests.Request(requests.GAMES, start_of(GAME), 9, "symmetry")
    (frontier,) = able_methods(request, "frontier")
    monkeypatch.setattr("symcount._methods.frontier.counts.run_sweeps", no_work)
    with pytest.raises(TooLargeError, match="time limit"):
        frontier.run(request, Planner(None, late).job(frontier, request))


def test_the_reading_order_takes_a_few_looks_at_each_cell_of_a_line():
    looks = []

    class Unit(int):
        def __hash__(self):
            looks.append(self)
            return int(self)

    lines, units = Game.grid((1, 200), 100).lines, [(cell,) for cell in range(200)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweep_order, "unit_numbers", lambda order: {u[0]: Unit(n) for n, u in enumerate(order)})
        assert sweep_order.reading_order((1, 200), units, lines) == units
    assert len(looks) < 10 * sum(map(len, lines))


def test_a_forecast_plays_few_moves_of_a_long_game(monkeypatch):
    moves = []
    monkeypatch.setattr(Play, "ending", lambda *move: moves.append(move))
    assert not forecast(count_games, Game.grid((1, 1024), 500), engine=Engine("memo")).fits
    assert 0 < len(moves) < 5000


@pytest.mark.parametrize("limit", [0, -1, "5", True, float("nan"), [1]])
def test_bad_time_limits(limit):
    with pytest.raises(InvalidArgumentError, match="time_limit"):
        Engine(time_limit=limit)


def test_verify_gives_the_result_and_both_names():
    checked = verify(count_games, Game.grid((4, 4)), engine=Engine("frontier"))
    assert (checked.result.total, checked.methods, checked.by_checksum) == (
        GAMES["4x4"],
        ("frontier", "transfer"),
        False,
    )
    assert len(verify(symcount.outcome_table, GAME).result) == 765


def test_verify_refuses_before_any_work_where_one_method_stands_alone():
    with pytest.raises(TooLargeError, match="no other method than frontier") as caught:
        verify(count_positions, Game.grid((6, 6), 4), engine=Engine(progress=no_work))
    assert caught.value.forecast.fits


@pytest.mark.parametrize(
    ("question", "shape", "k"),
    [
        *((count_games, (7, 7), k) for k in range(1, 8)),
        *((count_games, (n, n), n) for n in (8, 9, 10)),
        (count_games, (3, 3, 3), 3),
        *((count_fills, *board) for board in [((7, 7), 5), ((9, 9), 3), ((3, 300), 3)]),
    ],
)
def test_the_largest_sweeps_have_a_second_opinion_in_reach(question, shape, k):
    with pytest.raises(AssertionError, match="work began"):
        verify(
            question, Game.grid(shape, k), engine=Engine(progress=no_work, threads=2, memory_limit=8 << 30)
        )


@FEWER
@given(cases(max_empty=7).filter(lambda case: case.game.moves and not case.game.columns))
def test_the_checksum_accepts_what_the_oracle_gives(case):
    rules = start_of(case.game).rules
    may_lack_a_checksum = rules.turns != "XO" or rules.exact or rules.losing
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(second_opinion, "_CHECKSUM_HANDICAP", -1000)
        patch.setattr("symcount._methods.transfer.forecast._WORTH_CUTTING", 0)
        for question in (count_games, random_play_odds, count_fills):
            checked = verify(question, case.game, engine=Engine("memo"))
            assert checked.by_checksum or may_lack_a_checksum
            assert asdict(checked.result) == getattr(case.oracle, question.__name__)()


@FEWER
@given(cases(max_empty=6))
def test_each_move_agrees_with_the_oracle(case):
    moves, children = compare_moves(case.game), case.oracle.children(case.oracle.board)
    assert sorted(cell for move in moves for cell in move.cells) == sorted(children)
    for move in moves:
        after = case.oracle.at(children[move.cells[0]])
        assert asdict(move.games) == after.count_games()
        assert asdict(move.odds) == after.random_play_odds()
        assert asdict(move.solution) == after.solve()


def test_moves_leave_out_what_the_method_cannot_give():
    centre = compare_moves(GAME, max_ply=3, engine=Engine("transfer"))[-1]
    assert (centre.cells, centre.columns, centre.games.total, centre.solution) == ((4,), (), 8 * 7, None)


def test_named_games():
    assert Game.named("Connect-Four") == Game.grid((6, 7), 4, gravity=True)
    for name in "connect4", 3:
        with pytest.raises(symcount.InvalidGameError, match="tic-tac-toe, connect-four, qubic, gomoku"):
            Game.named(name)
