"""The columns method: under gravity, boards that have the same columns in any order are counted as one.

A column is a *word* of the marks that play adds, read from the bottom. A *state* is a multiset of words for
each height that columns have at the start.

Why it is right:
- Every earlier board of a line-free board is line-free. So the number of sequences that reach it is the
  number of ways to stack its words in alternate turns, which does not depend on their order:

      ways(state)  = the sum, over words topped by the last mover, of ways(state less that mark)
      line-free(t) = the sum, over states at ply t, of ways(state) x its orders that hold no line
      won(t + 1)   = the moves from those sequences - line-free(t + 1)

- The chance of a sequence depends only on how many columns are open at each move, so odds go the same way.
- A board is a position if taking off some top mark of the last mover leaves a line-free board with ways.
- A mark never moves. So the states whose words begin with given *stems* need no others but their own
  earlier states, and each such *piece* is a task that shares nothing with the rest.
"""

from symcount._contract import requests as ask
from symcount._contract.description import PLAIN, WITH_CLASSES, Method
from symcount._contract.requests import Runner
from symcount._methods.columns.forecast import cost_of, takes_later_starts
from symcount._rules.allowed import only
from symcount._runtime.startup import Kernels


def _load() -> list[Runner]:
    from symcount._methods.columns import counts

    return [
        ask.GAMES.answered_by(counts.games),
        ask.ODDS.answered_by(counts.odds),
        ask.POSITIONS.answered_by(counts.positions),
    ]


COLUMNS = Method(
    name="columns",
    answers={ask.GAMES: WITH_CLASSES, ask.POSITIONS: WITH_CLASSES, ask.ODDS: PLAIN},
    allows=only("gravity", "misere", "later start"),
    forecast=cost_of,
    load=_load,
    takes_later_starts=takes_later_starts,
    kernels=Kernels(__name__, __file__, compile_seconds=4.5),
)
