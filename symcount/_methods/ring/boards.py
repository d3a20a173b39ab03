"""From traces, which count forced cells, to counts of boards by the marks of each player.

A cell that is not forced may be empty or hold either mark. So with n cells in the ring, the monomial xⁱyʲ of
a trace stands for the fillings xⁱyʲ(1 + x + y)ⁿ⁻ⁱ⁻ʲ. That map is linear, so the traces of a whole task are
weighed and added first, and expanded just once.

The numbers have three digits in base 2³², each in an int64. The last digit may wrap, so this is arithmetic
modulo 2¹²⁸. It is exact, since no result is negative or reaches 3·3⁶⁴ < 2¹⁰⁴.
"""

import numpy as np

from symcount._runtime.tasks import Array

_DIGITS = 3
_DIGIT_BITS = 32
_BASE = 1 << _DIGIT_BITS


class Boards:
    """A sum over patterns on the hub, of the boards on which neither player has more than `most_marks`."""

    def __init__(self, ring_cells: int, most_marks: int) -> None:
        self._side = most_marks + 1
        self._ring_cells = ring_cells
        # [forced cells in the ring, digit, power of x, power of y]. The powers include the hub's marks.
        self._sums = np.zeros((2 * most_marks + 1, _DIGITS, self._side, self._side), np.int64)

    def add(self, traces: Array, hub_marks: Array, weights: Array) -> None:
        """Each array has an entry for each row of `Hubs`. All the weights come to at most 3·3¹⁶ < 2²⁷, so a
        weighed sum of digits fits 64 bits."""
        for a, b in np.unique(hub_marks, axis=0):
            rows = (hub_marks == (a, b)).all(axis=1)
            alike = traces[rows, : self._side - a, : self._side - b]
            xs, ys = np.indices(alike.shape[1:])
            for digit, digits in enumerate([alike & (_BASE - 1), alike >> _DIGIT_BITS]):
                self._sums[xs + ys, digit, xs + a, ys + b] += np.einsum("i,ixy", weights[rows], digits)

    def counts(self) -> Array:
        """[first player's marks, second's], as Python's ints. It is Horner's rule in 1 + x + y."""
        total = np.zeros_like(self._sums[0])
        for forced in range(self._ring_cells + 1):
            before = total.copy()
            total[:, 1:] += before[:, :-1]
            total[:, :, 1:] += before[:, :, :-1]
            if forced < len(self._sums):
                total += self._sums[forced]
            for digit in range(_DIGITS - 1):
                total[digit + 1] += total[digit] >> _DIGIT_BITS
                total[digit] &= _BASE - 1
        low, middle, high = total.astype(object)
        return np.asarray(low + _BASE * (middle + _BASE * high))
