"""Formulas for the fills of strips of any length."""

from typing import Any

from symcount._costs.need import HOUR, Need
from symcount._errors import MAX_CELLS, InvalidArgumentError, TooLargeError, brief, whole_number
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._results import Fills, Forecast
from symcount._runtime.resources import OutOfTimeError, Resources
from symcount._runtime.tasks import checking
from symcount._strips import Matrix, Strip, cost_of, transfer_matrix
from symcount._views.wording import argument, function_or_command

# What it costs to import sympy.
_SYMPY_SECONDS = 0.5
_SYMPY_BYTES = 70 << 20


def fill_generating_function(
    width: int, k: int, *, diagonals: bool = True, by_marks: bool = False, engine: Engine | None = None
) -> Fills[Any]:
    """Finds formulas that count the ways to fill a strip of any length with X's and O's, by who has a line.

    Each is a generating function in the sympy symbol z: its coefficient of z^n is what `count_fills` gives
    for a board of `width` x n. The formulas are proved, and not fitted to a few terms.

    width: the number of cells across the strip.
    k: how many in a row make a line.
    diagonals: if False, only lines along and across the strip count.
    by_marks: if True, the formulas also have the symbol t, whose power is the number of X's.
    engine: an `Engine`, of which only the limits on memory and time apply.

    Returns `Fills` of sympy expressions. Each is a sum of fractions in lowest terms, and `neither` and
    `o_only + neither` are single fractions. Raises TooLargeError if the strip is too wide or `k` too large.
    """
    strip = _strip(width, k, diagonals, by_marks)
    planner = Planner(engine)
    with checking(planner.deadline.check):
        return _generating_functions(strip, planner.resources())


def _generating_functions(strip: Strip, resources: Resources) -> Fills[Any]:
    matrices = _matrices(strip)
    expected, refusal = _forecast(strip, matrices, resources)
    if refusal:
        raise TooLargeError(refusal, _advice(), expected)

    import sympy

    from symcount._strips.proof import Polynomial, rational_function

    z, t = sympy.symbols("z t")

    def expression(polynomial: Polynomial) -> Any:
        terms = (
            sympy.Mul(coefficient, z**length, t**x_marks)
            for length, row in enumerate(polynomial)
            for x_marks, coefficient in enumerate(row)
            if coefficient
        )
        return sympy.Add(*terms)

    def function(players: str) -> Any:
        """The generating function of the fills in which none of these players has a line."""
        numerator, denominator = rational_function(matrices[players], strip)
        return expression(numerator) / expression(denominator)

    no_x, neither = function("X"), function("XO")
    no_o = function("O") if strip.by_marks else no_x
    total = 1 / (1 - z * (1 + t if strip.by_marks else 2) ** strip.width)
    return Fills(
        x_only=no_o - neither,
        o_only=no_x - neither,
        both=total - no_x - no_o + neither,
        neither=neither,
        total=total,
    )


def forecast_of_formula(
    width: int, k: int, diagonals: bool, by_marks: bool, resources: Resources
) -> Forecast:
    strip = _strip(width, k, diagonals, by_marks)
    try:
        with resources.deadline.while_forecasting():
            return _forecast(strip, _matrices(strip), resources)[0]
    except TooLargeError as refusal:
        if refusal.forecast is None:
            raise
        return refusal.forecast


def _advice() -> str:
    terms = function_or_command("count_fills", "sequence fill")
    return f"Use a narrower strip or a smaller {argument('k')}. {terms} gives terms without a formula"


def _strip(width: object, k: object, diagonals: object, by_marks: object) -> Strip:
    for name, flag in (("diagonals", diagonals), ("by_marks", by_marks)):
        if getattr(flag, "ndim", 0) or flag not in (True, False):
            raise InvalidArgumentError(f"{name} must be True or False, not {brief(flag)}")
    strip = Strip(
        whole_number(width, "width", least=1), whole_number(k, "k", least=1), bool(diagonals), bool(by_marks)
    )
    if strip.k > MAX_CELLS:
        raise TooLargeError(f"k is {brief(strip.k)}, and the limit is {MAX_CELLS:,}")
    return strip


def _matrices(strip: Strip) -> dict[str, Matrix]:
    """By the players who must have no line. O needs a matrix apart from X's only if marks are counted."""
    kinds = ["X", "XO", "O"] if strip.by_marks else ["X", "XO"]
    try:
        return {players: transfer_matrix(strip, players) for players in kinds}
    except OutOfTimeError:
        raise
    except TooLargeError as refusal:
        unknown = Forecast(method="transfer", fits=False, memory=None, seconds=None)
        raise TooLargeError(refusal.cause, _advice(), unknown) from None


def _forecast(strip: Strip, matrices: dict[str, Matrix], resources: Resources) -> tuple[Forecast, str | None]:
    """The forecast, and the cause of a refusal if it does not fit."""
    costs = [cost_of(matrix, strip) for matrix in matrices.values()]
    seconds = sum(time for time, _ in costs) + _SYMPY_SECONDS
    memory = sum(size for _, size in costs)
    need = Need("formula", max(map(len, matrices.values())))
    refusal = need.too_slow(seconds, HOUR) or need.shortage(memory, resources)
    expected = Forecast(method="transfer", fits=not refusal, memory=memory + _SYMPY_BYTES, seconds=seconds)
    return expected, refusal
