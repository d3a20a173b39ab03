"""The odds between players who go by a dense table's scores, in one compiled pass.

`policy_odds` gives the same answers for any players. This is faster, for three reasons:
- The table numbers the positions already, so nothing is sorted and no move is stored.
- A score tells whether the game is over, so no line is tested.
- The chances are whole numbers of a fixed width. The start's chance is a multiple of every product of the
  numbers of moves on the way, so each position shares its chance among its moves with no remainder.

Each of these players is known by its *sight*, the plies that it sees ahead. The random player sees none, and
the perfect one sees to the end.
"""

from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate, pairwise
from math import lcm, prod
from typing import NamedTuple

import numpy as np

from symcount._contract.rows import Row
from symcount._errors import self_check
from symcount._rules.arrays import Array
from symcount._rules.start import Start
from symcount._rules.text import EMPTY
from symcount._runtime.kernels import borrowing, prefetch
from symcount._runtime.resources import Resources
from symcount._tables.kernels import VACANT, entry_of, find_images, least_image
from symcount._tables.shard_store import ShardStore, entries_by_depth
from symcount._tables.stores import UNREACHED

_LIMB = 32  # bits. A limb stands in an int64, so many can be added before any carry is passed on
_POSITIONS_AT_ONCE = 1 << 16
# A position is a row:    the cells played | those with the first side's mark | its chance, lowest limb first
_PLAYED, _FIRSTS, _CHANCE = range(3)
# A move is a row:    its entry in the table | its cell | its new bit | its score | the row that it leads to
_ENTRY, _CELL, _BIT, _SCORE, _ROW = range(5)
_FINISHED = -1  # in place of that row
# The games that end at a ply are added up in three rows, by their result for the player who moved.
_DRAWN = 1  # between the lost and the won


class _Step(NamedTuple):
    """What the kernel must know of one ply."""

    new_bits: Array  # for each mark that can be put, 1 if it is the first side's
    flip: int  # turns a score after the move into the mover's
    least_in_sight: int  # the score of the slowest win that the mover can see
    empty_after: int  # cells
    first_entry: int  # of the next depth, in the table


def odds_by_table(
    start: Start, store: ShardStore, sights: Mapping[str, int], resources: Resources
) -> list[Row] | None:
    """None if the table holds only an image of this start, or if two plies might not fit in memory."""
    if not start.moves or any(
        old not in (EMPTY, new) for old, new in zip(store.start.marks, start.marks, strict=True)
    ):
        return None
    last = len(start.empty)
    first_depth = start.ply - store.start.ply
    entries = entries_by_depth(store.start, store.shards)
    first_entries = [0, *accumulate(entries)]
    # The playable cells never grow in number, even under gravity.
    most_moves = [min(len(start.playable), last - depth) * len(start.puts(depth)) for depth in range(last)]
    # The whole number that stands for a chance of 1. Every number of moves on the way divides it.
    certainty = prod(lcm(*range(1, moves + 1)) for moves in most_moves)
    limbs = certainty.bit_length() // _LIMB + 1
    bytes_per_entry = 8 * (_CHANCE + limbs) + 4
    most_entries = max(map(sum, pairwise(entries[first_depth:])))
    if max(entries) >> 31 or not resources.has_room_for(store.scores.nbytes + most_entries * bytes_per_entry):
        return None

    store.scores.flags.writeable = False  # or Numba would compile again for a mapped file
    moved, index, ranks, _ = store.kernel_tables
    images = np.empty((2, moved.shape[2]), np.int64)
    moves = np.empty((len(start.empty) * len(start.puts(0)), _ROW + 1), np.int64)
    positions = _first_position(start, store.start, certainty, limbs)
    rows = [Row(unfinished=Fraction(1))]
    for depth in range(last):
        if len(positions) == 0:
            break
        mover = start.mover(depth)
        step = _Step(
            new_bits=np.array([mark == store.start.sides[0] for mark in start.puts(depth)], np.int64),
            flip=start.flip(depth),
            least_in_sight=max(last - depth + 1 - sights[mover], 1),
            empty_after=last - depth - 1,
            first_entry=first_entries[first_depth + depth + 1],
        )
        row_of_entry = np.zeros(entries[first_depth + depth + 1], np.int32)
        following = np.zeros(
            (min(len(row_of_entry), len(positions) * most_moves[depth]), _CHANCE + limbs), np.int64
        )
        ended = np.zeros((3, limbs), object)
        found = 0
        for first in range(0, len(positions), _POSITIONS_AT_ONCE):
            resources.report("following the moves", depth, last)
            ended_here = np.zeros((3, limbs), np.int64)
            some = positions[first : first + _POSITIONS_AT_ONCE]
            found = _advance(
                some, following, found, row_of_entry, ended_here, *step,
                len(store.start.empty), store.scores, moved, index, ranks, images, moves,
            )  # fmt: skip
            ended += ended_here.astype(object)
        positions = following[:found]

        lost, drawn, won = (Fraction(_whole(chance), certainty) for chance in ended)
        going_on = Fraction(_whole(_sum_of_chances(positions)), certainty)
        self_check(lost + drawn + won + going_on == rows[-1].unfinished, "the odds add up to 1")
        rows.append(Row(won, lost, drawn, going_on) if mover == "X" else Row(lost, won, drawn, going_on))
    return rows + [Row()] * (last + 1 - len(rows))


