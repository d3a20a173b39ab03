"""How a hypergraph is kept, and the moves and simplifications that change it.

A set is one word, with a bit for each cell. The hypergraphs of the current path lie on a stack, each after
its parent, and a function is told which one by its `begin` and `end`:

    sets    [ the root ...... | after a maker's move ... | after the breaker's answer ... ]
    lines   [ for each set, the number of the line that it is the rest of ...             ]

A *pair* is two cells with a promise: when the maker takes one, the breaker takes the other. That blocks each
set that holds both. In the other sets, both cells are counted as the maker's, which can only make those
harder to block.

A cell is *dominated* if another cell lies in all its sets. The other is then as good a move for either
player.
"""

import numpy as np

from symcount._methods.search.control import CONTROL_FIELDS, Record
from symcount._runtime.kernels import count_ones, lowest_bit, subroutine

MOST_CELLS = 64
MOST_SETS = 120  # an entry of the table has so many bits for lines
MOST_SYMMETRIES = 64
_MOST_DEPTH = MOST_CELLS + 2

_GROUP = [  # of neighbouring sets: see `pairing.py`
    ("begin", np.int64),
    ("end", np.int64),
    ("shared", np.int64),  # the cells that are in all of them
    ("matched", np.int64),  # those that the group has been given
]
STATE = np.dtype(
    [
        *CONTROL_FIELDS,
        ("sets", np.int64, MOST_SETS * _MOST_DEPTH),
        ("lines", np.int64, MOST_SETS * _MOST_DEPTH),
        ("cell_images", np.int64, (MOST_SYMMETRIES, MOST_CELLS)),  # [symmetry, cell]
        ("weights", np.int64, (_MOST_DEPTH, MOST_CELLS)),  # [depth, cell]: the heaviest is tried first
        # Results.
        ("answer", np.int64),  # the breaker's latest move that held, or -1 if no set is left
        ("zone", np.int64),  # the relevance zone of the root's verdict
        ("pairs", np.int64, MOST_CELLS),  # from the latest `simplify`, and the `find_pairing` after it
        ("pair_count", np.int64),
        # Working space.
        ("common", np.int64, MOST_CELLS),  # for each cell, the cells that are in all its sets
        ("shrunk", np.int64, MOST_SETS + 1),  # the sets that a maker's move has touched
        ("groups", _GROUP, MOST_SETS),
        ("group_count", np.int64),
        ("group_of", np.int64, MOST_CELLS),  # for each matched cell
        ("unmatched", np.int64),
        ("visited", np.int64),  # by the search for an augmenting path
    ]
)


@subroutine
def give_to_maker(state: Record, begin: int, end: int, to: int, cells: int) -> int:
    """Writes, from `to`, the hypergraph in which the maker has these cells. Returns its end.

    A set that now holds a smaller one is dropped, since to block the smaller blocks both. The loops write
    every set and advance only past those that stay, which is quicker than a branch.
    """
    shrunk = 0
    for at in range(begin, end):
        state.shrunk[shrunk] = state.sets[at] & ~cells
        shrunk += (state.sets[at] & cells) != 0
    for at in range(begin, end):
        rest = state.sets[at] & ~cells
        is_minimal = True
        for other in range(shrunk):
            is_minimal &= (state.shrunk[other] & ~rest) != 0 or state.shrunk[other] == rest
        state.sets[to], state.lines[to] = rest, state.lines[at]
        to += is_minimal
    return to


@subroutine
def block(state: Record, begin: int, end: int, to: int, cells: int) -> int:
    """The same for a breaker's move, or a pair: it drops the sets that hold all these cells."""
    for at in range(begin, end):
        whole = state.sets[at]
        state.sets[to], state.lines[to] = whole, state.lines[at]
        to += (whole & cells) != cells
    return to


@subroutine
def survey_cells(state: Record, begin: int, end: int, depth: int) -> int:
    """Fills `common`, and the weights: the sum of 2^-size over a cell's sets. Returns the sets' union."""
    for cell in range(MOST_CELLS):
        state.weights[depth, cell] = 0
        state.common[cell] = -1
    cells = 0
    for at in range(begin, end):
        rest = whole = state.sets[at]
        cells |= whole
        weight = 1 << max(20 - count_ones(whole), 0)
        while rest:
            cell = lowest_bit(rest)
            rest &= rest - 1
            state.weights[depth, cell] += weight
            state.common[cell] &= whole
    return cells


@subroutine
def undominated(state: Record, cells: int) -> int:
    """By the latest `survey_cells`. Of cells with the same sets, the first dominates the rest."""
    rest = cells
    while rest:
        cell = lowest_bit(rest)
        rest &= rest - 1
        others = state.common[cell] ^ 1 << cell
        while others:
            other = lowest_bit(others)
            others &= others - 1
            if other < cell or not (state.common[other] >> cell) & 1:
                cells &= ~(1 << cell)
    return cells


@subroutine
def makers_quick_win(state: Record, begin: int, end: int) -> int:
    """The cells on which a maker who is next wins: a set of one cell, or two sets of two that meet. Or 0."""
    in_sets_of_two = 0
    for at in range(begin, end):
        cells = state.sets[at]
        if count_ones(cells) == 1:
            return cells
        if count_ones(cells) == 2:
            if in_sets_of_two & cells:
                for earlier in range(begin, at):
                    other = state.sets[earlier]
                    if count_ones(other) == 2 and count_ones(other | cells) == 3:
                        return other | cells
            in_sets_of_two |= cells
    return 0


@subroutine
def simplify(state: Record, begin: int, end: int, depth: int) -> tuple[int, int, int]:
    """With the maker next, takes out the pairs that cost the breaker nothing, in place. There are two kinds:

    - *Twins*, which are two cells with the same sets.
    - A set of two, one of whose cells is in no other set. The maker could have the other cell for free
      anyway, since taking it forces an answer that blocks nothing else.

    Returns the new end, the paired cells, and `makers_quick_win`. If that is 0, `survey_cells` is up to date.
    """
    state.pair_count = 0
    paired = 0
    paired_before = -1
    quick_win = makers_quick_win(state, begin, end)
    while paired != paired_before and not quick_win:
        paired_before = paired
        rest = survey_cells(state, begin, end, depth)
        while rest:
            cell = lowest_bit(rest)
            rest &= rest - 1
            others = state.common[cell] & ~(paired | 1 << cell)
            while others and not (paired >> cell) & 1:
                other = lowest_bit(others)
                others &= others - 1
                pair = 1 << cell | 1 << other
                are_twins = (state.common[other] >> cell) & 1
                if are_twins or _has_set(state, begin, end, pair):
                    end = block(state, begin, end, begin, pair)
                    paired |= pair
                    note_pair(state, pair)
                    if not are_twins:
                        end = give_to_maker(state, begin, end, begin, pair)
                        rest = 0  # sets have shrunk, so survey them again
        quick_win = makers_quick_win(state, begin, end) if paired != paired_before else 0
    return end, paired, quick_win


@subroutine
def _has_set(state: Record, begin: int, end: int, cells: int) -> bool:
    found = False
    for at in range(begin, end):
        found |= state.sets[at] == cells
    return found


@subroutine
def note_pair(state: Record, pair: int) -> None:
    state.pairs[state.pair_count] = pair
    state.pair_count += 1
