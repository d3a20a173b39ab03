"""Guesses which move wins, by a depth-first proof-number search. Nothing here can make a win false.

A position's *proof number* is a guess at the work that is left before it *looks won*, which is the number 0.
It is a float, and not a count of leaves. There are no disproof numbers.

- The attacker needs one move. It works on the cheapest, until that has grown dearer than the next.
- The defender's hard replies must all be refuted: see `replies.py`.

To look won takes far less work than to be proved, since a sequence of threats is taken on trust and most
replies are never tried. So attacks that fail are cheap, and `wins.py` spends a proof only on a move that
looks won. If that proof meets a hard reply, its number enters the table and this search goes on from there.
"""

import numpy as np

from symcount._methods.search.attack import guesses, numbers, replies
from symcount._methods.search.attack.board import (
    ATTACKER,
    DEFENDER,
    NONE,
    completing_move,
    from_least_image,
    in_least_image,
    is_legal,
    key_after,
    key_and_symmetry,
)
from symcount._methods.search.attack.fours import wins_by_fours
from symcount._methods.search.attack.numbers import ALL_FOUND, HOPELESS, NOT_STORED
from symcount._methods.search.attack.path import add_child, enter, has_room, leave, look_up_children
from symcount._methods.search.attack.threats import first_move_of_shortest_win
from symcount._methods.search.control import ZERO, Record, must_stop
from symcount._methods.search.table import work_of
from symcount._runtime.kernels import subroutine

STOPPED = -1.0  # in place of a proof number
NODES_PER_VISIT = 8  # a visit takes as long as so many nodes of negamax
_NODES_OF_A_LONG_VISIT = 1000

# Work on a child stops once its number is this many times its number before, and its cheapest sibling's.
_OVERSHOOT = 1.3
_PATIENCE = 3.0  # a move that is being proved may grow to this many times its cheapest sibling's number
_BREADTH = 10  # the attacker seldom tries more moves than this
_COST_OF_A_FAILURE = 0.06  # each move that was tried in vain makes the position dearer by this share
_LASTING_POWER = 0.4  # once a move has been tried, its bias is taken to this power


@subroutine
def choose_move(board: Record, depth: int, limit: float) -> tuple[int, float]:
    """A move that looks won, and a limit for its proof. Failing that: NONE, and the number or STOPPED."""
    number = estimate(board, depth, ZERO + 1, limit)
    if number:
        return NONE, number
    node = board.path[depth]
    if _number_after(board, node.best) == NOT_STORED:  # it begins a sequence that has not been replayed
        shortest = first_move_of_shortest_win(board)
        if shortest != NONE and shortest != node.best and _number_after(board, shortest) <= 0:
            node.best = shortest
            _remember_win(board, node, ZERO + 1)
    return node.best, _PATIENCE * node.next_cheapest


@subroutine
def estimate(board: Record, depth: int, attacking: int, limit: float) -> float:
    """Works on the position until it looks won or its proof number passes the limit. Returns that number.

    If the attacker is next and it looks won, the node's `best` is the move.
    """
    board.nodes += NODES_PER_VISIT
    if must_stop(board):
        return STOPPED
    nodes_at_entry = board.nodes
    node = board.path[depth]
    node.end = node.first
    node.key, node.symmetry = key_and_symmetry(board, attacking)
    number, hint = numbers.look_up(board, node.key)
    if attacking:
        if number == NOT_STORED:
            number, hint = guesses.try_leaf(board)
        if number <= 0 and _still_looks_won(board, node, hint):
            node.next_cheapest = -number if number else 1.0
            return 0.0
        if number > limit:
            return number
        hint = NONE
        _list_attacks(board, node, limit)
    elif not has_room(board, depth) or (number == NOT_STORED and _defender_wins(board)):
        numbers.remember(board, node.key, HOPELESS, NONE, ZERO + 1)
        return HOPELESS
    elif number != NOT_STORED:
        if not 0 < number <= limit:
            return max(number, 0.0)
        replies.list_known_replies(board, node)

    while True:
        if attacking:
            place, number, childs_limit = _choose_attack(board, node, limit)
        else:
            place, number, childs_limit = replies.choose_reply(board, node, limit)
            if number <= limit and hint != ALL_FOUND and replies.hard_null_move(board, node) == NONE:
                hint = ALL_FOUND if replies.find_hard_replies(board, node, limit - number) else NONE
                continue
        if place == NONE:
            break
        child = board.children[place]
        nodes_before_child = board.nodes
        enter(board, depth, child)
        child.number = estimate(board, depth + 1, 1 - attacking, max(childs_limit, child.number * _OVERSHOOT))
        child.is_seen = True
        leave(board, child)
        if child.number == STOPPED:
            return STOPPED
        if board.busy_slots and board.nodes - nodes_before_child > _NODES_OF_A_LONG_VISIT:
            # Other threads may have finished a sibling meanwhile, so read the table again.
            look_up_children(board, node)

    work = work_of(board.nodes - nodes_at_entry)
    if attacking and not number:
        _remember_win(board, node, work)
    else:
        numbers.remember(board, node.key, number, hint, work)
    return number


