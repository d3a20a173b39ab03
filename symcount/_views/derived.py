"""The same results, seen another way."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from symcount._views.captions import cell_of

_OUTCOMES = ("x_wins", "o_wins", "draws")


def columns_of(columns: Sequence[Sequence[int]], moves: Sequence[Any]) -> tuple[Any, ...]:
    """The same moves by their columns, numbered from 1."""
    numbers = {cell: number for number, column in enumerate(columns, 1) for cell in column}
    dropped = (move for move in moves if cell_of(move) in numbers)
    return tuple(
        sorted((numbers[move[0]], move[1]) if isinstance(move, tuple) else numbers[move] for move in dropped)
    )


def odds_of_games(games: Any) -> Any:
    """Each count as a share of the sequences of its length.

    Those are the odds of random play only where `odds_follow_from_games` says so.
    """
    rows, going_on = {}, Fraction(1)
    for ply, row in games.by_ply.items():
        each = going_on / (row.total or 1)
        rows[ply] = replace(
            row, **{name: each * getattr(row, name) for name in (*_OUTCOMES, "unfinished", "total")}
        )
        going_on = rows[ply].unfinished
    ended = {name: sum(getattr(row, name) for row in rows.values()) for name in _OUTCOMES}
    unfinished = rows[max(rows)].unfinished
    return replace(games, **ended, unfinished=unfinished, total=sum(ended.values()) + unfinished, by_ply=rows)
