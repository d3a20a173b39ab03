"""A public question: checks on its arguments, what to ask of a method, and the result from its rows."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from symcount._contract.requests import EQUIVALENT_MOVES, SYMMETRY, Answer, Request
from symcount._contract.rows import Row
from symcount._contract.solver import Solved
from symcount._errors import InvalidArgumentError, brief, whole_number
from symcount._game import Game, start_of
from symcount._notation import read_marks
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._results import Solution, Tally
from symcount._rules.play import Play
from symcount._rules.start import Start
from symcount._views.wording import argument

if TYPE_CHECKING:
    from fractions import Fraction

Result = TypeVar("Result")


class Query(NamedTuple, Generic[Answer, Result]):
    request: Request[Answer]
    present: Callable[[Answer], Result]

    def answer(self, engine: Engine | None) -> Result:
        return self.present(Planner(engine).answer(self.request))


_MAX_DECIMAL_PLACES = 400


def checked_up_to(up_to: object, *, games: bool = False) -> str | None:
    allowed = (None, SYMMETRY, EQUIVALENT_MOVES) if games else (None, SYMMETRY)
    if isinstance(up_to, str | None) and up_to in allowed:
        return up_to
    only_games = ", which is for games only" if isinstance(up_to, str) and up_to == EQUIVALENT_MOVES else ""
    choices = " or ".join(repr(choice) for choice in allowed if choice)
    raise InvalidArgumentError(
        f"{argument('up_to')} must be {choices} if it is given, not {brief(up_to)}{only_games}"
    )


def checked_path(path: Any) -> str:
    if not isinstance(path, str | os.PathLike) or not (name := os.fsdecode(path)) or "\0" in name:
        raise InvalidArgumentError(f"path must be the name of a file, not {brief(path)}")
    return os.path.expanduser(name)  # noqa: PTH111


def start_of_fills(game: Game, board: object) -> Start:
    """A fill has no turns, so any marks will do. It depends only on the cells and the winning lines."""
    start = start_of(game)
    rules = start.rules.only("misere", "blocked", "pattern")
    marks, turn = (start.marks, start.turn) if board is None else (read_marks(board, rules), "X")
    usual = Start(Play(rules), marks)
    return usual if usual.turn == turn else Start(Play(rules, swapped=True), marks)


def depth_for(start: Start, max_ply: object) -> int:
    """How many moves to look ahead."""
    if max_ply is None:
        return len(start.empty)
    ply = whole_number(max_ply, argument("max_ply"))
    if ply < start.ply:
        raise InvalidArgumentError(
            f"{argument('max_ply')} must be at least {start.ply}, the marks already on the board, "
            f"not {brief(ply)}"
        )
    return min(ply - start.ply, len(start.empty))


def probability(p: Any) -> Fraction:
    """A float is read as the decimal that was typed, so 0.1 is 1/10."""
    import numbers
    from decimal import Decimal
    from fractions import Fraction

    chance = None
    if isinstance(p, numbers.Rational) and not isinstance(p, bool):
        chance = Fraction(int(p.numerator), int(p.denominator))
    elif isinstance(p, numbers.Real | Decimal) and not isinstance(p, bool):
        typed = Decimal(str(p))
        if typed.is_finite() and abs(typed.adjusted()) <= _MAX_DECIMAL_PLACES:
            chance = Fraction(typed)
    if chance is None or not 0 <= chance <= 1:
        raise InvalidArgumentError(
            f"p must be a number from 0 to 1, such as 0.3 or Fraction(1, 3), not {brief(p)}"
        )
    return chance


def tally_of_sequences(start: Start, rows: Sequence[Row], number: Callable[[Any], Any] = int) -> Tally[Any]:
    """What is unfinished at one ply goes on to the next, so only the last ply's counts at the top."""
    rows = [Row(*map(number, row)) for row in rows]
    return _tally(_summed(rows)._replace(unfinished=rows[-1].unfinished), start, rows)


def tally_of_positions(start: Start, rows: Sequence[Row]) -> Tally[int]:
    return _tally(_summed(rows), start, rows)


def _summed(rows: Sequence[Row]) -> Row:
    return Row(*map(sum, zip(*rows, strict=True)))


def _tally(whole: Row, start: Start, rows: Sequence[Row] = ()) -> Tally[Any]:
    by_ply = {ply: _tally(row, start) for ply, row in enumerate(rows, start.ply)}
    return Tally(**whole._asdict(), total=sum(whole), by_ply=by_ply)


def solution_of(position: Start, solved: Solved) -> Solution:
    score, empty = solved.score, len(position.empty)
    return Solution(
        value=position.value_of(score),
        best_moves=solved.best,
        plies=empty + 1 - abs(score) if score else empty,
        fastest_moves=solved.fastest,
    )