@subroutine
def _defender_wins(board: Record) -> bool:
    if completing_move(board, DEFENDER, NONE) != NONE:
        return True
    return completing_move(board, ATTACKER, NONE) == NONE and wins_by_fours(board, DEFENDER)


@subroutine
def _remember_win(board: Record, node: Record, work: int) -> None:
    numbers.remember(
        board, node.key, -node.next_cheapest, in_least_image(board, node.symmetry, node.best), work
    )


@subroutine
def _still_looks_won(board: Record, node: Record, hint: int) -> bool:
    """Makes the stored move the node's `best`, unless a hard reply to it has turned up since."""
    node.best = from_least_image(board, node.symmetry, hint)
    return node.best != NONE and is_legal(board, node.best, ATTACKER) and _number_after(board, node.best) <= 0


@subroutine
def _number_after(board: Record, move: int) -> float:
    return numbers.look_up(board, key_after(board, move, ZERO))[0]


@subroutine
def _list_attacks(board: Record, node: Record, limit: float) -> None:
    """Lists the moves that could start within the limit, and sets `unlisted` for the next one.

    Each starts with the position's number. Its `weight` is a *bias*, which multiplies that number. The bias
    grows as the move's score falls, and steeply once it is not among the best `_BREADTH` moves.
    """
    node.unlisted = HOPELESS
    number = guesses.score_attacks(board)
    threat = completing_move(board, DEFENDER, NONE)
    if threat == NONE:
        best_score = 0.0
        for rank in range(2 * board.cells):
            move = int(np.argmax(board.scores[: 2 * board.cells]))
            if not board.scores[move]:
                break
            best_score = max(best_score, board.scores[move])
            bias = best_score / board.scores[move] * (1 + (rank / _BREADTH) ** 3)
            if rank and number * bias > limit:
                node.unlisted = number * bias
                break
            add_child(board, node, move, ZERO, number, bias)
            board.scores[move] = 0
    elif completing_move(board, DEFENDER, threat) == NONE:
        add_child(board, node, threat ^ 1, ZERO, number, 1.0)
    look_up_children(board, node)


@subroutine
def _choose_attack(board: Record, node: Record, limit: float) -> tuple[int, float, float]:
    """Returns the place of the child to work on (NONE to leave), the node's number and the child's limit."""
    best = NONE
    cheapest = next_cheapest = node.unlisted
    tried = 0
    for place in range(node.first, node.end):
        child = board.children[place]
        number = child.number * (child.weight**_LASTING_POWER if child.is_seen else child.weight)
        if child.is_seen:
            tried += 1
        if number < cheapest:
            best = place
            cheapest, next_cheapest = number, cheapest
        elif number:
            next_cheapest = min(next_cheapest, number)
    if not cheapest:
        node.best, node.next_cheapest = board.children[best].move, next_cheapest
        return NONE, 0.0, 0.0
    if cheapest >= HOPELESS:
        return NONE, HOPELESS, 0.0
    scale = 1 + _COST_OF_A_FAILURE * tried
    if best == NONE or cheapest * scale > limit:
        return NONE, cheapest * scale, 0.0
    biased_limit = min(limit / scale, next_cheapest * _OVERSHOOT)
    return best, cheapest * scale, biased_limit / board.children[best].weight ** _LASTING_POWER
