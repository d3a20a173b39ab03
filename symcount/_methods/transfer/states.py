"""One player's states, found unit by unit. A set of units is an int, with a bit for each.

A *remainder* is what is left of a line once some units have been read. A *state* has a bit for each remainder
that a line can have at that point. The bit is set if taking the whole remainder would give the player a line.
So a state that has a remainder also has every longer one that holds it, and two part-boards with the same
future have the same state.

For example, a row of the cells 0 to 3 with k = 3 has the lines {0, 1, 2} and {1, 2, 3}. Once the cells 0 and
1 have been read, the remainders are {2} and {2, 3}:

    the player took    0 and 1          only 1       only 0, or neither
    the state has      {2}, {2, 3}      {2, 3}       nothing
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from symcount._runtime.tasks import stop_if_abandoned

# In place of a state, once the player has completed a line. It is so low that the code of any pair of states
# that includes it is negative.
DEAD_END = -1 << 40


class Level(NamedTuple):
    """The reading of one unit. The states before it and after it are each numbered from 0."""

    skip: list[int]  # for each state, the next one if the player does not take the unit
    take: list[int]  # and if the player does
    next_states: int  # how many there are after it


def levels_of(lines: Sequence[int], units: Sequence[int]) -> Iterator[Level]:
    states = [0]
    remainders: list[int] = []
    for unit in units:
        stop_if_abandoned()
        bit = 1 << unit
        new_lines = [line for line in lines if line & -line == bit]  # those whose first unit this is
        next_remainders = sorted({remainder & ~bit for remainder in remainders + new_lines} - {0})

        # The bits that each bit of a state sets in the next state.
        if_taken = [_implied_by(remainder & ~bit, next_remainders) for remainder in remainders]
        if_skipped = [
            0 if remainder & bit else implied for remainder, implied in zip(remainders, if_taken, strict=True)
        ]
        from_new_lines = reduce(or_, (_implied_by(line & ~bit, next_remainders) for line in new_lines), 0)

        numbers: dict[int, int] = {}
        skip = [numbers.setdefault(state, len(numbers)) for state in _unions(states, if_skipped, 0)]
        # The bit above those of the remainders says that a line is complete: see `_implied_by`.
        take = [
            DEAD_END if state >> len(next_remainders) else numbers.setdefault(state, len(numbers))
            for state in _unions(states, if_taken, from_new_lines)
        ]
        yield Level(skip, take, len(numbers))
        states, remainders = list(numbers), next_remainders


def _implied_by(remainder: int, remainders: list[int]) -> int:
    """A bit for each of the `remainders` that holds this one. One more bit, on top, is set if this one is
    empty, which means that the line is complete."""
    stop_if_abandoned()
    return sum(1 << place for place, other in enumerate([*remainders, 0]) if other & remainder == remainder)


def _unions(states: list[int], parts: list[int], always: int) -> list[int]:
    """For each state, the union of `always` and the parts that its bits pick, looked up a byte at a time."""
    unions = [always] * len(states)
    for low in range(0, len(parts), 8):
        stop_if_abandoned()
        by_byte = [0]
        for part in parts[low : low + 8]:
            by_byte += [union | part for union in by_byte]
        unions = [union | by_byte[state >> low & 255] for union, state in zip(unions, states, strict=True)]
    return unions
