"""The search, which puts the attacker's wins together. A position is won in only these ways:

- The attacker is next, and wins by fours.
- The attacker is next, and has a move to a won position.
- The defender is next, and the position is a lemma already.
- The defender is next, cannot complete a line, and loses after a null move and after each reply on level 1
  of that win's zone. The win after one reply may serve for other replies that lie outside its own zone. The
  position then becomes a lemma.

`steering.py` only suggests the attacker's moves, and says when to give a position up. Whatever it says, every
move is played here and every reply is refuted here.
"""

from symcount._methods.search.attack import guesses, numbers, replies, steering
from symcount._methods.search.attack.board import (
    ATTACKER,
    DEFENDER,
    EMPTY,
    NONE,
    NULL_MOVE,
    STEP_WORDS_PER_CELL,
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
from symcount._methods.search.attack.numbers import ALL_FOUND, HOPELESS
from symcount._methods.search.attack.path import add_child, enter, has_room, leave
from symcount._methods.search.attack.steering import STOPPED
from symcount._methods.search.attack.zones import (
    OUTSIDE,
    add_childs_zone,
    childs_level,
    clear_zone,
    find_zone_of_fours,
    take_childs_zone,
)
from symcount._methods.search.control import NO, UNKNOWN, YES, ZERO, Record, must_stop
from symcount._methods.search.table import work_of
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

_PROVED = 0.0  # in place of a proof number. Only a win that was built here returns it


@borrowing
def find_win(board: Record, lemmas: Lemmas, marks: Array, attacking: int) -> int:
    """Returns YES, with the win left as the board's latest win; NO if it finds none; or UNKNOWN if it was
    stopped or the store of lemmas is full. The board is empty before and after."""
    for cell in range(board.cells):
        if marks[cell] != EMPTY:
            play(board, 2 * cell + marks[cell])
    board.path[0].first = 0
    board.step_count = 0
    number = 1.0
    while _PROVED < number < HOPELESS:  # visit the root again and again, each time with a higher limit
        number = _prove(board, lemmas, ZERO, attacking, 1.5 * number + 3)
    for cell in range(board.cells - 1, -1, -1):
        if marks[cell] != EMPTY:
            unplay(board, 2 * cell + marks[cell])
    if number == STOPPED:
        return UNKNOWN
    return YES if number == _PROVED else NO


@subroutine
def _prove(board: Record, lemmas: Lemmas, depth: int, attacking: int, limit: float) -> float:
    """Works on the position until it is proved or its proof number passes the limit. Returns that number.

    If the position is proved, its win is the board's latest win, and its zone is at this depth.
    """
    board.nodes += steering.NODES_PER_VISIT
    if must_stop(board):
        return STOPPED
    node = board.path[depth]

    if attacking:
        if wins_by_fours(board, ATTACKER):
            find_zone_of_fours(board, depth)
            return _PROVED
        persistence = 1.0
        while True:
            move, number = steering.choose_move(board, depth, limit)
            if move == NONE or not is_legal(board, move, ATTACKER):
                return number if number != _PROVED else HOPELESS
            node.end = node.first
            add_child(board, node, move, ZERO, 0.0, 0.0)
            child = board.children[node.first]
            enter(board, depth, child)
            number = _prove(board, lemmas, depth + 1, ZERO, min(limit, persistence * number))
            leave(board, child)
            if number == _PROVED:
                _win_by_move(board, depth, move)
            if number in (_PROVED, STOPPED):
                return number
            persistence *= 1.5

    nodes_at_entry = board.nodes
    node.key, node.symmetry = key_and_symmetry(board, attacking)
    if look_up_lemma(board, lemmas, node.key, node.symmetry, depth):
        return _PROVED
    number = _PROVED if _list_null_move(board, depth) else HOPELESS
    while number == _PROVED and node.end > node.first:
        place = replies.next_to_prove(board, node)
        child = board.children[place]
        enter(board, depth, child)
        number = _prove(board, lemmas, depth + 1, ZERO + 1, limit)
        leave(board, child)
        if number == _PROVED:
            _add_step(board, depth, place)
            if depth <= 1:
                board.replies_left = node.end - node.first
    work = work_of(board.nodes - nodes_at_entry)
    if number == STOPPED or (number == _PROVED and not add_lemma(board, lemmas, depth, work)):
        return STOPPED
    board.step_count = node.steps_from
    numbers.remember(board, node.key, number, ALL_FOUND, work)
    return number


@subroutine
def _list_null_move(board: Record, depth: int) -> bool:
    """Makes it the defender's only child. False if the defender wins at once, or the stacks are full."""
    node = board.path[depth]
    node.end = node.first
    node.steps_from = board.step_count
    steps_have_room = board.step_count + STEP_WORDS_PER_CELL * board.cells < len(board.steps)
    if not (steps_have_room and has_room(board, depth)) or completing_move(board, DEFENDER, NONE) != NONE:
        return False
    add_child(board, node, NULL_MOVE, ZERO + 1, 0.0, 1.0)
    return True


@subroutine
def _win_by_move(board: Record, depth: int, move: int) -> None:
    """The latest win is the lemma that this move leads to. The move now goes in front of it."""
    take_childs_zone(board, depth, move)
    board.win_moves[0] = move
    board.win_length = 1


@subroutine
def _add_step(board: Record, depth: int, place: int) -> None:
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
        _list_replies(board, depth)
        if depth <= 1:
            board.replies = node.end - node.first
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
def _list_replies(board: Record, depth: int) -> None:
    """In place of the null move, lists every reply on level 1 of the win that followed it."""
    node = board.path[depth]
    node.end = node.first
    guesses.score_replies(board)
    for move in range(2 * board.cells):
        if childs_level(board, depth, move) == 1 and is_legal(board, move, DEFENDER):
            add_child(board, node, move, ZERO + 1, 0.0, board.scores[move])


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
        else:
            board.children[end] = board.children[other]
            end += 1
    node.end = end
