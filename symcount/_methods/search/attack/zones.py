"""Relevance zones: where extra marks of the defender's could spoil a win.

One extra mark can spoil a win by taking a cell that the attacker needs. Several can also spoil it by making a
line of the defender's, or a threat of one. So a zone gives each empty cell a *level*, which is roughly how
many extra marks it takes for that cell to matter. The win stands against any set of extra marks in which, for
every n, fewer than n marks are on a level of n or less. Above all, it stands against one mark above level 1.

For example, say that the attacker wins at once on the cell a, and that a line of the defender's misses b and
c. Then a is on level 1, and b and c are on level 2. The win stands against an extra mark on b or on c, but
not against marks on both. In general:

- A cell that the attacker plays is on level 1, so no extra mark is on it.
- At the end of the game, the cells of a defender's line that misses n marks are on level n, so the extra
  marks have not filled that line.
- Where the defender has a move that the attacker does not answer, such as a null move, that is one more extra
  mark for all that follows. So the levels above 1 fall by one.

That is how counter-threats come into a zone. Before a four, a defender's line that misses two marks is on
level 1. Before a threat to win by fours, so is a line that misses three.

Each depth of the search has its zone in `board.zones`, from `depth * board.cells`.
"""

from symcount._methods.search.attack.board import EMPTY, put, take_back
from symcount._methods.search.control import ZERO, Record
from symcount._runtime.kernels import subroutine

OUTSIDE = 127  # the level of a cell that no number of extra marks makes relevant


@subroutine
def clear_zone(board: Record, depth: int) -> None:
    for cell in range(board.cells):
        board.zones[depth * board.cells + cell] = OUTSIDE


@subroutine
def childs_level(board: Record, depth: int, move: int) -> int:
    """The level of the move's cell, in the zone of the win that was found at the next depth."""
    return board.zones[(depth + 1) * board.cells + (move >> 1)]


@subroutine
def take_childs_zone(board: Record, depth: int, move: int) -> None:
    """The zone of a win that begins with this move of the attacker's."""
    zone, cells = depth * board.cells, board.cells
    for cell in range(cells):
        board.zones[zone + cell] = board.zones[zone + cells + cell]
    board.zones[zone + (move >> 1)] = 1


@subroutine
def add_childs_zone(board: Record, depth: int, is_unanswered: bool) -> None:
    """Widens the zone of a position with the defender next by that of the win after one reply."""
    zone, cells = depth * board.cells, board.cells
    for cell in range(cells):
        level = board.zones[zone + cells + cell]
        falls = is_unanswered and 1 < level < OUTSIDE
        board.zones[zone + cell] = min(board.zones[zone + cell], level - falls)


@subroutine
def find_zone_of_fours(board: Record, depth: int) -> None:
    """Completes the latest win, whose `win_moves` end the game, by replaying it to find its zone.

    `win_moves` has the last move first, so the attacker's moves are at its even places.
    """
    zone = depth * board.cells
    board.win_lemma = 0
    board.win_null_moves = 1 if board.win_length > 1 else 0  # a four wins after a null move
    clear_zone(board, depth)
    defender_has_lines = board.lines > board.attackers_lines
    first = board.win_length - 1
    for place in range(first, -1, -1):
        put(board, board.win_moves[place])
        board.zones[zone + (board.win_moves[place] >> 1)] = 1
        if not defender_has_lines:
            continue
        if place == first:
            # Any cell may lie on a line that the defender has not begun. Those that it has begun follow.
            level_of_untouched_lines = max(board.longest - board.win_null_moves, 1)
            for cell in range(board.cells):
                board.zones[zone + cell] = min(board.zones[zone + cell], level_of_untouched_lines)
            for line in range(board.attackers_lines, board.lines):
                if board.missing[line] < board.longest:
                    _add_defenders_line(board, zone, line)
        elif place and not place & 1:  # a later four. The block before it may have added to a defender's line
            block = board.win_moves[place + 1]
            for at in range(board.move_from[block], board.move_from[block + 1]):
                if board.missing[board.move_lines[at]] < board.longest:
                    _add_defenders_line(board, zone, ZERO + board.move_lines[at])
    for place in range(board.win_length):
        take_back(board, board.win_moves[place])


@subroutine
def _add_defenders_line(board: Record, zone: int, line: int) -> None:
    level = max(board.missing[line] - board.win_null_moves, 1)
    for at in range(board.line_from[line], board.line_from[line + 1]):
        cell = board.line_moves[at] >> 1
        if board.marks[cell] == EMPTY and level < board.zones[zone + cell]:
            board.zones[zone + cell] = level
