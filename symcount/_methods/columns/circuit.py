"""Logic circuits that count, for one state, the orders of its words that pass a test.

A circuit depends on the board alone, so `orders` runs it on 256 states at once, with a bit for each.
It has a *slot* for each column, with a word of that column's height. If the start is its own mirror image,
an order and its image pass the same tests, so only one of the two is tried.
"""

from itertools import chain, permutations
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from symcount._methods.columns.words import PLAYERS, WordBoard
from symcount._runtime.tasks import Array, stop_if_abandoned

WORDS = 4  # in a wire
GATES = 8  # that are worked out together
ANY, NONE, ADD, PAIRS, MULTIPLY = range(5)  # what a stage does
NEVER, FIRST_INPUT = 0, 1

STAGE = np.dtype([(name, int) for name in ("kind", "tape", "groups", "products", "terms", "output")])


class Circuit(NamedTuple):
    """Its inputs are the cells, as (slot, row, player), and then whether each slot has a parent.

    The tape holds each stage's inputs as [group, product, term, gate], but for those of `_from_the_middle`.
    There, and in `stages` and `tallies`, a wire is given by its first word. The tape has two in each of its
    words, since a run is bound by the number of its loads.
    """

    stages: Array
    tape: Array
    tallies: Array  # [tally, bit], the lowest bit first
    words: int


def line_free_circuit(board: WordBoard) -> Circuit:
    """One tally: the orders that hold no line."""
    builder = _Builder(board)
    if board.meets_in_the_middle:
        return builder.circuit([_from_the_middle(builder, board)])
    return builder.circuit([builder.count(builder.line_free(builder.cells, _one_way(board))[:, None])])


