"""A fixed share of the work on Qubic. No public function does a share, so this looks inside symcount."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from sides import Job, Timed

import symcount
from symcount import Engine, Game
from symcount._contract.requests import GAMES, Request
from symcount._game import start_of
from symcount._methods.ring import RING
from symcount._planner.planner import Planner
from symcount._runtime.job import Job as RuntimeJob
from symcount._runtime.tasks import Task

SHARE = 22  # one task in so many
QUBIC, ENGINE = Game.named("qubic"), Engine("ring", threads=2)


def _job() -> RuntimeJob:
    return Planner(ENGINE).job(RING, Request(GAMES, start_of(QUBIC), 64))


@cache
def qubic_tasks() -> list[Task]:
    """All those of the games."""
    from symcount._methods.ring import counts  # loads Numba, which other jobs must not hold

    with _job() as job:
        return counts.tasks_of(start_of(QUBIC), 64, job, lone_lines=False)


@contextmanager
def side() -> Iterator[Timed]:
    symcount.count_games(QUBIC, max_ply=2, engine=ENGINE)
    tasks = qubic_tasks()[SHARE // 2 :: SHARE]
    with _job() as job:
        yield Timed(lambda: len(job.run("", tasks)))


JOBS = [Job(f"Qubic games, {SHARE} times a share of the patterns", side, scale=SHARE, repeats=1)]
