"""Which move the search works on next, and for how long. Nothing here can make a win false.

A position's *proof number* is a guess at the work that its proof still needs. It is a float, which starts
from the weights of the lines, and not a count of leaves. There are no disproof numbers.

- The attacker needs one move. It works on the cheapest, until that has grown dearer than the next.
- The defender's replies must all be refuted. The strongest goes first, since it may show the attack to fail.

A *leaf* is a child that has not been visited yet. `_list_by_score` makes the first guess at the number of
each of the attacker's moves, and `strength_of_reply` orders the defender's. A new test that only steers
belongs in one of those two.

A child's `bias` comes from the weight of its move. For an attacking move it multiplies the proof number, so a
high one is bad. For a reply it is the strength.

`wins.py` relies on one thing here: the number that `choose_attack` or `choose_reply` gives a node is never 0.
"""

from typing import Any

import numpy as np

from symcount._methods.search.attack import numbers
from symcount._methods.search.attack.board import (
    ATTACKER,
    DEFENDER,
    NONE,
    NULL_MOVE,
    WON,
    completing_move,
    is_legal,
    key_after,
)
from symcount._methods.search.attack.numbers import HOPELESS, NOT_STORED
from symcount._methods.search.control import ZERO, Record, busy_slot
from symcount._methods.search.intrinsics import load, scramble
from symcount._runtime.kernels import subroutine
from symcount._runtime.tasks import Array

_COVERED = 2.0**-10  # the proof number of a reply that another reply's win has served for
_MOST_CELLS_WEIGHED_IN_FULL = 100  # on a larger board, the lines that nobody has begun are left out

# The scales of the two sums in `_list_by_score`, which add up the cubes of each side's weights.
_TYPICAL_ATTACK_STRENGTH = 25000
_DEFENCE_STRENGTH_SCALE = 1200

# Tuned on openings of Qubic, gomoku and four in a row.
TUNING: dict[str, Any] = {
    # What a line adds to the weight of each of its moves, by the number of marks that it misses.
    "attacker_worth": [0, 0, 1.5, 6, 2.4, 0.8, 0.3, 0.1],  # an attacker's line, for the attacker's choice
    "defender_worth": [0, 0, 1.1, 1.3, 0.25, 0.25, 0.1, 0.03],  # a defender's line, for the same
    "reply_worth": [0, 16, 8.8, 6.3, 1.5, 0.5, 0.2, 0.1],  # any line, for the order of the replies
    # The score of an attacking move.
    "spoiling": 1.7,  # with either piece, it loses this many times the weight of the other mark on its cell
    "countermove": 1.13,  # the move that last won after the same two moves scores this many times the best
    # The proof number of an attacking move that has not been tried.
    "leaf": 2.0,  # in a typical position
    "attack_power": 0.3,  # how fast it falls as the attacker's weights rise
    "defence_power": 0.15,  # how fast it rises with the defender's
    "bias_power": 3.2,  # its bias is the best score over its own, to this power
    # The attacker's choice among moves.
    "lasting_power": 0.35,  # once a move has been tried, its bias is taken to this power
    "move_cost": 0.5,  # and this is added to its number
    "breadth_cost": 0.02,  # each move that was tried in vain makes the position dearer by this share
    "overshoot": 1.5,  # the factor by which a move may pass the next before the search turns to that
    # The proof number of a position with the defender next.
    "quiet_cost": 15.0,  # until the null move is refuted, it is this,
    "null_move_factor": 5.0,  # plus so many times the number after the null move
    "other_replies": 0.25,  # then it is the dearest reply's, plus this share of the others'
    # How much a child's number may grow in one visit.
    "least_growth": 1.3,
    "most_growth": 3.5,  # for a reply
}


def tuning_record() -> Record:
    fields = np.dtype([(name, float, np.shape(value)) for name, value in TUNING.items()])
    return np.array([tuple(TUNING.values())], fields)[0]


# The attacker's turn.


@subroutine
def list_attacks(board: Record, tuning: Record, depth: int, limit: float, is_new: bool, hint: int) -> None:
    """Lists the node's children. It leaves out those that are too dear for the limit, and sets `unlisted`."""
    node = board.path[depth]
    threat = completing_move(board, DEFENDER, NONE)
    if threat != NONE:
        if completing_move(board, DEFENDER, threat) == NONE:
            add_child(board, node, threat ^ 1, tuning.leaf, 1.0, ZERO)
    elif is_new and limit < 1.5 * tuning.leaf:  # only a first look, which is not worth weighing the moves for
        node.unlisted = 1.5 * tuning.leaf
    elif hint >= 0 and _list_hint(board, node, hint):
        node.unlisted = 1.01 * limit + 1  # should the hint fail, this visit ends
    else:
        _list_by_score(board, tuning, depth, limit)
    look_up_children(board, node)


