"""A position as arrays, and the making and taking back of moves. Sides 0 and 1 are those of `Start.sides`.

Lines that overlap in all but their ends are windows on one stretch of a long list of cells, the `track`:

    track    0  1  2  3  4  5    6  7  8 ...
    lines   [----------]        [------- ...       So the cells that several lines share are a stretch too:
               [----------]                        from their last beginning to their first end.
                  [----------]
"""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from symcount._methods.search.machine import (
    CONTROL,
    HELD,
    OPEN,
    WORK,
    Record,
    exchange,
    implied,
    load,
    mixed,
    shift_down,
    store,
)
from symcount._rules.rules import Line
from symcount._rules.start import Start
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

PLAYABLE, WAITING, TAKEN = range(3)  # a cell waits until the one below it is taken
NEVER = 1 << 11  # what each opposing mark adds to a line's lack: more than any line has cells
CELLS_IN_A_WORD = 32

_MOST_SYMMETRIES = 384  # past that, finding the least image costs more than it saves

STATE = np.dtype([*CONTROL, ("misere", np.int64), ("gravity", np.int64), ("stamp", np.int64)])
_LINE = np.dtype([("begin", np.int32), ("end", np.int32)])
_CELL = np.dtype(
    [
        ("lines_from", np.int32),  # its stretch of `through`
        ("lines_to", np.int32),
        ("ends_to", np.int32),  # after those, the lines of which it is an end
        ("above", np.int32),  # -1 for none
        ("is_reply", np.int32),  # an even number of cells are above it
        ("status", np.int32),
        # Working space, for `moves`.
        ("shared_from", np.int32),
        ("shared_to", np.int32),
        ("live_lines", np.int32),
        ("weight", np.int64),
        ("group", np.int64),
        ("stamp", np.int64),
    ]
)


class SearchBoard(NamedTuple):
    state: Record
    track: Array
    lines: Array
    through: Array  # for each cell in turn, its lines
    moved: Array  # [cell, symmetry]
    cells: Array
    lacks: Array  # [side, line]
    images: Array  # [word, symmetry]: two bits a cell
    groups: Array  # working space for `pairing`, laid out as lines are
    stack: Array  # the moves that each ply has yet to try


