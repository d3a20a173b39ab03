"""Teeko. On 5x5, each player puts four marks, and from then on moves one of them as a king moves.

Four in a row or in a 2x2 square win, which makes 44 goals. `teeko(largest_square=5)` is Advanced Teeko, in
which the corners of any upright square win too, and which has 58.
"""

from collections.abc import Iterator

from symcount import Board, Game, Model

NEIGHBOURS = [
    [other for other in range(25) if max(abs(cell // 5 - other // 5), abs(cell % 5 - other % 5)) == 1]
    for cell in range(25)
]


def moves(board: Board) -> Iterator[Board]:
    mark = board.turn + 1  # under the default symbols, ".XO", 1 is X and 2 is O
    placed = 0
    for cell in range(25):
        if board[cell] == mark:
            placed += 1
    for cell in range(25):
        if placed < 4:
            if board[cell] == 0:
                yield board.put(cell, mark)
        elif board[cell] == mark:
            for target in NEIGHBOURS[cell]:
                if board[target] == 0:
                    yield board.put(cell, 0).put(target, mark)


def teeko(largest_square: int) -> Model:
    goals = list(Game.grid((5, 5), k=4).lines)
    for span in range(1, largest_square):
        corners = [row * 5 + column for row in range(5 - span) for column in range(5 - span)]
        goals += [(cell, cell + span, cell + 5 * span, cell + 6 * span) for cell in corners]

    def outcome(board: Board) -> int | None:
        mark = 2 - board.turn  # of the player who has just moved
        for a, b, c, d in goals:
            if board[a] == mark and board[b] == mark and board[c] == mark and board[d] == mark:
                return 1 if mark == 1 else -1
        return None

    return Model("/".join(["....."] * 5), moves, outcome)


model = teeko(largest_square=2)
