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
from symcount._sheets.forms import UNKNOWN, Alphabet, Column, Faults, Notation, token

BITS = {0: 0, 1: 1, "false": 0, "true": 1}


class Planes:
    name = "plane"

    def __init__(self, notation: Notation, _: Sequence[Column]) -> None:
        self._notation, self.alphabet = notation, Alphabet(".XO", ())  # for a column of turns

    def __str__(self) -> str:
        return f"a 0 or 1 for X on each cell, and then for O, by {self._notation.order}"

    def read(self, columns: Sequence[Column]) -> tuple[Array, Faults]:
        """A board for each row, which means nothing where the row has a fault."""
        places, cells, faults = self._notation.places, self._notation.game.cells, {}
        bits = np.stack(list(map(_bits, columns)), axis=1)
        xs, os = bits[:, :cells][:, places], bits[:, cells:][:, places]
        for row in np.flatnonzero((xs + os > 1).any(axis=1)).tolist():
            if UNKNOWN in bits[row]:
                faults[row] = f"it has {brief(columns[bits[row].argmax()][row])} where a 0 or a 1 belongs"
            else:
                where = place(int((xs[row] & os[row]).argmax()), start_of(self._notation.game).rules.shape)
                faults[row] = f"both X and O are at {where}"
        return np.ascontiguousarray(xs - os), faults


def likely_planes(
    names: Sequence[str], columns: Sequence[Column], places: list[int], cells: int
) -> list[int]:
    """X's columns and then O's, among these of 0s and 1s, if the counts of marks suggest any."""
    bits = {at: _bits(columns[at]) for at in places}

    def merit(pair: tuple[list[int], list[int]]) -> tuple[int, int]:
        xs, os = (np.array([bits[at] for at in plane]) for plane in pair)
        lead = (xs - os).sum(axis=0)
        is_a_board = (xs + os < 2).all(axis=0) & (abs(lead) < 2)
        named = (
            bool(names) and mark in re.findall("[a-z]+", names[plane[0]])
            for mark, plane in zip("xo", pair, strict=True)
        )
        if 10 * is_a_board.sum() < 9 * len(lead):
            return -1, 0
        return sum(named), int((is_a_board & (lead >= 0)).sum())

    best = max(_pairs_of_planes(places, cells), key=merit)
    return [*best[0], *best[1]] if merit(best)[0] >= 0 else []


def _pairs_of_planes(places: list[int], cells: int) -> Iterator[tuple[list[int], list[int]]]:
    """Of two planes or three, at either end of the columns: one plane after another, or cell by cell."""
    for count in (2, 3):
        size = count * cells
        for run in (places[:size], places[-size:]) if size <= len(places) else ():
            yield from permutations([run[at : at + cells] for at in range(0, size, cells)], 2)
            yield from permutations([run[at::count] for at in range(count)], 2)


def _bits(column: Column) -> Array:
    codes = {text: BITS.get(token(text), UNKNOWN) for text in set(column)}
    return np.frombuffer(bytes(map(codes.__getitem__, column)), np.int8)
