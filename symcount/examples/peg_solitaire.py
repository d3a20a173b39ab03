"""English peg solitaire. A peg jumps over its neighbour into an empty hole, and the neighbour is taken.

Play goes on until no jump is left. The score is the number of jumps made, or 32 for one last peg in the
centre.
"""

from collections.abc import Iterator

from symcount import Board, Model

START = "##ooo##/##ooo##/ooooooo/ooo.ooo/ooooooo/##ooo##/##ooo##"
EMPTY, PEG = 0, 1
CENTRE = 24

CELLS = [cell for cell, symbol in enumerate(START.replace("/", "")) if symbol != "#"]
ACROSS = [(cell, cell + 1, cell + 2) for cell in CELLS if cell % 7 < 5]
DOWN = [(cell, cell + 7, cell + 14) for cell in CELLS]
TRIPLES = [triple for triple in ACROSS + DOWN if set(triple) <= set(CELLS)]
JUMPS = TRIPLES + [triple[::-1] for triple in TRIPLES]


def moves(board: Board) -> Iterator[Board]:
    for source, over, target in JUMPS:
        if board[source] == PEG and board[over] == PEG and board[target] == EMPTY:
            yield board.put(source, EMPTY).put(over, EMPTY).put(target, PEG)


def score(board: Board) -> int:
    pegs = 0
    for cell in CELLS:
        pegs += board[cell]
    return 32 if pegs == 1 and board[CENTRE] == PEG else 32 - pegs


model = Model(START, moves, symbols=".o", stuck=score, players=1)
