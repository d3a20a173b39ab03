"""What follows each legal move."""

from collections.abc import Callable
from functools import partial
from typing import Any

from symcount._contract.requests import Request, SolverQuestion
from symcount._contract.solver import Solved, Solver
from symcount._errors import (
    InvalidArgumentError,
    SymcountError,
    TooLargeError,
    UnsupportedError,
    whole_number,
)
from symcount._game import Game, start_of
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions.games import games_query, odds_query
from symcount._questions.query import Query, solution_of
from symcount._questions.tables import inquire
from symcount._results import Move, Solution
from symcount._rules.start import Start
from symcount._views.derived import columns_of, odds_of_games
from symcount._views.wording import argument

Cells = tuple[Any, ...]  # moves, as `Game.moves` has them


def move_values(game: Game, *, engine: Engine | None = None) -> dict[Any, Solution]:
    """From each legal move to the `Solution` of the position after it."""
    values: dict[Any, Solution] = _answer(Planner(engine), move_values_query(game))
    return values


def move_values_query(game: Game, is_extra: bool = False) -> Query[dict[Any, Solution], dict[Any, Solution]]:
    start = start_of(game)

    def solutions(solver: Solver) -> dict[Any, Solution]:
        found = {}
        for first, *images in start.move_orbits:
            solved = solver.solution(child := start.after(first))
            found[first] = solution_of(child, solved)
            for move in images:
                found[move] = solution_of(child, _carried(solved, child, start.after(move)))
        return {move: found[move] for move in start.moves}

    return Query(Request(SolverQuestion(solutions, is_extra=is_extra), start, len(start.empty)), dict)


def _carried(solved: Solved, position: Start, image: Start) -> Solved:
    """The same solution, for an image of its position."""
    g = next(position.rules.group.carrying(position.marks, image.marks))

    def carried(moves: Cells) -> Cells:
        return tuple(sorted(image.move(g[cell], mark) for cell, mark in map(position.cell_and_mark, moves)))

    return Solved(solved.score, carried(solved.best), carried(solved.fastest))


def compare_moves(
    game: Game, *, max_ply: int | None = None, engine: Engine | None = None
) -> tuple[Move, ...]:
    """Each legal move with the games, random-play odds and solution after it.

    Moves whose results are images of each other share one `Move`. What is out of reach is None, and if all
    three are, it is an error.
    """
    return Comparison(game, max_ply).moves(partial(_answer, Planner(engine)))


def _answer(planner: Planner, query: Query[Any, Any]) -> Any:
    is_inquiry = isinstance(query.request.question, SolverQuestion)
    return query.present(inquire(planner, query.request) if is_inquiry else planner.answer(query.request))


class Comparison:
    """The queries behind `compare_moves`. A part is one of "games", "odds" and "solutions"."""

    def __init__(self, game: Game, max_ply: int | None) -> None:
        start = start_of(game)
        if max_ply is not None and whole_number(max_ply, argument("max_ply")) <= start.ply:
            raise InvalidArgumentError(
                f"{argument('max_ply')} must be at least {start.ply + 1}, the ply after these moves"
            )
        self._game, self._groups = game, _move_groups(game)
        self._after = [game.play(cells[0]) for cells in self._groups]
        self.parts: dict[str, list[Query[Any, Any]]] = {
            "games": [games_query(after, None, max_ply) for after in self._after]
        }
        if game.columns:  # without gravity, the odds follow from the games
            self.parts["odds"] = [odds_query(after, max_ply) for after in self._after]
        if self._after:
            self.parts["solutions"] = [move_values_query(game, is_extra=True)]

    def moves(self, ask: Callable[[Query[Any, Any]], Any]) -> tuple[Move, ...]:
        found: dict[str, list[Any]] = {}
        refusals: list[SymcountError] = []
        for part, queries in self.parts.items():
            try:
                found[part] = list(map(ask, queries))
            except (TooLargeError, UnsupportedError) as refusal:
                refusals.append(refusal.with_traceback(None))  # which would keep its tables alive
        if not found:
            raise refusals[0]
        if "games" in found and "odds" not in self.parts:
            found["odds"] = list(map(odds_of_games, found["games"]))
        if "solutions" in found:
            found["solutions"] = [found["solutions"][0][cells[0]] for cells in self._groups]
        nothing = [None] * len(self._groups)
        figures = (found.get(part, nothing) for part in ("games", "odds", "solutions"))
        return tuple(
            Move(
                cells=cells,
                columns=columns_of(self._game.columns, cells),
                games=games,
                odds=odds,
                solution=solution,
            )
            for cells, games, odds, solution in zip(self._groups, *figures, strict=True)
        )


def _move_groups(game: Game) -> list[Cells]:
    """The legal moves, grouped where their results are images of each other."""
    start = start_of(game)
    orbits = start.move_orbits
    if start.group_order == start.rules.group_order:
        return orbits
    groups: dict[str, list[Any]] = {}
    for orbit in orbits:
        groups.setdefault(game.canonicalize(game.play(orbit[0]).board).board, []).extend(orbit)
    return [tuple(sorted(cells)) for cells in groups.values()]
