"""Answers each question by passes over the table."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from symcount._arithmetic.burnside import fixed_positions, mean
from symcount._contract.requests import EQUIVALENT_MOVES, LISTING, SYMMETRY, Request
from symcount._contract.rows import Listed, Outcomes, Row, by_outcome, by_value
from symcount._contract.solver import Scores
from symcount._methods.layers.blocks import Weighing
from symcount._methods.layers.boards import Finder, Vectors, listed, listing_bytes
from symcount._methods.layers.equivalent import EquivalentMoves
from symcount._methods.layers.forecast import values_need_no_reach, vector_bytes
from symcount._methods.layers.passes import LayerArrays, Passes
from symcount._methods.layers.store import shard_store
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._tables.stores import Store


def games(request: Request[list[Row]], job: Job) -> list[Row]:
    return _sequences(Passes(request.start, job), request)


def odds(request: Request[list[Row]], job: Job) -> list[Row]:
    weighed = Passes(request.start, job).weigh(request.depth, Weighing(odds_scale=1))
    chances = ([Fraction(weight, denominator) for weight in weights] for weights, denominator in weighed)
    return by_outcome(request.start, chances, request.depth)


def positions(request: Request[list[Row]], job: Job) -> list[Row]:
    _, start, depth, up_to = request
    if start.fixed_by:
        return fixed_positions(request, listing(Request(LISTING, start, depth, SYMMETRY), job))
    statuses = Passes(start, job).reach(depth, classes=up_to == SYMMETRY)
    return by_outcome(start, (status.figures for status in statuses), depth)


def listing(request: Request[Iterator[Listed]], job: Job) -> Iterator[Listed]:
    passes = Passes(request.start, job)
    classes = request.up_to == SYMMETRY
    for status in passes.reach(request.depth):
        passes.budget.admit_listing(status.layer, listing_bytes(request.start, classes))
        yield from listed(request.start, passes.geometry, status, classes)


def outcomes(request: Request[Outcomes], job: Job) -> Outcomes:
    passes = Passes(request.start, job, vector_bytes(request.start, request.depth // 2))
    statuses = list(passes.reach(request.depth, classes=True, keep=True))
    return Vectors(passes, statuses, passes.vectors(statuses), job.memory)


def scores(start: Start, job: Job) -> Scores:
    finder = Finder(*_solved(start, job))
    return lambda marks: None if (entry := finder.entry(marks)) is None else int(entry)


def store(request: Request[Store], job: Job) -> Store:
    return shard_store(*_solved(request.start, job), job)


def values(request: Request[list[Row]], job: Job) -> list[Row]:
    start = request.start
    classes = request.up_to == SYMMETRY
    # A checkpoint that began with the pass `reach` goes on that way, so that its tasks are not wasted.
    has_saved_reach = any(task.startswith("reach") for task in job.saved_tasks)
    if values_need_no_reach(start) and not has_saved_reach:
        figures = [layer.figures for layer in Passes(start, job).values(classes)][::-1]
    else:
        _, _, layers = _solved(start, job, classes)
        figures = [layer.figures for layer in layers]
    return by_value(start, figures, request.depth)


def perfect_games(request: Request[list[Row]], job: Job) -> list[Row]:
    passes, _, layers = _solved(request.start, job)
    return _sequences(passes, request, layers)


def _solved(
    start: Start, job: Job, classes: bool = False
) -> tuple[Passes, list[LayerArrays], list[LayerArrays]]:
    """Returns the passes, each layer's statuses, and each layer's scores."""
    passes = Passes(start, job)
    statuses = list(passes.reach(len(start.empty), keep=True))
    return passes, statuses, passes.scores(statuses, classes)


def _sequences(passes: Passes, request: Request[list[Row]], scores: Sequence[LayerArrays] = ()) -> list[Row]:
    """Counts the games. With `scores`, only the perfect ones."""
    weighing = Weighing(
        orbits=request.up_to == SYMMETRY,
        equivalent=EquivalentMoves(passes.start) if request.up_to == EQUIVALENT_MOVES else None,
        perfect=bool(scores),
    )
    weighed = passes.weigh(request.depth, weighing, scores)
    counts = ([mean(weight, order) for weight in weights] for weights, order in weighed)
    return by_outcome(passes.start, counts, request.depth)
