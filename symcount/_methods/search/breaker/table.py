"""A hypergraph in the transposition table (see `search/table.py`). Only those with the maker next are stored.

Take the cells that are in any set. Each set is just those of them that lie on its line. So those cells and
the live lines, with a bit for each, give the whole hypergraph:

    entry:   lines 64 to 119 | bound: 8 bits      lines 0 to 63      cells      relevance zone
             the head

The bound's verdict says whether the breaker holds, and its target is always 0.
"""

from symcount._methods.search.control import UNKNOWN, Record
from symcount._methods.search.intrinsics import add_to_hash, load, prefetch, store, unsigned_shift
from symcount._methods.search.table import (
    LOCKED,
    VERDICT_SHIFT,
    WORK_MASK,
    bucket_of,
    copy_to_larger,
    lock,
    make_way,
    unlock,
)
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

_LOW_LINES, _CELLS, _ZONE = 1, 2, 3  # the words of an entry, after its head
_ENTRY_WORDS = 4
_ENTRY_BYTES = 8 * _ENTRY_WORDS
_BOUND_BITS = 8
BUCKET_WORDS = 2 * _ENTRY_WORDS

Key = tuple[int, int, int, int]  # the cells, lines 0 to 63, lines 64 to 119, and a hash of the three


@subroutine
def key_of(state: Record, begin: int, end: int) -> Key:
    cells = low_lines = high_lines = 0
    for at in range(begin, end):
        line = state.lines[at]
        cells |= state.sets[at]
        low_lines |= (line < 64) << (line & 63)
        high_lines |= (line >> 6) << (line & 63)
    return cells, low_lines, high_lines, _hash(cells, low_lines, high_lines)


@subroutine
def _hash(cells: int, low_lines: int, high_lines: int) -> int:
    return add_to_hash(add_to_hash(add_to_hash(0, cells), low_lines), high_lines)


@subroutine
def start_fetching(state: Record, hashed: int) -> None:
    prefetch(bucket_of(state, hashed, 2 * _ENTRY_BYTES))


@subroutine
def look_up(state: Record, key: Key) -> tuple[int, int]:
    """The verdict, or UNKNOWN, and its zone."""
    cells, low_lines, high_lines, hashed = key
    bucket = bucket_of(state, hashed, 2 * _ENTRY_BYTES)
    verdict, zone = UNKNOWN, 0
    first_head = lock(bucket)
    if first_head != LOCKED:
        second = bucket + _ENTRY_BYTES
        for entry, head in ((bucket, first_head), (second, load(second))):
            if (
                unsigned_shift(head, _BOUND_BITS) == high_lines
                and load(entry + 8 * _LOW_LINES) == low_lines
                and load(entry + 8 * _CELLS) == cells
            ):
                verdict = (head >> VERDICT_SHIFT) & 1
                zone = load(entry + 8 * _ZONE)
        unlock(bucket, first_head)
    return verdict, zone


@subroutine
def remember(state: Record, key: Key, bound: int, zone: int) -> None:
    """The bound takes the first entry if that took no more work, and otherwise the second."""
    cells, low_lines, high_lines, hashed = key
    bucket = bucket_of(state, hashed, 2 * _ENTRY_BYTES)
    first_head = lock(bucket)
    if first_head == LOCKED:
        return
    head = high_lines << _BOUND_BITS | bound
    goes_first = head & WORK_MASK >= first_head & WORK_MASK
    entry, first_head = make_way(bucket, _ENTRY_BYTES, first_head, head, goes_first)
    store(entry + 8 * _LOW_LINES, low_lines)
    store(entry + 8 * _CELLS, cells)
    store(entry + 8 * _ZONE, zone)
    unlock(bucket, first_head)


@borrowing
def rehash(old: Array, new: Array, shift: int) -> None:
    for bucket in range(len(old)):
        for head_at in (0, _ENTRY_WORDS):
            if old[bucket, head_at]:
                high_lines = unsigned_shift(old[bucket, head_at], _BOUND_BITS)
                hashed = _hash(old[bucket, head_at + _CELLS], old[bucket, head_at + _LOW_LINES], high_lines)
                copy_to_larger(old, bucket, head_at, new, unsigned_shift(hashed, shift))
