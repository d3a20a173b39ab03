"""Each question, from a trace for each class of patterns on the hub."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from symcount._arithmetic.line_free import games_from, odds_from
from symcount._arithmetic.patterns import FIRST, NOBODY, pattern_classes
from symcount._contract.requests import Request
from symcount._contract.rows import Row, by_outcome, finished
from symcount._errors import self_check
from symcount._methods.ring.blocks import ring_of
from symcount._methods.ring.cube import Cells, cube_of, surplus, symmetries_of
from symcount._methods.ring.trace import Tracer
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.tasks import Array, Result, Task, stop_if_abandoned

_CLASSES_IN_A_TASK = 256


class Hubs(NamedTuple):
    """A row for each class and each number of marks in it, in the order of the classes."""

    classes: Array  # numbered from 0
    open_spokes: Array  # [row, block]: bit 2i + player is set if the player has the hub's half of spoke i
    marks: Array  # [row, player]
    owners: Array  # 1 + the player who has a line within the hub, whose surplus is then in the weight; or 0
    weights: Array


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
    line_free, surpluses, won = figures[: depth + 1], figures[depth + 1 :], [0]
    for t in range(1, depth + 1):
        winning_moves = line_free[t - 1] * (len(start.empty) - t + 1) - line_free[t] * ((t + 1) // 2)
        won.append(winning_moves - surpluses[t])
        self_check(won[t] <= winning_moves <= 4 * won[t], "a won board has from one to four last moves")
    return by_outcome(start, zip(line_free, won, strict=True))


def _summed(start: Start, depth: int, job: Job, lone_lines: bool) -> list[int]:
    results = job.run("tracing the ring", tasks_of(start, depth, job, lone_lines))
    sums = [sum(figures) for figures in zip(*(result.figures for result in results), strict=True)]
    # From the empty board, each pattern was counted both as it is and with the players exchanged.
    return sums if start.ply else [count // 2 for count in sums]


def tasks_of(start: Start, depth: int, job: Job, lone_lines: bool) -> list[Task]:
    hubs = _hubs_of(start, depth, job, lone_lines)
    firsts = np.searchsorted(hubs.classes, range(0, hubs.classes[-1] + 1, _CLASSES_IN_A_TASK))
    parts = {
        f"hubs-{low}-{high}": Hubs(*(column[low:high] for column in hubs))
        for low, high in pairwise([*firsts, len(hubs.classes)])
    }
    return [Task(name, partial(_boards, start, depth, lone_lines, part)) for name, part in parts.items()]


def _boards(start: Start, depth: int, lone_lines: bool, hubs: Hubs) -> Result:
    """At each depth, the line-free boards that have these patterns. With `lone_lines`, there follows the
    surplus of the boards whose only line is the last mover's."""
    totals, exchanged = np.array(start.most_marks[: depth + 1]), not start.ply
    tracer, leads = Tracer(ring_of(start), lone_lines), hubs.marks[:, 0] - hubs.marks[:, 1]
    _, firsts, which = np.unique(hubs.classes, return_index=True, return_inverse=True)
    # Classes that are traced together should want the same leads.
    order = np.lexsort([extreme.reduceat(leads, firsts) for extreme in (np.minimum, np.maximum)])
    batches, lanes = np.divmod(np.argsort(order)[which], tracer.patterns)
    figures, mover = np.zeros((2, depth + 1), object), (np.arange(depth + 1) - 1) % 2
    for batch in range(batches.max() + 1):
        stop_if_abandoned()
        rows = batches == batch
        lane, marks, owners, weights = lanes[rows], hubs.marks[rows], hubs.owners[rows], hubs.weights[rows]
        open_spokes = hubs.open_spokes[firsts[order[batch * tracer.patterns :][: tracer.patterns]]]
        most = depth - marks.sum(axis=1).min()
        tracer.trace(open_spokes, most, -leads[rows].max() - exchanged, 1 - leads[rows].min())
        for swap in range(1 + exchanged):
            in_ring = totals[:, [swap, 1 - swap]] - marks[:, None]
            figures[0] += tracer.weighed(lane, in_ring, weights * (owners == 0))
            for owner in (1, 2) if lone_lines else ():
                lone = tracer.weighed(lane + owner * tracer.patterns, in_ring, weights * (owners == 0))
                lone += tracer.weighed(lane, in_ring, weights * (owners == owner))
                figures[1] += np.where(mover ^ swap == owner - 1, lone, 0)
    return Result(figures[: 1 + lone_lines].ravel().tolist())


