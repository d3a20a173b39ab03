"""The ring's blocks, as sparse matrices of polynomials in the two players' new marks.

A joint's state has a digit in base 3 for each of its lines: 0 for free, and 1 or 2 for forced to a player.
Each half of the ring leads from joint 0 to joint 3, so the second half's blocks are entered from behind.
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
HALVES = [0, 1, 2, 5, 4, 3]  # the blocks, in the order in which they are multiplied

_NONE = 1000  # marks, for a span that holds nothing


class Block(NamedTuple):
    """A *term* is the ways to fill it between two states, with so many new marks of each player."""

    terms_from: Array  # for each state by which it is left, and one more
    terms: Array  # [term]: the state by which it is entered, the two players' marks, its own joint's state
    fillings_from: Array  # for each term, and one more
    fillings: Array  # their places in `halves`
    halves: Array  # [filling]: bit 2i + player is set if the player has the block's half of spoke i
    lone_spoke: Array  # [player, the spokes that are complete]: the surplus of the player's only one, or 0
    joint: Array  # [state]: the weight of the joint before it, as 1, ε₁ and ε₂ take part in it


class Ring(NamedTuple):
    """A product's *span* is a triangle of terms: the first's fewest marks, the second's, the most in all."""

    blocks: list[Block]
    spans: Array  # [state of joint 0, half, blocks so far, state]


@lru_cache(maxsize=1)
def ring_of(start: Start) -> Ring:
    cube = cube_of(start.rules.lines)
    blocks = [
        _block(start, cube.blocks[i], cube.spokes[i], cube.joints[i], cube.joints[(i + 1) % 6], i >= 3)
        for i in HALVES
    ]
    return Ring(blocks, np.stack([_spans(blocks[:3]), _spans(blocks[3:])], axis=1))


def _block(
    start: Start, cells: Cells, spokes: list[Cells], before: list[Cells], after: list[Cells], backward: bool
) -> Block:
    owners = {start.sides[0]: [1], start.sides[1]: [2]}
    fillings = np.array(list(product(*(owners.get(start.marks[cell], range(3)) for cell in cells))))
    new = fillings[:, [cell in start.empty for cell in cells]]

    def halves(lines: list[Cells]) -> Array:
        """[filling, line]: who has both of its cells here, or 0."""
        pairs = fillings[:, [[cells.index(cell) for cell in line if cell in cells] for line in lines]]
        return np.where(pairs[..., 0] == pairs[..., 1], pairs[..., 0], 0)

    def states(joint: list[Cells]) -> Array:
        """[filling, state]: whether it has the marks that the state forces."""
        return np.asarray(((DIGITS == 0) | (halves(joint)[:, None] == DIGITS)).all(axis=2))

    filling, state_before = np.nonzero(states(before))
    row, state_after = np.nonzero(states(after)[filling])
    filling, state_before = filling[row], state_before[row]
    entered, left = (state_after, state_before) if backward else (state_before, state_after)
    marks = [(new == player).sum(axis=1)[filling] for player in (1, 2)]
    columns = np.array([left, entered, *marks, state_before])
    order = np.lexsort(columns[::-1])
    columns = columns[:, order]
    firsts = np.flatnonzero(np.diff(columns, prepend=-1).any(axis=0))

    lone_spoke = np.zeros((2, 1 << 2 * len(spokes)), np.int8)
    for (i, spoke), player in product(enumerate(spokes), (0, 1)):
        lone_spoke[player, 1 << 2 * i + player] = surplus(start, spoke)
    # Each forced line has the weight surplus·ε - 1.
    sign = (-1) ** np.count_nonzero(DIGITS, axis=1)
    forced = [np.equal(DIGITS, player) @ [surplus(start, line) for line in before] for player in (1, 2)]
    return Block(
        terms_from=np.searchsorted(columns[0, firsts], range(STATES + 1)),
        terms=columns[1:, firsts].T.astype(np.int32, order="C"),
        fillings_from=np.append(firsts, len(order)),
        fillings=filling[order],
        halves=(halves(spokes) << 2 * np.arange(len(spokes))).sum(axis=1),
        lone_spoke=lone_spoke,
        joint=np.array([sign, -sign * forced[0], -sign * forced[1]], np.int32).T.copy(),
    )


def _spans(half: list[Block]) -> Array:
    """The most marks in all are negated here, so that all three are least sums."""
    spans = [np.where(np.identity(STATES), 0, _NONE)[..., None].repeat(3, axis=2)]
    for block in half:
        entered, a, b, _ = block.terms.T
        left, entries = np.arange(STATES).repeat(np.diff(block.terms_from)), np.full_like(spans[0], _NONE)
        np.minimum.at(entries, (entered, left), np.array([a, b, -a - b]).T)
        spans.append((spans[-1][:, :, None] + entries).min(axis=1))
    return np.asarray(np.stack(spans, axis=1) * [1, 1, -1])
