"""The nodes of a proof for Connect Four, which has too many for the general way of building one."""

from symcount._errors import self_check
from symcount._methods.search.four import Four, own_and_other
from symcount._methods.search.four.bitboards import has_line, held_by_replies, odd_columns, playable, threats
from symcount._methods.search.four.negamax import best_child, rank_of, reaches, settle
from symcount._methods.search.four.table import recall, remember
from symcount._methods.search.four.wide import count_cells, widened
from symcount._methods.search.machine import NO, OPEN, WORK, YES, ZERO, Record, implied
from symcount._methods.search.searcher import Rounds
from symcount._proofs.file import ProofText, Step
from symcount._rules.start import Start
from symcount._runtime.kernels import borrowing, subroutine

# An outline is a number of cells, and then their bits' places: each reply with its answer. With the number
# negative, it has the paired cells of a position that is held by replies on top, after a spare entry.
_NO_LINE_IS_LEFT, _GAME_OVER, _NO_ANSWER = 0, 128, -1


class Columns:
    def __init__(self, four: Four, rounds: Rounds, text: ProofText, goal: int) -> None:
        self._four, self._rounds, self._text, self._target = four, rounds, text, 1 - goal
        rows, columns = four.start.rules.shape
        spots = [divmod(place, rows + 1) for place in range(columns * (rows + 1))]
        self._cells = [(rows - 1 - height) * columns + column for column, height in spots]
        self._mirrored = [1 << (columns - 1 - column) * (rows + 1) + height for column, height in spots]
        self._mirror = tuple(cell + columns - 1 - 2 * (cell % columns) for cell in range(rows * columns))
        self._written: dict[int, int] = {}  # by least image: 2 * node, and 1 more if it is the other image

    def step_of(self, position: Start) -> Step:
        """With the opponent next."""
        own, other = own_and_other(position)
        images = (
            sum(bit for place, bit in enumerate(self._mirrored) if marks >> place & 1)
            for marks in (own, other)
        )
        return [[], *self._node(own, other, *images)]

    def _node(self, own: int, other: int, own_image: int, other_image: int) -> list[int]:
        key, image = own + (own | other), own_image + (own_image | other_image)
        is_turned, key = image < key, min(key, image)
        if (found := self._written.get(key)) is None:
            found = self._written[key] = 2 * self._write(own, other, own_image, other_image) + is_turned
        return [found >> 1] if found & 1 == is_turned else [found >> 1, *self._text.number_for(self._mirror)]

    def _write(self, own: int, other: int, own_image: int, other_image: int) -> int:
        verdict, state = self._rounds.finish(self._four, ((own, other), self._target, outline))
        self_check(verdict == YES, "each reply has an answer")
        count, *places = state["outline"].tolist()
        cells, mirrored, steps = self._cells, self._mirrored, list[Step]()
        if count == _NO_LINE_IS_LEFT:
            return self._text.add("potential")
        if count < 0:
            return self._text.add(
                "on_top", [[cells[places[i]], cells[places[i + 1]]] for i in range(0, -count - 1, 2)]
            )
        for reply, answer in zip(places[0:count:2], places[1:count:2], strict=True):
            if answer == _NO_ANSWER:
                steps.append([[cells[reply]]])
            elif answer >= _GAME_OVER:
                steps.append([[cells[reply], cells[answer - _GAME_OVER]]])
            else:
                boards = own | 1 << reply, other | 1 << answer
                onward = self._node(*boards, own_image | mirrored[reply], other_image | mirrored[answer])
                steps.append([[cells[reply], cells[answer]], *onward])
        return self._text.add("replies", *steps)


@borrowing
def outline(given: Record, target: int) -> int:
    """Of a position whose mover cannot reach the target, which is 0 or 1. YES, or OPEN if it was stopped."""
    state = widened(given)
    own, other, found, count = state.own, state.other, state.outline, 0
    empty = state.board ^ own ^ other
    other_threats, cells = threats(other, empty, state.rows), playable(state, own | other)
    if target and not has_line(empty | own, state.rows):
        found[0] = _NO_LINE_IS_LEFT
        return YES
    is_held = held_by_replies(state, own, other, other_threats, not target)
    if is_held:
        _, cells = odd_columns(state, own | other, other_threats)
    while cells:
        cell, cells = cells & -cells, cells & cells - 1
        found[count + 1], count = count_cells(cell - 1), count + 1
        if not is_held:
            verdict, found[count + 1] = _answer(state, other, own | cell, 1 - target)
            count += 1
            if verdict != YES:
                return verdict
    found[0] = -count - 1 if is_held else count
    return YES


@subroutine
def _answer(state: Record, own: int, other: int, target: int) -> tuple[int, int]:
    """The move that promises the smallest proof: one that needs no search, then one that leads into the proof
    as it stands, which the table marks by the greatest work, then the one that took least."""
    empty, node, end = state.board ^ own ^ other, state.stack[0], 1
    node.own, node.other, moves = own, other, playable(state, own | other)
    node.own_threats, node.other_threats = threats(own, empty, state.rows), threats(other, empty, state.rows)
    last = moves & node.own_threats or (moves if count_cells(empty) == 1 else moves ^ moves)
    if last:
        return YES, _GAME_OVER + count_cells((last & -last) - 1)
    if not empty:
        return YES, _NO_ANSWER
    moves = (moves & node.other_threats or moves) & ~(node.other_threats >> 1)
    places, best, least = 0, 0, WORK
    while moves:
        move, moves = moves & -moves, moves & moves - 1
        child, made = state.stack[end], threats(own | move, empty ^ move, state.rows)
        reply = settle(state, child, other, own | move, node.other_threats & ~move, made, 1 - target)
        if reply == NO:
            return YES, count_cells(move - 1)
        if reply == OPEN:
            child.rank, known = (
                rank_of(state, node, move, made) << 8 | count_cells(move - 1),
                recall(state, child),
            )
            if implied(known, child.target) == NO ^ child.turned and (known & WORK) % WORK < least:
                best, least = end, (known & WORK) % WORK
            places, end = places | 1 << end - 1, end + 1
    while places and not best:
        place = best_child(state, ZERO + 1, end, places)
        child, places = state.stack[place], places ^ 1 << place - 1
        reply = implied(recall(state, child), child.target)
        if reply == OPEN:
            reply = reaches(state, place, end)
        if reply == OPEN:
            return OPEN, 0
        best = place if reply == NO ^ child.turned else 0
    if not best:
        return NO, 0
    child = state.stack[best]
    remember(state, child, child.target << 5 | (NO ^ child.turned) << 4 | WORK)
    return YES, child.rank & 255
