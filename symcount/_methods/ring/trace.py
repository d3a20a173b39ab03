"""The trace of the ring, for several patterns on the hub at once.

For each state of joint 0, it multiplies out each half of the ring as far as each state of joint 3, and then
*joins* the two halves, by multiplying their polynomials.

Each coefficient is a *row* of three vectors, with a lane for each pattern:

    | 8 patterns | 8 more | 8 more |        for line-free boards alone
    | 8 patterns | their ε₁ | their ε₂ |    with `lone_lines`. Any product of two ε's is 0

A polynomial is in x for the first player's marks and y for the second's. It is divided by the fewest marks of
its span (see `blocks.Ring`), and holds a row for each monomial, in order of degree:

    1 | x y | xx xy yy | ...

No result overflows its lane, though a sum may wrap on the way to it. Up to its sign, a coefficient counts
fillings. Each has a weight of at most 3 for each line that is forced at the two ends, or 3 if none is. With n
cells to fill there are at most m(n) fillings, where m(n) is the largest coefficient of (1 + x + y)^n. So:
- After two blocks, 12·m(16) < 2^25.
- With two or more lines forced at joints 0 and 3, a half is at most 6·m(20) < 2^30, and the two joined are
  at most 6·m(40) < 2^61.
- With fewer, 3·m(24) < 2^35. Those halves get 64 bits, and are joined as two digits of 18 bits.
- Each joined product is cut at 36 bits, and fewer than 2^14 such parts are added for one total.
"""

from typing import Any, NamedTuple

import numpy as np

from symcount._methods.ring.blocks import BLOCK_ORDER, DIGITS, STATES, Ring
from symcount._runtime.kernels import borrowing, inlined, subroutine
from symcount._runtime.tasks import Array
from symcount._runtime.vectors import LANES, aligned, fitted, load, store

ROW = 3 * LANES

_HALF_CELLS = 24
_RING_CELLS = 48
_DIGIT_BITS = 18
_SUM_DIGITS = 5
_WEIGHING_BITS = 25  # `weighed` cuts a digit of a sum here, so that each part times the weights fits 64 bits
_LINES_FORCED = np.count_nonzero(DIGITS, axis=1)  # by state

_Row = tuple[Any, Any, Any]


class _Matrices(NamedTuple):
    """The six blocks under the current patterns. The first two arrays are as in `Block`, for each block, but
    have only the terms that some pattern allows."""

    terms_from: Array
    terms: Array
    ways: Array  # [block, term]: a row of coefficients
    product_at: Array  # [monomial, monomial]: where the row of their product begins


class _Wanted(NamedTuple):
    """The monomials that are needed."""

    most: int  # marks in all
    least_lead: int  # the first player's marks, less the second's
    most_lead: int
    lone_lines: bool


