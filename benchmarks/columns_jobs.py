"""A fixed share of the work on Connect Four. No public function does a share, so this looks inside symcount.

    python benchmarks/columns_jobs.py --beside DIR    in turns with the checkout in DIR

`run.py --beside` times only the jobs that both checkouts have, so this file can compare its own. Both
checkouts must cut the count into the same tasks, and give the same results for them.
"""

import hashlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from sides import Job, Timed

import symcount
from symcount import Engine, Game
from symcount._runtime.job import Job as RuntimeJob
from symcount._runtime.tasks import Task

SHARE = 11  # one task in so many
QUESTIONS = {"games": symcount.count_games, "positions": symcount.count_positions}


class _TasksFoundError(Exception):
    """Stops a count before its first task."""


@cache
def connect_four_tasks(counted: str) -> tuple[RuntimeJob, list[Task]]:
    """The largest come first."""
    stop = patch.object(RuntimeJob, "run", autospec=True, side_effect=_TasksFoundError)
    with stop as run, suppress(_TasksFoundError):
        QUESTIONS[counted](Game.named("connect-four"), engine=Engine("columns", threads=2))
    job, _, tasks = run.call_args.args
    return job, tasks


@contextmanager
def side(counted: str) -> Iterator[Timed]:
    job, tasks = connect_four_tasks(counted)
    tasks[-1].call()  # to load the kernels

    def digest_of_results() -> str:
        results = job.run("", tasks[SHARE // 2 :: SHARE])
        return hashlib.sha256(repr([result.figures for result in results]).encode()).hexdigest()

    yield Timed(digest_of_results)


JOBS = [
    Job(
        f"Connect Four {counted}, {SHARE} times a share of the pieces",
        partial(side, counted),
        scale=SHARE,
        repeats=1,
        on_request=True,
    )
    for counted in QUESTIONS
]


def _measured_in(checkout: Path, counted: str) -> Any:
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    return json.loads(subprocess.check_output([sys.executable, __file__, "--here", counted], env=environment))


def beside(other: Path) -> None:
    print("| Share of Connect Four | Seconds | Theirs | Ratio |\n|---|--:|--:|--:|")
    for counted in QUESTIONS:
        checkouts = Path(__file__).resolve().parents[1], other
        (own, answer), (theirs, their_answer) = (_measured_in(each, counted) for each in checkouts)
        if answer != their_answer:
            raise SystemExit(f"the two checkouts give different results for the {counted}")
        print(f"| {counted} | {own:.3g} | {theirs:.3g} | {theirs / own:.2f}× as fast |", flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "--here":
        with side(sys.argv[2]) as timed:
            began = time.perf_counter()
            digest = timed.call()
        print(json.dumps([time.perf_counter() - began, digest]))
    else:
        beside(Path(sys.argv[2]).resolve())
