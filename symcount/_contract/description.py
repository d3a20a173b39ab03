"""What the planner knows of a method. A description loads no NumPy, so that choosing costs no time."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from symcount._contract.requests import (
    EQUIVALENT_MOVES,
    SYMMETRY,
    Answer,
    Question,
    Request,
    Runner,
)
from symcount._rules.allowed import Allowed
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.resources import Resources
from symcount._runtime.startup import Kernels
from symcount._runtime.tasks import checking

# The values of `up_to` that a method takes for a question.
PLAIN = (None,)
WITH_CLASSES = (None, SYMMETRY)
EVERY_UP_TO = (None, SYMMETRY, EQUIVALENT_MOVES)

_MERGING: dict[str | None, str] = {SYMMETRY: "count classes", EQUIVALENT_MOVES: "merge equivalent moves"}


class Cost(NamedTuple):
    """A method's forecast, without the loading of Python or of kernels. It never enters a count."""

    seconds: float
    memory: int  # the peak of its tables, in bytes
    refusal: str | None = None  # why the job does not fit, if it does not
    doubtful: bool = False  # the user is told that it will not fit, but the planner still tries it
    is_guess: bool = False  # the figures serve only to rank it, and are not shown
    # A refusal that is looked for only once the method's turn comes: to ask the system about memory takes
    # longer than a small count.
    shortage: Callable[[], str | None] = lambda: None

    def settled(self) -> "Cost":
        """The same cost, once `shortage` has been asked."""
        return self._replace(refusal=self.refusal or self.shortage())


class Checksum(NamedTuple):
    """A way to test another method's answer where this one cannot give it in full."""

    forecast: Callable[[Request[Any], Resources], Cost | None]  # None for a request that it cannot test
    agrees: Callable[[Request[Any], Any, Job], bool]


class Method(NamedTuple):
    """A way to count. Each folder of `_methods/` defines one in its `__init__.py`."""

    name: str
    answers: Mapping[Question[Any], Sequence[str | None]]  # each question, with its values of `up_to`
    allows: Allowed  # the rules and the boards that it takes
    forecast: Callable[[Request[Any], Resources], Cost]
    load: Callable[[], Sequence[Runner]]  # imports the code that counts
    kernels: Kernels | None = None
    checksum: Checksum | None = None
    # Any obstacle that `allows` cannot express, such as a limit on the size of the board.
    unsuited: Callable[[Start], str | None] = lambda _: None
    # Whether it takes later positions of this game. Only then does a refusal advise one.
    takes_later_starts: Callable[[Start], bool] = lambda _: True
    # Whether it would have the answer before the other methods had even made their forecasts.
    goes_first: Callable[[Request[Any]], bool] = lambda _: False

    def obstacle(self, request: Request[Any]) -> str | None:
        """Why the method cannot answer at any cost, such as "cannot count fills". None if it can."""
        question = request.question.kind
        if question not in self.answers:
            return f"cannot {question.in_words}"
        if cause := (self.allows | question.ignores).obstacle(request.start):
            return cause
        if request.up_to not in self.answers[question]:
            return f"cannot {_MERGING[request.up_to]} here"
        return self.unsuited(request.start)

    def run(self, request: Request[Answer], job: Job) -> Answer:
        with checking(job.check_time):
            return cast(Answer, dict(self.load())[request.question.kind](request, job))


def seconds_for(steps: int, each: float) -> float:
    """`steps` may be far too large for a float."""
    return steps * each if steps.bit_length() < 1000 else float("inf")