@subroutine
def _list_hint(board: Record, node: Record, hint: int) -> bool:
    """Lists only the move that won here before, unless the table now says that it is unproved."""
    for cell in range(board.cells):
        move = 2 * cell + (hint & 1)
        is_hint = board.cell_images[node.symmetry * board.cells + cell] == hint >> 1
        if is_hint and is_legal(board, move, ATTACKER):
            add_child(board, node, move, 0.0, 1.0, ZERO)
            number, _ = numbers.look_up(board, board.children[node.first].key)
            if number == 0 or number == NOT_STORED:
                return True
            node.end = node.first
    return False


@subroutine
def _list_by_score(board: Record, tuning: Record, depth: int, limit: float) -> None:
    """Scores the attacker's moves, and lists those that could start within the limit. Each starts with the
    same number, `leaf`, which judges the position, and with a bias of its own, which judges the move."""
    node, weights, scores = board.path[depth], board.weights, board.scores
    weigh_moves(board, tuning.attacker_worth, tuning.defender_worth)
    best = 1e-9
    attack_strength = 1.0
    defence_strength = 0.0
    for move in range(2 * board.cells):
        scores[move] = 0
        if is_legal(board, move, ATTACKER):
            gain, spoiled = weights[move], weights[move ^ 1]
            lines = board.move_from[move + 1] - board.move_from[move]
            # With either piece the spoiled lines are the attacker's own, and otherwise the defender's.
            for_spoiling = -tuning.spoiling * spoiled if board.either_piece else spoiled
            scores[move] = max(gain + 0.01 * lines + for_spoiling, 0.01)
            best = max(best, scores[move])
            attack_strength += gain**3
            if not board.either_piece:
                defence_strength += spoiled**3
    countermove = ZERO + board.countermoves[_countermove_slot(board, depth)]
    if is_legal(board, countermove, ATTACKER):
        scores[countermove] = best * tuning.countermove

    leaf = tuning.leaf * (_TYPICAL_ATTACK_STRENGTH / attack_strength) ** tuning.attack_power
    leaf *= (1 + defence_strength / _DEFENCE_STRENGTH_SCALE) ** tuning.defence_power
    # A move with a lower score than this would start above the limit.
    least_score = 0.999 * best * (leaf / max(limit, leaf)) ** (1 / tuning.bias_power)
    best_unlisted = 0.0
    for move in range(2 * board.cells):
        if scores[move] >= least_score:
            add_child(board, node, move, leaf, (best / scores[move]) ** tuning.bias_power, ZERO)
        else:
            best_unlisted = max(best_unlisted, scores[move])
    if best_unlisted:
        node.unlisted = leaf * (best / best_unlisted) ** tuning.bias_power


@subroutine
def choose_attack(board: Record, tuning: Record, node: Record, limit: float) -> tuple[int, float, float]:
    """Returns the place of the child to work on (NONE to leave), the node's number and the child's limit."""
    best = NONE
    cheapest = next_cheapest = node.unlisted
    tried = 0
    for place in range(node.first, node.end):
        child = board.children[place]
        if not child.number:  # it has been proved, so a visit will only fetch the win
            return place, 1.0, 0.0
        if child.is_seen:
            if not child.lasting_bias:
                child.lasting_bias = child.bias**tuning.lasting_power
            number = child.number * child.lasting_bias + tuning.move_cost
            tried += 1
        else:
            number = child.number * child.bias
        if number < cheapest:
            best = place
            cheapest, next_cheapest = number, cheapest
        else:
            next_cheapest = min(next_cheapest, number)
    if cheapest >= HOPELESS / 1e6:
        return NONE, HOPELESS, 0.0
    scale = 1 + tuning.breadth_cost * tried
    if best == NONE or cheapest * scale > limit:
        return NONE, cheapest * scale, 0.0
    child = board.children[best]
    biased_limit = min(limit / scale, next_cheapest * tuning.overshoot)
    childs_limit = (biased_limit - tuning.move_cost) / child.bias**tuning.lasting_power
    return best, cheapest * scale, max(childs_limit, child.number)


@subroutine
def note_winning_move(board: Record, depth: int, move: int) -> int:
    """Keeps it as a countermove. Returns it as a hint, which is a move in the position's least image."""
    board.countermoves[_countermove_slot(board, depth)] = move
    return 2 * board.cell_images[board.path[depth].symmetry * board.cells + (move >> 1)] + (move & 1)


