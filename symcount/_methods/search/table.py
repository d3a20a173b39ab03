"""The transposition table, which all the threads of a searcher share.

It stores *bounds*. A bound is the verdict on one target, with the *work* that the verdict took:

    target | verdict: 1 bit | work: 4 bits

The work is about 1 plus the logarithm of the nodes to base 4. It is never 0, so a word of 0 is no bound.

The top bits of a position's hash choose a bucket of two entries. The first keeps the bound that took the most
work, and the second takes whatever comes (a two-tier table). An entry has a *head*, which holds the bound,
and further words, which hold the position in full:

    bucket:   head | position ...  | head | position ...
              the most work          the latest

A thread locks a bucket by swapping its first head for `LOCKED`, and unlocks it by writing a head back. Nobody
waits: a thread that finds a bucket locked takes that for a miss, or does not store its bound.

`general/table.py` and `breaker/table.py` add only how a position is written. Two searchers need another
layout. `four/table.py` packs an entry into one word, which needs no lock, and `attack/numbers.py` stores
guesses in place of bounds. In each of those four files, `remember` chooses the entry to replace. Checkpoints
hold the tables as they are, so each layout is a stored format.
"""

from symcount._methods.search.control import NO, UNKNOWN, YES, Record
from symcount._methods.search.intrinsics import exchange, load, store, unsigned_shift
from symcount._runtime.kernels import subroutine
from symcount._runtime.tasks import Array

WORK_MASK = MOST_WORK = 15
VERDICT_SHIFT = 4
TARGET_SHIFT = 5
LOCKED = 16  # no head has this value


@subroutine
def work_of(nodes: int) -> int:
    work = 1
    while nodes > 1 and work < MOST_WORK:
        nodes >>= 2
        work += 1
    return work


@subroutine
def make_bound(target: int, verdict: int, work: int) -> int:
    return target << TARGET_SHIFT | verdict << VERDICT_SHIFT | work


@subroutine
def verdict_from(bound: int, target: int) -> int:
    """A player who reaches a score reaches all lower ones, and one who fails to fails at all higher ones."""
    if bound & 1 << VERDICT_SHIFT:
        return YES if bound >> TARGET_SHIFT >= target else UNKNOWN
    return NO if bound & WORK_MASK and bound >> TARGET_SHIFT <= target else UNKNOWN


@subroutine
def bucket_of(state: Record, hashed: int, bucket_bytes: int) -> int:
    """Its address."""
    return state.table + bucket_bytes * unsigned_shift(hashed, state.shift)


@subroutine
def lock(bucket: int) -> int:
    """Returns the first head, or LOCKED if another thread has the bucket."""
    return exchange(bucket, LOCKED)


@subroutine
def unlock(bucket: int, first_head: int) -> None:
    store(bucket, first_head)


@subroutine
def make_way(bucket: int, entry_bytes: int, first_head: int, head: int, goes_first: bool) -> tuple[int, int]:
    """Finds a place for a new `head` in a locked bucket. If it goes first, the old first entry moves second.

    Returns the address of the entry, for the caller to write the position, and the head to unlock with.
    """
    second = bucket + entry_bytes
    if not goes_first:
        store(second, head)
        return second, first_head
    for offset in range(8, entry_bytes, 8):
        store(second + offset, load(bucket + offset))
    store(second, first_head)
    return bucket, head


@subroutine
def copy_to_larger(old: Array, bucket: int, head_at: int, new: Array, new_bucket: int) -> None:
    """Copies one entry. The entries that meet in a new bucket come from one old bucket, so they all fit."""
    entry_words = old.shape[1] // 2
    free_at = entry_words if new[new_bucket, 0] else 0
    for word in range(entry_words):
        new[new_bucket, free_at + word] = old[bucket, head_at + word]
