"""Builds logic circuits that count, for one state, the orders of its words that pass a test.

A circuit depends on the board alone, so `orders.py` runs it on 256 states at once, with a bit for each (bit
slicing). Its inputs have a *slot* for each column, which takes a word with that column's height of base. An
order says which slot goes in each column. If the start is its own mirror image, an order and its image pass
the same tests, so only one of the two is tried.

- A *wire* is one bit for each state. The builder handles whole arrays of wires' numbers.
- A *gate* is an OR of *products*, each of which is an AND of *terms*, which are wires.
- A *stage* is a list of gates of one shape, in *groups* of 8.
- A *tally* is a count, as a wire for each of its binary digits.
- A *window* is k neighbouring columns. An order is line-free if all its windows are, and since many orders
  have the same window, each distinct one is tested once.
"""

from itertools import chain, permutations
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from symcount._methods.columns.words import PLAYERS, WordBoard
from symcount._runtime.tasks import Array, stop_if_abandoned

# The width of the circuit's vectors: a wire has an int64 for each of so many tiles of 64 states. `budget.py`
# loads no NumPy, so it repeats this width in `_WIRE_BYTES` and in its forecast.
TILES = 4
GATES = 8  # in a group

# The kinds of stage.
ANY = 0  # its gates become new wires
NONE = 1  # the same, negated
ADD = 2  # it counts the gates that are set: see `_Builder.count`
PAIRS = 3  # these two are for `_from_the_middle`
MULTIPLY = 4

NEVER = 0  # the wire that is always 0
FIRST_INPUT = 1

_ENDS = 6 * 10  # for `_from_the_middle`: the ways to pick one of six words, and then a pair from the rest

STAGE = np.dtype(
    [
        ("kind", int),
        ("tape", int),  # where its inputs begin on the tape
        ("groups", int),
        ("products", int),  # in a gate
        ("terms", int),  # in a product
        ("output", int),  # its first new wire
    ]
)


class Circuit(NamedTuple):
    """Its inputs are the cells, as (slot, row, player), and then whether each slot has a parent.

    The *tape* lists each stage's input wires, as [group, product, term, gate]. It packs two into each int64,
    since the speed of a run is bound by the number of its loads. On the tape, and in `stages` and `tallies`,
    a wire is given by its place in memory, which is `TILES` times its number.
    """

    stages: Array
    tape: Array
    tallies: Array  # [tally, bit], the lowest bit first
    size: int  # of all the wires, in int64s


def line_free_circuit(board: WordBoard) -> Circuit:
    """One tally: the orders that hold no line."""
    builder = _Builder(board)
    if board.meets_in_the_middle:
        return builder.circuit([_from_the_middle(builder, board)])
    tests = builder.line_free(builder.cells, _orders_up_to_mirror(board))
    return builder.circuit([builder.count(tests[:, None])])


