"""Runs sweeps, with a task for each piece. Checkpoints are filed under the names of those tasks, so the names
must not change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from symcount._arithmetic.patterns import Pattern, cells_named
from symcount._methods.frontier import forecast
from symcount._methods.frontier.pieces import PatternPiece, Side, count_piece
from symcount._methods.frontier.units import Goal, Total, UnitBoard, best_cut, cut_on
from symcount._runtime.job import Job
from symcount._runtime.tasks import Task

# The kinds of condition.
LINE_FREE = "free"
JUST_WON = "won"  # the cells hold a line, but none once some one cell is dropped
ANYTHING = "any"

Counts = Counter[Total]


class Condition(NamedTuple):
    """What one player's cells must be."""

    kind: str
    player: str


class Sweep(NamedTuple):
    """The boards that one symmetry fixes, on which the cells of two sides meet two conditions."""

    term: int  # the symmetry's place among the terms of Burnside's sum
    board: UnitBoard
    first: Condition
    second: Condition

    @property
    def name(self) -> str:
        return f"{self.term}-{self.board.name}-{''.join(self.first)}-{''.join(self.second)}"


def run_sweeps(sweeps: Sequence[Sweep], goal: Goal, job: Job) -> dict[Sweep, Counts]:
    """Each sweep's boards, by their total."""
    sides = {
        sweep: (_side(sweep.board, sweep.first, goal), _side(sweep.board, sweep.second, goal))
        for sweep in sweeps
    }
    states = {sweep: _states(sweep, *sides[sweep], goal) for sweep in sides}
    saved_tasks = job.saved_tasks
    cuts = {
        sweep: _cut(sweep, goal, states[sweep], saved_tasks)
        for sweep in sorted(sides, key=states.__getitem__, reverse=True)
    }
    pieces = [(sweep, pattern) for sweep, cut in cuts.items() for pattern in cut]

    def task(sweep: Sweep, pattern: Pattern, memory: int) -> Task:
        piece = PatternPiece(
            sizes=sweep.board.sizes,
            sides=sides[sweep],
            goal=goal,
            pattern=pattern.marks,
            order=[unit for unit in sweep.board.first_order if unit not in pattern.marks],
            memory=memory,
            pieces_in_sweep=len(cuts[sweep]),
            cores=job.cores,
        )
        return Task(f"{sweep.name}-{pattern.name}", partial(count_piece, piece))

    results = job.run_within_memory("sweeping", lambda memory: [task(*piece, memory) for piece in pieces])
    counts = {sweep: Counts() for sweep in sweeps}
    for (sweep, pattern), result in zip(pieces, results, strict=True):
        for total, count in zip(goal.totals, result.figures, strict=True):
            counts[sweep][total] += pattern.weight * count
            counts[sweep][goal.exchanged(total)] += pattern.swapped_weight * count
    return counts


def _side(board: UnitBoard, condition: Condition, goal: Goal) -> Side:
    longest = max(map(len, board.cell_lines[condition.player]), default=0)
    return Side(
        lines=[] if condition.kind == ANYTHING else board.lines(condition.player),
        just_won=board.breakable_lines(condition.player) if condition.kind == JUST_WON else None,
        max_marks=goal.cap_on_marks(sum(board.sizes), longest),
    )


def _states(sweep: Sweep, first: Side, second: Side, goal: Goal) -> int:
    """A forecast of the work that a cut would share out."""
    if first.max_marks is not None:  # the automata are then most of the work, and each piece would repeat it
        return 0
    of_one_player, pairs = forecast.widths(
        max(first.lines, second.lines, key=len), len(sweep.board.units), goal
    )
    return sum(pairs if first.lines and second.lines else of_one_player)


def _cut(sweep: Sweep, goal: Goal, states: int, saved_tasks: list[str]) -> list[Pattern]:
    """A sweep that a checkpoint has begun keeps its cut, so that the finished pieces are used."""
    swappable = sweep.first == sweep.second
    for task in saved_tasks:
        name, _, pattern_name = task.rpartition("-")
        if name == sweep.name:
            return cut_on(cells_named(pattern_name), sweep.board, goal, swappable)
    return best_cut(sweep.board, goal, swappable, states)
