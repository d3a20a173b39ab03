"""Threat-space search (Allis, van den Herik and Huntjens, 1993): a quick guess at whether the attacker, who
is next, wins by an unbroken sequence of threats. It only steers. `wins.py` replays a sequence against the
real replies before anything rests on it.

A *threat* is a four or a three. A *three* is a move after which the attacker has a *fork*, which is a four
that leaves two cells to block. So a three is defined by the lines alone, whatever their shape.

Two things keep the search small:

- The defender plays all the answers to a threat at once, so only the attacker has choices.
- Each threat must build on the one before it. At most one threat of a sequence may instead be a *join*, which
  only shares a line with the threat before it, so that a later threat can use both.

The defender may also meet a three with fours of its own. A sequence that has been found is tested for that.

The wins are numbered in `sequence`. `needed[cell]` is the number of the latest one that needed the cell.
"""

from symcount._methods.search.attack.board import (
    ATTACKER,
    DEFENDER,
    EMPTY,
    FAILURE_SLOTS,
    MOST_FOURS,
    MOST_THREATS,
    NONE,
    completing_move,
    put,
    take_back,
)
from symcount._methods.search.attack.fours import DOUBLE_THREAT, list_fours
from symcount._methods.search.control import ZERO, Record
from symcount._runtime.kernels import subroutine
from symcount._runtime.tasks import Array

_MOST_TRIES = 300  # positions, in one search
_MOST_JOINS = 1  # in one sequence
_MOST_COUNTER_FOURS = 4
_RECENT = 3  # the moves of this many of the latest wins are tried first
_NODES_PER_TRY = 3


@subroutine
def wins_by_threats(board: Record) -> bool:
    """The first move of a win is left in `first_threat`."""
    return _fewest_joins_first(board, ZERO + MOST_THREATS, ZERO) > 0


@subroutine
def first_move_of_shortest_win(board: Record) -> int:
    """Or NONE. A short sequence has a small proof and a small zone."""
    move = NONE
    threats = _fewest_joins_first(board, ZERO + MOST_THREATS, ZERO)
    while threats:
        move = board.first_threat
        if threats <= 3:  # a shorter one would not pay for its search
            break
        threats = _fewest_joins_first(board, threats - 1, board.joins_used)
    return move


@subroutine
def is_needed(board: Record, move: int) -> bool:
    """Whether the latest win needs the move's cell."""
    return board.needed[move >> 1] == board.sequence


@subroutine
def _fewest_joins_first(board: Record, most_threats: int, fewest_joins: int) -> int:
    """The number of threats in a win, or 0."""
    board.stamp += 1
    end = _list_threats(board, board.all_lines, ZERO, board.attackers_lines, ZERO)
    for joins in range(fewest_joins, _MOST_JOINS + 1):
        board.tries_left = _MOST_TRIES
        threats = _extend(board, NONE, end, most_threats, joins, board.hashes[0])
        if threats:
            board.joins_used = joins
            return threats
    return 0


@subroutine
def _extend(board: Record, last: int, begin: int, most_threats: int, joins: int, hashed: int) -> int:
    """Goes on after the threat `last` and its answers. Returns the number of threats in a win, or 0.

    threats:   | those that stood before | those that build on `last` | those that join it |
                                       begin                         end              joins_end
    """
    board.nodes += _NODES_PER_TRY
    board.tries_left -= 1
    forced = completing_move(board, DEFENDER, NONE)
    if _has_won(board, forced):
        return 1
    if most_threats == 1 or (forced != NONE and completing_move(board, DEFENDER, forced) != NONE):
        return 0
    # `fours.py` keeps its failures in the same table, so these are offset from those.
    slot, failure = hashed & (FAILURE_SLOTS - 1), hashed + 4 * (MOST_FOURS + most_threats) + joins
    if board.failures[slot] == failure or begin + 2 * board.cells >= len(board.threats):
        return 0

    if last == NONE:
        begin, end = ZERO, begin
    else:
        first_line, end_line = ZERO + board.move_from[last], ZERO + board.move_from[last + 1]
        end = _list_threats(board, board.move_lines, first_line, end_line, begin)
    joins_end = end
    if forced != NONE:
        board.threats[end] = forced ^ 1
        begin, end, joins_end = end, end + 1, end + 1
    else:
        _put_recent_first(board, begin, end)
        if joins and last != NONE and most_threats > 2:
            joins_end = _list_joins(board, last, begin, end)

    threat = board.threats_played[most_threats]
    for place in range(begin, joins_end):
        if board.tries_left < 0:
            return 0
        threat.move = board.threats[place]
        if not _play_threat(board, threat):
            continue
        joins_left = joins if place < end else joins - 1
        later = _extend(board, threat.move, joins_end, most_threats - 1, joins_left, hashed ^ threat.hashed)
        _take_back_answers(board, threat)
        wins = later > 0 and _survives_fours(board, threat)
        take_back(board, threat.move)
        if wins:
            board.first_threat = threat.move
            return later + 1
    board.failures[slot] = failure
    return 0


