"""One pass from the full board back, a matrix at a time.

    matrix[row, plane, word]    a bit for each column. Rows and columns are padded to a multiple of 64.

Plane 0 has the boards that the last mover wins, and plane 1 those that the last mover does not lose. Sides 0
and 1 are those of `Start.sides`.

A first run spends far longer compiling than counting. So the kernels are bare loops, and Python makes and
reshapes their arrays: Numba would compile its own `zeros`, `empty` and `reshape` for each use.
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
from symcount._runtime.kernels import borrowing, count_ones
from symcount._runtime.tasks import Array

_NO_MATRIX = np.zeros((0, 2, 0), np.int64)
_PADDING = -1  # in place of a pattern or a move
_ALL = -1  # a word of 1s


class Half:
    """The patterns on some cells, grouped by the number of each side's marks.

    groups[firsts, seconds]          the patterns with so many marks of each side, padded to a multiple of 64
    sets[side, pattern]              the side's cells, as bits
    children[side, pattern, cell]    the pattern after that move, by its place in its own group
    """

    def __init__(self, cells: int) -> None:
        self.cells = cells
        self.groups: dict[tuple[int, int], slice] = {}
        # A pattern's *code* has a digit in base 3 for each cell: 0 if it is empty, or else 1 + its side.
        # With X as side 0, the three cells "XO." have the code 1 + 2 * 3 + 0 * 9.
        side_digits = np.array([1, 2])[:, None, None]
        digits = np.indices((3,) * cells, np.int8).reshape(cells, 3**cells)[::-1].T  # [code, cell]
        has_mark = side_digits == digits  # [side, code, cell]
        unplaced = np.lexsort(has_mark.sum(axis=2)[::-1])  # the codes, in the order of their groups
        place_in_group = np.empty_like(unplaced)
        padded_groups = []
        end = 0
        for firsts in range(cells + 1):
            for seconds in range(cells + 1 - firsts):
                size = comb(cells, firsts) * comb(cells - firsts, seconds)
                padding = -size % 64
                group, unplaced = unplaced[:size], unplaced[size:]
                place_in_group[group] = np.arange(size)
                padded_groups += [group, np.full(padding, _PADDING)]
                self.groups[firsts, seconds] = slice(end, end + size + padding)
                end += size + padding

        codes = np.concatenate(padded_groups)
        is_real = codes != _PADDING
        has_mark = has_mark[:, codes]  # [side, pattern, cell]
        self.sets = np.where(is_real, has_mark @ (1 << np.arange(cells)), _PADDING)
        codes_after = codes[:, None] + side_digits * 3 ** np.arange(cells)
        is_move = is_real[:, None] & ~(has_mark[0] | has_mark[1])
        children = np.where(is_move, place_in_group.take(codes_after, mode="clip"), _PADDING)
        self.children = children.astype(np.int16)


def values(request: Request[list[Row]], job: Job) -> list[Row]:
    start = request.start
    empty = len(start.empty)
    rows = Half(empty // 2)
    columns = Half(rows.cells + 1) if empty % 2 else rows
    lines = [_line_planes(start, side, rows, columns) for side in range(2)]
    # For each depth, the positions that the player who is next loses, draws and wins.
    figures = np.zeros((empty + 1, 3), np.int64)
    # The next ply's matrices, by each side's marks on the first half.
    later: dict[tuple[int, int], Array] = {}
    for depth in reversed(range(empty + 1)):
        job.report("plies", empty - depth, empty + 1)
        mover = depth % 2  # side 0 is next at the start
        last_mover = 1 - mover
        facing_a_line = sign(start.score(depth, WINNING_LINE))
        matrices = {}
        for (firsts, seconds), row_group in rows.groups.items():
            # The second half has the rest of each side's marks.
            column_group = columns.groups.get(((depth + 1) // 2 - firsts, depth // 2 - seconds))
            if column_group is None:
                continue
            after_row_move = (firsts + 1, seconds) if mover == 0 else (firsts, seconds + 1)
            matrices[firsts, seconds] = matrix = _best_moves(
                later.get(after_row_move, _NO_MATRIX),
                later.pop((firsts, seconds), _NO_MATRIX),  # this is its last use
                rows.children[mover, row_group],
                columns.children[mover, column_group],
            )
            if depth == empty:
                on_full_board = sign(start.score(depth, NO_LINE))
                matrix[:, 0] = _ALL if on_full_board > 0 else 0
                matrix[:, 1] = _ALL if on_full_board >= 0 else 0
            _apply_lines(
                matrix,
                lines[last_mover],
                rows.sets[last_mover, row_group],
                lines[mover],
                rows.sets[mover, row_group],
                column_group.start // 64,
                facing_a_line,
                figures[depth],
            )
        later = matrices
    return by_value(start, figures.tolist(), request.depth)


def _line_planes(start: Start, side: int, rows: Half, columns: Half) -> Array:
    """A matrix with a row for each set of the side's cells on the first half, and all the columns.

    Plane 0 is where the side has no line, and plane 1 where it has lines that all share a cell.
    """
    bits = {cell: 1 << place for place, cell in enumerate(start.empty)}
    masks = [sum(map(bits.__getitem__, line)) for line in start.open_lines(start.sides[side])]
    # For each set of cells: those that all its lines share, or -1 if it holds no line.
    shared = np.full(1 << len(bits), -1, np.int32)
    shared[masks] = masks
    _intersect_subsets(shared)
    by_set = shared.reshape(1 << columns.cells, 1, -1)  # [set on the second half, plane, set on the first]
    planes = np.zeros((len(by_set) + 1, 2, max(by_set.shape[2], 64)), bool)  # the last row is for _PADDING
    planes[:-1, :, : by_set.shape[2]] = np.hstack([by_set < 0, by_set > 0])
    words = np.packbits(planes, axis=2, bitorder="little").view("<i8")
    return _transposed(words[columns.sets[side]])


def _intersect_subsets(table: Array) -> None:
    """Each set's entry becomes the AND of those of its subsets."""
    for bit in range(len(table).bit_length() - 1):
        by_bit = table.reshape(-1, 2, 1 << bit)
        by_bit[:, 1] &= by_bit[:, 0]


