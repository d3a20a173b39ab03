"""Best-first search for the attacker's win, by depth-first proof numbers (Allis, 1994; Nagai, 2002).

A position's *number* is a guess at the work that its proof still needs: 0 once it is proved. The attacker
needs one move, and tries the cheapest until it has grown dearer than the next. The defender first passes.
Only the replies on level 1 of that win's zone need a proof of their own, and each such proof disposes of the
replies outside its zone as well (Wu and Lin, 2010).

Numbers only steer. They are kept by hash, without locks, and a wrong one costs time: a win is made of
lemmas and of moves that are played on the board. Nor is a failure here taken for a fact.
"""

from typing import Any

import numpy as np

from symcount._methods.search.attack.board import (
    ANYWHERE,
    EMPTY,
    NONE,
    PASS,
    WON,
    completing,
    find_zone,
    put,
    take_back,
    wins_by_fours,
)
from symcount._methods.search.attack.lemmas import STEP_HEAD, Lemmas, recall, record
from symcount._methods.search.machine import (
    NO,
    OPEN,
    WORK,
    YES,
    ZERO,
    Record,
    busy_sign,
    fact,
    load,
    must_stop,
    prefetch,
    shift_down,
    stirred,
    store,
)
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

HOPELESS, STOPPED = 1e30, -1.0
_COVERED = 2.0**-10  # the number of a reply that another reply's win has served for
_ATTACKERS_TURN = 0x5555555555555555
_NODE_COST = 8  # in nodes of negamax
_SYMMETRIC_PLIES = 11
_WEIGHED_IN_FULL = 100  # cells. On a larger board, lines that nobody has begun are nearly alike

# Tuned on openings of Qubic, gomoku and four in a row.
TUNING: dict[str, Any] = {
    # What a goal adds to the weight of its moves, by its lack, for the attacker's choice.
    "own_worth": [0, 0, 1.5, 6, 2.4, 0.8, 0.3, 0.1],
    "other_worth": [0, 0, 1.1, 1.3, 0.25, 0.25, 0.1, 0.03],
    "reply_worth": [0, 16, 8.8, 6.3, 1.5, 0.5, 0.2, 0.1],  # for the defender's
    "spoiling": 1.7,  # with either piece, the weight that a move takes from the other mark
    "repeat": 1.13,  # favours the move that last answered the same two moves
    "leaf": 2.0,  # the number of a move that has not been tried
    "richness": 0.3,  # and how it falls with the attacker's weights,
    "danger": 0.15,  # and rises with the defender's
    "first_bias": 3.2,  # the power of its weight, against the best, by which that number is divided
    "bias": 0.35,  # the share of that power that stays once it has been tried
    "stride": 1.3,  # a visit lasts at least until the number has grown by this factor
    "step": 0.5,  # is added for each move
    "breadth": 0.02,  # each move that was tried in vain makes the position dearer
    "switch": 1.5,  # how far a move may pass the next before the search turns to that
    "quiet": 15.0,  # a move with no known threat costs this,
    "pass_factor": 5.0,  # and so many times its win after a pass
    "other_replies": 0.25,  # the share of their numbers that counts, beside the dearest reply's
    "growth": 3.5,  # the most by which a reply's number may grow in one visit
}
TUNING_FIELDS = np.dtype([(name, float, np.shape(value)) for name, value in TUNING.items()])


@borrowing
def attack(board: Record, lemmas: Lemmas, tuning: Record, marks: Array, attacking: int) -> int:
    """YES, with the win left on the board; NO if it finds none; or OPEN if it was stopped or is full."""
    for cell in range(board.cells):
        if marks[cell] != EMPTY:
            _play(board, 2 * cell + marks[cell])
    number = 1.0
    board.path[0].move, board.path[0].first, board.step_count = PASS, 0, 0
    while 0 < number < HOPELESS:
        number = _search(board, lemmas, tuning, ZERO, attacking, 1.5 * number + 3)
    for cell in range(board.cells - 1, -1, -1):
        if marks[cell] != EMPTY:
            _unplay(board, 2 * cell + marks[cell])
    return OPEN if number == STOPPED else NO if number else YES


