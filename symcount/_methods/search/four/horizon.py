"""A proof that the *mover*, who is next, cannot win within a *horizon* of so many moves by both players.

Most of the work of finding how soon a game is won goes into showing that it cannot be won sooner. For that,
the *follower* has a simpler plan than in `follow_up.py`: it answers on top in every column, even or odd. The
mover then gets the first, third and fifth empty cell of each column, as far up as the horizon lets play go.

The plan breaks down when the mover fills an odd column, and the follower has to find another move. It makes
that move in a *reserve* column. There the mover may then get any empty cell, though never two in succession.
The follower names its reserves beforehand, and fills one before it begins the next:

    odd column     reserve
                      ?        After three moves the odd column is full, and the follower plays in the
        m             ?        reserve. So a horizon of three moves needs no reserve, and within a
        f             ?        horizon of five, the mover can get only the lower two cells of this one.
        m             ?
        #             #

The proof holds if the mover's cells have no line, and the reserves last to the horizon.
"""

from symcount._methods.search.control import Record
from symcount._methods.search.four.bitboards import has_line, playable, threats_across, upward, whole_columns
from symcount._methods.search.four.wide import count_cells
from symcount._runtime.kernels import inlined, subroutine


@inlined
def held_to_horizon(state: Record, own: int, other: int, other_threats: int, horizon: int) -> bool:
    """Whether the follower can keep the mover from winning within `horizon` moves, which is an odd number."""
    empty = state.board ^ own ^ other
    odd_bases = playable(state, own | other) & state.follow_up
    followers = empty & (state.follow_up ^ whole_columns(state, odd_bases))
    # Play never passes a threat that the follower gets. Such a column never fills, and is no reserve.
    never_played = upward(state, other_threats & followers)
    movers = own | _lowest(state, empty, horizon) & ~followers & ~never_played
    if has_line(movers, state.rows):
        return False
    unused = empty & ~whole_columns(state, never_played)
    reserved = 0  # the number of empty cells in the reserves
    while True:
        # The follower needs another reserve once these are full. If that takes an even number of moves, it
        # leaves the mover next, who must fill an odd column as well.
        lasts = reserved if reserved & 1 else reserved + _least_room(state, odd_bases & unused, horizon)
        if lasts >= horizon:
            return True
        given_up = followers & _lowest(state, empty, horizon - lasts)
        safe = unused & ~whole_columns(state, threats_across(movers, state.rows) & given_up)
        if not safe:
            return False
        reserve = whole_columns(state, safe & -safe) & empty
        unused ^= reserve
        movers |= reserve & given_up
        reserved += count_cells(reserve)


@subroutine
def _lowest(state: Record, empty: int, number: int) -> int:
    """So many of the lowest empty cells in each column."""
    number = min(number, state.rows)
    low_rows = (state.bottom << (state.rows - number)) - state.bottom  # those that stay in their column
    return empty & ~((empty & low_rows) << number)


@subroutine
def _least_room(state: Record, odd_bases: int, most: int) -> int:
    """The fewest empty cells in any of the odd columns with these playable cells, or `most` if less."""
    top_row = state.bottom << (state.rows - 1)
    room = 1
    while room < most and not odd_bases & top_row:
        odd_bases <<= 2
        room += 2
    return room