def _transposed(matrix: Array) -> Array:
    """It overwrites the matrix that it is given."""
    rows, _, words = matrix.shape
    transpose_squares(matrix.reshape(rows, 2 * words))
    # Each square then goes to its mirror image across the diagonal. A single copy would take long strides,
    # and miss the cache. So the first copy brings together the words that the second one shuffles.
    squares = matrix.reshape(rows // 64, 64 * 2, words).swapaxes(0, 1).copy()
    return squares.transpose(2, 0, 1).copy().reshape(64 * words, 2, rows // 64)


def _best_moves(by_row: Array, by_column: Array, row_children: Array, column_children: Array) -> Array:
    """The OR, over all moves, of the next ply's planes: where the mover can win, and can avoid losing.

    `by_row` and `by_column` are the matrices that moves on each half lead to. It overwrites `by_column`.
    """
    matrix = np.zeros((len(column_children), 2, len(row_children) // 64), np.int64)
    if len(by_column):
        _add_children(matrix, _transposed(by_column), column_children)
    matrix = _transposed(matrix)
    _add_children(matrix, by_row, row_children)
    return matrix


@borrowing
def _add_children(parents: Array, later: Array, children: Array) -> None:
    for row in range(len(children)):
        for cell in range(children.shape[1]):
            child = children[row, cell]
            if child != _PADDING:
                for word in range(parents.shape[2]):
                    parents[row, 0, word] |= later[child, 0, word]
                    parents[row, 1, word] |= later[child, 1, word]


@borrowing
def _apply_lines(
    matrix: Array,
    last_movers_lines: Array,
    last_movers_sets: Array,
    movers_lines: Array,
    movers_sets: Array,
    first_word: int,
    facing_a_line: int,
    figures: Array,
) -> None:
    """Turns the result of `_best_moves` into this ply's planes, in which a board with a line has the value
    `facing_a_line`. Adds to `figures` the positions that the mover loses, draws and wins."""
    if_ended_wins = _ALL if facing_a_line > 0 else 0
    if_ended_holds = _ALL if facing_a_line >= 0 else 0
    for row in range(len(matrix)):
        last_movers, movers = last_movers_sets[row], movers_sets[row]
        if last_movers == _PADDING:
            continue
        for word in range(matrix.shape[2]):
            mover_has_no_line = movers_lines[movers, 0, first_word + word]
            running = mover_has_no_line & last_movers_lines[last_movers, 0, first_word + word]
            ended = mover_has_no_line & last_movers_lines[last_movers, 1, first_word + word]
            wins = (running & matrix[row, 0, word]) | (ended & if_ended_wins)
            holds = (running & matrix[row, 1, word]) | (ended & if_ended_holds)  # wins or draws
            matrix[row, 0, word], matrix[row, 1, word] = ~holds, ~wins  # as the last mover sees them
            # Sums in local variables would have LLVM vectorize this loop, which is slow to compile.
            figures[0] += count_ones((running | ended) & ~holds)
            figures[1] += count_ones(holds & ~wins)
            figures[2] += count_ones(wins)
