"""The planes method: the values of all the positions of a small board, 64 with each instruction.

It makes no use of symmetry. The empty cells are cut into two *halves*, and a board is a *pattern* of marks on
each. The boards with given numbers of X's and O's on each half form a matrix of bits:

                      patterns on the second half
                    +---------------------------+
    patterns on     |  1 if the board is won    |        A second *plane* of bits says if it is not lost.
    the first half  +---------------------------+        Both are for the player who has just moved.

Why it is right:
- A move on the first half changes the row alone. So the best such move, for all the boards of a row at once,
  is an OR of whole rows of the next ply. The second half's moves are the same in the transposed matrix.
- Without gravity, every line-free board is a position. A board with lines is one if they are all the last
  mover's and share a cell that play has marked, which can have been the last move.

All of it is in `counts.py`.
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

# The method makes no use of symmetry, so with more cells it needs many times the memory of `layers`. Its
# types would hold 22 cells: past that, a pattern's place in its group outgrows the int16 of `Half.children`.
_MAX_EMPTY = 20

# Measured, on one core.
_PLY_SECONDS = 4e-4
_BOARD_SECONDS = 4e-10
_BOARD_BYTES = 0.12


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
    kernels=Kernels(__name__, __file__, compile_seconds=0.7),
    unsuited=_unsuited,
)
