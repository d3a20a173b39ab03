"""A `Query` is a public question that is ready to be asked. The functions here make results from its rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from symcount._contract.requests import Answer, Request
from symcount._contract.rows import Row
from symcount._contract.solver import Solved
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._results import Solution, Tally
from symcount._rules.start import Start

Result = TypeVar("Result")


class Query(NamedTuple, Generic[Answer, Result]):
    """Each question builds one before it asks, so that `forecast` and `verify` can take it instead."""

    request: Request[Answer]
    present: Callable[[Answer], Result]  # from the method's answer to the public result

    def answer(self, engine: Engine | None) -> Result:
        return self.answer_by(Planner(engine))

    def answer_by(self, planner: Planner) -> Result:
        return self.present(planner.answer(self.request))


def tally_of_sequences(start: Start, rows: Sequence[Row], number: Callable[[Any], Any] = int) -> Tally[Any]:
    """The tally of games or odds. `number` gives each figure its type.

    The finished games are summed over the plies. The unfinished ones are not, since they go on to the next
    ply and would count again. Only those of the last ply stay unfinished.
    """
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
    """A win's score is one more than the cells that stay empty, which tells how long the game lasts.

    A draw scores 0, and fills the board.
    """
    score = solved.score
    empty = len(position.empty)
    return Solution(
        value=position.value_of(score),
        best_moves=solved.best,
        plies=empty + 1 - abs(score) if score else empty,
        fastest_moves=solved.fastest,
    )
