"""The transfer method: counts boards without listing them, in plain Python with nothing to compile.

Why it is right:
- Games, odds and fills follow from the number of *line-free* boards, on which nobody has a line.
  `_arithmetic/line_free.py` shows how.
- A *sweep* decides the cells one at a time. All that the later cells need to know of a player is what remains
  of the lines that the player has begun. That is the player's *state*. Part-boards with the same pair of
  states have the same completions, so those are counted once. In a single row with k = 3, for example, a
  state is just how many marks in a row the player has at the end: 0, 1 or 2.
- Classes follow by Burnside's lemma, from the boards that each symmetry fixes. Such a board has one mark all
  along each cycle of the symmetry. So the sweep reads *units*, each of which is a cycle. In a plain count,
  every unit is one cell.

A large count is cut into independent *pieces*, by giving a few units their marks in each possible way. The
rule `pieces` is another matter: with *own pieces* each player has one mark, and with *shared pieces* both put
the same marks.

`frontier` has the same idea, but the two find and count their boards with separate code, so that each is a
second opinion on the other.

    counts.py    turns each question into counts of line-free boards
    pieces.py    lists the units and lines of one count, and cuts it into independent pieces
    states.py    finds one player's states
    sweep.py     counts the boards of a piece, over pairs of states
    checksum.py  tests another method's answer modulo a prime, where the full counts are too large
    forecast.py  the time and memory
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
