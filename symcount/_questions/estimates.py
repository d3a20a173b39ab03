"""Sampled figures with intervals, for games past exact reach."""

from __future__ import annotations

import numbers
import warnings
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from symcount._contract.rows import OUTCOMES, Row
from symcount._errors import InvalidArgumentError, brief, whole_number
from symcount._game import Game, start_of
from symcount._planner.engine import Engine, engine_or_default
from symcount._questions.arguments import probability, start_of_fills
from symcount._results import Estimate, Fills, Tally
from symcount._rules.rules import NO_LINE
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.resources import Deadline
from symcount._views.wording import argument

if TYPE_CHECKING:
    from symcount._methods.sampling import Interval, Plan, Sequences

_FEWEST_SAMPLES = 10
_MOST_SAMPLES = 10**15  # past this, a float cannot tell one miss from none
_SEED_BITS = 32


def estimate_games(
    game: Game,
    *,
    samples: int = 100_000,
    seed: int | None = None,
    confidence: float = 0.95,
    engine: Engine | None = None,
) -> Tally[Estimate]:
    """Estimates by sampling how many different games can be played, where `count_games` would take too long.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    samples: how many to draw, at least 10. Four times as many make an interval about half as wide.
    seed: the same `samples` and `seed` give the same figures under any engine. By default a seed is drawn,
        and each `Estimate` reports it.
    confidence: how often an interval should hold the true figure, above 0 and below 1.
    engine: an `Engine`, to set the threads or to limit the time.

    Returns a `Tally` by outcome, in which each figure is an `Estimate` with a `value` and an interval from
    `low` to `high`. A RuntimeWarning says when the sample is too thin to trust.
    """
    from symcount._methods import sampling

    start = start_of(game)
    plan = _plan(samples, seed, confidence)
    with _job(engine, start, plan, question="games") as job:
        figures = sampling.games(start, plan, job) if start.moves else _finished(start)
    if figures.too_thin_from is not None:
        warnings.warn(
            f"{plan.samples:,} samples are too thin for this game: they had died out, or a few carried the "
            f"weight, by ply {start.ply + figures.too_thin_from}. The estimate may be far too low, so the "
            "intervals were widened; use more samples",
            RuntimeWarning,
            stacklevel=2,
        )
    return _tally(start, figures, plan)


def estimate_random_play_odds(
    game: Game,
    *,
    samples: int = 100_000,
    seed: int | None = None,
    confidence: float = 0.95,
    engine: Engine | None = None,
) -> Tally[Estimate]:
    """Estimates the chance of each outcome by playing random games, where `random_play_odds` is too slow.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    samples: how many to draw, at least 10. Four times as many make an interval about half as wide.
    seed: the same `samples` and `seed` give the same figures under any engine. By default a seed is drawn,
        and each `Estimate` reports it.
    confidence: how often an interval should hold the true figure, above 0 and below 1.
    engine: an `Engine`, to set the threads or to limit the time.

    Returns a `Tally` by outcome, in which each figure is an `Estimate` with a `value` and an interval from
    `low` to `high`. Each interval has at least the given confidence, however near 0 or 1 its figure is.
    """
    from symcount._methods import sampling

    start = start_of(game)
    plan = _plan(samples, seed, confidence)
    with _job(engine, start, plan, question="odds") as job:
        figures = sampling.odds(start, plan, job) if start.moves else _finished(start)
    return _tally(start, figures, plan)