class Tracer:
    """It holds the working space of one thread."""

    def __init__(self, ring: Ring, lone_lines: bool) -> None:
        self._ring = ring
        self._lone_lines = lone_lines
        self.patterns = LANES if lone_lines else ROW  # that it traces at once
        most_terms = max(len(block.terms) for block in ring.blocks)
        degree, ys = np.tril_indices(_HALF_CELLS + 1)  # of each monomial
        joint_degree = degree[:, None] + degree
        self._matrices = _Matrices(
            terms_from=np.zeros((6, STATES + 1), np.int64),
            terms=np.zeros((6, most_terms, 3), np.int32),
            ways=aligned(np.int32, 6, most_terms, ROW),
            product_at=(ROW * (joint_degree * (joint_degree + 1) // 2 + ys[:, None] + ys)).astype(np.uint16),
        )
        # [half, number of blocks up to 2, state, monomial]. The product of no blocks is 1.
        self._products = aligned(np.int32, 2, 3, STATES, int(np.sum(degree <= 16)), ROW)
        self._products[:, 0, :, 0, : self.patterns] = 1
        self._halves = aligned(np.int32, 2, 2, len(ys), ROW)  # [half, digit, monomial]
        self._wide = aligned(np.int64, len(ys), ROW)  # a half, before it is cut into two digits
        self._sums = aligned(np.int64, _SUM_DIGITS, _RING_CELLS + 1, _RING_CELLS + 1, ROW)  # [digit, xs, ys]

    def trace(self, open_spokes: Array, most: int, least_lead: int, most_lead: int) -> None:
        """Counts the line-free fillings of the ring for each of open_spokes[pattern, block], with at most
        `most` marks and such a lead. `weighed` then reads the counts."""
        lone_lines, matrices = self._lone_lines, self._matrices
        spokes = np.resize(open_spokes, (self.patterns, 6)).T[BLOCK_ORDER]
        for i, block in enumerate(self._ring.blocks):
            # A row of weights for each filling, and one for each state of the joint.
            complete = block.spoke_halves[:, None] & spokes[i]
            if lone_lines:
                weights = np.hstack([complete == 0, *block.lone_spoke[:, complete]])
                joint = block.joint.repeat(LANES, axis=1)
            else:
                weights = complete == 0
                joint = block.joint[:, :1].repeat(ROW, axis=1)
            terms = block.terms_from, block.terms, block.fillings_from, block.fillings
            _weigh_terms(*terms, weights.astype(np.int32, order="C"), joint, lone_lines, matrices, i)
        self._sums[:] = 0
        wanted = _Wanted(int(most), int(least_lead), int(most_lead), lone_lines)
        _trace(matrices, self._ring.spans, self._products, self._halves, self._wide, wanted, self._sums)

    def weighed(self, lanes: Array, marks: Array, weights: Array) -> Array:
        """For each total t: the sum, over i, of weights[i] x the fillings in lanes[i] that have marks[i, t].
        There are none with a negative number of marks."""
        xs, ys = marks.clip(0).transpose(2, 0, 1)
        digits = self._sums[:, xs, ys, lanes[:, None]] * (marks >= 0).all(axis=2)
        high, low = (np.asarray(weights @ part, object) for part in np.divmod(digits, 1 << _WEIGHING_BITS))
        place_values = np.array([1 << _DIGIT_BITS * i for i in range(_SUM_DIGITS)], object)
        return np.asarray(place_values @ (low + (high << _WEIGHING_BITS)))


@inlined
def _load_row(rows: Array, at: int, like: Array) -> _Row:
    """In lanes as wide as the elements of `like`."""
    a, b, c = load(rows, at), load(rows, at + LANES), load(rows, at + 2 * LANES)
    return fitted(a, like), fitted(b, like), fitted(c, like)


@inlined
def _zeros(like: Array) -> _Row:
    zeros = load(like, 0) & 0
    return zeros, zeros, zeros


@inlined
def _store_row(rows: Array, at: int, row: _Row) -> None:
    for i in range(3):
        store(rows, at + i * LANES, row[i])


@inlined
def _plus_product(total: _Row, one: _Row, other: _Row, lone_lines: bool) -> _Row:
    """total + one x other. With `lone_lines`, a row (a, b, c) stands for a + b·ε₁ + c·ε₂. Otherwise its three
    vectors have nothing to do with one another."""
    x, y, z = total
    a, b, c = one
    d, e, f = other
    if lone_lines:
        return x + a * d, y + a * e + b * d, z + a * f + c * d
    return x + a * d, y + b * e, z + c * f


@inlined
def _monomials_below(degree: int) -> int:
    """How many monomials have a lower degree, which is also the place of the first that has this one."""
    return (max(degree, 0) * (degree + 1)) >> 1


@inlined
def _degree(span: Array, most: int) -> int:
    """Of a polynomial that has been divided by its fewest marks. It is negative if no monomial is wanted."""
    return min(span[2], most) - span[0] - span[1]  # type: ignore[no-any-return]


@borrowing
def _weigh_terms(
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
    """Writes one block of `out`. A term's ways are the sum of its fillings' weights, times the weight of its
    joint's state. A term whose ways are 0 in every lane is dropped."""
    ways = out.ways[block]
    count = 0
    for state in range(STATES):
        for term in range(terms_from[state], terms_from[state + 1]):
            total = _zeros(ways)
            factor = _load_row(joint, ROW * terms[term, 3], ways)
            for filling in fillings[fillings_from[term] : fillings_from[term + 1]]:
                total = _plus_product(total, _load_row(weights, ROW * filling, ways), factor, lone_lines)
            _store_row(ways, ROW * count, total)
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
    """Adds the trace to `sums`. The three arrays before `wanted` are working space: see `Tracer`."""
    for first in range(STATES):  # of joint 0
        # The first two blocks of each half.
        for half in range(2):
            for done in range(2):
                source, block = products[half, done], 3 * half + done
                for state in range(STATES):
                    out = products[half, done + 1, state]
                    _multiply(source, spans[first, half, done:], matrices, block, state, wanted, out)
        # The third block of each half, and the join, for each state of joint 3.
        for state in range(STATES):
            digits = 1 if _LINES_FORCED[first] + _LINES_FORCED[state] > 1 else 2
            for half in range(2):
                source, last, block = products[half, 2], spans[first, half, 2:], 3 * half + 2
                if digits == 1:
                    _multiply(source, last, matrices, block, state, wanted, halves[half, 0])
                    continue
                _multiply(source, last, matrices, block, state, wanted, wide)
                for at in range(0, wide.size, LANES):
                    store(halves[half, 0], at, fitted(load(wide, at) & ((1 << _DIGIT_BITS) - 1), halves))
                    store(halves[half, 1], at, fitted(load(wide, at) >> _DIGIT_BITS, halves))
            for i in range(digits):
                for j in range(digits):
                    _join(halves[0, i], halves[1, j], spans[first, :, 3, state], wanted, sums[i + j :])


@subroutine
def _multiply(
    source: Array, spans: Array, matrices: _Matrices, block: int, state: int, wanted: _Wanted, out: Array
) -> None:
    """Writes in `out` the product, through one more block, that leaves the block in this state.

    `source[state]` are the products before the block. `spans[0]` are their spans, and `spans[1]` those after.
    """
    span, terms, ways = spans[1, state], matrices.terms[block], matrices.ways[block]
    if _degree(span, wanted.most) < 0:
        return
    for i in range(_monomials_below(_degree(span, wanted.most) + 1)):
        _store_row(out, ROW * i, _zeros(out))
    for term in range(matrices.terms_from[block, state], matrices.terms_from[block, state + 1]):
        entered, a, b = np.uint32(terms[term, 0]), terms[term, 1], terms[term, 2]
        before = spans[0, entered]
        degree = _degree(before, wanted.most - a - b)
        if degree < 0:
            continue
        xs, ys = before[0] + a - span[0], before[1] + b - span[1]
        places = matrices.product_at[np.uint32(_monomials_below(xs + ys) + ys)]
        factor = _load_row(ways, ROW * term, out)
        rows = source[entered]
        for i in range(_monomials_below(degree + 1)):
            at = places[i]
            total = _plus_product(
                _load_row(out, at, out), _load_row(rows, ROW * i, out), factor, wanted.lone_lines
            )
            _store_row(out, at, total)


@subroutine
def _join(one: Array, other: Array, spans: Array, wanted: _Wanted, sums: Array) -> None:
    """Adds the wanted monomials of one x other to `sums`: the low 36 bits to digit 0, the rest to digit 2."""
    fewest_xs, fewest_ys = spans[0, 0] + spans[1, 0], spans[0, 1] + spans[1, 1]
    top, other_top = _degree(spans[0], wanted.most), _degree(spans[1], wanted.most)
    if min(top, other_top) < 0:
        return
    for degree in range(min(top + other_top, wanted.most - fewest_xs - fewest_ys) + 1):
        lead = fewest_xs - fewest_ys + degree  # of the monomial with no y. Each y takes 2 from it
        least_ys = max((lead - wanted.most_lead + 1) >> 1, 0)
        most_ys = min((lead - wanted.least_lead) >> 1, degree)
        for ys in range(least_ys, most_ys + 1):
            # Sum over the ways to share the degree, and then the y's, between the two halves.
            total = _zeros(sums)
            for own in range(max(degree - other_top, 0), min(top, degree) + 1):
                here, there = _monomials_below(own), _monomials_below(degree - own) + ys
                for i in range(max(ys - degree + own, 0), min(own, ys) + 1):
                    from_one = _load_row(one, ROW * (here + i), sums)
                    from_other = _load_row(other, ROW * (there - i), sums)
                    total = _plus_product(total, from_one, from_other, wanted.lone_lines)
            all_xs, all_ys = fewest_xs + degree - ys, fewest_ys + ys
            low, high = sums[0, all_xs, all_ys], sums[2, all_xs, all_ys]
            for i in range(3):
                store(low, i * LANES, load(low, i * LANES) + (total[i] & ((1 << 2 * _DIGIT_BITS) - 1)))
                store(high, i * LANES, load(high, i * LANES) + (total[i] >> 2 * _DIGIT_BITS))
