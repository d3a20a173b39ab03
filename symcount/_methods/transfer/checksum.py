"""Tests all the rows of another method's answer at once, modulo a random prime.

Let G(x, o) be the sum of x^a·o^b over the line-free boards with a and b marks. A sweep can find its value at
one point with just one residue for each pair of states, where `sweep.py` needs a whole polynomial. The same
value can be worked out from the rows, and the two must agree. With r chosen at random:

- For fills, that value is G(r, 1).
- For games, it is Σ F(t)·r^t, where F(t) counts the line-free boards at ply t. With shared pieces this is
  G(r, r).
- With own pieces, only the boards with a − b = 0 or 1 must count. In G(r·w, r/w), a board is worth
  r^(a+b)·w^(a−b). Over the m-th roots of unity w, the mean of w^j is 1 if m divides j, and otherwise 0. With
  m > cells + 1, the mean of (1 + 1/w)·G(r·w, r/w) therefore keeps just the boards that must count.

A wrong list of rows passes for at most `cells` of the 2^30 values of r, unless the prime divides every error.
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
from symcount._methods.transfer.states import levels_of
from symcount._rules.rules import NO_LINE
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.tasks import Array, Result, stop_if_abandoned
from symcount._views.wording import size_text

# Each checksum draws a new prime of this size. A residue must fit a uint32, and two products of residues plus
# one more residue must fit a uint64.
_PRIME_BITS = 31
_POINTS_AT_ONCE = 16
_PAIRS_AT_ONCE = 1 << 11  # their residues stay in the processor's cache

Points = Sequence[tuple[int, int]]  # values of (x, o)


def agrees(request: Request[Any], rows: Any, job: Job) -> bool:
    start = request.start
    if request.question is FILLS:
        return _fills_agree(start, rows, job)
    if request.question is ODDS:
        rows = _games_from_odds(start, rows)
    return _games_agree(start, rows, job)


def _games_from_odds(start: Start, odds: Sequence[Row]) -> list[Row]:
    moves_by_ply = (choices(start, t, len(start.empty)) for t in range(len(odds) - 1))
    all_sequences = accumulate(moves_by_ply, mul, initial=1)
    return [Row(*(chance * count for chance in row)) for row, count in zip(odds, all_sequences, strict=False)]


def _games_agree(start: Start, rows: Sequence[Row], job: Job) -> bool:
    cells = len(start.empty)
    shared = start.rules.pieces != "own"
    prime, r, roots = _random_field(1 if shared else cells + 2)
    inverses = [roots[-j] for j in range(len(roots))]
    points = [(r * w % prime, r * inverse % prime) for w, inverse in zip(roots, inverses, strict=True)]
    factors = [1] if shared else [1 + inverse for inverse in inverses]
    board = UnitLines(start, [(cell,) for cell in start.empty], start.sides, max(start.most_marks[-1]))
    values = _values("games", board, full=False, points=points, prime=prime, job=job)
    from_sweep = sum(factor * values[point] for factor, point in zip(factors, points, strict=True))

    running = [row[OUTCOMES.index(start.outcome(t, NO_LINE))] for t, row in enumerate(rows)]
    line_free = [count // orders(start, t) for t, count in enumerate(running)]
    from_rows = len(roots) * sum(boards * r**t for t, boards in enumerate(line_free))
    # The checksum covers the line-free boards. All the other figures must follow from those.
    return (from_rows - from_sweep) % prime == 0 and games_from(start, line_free, cells) == list(rows)


def _fills_agree(start: Start, rows: Sequence[FillRow], job: Job) -> bool:
    prime, r, _ = _random_field(1)
    values = partial(_values, full=True, points=[(r, 1), (1, r)], prime=prime, job=job)
    from_sweeps = fill_sums(start, tuple(range(start.rules.cells)), values)
    from_rows = [  # in the order of `fill_sums`
        [row.neither for row in rows],
        [row.neither + row.o_only for row in rows],
        [row.neither + row.x_only for row in rows],
        [sum(row) for row in rows],
    ]
    return all(
        (sum(count * r**xs for xs, count in enumerate(counts)) - sums[r, 1]) % prime == 0
        for counts, sums in zip(from_rows, from_sweeps, strict=True)
    )


def _random_field(order: int) -> tuple[int, int, list[int]]:
    """Returns a random prime, a random residue other than 0 and 1, and all the roots of w^order = 1 modulo
    that prime. The roots are listed as 1, w, w², ..., so root -j is the inverse of root j."""
    while True:
        near = secrets.randbits(_PRIME_BITS - 1) | 1 << (_PRIME_BITS - 1)
        prime = near // order * order + 1  # the roots exist only if the order divides prime - 1
        if prime.bit_length() == _PRIME_BITS and all(prime % factor for factor in range(2, isqrt(prime) + 1)):
            r, other = (2 + secrets.randbelow(prime - 2) for _ in range(2))
            roots = [pow(other, (prime - 1) // order * j, prime) for j in range(order)]
            if len(set(roots)) == order:
                return prime, r, roots


def _values(name: str, board: UnitLines, full: bool, points: Points, prime: int, job: Job) -> Sums:
    """G at each point. To exchange the players turns a point round, just as it does a total of marks, so the
    pieces add up in the same way."""
    evaluate = partial(_evaluate, points=points, prime=prime, memory=job.task_memory)
    return add_up_pieces(f"checksum-{prime}-{points[0][0]}-{name}", board, full, points, evaluate, job.run)


def _evaluate(piece: LinePiece, points: Points, prime: int, memory: int) -> Result:
    levels = _edges(piece, memory)
    values = []
    for low in range(0, len(points), _POINTS_AT_ONCE):
        x, o = np.array(points[low : low + _POINTS_AT_ONCE], np.uint64).T
        after = np.ones((2, len(x)), np.uint32)  # [pair, point]: the value of the pair's completions
        for edges in reversed(levels):
            stop_if_abandoned()
            after[0] = 0  # the dead end
            here = np.empty((edges.shape[1] + 1, len(x)), np.uint32)
            for first in range(0, edges.shape[1], _PAIRS_AT_ONCE):
                if_first, if_second, if_empty = after.take(edges[:, first : first + _PAIRS_AT_ONCE], axis=0)
                sums = if_first * x + if_second * o + if_empty
                here[first + 1 : first + 1 + len(sums)] = sums - sums // prime * prime  # faster than %
            after = here
        values += after[1].tolist()
    a, b = piece.given
    return Result([value * x**a * o**b % prime for value, (x, o) in zip(values, points, strict=True)])


def _edges(piece: LinePiece, memory: int) -> list[Array]:
    """For each unit, `edges[who takes it, pair - 1]` is the next pair of states. The takers are the first
    player, the second and nobody. Pairs are numbered from 1, and 0 is the dead end, where a line is complete.
    """
    levels = []
    bytes_so_far = 0
    a = b = np.zeros(1, np.int64)  # the two states of each pair
    for first, second in zip(*(levels_of(lines, list(piece.sizes)) for lines in piece.lines), strict=True):
        bytes_so_far += EDGE_BYTES * len(a)
        if bytes_so_far + WIDEST_BYTES * len(a) > memory or 3 * len(a) >= 1 << 31:
            cause = f"the checksum outgrew the {size_text(memory)} that there is room for"
            raise TooLargeError(NoRoom(cause))
        first_skips = np.array(first.skip)[a] * second.next_states
        first_takes = np.array(first.take).clip(-1)[a] * second.next_states  # DEAD_END could overflow here
        second_skips = np.array(second.skip)[b]
        second_takes = np.array(second.take)[b]
        if_empty = np.full_like(a, -1) if piece.full else first_skips + second_skips
        # Codes as in `sweep.py`. Every dead end becomes -1, and the -1 in front makes sure that it is pair 0.
        codes = np.concatenate([[-1], first_takes + second_skips, first_skips + second_takes, if_empty])
        pairs, numbers = np.unique(codes.clip(-1), return_inverse=True)
        levels.append(numbers[1:].reshape(3, -1).astype(np.int32))
        a, b = np.divmod(pairs[1:], second.next_states)
    return levels