def estimate_fill_odds(
    game: Game,
    p: float | Fraction | Decimal = Fraction(1, 2),
    *,
    board: Any = None,
    samples: int = 100_000,
    seed: int | None = None,
    confidence: float = 0.95,
    engine: Engine | None = None,
) -> Fills[Estimate]:
    """Estimates who has a line when a coin fills every empty cell, where `fill_odds` would take too long.

    game: gives the cells, the winning lines and any marks that are already there.
    p: the chance that a cell gets X and not O, from 0 to 1.
    board: a board to fill in place of the game's own, such as "XX./.../...". It may hold any marks, even if
        play cannot reach it.
    samples: how many to draw, at least 10. Four times as many make an interval about half as wide.
    seed: the same `samples` and `seed` give the same figures under any engine. By default a seed is drawn,
        and each `Estimate` reports it.
    confidence: how often an interval should hold the true figure, above 0 and below 1.
    engine: an `Engine`, to set the threads or to limit the time.

    Returns `Fills`, in which each chance is an `Estimate` with a `value` and an interval from `low` to
    `high`. Each interval has at least the given confidence, however near 0 or 1 its figure is.
    """
    from symcount._methods import sampling

    start = start_of_fills(game, board)
    chance = probability(p)
    plan = _plan(samples, seed, confidence)
    with _job(engine, start, plan, question="fills", p=list(map(hex, chance.as_integer_ratio()))) as job:
        overall, rows = sampling.fills(start, chance, plan, job)

    def fills(figures: Iterable[Interval], by_marks: dict[int, Fills[Estimate]]) -> Fills[Estimate]:
        x_only, o_only, both, neither, total = (_estimate(figure, plan) for figure in figures)
        return Fills(x_only=x_only, o_only=o_only, both=both, neither=neither, total=total, by_marks=by_marks)

    return fills(overall, {marks: fills(row, {}) for marks, row in enumerate(rows, start.marks.count("X"))})


def require_known_rules(start: Start) -> None:
    from symcount._methods.sampling import ALLOWS

    ALLOWS.require(start, "sampling")


def checked_seed(seed: object) -> int:
    """The seed that was given, or else a new one."""
    import secrets

    return secrets.randbits(_SEED_BITS) if seed is None else whole_number(seed, "seed")


def _plan(samples: object, seed: object, confidence: Any) -> Plan:
    from symcount._methods.sampling import Plan

    size = whole_number(samples, argument("samples"), least=_FEWEST_SAMPLES)
    if size > _MOST_SAMPLES:
        raise InvalidArgumentError(
            f"{argument('samples')} must be at most {_MOST_SAMPLES:,}, not {brief(size)}"
        )
    is_number = isinstance(confidence, numbers.Real) or (
        isinstance(confidence, Decimal) and confidence.is_finite()
    )
    if not (is_number and 0 < confidence < 1 and 0 < float(confidence) < 1):
        raise InvalidArgumentError(
            f"{argument('confidence')} must be a number above 0 and below 1, such as 0.95, "
            f"not {brief(confidence)}"
        )
    return Plan(size, checked_seed(seed), float(confidence))


def _job(engine: Engine | None, start: Start, plan: Plan, **details: object) -> Job:
    """The confidence is applied after sampling, so it is no part of the job, and a checkpoint serves any."""
    require_known_rules(start)
    engine = engine_or_default(engine)
    return Job(
        engine,
        Deadline(engine.time_limit),
        start,
        method="sampling",
        samples=plan.samples,
        seed=hex(plan.seed),
        **details,
    )


def _finished(start: Start) -> Sequences:
    """The figures of a game that is over: one sequence of no moves, which has chance 1."""
    from symcount._methods.sampling import ONE, ZERO, Sequences

    at_once = [ONE] + [ZERO] * len(start.empty)
    never = [ZERO] * (len(start.empty) + 1)
    by_line = {start.outcome(0, start.ending): ONE} if start.ending else {}
    return Sequences(
        by_line=[by_line, *[{}] * len(start.empty)],
        line_free=never if by_line else at_once,
        reached=at_once,
        wins=by_line,
        total=ONE,
    )


def _tally(start: Start, figures: Sequences, plan: Plan) -> Tally[Estimate]:
    """Files the sampled figures under their outcomes.

    Games that end in a line and games that fill the board without one never have the same outcome. So each
    outcome has one interval, and there is no need to add intervals.
    """
    from symcount._methods.sampling import ZERO

    def tally(
        by_line: dict[Any, Interval], depth: int, total: Interval, by_ply: dict[int, Any]
    ) -> Tally[Estimate]:
        outcomes = by_line | {start.outcome(depth, NO_LINE): figures.line_free[depth]}
        row = Row(*(_estimate(outcomes.get(outcome, ZERO), plan) for outcome in OUTCOMES))
        return Tally(**row._asdict(), total=_estimate(total, plan), by_ply=by_ply)

    rows = enumerate(zip(figures.by_line, figures.reached, strict=True))
    by_ply = {start.ply + depth: tally(by_line, depth, reached, {}) for depth, (by_line, reached) in rows}
    return tally(figures.wins, len(start.empty), figures.total, by_ply)


def _estimate(figure: Interval, plan: Plan) -> Estimate:
    return Estimate(**figure._asdict(), **plan._asdict())
