"""Builds logic circuits that count, for one state, the orders of its words that pass a test.

A circuit depends on the board alone, so `stages.py` runs it on 512 states at once, with a bit for each (bit
slicing). Its inputs have a *slot* for each column, which takes a word with that column's height of base. An
order says which slot goes in each column. If the start is its own mirror image, an order and its image pass
the same tests, so only one of the two is tried.

- A *wire* is one bit for each state. The builder handles whole arrays of wires' numbers.
- A *gate* is an OR of *products*, each of which is an AND of *terms*, which are wires.
- A *stage* is a list of gates of one shape, in *groups* of 4.
- A *tally* counts the gates that are set in some stages.
- A *window* is k neighbouring columns. An order is line-free if all its windows are, and since many orders
  have the same window, each distinct one is tested once.
- A *link* says that two neighbouring cells hold the same player's mark. A line is k - 1 links.
- A *guard* is a wire without which no gate of a stage is set. If k words hold a horizontal line, they hold it
  in any order, so one guard serves all the windows of those words. The states of a run are much alike in
  their lowest rows. So a guard is often 0 for all of them, and then its stage is skipped.
"""

from itertools import chain, permutations
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from symcount._methods.columns.words import PLAYERS, WordBoard
from symcount._runtime.tasks import Array, stop_if_abandoned

# The width of the circuit's vectors: a wire has an int64 for each of so many tiles of 64 states. `budget.py`
# loads no NumPy, so it repeats this width in `_WIRE_BYTES` and in its forecast.
TILES = 8
GATES = 4  # in a group

# The kinds of stage.
ANY = 0  # its gates become new wires
NONE = 1  # the same, negated
LINKS = 2  # these two make wires too, with fewer loads: see `_Builder._links` and `_without_diagonals`
WINDOWS = 3
COUNT = 4  # its gates are counted
SQUARES = 5  # the same, for gates that share terms: see `_Builder.orders_that_pass`

BITS_AT_ONCE = 6  # a count is read so many bits at a time. It is even, and they fit an int8
SLOPES = 3  # of a link: level, rising and falling

NEVER = 0  # the wire that is always 0
ALWAYS = 1
FIRST_INPUT = 2


STAGE = np.dtype(
    [
        ("kind", np.int32),
        ("guard", np.int32),
        ("tape", np.int64),  # where its terms begin on the tape
        ("groups", np.int32),
        ("products", np.int32),  # in a gate
        ("terms", np.int32),  # in a product, or for WINDOWS and SQUARES, those that the gates share
        ("output", np.int32),  # its first new wire
    ]
)


class Circuit(NamedTuple):
    """Its inputs are the cells, as (slot, row, player), and then whether each slot has a parent.

    The *tape* lists each stage's terms, as [group, product, term, gate]. On the tape and in `stages`, a wire
    is given by its place in memory, which is `TILES` times its number. An int64 of the tape holds two.
    """

    stages: Array  # those that make wires, and then those of each tally
    tape: Array
    tallies: Array  # the first stage of each, and then the number of stages
    cases: Array  # for each tally, the first of the wires that guard its cases, which are its gates' products
    bits: int  # in a count
    spare: int  # the place of the wires that hold a count's bits, and then its carries
    size: int  # of all the wires, in int64s


def line_free_circuit(board: WordBoard) -> Circuit:
    """One tally: the orders that hold no line."""
    builder = _Builder(board)
    is_reached = np.full(board.width, ALWAYS)
    tests, guards = builder.line_free(builder.cells, is_reached, _orders(board)[:, None])
    return builder.circuit([builder.orders_that_pass(tests, guards, ALWAYS)])


