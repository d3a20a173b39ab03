"""`Engine(table=...)`: a position that the table has is looked up, and only the rest go to a method."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from symcount._contract.requests import Answer, Request, SolverQuestion, solver_question_of
from symcount._contract.solver import Solved, Solver
from symcount._game import Game, start_of
from symcount._planner.engine import Engine, engine_or_default
from symcount._planner.planner import Planner
from symcount._questions.query import solution_of
from symcount._questions.tables import oriented_of, solved_in
from symcount._results import Solution
from symcount._rules.start import Move, Start


def looked_up(game: Game, engine: Engine | None) -> Solution | None:
    """The game's solution, if the engine has a table and the table has the position."""
    start = start_of(game)
    table = engine_or_default(engine).table
    if table is None:
        return None
    solved = solved_in(oriented_of(table, start), start)
    return None if solved is None else solution_of(start, solved)


def answer_with_table(planner: Planner, request: Request[Answer]) -> Answer:
    """The answer to a `SolverQuestion`. It is tried with the table alone before any method is chosen."""
    question = solver_question_of(request)
    if planner.engine.table is None:
        return planner.answer(request)
    look_up = partial(solved_in, oriented_of(planner.engine.table, request.start))
    with suppress(_NotInTheTableError):
        return question.use(_TableFirst(look_up, _NoSolver()))

    def use_both(solver: Solver) -> Answer:
        return question.use(_TableFirst(look_up, solver))

    both = SolverQuestion(use_both, question.times, question.is_extra)
    return planner.answer(request._replace(question=both))


class _NotInTheTableError(Exception):
    pass


class _NoSolver(Solver):
    def solution(self, position: Start) -> Solved:
        raise _NotInTheTableError


class _TableFirst(Solver):
    """Passes each question about a position that the table lacks to another solver."""

    def __init__(self, look_up: Callable[[Start], Solved | None], other: Solver) -> None:
        self._look_up = look_up
        self._other = other

    def solution(self, position: Start) -> Solved:
        return self._look_up(position) or self._other.solution(position)

    def sign(self, position: Start) -> int:
        return super().sign(position) if self._look_up(position) else self._other.sign(position)

    def move(self, position: Start, sign: int) -> Move:
        return super().move(position, sign) if self._look_up(position) else self._other.move(position, sign)

    def better_than(self, position: Start, played: int) -> tuple[int, Move] | None:
        if self._look_up(position):
            return super().better_than(position, played)
        return self._other.better_than(position, played)
