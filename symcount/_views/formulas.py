"""A generating function in z, taken apart and written out. It may be a sum of fractions, and may hold t."""

from collections.abc import Iterator, Sequence
from decimal import Context, Decimal, localcontext
from typing import Any, NamedTuple

import sympy

_Z, _T = sympy.symbols("z t")  # the power of z is a strip's length, and that of t is its number of X's
_DIGITS = 12
_TEXT_WIDTH = 100
_LATEX_WIDTH = 70

Ratio = tuple[Any, Any]  # a numerator and a denominator, as sympy.Polys. The denominator's constant term is 1
Term = tuple[int, str]  # a coefficient, and what it multiplies


class Recurrence(NamedTuple):
    """a(n) is the sum of coefficients[i - 1]·a(n - i), for every n from `holds_from` on."""

    coefficients: list[int]
    holds_from: int


def ratios_of(function: Any) -> list[Ratio]:
    """The fractions whose sum is the function.

    Without t, they are joined into one, in lowest terms. With t, that would cost more than the proof.
    """
    parts = [sympy.fraction(part) for part in sympy.Add.make_args(function)]
    polynomial = sympy.Add(*(top for top, bottom in parts if bottom == 1))
    fractions = [(top, bottom) for top, bottom in parts if bottom != 1]
    if polynomial or not fractions:
        fractions.append((polynomial, 1))
    symbols = (_Z, _T) if function.has(_T) else (_Z,)
    ratios = [(sympy.Poly(top, *symbols), sympy.Poly(bottom, *symbols)) for top, bottom in fractions]
    while len(symbols) == 1 and len(ratios) > 1:
        ratios.append(_sum_in_lowest_terms(ratios.pop(), ratios.pop()))
    signs = (bottom.coeff_monomial(1) for _, bottom in ratios)
    return [(top * sign, bottom * sign) for (top, bottom), sign in zip(ratios, signs, strict=True)]


def _sum_in_lowest_terms(one: Ratio, other: Ratio) -> Ratio:
    """a/b + c/d, where each is in lowest terms. Only a factor that b and d share can then cancel."""
    a, b = one
    c, d = other
    shared, rest_of_b, rest_of_d = b.cofactors(d)
    _, top, uncancelled = (a * rest_of_d + c * rest_of_b).cofactors(shared)
    return top, rest_of_b * rest_of_d * uncancelled


def coefficients_of(polynomial: Any) -> list[int]:
    """The coefficients of a polynomial in z alone, the constant first."""
    return [int(c) for c in reversed(polynomial.all_coeffs())]


def recurrence_of(ratio: Ratio) -> Recurrence:
    top, bottom = ratio
    return Recurrence([-c for c in coefficients_of(bottom)[1:]], int(max(top.degree() + 1, bottom.degree())))


def first_terms(ratios: Sequence[Ratio], count: int) -> list[str]:
    """The first terms of the series, from n = 0. Each is a number, or a polynomial in t."""
    ring, t = sympy.ring("t", sympy.ZZ)

    def by_power_of_z(polynomial: Any) -> list[Any]:
        coefficients = [ring.zero] * count
        for (n, *power_of_t), c in polynomial.terms():
            if n < count:
                coefficients[n] += int(c) * t ** sum(power_of_t)
        return coefficients

    totals = [ring.zero] * count
    for top, bottom in ratios:
        series = by_power_of_z(top)
        divisor = by_power_of_z(bottom)
        for n in range(count):  # long division
            series[n] -= sum(divisor[i] * series[n - i] for i in range(1, n + 1))
            totals[n] += series[n]
    return [
        "".join(_signed([(int(c), _power("t", xs)) for (xs,), c in sorted(total.terms())]))
        for total in totals
    ]


def growth_rate(ratio: Ratio, at_most: int) -> Decimal:
    """The limit superior of a(n)^(1/n), to 12 digits. The precision is doubled until that changes none."""
    _, denominator = ratio
    coefficients = coefficients_of(denominator)
    precision = 5 * _DIGITS
    last = None
    while len(coefficients) > 1:
        with localcontext(prec=precision):
            root = _largest_root([+Decimal(c) for c in coefficients], Decimal(at_most))
        if (rate := Context(prec=_DIGITS).plus(root)) == last:
            return rate.quantize(1) if rate == int(rate) else rate
        precision *= 2
        last = rate
    return Decimal(0)


