"""Looks boards up in the dense store.

A *shard* holds the boards that have the same played cells. Within it a board is a *pattern*, with a 1 for
each played cell that is the first side's. Its *rank* is its place among the patterns with as many 1s.

    moved[i, set, symmetry]  the image of a set of cells among the four from cell 4i, as bits
    index[slot]              a hash table of (a shard's KEY, where its scores BEGIN). A free slot is VACANT
    ranks[place, seen, bits] the part of a rank due to eight `bits` at `place`, with `seen` 1s before them
    ones[depth]              the first side's marks on a board, or ANY
    images[0 or 1, symmetry] scratch space: the image of the played cells, and of the first side's cells

The symmetries are tried a vector at a time, so the last axis repeats some of them to fill its last vector.
The helpers are inlined, since a call would pass the address, shape and strides of each array.

Keys are signed words, as in the layers method, so the least image is the least as a signed number.
"""

import numpy as np

from symcount._rules.arrays import Array
from symcount._runtime.kernels import borrowing, count_ones, inlined
from symcount._runtime.vectors import LANES, least_lane, load, store
from symcount._tables.stores import NO_SCORE, UNREACHED

KEY, BEGIN = range(2)
VACANT = ANY = -1
_SCATTER = np.uint64(0x9E3779B97F4A7C15)
_EIGHT, _BYTE = np.uint64(8), np.uint64(255)


def _pattern_table() -> Array:
    """For a byte of a key and a byte of the first side's cells: the bits of the pattern that they make."""
    keys, firsts = np.ogrid[:256, :256]
    bits = (((firsts & keys) >> cell & 1) << np.bitwise_count(keys & ((1 << cell) - 1)) for cell in range(8))
    return np.asarray(sum(bits), np.uint8)


_PATTERNS = _pattern_table()


@borrowing
def index_shards(index: Array, keys: Array, begins: Array) -> None:
    for shard in range(len(keys)):
        slot = _slot(index, keys[shard])
        index[slot, KEY], index[slot, BEGIN] = keys[shard], begins[shard]


@borrowing
def look_up(
    found: Array,
    after: Array,
    boards: Array,
    first: int,
    new_bits: Array,
    scores: Array,
    moved: Array,
    index: Array,
    ranks: Array,
    ones: Array,
    images: Array,
) -> None:
    """Fills `found` with each board's score and, if it has columns, `after` with those after its moves.

    The entries of boards that play cannot reach are left as they are. `first` is the code of the first side's
    mark, and `new_bits[depth]` is 1 if the move at that depth puts it.
    """
    cells = boards.shape[1]
    for board in range(len(boards)):
        played = firsts = 0
        for cell in range(cells):
            played |= int(boards[board, cell] != 0) << cell
            firsts |= int(boards[board, cell] == first) << cell
        depth = count_ones(played)
        # The store has no board that is deeper than its last depth, or whose marks the turns do not give.
        if depth >= len(ones) or (ones[depth] != ANY and ones[depth] != count_ones(firsts)):
            continue
        find_images(images, played, firsts, moved)
        key, marks = least_image(images, moved, 0, 0, 0)
        score = _score(key, marks, scores, index, ranks)
        if score == NO_SCORE:
            continue
        found[board] = score

        # Each move takes the lowest free cell that is left.
        free = ~played if after.shape[1] and depth + 1 < len(ones) else 0
        for _ in range(cells - depth if free else 0):
            cell, free = count_ones((free & -free) - 1), free & (free - 1)
            key, marks = least_image(images, moved, cell >> 2, 1 << (cell & 3), new_bits[depth])
            after[board, np.uint64(cell)] = _score(key, marks, scores, index, ranks)


@inlined
def find_images(images: Array, played: int, firsts: int, moved: Array) -> None:
    order = moved.shape[2]
    for g in range(0, order, LANES):
        keys = marks = load(moved, 0)  # the images of the empty set
        for i in range(len(moved)):
            keys = keys | load(moved, (16 * i + (played >> 4 * i & 15)) * order + g)
            marks = marks | load(moved, (16 * i + (firsts >> 4 * i & 15)) * order + g)
        store(images, g, keys)
        store(images, order + g, marks)


@inlined
def least_image(images: Array, moved: Array, group: int, added: int, new_bit: int) -> tuple[int, int]:
    """The least key of the board in `images`, and the first side's cells in the image that has that key.

    The board may first get one more mark. The cells are in groups of four, and `added` has a bit for the new
    mark's cell within its `group`. That mark is the first side's if `new_bit` is 1.
    """
    order = moved.shape[2]
    at = (16 * group + added) * order
    key, least = least_lane(load(images, 0) | load(moved, at))
    for g in range(LANES, order, LANES):
        other, lane = least_lane(load(images, g) | load(moved, at + g))
        if other < key:
            key, least = other, g + lane
    symmetry = np.uint64(least)
    return key, images[1, symmetry] | moved[np.uint64(group), np.uint64(added), symmetry] * new_bit


@inlined
def _score(key: int, firsts: int, scores: Array, index: Array, ranks: Array) -> int:
    entry = entry_of(key, firsts, index, ranks)
    score = UNREACHED if entry == VACANT else int(scores[np.uint64(entry)])
    return NO_SCORE if score == UNREACHED else score


@inlined
def entry_of(key: int, firsts: int, index: Array, ranks: Array) -> int:
    """Where a board's score stands, or VACANT.

    It finds the shard of `key`, and in it the rank of the pattern whose first side's marks are `firsts`. It
    takes eight cells at a time, since a loop over the marks would be longer, and its end harder to predict.
    """
    entry = index[_slot(index, key), BEGIN]
    if entry == VACANT:
        return VACANT
    played, marks = np.uint64(key), np.uint64(firsts)
    place = ones = 0
    while marks:
        entry += ranks[np.uint64(place), np.uint64(ones), _PATTERNS[played & _BYTE, marks & _BYTE]]
        place += count_ones(played & _BYTE)
        ones += count_ones(marks & _BYTE)
        played, marks = played >> _EIGHT, marks >> _EIGHT
    return int(entry)


@inlined
def _slot(index: Array, key: int) -> np.uint64:
    """Where the key is, or would go."""
    last = np.uint64(len(index) - 1)
    slot = np.uint64(key) * _SCATTER >> np.uint64(64 - count_ones(len(index) - 1))
    while index[slot, KEY] != key and index[slot, BEGIN] != VACANT:
        slot = (slot + np.uint64(1)) & last
    return slot
