"""Each question as passes over the table."""

import tempfile
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from symcount._arithmetic.burnside import fixed_positions, mean
from symcount._contract.requests import EQUIVALENT_MOVES, LISTING, SYMMETRY, Request
from symcount._contract.rows import Listed, Outcomes, Row, by_outcome, by_value
from symcount._contract.solver import Scores
from symcount._errors import TooLargeError
from symcount._methods.layers import kernels
from symcount._methods.layers.blocks import Block, Weighing, count_classes
from symcount._methods.layers.boards import Finder, Vectors, listed, listing_bytes
from symcount._methods.layers.equivalent import EquivalentMoves
from symcount._methods.layers.forecast import values_need_no_reach, vector_bytes
from symcount._methods.layers.passes import LayerArrays, Passes
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.tasks import Array, load
from symcount._tables.shard_store import ShardStore
from symcount._tables.stores import UNREACHED, Store


def games(request: Request[list[Row]], job: Job) -> list[Row]:
    return _sequences(Passes(request.start, job), request)


def odds(request: Request[list[Row]], job: Job) -> list[Row]:
    weighed = Passes(request.start, job).weigh(request.depth, Weighing(scale=1))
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
    for status in passes.reach(request.depth):
        classes = request.up_to == SYMMETRY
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
    start, classes = request.start, request.up_to == SYMMETRY
    if values_need_no_reach(start) and not any(task.startswith("reach") for task in job.saved_tasks):
        figures = [layer.figures for layer in Passes(start, job).values(classes)][::-1]
    else:
        figures = [layer.figures for layer in _solved(start, job, classes)[2]]
    return by_value(start, figures, request.depth)


def perfect_games(request: Request[list[Row]], job: Job) -> list[Row]:
    passes, _, layers = _solved(request.start, job)
    return _sequences(passes, request, layers)


def _solved(
    start: Start, job: Job, classes: bool = False
) -> tuple[Passes, list[LayerArrays], list[LayerArrays]]:
    """With each layer's statuses, and then its scores."""
    passes = Passes(start, job)
    statuses = list(passes.reach(len(start.empty), keep=True))
    return passes, statuses, passes.scores(statuses, classes)


def _sequences(passes: Passes, request: Request[list[Row]], scores: Sequence[LayerArrays] = ()) -> list[Row]:
    weighing = Weighing(
        orbits=request.up_to == SYMMETRY,
        equivalent=EquivalentMoves(passes.start) if request.up_to == EQUIVALENT_MOVES else None,
        perfect=bool(scores),
    )
    weighed = passes.weigh(request.depth, weighing, scores)
    counts = ([mean(weight, order) for weight in weights] for weights, order in weighed)
    return by_outcome(passes.start, counts, request.depth)


def shard_store(
    passes: Passes, statuses: list[LayerArrays], scores: list[LayerArrays], job: Job
) -> ShardStore:
    layers, classes = [status.layer for status in statuses], []

    def blocks() -> Iterator[Array]:
        for layer, status, score in zip(layers, statuses, scores, strict=True):
            for keys, status_table, score_table in zip(
                layer.blocks, status.arrays, score.arrays, strict=True
            ):
                job.report("gathering the table", layer.depth, len(layers))
                reach = load(status_table)
                classes.append(count_classes(Block(passes.geometry, layer.depth, keys, []), reach))
                yield np.where(reach == kernels.UNREACHED, np.int8(UNREACHED), load(score_table)).ravel()

    size = sum(layer.entries for layer in layers)
    # The statuses and the scores are still held, and a block takes some room to work on.
    entries = _in_memory(blocks(), size) if job.has_room_for(4 * size) else _on_disk(blocks())
    return ShardStore(
        start=passes.start,
        group=passes.geometry.group,
        shards=tuple(len(layer.keys) for layer in layers),
        keys=np.concatenate([layer.keys for layer in layers]),
        scores=entries,
        classes=sum(classes),
    )


def _in_memory(blocks: Iterator[Array], size: int) -> Array:
    entries, done = np.empty(size, np.int8), 0
    for block in blocks:
        entries[done : done + len(block)] = block
        done += len(block)
    return entries


def _on_disk(blocks: Iterator[Array]) -> Array:
    """The file has no name, and lasts as long as its mapping."""
    try:
        with tempfile.TemporaryFile() as file:
            file.writelines(block.data for block in blocks)
            file.flush()
            return np.asarray(np.memmap(file, np.int8, "r"))
    except OSError as error:
        raise TooLargeError(
            f"the table does not fit in memory, nor in {tempfile.gettempdir()} ({error.strerror})",
            "Set TMPDIR to a folder with more room",
        ) from error