def _largest_root(coefficients: list[Decimal], x: Decimal) -> Decimal:
    """The largest root of the polynomial, whose highest coefficient comes first, by Newton's method from x.

    No term of the series is negative. So by Pringsheim's theorem the growth rate is a root, and no root is
    larger in size. From above it, Newton's steps never pass it, and each covers 1/degree of the way or more.
    """
    while True:
        value = slope = Decimal(0)
        for c in coefficients:  # Horner's rule
            slope = slope * x + value
            value = value * x + c
        if slope <= 0 or value * len(coefficients) < slope.scaleb(-2 * _DIGITS):
            return x
        x -= value / slope


def function_text(ratios: Sequence[Ratio]) -> str:
    """The function on one line, as the OEIS writes it and sympy reads it."""
    return " + ".join("/".join(f"({''.join(_signed(_terms(part)))})" for part in ratio) for ratio in ratios)


def equations(ratios: Sequence[Ratio], recurrence: Recurrence | None, latex: bool) -> list[str]:
    """The function, its polynomials and its recurrence, each broken into lines."""
    at = "(z, t)" if len(ratios[0][0].gens) > 1 else "(z)"
    subscript = "_" if latex else ""
    numbers = [f"{subscript}{n}" for n in range(1, len(ratios) + 1)] if len(ratios) > 1 else [""]
    sides = {f"F{at}": [" + ".join(f"P{n}{at} / Q{n}{at}" for n in numbers)]}
    for n, ratio in zip(numbers, ratios, strict=True):
        for letter, part in zip("PQ", ratio, strict=True):
            sides[f"{letter}{n}{at}"] = _signed(_terms(part, latex), latex)
    if recurrence:
        earlier = [(c, f"a(n-{i})") for i, c in enumerate(recurrence.coefficients, 1)]
        since = rf" \quad (n \ge {recurrence.holds_from})" if latex else f" for n >= {recurrence.holds_from}"
        sides["a(n)"] = [*_signed(earlier, latex), since]
    if latex:
        return [
            f"{name} &= " + " \\\\\n  &\\quad".join(_lines(side, _LATEX_WIDTH))
            for name, side in sides.items()
        ]
    return [
        f"{name} = " + f"\n{' ' * len(name)}  ".join(_lines(side, _TEXT_WIDTH))
        for name, side in sides.items()
    ]


def _terms(polynomial: Any, latex: bool = False) -> list[Term]:
    terms = []
    for exponents, c in reversed(polynomial.terms()):
        powers = [_power(symbol, exponent, latex) for symbol, exponent in zip("zt", exponents, strict=False)]
        terms.append((int(c), _product(powers, latex)))
    return terms


def _product(factors: Sequence[str], latex: bool) -> str:
    """An empty factor stands for 1."""
    times = " " if latex else "*"
    return times.join(factor for factor in factors if factor)


def _power(symbol: str, exponent: int, latex: bool = False) -> str:
    if exponent == 0:
        return ""
    if exponent == 1:
        return symbol
    return f"{symbol}^{{{exponent}}}" if latex else f"{symbol}^{exponent}"


def _signed(terms: Sequence[Term], latex: bool = False) -> list[str]:
    """Pieces that join into the sum, such as "1" and " - 2*z". A line may break between them."""
    pieces: list[str] = []
    for c, factor in terms:
        if c == 0:
            continue
        plus, minus = (" + ", " - ") if pieces else ("", "-")
        size = "" if abs(c) == 1 and factor else str(abs(c))
        pieces.append((minus if c < 0 else plus) + _product([size, factor], latex))
    return pieces or ["0"]


def _lines(pieces: Sequence[str], width: int) -> Iterator[str]:
    line = ""
    for piece in pieces:
        if line and len(line) + len(piece) > width:
            yield line
            line = ""
        line += piece
    yield line
