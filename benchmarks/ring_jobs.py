"""A fixed share of the work on Qubic. No public function does a share, so this looks inside symcount."""

from collections.abc import Iterator
from contextlib import contextmanager

from sides import Job, Timed

import symcount
from symcount import Engine, Game
from symcount._contract.requests import GAMES, Request
from symcount._game import start_of
from symcount._planner.planner import Planner

SHARE = 22  # one task in so many


@contextmanager
def side() -> Iterator[Timed]:
    from symcount._methods.ring import RING, counts  # loads Numba, which other jobs must not hold

    qubic, engine = Game.named("qubic"), Engine("ring", threads=2)
    symcount.count_games(qubic, max_ply=2, engine=engine)
    with Planner(engine).job(RING, Request(GAMES, start_of(qubic), 64)) as job:
        tasks = counts.tasks_of(start_of(qubic), 64, job, lone_lines=False)[SHARE // 2 :: SHARE]
        yield Timed(lambda: len(job.run("", tasks)))


JOBS = [Job(f"Qubic games, {SHARE} times a share of the patterns", side, scale=SHARE, repeats=1)]