def position_circuit(board: WordBoard, palindromes: bool) -> Circuit:
    """Two tallies: the orders that are line-free positions, and those that are positions of any kind.

    With `palindromes`, two more: those of each that are their own mirror images.
    """
    builder = _Builder(board)
    orders = _orders_up_to_mirror(board)
    width, cells = board.width, builder.cells
    # Each word less its top mark: a mark stays if there is any mark above it.
    above = np.pad(cells[:, 1:], [(0, 0), (0, 1), (0, 0)], constant_values=NEVER)
    lowered = builder.gates(_pairs(cells[..., None], above[:, :, None]))
    # For each order: the board, and then the board with each column lowered in turn. The lowered words come
    # after the whole ones, so adding `width` to a slot lowers it.
    boards = orders[:, None] + width * np.eye(width + 1, width, -1, dtype=orders.dtype)
    is_line_free = builder.line_free(np.concatenate([cells, lowered]), boards)
    # Play must reach each of those boards too. It reaches the first if any slot has a parent.
    any_parent = np.broadcast_to(builder.gates(builder.has_parent[:, None]), (len(orders), 1))
    is_reached = np.hstack([any_parent, builder.has_parent[orders]])
    terms = np.dstack([is_line_free, is_reached])
    tests = [terms[:, :1], terms[:, 1:]]  # the board itself passes, or any lowered one does
    if palindromes:
        passed = [builder.gates(test)[:, None] for test in tests]
        is_mirrored = builder.same_words()[orders[:, : width // 2], orders[:, ::-1][:, : width // 2]]
        and_mirrored = [np.hstack([test, is_mirrored]) for test in passed]
        tests = [test[:, None] for test in passed + and_mirrored]
    return builder.circuit(list(map(builder.count, tests)))


def _from_the_middle(builder: "_Builder", board: WordBoard) -> list[int]:
    """The tally of line-free orders in half the time, on a board that has five windows. With k = 4:

        columns    a b c m m f g h      The columns m are the *middle*.
        windows    a b c m              These two test the *left end*.
                     b c m m
                       c m m f          This is the middle window.
                         m m f g        These two test the *right end*.
                           m f g h

    Given c, the middle and f, the two ends do not depend on each other. An end's two outer words pass its
    windows in 0, 1 or 2 of their orders, and that number takes two wires. A stage of PAIRS finds it for the
    right ends, and a stage of MULTIPLY adds up

        (the left end) x the sum, over the three words that f can be, of (the middle window) x (the right end)

    in four wires, and gives the carry of each term. Each middle has its own two stages, to reuse the wires.
    Six words lie outside a middle, so it has 6 x 10 terms: the choices of c, and then of the pair {a, b}.
    It has as many right ends, which are the choices of f and of {g, h}.
    """
    orders = _orders(board)
    orders = orders[orders[:, 3] < orders[:, -4]]  # one of each order and its mirror image
    a, b, c, *middle, f, g, _ = orders.T
    orders = orders[np.lexsort([g, a, f, np.minimum(a, b), np.maximum(a, b), c, *middle])]
    right_ends = builder.new_wires(2 * _ENDS)[::2]
    sums = builder.new_wires(4)
    carries = []
    # [middle, term, f, order of the left end, order of the right end, window]
    by_middle = builder.line_free(builder.cells, orders).reshape(-1, _ENDS, 3, 2, 2, 5)
    for done, windows in enumerate(by_middle):
        pairs, which = _distinct(windows[:, :, 0, :, 3:].reshape(_ENDS, 3, 4))
        builder.add_stage(PAIRS, pairs, len(pairs), right_ends[0])
        carries.append(builder.new_wires(_ENDS))
        lefts = windows[:, 0, :, 0, :2].reshape(_ENDS, 4)
        rights = _pairs(right_ends[which], windows[:, :, 0, 0, 2]).reshape(_ENDS, 6)
        sums_so_far = sums if done else [NEVER] * 4
        tape = np.r_[sums_so_far, sums[0], sums[0], np.hstack([lefts, rights]).flat]
        builder.add_stage(MULTIPLY, tape, _ENDS, carries[-1][0])
    return [*sums, *builder.count(np.concatenate(carries)[:, None, None])]


def _orders(board: WordBoard) -> Array:
    """[order, column]: the slot whose word goes there."""
    heights = np.array(list(map(len, board.bases)))
    orders = np.zeros((1, board.width), np.int8)
    for height in set(heights):
        alike = np.flatnonzero(heights == height).tolist()
        shuffles = np.fromiter(chain.from_iterable(permutations(alike)), np.int8).reshape(-1, len(alike))
        orders = orders.repeat(len(shuffles), axis=0)
        orders.reshape(-1, len(shuffles), board.width)[:, :, alike] = shuffles
    return orders


def _orders_up_to_mirror(board: WordBoard) -> Array:
    orders = _orders(board)
    return orders[orders[:, 0] <= orders[:, -1]] if board.is_symmetric else orders


def _pairs(one: Array, other: Array) -> Array:
    return np.stack(np.broadcast_arrays(one, other), axis=-1)


def _distinct(rows: Array) -> tuple[Array, Array]:
    """The distinct rows along the last axis, and which of them each row is."""
    stop_if_abandoned()
    flat = np.ascontiguousarray(rows).reshape(-1, rows.shape[-1])
    _, first, which = np.unique(flat.view(f"V{flat[0].nbytes}")[:, 0], return_index=True, return_inverse=True)
    return flat[first], which.reshape(rows.shape[:-1])


class _Builder:
    def __init__(self, board: WordBoard) -> None:
        self._board = board
        self._wires = FIRST_INPUT  # how many there are so far
        self._taped = 0  # the length of the tape so far
        self._stages: list[tuple[int, ...]] = []
        self._tape: list[Array] = []
        self.cells = self.new_wires(board.width * board.rows * 2).reshape(board.width, board.rows, 2)
        self.has_parent = self.new_wires(board.width)
        self._always = self.gates(np.array([[NEVER]]), NONE)

    def line_free(self, words: Array, boards: Array) -> Array:
        """Wires [..., test], all of which are set if a board holds no line.

        `words` are wires [word, row, player], and `boards[..., column]` says which word is in each column.
        """
        board = self._board
        tests = self._window_tests(words, boards) if 1 < board.k <= board.width else []
        # No word holds a vertical line, but the run on top of a base can begin one.
        for column, base in enumerate(board.bases):
            if base and (foot := len(base.rstrip(base[-1]))) + board.k <= board.rows:
                line = words[:, None, len(base) : foot + board.k, PLAYERS.index(base[-1])]
                tests.append(self.gates(line, NONE)[boards[..., column]])
        return np.stack(tests or [np.broadcast_to(self._always, boards.shape[:-1])], axis=-1)

    def _window_tests(self, words: Array, boards: Array) -> list[Array]:
        """For each place that a window can have, a wire for each board, which is set if its window there
        holds no line. Many boards have the same words in a window, and those boards share the wire."""
        board = self._board
        bases = sorted(set(board.bases))
        # Every word on every base. Word w on base b has the index `w + len(words) * b`.
        columns = np.array([self._on_top_of(base, words) for base in bases]).reshape(-1, board.rows, 2)
        shape = (len(words),) * board.k
        windows = []  # the distinct ones at each place, as indices of `columns`
        window_of_board = []
        found = 0
        for first, slots in enumerate(np.moveaxis(sliding_window_view(boards, board.k, axis=-1), -2, 0)):
            stop_if_abandoned()
            # Make one number of a window's k words, so that equal windows are quick to find.
            codes = np.ravel_multi_index(np.moveaxis(slots, -1, 0), shape)
            distinct = np.unique(codes)
            bases_under = np.array([bases.index(base) for base in board.bases[first : first + board.k]])
            windows.append(np.transpose(np.unravel_index(distinct, shape)) + len(words) * bases_under)
            window_of_board.append((found + np.searchsorted(distinct, codes)).astype(np.int32))
            found += len(distinct)
        passed = self._line_free_windows(columns, np.concatenate(windows))
        return [passed[window] for window in window_of_board]

    def _on_top_of(self, base: str, words: Array) -> Array:
        """The words, with constants for the base's marks."""
        cells = words.copy()
        for row, mark in enumerate(base):
            cells[:, row] = [self._always if mark == player else NEVER for player in PLAYERS]
        return cells

    def _line_free_windows(self, cells: Array, windows: Array) -> Array:
        """A wire for each window, which is set if it holds no horizontal or diagonal line."""
        board, k = self._board, self._board.k
        has_diagonals = board.diagonals and k <= board.rows
        # A window and its mirror image pass together. With no diagonals, so do all orders of its columns.
        if has_diagonals:
            is_flipped = windows[:, k // 2 - 1, None] > windows[:, -(k // 2), None]
            windows, which = _distinct(np.where(is_flipped, windows[:, ::-1], windows))
        else:
            windows, which = _distinct(np.sort(windows))
        has_horizontal = self.gates(self._same_as_next(cells[np.sort(windows)].swapaxes(1, 2)))
        lines = has_horizontal[:, None, None]
        if has_diagonals:
            rising = np.arange(board.rows - k + 1)[:, None] + np.arange(k)
            links = self._same_as_next(cells[windows[:, None], np.vstack([rising, rising[:, ::-1]])])
            if k > 3:  # windows that begin alike share that part
                links = _pairs(self.gates(links[..., None, :-1]), links[..., -1])
            lines = np.hstack([links, lines.repeat(links.shape[2], axis=2)])
        return np.asarray(self.gates(lines, NONE)[which])

    def same_words(self) -> Array:
        """Wires [slot, slot], which are set if the two hold the same word."""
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
        # `orders.py` reads a tally's bits 8 at a time.
        bits = np.pad(np.array(tallies, np.int64), [(0, 0), (0, -len(tallies[0]) % 8)], constant_values=NEVER)
        return Circuit(
            np.array(self._stages, STAGE), np.concatenate(self._tape), bits * TILES, self._wires * TILES
        )

    def _same_as_next(self, lines: Array) -> Array:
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
        self._stages.append((kind, self._taped, groups, products, terms, output * TILES))
        self._tape.append(np.ascontiguousarray(tape * TILES, "<u4").reshape(-1).view("<i8"))
        self._taped += tape.size // 2

    def new_wires(self, count: int) -> Array:
        self._wires += count
        return np.arange(self._wires - count, self._wires, dtype=np.int32)
