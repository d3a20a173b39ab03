"""Strip formulas: their refusals, their own check, and how they are written. proofs/ has their values."""

import re
from itertools import islice

import pytest
import sympy
from command_line import document, output, result, symcount

from proofs.independent import strips
from symcount import (
    Engine,
    InvalidArgumentError,
    TooLargeError,
    VerificationError,
    fill_generating_function,
    forecast,
)
from symcount._strips import proof

z, t = sympy.symbols("z t")


def plain_counts(width, k, field, terms):
    no_x, neither = (list(islice(strips.line_free(width, k, True, who), terms)) for who in ("X", "XO"))
    weights = {"neither": (0, 0, 1), "o_only+neither": (0, 1, 0), "x_only": (0, 1, -1), "both": (1, -2, 1)}
    total, one, other = weights.get(field, (1, 0, 0))
    return [total * 2 ** (width * n) + one * no_x[n] + other * neither[n] for n in range(terms)]


@pytest.mark.parametrize(
    "field", ["neither", "o_only+neither", "x_only", "both", "both+x_only+o_only+neither"]
)
@pytest.mark.parametrize(("width", "k"), [(1, 1), (1, 2), (2, 2), (2, 3), (3, 3), (4, 3)])
def test_the_recurrence_holds_from_where_it_says_and_no_earlier(width, k, field):
    found = result(f"formula {width}xN -k {k} --field {field}")
    a, coefficients, first = (
        plain_counts(width, k, field, 120),
        list(map(int, found["recurrence"])),
        found["holds_from"],
    )
    holds = {
        n: a[n] == sum(c * a[n - i] for i, c in enumerate(coefficients, 1))
        for n in range(found["order"], 120)
    }
    assert [n for n in range(first, 120) if not holds[n]] == []
    assert not holds.get(first - 1)
    assert list(map(int, found["terms"])) == a[:13]

    top, bottom = (sympy.Poly(list(map(int, found[part]))[::-1], z) for part in ("numerator", "denominator"))
    assert sympy.gcd(top, bottom) == 1
    assert sympy.cancel(sympy.sympify(found["function"]) - top.as_expr() / bottom.as_expr()) == 0
    poles = [root for root in bottom.real_roots() if root > 0]
    assert float(found["growth_rate"]) == pytest.approx(float(1 / poles[0]) if poles else 0, rel=1e-11)


def test_a_repeated_root_gives_its_growth_rate_in_full():
    from symcount._views.formulas import growth_rate

    assert str(growth_rate((None, sympy.Poly((1 - z - z**2) ** 7, z)), 4)) == "1.61803398875"


def test_the_function_by_marks_can_be_read_back():
    found = result("formula 2xN -k 2 --field both --by-marks")
    assert found["terms"][:3] == ["0", "0", "6*t^2"]  # any two cells of a 2x2 board are a line
    series = sympy.series(sympy.sympify(found["function"]), z, 0, 4).removeO().expand()
    assert [series.coeff(z, n) for n in range(4)] == list(map(sympy.sympify, found["terms"][:4]))


def test_latex_holds_what_the_text_does():
    def bare(text):
        return re.sub(r"\\quad|[\\&{}*\s]", "", text)

    latex, text = output("formula 4xN -k 3 --format latex"), output("formula 4xN -k 3")
    equations = text.split("\n\n")[1].replace(" for n >= 32", "(n ge 32)")
    assert bare(latex.partition("\\begin{align*}")[2]) == bare(equations) + "endalign"
    assert "z^{32}" in latex


@pytest.mark.parametrize("by_marks", [False, True])
def test_a_wrong_guess_is_never_given(by_marks, monkeypatch):
    guess = proof.guess_denominator
    monkeypatch.setattr(proof, "guess_denominator", lambda *given: [*guess(*given)[:-1], 5])
    with pytest.raises(VerificationError):
        fill_generating_function(3, 3, by_marks=by_marks)


def test_a_recurrence_that_only_holds_for_a_while_is_never_given(monkeypatch):
    monkeypatch.setattr(proof, "guess_denominator", lambda *_: [1, -2])  # right until a line first fits
    with pytest.raises(VerificationError):
        fill_generating_function(1, 40)


@pytest.mark.parametrize("arguments", [(0, 3), (3, 0), (3.0, 3), ("3", 3), (True, 3), (3, None)])
def test_bad_arguments(arguments):
    with pytest.raises(InvalidArgumentError):
        fill_generating_function(*arguments)


@pytest.mark.parametrize(("width", "k", "by_marks"), [(9, 3, False), (10**9, 3, False), (7, 3, True)])
def test_past_reach_is_forecast_and_refused(width, k, by_marks):
    expected = forecast(fill_generating_function, width, k=k, by_marks=by_marks)
    with pytest.raises(TooLargeError, match="narrower") as refusal:
        fill_generating_function(width, k, by_marks=by_marks)
    assert refusal.value.forecast == expected
    assert not expected.fits


def test_the_forecast_minds_the_memory():
    arguments = {"k": 3, "by_marks": True}
    assert forecast(fill_generating_function, 4, **arguments).fits
    assert not forecast(fill_generating_function, 6, engine=Engine(memory_limit=500 << 20), **arguments).fits
    assert document("formula 5xN -k 3 --forecast")["forecast"]["fits"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("formula 3x3", "such as 3xN"),
        ("formula NxN", "such as 3xN"),
        ("formula 3x2N", "such as 3xN"),
        ("formula 0xN", "width must be at least 1"),
        ("formula --field x_wins", "x_only"),
        ("formula --field total+both", "overlap"),
        ("formula --wrap", "does not apply"),
    ],
)
def test_bad_command_lines(line, cause):
    status, out, err = symcount(line)
    assert (status, out) == (2, "")
    assert cause in err
