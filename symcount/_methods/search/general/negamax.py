"""Whether the player who is next can reach a target score, with own pieces in alternate turns.

With a target above 0 that player *attacks*, and has to win within a `horizon` of so many moves. Otherwise the
player *defends*, and has only to last that long.

With less than `FULL` effort, the attacker tries fewer moves: those low in the order cost effort, and so does
each move that leaves the defender a choice. With none left, only sequences of threats are tried. The defender
always tries everything. So an attacker's success is a proof, and a failure is one only at `FULL` effort.

All of it holds for a maker too, whose opponent is simply a player with no live line.
"""

from symcount._methods.search.general.board import (
    SearchBoard,
    completing_cell,
    least_image,
    mark,
    recall,
    remember,
)
from symcount._methods.search.general.moves import (
    ONE,
    PUT_OFF,
    list_moves,
    list_threats,
    pairing,
    potential,
    replies_on_top,
    take_best,
)
from symcount._methods.search.machine import (
    BUSY,
    FULL,
    NO,
    OPEN,
    YES,
    ZERO,
    busy_sign,
    fact,
    load,
    must_stop,
    store,
)
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

_PAIRINGS_TRIED = 4


@borrowing
def prove(board: SearchBoard, owners: Array, player: int, empty: int, target: int, effort: int) -> int:
    """YES, NO, or OPEN if it was stopped."""
    _set_up(board, owners)
    return _reaches(board, player, empty, target, effort, ZERO, ZERO)


@borrowing
def is_paired(board: SearchBoard, owners: Array, player: int) -> bool:
    _set_up(board, owners)
    return pairing(board, player, len(owners))


@subroutine
def _set_up(board: SearchBoard, owners: Array) -> None:
    for cell in range(len(owners)):
        if owners[cell] >= 0:
            mark(board, owners[cell], cell, 1)


@subroutine
def _reaches(
    board: SearchBoard, player: int, empty: int, target: int, effort: int, top: int, may_skip: int
) -> int:
    """With `may_skip`, returns BUSY if another thread is searching this board."""
    state, attacking = board.state, target > 0
    horizon, held = empty + 1 - max(target, 1 - target), NO if attacking else YES
    if horizon <= 0:
        return held
    if must_stop(state):
        return OPEN

    if not state.misere:
        if completing_cell(board, player, -1) >= 0:
            return YES
        if horizon <= 1 + attacking:
            return held
        forced = completing_cell(board, 1 - player, -1)
        if forced >= 0:
            if completing_cell(board, 1 - player, forced) >= 0:
                return NO
            mark(board, player, forced, 1)
            reply = _reaches(board, 1 - player, empty - 1, 1 - target, effort, top, may_skip)
            mark(board, player, forced, -1)
            return 1 - reply if NO <= reply <= YES else reply
    if effort == 0:
        end = list_threats(board, player, top) if attacking else top
        if end == top:
            return held

    image, hashed = least_image(board)
    known = recall(state, board.images, image, hashed, target, effort)
    if known != OPEN:
        return known
    if effort:
        if _attack_is_hopeless(board, player, empty, horizon, attacking):
            return held
        if may_skip and load(busy_sign(state, hashed)) == hashed:
            return BUSY
        if not state.misere:
            by_threats = _reaches(board, player, empty, max(target, 1), ZERO, top, ZERO)
            if by_threats != NO:
                return by_threats
        end = list_moves(board, player, horizon, attacking, top)
    shared = state.busy != 0 and effort != 0
    if shared:
        store(busy_sign(state, hashed), hashed)

    answer, began, place = NO, state.nodes, top
    if effort and not attacking and _a_move_leaves_a_pairing(board, player, horizon, top, end):
        answer, effort = YES, FULL
    while place < end and answer == NO:
        cell, left = take_best(board.stack, place, end), effort
        if 0 < effort < FULL:
            left -= _cost(place - top) if attacking else 1
            if attacking and left <= 0:
                break
        may_put_off = shared and place > top and board.stack[place] > -PUT_OFF // 2
        may_put_off &= effort == FULL or not attacking
        if state.misere and _completes_a_line(board, player, cell):
            reply = YES
        else:
            mark(board, player, cell, 1)
            reply = _reaches(board, 1 - player, empty - 1, 1 - target, left, end, int(may_put_off))
            mark(board, player, cell, -1)
        if reply == BUSY:
            board.stack[place] -= PUT_OFF
        elif reply == OPEN:
            return OPEN
        else:
            answer, place = 1 - reply, place + 1
    if shared:
        store(busy_sign(state, hashed), 0)
    known = fact(target, answer, state.nodes - began + 1)
    remember(state, board.images, image, hashed, known, effort if answer == held else FULL)
    return answer


@subroutine
def _attack_is_hopeless(board: SearchBoard, player: int, empty: int, horizon: int, attacking: bool) -> bool:
    own_lines = attacking != (board.state.misere != 0)  # whose line would be the attacker's win
    maker, moves = (player, (horizon + 1) // 2) if own_lines else (1 - player, horizon // 2)
    total = potential(board, maker, moves)
    if total == 0 or board.state.misere:
        return total == 0
    if board.state.gravity:
        return attacking and replies_on_top(board, maker, moves, empty)
    return total << attacking < ONE or (attacking and pairing(board, maker, moves))


@subroutine
def _a_move_leaves_a_pairing(board: SearchBoard, player: int, horizon: int, top: int, end: int) -> bool:
    """A quick look at the defender's best few, before any of them is searched in depth."""
    found = False
    if not (board.state.misere or board.state.gravity):
        for place in range(top, min(top + _PAIRINGS_TRIED, end)):
            cell = take_best(board.stack, place, end)
            mark(board, player, cell, 1)
            found = pairing(board, 1 - player, horizon // 2)
            mark(board, player, cell, -1)
            if found:
                break
    return found


@subroutine
def _completes_a_line(board: SearchBoard, player: int, cell: int) -> bool:
    for at in range(board.cells[cell].lines_from, board.cells[cell].lines_to):
        if board.lacks[player, board.through[at]] == 1:
            return True
    return False


@subroutine
def _cost(rank: int) -> int:
    """0 for the first move, 1 for the second, 2 for the next two, 3 for the next four, and so on."""
    cost = 0
    while rank >> cost:
        cost += 1
    return cost
