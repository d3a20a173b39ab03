"""Answers a request twice, by two methods."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from symcount._contract.requests import Answer, Request
from symcount._errors import TooLargeError, VerificationError
from symcount._planner.methods import INSTANT, Plan, able_methods, cheapest_first
from symcount._planner.planner import Planner
from symcount._results import Verified
from symcount._runtime.resources import OutOfTimeError
from symcount._runtime.tasks import checking
from symcount._views.results import first_difference
from symcount._views.wording import argument

Result = TypeVar("Result")

# A second method is in reach if it takes at most so many seconds, or so many times as long as the first.
_ANY_WAIT, _TIMES_THE_FIRST = 120, 100
_LONGEST_IN_FULL = 30  # seconds, where a checksum would be quicker


class _Second(NamedTuple):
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
                if by_checksum and plan.method.checksum:
                    with self._second.job(plan.method, request) as job, checking(job.check_time):
                        agrees = plan.method.checksum.agrees(request, answer, job)
                    difference = None if agrees else "the rows do not have the checksum that they should"
                else:
                    difference = first_difference(result, present(self._second.run(plan, request)))
            except OutOfTimeError:
                self._second.deadline.check()  # its advice names no checkpoint, and none would keep this part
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
        raise _alone(first, [])

    def _in_reach(self, request: Request[Any], first: Plan) -> list[_Second]:
        """The best first."""
        longest = max(_ANY_WAIT, _TIMES_THE_FIRST * first.cost.seconds)
        seconds = sorted(self._fitting(request, first), key=_preference)
        if not (in_reach := [second for second in seconds if second.plan.seconds <= longest]):
            raise _alone(first, [second.plan for second in seconds if not second.by_checksum])
        return in_reach

    def _fitting(self, request: Request[Any], first: Plan) -> Iterator[_Second]:
        others = [method for method in able_methods(request) if method is not first.method]
        with self._second.resources() as resources:
            for plan in cheapest_first(request, others, resources):
                if not plan.cost.refusal:
                    yield _Second(plan, False)
                with resources.deadline.while_forecasting():
                    cost = plan.method.checksum and plan.method.checksum.forecast(request, resources)
                if cost and not cost.settled().refusal:
                    yield _Second(Plan(plan.method, cost), True)


def _preference(second: _Second) -> float:
    """Whole figures before a checksum, unless they take much longer."""
    return max(second.plan.seconds, INSTANT) + _LONGEST_IN_FULL * second.by_checksum


def _alone(first: Plan, slow: list[Plan]) -> TooLargeError:
    """Its forecast fits: the first method can still answer."""
    advice = "".join(
        f"The {plan.method.name} method is too slow to start unasked; use "
        f"`{argument('method', plan.method.name)}` to try it all the same"
        for plan in slow[:1]
    )
    cause = f"no other method than {first.method.name} can reach this size"
    return TooLargeError(cause, advice, first.forecast(fits=True))
