"""`symcount formula`: the generating function of a strip's fills, with its recurrence and growth."""

import sys
from argparse import Namespace
from dataclasses import asdict
from reprlib import repr as brief
from typing import Any

from symcount import InvalidGameError, fill_generating_function, forecast
from symcount._cli.asking import engine_from
from symcount._cli.output import VERSION, question_record
from symcount._cli.values import FILL_FIELDS, N, field_names, figure_of, sides_of
from symcount._views.captions import rules_text
from symcount._views.records import Record, write_json
from symcount._views.results import forecast_table

# How many of the first terms are shown.
_TERMS = 13
_TERMS_BY_MARKS = 6


def answer(args: Namespace) -> None:
    names = field_names(args.field, FILL_FIELDS, "o_only+neither")
    field = "+".join(names)
    width = _width(args.game or "3xN")
    rules = {"k": width if args.k is None else args.k, "diagonals": not args.no_diagonals}
    arguments: dict[str, Any] = rules | {"by_marks": args.by_marks}
    about = question_record(args) | {"width": width, **arguments, "field": field}
    title = f"Generating function of the fills (X or O on every cell): {field}"
    game = f"Game: {rules_text({'shape': [width, 'n'], **rules})}"

    with engine_from(args) as engine:
        if args.forecast:
            expected = forecast(fill_generating_function, width, engine=engine, **arguments)
            if args.format == "json":
                write_json(about | {"forecast": asdict(expected)} | VERSION, sys.stdout)
            else:
                print(f"Forecast: {title}", game, "", forecast_table(expected).text(), sep="\n")
            return
        function = figure_of(fill_generating_function(width, engine=engine, **arguments), names)
    _show(function, width, [title, game], about, args)


def _show(function: Any, width: int, head: list[str], about: Record, args: Namespace) -> None:
    from symcount._views import formulas  # only now, as sympy would delay a refusal

    ratios = formulas.ratios_of(function)
    terms = formulas.first_terms(ratios, _TERMS_BY_MARKS if args.by_marks else _TERMS)
    result: Record = {"function": formulas.function_text(ratios), "terms": terms}
    if args.by_marks:
        recurrence = None
        facts = ["F is the sum of a(n)*z^n, and t marks each X."]
        facts += [f"a({n}) = {term}" for n, term in enumerate(terms)]
    else:
        (ratio,) = ratios
        recurrence = formulas.recurrence_of(ratio)
        growth = formulas.growth_rate(ratio, at_most=2**width)
        numerator, denominator = ([str(c) for c in formulas.coefficients_of(part)] for part in ratio)
        result |= {
            "numerator": numerator,
            "denominator": denominator,
            "order": len(recurrence.coefficients),
            "recurrence": list(map(str, recurrence.coefficients)),
            "holds_from": recurrence.holds_from,
            "growth_rate": str(growth),
        }
        facts = [
            "F is the sum of a(n)*z^n. The recurrence is proved, and no shorter one holds.",
            f"Order: {result['order']}",
            f"From n = 0: {', '.join(terms)}",
            f"Growth rate: {growth}",
        ]

    if args.format == "json":
        write_json(about | {"result": result} | VERSION, sys.stdout)
    elif args.format == "latex":
        comments = [f"% {line}" for line in head + facts]
        body = " \\\\\n".join(formulas.equations(ratios, recurrence, latex=True))
        print(*comments, r"\begin{align*}", body, r"\end{align*}", sep="\n")
    else:
        print(*head, "", *formulas.equations(ratios, recurrence, latex=False), "", *facts, sep="\n")


def _width(pattern: str) -> int:
    """The fixed side of a strip such as 3xN."""
    sides = sides_of(pattern) or []
    others = [side for side in sides if side != N]
    if len(sides) != 2 or len(others) != 1 or others[0].times:
        raise InvalidGameError(
            f"GAME must be a strip of one width and any length, such as 3xN, not {brief(pattern)}"
        )
    return others[0].plus
