"""Sorts the patterns on the hub into classes that have the same trace.

A pattern is two *sets* of the hub's empty cells: the marks of the player who is next at the start, and the
other player's. A set is an int with a bit for each such cell, and so can index a table.

A spoke has two cells in the hub. If one player has both, the ring must keep that player from the other two,
and those two marks in the hub are *active*. No other mark matters to the ring. So a class is the patterns
whose active marks are alike, up to symmetry.

Tasks are named by their rows of `Hubs`, so any change to which rows there are needs new names.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from symcount._arithmetic.patterns import FIRST, NOBODY, pattern_classes
from symcount._methods.ring.cube import Cells, cube_of, surplus, symmetries_of
from symcount._rules.start import Start
from symcount._rules.symmetry import Permutation
from symcount._runtime.job import Job
from symcount._runtime.tasks import Array


class Hubs(NamedTuple):
    """A row for each class, number of marks and owner, in the order of the classes."""

    classes: Array  # numbered from 0
    open_spokes: Array  # [row, block]: bit 2i + player is set if the player has the hub's half of spoke i
    marks: Array  # [row, player]
    owners: Array  # 1 + the player who has a line within the hub, or 0 if neither has
    weights: Array  # the number of patterns. With an owner, the sum of their surpluses


class _Hub:
    """The hub of one start."""

    def __init__(self, start: Start) -> None:
        self.start = start
        self.cube = cube_of(start.rules.lines)
        self.free = [cell for cell in self.cube.hub if cell in start.empty]
        self.all_sets = np.arange(1 << len(self.free))

    def set_of(self, cells: Cells) -> int:
        return sum(1 << self.free.index(cell) for cell in cells if cell in self.free)

    def has_part(self, player: int, sets: Array, lines: Sequence[Cells]) -> list[Array]:
        """For each line, which of the sets give the player all the cells that the line has in the hub."""
        opponent = self.start.sides[1 - player]
        found = []
        for line in lines:
            is_blocked = any(self.start.marks[cell] == opponent for cell in line if cell in self.cube.hub)
            needed = self.set_of(line)
            found.append(((sets & needed) == needed) & (not is_blocked))
        return found

    def active_marks(self, player: int) -> Array:
        """For every set."""
        spokes = [line for of_block in self.cube.spokes for line in of_block]
        has_halves = self.has_part(player, self.all_sets, spokes)
        halves = [has_half * self.set_of(spoke) for has_half, spoke in zip(has_halves, spokes, strict=True)]
        return np.asarray(np.bitwise_or.reduce(halves))

    def images(self, symmetry: Permutation) -> Array:
        """For every set."""
        images = np.zeros_like(self.all_sets)
        for bit, cell in enumerate(self.free):
            images |= ((self.all_sets >> bit) & 1) << self.free.index(symmetry[cell])
        return images


def hubs_of(start: Start, depth: int, job: Job, lone_lines: bool) -> Hubs:
    """With `lone_lines`, it also keeps the patterns that have exactly one line within the hub."""
    hub, group = _Hub(start), symmetries_of(start)
    *patterns, weights = _list_patterns(hub, group, depth, job, most_lines=1 if lone_lines else 0)
    keys, key_of_pattern = np.unique(_least_keys(hub, group, job, *patterns), return_inverse=True)
    totals = np.zeros_like(keys)
    np.add.at(totals, key_of_pattern, weights)

    # Each distinct key becomes a row. The docstring of `_least_keys` shows a key's fields.
    active = keys >> 32, (keys >> 16) & 0xFFFF
    open_spokes = np.zeros((len(keys), len(hub.cube.spokes)), np.int32)
    for block, spokes in enumerate(hub.cube.spokes):
        for player in 0, 1:
            for i, has_half in enumerate(hub.has_part(player, active[player], spokes)):
                open_spokes[has_half, block] |= 1 << (2 * i + player)
    return Hubs(
        classes=np.unique(keys >> 16, return_inverse=True)[1],
        open_spokes=open_spokes,
        marks=np.array([(keys >> 8) & 0xFF, (keys >> 2) & 0x3F]).T,
        owners=keys & 3,
        weights=totals,
    )


def _list_patterns(hub: _Hub, group: list[Permutation], depth: int, job: Job, most_lines: int) -> Array:
    """One set of each class for the first player, with every set of the second's that goes with it.

    It leaves out the patterns with more than `most_lines` lines within the hub, and those with too many
    marks for `depth`.

    Returns six rows, with an entry for each pattern: the two players' active marks, their numbers of marks,
    the owner of a line within the hub, and the weight.
    """
    sets, hub_lines = hub.all_sets, hub.cube.hub_lines
    # Tables by [player][set].
    has_line = [np.array(hub.has_part(player, sets, hub_lines)) for player in (0, 1)]
    lines = [complete.sum(axis=0) for complete in has_line]
    surpluses = [[surplus(hub.start, line) for line in hub_lines] @ complete for complete in has_line]
    active = [hub.active_marks(player) for player in (0, 1)]
    is_few_enough = np.bitwise_count(sets) <= (depth + 1) // 2

    found: list[Array] = []
    for pattern in pattern_classes(hub.free, (FIRST, NOBODY), group, swappable=False):
        job.report("sorting patterns", len(found), None)
        first = sum(1 << bit for bit, cell in enumerate(hub.free) if pattern.marks[cell] == FIRST)
        lines_left = most_lines - lines[0][first]
        if is_few_enough[first] and lines_left >= 0:
            second = np.flatnonzero(((sets & first) == 0) & is_few_enough & (lines[1] <= lines_left))
            owner = lines[0][first] + 2 * lines[1][second]
            weight = pattern.weight * np.where(owner, surpluses[0][first] + surpluses[1][second], 1)
            rows = active[0][first], active[1][second], first.bit_count(), np.bitwise_count(second)
            found.append(np.array(np.broadcast_arrays(*rows, owner, weight), np.uint16))
    return np.concatenate(found, axis=1).astype(np.int64)


def _least_keys(hub: _Hub, group: list[Permutation], job: Job, *patterns: Array) -> Array:
    """Each pattern's least key under the group. From the empty board, the players may also change places.

    key:   first's active marks: 16 bits | second's: 16 | first's marks: 8 | second's: 6 | owner: 2
    """
    first_active, second_active, first_marks, second_marks, owners = patterns
    ways_round = [(first_active, second_active, first_marks << 8 | second_marks << 2 | owners)]
    if not hub.start.ply:
        other_owners = -owners % 3  # 1 and 2 change places
        ways_round.append((second_active, first_active, second_marks << 8 | first_marks << 2 | other_owners))
    least = np.full_like(owners, 1 << 62)
    for done, symmetry in enumerate(group):
        job.report("sorting patterns", done, len(group))
        image = hub.images(symmetry)
        for one, other, rest in ways_round:
            np.minimum(least, image[one] << 32 | image[other] << 16 | rest, out=least)
    return least
