"""Perfect play on a graph that may have cycles, by retrograde analysis.

Take a score s above 0. Player 0 can force s or more from a finished position whose outcome is s or more; from
one where it is to move, and some move leads to such a position; and from one where all the other player's
moves do. Working back from the finished positions finds all of these, in the order of the plies that they
need. From any other position, the other player can keep out of the set for ever.

The set only grows as s falls, so one pass takes the scores from the highest down, and a position's value is
the score at which it joins. A second pass does the same for player 1 and the scores below 0. What joins
neither set is worth 0, which is the worth of endless play.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from symcount._graph.rules import UNFINISHED
from symcount._graph.search import Graph
from symcount._graph.work import ROWS_AT_ONCE, Work
from symcount._runtime.tasks import Array

_SCORES_REMEMBERED = 4


class Values:
    """`of_class[c]` is the value of class c."""

    def __init__(self, graph: Graph, work: Work) -> None:
        work.need(graph.targets.nbytes + (48 + 4 * _SCORES_REMEMBERED) * graph.classes, "finding the values")
        self._graph = graph
        self._source_offsets, self._sources = _reversed(graph, work)
        self._plies: dict[int, Array] = {}
        self.of_class = np.zeros(graph.classes, np.int64)
        for sign in (1, -1):
            self._find_values(sign, work)

    @property
    def nbytes(self) -> int:
        return self._sources.nbytes + self._source_offsets.nbytes + self.of_class.nbytes

    def plies_to_force(self, score: int, work: Work) -> Array:
        """For each class, the fewest plies in which the side that is ahead can force at least this."""
        if score not in self._plies:
            sign = 1 if score > 0 else -1
            outcomes = self._graph.outcomes
            forced = self._forced_set(sign)
            forced.add(np.flatnonzero((outcomes != UNFINISHED) & (sign * outcomes >= abs(score))), work)
            self._remember(score, forced.plies)
        return self._plies[score]

    def _find_values(self, sign: int, work: Work) -> None:
        outcomes = self._graph.outcomes
        won = np.flatnonzero((outcomes != UNFINISHED) & (sign * outcomes > 0))
        if not len(won):
            return
        won = won[np.argsort(-sign * outcomes[won], kind="stable")]
        forced = self._forced_set(sign)
        groups = np.split(won, np.flatnonzero(np.diff(outcomes[won])) + 1)
        for with_one_score in groups:
            self.of_class[forced.add(with_one_score, work)] = outcomes[with_one_score[0]]
        if len(groups) == 1:
            self._remember(int(outcomes[won[0]]), forced.plies)

    def _forced_set(self, sign: int) -> _ForcedSet:
        """An empty set for the side that wants this sign. It needs one move into the set, where it is to
        move. Elsewhere, all of the other side's moves must lead there."""
        graph = self._graph
        is_to_move = graph.turns() == (0 if sign > 0 else 1)
        moves_needed = np.diff(graph.offsets).astype(np.int32)
        moves_needed[is_to_move] = 1
        return _ForcedSet(self._source_offsets, self._sources, moves_needed)

    def _remember(self, score: int, plies: Array) -> None:
        self._plies = dict([*self._plies.items(), (score, plies)][-_SCORES_REMEMBERED:])


class _ForcedSet:
    """The classes from which one side can force play into those that were added: their attractor.

    `moves_needed[c]` more of the moves from class c must lead into the set before c joins it.
    """

    def __init__(self, source_offsets: Array, sources: Array, moves_needed: Array) -> None:
        self._source_offsets = source_offsets
        self._sources = sources
        self._moves_needed = moves_needed
        self._members = np.empty(len(moves_needed), np.int32)
        self._size = 0
        self.plies = np.zeros(len(moves_needed), np.int32)

    def add(self, finished: Array, work: Work) -> Array:
        """Adds these finished classes, and gives all that join with them."""
        first = done = self._size
        self._size += len(finished)
        self._members[first : self._size] = finished
        moves_each = len(self._sources) // len(self._members) + 1
        while done < self._size:
            work.report("solving", done, None)
            end = min(self._size, done + ROWS_AT_ONCE)
            self._size = work.run(
                _work_back,
                (end - done) * moves_each,
                self._members[done:end],
                self._source_offsets,
                self._sources,
                self._moves_needed,
                self.plies,
                self._members,
                self._size,
            )
            done = end
        return self._members[first : self._size]


def has_cycles(graph: Graph, work: Work) -> bool:
    """The group is finite, so going round a cycle of classes often enough brings a position back."""
    if _goes_only_onward(graph):
        return False
    # Kahn's algorithm: take away the classes to which no move leads, until none is left or a cycle is.
    # That is a forced set with the moves reversed: a class joins once all that lead to it have joined.
    work.need(24 * graph.classes, "looking for cycles")
    moves_into = _count_sources(graph, work)
    taken_away = _ForcedSet(graph.offsets, graph.targets, moves_into.astype(np.int32))
    return len(taken_away.add(np.flatnonzero(moves_into == 0), work)) < graph.classes


def _goes_only_onward(graph: Graph) -> bool:
    """Whether every move leads to a later ply, as it does in most games that have no cycle."""
    for first, end in pairwise(graph.ply_starts):
        if graph.targets[graph.offsets[first] : graph.offsets[end]].min(initial=end) < end:
            return False
    return True


def _count_sources(graph: Graph, work: Work) -> Array:
    counts = np.zeros(graph.classes, np.int64)
    for rows in work.parts("counting the moves", graph.classes):
        targets = graph.targets[graph.offsets[rows.start] : graph.offsets[rows.stop]]
        work.run(_count_each, len(targets), targets, counts)
    return counts


def _reversed(graph: Graph, work: Work) -> tuple[Array, Array]:
    """The moves into class c come from `sources[offsets[c]:offsets[c + 1]]`."""
    offsets = np.append(np.cumsum(_count_sources(graph, work)), len(graph.targets))
    sources = np.empty_like(graph.targets)
    for rows in work.parts("reversing the moves", graph.classes):
        steps = int(graph.offsets[rows.stop] - graph.offsets[rows.start])
        work.run(_fill_sources, steps, rows.start, rows.stop, graph.offsets, graph.targets, offsets, sources)
    return offsets, sources


def _count_each(targets: Array, counts: Array) -> None:
    for target in targets:
        counts[target] += 1


def _fill_sources(first: int, end: int, offsets: Array, targets: Array, ends: Array, sources: Array) -> None:
    """Each class's sources are filled in from their end, so `ends` comes to hold their starts."""
    for source in range(first, end):
        for move in range(offsets[source], offsets[source + 1]):
            ends[targets[move]] -= 1
            sources[ends[targets[move]]] = source


def _work_back(
    joined: Array,
    offsets: Array,
    sources: Array,
    moves_needed: Array,
    plies: Array,
    members: Array,
    size: int,
) -> int:
    """Counts off the moves into the classes that `joined`. Appends to `members`, and gives its new size."""
    for target in joined:
        for move in range(offsets[target], offsets[target + 1]):
            source = sources[move]
            moves_needed[source] -= 1
            if moves_needed[source] == 0:
                plies[source] = plies[target] + 1
                members[size] = source
                size += 1
    return size
