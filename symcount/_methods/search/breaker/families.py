"""A *family* is what a maker still lacks of each live line, as sets of up to 64 cells, one word each.

The breaker *blocks* a family by getting a cell of every set. Families lie on a stack, each after its parent:

    sets    [ root ...... | after a maker's move ... | after the answer ... ]
    lines   the line that each set is left of. Overlapping lines are neighbours.

Each step here leaves a family that is at least as hard to block.
"""

import numpy as np

from symcount._methods.search.machine import CONTROL, Record, lowest
from symcount._runtime.kernels import count_ones, subroutine

MOST_CELLS, MOST_SETS = 64, 120
MOST_DEPTH = MOST_CELLS + 2

# Sets that are neighbours and share cells, of which the group needs two.
_GROUP = [(name, np.int64) for name in ("begin", "end", "shared", "held")]
STATE = np.dtype(
    [
        *CONTROL,
        ("sets", np.int64, MOST_SETS * MOST_DEPTH),
        ("lines", np.int64, MOST_SETS * MOST_DEPTH),
        ("moved", np.int64, (64, MOST_CELLS)),  # [symmetry, cell]
        ("weights", np.int64, (MOST_DEPTH, MOST_CELLS)),
        ("answer", np.int64),  # the breaker's last move that blocked
        ("zone", np.int64),  # of the whole verdict
        ("pairs", np.int64, MOST_CELLS),  # that the last `simplify` and `pairing` took
        ("pair_count", np.int64),
        # Working space.
        ("common", np.int64, MOST_CELLS),  # for each cell, the cells that are in all its sets
        ("shrunk", np.int64, MOST_SETS + 1),
        ("groups", _GROUP, MOST_SETS),
        ("group_count", np.int64),
        ("holder", np.int64, MOST_CELLS),
        ("free", np.int64),
        ("seen", np.int64),
    ]
)


@subroutine
def give(state: Record, begin: int, end: int, to: int, cells: int) -> int:
    """The maker gets the cells. A set that then holds another is dropped: to block that one blocks both."""
    count = 0
    for at in range(begin, end):
        state.shrunk[count] = state.sets[at] & ~cells
        count += state.sets[at] & cells != 0
    for at in range(begin, end):
        rest, is_least = state.sets[at] & ~cells, True
        for other in range(count):
            is_least &= state.shrunk[other] & ~rest != 0 or state.shrunk[other] == rest
        state.sets[to], state.lines[to] = rest, state.lines[at]
        to += is_least
    return to


@subroutine
def block(state: Record, begin: int, end: int, to: int, cells: int) -> int:
    """Drops the sets that hold all these cells: the breaker's move, or a pair."""
    for at in range(begin, end):
        kept = state.sets[at]
        state.sets[to], state.lines[to] = kept, state.lines[at]
        to += kept & cells != cells
    return to


@subroutine
def survey(state: Record, begin: int, end: int, depth: int) -> int:
    """Fills `common`, and the weights: the sum of 2^-size over a cell's sets. Gives the cells in play."""
    cells = 0
    for cell in range(MOST_CELLS):
        state.weights[depth, cell], state.common[cell] = 0, -1
    for at in range(begin, end):
        rest = whole = state.sets[at]
        cells, weight = cells | whole, 1 << max(20 - count_ones(whole), 0)
        while rest:
            cell, rest = lowest(rest), rest & rest - 1
            state.weights[depth, cell] += weight
            state.common[cell] &= whole
    return cells


@subroutine
def undominated(state: Record, cells: int) -> int:
    """Leaves out a cell if all its sets hold another. Of cells with the same sets, the first stays."""
    rest = cells
    while rest:
        cell, rest = lowest(rest), rest & rest - 1
        others = state.common[cell] ^ 1 << cell
        while others:
            other, others = lowest(others), others & others - 1
            if other < cell or not state.common[other] >> cell & 1:
                cells &= ~(1 << cell)
    return cells


@subroutine
def lost_at_once(state: Record, begin: int, end: int) -> int:
    """The cells of a set of one, or of two pairs that meet, on which a maker who is next wins. Or 0."""
    in_pairs = 0
    for at in range(begin, end):
        cells = state.sets[at]
        if count_ones(cells) == 1:
            return cells
        if count_ones(cells) == 2:
            for earlier in range(begin, at if in_pairs & cells else begin):
                other = state.sets[earlier]
                if count_ones(other) == 2 and count_ones(other | cells) == 3:
                    return other | cells
            in_pairs |= cells
    return 0


# A *pair* is two cells of which the breaker answers either with the other. That blocks each set that holds
# both. In the other sets, both are counted as the maker's.


