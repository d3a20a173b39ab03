"""Looks for a pairing strategy: disjoint pairs of cells, with a pair inside every set. It may miss one.

Sets that are neighbours on the stack form a *group* as long as they all share two cells, so that one pair
serves them all. Bipartite matching, by augmenting paths, then gives each group two of its shared cells. Where
groups compete for too few cells, one is split in two, since each half shares more cells than the whole.
"""

from symcount._methods.search.breaker.hypergraph import note_pair
from symcount._methods.search.control import Record
from symcount._runtime.kernels import count_ones, lowest_bit, subroutine


@subroutine
def find_pairing(state: Record, begin: int, end: int, cells: int, avoid: int) -> tuple[int, int, int]:
    """`cells` is the union of the sets. It keeps off those in `avoid` where it can.

    Returns the matched cells, the *shortfall*, and the number of groups before any split. The shortfall is
    the number of cells that the groups still need. If it is 0, there is a pairing, and it is in
    `state.pairs`.
    """
    groups = state.groups
    count = shared = 0
    for at in range(begin, end):
        shared &= state.sets[at]
        if count_ones(shared) < 2:
            shared = state.sets[at]
            groups[count].begin = at
            groups[count].matched = 0
            count += 1
        groups[count - 1].shared = shared
        groups[count - 1].end = at + 1
    state.group_count = count
    state.unmatched = cells

    shortfall = 0
    exhausted = 0  # the cells from which no augmenting path is left
    turn = 0  # each group has two turns to be given a cell
    while turn < 2 * state.group_count:
        state.visited = exhausted
        if _augment(state, turn >> 1, avoid):
            turn += 1
        elif not _split_a_group(state, turn >> 1, exhausted):
            shortfall += 1
            turn += 1
            exhausted = state.visited
    if not shortfall:
        for number in range(state.group_count):
            note_pair(state, groups[number].matched)
    return cells ^ state.unmatched, shortfall, count


@subroutine
def _augment(state: Record, number: int, avoid: int) -> bool:
    """Gives the group one more cell: an unmatched one, or one whose group can be given another instead."""
    group = state.groups[number]
    free = group.shared & state.unmatched
    if free:
        cell = lowest_bit((free & ~avoid) or free)
        state.unmatched ^= 1 << cell
    else:
        taken = group.shared & ~group.matched & ~state.visited
        state.visited |= taken
        while taken and not _augment(state, state.group_of[lowest_bit(taken)], avoid):
            taken &= taken - 1
        if not taken:
            return False
        cell = lowest_bit(taken)
        state.groups[state.group_of[cell]].matched ^= 1 << cell
    group.matched |= 1 << cell
    state.group_of[cell] = number
    return True


@subroutine
def _split_a_group(state: Record, stuck: int, exhausted: int) -> bool:
    """Splits the group that is `stuck`, or one that its failed search visited, if that can help.

    The new group will need two cells of its own, so a split must bring at least three new cells within reach.
    """
    state.visited |= state.groups[stuck].matched
    best_gain = best_group = best_cut = best_before = best_after = 0
    for number in range(stuck + 1):
        group = state.groups[number]
        if number == stuck or group.matched & state.visited & ~exhausted:
            shared_before = -1
            for cut in range(group.begin + 1, group.end):
                shared_before &= state.sets[cut - 1]
                shared_after = -1
                for later in range(cut, group.end):
                    shared_after &= state.sets[later]
                new_cells = (shared_before | shared_after) & ~state.visited
                gain = count_ones(new_cells) + 2 * count_ones(new_cells & state.unmatched)
                if count_ones(new_cells) >= 3 and gain > best_gain:
                    best_gain, best_group, best_cut = gain, number, cut
                    best_before, best_after = shared_before, shared_after
    if not best_gain:
        return False
    old, new = state.groups[best_group], state.groups[state.group_count]
    new.begin, new.end = best_cut, old.end
    new.shared = best_after
    new.matched = 0
    old.end = best_cut
    old.shared = best_before
    state.group_count += 1
    return True
