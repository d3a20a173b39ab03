"""Othello on 4x4. A disc must enclose a run of the other colour, which is then turned over.

A player with no move passes, unless neither has one. The score is Black's discs less White's.
`othello(8)` is the full game, which can be counted for its first dozen plies.
"""

from collections.abc import Iterator

from symcount import Board, Model

EMPTY, BLACK, WHITE = 0, 1, 2
DIRECTIONS = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]


def othello(size: int) -> Model:
    def after_disc(board: Board, cell: int, colour: int) -> Board:
        """The board after a disc is put on this cell, or the same board if that would turn nothing over."""
        if board[cell] != EMPTY:
            return board
        after = board
        for down, across in DIRECTIONS:
            row, column = cell // size + down, cell % size + across
            turned = after
            while 0 <= row < size and 0 <= column < size and board[row * size + column] != EMPTY:
                if board[row * size + column] == colour:
                    after = turned
                    break
                turned = turned.put(row * size + column, colour).put(cell, colour)
                row, column = row + down, column + across
        return after

    def can_move(board: Board, colour: int) -> bool:
        for cell in range(size * size):
            if after_disc(board, cell, colour) != board:
                return True
        return False

    def moves(board: Board) -> Iterator[Board]:
        colour, other = (BLACK, WHITE) if board.turn == 0 else (WHITE, BLACK)
        must_pass = True
        for cell in range(size * size):
            after = after_disc(board, cell, colour)
            if after != board:
                must_pass = False
                yield after
        if must_pass and can_move(board, other):
            yield board

    margin = "." * (size // 2 - 1)
    empty_rows = ["." * size] * len(margin)
    start = "/".join([*empty_rows, f"{margin}WB{margin}", f"{margin}BW{margin}", *empty_rows])
    return Model(start, moves, symbols=".BW", stuck=score)


def score(board: Board) -> int:
    lead = 0
    for disc in board:
        if disc != EMPTY:
            lead += 1 if disc == BLACK else -1
    return lead


model = othello(4)
