"""Whether the player who is next can reach a target score, under any rules.

Here a *player* (0 for X, 1 for O) is not the same as the *side* of a mark, since pieces may be shared, and a
player may move twice running. Most of the pruning in `negamax.py` is then unsound. This much still holds:

- A move that wins at once settles the position, and one that loses at once is never tried.
- If no line that would be the attacker's win is live, the defender lasts.
- Without gravity, the cells that touch no live line are all alike, so only one of them is tried.
- With own pieces, only a mark on the cell itself keeps the opponent from completing a line there. So if the
  opponent moves next and would win by that line, the block is the only move.
"""

from typing import NamedTuple

import numpy as np

from symcount._methods.search.control import BUSY, FULL_EFFORT, NO, UNKNOWN, YES, ZERO, busy_slot, must_stop
from symcount._methods.search.general.board import (
    BLOCKED,
    PLAYABLE,
    PUT,
    TAKE_BACK,
    Layout,
    SearchBoard,
    mark,
)
from symcount._methods.search.general.moves import DEFERRAL, MOVE_BITS, take_best, was_deferred
from symcount._methods.search.general.table import least_image, look_up, remember
from symcount._methods.search.intrinsics import load, store
from symcount._methods.search.table import make_bound, work_of
from symcount._rules.rules import LOSING_LINE, WINNING_LINE, Rules
from symcount._rules.start import Start
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

_NOBODY = -1
_EITHER_PLAYER = 2  # who wins by the line depends on who completes it
_A_MOVE_WINS = -1

_TURN = np.dtype(
    [
        ("player", np.int64),
        ("first_side", np.int64),  # the sides that the move can put
        ("last_side", np.int64),
        ("winning_ending", np.int64),  # the kind of line that wins for the mover
        ("marks_to_come", np.int64, 2),  # the most that each side gets from here to the full board
    ]
)


class RuleTables(NamedTuple):
    """What `Play` says, in arrays for the kernel. An *ending* is WINNING_LINE, LOSING_LINE or 0 for none."""

    turns: Array  # [number of empty cells]
    endings: Array  # [line]
    winners: Array  # [side, ending]: the player who wins by such a line
    building_weights: Array  # [ending]: see `_building_weights`
    # Working space, by [side, cell].
    move_endings: Array  # what the move would complete
    priorities: Array


def tables_of(start: Start, layout: Layout) -> RuleTables:
    last_depth = len(start.empty)
    turns = []
    winners = np.full((2, 3), _NOBODY)
    for depth in range(last_depth + 1):
        player = start.mover(depth)
        sides = [start.sides.index(mark) for mark in start.puts(depth)]
        outcomes = {ending: start.outcome(depth + 1, ending) for ending in (WINNING_LINE, LOSING_LINE)}
        winning_ending = WINNING_LINE if outcomes[WINNING_LINE] == player else LOSING_LINE
        marks_to_come = np.subtract(start.most_marks[last_depth], start.most_marks[depth])
        turns.append(("XO".index(player), min(sides), max(sides), winning_ending, marks_to_come))
        for side in sides:
            for ending, outcome in outcomes.items():
                winner = 1 if outcome == "O" else 0
                agrees = winners[side, ending] in (_NOBODY, winner)
                winners[side, ending] = winner if agrees else _EITHER_PLAYER
    return RuleTables(
        turns=np.array(turns[::-1], _TURN),
        endings=np.array([line.ending for line in layout.lines], np.int64),
        winners=winners,
        building_weights=_building_weights(start.rules),
        move_endings=np.zeros((2, start.rules.cells), np.int64),
        priorities=np.zeros((2, start.rules.cells), np.int64),
    )


def _building_weights(rules: Rules) -> Array:
    """For the order of the moves: how many times more it counts to add to a line than to block it.

    In a game like Squava, a winning line is built across losing ones. If both kinds count alike they cancel
    out, and the threats that win such a game are tried last. So there a winning line counts for far more.
    With gravity, misère or shared pieces, that order takes more nodes than the plain one.
    """
    weights = np.full(3, 2, np.int64)
    if rules.losing and rules.pieces == "own" and not (rules.below or rules.misere):
        weights[WINNING_LINE] = 8
        weights[LOSING_LINE] = 1
    return weights


def with_own_working_space(rules: RuleTables) -> RuleTables:
    return rules._replace(move_endings=rules.move_endings.copy(), priorities=rules.priorities.copy())


@borrowing
def prove(board: SearchBoard, rules: RuleTables, owners: Array, empty: int, target: int) -> int:
    """Returns YES, NO, or UNKNOWN if it was stopped. `empty` is the number of empty cells."""
    for cell in range(len(owners)):
        if owners[cell] >= 0:
            _mark(board, owners[cell], cell, PUT)
    return _reaches(board, rules, empty, target, ZERO, ZERO)


@subroutine
def _mark(board: SearchBoard, side: int, cell: int, change: int) -> None:
    """Under `exact`, a mark also spoils each line of its own side that it would make too long."""
    mark(board, side, cell, change)
    for at in range(board.cells[cell].lines_to, board.cells[cell].ends_to):
        board.missing[side, board.cell_lines[at]] += change * BLOCKED


