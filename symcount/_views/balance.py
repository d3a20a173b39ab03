"""Tables that show whether a game is fair: the odds as percentages, how long games last, and each move."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from symcount._views.results import cell_text, label, value_text
from symcount._views.tables import TextTable, approximate, in_full, percent

OUTCOMES = ("x_wins", "o_wins", "draws")
_LONGEST_FRACTION = 70  # characters


def mean_length(odds: Any) -> Fraction:
    """The mean ply at which a game ends. One that is unfinished counts as if it ended at the last ply."""
    ended = sum(ply * (row.total - row.unfinished) for ply, row in odds.by_ply.items())
    return Fraction(ended + max(odds.by_ply) * odds.unfinished)


def length_text(odds: Any) -> str:
    mean = f"{float(mean_length(odds)):.2f}"
    return f"over {mean}" if odds.unfinished else mean


def length_sentence(odds: Any) -> str:
    sentence = f"Mean length of a game: {length_text(odds)} plies"
    if first_ply := min(odds.by_ply):
        return f"{sentence}, counting the {first_ply} of the start"
    return sentence


def odds_table(odds: Any) -> TextTable:
    """Each outcome's percentage and its fraction. Fractions that are too long to read become decimals."""
    names = [*OUTCOMES, "unfinished"] if odds.unfinished else OUTCOMES
    chances = {label(name): getattr(odds, name) for name in [*names, "total"]}
    are_short = all(len(in_full(chance)) <= _LONGEST_FRACTION for chance in chances.values())
    write = in_full if are_short else approximate
    return TextTable((), [(name, percent(chance), write(chance)) for name, chance in chances.items()])


def odds_by_ply_table(odds: Any) -> TextTable:
    names = [*OUTCOMES, "unfinished", "total"]
    rows = [(str(ply), *(percent(getattr(row, name)) for name in names)) for ply, row in odds.by_ply.items()]
    return TextTable(("ply", *map(label, names)), rows, left_columns=0)


def players_table(heading: str, odds_by_name: Mapping[str, Any]) -> TextTable:
    """A row for each pair of players."""
    rows = [(name, *_percentages(odds), length_text(odds)) for name, odds in odds_by_name.items()]
    return TextTable((heading, *map(label, OUTCOMES), "mean plies"), rows)


def evaluation_html(evaluation: Any) -> str:
    odds_by_opponent = {
        "random": evaluation.against_random,
        "perfect": evaluation.against_perfect,
        "best response": evaluation.against_best_response,
    }
    table = players_table("against", odds_by_opponent)
    return f"{table.html()}<p>exploitability: {evaluation.exploitability:.4g}</p>"


def moves_table(moves: Sequence[Any]) -> TextTable:
    """A row for each `Move`. A part that was out of reach has no columns."""
    columns = move_names(moves)
    if all(move.solution for move in moves):
        columns["value"] = [value_text(move.solution.value) for move in moves]
        columns["moves left"] = [str(move.solution.plies) for move in moves]
    if all(move.odds for move in moves):
        for name in OUTCOMES:
            columns[f"{label(name)} at random"] = [percent(getattr(move.odds, name)) for move in moves]
    if all(move.games for move in moves):
        columns["games"] = [cell_text(move.games.total) for move in moves]
    return TextTable.of_columns(columns)


def move_names(moves: Sequence[Any]) -> dict[str, list[str]]:
    """The first column of a table of `Move`s, under its heading."""
    if go_by_column(moves):
        return {"columns": [cell_text(move.columns) for move in moves]}
    return {"cells": [cell_text(move.cells) for move in moves]}


def go_by_column(moves: Sequence[Any]) -> bool:
    """Whether each move drops into a column. A custom game may have cells that are in none."""
    return bool(moves) and all(len(move.columns) == len(move.cells) for move in moves)


def review_table(reviewed: Sequence[Any]) -> TextTable:
    """A row for each `Reviewed`."""

    def move_text(move: Any) -> str:
        return "" if move is None else cell_text((move,))

    rows = [
        (each.player, move_text(each.move), each.before, each.after, move_text(each.better))
        for each in reviewed
    ]
    return TextTable(("player", "move", "before", "after", "better"), rows)


def _percentages(odds: Any) -> list[str]:
    return [percent(Fraction(getattr(odds, name))) for name in OUTCOMES]
