"""The kernel that counts paths, and the layout of the counts in memory.

A state's *vector* counts its paths to the last level, by (marks, firsts): the marks on the cells still to be
read, and how many of those are the first side's. A level's `Window` keeps only the counts that can still add
up to a wanted total. The vector has a row for each number of marks, with no gaps:

    marks   0 | 1 1 | 2 2 2 | 3 3 ...
    firsts  0 | 0 1 | 0 1 2 | 1 2 ...

With shared pieces there is one row, in which `firsts` stands for all the marks.

A level's vectors lie end to end in one array, after the dead end's, which is all zeros:

    | margin | dead end | first state | second state | ... | margin |

A row is added up in *chunks* of LANES counts. The margins let a chunk hang over either end, and whatever a
chunk writes past the end of its row is overwritten by the next chunk.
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
from symcount._runtime.vectors import LANES, bits_in_any_lane, load, store

EXACT = 0  # in place of a modulus
RECIPE_COLUMNS = 7  # see `add_vectors`

_CHUNKS_AHEAD = 24  # so many are on their way from memory


@cache
def lane_masks(kind: type) -> Array:
    """Row i is all 1s in the lanes whose bits are set in i, and 0 in the others."""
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
) -> int:
    """Writes a level's vectors in `out`. Each is the sum of its children's, shifted as the `recipe` says.

    With the modulus EXACT it reduces nothing, and returns a number with as many bits as the largest sum.

    The children are in `below`, whose first state is `first_below`. `size` is the length of a vector.

        recipe[chunk, 0]             where to write
        recipe[chunk, 1, 3 or 5]     where to read, in the child of each choice
        recipe[chunk, 2, 4 or 6]     where the mask for that reading is
    """
    for place in range(LANES + size):
        out[place] = 0
    three_choices = edges.shape[1] == 3
    ahead = 1 + _CHUNKS_AHEAD // (len(recipe) + 1)  # in states
    all_bits = load(masks, 0)  # the OR of the sums so far. The first mask is all zeros
    for state in range(len(edges)):
        own = LANES + (state + 1) * size
        a, b, c = _children(edges, state, first_below, size_below)
        next_a, next_b, next_c = _children(edges, min(state + ahead, len(edges) - 1), first_below, size_below)
        for i in range(len(recipe)):
            prefetch(below, next_a + recipe[i, 1])
            prefetch(below, next_b + recipe[i, 3])
            total = load(below, a + recipe[i, 1]) & load(masks, recipe[i, 2])
            total = total + (load(below, b + recipe[i, 3]) & load(masks, recipe[i, 4]))
            if three_choices:
                prefetch(below, next_c + recipe[i, 5])
                total = total + (load(below, c + recipe[i, 5]) & load(masks, recipe[i, 6]))
            if modulus == EXACT:
                all_bits = all_bits | total
            elif modulus == WORD:
                total = total & (WORD - 1)
            else:
                total = _reduced(_reduced(total, modulus), modulus)
            store(out, own + recipe[i, 0], total)
    largest: int = bits_in_any_lane(all_bits)
    return largest


@inlined
def _children(edges: Array, state: int, first_below: int, size_below: int) -> tuple[int, int, int]:
    """Where the vectors of a state's children begin. With two choices, the third repeats the second."""
    a = LANES + max(edges[state, 0] - first_below + 1, 0) * size_below
    b = LANES + max(edges[state, 1] - first_below + 1, 0) * size_below
    c = LANES + max(edges[state, -1] - first_below + 1, 0) * size_below
    return a, b, c


@inlined
def _reduced(total: Any, modulus: int) -> Any:
    """Subtracts the modulus in each lane that has reached it."""
    less = total - modulus
    return less + ((less >> 63) & modulus)


class Window:
    """The counts that a vector keeps at one level, with `behind` cells read and `ahead` cells to go.

    `given` is the total of the units that the piece has fixed, which are in neither number.
    """

    def __init__(self, goal: Goal, given: Total, behind: int, ahead: int) -> None:
        firsts, seconds = given[1], given[0] - given[1]
        if goal.full:
            spans = [(0, ahead)]
        elif goal.shared:
            spans = [(0, min(ahead, goal.marks - firsts))]
        else:
            most_marks = max(min(ahead, goal.marks - given[0]), 0)
            # Neither side may have too many marks.
            firsts_left = goal.most_of_one_side - firsts
            seconds_left = goal.most_of_one_side - seconds
            # Nor may it have a lead that the cells behind could not make up for. If f of the marks ahead are
            # the first side's, its lead is `lead + f - (marks - f)`, which must lie within ±`slack`.
            lead = firsts - seconds
            slack = behind + goal.greatest_lead
            spans = []
            for marks in range(most_marks + 1):
                fewest_firsts = max(0, marks - seconds_left, (marks - lead - slack + 1) // 2)
                most_firsts = min(marks, firsts_left, (marks - lead + slack) // 2)
                spans.append((fewest_firsts, most_firsts))
        self.fewest = ahead if goal.full else 0  # marks, in the first row
        self.rows = np.array(spans, np.int64)  # [row]: its least and most firsts
        self.size = sum(max(high - low + 1, 0) for low, high in spans)

    def places(self, totals: Iterable[Total]) -> list[int | None]:
        """The index of each total's count in a vector, or None if it is not kept."""
        rows = enumerate(self.rows.tolist(), self.fewest)
        kept = ((marks, firsts) for marks, (low, high) in rows for firsts in range(low, high + 1))
        place_of = {total: place for place, total in enumerate(kept)}
        return [place_of.get(total) for total in totals]

    def recipe(self, below: Window, unit_size: int, goal: Goal) -> Array:
        """How to add up a vector from those of the level below, LANES counts at a time.

            recipe[chunk]:   place to write | place to read, place of its mask | the same for two more choices

        A mask clears the lanes that fall outside the child's row.
        """
        recipe = np.zeros((self.size // LANES + len(self.rows), RECIPE_COLUMNS), np.int64)
        steps = np.array([goal.total(*choice) for choice in goal.choices]) * unit_size
        chunks = _list_chunks(recipe, self.rows, below.rows, self.fewest - below.fewest, steps)
        return recipe[:chunks]


@kernel
def _list_chunks(recipe: Array, rows: Array, below: Array, shift: int, steps: Array) -> int:
    """Fills the recipe, and returns the number of chunks.

    Row 0 has as many marks as row `shift` below. `steps[choice]` is the total that the choice adds.
    """
    chunks = 0
    for choice in range(len(steps)):
        chunks = 0
        row_start = 0  # the place of the current row in its vector
        source_start = rows_passed = 0  # the same for the row that it reads
        for row in range(len(rows)):
            source = row + shift - steps[choice, 0]
            while rows_passed < min(source, len(below)):
                source_start += max(below[rows_passed, 1] - below[rows_passed, 0] + 1, 0)
                rows_passed += 1
            for firsts in range(rows[row, 0], rows[row, 1] + 1, LANES):
                recipe[chunks, 0] = row_start + firsts - rows[row, 0]
                if 0 <= source < len(below):
                    column = firsts - steps[choice, 1] - below[source, 0]
                    low_lane = max(-column, 0)
                    end_lane = min(below[source, 1] - below[source, 0] + 1 - column, LANES)
                    if low_lane < end_lane:
                        recipe[chunks, 1 + 2 * choice] = source_start + column
                        recipe[chunks, 2 + 2 * choice] = LANES * ((1 << end_lane) - (1 << low_lane))
                chunks += 1
            row_start += max(rows[row, 1] - rows[row, 0] + 1, 0)
    return chunks
