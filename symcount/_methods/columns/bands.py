"""Where each state of a piece lies in the table of its ply.

A left grade and a right grade whose marks add up to those of a ply make a *block*. That is a matrix, with a
row for each left state and an entry in the row for each right state. A ply's table is its blocks, end to end:

    | block: row | row | row ... | block: row | row ... | ...

So a move in the left half adds a whole row of one earlier block, and a move in the right half picks entries
from the same row of another. A *band* is some rows of one block. A *batch* is a few bands, small enough to
stay in the processor's cache while all the kernels work on it.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from symcount._methods.columns.halves import SIDE, Grades, whole_tiles
from symcount._runtime.tasks import Array

BATCH_STATES = 1 << 16

BAND = np.dtype(
    [
        ("left", int),  # the first row's left state
        ("lefts", int),  # the number of rows
        ("owned_lefts", int),  # how many of those the piece owns
        ("right", int),  # the right state of each row's first entry
        ("rights", int),  # the length of a row
        ("owned_rights", int),
        ("at", int),  # where it begins in the ply's table
        # In the table of the ply before.
        ("left_parents", int),  # the block that the moves in the left half come from
        ("right_parents", int),  # the row that the first row's moves in the right half come from
        ("parent_rights", int),  # the length of that row
        # In the batch's counts of orders, which hold only the owned states, in whole tiles.
        ("orders_at", int),
        ("orders_step", int),  # from one row to the next
    ]
)


class PlyBands:
    """The bands of every ply, in batches of about `BATCH_STATES` states."""

    def __init__(self, left: Grades, right: Grades, depth: int) -> None:
        bands, ply = _bands_of(left, right, depth)
        starts = np.flatnonzero(np.diff(bands["at"] // BATCH_STATES, prepend=-1) | np.diff(ply, prepend=-1))
        batch = np.searchsorted(starts, np.arange(len(bands)), "right")
        bands["orders_step"] = whole_tiles(bands["owned_rights"])
        room = whole_tiles(bands["owned_lefts"]) * bands["orders_step"]
        bands["orders_at"] = _offsets(room, batch)
        self.orders_room = int((bands["orders_at"] + room).max())  # that any batch needs for its counts
        # The states of each ply. `bincount` adds in floats, but these sums are far below 2⁵³.
        self.by_ply = np.bincount(ply, bands["lefts"] * bands["rights"], depth + 1).astype(int).tolist()
        self.owned = int(bands["owned_lefts"] @ bands["owned_rights"])  # over all plies
        self._bands = bands
        self._starts = [*starts.tolist(), len(bands)]  # of the batches
        self._first_batch = np.searchsorted(ply[starts], np.arange(depth + 2)).tolist()

    def batches(self, ply: int) -> Iterator[tuple[Array, slice]]:
        """The bands of each, and its place in the table."""
        starts = self._starts[self._first_batch[ply] : self._first_batch[ply + 1] + 1]
        places = [*self._bands["at"][starts[:-1]].tolist(), self.by_ply[ply]]
        for (begin, end), place in zip(pairwise(starts), pairwise(places), strict=True):
            yield self._bands[begin:end], slice(*place)


def _bands_of(left: Grades, right: Grades, depth: int) -> tuple[Array, Array]:
    """The bands, without their places among the counts of orders, and the ply of each."""
    # The blocks, by ply. Each is a left grade `a` and a right grade `b`.
    xs, os = left.marks[:, :, None] + right.marks[:, None, :]
    a, b = np.nonzero((xs - os >= 0) & (xs - os <= 1) & (xs + os <= depth))
    # A block is the parent of two others. Those differ only in where the mover's mark went, so in this order
    # they are neighbours, and the second finds the block in the cache.
    left_xs, left_os = left.marks[:, a]
    ply = (xs + os)[a, b]
    order = np.lexsort([np.where(ply % 2, left_os, left_xs), ply])
    a, b, ply = a[order], b[order], ply[order]
    block_at = np.zeros_like(xs)
    block_at[a, b] = _offsets(left.size[a] * right.size[b], ply)

    # Cut each block into bands. From here on, each array has an element for each band.
    rows = np.maximum(BATCH_STATES // right.size[b] // SIDE, 1) * SIDE
    block = np.arange(len(a)).repeat(-(-left.size[a] // rows))
    a, b, ply, rows = a[block], b[block], ply[block], rows[block]
    first_row = _offsets(rows, block)
    mover = (ply - 1) % 2
    bands = np.empty(len(block), BAND)
    bands["left"] = left.first[a] + first_row
    bands["lefts"] = np.minimum(left.size[a] - first_row, rows)
    bands["owned_lefts"] = np.clip(left.owned[a] - first_row, 0, rows)
    bands["right"] = right.first[b]
    bands["rights"] = right.size[b]
    bands["owned_rights"] = right.owned[b]
    bands["at"] = block_at[a, b] + first_row * right.size[b]
    bands["left_parents"] = block_at[left.before[mover, a], b]
    bands["parent_rights"] = right.size[right.before[mover, b]]
    bands["right_parents"] = block_at[a, right.before[mover, b]] + first_row * bands["parent_rights"]
    return bands, ply


def _offsets(sizes: Array, groups: Array) -> Array:
    """Running sums that start again with each of the sorted `groups`."""
    before = np.cumsum(sizes) - sizes
    return np.asarray(before - before[np.searchsorted(groups, groups)])
