"""A position for the attack, and the wins that need only *fours*: moves that leave a line one short.

A move is 2 * cell + side, where side 0 puts an X. A *goal* is a line for one side, as the moves that fill it.
Player 0 attacks, and its goals come first; with either piece, all goals are its own. Each move updates what
the goals lack, and lists those that come to lack two or one, so no test scans the board.

A win comes with a *zone*, which gives each empty cell a level. The win stands against extra marks of the
defender's, if for each n fewer than n of them are on a level of n or less:

- A cell that the attacker plays is on level 1, so no extra mark is on it.
- At the end, the cells of a defender's line that lacks n are on level n, so extra marks have not filled it.
- Where the defender moves and is not answered, that is one more extra mark, and the levels fall by one.

That is how counter-threats come into a zone. Before a four, a line that lacks two is on level 1; before a
threat to win by fours, so is one that lacks three.
"""

import numpy as np

from symcount._methods.search.machine import CONTROL, ZERO, Record
from symcount._runtime.kernels import subroutine

MOST_MOVES, MOST_GOALS, MOST_ENTRIES, MOST_SYMMETRIES = 2048, 1 << 14, 1 << 17, 384
LONGEST_LINE = 32
EMPTY = PASS = NONE = -1
WON = -2
ANYWHERE = 127  # the level of a cell that no number of extra marks makes relevant

# What each opposing mark adds to a goal's lack. One puts it above any live goal's, and a whole line of them
# must still fit the 16 bits of `lacks`.
_NEVER = 2 * LONGEST_LINE
_MOST_FOURS, _MOST_TRIES, _MOST_CHOICES = 12, 200, 64
_FAILURES = 1 << 15

