"""The tasks: each fills one block, from the blocks of a neighbouring layer that it is linked to.

Weights are wide integers, kept as digits (see `wide_integers`).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from symcount._arithmetic.wide_integers import DIGIT_BITS, carried, trimmed
from symcount._contract.solver import sign
from symcount._errors import self_check
from symcount._methods.layers import kernels
from symcount._methods.layers.equivalent import EquivalentMoves
from symcount._methods.layers.kernels import CHILD, KEY, NO_MOVE, PARENT, RUNNING, UNREACHED, masks_on
from symcount._methods.layers.shards import Batch, Bundle, ChildRanker, Geometry, patterns_at
from symcount._rules.rules import LOSING_LINE, NO_LINE, WINNING_LINE
from symcount._runtime.kernels import kernel
from symcount._runtime.tasks import Array, Result, StoredArray, load

VECTOR_ORDER = WINNING_LINE, NO_LINE, LOSING_LINE  # as saved tasks have it


class Block(NamedTuple):
    geometry: Geometry
    depth: int
    keys: Array
    bundles: list[Bundle]  # one for each neighbouring block that the task is given

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.keys), self.geometry.sizes[self.depth]


class Weighing(NamedTuple):
    """How weights move along the links."""

    orbits: bool = False  # report Burnside's sum in place of the plain one
    equivalent: EquivalentMoves | None = None
    perfect: bool = False
    scale: int | None = None  # for odds: each legal move gets an equal share of this


def reach(block: Block, *parents: StoredArray, classes: bool) -> Result:
    """Which entries play reaches. Figures: the running shards, then the positions by ending."""
    status = np.zeros(block.shape, np.uint8)
    for parent, batch in batches(block, parents, parent_depth=block.depth - 1):
        kernels.spread_reach(status, parent, *batch)
    _mark_endings(block, status)
    counts = count_kinds(status, block.geometry.endings)
    return Result([_bitmask(counts[:, 0] > 0), *census(block, status, counts, classes)], status)


def weigh(block: Block, *tables: StoredArray, weighing: Weighing) -> Result:
    """The sequences to each entry. Figures: the running shards, the weight by ending, the weight that came
    in, and the weight that will go out.

    `tables` are the parents' weights. For perfect play, this block's scores come first and theirs last.
    """
    geometry, count = block.geometry, len(block.bundles)
    weight_tables = tables[weighing.perfect :][:count]
    ranker = ChildRanker(geometry, block.depth - 1, block.depth)
    sums: list[Array] = []
    for index, (bundle, table) in enumerate(zip(block.bundles, weight_tables, strict=True)):
        parent = load(table)
        sums += [np.zeros(block.shape, np.int64) for _ in range(len(parent) - len(sums))]
        for batch in ranker.batches(bundle.links):
            if weighing.perfect:
                scores = load(tables[index - count]), load(tables[0])
                batch.ranks[_changes_value(batch, *scores, geometry.flips[block.depth - 1])] = NO_MOVE
            if weighing.equivalent:
                batch.ranks[weighing.equivalent.repeats(batch, ranker.patterns, ranker.new_bit)] = NO_MOVE
            factors = np.ones(len(batch.links), np.int64)
            if weighing.scale:
                factors = weighing.scale // geometry.moves(batch.links[:, KEY])
            for total, digit in zip(sums, parent, strict=False):
                kernels.push_digits(total, digit, *batch, factors)
    del ranker

    digits = carried(sums)
    status = np.asarray(digits.any(axis=0)).view(np.uint8)
    _mark_endings(block, status)
    by_ending = _sum_and_stop(digits, status)[: geometry.endings]
    running = by_ending[NO_LINE]
    weights = geometry.cell_fixers(block.keys) if weighing.orbits else np.ones(len(block.keys), np.int64)
    going_out = running.sum() if weighing.scale else running @ geometry.moves(block.keys)
    figures = [_bitmask(running > 0), *(by_ending @ weights), by_ending.sum(), going_out]
    return Result(list(map(int, figures)), trimmed(digits))


def score(
    block: Block, status_table: StoredArray, *children: StoredArray, finals: Sequence[int], classes: bool
) -> Result:
    """Each entry's score, where `finals` are those of finished games, by ending. Figures: the positions
    that are lost, drawn and won for the player who is next."""
    status = load(status_table)
    scores = np.full(block.shape, -127 if children else finals[NO_LINE], np.int8)
    for child, batch in batches(block, children, parent_depth=block.depth):
        kernels.pull_scores(scores, child, *batch, block.geometry.flips[block.depth])
    for ending in range(WINNING_LINE, len(finals)):
        scores += (status == RUNNING + ending) * (np.int8(finals[ending]) - scores)  # wraps, and wraps back
    kinds = (np.sign(scores) + 2).view(np.uint8) * (status != UNREACHED)
    return Result(census(block, kinds, count_kinds(kinds, 3), classes), scores)


def vectors(block: Block, status_table: StoredArray, *children: StoredArray, left: int) -> Result:
    """Each entry's outcome-count vector: [digit, endings x moves ahead + the ending's place, row, rank]."""
    status, endings = load(status_table), block.geometry.endings
    sums = [np.zeros((endings * (left + 1), *block.shape), np.int64)]
    for child, batch in batches(block, children, parent_depth=block.depth):
        sums += [np.zeros_like(sums[0]) for _ in range(len(child) - len(sums))]
        for total, digit in zip(sums, child, strict=False):
            kernels.pull_digits(total[endings:], digit, *batch)
    for total in sums:
        total *= status == RUNNING
    sums[0][:endings] = [status == RUNNING + ending for ending in VECTOR_ORDER[:endings]]
    return Result([], carried(sums))


def count_classes(block: Block, status: Array) -> int:
    return sum(census(block, status, count_kinds(status, block.geometry.endings), classes=True))


def batches(block: Block, tables: Sequence[StoredArray], parent_depth: int) -> Iterator[tuple[Array, Batch]]:
    """One neighbouring block at a time, so that those on disk are not all in memory at once."""
    if not tables:
        return
    ranker = ChildRanker(block.geometry, parent_depth, parent_depth + 1)
    for bundle, table in zip(block.bundles, tables, strict=True):
        neighbour = load(table)
        for batch in ranker.batches(bundle.links):
            yield neighbour, batch


def _mark_endings(block: Block, status: Array) -> None:
    geometry = block.geometry
    lines = geometry.lines(geometry.new_bits[block.depth - 1])
    kernels.mark_endings(status, block.keys, patterns_at(geometry, block.depth), lines)


def _changes_value(batch: Batch, parent_scores: Array, child_scores: Array, flip: int) -> Array:
    before = parent_scores[batch.links[:, PARENT], batch.offset : batch.offset + batch.ranks.shape[1]]
    after = child_scores[batch.links[:, CHILD, None], batch.ranks]
    return np.sign(before) != flip * np.sign(after)  # type: ignore[no-any-return]


def count_kinds(kinds: Array, count: int) -> Array:
    counts = np.empty((len(kinds), count), np.int64)
    kernels.count_kinds(counts, kinds)
    return counts


def census(block: Block, kinds: Array, counts: Array, classes: bool) -> list[int]:
    """From the entries of each kind in each shard to positions, or by Burnside's lemma to classes."""
    geometry = block.geometry
    links = geometry.self_links(block.keys)
    stabilizers = np.bincount(links[:, PARENT], minlength=len(block.keys))[:, None] + 1
    if not classes:
        return (counts * (len(geometry.group) // stabilizers)).sum(axis=0).tolist()  # type: ignore[no-any-return]
    fixed = counts.copy()
    for batch in ChildRanker(geometry, block.depth, block.depth).batches(links) if len(links) else ():
        link, i = np.nonzero(batch.ranks == batch.offset + np.arange(batch.ranks.shape[1], dtype=np.int32))
        row = batch.links[link, PARENT]
        kind = kinds[row, batch.offset + i]
        np.add.at(fixed, (row[kind > 0], kind[kind > 0] - 1), 1)
    self_check(not (fixed % stabilizers).any(), "each stabilizer's order divides Burnside's sum")
    return (fixed // stabilizers).sum(axis=0).tolist()  # type: ignore[no-any-return]


def _sum_and_stop(digits: Array, status: Array) -> Array:
    """[ending, shard]: the weight, as Python ints."""
    totals = np.zeros((len(status), 3), object)
    sums = np.empty((len(status), 3), np.int64)
    for place, digit in enumerate(digits):
        kernels.sum_and_stop(sums, digit, status)
        totals += sums.astype(object) << place * DIGIT_BITS
    return totals.T


def _bitmask(flags: Array) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def flags_of(bitmask: int, count: int) -> Array:
    packed = np.frombuffer(bitmask.to_bytes((count + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(np.bool_)


# Values for own pieces in alternate turns, in one pass from the full board back, with two bits an entry.
#
# No pass has to find what play reaches. Without gravity, every line-free board is a position, and a board
# with lines is one if they are all the last mover's and share a cell, which can have been the last move.
#
#     byte = four entries of a shard, the first in the lowest bits; each is LOSS, DRAW or WIN for who is next

NO_POSITION, LOSS, DRAW, WIN = range(4)

_CHUNK = 4096


def value(block: Block, *children: StoredArray, finals: Sequence[int], classes: bool) -> Result:
    """Figures: the positions that are lost, drawn and won for the player who is next."""
    rows, size = block.shape
    values = np.full((rows, -(-size // 4) * 4), LOSS if children else DRAW + sign(finals[NO_LINE]), np.uint8)
    values[:, size:] = NO_POSITION
    for child, batch in batches(block, children, parent_depth=block.depth):
        _pull(values, child, *batch)
    geometry = block.geometry
    (last,) = geometry.new_bits[block.depth - 1] if block.depth else [0]
    judging = (
        block.keys,
        patterns_at(geometry, block.depth),
        geometry.lines([last]),
        geometry.lines([1 - last]),
    )
    _judge(values, *judging, DRAW + sign(finals[WINNING_LINE]), np.empty(_CHUNK, np.uint32))
    fours = values.view("<u4")
    packed = (fours | fours >> 6 | fours >> 12 | fours >> 18).astype(np.uint8)
    return Result(census(block, values, count_kinds(values, 3), classes), packed)


@kernel
def _pull(parents: Array, children: Array, links: Array, ranks: Array, offset: int) -> None:
    """A child that is no position has a parent with a line, which is judged afterwards."""
    fours = np.empty(ranks.shape[1], np.uint8)
    for link in range(len(links)):
        child, parent = children[links[link, CHILD]], parents[links[link, PARENT], offset:]
        own = ranks[link]
        for i in range(len(own)):  # apart, so that the rest runs in vectors
            fours[i] = child[np.uint32(own[i]) >> np.uint32(2)]
        for i in range(len(own)):
            four, place = fours[i], np.uint8(own[i])
            two = np.uint8(four >> 4) if place & 2 else four
            one = np.uint8(two >> 2) if place & 1 else two
            parent[i] = max(parent[i], np.uint8(LOSS + WIN - (one & 3)))


@kernel
def _judge(
    values: Array,
    keys: Array,
    patterns: Array,
    movers_lines: Array,
    others_lines: Array,
    facing_a_line: int,
    shared: Array,
) -> None:
    """Gives each board with a line its value, or NO_POSITION. `shared` is scratch."""
    for row in range(len(keys)):
        movers, others = masks_on(keys[row], movers_lines), masks_on(keys[row], others_lines)
        for begin in range(0, len(patterns), _CHUNK):
            entries, chunk = values[row, begin : begin + _CHUNK], patterns[begin : begin + _CHUNK]
            for i in range(len(chunk) if len(movers) else 0):
                shared[i] = 0xFFFFFFFF
            for line in range(len(movers)):
                mask, needed = movers[line, 0], movers[line, 1]
                for i in range(len(chunk)):
                    if np.uint32(chunk[i] & mask) == needed:
                        shared[i] &= mask
                        entries[i] = facing_a_line if shared[i] else NO_POSITION
            for line in range(len(others)):
                mask, needed = others[line, 0], others[line, 1]
                for i in range(len(chunk)):
                    entries[i] = NO_POSITION if np.uint32(chunk[i] & mask) == needed else entries[i]
