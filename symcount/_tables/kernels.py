"""Looks boards up in the dense store.

    moved[symmetry, i, set] the image of a set of cells among the four from cell 4i, as bits
    index[slot]             a hash table of (a shard's KEY, where its scores BEGIN). A free slot is VACANT
    choose[n, k]            the binomial coefficients, as far as the store's last depth
    ones[depth]             the first side's marks on a board, or ANY

Keys are signed words, as in the layers method, so the least image is the least as a signed number.
"""

import numpy as np

from symcount._rules.arrays import Array
from symcount._runtime.kernels import borrowing, count_ones, subroutine
from symcount._tables.stores import UNREACHED

KEY, BEGIN = range(2)
VACANT = ANY = -1
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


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
    choose: Array,
    ones: Array,
    images: Array,
) -> None:
    """Fills `found` with each board's score and, if it has columns, `after` with those after its moves.

    The entries of boards that play cannot reach are left as they are. `first` is the code of the first side's
    mark, and `new_bits[depth]` is 1 if the move at that depth puts it. `images[symmetry]` is scratch space
    for the image of the played cells, and the image of those that hold `first`.
    """
    order, cells = len(moved), boards.shape[1]
    for board in range(len(boards)):
        played = firsts = 0
        for cell in range(cells):
            played |= int(boards[board, cell] != 0) << cell
            firsts |= int(boards[board, cell] == first) << cell
        depth = count_ones(played)
        # The store has no board that is deeper than its last depth, or whose marks the turns do not give.
        if depth >= len(choose) or (ones[depth] != ANY and ones[depth] != count_ones(firsts)):
            continue
        is_any = ones[depth] == ANY
        key, least = played, 0
        for g in range(order):
            image = marks = 0
            for i in range(moved.shape[1]):
                image |= moved[g, i, played >> 4 * i & 15]
                marks |= moved[g, i, firsts >> 4 * i & 15]
            images[g, 0], images[g, 1] = image, marks
            key, least = min(image, key), g if image < key else least
        score = _score(key, images[least, 1], scores, index, choose, is_any)
        if score == UNREACHED:
            continue
        found[board] = score

        # Each move takes the lowest free cell that is left, and adds that cell's images to the board's.
        free = ~played if after.shape[1] and depth + 1 < len(choose) else 0
        for _ in range(cells - depth if free else 0):
            cell, free = count_ones((free & -free) - 1), free & (free - 1)
            four, bit = np.uint64(cell >> 2), np.uint64(1 << (cell & 3))
            key, least = played | 1 << cell, 0
            for g in range(order):
                image = images[g, 0] | moved[g, four, bit]
                key, least = min(image, key), g if image < key else least
            marks = images[least, 1] | moved[least, four, bit] * new_bits[depth]
            score = _score(key, marks, scores, index, choose, is_any)
            if score != UNREACHED:
                after[board, cell] = score


@subroutine
def _score(key: int, firsts: int, scores: Array, index: Array, choose: Array, is_any: bool) -> int:
    entry = entry_of(key, firsts, index, choose, is_any)
    return UNREACHED if entry == VACANT else int(scores[np.uint64(entry)])


@subroutine
def entry_of(key: int, firsts: int, index: Array, choose: Array, is_any: bool) -> int:
    """Where a board's score stands, or VACANT.

    It finds the shard of `key`, and in it the rank of the pattern whose first side's marks are `firsts`.
    If those marks are on the played cells number p1 < p2 < ..., the rank is the sum of C(p1, 1), C(p2, 2) and
    so on. With `is_any`, a board may have any number of them, and the rank is 2^p1 + 2^p2 and so on.
    """
    begin = index[_slot(index, key), BEGIN]
    if begin == VACANT:
        return VACANT
    rank = ones = 0
    while firsts:
        ones += 1
        place = count_ones(key & ((firsts & -firsts) - 1))
        rank += 1 << place if is_any else choose[np.uint64(place), np.uint64(ones)]
        firsts &= firsts - 1
    return int(begin + rank)


@subroutine
def _slot(index: Array, key: int) -> np.uint64:
    """Where the key is, or would go."""
    last = np.uint64(len(index) - 1)
    slot = np.uint64(key) * _SCATTER >> np.uint64(64 - count_ones(len(index) - 1))
    while index[slot, KEY] != key and index[slot, BEGIN] != VACANT:
        slot = (slot + np.uint64(1)) & last
    return slot
