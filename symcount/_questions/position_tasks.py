"""Solves many positions, each as a task of its own, which a checkpoint can keep and a cluster can run."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from symcount._planner.engine import Engine
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.tasks import Result, Task

Figures = Sequence[int]  # what a checkpoint keeps of one position

_POSITIONS_FOR_A_CORE = 32  # that go to a cluster at once


def engine_for_one_task(engine: Engine, job: Job) -> Engine:
    """The job reports the progress and keeps the checkpoint. On a cluster, a task has one thread."""
    alone = replace(engine, progress=None, checkpoint=None, cluster=None, table=None)
    return replace(alone, threads=1, memory_limit=job.task_memory) if engine.cluster else alone


def rounds(job: Job, first: int, last: int) -> Iterator[slice]:
    """The positions to run together: one at a time here, or enough to keep a cluster busy."""
    step = _POSITIONS_FOR_A_CORE * job.cores if job.engine.cluster else 1
    return (slice(at, at + step) for at in range(first, last, step))


def figures_of(
    job: Job,
    stage: str,
    positions: Sequence[Start],
    solve: Callable[[Start], Figures],
    text_of: Callable[[Start], str],
) -> list[Figures]:
    """Runs one round. A checkpoint files each position under its `text_of`, which must never change."""
    tasks = [
        Task(hashlib.sha256(text_of(position).encode()).hexdigest(), partial(_result, solve, position))
        for position in positions
    ]
    return [result.figures for result in job.run_in_turn(stage, tasks)]


def _result(solve: Callable[[Start], Figures], position: Start) -> Result:
    return Result(solve(position))
