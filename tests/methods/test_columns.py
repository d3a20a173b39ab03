"""The columns method gives the oracle's answers however it is cut, and keeps to the engine's limits."""

import pickle
import shutil
import signal
import subprocess
import sys
import tracemalloc
from itertools import combinations_with_replacement
from math import comb, factorial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle_cases import assert_agrees, grid, max_plies

from proofs.support import reference
from symcount import (
    Engine,
    Game,
    TooLargeError,
    UnsupportedError,
    VerificationError,
    count_games,
    count_positions,
    forecast,
    random_play_odds,
    verify,
)
from symcount._methods.columns import bands, counts, walks
from symcount._methods.columns.budget import Budget
from symcount._methods.columns.census import Census
from symcount._methods.columns.pieces import StemPiece
from symcount._methods.columns.tables import KeptTables
from symcount._methods.columns.weights import Weights
from symcount._methods.columns.words import WordBoard
from symcount._runtime.machine import working_bytes

PUBLISHED = {name: entry["figures"] for name, entry in reference.published().items()}
COLUMNS = Engine("columns")
MIB = 1 << 20
VERSION_1 = Path(__file__).parents[1] / "fixtures" / "checkpoint-v1-columns"


def upright(rows, columns, k=4, **options):
    return Game.grid((rows, columns), k, gravity=True, **options)


def answers(game, method, **options):
    engine = Engine(method)
    return [
        random_play_odds(game, engine=engine, **options),
        *(
            question(game, engine=engine, up_to=up_to, **options)
            for question in (count_games, count_positions)
            for up_to in (None, "symmetry")
        ),
    ]


@st.composite
def small_cases(draw):
    shape = draw(st.sampled_from([(r, c) for r in range(1, 9) for c in range(1, 6) if r * c <= 9]))
    k = draw(st.sampled_from([3, 2, 3, 2, 4, 1, 9]))
    options = {"diagonals": draw(st.booleans()), "misere": draw(st.booleans())}
    return grid(shape, k, turn=draw(st.sampled_from("XO")), gravity=True, **options)


@settings(max_examples=40)
@given(small_cases(), st.booleans(), st.data())
def test_small_games_equal_the_oracle(case, by_walks, data):
    max_ply, methods = data.draw(max_plies(case)), ["memo", "columns"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Budget, "walks", by_walks)
        assert_agrees(case, "random_play_odds", methods, max_ply=max_ply)
        for up_to in (None, "symmetry"):
            assert_agrees(case, "count_games", methods, up_to=up_to, max_ply=max_ply)
            assert_agrees(case, "count_positions", methods, up_to=up_to, max_ply=max_ply)


@pytest.mark.parametrize(
    ("game", "max_ply", "stem", "by_walks"),
    [
        (upright(3, 5, 3), None, 1, False),
        (upright(3, 5, 3), None, 1, True),
        (upright(5, 2, 3), None, 3, False),
        (upright(3, 4, 2), None, 3, True),
        (upright(9, 4, 3), 6, 1, False),
        (upright(4, 3, 3), 5, 2, False),
        (upright(3, 5, 3).drop("2423"), None, 2, False),
    ],
    ids=[
        "3x5",
        "3x5 by walks",
        "5x2",
        "k=2 by walks",
        "to ply 6",
        "too few marks for the stems",
        "later start",
    ],
)
def test_small_pieces_bands_and_digits_change_nothing(game, max_ply, stem, by_walks, monkeypatch):
    expected = answers(game, "layers", max_ply=max_ply)
    monkeypatch.setattr(Budget, "walks", by_walks)
    monkeypatch.setattr(Budget, "_fits", lambda _, piece: min(map(len, piece.stems)) >= stem)
    monkeypatch.setattr(bands, "BATCH_STATES", 32)
    monkeypatch.setattr(Weights, "digit_bits", 7)
    assert answers(game, "columns", max_ply=max_ply) == expected


