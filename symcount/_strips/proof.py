"""From a transfer matrix to its rational function.

A polynomial in t is held as its value at t = 2^bits, so that multiplying by a power of t is a shift.
That is Kronecker substitution. The coefficients can be read back if each is less than 2^(bits - 1) in size.
Where the X's are not counted, `bits` is 0 and t is 1.
"""

from itertools import accumulate, chain, repeat

import numpy as np
from numpy.typing import NDArray
from sympy import prevprime

from symcount._errors import self_check
from symcount._runtime.tasks import stop_if_abandoned
from symcount._strips import Matrix, Strip

Polynomial = list[list[int]]  # [power of z][power of t]

Residues = NDArray[np.int64]  # of 31 bits, so that a product fits


def rational_function(matrix: Matrix, strip: Strip) -> tuple[Polynomial, Polynomial]:
    """The numerator and the denominator. They are in lowest terms, as no shorter recurrence holds even
    modulo a prime."""
    bits = len(matrix) // 2 + 8 if strip.by_marks else 0
    while True:
        denominator = [_unpacked(value, bits) for value in guess_denominator(matrix, 1 << bits)]
        if (numerator := _numerator(denominator, matrix, strip)) is not None:
            return numerator, denominator
        # Try more bits, up to what a divisor of det(1 - zM) can need.
        self_check(
            0 < bits <= (strip.width + 1) * len(matrix), "the guessed recurrence holds for every length"
        )
        bits *= 2


def _numerator(denominator: Polynomial, matrix: Matrix, strip: Strip) -> Polynomial | None:
    """The denominator times the series, by Horner's rule, or None if that is no polynomial."""
    order = len(denominator) - 1
    states = len(matrix)
    # A bound on every coefficient: the sum of the denominator's, times the fills of the longest strip.
    largest = sum(abs(c) for row in denominator for c in row) << strip.width * (order + states)
    bits = largest.bit_length() + 1 if strip.by_marks else 0
    constants = (sum(c << bits * xs for xs, c in enumerate(row)) for row in denominator)

    # After step n, `vector` is the sum of Q[i]·Mⁿ⁻ⁱ·1 over i <= n, where Q is the denominator. So its entry
    # for the start is the coefficient of zⁿ in the product.
    numerator = []
    vector = [0] * states
    for n, constant in enumerate(chain(constants, repeat(0, states - 1))):
        stop_if_abandoned()
        if bits:
            vector = [sum([vector[to] << bits * xs for to, xs in moves], constant) for moves in matrix]
        else:
            vector = [sum([vector[to] for to, _ in moves], constant) for moves in matrix]
        if n < order:
            numerator.append(_unpacked(vector[0], bits))
        elif vector[0]:
            return None
        elif not any(vector):
            break
    return numerator


def _unpacked(value: int, bits: int) -> list[int]:
    """The coefficients, which may be negative, of the polynomial that has this value at t = 2^bits."""
    if not bits:
        return [value]
    coefficients = []
    half = 1 << bits - 1
    while value:
        value, digit = divmod(value + half, 2 * half)
        coefficients.append(digit - half)
    return coefficients


def guess_denominator(matrix: Matrix, t: int) -> list[int]:
    """The shortest Q with Q[0] = 1 such that the sum of Q[i]·a(n - i) is 0 from n = len(Q) - 1 on.

    It is found by Berlekamp-Massey modulo one prime after another, until a new prime changes nothing.
    The Chinese remainder theorem joins the residues.
    """
    walks = _Walks(matrix)
    known: list[int] = []
    modulus = 1
    prime = 1 << 31
    while True:
        prime = int(prevprime(prime))
        residues = _shortest_recurrence(walks.terms(t, prime), prime)
        if len(residues) < len(known):  # the terms happen to be simpler modulo this prime
            continue
        if len(residues) > len(known):
            known = [0] * len(residues)
            modulus = 1
        inverse = pow(modulus, -1, prime)
        half = prime // 2
        # The multiples of `modulus` that make each coefficient agree with this prime too. They are taken
        # nearest to 0, since a coefficient may be negative.
        steps = [
            ((r - q % prime) * inverse + half) % prime - half for r, q in zip(residues, known, strict=True)
        ]
        if not any(steps):
            return known
        known = [q + step * modulus for q, step in zip(known, steps, strict=True)]
        modulus *= prime


class _Walks:
    """Counts the walks from the start, modulo a prime."""

    def __init__(self, matrix: Matrix) -> None:
        # `reduceat` cannot sum an empty row, so each gets a move to one more state, which has no walks.
        rows = [[*moves, (len(matrix), 0)] for moves in [*matrix, []]]
        self._targets, self._xs = np.array([move for row in rows for move in row]).T.copy()
        self._starts = np.array([0, *accumulate(map(len, rows[:-1]))])

    def terms(self, t: int, prime: int) -> Residues:
        """Twice as many as there are states, which settles any recurrence that so many can have."""
        states = len(self._starts) - 1
        weights = np.array([pow(t, xs, prime) for xs in range(int(self._xs.max()) + 1)])[self._xs]
        vector = np.array([1] * states + [0], np.int64)
        terms = np.empty(2 * states, np.int64)
        for n in range(2 * states):
            stop_if_abandoned()
            terms[n] = vector[0]
            reached = vector[self._targets]
            vector = np.add.reduceat(reached if t == 1 else reached * weights % prime, self._starts) % prime
        return terms


def _shortest_recurrence(terms: Residues, prime: int) -> list[int]:
    """The Berlekamp-Massey algorithm. `best` is the shortest recurrence for the terms so far."""
    count = len(terms)
    backwards = terms[::-1]
    best = np.zeros(count + 1, np.int64)
    best[0] = 1
    length = 0
    # The recurrence before the length last grew. It failed at term `failed_at`, with the error 1 / `scale`.
    outgrown = best[:1].copy()
    failed_at = -1
    scale = 1
    for n in range(count):
        latest = backwards[count - 1 - n : count - n + length]
        if not (error := int((best[: length + 1] * latest % prime).sum()) % prime):
            continue
        before = best[: length + 1].copy()
        part = best[n - failed_at : n - failed_at + len(outgrown)]
        part[:] = (part - error * scale % prime * outgrown) % prime
        if 2 * length <= n:
            length = n + 1 - length
            outgrown = before
            failed_at = n
            scale = pow(error, -1, prime)
    return [int(residue) for residue in best[: length + 1]]
