"""A start position as flat arrays for the kernels, and what its rules settle without any sample.

Only a figure that the rules settle may be reported as exact.
"""

from collections.abc import Sequence
from itertools import chain, pairwise
from math import comb, perm
from typing import NamedTuple

import numpy as np

from symcount._rules.rules import WINNING_LINE
from symcount._rules.start import Start
from symcount._runtime.tasks import Array


class Lists(NamedTuple):
    """List i is `items[starts[i] : starts[i + 1]]`. Unsigned, so Numba need not test for negative indices."""

    starts: Array
    items: Array


class FlatBoard(NamedTuple):
    """Sides 0 and 1 are those of `Start.sides`. A line that holds marks of both is left out."""

    owned: Array  # [cell, side], True or False
    empty: Array
    below: Array  # for each cell, the empty cell that it waits for, or -1
    lines: Lists  # the cells of each line
    ends: Lists  # under `exact`, the cells that would make each line too long
    through: Lists  # the lines through each cell
    by_ending: list[tuple[int, int]]  # the range of the winning lines, and then that of any losing ones
    lines_matter: Array  # for each side, a word of 1s if its lines end the game, and otherwise 0
    sides: list[list[int]]  # for each depth, those that a move can put
    can_mix: bool  # all line-free boards of one ply are reached by equally many sequences

    @property
    def cells(self) -> int:
        return len(self.owned)


def flat_board(start: Start) -> FlatBoard:
    rules, marks = start.rules, start.marks
    empty = set(start.empty)
    lines = [line for line in rules.ending_lines if not {"X", "O"} <= {marks[cell] for cell in line.cells}]
    through: list[list[int]] = [[] for _ in marks]
    for number, line in enumerate(lines):
        for cell in line.cells:
            through[cell].append(number)
    below = [cell if cell in empty else -1 for cell in map(rules.below.get, range(len(marks)))]
    return FlatBoard(
        owned=np.array([[mark == side for side in start.sides] for mark in marks]),
        empty=np.array(start.empty, np.uint32),
        below=np.array(below, np.int64),
        lines=flat([line.cells for line in lines]),
        ends=flat([line.ends for line in lines]),
        through=flat(through),
        by_ending=list(pairwise(sum(line.ending <= ending for line in lines) for ending in rules.endings)),
        lines_matter=np.array([-1 if side in rules.marks_that_count else 0 for side in start.sides]),
        sides=sides_by_depth(start),
        can_mix=max(below) < 0 and not rules.exact,
    )


def sides_by_depth(start: Start) -> list[list[int]]:
    return [sorted(map(start.sides.index, start.puts(depth))) for depth in range(len(start.empty))]


def flat(lists: Sequence[Sequence[int]]) -> Lists:
    starts = np.cumsum([0, *map(len, lists)]).astype(np.uint32)
    return Lists(starts, np.fromiter(chain.from_iterable(lists), np.uint32))


def marks_needed(start: Start, mark: str, ending: int = WINNING_LINE) -> int:
    """The fewest further marks that make such a line: more than the empty cells if none do."""
    missing = (len(line.cells) for line in start.live_lines(mark) if line.ending == ending)
    return min(missing, default=len(start.empty) + 1)


def possible_endings(start: Start) -> dict[int, list[int]]:
    """By depth, the kinds of line that a move could complete, going by the numbers of marks alone."""
    kinds = start.rules.endings[1:]
    needed = {(mark, ending): marks_needed(start, mark, ending) for mark in "XO" for ending in kinds}

    def is_possible(ending: int, depth: int) -> bool:
        most = dict(zip(start.sides, start.most_marks[depth], strict=True))
        return any(most[mark] >= needed[mark, ending] for mark in start.puts(depth - 1))

    endings = {
        t: [ending for ending in kinds if is_possible(ending, t)] for t in range(1, len(start.empty) + 1)
    }
    return {depth: possible for depth, possible in endings.items() if possible}


def sequences_without_wins(start: Start, depth: int) -> list[int]:
    """For each depth up to this one, the move sequences that there would be if no line ended play."""
    heights = start.room_in_columns
    loose = len(start.empty) - sum(heights)  # the cells that are in no column
    counts = [perm(loose, moves) for moves in range(min(loose, depth) + 1)]
    for height in heights:  # shuffle one more column's moves in among the others
        without, counts = counts, [0] * min(len(counts) + height, depth + 1)
        for elsewhere, count in enumerate(without):
            for here in range(min(height, depth - elsewhere) + 1):
                counts[elsewhere + here] += count * comb(elsewhere + here, here)
    return [count * len(start.puts(0)) ** moves for moves, count in enumerate(counts)]
