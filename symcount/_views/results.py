"""Results as tables for people. A result is any dataclass with the field names of symcount's own."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

from symcount._views.captions import moves_text
from symcount._views.derived import columns_of
from symcount._views.tables import TextRow, TextTable, approximate, in_full, interval
from symcount._views.wording import duration_text, size_text

Columns = Sequence[Sequence[int]]  # the cells of each gravity column

LABELS = {
    "x_wins": "X wins",
    "o_wins": "O wins",
    "x_only": "X only",
    "o_only": "O only",
    "best_moves": "best moves",
    "fastest_moves": "fastest moves",
}
_BREAKDOWNS = {"by_ply": "ply", "by_marks": "marks"}
_NOT_THE_SAME_ROWS = "they do not have the same rows"


def label(name: str) -> str:
    return LABELS.get(name, name)


def figures_of(result: Any) -> dict[str, Any]:
    """A result's fields by name, without its *breakdown*, which is `by_ply` or `by_marks`."""
    return {f.name: getattr(result, f.name) for f in fields(result) if f.name not in _BREAKDOWNS}


def breakdown_of(result: Any) -> tuple[str, dict[int, Any]]:
    """What the rows are numbered by, "ply" or "marks", and the rows. Most results have none."""
    for name, index in _BREAKDOWNS.items():
        if hasattr(result, name):
            return index, getattr(result, name)
    return "", {}


def is_estimate(figure: object) -> bool:
    return hasattr(figure, "confidence")


def cell_text(figure: Any) -> str:
    """What one cell of a table shows for a figure, for a tuple of moves, or for None."""
    if is_estimate(figure):
        value, low, high = interval(figure.value, figure.low, figure.high)
        return value if low == high else f"{value} [{low}, {high}]"
    if isinstance(figure, tuple):
        return moves_text(figure) or "-"
    return "-" if figure is None else in_full(figure, ",")


def fields_table(result: Any) -> TextTable:
    rows = [(label(name), cell_text(figure)) for name, figure in figures_of(result).items()]
    return TextTable((), rows, left_columns=2)


def totals_table(result: Any) -> TextTable:
    """A row for each outcome. `unfinished` is left out when there is nothing in it."""
    figures = {label(name): figure for name, figure in figures_of(result).items()}
    unfinished: Any = figures.get("unfinished")
    most_unfinished = unfinished.high if is_estimate(unfinished) else unfinished
    if not most_unfinished:
        figures.pop("unfinished", None)
    if is_estimate(result.total):
        rows = [(name, *interval(e.value, e.low, e.high)) for name, e in figures.items()]
        return TextTable(("", "estimate", "low", "high"), rows)
    if isinstance(result.total, Fraction):
        chances = [(name, approximate(odds), in_full(odds)) for name, odds in figures.items()]
        return TextTable((), chances, left_columns=3)
    return TextTable((), [(name, cell_text(figure)) for name, figure in figures.items()])


def positions_table(positions: Any) -> TextTable:
    final = positions.total - positions.unfinished
    return TextTable((), [*totals_table(positions).rows, ("final boards", cell_text(final))])


def fair_fills_table(fills: Any) -> TextTable:
    """Counts of all the fills, with the odds that they give for a fair coin."""
    rows = [
        (label(name), cell_text(count), approximate(Fraction(count, fills.total)))
        for name, count in figures_of(fills).items()
    ]
    return TextTable(("", "fills", "fair-coin odds"), rows)


def breakdown_table(result: Any) -> TextTable:
    index, rows = breakdown_of(result)
    header = ("X marks" if index == "marks" else index, *map(label, figures_of(result)))
    written = [(str(at), *map(cell_text, figures_of(row).values())) for at, row in rows.items()]
    return TextTable(header, written, left_columns=0)


def burnside_sums(terms: Sequence[Any]) -> dict[str, int]:
    """For each figure, what all the symmetries fix between them."""
    names = figures_of(terms[0].fixed)
    return {name: sum(term.size * getattr(term.fixed, name) for term in terms) for name in names}