def position_circuit(board: WordBoard, palindromes: bool) -> Circuit:
    """Two tallies: the orders that are line-free positions, and those that are positions of any kind.

    With `palindromes`, two more: those of each that are their own mirror images.
    """
    builder, orders, width = _Builder(board), _one_way(board), board.width
    cells = builder.cells
    above = np.pad(cells[:, 1:], [(0, 0), (0, 1), (0, 0)], constant_values=NEVER)
    lowered = builder.gates(_pairs(cells[..., None], above[:, :, None]))  # each word less its top mark
    # For each order: the board, and then the board with each column lowered in turn.
    boards = orders[:, None] + width * np.eye(width + 1, width, -1, dtype=orders.dtype)
    windows = builder.line_free(np.concatenate([cells, lowered]), boards)
    reached = np.broadcast_to(builder.gates(builder.has_parent[:, None]), (len(orders), 1))
    terms = np.dstack([windows, np.hstack([reached, builder.has_parent[orders]])])
    tests = [terms[:, :1], terms[:, 1:]]
    if palindromes:
        passed = [builder.gates(test)[:, None] for test in tests]
        mirrored = builder.same_words()[orders[:, : width // 2], orders[:, ::-1][:, : width // 2]]
        tests = [test[:, None] for test in (*passed, *(np.hstack([test, mirrored]) for test in passed))]
    return builder.circuit(list(map(builder.count, tests)))


def _from_the_middle(builder: "_Builder", board: WordBoard) -> list[int]:
    """The same tally in half the time, for orders a b c ... f g h with five windows.

    Given c, the middle and f, the two ends do not depend on each other. An end's two words have 0, 1 or 2
    good orders, which takes two wires. A stage of PAIRS finds the right ends, and one of MULTIPLY adds up

        (the left end) x the sum, over the three words that f can be, of (the middle window) x (the right end)

    in four wires, and gives the carry of each term. Each middle has its own two stages, to reuse the wires.
    """
    orders = _orders(board)
    orders = orders[orders[:, 3] < orders[:, -4]]
    a, b, c, *middle, f, g, _ = orders.T
    orders = orders[np.lexsort([g, a, f, np.minimum(a, b), np.maximum(a, b), c, *middle])]
    ends, sums, carries = builder.new_wires(120)[::2], builder.new_wires(4), []
    windows = builder.line_free(builder.cells, orders).reshape(-1, 60, 3, 2, 2, 5)
    for done, each in enumerate(windows):
        pairs, which = _distinct(each[:, :, 0, :, 3:].reshape(60, 3, 4))
        builder.add_stage(PAIRS, pairs, len(pairs), ends[0])
        carries.append(builder.new_wires(60))
        rights = _pairs(ends[which], each[:, :, 0, 0, 2])
        terms = np.hstack([each[:, 0, :, 0, :2].reshape(60, 4), rights.reshape(60, 6)])
        tape = np.r_[sums if done else [NEVER] * 4, sums[0], sums[0], terms.flat]
        builder.add_stage(MULTIPLY, tape, 60, carries[-1][0])
    return [*sums, *builder.count(np.concatenate(carries)[:, None, None])]


def _orders(board: WordBoard) -> Array:
    """[order, column]: the slot whose word goes there."""
    heights, orders = np.array(list(map(len, board.bases))), np.zeros((1, board.width), np.int8)
    for height in set(heights):
        alike = np.flatnonzero(heights == height).tolist()
        shuffles = np.fromiter(chain.from_iterable(permutations(alike)), np.int8).reshape(-1, len(alike))
        orders = orders.repeat(len(shuffles), axis=0)
        orders.reshape(-1, len(shuffles), board.width)[:, :, alike] = shuffles
    return orders


def _one_way(board: WordBoard) -> Array:
    orders = _orders(board)
    return orders[orders[:, 0] <= orders[:, -1]] if board.is_symmetric else orders


def _pairs(one: Array, other: Array) -> Array:
    return np.stack(np.broadcast_arrays(one, other), axis=-1)


def _distinct(rows: Array) -> tuple[Array, Array]:
    """The distinct rows along the last axis, and which of them each row is."""
    stop_if_abandoned()
    flat = np.ascontiguousarray(rows).reshape(-1, rows.shape[-1])
    _, first, which = np.unique(flat.view(f"V{flat[0].nbytes}")[:, 0], True, True)
    return flat[first], which.reshape(rows.shape[:-1])


class _Builder:
    def __init__(self, board: WordBoard) -> None:
        self._board, self._wires, self._taped = board, FIRST_INPUT, 0
        self._stages: list[tuple[int, ...]] = []
        self._tape: list[Array] = []
        self.cells = self.new_wires(board.width * board.rows * 2).reshape(board.width, board.rows, 2)
        self.has_parent = self.new_wires(board.width)
        self._always = self.gates(np.array([[NEVER]]), NONE)

    def line_free(self, words: Array, boards: Array) -> Array:
        """[..., test], all of which a board passes if it holds no line. `boards` index the words' cells.

        A *window* is k neighbouring columns. A vertical line can only begin in the start's marks.
        """
        board, bases, tests = self._board, sorted(set(self._board.bases)), []
        cells = np.array([self._on_top_of(base, words) for base in bases])
        if 1 < board.k <= board.width:
            shape, windows, places, found = (len(words),) * board.k, [], [], 0
            for first, slots in enumerate(np.moveaxis(sliding_window_view(boards, board.k, axis=-1), -2, 0)):
                stop_if_abandoned()
                codes = np.ravel_multi_index(np.moveaxis(slots, -1, 0), shape)
                present, under = np.unique(codes), list(map(bases.index, board.bases[first:][: board.k]))
                places.append((found + np.searchsorted(present, codes)).astype(np.int32))
                windows.append(np.transpose(np.unravel_index(present, shape)) + len(words) * np.array(under))
                found += len(present)
            passed = self._windows(cells.reshape(-1, board.rows, 2), np.concatenate(windows))
            tests += [passed[place] for place in places]
        for column, base in enumerate(board.bases):
            if base and (foot := len(base.rstrip(base[-1]))) + board.k <= board.rows:
                line = words[:, None, len(base) : foot + board.k, PLAYERS.index(base[-1])]
                tests.append(self.gates(line, NONE)[boards[..., column]])
        return np.stack(tests or [np.broadcast_to(self._always, boards.shape[:-1])], axis=-1)

    def _on_top_of(self, base: str, words: Array) -> Array:
        cells = words.copy()
        for row, mark in enumerate(base):
            cells[:, row] = [self._always if mark == player else NEVER for player in PLAYERS]
        return cells

    def _windows(self, cells: Array, windows: Array) -> Array:
        board, k = self._board, self._board.k
        slanted = board.diagonals and k <= board.rows
        flipped = windows[:, k // 2 - 1, None] > windows[:, -(k // 2), None]
        windows, which = _distinct(
            np.where(flipped, windows[:, ::-1], windows) if slanted else np.sort(windows)
        )
        level = self.gates(self._links(cells[np.sort(windows)].swapaxes(1, 2)))
        lines = level[:, None, None]
        if slanted:
            rows = np.arange(board.rows - k + 1)[:, None] + np.arange(k)
            links = self._links(cells[windows[:, None], np.vstack([rows, rows[:, ::-1]])])
            if k > 3:  # windows that begin alike share that part
                links = _pairs(self.gates(links[..., None, :-1]), links[..., -1])
            lines = np.hstack([links, lines.repeat(links.shape[2], axis=2)])
        return np.asarray(self.gates(lines, NONE)[which])

    def same_words(self) -> Array:
        """[column, column]"""
        contents = np.dstack([self.cells, self.gates(self.cells[..., None], NONE)])  # X, O or empty
        return self.gates(self.gates(_pairs(contents[:, None], contents))[:, :, None])

    def gates(self, terms: Array, kind: int = ANY) -> Array:
        """From terms[..., product, term]: whether any, or none, of the products has all its terms set."""
        *shape, products, width = terms.shape
        distinct, which = _distinct(np.sort(terms).reshape(*shape, -1))
        groups = self._add_gates(kind, distinct.reshape(-1, products, width))
        return np.asarray(self.new_wires(groups * GATES)[which])

    def count(self, test: Array) -> list[int]:
        """The bits of the number of gates that are set in test[gate, product, term].

        A stage adds in base 8: it gives three bits of the sum, and a carry for each group of gates.
        """
        wires = self.new_wires(3 + self._add_gates(ADD, test))
        carries = wires[3:]
        return [*wires[:3], *(self.count(carries[:, None, None]) if len(carries) > 1 else carries)]

    def circuit(self, tallies: list[list[int]]) -> Circuit:
        bits = np.pad(np.array(tallies, np.int64), [(0, 0), (0, -len(tallies[0]) % 8)], constant_values=NEVER)
        return Circuit(
            np.array(self._stages, STAGE), np.concatenate(self._tape), bits * WORDS, self._wires * WORDS
        )

    def _links(self, lines: Array) -> Array:
        """From lines[..., cell, player]: whether each cell and the next hold the same player's mark."""
        return self.gates(_pairs(lines[..., :-1, :], lines[..., 1:, :]))

    def _add_gates(self, kind: int, terms: Array) -> int:
        """Their outputs are the next new wires. Returns the number of groups."""
        gates, products, width = terms.shape
        groups = -(-gates // GATES)
        padded = np.full((groups * GATES, products, width), NEVER, np.uint32)
        padded[:gates] = terms
        tape = padded.reshape(groups, GATES, -1).swapaxes(1, 2)
        self.add_stage(kind, tape, groups, self._wires, products, width)
        return int(groups)

    def add_stage(
        self, kind: int, tape: Array, groups: int, output: int, products: int = 0, terms: int = 0
    ) -> None:
        stop_if_abandoned()
        self._stages.append((kind, self._taped, groups, products, terms, output * WORDS))
        self._tape.append(np.ascontiguousarray(tape * WORDS, "<u4").reshape(-1).view("<i8"))
        self._taped += tape.size // 2

    def new_wires(self, count: int) -> Array:
        self._wires += count
        return np.arange(self._wires - count, self._wires, dtype=np.int32)
