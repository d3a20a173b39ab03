"""What a method can be asked."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from symcount._contract.rows import FillRow, Listed, Outcomes, Row, Solved, Solver
from symcount._rules.start import Start
from symcount._runtime.job import Job

if TYPE_CHECKING:
    from symcount._proofs.file import ProofText  # noqa: F401
    from symcount._tables.stores import Store  # noqa: F401  (it loads NumPy)

Answer = TypeVar("Answer")

SYMMETRY = "symmetry"
EQUIVALENT_MOVES = "equivalent-moves"


# What a method must allow for, besides the `Rules.variants`. Each ends the sentence "It cannot ...".
FEATURES = {
    "gravity": "follow gravity",
    "no gravity": "count a game without gravity",
    "wrap": "wrap lines round the board",
    "any board": "count on anything but a grid of rows and columns",
    "later start": "start from a board that has marks",
    "more symmetries": "use symmetries of a grid that are no rigid motions",
    "fixed by": "count the boards that one symmetry fixes",
}
# For the methods that go by the lines alone, whatever their shape.
ANY_LINES = frozenset(
    {"no gravity", "misere", "wrap", "any board", "later start", "more symmetries", "blocked", "pattern"}
)


def features_of(start: Start) -> set[str]:
    rules, grid = start.rules, start.rules.grid
    present = {
        "gravity": bool(rules.columns),
        "no gravity": not rules.columns,
        "wrap": grid is not None and grid.wrap,
        "any board": grid is None or len(grid.shape) != 2,
        "later start": start.ply > 0,
        "more symmetries": rules.all_symmetries
        and grid is not None
        and rules.group_order > grid.group_order(),
        "fixed by": start.fixed_by is not None,
    }
    return {feature for feature, applies in present.items() if applies} | rules.variants.keys()


class Question(Generic[Answer]):
    """`name` and `arguments`, the fields of a request that matter, go into a checkpoint's fingerprint.

    One that is `read_from` the answer to another shares that one's saved work. One that `is_extra` comes
    with others, and is given up if it would keep them waiting.
    """

    def __init__(
        self,
        name: str,
        in_words: str,
        *arguments: str,
        ignores: str | None = None,
        read_from: Question[Any] | None = None,
        is_extra: bool = False,
    ) -> None:
        self.name, self.in_words, self.arguments, self.ignores = name, in_words, arguments, ignores
        self.work, self.is_extra = read_from or self, is_extra
        self.kind: Question[Any] = self  # under which a method lists it

    def answered_by(self, function: Callable[[Request[Answer], Job], Answer]) -> Runner:
        """Pairs the two, so that the type checker sees that the function gives this question's answer."""
        return self, function


class Request(NamedTuple, Generic[Answer]):
    question: Question[Answer]
    start: Start
    depth: int  # how many moves to look ahead
    up_to: str | None = None

    @property
    def details(self) -> dict[str, object]:
        arguments = {"depth": self.depth, "up_to": self.up_to}
        work = self.question.work
        return {"question": work.name} | {name: arguments[name] for name in work.arguments}


Runner = tuple[Question[Any], Callable[[Request[Any], Job], Any]]

GAMES = Question[list[Row]]("games", "count games", "up_to", "depth")
ODDS = Question[list[Row]]("odds", "find the odds of random play", "depth")
POSITIONS = Question[list[Row]]("positions", "count positions", "up_to", "depth")
FILLS = Question[list[FillRow]]("fills", "count fills", "up_to", ignores="gravity")
LISTING = Question[Iterator[Listed]]("listing", "list positions", "up_to", "depth")
OUTCOMES = Question[Outcomes]("outcomes", "build an outcome table")
SCORES = Question["Store"]("scores", "solve every position")
VALUE = Question[int]("value", "solve a game", read_from=SCORES)  # the sign of the start's score
SOLUTION = Question[Solved]("solution", "solve a game", read_from=SCORES)
ANY_INQUIRY = Question[Any]("inquiry", "solve a game", read_from=SCORES)
PROOF = Question["ProofText"]("proof", "prove a value", read_from=SCORES)
VALUES = Question[list[Row]]("values", "count values", "up_to")
PERFECT_GAMES = Question[list[Row]]("perfect_games", "count perfect games", "up_to")


class Inquiry(Question[Answer]):
    """A question about several positions that follow from the start. The method lends a `Solver` to `use`.

    To a search, it is about as much work as solving the start so many `times`.
    """

    def __init__(self, use: Callable[[Solver], Answer], times: int = 1, is_extra: bool = False) -> None:
        super().__init__(ANY_INQUIRY.name, ANY_INQUIRY.in_words, read_from=SCORES, is_extra=is_extra)
        self.kind, self.use, self.times = ANY_INQUIRY, use, times


def inquiry_of(request: Request[Answer]) -> Inquiry[Answer]:
    assert isinstance(request.question, Inquiry)
    return request.question