def _hubs_of(start: Start, depth: int, job: Job, lone_lines: bool) -> Hubs:
    """The patterns on the hub, in classes. A pattern is two sets of empty cells, the next player's first."""
    cube, group = cube_of(start.rules.lines), symmetries_of(start)
    free = [cell for cell in cube.hub if cell in start.empty]

    def halves(player: int, sets: Array, lines: Sequence[Cells]) -> list[Array]:
        """For each line, which of the sets give the player all its cells in the hub."""
        parts = [[cell for cell in line if cell in cube.hub] for line in lines]
        needs = [sum(1 << free.index(cell) for cell in part if cell in free) for part in parts]
        blocked = [any(start.marks[cell] == start.sides[1 - player] for cell in part) for part in parts]
        return [(sets & need == need) & (not lost) for need, lost in zip(needs, blocked, strict=True)]

    # Tables over every set of free cells: its lines, and which of its marks matter to the ring.
    sets, spokes = np.arange(1 << len(free)), [line for own in cube.spokes for line in own]
    needs = [sum(1 << free.index(cell) for cell in line if cell in free) for line in spokes]
    in_hub = [np.array(halves(player, sets, cube.hub_lines)) for player in (0, 1)]
    lines = [complete.sum(axis=0) for complete in in_hub]
    surpluses = [[surplus(start, line) for line in cube.hub_lines] @ complete for complete in in_hub]
    few = np.bitwise_count(sets) <= (depth + 1) // 2
    active = [
        np.bitwise_or.reduce(
            [has * need for has, need in zip(halves(player, sets, spokes), needs, strict=True)]
        )
        for player in (0, 1)
    ]

    rows: list[Array] = []
    for pattern in pattern_classes(free, (FIRST, NOBODY), group, swappable=False):
        first = sum(1 << place for place, cell in enumerate(free) if pattern.marks[cell] == FIRST)
        job.report("sorting patterns", len(rows), None)
        if few[first] and lines[0][first] <= lone_lines:
            second = np.flatnonzero((sets & first == 0) & few & (lines[1] <= lone_lines - lines[0][first]))
            owner = lines[0][first] + 2 * lines[1][second]
            weight = pattern.weight * np.where(owner, surpluses[0][first] + surpluses[1][second], 1)
            columns = active[0][first], active[1][second], first.bit_count(), np.bitwise_count(second)
            rows.append(np.array(np.broadcast_arrays(*columns, owner, weight), np.uint16))
    firsts, seconds, a, b, owners, weights = np.concatenate(rows, axis=1).astype(np.int64)

    # A class is known by its least key. From the empty board, the players may also change places.
    sides = [(firsts, seconds, a << 8 | b << 2 | owners)]
    sides += [] if start.ply else [(seconds, firsts, b << 8 | a << 2 | -owners % 3)]
    least = np.full_like(firsts, 1 << 62)
    for done, g in enumerate(group):
        job.report("sorting patterns", done, len(group))
        image = sum(((sets >> place & 1) << free.index(g[cell]) for place, cell in enumerate(free)), 0 * sets)
        for one, other, marks in sides:
            np.minimum(least, image[one] << 32 | image[other] << 16 | marks, out=least)
    keys, places = np.unique(least, return_inverse=True)
    totals = np.zeros_like(keys)
    np.add.at(totals, places, weights)

    owned = keys >> 32, keys >> 16 & 0xFFFF
    open_spokes = [
        sum(
            has << 2 * i + player
            for player in (0, 1)
            for i, has in enumerate(halves(player, owned[player], own))
        )
        for own in cube.spokes
    ]
    return Hubs(
        classes=np.unique(keys >> 16, return_inverse=True)[1],
        open_spokes=np.array(open_spokes, np.int32).T.copy(),
        marks=np.array([keys >> 8 & 0xFF, keys >> 2 & 0x3F]).T,
        owners=keys & 3,
        weights=totals,
    )