@subroutine
def _has_won(board: Record, forced: int) -> bool:
    """Whether the attacker has a line to complete, or a fork that also meets the defender's four, if any."""
    completing = completing_move(board, ATTACKER, NONE)
    if completing != NONE:
        board.fork[0] = board.fork[1] = board.fork[2] = max(completing, 0)  # WON needs no move
    elif not _has_fork(board) or (forced != NONE and board.fork[0] != forced ^ 1):
        return False
    board.sequence += 1
    for at in range(3):
        board.needed[board.fork[at] >> 1] = board.sequence
    board.first_threat = board.fork[0]
    return True


@subroutine
def _has_fork(board: Record) -> bool:
    """Leaves the three moves of a fork in `fork`. The defender can stop all the forks only on a cell that
    they all need. Those moves go in `answers`, which is filled up with NONE."""
    board.stamp += 1
    found = False
    for place in range(board.two_short_count[ATTACKER]):
        line = ZERO + board.two_short[ATTACKER, place]
        if board.missing[line] != 2:
            continue
        _list_missing(board, line)
        four, partner = board.missing_moves[0], board.missing_moves[1]
        for _ in range(2):
            four, partner = partner, four
            other_partner = ZERO + board.partners[four]
            if board.stamps[four] != board.stamp:
                board.stamps[four] = board.stamp
                board.partners[four] = partner
            elif other_partner != partner:
                board.fork[0], board.fork[1], board.fork[2] = four, partner, other_partner
                for at in range(3):
                    if not found:
                        board.answers[at] = board.fork[at]
                    elif board.answers[at] not in (four, partner, other_partner):
                        board.answers[at] = NONE
                found = True
    return found


# Listing the threats. Each list needs a new `stamp`, by which it takes no move twice.


@subroutine
def _list_threats(board: Record, lines: Array, first: int, last: int, end: int) -> int:
    """Adds to `threats[:end]` the fours and then the threes on `lines[first:last]`. Returns the new end.

    If two lines each miss three moves, and have two of those in common, either of the two is a three. A fork
    of two lines that only cross is not looked for: such threes are many and weak, and slowed Qubic down.
    """
    for at in range(first, last):
        if board.missing[lines[at]] == 2:
            _list_missing(board, ZERO + lines[at])
            end = _add(board, board.missing_moves[0], end)
            end = _add(board, board.missing_moves[1], end)
    for at in range(first, last):
        if board.missing[lines[at]] == 3:
            _list_missing(board, ZERO + lines[at])
            one, other, third = board.missing_moves[0], board.missing_moves[1], board.missing_moves[2]
            for _ in range(3):
                one, other, third = other, third, one
                # A collision only lists a move that `_play_threat` will turn down.
                pair = (67 * min(one, other) + max(one, other)) & (len(board.pairs) - 1)
                if board.pairs[pair] == board.stamp:
                    end = _add(board, one, end)
                    end = _add(board, other, end)
                board.pairs[pair] = board.stamp
    return end


@subroutine
def _list_joins(board: Record, last: int, begin: int, end: int) -> int:
    """Adds the earlier threats that could make a three together with the last one. Returns the new end."""
    board.stamp += 1
    for at in range(board.move_from[last], board.move_from[last + 1]):
        line = board.move_lines[at]
        if board.missing[line] <= 4:
            for place in range(board.line_from[line], board.line_from[line + 1]):
                board.stamps[board.line_moves[place]] = board.stamp
    for place in range(begin, end):
        board.listed[board.threats[place]] = board.stamp
    for place in range(begin):
        move = ZERO + board.threats[place]
        if board.stamps[move] == board.stamp and board.marks[move >> 1] == EMPTY:
            end = _add(board, move, end)
    return end