@settings(max_examples=40)
@given(st.data())
def test_later_starts_equal_layers(data):
    shape = data.draw(st.sampled_from([(4, 3), (3, 4), (5, 3), (2, 5), (6, 2), (7, 1)]))
    game = upright(*shape, data.draw(st.sampled_from([3, 4, 2])), misere=data.draw(st.booleans()))
    for _ in range(data.draw(st.integers(1, 9))):
        game = game.play(data.draw(st.sampled_from(game.moves))) if game.moves else game
    max_ply = data.draw(st.none() | st.integers(game.ply, game.ply + 6))
    assert answers(game, "columns", max_ply=max_ply) == answers(game, "layers", max_ply=max_ply)


@pytest.mark.parametrize("moves", ["3", "33", "1353", "132353", "2424", "1155", "12541254"])
def test_starts_that_are_their_own_mirror_images_or_nearly(moves):
    game = upright(4, 5).drop(moves)
    assert answers(game, "columns") == answers(game, "layers")


def test_a_late_position_of_connect_four_equals_the_oracle():
    game = Game.named("connect-four").at("......./.XX.OXO/XOOXXOO/OXXOOXX/XOOXXOO/OXXOOXX")
    case = grid((6, 7), 4, game.board, game.turn, gravity=True)
    for question in "count_games", "count_positions", "random_play_odds":
        assert_agrees(case, question, ["columns"])


@pytest.mark.parametrize(
    ("game", "max_ply"),
    [
        (upright(3, 6, 3), 12),
        (upright(4, 7), 12),
        (upright(4, 7).drop("4435"), 13),
        (upright(4, 7).drop("1212"), 13),
        (upright(2, 7), None),
        (upright(2, 8), None),
    ],
    ids=["k=3", "four windows", "bases in the middle", "bases at one end", "no diagonals", "five windows"],
)
def test_orders_that_are_counted_in_squares(game, max_ply, monkeypatch):
    monkeypatch.setattr(Budget, "walks", False)
    assert answers(game, "columns", max_ply=max_ply) == answers(game, "layers", max_ply=max_ply)


@pytest.mark.parametrize("game", [upright(5, 5, 5), upright(6, 6, 6)], ids=["k=5", "k=6"])
def test_diagonals_longer_than_four(game):
    """X has begun the rising diagonal, and can complete it within these plies."""
    game = game.drop("1223343445" if game.k == 5 else "122334344546556")
    assert answers(game, "columns", max_ply=game.ply + 9) == answers(game, "layers", max_ply=game.ply + 9)


@pytest.mark.parametrize("shape", [(3, 3), (2, 1), (2, 2)])
def test_the_first_mark_wins(shape):
    assert answers(upright(*shape, 1), "columns") == answers(upright(*shape, 1), "memo")


