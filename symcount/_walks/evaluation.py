"""One side's policy against three opponents, in floats, with no sampling.

Why it is right: the policy sees only the board, so every way to reach a board has the same future. One pass
down lists the boards, and asks the policy. One pass up finds each board's value, and its worth: the policy's
expected score if the opponent makes that least. The opponents choose by those two, and a last pass down
carries the chances. A policy need not respect symmetry, so no boards are merged.

Within a ply, one move never leads two boards to the same one. So each step is plain indexing, move by move.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from symcount._contract.rows import Row, by_outcome
from symcount._costs.table_size import moves_at, positions_by_depth
from symcount._errors import self_check
from symcount._rules.arrays import Array, boards_of, endings, playable
from symcount._rules.keys import Keys
from symcount._rules.start import Start
from symcount._rules.text import CODES, OPPONENT
from symcount._runtime.resources import Resources
from symcount._walks.played import require_room

# From unfinished boards and their legal moves [board, cell, mark] to the moves' chances.
Policy = Callable[[Array, Array], Array]

_MOVE_BYTES = 14, 40  # to keep a move, and to work on it
_BOARDS_AT_ONCE = 1 << 14
_TIE = 1e-13  # worths that are this near differ by rounding alone


class _Layer(NamedTuple):
    """The boards of one ply, in the order of their keys."""

    boards: Array
    keys: Array
    can_arise: Array  # while the policy plays its side


class _Move(NamedTuple):
    """One cell and mark, on all the boards of a ply where it is legal."""

    boards: Array
    children: Array
    chances: Array | None  # the policy's; None on the opponent's turn


class _Ply(NamedTuple):
    endings: Array
    moves: list[_Move]


class Evaluated(NamedTuple):
    against: list[list[Row]]  # a random opponent, a perfect one, and the best response
    exploitability: float


def evaluated(start: Start, policy: Policy, side: str, resources: Resources) -> Evaluated:
    expected = enumerate(positions_by_depth(start, len(start.empty)))
    _require_room([boards * moves_at(start, depth) for depth, boards in expected], resources)
    plies = list(_explored(start, policy, side, resources))
    values, worths = _judged(start, plies, side, resources)
    against = [_odds(start, plies, least, resources) for least in (None, values, worths)]
    return Evaluated(against, max(float(values[0][0] - worths[0][0]), 0.0))


def _explored(start: Start, policy: Policy, side: str, resources: Resources) -> Iterator[_Ply]:
    rules, counted = start.rules, []
    keys = np.zeros(1, Keys([range(len(start.empty))]).dtype)
    layer = _Layer(boards_of(start.marks, rules.cells), keys, np.ones(1, bool))
    for depth in range(len(start.empty) + 1):
        resources.report("following the moves", depth, len(start.empty))
        ended, marks = endings(layer.boards, start.play), start.puts(depth)
        free = playable(layer.boards, rules) & (ended == 0)[:, None]
        if not free.any():
            yield _Ply(ended, [])
            return
        counted.append(int(np.count_nonzero(free)) * len(marks))
        _require_room(counted, resources)
        chances = _asked(policy, layer, free, marks, resources) if start.mover(depth) == side else None
        moves, layer = _followed(layer, free, start.empty, marks, chances)
        yield _Ply(ended, moves)


def _asked(policy: Policy, layer: _Layer, free: Array, marks: str, resources: Resources) -> Array:
    """The chances [cell, mark, board]. They stay 0 on a board that cannot arise."""
    chances = np.zeros((free.shape[1], len(marks), len(free)))
    asked = np.flatnonzero(layer.can_arise & free.any(axis=1))
    for first in range(0, len(asked), _BOARDS_AT_ONCE):
        resources.report("asking the policy", first, len(asked))
        rows = asked[first : first + _BOARDS_AT_ONCE]
        legal = np.repeat(free[rows, :, None], len(marks), axis=2)
        chances[:, :, rows] = np.moveaxis(policy(layer.boards[rows], legal), 0, -1)
    return chances


def _followed(
    layer: _Layer, free: Array, cells: tuple[int, ...], marks: str, chances: Array | None
) -> tuple[list[_Move], _Layer]:
    """Each move keeps the keys in order, so sorting the next layer only has to merge those runs."""
    parents = {cell: np.flatnonzero(free[:, cell]).astype(np.int32) for cell in cells}
    runs = {
        (cell, mark): layer.keys[parents[cell]] + ((2 if mark == "X" else 1) << 2 * place)
        for (place, cell), mark in product(enumerate(cells), marks)
    }
    keys = np.sort(np.concatenate(list(runs.values())), kind="stable")
    keys = keys[np.append(True, keys[1:] != keys[:-1])]
    boards, moves = np.empty((len(keys), free.shape[1]), np.int8), []
    can_arise, is_made = np.zeros((2, len(keys)), bool)
    for (cell, mark), run in runs.items():
        rows, children = parents[cell], keys.searchsorted(run)
        own = None if chances is None else chances[cell, marks.index(mark), rows]
        can_arise[children[layer.can_arise[rows] if own is None else own > 0]] = True
        new = children[is_new := ~is_made[children]]
        boards[new], is_made[new] = layer.boards.take(rows[is_new], axis=0), True
        boards[new, cell] = CODES[mark]
        moves.append(_Move(rows, children.astype(np.int32), own))
    return moves, _Layer(boards, keys, can_arise)


def _judged(
    start: Start, plies: list[_Ply], side: str, resources: Resources
) -> tuple[list[Array], list[Array]]:
    """By ply, each board's value to `side` and its worth."""
    values: list[Array] = []
    worths: list[Array] = []
    for depth, (ended, moves) in reversed(list(enumerate(plies))):
        resources.report("finding the best response", len(values), len(plies))
        outcomes = (start.outcome(depth, ending) for ending in start.rules.endings)
        value = np.array([(each == side) - (each == OPPONENT[side]) for each in outcomes], np.int8)[ended]
        is_own = start.mover(depth) == side
        if moves:
            value[ended == 0] = -1 if is_own else 1
        worth = np.where(ended == 0, 0.0, value) if moves and is_own else value.astype(float)
        for boards, children, chances in moves:
            if chances is None:
                value[boards] = np.minimum(value[boards], values[-1][children])
                worth[boards] = np.minimum(worth[boards], worths[-1][children])
            else:
                value[boards] = np.maximum(value[boards], values[-1][children])
                worth[boards] += chances * worths[-1][children]
        values.append(value)
        worths.append(worth)
    return values[::-1], worths[::-1]


