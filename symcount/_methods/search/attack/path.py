"""The path from the root to the current position, and the children of each node on it.

A node's children are `children[first:end]`, and those of the next node follow them.
"""

from symcount._methods.search.attack import numbers
from symcount._methods.search.attack.board import key_after, play, unplay
from symcount._methods.search.attack.numbers import NOT_STORED
from symcount._methods.search.control import Record, busy_slot
from symcount._methods.search.intrinsics import load, scramble, store
from symcount._runtime.kernels import subroutine


@subroutine
def has_room(board: Record, depth: int) -> bool:
    """For the null move and every reply, and then for every move of the attacker's."""
    return depth + 3 < len(board.path) and board.path[depth].first + 4 * board.cells + 1 < len(board.children)


@subroutine
def add_child(board: Record, node: Record, move: int, attacking: int, number: float, weight: float) -> None:
    """`attacking` is for the position after the move. `number` is a first guess at its proof number."""
    child = board.children[node.end]
    child.move = move
    child.key = key_after(board, move, attacking)
    child.number = number
    child.weight = weight
    child.is_seen = False
    numbers.start_fetching(board, child.key)
    node.end += 1


@subroutine
def look_up_children(board: Record, node: Record) -> None:
    for place in range(node.first, node.end):
        child = board.children[place]
        number, _ = numbers.look_up(board, child.key)
        if number != NOT_STORED:
            child.number = max(number, 0.0)
            child.is_seen = True


@subroutine
def enter(board: Record, depth: int, child: Record) -> None:
    """Plays the move, and tells the other threads."""
    board.path[depth + 1].first = board.path[depth].end
    if board.busy_slots:
        store(busy_slot(board, scramble(child.key)), child.key)
    play(board, child.move)


@subroutine
def leave(board: Record, child: Record) -> None:
    unplay(board, child.move)
    if board.busy_slots:
        store(busy_slot(board, scramble(child.key)), 0)


@subroutine
def is_busy(board: Record, child: Record) -> bool:
    """Whether another thread is on this child."""
    return board.busy_slots != 0 and load(busy_slot(board, scramble(child.key))) == child.key
