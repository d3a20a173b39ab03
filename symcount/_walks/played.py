"""The odds of a game between two policies.

Why it is right: a policy sees only the position, so all the ways to reach one have the same future, and
their chances can be added. If neither policy tells images apart, so can those of a whole class.

Every chance is a whole number over one denominator for each ply. A *scale* is what a ply multiplies it by.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from math import lcm, prod
from typing import NamedTuple

import numpy as np

from symcount._contract.rows import Row, by_outcome
from symcount._errors import TooLargeError, self_check
from symcount._rules.allowed import STANDARD_RULES
from symcount._rules.arrays import Array, boards_of, endings, playable
from symcount._rules.keys import Keys, group_on_empty_cells
from symcount._rules.start import Start
from symcount._rules.text import CODES, OPPONENT
from symcount._runtime.resources import Resources
from symcount._views.wording import LATER_START, count_text, size_text, try_one_of

ALLOWS = STANDARD_RULES

# From unfinished boards and their legal moves [board, cell, mark] to the moves' weights: booleans, or ints.
Policy = Callable[[Array, Array], Array]
BEST = None  # in place of a policy: the best reply to the other

_MOVE_BYTES = 8, 120  # to keep a move, and to work on it
# Python cannot be stopped while it reduces a fraction, which at this size takes a second.
_MOST_BITS = 1 << 20
_BITS_BETWEEN_REPORTS = 1 << 22


class _Ply(NamedTuple):
    """The positions at one depth, and their moves in order."""

    endings: Array
    moves: Array  # how many each position has
    children: Array
    weights: Array | None  # None if each position's moves are equally likely

    def totals(self) -> Array:
        """The weight of all the moves of each position that has any."""
        moves = self.moves[self.moves > 0]
        return moves if self.weights is None else np.add.reduceat(self.weights, np.cumsum(moves) - moves)

    def parts(self, scale: int, bits: int) -> Iterator[tuple[Array, slice, Array]]:
        """A few positions at a time, so that there is a look at the clock between long multiplications:
        their places, the stretch of their moves, and for each what a weight of 1 is worth."""
        going, totals, done = np.flatnonzero(self.moves), self.totals(), 0
        for first in range(0, len(going), step := _BITS_BETWEEN_REPORTS // (bits + 64) + 1):
            places = going[first : first + step]
            distinct, numbers = np.unique(totals[first : first + step], return_inverse=True)
            yield (
                places,
                slice(done, done := done + self.moves[places].sum()),
                (scale // distinct.astype(object))[numbers],
            )


def played_odds(
    start: Start, policies: Mapping[str, Policy | None], merges: bool, resources: Resources
) -> list[Row]:
    """`policies` are by player. `merges` if both respect symmetry."""
    plies = _explored(start, policies, merges, resources)
    for player in (player for player, policy in policies.items() if policy is BEST):
        plies = _with_best_moves_only(start, plies, player, resources)
    counts, chances, denominator = list[list[Fraction]](), np.ones(1, object), 1
    for ply, scale, following in zip(plies, _scales(plies, resources), [*plies[1:], plies[0]], strict=True):
        counts.append(
            [Fraction(chances[ply.endings == kind].sum(), denominator) for kind in start.rules.endings]
        )
        arriving, denominator = np.zeros(len(following.endings), object), denominator * scale
        for places, moves, shares in ply.parts(scale, denominator.bit_length()):
            resources.report("adding up", len(counts), len(plies))
            flows = np.repeat(chances[places] * shares, ply.moves[places])
            np.add.at(
                arriving, ply.children[moves], flows if ply.weights is None else flows * ply.weights[moves]
            )
        self_check(arriving.sum() == chances[ply.moves > 0].sum() * scale, "the odds add up to 1")
        chances = arriving
    return by_outcome(start, counts, len(start.empty))


def require_room(moves: int, at_once: int, resources: Resources, each: tuple[int, int] = _MOVE_BYTES) -> None:
    needed = moves * each[0] + at_once * each[1]
    if not resources.has_room_for(needed):
        raise TooLargeError(
            f"these players are predicted to make {count_text(moves)} different moves or more "
            f"({size_text(needed)}), and there is room for {size_text(resources.memory)}",
            try_one_of(LATER_START),
        )


def _scales(plies: list[_Ply], resources: Resources) -> list[int]:
    """Refuses as soon as the denominator is too long to work with, or to hold for two plies' positions."""
    scales, bits, widest = [], 0, max((len(ply.endings) for ply in plies), default=0)
    for ply in plies:
        scales.append(1)
        for total in set(ply.totals().tolist()):
            resources.report("finding a common denominator", len(scales), len(plies))
            scales[-1] = lcm(scales[-1], total)
            size = bits + scales[-1].bit_length()
            if size > _MOST_BITS or not resources.has_room_for(widest * size // 2):
                raise TooLargeError(
                    f"the exact odds of these weights need {count_text(widest)} numbers of over "
                    f"{count_text(size * 3 // 10)} digits",
                    "Round the weights to whole numbers that have the same sum on every board",
                )
        bits += scales[-1].bit_length()
    return scales


def _explored(
    start: Start, policies: Mapping[str, Policy | None], merges: bool, resources: Resources
) -> list[_Ply]:
    rules, empty = start.rules, np.array(start.empty, int)
    keys = Keys(group_on_empty_cells(start) if merges else [range(len(empty))])
    boards, plies = boards_of(start.marks, rules.cells), list[_Ply]()
    while len(boards):
        resources.report("following the moves", len(plies), len(empty))
        ended, policy = endings(boards, start.play), policies[start.mover(len(plies))]
        marks = np.array([CODES[mark] for mark in start.puts(len(plies))], np.int8)
        free = playable(boards, rules) & (ended == 0)[:, None]
        going = free.any(axis=1)
        boards, legal = boards[going], np.repeat(free[going, :, None], len(marks), axis=2)
        weights = (legal if policy is BEST else policy(boards, legal))[:, empty]
        chosen, moves = weights.astype(bool), np.zeros(len(ended), np.int16)
        moves[going] = chosen.sum(axis=(1, 2))
        count = int(moves.sum())
        require_room(count + sum(len(ply.children) for ply in plies), count, resources)

        after = keys.least_after(boards[:, empty], chosen, np.tile(marks, (len(boards), 1)))
        _, firsts, children = np.unique(after, return_index=True, return_inverse=True)
        plies.append(_Ply(ended, moves, children, None if weights.dtype == bool else weights[chosen]))
        parent, cell, mark = np.unravel_index(np.flatnonzero(chosen)[firsts], chosen.shape)
        boards = boards[parent]
        boards[np.arange(len(boards)), empty[cell]] = marks[mark]
    return plies


def _with_best_moves_only(start: Start, plies: list[_Ply], player: str, resources: Resources) -> list[_Ply]:
    """A position's worth is its chance to win times a prize, less its chance to lose. The prize is above
    the denominator of every chance, so that losing only breaks ties."""
    others = [depth for depth in range(len(plies)) if start.mover(depth) != player]
    scales = dict(zip(others, _scales([plies[depth] for depth in others], resources), strict=True))
    prizes = {player: 1 + prod(scales.values()), OPPONENT[player]: -1}
    plies, worths, denominator = list(plies), np.zeros(0, object), 1
    for depth, ply in reversed(list(enumerate(plies))):
        after, worths, moves = worths[ply.children], np.zeros(len(ply.endings), object), ply.moves.copy()
        denominator, kept = denominator * scales.get(depth, 1), np.ones(len(after), bool)
        for places, stretch, shares in ply.parts(scales.get(depth, 1), 2 * prizes[player].bit_length()):
            resources.report("finding the best replies", len(plies) - depth, len(plies))
            begins, options = np.cumsum(moves[places]) - moves[places], after[stretch]
            if depth in scales:
                weighed = options if ply.weights is None else options * ply.weights[stretch]
                worths[places] = np.add.reduceat(weighed, begins) * shares
            else:
                worths[places] = np.maximum.reduceat(options, begins)
                kept[stretch] = options == np.repeat(worths[places], moves[places])
                moves[places] = np.add.reduceat(kept[stretch], begins, dtype=np.int16)
        plies[depth] = ply._replace(moves=moves, children=ply.children[kept])
        for ending in start.rules.endings:
            finished = (ply.endings == ending) & (moves == 0)
            worths[finished] = denominator * prizes.get(start.outcome(depth, ending) or "", 0)
    return plies