@subroutine
def _search(board: Record, lemmas: Lemmas, tuning: Record, depth: int, attacking: int, limit: float) -> float:
    """Works until the position's number is 0 or past the limit, and gives that number."""
    board.nodes += _NODE_COST
    if must_stop(board):
        return STOPPED
    node, began = board.path[depth], board.nodes
    node.end, node.steps_from, node.unlisted = node.first, board.step_count, HOPELESS
    node.key, node.symmetry = _least_image(board, attacking)
    if attacking:
        number = _list_attacks(board, tuning, depth, limit)
    elif recall(board, lemmas, node.key, node.symmetry, depth * board.cells):
        return 0.0
    else:
        number = _list_pass(board, depth)
    hint = WON if attacking and not number else NONE
    while number:
        if attacking:
            place, number, allowed = _choose_attack(board, tuning, node, limit)
        else:
            place, number, allowed = _choose_reply(board, tuning, node, limit)
        if place == NONE:
            break
        child, below, before = board.children[place], board.path[depth + 1], board.nodes
        below.move, below.first, sign = child.move, node.end, busy_sign(board, stirred(child.key))
        if board.busy:
            store(sign, child.key)
        allowed = max(allowed, child.number * tuning.stride * child.is_seen)
        _play(board, child.move)
        child.number, child.is_seen = _search(board, lemmas, tuning, depth + 1, 1 - attacking, allowed), True
        _unplay(board, child.move)
        if board.busy:
            store(sign, 0)
        if child.number == STOPPED:
            return STOPPED
        if not child.number and attacking:
            number, hint = 0.0, _take_attack(board, depth, child.move)
        elif not child.number:
            _take_reply(board, tuning, depth, place)
            if node.end == node.first:
                if not record(board, lemmas, node, depth * board.cells, fact(0, 0, board.nodes - began)):
                    return STOPPED
                number = 0.0
        if board.busy and board.nodes - before > 1000:  # the other threads will have news
            _look_up_children(board, node)
    board.step_count = node.steps_from
    _remember(board, node.key, number, hint, fact(0, 0, board.nodes - began))
    return number


# The attacker's turn.


@subroutine
def _list_attacks(board: Record, tuning: Record, depth: int, limit: float) -> float:
    """Gives 0 for a win by fours. It leaves out the moves that are too dear for the limit."""
    node = board.path[depth]
    number, hint = _look_up(board, node.key)
    is_new = number < 0
    if (is_new or hint == WON or completing(board, ZERO, ZERO + NONE) != NONE) and wins_by_fours(board, ZERO):
        find_zone(board, depth * board.cells)
        return 0.0
    threat = completing(board, ZERO + 1, ZERO + NONE)
    if threat != NONE:
        if completing(board, ZERO + 1, threat) == NONE:
            _add_child(board, node, threat ^ 1, tuning.leaf, 1.0, ZERO)
    elif is_new and limit < 1.5 * tuning.leaf:
        node.unlisted = 1.5 * tuning.leaf
    else:
        _list_by_score(board, tuning, depth, limit, hint)
    _look_up_children(board, node)
    return 1.0