CHILD = np.dtype(
    [
        ("move", np.int64),
        ("key", np.int64),
        ("number", float),
        ("bias", float),
        ("lasting_bias", float),
        ("is_seen", bool),
    ],
    align=True,
)
NODE = np.dtype(
    [
        *((name, np.int64) for name in ("move", "key", "symmetry", "first", "end", "steps_from", "passes")),
        *((name, float) for name in ("number", "unlisted")),
    ]
)
BOARD = np.dtype(
    [
        *CONTROL,
        # The rules.
        *(
            (name, np.int64)
            for name in ("cells", "goals", "own_goals", "longest", "side", "either", "symmetries")
        ),
        ("player_of", np.int64, 2),  # each side's goals
        ("goal_from", np.int32, MOST_GOALS + 1),  # its stretch of `goal_moves`
        ("goal_moves", np.int16, MOST_ENTRIES),
        ("move_from", np.int32, MOST_MOVES + 1),  # its stretch of `move_goals`
        ("move_goals", np.int16, MOST_ENTRIES),
        ("moved", np.int16, MOST_ENTRIES // 2),  # [symmetry, cell]
        ("zobrist", np.int64, MOST_ENTRIES),  # [move, symmetry]
        # The position.
        ("ply", np.int64),
        ("marks", np.int8, MOST_MOVES // 2),
        ("lacks", np.int16, MOST_GOALS),
        ("twos", np.int16, (2, MOST_GOALS + 1)),  # for each player, the goals that have lacked two
        ("ones", np.int16, (2, MOST_GOALS + 1)),
        ("two_count", np.int64, 2),
        ("one_count", np.int64, 2),
        ("hashes", np.int64, MOST_SYMMETRIES),  # of each image
        # The last win: some moves, the last first, and then a lemma unless the game is over.
        ("line", np.int16, 2 * _MOST_FOURS + 2),
        *((name, np.int64) for name in ("length", "lemma", "lemma_symmetry", "passes")),
        ("zones", np.int8, 1 << 18),  # [depth, cell]
        # Working space, for fours.
        *((name, np.int64) for name in ("stamp", "tries_left")),
        ("stamps", np.int64, MOST_MOVES),
        ("partners", np.int16, MOST_MOVES),
        ("choices", np.int64, (_MOST_FOURS + 1, _MOST_CHOICES)),
        ("failures", np.int64, _FAILURES),
        # And for `numbers`.
        ("weights", np.float32, MOST_MOVES),
        ("scores", np.float32, MOST_MOVES),
        ("answers", np.int16, 1 << 16),
        ("path", NODE, 256),
        ("children", CHILD, 1 << 16),
        ("steps", np.int32, 1 << 18),
        ("step_count", np.int64),
    ],
    align=True,
)


@subroutine
def put(board: Record, move: int) -> None:
    board.marks[move >> 1], player = move & 1, board.player_of[move & 1]
    twos, ones = board.two_count[player], board.one_count[player]
    for at in range(board.move_from[move], board.move_from[move + 1]):
        goal = board.move_goals[at]
        board.lacks[goal] = lack = board.lacks[goal] - 1
        board.twos[player, twos] = board.ones[player, ones] = goal
        twos, ones = twos + (lack == 2), ones + (lack == 1)
    board.two_count[player], board.one_count[player] = twos, ones
    for at in range(board.move_from[move ^ 1], board.move_from[(move ^ 1) + 1]):
        board.lacks[board.move_goals[at]] += _NEVER


@subroutine
def take_back(board: Record, move: int) -> None:
    board.marks[move >> 1], player = EMPTY, board.player_of[move & 1]
    twos, ones = board.two_count[player], board.one_count[player]
    for at in range(board.move_from[move], board.move_from[move + 1]):
        lack = board.lacks[board.move_goals[at]]
        board.lacks[board.move_goals[at]] = lack + 1
        twos, ones = twos - (lack == 2), ones - (lack == 1)
    board.two_count[player], board.one_count[player] = twos, ones
    for at in range(board.move_from[move ^ 1], board.move_from[(move ^ 1) + 1]):
        board.lacks[board.move_goals[at]] -= _NEVER


@subroutine
def completing(board: Record, player: int, other_than: int) -> int:
    """A move that gives the player a line, or NONE. WON if a line stands, as a defender's block can cause."""
    found = NONE
    for place in range(board.one_count[player]):
        goal = board.ones[player, place]
        if board.lacks[goal] == 0:
            return WON
        if board.lacks[goal] == 1:
            for at in range(board.goal_from[goal], board.goal_from[goal + 1]):
                move = board.goal_moves[at]
                if board.marks[move >> 1] == EMPTY and move != other_than:
                    found = move
    return found


@subroutine
def wins_by_fours(board: Record, player: int) -> bool:
    """For a player who is next. It leaves the shortest `line` that it finds, and may miss a win."""
    win = completing(board, player, ZERO + NONE)
    if win != NONE:
        board.line[0], board.length = win, win != WON
        return True
    most, found = _MOST_FOURS, False
    while most:
        fours = 0
        for jumps in range(2 - player):
            board.tries_left = _MOST_TRIES
            fours = fours or _fours(board, player, ZERO, most, jumps, board.hashes[0] ^ -player)
        found, most = found or fours > 0, max(fours - 1, 0) * (1 - player)
    return found


@subroutine
def _fours(board: Record, player: int, fresh: int, most: int, jumps: int, hashed: int) -> int:
    """The number of fours in a win, or 0. Each builds on the last, whose goals are listed from `fresh`, but
    for so many `jumps`. Failures are kept by their hash, where a collision can only hide a win."""
    board.nodes, board.tries_left = board.nodes + 1, board.tries_left - 1
    count, top = _list_fours(board, player, fresh, most, jumps), board.two_count[player]
    if count < 0:
        return 1
    failure = hashed + 2 * most + jumps
    if most == 1 or not count or board.failures[hashed & _FAILURES - 1] == failure:
        return 0
    for place in range(count):
        if board.tries_left < 0:
            return 0
        choice = board.choices[most, place]
        move, block, fours = choice >> 16, choice >> 1 & 0x7FFF, 0
        put(board, move)
        put(board, block)
        win = completing(board, player, ZERO + NONE) if board.either else NONE
        if win != NONE:
            board.line[0], board.length, fours = win, win != WON, 1
        else:
            after = hashed ^ board.zobrist[move * board.symmetries] ^ board.zobrist[block * board.symmetries]
            fours = _fours(board, player, top, most - 1, jumps - (choice & 1), after)
            fours += fours > 0
        take_back(board, block)
        take_back(board, move)
        if fours:
            board.line[board.length], board.line[board.length + 1] = block, move
            board.length += 2
            return fours
    board.failures[hashed & _FAILURES - 1] = failure
    return 0


@subroutine
def _list_fours(board: Record, player: int, fresh: int, most: int, jumps: int) -> int:
    """Each as move | block | whether it is a jump. Gives their number, or -1 if one makes two threats."""
    threat, count = completing(board, 1 - player, ZERO + NONE), 0
    if threat != NONE and completing(board, 1 - player, threat) != NONE:
        return 0
    board.stamp += 1
    for place in range(board.two_count[player] - 1, -1, -1):
        goal, move, both = board.twos[player, place], 0, 0
        if board.lacks[goal] != 2:
            continue
        for at in range(board.goal_from[goal], board.goal_from[goal + 1]):
            missing = board.goal_moves[at] * (board.marks[board.goal_moves[at] >> 1] == EMPTY)
            move, both = max(move, missing), both + missing
        partner = both - move
        for _ in range(2):
            move, partner = partner, move
            if threat != NONE and move != threat ^ 1:
                continue
            if board.stamps[move] != board.stamp:
                board.stamps[move], board.partners[move] = board.stamp, partner
                is_jump = place < fresh and threat == NONE
                if count < _MOST_CHOICES and is_jump <= jumps:
                    board.choices[most, count] = move << 16 | (partner ^ 1) << 1 | is_jump
                    count += 1
            elif board.partners[move] != partner:
                board.line[0], board.line[1], board.line[2] = board.partners[move], partner ^ 1, move
                board.length = 3
                return -1
    return count


@subroutine
def find_zone(board: Record, zone: int) -> None:
    """Of the attacker's `line`, which ends the game. It goes into `zones`, from that place."""
    board.passes, board.lemma = board.length > 1, 0
    for cell in range(board.cells):
        board.zones[zone + cell] = ANYWHERE
    for place in range(board.length - 1, -1, -1):
        put(board, board.line[place])
        board.zones[zone + (board.line[place] >> 1)] = 1
        if board.goals == board.own_goals:
            continue
        if place == board.length - 1:
            for cell in range(board.cells):  # for the lines that the defender has not begun
                board.zones[zone + cell] = min(board.zones[zone + cell], max(board.longest - board.passes, 1))
            for goal in range(board.own_goals, board.goals):
                if board.lacks[goal] < board.longest:
                    _keep_short(board, zone, goal)
        elif place and not place & 1:  # a four, after a block that may have added to the defender's lines
            block = board.line[place + 1]
            for at in range(board.move_from[block], board.move_from[block + 1]):
                if board.lacks[board.move_goals[at]] < board.longest:
                    _keep_short(board, zone, ZERO + board.move_goals[at])
    for place in range(board.length):
        take_back(board, board.line[place])


@subroutine
def _keep_short(board: Record, zone: int, goal: int) -> None:
    level = max(board.lacks[goal] - board.passes, 1)
    for at in range(board.goal_from[goal], board.goal_from[goal + 1]):
        cell = board.goal_moves[at] >> 1
        if board.marks[cell] == EMPTY and level < board.zones[zone + cell]:
            board.zones[zone + cell] = level
