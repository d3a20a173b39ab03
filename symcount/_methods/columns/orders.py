"""Runs a circuit (see `circuit.py`) over the states that a piece owns, `TILES` tiles at a time.

wires[TILES * wire + tile]    bit 8 * i + j is the wire's value for left state i and right state j of a tile
counts[tally, ...]            for each band, a matrix of its owned states, padded to whole tiles
"""

from typing import Any

import numpy as np

from symcount._methods.columns.circuit import (
    ADD,
    FIRST_INPUT,
    GATES,
    MULTIPLY,
    NEVER,
    NONE,
    PAIRS,
    TILES,
    Circuit,
)
from symcount._methods.columns.halves import SIDE, Half
from symcount._methods.columns.words import WordBoard
from symcount._runtime.kernels import borrowing, inlined, subroutine
from symcount._runtime.tasks import Array
from symcount._runtime.vectors import aligned, bits_of, fitted, joined, loader, parts, store

# From a byte with a bit for each of 8 states to a tile, in which those are the rows or the columns.
_FLAGS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
_AS_ROWS = (_FLAGS * np.uint8(255)).view("<i8")[:, 0]
_AS_COLUMNS = np.arange(256, dtype=np.uint8).repeat(SIDE).view("<i8")
_NO_PARENTS = np.empty(0, np.uint16)
_TERM_WORDS = GATES // 2  # the int64s on the tape that name one term for each gate of a group

load_wire = loader(TILES)


class CircuitCounter:
    def __init__(self, circuit: Circuit, board: WordBoard, left: Half, right: Half, room: int) -> None:
        self._circuit = circuit
        self._board = board
        self._cells = _AS_ROWS[left.cells], _AS_COLUMNS[right.cells]
        self._repeats = left.repeats, right.repeats
        slots = np.r_[left.slots, right.slots]
        cells_in_a_slot = 2 * board.rows
        input_wires = FIRST_INPUT + slots[:, None] * cells_in_a_slot + np.arange(cells_in_a_slot)
        self._inputs = TILES * input_wires.astype(np.uint64).ravel()  # where each of the halves' cells goes
        self._wires = aligned(np.int64, circuit.size)
        self._places = np.empty((TILES, 2), np.int64)
        self._counts = aligned(np.int32, len(circuit.tallies), room)

    def boards(self, bands: Array, parents: Array = _NO_PARENTS) -> Array:
        """The distinct boards that pass each test. A circuit for positions needs the ply's `parents`."""
        slots_with_parents = self._board.width if len(parents) else 0
        inputs = *self._cells, self._inputs, parents, slots_with_parents
        _count_orders(self._counts, bands, *inputs, self._circuit, self._wires, self._places)
        _drop_repeats(self._counts, bands, *self._repeats, self._board.images)
        return self._counts


