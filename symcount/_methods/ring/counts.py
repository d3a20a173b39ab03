"""Answers each question from a trace for each class of patterns on the hub."""

from functools import partial
from itertools import pairwise

import numpy as np

from symcount._arithmetic.line_free import games_from, odds_from
from symcount._contract.requests import Request
from symcount._contract.rows import Row, by_outcome, finished
from symcount._errors import self_check
from symcount._methods.ring.blocks import ring_of
from symcount._methods.ring.boards import Boards
from symcount._methods.ring.cube import cube_of
from symcount._methods.ring.hubs import Hubs, hubs_of
from symcount._methods.ring.polynomials import LANES
from symcount._methods.ring.trace import Tracer
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.tasks import Array, Result, Task, stop_if_abandoned

# A task is named by its rows. With another number here, the tasks in older checkpoints would go unused.
_CLASSES_IN_A_TASK = 256


def games(request: Request[list[Row]], job: Job) -> list[Row]:
    start, depth = request.start, request.depth
    if start.ending:
        return finished(start, depth)
    return games_from(start, _summed(start, depth, job, lone_lines=False), len(start.empty))


def odds(request: Request[list[Row]], job: Job) -> list[Row]:
    return odds_from(request.start, games(request, job))


def positions(request: Request[list[Row]], job: Job) -> list[Row]:
    start, depth = request.start, request.depth
    if start.ending:
        return finished(start, depth)
    figures = _summed(start, depth, job, lone_lines=True)
    line_free, surpluses = figures[: depth + 1], figures[depth + 1 :]
    won = [0]
    for t in range(1, depth + 1):
        # All moves from line-free boards, less those to line-free boards: one for each of the mover's marks.
        empty_cells, movers_marks = len(start.empty) - t + 1, (t + 1) // 2
        winning_moves = line_free[t - 1] * empty_cells - line_free[t] * movers_marks
        won.append(winning_moves - surpluses[t])
        self_check(won[t] <= winning_moves <= 4 * won[t], "a won board has from one to four last moves")
    return by_outcome(start, zip(line_free, won, strict=True))


def _summed(start: Start, depth: int, job: Job, lone_lines: bool) -> list[int]:
    results = job.run("tracing the ring", tasks_of(start, depth, job, lone_lines))
    sums = [sum(figures) for figures in zip(*(result.figures for result in results), strict=True)]
    # From the empty board, each pattern was counted both as it is and with the players exchanged.
    return sums if start.ply else [count // 2 for count in sums]


def tasks_of(start: Start, depth: int, job: Job, lone_lines: bool) -> list[Task]:
    """Checkpoints are filed under the names of these tasks, which are ranges of the rows of `Hubs`."""
    hubs = hubs_of(start, depth, job, lone_lines)
    firsts = np.searchsorted(hubs.classes, range(0, hubs.classes[-1] + 1, _CLASSES_IN_A_TASK))
    parts = {
        f"hubs-{low}-{high}": Hubs(*(column[low:high] for column in hubs))
        for low, high in pairwise([*firsts, len(hubs.classes)])
    }
    return [Task(name, partial(_boards, start, depth, lone_lines, part)) for name, part in parts.items()]


def _boards(start: Start, depth: int, lone_lines: bool, hubs: Hubs) -> Result:
    """At each depth, the line-free boards that have these patterns. With `lone_lines`, there follows at each
    depth the surplus of the boards whose only line is the last mover's."""
    traces = _traces(start, depth, lone_lines, hubs)
    trace_of_row = hubs.classes - hubs.classes[0]
    ring_cells = sum(cell not in cube_of(start.rules.lines).hub for cell in start.empty)

    def boards(*kinds: tuple[int, int]) -> Array:
        """[first player's marks, second's]. A kind is an owner in `hubs`, and a part of the traces."""
        weighed = Boards(ring_cells, most_marks=(depth + 1) // 2)
        for owner, part in kinds:
            rows = hubs.owners == owner
            weighed.add(traces[trace_of_row[rows], part], hubs.marks[rows], hubs.weights[rows])
        return weighed.counts()

    # From the empty board, each pattern also stands for the one with the players exchanged.
    firsts, seconds = np.array(start.most_marks[: depth + 1]).T
    line_free = boards((0, 0))
    if not start.ply:
        line_free = line_free + line_free.T
    figures = list(line_free[firsts, seconds])
    if lone_lines:
        # A lone line is either in the trace, as the coefficient of its owner's ε, or wholly in the hub.
        by_owner = np.array([boards((0, owner), (owner, 0)) for owner in (1, 2)])
        if not start.ply:
            by_owner = by_owner + by_owner[::-1].transpose(0, 2, 1)
        last_movers = (np.arange(depth + 1) - 1) % 2
        figures += list(by_owner[last_movers, firsts, seconds])
    return Result(figures)


def _traces(start: Start, depth: int, lone_lines: bool, hubs: Hubs) -> Array:
    """[class, part, power of x, power of y]. The classes are traced in batches, with a lane of the kernels'
    vectors for each. Neighbours have much the same spokes open, and so much the same monomials."""
    tracer = Tracer(ring_of(start), lone_lines)
    first_rows = np.flatnonzero(np.diff(hubs.classes, prepend=-1))
    marks_in_ring = depth - np.minimum.reduceat(hubs.marks.sum(axis=1), first_rows)
    powers = slice((depth + 1) // 2 + 1)  # that one player's marks can reach
    found = []
    for first in range(0, len(first_rows), LANES):
        stop_if_abandoned()
        batch = slice(first, first + LANES)
        traces = tracer.trace(hubs.open_spokes[first_rows[batch]], most=marks_in_ring[batch].max())
        found.append(traces[:, :, powers, powers].copy())
    return np.concatenate(found)
