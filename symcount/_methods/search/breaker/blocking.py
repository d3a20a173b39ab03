"""Whether the breaker can block a family.

A win comes with a *zone*: the cells that it needs. The winner would still win if the loser had all the
others. So once one move has lost, each move outside the zone of its refutation loses too, and need not be
tried. The zone of the whole is the union of the refutations' zones, with the moves that begin them.

A maker's move on a dominated cell is answered on a cell that dominates it. That blocks all its sets, and
leaves a part of the same family. So it is not tried either, and the answer joins the zone.
"""

from symcount._methods.search.breaker.families import (
    block,
    give,
    pairing,
    simplify,
    survey,
    undominated,
)
from symcount._methods.search.machine import (
    HELD,
    NO,
    OPEN,
    WORK,
    YES,
    ZERO,
    Record,
    busy_sign,
    exchange,
    fact,
    load,
    lowest,
    mixed,
    must_stop,
    prefetch,
    shift_down,
    store,
)
from symcount._runtime.kernels import borrowing, count_ones, subroutine
from symcount._runtime.tasks import Array

_ANSWERS_TRIED = 10  # at a glance, before any is searched
_NODE_COST = 12  # in nodes of negamax


@borrowing
def blocks(state: Record, end: int, makers_turn: int, symmetries: int, avoid: int) -> int:
    """For the family at the foot of the stack: YES, NO, or OPEN if it was stopped."""
    verdict, state.zone = _blocks(state, ZERO, end, ZERO, makers_turn, symmetries, avoid)
    return verdict


@borrowing
def after_answer(state: Record, end: int, cell: int, avoid: int) -> int:
    """Plays the breaker's move, if any, and takes pairs. Gives the end of the family that is left."""
    if cell >= 0:
        end = block(state, ZERO, end, ZERO, 1 << cell)
    end, _, _ = simplify(state, ZERO, end, ZERO)
    _, short, _ = pairing(state, ZERO, end, survey(state, ZERO, end, ZERO), avoid)
    return end if short else 0


@subroutine
def _blocks(
    state: Record, begin: int, end: int, depth: int, makers_turn: int, symmetries: int, avoid: int
) -> tuple[int, int]:
    """The verdict and its zone. `symmetries` has a bit for each that is known to keep the family."""
    began, paired = state.nodes, 0
    if makers_turn:
        verdict, zone, end, paired = _glance(state, begin, end, depth, avoid)
        if verdict != OPEN or must_stop(state):
            return verdict, zone | paired
        cells = survey(state, begin, end, depth)
        open_cells, choices, zone = cells, undominated(state, cells), 0
        symmetries *= paired == 0
    else:
        verdict, zone, choices = _glance_at_answers(state, begin, end, depth, avoid)
        if verdict != OPEN:
            return verdict, zone
        cells = open_cells = choices
    won = NO if makers_turn else YES
    verdict, hashed, put_off = 1 - won, _key(state, begin, end)[3], 0
    while open_cells & choices and verdict != won:
        untried = open_cells & choices
        cell = _heaviest(state, depth, untried & ~put_off or untried)
        sign = busy_sign(state, mixed(hashed, cell))
        is_shared = state.busy and makers_turn
        if is_shared:
            if load(sign) == hashed and not put_off >> cell & 1 and open_cells != cells:
                put_off |= 1 << cell
                continue
            store(sign, hashed)
        if makers_turn:
            top = give(state, begin, end, end, 1 << cell)
        else:
            top = block(state, begin, end, end, 1 << cell)
        fixing, images = _fixing(state, symmetries, cell)
        verdict, needed = _blocks(
            state, end, top, depth + 1, 1 - makers_turn, fixing, untried if makers_turn else avoid
        )
        if is_shared:
            store(sign, 0)
        if verdict == OPEN:
            return OPEN, 0
        if verdict == won:
            zone, state.answer = needed | 1 << cell, cell
        else:
            zone |= needed | (cells if images != 1 << cell else 0)
            open_cells &= needed & ~images
    if makers_turn:
        if verdict == YES:
            zone = _with_dominating_cells(state, begin, end, depth, open_cells, zone)
        _remember(state, begin, end, fact(0, verdict, state.nodes - began), zone)
    return verdict, zone | paired


@subroutine
def _glance(state: Record, begin: int, end: int, depth: int, avoid: int) -> tuple[int, int, int, int]:
    """With the maker next: the verdict and its zone, the simplified family's end, and the paired cells.

    In place of a zone, OPEN comes with a guess at the logarithm of the work. It was fitted on 7x8 with k=5.
    """
    state.nodes += _NODE_COST
    end, paired, lost = simplify(state, begin, end, depth)
    if lost:
        return NO, lost, end, paired
    key = _key(state, begin, end)
    cells = key[0]
    prefetch(_bucket(state, key[3]))
    used, short, groups = pairing(state, begin, end, cells, avoid)
    if not short:
        return YES, used, end, paired
    verdict, zone = _recall(state, key)
    if verdict != OPEN:
        return verdict, zone, end, paired
    squares = heaviest = 0
    for cell in range(64):
        weight = state.weights[depth, cell] >> 14
        squares, heaviest = squares + weight * weight, max(heaviest, weight)
    work = 78 * groups - 40 * state.group_count - 23 * count_ones(cells) + 24 * short
    return OPEN, work + squares // 8 - 7 * heaviest, end, paired


