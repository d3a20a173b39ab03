"""Three proofs that a `player` completes no line in the `moves` that are left, if the defender so wishes.

None holds in misère, where the defender wishes the opposite. Under gravity only follow-up holds, since the
other two need the defender to answer on a cell that may not be playable yet.
"""

from symcount._methods.search.general.board import PLAYABLE, WAITING, SearchBoard
from symcount._runtime.kernels import subroutine
from symcount._runtime.tasks import Array

_FRACTION_BITS = 40
ONE = 1 << _FRACTION_BITS  # a potential is a fixed-point number


@subroutine
def worth(missing: int) -> int:
    """2^-missing. It is rounded up, so a potential is never too low."""
    return ONE >> min(missing, _FRACTION_BITS)


@subroutine
def potential(board: SearchBoard, player: int, moves: int) -> int:
    """The sum of 2^-missing over the live lines (Erdős and Selfridge, 1973).

    A complete line alone is worth 1. A defender who takes the cell whose lines are worth the most removes at
    least as much as the next attacking move can add. So a sum below 1 on the defender's turn never reaches
    1. Nor does a sum below 1/2 on the attacker's turn, since a move at most doubles it.
    """
    total = 0
    for line in range(len(board.lines)):
        if board.missing[player, line] <= moves:
            total += worth(board.missing[player, line])
    return total


@subroutine
def has_pairing(board: SearchBoard, player: int, moves: int) -> bool:
    """Whether it finds disjoint pairs of empty cells, with a pair in each live line. It may miss some.

    The defender answers a mark on one cell of a pair by taking the other, and so gets into every line.

    Lines that follow one another on the track form a *group* as long as they all share two empty cells, so
    that one pair serves them all. Bipartite matching then gives each group two of its shared cells.
    """
    cells, groups = board.cells, board.groups
    empty_cells = 0
    for cell in range(len(cells)):
        cells[cell].group = -1
        empty_cells += cells[cell].status == PLAYABLE
    group_count = 0
    for line in range(len(board.lines)):
        if board.missing[player, line] <= moves:
            begin = board.lines[line].begin
            shared = 0  # empty cells, with the last group
            for at in range(begin, groups[group_count - 1].end if group_count else 0):
                shared += cells[board.track[at]].status == PLAYABLE
            if shared < 2:
                group_count += 1
                if 2 * group_count > empty_cells:
                    return False
                groups[group_count - 1].end = board.lines[line].end
            groups[group_count - 1].begin = begin
    for matched in range(2 * group_count):
        board.state.stamp += 1
        if not _augment(cells, board.track, groups, matched >> 1, board.state.stamp):
            return False
    return True


@subroutine
def _augment(cells: Array, track: Array, groups: Array, group: int, stamp: int) -> bool:
    """Matches the group with one more cell: a free one, or one whose group can be given another instead.
    Cells with this `stamp` have been tried."""
    for at in range(groups[group].begin, groups[group].end):
        cell = cells[track[at]]
        if cell.status == PLAYABLE and cell.group < 0:
            cell.group = group
            return True
    for at in range(groups[group].begin, groups[group].end):
        cell = cells[track[at]]
        if cell.status == PLAYABLE and cell.group != group and cell.stamp != stamp:
            cell.stamp = stamp
            if _augment(cells, track, groups, cell.group, stamp):
                cell.group = group
                return True
    return False


@subroutine
def held_by_follow_up(board: SearchBoard, player: int, moves: int, empty: int) -> bool:
    """Under gravity, with the player next: whether follow-up (Allis, 1988) blocks every live line.

    In a column with an even number of empty cells, the defender answers a move on top of it. A move in a
    column with an odd number is answered in another such column, and there is one if the number of empty
    cells is even in all. So the defender gets every cell that has an even number above it, unless that cell
    is playable already.
    """
    if empty & 1:
        return False
    for line in range(len(board.lines)):
        if board.missing[player, line] <= moves:
            is_blocked = False
            for at in range(board.lines[line].begin, board.lines[line].end):
                cell = board.cells[board.track[at]]
                is_blocked |= cell.status == WAITING and cell.is_follow_up != 0
            if not is_blocked:
                return False
    return True
