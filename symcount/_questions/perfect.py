"""Perfect play."""

from functools import partial

from symcount._contract.requests import PERFECT_GAMES, SOLUTION, VALUE, VALUES, Request, SolverQuestion
from symcount._contract.rows import Row
from symcount._contract.solver import Solved, Solver
from symcount._game import Game, start_of
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions.query import (
    Query,
    checked_up_to,
    solution_of,
    tally_of_positions,
    tally_of_sequences,
)
from symcount._questions.tables import inquire, looked_up
from symcount._results import Solution, Tally
from symcount._rules.start import Move


def game_value(game: Game, *, engine: Engine | None = None) -> str:
    """Who wins under perfect play: "X", "O" or "Draw". It proves nothing more, and so reaches further."""
    known = looked_up(game, engine)
    return known.value if known else value_query(game).answer(engine)


def best_move(game: Game, *, engine: Engine | None = None) -> Move | None:
    """One legal move that keeps the value, at about the cost of `game_value`. None once the game is over."""
    return value_and_move(game, engine=engine)[1]


def value_and_move(game: Game, *, engine: Engine | None = None) -> tuple[str, Move | None]:
    """`game_value` and `best_move`, for the cost of one."""
    start = start_of(game)

    def ask(solver: Solver) -> tuple[str, Move | None]:
        sign = solver.sign(start)
        return start.value_of(sign), solver.move(start, sign) if start.moves else None

    return inquire(Planner(engine), Request(SolverQuestion(ask), start, len(start.empty)))


def solve(game: Game, *, engine: Engine | None = None) -> Solution:
    """The value of the start position, the moves that keep it, and how long the game then lasts."""
    return looked_up(game, engine) or solution_query(game).answer(engine)


def count_values(game: Game, *, up_to: str | None = None, engine: Engine | None = None) -> Tally[int]:
    """The reachable positions by their value under perfect play."""
    return values_query(game, up_to).answer(engine)


def count_perfect_games(game: Game, *, up_to: str | None = None, engine: Engine | None = None) -> Tally[int]:
    """The games in which no move changes the value, however slowly it wins."""
    return perfect_games_query(game, up_to).answer(engine)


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