@subroutine
def _list_by_score(board: Record, tuning: Record, depth: int, limit: float, hint: int) -> None:
    """The `hint` is a move that won here before, in the least image."""
    node, weights, scores = board.path[depth], board.weights, board.scores
    for cell in range(board.cells if hint >= 0 else 0):
        if board.moved[node.symmetry * board.cells + cell] == hint >> 1 and _is_legal(
            board, 2 * cell + (hint & 1), ZERO
        ):
            _add_child(board, node, 2 * cell + (hint & 1), 0.0, 1.0, ZERO)
            if _look_up(board, board.children[node.first].key)[0] <= 0:
                node.unlisted = 1.01 * limit + 1
                return
            node.end = node.first
    _weigh(board, tuning.own_worth, tuning.other_worth)
    best, own, other = 1e-9, 1.0, 0.0
    for move in range(2 * board.cells):
        scores[move] = 0
        if _is_legal(board, move, ZERO):
            gain, loss, lines = (
                weights[move],
                weights[move ^ 1],
                board.move_from[move + 1] - board.move_from[move],
            )
            scores[move] = max(
                gain + 0.01 * lines + (-tuning.spoiling * loss if board.either else loss), 0.01
            )
            best, own, other = max(best, scores[move]), own + gain**3, other + (not board.either) * loss**3
    repeated = board.answers[_context(board, depth)]
    if _is_legal(board, ZERO + repeated, ZERO):
        scores[repeated] = best * tuning.repeat
    leaf = tuning.leaf * (25000 / own) ** tuning.richness * (1 + other / 1200) ** tuning.danger
    least, next_best = 0.999 * best * (leaf / max(limit, leaf)) ** (1 / tuning.first_bias), 0.0
    for move in range(2 * board.cells):
        if scores[move] >= least:
            _add_child(board, node, move, leaf, (best / scores[move]) ** tuning.first_bias, ZERO)
        else:
            next_best = max(next_best, scores[move])
    if next_best:
        node.unlisted = leaf * (best / next_best) ** tuning.first_bias


@subroutine
def _choose_attack(board: Record, tuning: Record, node: Record, limit: float) -> tuple[int, float, float]:
    """The child to work on, or NONE; the node's number; and the child's limit."""
    best, least, second, tried = NONE, node.unlisted, node.unlisted, 0
    for place in range(node.first, node.end):
        child = board.children[place]
        if not child.number:
            return place, 1.0, 0.0
        number = child.number * child.bias
        if child.is_seen:
            child.lasting_bias = child.lasting_bias or child.bias**tuning.bias
            number, tried = child.number * child.lasting_bias + tuning.step, tried + 1
        if number < least:
            best, least, second = place, number, least
        second = second if best == place else min(second, number)
    if least >= HOPELESS / 1e6:
        return NONE, HOPELESS, 0.0
    scale = 1 + tuning.breadth * tried
    if best == NONE or least * scale > limit:
        return NONE, least * scale, 0.0
    child = board.children[best]
    allowed = (min(limit / scale, second * tuning.switch) - tuning.step) / child.bias**tuning.bias
    return best, least * scale, max(allowed, child.number)


@subroutine
def _take_attack(board: Record, depth: int, move: int) -> int:
    """The move has won. Gives it as a hint."""
    zone, cells = depth * board.cells, board.cells
    for cell in range(cells):
        board.zones[zone + cell] = board.zones[zone + cells + cell]
    board.zones[zone + (move >> 1)] = board.length = 1
    board.line[0] = board.answers[_context(board, depth)] = move
    return 2 * board.moved[board.path[depth].symmetry * cells + (move >> 1)] + (move & 1)


@subroutine
def _context(board: Record, depth: int) -> int:
    return board.path[max(depth - 1, 0)].move * 2053 + board.path[depth].move & len(board.answers) - 1


# The defender's turn.


@subroutine
def _list_pass(board: Record, depth: int) -> float:
    """It lists nothing if the defender wins, or if the stacks have no room for another round of moves."""
    node, cells = board.path[depth], board.cells
    has_room = depth + 3 < len(board.path) and node.first + 4 * cells < len(board.children)
    has_room &= board.step_count + 64 * cells < len(board.steps)
    may_attack = _look_up(board, node.key)[0] < 0 and completing(board, ZERO, ZERO + NONE) == NONE
    if (
        has_room
        and completing(board, ZERO + 1, ZERO + NONE) == NONE
        and not (may_attack and wins_by_fours(board, ZERO + 1))
    ):
        _add_child(board, node, ZERO + PASS, 0.0, 1.0, ZERO + 1)
        _look_up_children(board, node)
    return 1.0


