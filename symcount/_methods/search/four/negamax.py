"""Whether the player who is next can reach a target score.

Only a position with a real choice becomes a *node*. Forced moves are played at once. Before any child of a
node is searched, all are tried without search and then looked up in the transposition table, since one of
them may settle the node (an enhanced transposition cutoff).

Each forced move hands the turn over, and a node's `flipped` is 1 if an odd number were played on the way to
it. So a move succeeds if its child's verdict is `NO ^ child.flipped`: NO with the opponent next there, and
YES with the mover next again.

The steps that are `inlined` have one caller in the search. That saves a call, and also time to compile.
"""

from symcount._methods.search.control import NO, UNKNOWN, YES, ZERO, Record, busy_slot, must_stop
from symcount._methods.search.four.bitboards import has_line, line_starts, playable, threats, upward
from symcount._methods.search.four.follow_up import held_by_follow_up
from symcount._methods.search.four.horizon import held_to_horizon
from symcount._methods.search.four.table import key_of, look_up, remember
from symcount._methods.search.four.wide import count_cells
from symcount._methods.search.intrinsics import load, store
from symcount._methods.search.table import make_bound, verdict_from, work_of
from symcount._runtime.kernels import inlined, subroutine

_DEFERRAL = 1 << 40  # is taken from the priority of a child that another thread is searching
_FEWEST_CELLS_TO_SHARE = 14  # with fewer empty, a search is done before another thread could join it
_A_MOVE_SUCCEEDS = -1


@subroutine
def prove(state: Record, own: int, other: int, target: int) -> int:
    """Returns YES, NO, or UNKNOWN if it was stopped."""
    empty = state.board ^ own ^ other
    own_threats = threats(own, empty, state.rows)
    if own_threats & playable(state, own | other):
        return YES if target <= count_cells(empty) else NO
    root = state.stack[0]
    verdict = settle(state, root, own, other, own_threats, threats(other, empty, state.rows), target)
    if verdict != UNKNOWN:
        return verdict
    verdict = reaches(state, ZERO, ZERO + 1)
    return UNKNOWN if verdict == UNKNOWN else verdict ^ root.flipped


@subroutine
def settle(
    state: Record, node: Record, own: int, other: int, own_threats: int, other_threats: int, target: int
) -> int:
    """The verdict for a player who cannot win at once, if it needs no search.

    Otherwise it returns UNKNOWN, and fills the node with the position after any forced moves. Each forced
    move hands the turn over, so the verdict for the given position is the node's verdict ^ `node.flipped`.
    """
    flipped = 0
    while True:
        empty = state.board ^ own ^ other
        cells_left = count_cells(empty)
        verdict_if_drawn = YES if target <= 0 else NO
        if not cells_left:
            return verdict_if_drawn ^ flipped
        moves = playable(state, own | other)
        blocks = moves & other_threats
        if blocks:
            moves = 0 if blocks & (blocks - 1) else blocks  # two threats cannot both be blocked
        moves &= ~(other_threats >> 1)  # a move beneath a threat hands over the win
        if not moves:  # the opponent wins with its next move
            return (YES if target <= 1 - cells_left else NO) ^ flipped
        # Nobody wins in the next two moves, so the score lies between these.
        lowest, highest = min(3 - cells_left, 0), max(cells_left - 2, 0)
        if target > highest or target <= lowest:
            return verdict_if_drawn ^ flipped
        if moves & (moves - 1):
            break
        own, other = other, own | moves
        own_threats, other_threats = other_threats & ~moves, threats(other, empty ^ moves, state.rows)
        target = 1 - target
        flipped ^= 1
    attackers_marks = own if target > 0 else other
    if not has_line(empty | attackers_marks, state.rows):
        return verdict_if_drawn ^ flipped
    if target > 1:  # a win that leaves cells empty, so it must come within a horizon
        if held_to_horizon(state, own, other, other_threats, (cells_left - target) | 1):
            return NO ^ flipped
    elif target >= 0 and held_by_follow_up(state, own, other, other_threats, target == 0):
        return NO ^ flipped
    node.own, node.other = own, other
    node.own_threats, node.other_threats = own_threats, other_threats
    node.moves = moves
    node.target = target
    node.flipped = flipped
    node.key, node.high_half = key_of(state, own, other)
    return UNKNOWN


