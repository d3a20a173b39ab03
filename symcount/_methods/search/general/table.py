"""A position in the transposition table (see `search/table.py`). It is stored as its least image, in full.

    entry:   bound | effort: 8 bits      image word 0      image word 1 ...
             the head

The effort is that of the search that found the bound. A search with more effort cannot rely on the entry.
"""

from symcount._methods.search.control import UNKNOWN, Record
from symcount._methods.search.general.board import SearchBoard
from symcount._methods.search.intrinsics import add_to_hash, load, store, unsigned_shift
from symcount._methods.search.table import (
    LOCKED,
    WORK_MASK,
    bucket_of,
    copy_to_larger,
    lock,
    make_way,
    unlock,
    verdict_from,
)
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

_EFFORT_BITS = 8
_EFFORT_MASK = (1 << _EFFORT_BITS) - 1


def bucket_words(image_words: int) -> int:
    return 2 * (1 + image_words)


@subroutine
def least_image(board: SearchBoard) -> tuple[int, int]:
    """Returns the symmetry that gives it, and its hash."""
    images = board.images
    least = 0
    for symmetry in range(1, images.shape[1]):
        word = 0
        while word + 1 < len(images) and images[word, symmetry] == images[word, least]:
            word += 1
        if images[word, symmetry] < images[word, least]:
            least = symmetry
    hashed = 0
    for word in range(len(images)):
        hashed = add_to_hash(hashed, images[word, least])
    return least, hashed


@subroutine
def _holds_image(entry: int, images: Array, symmetry: int) -> bool:
    for word in range(len(images)):  # noqa: SIM110
        if load(entry + 8 + 8 * word) != images[word, symmetry]:
            return False
    return True


@subroutine
def look_up(state: Record, images: Array, symmetry: int, hashed: int, target: int, effort: int) -> int:
    """The verdict, or UNKNOWN."""
    entry_bytes = 8 + 8 * len(images)
    bucket = bucket_of(state, hashed, 2 * entry_bytes)
    first_head = lock(bucket)
    if first_head == LOCKED:
        return UNKNOWN
    head = 0
    if first_head and _holds_image(bucket, images, symmetry):
        head = first_head
    elif _holds_image(bucket + entry_bytes, images, symmetry):
        head = load(bucket + entry_bytes)
    unlock(bucket, first_head)
    return verdict_from(head >> _EFFORT_BITS, target) if head & _EFFORT_MASK >= effort else UNKNOWN


@subroutine
def remember(state: Record, images: Array, symmetry: int, hashed: int, bound: int, effort: int) -> None:
    """The bound takes the first entry if that is for the same position, or took no more work. Otherwise it
    takes the second."""
    entry_bytes = 8 + 8 * len(images)
    bucket = bucket_of(state, hashed, 2 * entry_bytes)
    first_head = lock(bucket)
    if first_head == LOCKED:
        return
    head = bound << _EFFORT_BITS | effort
    if _holds_image(bucket, images, symmetry):
        unlock(bucket, head)
        return
    goes_first = bound & WORK_MASK >= (first_head >> _EFFORT_BITS) & WORK_MASK
    entry, first_head = make_way(bucket, entry_bytes, first_head, head, goes_first)
    for word in range(len(images)):
        store(entry + 8 + 8 * word, images[word, symmetry])
    unlock(bucket, first_head)


@borrowing
def rehash(old: Array, new: Array, shift: int) -> None:
    entry_words = old.shape[1] // 2
    for bucket in range(len(old)):
        for head_at in (0, entry_words):
            if old[bucket, head_at]:
                hashed = 0
                for word in range(1, entry_words):
                    hashed = add_to_hash(hashed, old[bucket, head_at + word])
                copy_to_larger(old, bucket, head_at, new, unsigned_shift(hashed, shift))
