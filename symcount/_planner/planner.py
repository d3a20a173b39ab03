"""Answers requests, within one call's time limit."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from symcount._contract.description import Method
from symcount._contract.requests import Answer, Request
from symcount._errors import TooLargeError
from symcount._planner.advice import advice_for, advising_symmetries
from symcount._planner.engine import Engine, engine_or_default
from symcount._planner.methods import able_methods
from symcount._planner.plans import INSTANT, Plan, cheapest_first, seconds_without_kernels
from symcount._results import Forecast
from symcount._runtime.job import Job
from symcount._runtime.resources import Deadline, OutOfTimeError, Resources
from symcount._runtime.tasks import RESTARTS, LostWorkError

Item = TypeVar("Item")

_LONGEST_EXTRA = 30  # seconds for a question that `is_extra`, unless the engine has a time limit


class Planner:
    """Serves one public call. All the requests that it answers share one deadline."""

    def __init__(self, engine: Engine | None, deadline: Deadline | None = None) -> None:
        self.engine = engine_or_default(engine)
        self.deadline = deadline or Deadline(self.engine.time_limit)

    def resources(self) -> Resources:
        return Resources(self.engine, self.deadline)

    def job(self, method: Method, request: Request[Any]) -> Job:
        return Job(self.engine, self.deadline, request.start, method=method.name, **request.details)

    def plans(self, request: Request[Any]) -> Iterator[Plan]:
        """The plans in the order in which they are tried: by cost, but one with saved work comes first."""
        methods = able_methods(request, self.engine.method)
        if self.engine.checkpoint is None:
            return self._by_cost(request, methods)
        saved = [method for method in methods if self.job(method, request).saved_tasks]

        def can_go_on(plan: Plan) -> bool:
            return plan.method in saved and not plan.cost.refusal

        return iter(sorted(self._by_cost(request, methods), key=can_go_on, reverse=True))

    def forecast_of(self, plan: Plan) -> Forecast:
        limit = self.engine.time_limit
        in_time = limit is None or plan.cost.is_guess or plan.seconds <= limit
        return plan.forecast(fits=in_time and not (plan.cost.refusal or plan.cost.doubtful))

    def answer(self, request: Request[Answer]) -> Answer:
        _, answer = self.first_that_fits(request, lambda plan: self.run(plan, request))
        return answer

    def stream(self, request: Request[Iterator[Item]]) -> Iterator[Item]:
        """The answer, item by item. The first item is made at once, so that errors come at the call."""

        def begin(plan: Plan) -> Iterator[Item]:
            items = self._items(plan.method, request, iter)
            return chain([next(items)], items)

        _, items = self.first_that_fits(request, begin)
        return items

    def first_that_fits(
        self, request: Request[Any], attempt: Callable[[Plan], Answer]
    ) -> tuple[Plan, Answer]:
        """Attempts each plan in turn, and gives the first that succeeds, with its answer.

        A method may find only as it runs that the job is too large. If every plan fails, the error is
        the first one's.
        """
        refusals = []
        with advising_symmetries(request.start):
            for plan in self.plans(request):
                if plan.cost.refusal:
                    refusals.append(self.refusal(request, plan, plan.cost.refusal))
                    break
                try:
                    return plan, attempt(plan)
                except OutOfTimeError as late:
                    late.forecast = plan.forecast(fits=False)
                    raise
                except TooLargeError as error:
                    # A new error is kept in its place, since this one's traceback holds the method's tables.
                    refusals.append(self.refusal(request, plan, error.cause, error.advice))
            raise refusals[0]

    def run(self, plan: Plan, request: Request[Answer]) -> Answer:
        began = time.monotonic()
        (answer,) = self._items(plan.method, request, lambda whole: [whole])
        if not plan.method.kernels and plan.seconds > INSTANT:
            seconds_without_kernels[0] += time.monotonic() - began
        return answer

    def refusal(self, request: Request[Any], plan: Plan, cause: str, advice: str = "") -> TooLargeError:
        advice = advice or advice_for(request, plan.method, cause, self.resources())
        return TooLargeError(cause, advice, plan.forecast(fits=False))

    def _by_cost(self, request: Request[Any], methods: list[Method]) -> Iterator[Plan]:
        resources = self.resources()
        plans = cheapest_first(request, methods, resources)
        while True:
            with resources:  # progress shows while a forecast waits for workers, and ends before a job's own
                plan = next(plans, None)
            if plan is None:
                return
            yield self._if_worth_the_wait(plan) if request.question.is_extra else plan

    def _if_worth_the_wait(self, plan: Plan) -> Plan:
        """Refuses a slow plan for an *extra* question, unless the user has named a method.

        An extra question comes beside others and must not keep them waiting, as the solution does in
        `compare_moves`.
        """
        longest = self.engine.time_limit or _LONGEST_EXTRA
        if self.engine.method != "auto" or plan.cost.seconds <= longest:
            return plan
        cause = plan.cost.refusal or f"the {plan.method.name} method is predicted to take too long"
        return plan._replace(cost=plan.cost._replace(refusal=cause))

    def _items(
        self, method: Method, request: Request[Answer], parts_of: Callable[[Answer], Iterable[Item]]
    ) -> Iterator[Item]:
        """Runs the method, and yields the parts of its answer.

        `parts_of` splits the answer: a stream into its items, and any other answer into just one part. If a
        cluster loses work that it cannot make again, the job starts afresh, and the parts that were already
        given are skipped.
        """
        given = 0
        for restarts_left in range(RESTARTS, -1, -1):
            try:
                with self.job(method, request) as job:
                    for item in islice(parts_of(method.run(request, job)), given, None):
                        if given:  # a stream may go a long way between reports
                            self.deadline.check()
                        yield item
                        given += 1
                return
            except LostWorkError:
                if not restarts_left or self.engine.cluster.status != "running":
                    raise
