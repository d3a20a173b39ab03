"""Full boards on which a coin chose each mark."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from operator import sub
from typing import Any

from symcount._contract.requests import FILLS, Request
from symcount._contract.rows import FillRow
from symcount._errors import InvalidArgumentError
from symcount._game import Game
from symcount._planner.engine import Engine
from symcount._questions.arguments import checked_up_to, probability, start_of_fills
from symcount._questions.query import Query
from symcount._results import Fills, LazyRows


def count_fills(
    game: Game, *, up_to: str | None = None, board: Any = None, engine: Engine | None = None
) -> Fills[int]:
    """Counts the ways to fill every empty cell with X or O, by who then has a line.

    Nobody takes turns, and a line does not stop the filling. So n empty cells can be filled in 2^n ways.

    game: gives the cells, the winning lines and any marks that are already there.
    up_to: None counts every full board. "symmetry" counts full boards once if a symmetry of the start, such
        as a rotation or a reflection, turns one into the other.
    board: a board to fill in place of the game's own, such as "XX./.../...". It may hold any marks, even if
        play cannot reach it.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns `Fills`, whose `by_marks` splits the counts by the number of X's. Raises TooLargeError if the job
    does not fit in the memory or time at hand.

    >>> count_fills(Game.grid((3, 3)))
    Fills(x_only=198, o_only=198, both=84, neither=32, total=512)
    """
    return fills_query(game, up_to, board).answer(engine)


def fill_odds(
    game: Game, p: Any = Fraction(1, 2), *, board: Any = None, engine: Engine | None = None
) -> Fills[Any]:
    """Finds the exact chances of who has a line when a coin fills every empty cell with X or O.

    game: gives the cells, the winning lines and any marks that are already there.
    p: the chance that a cell gets X, from 0 to 1. A float is read as the decimal that was typed, so 0.1 is
        1/10. It may also be a sympy symbol or expression.
    board: a board to fill in place of the game's own, such as "XX./.../...". It may hold any marks, even if
        play cannot reach it.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns `Fills` of Fractions, or of polynomials in a sympy `p`. Its `by_marks[n]` has the chances of
    getting n X's and that result together. Raises TooLargeError if the job does not fit in the memory or time
    at hand.

    >>> fill_odds(Game.grid((3, 3))).neither
    Fraction(1, 16)
    """
    return fill_odds_query(game, p, board).answer(engine)


def fills_query(game: Game, up_to: str | None, board: Any) -> Query[list[FillRow], Fills[int]]:
    start = start_of_fills(game, board)
    request = Request(FILLS, start, len(start.empty), checked_up_to(up_to))
    return Query(request, partial(_fills, start.marks.count("X")))


def fill_odds_query(game: Game, p: Any, board: Any) -> Query[list[FillRow], Fills[Any]]:
    start = start_of_fills(game, board)
    given_xs = start.marks.count("X")
    if hasattr(p, "free_symbols"):
        present = partial(_symbolic_odds, given_xs, _symbolic(p))
    else:
        present = partial(_odds, given_xs, probability(p))
    return Query(Request(FILLS, start, len(start.empty)), present)


def _symbolic(p: Any) -> Any:
    import sympy

    if p.is_Rational or p.is_Float:
        return sympy.Rational(probability(p))
    if not isinstance(p, sympy.Expr) or (p.is_number and not (p.is_nonnegative and (1 - p).is_nonnegative)):
        raise InvalidArgumentError(f"p must be a number from 0 to 1 or a sympy symbol, not {p}")
    return p


def _odds(given_xs: int, p: Fraction, rows: Sequence[FillRow]) -> Fills[Any]:
    chances = (p**x * (1 - p) ** (len(rows) - 1 - x) for x in range(len(rows)))
    weighted = [[chance * count for count in row] for chance, row in zip(chances, rows, strict=True)]
    return _fills(given_xs, weighted)


def _symbolic_odds(given_xs: int, p: Any, rows: Sequence[FillRow]) -> Fills[Any]:
    """sympy is slow to build expressions, so coefficients are ints, and a row is built when it is read."""
    import sympy

    def odds(columns: Iterable[Sequence[int]], by_marks: Mapping[int, Fills[Any]]) -> Fills[Any]:
        stand_in = sympy.Dummy()
        polynomials = (sympy.Poly(_expanded(counts)[::-1], stand_in) for counts in columns)
        return _record((polynomial.as_expr(p) for polynomial in polynomials), by_marks)

    def row_odds(added_xs: int) -> Fills[Any]:
        """The odds of getting just so many X's: the same sums, with every other row's counts at 0."""
        before, after = [0] * added_xs, [0] * (len(rows) - added_xs - 1)
        return odds(([*before, count, *after] for count in figures[added_xs]), {})

    figures = [(*row, sum(row)) for row in rows]
    by_marks = LazyRows({given_xs + added_xs: partial(row_odds, added_xs) for added_xs in range(len(rows))})
    return odds(zip(*figures, strict=True), by_marks)


def _expanded(counts: Sequence[int]) -> list[int]:
    """The coefficients of the sum of counts[x] p^x (1 - p)^(n - x), the constant first.

    This is Horner's rule: each step multiplies the sum so far by 1 - p, and adds the next count times p^x.
    """
    coefficients: list[int] = []
    for count in counts:
        coefficients = list(map(sub, [*coefficients, count], [0, *coefficients]))
    return coefficients


def _fills(given_xs: int, rows: Sequence[Sequence[Any]]) -> Fills[Any]:
    """`rows[n]` is for the fills that add n X's to the `given_xs` that the start already has."""
    figures = [(*row, sum(row)) for row in rows]
    by_marks = {marks: _record(row, {}) for marks, row in enumerate(figures, given_xs)}
    return _record(map(sum, zip(*figures, strict=True)), by_marks)


def _record(figures: Iterable[Any], by_marks: Mapping[int, Fills[Any]]) -> Fills[Any]:
    x_only, o_only, both, neither, total = figures
    return Fills(x_only=x_only, o_only=o_only, both=both, neither=neither, total=total, by_marks=by_marks)
