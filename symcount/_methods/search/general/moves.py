"""Which moves are worth trying, and in what order.

Each ply on the current path has a stretch of the board's stack, with a word for each of its moves:

    stack:   [ the root's moves | its child's moves | ... ]        word:   priority | move: 11 bits
                                                      ^ top

Without gravity, a cell is left out if another *dominates* it, by lying on all its live lines, whoever's they
are. To see why, take the other cell instead, and play on as if the two had changed places. No line of the
opponent's through the first cell can be completed, and each of one's own is completed no later. In misère
that is no gain, so there only the *dead* cells, which lie on no live line, are treated as one.
"""

from symcount._methods.search.general.board import PLAYABLE, SearchBoard
from symcount._methods.search.general.cutoffs import worth
from symcount._runtime.kernels import subroutine
from symcount._runtime.tasks import Array

MOVE_BITS = 11  # a cell, and in `any_rules` also the side of the mark
DEFERRAL = 1 << 61  # is taken from the word of a move that another thread is searching, so that it comes last

_MOVE_MASK = (1 << MOVE_BITS) - 1
_WEIGHT_SHIFT = 9  # drops a weight's lowest bits, so that the sum over any number of lines fits in a priority


@subroutine
def list_moves(board: SearchBoard, player: int, horizon: int, attacking: bool, top: int) -> int:
    """Puts the moves on the stack from `top`, and returns the new top."""
    cells, misere, gravity = board.cells, board.state.misere, board.state.gravity
    _weigh_cells(board, player, horizon, attacking)
    first = top
    dead_cell = -1
    for number in range(len(cells)):
        cell = cells[number]
        if cell.status != PLAYABLE:
            continue
        if not (gravity or cell.live_lines):
            dead_cell = number
        elif gravity or misere or not _is_dominated(board, number):
            priority = -cell.weight if misere else cell.weight
            board.stack[top] = priority << MOVE_BITS | number
            top += 1
    if dead_cell >= 0 and (misere or top == first):
        board.stack[top] = dead_cell
        top += 1
    return top


@subroutine
def list_threats(board: SearchBoard, player: int, top: int) -> int:
    """Like `list_moves`, but stacks only the moves that leave a line one short. A move's priority is the
    number of such lines."""
    first = top
    for line in range(len(board.lines)):
        if board.missing[player, line] == 2:
            for at in range(board.lines[line].begin, board.lines[line].end):
                cell = board.track[at]
                if board.cells[cell].status == PLAYABLE:
                    place = first
                    while place < top and board.stack[place] & _MOVE_MASK != cell:
                        place += 1
                    if place == top:
                        board.stack[top] = cell
                        top += 1
                    board.stack[place] += 1 << MOVE_BITS
    return top


@subroutine
def take_best(stack: Array, place: int, top: int) -> int:
    """A step of selection sort: swaps the best move from `place` on into that place, and returns it."""
    best = place
    for other in range(place + 1, top):
        if stack[other] > stack[best]:
            best = other
    stack[place], stack[best] = stack[best], stack[place]
    return stack[place] & _MOVE_MASK


@subroutine
def was_deferred(word: int) -> bool:
    return word <= -DEFERRAL // 2


@subroutine
def _weigh_cells(board: SearchBoard, player: int, horizon: int, attacking: bool) -> None:
    """Gives each cell the worth of its live lines, their number, and the window that they all share."""
    for number in range(len(board.cells)):
        cell = board.cells[number]
        cell.weight = cell.live_lines = cell.shared_from = 0
        cell.shared_to = len(board.track)
    for line in range(len(board.lines)):
        own, other = board.missing[player, line], board.missing[1 - player, line]
        own_worth = worth(own) if own <= (horizon + 1) // 2 else 0
        other_worth = worth(other) if other <= horizon // 2 else 0
        if own_worth or other_worth:
            # The attacker's lines count double. In misère, the mover's own do.
            own_counts_double = attacking or board.state.misere != 0
            weight = 2 * own_worth + other_worth if own_counts_double else own_worth + 2 * other_worth
            begin, end = board.lines[line].begin, board.lines[line].end
            for at in range(begin, end):
                cell = board.cells[board.track[at]]
                cell.weight += weight >> _WEIGHT_SHIFT
                cell.live_lines += 1
                cell.shared_from = begin
                cell.shared_to = min(cell.shared_to, end)


@subroutine
def _is_dominated(board: SearchBoard, number: int) -> bool:
    """Of cells with the same live lines, the first dominates the rest."""
    cell = board.cells[number]
    for at in range(cell.shared_from, cell.shared_to):
        other = board.cells[board.track[at]]
        if other.status == PLAYABLE and (other.live_lines > cell.live_lines or board.track[at] < number):
            return True
    return False
