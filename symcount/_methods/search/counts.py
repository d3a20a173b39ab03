"""Answers each question by asking the `Prover` whether the player who is next can reach a target score.

The kernels score a full board with no line as 0, even where the rules make it a loss for the maker. So this
file keeps two results apart. Each is 1, 0 or -1, for the player who is next:

- The *line result* says who wins by a line. It is 0 if best play fills the board without one.
- The *sign* says who wins the game. It differs from the line result only in a game with a maker.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from symcount._contract.requests import SOLUTION, Answer, Request, solver_question_of
from symcount._contract.solver import Solved, Solver
from symcount._errors import TooLargeError, self_check
from symcount._methods.search.four import Four
from symcount._methods.search.kept_table import KeepsTable
from symcount._methods.search.prover import Prover
from symcount._methods.search.rounds import GaveUpError
from symcount._methods.search.scope import bitboard_bits, is_large
from symcount._methods.search.searcher import Negamax
from symcount._methods.search.subproofs import Subproofs
from symcount._proofs.file import ProofText, Step
from symcount._rules.rules import NO_LINE
from symcount._rules.start import Move, Start
from symcount._rules.text import EMPTY
from symcount._runtime.job import Job
from symcount._runtime.resources import OutOfTimeError
from symcount._views.wording import accepts, argument, higher, try_one_of, value_only
from symcount._walks.proving import proof_by

# How long `auto` searches if the user set no time limit.
_SECONDS_ON_A_LARGE_BOARD = 10
_SECONDS_UNASKED = 3  # for a value that a report adds of its own accord

_MEMORY_SHARE_BESIDE_A_PROOF = 0.7  # for the tables. The rest is for the proof's text

Orbit = tuple[Move, ...]  # moves that the position's symmetries carry to one another


def value(request: Request[int], job: Job) -> int:
    with _solving(request, job) as solver:
        return solver.sign(request.start)


def solution(request: Request[Solved], job: Job) -> Solved:
    start = request.start
    with _solving(request, job) as solver:
        line_result = solver.line_result(start)
        solver.value_of_start = start.value_of(_sign_of(start, line_result))
        return solver.solved(start, line_result)


def several_positions(request: Request[Answer], job: Job) -> Answer:
    """The request brings a function that asks the solver about positions, which then share the tables."""
    with _solving(request, job) as solver:
        return solver_question_of(request).use(solver)


def proof(request: Request[ProofText], job: Job) -> ProofText:
    with _solving(request, job) as solver:
        solver.keep_proofs()
        solver.value_of_start = request.start.value_of(solver.sign(request.start))
        return proof_by(solver, request.start, job)


class _Solver(Solver):
    """Answers the questions of `Solver` about any position that follows from the start."""

    def __init__(self, prover: Prover) -> None:
        self._prover = prover
        self._subproofs: dict[str, Subproofs] = {}  # by player
        self.value_of_start: str | None = None  # once it is proved, for the message if time then runs out

    @property
    def size(self) -> int:
        return self._prover.rounds.size

    def solution(self, position: Start) -> Solved:
        return self.solved(position, self.line_result(position))

    def score(self, position: Start) -> int:
        """If no line decides the game, the full board does."""
        return self._line_score(position, self.line_result(position)) or _sign_of(position, 0)

    def sign(self, position: Start) -> int:
        return _sign_of(position, self.line_result(position))

    def better_than(self, position: Start, played: int) -> tuple[int, Move] | None:
        for target in 1, 0:
            sign = _sign_of(position, target)
            if sign > played and self._reaches(position, target):
                return sign, self._move_to_reach(position, target)
        return None

    def move(self, position: Start, sign: int) -> Move:
        if sign < 0:
            # Any move will do, but prefer one that does not lose at once.
            loss_at_once = 1 - len(position.empty)  # the score if the opponent's next move wins
            target = loss_at_once + 1
        elif _sign_of(position, 0) >= sign:
            target = 0  # a full board is good enough
        else:
            target = 1
        return self._move_to_reach(position, target) if self._reaches(position, target) else position.moves[0]

    def keep_proofs(self) -> None:
        self._prover.keeps_proofs = True
        self._prover.rounds.memory_share = _MEMORY_SHARE_BESIDE_A_PROOF

    def shortcut(self, position: Start, player: str, goal: int, text: ProofText) -> Step | None:
        if player not in self._subproofs:
            self._subproofs[player] = Subproofs(self._prover, player, goal, text)
        return self._subproofs[player].step_from(position)

    def line_result(self, position: Start) -> int:
        if self._reaches(position, 1):
            return 1
        return 0 if self._reaches(position, 0) else -1

    def solved(self, position: Start, line_result: int) -> Solved:
        negamax = self._prover.negamax
        if isinstance(negamax, Four) and not _is_finished(position):
            return negamax.solved(self._prover.rounds, position, line_result)
        score = self._line_score(position, line_result)
        sign = _sign_of(position, line_result)
        best = position.move_orbits  # in a lost position, every move keeps the value
        if sign >= 0:
            best = self._orbits_reaching(position, best, line_result)
        fastest = self._orbits_reaching(position, best, score) if score else best
        return Solved(score or sign, tuple(sorted(chain(*best))), tuple(sorted(chain(*fastest))))

    def _line_score(self, position: Start, line_result: int) -> int:
        """The score as the kernels have it, by a binary search among those that the winner could have.

        A short win is far cheaper to rule out than a long one. So the first trial is the shortest win, and
        the trials move towards the middle of the range only as they fail.
        """
        if position.ending or not line_result:
            return _score_of_finished(position)
        scores = _possible_scores(position, winner=position.value_of(line_result))
        low, high = 0, len(scores) - 1
        failures = 0
        while low < high:
            trial = high - min(failures, (high - low) // 2)
            if line_result > 0:
                winner_reaches = self._reaches(position, scores[trial])
            else:
                winner_reaches = not self._reaches(position, 1 - scores[trial])
            if winner_reaches:
                low = trial
            else:
                high = trial - 1
                failures += 1
        return line_result * scores[low]

    def _orbits_reaching(self, position: Start, orbits: list[Orbit], target: int) -> list[Orbit]:
        """The target is known to be in reach."""
        kept = [orbit for orbit in orbits if self._move_reaches(position, position.after(orbit[0]), target)]
        self_check(bool(kept or not orbits), "some move reaches the score of its position")
        return kept

    def _move_to_reach(self, position: Start, target: int) -> Move:
        """The target is known to be in reach."""
        unfinished = {}
        for move, *_ in position.move_orbits:
            child = position.after(move)
            if not _is_finished(child):
                unfinished[move] = child
            elif self._move_reaches(position, child, target):
                return move
        move = self._prover.move_to_reach(position, target, unfinished)
        self_check(move is not None, "some move reaches the score of its position")
        return move

    def _move_reaches(self, position: Start, child: Start, target: int) -> bool:
        moves_again = position.flip(0) > 0
        return self._reaches(child, target) if moves_again else not self._reaches(child, 1 - target)

    def _reaches(self, position: Start, target: int) -> bool:
        if _is_finished(position):
            return _score_of_finished(position) >= target
        return self._prover.reaches(position, target)


def _is_finished(position: Start) -> bool:
    return bool(position.ending) or EMPTY not in position.marks


def _score_of_finished(position: Start) -> int:
    return position.score(0, position.ending) if position.ending else 0


def _sign_of(position: Start, line_result: int) -> int:
    if line_result:
        return line_result
    winner_of_full_board = position.outcome(len(position.empty), NO_LINE)
    if winner_of_full_board == "Draw":
        return 0
    return 1 if winner_of_full_board == position.turn else -1


def _possible_scores(position: Start, winner: str) -> list[int]:
    """The winner's score for each move at which a line could give it the game, the lowest first."""
    empty = len(position.empty)
    line_endings = position.rules.endings[1:]
    return [
        empty + 1 - depth
        for depth in range(empty, 0, -1)
        if any(position.outcome(depth, ending) == winner for ending in line_endings)
    ]


