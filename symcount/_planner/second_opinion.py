"""Answers a request twice, by two methods."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from symcount._contract.requests import Answer, Request
from symcount._errors import TooLargeError, VerificationError
from symcount._planner.methods import able_methods
from symcount._planner.planner import Planner
from symcount._planner.plans import INSTANT, Plan, cheapest_first
from symcount._results import Verified
from symcount._rules.allowed import STANDARD_RULES
from symcount._runtime.resources import OutOfTimeError
from symcount._runtime.tasks import checking
from symcount._views.results import first_difference
from symcount._views.wording import argument

Result = TypeVar("Result")

# A second method is in reach if it takes at most so many seconds, or so many times as long as the first.
_SECONDS_IN_REACH = 120
_TIMES_THE_FIRST = 100
# A check by checksum is chosen over a full recount only if it saves more than this many seconds.
_CHECKSUM_HANDICAP = 30


class _Check(NamedTuple):
    plan: Plan
    by_checksum: bool


class SecondOpinion:
    """The second method runs without the checkpoint, so that it shares no saved work with anything."""

    def __init__(self, planner: Planner) -> None:
        self._first = planner
        self._second = Planner(replace(planner.engine, method="auto", checkpoint=None), planner.deadline)

    def require(self, request: Request[Any]) -> None:
        """Refuses now what `verified` is sure to refuse."""
        self._first.first_that_fits(request, lambda plan: None)
        self._in_reach(request, next(self._first.plans(request)))

    def verified(self, request: Request[Answer], present: Callable[[Answer], Result]) -> Verified[Result]:
        """`present` turns an answer into the result that is compared."""
        self.require(request)
        first, answer = self._first.first_that_fits(request, lambda plan: self._first.run(plan, request))
        result = present(answer)
        for plan, by_checksum in self._in_reach(request, first):
            try:
                if by_checksum:
                    difference = self._checksum_difference(plan, request, answer)
                else:
                    difference = first_difference(result, present(self._second.run(plan, request)))
            except OutOfTimeError:
                # The job's error may advise a checkpoint, which the second method would not use. The
                # deadline raises one without that advice.
                self._second.deadline.check()
                raise
            except TooLargeError:
                continue
            if difference:
                raise VerificationError(
                    f"the {first.method.name} and {plan.method.name} methods disagree: {difference}. "
                    "This is a fault in symcount or in the machine's memory; please report it"
                )
            return Verified(
                result=result, methods=(first.method.name, plan.method.name), by_checksum=by_checksum
            )
        raise _no_second_method(request, first, too_slow=[])

    def _checksum_difference(self, plan: Plan, request: Request[Answer], answer: Answer) -> str | None:
        assert plan.method.checksum
        with self._second.job(plan.method, request) as job, checking(job.check_time):
            agrees = plan.method.checksum.agrees(request, answer, job)
        return None if agrees else "the rows do not have the checksum that they should"

    def _in_reach(self, request: Request[Any], first: Plan) -> list[_Check]:
        """The checks that are worth waiting for, the best first."""
        longest = max(_SECONDS_IN_REACH, _TIMES_THE_FIRST * first.cost.seconds)
        checks = sorted(self._fitting(request, first), key=_preference)
        in_reach = [check for check in checks if check.plan.seconds <= longest]
        if not in_reach:
            raise _no_second_method(request, first, [check.plan for check in checks if not check.by_checksum])
        return in_reach

    def _fitting(self, request: Request[Any], first: Plan) -> Iterator[_Check]:
        others = [method for method in able_methods(request) if method is not first.method]
        with self._second.resources() as resources:
            for plan in cheapest_first(request, others, resources):
                if not plan.cost.refusal:
                    yield _Check(plan, by_checksum=False)
                with resources.deadline.while_forecasting():
                    cost = plan.method.checksum and plan.method.checksum.forecast(request, resources)
                if cost and not cost.settled().refusal:
                    yield _Check(Plan(plan.method, cost), by_checksum=True)


def _preference(check: _Check) -> float:
    """A whole answer is preferred to a checksum, unless it takes much longer."""
    seconds = max(check.plan.seconds, INSTANT)
    return seconds + _CHECKSUM_HANDICAP if check.by_checksum else seconds


def _no_second_method(request: Request[Any], first: Plan, too_slow: list[Plan]) -> TooLargeError:
    """The error's forecast says that the job fits, since the first method can still answer."""
    cause = f"no other method than {first.method.name} can reach this size"
    if len(able_methods(request)) == 1 and (obstacle := STANDARD_RULES.obstacle(request.start.rules)):
        cause = f"the methods other than {first.method.name} {obstacle}"
    advice = ""
    if too_slow:
        name = too_slow[0].method.name
        advice = (
            f"The {name} method is too slow to start unasked; use `{argument('method', name)}` to try it "
            "all the same"
        )
    return TooLargeError(cause, advice, first.forecast(fits=True))
