"""The cube as a hub and a ring, and its symmetries."""

from collections import defaultdict
from functools import lru_cache
from itertools import permutations, product
from typing import NamedTuple

from symcount._rules.start import Start
from symcount._rules.symmetry import Permutation

Cells = tuple[int, ...]

_POINTS = list(product(range(4), repeat=3))
_BLOCK_OF = [tuple(0 < at < 3 for at in point) for point in _POINTS]  # which coordinates are inner


class Cube(NamedTuple):
    hub: Cells
    hub_lines: list[Cells]  # those that lie wholly in it
    blocks: list[Cells]  # in their order round the ring
    joints: list[list[Cells]]  # the lines from each block to the one before it
    spokes: list[list[Cells]]  # the lines from each block to the hub


@lru_cache(maxsize=1)
def cube_of(lines: tuple[Cells, ...]) -> Cube:
    between = defaultdict(list)  # the lines of each pair of blocks
    for line in lines:
        between[frozenset(_BLOCK_OF[cell] for cell in line)].append(line)
    blocks = sorted(set(_BLOCK_OF))
    # A block of the hub has lines to every other block. In the ring, each has lines to the next.
    hub = [block for block in blocks if all(frozenset([block, b]) in between for b in blocks if b != block)]
    ring = [next(block for block in blocks if block not in hub)]
    while rest := [b for b in blocks if b not in hub + ring and frozenset([ring[-1], b]) in between]:
        ring.append(rest[0])
    return Cube(
        hub=tuple(cell for cell, block in enumerate(_BLOCK_OF) if block in hub),
        hub_lines=between[frozenset(hub)],
        blocks=[tuple(cell for cell, block in enumerate(_BLOCK_OF) if block == own) for own in ring],
        joints=[between[frozenset([ring[i - 1], own])] for i, own in enumerate(ring)],
        spokes=[[line for end in hub for line in between[frozenset([end, own])]] for own in ring],
    )


def symmetries_of(start: Start) -> list[Permutation]:
    """Those of Qubic's 192 symmetries that fix the start, whatever group the game has.

    A line's coordinates stay, rise or fall. So it stays a line when the axes are shuffled or reversed, and
    when all three are renumbered alike in a way that commutes with reversing.
    """
    cell_at = {point: cell for cell, point in enumerate(_POINTS)}
    renumberings = [(0, 1, 2, 3), (0, 2, 1, 3), (1, 0, 3, 2), (1, 3, 0, 2)]
    marked = [cell for cell, mark in enumerate(start.marks) if cell not in start.empty]

    def image(cell: int, renumbering: Cells, axes: Cells, flips: Cells) -> int:
        point = (renumbering[_POINTS[cell][axis]] for axis in axes)
        # A flip of 3 reverses its axis, and a flip of 0 leaves it.
        return cell_at[tuple(at ^ flip for at, flip in zip(point, flips, strict=True))]

    return [
        tuple(image(cell, *motion) for cell in range(len(_POINTS)))
        for motion in product(renumberings, permutations(range(3)), product((0, 3), repeat=3))
        if all(start.marks[image(cell, *motion)] == start.marks[cell] for cell in marked)
    ]


def surplus(start: Start, line: Cells) -> int:
    """If this is a board's only line, how many more moves than one can have been the last."""
    return sum(cell in start.empty for cell in line) - 1
