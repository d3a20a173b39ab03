"""Estimates cover the oracle's figures, claim exactness only with cause, and depend on the seed alone."""

import decimal
import tracemalloc
import warnings
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import chain, combinations, count, islice, product
from math import comb, factorial

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle_cases import Case, cases, grid

from proofs.support import reference
from symcount import (
    Engine,
    Estimate,
    Game,
    InvalidArgumentError,
    TooLargeError,
    estimate_fill_odds,
    estimate_games,
    estimate_random_play_odds,
)
from symcount._game import start_of
from symcount._methods.sampling import batches
from symcount._methods.sampling.intervals import frequency, student_quantile
from symcount._methods.sampling.longest import longest_without_a_line

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TIC_TAC_TOE = Game.grid((3, 3))
ESTIMATORS = [estimate_games, estimate_random_play_odds, estimate_fill_odds]
# So high that a miss among thousands of figures is a fault, and not bad luck.
SURE = 1 - 1e-7

each_estimator = pytest.mark.parametrize("estimate", ESTIMATORS)


def covers(estimate, exact):
    return Fraction(estimate.low) <= exact <= Fraction(estimate.high)


def is_exactly(estimate, exact):
    return estimate.low == estimate.value == estimate.high == exact


def assert_covers(result, expected, path=()):
    """Every figure, row by row."""
    if isinstance(result, Estimate):
        assert result.low <= result.value <= result.high, path
        assert covers(result, expected), (path, result, expected)
        return
    fields = result if isinstance(result, dict) else vars(result)
    assert fields.keys() == expected.keys(), path
    for name, field in fields.items():
        assert_covers(field, expected[name], (*path, name))


def assert_all_cover(case, p=Fraction(1, 3)):
    options = {"samples": 20_000, "seed": 1, "confidence": SURE}
    assert_covers(estimate_games(case.game, **options), case.oracle.count_games())
    assert_covers(estimate_random_play_odds(case.game, **options), case.oracle.random_play_odds())
    assert_covers(estimate_fill_odds(case.game, p, **options), case.oracle.fill_odds(p=p))


# Against exact figures


@settings(max_examples=120)
@given(cases(max_empty=6), st.sampled_from([0, 1, Fraction(1, 2), Fraction(2, 7), Fraction(1, 10**6)]))
def test_any_game_covers_the_oracle(case, p):
    assert_all_cover(case, Fraction(p))


@pytest.mark.parametrize(
    "case",
    [
        grid((3, 3), 3, "X../.O./..."),
        grid((3, 3), 3, "O../.../...", misere=True),
        grid((3, 3), 3, ".X./.O./...", turn="O", wrap=True),
        grid((3, 4), 3, "..../..../XOXO", gravity=True),
        grid((3, 3), 3, "XXX/OO./...", turn="O"),
        grid((3, 3), 3, "XXX/OO./...", turn="O", misere=True),
        grid((3, 3), 3, "XOX/XOO/OXX", turn="O"),
        grid((2, 3), 4),
        grid((3, 2), 4, gravity=True),
        grid((1, 1), 1),
        grid((2, 3), 1),
    ],
    ids=lambda case: repr(case.game),
)
def test_special_starts_cover_the_oracle(case):
    assert_all_cover(case)


def test_a_crowded_board_is_estimated_closely():
    """Plain weighted playouts miss this total by a factor of up to three."""
    game = {"shape": [6, 6], "k": 3}
    (exact,) = (entry["figures"]["games"] for entry in reference.computed() if entry["game"] == game)
    tally = estimate_games(Game.grid(**game), seed=1, confidence=0.999)
    assert [name for name in exact if not covers(getattr(tally, name), exact[name])] == []
    assert tally.total.high < tally.total.low * Decimal("1.05")


