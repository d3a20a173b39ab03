"""Numbers as text, and tables of text as plain lines or as HTML. Nothing is ever cut or wrapped.

Numbers go through Decimal, which has no limit on digits and does not overflow.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import (
    MAX_EMAX,
    MAX_PREC,
    MIN_EMIN,
    ROUND_CEILING,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    Context,
    Decimal,
)
from fractions import Fraction
from html import escape
from itertools import chain, islice
from typing import NamedTuple

_EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[])
_EIGHT_DIGITS = Context(prec=8, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[])


def in_full(figure: object, separator: str = "") -> str:
    """Every digit of a count or a fraction. Anything else is written as it writes itself."""
    if isinstance(figure, Fraction):
        numerator = in_full(figure.numerator)
        return numerator if figure.denominator == 1 else f"{numerator}/{in_full(figure.denominator)}"
    return f"{Decimal(figure):{separator}}" if isinstance(figure, int) else str(figure)


def repr_in_full(figure: object) -> str:
    if isinstance(figure, Fraction):
        return f"Fraction({in_full(figure.numerator)}, {in_full(figure.denominator)})"
    return in_full(figure) if isinstance(figure, int) else repr(figure)


def approximate(chance: Fraction) -> str:
    """The chance as a decimal, to eight significant digits."""
    return f"{_EIGHT_DIGITS.divide(*chance.as_integer_ratio()):g}"


def percent(chance: Fraction, places: int = 2) -> str:
    """Only certainty is shown as 0% or 100%."""
    if chance.denominator == 1:
        return f"{100 * chance}%"
    step = 10**-places
    rounded = round(float(100 * chance), places)
    if rounded == 0:
        return f"<{step:.{places}f}%"
    if rounded == 100:
        return f">{100 - step:.{places}f}%"
    return f"{rounded:.{places}f}%"


def interval(value: Decimal, low: Decimal, high: Decimal) -> tuple[str, str, str]:
    """An estimate and its bounds as text, down to the first digit in doubt. Bounds are rounded outward."""
    if low == high:
        return (f"{value:,}",) * 3
    half_width = _EXACT.multiply(_EXACT.subtract(high, low), Decimal("0.5"))
    doubtful = half_width.adjusted()  # the power of ten of its first digit
    return (
        _rounded(value, doubtful, ROUND_HALF_EVEN),
        _rounded(low, doubtful, ROUND_FLOOR),
        _rounded(high, doubtful, ROUND_CEILING),
    )


def _rounded(number: Decimal, place: int, rounding: str) -> str:
    if not number:
        return "0"
    # In a lopsided interval, a number below the doubtful place still keeps its first digit.
    place = min(place, number.adjusted())
    rounded = number.quantize(_EXACT.scaleb(1, place), rounding, _EXACT)
    needs_an_exponent = place > 0 or rounded.adjusted() < -4
    return f"{rounded:e}".replace("+", "") if needs_an_exponent else f"{rounded:,f}"


TextRow = Sequence[str]


class TextTable(NamedTuple):
    """The first `left_columns` hold words, and the rest hold numbers, which go to the right.

    The header may be empty.
    """

    header: TextRow
    rows: Sequence[TextRow]
    left_columns: int = 1

    @classmethod
    def of_columns(cls, columns: Mapping[str, Sequence[str]]) -> "TextTable":
        return cls(list(columns), list(zip(*columns.values(), strict=True)))

    def text(self) -> str:
        rows = [self.header, *self.rows] if self.header else self.rows
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join(_line(row, widths, self.left_columns) for row in rows)

    def html(self) -> str:
        def line(row: TextRow, tag: str) -> str:
            sides = ("left" if column < self.left_columns else "right" for column in range(len(row)))
            cells = (
                f'<{tag} style="text-align:{side};white-space:nowrap">{escape(text)}</{tag}>'
                for side, text in zip(sides, row, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        head = f"<thead>{line(self.header, 'th')}</thead>" if self.header else ""
        body = "".join(line(row, "td") for row in self.rows)
        return f'<div style="overflow-x:auto"><table>{head}<tbody>{body}</tbody></table></div>'


def streamed_lines(rows: Iterable[TextRow]) -> Iterator[str]:
    """A header and its rows, each as it comes. The first two set the widths; longer text pushes right."""
    rest = iter(rows)
    first = list(islice(rest, 2))
    widths = [max(map(len, column)) for column in zip(*first, strict=True)]
    return (_line(row, widths, len(row)) for row in chain(first, rest))


def _line(row: TextRow, widths: Sequence[int], left_columns: int) -> str:
    cells = [
        text.ljust(width) if column < left_columns else text.rjust(width)
        for column, (text, width) in enumerate(zip(row, widths, strict=True))
    ]
    return "  ".join(cells).rstrip()