@subroutine
def _countermove_slot(board: Record, depth: int) -> int:
    hashed = board.path[max(depth - 1, 0)].move * 2053 + board.path[depth].move
    return hashed & (len(board.countermoves) - 1)


# The defender's turn.


@subroutine
def strength_of_reply(board: Record, move: int) -> float:
    """By the latest `weigh_moves`."""
    return 1e-3 + board.weights[move] + board.weights[move ^ 1]


@subroutine
def choose_reply(board: Record, tuning: Record, node: Record, limit: float) -> tuple[int, float, float]:
    """Returns what `choose_attack` does."""
    if node.end == node.first:
        return NONE, HOPELESS, 0.0
    first = board.children[node.first]
    if first.move == NULL_MOVE:
        number = min(tuning.quiet_cost + tuning.null_move_factor * first.number, HOPELESS)
        childs_limit = max(first.number, (limit - tuning.quiet_cost) / tuning.null_move_factor)
        is_worth_a_visit = number <= limit or not first.number
        return (node.first if is_worth_a_visit else NONE), number, childs_limit

    best, best_priority = NONE, -1.0
    total = dearest = 0.0
    for place in range(node.first, node.end):
        child = board.children[place]
        priority = _priority_of_reply(board, child)
        if priority > best_priority:
            best, best_priority = place, priority
        total += child.number
        dearest = max(dearest, child.number)
    number = min(dearest + (total - dearest) * tuning.other_replies, HOPELESS)
    child = board.children[best]
    if dearest >= HOPELESS or (number > limit and child.is_seen and child.number > _COVERED):
        return NONE, number, 0.0
    childs_limit = 0.0  # a new reply gets only a first look
    if child.is_seen:
        childs_limit = min(limit - number + child.number, child.number * tuning.most_growth)
    return best, max(number, 1.0), childs_limit


@subroutine
def _priority_of_reply(board: Record, child: Record) -> float:
    """The factors sort the replies into tiers, and within a tier the strongest comes first. The tiers are:
    new replies; seen ones; those that another thread is on; those proved on an earlier visit; and covered
    ones."""
    if not child.number:
        return 1e-30 * child.bias
    if child.number <= _COVERED:
        return 1e-40 * child.bias
    priority = child.bias if child.is_seen else 1e10 * (1 + child.bias)
    if board.busy_slots and load(busy_slot_of(board, child)) == child.key:
        priority *= 1e-15
    return priority


@subroutine
def note_covered_reply(board: Record, child: Record) -> None:
    """On a later visit it will come last, by when the same win will have served for it again."""
    if child.number > _COVERED:
        numbers.remember(board, child.key, _COVERED, WON, ZERO + 1)


# Both turns.


@subroutine
def weigh_moves(board: Record, attacker_worth: Array, defender_worth: Array) -> None:
    """Fills `weights` with the sum, over each move's live lines, of their worth."""
    for move in range(2 * board.cells):
        board.weights[move] = 0
    most_missing = board.longest if board.cells <= _MOST_CELLS_WEIGHED_IN_FULL else board.longest - 1
    for line in range(board.lines):
        if board.missing[line] <= most_missing:
            worths = attacker_worth if line < board.attackers_lines else defender_worth
            worth = worths[min(board.missing[line], 7)]
            for at in range(board.line_from[line], board.line_from[line + 1]):
                board.weights[board.line_moves[at]] += np.float32(worth)


@subroutine
def add_child(board: Record, node: Record, move: int, number: float, bias: float, attacking: int) -> None:
    """`attacking` is for the position after the move."""
    child = board.children[node.end]
    child.move = move
    child.key = key_after(board, move, attacking)
    child.number = number
    child.bias = bias
    child.lasting_bias = 0.0  # is worked out when it is needed
    child.is_seen = False
    numbers.start_fetching(board, child.key)
    node.end += 1


@subroutine
def look_up_children(board: Record, node: Record) -> None:
    for place in range(node.first, node.end):
        child = board.children[place]
        number, _ = numbers.look_up(board, child.key)
        if number != NOT_STORED:
            child.number = number
            child.is_seen = True


@subroutine
def long_enough(tuning: Record, child: Record, limit: float) -> float:
    """Raises a child's limit, so that the search does not keep switching between two children."""
    return max(limit, child.number * tuning.least_growth if child.is_seen else 0.0)


@subroutine
def busy_slot_of(board: Record, child: Record) -> int:
    return busy_slot(board, scramble(child.key))
