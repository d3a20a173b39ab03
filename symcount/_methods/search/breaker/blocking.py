"""Whether the breaker can block every set of a hypergraph. YES means that it can, whoever is next.

Each verdict comes with a *relevance zone*: the cells that the winner needs. The winner would still win if the
loser had all the other cells. So once one move has lost, every move outside the zone of its refutation loses
too, and need not be tried. The zone of a position is the winning move with its zone or, if every move loses,
the union of the refutations' zones.

A maker's move on a dominated cell is answered on a cell that dominates it. That blocks all the first cell's
sets, and leaves a part of the same hypergraph. So such a move is not tried either, and its answer joins the
zone.
"""

from symcount._methods.search.breaker.hypergraph import (
    MOST_CELLS,
    block,
    give_to_maker,
    simplify,
    survey_cells,
    undominated,
)
from symcount._methods.search.breaker.pairing import find_pairing
from symcount._methods.search.breaker.table import key_of, look_up, remember, start_fetching
from symcount._methods.search.control import NO, UNKNOWN, YES, ZERO, Record, busy_slot, must_stop
from symcount._methods.search.intrinsics import add_to_hash, load, store
from symcount._methods.search.table import make_bound, work_of
from symcount._runtime.kernels import borrowing, count_ones, lowest_bit, subroutine

_ANSWERS_EVALUATED = 10  # with no search, before any answer is searched
_NODES_PER_EVALUATION = 12  # an evaluation takes as long as so many nodes of negamax
_ABOVE_ANY_WEIGHT = 1 << 40


@borrowing
def can_block(state: Record, end: int, makers_turn: int, symmetries: int, avoid: int) -> int:
    """For the hypergraph at the bottom of the stack. Returns YES, NO, or UNKNOWN if it was stopped."""
    verdict, state.zone = _search(state, ZERO, end, ZERO, makers_turn, symmetries, avoid)
    return verdict


@borrowing
def answer_and_pair(state: Record, end: int, cell: int, avoid: int) -> int:
    """Plays the breaker's move, unless that is -1, and takes out pairs as the search would.

    It works in place at the bottom of the stack, and returns the end of the hypergraph that is left.
    """
    if cell >= 0:
        end = block(state, ZERO, end, ZERO, 1 << cell)
    end, _, _ = simplify(state, ZERO, end, ZERO)
    _, shortfall, _ = find_pairing(state, ZERO, end, survey_cells(state, ZERO, end, ZERO), avoid)
    return end if shortfall else 0


@subroutine
def _search(
    state: Record, begin: int, end: int, depth: int, makers_turn: int, symmetries: int, avoid: int
) -> tuple[int, int]:
    """Returns the verdict and its zone.

    `symmetries` has a bit for each that is known to leave the hypergraph as it is. `avoid` has the moves that
    the maker has yet to try on its previous turn. The zone keeps off them where it can, since a move outside
    the zone need not be tried.
    """
    nodes_before = state.nodes
    paired = 0
    if makers_turn:
        verdict, zone, end, paired = _evaluate(state, begin, end, depth, avoid)
        if verdict != UNKNOWN or must_stop(state):
            return verdict, zone | paired
        cells = survey_cells(state, begin, end, depth)
        candidates = undominated(state, cells)
        zone = 0
        if paired:  # the pairs may have broken the symmetry
            symmetries = ZERO
    else:
        verdict, zone, candidates = _evaluate_answers(state, begin, end, depth, avoid)
        if verdict != UNKNOWN:
            return verdict, zone
        cells = candidates

    mover_wins = NO if makers_turn else YES  # the verdict in that case
    verdict = 1 - mover_wins
    key = key_of(state, begin, end)
    _, _, _, hashed = key
    is_parallel = state.busy_slots != 0 and makers_turn != 0
    unrefuted = cells  # the moves that no zone has ruled out yet. Only the `candidates` among them are tried
    deferred = 0
    while unrefuted & candidates and verdict != mover_wins:
        untried = unrefuted & candidates
        cell = _heaviest(state, depth, (untried & ~deferred) or untried)
        slot = busy_slot(state, add_to_hash(hashed, cell))
        if is_parallel:
            can_wait = unrefuted != cells and not (deferred >> cell) & 1  # the first move is never deferred
            if can_wait and load(slot) == hashed:
                deferred |= 1 << cell
                continue
            store(slot, hashed)
        if makers_turn:
            top = give_to_maker(state, begin, end, end, 1 << cell)
        else:
            top = block(state, begin, end, end, 1 << cell)
        stabilizer, orbit = _stabilizer_and_orbit(state, symmetries, cell)
        verdict, childs_zone = _search(
            state, end, top, depth + 1, 1 - makers_turn, stabilizer, untried if makers_turn else avoid
        )
        if is_parallel:
            store(slot, 0)
        if verdict == UNKNOWN:
            return UNKNOWN, 0
        if verdict == mover_wins:
            zone = childs_zone | 1 << cell
            state.answer = cell
        else:
            zone |= childs_zone
            if orbit != 1 << cell:  # the move's images are refuted by images of that zone, wherever those lie
                zone |= cells
            unrefuted &= childs_zone & ~orbit

    if makers_turn:
        if verdict == YES:
            zone = _with_dominating_cells(state, begin, end, depth, unrefuted, zone)
        remember(state, key, make_bound(ZERO, verdict, work_of(state.nodes - nodes_before)), zone)
    return verdict, zone | paired


