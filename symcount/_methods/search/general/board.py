"""A position as arrays, and the making and taking back of moves. Sides 0 and 1 are those of `Start.sides`.

The cells of all the lines lie in one long list, the *track*. Lines that overlap in all but their ends, as
those of one row do, are windows that slide along it:

    track    0  1  2  3  4  5    6  7  8  9 ...
    lines   [----------]        [----------]
               [----------]
                  [----------]

So the cells that several such lines share are a window too: the three lines on the left share 2 and 3. That
makes pairings and dominated cells cheap to find.
"""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from symcount._methods.search.control import CONTROL_FIELDS, Record
from symcount._rules.rules import Line
from symcount._rules.start import Start
from symcount._runtime.kernels import subroutine
from symcount._runtime.tasks import Array

PLAYABLE, WAITING, TAKEN = range(3)  # under gravity, a cell waits until the one below it is taken
BLOCKED = 1 << 11  # each opposing mark adds this to a line's `missing`. It is more than any line has cells

_CELLS_IN_A_WORD = 32
_MOST_SYMMETRIES = 384  # with more, finding the least image costs more than it saves

_STATE = np.dtype(
    [
        *CONTROL_FIELDS,
        ("misere", np.int64),
        ("gravity", np.int64),
        ("stamp", np.int64),  # counts the searches for an augmenting path in `cutoffs.has_pairing`
    ]
)
_WINDOW = np.dtype([("begin", np.int32), ("end", np.int32)])
_CELL = np.dtype(
    [
        # `cell_lines[lines_from:lines_to]` are the lines through the cell. `cell_lines[lines_to:ends_to]`
        # are those that it would make too long, under the rule `exact`.
        ("lines_from", np.int32),
        ("lines_to", np.int32),
        ("ends_to", np.int32),
        ("above", np.int32),  # the cell on top of it, or -1
        ("is_follow_up", np.int32),  # an even number of cells are above it: see `cutoffs.held_by_follow_up`
        ("status", np.int32),
        # Working space for listing moves.
        ("shared_from", np.int32),  # the window that all its live lines share
        ("shared_to", np.int32),
        ("live_lines", np.int32),
        ("weight", np.int64),
        # Working space for pairings.
        ("group", np.int64),  # the group of lines that it is matched with, or -1
        ("stamp", np.int64),  # of the last search for an augmenting path that visited it
    ]
)


class SearchBoard(NamedTuple):
    state: Record
    # These four never change.
    track: Array
    lines: Array  # each line's window on the track
    cell_lines: Array  # the lines of cell 0, then those of cell 1, and so on
    cell_images: Array  # [cell, symmetry]
    # The position.
    cells: Array
    missing: Array  # [side, line]: the marks that the side still needs there
    images: Array  # [word, symmetry]: the board under each symmetry, at two bits a cell
    # Working space.
    groups: Array  # for pairings: the window that each group of lines shares
    stack: Array  # the moves of each ply on the current path: see `moves.py`


