"""Perfect play: the value of a position, its best moves, and the same for every position at once."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from symcount._contract.requests import (
    PERFECT_GAMES,
    SCORES,
    SOLUTION,
    VALUE,
    VALUES,
    Request,
    SolverQuestion,
)
from symcount._contract.rows import Row
from symcount._contract.solver import Solved, Solver
from symcount._costs.table_size import positions_by_depth
from symcount._game import Game, start_of
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions.arguments import checked_up_to, depth_for
from symcount._questions.engine_table import answer_with_table, looked_up
from symcount._questions.query import Query, solution_of, tally_of_positions, tally_of_sequences
from symcount._questions.tables import SolvedTable
from symcount._results import Solution, Tally
from symcount._rules.start import Move

if TYPE_CHECKING:
    from symcount._tables.stores import Store


def game_value(game: Game, *, engine: Engine | None = None) -> str:
    """Who wins under perfect play: "X", "O" or "Draw". It proves nothing more, and so reaches further."""
    known = looked_up(game, engine)
    return known.value if known else value_query(game).answer(engine)


def best_move(game: Game, *, engine: Engine | None = None) -> Move | None:
    """One legal move that keeps the value, at about the cost of `game_value`. None once the game is over."""
    _, move = value_and_move(game, engine=engine)
    return move


def value_and_move(game: Game, *, engine: Engine | None = None) -> tuple[str, Move | None]:
    """`game_value` and `best_move`, for the cost of one."""
    start = start_of(game)

    def ask(solver: Solver) -> tuple[str, Move | None]:
        sign = solver.sign(start)
        move = solver.move(start, sign) if start.moves else None
        return start.value_of(sign), move

    return answer_with_table(Planner(engine), Request(SolverQuestion(ask), start, len(start.empty)))


def solve(game: Game, *, engine: Engine | None = None) -> Solution:
    """The value of the start position, the moves that keep it, and how long the game then lasts."""
    return looked_up(game, engine) or solution_query(game).answer(engine)


def count_values(game: Game, *, up_to: str | None = None, engine: Engine | None = None) -> Tally[int]:
    """The reachable positions by their value under perfect play."""
    return values_query(game, up_to).answer(engine)


def count_perfect_games(game: Game, *, up_to: str | None = None, engine: Engine | None = None) -> Tally[int]:
    """The games in which no move changes the value, however slowly it wins."""
    return perfect_games_query(game, up_to).answer(engine)


def solved_table(game: Game, *, max_ply: int | None = None, engine: Engine | None = None) -> SolvedTable:
    """Solves once, for every board that play can reach.

    With `max_ply` it is an opening book: only the boards up to that ply, by search where that is cheaper.
    """
    planner = Planner(engine)
    query = solved_table_query(game, max_ply)
    if query.request.question is SCORES:
        return query.answer_by(planner)
    from symcount._questions.books import opening_book

    start = start_of(game)
    return query.present(opening_book(start, depth_for(start, max_ply), planner))


def value_query(game: Game) -> Query[int, str]:
    start = start_of(game)
    return Query(Request(VALUE, start, len(start.empty)), start.value_of)


def solution_query(game: Game) -> Query[Solved, Solution]:
    start = start_of(game)
    return Query(Request(SOLUTION, start, len(start.empty)), partial(solution_of, start))


def values_query(game: Game, up_to: str | None) -> Query[list[Row], Tally[int]]:
    start = start_of(game)
    request = Request(VALUES, start, len(start.empty), checked_up_to(up_to))
    return Query(request, partial(tally_of_positions, start))


def perfect_games_query(game: Game, up_to: str | None) -> Query[list[Row], Tally[int]]:
    start = start_of(game)
    request = Request(PERFECT_GAMES, start, len(start.empty), checked_up_to(up_to, games=True))
    return Query(request, partial(tally_of_sequences, start))


def solved_table_query(game: Game, max_ply: int | None = None) -> Query[Store, SolvedTable]:
    """For a book, the request serves only to forecast the cost. `opening_book` makes its own requests."""
    from symcount._tables import ALLOWS

    start = start_of(game)
    ALLOWS.require(start.rules, "a solved table")
    depth = depth_for(start, max_ply)
    question = SCORES
    if depth < len(start.empty):
        searched = positions_by_depth(start, depth)[-1] // start.group_order + 1
        question = SolverQuestion[Any](lambda _: None, times=searched)
    return Query(Request(question, start, len(start.empty)), partial(SolvedTable, game))
