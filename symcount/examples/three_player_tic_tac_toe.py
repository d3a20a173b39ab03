"""Tic-tac-toe for X, O and Y, on 3 rows x 4 columns. Three in a row win.

With three players an outcome is only a label: here 1, 2 or 3 for the winner, and 0 for a full board.
"""

from collections.abc import Iterator

from symcount import Board, Game, Model

LINES = Game.grid((3, 4), k=3).lines


def moves(board: Board) -> Iterator[Board]:
    for cell in range(12):
        if board[cell] == 0:
            yield board.put(cell, board.turn + 1)


def outcome(board: Board) -> int | None:
    for a, b, c in LINES:
        if board[a] != 0 and board[a] == board[b] == board[c]:
            return board[a]
    return None


model = Model("..../..../....", moves, outcome, symbols=".XOY", stuck=lambda board: 0, players=3)