@subroutine
def _reaches(board: SearchBoard, rules: RuleTables, empty: int, target: int, top: int, may_defer: int) -> int:
    """The stack is free from `top`. With `may_defer`, it returns BUSY if another thread is searching here."""
    state = board.state
    attacking = target > 0
    attackers_target = max(target, 1 - target)
    horizon = empty + 1 - attackers_target
    attack_fails = NO if attacking else YES  # the verdict in that case
    if horizon <= 0:
        return attack_fails
    if must_stop(state):
        return UNKNOWN

    # List the moves, unless the table or a cutoff settles the position.
    symmetry, hashed = least_image(board)
    verdict = look_up(state, board.images, symmetry, hashed, target, FULL_EFFORT)
    if verdict != UNKNOWN:
        return verdict
    if may_defer and load(busy_slot(state, hashed)) == hashed:
        return BUSY
    attacker_can_win = _scan_lines(board, rules, empty, horizon, attacking)
    if not attacker_can_win:
        return attack_fails
    end = _list_moves(board, rules, empty, top)
    if end == _A_MOVE_WINS:
        return YES
    if end == top:  # every move loses
        return NO
    if horizon == 1:
        return attack_fails

    # Try them, the best first.
    if state.busy_slots:
        store(busy_slot(state, hashed), hashed)
    moves_again = rules.turns[empty].player == rules.turns[empty - 1].player
    next_target = target if moves_again else 1 - target
    verdict = NO
    nodes_before = state.nodes
    place = top
    while place < end and verdict == NO:
        move = take_best(board.stack, place, end)
        cell, side = move >> 1, move & 1
        can_wait = state.busy_slots != 0 and place > top and not was_deferred(board.stack[place])
        _mark(board, side, cell, PUT)
        reply = _reaches(board, rules, empty - 1, next_target, end, int(can_wait))
        _mark(board, side, cell, TAKE_BACK)
        if reply == BUSY:
            board.stack[place] -= DEFERRAL
        elif reply == UNKNOWN:
            return UNKNOWN
        else:
            verdict = reply if moves_again else 1 - reply
            place += 1
    if state.busy_slots:
        store(busy_slot(state, hashed), 0)

    bound = make_bound(target, verdict, work_of(state.nodes - nodes_before + 1))
    remember(state, board.images, symmetry, hashed, bound, FULL_EFFORT)
    return verdict


@subroutine
def _scan_lines(board: SearchBoard, rules: RuleTables, empty: int, horizon: int, attacking: bool) -> bool:
    """Fills the working space and each cell's `live_lines`. Returns whether the attacker can still win."""
    cells, move_endings, priorities = board.cells, rules.move_endings, rules.priorities
    turn = rules.turns[empty]
    defender = 1 - turn.player if attacking else turn.player
    for cell in range(len(cells)):
        move_endings[0, cell] = move_endings[1, cell] = 0
        priorities[0, cell] = priorities[1, cell] = 0
        cells[cell].live_lines = cells[cell].ends_to - cells[cell].lines_to  # a line's end is never dead
    attacker_can_win = False
    for side in range(2):
        marks = turn.marks_to_come[side] - rules.turns[empty - horizon].marks_to_come[side]
        for line in range(len(board.lines)):
            missing = board.missing[side, line]
            if missing > marks:
                continue
            ending = rules.endings[line]
            winner = rules.winners[side, ending]
            attacker_can_win |= winner != defender
            # To add to a line helps whoever would win by it, and to block it helps the other player.
            # Its worth grows fourfold with each mark, from six missing down.
            worth = 1 << 2 * (6 - min(missing, 6))
            if winner != turn.player:
                worth = -worth
            building_worth = rules.building_weights[ending] * worth
            for at in range(board.lines[line].begin, board.lines[line].end):
                cell = board.track[at]
                cells[cell].live_lines += 1
                priorities[side, cell] += building_worth
                priorities[1 - side, cell] -= worth
                if missing == 1 and move_endings[side, cell] != WINNING_LINE:  # which outranks a losing line
                    move_endings[side, cell] = ending
    return attacker_can_win


@subroutine
def _list_moves(board: SearchBoard, rules: RuleTables, empty: int, top: int) -> int:
    """Stacks the moves that do not end the game, each as 2 * cell + side. Returns the new top."""
    cells, move_endings = board.cells, rules.move_endings
    turn, next_turn = rules.turns[empty], rules.turns[empty - 1]
    other_side = 1 - turn.first_side
    each_puts_one_side = (
        turn.last_side != other_side and next_turn.first_side == other_side == next_turn.last_side
    )
    must_block_threats = each_puts_one_side and turn.player != next_turn.player
    end = top
    threat = -1
    has_dead_cell = False
    for cell in range(len(cells)):
        if cells[cell].status != PLAYABLE:
            continue
        is_dead = not (board.state.gravity or cells[cell].live_lines)
        if is_dead and has_dead_cell:
            continue
        has_dead_cell |= is_dead
        if must_block_threats and move_endings[other_side, cell] == next_turn.winning_ending:
            threat = cell
        for side in range(turn.first_side, turn.last_side + 1):
            if move_endings[side, cell] == turn.winning_ending:
                return _A_MOVE_WINS
            if not move_endings[side, cell]:
                board.stack[end] = rules.priorities[side, cell] << MOVE_BITS | cell << 1 | side
                end += 1
    if threat < 0:
        return end
    if move_endings[turn.first_side, threat]:  # the block itself would lose
        return top
    board.stack[top] = threat << 1 | turn.first_side
    return top + 1
