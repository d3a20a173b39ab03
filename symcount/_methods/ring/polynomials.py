"""Sparse polynomials in x and y, for several patterns on the hub at once. `blocks.py` defines their places.

A coefficient is a *row*, which is a vector with a lane for each pattern. A polynomial takes three forms:

    Scratch   It is summed here. There is a row for every place, and a note of those that were added to.
    Lists     The place and the row of each monomial that is not 0 in every lane. This suits a product of
              up to two blocks, which has about five monomials.
    Runs      For each power of x, the rows from its least power of y to its greatest. This suits a half of
              the ring, which has about fifty monomials, with few gaps between them.

Indexes are unsigned in the inner loops, since Numba would otherwise test each one for being negative.
"""

from typing import Any, NamedTuple

import numpy as np

from symcount._methods.ring.blocks import STRIDE
from symcount._runtime.kernels import highest_bit, inlined, lowest_bit, subroutine
from symcount._runtime.tasks import Array
from symcount._runtime.vectors import aligned, bits_in_any_lane, fitted, loader, nonzero_lanes, store

LANES = 16  # of 32 bits each, so that a row fills a cache line, and a register of AVX-512

_HALF_POWERS = 25  # of x or of y, in a half of the ring
_TILE = 3  # rows. `add_product` then just fits the sixteen registers of AVX2

_load_row = loader(LANES)
_load_notes = loader(32)  # enough for every power of y


class Scratch(NamedTuple):
    """It is all 0 between one polynomial and the next."""

    rows: Array  # [place]
    is_touched: Array  # [place]


class Lists(NamedTuple):
    begins: Array  # [polynomial]: its first monomial. It ends where the next polynomial begins
    places: Array  # [monomial]
    rows: Array  # [monomial]


class Runs(NamedTuple):
    """Each run is padded with zeros to whole *tiles* of three rows."""

    sizes: Array  # [polynomial]: its runs, its tiles, and a bound on the magnitude of its coefficients
    runs: Array  # [polynomial, run]: its first tile, and its length in rows
    places: Array  # [polynomial, tile]: of its first row
    rows: Array  # [polynomial, tile, row in the tile]


def new_scratch() -> Scratch:
    places = _HALF_POWERS * STRIDE
    return Scratch(aligned(np.int32, places, LANES), np.zeros(places, np.uint8))


def new_lists(polynomials: int, most_degree: int) -> Lists:
    monomials = polynomials * (most_degree + 1) * (most_degree + 2) // 2
    return Lists(
        begins=np.zeros(polynomials + 1, np.uint32),
        places=np.zeros(monomials, np.uint32),
        rows=aligned(np.int32, monomials, LANES),
    )


def new_runs(polynomials: int) -> Runs:
    tiles = sum(len(range(0, length, _TILE)) for length in range(_HALF_POWERS + 1))
    return Runs(
        sizes=np.zeros((polynomials, 3), np.int64),
        runs=np.zeros((polynomials, _HALF_POWERS, 2), np.int64),
        places=np.zeros((polynomials, tiles), np.int64),
        rows=aligned(np.int32, polynomials, tiles, _TILE, LANES),
    )


@inlined
def row_of(rows: Array, i: int) -> Any:
    return _load_row(rows, LANES * np.int64(i))  # type: ignore[arg-type]


@inlined
def set_row(rows: Array, i: int, row: Any) -> None:
    store(rows, LANES * np.int64(i), row)


@inlined
def take_row(rows: Array, i: int) -> Any:
    """It leaves zeros behind."""
    row = row_of(rows, i)
    set_row(rows, i, row & 0)
    return row


@inlined
def add_multiple(lists: Lists, index: int, shift: int, factor: Any, scratch: Scratch) -> None:
    """Adds one of the polynomials, times the monomial whose place is `shift`, times the row `factor`."""
    for i in range(lists.begins[np.uint64(index)], lists.begins[np.uint64(index + 1)]):
        place = lists.places[i] + shift
        set_row(scratch.rows, place, row_of(scratch.rows, place) + row_of(lists.rows, i) * factor)
        scratch.is_touched[place] = 1