@subroutine
def reaches(state: Record, at: int, top: int) -> int:
    """The verdict for the node `at` a place in the stack. The stack is free from `top`."""
    if must_stop(state):
        return UNKNOWN
    node = state.stack[at]
    nodes_before = state.nodes
    end = _expand(state, node, top)
    verdict = YES if end == _A_MOVE_SUCCEEDS else NO
    is_parallel = (
        state.busy_slots != 0 and count_cells(state.board ^ node.own ^ node.other) >= _FEWEST_CELLS_TO_SHARE
    )
    untried = (1 << max(end - top, 0)) - 1  # a bit for each child
    is_first = True
    while untried and verdict == NO:
        place = best_child(state, top, end, untried)
        child = state.stack[place]
        slot = busy_slot(state, child.key)
        can_wait = is_parallel and not is_first and child.priority > -_DEFERRAL // 2
        if can_wait and load(slot) == child.key:
            child.priority -= _DEFERRAL
            continue
        untried ^= 1 << (place - top)
        is_first = False
        reply = verdict_from(look_up(state, child), child.target)
        if reply == UNKNOWN:
            if is_parallel:
                store(slot, child.key)
            reply = reaches(state, place, end)
            if is_parallel:
                store(slot, 0)
            if reply == UNKNOWN:
                return UNKNOWN
        verdict = 1 - (reply ^ child.flipped)
    remember(state, node, make_bound(node.target, verdict, work_of(state.nodes - nodes_before + 1)))
    return verdict


@inlined
def _expand(state: Record, node: Record, top: int) -> int:
    """Stacks the children that need a search. Returns the new top, or _A_MOVE_SUCCEEDS."""
    empty = state.board ^ node.own ^ node.other
    moves = node.moves
    end = top
    while moves:
        move = moves & -moves
        moves ^= move
        child = state.stack[end]
        new_threats = threats(node.own | move, empty ^ move, state.rows)
        reply = settle(
            state,
            child,
            node.other,
            node.own | move,
            node.other_threats & ~move,
            new_threats,
            1 - node.target,
        )
        if reply == NO:
            return _A_MOVE_SUCCEEDS
        if reply == UNKNOWN:
            child.move, child.movers_threats = move, new_threats
            end += 1
    for place in range(top, end):
        child = state.stack[place]
        if verdict_from(look_up(state, child), child.target) == NO ^ child.flipped:
            return _A_MOVE_SUCCEEDS
    # Priorities are costly, so they wait until it is certain that there is a choice to make.
    for place in range(top, end):
        child = state.stack[place]
        child.priority = priority_of(state, node, child.move, child.movers_threats) if end - top > 1 else 0
    return end


@inlined
def best_child(state: Record, top: int, end: int, untried: int) -> int:
    """Its place in the stack. Bit 0 of `untried` stands for the child at `top`."""
    best, best_priority = top, -2 * _DEFERRAL
    for place in range(top, end):
        if (untried >> (place - top)) & 1 and state.stack[place].priority > best_priority:
            best, best_priority = place, state.stack[place].priority
    return best


@inlined
def priority_of(state: Record, node: Record, move: int, new_threats: int) -> int:
    """`new_threats` are all the mover's after the move. The weights were tuned on random positions at ply
    8."""
    filled = node.own | node.other | move
    playable_next = playable(state, filled)
    immediate = new_threats & playable_next
    lasting = new_threats & ~playable_next & ~upward(state, node.other_threats)
    movers_rows = ~state.follow_up if count_cells(state.board ^ filled) & 1 else state.follow_up
    priority = 30 * (
        count_cells(new_threats)
        + count_cells(immediate)
        + count_cells(lasting & movers_rows)  # which follow-up would give the mover
        - count_cells(node.own_threats & playable_next)  # an older threat, which can now be blocked
    )
    priority += 100 * count_cells(lasting & (lasting >> 1 | immediate << 1))  # one threat on top of another
    priority += 60 * (((move << 2) & node.own_threats) != 0)  # the opponent can no longer use this column
    for step in (state.rows, state.rows + 1, state.rows + 2):
        through_move = _starts_of_lines_through(move, step)
        begun = _starts_of_lines_through(node.own, step)
        priority += 8 * count_cells(line_starts(state.board ^ node.other, step) & through_move & begun)
        priority += 4 * count_cells(line_starts(state.board ^ node.own, step) & through_move)  # now blocked
    return priority


@subroutine
def _starts_of_lines_through(cells: int, step: int) -> int:
    cells |= cells >> step
    return cells | cells >> 2 * step
