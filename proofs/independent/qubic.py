"""The line-free boards of Qubic as one residue: the sum, over plies t, of their number x zᵗ, modulo a prime.

    python proofs/independent/qubic.py 123456789

The games follow from those numbers. Two lists of them that differ modulo the prime agree at no more than 64
values of z.

Give an X the weight zu, and an O the weight z/u. Neither player has more than 48 marks, so a mean over the
50th roots of unity u picks out the boards on which X leads by 0 or 1.

A cell's *block* says which of its coordinates are 1 or 2. Once the *hub* is marked, the other blocks form a
ring in which only neighbours share lines, four at each *joint*. By inclusion and exclusion, each of those is
free, or is one player's and counts negatively. So the ring's weight is the trace of six 81 x 81 matrices.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, permutations, product
from typing import Any

import numpy as np
from numba import njit
from sympy import primitive_root

PRIME = 268_434_401  # 81 products of residues fit in 63 bits, and 50 divides PRIME - 1
WIDTH = 96  # of a matrix in memory, which is quicker than 81

Array = Any
Cell = tuple[int, ...]

CELLS = list(product(range(4), repeat=3))
RUNS = [(0, 1, 2, 3), (3, 2, 1, 0), *((i,) * 4 for i in range(4))]
LINES = {frozenset(zip(*runs, strict=True)) for runs in product(RUNS, repeat=3) if set(runs) & set(RUNS[:2])}
HUB, *RING = (
    [cell for cell in CELLS if "".join(str(int(0 < i < 3)) for i in cell) in blocks.split()]
    for blocks in ("000 111", "100", "110", "010", "011", "001", "101")
)


def _between(one: list[Cell], other: list[Cell]) -> list[frozenset[Cell]]:
    return sorted((line for line in LINES if line & set(one) and line & set(other)), key=sorted)


SPOKES = [_between(block, HUB) for block in RING]
JOINTS = [_between(RING[i - 1], RING[i]) for i in range(6)]
IN_HUB = [line for line in LINES if line <= set(HUB)]
assert sum(map(len, [*SPOKES, *JOINTS, IN_HUB])) == len(LINES) == 76


def residue(z: int, blocked: Collection[Cell] = ()) -> int:
    """Nobody may play on a `blocked` cell."""
    root = pow(primitive_root(PRIME), (PRIME - 1) // 50, PRIME)
    units = [pow(root, i, PRIME) for i in range(50)]
    weights = np.zeros((50, 17, 17), np.int64)  # [u, X's, O's]
    for i, x, o in np.ndindex(weights.shape):
        weights[i, x, o] = pow(z, x + o, PRIME) * pow(units[i], x - o, PRIME) % PRIME
    terms, fillings = zip(*(_block(i, blocked) for i in range(6)), strict=True)

    hubs: dict[tuple[int, ...], Array] = defaultdict(int)
    for halves, xs, os_, size in _hubs(blocked):
        hubs[halves] += weights[:, xs, os_] * size

    def weigh(halves: tuple[int, ...]) -> Array:
        return _traces(terms, fillings, halves, weights) * (hubs[halves] % PRIME) % PRIME

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sums = sum(pool.map(weigh, hubs)).tolist()
    # A class holds each hub with the players exchanged too, so leads of 1 and -1 count half each.
    total = sum(each * (2 + u + pow(u, -1, PRIME)) for each, u in zip(sums, units, strict=True))
    return total * pow(2 * 50, -1, PRIME) % PRIME


def _owners(marks: dict[Cell, int], lines: list[frozenset[Cell]]) -> list[int]:
    """For each line, the player, 1 or 2, who has all those of its cells that are in `marks`; or 0."""
    kinds = ({marks[cell] for cell in line if cell in marks} for line in lines)
    return [kind.pop() if len(kind) == 1 else 0 for kind in kinds]


def _block(i: int, blocked: Collection[Cell]) -> tuple[Array, Array]:
    """Its terms, as (the two joints' states, X's, O's), and its fillings, as (term, halves, sign).

    In the *halves*, bit 2n is set if X has the block's part of its nth line to the hub, and the next for O.
    """
    states, terms, fillings = {state: n for n, state in enumerate(product(range(3), repeat=4))}, {}, []
    for filling in product(*([0] if cell in blocked else range(3) for cell in RING[i])):
        marks = dict(zip(RING[i], filling, strict=True))
        joints = (product(*({0, owner} for owner in _owners(marks, JOINTS[j % 6]))) for j in (i, i + 1))
        halves = sum(owner << 2 * n for n, owner in enumerate(_owners(marks, SPOKES[i])))
        for before, after in product(*joints):
            term = states[before], states[after], filling.count(1), filling.count(2)
            fillings.append((terms.setdefault(term, len(terms)), halves, (-1) ** (4 - before.count(0))))
    return np.array(list(terms), np.uint8), np.array(fillings, np.int32)


def _symmetries(blocked: Collection[Cell]) -> Iterator[dict[Cell, Cell]]:
    for to, axes, flips in product(permutations(range(4)), permutations(range(3)), product((0, 3), repeat=3)):
        image = {cell: tuple(to[cell[axes[i]]] ^ flips[i] for i in range(3)) for cell in CELLS}
        keeps_lines = all(frozenset(map(image.get, line)) in LINES for line in LINES)
        if keeps_lines and all(image[cell] in blocked for cell in blocked):
            yield image


def _hubs(blocked: Collection[Cell]) -> Iterator[tuple[tuple[int, ...], int, int, int]]:
    """For each class of line-free hubs, under the symmetries and an exchange of the players: one member's
    halves for each block, its X's and O's, and the class's size. A hub's code has its marks in base 3."""
    free = [cell for cell in HUB if cell not in blocked]
    powers = 3 ** np.arange(len(free))
    images = np.unique(
        [powers[[free.index(g[cell]) for cell in free]] for g in _symmetries(blocked)], axis=0
    ).T
    spokes, diagonals = (
        [[int(cell in line) for cell in free] for line in lines] for lines in (chain(*SPOKES), IN_HUB)
    )
    spokes, unseen, code = np.array(spokes), bytearray([1]) * 3 ** len(free), 0
    while code >= 0:
        marks = code // powers % 3
        both, owned = np.array([marks, -marks % 3]), marks[:, None] == (1, 2)
        members = both @ images
        np.frombuffer(unseen, np.uint8)[members] = 0
        if (diagonals @ owned < 4).all():
            # Any member would do. Classes share more traces if it is the least by the marks in its halves.
            in_halves = (spokes @ owned == 2).any(axis=1) @ spokes > 0
            marks = members.flat[(both * in_halves @ images).argmin()] // powers % 3
            halves = (spokes @ (marks[:, None] == (1, 2)) == 2).reshape(6, 16) @ (1 << np.arange(16))
            yield tuple(halves.tolist()), sum(marks == 1), sum(marks == 2), len(np.unique(members))
        code = unseen.find(1, code)


@njit(nogil=True)
def _traces(
    terms: tuple[Array, ...], fillings: tuple[Array, ...], halves: tuple[int, ...], weights: Array
) -> Array:
    """For each u."""
    ways = [np.zeros(len(each), np.int64) for each in terms]
    for i in range(6):
        for f in range(len(fillings[i])):
            ways[i][fillings[i][f, 0]] += fillings[i][f, 2] * (fillings[i][f, 1] & halves[i] == 0)
    traces = np.zeros(len(weights), np.int64)
    for u, weight in enumerate(weights):
        whole = _matrix(terms[5], ways[5], weight)
        for i in range(4, 0, -1):
            whole = _product(_matrix(terms[i], ways[i], weight), whole)
        first = _matrix(terms[0], ways[0], weight).astype(np.int64)
        traces[u] = ((first[:, :81] * whole[:, :81].T).sum(axis=1) % PRIME).sum() % PRIME
    return traces


@njit
def _matrix(terms: Array, ways: Array, weight: Array) -> Array:
    matrix = np.zeros((81, WIDTH), np.int64)
    for t in range(len(terms)):
        matrix[terms[t, 0], terms[t, 1]] += ways[t] * weight[terms[t, 2], terms[t, 3]]
    return _reduced(matrix)


@njit
def _product(sparse: Array, dense: Array) -> Array:
    out = np.zeros((81, WIDTH), np.int64)
    for i in range(81):
        for j in range(81):
            factor = np.int64(sparse[i, j])
            if factor:
                for k in range(WIDTH):
                    out[i, k] += factor * dense[j, k]
    return _reduced(out)


@njit
def _reduced(matrix: Array) -> Array:
    out = np.zeros((81, WIDTH), np.uint32)
    for i in range(81):
        for j in range(81):
            if matrix[i, j]:
                out[i, j] = matrix[i, j] % PRIME
    return out


if __name__ == "__main__":
    print(residue(int(sys.argv[1])))
