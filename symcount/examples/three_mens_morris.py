"""Three men's morris, or tapatan. Each player puts three marks, and from then on slides one along a line.

Three in a line win, and a player who cannot move has lost.
"""

from collections.abc import Iterator

from symcount import Board, Game, Model

LINES = Game.grid((3, 3)).lines
STEPS = [step for a, b, c in LINES for step in ((a, b), (b, a), (b, c), (c, b))]


def moves(board: Board) -> Iterator[Board]:
    mark = board.turn + 1  # under the default symbols, ".XO", 1 is X and 2 is O
    placed = 0
    for cell in range(9):
        if board[cell] == mark:
            placed += 1
    if placed < 3:
        for cell in range(9):
            if board[cell] == 0:
                yield board.put(cell, mark)
    else:
        for source, target in STEPS:
            if board[source] == mark and board[target] == 0:
                yield board.put(source, 0).put(target, mark)


def outcome(board: Board) -> int | None:
    for a, b, c in LINES:
        if board[a] != 0 and board[a] == board[b] == board[c]:
            return 1 if board[a] == 1 else -1
    return None


def mover_loses(board: Board) -> int:
    return -1 if board.turn == 0 else 1


model = Model(".../.../...", moves, outcome, stuck=mover_loses)
