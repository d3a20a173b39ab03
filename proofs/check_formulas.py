"""Each strip's generating function, expanded by sympy, gives what a plain count gives."""

import json
from itertools import islice, product
from typing import Any

import sympy
from independent import rules, strips
from independent.oracle import Oracle
from support.harness import Checks, Proof, equal
from support.reference import DATA
from sympy.polys.ring_series import rs_mul, rs_series_inversion

from symcount import fill_generating_function

proof = Proof(__doc__)

z, t = sympy.symbols("z t")
KINDS = ("x_only", "o_only", "both", "neither", "total")
FIGURES = json.loads((DATA / "strips.json").read_text(encoding="utf-8"))


def expanded(function: Any, terms: int) -> list[Any]:
    """The coefficients of z^0, z^1, ..., as polynomials in t."""
    ring, length, _ = sympy.ring("z t", sympy.QQ)
    series = ring.zero
    for top, bottom in map(sympy.fraction, sympy.Add.make_args(function)):
        series += rs_mul(ring(top), rs_series_inversion(ring(bottom), length, terms), length, terms)
    return [series.coeff_wrt(length, n).as_expr() for n in range(terms)]


def without_a_line_of_xs(width: int, k: int = 3, **options: bool) -> Any:
    functions = fill_generating_function(width, k, **options)
    return functions.o_only + functions.neither


def recurrence(function: Any) -> list[int]:
    first, *rest = reversed(sympy.Poly(sympy.denom(function), z).all_coeffs())
    return [-c / first for c in rest]


def numbers(text: str) -> list[int]:
    return [int(number) for number in text.split()]


@proof.claim("On small boards, each function gives what a list of all the fills gives, by kind and by X's")
def listing(full: bool) -> Checks:
    quick = [
        (1, 1, True),
        (1, 3, True),
        (2, 2, True),
        (2, 2, False),
        (2, 3, True),
        (3, 2, True),
        (3, 3, True),
    ]
    for width, k, diagonals in product((1, 2, 3), (1, 2, 3, 4), (True, False)) if full else quick:
        functions = fill_generating_function(width, k, diagonals=diagonals, by_marks=True)
        lengths = range(1, (12 if full else 9) // width + 1)
        boards = [Oracle(rules.grid((width, n), k, diagonals=diagonals)).count_fills() for n in lengths]
        for kind in KINDS:
            listed = [sum(row[kind] * t**xs for xs, row in fills["by_marks"].items()) for fills in boards]
            found = expanded(getattr(functions, kind), len(boards) + 1)[1:]
            yield equal(f"width {width}, k = {k}, diagonals {diagonals}: {kind}", found, listed)


@proof.claim("On long strips, each function gives the plain count")
def long_strips(full: bool) -> Checks:
    cases = [(3, 3, True, 60), (4, 3, True, 100), (4, 3, False, 60), (3, 4, True, 60), (6, 2, True, 40)]
    for width, k, diagonals, terms in cases + [(4, 4, True, 260)] * full:
        functions = fill_generating_function(width, k, diagonals=diagonals)
        no_x, neither = (
            list(islice(strips.line_free(width, k, diagonals, who), terms)) for who in ("X", "XO")
        )
        one = [a - b for a, b in zip(no_x, neither, strict=True)]
        total = [2 ** (width * n) for n in range(terms)]
        both = [whole - 2 * a - b for whole, a, b in zip(total, one, neither, strict=True)]
        for kind, counts in zip(KINDS, (one, one, both, neither, total), strict=True):
            yield equal(f"width {width}, k = {k}: {kind}", expanded(getattr(functions, kind), terms), counts)


@proof.claim("So does each function of two variables, at t = 3")
def by_marks(full: bool) -> Checks:
    for width, terms in [(3, 50)] + [(4, 100)] * full:
        functions = fill_generating_function(width, 3, by_marks=True)
        for who, kind in (("X", functions.o_only), ("O", functions.x_only), ("XO", 0)):
            counts = list(islice(strips.line_free(width, 3, True, who, t=3), terms))
            yield equal(
                f"width {width}: {who}", expanded((kind + functions.neither).subs(t, 3), terms), counts
            )


@proof.claim("A181219, A181220 and A181221 (R. H. Hardin): their terms, and the two empirical recurrences")
def hardin(full: bool) -> Checks:
    for name in ("A181219", "A181220", "A181221"):
        entry = FIGURES[name]
        function, terms = without_a_line_of_xs(entry["width"]), numbers(entry["terms"])
        yield equal(f"{name}: terms", expanded(function, len(terms) + 1)[1:], terms)
        if "recurrence" in entry:
            yield equal(f"{name}: recurrence", recurrence(function), numbers(entry["recurrence"]))


@proof.claim("A339631 (Zeilberger, Kim, Mistry and Zheng): the function of two variables, and its terms")
def drawn_boards(full: bool) -> Checks:
    entry, neither = FIGURES["A339631"], fill_generating_function(3, 3, by_marks=True).neither
    terms = numbers(entry["terms"])
    series = expanded(neither, len(terms))
    from_length_two = neither - series[0] - series[1] * z
    yield equal("the difference", sympy.cancel(from_length_two - sympy.sympify(entry["function"])), 0)
    yield equal("the terms", [a.coeff(t, (3 * n + 1) // 2) for n, a in enumerate(series)], terms)


@proof.claim("The recorded function of width 5 is symcount's, and fits the plain count")
def width_five(full: bool) -> Checks:
    entry, function = FIGURES["width-5"], without_a_line_of_xs(5)
    top, bottom = (numbers(entry[part]) for part in ("numerator", "denominator"))
    found = [sympy.Poly(part, z).all_coeffs()[::-1] for part in sympy.fraction(function)]
    yield equal("the function", found, [top, bottom])
    # The plain count has the empty state, and 24 + 24² more: that bounds its order, so these terms settle it.
    terms = 1 + 24 + 24**2 + len(bottom) if full else 2 * len(bottom)
    counts = list(islice(strips.line_free(5, 3, True, "X"), terms))
    products = [sum(q * a for q, a in zip(bottom, counts[n::-1], strict=False)) for n in range(terms)]
    yield equal("the denominator times the counts", products, top + [0] * (terms - len(top)))


if __name__ == "__main__":
    proof.main()