def position_circuit(board: WordBoard, palindromes: bool) -> Circuit:
    """Two tallies: the orders that are line-free positions, and those that are positions of any kind.

    With `palindromes`, two more: those of each that are their own mirror images.
    """
    builder = _Builder(board)
    orders = _orders(board)
    width, cells = board.width, builder.cells
    # Each word less its top mark: a mark stays if there is any mark above it.
    above = np.pad(cells[:, 1:], [(0, 0), (0, 1), (0, 0)], constant_values=NEVER)
    lowered = builder.gates(_pairs(cells[..., None], above[:, :, None]))
    # Play reaches a state if any slot has a parent.
    any_parent = builder.gates(builder.has_parent[:, None])
    is_reached = np.r_[np.full(width, any_parent), builder.has_parent]
    # An order's cases are its board, and then that board with each slot lowered in turn. The lowered words
    # come after the whole ones, so adding `width` to a slot lowers it.
    boards = orders[:, None] + np.int8(width) * (orders[:, None] == np.arange(-1, width)[:, None])
    tests, guards = builder.line_free(np.concatenate([cells, lowered]), is_reached, boards)
    # The board itself passes, or any lowered one does.
    cases = (slice(1), ALWAYS), (slice(1, None), builder.has_parent[0])
    tallies = [builder.orders_that_pass(tests[:, some], guards[:, some], first) for some, first in cases]
    if palindromes:
        half = max(width // 2, 1)
        is_same = builder.same_words()[orders[:, :half], orders[:, ::-1][:, :half]]
        is_mirrored = builder.gates(is_same[:, None])
        tests = np.dstack([tests, np.broadcast_to(is_mirrored[:, None], tests.shape[:2])])
        tallies += [_one_by_one(tests[:, some], is_mirrored, first) for some, first in cases]
    return builder.circuit(tallies)


def _orders(board: WordBoard) -> Array:
    """[order, column]: the slot whose word goes there. If there are squares, their orders come in fours."""
    heights = np.array(list(map(len, board.bases)))
    orders = np.zeros((1, board.width), np.int8)
    for height in set(heights):
        alike = np.flatnonzero(heights == height).tolist()
        shuffles = np.fromiter(chain.from_iterable(permutations(alike)), np.int8).reshape(-1, len(alike))
        orders = orders.repeat(len(shuffles), axis=0)
        orders.reshape(-1, len(shuffles), board.width)[:, :, alike] = shuffles
    if board.is_symmetric:  # the innermost two columns choose between an order and its mirror image
        inner = board.width // 2 - 1
        orders = orders[orders[:, inner] <= orders[:, -1 - inner]]
    if board.has_squares:
        a, b, *middle, f, g = range(board.width)
        orders = orders[(orders[:, a] < orders[:, b]) & (orders[:, f] < orders[:, g])]
        corners = [[*left, *middle, *right] for left in ((a, b), (b, a)) for right in ((f, g), (g, f))]
        orders = orders[:, corners].reshape(-1, board.width)
    return orders


def _pairs(one: Array, other: Array) -> Array:
    return np.stack(np.broadcast_arrays(one, other), axis=-1)


def _distinct(rows: Array) -> tuple[Array, Array]:
    """The distinct rows along the last axis, and which of them each row is."""
    stop_if_abandoned()
    flat = np.ascontiguousarray(rows).reshape(-1, rows.shape[-1])
    _, first, which = np.unique(flat.view(f"V{flat[0].nbytes}")[:, 0], return_index=True, return_inverse=True)
    return flat[first], which.reshape(rows.shape[:-1])


def _in_groups(keys: Array) -> tuple[Array, Array]:
    """Puts gates with equal keys into groups. Returns each gate's place among all the groups, and the
    gates[group, place], with -1 where a place is left over."""
    order = np.argsort(keys, kind="stable")
    _, sizes = np.unique(keys, return_counts=True)
    left_over = -sizes % GATES
    places = np.empty(len(keys), int)
    places[order] = np.arange(len(keys)) + (np.cumsum(left_over) - left_over).repeat(sizes)
    members = np.full(len(keys) + left_over.sum(), -1).reshape(-1, GATES)
    members.flat[places] = np.arange(len(keys))
    return places, members


def _taped(terms: Array, members: Array) -> Array:
    """[group, (product, term, gate)]. A place that is left over in a group gets a gate that is never set."""
    grouped = np.where(members[:, :, None] < 0, NEVER, terms.reshape(len(terms), -1)[members])
    return grouped.swapaxes(1, 2).reshape(len(members), -1)


def _in_pairs(terms: Array) -> Array:
    """The tape takes wires two at a time, so an odd term comes twice."""
    return np.dstack([terms, terms[..., -1]]) if terms.shape[2] % 2 else terms


class _Tally(NamedTuple):
    kind: int
    tape: Array  # [group, ...]
    guards: Array  # [group]
    products: int
    terms: int
    first_case: int  # as in `Circuit.cases`


def _one_by_one(tests: Array, guards: Array, first_case: int) -> _Tally:
    """A gate for each order, from tests[order, case, test]."""
    _, members = _in_groups(guards)
    _, cases, terms = tests.shape
    return _Tally(COUNT, _taped(tests, members), guards[members[:, 0]], cases, terms, first_case)


class _Builder:
    def __init__(self, board: WordBoard) -> None:
        self._board = board
        self._wires = FIRST_INPUT  # how many there are so far
        self._taped = 0  # the length of the tape so far
        self._stages: list[Array] = []
        self._tape: list[Array] = []
        self.cells = self._new_wires(board.width * board.rows * 2).reshape(board.width, board.rows, 2)
        self.has_parent = self._new_wires(board.width)

    def line_free(self, words: Array, is_reached: Array, boards: Array) -> tuple[Array, Array]:
        """Wires [order, case, test], all of which are set if play reaches a board and it holds no line. It
        also returns the guards [order, case, 2] of the board's first and last tests.

        `words` are wires [word, row, player], and `boards[order, case, column]` says which is in each column.
        """
        board = self._board
        bases = sorted(set(board.bases))
        # Every word on every base. Word w on base b has the index `w + len(words) * b`.
        columns = np.concatenate([self._on_top_of(base, words) for base in bases])
        is_usable = np.concatenate([self._usable_on(base, words, is_reached) for base in bases])
        offsets = len(words) * np.array([bases.index(base) for base in board.bases])
        if not 1 < board.k <= board.width:
            # With no windows, it matters only which words there are, and which of them stand on bases.
            all_reached = np.broadcast_to(self.gates(is_reached[boards[0, :, None]]), boards.shape[:2])
            on_bases = np.flatnonzero(list(map(len, board.bases)))
            tests = np.dstack([all_reached, is_usable[boards[..., on_bases] + offsets[on_bases]]])
            return tests, tests[..., [0, -1]]

        shape = (len(words),) * board.k
        windows = []  # the distinct ones at each place, as indices of `columns`
        window_of_board = []
        found = 0
        for first, slots in enumerate(np.moveaxis(sliding_window_view(boards, board.k, axis=-1), -2, 0)):
            stop_if_abandoned()
            # Make one number of a window's k words, so that equal windows are quick to find.
            codes = np.ravel_multi_index(np.moveaxis(slots, -1, 0), shape)
            distinct = np.unique(codes)
            windows.append(np.transpose(np.unravel_index(distinct, shape)) + offsets[first : first + board.k])
            window_of_board.append((found + np.searchsorted(distinct, codes)).astype(np.int32))
            found += len(distinct)
        passed, guards = self._line_free_windows(columns, is_usable, np.concatenate(windows))
        which = np.stack(window_of_board, axis=-1)
        return passed[which], guards[which[..., [0, -1]]]

    def _on_top_of(self, base: str, words: Array) -> Array:
        """The words, with constants for the base's marks."""
        cells = words.copy()
        for row, mark in enumerate(base):
            cells[:, row] = [ALWAYS if mark == player else NEVER for player in PLAYERS]
        return cells

    def _usable_on(self, base: str, words: Array, is_reached: Array) -> Array:
        """No word holds a vertical line, but the run on top of a base can begin one."""
        foot = len(base.rstrip(base[-1:]))
        if not base or foot + self._board.k > self._board.rows:
            return is_reached
        line = words[:, None, len(base) : foot + self._board.k, PLAYERS.index(base[-1])]
        return self.gates(_pairs(self.gates(line, NONE), is_reached)[:, None])

    def _line_free_windows(self, cells: Array, is_usable: Array, windows: Array) -> tuple[Array, Array]:
        """For each window, a wire that is set if its columns are usable and hold no line, and its guard."""
        board, k = self._board, self._board.k
        # A window and its mirror image pass together. Of the two, take the one that ends in the plainer kind
        # of column, since more windows then begin as it does.
        first_kind, last_kind = windows[:, 0] // board.width, windows[:, -1] // board.width
        is_backward = windows[:, k // 2 - 1] > windows[:, -(k // 2)]
        is_flipped = np.where(first_kind == last_kind, is_backward, first_kind < last_kind)
        windows, which = _distinct(np.where(is_flipped[:, None], windows[:, ::-1], windows))
        level, rising, falling = self._links(cells, windows)

        # All but the diagonals is the same for every order of a window's columns.
        sets, set_of_window = _distinct(np.sort(windows))
        examples = np.empty(len(sets), int)
        examples[set_of_window] = np.arange(len(windows))
        no_horizontal = self.gates(level[examples].swapaxes(1, 2), NONE)
        passed = guards = self._all_of(np.c_[no_horizontal, is_usable[sets]])[set_of_window]
        if board.diagonals and k <= board.rows:
            steps = np.arange(k - 1)
            lowest = np.stack([rising[:, steps, steps + 1], falling[:, steps, k - 1 - steps]], axis=1)
            passed = self._without_diagonals(windows, lowest, is_usable, guards)
        return passed[which], guards[which]

    def _links(self, cells: Array, windows: Array) -> tuple[Array, Array, Array]:
        """The level, rising and falling links[window, column, row] from each column to the next. The row of
        a link is that of its higher cell. A stage of LINKS finds them for each pair of columns at once:

            tape:    for each row: X and O in one column, X and O in the other
            wires:   for each row: level, rising, falling
        """
        lefts, rights = windows[:, :-1], windows[:, 1:]
        pairs, which = _distinct(np.sort(_pairs(lefts, rights)))
        tape = cells[pairs].swapaxes(1, 2).reshape(len(pairs), -1)
        self._add_stages(LINKS, tape, np.full(len(pairs), ALWAYS), self._board.rows, 2)
        links = self._new_wires(len(pairs) * self._board.rows * SLOPES).reshape(len(pairs), -1, SLOPES)
        level, rising, falling = np.moveaxis(links[which], -1, 0)
        is_in_order = (lefts < rights)[..., None]
        return level, np.where(is_in_order, rising, falling), np.where(is_in_order, falling, rising)

    def _without_diagonals(self, windows: Array, lowest: Array, is_usable: Array, guards: Array) -> Array:
        """For each window, a wire that is set if its guard is, and it holds no diagonal line.

        `lowest[window, slope, link]` is the lowest line of each slope, and the others lie above it. The
        windows of a group differ only in their last columns, so they share all of a line's links but one:

            tape:    for each slope: the shared links, and then 4 last links | the 4 windows' guards
        """
        places, members = _in_groups(_distinct(windows[:, -2::-1])[1])
        shared = _in_pairs(lowest[members[:, 0], :, :-1])
        lines = np.dstack([shared, lowest[members, :, -1].swapaxes(1, 2)])
        tape = np.hstack([lines.reshape(len(members), -1), guards[members]])
        shared_guards = self._all_of(is_usable[windows[members[:, 0], :-1]])
        lines_of_a_slope = self._board.rows - self._board.k + 1
        groups = self._add_stages(WINDOWS, tape, shared_guards, lines_of_a_slope, shared.shape[2])
        wires = self._new_wires(members.size).reshape(members.shape)[groups]
        return np.asarray(wires.ravel()[places])

    def same_words(self) -> Array:
        """Wires [slot, slot], which are set if the two hold the same word."""
        contents = np.dstack([self.cells, self.gates(self.cells[..., None], NONE)])  # X, O or empty
        return self.gates(self.gates(_pairs(contents[:, None], contents))[:, :, None])

    def orders_that_pass(self, tests: Array, guards: Array, first_case: int) -> _Tally:
        """An order passes if, in any case, all its tests[order, case, test] are set.

        A *square* is four orders that differ only by exchanging the first two words, the last two, or both.
        With four windows or more, no window feels both exchanges:

            columns    a b c d e f g
            windows    a b c d              These test the left end, which is a b or b a.
                         b c d e
                           c d e f          These test the right end, which is f g or g f.
                             d e f g

        So a square takes about half the loads of its four orders. Windows between the ends test all four:

            tape:    for each case: 2 terms of 4 ends, which are two left and two right | the windows between
        """
        if not self._board.has_squares:
            return _one_by_one(tests, self.gates(guards), first_case)
        plain, exchanged = tests[0::4], tests[3::4]
        ends = np.stack([plain[..., :2], exchanged[..., :2], plain[..., -2:], exchanged[..., -2:]], axis=-1)
        between = _in_pairs(plain[..., 2:-2])
        tape = np.dstack([ends.reshape(*plain.shape[:2], -1), between]).reshape(len(plain), -1)
        return _Tally(SQUARES, tape, self.gates(guards[::4]), between.shape[1], between.shape[2], first_case)

    def gates(self, terms: Array, kind: int = ANY) -> Array:
        """From terms[..., product, term]: whether any, or none, of the products has all its terms set."""
        *shape, products, width = terms.shape
        distinct, which = _distinct(np.sort(terms).reshape(*shape, -1))
        _, members = _in_groups(np.zeros(len(distinct), int))
        self._add_stages(kind, _taped(distinct, members), np.full(len(members), ALWAYS), products, width)
        return np.asarray(self._new_wires(members.size)[which])

    def _all_of(self, terms: Array) -> Array:
        """From terms[gate, term]. It needs no gate if only the first terms can be 0."""
        return terms[:, 0] if (terms[:, 1:] == ALWAYS).all() else self.gates(terms[:, None])

    def circuit(self, tallies: list[_Tally]) -> Circuit:
        firsts = [sum(map(len, self._stages))]
        for tally in tallies:
            self._add_stages(tally.kind, tally.tape, tally.guards, tally.products, tally.terms)
            firsts.append(firsts[-1] + len(self._stages[-1]))
        stages, tape = np.concatenate(self._stages), np.concatenate(self._tape)
        bits = (GATES * len(tallies[0].tape)).bit_length()
        bits += -bits % BITS_AT_ONCE
        most_carries = np.add.reduceat(stages["groups"], firsts[:-1]).max()
        spare = self._new_wires(bits + most_carries + GATES)
        return Circuit(
            stages=stages,
            tape=tape,
            tallies=np.array(firsts),
            cases=np.array([tally.first_case for tally in tallies], np.int64) * TILES,
            bits=bits,
            spare=int(spare[0]) * TILES,
            size=self._wires * TILES,
        )

    def _add_stages(self, kind: int, tape: Array, guards: Array, products: int, terms: int) -> Array:
        """Adds a stage for each distinct guard of the groups in tape[group, ...]. Their outputs are the next
        new wires. Returns each group's place among them."""
        stop_if_abandoned()
        order = np.argsort(guards, kind="stable")
        distinct, firsts, groups = np.unique(guards[order], return_index=True, return_counts=True)
        stages = np.empty(len(distinct), STAGE)
        stages["kind"], stages["products"], stages["terms"] = kind, products, terms
        stages["guard"] = distinct * TILES
        stages["groups"] = groups
        stages["tape"] = self._taped + firsts * tape.shape[1] // 2
        stages["output"] = (self._wires + firsts * GATES) * TILES
        self._stages.append(stages)
        self._tape.append(np.ascontiguousarray(tape[order] * TILES, "<u4").ravel().view("<i8"))
        self._taped += tape.size // 2
        return np.argsort(order)

    def _new_wires(self, count: int) -> Array:
        self._wires += int(count)
        return np.arange(self._wires - count, self._wires, dtype=np.int32)
