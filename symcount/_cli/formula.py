"""`symcount formula`: the generating function of a strip's fills, with its recurrence and growth."""

import sys
from argparse import Namespace
from dataclasses import asdict
from reprlib import repr as brief
from typing import Any

from symcount import InvalidGameError, fill_generating_function, forecast
from symcount._cli.output import VERSION, question_record
from symcount._cli.values import FILL_FIELDS, N, field_names, figure_of, sides_of
from symcount._views.captions import rules_text
from symcount._views.records import write_json
from symcount._views.results import forecast_table

_TERMS, _TERMS_BY_MARKS = 13, 6


def answer(args: Namespace) -> None:
    names, width = field_names(args.field, FILL_FIELDS, "o_only+neither"), _width(args.game or "3xN")
    strip = {"k": width if args.k is None else args.k, "diagonals": not args.no_diagonals}
    arguments: dict[str, Any] = strip | {"by_marks": args.by_marks}
    field = "+".join(names)
    about = question_record(args) | {"width": width, **arguments, "field": field}
    head = [
        f"Generating function of the fills (X or O on every cell): {field}",
        f"Game: {rules_text({'shape': [width, 'n'], **strip})}",
    ]
    if args.forecast:
        expected = forecast(fill_generating_function, width, **arguments)
        if args.format == "json":
            write_json(about | {"forecast": asdict(expected)} | VERSION, sys.stdout)
        else:
            print(f"Forecast: {head[0]}", head[1], "", forecast_table(expected).text(), sep="\n")
        return
    function = figure_of(fill_generating_function(width, **arguments), names)

    from symcount._views import formulas  # only now, as sympy would delay a refusal

    ratios = formulas.ratios_of(function)
    terms = formulas.first_terms(ratios, _TERMS_BY_MARKS if args.by_marks else _TERMS)
    result: dict[str, Any] = {"function": formulas.function_text(ratios), "terms": terms}
    recurrence = None
    if args.by_marks:
        facts = [
            "F is the sum of a(n)*z^n, and t marks each X.",
            *(f"a({n}) = {a}" for n, a in enumerate(terms)),
        ]
    else:
        (ratio,) = ratios
        recurrence, growth = formulas.recurrence_of(ratio), formulas.growth_rate(ratio, 2**width)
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
        body = " \\\\\n".join(formulas.equations(ratios, recurrence, latex=True))
        print(*(f"% {line}" for line in head + facts), r"\begin{align*}", body, r"\end{align*}", sep="\n")
    else:
        print(*head, "", *formulas.equations(ratios, recurrence, latex=False), "", *facts, sep="\n")


def _width(pattern: str) -> int:
    sides = sides_of(pattern) or []
    others = [side for side in sides if side != N]
    if len(sides) != 2 or len(others) != 1 or others[0].times:
        raise InvalidGameError(
            f"GAME must be a strip of one width and any length, such as 3xN, not {brief(pattern)}"
        )
    return others[0].plus
