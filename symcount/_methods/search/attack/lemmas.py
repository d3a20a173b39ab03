"""The store of proved positions, which all the threads share.

A *lemma* is a position with the defender next that the attacker is proved to win. Its proof is a list of
*steps*. The first step begins with a null move, and each other step with a reply. A step's moves lead to an
earlier lemma, or end the game, which is written as lemma 0. So the lemmas together are the whole proof.

    heads    [lemma]: its key, and where its steps are
    boards   [lemma, cell]: its least image in full, so that it is never mistaken for another position. An
             empty cell holds its level in the zone, which is above 0. An X is 0, an O -1, a blocked cell -2
    steps    length | also | lemma | symmetry | `length` moves ... | `also` replies that it serves for too ...
    slots    a hash table of the lemmas' numbers, with linear probing

A step's symmetry takes the position after its moves to the least image. Checkpoints hold the first three
arrays as they are, so their layout is a stored format.
"""

from typing import NamedTuple

import numpy as np

from symcount._methods.search.attack.board import EMPTY
from symcount._methods.search.attack.zones import OUTSIDE
from symcount._methods.search.control import Record
from symcount._methods.search.intrinsics import exchange, fetch_and_add, load
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

STEP_LENGTH, STEP_ALSO, STEP_LEMMA, STEP_SYMMETRY = range(4)
STEP_HEAD = 4  # the words before a step's moves
MOST_LEMMAS = 1 << 30  # a step names one in 32 bits

_HEAD = np.dtype(
    [
        ("key", np.int64),
        ("begin", np.int64),  # its steps are `steps[begin:end]`
        ("end", np.int64),
        ("symmetry", np.int16),  # from the board on which the steps were played to the least image
        ("null_moves", np.int16),
        ("work", np.int16),
    ]
)


class Lemmas(NamedTuple):
    heads: Array
    boards: Array
    steps: Array
    slots: Array
    used: Array  # how much of `heads` and of `steps` the threads have claimed. It may be more than there is


