"""Runs sweeps as two rounds of tasks: first their automata, then their pieces."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from symcount._arithmetic.patterns import Choice, Pattern
from symcount._arithmetic.wide_integers import SPARE_MODULUS, WORD, from_residues, moduli_for
from symcount._errors import NoRoom, TooLargeError
from symcount._methods.frontier import forecast
from symcount._methods.frontier.automata import BOTH, Automaton, Builder, OutOfRoomError, minimal, walk
from symcount._methods.frontier.units import Goal, Total, UnitBoard, Units, best_cut
from symcount._methods.frontier.vectors import Window, add_vectors, lane_masks, rough_paths
from symcount._runtime.job import Job
from symcount._runtime.tasks import Array, Result, StoredArray, Task, load, stop_if_abandoned
from symcount._runtime.vectors import LANES
from symcount._views.wording import size_text

LINE_FREE, JUST_WON, ANYTHING = "free", "won", "any"

Counts = Counter[Total]


class Rule(NamedTuple):
    """What one player's cells must be."""

    kind: str
    player: str


class Sweep(NamedTuple):
    """The boards that one symmetry fixes, on which two players' cells follow two rules."""

    term: int  # the symmetry's place among the terms of Burnside's sum
    board: UnitBoard
    first: Rule
    second: Rule

    @property
    def name(self) -> str:
        return f"{self.term}-{self.board.name}-{''.join(self.first)}-{''.join(self.second)}"


# By term and rule. Their edges are tables, which may be on disk or on a worker.
_Automata = dict[tuple[int, Rule], Automaton]


def run_sweeps(sweeps: Sequence[Sweep], goal: Goal, job: Job) -> dict[Sweep, Counts]:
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
    built = [automata[sweep.term, rule] for rule in (sweep.first, sweep.second)]
    outlines = [(part.levels, part.root) for part in built]
    return Task(
        f"{sweep.name}-{pattern.name}", partial(count_piece, piece, outlines), [part.edges for part in built]
    )


def _build_automata(sweeps: list[Sweep], goal: Goal, job: Job) -> _Automata:
    wanted = {(sweep.term, rule): sweep.board for sweep in sweeps for rule in (sweep.first, sweep.second)}
    results = job.run_within_memory(
        "building automata",
        lambda memory: [
            Task(f"{term}-{board.name}-{''.join(rule)}", partial(_build, board, rule, goal, memory))
            for (term, rule), board in wanted.items()
        ],
        enough=forecast.AUTOMATON_BYTES,
    )
    return {
        key: Automaton(result.table, np.array(result.figures[1:]).reshape(-1, 2), result.figures[0])
        for key, result in zip(wanted, results, strict=True)
    }


def _build(board: UnitBoard, rule: Rule, goal: Goal, memory: int) -> Result:
    lines = _lines(board, rule)
    longest = max(map(len, board.cell_lines[rule.player]), default=0)
    builder = Builder(board.sizes, goal.cap_on_marks(sum(board.sizes), longest), memory)
    try:
        if rule.kind == JUST_WON:
            automaton = builder.just_won(board.breakable_lines(rule.player))
        elif () in lines:  # a line that lacks no cell is already on the board
            automaton = builder.line_free([])._replace(root=0)
        else:
            automaton = builder.line_free(lines)
    except OutOfRoomError as error:
        states = forecast.pairs_of_states(error.widths, error.widths)
        cause = forecast.too_many_states(states, f"one player's automaton alone outgrew {size_text(memory)}")
        is_capped = memory >= forecast.AUTOMATON_BYTES
        raise TooLargeError(
            f"{cause}, the most that it is ever given" if is_capped else NoRoom(cause)
        ) from None
    return Result([automaton.root, *automaton.levels.ravel().tolist()], automaton.edges)


def _lines(board: UnitBoard, rule: Rule) -> list[Units]:
    return [] if rule.kind == ANYTHING else board.lines(rule.player)


# Each unit that is fixed to save memory can triple the time.
_MAX_EXTRA_UNITS = 8


class PatternPiece(NamedTuple):
    sizes: tuple[int, ...]  # of each unit, in cells
    goal: Goal
    pattern: dict[int, Choice]
    checked: bool  # by a spare modulus
    reserve: tuple[int, ...]  # more units to fix, best first, if memory is short
    memory: int


def count_piece(piece: PatternPiece, outlines: list[tuple[Array, int]], *tables: StoredArray) -> Result:
    """A count for each of the goal's totals. Automata come apart, so that their tables can be shared."""
    automata = [Automaton(load(edges), *outline) for edges, outline in zip(tables, outlines, strict=True)]
    return Result(_count_within_memory(piece._replace(reserve=piece.reserve[:_MAX_EXTRA_UNITS]), automata))


