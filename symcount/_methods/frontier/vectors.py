"""The kernels that count paths: as vectors a level at a time, and roughly, for a bound.

A level's vectors lie end to end in one array. Slot 0 is the dead end's, all zeros. A margin of
LANES at each end lets a chunk hang over, and what it writes past a row is overwritten by the next:

    | margin | dead end | first state | second state | ... | margin |
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from symcount._arithmetic.wide_integers import WORD
from symcount._methods.frontier.units import Goal, Total
from symcount._runtime.kernels import inlined, kernel, prefetch
from symcount._runtime.tasks import Array
from symcount._runtime.vectors import LANES, load, store

_AHEAD = 6  # states whose children are on their way from memory


@cache
def lane_masks(kind: str) -> Array:
    """[a bit for each lane, lane]"""
    return -np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little").astype(kind)


@kernel
def add_vectors(
    out: Array,
    size: int,
    edges: Array,
    below: Array,
    size_below: int,
    first_below: int,
    recipe: Array,
    masks: Array,
    modulus: int,
) -> None:
    """Each state's vector is the sum of its children's, shifted as `recipe` says."""
    for place in range(LANES + size):
        out[place] = 0
    last = edges.shape[1] - 1
    for state in range(len(edges)):
        for choice in range(last + 1):
            later = max(edges[min(state + _AHEAD, len(edges) - 1), choice] - first_below + 1, 0) * size_below
            for line in range(0, min(size_below, 4 * LANES) + LANES, LANES):
                prefetch(below, LANES + later + line)
        own = LANES + (state + 1) * size
        a = LANES + max(edges[state, 0] - first_below + 1, 0) * size_below
        b = LANES + max(edges[state, 1] - first_below + 1, 0) * size_below
        c = LANES + max(edges[state, last] - first_below + 1, 0) * size_below
        for i in range(len(recipe)):
            total = load(below, a + recipe[i, 1]) & load(masks, recipe[i, 2])
            total = total + (load(below, b + recipe[i, 3]) & load(masks, recipe[i, 4]))
            if last == 2:
                total = total + (load(below, c + recipe[i, 5]) & load(masks, recipe[i, 6]))
            total = total & WORD - 1 if modulus == WORD else _less(_less(total, modulus), modulus)
            store(out, own + recipe[i, 0], total)


@inlined
def _less(total: Any, modulus: int) -> Any:
    """In the lanes that are as large."""
    less = total - modulus
    return less + (less >> 63 & modulus)


@kernel
def rough_paths(edges: Array, first_of_last_level: int, paths: Array) -> None:
    """The paths from each state as floats, given those of the last level."""
    for state in range(first_of_last_level - 1, 0, -1):
        for choice in range(edges.shape[1]):
            paths[state] += paths[edges[state, choice]]


# Which counts a state must carry, and where they lie in its vector.
#
# A count is indexed by (marks, firsts): the marks on the cells still to be read, and how many of them
# are the first player's. Only those that can add up to a wanted total are kept. A vector holds one row
# for each number of marks, with no gaps:
#
#     marks   0 | 1 1 | 2 2 2 | 3 3 ...
#     firsts  0 | 0 1 | 0 1 2 | 1 2 ...
#
# With shared pieces there is one row, in which `firsts` stands for all the marks.


class Window:
    """The layout at one level, with `behind` free cells read and `ahead` to go.

    `given` is the (marks, firsts) of the units that the task has fixed.
    """

    def __init__(self, goal: Goal, given: tuple[int, int], behind: int, ahead: int) -> None:
        firsts, seconds = given[1], given[0] - given[1]
        if goal.full:
            spans = [(0, ahead)]
        elif goal.shared:
            spans = [(0, min(ahead, goal.marks - firsts))]
        else:
            most, slack, lead = goal.most_of_one_side, behind + goal.greatest_lead, firsts - seconds
            spans = [
                (
                    max(marks - (most - seconds), (marks - lead - slack + 1) // 2, 0),
                    min(marks, most - firsts, (marks - lead + slack) // 2),
                )
                for marks in range(max(min(ahead, goal.marks - given[0]), 0) + 1)
            ]
        self.fewest = ahead if goal.full else 0  # marks, in the first row
        self.rows = np.array(spans, np.int64)  # [row]: its least and most firsts
        self.size = sum(max(high - low + 1, 0) for low, high in spans)

    def places(self, totals: Iterable[Total]) -> list[int | None]:
        """None for a count that is not kept."""
        rows = enumerate(self.rows.tolist(), self.fewest)
        kept = ((marks, firsts) for marks, (low, high) in rows for firsts in range(low, high + 1))
        return list(map({total: place for place, total in enumerate(kept)}.get, totals))

    def recipe(self, below: Window, unit_size: int, goal: Goal) -> Array:
        """How to add up a vector from those of the level below, LANES counts at a time.

        recipe[chunk] = (place to write, then for each of three choices: place to read, place of its mask)
        """
        recipe = np.zeros((self.size // LANES + len(self.rows), 7), np.int64)
        steps = np.array([goal.total(*choice) for choice in goal.choices]) * unit_size
        return recipe[: _list_chunks(recipe, self.rows, below.rows, self.fewest - below.fewest, steps)]


@kernel
def _list_chunks(recipe: Array, rows: Array, below: Array, shift: int, steps: Array) -> int:
    """Row 0 has the marks of row `shift` below. Returns the number of chunks."""
    chunks = 0
    for choice in range(len(steps)):
        chunks = place = source = passed = 0
        for row in range(len(rows)):
            under = row + shift - steps[choice, 0]
            while passed < min(under, len(below)):
                source, passed = source + max(below[passed, 1] - below[passed, 0] + 1, 0), passed + 1
            for first in range(rows[row, 0], rows[row, 1] + 1, LANES):
                recipe[chunks, 0] = place + first - rows[row, 0]
                if 0 <= under < len(below):
                    column = first - steps[choice, 1] - below[under, 0]
                    low, high = max(-column, 0), min(below[under, 1] - below[under, 0] + 1 - column, LANES)
                    if low < high:
                        recipe[chunks, 1 + 2 * choice] = source + column
                        recipe[chunks, 2 + 2 * choice] = LANES * ((1 << high) - (1 << low))
                chunks += 1
            place += max(rows[row, 1] - rows[row, 0] + 1, 0)
    return chunks
