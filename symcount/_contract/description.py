"""What the planner knows of a method. A description loads no NumPy, so that choosing costs no time."""

from collections.abc import Callable, Mapping, Sequence, Set
from typing import Any, NamedTuple, cast

from symcount._contract.requests import (
    EQUIVALENT_MOVES,
    FEATURES,
    SYMMETRY,
    Answer,
    Question,
    Request,
    Runner,
    features_of,
)
from symcount._errors import UnsupportedError
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.resources import Resources
from symcount._runtime.startup import Kernels
from symcount._runtime.tasks import checking
from symcount._views.wording import argument

PLAIN = (None,)
WITH_CLASSES = (None, SYMMETRY)
EVERY_UP_TO = (None, SYMMETRY, EQUIVALENT_MOVES)

_MERGING: dict[str | None, str] = {SYMMETRY: "count classes", EQUIVALENT_MOVES: "merge equivalent moves"}


class Cost(NamedTuple):
    """A method's forecast, without the loading of Python or of kernels. It never enters a count."""

    seconds: float
    memory: int  # the peak of its tables, in bytes
    refusal: str | None = None  # why the job does not fit, if it does not
    doubtful: bool = False  # it will most likely be refused as it runs, but that is not sure enough
    is_guess: bool = False  # the figures serve only to rank it, and are not shown
    # A refusal that is looked for only once the method's turn comes: to ask the system about memory takes
    # longer than a small count.
    shortage: Callable[[], str | None] = lambda: None

    def settled(self) -> "Cost":
        return self._replace(refusal=self.refusal or self.shortage())


class Checksum(NamedTuple):
    """A way to test another method's answer where this one cannot give it in full."""

    forecast: Callable[[Request[Any], Resources], Cost | None]  # None for a request that it cannot test
    agrees: Callable[[Request[Any], Any, Job], bool]


class Method(NamedTuple):
    name: str
    answers: Mapping[Question[Any], Sequence[str | None]]  # each question, with its values of `up_to`
    allows: Set[str]  # listed one by one, so that a new rule is refused and not miscounted
    forecast: Callable[[Request[Any], Resources], Cost]
    load: Callable[[], Sequence[Runner]]  # imports the code that counts
    kernels: Kernels | None = None
    checksum: Checksum | None = None
    unsuited: Callable[[Start], str | None] = lambda _: None  # any other obstacle
    takes_later_starts: Callable[[Start], bool] = lambda _: True  # of this game, so that one can be advised
    goes_first: Callable[[Request[Any]], bool] = lambda _: (
        False
    )  # it would be done before the others' forecasts

    def obstacle(self, request: Request[Any]) -> str | None:
        """Why it cannot answer at any cost, as the rest of a sentence about it."""
        question = request.question.kind
        if question not in self.answers:
            return f"cannot {question.in_words}"
        if cause := not_allowed(request.start, {*self.allows, question.ignores}):
            return cause
        if request.up_to not in self.answers[question]:
            return f"cannot {_MERGING[request.up_to]} here"
        return self.unsuited(request.start)

    def run(self, request: Request[Answer], job: Job) -> Answer:
        with checking(job.check_time):
            return cast(Answer, dict(self.load())[request.question.kind](request, job))


def not_allowed(start: Start, allows: Set[str | None]) -> str | None:
    """As the rest of a sentence about a method. It names a rule before anything else."""
    unknown = sorted(features_of(start) - allows, key=lambda name: (name in FEATURES, name))
    return (
        f"cannot {FEATURES.get(unknown[0]) or f'follow the rule {argument(unknown[0])}'}" if unknown else None
    )


def require_allowed(start: Start, name: str, allows: Set[str]) -> None:
    """The guard of the questions that have one way to be answered, and so no `Method`."""
    if cause := not_allowed(start, allows):
        raise UnsupportedError(f"{name} {cause}")


def seconds_for(steps: int, each: float) -> float:
    """`steps` may be far too large for a float."""
    return steps * each if steps.bit_length() < 1000 else float("inf")
