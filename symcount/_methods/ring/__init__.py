"""The ring method: the games and positions of Qubic, which is four in a row on 4x4x4.

Call a coordinate *outer* if it is 0 or 3, and *inner* if it is 1 or 2. That parts the cube into eight
*blocks* of eight cells, and every line has two cells in each of two blocks. For example, the line from
(0, 1, 0) to (0, 1, 3) has its ends in the block oio, and its two middle cells in oii. The corners (ooo) and
the centre (iii) are the *hub*. The other six blocks form a ring:

      ooi --- oii --- oio          Each link is a *joint* of four lines.
       |               |           Each block also has *spokes*, which are its lines to the hub.
      ioi --- ioo --- iio

Why it is right:
- Games follow from the number of *line-free* boards, on which nobody has a line. `_arithmetic/line_free.py`
  shows how.
- Fix a *pattern* of marks on the hub. Each spoke is then a condition on one block alone.
- A line of a joint lies in two blocks, and inclusion and exclusion parts them:

      boards on which nobody has the line = all boards - those on which X has it - those on which O has it

  In each of those three terms, the two blocks can be filled independently. So a line is *free* or *forced* to
  one of the players, and a joint has 3⁴ = 81 states. A block lies between two joints, so it is an 81 x 81
  matrix of polynomials. The line-free boards are the trace of the six matrices' product.
- The spokes are treated by inclusion and exclusion too. So a cell is either forced to a player, or free to
  hold anything, and the polynomials need to count only the forced cells. That keeps them sparse and their
  coefficients small. The free cells are filled in at the end, once for many patterns.
- Patterns that leave the same spokes open, up to symmetry and an exchange of the players, have the same
  trace. It is found once, with their multiplicity as a weight.
- The moves that make a line follow from the line-free boards too. But to count positions, each won board must
  count once, however many moves lead to it. Two lines share at most one cell, so a board with several lines
  has just one possible last move. On a board with a *lone* line, any new mark on that line can have been the
  last. All but one of those moves are *surplus*: from the empty board, three of the four.
- To sum the surplus, a player's line gets the weight surplus·ε in place of 0, where ε² = 0. A board with two
  lines then weighs nothing, and the coefficient of ε is the sum that is wanted. Each player has such an ε.

    cube.py         the blocks, joints, spokes and symmetries
    counts.py       turns each question into a sum of traces
    hubs.py         sorts the patterns on the hub into classes
    blocks.py       the matrices
    trace.py        the kernels that multiply them
    polynomials.py  the kernels that multiply their entries
    boards.py       fills in the free cells
"""

from math import comb
from typing import Any

from symcount._contract.description import PLAIN, Cost, Method
from symcount._contract.requests import GAMES, ODDS, POSITIONS, Request, Runner
from symcount._costs.need import Need
from symcount._methods.ring.cube import cube_of, symmetries_of
from symcount._rules.allowed import only
from symcount._rules.start import Start
from symcount._runtime.resources import Resources
from symcount._runtime.startup import Kernels

_DISTINCT = 0.945  # for each empty cell of the hub, the share of patterns that do not merge with another

# Measured, on one core.
_SET_UP_SECONDS = 2  # to sort the patterns of an empty hub
_CLASS_SECONDS = 2e-4  # at any depth, with all 48 cells of the ring empty
_TRACE_SECONDS = 1.25e-3  # more, for each such class that is counted to the end
_FULL_DEPTH = 30  # few monomials have a higher degree, so a deeper count takes little longer
_TIME_FOR_POSITIONS = 4.5  # times that for games
_PATTERN_BYTES = 250
_THREAD_BYTES = 30 << 20


def _cost_of(request: Request[Any], resources: Resources) -> Cost:
    start, depth = request.start, request.depth
    free = sum(cell in start.empty for cell in cube_of(start.rules.lines).hub)
    marks_in_hub = range(min((depth + 1) // 2, free) + 1)  # of one player
    patterns = sum(comb(free, a) * comb(free - a, b) for a in marks_in_hub for b in marks_in_hub)
    patterns //= len(symmetries_of(start))
    exchanges = 1 if start.ply else 2
    classes = int(patterns * _DISTINCT**free) // exchanges + 1
    # A mark in the ring rules out many states of the joints, so the time falls steeply as the ring fills.
    empty_share, depth_share = (len(start.empty) - free) / 48, min(depth / _FULL_DEPTH, 1)
    tracing = classes * (_CLASS_SECONDS * empty_share**2 + _TRACE_SECONDS * empty_share**8 * depth_share**4)
    if request.question is POSITIONS:
        tracing *= _TIME_FOR_POSITIONS
    seconds = 0.1 + _SET_UP_SECONDS / 2 ** (16 - free) + tracing / resources.cores
    memory = patterns * _PATTERN_BYTES + resources.threads_in_a_process * _THREAD_BYTES
    return Need("ring method", classes, "patterns").cost(seconds, memory, resources)


def _load() -> list[Runner]:
    from symcount._methods.ring import counts

    return [
        GAMES.answered_by(counts.games),
        ODDS.answered_by(counts.odds),
        POSITIONS.answered_by(counts.positions),
    ]


def _unsuited(start: Start) -> str | None:
    grid = start.rules.grid
    is_qubic = grid and (grid.shape, grid.k, grid.diagonals) == ((4, 4, 4), 4, True)
    return None if is_qubic else "takes only 4x4x4 with four in a row and diagonals"


RING = Method(
    name="ring",
    answers={GAMES: PLAIN, ODDS: PLAIN, POSITIONS: PLAIN},
    allows=only("no gravity", "misere", "any board", "later start", "more symmetries"),
    forecast=_cost_of,
    load=_load,
    kernels=Kernels(__name__, __file__, compile_seconds=4),
    unsuited=_unsuited,
)
