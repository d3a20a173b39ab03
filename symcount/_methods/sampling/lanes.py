"""Kernels that treat 64 boards at once, one in each bit of a word.

    sliced:      marks[cell, word]               bit `lane` is that cell of board (lane, word)
    transposed:  marks[64 * block + lane, word]  bit i is cell 64 * block + i of that board

Sliced, a line is the AND of its cells' rows, whatever its shape. Transposed, a board's cells can be
counted and picked. A *block* is 64 rows. Where there are two sides, a row holds side 0's words and then side
1's.
"""

import numpy as np

from symcount._runtime.kernels import count_ones, inlined, kernel
from symcount._runtime.tasks import Array

LANES = 64


def rows_for(cells: int) -> int:
    """Whole blocks, so that the array can be transposed in place."""
    return cells + -cells % LANES


@inlined
def _nth_bit(word: int, rank: int) -> int:
    """The position of the set bit that has `rank` set bits below it."""
    position = 0  # by binary search, with masks in place of branches
    for halving in range(6):
        width = 32 >> halving
        lower = count_ones((word >> position) & ((1 << width) - 1))
        beyond = -(rank >= lower)
        rank -= lower & beyond
        position += width & beyond
    return position


@inlined
def _pick(random: int, choices: int) -> int:
    """One of up to 1,024 choices, each as likely as the next to within 2**-53."""
    return ((random & ((1 << 53) - 1)) * choices) >> 53


@kernel
def find_lines(marks: Array, starts: Array, cells: Array, lines: Array, whole: Array, found: Array) -> None:
    """Sets in `found` the boards that own one of `lines`. `whole` is scratch space."""
    for line in lines:
        first, last = cells[starts[line]], cells[starts[line + 1] - 1]
        for word in range(len(whole)):
            whole[word] = marks[first, word]
        for at in range(starts[line] + 1, starts[line + 1] - 1):
            cell = cells[at]
            for word in range(len(whole)):
                whole[word] &= marks[cell, word]
        for word in range(len(whole)):
            found[word] |= whole[word] & marks[last, word]


@kernel
def tally_fills(transposed: Array, x_lines: Array, o_lines: Array, size: int, counts: Array) -> None:
    """Adds `size` boards to counts[number of X's, 1 if X has a line + 2 if O has]."""
    words = len(x_lines)
    slots = np.empty(words, np.int64)
    for lane in range(LANES):
        for word in range(words):
            slots[word] = ((x_lines[word] >> lane) & 1) + 2 * ((o_lines[word] >> lane) & 1)
        for block in range(0, len(transposed), LANES):
            row = transposed[block + lane]
            for word in range(words):
                slots[word] += 4 * count_ones(row[word])
        for word in range(min(words, size - lane * words)):
            counts[np.uint64(slots[word])] += 1


@kernel
def list_moves(marks: Array, living: Array, empty: Array, below: Array, moves: Array) -> int:
    """Sets moves[cell, word] where the cell is legal on the `living` boards, and returns how many that is."""
    words = len(living)
    count = 0
    moves.fill(0)
    for cell in empty:
        support = below[cell]
        for word in range(words):
            legal = living[word] & ~(marks[cell, word] | marks[cell, words + word])
            if support >= 0:
                legal &= marks[support, word] | marks[support, words + word]
            moves[cell, word] = legal
            count += count_ones(legal)
    return count