@subroutine
def _add(board: Record, move: int, end: int) -> int:
    if board.listed[move] == board.stamp:
        return end
    board.listed[move] = board.stamp
    board.threats[end] = move
    return end + 1


@subroutine
def _list_missing(board: Record, line: int) -> None:
    """For a line that misses three moves or fewer. It writes them in `missing_moves`, with no branch."""
    count = 0
    for at in range(board.line_from[line], board.line_from[line + 1]):
        board.missing_moves[count] = move = board.line_moves[at]
        count += board.marks[move >> 1] == EMPTY


@subroutine
def _put_recent_first(board: Record, begin: int, end: int) -> None:
    """The replies to one move mostly lose in the same way, so the latest wins are likely to work again."""
    for place in range(begin, end):
        if board.needed[board.threats[place] >> 1] > board.sequence - _RECENT:
            board.threats[begin], board.threats[place] = board.threats[place], board.threats[begin]
            begin += 1


# Playing a threat. Each of its `answers` is stored as the attacker's move on that cell, so the defender plays
# `answer ^ 1`.


@subroutine
def _play_threat(board: Record, threat: Record) -> bool:
    """Plays its move and all the answers. If the move is no threat, or too slow a one, it plays nothing."""
    put(board, threat.move)
    completing = completing_move(board, ATTACKER, NONE)
    threat.is_three = completing == NONE
    if completing >= 0:
        threat.answers[0], threat.answers[1], threat.answers[2] = completing, NONE, NONE
    elif threat.is_three and _has_fork(board) and not _defender_has_fork(board):
        for at in range(3):
            threat.answers[at], threat.fork[at] = board.answers[at], board.fork[at]
    else:
        take_back(board, threat.move)
        return False
    threat.hashed = board.zobrist[threat.move * board.symmetries]
    for at in range(3):
        if threat.answers[at] != NONE:
            put(board, threat.answers[at] ^ 1)
            threat.hashed ^= board.zobrist[(threat.answers[at] ^ 1) * board.symmetries]
    return True


@subroutine
def _take_back_answers(board: Record, threat: Record) -> None:
    for at in range(2, -1, -1):
        if threat.answers[at] != NONE:
            take_back(board, threat.answers[at] ^ 1)


@subroutine
def _defender_has_fork(board: Record) -> bool:
    return list_fours(board, DEFENDER, ZERO, ZERO, ZERO) == DOUBLE_THREAT


@subroutine
def _survives_fours(board: Record, threat: Record) -> bool:
    """The threat is on the board, and wins against its answers. This adds its cells to those that are needed,
    and tests it against the defender's fours."""
    board.needed[threat.move >> 1] = board.sequence
    if not threat.is_three:
        board.needed[threat.answers[0] >> 1] = board.sequence
        return True
    for at in range(3):
        board.needed[threat.fork[at] >> 1] = board.sequence
    return not _is_countered(board, threat, ZERO, ZERO + _MOST_COUNTER_FOURS)


@subroutine
def _is_countered(board: Record, threat: Record, new_from: int, most_fours: int) -> bool:
    """Whether the defender, who is next, has fours that win, or that take a cell which the attacker needs."""
    board.nodes += 1
    count = list_fours(board, DEFENDER, new_from, most_fours, ZERO)
    if count == DOUBLE_THREAT:
        return True
    top = board.two_short_count[DEFENDER]
    answers = threat.answers[0], threat.answers[1], threat.answers[2]
    for place in range(count):
        choice = board.choices[most_fours, place]
        four, block = choice >> 16, (choice >> 1) & 0x7FFF
        is_refuted_already = most_fours == _MOST_COUNTER_FOURS and four ^ 1 in answers
        if is_needed(board, four) and not is_refuted_already:
            return True
        if most_fours > 1:
            put(board, four)
            put(board, block)
            is_countered = _is_countered(board, threat, top, most_fours - 1)
            take_back(board, block)
            take_back(board, four)
            if is_countered:
                return True
    return False
