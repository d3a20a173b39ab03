"""The frontier method: counts boards without listing them, in compiled kernels. It takes games without
gravity, and the fills of any game.

Why it is right:
- Games and fills follow from the number of *line-free* boards, on which nobody has a line.
  `_arithmetic/line_free.py` shows how.
- A board with a line is a position if dropping one of the last mover's marks leaves it line-free.
- Each of these is a *condition* on one player's cells alone. An automaton can check it, by reading the cells
  in order and learning of each whether it is the player's. In a single row with k = 3, for example, the
  automaton for "line-free" has three states, for 0, 1 or 2 marks in a row at the end.
- So the boards are the paths through pairs of states, one for each player. A *sweep* counts those paths.
- Classes follow by Burnside's lemma, from the boards that each symmetry fixes. Such a board has one mark all
  along each cycle of the symmetry. So a sweep reads *units*, each of which is a cycle. In a plain count,
  every unit is one cell. A sequence of moves is fixed only if each of its cells is.

A large count is cut into independent *pieces*, by giving a few units their marks in each possible way. Each
piece has its own automata, and its own order of the units. The rule `pieces` is another matter: with *own
pieces* each player has one mark, and with *shared pieces* both put the same marks.

    counts.py    turns each question into sweeps
    units.py     what a sweep reads (`UnitBoard`), what it counts (`Goal`), and how it is cut into pieces
    sweeps.py    runs the pieces as tasks, and adds them up
    pieces.py    counts one piece, by the next four files in turn
    automata.py  builds the automaton of a condition
    sifting.py   finds a better order of the units
    graphs.py    the operations on automata: product and minimization
    paths.py     counts the paths of the product
    vectors.py   the kernel that adds up the counts, and their layout in memory
    forecast.py  the time and memory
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
    kernels=Kernels(__name__, __file__, compile_seconds=2.8),
)
