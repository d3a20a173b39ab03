"""The transposition table. An entry is one word, which threads read and write whole, with no lock.

A board is the marks of the player who is next, with a bit on top of each column. Multiplying that by an odd
number gives a key that no other board has. Its top 16 bits or more choose the bucket, and the entry holds the
other 48, so an entry never stands for two boards:

    bucket:  key: 48 bits | fact: 16 bits      key | fact      rest      rest
             the most work                     the latest

A wide board's high half is its `rest`. That is stirred into the key and also kept, so the two are again
whole. A bucket with rests is held while it is in use.
"""

from symcount._methods.search.four.wide import count_cells, halves, is_wide
from symcount._methods.search.machine import (
    HELD,
    WORK,
    Record,
    exchange,
    load,
    prefetch,
    shift_down,
    stirred,
    store,
)
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

FEWEST_BITS = 16

_MIRRORED_PLIES = 16  # later boards seldom meet their mirror images


@subroutine
def key_of(state: Record, own: int, other: int) -> tuple[int, int]:
    """With the rest. Its bucket is fetched meanwhile."""
    filled = own | other
    board = own | (filled << 1 | state.bottom) & ~filled
    if count_cells(filled) < _MIRRORED_PLIES:
        image, left = board ^ board, board
        for _ in range(state.columns):
            image = image << state.rows + 1 | left & (2 << state.rows) - 1
            left >>= state.rows + 1
        board = image if image < board else board
    low, rest = halves(board)
    key = stirred(low ^ stirred(rest))
    prefetch(_bucket(state, key))
    return key, rest


@subroutine
def _bucket(state: Record, key: int) -> int:
    return state.table + (32 if is_wide(state.board) else 16) * shift_down(key, state.shift)


@subroutine
def _is_for(state: Record, node: Record, entry: int, place: int) -> bool:
    return (entry ^ node.key << 16) >> 16 == 0 and (not is_wide(state.board) or load(place + 16) == node.rest)


@subroutine
def recall(state: Record, node: Record) -> int:
    """The fact, or 0."""
    bucket, entry = _bucket(state, node.key), 0
    first = exchange(bucket, HELD) if is_wide(state.board) else load(bucket)
    if is_wide(state.board) and first == HELD:
        return 0
    second = load(bucket + 8)
    if _is_for(state, node, first, bucket):
        entry = first
    elif _is_for(state, node, second, bucket + 8):
        entry = second
    if is_wide(state.board):
        store(bucket, first)
    return entry << 48 >> 48


@subroutine
def remember(state: Record, node: Record, known: int) -> None:
    bucket, entry = _bucket(state, node.key), node.key << 16 | known & 0xFFFF
    first = exchange(bucket, HELD) if is_wide(state.board) else load(bucket)
    if is_wide(state.board) and first == HELD:
        return
    if _is_for(state, node, first, bucket):
        store(bucket, entry)
    elif entry & WORK >= first & WORK:
        if is_wide(state.board):
            store(bucket + 24, exchange(bucket + 16, node.rest))
        store(bucket + 8, first)
        store(bucket, entry)
    else:
        store(bucket + 8, entry)
        if is_wide(state.board):
            store(bucket + 24, node.rest)
            store(bucket, first)


@borrowing
def refile(old: Array, new: Array, shift: int) -> None:
    """Into a larger table. Entries that meet there come from one bucket, so there is room for them."""
    buckets_with_one_top = len(old) >> 16
    for bucket in range(len(old)):
        for slot in range(2):
            if old[bucket, slot]:
                key = bucket // buckets_with_one_top << 48 | shift_down(old[bucket, slot], 16)
                home = shift_down(key, shift)
                free = int(new[home, 0] != 0)
                for word in range(0, old.shape[1], 2):
                    new[home, word + free] = old[bucket, word + slot]