@kernel
def strike_moves(
    marks: Array, side: int, starts: Array, cells: Array, end_starts: Array, ends: Array, moves: Array
) -> int:
    """Takes out the moves by which this side would complete one of the lines, and gives how many are left."""
    words = moves.shape[1]
    own = side * words
    whole, nearly = np.empty(words, np.int64), np.empty(words, np.int64)
    for line in range(len(starts) - 1):
        whole.fill(-1)  # the boards that have all the line's cells so far
        nearly.fill(-1)  # and those that miss one at most
        for at in range(starts[line], starts[line + 1]):
            row = marks[cells[at], own:]
            for word in range(words):
                nearly[word] = (nearly[word] & row[word]) | whole[word]
                whole[word] &= row[word]
        for at in range(end_starts[line], end_starts[line + 1]):
            for word in range(words):
                nearly[word] &= ~marks[ends[at], own + word]
        for at in range(starts[line], starts[line + 1]):
            cell = cells[at]
            for word in range(words):
                moves[cell, word] &= ~nearly[word]
    left = 0
    for cell in range(len(moves)):
        for word in range(words):
            left += count_ones(moves[cell, word])
    return left


@kernel
def resample(parents: Array, side: int, safe: Array, safe_moves: int, random: Array, children: Array) -> None:
    """Makes `len(random) - 1` children, each a parent plus a safe move. The arrays are transposed.
    With either piece, `safe` has the rows for this side and then those for the next.

    This is systematic resampling: the parents lie end to end, each as long as its number of safe moves, and
    evenly spaced points pick them. So every safe move expects the same number of children, and few parents
    are lost by chance. `credit` is how far the current parent reaches past the next point.
    """
    size = len(random) - 1
    words = safe.shape[1]
    credit = -(random[size] % safe_moves)
    born = child_lane = child_word = 0
    for lane in range(LANES):
        for word in range(words):
            choices = 0
            for row in range(lane, len(safe), LANES):
                choices += count_ones(safe[row, word])
            credit += choices * size
            while credit > 0:
                # Copy the parent.
                for block in range(0, len(parents), LANES):
                    children[block + child_lane, child_word] = parents[block + lane, word]
                    children[block + child_lane, words + child_word] = parents[block + lane, words + word]
                # Pick one of its safe moves, and make it.
                rank = _pick(random[born], choices)
                block = 0
                while rank >= count_ones(safe[block + lane, word]):
                    rank -= count_ones(safe[block + lane, word])
                    block += LANES
                bit = 1 << _nth_bit(safe[block + lane, word], rank)
                column = side * words + child_word
                if block >= len(parents):  # the move is among the next side's rows
                    block -= len(parents)
                    column += words
                children[block + child_lane, column] |= bit
                credit -= safe_moves
                born += 1
                child_word += 1
                if child_word == words:
                    child_lane += 1
                    child_word = 0


@kernel
def _exchange(one: Array, other: Array, boards: Array) -> None:
    for word in range(len(boards)):
        change = (one[word] ^ other[word]) & boards[word]
        one[word] ^= change
        other[word] ^= change


@kernel
def mix(
    marks: Array,
    empty: Array,
    starts: Array,
    cells: Array,
    through_starts: Array,
    through: Array,
    lines_matter: Array,
    random: Array,
) -> None:
    """For each row of `random`, exchanges two cells on the boards where that makes no line.

    An exchange undoes itself, so line-free boards that were equally likely stay so. A random half of
    the boards sit it out, which parts the children of one parent.

        a row of `random`:   a bit for each board that takes part ... | one cell | the other cell
    """
    words = marks.shape[1] // 2
    boards = np.empty(2 * words, np.int64)
    whole = np.empty(2 * words, np.int64)
    found = np.empty(2 * words, np.int64)
    for bits in random:
        one, other = empty[_pick(bits[words], len(empty))], empty[_pick(bits[words + 1], len(empty))]
        for word in range(words):
            boards[word] = boards[words + word] = bits[word]
        _exchange(marks[one], marks[other], boards)
        found.fill(0)
        for cell in (one, other):
            find_lines(
                marks, starts, cells, through[through_starts[cell] : through_starts[cell + 1]], whole, found
            )
        # Undo it where it made a line.
        for word in range(words):
            made = (found[word] & lines_matter[0]) | (found[words + word] & lines_matter[1])
            boards[word] = boards[words + word] = bits[word] & made
        _exchange(marks[one], marks[other], boards)
