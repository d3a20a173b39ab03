"""The exact odds of a game between two policies.

The chance of reaching each position is carried forward through the graph of their moves. To stay exact
without reducing a fraction at each step, all the chances of a ply are whole numbers over one denominator.
From one ply to the next that denominator grows by a *scale*: the least common multiple of the positions'
total weights.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import lcm, prod
from typing import NamedTuple

import numpy as np

from symcount._contract.rows import Row, by_outcome
from symcount._errors import TooLargeError, self_check
from symcount._rules.arrays import Array
from symcount._rules.start import Start
from symcount._rules.text import OPPONENT
from symcount._runtime.resources import Resources
from symcount._views.wording import count_text
from symcount._walks.policy_graph import MoveMemory, Ply, Policy, PolicyGraph

BEST_RESPONSE = None  # stands in place of a policy
MEMORY = MoveMemory(to_keep=8, to_work_on=120)

# Python cannot be stopped while it reduces a fraction, which at this size takes a second.
_MOST_BITS = 1 << 20
_BITS_BETWEEN_REPORTS = 1 << 22


def odds_between(
    start: Start, policies: Mapping[str, Policy | None], merges: bool, resources: Resources
) -> list[Row]:
    """`policies` has each player's, whose weights are booleans or ints. `merges` if both respect symmetry."""
    plies = _graph_of(start, policies, merges, resources)
    for player, policy in policies.items():
        if policy is BEST_RESPONSE:
            plies = _with_best_moves_only(start, plies, player, resources)

    counts: list[list[Fraction]] = []
    chances = np.ones(1, object)
    denominator = 1
    for depth, (ply, scale) in enumerate(zip(plies, _scales(plies, resources), strict=True)):
        by_ending = (chances[ply.endings == ending].sum() for ending in start.rules.endings)
        counts.append([Fraction(chance, denominator) for chance in by_ending])
        if not len(ply.children):
            break
        denominator *= scale
        arriving = np.zeros(len(plies[depth + 1].endings), object)
        for positions, moves, unit in _parts(ply, scale, denominator.bit_length()):
            resources.report("adding up", depth + 1, len(plies))
            flows = np.repeat(chances[positions] * unit, ply.moves[positions])
            if ply.weights is not None:
                flows *= ply.weights[moves]
            np.add.at(arriving, ply.children[moves], flows)
        self_check(arriving.sum() == chances[ply.moves > 0].sum() * scale, "the odds add up to 1")
        chances = arriving
    return by_outcome(start, counts, len(start.empty))


def _graph_of(
    start: Start, policies: Mapping[str, Policy | None], merges: bool, resources: Resources
) -> list[Ply]:
    """It follows only the moves that have some weight. For a best response, those are all the moves."""
    graph = PolicyGraph(start, resources, MEMORY, merges)
    while not graph.is_complete:
        boards, legal = graph.unfinished()
        policy = policies[start.mover(len(graph.plies))]
        weights = legal if policy is BEST_RESPONSE else policy(boards, legal)
        chosen = weights.astype(bool)
        graph.follow(chosen, None if weights.dtype == bool else weights[chosen])
    return graph.plies


def _total_weights(ply: Ply) -> Array:
    """The weight of all the moves of each position that has any."""
    if ply.weights is None:
        return np.asarray(ply.moves[ply.moves > 0])
    return np.add.reduceat(ply.weights, ply.first_moves())


def _scales(plies: list[Ply], resources: Resources) -> list[int]:
    """Refuses as soon as the denominator is too long to work with, or to hold for two plies' positions."""
    widest = max((len(ply.endings) for ply in plies), default=0)
    scales: list[int] = []
    bits_so_far = 0
    for ply in plies:
        scale = 1
        for total in set(_total_weights(ply).tolist()):
            resources.report("finding a common denominator", len(scales) + 1, len(plies))
            scale = lcm(scale, total)
            bits = bits_so_far + scale.bit_length()
            needed = widest * bits // 2  # in bytes, which is room for four such numbers for each position
            if bits > _MOST_BITS or not resources.has_room_for(needed):
                digits = bits * 3 // 10
                raise TooLargeError(
                    f"the exact odds of these weights need {count_text(widest)} numbers of over "
                    f"{count_text(digits)} digits",
                    "Round the weights to whole numbers that have the same sum on every board",
                )
        scales.append(scale)
        bits_so_far += scale.bit_length()
    return scales


class _Part(NamedTuple):
    """A few of the unfinished positions of a ply."""

    positions: Array
    moves: slice  # of the ply's moves
    unit: Array  # for each position, what a weight of 1 is worth: the scale over its total weight


def _parts(ply: Ply, scale: int, bits: int) -> Iterator[_Part]:
    """Numbers of so many `bits` are slow to multiply. Between the parts, the caller looks at the clock."""
    unfinished = np.flatnonzero(ply.moves)
    totals = _total_weights(ply)
    step = _BITS_BETWEEN_REPORTS // (bits + 64) + 1
    first_move = 0
    for first in range(0, len(unfinished), step):
        positions = unfinished[first : first + step]
        last_move = first_move + ply.moves[positions].sum()
        distinct, numbers = np.unique(totals[first : first + step], return_inverse=True)
        yield _Part(positions, slice(first_move, last_move), (scale // distinct.astype(object))[numbers])
        first_move = last_move


def _with_best_moves_only(start: Start, plies: list[Ply], player: str, resources: Resources) -> list[Ply]:
    """Drops each move of `player` that is not a best response, by expectimax from the last ply backward.

    A position's *worth* is its chance to win times a prize, less its chance to lose. The prize is above the
    denominator of every chance, so the chance to lose only breaks ties.
    """
    opponents_depths = [depth for depth in range(len(plies)) if start.mover(depth) != player]
    opponents_scales = _scales([plies[depth] for depth in opponents_depths], resources)
    scales = dict(zip(opponents_depths, opponents_scales, strict=True))
    prizes = {player: 1 + prod(opponents_scales), OPPONENT[player]: -1}

    plies = list(plies)
    worths = np.zeros(0, object)
    denominator = 1
    for depth, ply in reversed(list(enumerate(plies))):
        scale = scales.get(depth, 1)
        denominator *= scale
        after_each_move = worths[ply.children]
        worths = np.zeros(len(ply.endings), object)
        is_kept = np.ones(len(ply.children), bool)
        moves_kept = ply.moves.copy()
        for positions, moves, unit in _parts(ply, scale, 2 * prizes[player].bit_length()):
            resources.report("finding the best replies", len(plies) - depth, len(plies))
            counts = ply.moves[positions]
            firsts = np.cumsum(counts) - counts
            options = after_each_move[moves]
            if start.mover(depth) == player:
                worths[positions] = np.maximum.reduceat(options, firsts)
                is_kept[moves] = options == np.repeat(worths[positions], counts)
                moves_kept[positions] = np.add.reduceat(is_kept[moves], firsts, dtype=np.int16)
            else:
                weighted = options if ply.weights is None else options * ply.weights[moves]
                worths[positions] = np.add.reduceat(weighted, firsts) * unit
        plies[depth] = ply._replace(moves=moves_kept, children=ply.children[is_kept])
        for ending in start.rules.endings:
            is_finished = (ply.endings == ending) & (ply.moves == 0)
            worths[is_finished] = denominator * prizes.get(start.outcome(depth, ending) or "", 0)
    return plies
