"""The defender's turn in the steering search: which replies are *hard*, and which of them to work on.

A reply is hard if the position after it does not look won. The defender's proof number is the sum over its
hard replies, so only those are listed. This file looks only at the likely ones. `wins.py` will meet any that
it has missed, and leaves them in the table, where the next visit finds them.
"""

from symcount._methods.search.attack import guesses, numbers
from symcount._methods.search.attack.board import (
    ATTACKER,
    DEFENDER,
    NONE,
    NULL_MOVE,
    completing_move,
    is_legal,
    key_after,
    play,
    unplay,
)
from symcount._methods.search.attack.numbers import HOPELESS, NOT_STORED
from symcount._methods.search.attack.path import add_child, is_busy, look_up_children
from symcount._methods.search.attack.threats import is_needed, wins_by_threats
from symcount._methods.search.control import ZERO, Record
from symcount._runtime.kernels import subroutine

# A move is *quiet* if, after it and a null move, threat-space search finds no win. A deeper search still may.
_QUIET_FACTOR = 10.0  # a quiet move's proof number, over that of the position after the null move
_REPLIES_TO_A_QUIET_MOVE = 16  # the strongest this many are looked at


@subroutine
def list_known_replies(board: Record, node: Record) -> None:
    """Lists the hard replies that the table has, and the null move if that is hard too."""
    add_child(board, node, NULL_MOVE, ZERO + 1, 0.0, 0.0)
    for move in range(2 * board.cells):
        if is_legal(board, move, DEFENDER):
            add_child(board, node, move, ZERO + 1, 0.0, 0.0)
    look_up_children(board, node)
    end, node.end = node.end, node.first
    for place in range(node.first, end):
        if board.children[place].number and not _is_listed(board, node, board.children[place].key):
            board.children[node.end] = board.children[place]
            node.end += 1


@subroutine
def _is_listed(board: Record, node: Record, key: int) -> bool:
    """Replies that are images of each other have one key, and count once."""
    for place in range(node.first, node.end):  # noqa: SIM110, since Numba cannot compile `any` here
        if board.children[place].key == key:
            return True
    return False


@subroutine
def hard_null_move(board: Record, node: Record) -> int:
    """Its place among the children, or NONE. Until it is refuted, no real reply is worth a look."""
    for place in range(node.first, node.end):
        if board.children[place].move == NULL_MOVE and board.children[place].number:
            return place
    return NONE


@subroutine
def choose_reply(board: Record, node: Record, limit: float) -> tuple[int, float, float]:
    """Returns the place of the child to work on (NONE to leave), the node's number and the child's limit.

    The hardest reply goes first, since it may show that the attack fails.
    """
    best = hard_null_move(board, node)
    if best != NONE:
        number = min(_QUIET_FACTOR * board.children[best].number, HOPELESS)
        return (best if number <= limit else NONE), number, limit / _QUIET_FACTOR
    number = best_priority = 0.0
    for place in range(node.first, node.end):
        child = board.children[place]
        priority = child.number * 1e-15 if is_busy(board, child) else child.number
        if priority > best_priority:
            best, best_priority = place, priority
        number = min(number + child.number, HOPELESS)
    if best == NONE or number > limit:
        return NONE, number, 0.0
    return best, number, limit - number + board.children[best].number


@subroutine
def find_hard_replies(board: Record, node: Record, room: float) -> bool:
    """Lists more, the strongest first, until their numbers add up to `room`. True if it has found them all.

    Only a reply that spoils the win after a null move can be hard. Each reply that proves easy shows another
    win, which a hard reply must spoil too, so the candidates soon run out.
    """
    number, _ = numbers.look_up(board, key_after(board, NULL_MOVE, ZERO + 1))
    if number == NOT_STORED:
        number, _ = guesses.try_leaf(board)
        is_quiet = number > 0
    else:
        is_quiet = number > 0 or not wins_by_threats(board)
    if number > 0:
        add_child(board, node, NULL_MOVE, ZERO + 1, number, 0.0)
        return False

    count = _list_candidates(board, is_quiet)
    for _ in range(_REPLIES_TO_A_QUIET_MOVE if is_quiet else count):
        if not count:
            break
        if room < 0:
            return False
        move = _take_strongest(board, count)
        count -= 1
        key = key_after(board, move, ZERO + 1)
        if _is_listed(board, node, key):
            continue
        number, _ = numbers.look_up(board, key)
        if number == NOT_STORED:
            play(board, move)
            number, _ = guesses.try_leaf(board)
            unplay(board, move)
            # The leaf test has just found a win, which rules out more candidates. Under the rule
            # pieces="either" it does not, since it may use this reply's own mark.
            if number <= 0 and not (is_quiet or board.either_piece):
                count = _keep_spoilers(board, count)
        if number > 0:
            add_child(board, node, move, ZERO + 1, number, 0.0)
            room -= number
    return True


@subroutine
def _list_candidates(board: Record, is_quiet: bool) -> int:
    """Fills `candidates`, and returns their number. A *counter-threat* makes a four, or prepares one."""
    guesses.score_replies(board)
    board.stamp += 1
    if completing_move(board, ATTACKER, NONE) == NONE:
        for line in range(board.attackers_lines, board.lines):
            if board.missing[line] <= min(3, board.longest - 2):
                for at in range(board.line_from[line], board.line_from[line + 1]):
                    board.stamps[board.line_moves[at]] = board.stamp
    count = 0
    for move in range(2 * board.cells):
        is_counter_threat = board.stamps[move] == board.stamp
        if is_legal(board, move, DEFENDER) and (is_quiet or is_counter_threat or is_needed(board, move)):
            candidate = board.candidates[count]
            candidate.move = move
            candidate.strength = board.scores[move]
            candidate.is_counter_threat = is_counter_threat
            count += 1
    return count


@subroutine
def _take_strongest(board: Record, count: int) -> int:
    """Returns its move, and fills its place with the last candidate."""
    strongest = 0
    for place in range(count):
        if board.candidates[place].strength > board.candidates[strongest].strength:
            strongest = place
    move = board.candidates[strongest].move
    board.candidates[strongest] = board.candidates[count - 1]
    return move


@subroutine
def _keep_spoilers(board: Record, count: int) -> int:
    """Keeps the candidates that could spoil the latest win by threats, and returns their number."""
    kept = 0
    for place in range(count):
        candidate = board.candidates[place]
        if candidate.is_counter_threat or is_needed(board, candidate.move):
            board.candidates[kept] = candidate
            kept += 1
    return kept


@subroutine
def next_to_prove(board: Record, node: Record) -> int:
    """For `wins.py`: the place of the strongest reply, if possible one that no other thread is on."""
    best, best_priority = NONE, -1.0
    for place in range(node.first, node.end):
        child = board.children[place]
        priority = child.weight * 1e-15 if is_busy(board, child) else child.weight
        if priority > best_priority:
            best, best_priority = place, priority
    return best
