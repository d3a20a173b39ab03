"""A thread's state, with the position, and the making and taking back of moves.

A *move* is 2 * cell + side, where side 0 puts an X. So `move >> 1` is its cell, and `move ^ 1` is the other
mark on the same cell. Each line of the game is listed once for each mark that counts, as the moves that fill
it. The attacker's lines come first. With either piece, all the lines are the attacker's.

Each move updates how many marks its lines are missing, and lists the lines that come to miss two or one. So
finding fours and threats takes no scan of the board.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from symcount._methods.search.control import CONTROL_FIELDS, Record
from symcount._rules.rules import Rules
from symcount._rules.symmetry import Permutation
from symcount._rules.text import BLOCKED, OPPONENT
from symcount._runtime.float_vectors import WIDTH
from symcount._runtime.kernels import subroutine
from symcount._runtime.tasks import Array

# The sizes of the arrays in `BOARD`.
MOST_MOVES = 2048
MOST_LINES = 1 << 14
MOST_ENTRIES = 1 << 17  # the moves of all the lines together
MOST_SYMMETRIES = 384
LONGEST_LINE = 32
MOST_FOURS = 12  # in one sequence
MOST_THREATS = 10  # in one sequence
MOST_CHOICES = 64  # of fours, in one position
FAILURE_SLOTS = 1 << 15
STEP_WORDS_PER_CELL = 64  # the steps of one lemma take no more than this for each cell of the board
LAYERS, ROLES, KINDS_PER_ROLE = 3, 3, 4  # of the network

# These are NumPy's integers for the same reason as `ZERO`.
ATTACKER: Any = np.int64(0)
DEFENDER: Any = np.int64(1)
NONE: Any = np.int64(-1)  # no such move, or no such child
NULL_MOVE: Any = np.int64(-1)
WON: Any = np.int64(-2)  # in place of a move: none is needed

EMPTY = -1  # in `marks`, which otherwise holds a side, or _HOLE
_HOLE = 2  # a blocked cell

# Each opposing mark adds this to a line's `missing`. One puts it above any live line's, and a whole line of
# them must still fit 16 bits.
_BLOCKED = 2 * LONGEST_LINE

_SYMMETRIC_PLIES = 11  # later positions seldom meet their images
_ATTACKERS_TURN = 0x5555555555555555  # is mixed into the key of a position with the attacker next

_CHILD = np.dtype(
    [
        ("move", np.int64),
        ("key", np.int64),
        ("number", float),  # its proof number
        ("weight", float),  # the bias of an attacking move, or the strength of a reply
        ("is_seen", bool),  # its number comes from a search, and is no first guess
    ],
    align=True,
)
_NODE = np.dtype(
    [
        ("key", np.int64),  # see `key_and_symmetry`
        ("symmetry", np.int64),
        ("first", np.int64),  # its children are `children[first:end]`
        ("end", np.int64),
        ("steps_from", np.int64),  # its steps so far are `steps[steps_from:step_count]`
        ("null_moves", np.int64),  # as `win_null_moves`, over its steps so far
        ("best", np.int64),  # the attacker's move that looks won
        ("next_cheapest", float),  # the least proof number of the other moves
        ("unlisted", float),  # the proof number of the best move that is not among its children
    ]
)
_THREAT = np.dtype(
    [
        ("move", np.int64),
        ("is_three", np.int64),
        ("fork", np.int64, 3),  # that a three threatens
        ("answers", np.int64, 3),
        ("hashed", np.int64),  # what the move and its answers change in the hash
    ]
)
_CANDIDATE = np.dtype([("move", np.int64), ("strength", float), ("is_counter_threat", np.int64)])
NETWORK = np.dtype(
    [
        ("unbegun", np.float32, WIDTH),
        ("line", np.float32, (LAYERS, ROLES * KINDS_PER_ROLE, WIDTH)),
        ("line_bias", np.float32, (LAYERS, ROLES * KINDS_PER_ROLE, WIDTH)),
        ("mix", np.float32, (LAYERS, WIDTH, WIDTH)),
        ("mix_bias", np.float32, (LAYERS, WIDTH)),
        ("moves", np.float32, (2, WIDTH)),  # for each player
        ("hidden", np.float32, (WIDTH, WIDTH)),
        ("hidden_bias", np.float32, WIDTH),
        ("work", np.float32, WIDTH),
    ]
)
BOARD = np.dtype(
    [
        *CONTROL_FIELDS,
        # The rules.
        ("cells", np.int64),
        ("lines", np.int64),
        ("attackers_lines", np.int64),
        ("longest", np.int64),  # the length of the longest line
        ("attackers_side", np.int64),
        ("either_piece", np.int64),
        ("symmetries", np.int64),
        ("player_of", np.int64, 2),  # for each side: ATTACKER or DEFENDER, whose lines its marks fill
        ("line_from", np.int32, MOST_LINES + 1),  # where each line's moves begin in `line_moves`
        ("lengths", np.int16, MOST_LINES),
        ("line_moves", np.int16, MOST_ENTRIES),
        ("move_from", np.int32, MOST_MOVES + 1),  # where each move's lines begin in `move_lines`
        ("move_lines", np.int16, MOST_ENTRIES),
        ("cell_images", np.int16, MOST_ENTRIES // 2),  # [symmetry, cell], flattened
        ("zobrist", np.int64, MOST_ENTRIES),  # [move, symmetry], flattened
        # The position.
        ("ply", np.int64),
        ("marks", np.int8, MOST_MOVES // 2),
        ("missing", np.int16, MOST_LINES),
        # For each player, a stack of the lines that have come to miss two marks, and one for those that have
        # come to miss one. A line stays there when it changes again, so a reader checks `missing`.
        ("two_short", np.int16, (2, MOST_LINES + 1)),
        ("one_short", np.int16, (2, MOST_LINES + 1)),
        ("two_short_count", np.int64, 2),
        ("one_short_count", np.int64, 2),
        ("hashes", np.int64, MOST_SYMMETRIES),  # the Zobrist hash of each image
        # The *latest win* that was found: some moves, and then a lemma, unless the moves end the game.
        ("win_moves", np.int16, 2 * MOST_FOURS + 2),  # the last move first
        ("win_length", np.int64),
        ("win_lemma", np.int64),
        ("win_symmetry", np.int64),  # takes the position after the moves to the lemma's image
        ("win_null_moves", np.int64),  # the most by which a level of its zone has fallen: see `zones.py`
        ("zones", np.int8, 1 << 18),  # [depth, cell], flattened
        # How far the proof has come at the defender's first turn. Only the progress bar reads these.
        ("replies", np.int64),
        ("replies_left", np.int64),
        # Working space for `fours.py`.
        ("stamp", np.int64),  # counts the listings of fours
        ("tries_left", np.int64),
        ("stamps", np.int64, MOST_MOVES),  # the last listing that met each move
        ("partners", np.int16, MOST_MOVES),  # and the move that would then complete its line
        ("choices", np.int64, (MOST_FOURS + 1, MOST_CHOICES)),
        ("failures", np.int64, FAILURE_SLOTS),
        # For `threats.py`.
        ("joins_used", np.int64),  # by the latest win
        ("first_threat", np.int64),  # of the latest win
        ("sequence", np.int64),
        ("needed", np.int64, MOST_MOVES // 2),
        ("all_lines", np.int16, MOST_LINES),  # 0, 1, 2 ...
        ("threats", np.int16, 1 << 14),  # a stack of the moves to try
        ("threats_played", _THREAT, MOST_THREATS + 1),
        ("listed", np.int64, MOST_MOVES),  # the stamp of the last listing that took each move
        ("pairs", np.int64, 1 << 12),  # the same for a hash of two moves on one line
        ("missing_moves", np.int64, 4),
        ("fork", np.int64, 3),
        ("answers", np.int64, 3),
        # For `guesses.py`, `replies.py` and `steering.py`.
        ("first_scores", np.float32, MOST_MOVES),
        ("scores", np.float32, MOST_MOVES),
        ("candidates", _CANDIDATE, MOST_MOVES),
        # For `network.py`.
        ("receiver_count", np.int64),
        ("sender_count", np.int64),
        ("network", NETWORK),
        ("units", np.float32, (LAYERS + 1, MOST_MOVES, WIDTH)),  # [layer, receiver]
        ("inbox", np.float32, (LAYERS, MOST_MOVES, WIDTH)),  # the sum of the messages to each receiver
        ("all_messages", np.float32, WIDTH),
        ("hidden", np.float32, WIDTH),
        ("receivers", np.int16, MOST_MOVES),  # their moves
        ("places", np.uint16, MOST_MOVES),  # of each move among the receivers
        ("unbegun", np.float32, MOST_MOVES),  # for each receiver
        ("sender_kinds", np.uint8, 2 * MOST_LINES),
        ("sender_from", np.uint32, 2 * MOST_LINES + 1),  # where each sender's receivers begin in `sent_to`
        ("sent_to", np.uint16, 2 * MOST_ENTRIES + 1),
        # Three stacks, with a part for each position from the root to the current one.
        ("path", _NODE, 256),
        ("children", _CHILD, 1 << 16),
        ("steps", np.int32, 1 << 18),
        ("step_count", np.int64),
    ],
    align=True,
)


def fields_when_empty(rules: Rules, attacker: str, symmetries: Sequence[Permutation]) -> dict[str, Any]:
    """The fields of an empty board that are not 0. An array may be shorter than its field."""
    side = "XO".index(attacker)
    either_piece = rules.pieces == "either"
    marks = [mark for mark in (attacker, OPPONENT[attacker]) if mark in rules.marks_that_count]
    lines = [[2 * cell + "XO".index(mark) for cell in line] for mark in marks for line in rules.lines]
    attackers_lines = len(lines) if either_piece else len(rules.lines)
    lengths = np.array(list(map(len, lines)))
    line_moves = np.array(list(chain(*lines)))
    cell_images = np.array(symmetries)
    fields: dict[str, Any] = {
        "cells": rules.cells,
        "lines": len(lines),
        "attackers_lines": attackers_lines,
        "longest": lengths.max(),
        "attackers_side": side,
        "either_piece": either_piece,
        "symmetries": len(symmetries),
        "player_of": [ATTACKER, ATTACKER] if either_piece else [side, 1 - side],
        "line_from": np.cumsum([0, *lengths]),
        "lengths": lengths,
        "line_moves": line_moves,
        "move_from": np.cumsum([0, *np.bincount(line_moves, minlength=2 * rules.cells)]),
        "move_lines": np.repeat(np.arange(len(lines)), lengths)[np.argsort(line_moves, kind="stable")],
        "cell_images": cell_images.ravel(),
        "zobrist": _zobrist_keys(rules.cells)[cell_images.T].transpose(0, 2, 1).ravel(),
        "marks": [_HOLE if mark == BLOCKED else EMPTY for mark in rules.empty_board],
        "missing": lengths,
        "all_lines": np.arange(attackers_lines),
    }
    defender_has_lines = len(lines) > attackers_lines
    for name, length in ("one_short", 1), ("two_short", 2):
        short = np.flatnonzero(lengths[:attackers_lines] == length)
        fields[name] = [short, short + attackers_lines]
        fields[f"{name}_count"] = [len(short), len(short) if defender_has_lines else 0]
    return fields


def _zobrist_keys(cells: int) -> Array:
    """By [cell, side]. They look random but are fixed, so that the hashes in a checkpoint stay valid."""
    keys = np.arange(1, 2 * cells + 1, dtype=np.uint64)
    for _ in range(3):
        keys = keys * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
    return keys.view(np.int64).reshape(-1, 2)


def new_board(fields: dict[str, Any]) -> Record:
    # The network is quickest if its rows begin on cache lines of 64 bytes.
    space = np.zeros(BOARD.itemsize + 64, np.uint8)
    first = -space[: BOARD.itemsize].view(BOARD)["network"].ctypes.data % 64
    board = space[first : first + BOARD.itemsize].view(BOARD)[0]
    for name, value in fields.items():
        if np.ndim(value):
            board[name][..., : np.shape(value)[-1]] = value
        else:
            board[name] = value
    return board


@subroutine
def put(board: Record, move: int) -> None:
    """It leaves the hashes alone. Every line is written to both stacks, and only the counts decide whether it
    stays there, which is quicker than a branch."""
    board.marks[move >> 1] = move & 1
    player = board.player_of[move & 1]
    twos, ones = board.two_short_count[player], board.one_short_count[player]
    for at in range(board.move_from[move], board.move_from[move + 1]):
        line = board.move_lines[at]
        board.missing[line] = missing = board.missing[line] - 1
        board.two_short[player, twos] = board.one_short[player, ones] = line
        twos += missing == 2
        ones += missing == 1
    board.two_short_count[player], board.one_short_count[player] = twos, ones
    for at in range(board.move_from[move ^ 1], board.move_from[(move ^ 1) + 1]):
        board.missing[board.move_lines[at]] += _BLOCKED


@subroutine
def take_back(board: Record, move: int) -> None:
    board.marks[move >> 1] = EMPTY
    player = board.player_of[move & 1]
    twos, ones = board.two_short_count[player], board.one_short_count[player]
    for at in range(board.move_from[move], board.move_from[move + 1]):
        missing = board.missing[board.move_lines[at]]
        board.missing[board.move_lines[at]] = missing + 1
        twos -= missing == 2
        ones -= missing == 1
    board.two_short_count[player], board.one_short_count[player] = twos, ones
    for at in range(board.move_from[move ^ 1], board.move_from[(move ^ 1) + 1]):
        board.missing[board.move_lines[at]] -= _BLOCKED


@subroutine
def play(board: Record, move: int) -> None:
    """`put`, with the hashes. It also takes a null move."""
    if move != NULL_MOVE:
        put(board, move)
        board.ply += 1
        _toggle_hashes(board, move)


@subroutine
def unplay(board: Record, move: int) -> None:
    if move != NULL_MOVE:
        take_back(board, move)
        _toggle_hashes(board, move)
        board.ply -= 1


@subroutine
def is_legal(board: Record, move: int, player: int) -> bool:
    if board.marks[move >> 1] != EMPTY:
        return False
    return board.either_piece != 0 or (move & 1) == (board.attackers_side ^ player)


@subroutine
def completing_move(board: Record, player: int, other_than: int) -> int:
    """A move that gives the player a line, or NONE. WON if a line is complete already, which with either
    piece the defender's own block can cause."""
    found = NONE
    for place in range(board.one_short_count[player]):
        line = board.one_short[player, place]
        if board.missing[line] == 0:
            return WON
        if board.missing[line] == 1:
            for at in range(board.line_from[line], board.line_from[line + 1]):
                move = board.line_moves[at]
                if board.marks[move >> 1] == EMPTY and move != other_than:
                    found = move
    return found