def terms_table(terms: Sequence[Any]) -> TextTable:
    """What each kind of symmetry fixes, then the sum over the whole group, and the mean."""
    sums = {name: figure for name, figure in burnside_sums(terms).items() if figure or name != "unfinished"}
    order = sum(term.size for term in terms)
    rows = [(term.name, term.size, *(getattr(term.fixed, name) for name in sums)) for term in terms]
    rows += [("sum over the group", order, *sums.values())]
    rows += [("mean: the classes", "", *(figure // order for figure in sums.values()))]
    written = [list(map(cell_text, row)) for row in rows]
    return TextTable(("fixed by", "symmetries", *map(label, sums)), written)


def value_text(value: str) -> str:
    return "Draw" if value == "Draw" else f"{value} wins"


def value_table(value: str) -> TextTable:
    return TextTable((), [("value", value_text(value))], left_columns=2)


def value_and_move_table(value: str, move: Any, turn: str, columns: Columns) -> TextTable:
    """`turn` is the player who is next, and `columns` are the game's."""
    rows = list(value_table(value).rows)
    if move is not None and _is_lost(value, turn):
        rows += [_every_move_loses(turn), *_move_rows("a losing {}", (move,), columns)]
    elif move is not None:
        rows += _move_rows("best {}", (move,), columns)
    return TextTable((), rows, left_columns=2)


def solution_table(solution: Any, turn: str, columns: Columns) -> TextTable:
    """`turn` is the player who is next, and `columns` are the game's."""
    rows = [*value_table(solution.value).rows, ("moves left", str(solution.plies))]
    if solution.best_moves and _is_lost(solution.value, turn):
        rows.append(_every_move_loses(turn))
        rows += _move_rows("{}s that lose slowest", solution.fastest_moves, columns)
    else:
        rows += _move_rows("best {}s", solution.best_moves, columns)
        if solution.fastest_moves != solution.best_moves:
            rows += _move_rows("{}s that win fastest", solution.fastest_moves, columns)
    return TextTable((), rows, left_columns=2)


def _is_lost(value: str, turn: str) -> bool:
    return value not in ("Draw", turn)


def _every_move_loses(turn: str) -> TextRow:
    return f"{turn} to move", "every move loses"


def _move_rows(name: str, moves: tuple[Any, ...], columns: Columns) -> list[TextRow]:
    """The moves by cell, and under gravity by column too. `name` has a {} for the word "cell" or "column"."""
    rows: list[TextRow] = [(f"{name.format('cell')} (from 0)", cell_text(moves))]
    if columns:
        rows.append((f"{name.format('column')} (from 1)", cell_text(columns_of(columns, moves))))
    return rows


def forecast_table(forecast: Any) -> TextTable:
    rows = [
        ("method", forecast.method),
        ("fits", "yes" if forecast.fits else "no"),
        ("memory", "unknown" if forecast.memory is None else f"about {size_text(forecast.memory)}"),
        ("time", "unknown" if forecast.seconds is None else f"about {duration_text(forecast.seconds)}"),
    ]
    return TextTable((), rows, left_columns=2)


def first_difference(one: Any, other: Any) -> str | None:
    """Where two answers to one question differ, at the earliest ply, in words. None if they are equal."""
    if one == other:
        return None
    if isinstance(one, str):
        return f"it is {one} or {other}"
    if not is_dataclass(one):  # a mapping, such as from moves to solutions
        return _first_different_row("", one, other) or _NOT_THE_SAME_ROWS
    index, rows = breakdown_of(one)
    _, other_rows = breakdown_of(other)
    if in_a_row := _first_different_row(f"{index} ", rows, other_rows):
        return in_a_row
    for name, figure in figures_of(one).items():
        if figure != getattr(other, name):
            return f"{name} is {cell_text(figure)} or {cell_text(getattr(other, name))}"
    return _NOT_THE_SAME_ROWS


def _first_different_row(prefix: str, rows: Any, other_rows: Any) -> str | None:
    if isinstance(rows, Mapping):
        for at in rows:
            if at in other_rows and rows[at] != other_rows[at]:
                return f"at {prefix}{at}, {first_difference(rows[at], other_rows[at])}"
    return None
