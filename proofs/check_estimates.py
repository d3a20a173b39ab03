"""The 95% intervals of the estimates cover the exact figures, and are narrow enough to be of use.

With --full, each board gets 200 seeds at the default sample size, and the table for docs/results.md
is printed. Without it there are fewer and smaller samples, so coverage is judged over all boards together.
"""

import warnings
from fractions import Fraction
from statistics import median
from typing import NamedTuple

from support import reference
from support.harness import Checks, Proof, equal, holds

import symcount
from symcount import Estimate, Game

proof = Proof(__doc__)

SEEDS = range(10_000, 10_200)
QUICK_SEEDS = SEEDS[:12]
QUICK_SAMPLES = 3_000
LEAST_COVERAGE = 0.9

BOARDS = {
    "5x5, k=4": Game.grid((5, 5), 4),
    "6x6, k=3": Game.grid((6, 6), 3),
    "6x6, k=4": Game.grid((6, 6), 4),
    "7x7, k=3": Game.grid((7, 7), 3),
    "7x7, k=7": Game.grid((7, 7), 7),
    "Connect Four, 4 rows x 5 columns": Game.grid((4, 5), 4, gravity=True),
    "Connect Four, 5 rows x 6 columns": Game.grid((5, 6), 4, gravity=True),
}
WIDEST = {"6x6, k=3": 0.10, "7x7, k=3": 0.25}


def reference_totals() -> dict[Game, int]:
    published = reference.published()
    return {
        **{
            Game.grid(**entry["game"]): entry["figures"]["games"]["total"]
            for entry in reference.computed()
            if "games" in entry["figures"]
        },
        Game.grid((7, 7), 7): published["A061526"]["figures"]["7x7"],
        Game.grid((5, 6), 4, gravity=True): published["A342329"]["figures"]["5x6"],
    }


def covers(estimate: Estimate, exact: int | Fraction) -> bool:
    return Fraction(estimate.low) <= exact <= Fraction(estimate.high)


def half_width(estimate: Estimate) -> float:
    return float((estimate.high - estimate.low) / (2 * estimate.value))


class Trial(NamedTuple):
    covered: int
    half_width: float
    warnings: int


def trial(game: Game, exact: int, seeds: range, **options: int) -> Trial:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RuntimeWarning)
        totals = [symcount.estimate_games(game, seed=seed, **options).total for seed in seeds]
    return Trial(sum(covers(total, exact) for total in totals), median(map(half_width, totals)), len(caught))


@proof.claim("Small samples cover the number of games at least 90% of the time")
def small_samples(full: bool) -> Checks:
    totals, seeds = reference_totals(), SEEDS if full else QUICK_SEEDS
    games = [game for game in BOARDS.values() if game in totals]
    covered = sum(trial(game, totals[game], seeds, samples=QUICK_SAMPLES).covered for game in games)
    runs = len(games) * len(seeds)
    yield holds(f"{covered} of {runs} is enough", runs > 0 and covered >= LEAST_COVERAGE * runs)


@proof.claim("At the default size, the half-width is at most 10% on 6x6 k=3 and 25% on 7x7 k=3")
def one_default_sample(full: bool) -> Checks:
    for name, widest in WIDEST.items():
        width = half_width(symcount.estimate_games(BOARDS[name], seed=SEEDS[0]).total)
        yield holds(f"{name}: {width:.1%} is at most {widest:.0%}", width <= widest)


@proof.claim("Over 200 seeds, each board has that coverage and median width, and no warning", full_only=True)
def default_samples(full: bool) -> Checks:
    totals = reference_totals()
    print("| Board | Exact total | Covered, of 200 | Median half-width |\n|---|--:|--:|--:|")
    for name, game in BOARDS.items():
        exact = totals.get(game) or symcount.count_games(game).total
        covered, width, warned = trial(game, exact, SEEDS)
        print(f"| {name} | {exact:.4e} | {covered} | {width:.2%} |".replace("e+", "e"), flush=True)
        yield holds(f"{name}: {covered} of {len(SEEDS)} is enough", covered >= LEAST_COVERAGE * len(SEEDS))
        yield equal(f"{name}: warnings", warned, 0)
        if name in WIDEST:
            yield holds(f"{name}: {width:.1%} is at most {WIDEST[name]:.0%}", width <= WIDEST[name])


@proof.claim("Random games of tic-tac-toe cover the published odds at least 90% of the time")
def random_play(full: bool) -> Checks:
    options = {} if full else {"samples": QUICK_SAMPLES}
    runs = [symcount.estimate_random_play_odds(Game.grid((3, 3)), seed=seed, **options) for seed in SEEDS]
    for outcome, exact in reference.published()["random-play"]["figures"].items():
        covered = sum(covers(getattr(run, outcome), exact) for run in runs)
        yield holds(f"{outcome}: {covered} of {len(runs)} is enough", covered >= LEAST_COVERAGE * len(runs))


@proof.claim("Coin-flip fills of 3x3 cover 198/512, the chance that X alone has a line, as often")
def coin_flips(full: bool) -> Checks:
    options = {} if full else {"samples": QUICK_SAMPLES}
    runs = [symcount.estimate_fill_odds(Game.grid((3, 3)), seed=seed, **options) for seed in SEEDS]
    covered = sum(covers(run.x_only, Fraction(198, 512)) for run in runs)
    yield holds(f"{covered} of {len(runs)} is enough", covered >= LEAST_COVERAGE * len(runs))


if __name__ == "__main__":
    proof.main()
