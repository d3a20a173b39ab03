"""Counts the line-free orders of a wide board's words, which are too many to try one by one.

The walk lays the words down from left to right. It knows a partial order by how many of each word it has
used, and by its *edge*, which is the runs of marks that reach its last column. An automaton says which edge
follows from each edge and word.

    partial[used, edge]    the partial orders. `used` is a number in mixed radix, whose digit for each
                           distinct word is how many copies have been laid down
"""

from typing import NamedTuple

import numpy as np

from symcount._methods.columns.census import COUNT_BITS, count_digits, most_subsets
from symcount._methods.columns.halves import Half
from symcount._methods.columns.words import WordBoard
from symcount._runtime.kernels import borrowing
from symcount._runtime.tasks import Array, stop_if_abandoned

_LINE = -1  # in place of an edge: the word has completed a line

Edge = tuple[tuple[int, int, str, int], ...]  # each run's next row, slope, mark and length


class Automaton(NamedTuple):
    letters: dict[str, int]  # a number, or letter, for each word
    steps: Array  # [edge, letter]: the next edge, or _LINE


def automaton_of(board: WordBoard) -> Automaton:
    letters = {word: letter for letter, word in enumerate(board.words(""))}
    edges: list[Edge] = [()]
    numbers: dict[Edge | None, int] = {None: _LINE, (): 0}
    steps = []
    for edge in edges:
        stop_if_abandoned()
        for after in (_after(board, edge, word) for word in letters):
            if after is not None and after not in numbers:
                numbers[after] = len(edges)
                edges.append(after)
            steps.append(numbers[after])
    return Automaton(letters, np.array(steps, np.int64).reshape(len(edges), -1))


def _after(board: WordBoard, edge: Edge, word: str) -> Edge | None:
    """None if the word completes a line. A run that has no room to grow into one is forgotten."""
    lengths = {(row, slope, mark): length for row, slope, mark, length in edge}
    runs = []
    for row, mark in enumerate(word if board.k <= board.width else ""):
        for slope in (0, 1, -1) if board.diagonals else (0,):
            length = lengths.get((row, slope, mark), 0) + 1
            if length == board.k:
                return None
            if 0 <= row + slope * (board.k - length) < board.rows:
                runs.append((row + slope, slope, mark, length))
    return tuple(runs)


class WalkCounter:
    def __init__(self, automaton: Automaton, board: WordBoard, left: Half, right: Half, room: int) -> None:
        letters, self._steps = automaton
        self._left, self._right = (
            np.array([letters[word] for word in half.spellings], np.int64)[half.words].T.copy()
            for half in (left, right)
        )
        self._partial = np.zeros((most_subsets(board), len(self._steps)), np.int64)
        self._scratch = np.empty((4, board.width + 1), np.int64)
        self._counts = np.empty((count_digits(board), room), np.int32)

    def boards(self, bands: Array) -> Array:
        """The line-free boards of each owned state, as [digit, ...], laid out as a circuit's tally is."""
        self._counts[:] = 0  # past the ends of the rows too
        for band in bands:
            rights = self._right[band["right"] :][: band["owned_rights"]]
            for i, left in enumerate(self._left[band["left"] :][: band["owned_lefts"]]):
                stop_if_abandoned()
                at = band["orders_at"] + i * band["orders_step"]
                _walk_each(self._counts, at, left, rights, self._steps, self._partial, self._scratch)
        return self._counts


@borrowing
def _walk_each(
    counts: Array, at: int, left: Array, rights: Array, steps: Array, partial: Array, scratch: Array
) -> None:
    """Writes `counts`, from `at`, for one left state with each of the `rights`. Each is a list of letters, in
    which equal ones stand together. `partial` holds zeros before and after."""
    letters, copies, strides, spare = scratch[0], scratch[1], scratch[2], scratch[3]  # by kind of word
    for state in range(len(rights)):
        # Find the distinct words, and how many copies each has.
        kinds = 0
        for column in range(len(left) + rights.shape[1]):
            letter = left[column] if column < len(left) else rights[state, column - len(left)]
            if kinds == 0 or letter != letters[kinds - 1]:
                letters[kinds], copies[kinds] = letter, 0
                kinds += 1
            copies[kinds - 1] += 1
        strides[0] = 1
        for kind in range(kinds):
            strides[kind + 1] = strides[kind] * (copies[kind] + 1)
            spare[kind] = copies[kind]

        # Extend every partial order by every word that has a copy to spare.
        partial[0, 0] = 1
        last = strides[kinds] - 1
        for used in range(last):
            for edge in range(len(steps)):
                orders = partial[used, edge]
                if orders:
                    partial[used, edge] = 0
                    for kind in range(kinds):
                        after = steps[edge, letters[kind]]
                        if spare[kind] and after != _LINE:
                            partial[used + strides[kind], after] += orders
            kind = 0  # count `spare` down, as `used` counts up
            while spare[kind] == 0:
                spare[kind] = copies[kind]
                kind += 1
            spare[kind] -= 1

        found = 0
        for edge in range(len(steps)):
            found += partial[last, edge]
            partial[last, edge] = 0
        for digit in range(len(counts)):
            counts[digit, at + state] = (found >> digit * COUNT_BITS) & ((1 << COUNT_BITS) - 1)
