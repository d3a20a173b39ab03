"""The columns method: under gravity, boards that have the same columns in any order are counted as one.

A column is a *word* of marks, read from the bottom, and a *state* is a multiset of words. Each way to place a
state's words side by side is one of its *orders*. These boards are the orders of a state with the words XO, X
and an empty one:

    O . .     O . .     . O .     . . O     . O .     . . O
    X X .     X . X     X X .     X . X     . X X     . X X

An order is *line-free* if nobody has a line on it. Words with a vertical line are never listed, so that
depends only on which words stand side by side. From a later start, a word holds only the marks that play
adds, and only columns of one height can change places.

Why it is right:
- Every earlier board of a line-free board is line-free. So the number of sequences that reach it is the
  number of ways to stack its words in alternate turns, which does not depend on their order:

      ways(state)  = the sum, over words topped by the last mover, of ways(state less that mark)
      line-free(t) = the sum, over states at ply t, of ways(state) x its line-free orders
      won(t + 1)   = the moves from those sequences - line-free(t + 1)

- The chance of a sequence depends only on how many columns are open at each move, so odds go the same way.
- A board is a position if taking off some top mark of the last mover leaves a line-free board with ways.
- A mark never moves. So the count can be cut by how the words begin, which is their *stems*. A word with the
  stem XO comes only from shorter words with that stem, from X and from the empty word. The states with given
  stems, and their earlier states, are a *piece* of the count. Each is a task that shares nothing with the
  rest.

    words.py     the board as words
    counts.py    turns each question into a sum over pieces
    pieces.py    cuts a count into pieces
    sweeps.py    counts one piece, ply by ply
    halves.py    lists a piece's states and moves, for each half of its columns
    bands.py     where each state lies in the table of its ply
    tables.py    keeps the tables' memory from one piece to the next
    kernels.py   works out the ways to each state, and adds up the results
    weights.py   the numbers that a state holds, for games and for odds
    circuit.py   builds a logic circuit that counts a state's line-free orders
    orders.py    feeds states to that circuit, and reads its counts
    stages.py    runs its gates
    walks.py     counts the orders in another way, for a board too wide for a circuit
    census.py    counts states without listing them, and bounds the sizes of things
    budget.py    chooses between circuit and walk, and how large a piece may be
    forecast.py  the time and memory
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