@contextmanager
def _solving(request: Request[Any], job: Job) -> Iterator[_Solver]:
    """Gives a solver, saves its tables at the end, and explains a search that runs out of time."""
    seconds = _most_seconds(request, job)
    negamax = _negamax_for(request.start)
    if isinstance(job.engine, KeepsTable):
        job.engine.kept_table.lend_to(negamax)
    prover = Prover(negamax, job, seconds)
    solver = _Solver(prover)
    try:
        yield solver
        prover.rounds.save()
    except GaveUpError:
        cause = f"the search gave up after {seconds} s"
        advice = f"To search for longer, give a {argument('time_limit')}"
        raise TooLargeError(*_with_value(cause, advice, solver.value_of_start, request)) from None
    except OutOfTimeError as late:
        advice = try_one_of(higher("time_limit"))
        raise OutOfTimeError(*_with_value(late.cause, advice, solver.value_of_start, request)) from None


def _negamax_for(start: Start) -> Negamax:
    if bitboard_bits(start.rules):
        return Four(start)
    from symcount._methods.search.general import negamax_for

    return negamax_for(start)


def _most_seconds(request: Request[Any], job: Job) -> int | None:
    """A user who chose the search by name, or set a time limit, gets no other limit."""
    if job.engine.method != "auto" or job.engine.time_limit:
        return None
    if request.question.is_extra:
        return _SECONDS_UNASKED
    return _SECONDS_ON_A_LARGE_BOARD if is_large(request.start) else None


def _with_value(cause: str, advice: str, value: str | None, request: Request[Any]) -> tuple[str, str]:
    """Adds the start's value to a message, if that was proved before the time ran out."""
    if value is None:
        return cause, advice
    result = "a draw" if value == "Draw" else f"a win for {value}"
    if request.question is SOLUTION and accepts("value_only"):
        advice = f"{advice}; {value_only()} gives the value alone"
    return f"{cause}, and only the value is in reach: {result}", advice
