"""The transfer method: the frontier idea in plain Python, with nothing to import or compile.

Why it is right:
- Games, odds and fills follow from the number of line-free boards, as `line_free` shows.
- Decide the cells in order. All that the later cells need to know of a player is what remains of the lines
  that the player has begun. Boards that agree in that for both players have the same
  completions, so they are one state.
- A state's completions are a polynomial in the two players' marks, which is held in one int (`sweep`).

It finds and counts its boards with none of frontier's code, which makes it a second opinion. Where the
polynomials are too large, it evaluates them modulo a prime instead (`checksum`).
"""

from typing import Any

from symcount._contract.description import PLAIN, WITH_CLASSES, Checksum, Method
from symcount._contract.requests import FILLS, GAMES, ODDS, Request, Runner
from symcount._methods.transfer.forecast import checksum_cost_of, cost_of
from symcount._rules.allowed import ANY_LINES
from symcount._runtime.job import Job


def _load() -> list[Runner]:
    from symcount._methods.transfer import counts

    return [GAMES.answered_by(counts.games), ODDS.answered_by(counts.odds), FILLS.answered_by(counts.fills)]


def _checksum_agrees(request: Request[Any], rows: Any, job: Job) -> bool:
    from symcount._methods.transfer.checksum import agrees

    return agrees(request, rows, job)


TRANSFER = Method(
    name="transfer",
    answers={GAMES: WITH_CLASSES, ODDS: PLAIN, FILLS: WITH_CLASSES},
    allows=ANY_LINES | {"fixed by", "pieces", "maker", "turns"},
    forecast=cost_of,
    load=_load,
    checksum=Checksum(checksum_cost_of, _checksum_agrees),
)
