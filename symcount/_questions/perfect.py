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
    """Finds who wins when both sides play perfectly, and returns "X", "O" or "Draw".

    It does not find the best moves or the length of the game, and so reaches larger games than `solve`.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Raises TooLargeError if the job does not fit in the memory or time at hand.

    >>> game_value(Game.grid((3, 3)))
    'Draw'
    """
    known = looked_up(game, engine)
    return known.value if known else value_query(game).answer(engine)


def best_move(game: Game, *, engine: Engine | None = None) -> Move | None:
    """Finds one move that is as good as any under perfect play, at about the cost of `game_value`.

    The move keeps a win or a draw, but need not win soonest. Which of several is chosen may differ from one
    run to another; `solve` lists them all.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns the move, or None once the game is over. A move is a cell's number, or a pair such as (4, "O") if
    the players may put either mark. Raises TooLargeError if the job does not fit in the memory or time at
    hand.

    >>> best_move(Game.grid((3, 3)).play(0))  # only the centre holds against a corner
    4
    """
    _, move = value_and_move(game, engine=engine)
    return move


def value_and_move(game: Game, *, engine: Engine | None = None) -> tuple[str, Move | None]:
    """Finds who wins under perfect play and a move that keeps that result, for the cost of one search.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns a pair: "X", "O" or "Draw", and the move as `Game.play` takes it, or None once the game is over.
    Raises TooLargeError if the job does not fit in the memory or time at hand.

    >>> value_and_move(Game.grid((3, 3)).play(0))
    ('Draw', 4)
    """
    start = start_of(game)

    def ask(solver: Solver) -> tuple[str, Move | None]:
        sign = solver.sign(start)
        move = solver.move(start, sign) if start.moves else None
        return start.value_of(sign), move

    return answer_with_table(Planner(engine), Request(SolverQuestion(ask), start, len(start.empty)))


def solve(game: Game, *, engine: Engine | None = None) -> Solution:
    """Finds who wins under perfect play, all the moves that keep that result, and how long the game lasts.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns a `Solution`. Raises TooLargeError if the job does not fit in the memory or time at hand.
    `game_value` and `best_move` ask for less, and may still answer.

    >>> solve(Game.grid((3, 3)).play(4))  # O must answer the centre with a corner
    Solution(value='Draw', best_moves=(0, 2, 6, 8), plies=8)
    """
    return looked_up(game, engine) or solution_query(game).answer(engine)


def count_values(game: Game, *, up_to: str | None = None, engine: Engine | None = None) -> Tally[int]:
    """Counts the boards that play can reach, by who wins from each when both sides then play perfectly.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    up_to: None counts every board. "symmetry" counts boards once if a symmetry of the start, such as a
        rotation or a reflection, turns one into the other.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns a `Tally`, whose `by_ply` splits the boards by their number of marks. A finished board counts
    under its outcome, so none is `unfinished`. Raises TooLargeError if the job does not fit in the memory or
    time at hand.

    >>> count_values(Game.grid((3, 3)))
    Tally(x_wins=2936, o_wins=1474, draws=1068, unfinished=0, total=5478)
    """
    return values_query(game, up_to).answer(engine)


def count_perfect_games(game: Game, *, up_to: str | None = None, engine: Engine | None = None) -> Tally[int]:
    """Counts the games in which nobody makes a mistake.

    A mistake is a move that changes who wins under perfect play. To win more slowly is not one.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    up_to: None counts every game. "symmetry" counts games once if a symmetry of the start, such as a
        rotation, turns the whole of one into the other. "equivalent-moves" counts moves once, at each turn,
        if they give the same board but for a symmetry.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns a `Tally`, in which all the games have the same outcome. Raises TooLargeError if the job does not
    fit in the memory or time at hand.

    >>> count_perfect_games(Game.grid((3, 3))).draws
    3584
    """
    return perfect_games_query(game, up_to).answer(engine)


def solved_table(game: Game, *, max_ply: int | None = None, engine: Engine | None = None) -> SolvedTable:
    """Solves every board that play can reach, so that its winner and best moves can then be looked up.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    max_ply: keep only the boards that have at most this many marks, which makes an opening book. Their
        solutions are still exact, and are found by search where that is cheaper.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns a `SolvedTable`. Raises TooLargeError if the job does not fit in the memory or time at hand.

    >>> table = solved_table(Game.grid((3, 3)))
    >>> table["XX./OO./..."].fastest_moves
    (2,)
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
        # A book searches once for each class at its last ply. This question stands for that work, and is
        # never run.
        searched = positions_by_depth(start, depth)[-1] // start.group_order + 1
        question = SolverQuestion[Any](lambda _: None, times=searched)
    return Query(Request(question, start, len(start.empty)), partial(SolvedTable, game))