def _first_position(start: Start, tables_start: Start, certainty: int, limbs: int) -> Array:
    marks = [start.marks[cell] for cell in tables_start.empty]
    played = sum(1 << place for place, mark in enumerate(marks) if mark != EMPTY)
    firsts = sum(1 << place for place, mark in enumerate(marks) if mark == tables_start.sides[0])
    chance = [(certainty >> _LIMB * limb) % (1 << _LIMB) for limb in range(limbs)]
    return np.array([[played, firsts, *chance]], np.uint64).view(np.int64)


def _sum_of_chances(positions: Array) -> Array:
    """Limb by limb. The halves of the words are summed apart, so that no sum can wrap."""
    total = np.zeros(positions.shape[1] - _CHANCE, object)
    for first in range(0, len(positions), _POSITIONS_AT_ONCE):
        chances = positions[first : first + _POSITIONS_AT_ONCE, _CHANCE:]
        low = (chances & ((1 << _LIMB) - 1)).sum(axis=0).astype(object)
        high = (chances >> _LIMB).sum(axis=0).astype(object)
        total += low + (high << _LIMB)
    return total


def _whole(limbs: Array) -> int:
    return sum(int(limb) << _LIMB * place for place, limb in enumerate(limbs))


@borrowing
def _advance(
    positions: Array,
    following: Array,
    found: int,
    row_of_entry: Array,
    ended: Array,
    new_bits: Array,
    flip: int,
    least_in_sight: int,
    empty_after: int,
    first_entry: int,
    cells: int,
    scores: Array,
    moved: Array,
    index: Array,
    ranks: Array,
    images: Array,
    moves: Array,
) -> int:
    """Shares each position's chance among its chosen moves. Returns the rows of `following` now in use.

    row_of_entry[entry]   1 more than the row in `following` of this entry of the table, or else 0
    moves[i]              scratch space for one position's moves

    The arguments from `scores` to `images` are those of `_tables/kernels.py`.
    """
    limbs = positions.shape[1] - _CHANCE
    for at in range(len(positions)):
        played, firsts = positions[at, _PLAYED], positions[at, _FIRSTS]
        find_images(images, played, firsts, moved)

        # Each loop asks for the memory that the next one reads, so that the waits for it overlap.
        listed = 0
        for cell in range(cells):
            if played >> cell & 1:
                continue
            for new_bit in new_bits:
                key, marks = least_image(images, moved, cell >> 2, 1 << (cell & 3), new_bit)
                entry = entry_of(key, marks, index, ranks)
                if entry != VACANT:
                    prefetch(scores, entry)
                    prefetch(row_of_entry, entry - first_entry)
                    moves[listed, _ENTRY], moves[listed, _CELL], moves[listed, _BIT] = entry, cell, new_bit
                    listed += 1

        # Keep the moves of the best grade: 2 for a win in sight, 0 for a loss in sight, and otherwise 1.
        chosen = best_grade = 0
        for move in range(listed):
            entry = moves[move, _ENTRY]
            if scores[np.uint64(entry)] == UNREACHED:
                continue
            score = scores[np.uint64(entry)] * flip
            grade = int(score >= least_in_sight) + int(score > -least_in_sight)
            if grade > best_grade:
                chosen, best_grade = 0, grade
            if grade == best_grade:
                moves[chosen, _ENTRY], moves[chosen, _SCORE] = entry, score
                moves[chosen, _CELL], moves[chosen, _BIT] = moves[move, _CELL], moves[move, _BIT]
                chosen += 1

        for move in range(chosen):
            # A win scores 1 more than the cells left empty at its end, so here the game is already over.
            if abs(moves[move, _SCORE]) > empty_after or empty_after == 0:
                moves[move, _ROW] = _FINISHED
                continue
            place, cell = np.uint64(moves[move, _ENTRY] - first_entry), moves[move, _CELL]
            if row_of_entry[place] == 0:
                following[found, _PLAYED] = played | 1 << cell
                following[found, _FIRSTS] = firsts | moves[move, _BIT] << cell
                found += 1
                row_of_entry[place] = found
            moves[move, _ROW] = row_of_entry[place] - 1
            prefetch(following[moves[move, _ROW]], _CHANCE)
            prefetch(following[moves[move, _ROW]], _CHANCE + limbs - 1)

        # Pass the carries on, and then divide the chance by the number of moves, in place.
        carry = 0
        for limb in range(_CHANCE, _CHANCE + limbs):
            carry += positions[at, limb]
            positions[at, limb] = carry & ((1 << _LIMB) - 1)
            carry >>= _LIMB
        remainder = np.uint64(0)
        for limb in range(_CHANCE + limbs - 1, _CHANCE - 1, -1):
            dividend = remainder << np.uint64(_LIMB) | np.uint64(positions[at, limb])
            positions[at, limb] = dividend // np.uint64(chosen)
            remainder = dividend % np.uint64(chosen)

        share = positions[at, _CHANCE:]
        for move in range(chosen):
            if moves[move, _ROW] == _FINISHED:
                total = ended[_DRAWN + np.sign(moves[move, _SCORE])]
            else:
                total = following[moves[move, _ROW], _CHANCE:]
            for limb in range(limbs):
                total[limb] += share[limb]
    return found
