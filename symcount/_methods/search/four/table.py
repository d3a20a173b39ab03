"""The transposition table. It has the two tiers of `search/table.py`, but an entry is a single word, which
threads read and write whole, with no lock.

A position's *code* is the mover's marks, with one more bit on top of each column's pile. Scrambling the code
gives a *key* that no other position has. The key's top 16 bits or more choose the bucket, and the entry holds
its low 48 bits, so an entry never stands for two positions:

    bucket:   key: 48 bits | bound: 16 bits      key | bound      high half      high half
              the most work                      the latest       of the first   of the second

The last two words are there only for a bitboard of 128 bits. The high half of its code is scrambled into the
key and also stored, so that the two again give the whole position. Such a bucket is locked while in use.
"""

from symcount._methods.search.control import Record
from symcount._methods.search.four.wide import count_cells, halves, is_wide
from symcount._methods.search.intrinsics import exchange, load, prefetch, scramble, store, unsigned_shift
from symcount._methods.search.table import LOCKED, WORK_MASK, bucket_of, lock, unlock
from symcount._runtime.kernels import borrowing, inlined, subroutine
from symcount._runtime.tasks import Array

_BOUND_BITS = 16
_KEY_BITS = 64 - _BOUND_BITS

FEWEST_BUCKET_BITS = _BOUND_BITS  # the bucket's number must give the bits of the key that the bound displaces
BUCKET_WORDS = {64: 2, 128: 4}  # by the bits of a bitboard

_SECOND = 8  # bytes from a bucket to its second entry
_HIGH_HALF = 16  # and from an entry to its high half
_MIRRORED_PLIES = 16  # later positions seldom meet their mirror images


@inlined
def key_of(state: Record, own: int, other: int) -> tuple[int, int]:
    """Returns the key and the high half of the code, and starts to fetch the bucket."""
    filled = own | other
    code = own | ((filled << 1 | state.bottom) & ~filled)
    if count_cells(filled) < _MIRRORED_PLIES:
        column_bits = state.rows + 1
        mirrored = code ^ code  # 0, in a word of the same size
        rest = code
        for _ in range(state.columns):
            mirrored = mirrored << column_bits | rest & ((1 << column_bits) - 1)
            rest >>= column_bits
        code = mirrored if mirrored < code else code
    low_half, high_half = halves(code)
    key = scramble(low_half ^ scramble(high_half))
    prefetch(_bucket(state, key))
    return key, high_half


@subroutine
def _bucket(state: Record, key: int) -> int:
    return bucket_of(state, key, 32 if is_wide(state.board) else 16)


@subroutine
def _is_for(state: Record, node: Record, entry: int, address: int) -> bool:
    if (entry ^ (node.key << _BOUND_BITS)) >> _BOUND_BITS != 0:
        return False
    return not is_wide(state.board) or load(address + _HIGH_HALF) == node.high_half


@subroutine
def look_up(state: Record, node: Record) -> int:
    """The node's bound, or 0."""
    bucket = _bucket(state, node.key)
    first = lock(bucket) if is_wide(state.board) else load(bucket)
    if is_wide(state.board) and first == LOCKED:
        return 0
    second = load(bucket + _SECOND)
    entry = 0
    if _is_for(state, node, first, bucket):
        entry = first
    elif _is_for(state, node, second, bucket + _SECOND):
        entry = second
    if is_wide(state.board):
        unlock(bucket, first)
    return entry << _KEY_BITS >> _KEY_BITS  # the low bits, with their sign


@subroutine
def remember(state: Record, node: Record, bound: int) -> None:
    """The bound takes the first entry if that is for the same position, or took no more work. Otherwise it
    takes the second. Storing the first entry also unlocks the bucket, so that comes last."""
    bucket = _bucket(state, node.key)
    entry = node.key << _BOUND_BITS | bound & ((1 << _BOUND_BITS) - 1)
    first = lock(bucket) if is_wide(state.board) else load(bucket)
    if is_wide(state.board) and first == LOCKED:
        return
    if _is_for(state, node, first, bucket):
        store(bucket, entry)
    elif entry & WORK_MASK >= first & WORK_MASK:
        if is_wide(state.board):
            store(bucket + _SECOND + _HIGH_HALF, exchange(bucket + _HIGH_HALF, node.high_half))
        store(bucket + _SECOND, first)
        store(bucket, entry)
    else:
        store(bucket + _SECOND, entry)
        if is_wide(state.board):
            store(bucket + _SECOND + _HIGH_HALF, node.high_half)
            unlock(bucket, first)


@borrowing
def rehash(old: Array, new: Array, shift: int) -> None:
    """The entries that meet in a new bucket come from one old bucket, so they all fit."""
    # An entry lacks its key's top 16 bits, which are the top bits of its bucket's number.
    buckets_with_same_top = len(old) >> _BOUND_BITS
    for bucket in range(len(old)):
        for tier in range(2):
            if old[bucket, tier]:
                top_of_key = bucket // buckets_with_same_top
                key = top_of_key << _KEY_BITS | unsigned_shift(old[bucket, tier], _BOUND_BITS)
                new_bucket = unsigned_shift(key, shift)
                free_tier = 1 if new[new_bucket, 0] else 0
                for word in range(0, old.shape[1], 2):
                    new[new_bucket, word + free_tier] = old[bucket, word + tier]
