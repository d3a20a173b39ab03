"""Finds a position's score, with its best and fastest moves, in one call of the kernel.

It asks the questions that `counts.py` asks for any other game. There are about a dozen, and late in a game of
Connect Four most take less time to answer than Python takes to ask them.

The `verdicts` keep each answer, by column and target. The questions depend only on the earlier answers, so a
round that was stopped can go on where it left off, and threads that share the array write the same values.
"""

import numpy as np

from symcount._methods.search.control import NO, UNKNOWN, YES, Record
from symcount._methods.search.four.bitboards import has_line, playable
from symcount._methods.search.four.negamax import prove
from symcount._methods.search.four.wide import count_cells, widened
from symcount._rules.rules import Rules
from symcount._runtime.kernels import borrowing, inlined
from symcount._runtime.tasks import Array

NO_VERDICTS = np.empty((0, 0), np.int8)


def new_verdicts(rules: Rules) -> Array:
    """A row for each column, and a last one for the position itself. Negative targets count from the end."""
    return np.full((rules.shape[1] + 1, 2 * rules.cells + 1), UNKNOWN, np.int8)


@borrowing
def search(given: Record, target: int, verdicts: Array) -> int:
    """With NO_VERDICTS, it gives the verdict on the target for the position in the state.

    Otherwise it solves that position, and the target must be the sign of its score. One kernel does both,
    because a second would compile the whole search again. So would each step below, if it were not inlined.
    """
    state = widened(given)
    if len(verdicts):
        return _solve(state, target, verdicts)
    return prove(state, state.own, state.other, target)


@inlined
def _solve(state: Record, sign: int, verdicts: Array) -> int:
    """Fills in the state's `score`, `best` and `fastest`. Returns YES, or UNKNOWN if it was stopped.

    Each of its steps likewise returns UNKNOWN, which is negative, in place of its result.
    """
    # The best moves come first. A move that cannot win at all need then not be searched for a quick win.
    every_column = (1 << state.columns) - 1
    any_loss = 1 - count_cells(state.board)
    state.best = _columns_reaching(state, every_column, sign if sign >= 0 else any_loss, verdicts)
    if state.best == UNKNOWN:
        return UNKNOWN
    size = _winners_score(state, sign, verdicts) if sign else 0
    if size == UNKNOWN:
        return UNKNOWN
    state.score = sign * size
    state.fastest = _columns_reaching(state, state.best, state.score, verdicts)
    return UNKNOWN if state.fastest == UNKNOWN else YES


@inlined
def _winners_score(state: Record, sign: int, verdicts: Array) -> int:
    """A binary search that begins at the shortest win, which is the cheapest to rule out."""
    cells_left = count_cells(state.board ^ state.own ^ state.other)
    high = cells_left if sign > 0 else cells_left - 1
    low = 2 - high % 2  # the winner moves every second turn, so its scores go in steps of 2
    failures = 0
    while low < high:
        trial = high - 2 * min(failures, (high - low) // 4)
        target = trial if sign > 0 else 1 - trial
        verdict = _verdict(state, state.own, state.other, target, verdicts[state.columns])
        if verdict == UNKNOWN:
            return UNKNOWN
        if verdict == (YES if sign > 0 else NO):
            low = trial
        else:
            high = trial - 2
            failures += 1
    return low


@inlined
def _columns_reaching(state: Record, columns: int, target: int, verdicts: Array) -> int:
    """Those of the columns in which a move reaches the target. Each column is a bit."""
    moves = playable(state, state.own | state.other)
    reaching = 0
    while moves:
        move = moves & -moves
        moves ^= move
        column = count_cells(move - 1) // (state.rows + 1)
        if not columns >> column & 1:
            continue
        if has_line(state.own | move, state.rows):
            reply = NO  # no score is higher
        else:
            reply = _verdict(state, state.other, state.own | move, 1 - target, verdicts[column])
        if reply == UNKNOWN:
            return UNKNOWN
        if reply == NO:
            reaching |= 1 << column
    return reaching


@inlined
def _verdict(state: Record, own: int, other: int, target: int, by_target: Array) -> int:
    verdict: int = by_target[target]
    if verdict == UNKNOWN:
        verdict = prove(state, own, other, target)
        if verdict != UNKNOWN:  # a thread that was stopped must not erase another's answer
            by_target[target] = verdict
    return verdict
