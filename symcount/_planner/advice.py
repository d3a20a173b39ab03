"""What to try when a method refuses a job as too large. Only what could lift that refusal is advised."""

from typing import Any

from symcount._contract.description import Method
from symcount._contract.requests import FILLS, GAMES, ODDS, Question, Request
from symcount._errors import NoRoom
from symcount._planner.methods import able_methods
from symcount._runtime.resources import Resources
from symcount._views.wording import LATER_START, argument, function_or_command, higher, lower, try_one_of

# The function and the command that estimate the answer to a question.
_ESTIMATES: dict[Question[Any], tuple[str, str]] = {
    GAMES: ("estimate_games", "estimate games"),
    ODDS: ("estimate_random_play_odds", "estimate odds"),
    FILLS: ("estimate_fill_odds", "estimate fill"),
}


def advice_for(request: Request[Any], method: Method, cause: str, resources: Resources) -> str:
    engine = resources.engine
    remedies = []
    if isinstance(cause, NoRoom) and engine.memory_limit:
        remedies.append(higher("memory_limit"))
    if isinstance(cause, NoRoom) and engine.cluster:
        remedies.append(("cluster", "workers with more memory for each thread"))
    if _fits_with_fewer_plies(request, method, resources):
        remedies.append(lower("max_ply"))
    if method.takes_later_starts(request.start):
        remedies.append(LATER_START)
    elif engine.method != "auto" and len(able_methods(request)) > 1:
        remedies.append(("method", argument("method", "auto")))
    sentences = [try_one_of(*remedies)]
    if request.question in _ESTIMATES and not request.up_to:
        sentences.append(f"For an estimate, use {function_or_command(*_ESTIMATES[request.question])}")
    return ". ".join(filter(None, sentences))


def _fits_with_fewer_plies(request: Request[Any], method: Method, resources: Resources) -> bool:
    """Some method can always count a few plies, but the one that was named may gain nothing by it."""
    if "depth" not in request.question.arguments or request.depth < 2:
        return False
    if resources.engine.method == "auto":
        return True
    return not method.forecast(request._replace(depth=1), resources).refusal
