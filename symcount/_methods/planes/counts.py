"""One pass from the full board back, a matrix at a time.

    matrix[row, plane, word]    a bit for each column. Rows and columns are padded to a multiple of 64.

Plane 0 has the boards that the last mover wins, and plane 1 those that the last mover does not lose.
"""

from __future__ import annotations

from math import comb

import numpy as np

from symcount._arithmetic.bit_squares import transpose_squares
from symcount._contract.requests import Request
from symcount._contract.rows import Row, by_value
from symcount._contract.solver import sign
from symcount._rules.rules import NO_LINE, WINNING_LINE
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.kernels import count_ones, kernel, subroutine
from symcount._runtime.tasks import Array

_NO_MATRIX = np.zeros((0, 2, 0), np.int64)
_PADDING = -1


class Half:
    """The patterns on some cells, grouped by the number of each side's marks.

    sets[side, pattern]              the side's cells, as bits
    children[side, pattern, cell]    the place in its own group of the pattern after that move
    """

    def __init__(self, cells: int) -> None:
        marked = np.indices((3,) * cells, np.int8).reshape(cells, 3**cells)[::-1].T == [[[1]], [[2]]]
        order = np.lexsort(marked.sum(axis=2)[::-1])
        self.cells, self.groups = cells, dict[tuple[int, int], slice]()
        places, codes, end = np.empty_like(order), [], 0
        for firsts in range(cells + 1):
            for seconds in range(cells + 1 - firsts):
                size = comb(cells, firsts) * comb(cells - firsts, seconds)
                group, order = order[:size], order[size:]
                places[group] = np.arange(size)
                codes += [group, np.full(-size % 64, _PADDING)]
                self.groups[firsts, seconds] = slice(end, end := end + size + -size % 64)
        code = np.concatenate(codes)
        is_real, marked = code != _PADDING, marked[:, code]
        self.sets = np.where(is_real, marked @ (1 << np.arange(cells)), _PADDING)
        after = code[:, None] + [[[1]], [[2]]] * 3 ** np.arange(cells)
        is_move = is_real[:, None] & ~(marked[0] | marked[1])
        self.children = np.where(is_move, places.take(after, mode="clip"), _PADDING).astype(np.int16)


def values(request: Request[list[Row]], job: Job) -> list[Row]:
    start, empty = request.start, len(request.start.empty)
    rows = Half(empty // 2)
    columns = Half(rows.cells + 1) if empty % 2 else rows
    lines = [_lines(start, side, rows, columns) for side in range(2)]
    figures, later = np.zeros((empty + 1, 3), np.int64), dict[tuple[int, int], Array]()
    for depth in reversed(range(empty + 1)):
        job.report("plies", empty - depth, empty + 1)
        mover, last, matrices = depth % 2, 1 - depth % 2, {}
        finals = sign(start.score(depth, NO_LINE)), sign(start.score(depth, WINNING_LINE))
        for (firsts, seconds), down in rows.groups.items():
            if across := columns.groups.get(((depth + 1) // 2 - firsts, depth // 2 - seconds)):
                matrices[firsts, seconds] = matrix = _best_moves(
                    later.get((firsts + last, seconds + mover), _NO_MATRIX),
                    later.pop((firsts, seconds), _NO_MATRIX),  # this is its last use
                    rows.children[mover, down],
                    columns.children[mover, across],
                )
                if depth == empty:
                    matrix[:, 0], matrix[:, 1] = -(finals[0] > 0), -(finals[0] >= 0)
                sides = lines[last], rows.sets[last, down], lines[mover], rows.sets[mover, down]
                _judge(matrix, *sides, across.start // 64, finals[1], figures[depth])
        later = matrices
    return by_value(start, figures.tolist(), request.depth)


def _lines(start: Start, side: int, rows: Half, columns: Half) -> Array:
    """A matrix with a row for each set that the side can have on the first half, and all the columns.

    Plane 0 is where the side has no line, and plane 1 where it has lines that share a cell.
    """
    bits = {cell: 1 << place for place, cell in enumerate(start.empty)}
    masks = [sum(map(bits.__getitem__, line)) for line in start.open_lines(start.sides[side])]
    shared = np.full(1 << len(bits), -1, np.int32)
    shared[masks] = masks
    _intersect_subsets(shared)
    by_set = shared.reshape(1 << columns.cells, 1, -1)
    planes = np.zeros((len(by_set) + 1, 2, max(by_set.shape[2], 64)), bool)  # the last is for padding
    planes[:-1, :, : by_set.shape[2]] = np.hstack([by_set < 0, by_set > 0])
    words = np.packbits(planes, axis=2, bitorder="little").view("<i8")
    return _transposed(words[columns.sets[side]])


@kernel
def _intersect_subsets(table: Array) -> None:
    """Each set's entry becomes the AND of those of its subsets."""
    for bit in range(count_ones(len(table) - 1)):
        for smaller in range(len(table)):
            table[smaller | 1 << bit] &= table[smaller]


@kernel
def _transposed(matrix: Array) -> Array:
    """It spoils the one that it is given."""
    rows, _, words = matrix.shape
    transpose_squares(matrix.reshape(rows, 2 * words))
    result = np.empty((64 * words, 2, rows // 64), np.int64)
    for word in range(words):
        for row in range(rows):
            for plane in range(2):
                result[64 * word + (row & 63), plane, row >> 6] = matrix[row, plane, word]
    return result


@kernel
def _best_moves(by_row: Array, by_column: Array, row_children: Array, column_children: Array) -> Array:
    """The OR of the planes after each move. It spoils `by_column`."""
    matrix = np.zeros((len(column_children), 2, len(row_children) // 64), np.int64)
    if len(by_column):
        _add_children(matrix, _transposed(by_column), column_children)
    matrix = _transposed(matrix)
    _add_children(matrix, by_row, row_children)
    return matrix


@subroutine
def _add_children(parents: Array, later: Array, children: Array) -> None:
    for row in range(len(children)):
        for child in children[row]:
            if child != _PADDING:
                for word in range(parents.shape[2]):
                    parents[row, 0, word] |= later[child, 0, word]
                    parents[row, 1, word] |= later[child, 1, word]


@kernel
def _judge(
    matrix: Array,
    lasts_lines: Array,
    lasts_sets: Array,
    movers_lines: Array,
    movers_sets: Array,
    first_word: int,
    facing_a_line: int,
    figures: Array,
) -> None:
    """From the best moves to the planes. Adds up the positions that the mover loses, draws and wins."""
    ends_won, ends_held = -np.int64(facing_a_line > 0), -np.int64(facing_a_line >= 0)
    positions = held = won = 0
    for row in range(len(matrix)):
        last, mover = lasts_sets[row], movers_sets[row]
        for word in range(matrix.shape[2] if last != _PADDING else 0):
            free = movers_lines[mover, 0, first_word + word]
            running = free & lasts_lines[last, 0, first_word + word]
            ended = free & lasts_lines[last, 1, first_word + word]
            wins = running & matrix[row, 0, word] | ended & ends_won
            holds = running & matrix[row, 1, word] | ended & ends_held
            matrix[row, 0, word], matrix[row, 1, word] = ~holds, ~wins
            positions += count_ones(running | ended)
            held, won = held + count_ones(holds), won + count_ones(wins)
    figures[0] += positions - held
    figures[1] += held - won
    figures[2] += won
