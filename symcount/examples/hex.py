"""Hex on a rhombus of 3x3, with no swap rule. X joins top and bottom, and O joins left and right.

The board is drawn as a square, which has eight symmetries. symcount finds the two that the rules respect.
"""

from collections.abc import Iterator

from symcount import Board, Model

SIZE = 3
STEPS = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)]
NEIGHBOURS = [
    [
        (row + down) * SIZE + column + across
        for down, across in STEPS
        if 0 <= row + down < SIZE and 0 <= column + across < SIZE
    ]
    for row in range(SIZE)
    for column in range(SIZE)
]
TOP = list(range(SIZE))
BOTTOM = [cell + SIZE * (SIZE - 1) for cell in TOP]
LEFT = [row * SIZE for row in range(SIZE)]
RIGHT = [cell + SIZE - 1 for cell in LEFT]


def moves(board: Board) -> Iterator[Board]:
    for cell in range(SIZE * SIZE):
        if board[cell] == 0:
            yield board.put(cell, board.turn + 1)


def joins(board: Board, mark: int, side: list[int], other_side: list[int]) -> bool:
    waiting = list(side)
    while waiting:
        cell = waiting.pop()
        if board[cell] == mark:
            if cell in other_side:
                return True
            board = board.put(cell, 0)  # so that no cell is visited twice
            for neighbour in NEIGHBOURS[cell]:
                waiting.append(neighbour)
    return False


def outcome(board: Board) -> int | None:
    if joins(board, 1, TOP, BOTTOM):
        return 1
    if joins(board, 2, LEFT, RIGHT):
        return -1
    return None


model = Model("/".join(["." * SIZE] * SIZE), moves, outcome)
