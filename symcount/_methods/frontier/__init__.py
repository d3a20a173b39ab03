"""The frontier method: counts boards without listing them. It needs a game without gravity, but for fills.

Why it is right:
- Games and fills follow from the number of line-free boards, as `line_free` shows.
- A board with a line is a position if dropping one of the last mover's marks leaves it line-free.
- Each of these is a rule on one player's cells, which an automaton checks as it reads the cells in
  order. Boards are the paths through pairs of states, and a sweep counts the paths.
- Classes follow by Burnside's lemma, from the boards that each symmetry fixes. A sequence is fixed
  only if each of its cells is.
"""

from symcount._contract.description import PLAIN, WITH_CLASSES, Method
from symcount._contract.requests import FILLS, GAMES, ODDS, POSITIONS, Runner
from symcount._methods.frontier.forecast import cost_of
from symcount._rules.allowed import ANY_LINES
from symcount._runtime.startup import Kernels


def _load() -> list[Runner]:
    from symcount._methods.frontier import counts

    return [
        GAMES.answered_by(counts.games),
        ODDS.answered_by(counts.odds),
        POSITIONS.answered_by(counts.positions),
        FILLS.answered_by(counts.fills),
    ]


FRONTIER = Method(
    name="frontier",
    answers={GAMES: WITH_CLASSES, ODDS: PLAIN, POSITIONS: WITH_CLASSES, FILLS: WITH_CLASSES},
    allows=ANY_LINES | {"fixed by", "pieces", "maker", "turns"},
    forecast=cost_of,
    load=_load,
    kernels=Kernels(__name__, __file__, compile_seconds=2.3),
)
