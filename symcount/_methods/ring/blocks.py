"""The ring's blocks, as sparse matrices of polynomials in the two players' new marks.

A joint's *state* has a digit in base 3 for each of its lines: 0 for free, and 1 or 2 for forced to a player.
A *filling* is one way to mark a block's eight cells. The ring is multiplied in two halves, which both lead
from joint 0 to joint 3:

    joint 0 --block 0-- --block 1-- --block 2-- joint 3
    joint 0 --block 5-- --block 4-- --block 3-- joint 3        These are entered from behind.
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from symcount._methods.ring.cube import Cells, cube_of, surplus
from symcount._rules.start import Start
from symcount._runtime.tasks import Array

STATES = 81
DIGITS = np.array(list(product(range(3), repeat=4)))  # [state, line]
BLOCK_ORDER = [0, 1, 2, 5, 4, 3]  # the blocks, in the order in which they are multiplied

_EMPTY_SPAN = 1000  # more marks than there can be


class Block(NamedTuple):
    """A *term* is the fillings that agree with two states, and have so many new marks of each player."""

    terms_from: Array  # [state by which the block is left]: its first term. One more entry marks the end
    # [term]: the state by which it is entered, each player's marks, and the state of the joint before the
    # block, which picks a row of `joint`.
    terms: Array
    fillings_from: Array  # [term]: where its fillings begin. One more entry marks the end
    fillings: Array
    spoke_halves: Array  # [filling]: bit 2i + player is set if the player has the block's half of spoke i
    # [player, the complete spokes, as bits like those above]: the spoke's surplus if just one is complete and
    # it is this player's, and otherwise 0.
    lone_spoke: Array
    joint: Array  # [state of the joint before it]: its weight, as the coefficients of 1, ε₁ and ε₂


class Ring(NamedTuple):
    """The *span* of a polynomial bounds its terms by a triangle. It is three numbers: the first player's
    fewest marks, the second's fewest, and the most marks in all."""

    blocks: list[Block]  # in BLOCK_ORDER
    spans: Array  # of the products so far, by [state of joint 0, half, number of blocks, state]


@lru_cache(maxsize=1)
def ring_of(start: Start) -> Ring:
    cube = cube_of(start.rules.lines)
    blocks = [
        _block(start, cube.blocks[i], cube.spokes[i], cube.joints[i], cube.joints[(i + 1) % 6], i >= 3)
        for i in BLOCK_ORDER
    ]
    return Ring(blocks, np.stack([_spans(blocks[:3]), _spans(blocks[3:])], axis=1))


def _block(
    start: Start, cells: Cells, spokes: list[Cells], before: list[Cells], after: list[Cells], backward: bool
) -> Block:
    """`before` and `after` are the lines of its two joints. A cell's owner is 1 or 2, or 0 if it is empty."""
    owners = {start.sides[0]: [1], start.sides[1]: [2]}
    fillings = np.array(list(product(*(owners.get(start.marks[cell], range(3)) for cell in cells))))
    new_marks = fillings[:, [cell in start.empty for cell in cells]]

    def halves(lines: list[Cells]) -> Array:
        """[filling, line]: who has both of its cells here, or 0."""
        pairs = fillings[:, [[cells.index(cell) for cell in line if cell in cells] for line in lines]]
        return np.where(pairs[..., 0] == pairs[..., 1], pairs[..., 0], 0)

    def states(joint: list[Cells]) -> Array:
        """[filling, state]: whether it has the marks that the state forces."""
        return np.asarray(((DIGITS == 0) | (halves(joint)[:, None] == DIGITS)).all(axis=2))

    # List each filling with each pair of states that it agrees with, and sort those into terms.
    filling, state_before = np.nonzero(states(before))
    row, state_after = np.nonzero(states(after)[filling])
    filling, state_before = filling[row], state_before[row]
    entered, left = (state_after, state_before) if backward else (state_before, state_after)
    marks = [(new_marks == player).sum(axis=1)[filling] for player in (1, 2)]
    columns = np.array([left, entered, *marks, state_before])
    order = np.lexsort(columns[::-1])
    columns = columns[:, order]
    term_starts = np.flatnonzero(np.diff(columns, prepend=-1).any(axis=0))

    lone_spoke = np.zeros((2, 1 << 2 * len(spokes)), np.int8)
    for (i, spoke), player in product(enumerate(spokes), (0, 1)):
        lone_spoke[player, 1 << (2 * i + player)] = surplus(start, spoke)
    # A forced line has the weight surplus·ε - 1, and a state has the product of its lines' weights.
    sign = (-1) ** np.count_nonzero(DIGITS, axis=1)
    surpluses = [np.equal(DIGITS, player) @ [surplus(start, line) for line in before] for player in (1, 2)]
    return Block(
        terms_from=np.searchsorted(columns[0, term_starts], range(STATES + 1)),
        terms=columns[1:, term_starts].T.astype(np.int32, order="C"),
        fillings_from=np.append(term_starts, len(order)),
        fillings=filling[order],
        spoke_halves=(halves(spokes) << 2 * np.arange(len(spokes))).sum(axis=1),
        lone_spoke=lone_spoke,
        joint=np.array([sign, -sign * surpluses[0], -sign * surpluses[1]], np.int32).T.copy(),
    )


def _spans(half: list[Block]) -> Array:
    """Spans multiply as matrices do, with min for the sum and + for the product. The most marks in all are
    negated meanwhile, so that all three numbers are minima."""
    spans = [np.where(np.identity(STATES), 0, _EMPTY_SPAN)[..., None].repeat(3, axis=2)]
    for block in half:
        entered, a, b, _ = block.terms.T
        left = np.arange(STATES).repeat(np.diff(block.terms_from))
        entries = np.full_like(spans[0], _EMPTY_SPAN)
        np.minimum.at(entries, (entered, left), np.array([a, b, -a - b]).T)
        spans.append((spans[-1][:, :, None] + entries).min(axis=1))
    return np.asarray(np.stack(spans, axis=1) * [1, 1, -1])
