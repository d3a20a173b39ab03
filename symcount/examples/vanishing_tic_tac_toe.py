"""Tic-tac-toe in which each player keeps three marks: when you put a fourth, your oldest vanishes.

A cell must tell how old its mark is. X's marks are A, B and C, from the newest to the oldest, and O's are
a, b and c.
"""

from collections.abc import Iterator

from symcount import Board, Game, Model

LINES = Game.grid((3, 3)).lines
SYMBOLS = ".ABCabc"
OWNER = [-1, 0, 0, 0, 1, 1, 1]  # of each symbol
OLDER = [0, 2, 3, 0, 5, 6, 0]  # what each symbol becomes when its owner moves
NEWEST = [1, 4]  # for each player


def moves(board: Board) -> Iterator[Board]:
    player = board.turn
    aged = board
    for cell, mark in enumerate(board):
        if OWNER[mark] == player:
            aged = aged.put(cell, OLDER[mark])
    for cell, mark in enumerate(board):
        if mark == 0:
            yield aged.put(cell, NEWEST[player])


def outcome(board: Board) -> int | None:
    moved_last = 1 - board.turn
    for a, b, c in LINES:
        if moved_last == OWNER[board[a]] == OWNER[board[b]] == OWNER[board[c]]:
            return 1 if moved_last == 0 else -1
    return None


model = Model(".../.../...", moves, outcome, symbols=SYMBOLS)
