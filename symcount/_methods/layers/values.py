"""Finds the values in one pass from the full board back, at two bits an entry. It is for games in which the
players take alternate turns, and each puts only their own mark.

No pass has to find what play reaches, since without gravity a board's lines tell. Every line-free board is a
position. A board with lines is one if they are all the last mover's and share a cell, which can have been the
last move.

    byte:   entry 3 | entry 2 | entry 1 | entry 0        Each is NO_POSITION, or the value for who is next.
"""

from collections.abc import Sequence

import numpy as np

from symcount._contract.solver import sign
from symcount._methods.layers.blocks import Block, batches, count_kinds, count_positions
from symcount._methods.layers.kernels import CHILD, CHUNK, PARENT, list_masks, room_for_masks
from symcount._methods.layers.ranks import patterns_at
from symcount._rules.rules import NO_LINE, WINNING_LINE
from symcount._runtime.kernels import borrowing, kernel
from symcount._runtime.tasks import Array, Result, StoredArray

NO_POSITION, LOSS, DRAW, WIN = range(4)


def value(block: Block, *children: StoredArray, finals: Sequence[int], classes: bool) -> Result:
    """The task for one block. Figures: the positions that are lost, drawn and won for who is next."""
    geometry = block.geometry
    rows, size = block.shape
    padded_size = -(-size // 4) * 4
    # A byte an entry, until they are packed.
    values = np.full((rows, padded_size), LOSS if children else DRAW + sign(finals[NO_LINE]), np.uint8)
    values[:, size:] = NO_POSITION
    for child, batch in batches(block, children, parent_depth=block.depth):
        _pull_values(values, child, *batch)

    (last_mover,) = geometry.new_bits[block.depth - 1] if block.depth else [0]
    last_movers_lines, others_lines = geometry.lines([last_mover]), geometry.lines([1 - last_mover])
    _apply_lines(
        values,
        block.keys,
        patterns_at(geometry, block.depth),
        last_movers_lines,
        others_lines,
        DRAW + sign(finals[WINNING_LINE]),
        room_for_masks(last_movers_lines),
        room_for_masks(others_lines),
        np.empty(CHUNK, np.uint32),
    )
    # Read four entries as one word, and shift the two bits of each down into its lowest byte.
    fours = values.view("<u4")
    packed = (fours | fours >> 6 | fours >> 12 | fours >> 18).astype(np.uint8)
    return Result(count_positions(block, values, count_kinds(values, 3), classes), packed)


@kernel
def _pull_values(parents: Array, children: Array, links: Array, ranks: Array, offset: int) -> None:
    """Raises each parent to the opposite of its child's value. A child that is no position gives nonsense,
    but its parent then has a line, and `_apply_lines` overwrites it."""
    fours = np.empty(ranks.shape[1], np.uint8)
    for link in range(len(links)):
        child, parent = children[links[link, CHILD]], parents[links[link, PARENT], offset:]
        child_ranks = ranks[link]
        # This gather has its own loop, so that the next loop runs in vectors.
        for i in range(len(child_ranks)):
            fours[i] = child[np.uint32(child_ranks[i]) >> np.uint32(2)]
        for i in range(len(child_ranks)):
            four, place = fours[i], np.uint8(child_ranks[i])
            two = np.uint8(four >> 4) if place & 2 else four
            one = np.uint8(two >> 2) if place & 1 else two
            parent[i] = max(parent[i], np.uint8(LOSS + WIN - (one & 3)))


@borrowing
def _apply_lines(
    values: Array,
    keys: Array,
    patterns: Array,
    last_movers_lines: Array,
    others_lines: Array,
    facing_a_line: int,
    last_movers: Array,
    others: Array,
    shared: Array,
) -> None:
    """Gives each board with a line the value `facing_a_line`, or NO_POSITION.

    The last three arguments are working space: the masks of each side's lines and, for each entry of a chunk,
    the cells that all the last mover's lines share.
    """
    for row in range(len(keys)):
        last_movers_count = list_masks(last_movers, keys[row], last_movers_lines)
        others_count = list_masks(others, keys[row], others_lines)
        for begin in range(0, len(patterns), CHUNK):
            entries, chunk = values[row, begin : begin + CHUNK], patterns[begin : begin + CHUNK]
            if last_movers_count:
                for i in range(len(chunk)):
                    shared[i] = 0xFFFFFFFF
            for line in range(last_movers_count):
                mask, needed = last_movers[line, 0], last_movers[line, 1]
                for i in range(len(chunk)):
                    if np.uint32(chunk[i] & mask) == needed:
                        shared[i] &= mask
                        entries[i] = facing_a_line if shared[i] else NO_POSITION
            for line in range(others_count):
                mask, needed = others[line, 0], others[line, 1]
                for i in range(len(chunk)):
                    entries[i] = NO_POSITION if np.uint32(chunk[i] & mask) == needed else entries[i]
