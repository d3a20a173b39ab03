"""Whether the player who is next can reach a target score.

Only positions with a real choice become nodes. Forced moves are played at once, and every move is looked at
without search, and then in the table, before any is searched.
"""

from symcount._methods.search.four.bitboards import (
    has_line,
    held_by_replies,
    lines_from,
    playable,
    threats,
    upward,
)
from symcount._methods.search.four.table import key_of, recall, remember
from symcount._methods.search.four.wide import count_cells, widened
from symcount._methods.search.machine import (
    NO,
    OPEN,
    YES,
    ZERO,
    Record,
    busy_sign,
    fact,
    implied,
    load,
    must_stop,
    store,
)
from symcount._runtime.kernels import borrowing, subroutine

_PUT_OFF = 1 << 40
_SHARED_FROM = 14  # empty cells; a smaller tree is done before another thread could join it


@borrowing
def prove(given: Record, target: int) -> int:
    """YES, NO, or OPEN if it was stopped."""
    state = widened(given)
    own, other = state.own, state.other
    empty, root = state.board ^ own ^ other, state.stack[0]
    own_threats = threats(own, empty, state.rows)
    if own_threats & playable(state, own | other):
        return int(target <= count_cells(empty))
    answer = settle(state, root, own, other, own_threats, threats(other, empty, state.rows), target)
    if answer != OPEN:
        return answer
    answer = reaches(state, ZERO, ZERO + 1)
    return OPEN if answer == OPEN else answer ^ root.turned


@subroutine
def settle(
    state: Record, node: Record, own: int, other: int, own_threats: int, other_threats: int, target: int
) -> int:
    """The answer for a player who cannot win at once, if it needs no search. Otherwise it fills the node.

    That is `turned` if an odd number of forced moves lead to it, so that its answer is the opposite.
    """
    turned = 0
    while True:
        empty = state.board ^ own ^ other
        left, moves = count_cells(empty), playable(state, own | other)
        if not left:
            return (target <= 0) ^ turned
        blocks = moves & other_threats
        if blocks:
            moves = 0 if blocks & blocks - 1 else blocks
        moves &= ~(other_threats >> 1)  # a move beneath a threat hands over the win
        if not moves:
            return (target <= 1 - left) ^ turned
        if target > max(left - 2, 0) or target <= min(3 - left, 0):  # nobody wins in the next two moves
            return (target <= 0) ^ turned
        if moves & moves - 1:
            break
        own, other = other, own | moves
        own_threats, other_threats = other_threats & ~moves, threats(other, empty ^ moves, state.rows)
        target, turned = 1 - target, turned ^ 1
    if not has_line(empty | (own if target > 0 else other), state.rows):
        return (target <= 0) ^ turned
    if target >= 0 and held_by_replies(state, own, other, other_threats, target == 0):
        return NO ^ turned
    node.own, node.other, node.own_threats, node.other_threats = own, other, own_threats, other_threats
    node.moves, node.target, node.turned = moves, target, turned
    node.key, node.rest = key_of(state, own, other)
    return OPEN


@subroutine
def reaches(state: Record, at: int, top: int) -> int:
    """For the node `at` a place in the stack. Its children go from `top`."""
    if must_stop(state):
        return OPEN
    node, began = state.stack[at], state.nodes
    end = _expand(state, node, top)
    answer = YES if end < 0 else NO
    shared = state.busy != 0 and count_cells(state.board ^ node.own ^ node.other) >= _SHARED_FROM
    untried = (1 << max(end - top, 0)) - 1
    eldest = True
    while untried and answer == NO:
        place = best_child(state, top, end, untried)
        child = state.stack[place]
        sign = busy_sign(state, child.key)
        if shared and not eldest and child.rank > -_PUT_OFF // 2 and load(sign) == child.key:
            child.rank -= _PUT_OFF
            continue
        untried, eldest = untried ^ 1 << place - top, False
        reply = implied(recall(state, child), child.target)
        if reply == OPEN:
            if shared:
                store(sign, child.key)
            reply = reaches(state, place, end)
            if shared:
                store(sign, 0)
            if reply == OPEN:
                return OPEN
        answer = 1 - (reply ^ child.turned)
    remember(state, node, fact(node.target, answer, state.nodes - began + 1))
    return answer


@subroutine
def _expand(state: Record, node: Record, top: int) -> int:
    """Stacks the children that need a search, and gives the new top; or -1 if a move is known to succeed."""
    empty, moves, end = state.board ^ node.own ^ node.other, node.moves, top
    while moves:
        move = moves & -moves
        moves ^= move
        child, made = state.stack[end], threats(node.own | move, empty ^ move, state.rows)
        reply = settle(
            state, child, node.other, node.own | move, node.other_threats & ~move, made, 1 - node.target
        )
        if reply == NO:
            return -1
        if reply == OPEN:
            child.rank = rank_of(state, node, move, made)
            end += 1
    for place in range(top, end):
        child = state.stack[place]
        if implied(recall(state, child), child.target) == NO ^ child.turned:
            return -1
    return end


@subroutine
def best_child(state: Record, top: int, end: int, untried: int) -> int:
    best, rank = top, -2 * _PUT_OFF
    for place in range(top, end):
        if untried >> place - top & 1 and state.stack[place].rank > rank:
            best, rank = place, state.stack[place].rank
    return best


@subroutine
def rank_of(state: Record, node: Record, move: int, made: int) -> int:
    """`made` are the mover's threats after it. The weights were tuned on random positions at ply 8."""
    filled = node.own | node.other | move
    now = playable(state, filled)
    lasting = made & ~now & ~upward(state, node.other_threats)
    falls_to_mover = ~state.replies if count_cells(state.board ^ filled) & 1 else state.replies
    rank = 30 * (
        count_cells(made)
        + count_cells(made & now)
        + count_cells(lasting & falls_to_mover)
        - count_cells(node.own_threats & now)
    )
    rank += 100 * count_cells(lasting & (lasting >> 1 | (made & now) << 1))  # one threat on top of another
    rank += 60 * (move << 2 & node.own_threats != 0)  # the opponent can no longer use this column
    for step in (state.rows, state.rows + 1, state.rows + 2):
        through, begun = _firsts_of_lines_on(move, step), _firsts_of_lines_on(node.own, step)
        rank += 8 * count_cells(lines_from(state.board ^ node.other, step) & through & begun)
        rank += 4 * count_cells(lines_from(state.board ^ node.own, step) & through)
    return rank


@subroutine
def _firsts_of_lines_on(cells: int, step: int) -> int:
    cells |= cells >> step
    return cells | cells >> 2 * step
