"""The trace of the ring, for several patterns on the hub at once.

Each number is a *row* of three vectors, with a lane for each pattern:

    | 8 patterns | 8 more | 8 more |        for line-free boards alone
    | 8 patterns | their ε₁ | their ε₂ |    with `lone_lines`; any product of two ε's is 0

A polynomial is divided by the fewest marks of its span, and holds a row for each term, in order of degree:

    1 | x y | xx xy yy | ...

Why no lane is too narrow. Up to its sign, an entry counts fillings, with a weight of at most 3 for each line
that is forced at the two ends, or 3. With n cells to fill there are at most m(n), the largest coefficient
of (1 + x + y)^n. Sums may wrap on the way.
- After two blocks, 12·m(16) < 2^25.
- With two or more lines forced at joints 0 and 3, a half is at most 6·m(20) < 2^30, and the two joined are
  at most 6·m(40) < 2^61.
- With fewer, 3·m(24) < 2^35. Those halves get 64 bits, and are joined as two digits of 18.
- Each joined product is cut at 36 bits, and fewer than 2^14 parts are added for one total.
"""

from typing import Any, NamedTuple

import numpy as np

from symcount._methods.ring.blocks import DIGITS, HALVES, STATES, Ring
from symcount._runtime.kernels import borrowing, inlined, subroutine
from symcount._runtime.tasks import Array
from symcount._runtime.vectors import LANES, aligned, fitted, load, store

ROW = 3 * LANES

_HALF, _RING = 24, 48  # cells
_DIGIT, _PLACES, _CUT = 18, 5, 25
_FORCED = np.count_nonzero(DIGITS, axis=1)

_Row = tuple[Any, Any, Any]


class _Matrices(NamedTuple):
    """[block], as in `Block`, but with a row of `ways` for each term, and only those that have some."""

    terms_from: Array
    terms: Array
    ways: Array
    products: Array  # [term of a polynomial, term]: where their product's row begins


class _Wanted(NamedTuple):
    most: int  # marks in all
    least_lead: int  # of the first player
    most_lead: int
    lone_lines: bool


