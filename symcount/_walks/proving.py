"""Builds a proof from any `Solver`.

A strategy has one move wherever its player is next, and every reply wherever the opponent is. Positions that
are images of each other share one node.

A *node* is a position at which the opponent is next. A *step* leads to one, and is a list: the moves on the
way, then the node's number, then the number of the symmetry that carries the board to the node's own. The
symmetry is left out if it is the identity, and the node too if the moves end the game. docs/formats.md has
the details.
"""

from collections.abc import Generator
from typing import Any

from symcount._contract.solver import Solver
from symcount._errors import TooLargeError
from symcount._proofs import potential_applies
from symcount._proofs.file import ProofText, Step, number_of
from symcount._rules.rules import NO_LINE
from symcount._rules.start import Move, Start
from symcount._rules.symmetry import compose
from symcount._rules.text import OPPONENT
from symcount._runtime.job import Job
from symcount._views.wording import LATER_START, higher, try_one_of

_BYTES_TO_FIND_A_NODE = 200  # beside its board


def too_large(nodes: int) -> TooLargeError:
    """The refusal of a proof that has outgrown the memory at this many nodes."""
    cause = f"the proof does not fit in memory: it has over {nodes:,} nodes"
    return TooLargeError(cause, try_one_of(higher("memory_limit"), LATER_START))


def proof_by(solver: Solver, start: Start, job: Job) -> ProofText:
    def check(text: ProofText) -> None:
        job.report("writing the proof", len(text), None)
        index_bytes = len(text) * (_BYTES_TO_FIND_A_NODE + 2 * len(start.marks))
        if not job.has_room_for(solver.size + text.size + index_bytes):
            raise too_large(len(text))

    sign = solver.sign(start)
    job.gains_by_a_checkpoint = False  # each run writes the proof from its first node
    text = ProofText(start, start.value_of(sign), check)
    players = "XO" if text.value == "Draw" else text.value
    for player in players:
        text.strategies[player] = _Strategy(solver, text, player, abs(sign), job).step(start)
    text.check = None
    return text


class _Strategy:
    """Writes one player's strategy. `goal` is 1 for a win and 0 for a draw."""

    def __init__(self, solver: Solver, text: ProofText, player: str, goal: int, job: Job) -> None:
        self._solver = solver
        self._text = text
        self._player = player
        self._goal = goal
        self._job = job
        self._group = text.start.rules.group
        # By least image: the board that was met first. With it stands the move, if the player is next, and
        # otherwise the end of a step: the node, and perhaps a symmetry.
        self._known: dict[str, tuple[str, Any]] = {}

    def step(self, start: Start) -> Step:
        """A game can be longer than Python's stack is deep, so the recursion is kept in a list."""
        stack: list[Generator[tuple[Start, list[int]], Any, Step]] = [self._step(start, [])]
        result = None
        while stack:
            try:
                stack.append(self._step(*stack[-1].send(result)))
                result = None
            except StopIteration as done:
                result = done.value
                stack.pop()
        return list(result or ())

    def _step(self, position: Start, moves: list[int]) -> Generator[tuple[Start, list[int]], Step, Step]:
        """The step from a position that these `moves` led to. It yields each position whose step it needs."""
        self._job.check_time()
        while position.moves and position.turn == self._player:
            if found := self._solver.shortcut(position, self._player, self._goal, self._text):
                more_moves, *destination = found
                return [moves + more_moves, *destination]
            move = self._move(position)
            moves = [*moves, number_of(position, move)]
            position = position.after(move)
        if not position.moves:
            return [moves]
        if (key := self._group.least_image(position.marks)) not in self._known:
            if self._opponent_cannot_win(position):
                onward = [self._text.add("potential")]
            elif found := self._solver.shortcut(position, self._player, self._goal, self._text):
                onward = found[1:]
            else:
                steps = []
                for reply in position.moves:
                    steps.append((yield position.after(reply), [number_of(position, reply)]))
                onward = [self._text.add("replies", *steps)]
            self._known[key] = position.marks, onward
        first, (node, *onward_symmetry) = self._known[key]
        symmetry = self._carrying(position.marks, first)
        if onward_symmetry:
            symmetry = compose(symmetry, self._text.symmetries[onward_symmetry[0]])
        return [moves, node, *self._text.number_for(symmetry)]

    def _move(self, position: Start) -> Move:
        if (key := self._group.least_image(position.marks)) not in self._known:
            self._known[key] = position.marks, self._solver.move(position, self._goal)
        first, move = self._known[key]
        cell, mark = position.cell_and_mark(move)
        return position.move(self._carrying(first, position.marks)[cell], mark)

    def _carrying(self, source: str, target: str) -> tuple[int, ...]:
        return tuple(range(len(source))) if source == target else next(self._group.carrying(source, target))

    def _opponent_cannot_win(self, position: Start) -> bool:
        """Whether the player is content with a full board, and can see to it that no line spoils that."""
        rules = position.rules
        opponent = OPPONENT[self._player]
        empty = len(position.empty)
        if position.outcome(empty, NO_LINE) not in (self._player, self._text.value):
            return False
        if potential_applies(rules):  # the sum of 2^-(cells lacking) over the lines must be under 1/2
            potential = sum(1 << empty - len(cells) for cells in position.open_lines(opponent))
            return 2 * potential < 1 << empty
        # Otherwise the player is safe only if no line is left whose completion could make the player lose.
        if rules.losing or rules.pieces != "own":
            harmful = "XO"
        else:
            harmful = self._player if rules.misere else opponent
        return not any(position.live_lines(mark) for mark in harmful)