@subroutine
def _evaluate(state: Record, begin: int, end: int, depth: int, avoid: int) -> tuple[int, int, int, int]:
    """With the maker next, simplifies the hypergraph and tries to settle it with no search.

    Returns the verdict, its zone, the new end, and the cells that `simplify` paired. With UNKNOWN, a guess at
    the logarithm of the work to come takes the place of the zone.
    """
    state.nodes += _NODES_PER_EVALUATION
    end, paired, quick_win = simplify(state, begin, end, depth)
    if quick_win:
        return NO, quick_win, end, paired
    key = key_of(state, begin, end)
    cells, _, _, hashed = key
    start_fetching(state, hashed)
    matched, shortfall, groups_before_splits = find_pairing(state, begin, end, cells, avoid)
    if not shortfall:
        return YES, matched, end, paired
    verdict, zone = look_up(state, key)
    if verdict != UNKNOWN:
        return verdict, zone, end, paired

    # The coefficients were fitted on 7x8 with k = 5.
    squares = heaviest = 0
    for cell in range(MOST_CELLS):
        weight = state.weights[depth, cell] >> 14
        squares += weight * weight
        heaviest = max(heaviest, weight)
    work = 78 * groups_before_splits - 40 * state.group_count - 23 * count_ones(cells) + 24 * shortfall
    return UNKNOWN, work + squares // 8 - 7 * heaviest, end, paired


@subroutine
def _evaluate_answers(state: Record, begin: int, end: int, depth: int, avoid: int) -> tuple[int, int, int]:
    """With the breaker next, evaluates its heaviest few moves, and reweighs them to put the easiest first.

    Returns the verdict, its zone so far, and the moves that are still worth a search.
    """
    if begin == end:
        state.answer = -1
        return YES, 0, 0
    candidates = undominated(state, survey_cells(state, begin, end, depth))
    zone = 0
    for at in range(begin, end):
        if count_ones(state.sets[at]) <= 1:  # it must be blocked now, or is complete already
            candidates &= state.sets[at]
            zone |= state.sets[at]
    unseen = candidates
    for _ in range(_ANSWERS_EVALUATED):
        has_a_choice = candidates & (candidates - 1)
        if not (has_a_choice and unseen & candidates):
            break
        cell = _heaviest(state, depth, unseen & candidates)
        unseen ^= 1 << cell
        top = block(state, begin, end, end, 1 << cell)
        verdict, zone_or_work, _, paired = _evaluate(state, end, top, depth + 1, avoid)
        if verdict == UNKNOWN:
            state.weights[depth, cell] = _ABOVE_ANY_WEIGHT - zone_or_work
            continue
        childs_zone = zone_or_work | paired
        if verdict == YES:
            state.answer = cell
            return YES, childs_zone | 1 << cell, 0
        zone |= childs_zone
        candidates &= childs_zone & ~(1 << cell)
    return (UNKNOWN if candidates else NO), zone, candidates


@subroutine
def _heaviest(state: Record, depth: int, cells: int) -> int:
    best = lowest_bit(cells)
    while cells:
        cell = lowest_bit(cells)
        cells &= cells - 1
        if state.weights[depth, cell] > state.weights[depth, best]:
            best = cell
    return best


@subroutine
def _stabilizer_and_orbit(state: Record, symmetries: int, cell: int) -> tuple[int, int]:
    """The symmetries that leave the cell in its place, and the cell's images."""
    stabilizer = 0
    orbit = 1 << cell
    while symmetries:
        symmetry = lowest_bit(symmetries)
        symmetries &= symmetries - 1
        image = state.cell_images[symmetry, cell]
        orbit |= 1 << image
        if image == cell:
            stabilizer |= 1 << symmetry
    return stabilizer, orbit


@subroutine
def _with_dominating_cells(state: Record, begin: int, end: int, depth: int, dominated: int, zone: int) -> int:
    """The zone, with an answer to each move of the maker's that was left out as dominated."""
    if dominated:
        survey_cells(state, begin, end, depth)
    while dominated:
        cell = lowest_bit(dominated)
        dominated &= dominated - 1
        answers = state.common[cell] ^ 1 << cell
        if not answers & zone:
            zone |= answers & -answers
    return zone
