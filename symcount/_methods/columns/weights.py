"""The number that a state holds, for games and for odds, and how many digits it needs."""

from itertools import accumulate
from math import lcm
from operator import mul
from typing import NamedTuple

from symcount._methods.columns.census import interleavings
from symcount._methods.columns.words import WordBoard


class Weights(NamedTuple):
    """A state's *number* is the sum of its parents' numbers, times a factor.

    For games the factor is 1, and the number is the ways to the state. For odds the factor shares the
    state's chance among its open columns, so the number is what each of its children gets.
    """

    factors: list[list[int]]  # [ply][open columns]
    bounds: list[int]  # [ply]: no state's number is larger

    @property
    def digit_bits(self) -> int:
        """The sum of a digit from each parent, times a factor and with a carry, still fits a uint64."""
        most_parents = len(self.factors[0]) - 1
        return 64 - (most_parents * max(map(max, self.factors))).bit_length()

    @property
    def digits(self) -> list[int]:
        """The most that a number can need at each ply."""
        return [-(-bound.bit_length() // self.digit_bits) for bound in self.bounds]


def sequences(board: WordBoard) -> Weights:
    """For games: the ways to a state. They are at most the ways to fill equal columns in any turns."""
    plies = range(board.depth + 1)
    return Weights(
        [[1] * (board.width + 1) for _ in plies], [interleavings(ply, board.width) for ply in plies]
    )


def chances(board: WordBoard) -> Weights:
    """For odds: the chance that play reaches a state and then makes a given move. It is kept as the numerator
    of a fraction, whose denominator is the ply's bound."""
    scales = [lcm(*_open_columns(board, ply)) for ply in range(board.depth + 1)]
    factors = [[scale // max(moves, 1) for moves in range(board.width + 1)] for scale in scales]
    return Weights(factors, list(accumulate(scales, mul)))


def _open_columns(board: WordBoard, ply: int) -> range:
    """How many columns can be open at this ply, unless the board is full."""
    rooms = sorted(board.height - len(base) for base in board.bases)
    most_full = sum(moves <= ply for moves in accumulate(rooms))
    return range(max(board.width - most_full, 1), min(board.open_columns, sum(rooms) - ply) + 1)