@subroutine
def _choose_reply(board: Record, tuning: Record, node: Record, limit: float) -> tuple[int, float, float]:
    """A look at each new reply; then the strongest. Wins from an earlier visit are played again last."""
    first = board.children[node.first]
    if node.end == node.first:
        return NONE, HOPELESS, 0.0
    if first.move == PASS:
        number = min(tuning.quiet + tuning.pass_factor * first.number, HOPELESS)
        allowed = max(first.number, (limit - tuning.quiet) / tuning.pass_factor)
        return node.first if number <= limit or not first.number else NONE, number, allowed
    best, best_rank, total, dearest = NONE, -1.0, 0.0, 0.0
    for place in range(node.first, node.end):
        child = board.children[place]
        rank = child.bias if child.is_seen else 1e10 * (1 + child.bias)
        if child.number <= _COVERED:
            rank = 1e-40 * child.bias if child.number else 1e-30 * child.bias
        elif board.busy and load(busy_sign(board, stirred(child.key))) == child.key:
            rank *= 1e-15
        if rank > best_rank:
            best, best_rank = place, rank
        total, dearest = total + child.number, max(dearest, child.number)
    number, child = min(dearest + (total - dearest) * tuning.other_replies, HOPELESS), board.children[best]
    if dearest >= HOPELESS or (number > limit and child.is_seen and child.number > _COVERED):
        return NONE, number, 0.0
    return (
        best,
        max(number, 1.0),
        child.is_seen * min(limit - number + child.number, child.number * tuning.growth),
    )


@subroutine
def _take_reply(board: Record, tuning: Record, depth: int, place: int) -> None:
    """The attacker wins after this reply or pass. Adds the step, and leaves the replies still open."""
    node, cells, reply = board.path[depth], board.cells, board.children[place].move
    zone, needed, head = depth * cells, (depth + 1) * cells, board.step_count
    board.steps[head], board.steps[head + 2], board.steps[head + 3] = (
        1 + board.length,
        board.lemma,
        board.lemma_symmetry,
    )
    board.steps[head + STEP_HEAD] = reply
    for at in range(board.length):
        board.steps[head + STEP_HEAD + board.length - at] = board.line[at]
    board.step_count = moves_end = head + STEP_HEAD + 1 + board.length
    if reply == PASS:
        node.passes = 0
        _list_replies(board, tuning, depth)
        for cell in range(cells):
            board.zones[zone + cell] = ANYWHERE
    else:
        # A win that needs many passes would widen this zone. With either piece, a reply may have helped.
        may_share = not board.either and (board.passes < node.passes or node.passes >= board.longest - 1)
        end = node.first
        for other in range(node.first, node.end):
            move = board.children[other].move
            if other != place and may_share and board.zones[needed + (move >> 1)] > 1:
                board.steps[board.step_count], board.step_count = move, board.step_count + 1
                if board.children[other].number > _COVERED:
                    _remember(board, board.children[other].key, _COVERED, ZERO + WON, ZERO + 1)
            elif other != place:
                board.children[end], end = board.children[other], end + 1
        node.end, board.zones[needed + (reply >> 1)] = end, ANYWHERE
    board.steps[head + 1] = board.step_count - moves_end
    is_unanswered = reply == PASS or board.step_count > moves_end
    node.passes = max(node.passes, board.passes + is_unanswered)
    for cell in range(cells):
        level = board.zones[needed + cell]
        board.zones[zone + cell] = min(
            board.zones[zone + cell], level - (is_unanswered and 1 < level < ANYWHERE)
        )


@subroutine
def _list_replies(board: Record, tuning: Record, depth: int) -> None:
    node = board.path[depth]
    node.end = node.first
    _weigh(board, tuning.reply_worth, tuning.reply_worth)
    for move in range(2 * board.cells):
        if board.zones[(depth + 1) * board.cells + (move >> 1)] == 1 and _is_legal(board, move, ZERO + 1):
            _add_child(board, node, move, 1.0, 1e-3 + board.weights[move] + board.weights[move ^ 1], ZERO + 1)
    _look_up_children(board, node)


# What both turns use.


@subroutine
def _is_legal(board: Record, move: int, player: int) -> bool:
    return board.marks[move >> 1] == EMPTY and (board.either != 0 or move & 1 == board.side ^ player)


@subroutine
def _weigh(board: Record, own_worth: Array, other_worth: Array) -> None:
    for move in range(2 * board.cells):
        board.weights[move] = 0
    most = board.longest - (board.cells > _WEIGHED_IN_FULL)
    for goal in range(board.goals):
        if board.lacks[goal] <= most:
            worth = (own_worth if goal < board.own_goals else other_worth)[min(board.lacks[goal], 7)]
            for at in range(board.goal_from[goal], board.goal_from[goal + 1]):
                board.weights[board.goal_moves[at]] += np.float32(worth)


