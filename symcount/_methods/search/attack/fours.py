"""Finds a win by a sequence of fours, which gomoku players call a VCF. Every proof of the attack ends in such
wins, so what this file finds must be true. A mere guess about a leaf belongs in `steering.py`.

A *four* is a move that leaves a line one short, however long the line is. The opponent must then block, so
there is only one reply to search. The sequence wins when a four leaves two different cells to block. If a
block makes a threat of the opponent's own, the next four must block that threat too.

To save time, each four normally builds on the one before it. A four that does not is a *jump*.
"""

from symcount._methods.search.attack.board import (
    ATTACKER,
    EMPTY,
    FAILURE_SLOTS,
    MOST_CHOICES,
    MOST_FOURS,
    NONE,
    WON,
    completing_move,
    put,
    take_back,
)
from symcount._methods.search.control import ZERO, Record
from symcount._runtime.kernels import subroutine

_MOST_TRIES = 200  # positions, in one search
DOUBLE_THREAT = -1


@subroutine
def wins_by_fours(board: Record, player: int) -> bool:
    """For a player who is next. It may miss a win. The moves of one that it finds are left in `win_moves`.

    For the attacker it allows one jump, and goes on to look for shorter wins, whose zones are smaller.
    """
    if _wins_at_once(board, player):
        return True
    most_fours = MOST_FOURS
    found = False
    while most_fours:
        fours = 0
        for jumps in range(2 if player == ATTACKER else 1):
            if not fours:
                board.tries_left = _MOST_TRIES
                fours = _search(board, player, ZERO, most_fours, jumps, board.hashes[0] ^ -player)
        found |= fours > 0
        most_fours = fours - 1 if fours and player == ATTACKER else 0
    return found


@subroutine
def _wins_at_once(board: Record, player: int) -> bool:
    move = completing_move(board, player, NONE)
    if move == NONE:
        return False
    board.win_moves[0] = move
    board.win_length = 0 if move == WON else 1
    return True


@subroutine
def _search(board: Record, player: int, new_from: int, most_fours: int, jumps: int, hashed: int) -> int:
    """The number of fours in a win, or 0. The last four added the lines in `two_short` from `new_from` on.

    Failures are remembered by their hash alone, since a collision can only hide a win.
    """
    board.nodes += 1
    board.tries_left -= 1
    count = list_fours(board, player, new_from, most_fours, jumps)
    if count == DOUBLE_THREAT:
        return 1
    failure_slot = hashed & (FAILURE_SLOTS - 1)
    failure = hashed + 2 * most_fours + jumps
    if most_fours == 1 or not count or board.failures[failure_slot] == failure:
        return 0
    top = board.two_short_count[player]
    for place in range(count):
        if board.tries_left < 0:
            return 0
        choice = board.choices[most_fours, place]
        move, block, is_jump = choice >> 16, (choice >> 1) & 0x7FFF, choice & 1
        put(board, move)
        put(board, block)
        if board.either_piece and _wins_at_once(board, player):  # the block has helped another line
            fours = 1
        else:
            after = hashed ^ board.zobrist[move * board.symmetries] ^ board.zobrist[block * board.symmetries]
            later_fours = _search(board, player, top, most_fours - 1, jumps - is_jump, after)
            fours = later_fours + 1 if later_fours else 0
        take_back(board, block)
        take_back(board, move)
        if fours:
            board.win_moves[board.win_length] = block
            board.win_moves[board.win_length + 1] = move
            board.win_length += 2
            return fours
    board.failures[failure_slot] = failure
    return 0


@subroutine
def list_fours(board: Record, player: int, new_from: int, most_fours: int, jumps: int) -> int:
    """Fills `choices[most_fours]`, and returns their number.

        choice:   move | block: 15 bits | is a jump: 1 bit

    If a four makes two threats, it writes that win in `win_moves` instead, and returns DOUBLE_THREAT.
    """
    threat = completing_move(board, 1 - player, NONE)
    if threat != NONE and completing_move(board, 1 - player, threat) != NONE:
        return 0
    count = 0
    board.stamp += 1
    for place in range(board.two_short_count[player] - 1, -1, -1):
        line = board.two_short[player, place]
        if board.missing[line] != 2:
            continue
        # The line's two missing moves, found with no branch: the greater one, and their sum.
        move = total = 0
        for at in range(board.line_from[line], board.line_from[line + 1]):
            if_missing = board.line_moves[at] * (board.marks[board.line_moves[at] >> 1] == EMPTY)
            move = max(move, if_missing)
            total += if_missing
        partner = total - move
        for _ in range(2):  # either of them is a four, and the other's cell is then the block
            move, partner = partner, move
            if threat != NONE and move != threat ^ 1:
                continue
            if board.stamps[move] != board.stamp:
                board.stamps[move] = board.stamp
                board.partners[move] = partner
                is_jump = place < new_from and threat == NONE
                if count < MOST_CHOICES and is_jump <= jumps:
                    board.choices[most_fours, count] = move << 16 | (partner ^ 1) << 1 | is_jump
                    count += 1
            elif board.partners[move] != partner:
                board.win_moves[2] = move
                board.win_moves[1] = partner ^ 1
                board.win_moves[0] = board.partners[move]
                board.win_length = 3
                return DOUBLE_THREAT
    return count
