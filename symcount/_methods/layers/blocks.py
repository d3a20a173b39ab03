"""The tasks. Each fills one block, from the blocks of a neighbouring layer that it is linked to.

A task returns the block as its table, and a list of *figures* that `passes.py` adds up over the layer. Both
go into checkpoints, so their layout is a stored format. Weights are wide integers, kept as a table for each
digit (see `_arithmetic/wide_integers.py`).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from symcount._arithmetic.wide_integers import DIGIT_BITS, carried, trimmed
from symcount._errors import self_check
from symcount._methods.layers import kernels
from symcount._methods.layers.equivalent import EquivalentMoves
from symcount._methods.layers.kernels import CHILD, KEY, NO_MOVE, PARENT, RUNNING, UNREACHED
from symcount._methods.layers.ranks import Batch, ChildRanker, patterns_at
from symcount._methods.layers.shards import Bundle, Geometry
from symcount._rules.rules import LOSING_LINE, NO_LINE, WINNING_LINE
from symcount._runtime.tasks import Array, Result, StoredArray, load

VECTOR_ORDER = WINNING_LINE, NO_LINE, LOSING_LINE  # of the endings in an outcome vector

_BELOW_ANY_SCORE = -127  # the least int8 that can be negated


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
    equivalent: EquivalentMoves | None = None  # follow only one move of each class
    perfect: bool = False  # follow only the moves that keep the value
    # For odds, a weight is multiplied by this, and shared among the legal moves.
    odds_scale: int | None = None


def reach(block: Block, *parents: StoredArray, classes: bool) -> Result:
    """Each entry's status. Figures: a bit for each shard where play goes on, and positions by ending."""
    status = np.zeros(block.shape, np.uint8)
    for parent, batch in batches(block, parents, parent_depth=block.depth - 1):
        kernels.spread_reach(status, parent, *batch)
    _mark_endings(block, status)
    counts = count_kinds(status, block.geometry.endings)
    return Result([_bitmask(counts[:, 0] > 0), *count_positions(block, status, counts, classes)], status)


def weigh(block: Block, *tables: StoredArray, weighing: Weighing) -> Result:
    """The sequences to each entry. Figures: a bit for each shard where play goes on, the weight by ending,
    the weight that came in, and the weight that will go out.

    `tables` are the parents' weights. For perfect play, this block's scores come first and theirs last.
    """
    geometry = block.geometry
    count = len(block.bundles)
    weight_tables = tables[1 : 1 + count] if weighing.perfect else tables
    ranker = ChildRanker(geometry, block.depth - 1, block.depth)
    sums: list[Array] = []  # for each digit
    for index, (bundle, table) in enumerate(zip(block.bundles, weight_tables, strict=True)):
        parent = load(table)
        sums += [np.zeros(block.shape, np.int64) for _ in range(len(parent) - len(sums))]
        for batch in ranker.batches(bundle.links):
            if weighing.perfect:
                parent_scores, own_scores = load(tables[1 + count + index]), load(tables[0])
                flip = geometry.flips[block.depth - 1]
                batch.ranks[_changes_value(batch, parent_scores, own_scores, flip)] = NO_MOVE
            if weighing.equivalent:
                batch.ranks[weighing.equivalent.repeats(batch, ranker.patterns, ranker.new_bit)] = NO_MOVE
            factors = np.ones(len(batch.links), np.int64)
            if weighing.odds_scale:
                factors = weighing.odds_scale // geometry.moves(batch.links[:, KEY])
            for total, digit in zip(sums, parent, strict=False):
                kernels.push_digits(total, digit, *batch, factors)
    del ranker

    digits = carried(sums)
    status = np.asarray(digits.any(axis=0)).view(np.uint8)
    _mark_endings(block, status)
    by_ending = _sum_and_stop(digits, status)[: geometry.endings]
    running = by_ending[NO_LINE]
    fixers = geometry.cell_fixers(block.keys) if weighing.orbits else np.ones(len(block.keys), np.int64)
    going_out = running.sum() if weighing.odds_scale else running @ geometry.moves(block.keys)
    figures = [_bitmask(running > 0), *(by_ending @ fixers), by_ending.sum(), going_out]
    return Result(list(map(int, figures)), trimmed(digits))