def room_for(lemmas: int, step_words: int, cells: int) -> Lemmas:
    return Lemmas(
        heads=np.zeros(lemmas, _HEAD),
        boards=np.zeros((lemmas, cells), np.int8),
        steps=np.zeros(step_words, np.int32),
        slots=np.zeros(1 << (3 * lemmas // 2).bit_length(), np.int64),
        used=np.array([1, 0]),
    )


def to_bytes(lemmas: Lemmas) -> Array:
    """One array, so that a checkpoint has all the lemmas or none: two sizes, the heads, steps and boards."""
    count, step_words = np.minimum(lemmas.used, [len(lemmas.heads), len(lemmas.steps)])
    sizes = np.array([count, step_words], "<i8")
    parts = sizes, lemmas.heads[:count], lemmas.steps[:step_words], lemmas.boards[:count]
    return np.concatenate([part.reshape(-1).view(np.uint8) for part in parts])


def from_bytes(data: Array) -> Lemmas:
    """It has no slots, so it serves only as the source of a `copy`."""
    count, step_words = map(int, data[:16].view("<i8"))
    _, heads, steps, boards = np.split(
        np.array(data), np.cumsum([16, count * _HEAD.itemsize, 4 * step_words])
    )
    return Lemmas(
        heads=heads.view(_HEAD),
        boards=boards.view(np.int8).reshape(count, -1),
        steps=steps.copy().view(np.int32),  # the copy is aligned
        slots=np.zeros(0, np.int64),
        used=np.array([count, step_words]),
    )


@subroutine
def look_up_lemma(board: Record, lemmas: Lemmas, key: int, symmetry: int, depth: int) -> bool:
    """If the position is a lemma, that becomes the latest win, and its zone is written at the depth."""
    zone = depth * board.cells
    slot = key & (len(lemmas.slots) - 1)
    lemma = load(lemmas.slots.ctypes.data + 8 * slot)
    while lemma:
        is_same = lemmas.heads[lemma].key == key
        if is_same:
            for cell in range(board.cells):
                entry = lemmas.boards[lemma, board.cell_images[symmetry * board.cells + cell]]
                is_same &= board.marks[cell] == (EMPTY if entry > 0 else -entry)
                board.zones[zone + cell] = entry if entry > 0 else OUTSIDE
        if is_same:
            _make_latest_win(board, lemmas, lemma, symmetry)
            return True
        slot = (slot + 1) & (len(lemmas.slots) - 1)
        lemma = load(lemmas.slots.ctypes.data + 8 * slot)
    return False


@subroutine
def add_lemma(board: Record, lemmas: Lemmas, depth: int, work: int) -> bool:
    """The position at this depth becomes a lemma, and the board's latest win. False if there is no room."""
    node = board.path[depth]
    size = board.step_count - node.steps_from
    used = lemmas.used.ctypes.data
    begin = fetch_and_add(used + 8, size)
    if begin + size > len(lemmas.steps):
        return False
    lemma = fetch_and_add(used, 1)
    if lemma >= len(lemmas.heads):
        return False
    head = lemmas.heads[lemma]
    head.key = node.key
    head.begin, head.end = begin, begin + size
    head.symmetry = node.symmetry
    head.null_moves = node.null_moves
    head.work = work
    for at in range(size):
        lemmas.steps[begin + at] = board.steps[node.steps_from + at]
    for cell in range(board.cells):
        entry = board.zones[depth * board.cells + cell] if board.marks[cell] == EMPTY else -board.marks[cell]
        lemmas.boards[lemma, board.cell_images[node.symmetry * board.cells + cell]] = entry
    _publish(lemmas, lemma)
    _make_latest_win(board, lemmas, lemma, node.symmetry)
    return True


@subroutine
def _make_latest_win(board: Record, lemmas: Lemmas, lemma: int, symmetry: int) -> None:
    board.win_length = 0
    board.win_lemma = lemma
    board.win_symmetry = symmetry
    board.win_null_moves = lemmas.heads[lemma].null_moves


@subroutine
def _publish(lemmas: Lemmas, lemma: int) -> None:
    """Only now can other threads find it. It takes the first slot for its key, and pushes the lemmas there
    one slot on. A thread that misses one of those meanwhile only proves it again."""
    slot = lemmas.heads[lemma].key & (len(lemmas.slots) - 1)
    while lemma:
        lemma = exchange(lemmas.slots.ctypes.data + 8 * slot, lemma)
        slot = (slot + 1) & (len(lemmas.slots) - 1)


@borrowing
def add_dependencies(lemmas: Lemmas, wanted: Array) -> None:
    """Marks as wanted all the lemmas on which the wanted ones rest."""
    steps = lemmas.steps
    for lemma in range(len(wanted) - 1, 0, -1):
        step = lemmas.heads[lemma].begin
        while wanted[lemma] and step < lemmas.heads[lemma].end:
            wanted[steps[step + STEP_LEMMA]] = True
            step += STEP_HEAD + steps[step + STEP_LENGTH] + steps[step + STEP_ALSO]


@borrowing
def copy(old: Lemmas, new: Lemmas, new_numbers: Array, with_steps: bool) -> None:
    """Copies the lemmas whose new number is not 0. They keep their order, so `new` may be `old` itself, once
    its slots have been cleared."""
    count = 1
    size = 0
    for lemma in range(1, len(new_numbers)):
        if not new_numbers[lemma]:
            continue
        step, end = old.heads[lemma].begin, old.heads[lemma].end
        new.heads[count] = old.heads[lemma]
        for cell in range(old.boards.shape[1]):
            new.boards[count, cell] = old.boards[lemma, cell]
        new.heads[count].begin = size
        while with_steps and step < end:
            words = STEP_HEAD + old.steps[step + STEP_LENGTH] + old.steps[step + STEP_ALSO]
            for at in range(words):
                new.steps[size + at] = old.steps[step + at]
            new.steps[size + STEP_LEMMA] = new_numbers[new.steps[size + STEP_LEMMA]]
            step += words
            size += words
        new.heads[count].end = size
        _publish(new, count)
        count += 1
    new.used[0], new.used[1] = count, size
