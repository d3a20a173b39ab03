"""The ring's blocks, as sparse matrices of polynomials.

A joint's *state* has a digit in base 3 for each of its lines: 0 for free, and 1 or 2 for forced to a player.
The ring is multiplied in two halves, which both lead from joint 0 to joint 3:

    joint 0 --block 0-- --block 1-- --block 2-- joint 3
    joint 0 --block 5-- --block 4-- --block 3-- joint 3        These are entered from behind.

The monomial xⁱyʲ stands for i empty cells that are forced to the first player, and j to the second. Its
*place* is i·STRIDE + j, so the place of a product is the sum of its factors' places.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from symcount._methods.ring.cube import Cells, cube_of, surplus
from symcount._rules.start import Start
from symcount._runtime.tasks import Array

STATES = 81
STRIDE = 53  # room for any power of y. It is odd, so that the powers of x fall in different cache sets
BLOCK_ORDER = [0, 1, 2, 5, 4, 3]  # the blocks, in the order in which they are multiplied


class Block(NamedTuple):
    """A *term* is one monomial of one entry of the matrix. Its coefficient depends on the pattern on the hub.
    Each way to force some spokes adds *summands* to the coefficients, if those spokes are all open."""

    terms_from: Array  # [state by which the block is left]: its first term. One more entry marks the end
    terms: Array  # [term]: the state by which it is entered, and the monomial's place
    spokes: Array  # [way]: bit 2i + player is set if spoke i is forced to the player
    summands_from: Array  # [way]: its first summand. One more entry marks the end
    summands: Array  # [summand]: its term, and its weight as the coefficients of 1, ε₁ and ε₂


class _Forcings(NamedTuple):
    """Each way to force some of a block's lines, in the order of their digits in base 3."""

    cells: Array  # [player, way]: a bit for each cell of the block that is forced to the player
    lines: Array  # [way]: bit 2i + player is set if line i is forced to the player
    signs: Array  # [way]: -1 to the power of the number of forced lines
    surpluses: Array  # [player, way]: the sum over the lines that are forced to the player


@lru_cache(maxsize=1)
def ring_of(start: Start) -> list[Block]:
    """In BLOCK_ORDER."""
    return [_block(start, block) for block in BLOCK_ORDER]


def _forcings(start: Start, cells: Cells, lines: list[Cells]) -> _Forcings:
    digits = np.indices([3] * len(lines)).reshape(len(lines), -1)
    is_forced = np.array([digits.T == 1, digits.T == 2])  # [player, way, line]
    halves = [sum(1 << cells.index(cell) for cell in line if cell in cells) for line in lines]
    return _Forcings(
        cells=np.bitwise_or.reduce(is_forced * halves, axis=2).astype(np.uint8),
        lines=4 ** np.arange(len(lines)) @ digits,
        signs=(-1) ** np.count_nonzero(digits, axis=0),
        surpluses=is_forced @ [surplus(start, line) for line in lines],
    )


def _block(start: Start, block: int) -> Block:
    cube = cube_of(start.rules.lines)
    cells = cube.blocks[block]
    before, after, spokes = (
        _forcings(start, cells, lines)
        for lines in (cube.joints[block], cube.joints[(block + 1) % 6], cube.spokes[block])
    )
    marked = np.array(
        [[sum(1 << i for i, cell in enumerate(cells) if start.marks[cell] == side)] for side in start.sides],
        np.uint8,
    )

    # A summand is a way to force lines of all three kinds so that no cell goes to both players.
    state_before, state_after, taken = _compatible(before.cells | marked, after.cells)
    way, entry, taken = _compatible(spokes.cells, taken)
    state_before, state_after = state_before[entry], state_after[entry]
    entered, left = (state_before, state_after) if block < 3 else (state_after, state_before)

    # Number the terms that occur, in the order of these four indexes.
    term_of_summand = (left, entered, *np.bitwise_count(taken & ~marked))
    occurs = np.zeros((STATES, STATES, len(cells) + 1, len(cells) + 1), bool)
    occurs[term_of_summand] = True
    numbers = np.cumsum(occurs).reshape(occurs.shape) - 1
    left, entered, xs, ys = np.nonzero(occurs)

    # A forced line has the weight surplus·ε - 1. A joint's lines are weighed in the block that follows it.
    signs = before.signs[state_before] * spokes.signs[way]
    surpluses = before.surpluses[:, state_before] + spokes.surpluses[:, way]
    return Block(
        terms_from=np.searchsorted(left, range(STATES + 1)),
        terms=np.column_stack([entered, xs * STRIDE + ys]),
        spokes=spokes.lines,
        summands_from=np.searchsorted(way, range(len(spokes.lines) + 1)),
        summands=np.array([numbers[term_of_summand], signs, *(-signs * surpluses)], np.int16).T.copy(),
    )


def _compatible(one: Array, other: Array) -> tuple[Array, Array, Array]:
    """The pairs of ways that give no cell to both players, and the cells that each pair gives to each."""
    possible = np.flatnonzero((one[0] & one[1]) == 0)
    firsts, seconds = (np.bitwise_or.outer(one[player, possible], other[player]) for player in (0, 1))
    pairs = np.flatnonzero((firsts & seconds) == 0)
    row, column = np.divmod(pairs, other.shape[1])
    return possible[row], column, np.array([firsts.take(pairs), seconds.take(pairs)])
