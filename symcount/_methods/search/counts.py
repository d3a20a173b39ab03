"""Each question, from answers to "can the player who is next reach this score?"."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from symcount._errors import TooLargeError, self_check
from symcount._methods.requests import Answer, Request, inquiry_of
from symcount._methods.rows import Solved, Solver
from symcount._methods.search import MOST_CELLS_UNLIMITED
from symcount._methods.search.four.bitboards import fits
from symcount._methods.search.prover import GaveUpError, Prover
from symcount._rules.rules import NO_LINE
from symcount._rules.start import Move, Start
from symcount._runtime.job import Job
from symcount._runtime.resources import OutOfTimeError
from symcount._views.wording import argument, value_only

_SECONDS_ON_A_LARGE_BOARD, _SECONDS_UNASKED = 10, 3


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
        return inquiry_of(request).use(solver)


class _Solver(Solver):
    """To the kernels, a full board with no line scores 0. That it may be a maker's loss is put right here."""

    def __init__(self, prover: Prover) -> None:
        self._prover = prover
        self.known: str | None = None  # the start's value, once it is proved

    def solution(self, position: Start) -> Solved:
        return self.solved(position, self.value(position))

    def score(self, position: Start) -> int:
        return self._score(position, self.value(position)) or self.score_sign(position, 0)

    def sign(self, position: Start) -> int:
        return self.score_sign(position, self.value(position))

    def better_than(self, position: Start, played: int) -> tuple[int, Move] | None:
        for target in 1, 0:
            if (sign := self.score_sign(position, target)) > played and self._reaches(position, target):
                return sign, next(self._keeping(position, _likeliest_first(position), target))[0]
        return None

    def value(self, position: Start) -> int:
        """1 or -1 if a line ends the game, for the player who is next, and otherwise 0."""
        return 1 if self._reaches(position, 1) else 0 if self._reaches(position, 0) else -1

    @staticmethod
    def score_sign(position: Start, value: int) -> int:
        winner = position.outcome(len(position.empty), NO_LINE)
        return value or (0 if winner == "Draw" else 1 if winner == position.turn else -1)

    def solved(self, position: Start, value: int) -> Solved:
        score, orbits = self._score(position, value), position.move_orbits
        best = [*self._keeping(position, orbits, value)] if self.score_sign(position, value) >= 0 else orbits
        fastest = [*self._keeping(position, best, score)] if score else best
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
    ) -> Iterator[tuple[Move, ...]]:
        """The moves that reach a score which the position is known to reach."""

        def keeps(child: Start) -> bool:
            return (
                self._reaches(child, target) if position.flip(0) > 0 else not self._reaches(child, 1 - target)
            )

        kept = (moves for moves in orbits if keeps(position.after(moves[0])))
        first = list(islice(kept, 1))
        self_check(bool(first or not orbits), "some move reaches the score of its position")
        return chain(first, kept)

    def _reaches(self, position: Start, target: int) -> bool:
        if position.ending or not position.empty:
            return self._score(position, 0) >= target
        return self._prover.reaches(position, target)


def _likeliest_first(position: Start) -> list[tuple[Move, ...]]:
    """The orbits of moves, by the lines through their cells. The less a line lacks, the more it counts."""
    lines = position.open_lines("X") + position.open_lines("O")

    def promise(moves: tuple[Move, ...]) -> float:
        cell, _ = position.cell_and_mark(moves[0])
        return sum(0.25 ** len(line) for line in lines if cell in line)

    return sorted(position.move_orbits, key=promise, reverse=True)


@contextmanager
def _solving(request: Request[Any], job: Job) -> Iterator[_Solver]:
    if fits(request.start.rules):
        from symcount._methods.search.four import searcher_for
    else:
        from symcount._methods.search.general import searcher_for

    seconds = _longest_wait(request, job)
    solver = _Solver(Prover(searcher_for(request.start), job, seconds))
    try:
        yield solver
    except GaveUpError:
        advice = f"To search for longer, give a {argument('time_limit')}"
        raise TooLargeError(
            *_with_value(f"the search gave up after {seconds} s", advice, solver.known)
        ) from None
    except OutOfTimeError as late:
        advice = f"Try a higher {argument('time_limit')}"
        raise OutOfTimeError(*_with_value(late.cause, advice, solver.known)) from None


def _longest_wait(request: Request[Any], job: Job) -> int | None:
    if job.engine.method != "auto" or job.engine.time_limit:
        return None
    if request.question.is_extra:
        return _SECONDS_UNASKED
    return _SECONDS_ON_A_LARGE_BOARD if len(request.start.empty) > MOST_CELLS_UNLIMITED else None


def _with_value(cause: str, advice: str, known: str | None) -> tuple[str, str]:
    if known is None:
        return cause, advice
    result = "a draw" if known == "Draw" else f"a win for {known}"
    return (
        f"{cause}, and only the value is in reach: {result}",
        f"{advice}; {value_only()} gives the value alone",
    )
