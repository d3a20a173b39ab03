"""The 8-puzzle. A tile slides into the gap beside it.

Play starts from the solved board and never ends. Every slide can be undone, so the positions at ply t are
those that take t slides to solve: `symcount graph eight-puzzle --by-ply`.
"""

from collections.abc import Iterator

from symcount import Board, Model

GAP = 0
NEIGHBOURS = [[1, 3], [0, 2, 4], [1, 5], [0, 4, 6], [1, 3, 5, 7], [2, 4, 8], [3, 7], [4, 6, 8], [5, 7]]


def moves(board: Board) -> Iterator[Board]:
    for gap in range(9):
        if board[gap] == GAP:
            for cell in NEIGHBOURS[gap]:
                yield board.put(gap, board[cell]).put(cell, GAP)


model = Model("123/456/78.", moves, symbols=".12345678", players=1)
