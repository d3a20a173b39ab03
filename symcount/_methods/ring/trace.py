"""The trace of the ring, for several patterns on the hub at once.

For each state of joint 0, it multiplies out each half of the ring as far as each state of joint 3, and then
*joins* the two halves, by multiplying their polynomials.

With `lone_lines`, a polynomial has three *parts*, which are the coefficients of 1, ε₁ and ε₂. Each state of a
joint then stands three times in the matrices, at 81·part + state, so their entries are plain polynomials.

No result overflows its lane, though a sum may wrap on the way to it:
- The *norm* of a polynomial is the sum of its coefficients' magnitudes. The norm of a product is at most the
  product of the norms. So take each entry's greatest norm under any pattern, and multiply those matrices. A
  test does that, and finds that a half is below 2³⁰ and the trace is below 2⁵⁹, with or without ε.
- Most halves have no coefficient much above 100. So the joins are summed in 32 bits too, for as long as a
  bound from their own coefficients allows. That sum is then moved into the one of 64 bits.
"""

from typing import NamedTuple

import numpy as np

from symcount._methods.ring.blocks import BLOCK_ORDER, STATES, STRIDE, Block
from symcount._methods.ring.polynomials import (
    LANES,
    Lists,
    Runs,
    Scratch,
    add_multiple,
    add_product,
    new_lists,
    new_runs,
    new_scratch,
    product_bound,
    row_of,
    set_row,
    take_as_list,
    take_as_runs,
    take_row,
)
from symcount._runtime.kernels import borrowing, inlined, subroutine
from symcount._runtime.tasks import Array
from symcount._runtime.vectors import aligned, fitted, nonzero_lanes

_POWERS = 49  # of x or of y, in a trace
_TWO_BLOCKS_CELLS = 16
_MOST_IN_32_BITS = float((1 << 31) - 1)


class _Matrices(NamedTuple):
    """The six blocks under the current patterns, with only the terms that are not 0 in every lane."""

    terms_from: Array  # [block, state by which it is left]: its first term. One more entry marks the end
    terms: Array  # [block, term]: the state by which it is entered, and the monomial's place
    rows: Array  # [block, term]: its coefficient


class _Space(NamedTuple):
    """What `_trace` works in. All the products begin in one state of joint 0."""

    scratch: Scratch
    one_block: Lists  # [state by which it is left]
    two_blocks: Lists  # [half·states + state by which they are left]
    halves: Runs  # [half·parts + part], which lead to one state of joint 3
    narrow_sums: Array  # [part, place], in 32 bits


