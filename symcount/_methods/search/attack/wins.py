"""The search, which puts the attacker's wins together. A position is won in only these ways:

- The attacker is next, and wins by fours.
- The attacker is next, and has a move to a won position.
- The defender is next, and the position is a lemma already.
- The defender is next, cannot complete a line, and loses after a null move and after each reply on level 1
  of that win's zone. The win after one reply may serve for other replies that lie outside its own zone. The
  position then becomes a lemma.

A proof number of 0 means that a position is won, and only this file sets it. `steering.py` picks the child to
work on, and may abandon a position. Where it says that a child has the number 0, the child is searched again.
"""

from symcount._methods.search.attack import numbers, steering
from symcount._methods.search.attack.board import (
    ATTACKER,
    DEFENDER,
    EMPTY,
    NONE,
    NULL_MOVE,
    STEP_WORDS_PER_CELL,
    WON,
    completing_move,
    is_legal,
    key_and_symmetry,
    play,
    unplay,
)
from symcount._methods.search.attack.fours import wins_by_fours
from symcount._methods.search.attack.lemmas import (
    STEP_ALSO,
    STEP_HEAD,
    STEP_LEMMA,
    STEP_LENGTH,
    STEP_SYMMETRY,
    Lemmas,
    add_lemma,
    look_up_lemma,
)
from symcount._methods.search.attack.numbers import HOPELESS, NOT_STORED
from symcount._methods.search.attack.zones import (
    OUTSIDE,
    add_childs_zone,
    childs_level,
    clear_zone,
    find_zone_of_fours,
    take_childs_zone,
)
from symcount._methods.search.control import NO, UNKNOWN, YES, ZERO, Record, must_stop
from symcount._methods.search.intrinsics import store
from symcount._methods.search.table import work_of
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

# In place of a proof number.
_PROVED = 0.0
_UNPROVED = 1.0  # until `steering.py` has worked out the number
_STOPPED = -1.0

_NODES_PER_VISIT = 8  # a visit takes as long as so many nodes of negamax
_NODES_OF_A_LONG_VISIT = 1000


@borrowing
def find_win(board: Record, lemmas: Lemmas, tuning: Record, marks: Array, attacking: int) -> int:
    """Returns YES, with the win left as the board's latest win; NO if it finds none; or UNKNOWN if it was
    stopped or the store of lemmas is full. The board is empty before and after."""
    for cell in range(board.cells):
        if marks[cell] != EMPTY:
            play(board, 2 * cell + marks[cell])
    board.path[0].move = NULL_MOVE
    board.path[0].first = 0
    board.step_count = 0
    number = _UNPROVED
    while _PROVED < number < HOPELESS:  # visit the root again and again, each time with a higher limit
        number = _visit(board, lemmas, tuning, ZERO, attacking, 1.5 * number + 3)
    for cell in range(board.cells - 1, -1, -1):
        if marks[cell] != EMPTY:
            unplay(board, 2 * cell + marks[cell])
    if number == _STOPPED:
        return UNKNOWN
    return YES if number == _PROVED else NO


@subroutine
def _visit(board: Record, lemmas: Lemmas, tuning: Record, depth: int, attacking: int, limit: float) -> float:
    """Works on the position until it is proved or its proof number passes the limit. Returns that number.

    If the position is proved, its win is the board's latest win, and its zone is at this depth.
    """
    board.nodes += _NODES_PER_VISIT
    if must_stop(board):
        return _STOPPED
    nodes_at_entry = board.nodes
    node = board.path[depth]
    node.end = node.first
    node.steps_from = board.step_count
    node.unlisted = HOPELESS
    node.key, node.symmetry = key_and_symmetry(board, attacking)

    number = _UNPROVED
    hint = NONE
    if attacking:
        if _open_attackers_turn(board, tuning, depth, limit):
            number, hint = _PROVED, WON
    elif look_up_lemma(board, lemmas, node.key, node.symmetry, depth):
        return _PROVED
    else:
        _open_defenders_turn(board, depth)

    while number != _PROVED:
        if attacking:
            place, number, childs_limit = steering.choose_attack(board, tuning, node, limit)
        else:
            place, number, childs_limit = steering.choose_reply(board, tuning, node, limit)
        if place == NONE:
            break

        child = board.children[place]
        board.path[depth + 1].move = child.move
        board.path[depth + 1].first = node.end
        nodes_before_child = board.nodes
        slot = steering.busy_slot_of(board, child)
        if board.busy_slots:
            store(slot, child.key)
        childs_limit = steering.long_enough(tuning, child, childs_limit)
        play(board, child.move)
        child.number = _visit(board, lemmas, tuning, depth + 1, 1 - attacking, childs_limit)
        child.is_seen = True
        unplay(board, child.move)
        if board.busy_slots:
            store(slot, 0)

        if child.number == _STOPPED:
            return _STOPPED
        if child.number == _PROVED and attacking:
            _win_by_move(board, depth, child.move)
            number = _PROVED
            hint = steering.note_winning_move(board, depth, child.move)
        elif child.number == _PROVED:
            _add_step(board, tuning, depth, place)
            if node.end == node.first:  # no reply is left
                if not add_lemma(board, lemmas, depth, work_of(board.nodes - nodes_at_entry)):
                    return _STOPPED
                number = _PROVED
        if board.busy_slots and board.nodes - nodes_before_child > _NODES_OF_A_LONG_VISIT:
            # Other threads may have proved a sibling meanwhile, so read the table again.
            steering.look_up_children(board, node)

    board.step_count = node.steps_from
    numbers.remember(board, node.key, number, hint, work_of(board.nodes - nodes_at_entry))
    return number


