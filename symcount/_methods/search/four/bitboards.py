"""A set of cells is one word. Each column has a spare bit on top, so that no line runs on into the next:

    .  .  .
    2  6 10        A step up is 1, and a step across is rows + 1.
    1  5  9        The steps along the diagonals are rows and rows + 2.
    0  4  8

A word has 64 bits, or 128 for a wider board. Its top bit can only be a spare one, so no set is negative.
`cells & -cells` is the lowest cell of a set, and `cells & (cells - 1)` is the rest.
"""

from functools import cache

import numpy as np

from symcount._methods.search.control import CONTROL_FIELDS, Record
from symcount._methods.search.four.wide import WIDE_FIELD
from symcount._methods.search.scope import MOST_BITBOARD_COLUMNS
from symcount._rules.rules import Rules
from symcount._runtime.kernels import subroutine


@cache
def _state_fields(bits: int) -> np.dtype[np.void]:
    bitboard = np.int64 if bits == 64 else WIDE_FIELD
    node = [  # a position with two or more moves to choose from
        ("own", bitboard),
        ("other", bitboard),
        ("own_threats", bitboard),
        ("other_threats", bitboard),
        ("moves", bitboard),
        ("target", np.int64),
        ("flipped", np.int64),  # 1 if an odd number of forced moves led here: see `negamax.settle`
        ("key", np.int64),  # see `table.py`
        ("high_half", np.int64),
        ("move", bitboard),  # the one that its parent made
        ("movers_threats", bitboard),  # straight after that move
        ("priority", np.int64),
    ]
    return np.dtype(
        [
            *CONTROL_FIELDS,
            # The position that is asked about.
            ("own", bitboard),
            ("other", bitboard),
            # The shape of the board.
            ("rows", np.int64),
            ("columns", np.int64),
            ("board", bitboard),  # every cell
            ("bottom", bitboard),  # the lowest row
            ("spare", bitboard),  # the spare bits, without the word's top bit
            ("follow_up", bitboard),  # the top row, and every second row below it
            # What `solution.py` returns. The moves have a bit for each column.
            ("score", np.int64),
            ("best", np.int64),
            ("fastest", np.int64),
            # What `proof.outline` returns.
            ("outline_kind", np.int64),
            ("outline_size", np.int64),
            ("outline", np.int64, 2 * MOST_BITBOARD_COLUMNS),
            # [ the root | its children | the children of the child that is being searched | ... ]
            ("stack", node, bits * MOST_BITBOARD_COLUMNS),
        ]
    )


def as_field(cells: int, bits: int) -> int | tuple[int, int]:
    """A bitboard as NumPy takes it."""
    if bits == 64:
        return cells
    high, low = divmod(cells, 1 << 64)
    return low, high


def new_state(rules: Rules, bits: int) -> Record:
    state: Record = np.empty(1, _state_fields(bits))[0]
    for name, value in _shape_fields(*rules.shape, bits).items():
        state[name] = value
    return state


@cache
def _shape_fields(rows: int, columns: int, bits: int) -> dict[str, object]:
    bottom = sum(1 << column * (rows + 1) for column in range(columns))
    return {
        "rows": rows,
        "columns": columns,
        "bottom": as_field(bottom, bits),
        "board": as_field(bottom * ((1 << rows) - 1), bits),
        "spare": as_field((bottom << rows) % (1 << (bits - 1)), bits),
        "follow_up": as_field(sum(bottom << row for row in range(rows - 1, -1, -2)), bits),
    }


@subroutine
def playable(state: Record, filled: int) -> int:
    return (filled << 1 | state.bottom) & state.board & ~filled


@subroutine
def line_starts(cells: int, step: int) -> int:
    """The first cell of each line in one direction that lies within `cells`."""
    pairs = cells & (cells >> step)
    return pairs & (pairs >> 2 * step)


@subroutine
def has_line(cells: int, rows: int) -> bool:
    straight = line_starts(cells, 1) | line_starts(cells, rows + 1)
    diagonal = line_starts(cells, rows) | line_starts(cells, rows + 2)
    return (straight | diagonal) != 0


@subroutine
def threats(marks: int, empty: int, rows: int) -> int:
    """The empty cells that would give these marks a line."""
    on_top_of_three = (marks << 1) & (marks << 2) & (marks << 3)
    return (on_top_of_three | threats_across(marks, rows)) & empty


@subroutine
def threats_across(marks: int, rows: int) -> int:
    """The bits, empty cells or not, that would give these marks a line in a row or on a diagonal."""
    found = marks ^ marks  # 0, in a word of the same size
    for step in (rows, rows + 1, rows + 2):
        # The cell has two marks on one side. The third lies beyond them, or on the cell's other side.
        before, after = marks << step, marks >> step
        found |= before & (marks << 2 * step) & (marks << 3 * step | after)
        found |= after & (marks >> 2 * step) & (marks >> 3 * step | before)
    return found


@subroutine
def upward(state: Record, cells: int) -> int:
    """In each column, every cell from the lowest of `cells` to the top."""
    # The subtraction borrows from the column's spare bit, which sets the bits on the way up to it.
    return ((state.spare - cells) | cells) & state.board


@subroutine
def whole_columns(state: Record, cells: int) -> int:
    """Every cell of the columns that `cells` touch."""
    bottoms = (upward(state, cells) >> (state.rows - 1)) & state.bottom
    return bottoms * ((1 << state.rows) - 1)