def test_the_census_counts_what_a_listing_finds():
    board = WordBoard(height=4, width=3, k=3, diagonals=True, depth=9, bases=("",) * 3)
    words = [f"{n:b}"[1:].replace("1", "X").replace("0", "O") for n in range(1, 32)]
    words = [word for word in words if "XXX" not in word and "OOO" not in word]
    under = {stem: [w for w in words if w.startswith(stem) or stem.startswith(w)] for stem in ("OO", "X")}
    listed = [a + b + c for a in under["OO"] for b, c in combinations_with_replacement(under["X"], 2)]
    expected = [sum((s.count("X"), s.count("O")) == (t - t // 2, t // 2) for s in listed) for t in range(10)]
    assert Census(board).by_ply(("OO", "X", "X")) == expected
    # The stem OO owns neither the empty word nor O, and the stem X owns all its words.
    tall = [word for word in under["OO"] if len(word) > 1]
    owned = [a + b + c for a in tall for b, c in combinations_with_replacement(under["X"], 2)]
    expected = [sum((s.count("X"), s.count("O")) == (t - t // 2, t // 2) for s in owned) for t in range(10)]
    assert Census(board, only_owned=True).by_ply(("OO", "X", "X")) == expected


def test_a_wide_board_does_not_try_every_order():
    """14! orders would take hours."""
    game = upright(1, 14, 3)
    assert count_games(game, engine=COLUMNS) == count_games(game, engine=Engine("layers"))
    assert random_play_odds(game, engine=COLUMNS) == random_play_odds(game, engine=Engine("layers"))
    assert forecast(count_games, upright(2, 14)).method == "columns"
    assert forecast(count_positions, upright(2, 10)).method == "layers"


def test_orders_and_ways_past_one_digit():
    """With no line, every way to fill the columns is a draw."""
    assert comb(32, 16) > 1 << walks.COUNT_BITS
    assert count_games(upright(1, 32, 10**12), engine=COLUMNS).draws == factorial(32)
    assert count_games(upright(4, 7, 8), engine=COLUMNS).draws == factorial(28) // factorial(4) ** 7


def test_auto_takes_all_of_connect_four():
    for question in (count_games, count_positions, random_play_odds):
        planned = forecast(question, Game.named("connect-four"), engine=Engine(memory_limit=1 << 30))
        assert (planned.method, planned.fits) == ("columns", True)
        assert planned.memory <= 1 << 30


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (Game.grid((3, 3)), "without gravity"),
        (upright(4, 4, wrap=True), "wrap"),
        (upright(3, 3, 3, diagonals=False).with_all_symmetries(), "columns method cannot"),
        (Game.grid((3, 3, 3), gravity=True), "rows and columns"),
    ],
)
def test_other_games_are_left_to_other_methods(game, cause):
    with pytest.raises(UnsupportedError, match=cause):
        count_games(game, engine=COLUMNS)


@pytest.mark.parametrize(
    ("question", "game", "limit", "cause"),
    [
        (count_games, upright(32, 32), None, "64 plies"),
        (count_games, upright(1, 33), None, "32 columns"),
        (count_games, upright(2, 30), None, "63 bits"),
        (count_positions, upright(1, 11), None, "at most 10 columns"),
        (count_games, upright(1, 11).drop("1"), None, "at most 10 columns"),
        (count_games, upright(8, 8), None, "out of reach"),
        (count_games, upright(4, 4), 1000, "cannot be cut to fit"),
    ],
)
def test_its_limits(question, game, limit, cause):
    with pytest.raises(TooLargeError, match=cause):
        question(game, engine=Engine("columns", memory_limit=limit))


@pytest.mark.parametrize(
    ("question", "shape", "expected", "limit"),
    [
        (count_games, (5, 6), PUBLISHED["A342329"]["5x6"], 64 * MIB),
        (count_positions, (5, 5), PUBLISHED["connect-four-positions"]["5x5"], 48 * MIB),
    ],
)
def test_pieces_are_cut_to_fit_the_memory(question, shape, expected, limit):
    question(upright(4, 5), engine=COLUMNS)  # so that compiling is not counted
    tracemalloc.start()
    try:
        total = question(upright(*shape), engine=Engine("columns", threads=2, memory_limit=limit)).total
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert total == expected
    assert peak <= 1.2 * working_bytes(limit)


def test_tables_are_kept_only_while_they_fit():
    board = WordBoard(height=4, width=3, k=3, diagonals=True, depth=9, bases=("",) * 3)
    piece = StemPiece(("X", "X"), ("O",), states=9000, widest_ply=1000, half_states=10)
    kept = KeptTables(board, digits=1, room=20_000)
    tables = kept.for_piece(piece)
    assert kept.for_piece(piece._replace(widest_ply=500)) is tables
    assert kept.for_piece(piece._replace(widest_ply=500, half_states=50)).nbytes < tables.nbytes
    assert kept.for_piece(piece).shape == tables.shape
    assert len(pickle.dumps(kept)) < 1000


KILLED_WHILE_SAVING = """
import itertools, os, signal, sys
from symcount import Engine, Game, count_games
saves = itertools.count()
os.fsync = lambda _: next(saves) == 5 and os.kill(os.getpid(), signal.SIGKILL)
count_games(Game.grid((5, 6), 4, gravity=True), engine=Engine("columns", threads=1, checkpoint=sys.argv[1]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_run_that_was_killed_goes_on_with_other_threads(tmp_path, monkeypatch):
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, tmp_path]).returncode == -signal.SIGKILL
    swept, weigh, reports = [], counts.sweep_numbers, []
    monkeypatch.setattr(counts, "sweep_numbers", lambda *arguments: swept.append(1) or weigh(*arguments))
    engine = Engine(
        "columns", threads=2, checkpoint=tmp_path, progress=lambda *report: reports.append(report)
    )
    assert count_games(upright(5, 6), engine=engine).total == PUBLISHED["A342329"]["5x6"]
    assert reports[-1] == ("pieces", len(swept) + 5, len(swept) + 5)


@pytest.mark.parametrize("moves", ["", "2"])
def test_saved_pieces_are_used_however_they_were_cut(moves, tmp_path, monkeypatch):
    game, engine = upright(3, 4, 3).drop(moves), Engine("columns", checkpoint=tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(Budget, "_fits", lambda _, piece: min(map(len, piece.stems)) >= 2)
        count_games(game, engine=engine)
    lost, *kept = sorted(tmp_path.glob("*/*.task"))
    lost.unlink()
    swept, weigh = [], counts.sweep_numbers
    monkeypatch.setattr(counts, "sweep_numbers", lambda *arguments: swept.append(1) or weigh(*arguments))
    assert count_games(game, engine=engine) == count_games(game, engine=Engine("layers"))
    assert len(swept) == 1 < len(kept)


@pytest.mark.parametrize("question", [count_games, count_positions, random_play_odds])
def test_pieces_that_version_1_saved_are_used(question, tmp_path):
    """The fixture lacks one piece."""
    folder = shutil.copytree(VERSION_1 / question.__name__, tmp_path / "old")
    before = set(folder.glob("*/*.task"))
    found = question(upright(4, 4), engine=Engine("columns", checkpoint=folder))
    assert found == question(upright(4, 4), engine=Engine("layers"))
    assert [path.stem for path in set(folder.glob("*/*.task")) - before] == ["piece-O-O-X-X"]


def plant(monkeypatch, ply, error):
    """Adds to the first figure of a ply."""
    summed = counts._summed

    def faulty(*arguments):
        sums = summed(*arguments)
        sums[ply - 1] = (sums[ply - 1][0] + error, *sums[ply - 1][1:])
        return sums

    monkeypatch.setattr(counts, "_summed", faulty)


@pytest.mark.parametrize("question", [count_games, count_positions])
@pytest.mark.parametrize(("ply", "error", "law"), [(3, -1, "before a line"), (12, 10**9, "negative")])
def test_its_self_checks_can_fail(question, ply, error, law, monkeypatch):
    plant(monkeypatch, ply, error)
    with pytest.raises(VerificationError, match=law):
        question(upright(4, 4), engine=COLUMNS)


def test_the_census_checks_the_listing(monkeypatch):
    by_ply = Census.by_ply
    monkeypatch.setattr(Census, "by_ply", lambda *arguments: [*by_ply(*arguments)[:-1], 1])
    with pytest.raises(VerificationError, match="census"):
        count_games(upright(4, 4), engine=COLUMNS)


def test_only_a_second_method_catches_a_small_late_fault(monkeypatch):
    game = upright(4, 4)
    right = verify(count_games, game, engine=COLUMNS).result
    plant(monkeypatch, 16, 1)
    assert count_games(game, engine=COLUMNS) != right
    with pytest.raises(VerificationError, match="methods disagree"):
        verify(count_games, game, engine=COLUMNS)
