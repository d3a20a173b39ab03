"""One-hot files, which have a column of 0s and 1s for each cell and mark.

Nothing in such a file says for sure which columns are X's, so they are read only where the caller names them.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from symcount._errors import brief
from symcount._game import start_of
from symcount._rules.arrays import Array
from symcount._rules.text import place
from symcount._sheets.alphabet import UNKNOWN, Alphabet
from symcount._sheets.fields import Column, Faults, most, some_of, token
from symcount._sheets.notation import Notation

_BITS = {0: 0, 1: 1, "false": 0, "true": 1}


class Planes:
    """A *plane* is one player's columns, one for each cell. X's plane comes first."""

    name = "plane"

    def __init__(self, notation: Notation, _: Sequence[Column]) -> None:
        self._notation = notation
        self.alphabet = Alphabet(".XO", ())  # for a column of turns

    def __str__(self) -> str:
        return f"a 0 or 1 for X on each cell, and then for O, by {self._notation.order}"

    def read(self, columns: Sequence[Column]) -> tuple[Array, Faults]:
        order = self._notation.cell_order
        cells = self._notation.game.cells
        bits = np.stack(list(map(_bits, columns)), axis=1)
        xs = bits[:, :cells][:, order]
        os = bits[:, cells:][:, order]
        faults = {}
        for row in np.flatnonzero((xs + os > 1).any(axis=1)).tolist():
            if UNKNOWN in bits[row]:
                faults[row] = f"it has {brief(columns[bits[row].argmax()][row])} where a 0 or a 1 belongs"
            else:
                where = place(int((xs[row] & os[row]).argmax()), start_of(self._notation.game).rules.shape)
                faults[row] = f"both X and O are at {where}"
        return np.ascontiguousarray(xs - os), faults


def has_bits(column: Column) -> bool:
    return most(token(text) in _BITS for text in some_of(column))


def likely_planes(
    names: Sequence[str], columns: Sequence[Column], places: list[int], cells: int
) -> list[int]:
    """X's columns and then O's, from among these columns of 0s and 1s. It is empty if no two planes fit.

    Two planes fit if nine rows in ten are boards. Among those that fit, names such as "x_0" and "o_0" decide,
    and then how often X has at least as many marks as O.
    """
    bits = {at: _bits(columns[at]) for at in places}
    merits = []
    for x_plane, o_plane in _pairs_of_planes(places, cells):
        xs = np.array([bits[at] for at in x_plane])  # [cell, row]
        os = np.array([bits[at] for at in o_plane])
        lead = (xs - os).sum(axis=0)
        is_a_board = (xs + os < 2).all(axis=0) & (abs(lead) < 2)
        if 10 * is_a_board.sum() >= 9 * len(lead):
            named = [
                mark
                for mark, plane in (("x", x_plane), ("o", o_plane))
                if names and mark in re.findall("[a-z]+", names[plane[0]])
            ]
            rows_where_x_began = int((is_a_board & (lead >= 0)).sum())
            merits.append(((len(named), rows_where_x_began), x_plane + o_plane))
    if not merits:
        return []
    _, best = max(merits, key=lambda entry: entry[0])
    return best


def _pairs_of_planes(places: list[int], cells: int) -> Iterator[tuple[list[int], list[int]]]:
    """Of two planes or three, at either end of the columns: one plane after another, or cell by cell."""
    for count in (2, 3):
        size = count * cells
        if size > len(places):
            return
        for run in (places[:size], places[-size:]):
            yield from permutations([run[at : at + cells] for at in range(0, size, cells)], 2)
            yield from permutations([run[at::count] for at in range(count)], 2)


def _bits(column: Column) -> Array:
    codes = {text: _BITS.get(token(text), UNKNOWN) for text in set(column)}
    return np.frombuffer(bytes(map(codes.__getitem__, column)), np.int8)
