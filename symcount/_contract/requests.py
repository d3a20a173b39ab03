"""What a method can be asked."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from symcount._contract.rows import FillRow, Listed, Outcomes, Row
from symcount._contract.solver import Solved, Solver
from symcount._rules.start import Start
from symcount._runtime.job import Job

if TYPE_CHECKING:
    from symcount._proofs.file import ProofText  # noqa: F401
    from symcount._tables.stores import Store  # noqa: F401  (it loads NumPy)

Answer = TypeVar("Answer")

# The values of `up_to`, which says what is counted only once.
SYMMETRY = "symmetry"  # games or boards that a symmetry of the start turns into each other
EQUIVALENT_MOVES = "equivalent-moves"  # at each turn, the moves that give one board but for a symmetry


class Question(Generic[Answer]):
    """One kind of thing that a method can work out. The instances below are all that there are.

    name: goes into a checkpoint's fingerprint, so it must never change.
    in_words: finishes the sentence "The method cannot ...".
    arguments: the fields of a `Request` that change the answer. They go into the fingerprint too.
    ignores: features of a game that cannot change the answer, so that a method need not allow them.
    read_from: the question from whose answer this one is read. The two share their saved work, so the
        attribute `work` is that question, or else this one.
    is_extra: whether it comes beside other questions, and is given up if it would keep them waiting.
    """

    def __init__(
        self,
        name: str,
        in_words: str,
        *arguments: str,
        ignores: tuple[str, ...] = (),
        read_from: Question[Any] | None = None,
        is_extra: bool = False,
    ) -> None:
        self.name = name
        self.in_words = in_words
        self.arguments = arguments
        self.ignores = ignores
        self.work = read_from or self
        self.is_extra = is_extra
        self.kind: Question[Any] = self  # the key under which `Method.answers` lists it

    def answered_by(self, function: Callable[[Request[Answer], Job], Answer]) -> Runner:
        """Pairs the two, so that the type checker sees that the function gives this question's answer."""
        return self, function


class Request(NamedTuple, Generic[Answer]):
    """A question about one position, with its arguments.

    A field that changes an answer must also be in `details` and in that question's `arguments`. Otherwise
    two different requests would share a checkpoint.
    """

    question: Question[Answer]
    start: Start
    depth: int  # how many moves to look ahead
    up_to: str | None = None  # SYMMETRY, EQUIVALENT_MOVES, or None to count everything

    @property
    def details(self) -> dict[str, object]:
        """What a checkpoint's fingerprint records of the request, beside its start."""
        arguments = {"depth": self.depth, "up_to": self.up_to}
        work = self.question.work
        return {"question": work.name} | {name: arguments[name] for name in work.arguments}


# A question, with the function by which one method answers it. `Question.answered_by` makes one.
Runner = tuple[Question[Any], Callable[[Request[Any], Job], Any]]

GAMES = Question[list[Row]]("games", "count games", "up_to", "depth")
ODDS = Question[list[Row]]("odds", "find the odds of random play", "depth")
POSITIONS = Question[list[Row]]("positions", "count positions", "up_to", "depth")
FILLS = Question[list[FillRow]]("fills", "count fills", "up_to", ignores=("gravity",))
LISTING = Question[Iterator[Listed]]("listing", "list positions", "up_to", "depth")
OUTCOMES = Question[Outcomes]("outcomes", "build an outcome table")

# Perfect play. SCORES is the score of every position, and the next four can be read from it.
SCORES = Question["Store"]("scores", "solve every position")
VALUE = Question[int]("value", "solve a game", read_from=SCORES)  # the sign of the start's score
SOLUTION = Question[Solved]("solution", "solve a game", read_from=SCORES)
# A method lists this one to say that it takes every `SolverQuestion`, the class below.
ANY_SOLVER_QUESTION = Question[Any]("solver", "solve a game", read_from=SCORES)
PROOF = Question["ProofText"]("proof", "prove a value", read_from=SCORES)
# These count the positions by their value, and the games in which no move gives any value away.
VALUES = Question[list[Row]]("values", "count values", "up_to")
PERFECT_GAMES = Question[list[Row]]("perfect_games", "count perfect games", "up_to")


class SolverQuestion(Question[Answer]):
    """A question about several positions that follow from the start, such as the value of each move.

    The method lends its `Solver` to the function `use`, whose result is the answer. For a search, that is
    about as much work as solving the start so many `times`.
    """

    def __init__(self, use: Callable[[Solver], Answer], times: int = 1, is_extra: bool = False) -> None:
        super().__init__(
            ANY_SOLVER_QUESTION.name, ANY_SOLVER_QUESTION.in_words, read_from=SCORES, is_extra=is_extra
        )
        self.kind = ANY_SOLVER_QUESTION
        self.use = use
        self.times = times


def solver_question_of(request: Request[Answer]) -> SolverQuestion[Answer]:
    assert isinstance(request.question, SolverQuestion)
    return request.question
