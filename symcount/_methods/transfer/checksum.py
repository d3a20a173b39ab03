"""A checksum of all the rows, modulo a random prime, for boards whose polynomials are too large.

Let G(x, o) be the sum of x^a·o^b over the line-free boards with a and b marks. A sweep finds its value at
any point with one residue for each state. For fills, G(r, 1) is the checksum of the rows.

Games need only the boards with a − b = 0 or 1. The mean of (1 + 1/w)·G(r·w, r/w) over the m-th roots of
unity w keeps just those, when m > cells + 1. That leaves Σ F(t)·r^t, where F(t) counts the line-free
boards at ply t. With shared pieces, G(r, r) is that sum. A wrong list passes
for at most `cells` of the 2^30 values of r, unless the prime divides every error.
"""

import secrets
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from math import isqrt
from operator import mul
from typing import Any

import numpy as np

from symcount._arithmetic.line_free import choices, games_from, orders
from symcount._contract.requests import FILLS, ODDS, Request
from symcount._contract.rows import OUTCOMES, FillRow, Row
from symcount._errors import NoRoom, TooLargeError
from symcount._methods.transfer.counts import Sums, add_up_pieces, fill_sums
from symcount._methods.transfer.forecast import EDGE_BYTES, WIDEST_BYTES
from symcount._methods.transfer.pieces import LinePiece, UnitLines
from symcount._methods.transfer.sweep import Totals, steps
from symcount._rules.rules import NO_LINE
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.tasks import Array, Result, stop_if_abandoned
from symcount._views.wording import size_text

_PRIME_BITS = 31  # so that two products and a residue add up within 64 bits
_POINTS_AT_ONCE = 16
_STATES_AT_ONCE = 1 << 11  # their residues stay in the processor's cache


def agrees(request: Request[Any], rows: Any, job: Job) -> bool:
    start = request.start
    if request.question is FILLS:
        return _fills_agree(start, rows, job)
    if request.question is ODDS:
        all_games = accumulate(
            (choices(start, t, len(start.empty)) for t in range(len(rows))), mul, initial=1
        )
        rows = [Row(*(chance * games for chance in row)) for row, games in zip(rows, all_games, strict=False)]
    return _games_agree(start, rows, job)


def _games_agree(start: Start, rows: Sequence[Row], job: Job) -> bool:
    cells, shared = len(start.empty), start.rules.pieces != "own"
    prime, r, roots = _random_field(1 if shared else cells + 2)
    points = [(r * roots[j] % prime, r * roots[-j] % prime) for j in range(len(roots))]
    board = UnitLines(start, [(cell,) for cell in start.empty], start.sides, max(start.most_marks[-1]))
    values = _values("games", board, False, points, prime, job)
    expected = sum((1 + (0 if shared else roots[-j])) * values[point] for j, point in enumerate(points))

    running = [row[OUTCOMES.index(start.outcome(t, NO_LINE))] for t, row in enumerate(rows)]
    line_free = [count // orders(start, t) for t, count in enumerate(running)]
    found = sum(boards * r**t for t, boards in enumerate(line_free))
    return (found * len(roots) - expected) % prime == 0 and games_from(start, line_free, cells) == list(rows)


def _fills_agree(start: Start, rows: Sequence[FillRow], job: Job) -> bool:
    prime, r, _ = _random_field(1)
    values = partial(_values, full=True, points=[(r, 1), (1, r)], prime=prime, job=job)
    expected = fill_sums(start, tuple(range(start.rules.cells)), values)
    found = zip(
        *((row.neither, row.neither + row.o_only, row.neither + row.x_only, sum(row)) for row in rows),
        strict=True,
    )
    return all(
        (sum(count * r**xs for xs, count in enumerate(counts)) - sums[r, 1]) % prime == 0
        for counts, sums in zip(found, expected, strict=True)
    )


def _random_field(order: int) -> tuple[int, int, list[int]]:
    """A prime, a residue other than 0 and 1, and the `order` roots of unity, as the powers of one of them."""
    while True:
        prime = (secrets.randbits(_PRIME_BITS - 1) | 1 << _PRIME_BITS - 1) // order * order + 1
        if prime.bit_length() == _PRIME_BITS and all(prime % factor for factor in range(2, isqrt(prime) + 1)):
            r, other = (2 + secrets.randbelow(prime - 2) for _ in range(2))
            roots = [pow(other, (prime - 1) // order * j, prime) for j in range(order)]
            if len(set(roots)) == order:
                return prime, r, roots


def _values(name: str, board: UnitLines, full: bool, points: Totals, prime: int, job: Job) -> Sums:
    evaluate = partial(_evaluate, points=points, prime=prime, memory=job.task_memory)
    return add_up_pieces(f"checksum-{prime}-{points[0][0]}-{name}", board, full, points, evaluate, job.run)


def _evaluate(piece: LinePiece, points: Totals, prime: int, memory: int) -> Result:
    levels, values = _edges(piece, memory), []
    for low in range(0, len(points), _POINTS_AT_ONCE):
        x, o = np.array(points[low : low + _POINTS_AT_ONCE], np.uint64).T
        after = np.ones((2, len(x)), np.uint32)
        for edges in reversed(levels):
            stop_if_abandoned()
            after[0] = 0
            here = np.empty((edges.shape[1] + 1, len(x)), np.uint32)
            for first in range(0, edges.shape[1], _STATES_AT_ONCE):
                if_first, if_second, if_empty = after.take(edges[:, first : first + _STATES_AT_ONCE], axis=0)
                sums = if_first * x + if_second * o + if_empty
                here[first + 1 : first + 1 + len(sums)] = sums - sums // prime * prime  # faster than %
            after = here
        values += after[1].tolist()
    a, b = piece.given
    return Result([value * x**a * o**b % prime for value, (x, o) in zip(values, points, strict=True)])


def _edges(piece: LinePiece, memory: int) -> list[Array]:
    """For each level, where each pair of states goes: [first, second or nobody, pair]. Pair 0 is lost."""
    levels, spent = [], 0
    a = b = np.zeros(1, np.int64)
    for one, other in zip(*(steps(own, list(piece.sizes)) for own in piece.lines), strict=True):
        spent += EDGE_BYTES * len(a)
        if spent + WIDEST_BYTES * len(a) > memory or 3 * len(a) >= 1 << 31:
            raise TooLargeError(
                NoRoom(f"the checksum outgrew the {size_text(memory)} that there is room for")
            )
        skip, take = (np.array(states).clip(-1)[a] * other.following for states in (one.skip, one.take))
        other_skip, other_take = (np.array(states)[b] for states in (other.skip, other.take))
        if_empty = np.full_like(a, -1) if piece.full else skip + other_skip
        codes = np.concatenate([[-1], take + other_skip, skip + other_take, if_empty]).clip(-1)
        pairs, numbers = np.unique(codes, return_inverse=True)
        levels.append(numbers[1:].reshape(3, -1).astype(np.int32))
        a, b = np.divmod(pairs[1:], other.following)
    return levels
