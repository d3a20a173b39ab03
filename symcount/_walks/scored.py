"""Values and solutions, read from a table of scores."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from symcount._contract.requests import (
    ANY_SOLVER_QUESTION,
    PROOF,
    SCORES,
    SOLUTION,
    VALUE,
    Answer,
    Request,
    Runner,
    solver_question_of,
)
from symcount._contract.solver import Scores, Solved, Solver, sign
from symcount._rules.start import Move, Start
from symcount._runtime.job import Job

if TYPE_CHECKING:
    from symcount._proofs.file import ProofText

FROM_SCORES = (SCORES, VALUE, SOLUTION, ANY_SOLVER_QUESTION, PROOF)


def answered_from(table: Callable[[Start, Job], Scores]) -> list[Runner]:
    """For a method that scores every position."""

    def value(request: Request[int], job: Job) -> int:
        return _Reader(table(request.start, job)).sign(request.start)

    def solution(request: Request[Solved], job: Job) -> Solved:
        return _Reader(table(request.start, job)).solution(request.start)

    def with_solver(request: Request[Answer], job: Job) -> Answer:
        return solver_question_of(request).use(_Reader(table(request.start, job)))

    def proof(request: Request["ProofText"], job: Job) -> "ProofText":
        from symcount._walks.proving import proof_by

        return proof_by(_Reader(table(request.start, job)), request.start, job)

    return [
        VALUE.answered_by(value),
        SOLUTION.answered_by(solution),
        ANY_SOLVER_QUESTION.answered_by(with_solver),
        PROOF.answered_by(proof),
    ]


class _Reader(Solver):
    def __init__(self, score_of: Scores) -> None:
        self._score_of = score_of

    def score(self, position: Start) -> int:
        return cast(int, self._score_of(position.marks))

    def solution(self, position: Start) -> Solved:
        return solved_by(self._score_of, position)


def solved_by(score_of: Scores, position: Start) -> Solved:
    """For a position that the table has."""
    after = {move: cast(int, score_of(position.after(move).marks)) for move in position.moves}
    return solved_from(position, cast(int, score_of(position.marks)), after)


def solved_from(position: Start, score: int, after: dict[Move, int]) -> Solved:
    """`after` has the score of the position that each move gives."""
    flip = position.flip(0)
    return Solved(
        score,
        best=tuple(move for move in after if sign(flip * after[move]) == sign(score)),
        fastest=tuple(move for move in after if flip * after[move] == score),
    )