@pytest.mark.parametrize("cells", [63, 64, 65, 130, 1024])
def test_one_line_across_the_words_of_a_large_board(cells):
    """Only the first and last cell matter. The game ends once both are played, if by the same player."""
    game = Game(cells, [(0, cells - 1)])
    options = {"samples": 2_000, "seed": 1, "confidence": SURE}
    odds = {ply: Fraction((ply - 1) // 2, comb(cells, 2)) for ply in range(1, cells + 1)}
    draws = 1 - sum(odds.values())

    games = estimate_games(game, **options)
    assert covers(games.draws, draws * factorial(cells))
    assert games.draws.high < 2 * games.draws.low
    assert covers(games.by_ply[3].x_wins, 2 * (cells - 2))
    assert covers(estimate_random_play_odds(game, **options).draws, draws)
    fills = estimate_fill_odds(game, Fraction(1, 3), **options)
    assert covers(fills.x_only, Fraction(1, 9))
    assert covers(fills.o_only, Fraction(4, 9))


def test_a_game_with_many_lines_through_every_cell():
    """Any five cells win, so every game ends with the ninth move."""
    tally = estimate_games(Game(14, combinations(range(14), 5)), samples=5_000, seed=1)
    assert covers(tally.x_wins, factorial(14) // factorial(5))
    assert tally.x_wins.high < tally.x_wins.low * Decimal("1.1")


def test_rows_add_up():
    games = estimate_games(TIC_TAC_TOE, seed=1)
    assert float(sum(row.x_wins.value for row in games.by_ply.values())) == pytest.approx(
        float(games.x_wins.value)
    )
    assert float(games.x_wins.value + games.o_wins.value + games.draws.value) == pytest.approx(
        float(games.total.value)
    )
    fills = estimate_fill_odds(TIC_TAC_TOE, seed=1)
    assert sum(row.both.value for row in fills.by_marks.values()) == fills.both.value
    assert sum(row.total.value for row in fills.by_marks.values()) == 1


# What is certain, and what was merely not seen


def test_what_the_rules_settle_is_exact():
    games = estimate_games(TIC_TAC_TOE, samples=1_000, seed=1)
    assert is_exactly(games.by_ply[5].total, 9 * 8 * 7 * 6 * 5)
    for impossible in games.by_ply[3].x_wins, games.by_ply[7].o_wins, games.by_ply[8].draws, games.unfinished:
        assert is_exactly(impossible, 0)
    assert is_exactly(estimate_random_play_odds(TIC_TAC_TOE, samples=10).total, 1)
    fills = estimate_fill_odds(TIC_TAC_TOE, samples=10)
    assert is_exactly(fills.total, 1)
    assert is_exactly(fills.by_marks[4].total, Fraction(126, 512))
    assert is_exactly(fills.by_marks[2].x_only, 0)
    assert is_exactly(estimate_fill_odds(TIC_TAC_TOE, 1, samples=10).x_only, 1)


def test_a_game_with_no_line_is_counted_exactly():
    assert is_exactly(estimate_games(Game(1024, [])).draws, factorial(1024))
    tall = Game.grid((6, 7), 8, gravity=True)
    assert is_exactly(estimate_games(tall).total, factorial(42) // factorial(6) ** 7)
    assert is_exactly(estimate_fill_odds(tall, 0.3, samples=10).neither, 1)


def test_an_outcome_that_was_not_seen_is_not_ruled_out():
    gomoku, options = Game.grid((15, 15), 5), {"samples": 1_000, "seed": 1}
    for unseen in (
        estimate_games(Game.grid((7, 7), 7), **options).by_ply[13].x_wins,
        estimate_random_play_odds(gomoku, **options).draws,
        estimate_fill_odds(gomoku, **options).neither,
        estimate_fill_odds(gomoku, 1e-300, **options).both,
    ):
        assert unseen.low == unseen.value == 0 < unseen.high


def test_a_population_that_dies_out_gives_a_warning_and_a_wide_interval():
    with pytest.warns(RuntimeWarning, match="100 samples are too thin.* by ply") as caught:
        tally = estimate_games(Game.grid((12, 12), 3), samples=100, seed=1)
    assert caught[0].filename == __file__
    assert tally.total.high > 1000 * tally.total.value
    assert tally.draws.value == 0 < tally.draws.high


@pytest.mark.parametrize("line_rows", [range(12), [23]], ids=["won late", "won early"])
def test_a_few_heavy_paths_give_a_warning_and_still_cover(line_rows):
    """Few samples fill so many columns evenly. The line is all but never won, so the total is multinomial."""
    columns = [range(first, first + 24) for first in range(0, 24 * 24, 24)]
    game = Game(24 * 24, [[column[row] for column in columns for row in line_rows]], columns=columns)
    with pytest.warns(RuntimeWarning, match="too thin"):
        total = estimate_games(game, samples=500, seed=1).total
    assert covers(total, factorial(24 * 24) // factorial(24) ** 24)


def two_camps(*camps):
    """A game and its exact total. Both players put X, and each camp is a list of the sizes of its groups.

    Two cells make a line if they are in one group or in different camps. So a running game has cells of
    one camp, and at most one of each group.
    """
    numbers = count()
    camps = [[list(islice(numbers, size)) for size in sizes] for sizes in camps]
    cells = next(numbers)
    lines = [pair for camp in camps for group in camp for pair in combinations(group, 2)]
    lines += product(*(chain.from_iterable(camp) for camp in camps))
    running = Counter()
    for camp in camps:
        boards = Counter({0: 1})
        for group in camp:
            boards += {marks + 1: ways * len(group) for marks, ways in boards.items()}
        running += {marks: ways * factorial(marks) for marks, ways in boards.items()}
    running[0] = 1
    total = sum(games * (cells - ply) - running[ply + 1] for ply, games in running.items())
    return Game(cells, lines, pieces="same"), total


def test_the_total_of_two_camps_is_the_oracles():
    game, total = two_camps([1, 2], [2, 1, 1])
    assert (
        total
        == Case({"cells": game.cells, "lines": game.lines, "pieces": "same"}).oracle.count_games()["total"]
    )


def test_long_games_that_the_sample_lost_are_allowed_for():
    """One running game in seven million is among the 20 cells after six moves. Only those games go on."""
    game, exact = two_camps([1] * 20, [80] * 6)
    with pytest.warns(RuntimeWarning, match="too thin"):
        total = estimate_games(game, seed=1).total
    assert 1000 * total.value < exact <= total.high


@settings(max_examples=60)
@given(cases(max_empty=6))
def test_no_game_runs_past_the_longest(case):
    start = start_of(case.game)
    rows = case.oracle.count_games()["by_ply"]
    for ply, row in rows.items():
        assert not row["unfinished"] or ply <= start.ply + longest_without_a_line(start)


def test_the_longest_game_is_bounded_by_lines_and_by_cliques():
    """The number of empty cells would pass the test above. Here the bound is reached, and is lower."""
    assert longest_without_a_line(start_of(Game.grid((3, 3), 1))) == 0
    every_pair = Game(6, [(a, b) for a in range(6) for b in range(a)])
    assert longest_without_a_line(start_of(every_pair)) == 2


@pytest.mark.parametrize("game", [Game.grid((3, 3), 1), Game.grid((6, 6), 2), Game.grid((3, 3, 3))], ids=repr)
def test_no_warning_where_play_itself_always_ends_early(game):
    total = estimate_games(game, seed=1).total
    assert total.high < total.low * Decimal("1.1")


# The intervals


@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.999])
@pytest.mark.parametrize("trials", [10, 37, 200])
def test_a_frequency_is_never_bolder_than_the_exact_binomial_interval(trials, confidence):
    def chance_of(counts, p):
        return sum(comb(trials, n) * p**n * (1 - p) ** (trials - n) for n in counts)

    tail = (1 - confidence) / 2
    for hits in range(trials + 1):
        _, low, high = map(float, frequency(hits, trials, confidence))
        assert hits == 0 or chance_of(range(hits, trials + 1), low) <= tail + 1e-12
        assert hits == trials or chance_of(range(hits + 1), high) <= tail + 1e-12
        # Nor is it wider than the exact interval for one hit more or fewer.
        assert hits < 2 or chance_of(range(hits - 1, trials + 1), low) >= tail - 1e-12


@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.999])
@pytest.mark.parametrize("freedom", [9, 31, 500])
def test_student_quantile(confidence, freedom):
    def within(t):
        return 1 - mpmath.betainc(freedom / 2, 0.5, 0, freedom / (freedom + t * t), regularized=True)

    quantile = student_quantile(confidence, freedom)
    assert within(quantile * 0.996) < confidence < within(quantile * 1.004)


@each_estimator
def test_intervals_narrow_with_more_samples_and_widen_with_more_confidence(estimate):
    def width(samples, confidence):
        figure = next(
            iter(vars(estimate(TIC_TAC_TOE, samples=samples, seed=1, confidence=confidence)).values())
        )
        assert (figure.samples, figure.seed, figure.confidence) == (samples, 1, confidence)
        return figure.high - figure.low

    assert 5 * width(100_000, 0.9) < width(1_000, 0.9) < width(1_000, 0.99)


# Seeds and engines

SEVERAL_BATCHES = {estimate_games: 3_000, estimate_random_play_odds: 800_000, estimate_fill_odds: 3_000_000}


def seeded(estimate, engine=None, seed=7):
    return estimate(TIC_TAC_TOE, samples=SEVERAL_BATCHES[estimate], seed=seed, engine=engine)


@each_estimator
def test_the_seed_alone_fixes_the_result(estimate):
    result = seeded(estimate)
    assert seeded(estimate, Engine(threads=1)) == seeded(estimate, Engine("memo", threads=5)) == result
    with decimal.localcontext(prec=3, rounding=decimal.ROUND_UP, Emax=4, traps=[decimal.Inexact]):
        assert seeded(estimate) == result


@each_estimator
def test_other_seeds_give_other_figures(estimate):
    results = [seeded(estimate, seed=seed) for seed in (7, -7, 10**5000)]
    assert len({next(iter(vars(result).values())).value for result in results}) == 3


@each_estimator
def test_a_drawn_seed_is_reported(estimate):
    results = [estimate(TIC_TAC_TOE, samples=2_000) for _ in range(3)]
    assert len({result.total.seed for result in results}) > 1
    assert estimate(TIC_TAC_TOE, samples=2_000, seed=np.int64(results[0].total.seed)) == results[0]


@each_estimator
def test_a_checkpoint_resumes_with_only_the_missing_batches(estimate, tmp_path, monkeypatch):
    engine, expected = Engine(checkpoint=tmp_path), seeded(estimate)
    assert seeded(estimate, engine) == expected
    first, *others = sorted(tmp_path.glob("*/*.task"))
    assert others
    first.unlink()

    sampled, sample = [], batches._sample
    monkeypatch.setattr(batches, "_sample", lambda *arguments: sampled.append(1) or sample(*arguments))
    assert seeded(estimate, engine) == expected
    assert len(sampled) == 1
    assert seeded(estimate, engine, seed=8) == seeded(estimate, seed=8)


def test_a_checkpoint_tells_one_coin_from_another(tmp_path):
    for p in 0.25, 0.75:
        saved = estimate_fill_odds(TIC_TAC_TOE, p, seed=1, engine=Engine(checkpoint=tmp_path))
        assert saved == estimate_fill_odds(TIC_TAC_TOE, p, seed=1)


def test_a_cluster_gives_the_same_result():
    from distributed import Client

    options = {"host": "127.0.0.1", "dashboard_address": None, "processes": True}
    with Client(n_workers=1, threads_per_worker=2, **options) as client:
        for estimate in ESTIMATORS:
            assert seeded(estimate, Engine(cluster=client)) == seeded(estimate)


@pytest.mark.parametrize(
    ("estimate", "samples"),
    [(estimate_games, 600_000), (estimate_random_play_odds, 800_000), (estimate_fill_odds, 8_000_000)],
)
def test_memory_does_not_grow_with_the_sample(estimate, samples, monkeypatch):
    monkeypatch.setattr(batches, "_ROUND", 2)

    def peak(samples):
        tracemalloc.start()
        try:
            estimate(TIC_TAC_TOE, samples=samples, seed=1, engine=Engine(threads=1))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    estimate(TIC_TAC_TOE, seed=1)  # loads the kernels
    assert peak(5 * samples) < 1.5 * peak(samples)


def test_rounds_change_nothing_but_the_progress(monkeypatch):
    expected, reports = seeded(estimate_games), []
    monkeypatch.setattr(batches, "_ROUND", 20)
    assert seeded(estimate_games, Engine(progress=lambda *report: reports.append(report))) == expected
    assert reports[-1] == ("sampling, round 2 of 2", 12, 12)


# Bad input


@each_estimator
@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("samples", bad) for bad in (9, 0, -1, 1e5, "100", None, True, 10**16)),
        *(("seed", bad) for bad in (1.5, 1.0, "1", True)),
        *(
            ("confidence", bad)
            for bad in (0, 1, 95, -0.5, "0.95", None, float("nan"), Decimal("NaN"), 10**400)
        ),
        ("confidence", 1 - Fraction(1, 10**30)),
        ("engine", "memo"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_bad_argument_is_named(estimate, name, value):
    with pytest.raises(InvalidArgumentError, match=f"^{name} must"):
        estimate(TIC_TAC_TOE, **{name: value})


def test_a_bad_game_or_coin_is_named():
    with pytest.raises(InvalidArgumentError, match=r"^game must"):
        estimate_games("3x3")
    with pytest.raises(InvalidArgumentError, match=r"^p must"):
        estimate_fill_odds(TIC_TAC_TOE, 1.5)


@each_estimator
@pytest.mark.parametrize("confidence", [1e-300, 1 - 2**-53, Fraction(9, 10), Decimal("0.9")])
def test_the_least_sample_gives_an_interval_at_any_confidence(estimate, confidence):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "10 samples are too thin")
        result = estimate(TIC_TAC_TOE, samples=10, seed=1, confidence=confidence)
    figure = next(iter(vars(result).values()))
    assert 0 <= figure.low <= figure.value < figure.high < 10**6


@each_estimator
def test_too_little_memory_is_refused(estimate):
    with pytest.raises(TooLargeError, match="Raise memory_limit"):
        estimate(TIC_TAC_TOE, engine=Engine(memory_limit=10_000))
