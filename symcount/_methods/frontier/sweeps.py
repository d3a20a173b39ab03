"""Runs sweeps as two batches of tasks: first their automata, and then their pieces. Checkpoints are filed
under the names of those tasks, so the names must not change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from symcount._arithmetic.patterns import Pattern
from symcount._arithmetic.wide_integers import WORD
from symcount._errors import NoRoom, TooLargeError
from symcount._methods.frontier import forecast
from symcount._methods.frontier.automata import Builder
from symcount._methods.frontier.graphs import Automaton, OutOfRoomError
from symcount._methods.frontier.pieces import PatternPiece, count_piece
from symcount._methods.frontier.units import Goal, Total, UnitBoard, Units, best_cut
from symcount._runtime.job import Job
from symcount._runtime.tasks import Result, Task
from symcount._views.wording import size_text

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


# The automaton for each term of Burnside's sum and each condition. Its edges are a task's table, which may be
# on disk or on a worker.
_Automata = dict[tuple[int, Condition], Automaton]


def run_sweeps(sweeps: Sequence[Sweep], goal: Goal, job: Job) -> dict[Sweep, Counts]:
    """Each sweep's boards, by their total."""
    sweeps = list(dict.fromkeys(sweeps))
    automata = _build_automata(sweeps, goal, job)
    states = {}
    for sweep in sweeps:
        first, second = automata[sweep.term, sweep.first], automata[sweep.term, sweep.second]
        states[sweep] = forecast.pairs_of_states(first.widths, second.widths)
        if refusal := forecast.too_many_additions(states[sweep], len(sweep.board.units), goal, job.cores):
            raise TooLargeError(refusal)

    pieces = [
        (sweep, pattern)
        for sweep in sorted(sweeps, key=states.__getitem__, reverse=True)
        for pattern in best_cut(sweep.board, goal, sweep.first == sweep.second, states[sweep])
    ]
    results = job.run_within_memory(
        "sweeping",
        lambda memory: [_task(sweep, pattern, automata, goal, memory) for sweep, pattern in pieces],
        held=8 * sum(sum(automaton.widths) for automaton in automata.values()),
    )
    counts = {sweep: Counts() for sweep in sweeps}
    for (sweep, pattern), result in zip(pieces, results, strict=True):
        for total, count in zip(goal.totals, result.figures, strict=True):
            counts[sweep][total] += pattern.weight * count
            counts[sweep][goal.exchanged(total)] += pattern.swapped_weight * count
    return counts


def _task(sweep: Sweep, pattern: Pattern, automata: _Automata, goal: Goal, memory: int) -> Task:
    board = sweep.board
    piece = PatternPiece(
        sizes=board.sizes,
        goal=goal,
        pattern=pattern.marks,
        checked=goal.most_boards(len(board.units)) >= WORD,
        reserve=board.busiest[len(pattern.marks) :],
        memory=memory,
    )
    built = [automata[sweep.term, condition] for condition in (sweep.first, sweep.second)]
    levels_and_roots = [(part.levels, part.root) for part in built]
    return Task(
        f"{sweep.name}-{pattern.name}",
        partial(count_piece, piece, levels_and_roots),
        [part.edges for part in built],
    )


def _build_automata(sweeps: list[Sweep], goal: Goal, job: Job) -> _Automata:
    wanted = {
        (sweep.term, condition): sweep.board for sweep in sweeps for condition in (sweep.first, sweep.second)
    }
    results = job.run_within_memory(
        "building automata",
        lambda memory: [
            Task(f"{term}-{board.name}-{''.join(condition)}", partial(_build, board, condition, goal, memory))
            for (term, condition), board in wanted.items()
        ],
        enough=forecast.AUTOMATON_BYTES,
    )
    return {
        key: Automaton(result.table, np.array(result.figures[1:]).reshape(-1, 2), result.figures[0])
        for key, result in zip(wanted, results, strict=True)
    }


def _build(board: UnitBoard, condition: Condition, goal: Goal, memory: int) -> Result:
    """The figures are the automaton's root and levels, and the table is its edges."""
    lines = _lines(board, condition)
    longest = max(map(len, board.cell_lines[condition.player]), default=0)
    builder = Builder(board.sizes, goal.cap_on_marks(sum(board.sizes), longest), memory)
    try:
        if condition.kind == JUST_WON:
            automaton = builder.just_won(board.breakable_lines(condition.player))
        elif () in lines:  # a line with no empty cell is on the board already, so reject everything
            automaton = builder.line_free([])._replace(root=0)
        else:
            automaton = builder.line_free(lines)
    except OutOfRoomError as error:
        states = forecast.pairs_of_states(error.widths, error.widths)
        cause = forecast.too_many_states(states, f"one player's automaton alone outgrew {size_text(memory)}")
        if memory >= forecast.AUTOMATON_BYTES:
            raise TooLargeError(f"{cause}, the most that it is ever given") from None
        raise TooLargeError(NoRoom(cause)) from None
    return Result([automaton.root, *automaton.levels.ravel().tolist()], automaton.edges)


def _lines(board: UnitBoard, condition: Condition) -> list[Units]:
    return [] if condition.kind == ANYTHING else board.lines(condition.player)
