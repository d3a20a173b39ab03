"""The planes method: the values of all positions of a small board, 64 at a time.

Why it is right:
- The empty cells are cut into two halves, and a board is a pattern on each. Those with given numbers of marks
  on each half form a matrix, with a row for each pattern on one and a column for each on the other.
- A move on the first half changes the row alone. So the best such move is an OR of whole rows of the next
  ply, which are *planes* of bits. The other half's moves are the same in the transposed matrix.
- Without gravity, every line-free board is a position. A board with lines is one if they are all the last
  mover's and share a cell that play has marked, which can have been the last move.
"""

from symcount._contract.description import PLAIN, Cost, Method
from symcount._contract.requests import VALUES, Request, Runner
from symcount._contract.rows import Row
from symcount._costs.need import Need
from symcount._costs.table_size import arrangements
from symcount._rules.allowed import ANY_LINES
from symcount._rules.start import Start
from symcount._runtime.resources import Resources
from symcount._runtime.startup import Kernels

# It has no use for symmetry, so beyond this it needs many times the memory of `layers`.
_MAX_EMPTY = 20

# Measured, on one core.
_PLY_SECONDS, _BOARD_SECONDS, _BOARD_BYTES = 4e-4, 4e-10, 0.12


def _cost_of(request: Request[list[Row]], resources: Resources) -> Cost:
    boards = sum(arrangements(request.start, request.depth))
    seconds = request.depth * _PLY_SECONDS + boards * _BOARD_SECONDS
    return Need("planes method", boards, "boards").cost(seconds, int(boards * _BOARD_BYTES), resources)


def _load() -> list[Runner]:
    from symcount._methods.planes import counts

    return [VALUES.answered_by(counts.values)]


def _unsuited(start: Start) -> str | None:
    fits = start.moves and len(start.empty) <= _MAX_EMPTY
    return None if fits else f"takes an unfinished board with at most {_MAX_EMPTY} empty cells"


PLANES = Method(
    name="planes",
    answers={VALUES: PLAIN},
    allows=ANY_LINES | {"maker"},
    forecast=_cost_of,
    load=_load,
    kernels=Kernels(__name__, __file__, compile_seconds=1.5),
    unsuited=_unsuited,
)