@subroutine
def key_and_symmetry(board: Record, attacking: int) -> tuple[int, int]:
    """A position's *least image* is the one with the least hash. Its *key* is that hash, with the turn
    mixed in. Returns the key, and the symmetry that gives the least image."""
    least = 0
    for symmetry in range(_images_at(board, board.ply)):
        if board.hashes[symmetry] < board.hashes[least]:
            least = symmetry
    return board.hashes[least] ^ (_ATTACKERS_TURN if attacking else 0), least


@subroutine
def key_after(board: Record, move: int, attacking: int) -> int:
    """The key of the position after the move, without playing it. `attacking` is for that position."""
    is_real = move != NULL_MOVE
    changes = board.zobrist[max(move, 0) * board.symmetries :]
    least = (1 << 63) - 1
    for symmetry in range(_images_at(board, board.ply + is_real)):
        least = min(least, board.hashes[symmetry] ^ (changes[symmetry] if is_real else 0))
    return least ^ (_ATTACKERS_TURN if attacking else 0)


@subroutine
def in_least_image(board: Record, symmetry: int, move: int) -> int:
    return 2 * board.cell_images[symmetry * board.cells + (move >> 1)] + (move & 1)


@subroutine
def from_least_image(board: Record, symmetry: int, image: int) -> int:
    """The move that has this image, or NONE."""
    for cell in range(board.cells):
        if board.cell_images[symmetry * board.cells + cell] == image >> 1:
            return 2 * cell + (image & 1)
    return NONE


@subroutine
def _toggle_hashes(board: Record, move: int) -> None:
    changes = board.zobrist[move * board.symmetries :]
    for symmetry in range(_images_at(board, board.ply)):
        board.hashes[symmetry] ^= changes[symmetry]


@subroutine
def _images_at(board: Record, ply: int) -> int:
    """How many images have their hashes kept up to date."""
    return board.symmetries if ply <= _SYMMETRIC_PLIES else 1