def _count_within_memory(piece: PatternPiece, automata: list[Automaton]) -> list[int]:
    try:
        return _count(piece, automata)
    except OutOfRoomError:
        if not piece.reserve:
            room = f"the {size_text(max(piece.memory, 0))} that there is room for"
            raise TooLargeError(NoRoom(f"even the smallest pieces of this sweep outgrow {room}")) from None
    unit, reserve = piece.reserve[0], piece.reserve[1:]
    parts = [
        _count_within_memory(
            piece._replace(pattern=piece.pattern | {unit: choice}, reserve=reserve), automata
        )
        for choice in piece.goal.choices
    ]
    return [sum(counts) for counts in zip(*parts, strict=True)]


def _count(piece: PatternPiece, automata: list[Automaton]) -> list[int]:
    goal, pattern = piece.goal, piece.pattern
    first, second = (
        minimal(automaton, forced={unit: choice[player] for unit, choice in pattern.items()})
        for player, automaton in enumerate(automata)
    )
    if not (first.root and second.root):
        return [0] * len(goal.totals)
    graph, _ = walk(first, second, np.array(goal.choices), BOTH, piece.memory)
    del first, second

    sizes = [size for unit, size in enumerate(piece.sizes) if unit not in pattern]
    given = goal.total(
        *(sum(piece.sizes[unit] * choice[side] for unit, choice in pattern.items()) for side in (0, 1))
    )
    windows = [Window(goal, given, behind, sum(sizes) - behind) for behind in accumulate(sizes, initial=0)]
    sweep = _LevelSweep(graph, windows, sizes, piece)
    places = windows[0].places((marks - given[0], firsts - given[1]) for marks, firsts in goal.totals)
    bound = _bound(graph, goal)
    residues = {}
    for modulus in moduli_for(bound) + [SPARE_MODULUS] * piece.checked:
        vector = sweep.root_vector(modulus)
        residues[modulus] = [0 if place is None else int(vector[place]) for place in places]
    return from_residues(residues, bound)


def _bound(graph: Automaton, goal: Goal) -> int:
    """No count exceeds the number of paths, which is worth finding if it can save a modulus."""
    bound = goal.most_boards(len(graph.levels) - 1)
    if bound < WORD:
        return bound
    last_level = int(graph.levels[-1, 0])
    paths = np.zeros(len(graph.edges))
    paths[last_level:] = 1
    rough_paths(graph.edges, last_level, paths)
    # A few thousand roundings of positive terms are far inside a margin of 0.1%.
    return min(bound, int(paths[1]) * 1001 // 1000) if np.isfinite(paths[1]) else bound


class _LevelSweep:
    """Adds up the vectors from the last level to the root. Two buffers take turns."""

    def __init__(
        self, graph: Automaton, windows: list[Window], sizes: list[int], piece: PatternPiece
    ) -> None:
        self._graph, self._windows = graph, windows
        self._needs = [
            (width + 1) * window.size + 2 * LANES for width, window in zip(graph.widths, windows, strict=True)
        ]
        rooms = [max(self._needs[parity::2], default=0) for parity in (0, 1)]
        recipe_bytes = sum(56 * (window.size // LANES + len(window.rows)) for window in windows)
        if graph.edges.nbytes + 8 * sum(rooms) + recipe_bytes > piece.memory:
            raise OutOfRoomError(graph.widths)
        self._buffers = np.split(np.empty(sum(rooms), np.int64), rooms[:1])  # one may get huge pages
        self._recipes = [
            window.recipe(below, size, piece.goal)
            for (window, below), size in zip(pairwise(windows), sizes, strict=True)
        ]

    def root_vector(self, modulus: int) -> Array:
        windows, levels = self._windows, self._graph.levels.tolist()
        buffers = [
            buffer.view(np.int32 if modulus == SPARE_MODULUS else np.int64) for buffer in self._buffers
        ]
        last = buffers[len(self._recipes) % 2][: self._needs[-1]]
        last[:] = 0
        last[LANES + windows[-1].size : -LANES] = 1  # one way to mark no cells
        for level in reversed(range(len(self._recipes))):
            stop_if_abandoned()
            add_vectors(
                out=buffers[level % 2],
                size=windows[level].size,
                edges=self._graph.edges[slice(*levels[level])],
                below=buffers[1 - level % 2],
                size_below=windows[level + 1].size,
                first_below=levels[level + 1][0],
                recipe=self._recipes[level],
                masks=lane_masks(buffers[0].dtype.str),
                modulus=modulus,
            )
        return buffers[0][LANES + windows[0].size :]
