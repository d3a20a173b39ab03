"""Every exact method, and those that can answer a request, each with its forecast, the cheapest first.

To add a method, add its folder under `_methods` and its line here.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from math import isfinite
from typing import Any, NamedTuple

from symcount._contract.description import Cost, Method
from symcount._contract.requests import Request
from symcount._errors import UnsupportedError
from symcount._methods.columns import COLUMNS
from symcount._methods.frontier import FRONTIER
from symcount._methods.layers import LAYERS
from symcount._methods.memo import MEMO
from symcount._methods.planes import PLANES
from symcount._methods.ring import RING
from symcount._methods.search import SEARCH
from symcount._methods.transfer import TRANSFER
from symcount._planner.by_terms import with_classes
from symcount._results import Forecast
from symcount._runtime.resources import Resources
from symcount._runtime.startup import NUMBA_BYTES, PYTHON_BYTES

# Where several would answer in an instant, the first of them does.
METHODS = (
    MEMO,
    SEARCH,
    TRANSFER,
    FRONTIER,
    PLANES,
    LAYERS,
    COLUMNS,
    with_classes(RING, FRONTIER),
)


INSTANT = 0.03  # in seconds: nobody can tell shorter times apart

# The seconds that this process has spent on methods that need no kernels. Loading pays off over a run of
# calls, so each of them brings it that much nearer.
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


def able_methods(request: Request[Any], name: str = "auto") -> list[Method]:
    """A method that is named stands alone."""
    able = [method for method in METHODS if not method.obstacle(request)]
    if not able:  # the first method is the one that takes the most
        raise UnsupportedError(
            f"no method can answer: the {METHODS[0].name} method {METHODS[0].obstacle(request)}"
        )
    for method in METHODS:
        if method.name == name:
            if method not in able:
                others = ", ".join(repr(other.name) for other in able)
                raise UnsupportedError(
                    f"the {name} method {method.obstacle(request)}; use {others} or 'auto'"
                )
            return [method]
    return able


def cheapest_first(request: Request[Any], methods: list[Method], resources: Resources) -> Iterator[Plan]:
    """Those that do not fit come last. A method is not even forecast while another is known to be cheaper
    than its start-up, so a small board pays for one forecast."""
    for method in methods:
        if method.goes_first(request):
            yield Plan(method, method.forecast(request, resources))
            methods = [other for other in methods if other is not method]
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
        elif (plan := plan._replace(cost=plan.cost.settled())).cost.refusal:
            misses.append(plan)
        else:
            yield plan
    # A method with kernels is the one that was made for large jobs.
    yield from sorted(misses, key=lambda miss: (not miss.method.kernels, miss.cost.seconds))


def _rank(seconds: float, start_up: float) -> float:
    return max(seconds + max(start_up - seconds_without_kernels[0], 0), INSTANT)
