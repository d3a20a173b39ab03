"""What to try when a method refuses a job as too large. Only what could lift that refusal is advised."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from symcount._contract.description import Method
from symcount._contract.requests import FILLS, GAMES, ODDS, Question, Request
from symcount._errors import NoRoom, TooLargeError
from symcount._planner.methods import able_methods
from symcount._rules.allowed import STANDARD_RULES
from symcount._rules.start import Start
from symcount._runtime.resources import Resources
from symcount._views.wording import (
    LATER_START,
    accepts,
    all_symmetries,
    argument,
    function_or_command,
    higher,
    lower,
    try_one_of,
)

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


@contextmanager
def advising_symmetries(start: Start) -> Iterator[None]:
    """If a job on a custom game that was given no symmetries is out of reach, the error advises them."""
    try:
        yield
    except TooLargeError as refusal:
        rules = start.rules
        lacks_symmetries = rules.grid is None and not rules.all_symmetries and rules.group_order == 1
        if lacks_symmetries and STANDARD_RULES.covers(rules) and accepts("all_symmetries"):
            refusal.add_advice(
                f"The game lists no symmetries; {all_symmetries()} finds any that it has, which can save "
                "most of the work"
            )
        raise


def _fits_with_fewer_plies(request: Request[Any], method: Method, resources: Resources) -> bool:
    """Whether a lower `max_ply` is worth advising.

    With "auto" it is, since some method can always count a few plies. A method that the user named may cost
    as much for one ply as for all, so its forecast for one ply decides.
    """
    if "depth" not in request.question.arguments or request.depth < 2:
        return False
    if resources.engine.method == "auto":
        return True
    return not method.forecast(request._replace(depth=1), resources).refusal
