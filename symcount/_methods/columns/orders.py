"""Runs a circuit (see `circuit.py`) over the states that a piece owns, `TILES` tiles at a time.

wires[TILES * wire + tile]    bit 8 * i + j is the wire's value for left state i and right state j of a tile
counts[tally, ...]            for each band, a matrix of its owned states, padded to whole tiles
"""

from typing import Any

import numpy as np

from symcount._methods.columns.circuit import ALWAYS, BITS_AT_ONCE, FIRST_INPUT, TILES, Circuit
from symcount._methods.columns.halves import SIDE, Half
from symcount._methods.columns.stages import count_gates, set_wires
from symcount._methods.columns.words import WordBoard
from symcount._runtime.kernels import borrowing, inlined, lowest_bit, subroutine
from symcount._runtime.tasks import Array
from symcount._runtime.vectors import aligned, bits_of, fitted, joined, load, parts, signs_of, store

# From a byte with a bit for each of 8 states to a tile, in which those are the rows or the columns.
_FLAGS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
_AS_ROWS = (_FLAGS * np.uint8(255)).view("<i8")[:, 0]
_AS_COLUMNS = np.arange(256, dtype=np.uint8).repeat(SIDE).view("<i8")
_NO_PARENTS = np.empty(0, np.uint16)

# Taller strips skip hardly more, and leave more rows in a last strip whose inputs must be set anew each run.
STRIP_ROWS = TILES // 2 * SIDE

_TILE_BITS = SIDE * SIDE
# For each tile of the wires: the bits that hold states, and which left states its inputs are set to, or -1.
_TILE = np.dtype([("taken", int), ("left", int)])
# For each tile of a band that waits for a run: where it lies in the wires, and where its counts go.
_PLACE = np.dtype([("tile", int), ("shift", int), ("at", int), ("step", int)])


class CircuitCounter:
    def __init__(self, circuit: Circuit, board: WordBoard, left: Half, right: Half, room: int) -> None:
        self._circuit = circuit
        self._board = board
        self._cells = left.cells, right.cells
        self._repeats = left.repeats, right.repeats
        slots = np.r_[left.slots, right.slots]
        cells_in_a_slot = 2 * board.rows
        input_wires = FIRST_INPUT + slots[:, None] * cells_in_a_slot + np.arange(cells_in_a_slot)
        self._inputs = TILES * input_wires.astype(np.uint64).ravel()  # where each of the halves' cells goes
        self._wires = aligned(np.int64, circuit.size)
        self._wires[TILES * ALWAYS :][:TILES] = -1
        self._working_space = np.full(TILES, -1, _TILE), np.empty(TILES * _TILE_BITS, _PLACE)
        self._counts = aligned(np.int32, len(circuit.tallies) - 1, room)

    def boards(self, bands: Array, parents: Array = _NO_PARENTS) -> Array:
        """The distinct boards that pass each test. A circuit for positions needs the ply's `parents`."""
        slots_with_parents = self._board.width if len(parents) else 0
        inputs = *self._cells, self._inputs, parents, slots_with_parents
        _count_orders(self._counts, bands, *inputs, self._circuit, self._wires, *self._working_space)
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
    tiles: Array,
    places: Array,
) -> None:
    """Sets the inputs tile by tile, and runs the circuit whenever the wires are full.

    The more alike the states of a run are, the more stages it skips. They are more alike in a block of tiles
    than in one long row of them. So a band is cut into *strips* of rows, whose tiles come in this order:

        1 5 | 1 5 | ...
        2 6 | 2 6 |         Each run of a whole strip has the same left states in the same places of the
        3 7 | 3 7 |         wires, so those inputs are set only once.
        4 8 | 4 8 |

    A tile at a band's edge is partly empty, and in a shallow count most tiles are. So such a tile moves into
    the gap of an earlier one, if it fits.
    """
    left_inputs, right_inputs = inputs[: left_cells.shape[1]], inputs[left_cells.shape[1] :]
    first_parent = FIRST_INPUT + len(inputs)
    in_use = waiting = tiles_left = 0
    for band in bands:
        tiles_left += (band.owned_lefts + SIDE - 1) // SIDE * (band.orders_step // SIDE)
    for band in bands:
        for top in range(0, band.owned_lefts, STRIP_ROWS):
            for j in range(0, band.owned_rights, SIDE):
                for i in range(top, min(top + STRIP_ROWS, band.owned_lefts), SIDE):
                    left, right = (band.left + i) // SIDE, (band.right + j) // SIDE
                    if tiles[in_use].left != left:
                        _set_inputs(wires[in_use:], left_inputs, left_cells[left], _AS_ROWS)
                    _set_inputs(wires[in_use:], right_inputs, right_cells[right], _AS_COLUMNS)
                    if columns:
                        _set_parents(wires[TILES * first_parent + in_use :], parents, columns, band, i, j)
                    height, width = min(band.owned_lefts - i, SIDE), min(band.owned_rights - j, SIDE)
                    tiles[in_use].taken = _AS_ROWS[(1 << height) - 1] & _AS_COLUMNS[(1 << width) - 1]
                    tiles[in_use].left = left
                    place = places[waiting]
                    place.tile, place.shift = in_use, 0
                    place.at, place.step = band.orders_at + i * band.orders_step + j, band.orders_step
                    if height * width < _TILE_BITS:
                        _move_to_gap(place, SIDE * (height - 1) + width, tiles, wires, first_parent + columns)
                    in_use += place.tile == in_use
                    waiting, tiles_left = waiting + 1, tiles_left - 1
                    if in_use == TILES or not tiles_left:
                        _run(counts, circuit, wires, places[:waiting])
                        in_use = waiting = 0


