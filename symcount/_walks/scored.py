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
from symcount._contract.solver import Scores, Solved, Solver, solved_from
from symcount._rules.start import Start
from symcount._runtime.job import Job

if TYPE_CHECKING:
    from symcount._proofs.file import ProofText

# The questions that a method answers once it can score every position. The method has its own code for
# SCORES, and `answered_from` gives the code for the others.
FROM_SCORES = (SCORES, VALUE, SOLUTION, ANY_SOLVER_QUESTION, PROOF)


def answered_from(table: Callable[[Start, Job], Scores]) -> list[Runner]:
    """The code for the questions about perfect play, for a method that can score every position."""

    def value(request: Request[int], job: Job) -> int:
        return _TableSolver(table(request.start, job)).sign(request.start)

    def solution(request: Request[Solved], job: Job) -> Solved:
        return _TableSolver(table(request.start, job)).solution(request.start)

    def with_solver(request: Request[Answer], job: Job) -> Answer:
        return solver_question_of(request).use(_TableSolver(table(request.start, job)))

    def proof(request: Request["ProofText"], job: Job) -> "ProofText":
        from symcount._walks.proving import proof_by

        return proof_by(_TableSolver(table(request.start, job)), request.start, job)

    return [
        VALUE.answered_by(value),
        SOLUTION.answered_by(solution),
        ANY_SOLVER_QUESTION.answered_by(with_solver),
        PROOF.answered_by(proof),
    ]


class _TableSolver(Solver):
    def __init__(self, score_of: Scores) -> None:
        self._score_of = score_of

    def score(self, position: Start) -> int:
        return cast(int, self._score_of(position.marks))

    def solution(self, position: Start) -> Solved:
        return solved_by(self._score_of, position)


def solved_by(score_of: Scores, position: Start) -> Solved:
    """The solution of a position that the table has."""
    after = {move: cast(int, score_of(position.after(move).marks)) for move in position.moves}
    return solved_from(position, cast(int, score_of(position.marks)), after)