@subroutine
def _open_attackers_turn(board: Record, tuning: Record, depth: int, limit: float) -> bool:
    """Returns True for a win by fours, and otherwise lists the moves to try."""
    number, hint = numbers.look_up(board, board.path[depth].key)
    is_new = number == NOT_STORED
    # An earlier visit has tried fours already, so they are tried again only if they will succeed.
    worth_trying = is_new or hint == WON or completing_move(board, ATTACKER, NONE) != NONE
    if worth_trying and wins_by_fours(board, ATTACKER):
        find_zone_of_fours(board, depth)
        return True
    steering.list_attacks(board, tuning, depth, limit, is_new, hint)
    return False


@subroutine
def _win_by_move(board: Record, depth: int, move: int) -> None:
    """The latest win is the lemma that this move leads to. The move now goes in front of it."""
    take_childs_zone(board, depth, move)
    board.win_moves[0] = move
    board.win_length = 1


@subroutine
def _open_defenders_turn(board: Record, depth: int) -> None:
    """Lists the null move as the only child. With no child, the position counts as hopeless."""
    node = board.path[depth]
    stacks_have_room = (
        depth + 3 < len(board.path)
        and node.first + 4 * board.cells < len(board.children)
        and board.step_count + STEP_WORDS_PER_CELL * board.cells < len(board.steps)
    )
    if not stacks_have_room or completing_move(board, DEFENDER, NONE) != NONE:
        return
    # This test only saves time: the replies would show the defender's win too.
    number, _ = numbers.look_up(board, node.key)
    is_free_to_attack = number == NOT_STORED and completing_move(board, ATTACKER, NONE) == NONE
    if is_free_to_attack and wins_by_fours(board, DEFENDER):
        return
    steering.add_child(board, node, NULL_MOVE, 0.0, 1.0, ZERO + 1)
    steering.look_up_children(board, node)


@subroutine
def _add_step(board: Record, tuning: Record, depth: int, place: int) -> None:
    """The latest win follows the reply or null move at this place among the children. Writes that down as a
    step (see `lemmas.py`), and leaves as children only the replies that still need a proof."""
    node = board.path[depth]
    reply = board.children[place].move
    step = board.step_count
    board.steps[step + STEP_LENGTH] = 1 + board.win_length
    board.steps[step + STEP_LEMMA] = board.win_lemma
    board.steps[step + STEP_SYMMETRY] = board.win_symmetry
    board.steps[step + STEP_HEAD] = reply
    for at in range(board.win_length):
        board.steps[step + STEP_HEAD + board.win_length - at] = board.win_moves[at]
    board.step_count = end_of_moves = step + STEP_HEAD + 1 + board.win_length

    if reply == NULL_MOVE:
        node.null_moves = 0
        _list_replies(board, tuning, depth)
        clear_zone(board, depth)
    else:
        _strike_out_replies(board, depth, place)
        board.zones[(depth + 1) * board.cells + (reply >> 1)] = OUTSIDE
    board.steps[step + STEP_ALSO] = board.step_count - end_of_moves

    # Where the win serves for other replies than its own, the attacker leaves those unanswered.
    is_unanswered = reply == NULL_MOVE or board.step_count > end_of_moves
    node.null_moves = max(node.null_moves, board.win_null_moves + (1 if is_unanswered else 0))
    add_childs_zone(board, depth, is_unanswered)


@subroutine
def _list_replies(board: Record, tuning: Record, depth: int) -> None:
    """In place of the null move, lists every reply on level 1 of the win that followed it."""
    node = board.path[depth]
    node.end = node.first
    steering.weigh_moves(board, tuning.reply_worth, tuning.reply_worth)
    for move in range(2 * board.cells):
        if childs_level(board, depth, move) == 1 and is_legal(board, move, DEFENDER):
            steering.add_child(board, node, move, 1.0, steering.strength_of_reply(board, move), ZERO + 1)
    steering.look_up_children(board, node)


@subroutine
def _strike_out_replies(board: Record, depth: int, place: int) -> None:
    """Removes the reply at this place, and moves those that its win also serves for into the current step.

    Say that another reply is above level 1 of this win's zone. The win then stands even if the defender makes
    both replies, and so it stands against the other reply alone. That does not follow with either piece,
    where the first reply may have helped the attacker.
    """
    node = board.path[depth]
    # Sharing lowers the levels of the win's zone. Do it only if this position's are as low already.
    keeps_zone_small = board.win_null_moves < node.null_moves or node.null_moves >= board.longest - 1
    may_share = keeps_zone_small and not board.either_piece
    end = node.first
    for other in range(node.first, node.end):
        if other == place:
            continue
        move = board.children[other].move
        if may_share and childs_level(board, depth, move) > 1:
            board.steps[board.step_count] = move
            board.step_count += 1
            steering.note_covered_reply(board, board.children[other])
        else:
            board.children[end] = board.children[other]
            end += 1
    node.end = end
