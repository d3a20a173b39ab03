"""Counts the paths of a graph by their marks, from the last level back to the root.

Memory traffic sets the speed, so the counts are kept as narrow as they can be:

    the last levels     exact, in 32 bits
    the middle ones     exact, in 64 bits
    the first ones      once for each of several moduli, which the Chinese remainder theorem joins

The kernel reports how large its sums have grown, and the next stage begins before one could wrap. Most states
are in the middle of the graph, so they are visited only once.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from symcount._arithmetic.wide_integers import SPARE_MODULUS, from_residues, moduli_for
from symcount._methods.frontier.graphs import Automaton, OutOfRoomError
from symcount._methods.frontier.units import Goal
from symcount._methods.frontier.vectors import EXACT, RECIPE_COLUMNS, Window, add_vectors, lane_masks
from symcount._runtime.kernels import kernel
from symcount._runtime.tasks import Array, stop_if_abandoned
from symcount._runtime.vectors import LANES

# A level can be added up exactly if the counts below it are less than this, since a sum of three then fits in
# a signed lane. Each is a power of two, because the kernel reports only how many bits its largest sum has.
_EXACT_BELOW: dict[type, int] = {np.int32: 1 << 29, np.int64: 1 << 59}


class PathCounter:
    """One buffer holds the vectors of the even levels, and another those of the odd ones."""

    def __init__(
        self, graph: Automaton, windows: list[Window], sizes: list[int], goal: Goal, memory: int
    ) -> None:
        self._graph = graph
        self._levels = graph.levels.tolist()
        self._windows = windows
        self._goal = goal
        # A level has a vector for each state and one for the dead end, between two margins.
        self._level_sizes = [
            (width + 1) * window.size + 2 * LANES for width, window in zip(graph.widths, windows, strict=True)
        ]
        buffer_sizes = [max(self._level_sizes[parity::2], default=0) for parity in (0, 1)]
        recipe_bytes = sum(
            8 * RECIPE_COLUMNS * (window.size // LANES + len(window.rows)) for window in windows
        )
        self._spare_bytes = memory - (graph.edges.nbytes + 8 * sum(buffer_sizes) + recipe_bytes)
        if self._spare_bytes < 0:
            raise OutOfRoomError(graph.widths)
        # They are one allocation, which is more likely to get huge pages.
        self._buffers = np.split(np.empty(sum(buffer_sizes), np.int64), buffer_sizes[:1])
        self._recipes = [
            window.recipe(below, size, goal)
            for (window, below), size in zip(pairwise(windows), sizes, strict=True)
        ]

    def root_counts(self) -> list[int]:
        """The root's vector."""
        level = len(self._recipes)
        last = self._vectors(level, np.int32)
        # Past the last unit, the dead end has no path, and every other state has one.
        last[:] = 0
        last[LANES + self._windows[level].size : -LANES] = 1
        level = self._add_exactly(level, np.int32)
        if level == 0:
            return self._root(np.int32)
        self._widen(level)
        level = self._add_exactly(level, np.int64)
        if level == 0:
            return self._root(np.int64)

        if 8 * self._level_sizes[level] > self._spare_bytes:
            raise OutOfRoomError(self._graph.widths)
        exact = self._vectors(level, np.int64).copy()
        bound = self._bound()
        # The spare modulus is a self-check.
        moduli = [*moduli_for(bound), SPARE_MODULUS]
        return from_residues({modulus: self._residues(level, exact, modulus) for modulus in moduli}, bound)

    def _add_exactly(self, level: int, kind: type) -> int:
        """Goes up from `level` while no sum can outgrow `kind`, and returns the level that it reached."""
        largest = 0
        while level > 0 and largest < _EXACT_BELOW[kind]:
            level -= 1
            largest = self._add(level, kind, EXACT)
        return level

    def _widen(self, level: int) -> None:
        """Turns the level's 32-bit counts into 64-bit ones, in the same buffer.

        Count i moves to where counts 2i and 2i + 1 were. So the upper half of the counts not yet widened is
        written past the end of the narrow ones, and NumPy needs no temporary copy.
        """
        narrow, wide = self._vectors(level, np.int32), self._vectors(level, np.int64)
        end = len(wide)
        while end > LANES:  # the rest is the margin
            half = (end + 1) // 2
            wide[half:end] = narrow[half:end]
            end = half

    def _residues(self, exact_level: int, exact: Array, modulus: int) -> list[int]:
        """The root's vector modulo `modulus`, from the `exact` vectors of a later level."""
        kind = np.int32 if modulus == SPARE_MODULUS else np.int64
        np.remainder(exact, modulus, out=self._vectors(exact_level, kind), casting="unsafe")
        for level in reversed(range(exact_level)):
            self._add(level, kind, modulus)
        return self._root(kind)

    def _add(self, level: int, kind: type, modulus: int) -> int:
        """Writes a level's vectors from those of the next, and returns what `add_vectors` does."""
        stop_if_abandoned()
        return add_vectors(
            out=self._vectors(level, kind),
            size=self._windows[level].size,
            edges=self._graph.edges[slice(*self._levels[level])],
            below=self._vectors(level + 1, kind),
            size_below=self._windows[level + 1].size,
            first_below=self._levels[level + 1][0],
            recipe=self._recipes[level],
            masks=lane_masks(kind),
            modulus=modulus,
        )

    def _vectors(self, level: int, kind: type) -> Array:
        return self._buffers[level % 2].view(kind)[: self._level_sizes[level]]

    def _root(self, kind: type) -> list[int]:
        counts: list[int] = self._vectors(0, kind)[LANES + self._windows[0].size : -LANES].tolist()
        return counts

    def _bound(self) -> int:
        """A number that no count exceeds. The number of all paths is worth finding, since it can save a
        modulus."""
        bound = self._goal.most_boards(len(self._recipes))
        last_level = self._levels[-1][0]
        paths = np.zeros(len(self._graph.edges))
        paths[last_level:] = 1
        _rough_paths(self._graph.edges, last_level, paths)
        # A few thousand roundings of positive terms are far inside a margin of 0.1%.
        return min(bound, int(paths[1]) * 1001 // 1000) if np.isfinite(paths[1]) else bound


@kernel
def _rough_paths(edges: Array, first_of_last_level: int, paths: Array) -> None:
    """Counts the paths from each state in floats, given those of the last level. It is only for a bound."""
    for state in range(first_of_last_level - 1, 0, -1):
        for choice in range(edges.shape[1]):
            paths[state] += paths[edges[state, choice]]
