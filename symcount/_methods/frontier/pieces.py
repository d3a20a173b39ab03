"""Counts the boards of one piece of a sweep.

A piece's *pattern* says who has each of a few units. The count fixes that pattern in both automata, takes
their product, and adds up the paths from the last level back to the root. A count can outgrow a word, so this
is done modulo as many moduli as a bound on the counts calls for, and the Chinese remainder theorem joins the
results.
"""

from __future__ import annotations

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from symcount._arithmetic.patterns import FIRST, SECOND, Choice
from symcount._arithmetic.wide_integers import SPARE_MODULUS, WORD, from_residues, moduli_for
from symcount._errors import NoRoom, TooLargeError
from symcount._methods.frontier.graphs import BOTH, Automaton, OutOfRoomError, minimal, product
from symcount._methods.frontier.units import Goal
from symcount._methods.frontier.vectors import RECIPE_COLUMNS, Window, add_vectors, lane_masks, rough_paths
from symcount._runtime.tasks import Array, Result, StoredArray, load, stop_if_abandoned
from symcount._runtime.vectors import LANES
from symcount._views.wording import size_text

# Each unit that is fixed to save memory can triple the time.
_MAX_EXTRA_UNITS = 8


class PatternPiece(NamedTuple):
    sizes: tuple[int, ...]  # of each unit, in cells
    goal: Goal
    pattern: dict[int, Choice]  # who has each of the fixed units
    checked: bool  # whether to count once more with a spare modulus, as a self-check
    reserve: tuple[int, ...]  # more units to fix, best first, if memory is short
    memory: int


def count_piece(
    piece: PatternPiece, levels_and_roots: list[tuple[Array, int]], *tables: StoredArray
) -> Result:
    """A count for each of the goal's totals. The automata's edges come as `tables`, which tasks can share."""
    automata = [Automaton(load(edges), *rest) for edges, rest in zip(tables, levels_and_roots, strict=True)]
    return Result(_count_within_memory(piece._replace(reserve=piece.reserve[:_MAX_EXTRA_UNITS]), automata))


def _count_within_memory(piece: PatternPiece, automata: list[Automaton]) -> list[int]:
    """A piece that does not fit is cut further, on the next unit of its reserve."""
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
    graph, _ = product(first, second, np.array(goal.choices), BOTH, piece.memory)
    del first, second

    sizes = [size for unit, size in enumerate(piece.sizes) if unit not in pattern]
    fixed_firsts = sum(piece.sizes[unit] for unit, choice in pattern.items() if choice == FIRST)
    fixed_seconds = sum(piece.sizes[unit] for unit, choice in pattern.items() if choice == SECOND)
    given = goal.total(fixed_firsts, fixed_seconds)
    windows = [Window(goal, given, behind, sum(sizes) - behind) for behind in accumulate(sizes, initial=0)]
    sweep = _LevelSweep(graph, windows, sizes, piece)
    places = windows[0].places((marks - given[0], firsts - given[1]) for marks, firsts in goal.totals)
    bound = _bound(graph, goal)
    moduli = [*moduli_for(bound), SPARE_MODULUS] if piece.checked else moduli_for(bound)
    residues = {}
    for modulus in moduli:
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
    """Adds up the vectors from the last level to the root. One buffer holds the even levels, and another the
    odd ones."""

    def __init__(
        self, graph: Automaton, windows: list[Window], sizes: list[int], piece: PatternPiece
    ) -> None:
        self._graph = graph
        self._windows = windows
        # A level has a vector for each state and one for the dead end, between two margins.
        self._level_sizes = [
            (width + 1) * window.size + 2 * LANES for width, window in zip(graph.widths, windows, strict=True)
        ]
        buffer_sizes = [max(self._level_sizes[parity::2], default=0) for parity in (0, 1)]
        recipe_bytes = sum(
            8 * RECIPE_COLUMNS * (window.size // LANES + len(window.rows)) for window in windows
        )
        if graph.edges.nbytes + 8 * sum(buffer_sizes) + recipe_bytes > piece.memory:
            raise OutOfRoomError(graph.widths)
        # They are one allocation, which is more likely to get huge pages.
        self._buffers = np.split(np.empty(sum(buffer_sizes), np.int64), buffer_sizes[:1])
        self._recipes = [
            window.recipe(below, size, piece.goal)
            for (window, below), size in zip(pairwise(windows), sizes, strict=True)
        ]

    def root_vector(self, modulus: int) -> Array:
        windows, levels = self._windows, self._graph.levels.tolist()
        buffers = [
            buffer.view(np.int32 if modulus == SPARE_MODULUS else np.int64) for buffer in self._buffers
        ]
        last = buffers[len(self._recipes) % 2][: self._level_sizes[-1]]
        last[:] = 0
        last[LANES + windows[-1].size : -LANES] = 1  # past the last unit, a live state has one completion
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