def _odds(start: Start, plies: list[_Ply], least: list[Array] | None, resources: Resources) -> list[Row]:
    """The opponent picks evenly among the moves that keep `least` as low as it is, or else among all."""
    counts, reached = [], np.ones(1)
    for depth, (ended, moves) in enumerate(plies):
        resources.report("adding up", depth, len(plies))
        counts.append([float(reached[ended == ending].sum()) for ending in start.rules.endings])
        if not moves:
            break
        if moves[0].chances is None:
            if least:
                kept = (least[depth + 1][move.children] <= least[depth][move.boards] + _TIE for move in moves)
                moves = [_Move(m.boards[k], m.children[k], None) for m, k in zip(moves, kept, strict=True)]
            choices = np.bincount(np.concatenate([move.boards for move in moves]), minlength=len(ended))
            reached /= np.maximum(choices, 1)
        arriving = np.zeros(len(plies[depth + 1].endings))
        for boards, children, chances in moves:
            arriving[children] += reached[boards] if chances is None else reached[boards] * chances
        self_check(abs(arriving.sum() - counts[-1][0]) < 1e-9, "the odds add up to 1")
        reached = arriving
    return by_outcome(start, counts, len(start.empty))


def _require_room(moves_by_ply: list[int], resources: Resources) -> None:
    require_room(sum(moves_by_ply), max(moves_by_ply), resources, _MOVE_BYTES)