class Tracer:
    """It holds the working space of one thread."""

    def __init__(self, ring: list[Block], lone_lines: bool) -> None:
        self._ring = ring
        parts = 3 if lone_lines else 1
        states, terms = parts * STATES, max(len(block.terms) for block in ring)
        self._coefficients = aligned(np.int32, terms, parts, LANES)
        terms_of_all_parts = (2 * parts - 1) * terms
        self._matrices = _Matrices(
            terms_from=np.zeros((6, states + 1), np.uint32),
            terms=np.zeros((6, terms_of_all_parts, 2), np.uint32),
            rows=aligned(np.int32, 6, terms_of_all_parts, LANES),
        )
        self._space = _Space(
            scratch=new_scratch(),
            one_block=new_lists(states, _TWO_BLOCKS_CELLS // 2),
            two_blocks=new_lists(2 * states, _TWO_BLOCKS_CELLS),
            halves=new_runs(2 * parts),
            narrow_sums=aligned(np.int32, parts, _POWERS * STRIDE, LANES),
        )

    def trace(self, open_spokes: Array, most: int) -> Array:
        """[pattern, part, power of x, power of y], from open_spokes[pattern, block] for up to LANES patterns.
        Only the monomials whose degree is at most `most` are right."""
        spokes = np.resize(open_spokes, (LANES, 6)).T[BLOCK_ORDER].copy()
        for i, block in enumerate(self._ring):
            _sum_coefficients(block, spokes[i], self._coefficients)
            _list_terms(block, self._coefficients, _Matrices(*(column[i] for column in self._matrices)))
        sums = aligned(np.int64, *self._space.narrow_sums.shape)
        _trace(self._matrices, int(most), self._space, sums)
        by_powers = sums.reshape(-1, _POWERS, STRIDE, LANES)[:, :, :_POWERS, : len(open_spokes)]
        return np.moveaxis(by_powers, -1, 0)


@borrowing
def _sum_coefficients(block: Block, open_spokes: Array, coefficients: Array) -> None:
    """Adds to coefficients[term, part], which are 0 before."""
    parts = coefficients.shape[1]
    closed_spokes = row_of(open_spokes, 0) ^ -1
    for way in range(len(block.spokes)):
        is_possible = ((closed_spokes & block.spokes[way]) - 1) >> 31  # all ones if it forces no closed spoke
        if not nonzero_lanes(is_possible):
            continue
        for summand in range(block.summands_from[way], block.summands_from[way + 1]):
            for part in range(parts):
                i, weight = parts * block.summands[summand, 0] + part, block.summands[summand, 1 + part]
                set_row(coefficients, i, row_of(coefficients, i) + (is_possible & weight))


@borrowing
def _list_terms(block: Block, coefficients: Array, out: _Matrices) -> None:
    """Writes one block's share of the matrices, and then clears the coefficients."""
    parts = coefficients.shape[1]
    count = 0
    for left in range(parts * STATES):
        part, state = divmod(left, STATES)
        # An ε comes either from this block or from an earlier one.
        for earlier in range(2 if part else 1):
            part_entered = earlier * part
            for term in range(block.terms_from[state], block.terms_from[state + 1]):
                row = row_of(coefficients, parts * term + part - part_entered)
                if nonzero_lanes(row):
                    set_row(out.rows, count, row)
                    out.terms[count, 0] = STATES * part_entered + block.terms[term, 0]
                    out.terms[count, 1] = block.terms[term, 1]
                    count += 1
        out.terms_from[left + 1] = count
    for i in range(coefficients.size // LANES):
        take_row(coefficients, i)


@borrowing
def _trace(matrices: _Matrices, most: int, space: _Space, sums: Array) -> None:
    """Adds the trace to sums[part, place]."""
    parts, halves, narrow_sums = len(sums), space.halves, space.narrow_sums
    room = _MOST_IN_32_BITS  # that is left in the narrow sums
    for first in range(STATES):  # of joint 0
        for half in range(2):
            _multiply_two_blocks(matrices, half, first, most, space)
        for last in range(STATES):  # of joint 3
            if not _multiply_halves(matrices, last, most, space):
                continue
            for i in range(parts):
                for j in range(1 if i else parts):  # a product of two ε's is 0
                    bound = product_bound(halves, i, parts + j)
                    if bound > _MOST_IN_32_BITS:
                        add_product(halves, i, parts + j, sums[i + j])
                        continue
                    if bound > room:
                        _move_sums(narrow_sums, sums)
                        room = _MOST_IN_32_BITS
                    add_product(halves, i, parts + j, narrow_sums[i + j])
                    room -= bound
    _move_sums(narrow_sums, sums)


@subroutine
def _multiply_two_blocks(matrices: _Matrices, half: int, first: int, most: int, space: _Space) -> None:
    """Writes this half's share of `space.two_blocks`. Half 0 must come before half 1."""
    block, one_block = 3 * half, space.one_block
    terms_from, terms, rows = matrices.terms_from[block], matrices.terms[block], matrices.rows[block]
    states = len(terms_from) - 1
    count = 0
    for left in range(states):
        for term in range(terms_from[left], terms_from[left + 1]):
            if terms[term, 0] == first:
                one_block.places[count] = terms[term, 1]
                set_row(one_block.rows, count, row_of(rows, term))
                count += 1
        one_block.begins[left + 1] = count
    for left in range(states):
        _multiply(one_block, 0, matrices, block + 1, left, space.scratch)
        take_as_list(space.scratch, _TWO_BLOCKS_CELLS, most, space.two_blocks, half * states + left)


@subroutine
def _multiply_halves(matrices: _Matrices, last: int, most: int, space: _Space) -> bool:
    """Writes `space.halves`, but stops and returns False at a half that is 0."""
    parts = len(space.narrow_sums)
    for half in range(2):
        runs = 0
        for part in range(parts):
            left = STATES * part + last
            _multiply(space.two_blocks, half * parts * STATES, matrices, 3 * half + 2, left, space.scratch)
            take_as_runs(space.scratch, most, space.halves, half * parts + part)
            runs += space.halves.sizes[half * parts + part, 0]
        if not runs:
            return False
    return True


@inlined
def _multiply(source: Lists, at: int, matrices: _Matrices, block: int, left: int, out: Scratch) -> None:
    """Sums the product that leaves one more block in the state `left`. The product that enters that block in
    some state is the polynomial `at + state` of `source`."""
    terms, rows = matrices.terms[block], matrices.rows[block]
    for term in range(matrices.terms_from[block, left], matrices.terms_from[block, left + 1]):
        add_multiple(source, at + terms[term, 0], terms[term, 1], row_of(rows, term), out)


@subroutine
def _move_sums(narrow_sums: Array, sums: Array) -> None:
    for i in range(sums.size // LANES):
        set_row(sums, i, row_of(sums, i) + fitted(take_row(narrow_sums, i), sums))
