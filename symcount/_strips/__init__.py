"""The generating function for the fills of a strip of fixed width, by the transfer-matrix method.

A *fill* has an X or an O on every cell. The strip is `width` x n, and the function covers every n at once.
It is the series of a(n)·zⁿ, where a(n) counts the fills of length n, written as a ratio of two polynomials.

Why the formula is proved, and not fitted:
- Read the strip a column at a time. All that later columns need to know is how far each line has come, so
  the line-free fills of length n are the walks of n steps on d states. With M as the matrix of those
  steps, their number is a(n) = (Mⁿ·1)[start].
- A denominator Q is guessed from the first 2d terms. Nothing rests on how.
- The coefficients of Q times the series are then computed exactly. Past the degree of Q they are
  (Mʲ·v)[start] for one vector v. By Cayley-Hamilton, if d of those in a row are zero, all the rest are.
  So the product is a polynomial, and that is the numerator.

Read this file first. It builds the matrix, and loads no NumPy. proof.py then guesses Q and proves it.
"""

from typing import NamedTuple

from symcount._errors import TooLargeError
from symcount._runtime.tasks import stop_if_abandoned

# For each state, its moves as (the next state, the X's in the column). State 0 is the start.
Matrix = list[list[tuple[int, int]]]

# All 2^width ways to fill a column are listed, and a state has up to that many moves. So a wider strip would
# mostly meet the second limit, unless that is raised too.
_WIDEST = 16
_MOST_MOVES = 1 << 22  # states times columns, before any are merged

# Measured costs. The guess pays these for each prime and each term of the series:
_STEP_SECONDS = 2.5e-5
_ENTRY_SECONDS = 4e-9
# The proof pays these for each addition of two ints:
_ADDITION_SECONDS = 6e-8
_BIT_SECONDS = 4e-11
# sympy pays these for each term of the result:
_TERM_SECONDS = 2e-4
_TERM_BYTES = 1000
_MOVE_BYTES = 100


class Strip(NamedTuple):
    width: int
    k: int
    diagonals: bool
    by_marks: bool  # whether a second variable, t, counts the X's


def transfer_matrix(strip: Strip, players: str) -> Matrix:
    """For the fills in which none of `players` has a line."""
    return _merged(_unmerged_matrix(strip, players))


def _unmerged_matrix(strip: Strip, players: str) -> Matrix:
    """A *track* is a way for one player's line to cross k columns: along a row, or diagonally from a row.

    A state has k bits for each track. Bit j is set if the player holds the track's first j + 1 cells, ending
    in the latest column:

        X's track along a row, with k = 3       the row ends in    bits 2, 1, 0
                                                   O               0 0 0
                                                  OX               0 0 1
                                                 OXX               0 1 1
                                                 XXX               1 1 1    a line, so no state has it

    So a column shifts the state, begins every track anew, and keeps the bits whose cells it gives the player.
    """
    width, k, diagonals, by_marks = strip
    if width > _WIDEST:
        raise TooLargeError(f"a formula takes a strip of width {_WIDEST} at most")
    slopes = (0, 1, -1) if diagonals else (0,)
    tracks = [
        [(player, row + slope * j) for j in range(k)]
        for player in players
        for slope in slopes
        for row in range(width)
        if 0 <= row + slope * (k - 1) < width
    ]
    places = [place for track in tracks for place in track]
    first_bits = sum(1 << at for at in range(0, len(places), k))
    last_bits = first_bits << k - 1

    columns = []  # for each column with no line of its own, the bits that it keeps and its number of X's
    for number in range(1 << width):
        stop_if_abandoned()
        marks = f"{number:0{width}b}".replace("0", "O").replace("1", "X")
        if not any(player * k in marks for player in players):
            held = sum(1 << at for at, (player, row) in enumerate(places) if marks[row] == player)
            columns.append((held, marks.count("X") if by_marks else 0))

    states = [0]
    numbers = {0: 0}
    matrix = []
    for state in states:
        stop_if_abandoned()
        if len(states) * max(len(columns), 32) > _MOST_MOVES:
            raise TooLargeError(f"the strip's transfer matrix has over {_MOST_MOVES:,} entries")
        reach = state << 1 | first_bits
        moves = []
        for held, xs in columns:
            following = reach & held
            if not following & last_bits:  # no line is complete
                if following not in numbers:
                    numbers[following] = len(states)
                    states.append(following)
                moves.append((numbers[following], xs))
        matrix.append(moves)
    return matrix


def _merged(matrix: Matrix) -> Matrix:
    """Partition refinement: the states of one block end with equally many moves into each block, and so
    with equally many walks of any length. Mirror images are merged in this way."""
    blocks = [0] * len(matrix)
    while True:
        stop_if_abandoned()
        kinds: dict[tuple[tuple[int, int], ...], int] = {}
        rows = (tuple(sorted([(blocks[to], xs) for to, xs in moves])) for moves in matrix)
        finer = [kinds.setdefault(row, len(kinds)) for row in rows]
        if finer == blocks:
            return list(map(list, kinds))
        blocks = finer


def cost_of(matrix: Matrix, strip: Strip) -> tuple[float, int]:
    """A forecast of the seconds and bytes that `rational_function` takes.

    It assumes that the recurrence has about three terms for every four states, and that a coefficient has
    half as many bits as the recurrence has terms.
    """
    states = len(matrix)
    moves = sum(map(len, matrix))
    order = 3 * states // 4 + 1
    powers_of_t = order * strip.width // 2 + 1 if strip.by_marks else 1
    guessed_bits = powers_of_t * (order // 2 + 8)
    proved_bits = powers_of_t * strip.width * (order + states) if strip.by_marks else guessed_bits
    primes = guessed_bits // 31 + 2
    guess = primes * 2 * states * (_STEP_SECONDS + (moves + 4 * order) * _ENTRY_SECONDS)
    proof = order * moves * (_ADDITION_SECONDS + proved_bits * _BIT_SECONDS)
    terms = order * powers_of_t
    return (
        guess + proof + terms * _TERM_SECONDS,
        moves * _MOVE_BYTES + states * proved_bits // 2 + terms * _TERM_BYTES,
    )