@subroutine
def _play(board: Record, move: int) -> None:
    if move != PASS:
        put(board, move)
        board.ply += 1
        _toggle(board, move)


@subroutine
def _unplay(board: Record, move: int) -> None:
    if move != PASS:
        take_back(board, move)
        _toggle(board, move)
        board.ply -= 1


@subroutine
def _toggle(board: Record, move: int) -> None:
    changes = board.zobrist[move * board.symmetries :]
    for symmetry in range(_images(board, board.ply)):
        board.hashes[symmetry] ^= changes[symmetry]


@subroutine
def _images(board: Record, ply: int) -> int:
    """How many to compare. Later boards seldom meet their images."""
    return board.symmetries if ply <= _SYMMETRIC_PLIES else 1


@subroutine
def _least_image(board: Record, attacking: int) -> tuple[int, int]:
    """The one with the least hash: the key, and its symmetry."""
    least = 0
    for symmetry in range(_images(board, board.ply)):
        if board.hashes[symmetry] < board.hashes[least]:
            least = symmetry
    return board.hashes[least] ^ attacking * _ATTACKERS_TURN, least


@subroutine
def _add_child(board: Record, node: Record, move: int, number: float, bias: float, attacking: int) -> None:
    changes, least = board.zobrist[max(move, 0) * board.symmetries :], (1 << 63) - 1
    for symmetry in range(_images(board, board.ply + (move != PASS))):
        least = min(least, board.hashes[symmetry] ^ (changes[symmetry] if move != PASS else 0))
    child = board.children[node.end]
    child.move, child.key = move, least ^ attacking * _ATTACKERS_TURN
    child.number, child.bias, child.lasting_bias, child.is_seen = number, bias, 0.0, False
    prefetch(_bucket(board, child.key))
    node.end += 1


@subroutine
def _look_up_children(board: Record, node: Record) -> None:
    for place in range(node.first, node.end):
        child = board.children[place]
        number, _ = _look_up(board, child.key)
        if number >= 0:
            child.number, child.is_seen = number, True


# The table of numbers. A bucket has four entries, and forgets the one with the least work.
#
#     entry:   key      number: 32 bits | hint + 2: 28 bits | work: 4 bits

BUCKET_WORDS = 8


@subroutine
def _bucket(board: Record, key: int) -> int:
    return board.table + 8 * BUCKET_WORDS * shift_down(stirred(key), board.shift)


@subroutine
def _look_up(board: Record, key: int) -> tuple[float, int]:
    """The number and the hint; or -1 and NONE."""
    bucket = _bucket(board, key)
    for entry in range(bucket, bucket + 8 * BUCKET_WORDS, 16):
        word = load(entry + 8)
        if word and load(entry) == key:
            return np.float64(np.int32(word >> 32).view(np.float32)), (word >> 4 & 0xFFFF) - 2
    return -1.0, NONE


@subroutine
def _remember(board: Record, key: int, number: float, hint: int, work: int) -> None:
    place = bucket = _bucket(board, key)
    for entry in range(bucket, bucket + 8 * BUCKET_WORDS, 16):
        if load(entry) == key:
            place, work = entry, max(work, load(entry + 8) & WORK)
            break
        if load(entry + 8) & WORK < load(place + 8) & WORK:
            place = entry
    store(place + 8, np.int64(np.float32(number).view(np.int32)) << 32 | hint + 2 << 4 | work)
    store(place, key)


@borrowing
def refile(old: Array, new: Array, shift: int) -> None:
    for bucket in range(len(old)):
        for slot in range(0, BUCKET_WORDS, 2):
            if old[bucket, slot + 1]:
                home, free = shift_down(stirred(old[bucket, slot]), shift), 0
                while new[home, free + 1] and free + 2 < BUCKET_WORDS:
                    free += 2
                new[home, free], new[home, free + 1] = old[bucket, slot], old[bucket, slot + 1]
