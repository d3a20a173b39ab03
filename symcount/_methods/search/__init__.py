"""The search method: proves a position's score, and looks at no more of the game than that takes.

Why it is right:
- A player can reach a score if some move leaves the opponent unable to do better than its negative. A
  kernel answers that question, yes or no, and a few of them pin down any score (`counts`).
- A table keeps the answers, keyed on a board's least image. Its keys are whole, so it can forget a board but
  never mistake one.
- Each shortcut that cuts a branch opens with its own argument: in `general.moves`, `general.negamax`,
  `general.variants` and `four.bitboards`. So do the two specialists, `attack` and `breaker`.
"""

import sys
from typing import Any

from symcount._contract import requests as ask
from symcount._contract.description import PLAIN, Cost, Method, seconds_for
from symcount._contract.requests import Request, Runner
from symcount._rules.allowed import ANY_LINES
from symcount._rules.start import Start
from symcount._runtime.resources import Resources
from symcount._runtime.startup import Kernels

MOST_CELLS_UNLIMITED = 64  # empty ones. With more, `auto` gives up after a while

# On a position that a table could solve too. Under some rules there are few shortcuts, and a table is often
# the quicker.
_USUAL_SECONDS, _SECONDS_WITH_FEW_SHORTCUTS = 0.02, 20
_WITH_SHORTCUTS = {"maker", "blocked", "pattern"}


def is_quick(start: Start) -> bool:
    """Whether it is likely to beat a table on this one position."""
    return len(start.empty) <= MOST_CELLS_UNLIMITED and start.rules.variants.keys() <= _WITH_SHORTCUTS


def _cost_of(request: Request[Any], resources: Resources) -> Cost:
    doubtful = len(request.start.empty) > MOST_CELLS_UNLIMITED
    seconds = (
        _USUAL_SECONDS
        if request.start.rules.variants.keys() <= _WITH_SHORTCUTS
        else _SECONDS_WITH_FEW_SHORTCUTS
    )
    times = request.question.times if isinstance(request.question, ask.SolverQuestion) else 1
    return Cost(seconds_for(times, seconds), 0, doubtful=doubtful, is_guess=True)


def _goes_first(request: Request[Any]) -> bool:
    """For one position of Connect Four, once its kernel is loaded."""
    four, question = sys.modules.get(f"{__name__}.four"), request.question
    is_one = question is not ask.PROOF and not (
        isinstance(question, ask.SolverQuestion) and question.times > 1
    )
    return is_one and hasattr(four, "is_ready") and four.is_ready(request.start.rules)  # type: ignore[union-attr]


def _load() -> list[Runner]:
    from symcount._methods.search import counts

    return [
        ask.VALUE.answered_by(counts.value),
        ask.SOLUTION.answered_by(counts.solution),
        ask.ANY_SOLVER_QUESTION.answered_by(counts.inquiry),
        ask.PROOF.answered_by(counts.proof),
    ]


SEARCH = Method(
    name="search",
    answers=dict.fromkeys([ask.VALUE, ask.SOLUTION, ask.ANY_SOLVER_QUESTION, ask.PROOF], PLAIN),
    allows=ANY_LINES | {"gravity", "pieces", "maker", "turns", "losing", "exact"},
    forecast=_cost_of,
    load=_load,
    goes_first=_goes_first,
    kernels=Kernels(__name__, __file__, compile_seconds=7),
)
