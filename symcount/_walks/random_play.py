"""The chance of each position at one ply of random play, given that the game lasts so long.

The chances are carried forward a ply at a time, for whole classes of boards. The boards of a class are
equally likely. So to draw a board is to draw a class by its chance, and then to apply a random symmetry.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from symcount._rules.arrays import Array, endings, parts
from symcount._rules.start import Start
from symcount._runtime.resources import Resources
from symcount._walks.policy_graph import MoveMemory, PolicyGraph

_MEMORY = MoveMemory(to_keep=8, to_work_on=80)
# These limits keep the walk to seconds. They are fixed, so that a seed gives one sample on every machine.
_MOST_MOVES_IN_A_PLY = 1 << 22
_MOST_IMAGES = 1 << 28  # of boards under symmetries, which is the work of finding their classes
_CELLS_IN_A_KEY = 31
_LONG_KEY_COST = 16  # the key of a larger board is a Python int


class Chances(NamedTuple):
    """A row for each class of positions. There is none if every game has ended before."""

    boards: Array
    endings: Array
    weights: Array  # in proportion to the chances
    symmetries: Array  # of the start, as [symmetry, cell]

    def draw(self, random_words: Callable[[int, int], Array], boards: Array, endings: Array) -> None:
        """Fills `boards` and `endings` with independent draws."""
        cumulative = np.cumsum(self.weights)
        for part in parts(len(boards), boards.shape[1]):
            words = random_words(len(boards[part]), 2)
            uniform = (words & ((1 << 53) - 1)) / (1 << 53)  # from 0 up to 1, with the 53 bits of a float
            classes = cumulative[:-1].searchsorted(uniform[:, 0] * cumulative[-1], side="right")
            symmetries = self.symmetries[(uniform[:, 1] * len(self.symmetries)).astype(int)]
            boards[part] = np.take_along_axis(self.boards[classes], symmetries, axis=1)
            endings[part] = self.endings[classes]


def chances_at(start: Start, depth: int, resources: Resources) -> Chances | None:
    """The positions after so many moves, or None if those on the way are too many to list."""
    cost_of_a_move = start.group_order
    if len(start.empty) > _CELLS_IN_A_KEY:
        cost_of_a_move *= _LONG_KEY_COST
    images = cost_of_a_move * len(start.empty)  # for the graph's own table of the symmetries
    if images > _MOST_IMAGES:
        return None

    graph = PolicyGraph(start, resources, _MEMORY, merges=True)
    weights: Array = np.ones(1)
    for _ in range(depth):
        _, legal = graph.unfinished()
        moves = int(np.count_nonzero(legal))
        if moves == 0:
            return Chances(graph.boards[:0], weights[:0], weights[:0], weights[:0])
        images += moves * cost_of_a_move
        if moves > _MOST_MOVES_IN_A_PLY or images > _MOST_IMAGES:
            return None
        ply = graph.follow(legal)
        flows = np.repeat(weights / np.maximum(ply.moves, 1), ply.moves)
        weights = np.bincount(ply.children, flows / flows.sum())  # scaled, so that no weight underflows
    return Chances(
        graph.boards, endings(graph.boards, start.play), weights, np.array(start.symmetries, np.int16)
    )
