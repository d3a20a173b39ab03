"""Results that follow from others with no more counting: columns from cells, and odds from games."""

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

    def by_column(move: Any) -> Any:
        return (numbers[move[0]], move[1]) if isinstance(move, tuple) else numbers[move]

    return tuple(sorted(map(by_column, dropped)))


def odds_of_games(games: Any) -> Any:
    """Each count as a share of the sequences of its length.

    Those are the odds of random play only where `odds_follow_from_games` says so.
    """
    rows = {}
    chance_to_get_here = Fraction(1)
    for ply, row in games.by_ply.items():
        chance_of_each = chance_to_get_here / (row.total or 1)
        chances = {name: chance_of_each * getattr(row, name) for name in (*_OUTCOMES, "unfinished", "total")}
        rows[ply] = replace(row, **chances)
        chance_to_get_here = rows[ply].unfinished
    ended = {name: sum(getattr(row, name) for row in rows.values()) for name in _OUTCOMES}
    unfinished = rows[max(rows)].unfinished
    return replace(games, **ended, unfinished=unfinished, total=sum(ended.values()) + unfinished, by_ply=rows)
