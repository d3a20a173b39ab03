"""Each question, from answers to "can the player who is next reach this score?"."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from symcount._contract.requests import SOLUTION, Answer, Request, solver_question_of
from symcount._contract.solver import Solved, Solver
from symcount._errors import TooLargeError, self_check
from symcount._methods.search import MOST_CELLS_UNLIMITED
from symcount._methods.search.four import Four
from symcount._methods.search.four.bitboards import word_bits
from symcount._methods.search.prover import Negamax, Prover
from symcount._methods.search.searcher import GaveUpError
from symcount._methods.search.shortcuts import Shortcuts
from symcount._proofs.file import ProofText, Step
from symcount._rules.rules import NO_LINE
from symcount._rules.start import Move, Start
from symcount._runtime.job import Job
from symcount._runtime.resources import OutOfTimeError
from symcount._views.wording import accepts, argument, higher, try_one_of, value_only
from symcount._walks.proving import proof_by

_SECONDS_ON_A_LARGE_BOARD, _SECONDS_UNASKED = 10, 3
_TABLES_BESIDE_A_PROOF = 0.7  # of the memory


def value(request: Request[int], job: Job) -> int:
    with _solving(request, job) as solver:
        return solver.sign(request.start)


def solution(request: Request[Solved], job: Job) -> Solved:
    with _solving(request, job) as solver:
        sign = solver.value(request.start)
        solver.known = request.start.value_of(solver.score_sign(request.start, sign))
        return solver.solved(request.start, sign)


def inquiry(request: Request[Answer], job: Job) -> Answer:
    with _solving(request, job) as solver:
        return solver_question_of(request).use(solver)


def proof(request: Request[ProofText], job: Job) -> ProofText:
    with _solving(request, job) as solver:
        solver.keep_proofs()
        solver.known = request.start.value_of(solver.sign(request.start))
        return proof_by(solver, request.start, job)


class _Solver(Solver):
    """To the kernels, a full board with no line scores 0. That it may be a maker's loss is put right here."""

    def __init__(self, prover: Prover) -> None:
        self._prover = prover
        self.known: str | None = None  # the start's value, once it is proved
        self._shortcuts: dict[str, Shortcuts] = {}

    def solution(self, position: Start) -> Solved:
        return self.solved(position, self.value(position))

    def score(self, position: Start) -> int:
        return self._score(position, self.value(position)) or self.score_sign(position, 0)

    def sign(self, position: Start) -> int:
        return self.score_sign(position, self.value(position))

    def better_than(self, position: Start, played: int) -> tuple[int, Move] | None:
        for target in 1, 0:
            if (sign := self.score_sign(position, target)) > played and self._reaches(position, target):
                return sign, self._move_to_reach(position, target)
        return None

    def move(self, position: Start, sign: int) -> Move:
        """A lost position is not given up in one move, if it need not be."""
        target = 2 - len(position.empty) if sign < 0 else int(self.score_sign(position, 0) < sign)
        return self._move_to_reach(position, target) if self._reaches(position, target) else position.moves[0]

    def keep_proofs(self) -> None:
        self._prover.keeps_proofs, self._prover.rounds.portion = True, _TABLES_BESIDE_A_PROOF

    @property
    def size(self) -> int:
        return self._prover.rounds.size

    def shortcut(self, position: Start, player: str, goal: int, text: ProofText) -> Step | None:
        if player not in self._shortcuts:
            self._shortcuts[player] = Shortcuts(self._prover, player, goal, text)
        return self._shortcuts[player].step_from(position)

    def value(self, position: Start) -> int:
        """1 or -1 if a line ends the game, for the player who is next, and otherwise 0."""
        return 1 if self._reaches(position, 1) else 0 if self._reaches(position, 0) else -1

    @staticmethod
    def score_sign(position: Start, value: int) -> int:
        winner = position.outcome(len(position.empty), NO_LINE)
        return value or (0 if winner == "Draw" else 1 if winner == position.turn else -1)

    def solved(self, position: Start, value: int) -> Solved:
        score, orbits = self._score(position, value), position.move_orbits
        best = self._keeping(position, orbits, value) if self.score_sign(position, value) >= 0 else orbits
        fastest = self._keeping(position, best, score) if score else best
        moves = (tuple(sorted(sum(moves, ()))) for moves in (best, fastest))
        return Solved(score or self.score_sign(position, 0), *moves)

    def _score(self, position: Start, sign: int) -> int:
        """Short wins are far cheaper to rule out than long ones, so the trials lean that way."""
        if position.ending or not sign:
            return position.score(0, position.ending) * bool(position.ending)
        empty, winner, kinds = len(position.empty), position.value_of(sign), position.rules.endings[1:]
        scores = [
            empty + 1 - t for t in range(empty, 0, -1) if winner in [position.outcome(t, e) for e in kinds]
        ]
        low, high, step = 0, len(scores) - 1, 0  # the winner's score is between these places
        while low < high:
            trial = high - min(step, (high - low) // 2)
            score = scores[trial]
            wins = self._reaches(position, score) if sign > 0 else not self._reaches(position, 1 - score)
            low, high, step = (trial, high, step) if wins else (low, trial - 1, step + 1)
        return sign * scores[low]

    def _keeping(
        self, position: Start, orbits: list[tuple[Move, ...]], target: int
    ) -> list[tuple[Move, ...]]:
        """The moves that reach a score which the position is known to reach."""
        kept = [moves for moves in orbits if self._keeps(position, position.after(moves[0]), target)]
        self_check(bool(kept or not orbits), "some move reaches the score of its position")
        return kept

    def _move_to_reach(self, position: Start, target: int) -> Move:
        children = {move: position.after(move) for move, *_ in position.move_orbits}
        for move, child in list(children.items()):
            if (child.ending or not child.empty) and self._keeps(position, children.pop(move), target):
                return move
        move = self._prover.move_to_reach(position, target, children)
        self_check(move is not None, "some move reaches the score of its position")
        return move

    def _keeps(self, position: Start, child: Start, target: int) -> bool:
        return self._reaches(child, target) if position.flip(0) > 0 else not self._reaches(child, 1 - target)

    def _reaches(self, position: Start, target: int) -> bool:
        if position.ending or not position.empty:
            return self._score(position, 0) >= target
        return self._prover.reaches(position, target)


@contextmanager
def _solving(request: Request[Any], job: Job) -> Iterator[_Solver]:
    seconds = _longest_wait(request, job)
    prover = Prover(_negamax_for(request.start), job, seconds)
    solver = _Solver(prover)
    try:
        yield solver
        prover.rounds.save()
    except GaveUpError:
        advice = f"To search for longer, give a {argument('time_limit')}"
        raise TooLargeError(
            *_with_value(f"the search gave up after {seconds} s", advice, solver.known, request)
        ) from None
    except OutOfTimeError as late:
        advice = try_one_of(higher("time_limit"))
        raise OutOfTimeError(*_with_value(late.cause, advice, solver.known, request)) from None


def _negamax_for(start: Start) -> Negamax:
    if word_bits(start.rules):
        return Four(start)
    from symcount._methods.search.general import negamax_for

    return negamax_for(start)


def _longest_wait(request: Request[Any], job: Job) -> int | None:
    if job.engine.method != "auto" or job.engine.time_limit:
        return None
    if request.question.is_extra:
        return _SECONDS_UNASKED
    return _SECONDS_ON_A_LARGE_BOARD if len(request.start.empty) > MOST_CELLS_UNLIMITED else None


def _with_value(cause: str, advice: str, known: str | None, request: Request[Any]) -> tuple[str, str]:
    if known is None:
        return cause, advice
    result = "a draw" if known == "Draw" else f"a win for {known}"
    if request.question is SOLUTION and accepts("value_only"):
        advice = f"{advice}; {value_only()} gives the value alone"
    return f"{cause}, and only the value is in reach: {result}", advice
