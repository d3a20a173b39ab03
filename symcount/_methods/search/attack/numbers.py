"""The transposition table of proof numbers.

It only steers, so unlike `search/table.py` it knows a position by its hash alone, and takes no lock. A wrong
or torn entry costs time and nothing else. A bucket has four entries, and forgets the one with the least work.

    entry:   key      proof number: float of 32 bits | hint + 2: 28 bits | work: 4 bits

A number of 0 or less means that the position looks won. If the attacker is next, the *hint* is then the move
that looks won, as played in the least image (see `board.py`). The stored number is the next cheapest move's
proof number, negated. If the defender is next, the hint is ALL_FOUND once its hard replies are all in the
table. Any other hint is NONE.
"""

from typing import Any

import numpy as np

from symcount._methods.search.attack.board import NONE
from symcount._methods.search.control import Record
from symcount._methods.search.intrinsics import load, prefetch, scramble, store, unsigned_shift
from symcount._methods.search.table import WORK_MASK, bucket_of
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

HOPELESS = 1e30  # the proof number of a position that the attacker has given up
NOT_STORED = -1e38
ALL_FOUND: Any = np.int64(-2)

BUCKET_WORDS = 8
_BUCKET_BYTES = 8 * BUCKET_WORDS
_ENTRY_BYTES = 16


@subroutine
def _bucket(board: Record, key: int) -> int:
    return bucket_of(board, scramble(key), _BUCKET_BYTES)


@subroutine
def start_fetching(board: Record, key: int) -> None:
    prefetch(_bucket(board, key))


@subroutine
def _word_for(board: Record, key: int) -> int:
    """Or 0, if the table has none."""
    bucket = _bucket(board, key)
    for entry in range(bucket, bucket + _BUCKET_BYTES, _ENTRY_BYTES):
        word = load(entry + 8)
        if word and load(entry) == key:
            return word
    return 0


@subroutine
def look_up(board: Record, key: int) -> tuple[float, int]:
    """The proof number and the hint, or NOT_STORED and NONE."""
    word = _word_for(board, key)
    if not word:
        return NOT_STORED, NONE
    return np.float64(np.int32(word >> 32).view(np.float32)), ((word >> 4) & 0xFFFF) - 2


@subroutine
def work_at(board: Record, key: int) -> int:
    """The most that one visit has taken, or 0. The network is fitted to it."""
    return _word_for(board, key) & WORK_MASK


@subroutine
def remember(board: Record, key: int, number: float, hint: int, work: int) -> None:
    """It replaces the entry with the same key if there is one, and otherwise that with the least work."""
    chosen = bucket = _bucket(board, key)
    for entry in range(bucket, bucket + _BUCKET_BYTES, _ENTRY_BYTES):
        if load(entry) == key:
            chosen = entry
            work = max(work, load(entry + 8) & WORK_MASK)
            break
        if load(entry + 8) & WORK_MASK < load(chosen + 8) & WORK_MASK:
            chosen = entry
    number_bits = np.int64(np.float32(number).view(np.int32))
    store(chosen + 8, number_bits << 32 | (hint + 2) << 4 | work)
    store(chosen, key)


@borrowing
def rehash(old: Array, new: Array, shift: int) -> None:
    for bucket in range(len(old)):
        for at in range(0, BUCKET_WORDS, 2):
            key, word = old[bucket, at], old[bucket, at + 1]
            if word:
                new_bucket = unsigned_shift(scramble(key), shift)
                free = 0
                while new[new_bucket, free + 1] and free + 2 < BUCKET_WORDS:
                    free += 2
                new[new_bucket, free], new[new_bucket, free + 1] = key, word