@subroutine
def simplify(state: Record, begin: int, end: int, depth: int) -> tuple[int, int, int]:
    """Takes the pairs that cost nothing: two cells with the same sets, and a set of two of which one cell is
    in no other. Gives the new end, the paired cells, and `lost_at_once`. Otherwise the survey is fresh."""
    paired = state.pair_count = 0
    before, lost = -1, lost_at_once(state, begin, end)
    while paired != before and not lost:
        rest, before = survey(state, begin, end, depth), paired
        while rest:
            cell, rest = lowest(rest), rest & rest - 1
            others = state.common[cell] & ~(paired | 1 << cell)
            while others and not paired >> cell & 1:
                other, others = lowest(others), others & others - 1
                pair, are_twins = 1 << cell | 1 << other, state.common[other] >> cell & 1
                if are_twins or _has_set(state, begin, end, pair):
                    end, paired = block(state, begin, end, begin, pair), paired | pair
                    _note_pair(state, pair)
                    if not are_twins:
                        end, rest = give(state, begin, end, begin, pair), 0
        lost = lost_at_once(state, begin, end) if paired != before else 0
    return end, paired, lost


@subroutine
def _has_set(state: Record, begin: int, end: int, cells: int) -> bool:
    found = False
    for at in range(begin, end):
        found |= state.sets[at] == cells
    return found


@subroutine
def _note_pair(state: Record, pair: int) -> None:
    state.pairs[state.pair_count] = pair
    state.pair_count += 1


@subroutine
def pairing(state: Record, begin: int, end: int, cells: int, avoid: int) -> tuple[int, int, int]:
    """Looks for a pair in every set, and keeps off the cells to `avoid` where it can.

    Neighbouring sets form a group while they share two cells, and each group is matched with two of those by
    augmenting paths. Where the groups crowd one another, one is split, since its halves share more cells.

    Gives the paired cells, the number of cells that the groups are short of, and the groups before any split.
    """
    groups, count, shared = state.groups, 0, 0
    for at in range(begin, end):
        shared &= state.sets[at]
        if count_ones(shared) < 2:
            shared, groups[count].begin, groups[count].held = state.sets[at], at, 0
            count += 1
        groups[count - 1].shared, groups[count - 1].end = shared, at + 1
    state.group_count, state.free = count, cells
    short = wanted = crowded = 0
    while wanted < 2 * state.group_count:
        state.seen = crowded
        if _gains_a_cell(state, wanted >> 1, avoid):
            wanted += 1
        elif not _split_one(state, wanted >> 1, crowded):
            short, wanted, crowded = short + 1, wanted + 1, state.seen
    for group in range(0 if short else state.group_count):
        _note_pair(state, groups[group].held)
    return cells ^ state.free, short, count


@subroutine
def _gains_a_cell(state: Record, number: int, avoid: int) -> bool:
    """A free one, or one whose holder can do with another."""
    group = state.groups[number]
    free = group.shared & state.free
    if free:
        cell = lowest(free & ~avoid or free)
        state.free ^= 1 << cell
    else:
        rest = group.shared & ~group.held & ~state.seen
        state.seen |= rest
        while rest and not _gains_a_cell(state, state.holder[lowest(rest)], avoid):
            rest &= rest - 1
        if not rest:
            return False
        cell = lowest(rest)
        state.groups[state.holder[cell]].held ^= 1 << cell
    group.held, state.holder[cell] = group.held | 1 << cell, number
    return True


@subroutine
def _split_one(state: Record, stuck: int, crowded: int) -> bool:
    """Of the groups that the failed path met. A split needs two more cells, so it must reach three."""
    state.seen |= state.groups[stuck].held
    best_gain = best = cut = best_first = best_second = 0
    for number in range(stuck + 1):
        group, first = state.groups[number], -1
        if number == stuck or group.held & state.seen & ~crowded:
            for at in range(group.begin + 1, group.end):
                first, second = first & state.sets[at - 1], -1
                for later in range(at, group.end):
                    second &= state.sets[later]
                reached = (first | second) & ~state.seen
                gain = count_ones(reached) + 2 * count_ones(reached & state.free)
                if count_ones(reached) >= 3 and gain > best_gain:
                    best_gain, best, cut, best_first, best_second = gain, number, at, first, second
    if best_gain:
        old, new = state.groups[best], state.groups[state.group_count]
        new.begin, new.end, new.shared, new.held = cut, old.end, best_second, 0
        old.end, old.shared = cut, best_first
        state.group_count += 1
    return best_gain > 0