class Layout:
    """The arrays that a start and all the positions that follow from it have in common."""

    def __init__(self, start: Start) -> None:
        rules = start.rules
        self.lines, track, windows = lay_track(rules.ending_lines)
        self.image_words = -(-rules.cells // _CELLS_IN_A_WORD)
        self._sides = start.sides
        self._track = np.array(track, np.int32)
        self._windows = np.array(windows, _WINDOW)
        self._cells = cells = np.zeros(rules.cells, _CELL)
        self._cell_lines = self._index_lines()
        group = start.symmetries if start.group_order <= _MOST_SYMMETRIES else [tuple(range(rules.cells))]
        self._cell_images = np.array(group, np.int32).T.copy()

        cells["above"] = [rules.above.get(cell, -1) for cell in range(rules.cells)]
        cells["is_follow_up"][[cell for column in rules.columns for cell in column[::-2]]] = 1
        cells["status"][list(rules.below)] = WAITING
        cells["status"][list(rules.blocked)] = TAKEN

        lengths = self._windows["end"] - self._windows["begin"]
        missing = [lengths if side in rules.marks_that_count else lengths + BLOCKED for side in start.sides]
        self._missing = np.array(missing, np.int32)

    def _index_lines(self) -> Array:
        """Returns `cell_lines`, and tells each cell where its part of that is."""
        through: list[list[int]] = [[] for _ in self._cells]
        ended: list[list[int]] = [[] for _ in self._cells]
        for number, line in enumerate(self.lines):
            for cell in line.cells:
                through[cell].append(number)
            for cell in line.ends:
                ended[cell].append(number)
        parts = list(chain(*zip(through, ended, strict=True)))
        cuts = list(accumulate(map(len, parts), initial=0))
        self._cells["lines_from"] = cuts[:-1:2]
        self._cells["lines_to"] = cuts[1::2]
        self._cells["ends_to"] = cuts[2::2]
        return np.array(list(chain(*parts)), np.int32)

    def empty_board(self, position: Start) -> SearchBoard:
        """A thread's own, with room to search the position. The kernel puts the marks on it."""
        state = np.zeros(1, _STATE)[0]
        state["misere"] = position.rules.misere
        state["gravity"] = bool(position.rules.below)
        return SearchBoard(
            state=state,
            track=self._track,
            lines=self._windows,
            cell_lines=self._cell_lines,
            cell_images=self._cell_images,
            cells=self._cells.copy(),
            missing=self._missing.copy(),
            images=np.zeros((self.image_words, self._cell_images.shape[1]), np.int64),
            groups=np.empty(len(self._cells) // 2 + 1, _WINDOW),
            stack=np.empty((len(position.empty) + 1) ** 2, np.int64),
        )

    def owners(self, position: Start) -> Array:
        """Each cell's side, or -1. The sides are the start's, so that the table serves every position."""
        return np.array(list(map("".join(self._sides).find, position.marks)))


def lay_track(lines: Sequence[Line]) -> tuple[list[Line], list[int], list[tuple[int, int]]]:
    """Returns the lines in their order along the track, the track, and each line's window on it."""
    track: list[int] = []
    windows: dict[Line, tuple[int, int]] = {}
    by_all_but_last_cell = {line.cells[:-1]: line for line in reversed(lines) if len(line.cells) > 2}
    for first in lines:
        if first in windows:
            continue
        track += first.cells[:-1]
        line: Line | None = first
        while line and line not in windows:
            track.append(line.cells[-1])
            windows[line] = len(track) - len(line.cells), len(track)
            line = by_all_but_last_cell.get(line.cells[1:])
    return list(windows), track, list(windows.values())


PUT, TAKE_BACK = 1, -1


@subroutine
def mark(board: SearchBoard, side: int, cell: int, change: int) -> None:
    """`change` is PUT or TAKE_BACK."""
    here = board.cells[cell]
    here.status = TAKEN if change == PUT else PLAYABLE
    if here.above >= 0 and board.cells[here.above].status != TAKEN:
        board.cells[here.above].status = PLAYABLE if change == PUT else WAITING
    for at in range(here.lines_from, here.lines_to):
        board.missing[side, board.cell_lines[at]] -= change
        board.missing[1 - side, board.cell_lines[at]] += change * BLOCKED
    for symmetry in range(board.cell_images.shape[1]):
        image = board.cell_images[cell, symmetry]
        board.images[image >> 5, symmetry] ^= (side + 1) << 2 * (image & 31)  # 32 cells to a word


@subroutine
def completing_cell(board: SearchBoard, side: int, other_than: int) -> int:
    """A playable cell that gives the side a line, or -1."""
    for line in range(len(board.lines)):
        if board.missing[side, line] == 1:
            for at in range(board.lines[line].begin, board.lines[line].end):
                cell = board.track[at]
                if board.cells[cell].status == PLAYABLE and cell != other_than:
                    return cell
    return -1
