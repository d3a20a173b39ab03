"""Follows one population of running games, from the start to the full board.

At each ply the population stands for all the running sequences alike. A *safe* move is one that makes no
line. The mean number of safe moves is therefore the factor by which the count of running sequences grows, and
the product of those means is an unbiased estimate of that count. Moves that make a line are counted, and
never played. The next ply's population is drawn evenly from the safe moves.

Without gravity or `exact`, all line-free boards of one ply are reached by equally many sequences. So the
boards can also be *mixed*, by exchanging cells at random where that makes no line (a Metropolis step). That
lets a crowded board find the rare arrangements that leave room to go on.
"""

from itertools import pairwise

import numpy as np

from symcount._arithmetic.bit_squares import transpose_squares
from symcount._methods.sampling import lanes
from symcount._methods.sampling.batches import Randomness, parts
from symcount._methods.sampling.board import FlatBoard
from symcount._runtime.tasks import Array, stop_if_abandoned

_LARGEST = 1 << 14  # boards
_MOST_EXCHANGES = 600  # at one ply
# Where every cell is on many lines, the exchanges of one ply read no more rows than this.
_MOST_ROWS_READ = 1 << 17
# About the word operations that a kernel does in a quarter of a second.
_KERNEL_WORK = 1 << 28


def largest_population(board: FlatBoard) -> int:
    return min(_LARGEST, lanes.LANES * parts(_KERNEL_WORK, 1 + 4 * len(board.lines.items)))


def population_bytes(board: FlatBoard, size: int) -> int:
    """Six arrays with a bit for each cell of each board, and the random words for one ply."""
    return 8 * (parts(size, lanes.LANES) * (6 * lanes.rows_for(board.cells) + _MOST_EXCHANGES) + size)


def follow_population(board: FlatBoard, size: int, randomness: Randomness) -> list[int]:
    """Returns the size, and then for each depth the population's moves that make each kind of line, and its
    safe moves. `lanes.py` shows how the arrays are laid out."""
    words = parts(size, lanes.LANES)
    rows = lanes.rows_for(board.cells)
    marks, children = np.zeros((2, rows, 2 * words), np.int64)
    marks[: board.cells] = -np.repeat(board.owned, words, axis=1).astype(np.int64)
    safe = np.empty((len(board.sides[0]), rows, words), np.int64)
    living = _first_boards(size, words)

    figures = [size]
    for sides, exchanges in zip(board.sides, _exchanges(board), strict=True):
        stop_if_abandoned()
        if exchanges:
            random = randomness.words(exchanges, words + 2)
            lanes.mix(marks, board.empty, *board.lines, *board.through, board.lines_matter, random)
        by_side = [_find_safe_moves(board, marks, living, *each) for each in zip(sides, safe, strict=True)]
        # The moves that are left after each striking out. The differences are the moves that make each kind
        # of line, and the last difference, down to 0, is the safe moves.
        left = [*map(sum, zip(*by_side, strict=True)), 0]
        figures += (before - after for before, after in pairwise(left))
        if not (safe_moves := figures[-1]):
            break
        for array in marks, *safe:
            transpose_squares(array)
        lanes.resample(
            marks, sides[0], safe.reshape(-1, words), safe_moves, randomness.words(size + 1), children
        )
        marks, children = children, marks
        transpose_squares(marks)
    all_figures = 1 + (1 + len(board.by_ending)) * len(board.empty)
    return figures + [0] * (all_figures - len(figures))


def _find_safe_moves(board: FlatBoard, marks: Array, living: Array, side: int, safe: Array) -> list[int]:
    """Fills `safe`. Returns how many moves are legal, and how many are left after those that make each kind
    of line have been struck out."""
    left = [lanes.list_moves(marks, living, board.empty, board.below, safe)]
    for begin, end in board.by_ending:
        some = slice(begin, (end if board.lines_matter[side] else begin) + 1)
        lines = board.lines.starts[some], board.lines.items, board.ends.starts[some], board.ends.items
        left.append(lanes.strike_moves(marks, side, *lines, safe))
    return left


def _first_boards(size: int, words: int) -> Array:
    """A row in which `size` boards are set. Board (lane, word) is number `lane * words + word`."""
    return np.array([(1 << parts(size - word, words)) - 1 for word in range(words)], np.uint64).view(np.int64)


def _exchanges(board: FlatBoard) -> list[int]:
    """How much to mix at each depth: mostly when the board is crowded.

    It is fixed beforehand, because to adapt it to the population would bias the estimate.
    """
    empty = len(board.empty)
    if not board.can_mix:
        return [0] * empty
    lengths = np.diff(board.lines.starts).astype(np.int64)
    rows_read = parts(2 * int(lengths @ lengths), empty)
    most = min(_MOST_EXCHANGES, 12 * empty, _MOST_ROWS_READ // rows_read)
    return [most * depth**4 // empty**4 for depth in range(empty)]
