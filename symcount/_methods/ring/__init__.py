"""The ring method: the games and positions of 4x4x4.

Why it is right:
- Games follow from the number of line-free boards, as `line_free` shows.
- The cube parts into eight blocks, and every line has two cells in each of two blocks (`cube`). Fix the marks
  on the *hub*: the corners and the centre. The other six blocks form a ring, with four lines at each *joint*.
- By inclusion and exclusion, each of those lines is left free, or is forced to be one player's and counts
  negatively. So a joint has 81 states, a block is a matrix of polynomials in the two players' marks, and the
  line-free boards are the trace of the six matrices' product (`blocks`, `trace`).
- Patterns on the hub that leave the same lines open, up to symmetry and an exchange of the players, have the
  same trace. It is found once, with their multiplicity as a weight (`counts`).
- The moves that make a line follow from the line-free boards too. Two lines share at most one cell, so a won
  board has one last move, unless it has a *lone* line. Then any new mark on that can have been the last, and
  all but one are *surplus*. To sum those, a player's line gets the weight surplus·ε, and not 0, with ε² = 0.
"""

from math import comb
from typing import Any

from symcount._contract.description import PLAIN, Cost, Method
from symcount._contract.requests import GAMES, ODDS, POSITIONS, Request, Runner
from symcount._costs.need import DAY, Need
from symcount._methods.ring.cube import cube_of, symmetries_of
from symcount._rules.allowed import only
from symcount._rules.start import Start
from symcount._runtime.resources import Resources
from symcount._runtime.startup import Kernels

_DISTINCT = 0.945  # for each empty cell of the hub, the share of patterns that do not merge with another

# Measured, on one core.
_SET_UP_SECONDS, _CLASS_SECONDS, _TRACE_SECONDS = 2, 2e-4, 0.008
_LONE_LINES = 3.5  # times as long
_PATTERN_BYTES, _THREAD_BYTES = 250, 30 << 20


def _cost_of(request: Request[Any], resources: Resources) -> Cost:
    start, depth = request.start, request.depth
    free = sum(cell in start.empty for cell in cube_of(start.rules.lines).hub)
    most = range(min((depth + 1) // 2, free) + 1)
    patterns = sum(comb(free, a) * comb(free - a, b) for a in most for b in most) // len(symmetries_of(start))
    classes = int(patterns * _DISTINCT**free) // (1 if start.ply else 2) + 1
    marks = min(len(start.empty) - free, 2 * depth)
    tracing = classes * (_CLASS_SECONDS + _TRACE_SECONDS * (marks / 48) ** 4)
    tracing *= _LONE_LINES if request.question is POSITIONS else 1
    seconds = 0.1 + _SET_UP_SECONDS / 2 ** (16 - free) + tracing / resources.cores
    memory = patterns * _PATTERN_BYTES + resources.threads_in_a_process * _THREAD_BYTES
    return Need("ring method", classes, "patterns").cost(seconds, memory, resources, DAY)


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
    kernels=Kernels(__name__, __file__, compile_seconds=3),
    unsuited=_unsuited,
)
