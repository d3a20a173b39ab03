"""The ring method's numbers at their largest, which no count that is quick enough for a test comes near."""

from functools import cache, reduce
from itertools import product
from math import comb

import numpy as np

from proofs.independent import qubic
from symcount import Game
from symcount._game import start_of
from symcount._methods.ring.blocks import ring_of
from symcount._methods.ring.boards import Boards
from symcount._methods.ring.cube import cube_of
from symcount._methods.ring.trace import Tracer

START = start_of(Game.named("qubic"))
STATES = list(product(range(3), repeat=4))  # 0 for free, or the player to whom a line or a cell is forced
SURPLUS = 3  # of a line on the empty board, which is the most that there can be
X, Y = 2, 3  # the point at which polynomials are compared


def with_epsilon(plain, epsilon):
    """A matrix that multiplies as plain + epsilon·ε does, where ε² = 0."""
    return np.block([[plain, epsilon], [0 * plain, plain]])


def block_by_its_fillings(i):
    """At (X, Y), if the first player has the corners and the second the centre. The ε is the second's."""
    fillings = np.array(list(product(range(3), repeat=8)))

    def owners(lines):
        pairs = fillings[:, [[n for n, cell in enumerate(qubic.RING[i]) if cell in line] for line in lines]]
        return pairs[..., 0] * (pairs[..., 0] == pairs[..., 1])

    has_corners = np.array([any(set(cell) <= {0, 3} for cell in line) for line in qubic.SPOKES[i]])
    complete = owners(qubic.SPOKES[i]) * (owners(qubic.SPOKES[i]) == 2 - has_corners)
    lines, weights = np.count_nonzero(complete, axis=1), np.array([1.0, X, Y])[fillings].prod(axis=1)
    states = np.array(STATES)
    before, after = (
        ((states == 0) | (owners(qubic.JOINTS[j % 6])[:, None] == states)).all(axis=2) for j in (i, i + 1)
    )
    before = before.T * (-1) ** np.count_nonzero(states, axis=1)[:, None]
    plain = (before * weights * (lines == 0)) @ after
    lone_spoke = (before * weights * (lines == 1) * (complete.sum(axis=1) == 2)) @ after
    epsilon = SURPLUS * (lone_spoke - (states == 2).sum(axis=1)[:, None] * plain)
    return with_epsilon(plain, epsilon).astype(np.int64) % qubic.PRIME


def test_the_pattern_that_leaves_every_spoke_open():
    """Its joins need 64 bits."""
    blocks = [block_by_its_fillings(i) for i in range(6)]
    whole = reduce(lambda a, b: (a[:, :81] @ b[:81] % qubic.PRIME + a[:, 81:] @ b[81:]) % qubic.PRIME, blocks)
    expected = [np.trace(part) % qubic.PRIME for part in (whole[:81, :81], whole[:81, 81:])]

    corners = {0, 3, 12, 15, 48, 51, 60, 63}
    open_spokes = [
        sum((1 if corners & set(line) else 2) << 2 * i for i, line in enumerate(spokes))
        for spokes in cube_of(START.rules.lines).spokes
    ]
    (parts,) = Tracer(ring_of(START), lone_lines=True).trace(np.array([open_spokes], np.int32), 48)
    found = [
        sum(
            int(part[i, j]) * X**i * Y**j * (1 + X + Y) ** (48 - int(i + j))
            for i, j in np.argwhere(part).tolist()
        )
        for part in parts[[0, 2]]
    ]
    assert [value % qubic.PRIME for value in found] == expected


@cache
def norm(forced, spokes):
    """Of four cells in a cycle, where spoke i joins cell i to the one before it. Terms cancel only if they
    force the very same cells. So marks at the start, which merge or remove terms, cannot raise it."""
    terms = {forced: 1}
    for i, player in enumerate(spokes):
        for cells, weight in list(terms.items()):
            if player and (more := forcing(cells, i, player)):
                terms[more] = terms.get(more, 0) - weight
    return sum(map(abs, terms.values()))


def forcing(cells, spoke, player):
    ends = spoke, (spoke - 1) % 4
    if any(cells[end] not in (0, player) for end in ends):
        return None
    return tuple(player if i in ends else owner for i, owner in enumerate(cells))


@cache
def greatest_norms(forced):
    """Under any pattern: of the plain polynomial, and of the coefficient of the first player's ε."""

    def epsilon(spokes):
        return sum(
            SURPLUS * norm(more, (*spokes[:i], 0, *spokes[i + 1 :]))
            for i in range(4)
            if spokes[i] == 1 and (more := forcing(forced, i, 1))
        )

    return max(norm(forced, spokes) for spokes in STATES), max(map(epsilon, STATES))


def block_of_norms(i):
    """The spokes link a block's cells in two cycles of four, so an entry is a product of two polynomials."""
    rest, cycles = list(qubic.RING[i]), []
    while rest:
        cycles.append([rest.pop()])
        while linked := [c for c in rest if any({c, cycles[-1][-1]} < line for line in qubic.SPOKES[i])]:
            cycles[-1].append(rest.pop(rest.index(linked[0])))
    assert list(map(len, cycles)) == [4, 4]

    def forced_by(state, joint):
        lines = zip(qubic.JOINTS[joint % 6], state, strict=True)
        return {(cell, player) for line, player in lines if player for cell in line & set(qubic.RING[i])}

    befores, afters = ([forced_by(state, joint) for state in STATES] for joint in (i, i + 1))
    plain, epsilon = np.zeros((2, 81, 81))
    for row, column in np.ndindex(81, 81):
        owners = dict(forced := befores[row] | afters[column])
        if len(owners) == len(forced):
            (a, b), (c, d) = (greatest_norms(tuple(owners.get(at, 0) for at in cycle)) for cycle in cycles)
            plain[row, column] = a * c
            epsilon[row, column] = a * d + b * c + SURPLUS * STATES[row].count(1) * a * c
    return with_epsilon(plain, epsilon)


def test_the_bounds_that_the_lanes_rely_on():
    blocks = [block_of_norms(i) for i in range(6)]
    for i in range(6):
        assert (blocks[i - 2] @ blocks[i - 1] @ blocks[i]).max() < 2**30
    whole = reduce(np.matmul, blocks)
    assert max(np.trace(whole[:81, :81]), np.trace(whole[:81, 81:])) < 2**59


def test_large_traces_and_weights_carry_from_digit_to_digit():
    def fillings(cells, xs, ys):
        return comb(cells, xs) * comb(cells - xs, ys) if 0 <= xs <= cells and ys >= 0 else 0

    large, weight = 3**21, 3**14
    boards = Boards(ring_cells=48, most_marks=32)
    trace = np.zeros((1, 33, 33), np.int64)
    trace[0, 0, 0], trace[0, 0, 2] = large, -large
    boards.add(trace, hub_marks=np.array([[3, 1]]), weights=np.array([weight]))
    assert boards.counts().tolist() == [
        [large * weight * (fillings(48, a - 3, b - 1) - fillings(46, a - 3, b - 3)) for b in range(33)]
        for a in range(33)
    ]