class Track:
    """What all the positions that follow from a start share."""

    def __init__(self, start: Start) -> None:
        rules = start.rules
        self.lines, track, windows = lay_track(rules.ending_lines)
        through: list[list[int]] = [[] for _ in range(rules.cells)]
        ended: list[list[int]] = [[] for _ in range(rules.cells)]
        for number, line in enumerate(self.lines):
            for cell in line.cells:
                through[cell].append(number)
            for cell in line.ends:
                ended[cell].append(number)
        self._track, self._lines = np.array(track, np.int32), np.array(windows, _LINE)
        self._through = np.array(list(chain(*map(chain, through, ended))), np.int32)
        group = start.symmetries if start.group_order <= _MOST_SYMMETRIES else [tuple(range(rules.cells))]
        self._moved = np.array(group, np.int32).T.copy()
        self._cells = cells = np.zeros(rules.cells, _CELL)
        cuts = list(accumulate(map(len, chain(*zip(through, ended, strict=True))), initial=0))
        cells["lines_from"], cells["lines_to"], cells["ends_to"] = cuts[:-1:2], cuts[1::2], cuts[2::2]
        cells["above"] = [rules.above.get(cell, -1) for cell in range(rules.cells)]
        cells["is_reply"][[cell for column in rules.columns for cell in column[::-2]]] = 1
        cells["status"][list(rules.below)] = WAITING
        cells["status"][list(rules.blocked)] = TAKEN
        lengths = self._lines["end"] - self._lines["begin"]
        self._lacks = np.array(
            [lengths + NEVER * (side not in rules.marks_that_count) for side in start.sides], np.int32
        )
        self.words = -(-rules.cells // CELLS_IN_A_WORD)
        self._sides = start.sides

    def board(self, position: Start) -> SearchBoard:
        """A thread's own. The sides are the start's, so that a key means the same in every position."""
        state = np.zeros(1, STATE)[0]
        state["misere"], state["gravity"] = position.rules.misere, bool(position.rules.below)
        return SearchBoard(
            state, self._track, self._lines, self._through, self._moved, self._cells.copy(),
            lacks=self._lacks.copy(),
            images=np.zeros((self.words, self._moved.shape[1]), np.int64),
            groups=np.empty(len(self._cells) // 2 + 1, _LINE),
            stack=np.empty((len(position.empty) + 1) ** 2, np.int64),
        )  # fmt: skip

    def owners(self, position: Start) -> Array:
        """Each cell's side, or -1."""
        return np.array(list(map("".join(self._sides).find, position.marks)))


def lay_track(lines: Sequence[Line]) -> tuple[list[Line], list[int], list[tuple[int, int]]]:
    """The lines in a new order, the track, and each line's window on it."""
    track: list[int] = []
    windows = {}
    by_head = {line.cells[:-1]: line for line in reversed(lines) if len(line.cells) > 2}
    for first in lines:
        line = None if first in windows else first
        track += line.cells[:-1] if line else ()
        while line and line not in windows:
            track.append(line.cells[-1])
            windows[line] = len(track) - len(line.cells), len(track)
            line = by_head.get(line.cells[1:])
    return list(windows), track, list(windows.values())


@subroutine
def mark(board: SearchBoard, player: int, cell: int, sign: int) -> None:
    """A `sign` of 1 makes the move, and -1 takes it back."""
    here = board.cells[cell]
    here.status = TAKEN if sign > 0 else PLAYABLE
    if here.above >= 0 and board.cells[here.above].status != TAKEN:
        board.cells[here.above].status = PLAYABLE if sign > 0 else WAITING
    for at in range(here.lines_from, here.lines_to):
        board.lacks[player, board.through[at]] -= sign
        board.lacks[1 - player, board.through[at]] += sign * NEVER
    for symmetry in range(board.moved.shape[1]):
        image = board.moved[cell, symmetry]
        board.images[image >> 5, symmetry] ^= player + 1 << 2 * (image & 31)


@subroutine
def completing_cell(board: SearchBoard, player: int, other_than: int) -> int:
    """A move that gives the player a line, or -1."""
    for line in range(len(board.lines)):
        if board.lacks[player, line] == 1:
            for at in range(board.lines[line].begin, board.lines[line].end):
                cell = board.track[at]
                if board.cells[cell].status == PLAYABLE and cell != other_than:
                    return cell
    return -1


# The table of facts. A key is the whole of a board's least image, so it never stands for two boards.
#
#     bucket:  fact and effort | key ... | fact and effort | key ...
#              the most work             the latest


def bucket_words(key_words: int) -> int:
    return 2 * (1 + key_words)


@subroutine
def least_image(board: SearchBoard) -> tuple[int, int]:
    """Its symmetry and its hash."""
    images, least, hashed = board.images, 0, 0
    for symmetry in range(1, images.shape[1]):
        word = 0
        while word + 1 < len(images) and images[word, symmetry] == images[word, least]:
            word += 1
        if images[word, symmetry] < images[word, least]:
            least = symmetry
    for word in range(len(images)):
        hashed = mixed(hashed, images[word, least])
    return least, hashed


@subroutine
def _has_key(slot: int, images: Array, symmetry: int) -> bool:
    for word in range(len(images)):  # noqa: SIM110
        if load(slot + 8 + 8 * word) != images[word, symmetry]:
            return False
    return True


@subroutine
def recall(state: Record, images: Array, symmetry: int, hashed: int, target: int, effort: int) -> int:
    size = 8 + 8 * len(images)
    bucket = state.table + 2 * size * shift_down(hashed, state.shift)
    first, entry = exchange(bucket, HELD), 0
    if first == HELD:
        return OPEN
    if first and _has_key(bucket, images, symmetry):
        entry = first
    elif _has_key(bucket + size, images, symmetry):
        entry = load(bucket + size)
    store(bucket, first)
    return implied(entry >> 8, target) if entry & 255 >= effort else OPEN


@subroutine
def remember(state: Record, images: Array, symmetry: int, hashed: int, known: int, effort: int) -> None:
    size, entry = 8 + 8 * len(images), known << 8 | effort
    slot = bucket = state.table + 2 * size * shift_down(hashed, state.shift)
    first = exchange(bucket, HELD)
    if first == HELD:
        return
    if _has_key(bucket, images, symmetry):
        first = entry
    elif known & WORK >= first >> 8 & WORK:
        for offset in range(8, size, 8):
            store(bucket + size + offset, load(bucket + offset))
        store(bucket + size, first)
        first = entry
    else:
        slot += size
        store(slot, entry)
    for word in range(len(images)):
        store(slot + 8 + 8 * word, images[word, symmetry])
    store(bucket, first)


@borrowing
def refile(old: Array, new: Array, shift: int) -> None:
    """Into a larger table. Entries that meet there come from one bucket, so there is room for them."""
    size = old.shape[1] // 2
    for bucket in range(len(old)):
        for slot in (0, size):
            if old[bucket, slot]:
                hashed = 0
                for word in range(1, size):
                    hashed = mixed(hashed, old[bucket, slot + word])
                home = shift_down(hashed, shift)
                free = size if new[home, 0] else 0
                for word in range(size):
                    new[home, free + word] = old[bucket, slot + word]
