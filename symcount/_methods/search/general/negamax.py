"""Whether the player who is next can reach a target score, with own pieces in alternate turns.

With less than `FULL_EFFORT`, this is a quick search for a win, in which the attacker tries fewer moves. An
attacking move costs effort if it is not the first in the order, and a defender's move costs 1 unless it was
forced. With no effort left, the attacker tries only threats, each of which forces its reply. The defender
always tries every move. So an attacker's success is a proof, but its failure is one only at full effort.

Each player has one mark here, so `player` is also that mark's side (see `board.py`).

All of this holds in a game with a maker too, whose opponent is simply a player with no live line.
"""

from symcount._methods.search.control import BUSY, FULL_EFFORT, NO, UNKNOWN, YES, ZERO, busy_slot, must_stop
from symcount._methods.search.general.board import PUT, TAKE_BACK, SearchBoard, completing_cell, mark
from symcount._methods.search.general.cutoffs import ONE, has_pairing, held_by_follow_up, potential
from symcount._methods.search.general.moves import DEFERRAL, list_moves, list_threats, take_best, was_deferred
from symcount._methods.search.general.table import least_image, look_up, remember
from symcount._methods.search.intrinsics import load, store
from symcount._methods.search.table import make_bound, work_of
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

_MOVES_TRIED_FOR_A_PAIRING = 4


@borrowing
def prove(board: SearchBoard, owners: Array, player: int, empty: int, target: int, effort: int) -> int:
    """Returns YES, NO, or UNKNOWN if it was stopped. `empty` is the number of empty cells."""
    _set_up(board, owners)
    return _reaches(board, player, empty, target, effort, ZERO, ZERO)


@borrowing
def find_pairing(board: SearchBoard, owners: Array, player: int) -> bool:
    """A pairing against the player. If it finds one, the two cells of each pair have the same `group`."""
    _set_up(board, owners)
    return has_pairing(board, player, len(owners))


@subroutine
def _set_up(board: SearchBoard, owners: Array) -> None:
    for cell in range(len(owners)):
        if owners[cell] >= 0:
            mark(board, owners[cell], cell, PUT)


@subroutine
def _reaches(
    board: SearchBoard, player: int, empty: int, target: int, effort: int, top: int, may_defer: int
) -> int:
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

    # Win at once, or block the opponent's threat.
    if not state.misere:
        if completing_cell(board, player, -1) >= 0:
            return YES
        if horizon <= (2 if attacking else 1):  # the attacker has no later move
            return attack_fails
        threat = completing_cell(board, 1 - player, -1)
        if threat >= 0:
            if completing_cell(board, 1 - player, threat) >= 0:
                return NO
            mark(board, player, threat, PUT)
            reply = _reaches(board, 1 - player, empty - 1, 1 - target, effort, top, may_defer)
            mark(board, player, threat, TAKE_BACK)
            return 1 - reply if NO <= reply <= YES else reply

    # List the moves, unless the table or a cutoff settles the position.
    if effort == 0:
        end = list_threats(board, player, top) if attacking else top
        if end == top:
            return attack_fails
    symmetry, hashed = least_image(board)
    verdict = look_up(state, board.images, symmetry, hashed, target, effort)
    if verdict != UNKNOWN:
        return verdict
    if effort:
        if _attack_is_hopeless(board, player, empty, horizon, attacking):
            return attack_fails
        if may_defer and load(busy_slot(state, hashed)) == hashed:
            return BUSY
        if not state.misere:
            # First try threats alone, which is a search with no effort. A defender may win by them too.
            wins_by_threats = _reaches(board, player, empty, max(target, 1), ZERO, top, ZERO)
            if wins_by_threats != NO:
                return wins_by_threats
        end = list_moves(board, player, horizon, attacking, top)

    # Try them, the best first.
    is_parallel = state.busy_slots != 0 and effort != 0
    if is_parallel:
        store(busy_slot(state, hashed), hashed)
    verdict = NO
    nodes_before = state.nodes
    if effort and not attacking and _a_move_leaves_a_pairing(board, player, horizon, top, end):
        verdict = YES
        effort = FULL_EFFORT  # a pairing stops any attack
    place = top
    while place < end and verdict == NO:
        cell = take_best(board.stack, place, end)
        effort_left = effort
        if 0 < effort < FULL_EFFORT:
            effort_left -= _effort_for(place - top) if attacking else 1
            if attacking and effort_left <= 0:
                break
        # The first move is never deferred. Nor is one whose effort depends on its place in the order.
        can_wait = is_parallel and place > top and not was_deferred(board.stack[place])
        can_wait &= effort == FULL_EFFORT or not attacking
        if state.misere and _completes_a_line(board, player, cell):
            reply = YES
        else:
            mark(board, player, cell, PUT)
            reply = _reaches(board, 1 - player, empty - 1, 1 - target, effort_left, end, int(can_wait))
            mark(board, player, cell, TAKE_BACK)
        if reply == BUSY:
            board.stack[place] -= DEFERRAL
        elif reply == UNKNOWN:
            return UNKNOWN
        else:
            verdict = 1 - reply
            place += 1
    if is_parallel:
        store(busy_slot(state, hashed), 0)

    bound = make_bound(target, verdict, work_of(state.nodes - nodes_before + 1))
    # An attack that succeeds is a proof at any effort. One that fails has failed only at this effort.
    remember(state, board.images, symmetry, hashed, bound, effort if verdict == attack_fails else FULL_EFFORT)
    return verdict


@subroutine
def _attack_is_hopeless(board: SearchBoard, player: int, empty: int, horizon: int, attacking: bool) -> bool:
    # The attacker wins by a line of its own, or in misère by a line of the defender's.
    if attacking != (board.state.misere != 0):
        owner, moves = player, (horizon + 1) // 2
    else:
        owner, moves = 1 - player, horizon // 2
    total = potential(board, owner, moves)
    if total == 0:  # no line is live
        return True
    if board.state.misere:
        return False
    if board.state.gravity:
        return attacking and held_by_follow_up(board, owner, moves, empty)
    if attacking:
        return 2 * total < ONE or has_pairing(board, owner, moves)
    return total < ONE


@subroutine
def _a_move_leaves_a_pairing(board: SearchBoard, player: int, horizon: int, top: int, end: int) -> bool:
    """A quick look at the defender's best few moves, before any of them is searched in depth."""
    if board.state.misere or board.state.gravity:
        return False
    for place in range(top, min(top + _MOVES_TRIED_FOR_A_PAIRING, end)):
        cell = take_best(board.stack, place, end)
        mark(board, player, cell, PUT)
        found = has_pairing(board, 1 - player, horizon // 2)
        mark(board, player, cell, TAKE_BACK)
        if found:
            return True
    return False


@subroutine
def _completes_a_line(board: SearchBoard, player: int, cell: int) -> bool:
    for at in range(board.cells[cell].lines_from, board.cells[cell].lines_to):
        if board.missing[player, board.cell_lines[at]] == 1:
            return True
    return False


@subroutine
def _effort_for(earlier_moves: int) -> int:
    """0 for the first move, 1 for the second, 2 for the next two, 3 for the next four, and so on."""
    effort = 0
    while earlier_moves >> effort:
        effort += 1
    return effort
