"""Patterns and their ranks, and the way from each entry of a shard along a link to its child's entry."""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np

from symcount._methods.layers.kernels import follow_links, list_patterns
from symcount._methods.layers.shards import Geometry
from symcount._runtime.tasks import Array, stop_if_abandoned

_BATCH = 1 << 17  # ranks that stay in the processor's cache until they are used


class Batch(NamedTuple):
    """Some links, followed from some of the entries of their parent shards. The kernels take these three."""

    links: Array
    ranks: Array  # [link, i]: the rank of the child of entry `offset + i`
    offset: int


def patterns_at(geometry: Geometry, depth: int) -> Array:
    """The patterns of any one shard, by rank."""
    if (ones := geometry.ones[depth]) is None:
        return np.arange(1 << depth, dtype=np.uint32)
    patterns = np.empty(geometry.sizes[depth], np.uint32)
    list_patterns(patterns, ones)
    return patterns


def rank_of(geometry: Geometry, depth: int, bits: list[int]) -> int | None:
    """The rank of the pattern that has these bits set, in the combinatorial number system. None if the
    turns allow no such pattern at this depth."""
    if geometry.ones[depth] is None:
        return sum(1 << bit for bit in bits)
    if geometry.ones[depth] != len(bits):
        return None
    return sum(comb(bit, ones) for ones, bit in enumerate(sorted(bits), 1))


class ChildRanker:
    """Follows links from the entries at one depth to those at the next, or by self-links to the same."""

    def __init__(self, geometry: Geometry, depth: int, child_depth: int) -> None:
        self.patterns = patterns_at(geometry, depth)
        self.new_bit = 0  # of the latest batch
        self._group = geometry.group
        self._has_one_child = geometry.sizes[child_depth] == 1
        self._new_bits = geometry.new_bits[depth] if child_depth > depth else [0]
        self._half = (child_depth + 1) // 2  # the bits in the low half of a pattern
        self._tables = _rank_tables(self._half, geometry.ones[child_depth])
        self._link_by_place = np.empty(depth + 1, np.int64)
        self._scratch = np.empty(_BATCH, np.int32)

    def batches(self, links: Array) -> Iterator[Batch]:
        """A link comes once for each mark that can be put. Each batch's ranks are overwritten by the next."""
        step = max(_BATCH // len(self.patterns), 1)
        for first in range(0, len(links), step):
            some = links[first : first + step]
            for offset in range(0, len(self.patterns), _BATCH):
                patterns = self.patterns[offset : offset + _BATCH]
                ranks = self._scratch[: len(some) * len(patterns)].reshape(len(some), -1)
                for new_bit in self._new_bits:
                    self.new_bit = new_bit
                    stop_if_abandoned()
                    if self._has_one_child:
                        ranks.fill(0)
                    else:
                        tables = self._tables, self._link_by_place
                        follow_links(ranks, some, patterns, self._group, new_bit, self._half, *tables)
                    yield Batch(some, ranks, offset)


def _rank_tables(half: int, ones: int | None) -> Array:
    """The `tables` of `follow_links`. A pattern's rank is the number of patterns with a smaller high half,
    plus the place of its low half among the low halves that have as many 1s.

    For example, the patterns with two 1s in four bits are 00 11, 01 01, 01 10, 10 01, 10 10 and 11 00. Three
    have a smaller high half than 10 10, and its low half comes after one other, so its rank is 3 + 1.

    Row 0 has what each low half adds to a rank, and row 1 each high half. Rows 2 and 3 are working space.
    """
    tables = np.zeros((4, 1 << half), np.uint32)
    halves = np.arange(1 << half)
    if ones is None:
        tables[0], tables[1] = halves, halves << half
        return tables
    ones_in_half = np.bitwise_count(halves)
    halves_by_ones = np.array([comb(half, count) for count in range(half + 1)])
    order = np.argsort(ones_in_half, kind="stable")
    with_fewer_ones = np.cumsum(halves_by_ones) - halves_by_ones
    tables[0, order] = halves - with_fewer_ones[ones_in_half[order]]
    # By the 1s in a high half: how many low halves make it up to a pattern.
    completions = np.array([comb(half, ones - count) if count <= ones else 0 for count in range(half + 1)])
    tables[1, 1:] = np.cumsum(completions[ones_in_half])[:-1]
    return tables
