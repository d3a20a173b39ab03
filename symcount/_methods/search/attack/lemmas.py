"""A *lemma* is a position, with the defender next, that the attacker is proved to win. Together they are the
proof. Each names only earlier ones, and lemma 0 stands for the end of the game.

    heads    its hash and least image, and its stretch of `steps`
    boards   that image in whole, so it is never mistaken: a level of the zone, or minus the side of a mark
    steps    moves | replies answered alike | lemma | symmetry | the moves ... | those replies ...

The first step begins with a pass, and each other with a reply. Its symmetry takes the position after the
moves to its least image.
"""

from typing import NamedTuple

import numpy as np

from symcount._methods.search.attack.board import ANYWHERE, EMPTY
from symcount._methods.search.machine import Record, add, exchange, load
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

HEAD = np.dtype(
    [(name, np.int64) for name in ("hashed", "begin", "end")]
    + [(name, np.int16) for name in ("symmetry", "passes", "work")]
)
STEP_HEAD = 4
MOST_LEMMAS = 1 << 30  # a step names one in 32 bits


class Lemmas(NamedTuple):
    heads: Array
    boards: Array
    steps: Array
    slots: Array  # the lemmas by their hashes, with linear probing
    used: Array  # of `heads` and of `steps`


def room_for(lemmas: int, steps: int, cells: int) -> Lemmas:
    arrays = np.zeros(lemmas, HEAD), np.zeros((lemmas, cells), np.int8), np.zeros(steps, np.int32)
    return Lemmas(*arrays, np.zeros(1 << (3 * lemmas // 2).bit_length(), np.int64), np.array([1, 0]))


@subroutine
def recall(board: Record, lemmas: Lemmas, hashed: int, symmetry: int, zone: int) -> bool:
    """If the position is a lemma, that becomes the board's last win, and its zone is written."""
    slot = hashed & len(lemmas.slots) - 1
    lemma = load(lemmas.slots.ctypes.data + 8 * slot)
    while lemma:
        is_same = lemmas.heads[lemma].hashed == hashed
        if is_same:
            for cell in range(board.cells):
                entry = lemmas.boards[lemma, board.moved[symmetry * board.cells + cell]]
                is_same &= board.marks[cell] == (EMPTY if entry > 0 else -entry)
                board.zones[zone + cell] = entry if entry > 0 else ANYWHERE
        if is_same:
            board.length, board.lemma, board.lemma_symmetry = 0, lemma, symmetry
            board.passes = lemmas.heads[lemma].passes
            return True
        slot = slot + 1 & len(lemmas.slots) - 1
        lemma = load(lemmas.slots.ctypes.data + 8 * slot)
    return False


@subroutine
def record(board: Record, lemmas: Lemmas, node: Record, zone: int, work: int) -> bool:
    """The node's position becomes a lemma, and the board's last win. False if there is no room."""
    size, used = board.step_count - node.steps_from, lemmas.used.ctypes.data
    begin = add(used + 8, size)
    lemma = add(used, 1) if begin + size <= len(lemmas.steps) else len(lemmas.heads)
    if lemma >= len(lemmas.heads):
        return False
    head = lemmas.heads[lemma]
    head.hashed, head.begin, head.end = node.key, begin, begin + size
    head.symmetry, head.passes, head.work = node.symmetry, node.passes, work
    for at in range(size):
        lemmas.steps[begin + at] = board.steps[node.steps_from + at]
    for cell in range(board.cells):
        entry = board.zones[zone + cell] if board.marks[cell] == EMPTY else -board.marks[cell]
        lemmas.boards[lemma, board.moved[node.symmetry * board.cells + cell]] = entry
    _file(lemmas, lemma)
    board.length, board.lemma, board.lemma_symmetry, board.passes = 0, lemma, node.symmetry, node.passes
    return True


@subroutine
def _file(lemmas: Lemmas, lemma: int) -> None:
    """It takes the first slot, and moves the others on. A thread that misses one meanwhile redoes it."""
    slot = lemmas.heads[lemma].hashed & len(lemmas.slots) - 1
    while lemma:
        lemma = exchange(lemmas.slots.ctypes.data + 8 * slot, lemma)
        slot = slot + 1 & len(lemmas.slots) - 1


@borrowing
def add_supports(lemmas: Lemmas, wanted: Array) -> None:
    """Marks all the lemmas on which the wanted ones rest."""
    for lemma in range(len(wanted) - 1, 0, -1):
        at = lemmas.heads[lemma].begin
        while wanted[lemma] and at < lemmas.heads[lemma].end:
            wanted[lemmas.steps[at + 2]] = True
            at += STEP_HEAD + lemmas.steps[at] + lemmas.steps[at + 1]


@borrowing
def copy(old: Lemmas, new: Lemmas, numbers: Array, with_steps: bool) -> None:
    """Those that have a number above 0. They keep their order, so `new` may be `old`, with empty slots."""
    count, size = 1, 0
    for lemma in range(1, len(numbers)):
        if numbers[lemma]:
            begin, end = old.heads[lemma].begin, old.heads[lemma].end
            new.heads[count] = old.heads[lemma]
            for cell in range(old.boards.shape[1]):
                new.boards[count, cell] = old.boards[lemma, cell]
            new.heads[count].begin, following = size, begin
            for at in range(begin, end if with_steps else begin):
                new.steps[size], size = old.steps[at], size + 1
                if at == following + 2:
                    new.steps[size - 1] = numbers[old.steps[at]]
                    following += STEP_HEAD + new.steps[size - 3] + new.steps[size - 2]
            new.heads[count].end = size
            _file(new, count)
            count += 1
    new.used[0], new.used[1] = count, size