@inlined
def _take_touched(scratch: Scratch, xs: int) -> int:
    """A bit for each power of y that was touched along with this power of x."""
    notes = _load_notes(scratch.is_touched, STRIDE * xs)
    store(scratch.is_touched, STRIDE * xs, notes & 0)
    return nonzero_lanes(notes)  # type: ignore[no-any-return]


@inlined
def take_as_list(scratch: Scratch, degree: int, most: int, out: Lists, index: int) -> None:
    """Moves a polynomial of at most this degree out of `scratch`. Monomials above `most` are dropped."""
    count: Any = np.int64(out.begins[index])
    for xs in range(degree + 1):
        touched = _take_touched(scratch, xs)
        while touched:
            ys = lowest_bit(touched)
            touched &= touched - 1
            row = take_row(scratch.rows, STRIDE * xs + ys)
            set_row(out.rows, count, row)
            out.places[np.uint64(count)] = STRIDE * xs + ys
            count += (xs + ys <= most) & (nonzero_lanes(row) != 0)  # a branch here would be hard to predict
    out.begins[index + 1] = count


@inlined
def take_as_runs(scratch: Scratch, most: int, out: Runs, index: int) -> None:
    """Moves a half of the ring out of `scratch`. Monomials of a degree above `most` may be dropped."""
    places, rows = out.places[index], out.rows[index]
    runs = tiles = 0
    magnitudes = row_of(rows, 0) & 0
    for xs in range(_HALF_POWERS):
        touched = _take_touched(scratch, xs)
        if not touched:
            continue
        least_ys, most_ys = lowest_bit(touched), highest_bit(touched)
        first_tile = tiles
        for place in range(STRIDE * xs + least_ys, STRIDE * xs + most_ys + 1, _TILE):
            places[np.uint64(tiles)] = place
            for i in range(_TILE):
                row = take_row(scratch.rows, place + i)
                set_row(rows, _TILE * tiles + i, row)
                magnitudes = magnitudes | (row ^ (row >> 31))  # 1 too small where the row is negative
            tiles += 1
        length = min(most_ys, most - xs) - least_ys + 1
        if length > 0:
            out.runs[index, runs, 0], out.runs[index, runs, 1] = first_tile, length
            runs += 1
        else:
            tiles = first_tile
    sizes = out.sizes[index]
    sizes[0], sizes[1], sizes[2] = runs, tiles, bits_in_any_lane(magnitudes) + 1


@inlined
def product_bound(halves: Runs, one: int, other: int) -> float:
    """No coefficient of the product has a greater magnitude. It is a float, so that it cannot wrap."""
    most_summands = _TILE * min(halves.sizes[one, 1], halves.sizes[other, 1])
    return float(most_summands) * halves.sizes[one, 2] * halves.sizes[other, 2]  # type: ignore[no-any-return]


@subroutine
def add_product(halves: Runs, one: int, other: int, out: Array) -> None:
    """Adds the product of two of the polynomials to out[place], in lanes as wide as those of `out`.

    This is the inner kernel. A processor can multiply twice as often as it can store, so a tile (a, b, c)
    of one polynomial slides along a run of the other, and each sum stays in a register until it has all
    three of its products:

        run          f0     f1     f2
        out[place]   a·f0   a·f1   a·f2
                            b·f0   b·f1   b·f2
                                   c·f0   c·f1   c·f2

    The loop over the runs is outermost, so that the inner loop keeps its length and its end is predicted.
    """
    places, rows, other_rows = halves.places[one], halves.rows[one], halves.rows[other]
    tiles = halves.sizes[one, 1]
    for run in range(halves.sizes[other, 0]):
        first_tile, length = halves.runs[other, run, 0], halves.runs[other, run, 1]
        shift = halves.places[other, first_tile]
        for tile in range(tiles):
            a = fitted(row_of(rows, _TILE * tile), out)
            b = fitted(row_of(rows, _TILE * tile + 1), out)
            c = fitted(row_of(rows, _TILE * tile + 2), out)
            place = places[tile] + shift
            here, following = row_of(out, place), row_of(out, place + 1)
            for i in range(length):
                factor = fitted(row_of(other_rows, _TILE * first_tile + i), out)
                set_row(out, place + i, here + a * factor)
                here, following = following + b * factor, row_of(out, place + i + 2) + c * factor
            set_row(out, place + length, here)
            set_row(out, place + length + 1, following)
