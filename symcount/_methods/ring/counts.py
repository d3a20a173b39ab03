"""Answers each question from a trace for each class of patterns on the hub."""

from functools import partial
from itertools import pairwise

import numpy as np

from symcount._arithmetic.line_free import games_from, odds_from
from symcount._contract.requests import Request
from symcount._contract.rows import Row, by_outcome, finished
from symcount._errors import self_check
from symcount._methods.ring.blocks import ring_of
from symcount._methods.ring.hubs import Hubs, hubs_of
from symcount._methods.ring.trace import Tracer
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.tasks import Result, Task, stop_if_abandoned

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
    totals = np.array(start.most_marks[: depth + 1])  # [depth, player]
    last_mover = (np.arange(depth + 1) - 1) % 2
    exchanges = (0,) if start.ply else (0, 1)
    tracer = Tracer(ring_of(start), lone_lines)

    # The classes are traced in batches, and each has one lane of the kernels' vectors. A batch is quickest if
    # the first player's lead in marks is much the same in all its patterns, since it then needs few leads in
    # the ring. So the classes are sorted by their greatest lead and their least.
    leads = hubs.marks[:, 0] - hubs.marks[:, 1]
    _, first_rows, class_of_row = np.unique(hubs.classes, return_index=True, return_inverse=True)
    order = np.lexsort([np.minimum.reduceat(leads, first_rows), np.maximum.reduceat(leads, first_rows)])
    batch_of_row, lane_of_row = np.divmod(np.argsort(order)[class_of_row], tracer.patterns)

    line_free, surplus = np.zeros((2, depth + 1), object)
    for batch in range(batch_of_row.max() + 1):
        stop_if_abandoned()
        rows = batch_of_row == batch
        lanes = lane_of_row[rows]
        marks, owners, weights = hubs.marks[rows], hubs.owners[rows], hubs.weights[rows]
        classes = order[batch * tracer.patterns :][: tracer.patterns]
        # On the whole board the lead is 0 or 1, or -1 with the players exchanged.
        tracer.trace(
            hubs.open_spokes[first_rows[classes]],
            most=depth - marks.sum(axis=1).min(),
            least_lead=-max(exchanges) - leads[rows].max(),
            most_lead=1 - leads[rows].min(),
        )
        # At each depth, the ring has the marks that the hub does not. Read off the fillings with so many.
        without_line = weights * (owners == 0)
        for exchange in exchanges:
            in_ring = totals[:, [exchange, 1 - exchange]] - marks[:, None]
            line_free += tracer.weighed(lanes, in_ring, without_line)
            # A lone line is either in the trace, as the coefficient of its owner's ε, or wholly in the hub.
            for owner in (1, 2) if lone_lines else ():
                line_outside_hub = tracer.weighed(lanes + owner * tracer.patterns, in_ring, without_line)
                line_in_hub = tracer.weighed(lanes, in_ring, weights * (owners == owner))
                surplus += np.where((last_mover ^ exchange) == owner - 1, line_outside_hub + line_in_hub, 0)
    return Result([*line_free, *surplus] if lone_lines else list(line_free))