@borrowing
def _count_orders(
    counts: Array,
    bands: Array,
    left_cells: Array,
    right_cells: Array,
    inputs: Array,
    parents: Array,
    columns: int,
    circuit: Circuit,
    wires: Array,
    places: Array,
) -> None:
    """Sets the inputs tile by tile, and runs the circuit whenever `TILES` tiles are waiting.

    `places` is working space: where each waiting tile's counts go, and the step between their rows.
    """
    left_inputs, right_inputs = inputs[: left_cells.shape[1]], inputs[left_cells.shape[1] :]
    first_parent = FIRST_INPUT + len(inputs)
    tiles = 0
    for band in bands:
        for i in range(0, band.owned_lefts, SIDE):
            for j in range(0, band.owned_rights, SIDE):
                # The tiles of a row share their left states, so each place in a wire gets them only once.
                if j < TILES * SIDE:
                    _set_inputs(wires[tiles:], left_inputs, left_cells[(band.left + i) // SIDE])
                _set_inputs(wires[tiles:], right_inputs, right_cells[(band.right + j) // SIDE])
                if columns:
                    _set_parents(wires[TILES * first_parent + tiles :], parents, columns, band, i, j)
                places[tiles, 0] = band.orders_at + i * band.orders_step + j
                places[tiles, 1] = band.orders_step
                tiles += 1
                if tiles == TILES:
                    _run(counts, circuit, wires, places[:tiles])
                    tiles = 0
    if tiles:
        _run(counts, circuit, wires, places[:tiles])


@inlined
def _set_inputs(wires: Array, inputs: Array, cells: Array) -> None:
    for cell in range(len(cells)):
        wires[inputs[cell]] = cells[cell]


@inlined
def _set_parents(wires: Array, parents: Array, columns: int, band: Any, i: int, j: int) -> None:
    """Sets, for the tile at (i, j), the input that says whether each slot has a parent."""
    for column in range(columns):
        tile_bits = 0
        for row in range(min(SIDE, band.lefts - i)):
            first = band.at + (i + row) * band.rights + j
            for entry in range(SIDE):
                tile_bits |= ((parents[np.uint64(first + entry)] >> column) & 1) << (SIDE * row + entry)
        wires[TILES * column] = tile_bits


@subroutine
def _run(counts: Array, circuit: Circuit, wires: Array, places: Array) -> None:
    for stage in circuit.stages:
        tape, out = circuit.tape[stage.tape :], wires[stage.output :]
        # The commonest shapes are quicker as constants.
        if stage.kind == ADD and stage.products == 1 and stage.terms == 4:
            _add_gates(out, wires, tape, stage.groups, 1, 4)
        elif stage.kind == ADD and stage.products == 1:
            _add_gates(out, wires, tape, stage.groups, 1, stage.terms)
        elif stage.kind == ADD:
            _add_gates(out, wires, tape, stage.groups, stage.products, stage.terms)
        elif stage.kind == PAIRS:
            _add_pairs(out, wires, tape, stage.groups)
        elif stage.kind == MULTIPLY:
            _add_products(out, wires, tape, stage.groups)
        elif stage.terms == 2:
            _set_gates(out, wires, tape, stage.groups, stage.products, 2, stage.kind == NONE)
        else:
            _set_gates(out, wires, tape, stage.groups, stage.products, stage.terms, stage.kind == NONE)
    _read_tallies(counts, circuit.tallies, wires, places)


@inlined
def _read_tallies(counts: Array, tallies: Array, wires: Array, places: Array) -> None:
    """From a wire for each bit to a number for each state, 8 bits at a time."""
    for tally in range(len(tallies)):
        for tile in range(len(places)):
            total = fitted(bits_of(0), counts)
            for first in range(0, tallies.shape[1], 8):
                byte = bits_of(0)
                for bit in range(7, -1, -1):
                    byte = byte + byte + bits_of(wires[tallies[tally, first + bit] + tile])
                total = total | (fitted(byte, counts) & 255) << first
            at = tally * counts.shape[1] + places[tile, 0]
            for row in parts(total):
                store(counts, at, row)
                at += places[tile, 1]


@inlined
def _set_gates(
    out: Array, wires: Array, tape: Array, groups: int, products: int, terms: int, negate: bool
) -> None:
    for group in range(groups):
        store(out, TILES * GATES * group, _any_product(wires, tape, group, products, terms) ^ -negate)


@inlined
def _add_gates(out: Array, wires: Array, tape: Array, groups: int, products: int, terms: int) -> None:
    """Counts the gates that are set, with carry-save adders (Harley and Seal).

    out:   ones | twos | fours | an eight from each group ...
    """
    ones = twos = fours = load_wire(wires, NEVER)
    for group in range(groups):
        a, b, c, d, e, f, g, h = parts(_any_product(wires, tape, group, products, terms))
        ones, two = _full_adder(a, b, ones)
        ones, other_two = _full_adder(c, d, ones)
        twos, four = _full_adder(two, other_two, twos)
        ones, two = _full_adder(e, f, ones)
        ones, other_two = _full_adder(g, h, ones)
        twos, other_four = _full_adder(two, other_two, twos)
        fours, eight = _full_adder(four, other_four, fours)
        store(out, TILES * (3 + group), eight)
    store(out, 0, joined((ones, twos)))
    store(out, TILES * 2, fours)


@inlined
def _add_pairs(out: Array, wires: Array, tape: Array, pairs: int) -> None:
    """A stage of PAIRS. It writes two wires for each right end."""
    for pair in range(pairs):
        store(out, 2 * TILES * pair, joined(_good_orders_of_end(wires, tape, 2 * pair)))


@inlined
def _good_orders_of_end(wires: Array, tape: Array, at: int) -> tuple[Any, Any]:
    """Whether just one of two orders passes both its windows, and whether both do."""
    (a, b), (c, d) = _two_wires(wires, tape, at), _two_wires(wires, tape, at + 1)
    return (a & b) ^ (c & d), (a & b) & (c & d)


@inlined
def _add_products(out: Array, wires: Array, tape: Array, terms: int) -> None:
    """A stage of MULTIPLY. It adds to a sum of four wires, and writes each term's carry of 16 in `out`.

    tape:   the sum so far: 4 wires | where the new sum goes, twice | term | term | ...
    term:   the left end's windows: 4 wires | for each of 3 right ends: its first wire, its middle window
    """
    (ones, twos), (fours, eights) = _two_wires(wires, tape, 0), _two_wires(wires, tape, 1)
    for term in range(terms):
        at = 3 + 5 * term
        a, d = _right_end(wires, tape, at + 2)
        b, e = _right_end(wires, tape, at + 3)
        c, f = _right_end(wires, tape, at + 4)
        # The sum of the three right ends, which is at most 6.
        one, carry = _full_adder(a, b, c)
        two, four = _full_adder(d, e, f)
        two, four = two ^ carry, four | (two & carry)
        # Add that once or twice, as the left end has one good order or two.
        single, double = _good_orders_of_end(wires, tape, at)
        ones, carry = ones ^ (one & single), ones & (one & single)
        twos, carry = _full_adder(twos, (two & single) | (one & double), carry)
        fours, carry = _full_adder(fours, (four & single) | (two & double), carry)
        eights, carry = _full_adder(eights, four & double, carry)
        store(out, TILES * term, carry)
    store(wires, tape[2] >> 32, joined((ones, twos, fours, eights)))


@inlined
def _right_end(wires: Array, tape: Array, at: int) -> tuple[Any, Any]:
    """A right end's two wires, where its middle window passes."""
    single, window = _two_wires(wires, tape, at)
    return single & window, load_wire(wires, (tape[np.uint64(at)] & 0xFFFFFFFF) + TILES) & window


@inlined
def _any_product(wires: Array, tape: Array, group: int, products: int, terms: int) -> Any:
    """A vector with the wires of the group's gates, end to end."""
    at = group * products * terms
    found = _product(wires, tape, at, terms)
    for product in range(1, products):
        found = found | _product(wires, tape, at + product * terms, terms)
    return found


@inlined
def _product(wires: Array, tape: Array, at: int, terms: int) -> Any:
    whole = _eight_wires(wires, tape, _TERM_WORDS * at)
    for term in range(1, terms):
        whole = whole & _eight_wires(wires, tape, _TERM_WORDS * (at + term))
    return whole


@subroutine
def _eight_wires(wires: Array, tape: Array, at: int) -> Any:
    first = _two_wires(wires, tape, at) + _two_wires(wires, tape, at + 1)
    return joined(first + _two_wires(wires, tape, at + 2) + _two_wires(wires, tape, at + 3))


@subroutine
def _two_wires(wires: Array, tape: Array, at: int) -> tuple[Any, Any]:
    """The wires that one int64 of the tape names."""
    both = tape[np.uint64(at)]
    return load_wire(wires, both & 0xFFFFFFFF), load_wire(wires, both >> 32)


@inlined
def _full_adder(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    """The sum of three bits, and its carry."""
    return a ^ b ^ c, (a & b) | ((a ^ b) & c)


@borrowing
def _drop_repeats(counts: Array, bands: Array, left: Array, right: Array, images: int) -> None:
    """From the orders that were tried to distinct boards: it multiplies by the mirror images that were left
    out, and divides by the permutations of equal words. All these numbers are whole and below 2²⁴, so floats
    hold them exactly."""
    for tally in range(len(counts)):
        for band in bands:
            repeats = right[band.right : band.right + band.owned_rights]
            for i in range(band.owned_lefts):
                row = counts[tally, band.orders_at + i * band.orders_step :]
                own = left[band.left + i]
                for j in range(len(repeats)):
                    row[j] = np.int32(np.float32(row[j]) * np.float32(images) / (own * repeats[j]))