def score(
    block: Block, status_table: StoredArray, *children: StoredArray, finals: Sequence[int], classes: bool
) -> Result:
    """Each entry's score, where `finals` are those of finished games, by ending. Figures: the positions
    that are lost, drawn and won for the player who is next."""
    status = load(status_table)
    scores = np.full(block.shape, _BELOW_ANY_SCORE if children else finals[NO_LINE], np.int8)
    for child, batch in batches(block, children, parent_depth=block.depth):
        kernels.pull_scores(scores, child, *batch, block.geometry.flips[block.depth])
    for ending in range(WINNING_LINE, len(finals)):
        # This sets those entries with no branch. The difference may wrap, and the sum then wraps back.
        scores += (status == RUNNING + ending) * (np.int8(finals[ending]) - scores)
    # 1, 2 or 3 for lost, drawn or won, and 0 for no position.
    kinds = (np.sign(scores) + 2).view(np.uint8) * (status != UNREACHED)
    return Result(count_positions(block, kinds, count_kinds(kinds, 3), classes), scores)


def vectors(block: Block, status_table: StoredArray, *children: StoredArray, moves_left: int) -> Result:
    """Each entry's outcome vector, as in `memo`: the games from it, by their length and their ending.

    table[digit, endings x length + the ending's place in VECTOR_ORDER, row, rank]
    """
    status = load(status_table)
    endings = block.geometry.endings
    sums = [np.zeros((endings * (moves_left + 1), *block.shape), np.int64)]
    for child, batch in batches(block, children, parent_depth=block.depth):
        sums += [np.zeros_like(sums[0]) for _ in range(len(child) - len(sums))]
        for total, digit in zip(sums, child, strict=False):
            kernels.pull_digits(total[endings:], digit, *batch)
    for total in sums:
        total *= status == RUNNING
    sums[0][:endings] = [status == RUNNING + ending for ending in VECTOR_ORDER[:endings]]
    return Result([], carried(sums))


def count_classes(block: Block, status: Array) -> int:
    return sum(count_positions(block, status, count_kinds(status, block.geometry.endings), classes=True))


def batches(block: Block, tables: Sequence[StoredArray], parent_depth: int) -> Iterator[tuple[Array, Batch]]:
    """The links to the block's neighbours, in batches, each with the neighbour's table. It loads one table at
    a time, so that those on disk are not all in memory at once."""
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
    patterns = patterns_at(geometry, block.depth)
    kernels.mark_endings(status, block.keys, patterns, lines, kernels.room_for_masks(lines))


def _changes_value(batch: Batch, parent_scores: Array, child_scores: Array, flip: int) -> Array:
    """Which of the batch's moves are mistakes."""
    before = parent_scores[batch.links[:, PARENT], batch.offset : batch.offset + batch.ranks.shape[1]]
    after = child_scores[batch.links[:, CHILD, None], batch.ranks]
    return np.sign(before) != flip * np.sign(after)  # type: ignore[no-any-return]


def count_kinds(kinds: Array, count: int) -> Array:
    counts = np.empty((len(kinds), count), np.int64)
    kernels.count_kinds(counts, kinds)
    return counts


def count_positions(block: Block, kinds: Array, counts: Array, classes: bool) -> list[int]:
    """The positions of each kind that the block stands for, or their classes. `counts` is
    `count_kinds(kinds)`.

    A shard stands for all its images. Its classes follow by Burnside's lemma, under its stabilizer.
    """
    geometry = block.geometry
    links = geometry.self_links(block.keys)
    stabilizers = np.bincount(links[:, PARENT], minlength=len(block.keys))[:, None] + 1
    if not classes:
        return (counts * (len(geometry.group) // stabilizers)).sum(axis=0).tolist()  # type: ignore[no-any-return]
    fixed = counts.copy()  # by the identity
    if len(links):  # another symmetry fixes an entry if its link leads back to the entry's own rank
        for batch in ChildRanker(geometry, block.depth, block.depth).batches(links):
            own_ranks = batch.offset + np.arange(batch.ranks.shape[1], dtype=np.int32)
            link, i = np.nonzero(batch.ranks == own_ranks)
            row = batch.links[link, PARENT]
            kind = kinds[row, batch.offset + i]
            np.add.at(fixed, (row[kind > 0], kind[kind > 0] - 1), 1)
    self_check(not (fixed % stabilizers).any(), "each stabilizer's order divides Burnside's sum")
    return (fixed // stabilizers).sum(axis=0).tolist()  # type: ignore[no-any-return]


def _sum_and_stop(digits: Array, status: Array) -> Array:
    """The weight by [ending, shard], as Python ints. It also clears the weights of the finished games."""
    totals = np.zeros((len(status), 3), object)
    sums = np.empty((len(status), 3), np.int64)
    for place, digit in enumerate(digits):
        kernels.sum_and_stop(sums, digit, status)
        totals += sums.astype(object) << place * DIGIT_BITS
    return totals.T


def _bitmask(flags: Array) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def flags_of(bitmask: int, count: int) -> Array:
    """The inverse of `_bitmask`."""
    packed = np.frombuffer(bitmask.to_bytes((count + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(np.bool_)
