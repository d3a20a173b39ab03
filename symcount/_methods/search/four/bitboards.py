"""Sets of cells as one word. Each column has a spare bit on top, so that no line runs on into the next:

    .  .  .
    2  6 10        A step up is 1, and one across is rows + 1.
    1  5  9        The diagonals are rows and rows + 2.
    0  4  8

A word has 64 bits, or 128 for a wider board. Its top bit can only be a spare one, so no set is negative.
"""

from functools import cache

import numpy as np

from symcount._methods.search.four.wide import WIDE_FIELD, count_cells
from symcount._methods.search.machine import CONTROL, Record
from symcount._rules.rules import Rules
from symcount._runtime.kernels import subroutine

MOST_COLUMNS = 16


def word_bits(rules: Rules) -> int | None:
    """None unless the game is Connect Four on a board that fits."""
    grid = rules.grid
    if grid is None or len(grid.shape) != 2 or grid.k != 4 or grid.shape[1] > MOST_COLUMNS:
        return None
    if grid.wrap or rules.variants or not (grid.gravity and grid.diagonals):
        return None
    rows, columns = grid.shape
    return next((bits for bits in (64, 128) if (rows + 1) * columns <= bits > 3 * (rows + 2)), None)


@cache
def state_fields(bits: int) -> np.dtype[np.void]:
    cells = np.int64 if bits == 64 else WIDE_FIELD
    # A position with two or more moves to choose from. `own` marks are those of the player who is next.
    node = [(name, cells) for name in ("own", "other", "own_threats", "other_threats", "moves")]
    node += [(name, np.int64) for name in ("target", "turned", "key", "rest", "rank")]
    return np.dtype(
        [
            *CONTROL,
            *((name, cells) for name in ("own", "other")),  # of the position that is asked about
            ("rows", np.int64),
            ("columns", np.int64),
            ("board", cells),
            ("bottom", cells),
            ("spare", cells),  # but for the top bit
            ("replies", cells),  # the cells with an even number above them
            ("outline", np.int64, 2 * MOST_COLUMNS + 1),  # for `strategy`
            ("stack", node, bits * MOST_COLUMNS),
        ]
    )


def as_field(cells: int, bits: int) -> int | tuple[int, int]:
    return cells if bits == 64 else divmod(cells, 1 << 64)[::-1]


def state_for(rules: Rules, bits: int) -> Record:
    state: Record = np.empty(1, state_fields(bits))[0]
    for name, value in _board_fields(*rules.shape, bits):
        state[name] = value
    return state


@cache
def _board_fields(rows: int, columns: int, bits: int) -> list[tuple[str, object]]:
    bottom = sum(1 << column * (rows + 1) for column in range(columns))
    cells = {
        "bottom": bottom,
        "board": bottom * ((1 << rows) - 1),
        "spare": (bottom << rows) % (1 << bits - 1),
        "replies": sum(bottom << row for row in range(rows - 1, -1, -2)),
    }
    return [
        ("rows", rows),
        ("columns", columns),
        *((name, as_field(each, bits)) for name, each in cells.items()),
    ]


@subroutine
def playable(state: Record, filled: int) -> int:
    return (filled << 1 | state.bottom) & state.board & ~filled


@subroutine
def lines_from(cells: int, step: int) -> int:
    """The first cell of each line that lies within `cells` in one direction."""
    pairs = cells & cells >> step
    return pairs & pairs >> 2 * step


@subroutine
def has_line(cells: int, rows: int) -> bool:
    diagonal = lines_from(cells, rows) | lines_from(cells, rows + 2)
    return lines_from(cells, 1) | lines_from(cells, rows + 1) | diagonal != 0


@subroutine
def threats(marks: int, empty: int, rows: int) -> int:
    """The empty cells that would complete a line, playable or not."""
    found = marks << 1 & marks << 2 & marks << 3
    for step in (rows, rows + 1, rows + 2):
        before, after = marks << step, marks >> step
        found |= before & marks << 2 * step & (marks << 3 * step | after)
        found |= after & marks >> 2 * step & (marks >> 3 * step | before)
    return found & empty


@subroutine
def upward(state: Record, cells: int) -> int:
    """In each column, all from the lowest of `cells` to the top."""
    return (state.spare - cells | cells) & state.board


@subroutine
def whole_columns(state: Record, cells: int) -> int:
    return (upward(state, cells) >> state.rows - 1 & state.bottom) * ((1 << state.rows) - 1)


# A proof that the player who is next cannot win: the other answers each move on top of it.
#
# In a column with an even number of empty cells, that gives the answerer every second cell, up to the top. A
# column with an odd number would leave the answerer a move to find, and is dealt with in one of two ways:
#
# - If the answerer has a threat on a cell that answering gives, the game ends before the column is full.
# - The others are paired off. A move into one is answered in its partner, and both are then even.
#
# So each empty cell's owner is known, but for the playable cells of the paired columns. With one pair both
# ways are tried, and with more the mover is credited with them all. A line of the mover's cells still fails
# if the answerer has a line among the cells that must be filled before it. If all fail, the mover cannot win;
# and if the answerer's cells also hold a line, the mover loses.


@subroutine
def held_by_replies(state: Record, own: int, other: int, other_threats: int, must_lose: bool) -> bool:
    filled = own | other
    cut_short, paired = odd_columns(state, filled, other_threats)
    if count_cells(paired) & 1:
        return False
    credited = own | state.board & ~filled & ~(state.replies ^ cut_short) | paired
    if count_cells(paired) != 2:
        return _fails(state, credited, filled, other_threats, must_lose)
    first = paired & -paired
    return _fails(state, credited ^ first, filled, other_threats, must_lose) and _fails(
        state, credited ^ paired ^ first, filled, other_threats, must_lose
    )


@subroutine
def odd_columns(state: Record, filled: int, other_threats: int) -> tuple[int, int]:
    """Those that are cut short, and the playable cells of the rest."""
    odd_bases = playable(state, filled) & state.replies
    cut_short = whole_columns(state, other_threats & ~state.replies & upward(state, odd_bases))
    return cut_short, odd_bases & ~cut_short


@subroutine
def _fails(state: Record, movers: int, filled: int, other_threats: int, must_lose: bool) -> bool:
    rows, answerers = state.rows, state.board ^ movers
    if must_lose and not has_line(answerers, rows):
        return False
    movers &= ~upward(state, other_threats & answerers)  # the loop would find the same, more slowly
    for step in (rows + 1, rows, rows + 2, 1):
        firsts = lines_from(movers, step)
        while firsts:
            line = firsts & -firsts
            firsts ^= line
            line |= line << step
            line |= line << 2 * step
            beneath = whole_columns(state, line) & ~upward(state, line)
            if not has_line(answerers & (filled | beneath), rows):
                return False
    return True
