"""A proof that the *mover*, who is next, cannot win: the *follower* answers each move on top of it.

This is Allis's follow-up (1988). In a column with an even number of empty cells, it gives the follower every
second cell, up to the top. An *odd* column would leave the follower a move to find once it is full, and is
dealt with in one of two ways:

- If answering on top would give the follower a cell that is one of its threats, the game ends before the
  column is full. The column is *cut short*.
- The other odd columns are *paired*. A move into one is answered in its partner, and both are then even.

In this picture, m goes to the mover, f to the follower, and # is filled already:

    even     cut short        paired
     f          m             f   f
     m          f  a threat   m   m
     f          m             ?   ?      Each player gets one of these two.
     m          #             #   #

So the owner of each empty cell is known, except for the playable cells of the paired columns. With one pair,
both ways to share those are tried. With more pairs, the mover is credited with them all.

The mover's cells may hold a line. It comes too late if the follower has a line among the cells that must be
filled before it. If all the mover's lines come too late, the mover cannot win. If the follower's cells also
hold a line, the mover loses.
"""

from symcount._methods.search.control import Record
from symcount._methods.search.four.bitboards import has_line, line_starts, playable, upward, whole_columns
from symcount._methods.search.four.wide import count_cells
from symcount._runtime.kernels import subroutine


@subroutine
def held_by_follow_up(state: Record, own: int, other: int, other_threats: int, must_lose: bool) -> bool:
    """Whether follow-up keeps the mover from winning or, with `must_lose`, even from drawing."""
    filled = own | other
    cut_short, paired = odd_columns(state, filled, other_threats)
    if count_cells(paired) & 1:
        return False
    followers_rows = state.follow_up ^ cut_short  # in a column that is cut short, they are the other rows
    movers = own | (state.board & ~filled & ~followers_rows) | paired
    if count_cells(paired) != 2:
        return _mover_fails(state, movers, filled, other_threats, must_lose)
    first = paired & -paired
    if not _mover_fails(state, movers ^ first, filled, other_threats, must_lose):
        return False
    second = paired ^ first
    return _mover_fails(state, movers ^ second, filled, other_threats, must_lose)


@subroutine
def odd_columns(state: Record, filled: int, other_threats: int) -> tuple[int, int]:
    """Returns all the cells of those that are cut short, and the playable cells of the rest."""
    odd_bases = playable(state, filled) & state.follow_up
    cut_short = whole_columns(state, other_threats & ~state.follow_up & upward(state, odd_bases))
    return cut_short, odd_bases & ~cut_short


@subroutine
def _mover_fails(state: Record, movers: int, filled: int, other_threats: int, must_lose: bool) -> bool:
    """If the mover gets the cells in `movers`, and the follower all the others."""
    rows = state.rows
    followers = state.board ^ movers
    if must_lose and not has_line(followers, rows):
        return False
    # Play never passes a threat that the follower gets. The loop would find that too, but more slowly.
    movers &= ~upward(state, other_threats & followers)
    for step in (rows + 1, rows, rows + 2, 1):
        starts = line_starts(movers, step)
        while starts:
            line = starts & -starts
            starts ^= line
            line |= line << step
            line |= line << 2 * step
            beneath = whole_columns(state, line) & ~upward(state, line)
            if not has_line(followers & (filled | beneath), rows):
                return False
    return True