@subroutine
def _move_to_gap(place: Any, span: int, tiles: Array, wires: Array, end_of_inputs: int) -> None:
    """Shifts a tile's states, which lie in its lowest `span` bits, to the first free bit of an earlier tile
    that has room for them."""
    for earlier in range(place.tile):
        tile = tiles[earlier]
        if not ~tile.taken:
            continue
        shift = lowest_bit(~tile.taken)
        bits = tiles[place.tile].taken << shift
        if shift + span <= _TILE_BITS and not bits & tile.taken:
            for wire in range(TILES * FIRST_INPUT, TILES * end_of_inputs, TILES):
                source, target = np.uint64(wire + place.tile), np.uint64(wire + earlier)
                wires[target] = wires[target] & ~bits | wires[source] << shift & bits
            tile.taken, tile.left = tile.taken | bits, -1
            place.tile, place.shift = earlier, shift
            return


@subroutine
def _set_inputs(wires: Array, inputs: Array, cells: Array, as_tiles: Array) -> None:
    for cell in range(len(cells)):
        wires[inputs[cell]] = as_tiles[cells[cell]]


@subroutine
def _set_parents(wires: Array, parents: Array, columns: int, band: Any, i: int, j: int) -> None:
    """Sets, for the tile at (i, j), the input that says whether each slot has a parent."""
    a, b = _two_rows(parents, band, i, j), _two_rows(parents, band, i + 2, j)
    c, d = _two_rows(parents, band, i + 4, j), _two_rows(parents, band, i + 6, j)
    tile = joined((a, b, c, d))
    for column in range(columns):
        wires[TILES * column] = signs_of(tile << 15 - column)


@subroutine
def _two_rows(parents: Array, band: Any, i: int, j: int) -> Any:
    """Past the band's end, its last row stands in."""
    one, other = min(i, band.lefts - 1), min(i + 1, band.lefts - 1)
    at = band.at + j
    return joined((load(parents, at + one * band.rights), load(parents, at + other * band.rights)))


@inlined
def _run(counts: Array, circuit: Circuit, wires: Array, places: Array) -> None:
    stages, tallies, spare = circuit.stages, circuit.tallies, wires[circuit.spare :]
    set_wires(wires, stages[: tallies[0]], circuit.tape)
    for tally in range(len(counts)):
        own_stages = stages[tallies[tally] : tallies[tally + 1]]
        count_gates(spare, circuit.bits, wires, own_stages, circuit.cases[tally], circuit.tape)
        _read_count(counts[tally], spare, circuit.bits, places)


@subroutine
def _read_count(counts: Array, wires: Array, bits: int, places: Array) -> None:
    """From a wire for each bit to a number for each state. The bits are gathered in bytes first."""
    for place in places:
        total = fitted(bits_of(0), counts)
        for first in range(0, bits, BITS_AT_ONCE):
            byte = bits_of(0)
            for bit in range(BITS_AT_ONCE - 1, -1, -1):
                byte = (
                    byte + byte + bits_of(wires[np.uint64(TILES * (first + bit) + place.tile)] >> place.shift)
                )
            total = total | fitted(byte, counts) << first
        at = place.at
        for row in parts(total):
            store(counts, at, row)
            at += place.step


@borrowing
def _drop_repeats(counts: Array, bands: Array, left: Array, right: Array, images: int) -> None:
    """From the orders that were tried to distinct boards: it multiplies by the mirror images that were left
    out, and divides by the permutations of equal words. All these numbers are whole and below 2²⁴, so floats
    hold them exactly. Past the end of a row, the counts become 0."""
    for tally in range(len(counts)):
        for band in bands:
            repeats = right[band.right : band.right + band.orders_step]
            for i in range(band.owned_lefts):
                row = counts[tally, band.orders_at + i * band.orders_step :]
                own = left[band.left + i]
                for j in range(len(repeats)):
                    row[j] = np.int32(np.float32(row[j]) * np.float32(images) / (own * repeats[j]))