class Tracer:
    """It holds the working space of one thread."""

    def __init__(self, ring: Ring, lone_lines: bool) -> None:
        self._ring, self._lone_lines = ring, lone_lines
        self.patterns = LANES if lone_lines else ROW
        most_terms = max(len(block.terms) for block in ring.blocks)
        degree, ys = np.tril_indices(_HALF + 1)
        both = degree[:, None] + degree
        self._matrices = _Matrices(
            np.zeros((6, STATES + 1), np.int64),
            np.zeros((6, most_terms, 3), np.int32),
            aligned(np.int32, 6, most_terms, ROW),
            (ROW * (both * (both + 1) // 2 + ys[:, None] + ys)).astype(np.uint16),
        )
        self._products = aligned(np.int32, 2, 3, STATES, int(np.sum(degree <= 16)), ROW)
        self._products[:, 0, :, 0, : self.patterns] = 1
        self._halves, self._wide = aligned(np.int32, 2, 2, len(ys), ROW), aligned(np.int64, len(ys), ROW)
        self._sums = aligned(np.int64, _PLACES, _RING + 1, _RING + 1, ROW)

    def trace(self, open_spokes: Array, most: int, least_lead: int, most_lead: int) -> None:
        """For open_spokes[pattern, block]: the fillings with at most `most` marks, and such a lead."""
        lone_lines, matrices = self._lone_lines, self._matrices
        spokes = np.resize(open_spokes, (self.patterns, 6)).T[HALVES]
        for i, block in enumerate(self._ring.blocks):
            complete = block.halves[:, None] & spokes[i]
            weights = np.hstack([complete == 0, *(block.lone_spoke[:, complete] if lone_lines else ())])
            joint = (
                block.joint.repeat(LANES, axis=1) if lone_lines else block.joint[:, :1].repeat(ROW, axis=1)
            )
            _live_terms(*block[:4], weights.astype(np.int32), joint, lone_lines, matrices, i)
        self._sums[:] = 0
        wanted = _Wanted(int(most), int(least_lead), int(most_lead), lone_lines)
        _trace(matrices, self._ring.spans, self._products, self._halves, self._wide, wanted, self._sums)

    def weighed(self, lanes: Array, marks: Array, weights: Array) -> Array:
        """[total]: the sum, over i, of weights[i] x the fillings in lanes[i] that have marks[i, total]."""
        xs, ys = marks.clip(0).transpose(2, 0, 1)
        digits = self._sums[:, xs, ys, lanes[:, None]] * (marks >= 0).all(axis=2)
        low, high = (np.asarray(weights @ part, object) for part in np.divmod(digits, 1 << _CUT)[::-1])
        return np.asarray(
            np.array([1 << _DIGIT * i for i in range(_PLACES)], object) @ (low + (high << _CUT))
        )


@inlined
def _row(rows: Array, at: int, like: Array) -> _Row:
    a, b, c = load(rows, at), load(rows, at + LANES), load(rows, at + 2 * LANES)
    return fitted(a, like), fitted(b, like), fitted(c, like)


@inlined
def _zeros(like: Array) -> _Row:
    zeros = load(like, 0) & 0
    return zeros, zeros, zeros


@inlined
def _put(rows: Array, at: int, row: _Row) -> None:
    for i in range(3):
        store(rows, at + i * LANES, row[i])


@inlined
def _plus_product(total: _Row, one: _Row, other: _Row, lone_lines: bool) -> _Row:
    (x, y, z), (a, b, c), (d, e, f) = total, one, other
    if lone_lines:
        return x + a * d, y + a * e + b * d, z + a * f + c * d
    return x + a * d, y + b * e, z + c * f


@inlined
def _terms_below(degree: int) -> int:
    return max(degree, 0) * (degree + 1) >> 1


@inlined
def _degree(span: Array, most: int) -> int:
    return min(span[2], most) - span[0] - span[1]  # type: ignore[no-any-return]


@borrowing
def _live_terms(
    terms_from: Array,
    terms: Array,
    fillings_from: Array,
    fillings: Array,
    weights: Array,
    joint: Array,
    lone_lines: bool,
    out: _Matrices,
    block: int,
) -> None:
    """A term's ways are the weights of its fillings, times that of its joint's state."""
    count, ways = 0, out.ways[block]
    for state in range(STATES):
        for term in range(terms_from[state], terms_from[state + 1]):
            total, factor = _zeros(ways), _row(joint, ROW * terms[term, 3], ways)
            for filling in fillings[fillings_from[term] : fillings_from[term + 1]]:
                total = _plus_product(total, _row(weights, ROW * filling, ways), factor, lone_lines)
            _put(ways, ROW * count, total)
            for field in range(3):
                out.terms[block, count, field] = terms[term, field]
            some = 0
            for lane in range(ROW):
                some |= ways[count, lane]
            count += some != 0
        out.terms_from[block, state + 1] = count


@borrowing
def _trace(
    matrices: _Matrices,
    spans: Array,
    products: Array,
    halves: Array,
    wide: Array,
    wanted: _Wanted,
    sums: Array,
) -> None:
    """products[half, blocks so far, state] and halves[half, digit] are for one state of joint 0 at a time."""
    for first in range(STATES):
        for half in range(2):
            for done in range(2):
                source, block = products[half, done], 3 * half + done
                for state in range(STATES):
                    out = products[half, done + 1, state]
                    _multiply(source, spans[first, half, done:], matrices, block, state, wanted, out)
        for state in range(STATES):
            digits = 1 if _FORCED[first] + _FORCED[state] > 1 else 2
            for half in range(2):
                source, last, block = products[half, 2], spans[first, half, 2:], 3 * half + 2
                if digits == 1:
                    _multiply(source, last, matrices, block, state, wanted, halves[half, 0])
                    continue
                _multiply(source, last, matrices, block, state, wanted, wide)
                for at in range(0, wide.size, LANES):
                    store(halves[half, 0], at, fitted(load(wide, at) & (1 << _DIGIT) - 1, halves))
                    store(halves[half, 1], at, fitted(load(wide, at) >> _DIGIT, halves))
            for i in range(digits):
                for j in range(digits):
                    _join(halves[0, i], halves[1, j], spans[first, :, 3, state], wanted, sums[i + j :])


@subroutine
def _multiply(
    source: Array, spans: Array, matrices: _Matrices, block: int, state: int, wanted: _Wanted, out: Array
) -> None:
    """The product that leaves the block in this state. `spans` are those before it and after."""
    span, terms, ways = spans[1, state], matrices.terms[block], matrices.ways[block]
    if _degree(span, wanted.most) < 0:
        return
    for i in range(_terms_below(_degree(span, wanted.most) + 1)):
        _put(out, ROW * i, _zeros(out))
    for term in range(matrices.terms_from[block, state], matrices.terms_from[block, state + 1]):
        entered, a, b = np.uint32(terms[term, 0]), terms[term, 1], terms[term, 2]
        before = spans[0, entered]
        degree = _degree(before, wanted.most - a - b)
        if degree < 0:
            continue
        xs, ys = before[0] + a - span[0], before[1] + b - span[1]
        places = matrices.products[np.uint32(_terms_below(xs + ys) + ys)]
        factor, rows = _row(ways, ROW * term, out), source[entered]
        for i in range(_terms_below(degree + 1)):
            at = places[i]
            _put(
                out,
                at,
                _plus_product(_row(out, at, out), _row(rows, ROW * i, out), factor, wanted.lone_lines),
            )


@subroutine
def _join(one: Array, other: Array, spans: Array, wanted: _Wanted, sums: Array) -> None:
    fewest_xs, fewest_ys = spans[0, 0] + spans[1, 0], spans[0, 1] + spans[1, 1]
    top, other_top = _degree(spans[0], wanted.most), _degree(spans[1], wanted.most)
    if min(top, other_top) < 0:
        return
    for degree in range(min(top + other_top, wanted.most - fewest_xs - fewest_ys) + 1):
        lead = fewest_xs - fewest_ys + degree  # with no more y's
        for ys in range(
            max(lead - wanted.most_lead + 1 >> 1, 0), min(lead - wanted.least_lead >> 1, degree) + 1
        ):
            total = _zeros(sums)
            for own in range(max(degree - other_top, 0), min(top, degree) + 1):
                here, there = _terms_below(own), _terms_below(degree - own) + ys
                for i in range(max(ys - degree + own, 0), min(own, ys) + 1):
                    pair = _row(one, ROW * (here + i), sums), _row(other, ROW * (there - i), sums)
                    total = _plus_product(total, pair[0], pair[1], wanted.lone_lines)
            low, high = (
                sums[0, fewest_xs + degree - ys, fewest_ys + ys],
                sums[2, fewest_xs + degree - ys, fewest_ys + ys],
            )
            for i in range(3):
                store(low, i * LANES, load(low, i * LANES) + (total[i] & (1 << 2 * _DIGIT) - 1))
                store(high, i * LANES, load(high, i * LANES) + (total[i] >> 2 * _DIGIT))
