"""The questions that are asked of a single board, when no table has it.

Each gives its answer as whole numbers, which is what a checkpoint keeps. The checkpoint is filed under the
name of the function, so neither the names nor the meaning of the numbers may change.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from symcount._contract.requests import Request, SolverQuestion
from symcount._contract.solver import Solved
from symcount._game import Game, start_of
from symcount._methods.search import is_quick
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions.games import games_query
from symcount._questions.perfect import solution_query, value_query
from symcount._questions.position_tasks import Figures
from symcount._questions.query import solution_of
from symcount._results import Solution
from symcount._rules.start import Start
from symcount._rules.text import CODES
from symcount._runtime.resources import Deadline
from symcount._views.batches import COUNTS

BoardQuestion = Callable[[Game, Planner], Figures]


def answer(question: BoardQuestion, engine: Engine, deadline: Deadline | None, position: Start) -> Figures:
    """A forecast for each board would take longer than a quick search, so that method is named outright."""
    if engine.method == "auto" and is_quick(position) and question is not games:
        engine = replace(engine, method="search")
    return question(Game._from(position), Planner(engine, deadline))


def value(game: Game, planner: Planner) -> Figures:
    """The winner's code, and 1 in place of the plies, which says only that the game is not over."""
    return [CODES.get(value_query(game).answer_by(planner), 0), 1]


def score(game: Game, planner: Planner) -> Figures:
    """The winner's code and the plies that are left."""
    start = start_of(game)
    question = SolverQuestion(lambda solver: solver.score(start))
    found = planner.answer(Request(question, start, len(start.empty)))
    return _figures(solution_of(start, Solved(found, (), ())), ())


def solution(game: Game, planner: Planner) -> Figures:
    """The winner's code, the plies that are left, and then the best moves."""
    found = solution_query(game).answer_by(planner)
    return _figures(found, found.best_moves)


def graded(game: Game, planner: Planner) -> Figures:
    """As `solution`, but a fastest move is listed twice, so that the times a move is listed are its grade."""
    found = solution_query(game).answer_by(planner)
    return _figures(found, found.best_moves + found.fastest_moves)


def games(game: Game, planner: Planner) -> Figures:
    """The games that X wins, that O wins and that are drawn, and their total."""
    tally = games_query(game, None, None).answer_by(planner)
    return [getattr(tally, name) for name in COUNTS]


def _figures(found: Solution, moves: Sequence[Any]) -> Figures:
    return [CODES.get(found.value, 0), found.plies, *map(_place_among_moves, moves)]


def _place_among_moves(move: Any) -> int:
    """Its place in a flattened row of `Labels.best`."""
    if not isinstance(move, tuple):
        return int(move)
    cell, mark = move
    return 2 * int(cell) + "OX".index(mark)