@subroutine
def _glance_at_answers(state: Record, begin: int, end: int, depth: int, avoid: int) -> tuple[int, int, int]:
    """With the breaker next: the verdict, its zone so far, and the moves that are left, weighted anew."""
    cells = survey(state, begin, end, depth)
    choices, zone = undominated(state, cells), 0
    for at in range(begin, end):
        if count_ones(state.sets[at]) <= 1:
            choices, zone = choices & state.sets[at], zone | state.sets[at]
    if begin == end:
        state.answer = -1
        return YES, 0, 0
    unseen = choices
    for _ in range(_ANSWERS_TRIED):
        if not unseen & choices or not choices & choices - 1:
            break
        cell = _heaviest(state, depth, unseen & choices)
        unseen ^= 1 << cell
        verdict, found, _, paired = _glance(
            state, end, block(state, begin, end, end, 1 << cell), depth + 1, avoid
        )
        if verdict == YES:
            state.answer = cell
            return YES, found | paired | 1 << cell, 0
        if verdict == NO:
            zone, choices = zone | found | paired, choices & (found | paired) & ~(1 << cell)
        else:
            state.weights[depth, cell] = (1 << 40) - found
    return OPEN if choices else NO, zone, choices


@subroutine
def _heaviest(state: Record, depth: int, cells: int) -> int:
    best = lowest(cells)
    while cells:
        cell, cells = lowest(cells), cells & cells - 1
        if state.weights[depth, cell] > state.weights[depth, best]:
            best = cell
    return best


@subroutine
def _fixing(state: Record, symmetries: int, cell: int) -> tuple[int, int]:
    """Those that leave the cell in its place, and its images."""
    fixing, images = 0, 1 << cell
    while symmetries:
        symmetry, symmetries = lowest(symmetries), symmetries & symmetries - 1
        fixing |= (state.moved[symmetry, cell] == cell) << symmetry
        images |= 1 << state.moved[symmetry, cell]
    return fixing, images


@subroutine
def _with_dominating_cells(state: Record, begin: int, end: int, depth: int, dominated: int, zone: int) -> int:
    if dominated:
        survey(state, begin, end, depth)
    while dominated:
        cell, dominated = lowest(dominated), dominated & dominated - 1
        others = state.common[cell] ^ 1 << cell
        zone |= 0 if others & zone else others & -others
    return zone


# The table. Each set is its line's cells that are in play, so the lines and the cells are a whole key.
#
#     entry:   lines 64 to 119 | fact: 8 bits      lines 0 to 63      cells      zone
#     bucket:  the most work, then the latest.

BUCKET_WORDS = 8


@subroutine
def _key(state: Record, begin: int, end: int) -> tuple[int, int, int, int]:
    cells = low = high = 0
    for at in range(begin, end):
        line = state.lines[at]
        cells, low, high = (
            cells | state.sets[at],
            low | (line < 64) << (line & 63),
            high | (line >> 6) << (line & 63),
        )
    return cells, low, high, mixed(mixed(mixed(0, cells), low), high)


@subroutine
def _bucket(state: Record, hashed: int) -> int:
    return state.table + 8 * BUCKET_WORDS * shift_down(hashed, state.shift)


@subroutine
def _recall(state: Record, key: tuple[int, int, int, int]) -> tuple[int, int]:
    cells, low, high, hashed = key
    bucket, verdict, zone = _bucket(state, hashed), OPEN, 0
    first = exchange(bucket, HELD)
    if first != HELD:
        for entry, word in ((bucket, first), (bucket + 32, load(bucket + 32))):
            if shift_down(word, 8) == high and load(entry + 8) == low and load(entry + 16) == cells:
                verdict, zone = word >> 4 & 1, load(entry + 24)
        store(bucket, first)
    return verdict, zone


@subroutine
def _remember(state: Record, begin: int, end: int, known: int, zone: int) -> None:
    cells, low, high, hashed = _key(state, begin, end)
    entry = bucket = _bucket(state, hashed)
    first, word = exchange(bucket, HELD), high << 8 | known
    if first == HELD:
        return
    if word & WORK >= first & WORK:
        for offset in range(8, 32, 8):
            store(bucket + 32 + offset, load(bucket + offset))
        first, word = word, first
    else:
        entry += 32
    store(bucket + 32, word)
    store(entry + 8, low)
    store(entry + 16, cells)
    store(entry + 24, zone)
    store(bucket, first)


@borrowing
def refile(old: Array, new: Array, shift: int) -> None:
    for bucket in range(len(old)):
        for slot in (0, 4):
            word = old[bucket, slot]
            if word:
                hashed = mixed(
                    mixed(mixed(0, old[bucket, slot + 2]), old[bucket, slot + 1]), shift_down(word, 8)
                )
                home = shift_down(hashed, shift)
                free = 4 if new[home, 0] else 0
                for offset in range(4):
                    new[home, free + offset] = old[bucket, slot + offset]
