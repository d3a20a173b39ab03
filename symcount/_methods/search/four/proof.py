"""Writes the nodes of a proof for Connect Four, which has too many for the general way of building one.

A node is a position with the opponent next. A kernel makes its *outline*, which says why the opponent fails
there, and Python writes that down and goes on to the positions that it names. A *bit* here is the index of a
cell in a bitboard.
"""

from symcount._errors import self_check
from symcount._methods.search.control import FULL_EFFORT, NO, UNKNOWN, YES, ZERO, Record
from symcount._methods.search.four import Four, own_and_other
from symcount._methods.search.four.bitboards import has_line, playable, threats
from symcount._methods.search.four.follow_up import held_by_follow_up, odd_columns
from symcount._methods.search.four.negamax import best_child, priority_of, reaches, settle
from symcount._methods.search.four.table import look_up, remember
from symcount._methods.search.four.wide import count_cells, widened
from symcount._methods.search.rounds import Rounds
from symcount._methods.search.table import MOST_WORK, WORK_MASK, make_bound, verdict_from
from symcount._proofs.file import ProofText, Step
from symcount._rules.start import Start
from symcount._runtime.kernels import borrowing, subroutine

# The kinds of outline. Each comes with a list of bits, which are read two at a time.
_NO_LINE_IS_LEFT = 0  # the list is empty
_FOLLOW_UP = 1  # the playable cells of each pair of odd columns
_REPLIES = 2  # each move of the opponent's, and its answer

_NO_ANSWER = -1  # the opponent's move has filled the board
_ENDS_THE_GAME = 128  # is added to the bit of such an answer


class FourProof:
    """For one player's strategy. The `goal` is 1 if that must win, and 0 if it must draw."""

    def __init__(self, four: Four, rounds: Rounds, text: ProofText, goal: int) -> None:
        self._four = four
        self._rounds = rounds
        self._text = text
        self._opponents_target = 1 - goal
        rows, columns = four.start.rules.shape
        spots = [divmod(bit, rows + 1) for bit in range(columns * (rows + 1))]
        self._cell_of_bit = [(rows - 1 - height) * columns + column for column, height in spots]
        self._mirror_of_bit = [
            1 << ((columns - 1 - column) * (rows + 1) + height) for column, height in spots
        ]
        self._mirror = tuple(cell + columns - 1 - 2 * (cell % columns) for cell in range(rows * columns))
        # By least image: twice the node's number, plus 1 if the node was written for the other image. There
        # are millions, so one int stands for both.
        self._written: dict[int, int] = {}

    def step_of(self, position: Start) -> Step:
        """With the opponent next."""
        own, other = own_and_other(position)
        return [[], *self._node(own, other, self._mirrored(own), self._mirrored(other))]

    def _mirrored(self, marks: int) -> int:
        return sum(image for bit, image in enumerate(self._mirror_of_bit) if marks >> bit & 1)

    def _node(self, own: int, other: int, own_mirrored: int, other_mirrored: int) -> list[int]:
        """The end of a step: the position's node, and the mirror if that was written for its image."""
        # A column of height h adds 2^h - 1 to its own marks, which are less than 2^h. So the sum gives both
        # the height and the marks, and no two positions have the same code.
        code = own + (own | other)
        mirrored_code = own_mirrored + (own_mirrored | other_mirrored)
        is_mirrored = mirrored_code < code
        least = min(code, mirrored_code)
        if least not in self._written:
            self._written[least] = 2 * self._write(own, other, own_mirrored, other_mirrored) + is_mirrored
        node, was_mirrored = divmod(self._written[least], 2)
        return [node] if was_mirrored == is_mirrored else [node, *self._text.number_for(self._mirror)]

    def _write(self, own: int, other: int, own_mirrored: int, other_mirrored: int) -> int:
        arguments = (own, other), self._opponents_target, FULL_EFFORT, outline
        verdict, state = self._rounds.finish(self._four, arguments)
        self_check(verdict == YES, "each reply has an answer")
        kind = int(state["outline_kind"])
        bits = state["outline"][: state["outline_size"]].tolist()
        pairs = zip(bits[::2], bits[1::2], strict=True)
        cells = self._cell_of_bit
        if kind == _NO_LINE_IS_LEFT:
            return self._text.add("potential")
        if kind == _FOLLOW_UP:
            return self._text.add("on_top", [[cells[first], cells[second]] for first, second in pairs])
        steps: list[Step] = []
        for reply, answer in pairs:
            if answer == _NO_ANSWER:
                steps.append([[cells[reply]]])
            elif answer >= _ENDS_THE_GAME:
                steps.append([[cells[reply], cells[answer - _ENDS_THE_GAME]]])
            else:
                onward = self._node(
                    own | 1 << reply,
                    other | 1 << answer,
                    own_mirrored | self._mirror_of_bit[reply],
                    other_mirrored | self._mirror_of_bit[answer],
                )
                steps.append([[cells[reply], cells[answer]], *onward])
        return self._text.add("replies", *steps)


