"""A plan is a method with its forecast. This file puts the plans for a request in order of cost."""

from collections.abc import Iterator
from heapq import heappop, heappush
from math import isfinite
from typing import Any, NamedTuple

from symcount._contract.description import Cost, Method
from symcount._contract.requests import Request
from symcount._results import Forecast
from symcount._runtime.resources import Resources
from symcount._runtime.startup import NUMBA_BYTES, PYTHON_BYTES

INSTANT = 0.03  # in seconds: nobody can tell shorter times apart

# A method with compiled kernels is slow to start, so a single small call is quicker without it. But a long
# run of such calls would repay the start-up. So the seconds that this process has spent in methods without
# kernels are taken off the start-up when plans are ranked. It is a list so that the planner can add to it.
seconds_without_kernels = [0.0]


class Plan(NamedTuple):
    method: Method
    cost: Cost
    start_up: float = 0.0  # the seconds to load its kernels, or to compile them

    @property
    def seconds(self) -> float:
        return self.cost.seconds + self.start_up

    def forecast(self, fits: bool) -> Forecast:
        if self.cost.is_guess:
            return Forecast(method=self.method.name, fits=fits, memory=None, seconds=None)
        return Forecast(
            method=self.method.name,
            fits=fits,
            memory=self.cost.memory + (NUMBA_BYTES if self.method.kernels else PYTHON_BYTES),
            seconds=self.seconds if isfinite(self.seconds) else None,
        )


def cheapest_first(request: Request[Any], methods: list[Method], resources: Resources) -> Iterator[Plan]:
    """The plans that fit, and then those that do not.

    A forecast takes time too. So the methods wait in a queue, ordered by a lower bound on their cost, and
    each time that one comes to the front it takes one more step:
    1. Its start-up is found.
    2. Its forecast is made.
    3. The memory is checked, and the plan is given out or set aside.
    A small board therefore pays for one forecast.
    """
    # A method that would have the answer before the others had made their forecasts skips the queue.
    for method in methods:
        if method.goes_first(request):
            yield Plan(method, method.forecast(request, resources))
            methods = [other for other in methods if other is not method]

    # An entry has the lower bound in seconds, the method's place in the list, which breaks ties, and its
    # plan once the forecast is made.
    queue: list[tuple[float, int, Plan | None]] = [(INSTANT, place, None) for place in range(len(methods))]
    start_ups: dict[int, float] = {}
    misses = []
    while queue:
        _, place, plan = heappop(queue)
        method = methods[place]
        if place not in start_ups:
            start_ups[place] = method.kernels.seconds_to_start() if method.kernels else 0.0
            heappush(queue, (_rank(0, start_ups[place]), place, None))
        elif plan is None:
            with resources.deadline.while_forecasting():
                plan = Plan(method, method.forecast(request, resources), start_ups[place])
            heappush(queue, (_rank(plan.cost.seconds, plan.start_up), place, plan))
        else:
            plan = plan._replace(cost=plan.cost.settled())
            if plan.cost.refusal:
                misses.append(plan)
            else:
                yield plan
    # If nothing fits, the user is told why the first of these does not. Methods with kernels come first,
    # since they are the ones that were made for large jobs.
    yield from sorted(misses, key=lambda miss: (not miss.method.kernels, miss.cost.seconds))


def _rank(seconds: float, start_up: float) -> float:
    unpaid_start_up = max(start_up - seconds_without_kernels[0], 0)
    return max(seconds + unpaid_start_up, INSTANT)
