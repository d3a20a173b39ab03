"""The games and odds of four in a row under gravity, modulo a prime.

    python proofs/independent/connect_four.py 6 7

A column is a *word* of marks with no vertical line. Every earlier board of a line-free board is line-free, so
the sequences that reach it, and their chance under random play, depend only on its multiset of words. For
each ply this lists all such multisets, sums those two figures from the ply before, and tries every order of
the columns for a line. 6 rows x 7 columns take 8 GiB.

A multiset is written with its largest word first. Those of a ply are numbered in the order of a dictionary:
counts[n, w, marks] is how many have n words, all below word w, where marks = 32 x X's + O's.
"""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np
from numba import njit

PRIME = 2**31 - 1
BATCH, STRETCH = 2048, 1 << 17

Array = Any


class Words(NamedTuple):
    marks: Array
    bits: Array  # a bit for each row that X has, and from bit 8 for each that O has
    lowered: Array  # [word, player]: the word less its top mark, if that is the player's; or -1
    has_room: Array
    counts: Array


class Ply(NamedTuple):
    running: int  # the sequences that have made no line
    moves: int  # from those
    chance: int  # of having made no line


def plies(rows: int, columns: int) -> Iterator[Ply]:
    """From ply 1, for up to 6 rows, and from 4 to 7 columns."""
    words = _words(rows, columns)
    fours = [four for four in permutations(range(columns), 4) if four[0] < four[3]]
    place = {four[::step]: i for i, four in enumerate(fours) for step in (1, -1)}
    one_way = (order for order in permutations(range(columns)) if order[0] < order[-1])
    orders = [[place[order[i : i + 4]] for i in range(columns - 3)] for order in one_way]
    shares = tuple(pow(max(moves, 1), -1, PRIME) for moves in range(columns + 1))
    table = np.array([[1, shares[columns]]], np.uint32)  # each multiset's sequences, and the chance of a move
    for ply in range(1, rows * columns + 1):
        marks = np.uint64(32 * ((ply + 1) // 2) + ply // 2)
        before, table = table, np.empty((words.counts[columns, -1, marks], 2), np.uint32)
        count = partial(_count, *words, np.array(fours), np.array(orders), shares, before, table, marks)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            sums = sum(pool.map(count, range(0, len(table), STRETCH)))
        yield Ply(*(int(figure) % PRIME for figure in sums))


def _words(rows: int, columns: int) -> Words:
    words = ["".join(marks) for height in range(rows + 1) for marks in product("XO", repeat=height)]
    words = [word for word in words if "XXXX" not in word and "OOOO" not in word]
    marks = [32 * word.count("X") + word.count("O") for word in words]
    counts = np.zeros((columns + 1, len(words) + 1, 32, 32), np.int64)
    counts[0, :, 0, 0] = 1
    for n, (w, own) in product(range(1, columns + 1), enumerate(marks)):
        x, o = divmod(own, 32)
        counts[n, w + 1] = counts[n, w]
        counts[n, w + 1, x:, o:] += counts[n - 1, w + 1, : 32 - x, : 32 - o]
    counts = counts.reshape(columns + 1, len(words) + 1, -1)
    bits = [sum(1 << row + 8 * (mark == "O") for row, mark in enumerate(word)) for word in words]
    lowered = [[words.index(word[:-1]) if word.endswith(mark) else -1 for mark in "XO"] for word in words]
    has_room = [len(word) < rows for word in words]
    return Words(
        np.array(marks, np.uint64), np.array(bits, np.uint16), np.array(lowered), np.array(has_room), counts
    )


@njit(nogil=True, error_model="numpy")
def _count(
    marks: Array,
    bits: Array,
    lowered: Array,
    has_room: Array,
    counts: Array,
    fours: Array,
    orders: Array,
    shares: tuple[int, ...],
    before: Array,
    table: Array,
    total: Any,
    at: int,
) -> Array:
    """Fills in a stretch of the table for these `total` marks, and gives its part of the figures."""
    columns, mover = len(shares) - 1, int(total // 32 == total % 32)
    multiset, sums, size = np.zeros(columns + 1, np.uint32), np.zeros(3, np.int64), 0
    boards, figures = np.zeros((columns, BATCH), np.uint16), np.zeros((4, BATCH), np.int64)
    for number in range(at, min(at + STRETCH, len(table))):
        rest, left = number, total
        for i in range(columns):  # each word is near the last multiset's
            while counts[columns - i, multiset[i] + 1, left] <= rest:
                multiset[i] += 1
            while counts[columns - i, multiset[i], left] > rest:
                multiset[i] -= 1
            rest, left = rest - counts[columns - i, multiset[i], left], left - marks[multiset[i]]

        sequences = chance = moves = 0
        repeats = copies = 1
        for column in range(columns):
            word = multiset[column]
            copies = copies + 1 if column and word == multiset[column - 1] else 1
            repeats, moves, boards[column, size] = repeats * copies, moves + has_room[word], bits[word]
            if lowered[word, mover] >= 0:
                lower, parent = np.uint32(lowered[word, mover]), 0
                left = total - np.uint64(1 if mover else 32)
                for i in range(columns):  # the lower word sinks to its place
                    each = multiset[i] if i < column else max(multiset[i + 1], min(multiset[i], lower))
                    parent, left = parent + counts[columns - i, each, left], left - marks[each]
                sequences, chance = sequences + before[parent, 0], chance + before[parent, 1]
        sequences, chance = sequences % PRIME, chance % PRIME
        table[number, 0], table[number, 1] = sequences, chance * shares[moves] % PRIME

        figures[0, size], figures[1, size] = sequences, sequences * moves
        figures[2, size], figures[3, size] = chance, repeats
        size += sequences + chance > 0
        if size == BATCH or number + 1 == min(at + STRETCH, len(table)):
            half = _line_free_orders(boards, fours, orders)
            for i in range(size):
                for figure in range(3):
                    sums[figure] += figures[figure, i] * (2 * half[i] // figures[3, i]) % PRIME
            size = 0
    return sums % PRIME


@njit
def _line_free_orders(boards: Array, fours: Array, orders: Array) -> Array:
    """For each multiset of a batch. An order and its reverse count as one.

    For speed, a 64-bit word holds several boards' figures. No shift or sum spills from one into the next.
    """
    bits, lines, flags = boards.view(np.int64), np.empty(BATCH, np.uint16), np.empty(BATCH, np.uint8)
    four_boards, eight_boards = lines.view(np.int64), flags.view(np.int64).reshape(8, -1)
    free = np.zeros((len(fours), BATCH // 64), np.int64)  # each byte has a bit from each eighth of the batch
    for four in range(len(fours)):
        p, q, r, s = bits[fours[four, 0]], bits[fours[four, 1]], bits[fours[four, 2]], bits[fours[four, 3]]
        for i in range(BATCH // 4):
            a, b, c, d = p[i], q[i], r[i], s[i]
            four_boards[i] = a & b & c & d | a & b << 1 & c << 2 & d << 3 | a << 3 & b << 2 & c << 1 & d
        for i in range(BATCH):
            flags[i] = lines[i] == 0
        for i in range(BATCH // 64):
            for eighth in range(8):
                free[four, i] |= eight_boards[eighth, i] << eighth
    found, last = np.zeros(BATCH, np.int64), orders.shape[1] - 1
    for first in range(0, len(orders), 255):
        some = np.zeros((8, BATCH // 64), np.int64)
        for n in range(first, min(first + 255, len(orders))):
            w, x, y, z = orders[n, 0], orders[n, min(1, last)], orders[n, min(2, last)], orders[n, last]
            for i in range(BATCH // 64):
                passed = free[w, i] & free[x, i] & free[y, i] & free[z, i]
                for eighth in range(8):
                    some[eighth, i] += passed >> eighth & 0x0101010101010101
        found += some.ravel().view(np.uint8)
    return found


if __name__ == "__main__":
    for number, figures in enumerate(plies(*map(int, sys.argv[1:])), 1):
        print(number, figures, flush=True)