@borrowing
def outline(given: Record, target: int) -> int:
    """Outlines a position whose mover cannot reach the target, which is 0 or 1.

    Returns YES, or UNKNOWN if it was stopped. NO would mean that some move has no answer.
    """
    state = widened(given)
    own, other = state.own, state.other
    empty = state.board ^ own ^ other
    other_threats = threats(other, empty, state.rows)
    state.outline_size = 0
    if target and not has_line(empty | own, state.rows):
        state.outline_kind = _NO_LINE_IS_LEFT
        return YES
    if held_by_follow_up(state, own, other, other_threats, not target):
        state.outline_kind = _FOLLOW_UP
        _, cells = odd_columns(state, own | other, other_threats)
    else:
        state.outline_kind = _REPLIES
        cells = playable(state, own | other)
    while cells:
        cell = cells & -cells
        cells ^= cell
        state.outline[state.outline_size] = _bit_of(cell)
        state.outline_size += 1
        if state.outline_kind == _REPLIES:
            verdict, answer = _answer(state, other, own | cell, 1 - target)
            if verdict != YES:
                return verdict
            state.outline[state.outline_size] = answer
            state.outline_size += 1
    return YES


@subroutine
def _bit_of(cell: int) -> int:
    return count_cells(cell - 1)


@subroutine
def _answer(state: Record, own: int, other: int, target: int) -> tuple[int, int]:
    """Returns a verdict, and the move that reaches the target and promises the smallest proof.

    Best is a move that needs no search. Next is one that leads to a position which is in the proof already;
    such a position is marked in the table by MOST_WORK. Next is the one whose proof took the least work.
    """
    empty = state.board ^ own ^ other
    if not empty:
        return YES, _NO_ANSWER
    node = state.stack[0]
    node.own, node.other = own, other
    node.own_threats, node.other_threats = threats(own, empty, state.rows), threats(other, empty, state.rows)
    moves = playable(state, own | other)
    last_moves = moves if count_cells(empty) == 1 else moves & node.own_threats
    if last_moves:
        return YES, _ENDS_THE_GAME + _bit_of(last_moves & -last_moves)
    if moves & node.other_threats:
        moves &= node.other_threats
    moves &= ~(node.other_threats >> 1)

    # Stack the children from place 1, and look them up. A child's move goes in its priority's low byte.
    end = 1
    best = 0  # the place of the best child that is known to succeed, or 0
    least_work = MOST_WORK
    while moves:
        move = moves & -moves
        moves ^= move
        child = state.stack[end]
        new_threats = threats(own | move, empty ^ move, state.rows)
        reply = settle(state, child, other, own | move, node.other_threats & ~move, new_threats, 1 - target)
        if reply == NO:
            return YES, _bit_of(move)
        if reply == UNKNOWN:
            child.priority = priority_of(state, node, move, new_threats) << 8 | _bit_of(move)
            bound = look_up(state, child)
            work = 0 if bound & WORK_MASK == MOST_WORK else bound & WORK_MASK
            if verdict_from(bound, child.target) == NO ^ child.flipped and work < least_work:
                best, least_work = end, work
            end += 1

    # If the table has forgotten them all, search.
    untried = (1 << (end - 1)) - 1
    while untried and not best:
        place = best_child(state, ZERO + 1, end, untried)
        untried ^= 1 << (place - 1)
        child = state.stack[place]
        reply = verdict_from(look_up(state, child), child.target)
        if reply == UNKNOWN:
            reply = reaches(state, place, end)
        if reply == UNKNOWN:
            return UNKNOWN, 0
        if reply == NO ^ child.flipped:
            best = place
    if not best:
        return NO, 0
    child = state.stack[best]
    remember(state, child, make_bound(child.target, NO ^ child.flipped, MOST_WORK))
    return YES, child.priority & 255
