"""One side's policy against three opponents, in floats, with no sampling.

It makes three kinds of pass over the graph of every position:
1. Forward, to list the boards and to ask the policy for its chances. A policy need not respect symmetry, so
   no boards are merged.
2. Backward, to find two figures for each board. Its *value* is the result of perfect play. Its *worth* is
   the policy's expected score, if the opponent plays the best response.
3. Forward again for each opponent, to carry the chance of reaching each board. The perfect opponent chooses
   by the values, and the best response chooses by the worths.
"""

from typing import NamedTuple

import numpy as np

from symcount._contract.rows import Row, by_outcome
from symcount._errors import self_check
from symcount._rules.arrays import Array
from symcount._rules.rules import NO_LINE
from symcount._rules.start import Start
from symcount._rules.text import OPPONENT
from symcount._runtime.resources import Resources
from symcount._walks.policy_graph import MoveMemory, Ply, Policy, PolicyGraph

_MEMORY = MoveMemory(to_keep=14, to_work_on=40)
_BOARDS_AT_ONCE = 1 << 14
_TIE = 1e-13  # worths that are this near differ by rounding alone


class Evaluated(NamedTuple):
    against: list[list[Row]]  # a random opponent, a perfect one, and the best response
    exploitability: float


def evaluated(start: Start, policy: Policy, side: str, resources: Resources) -> Evaluated:
    """The policy's weights must be chances, which add up to 1 on each board."""
    _MEMORY.require_room_for_every_move(start, merges=False, resources=resources)
    plies = _graph_with_chances(start, policy, side, resources)
    values, worths = _values_and_worths(start, plies, side, resources)
    against = [_odds(start, plies, minimized, resources) for minimized in (None, values, worths)]
    return Evaluated(against, exploitability=max(float(values[0][0] - worths[0][0]), 0.0))


def _graph_with_chances(start: Start, policy: Policy, side: str, resources: Resources) -> list[Ply]:
    """Values need every move. But the policy is asked only about the boards that can arise as it plays."""
    graph = PolicyGraph(start, resources, _MEMORY)
    can_arise = np.ones(1, bool)
    while not graph.is_complete:
        boards, legal = graph.unfinished()
        if start.mover(len(graph.plies)) == side:
            chances = _chances(policy, boards, legal, can_arise[graph.is_unfinished], resources)
            ply = graph.follow(legal, chances)
            is_played = chances > 0
        else:
            ply = graph.follow(legal)
            is_played = np.repeat(can_arise, ply.moves)
        can_arise = np.zeros(len(graph.is_unfinished), bool)
        can_arise[ply.children[is_played]] = True
    return graph.plies


def _chances(policy: Policy, boards: Array, legal: Array, can_arise: Array, resources: Resources) -> Array:
    """The chance of each legal move. It stays 0 on a board that cannot arise."""
    asked = np.flatnonzero(can_arise)
    answers = [np.zeros(0)]
    for first in range(0, len(asked), _BOARDS_AT_ONCE):
        resources.report("asking the policy", first, len(asked))
        rows = asked[first : first + _BOARDS_AT_ONCE]
        legal_here = legal[rows]
        answers.append(policy(boards[rows], legal_here)[legal_here])
    is_asked = np.repeat(can_arise, legal.sum(axis=(1, 2), dtype=np.int16))
    chances = np.zeros(len(is_asked))
    chances[is_asked] = np.concatenate(answers)
    return chances


def _values_and_worths(
    start: Start, plies: list[Ply], side: str, resources: Resources
) -> tuple[list[Array], list[Array]]:
    """Each is a list by ply, with a figure from -1 to 1 for each board, as `side` sees it."""
    scores = {side: 1, OPPONENT[side]: -1}
    values: list[Array] = []
    worths: list[Array] = []
    for depth, ply in reversed(list(enumerate(plies))):
        resources.report("finding the best response", len(values), len(plies))
        by_ending = [scores.get(start.outcome(depth, ending) or "", 0) for ending in start.rules.endings]
        value = np.array(by_ending, np.int8)[ply.endings]
        worth = value.astype(float)
        if len(ply.children):
            is_unfinished, firsts = ply.moves > 0, ply.first_moves()
            next_values, next_worths = values[-1].take(ply.children), worths[-1].take(ply.children)
            if ply.weights is None:  # the opponent is next
                value[is_unfinished] = np.minimum.reduceat(next_values, firsts)
                worth[is_unfinished] = np.minimum.reduceat(next_worths, firsts)
            else:
                value[is_unfinished] = np.maximum.reduceat(next_values, firsts)
                worth[is_unfinished] = np.add.reduceat(ply.weights * next_worths, firsts)
        values.append(value)
        worths.append(worth)
    return values[::-1], worths[::-1]


def _odds(start: Start, plies: list[Ply], minimized: list[Array] | None, resources: Resources) -> list[Row]:
    """The opponent picks evenly among the moves that keep `minimized` least. With None, it picks any."""
    counts = []
    reached: Array = np.ones(1)
    for depth, ply in enumerate(plies):
        resources.report("adding up", depth, len(plies))
        counts.append([float(reached[ply.endings == ending].sum()) for ending in start.rules.endings])
        if not len(ply.children):
            break
        if ply.weights is not None:
            flows = np.repeat(reached, ply.moves)
            flows *= ply.weights
        elif minimized is None:
            flows = np.repeat(reached / np.maximum(ply.moves, 1), ply.moves)
        else:
            flows = _flows_to_the_least(ply, reached, minimized[depth], minimized[depth + 1])
        reached = np.bincount(ply.children, flows, minlength=len(plies[depth + 1].endings))
        self_check(abs(reached.sum() - counts[-1][NO_LINE]) < 1e-9, "the odds add up to 1")
    return by_outcome(start, counts, len(start.empty))


def _flows_to_the_least(ply: Ply, reached: Array, least: Array, after: Array) -> Array:
    """Shares each board's chance evenly among the moves whose figure `after` is the board's `least`."""
    is_kept = after.take(ply.children) <= np.repeat(least + _TIE, ply.moves)
    is_unfinished = ply.moves > 0
    kept = np.add.reduceat(is_kept, ply.first_moves(), dtype=np.int16)
    flows = np.repeat(reached[is_unfinished] / kept, ply.moves[is_unfinished])
    flows *= is_kept
    return flows
