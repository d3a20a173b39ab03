"""What follows each legal move."""

from collections.abc import Callable, Sequence
from dataclasses import replace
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
from symcount._questions.engine_table import answer_with_table
from symcount._questions.games import games_query, odds_query
from symcount._questions.query import Query, Result, solution_of
from symcount._results import Move, Moves, Solution
from symcount._rules.allowed import ANY_LINES
from symcount._rules.start import Start
from symcount._views.derived import columns_of, odds_of_games
from symcount._views.wording import argument

Cells = tuple[Any, ...]  # moves, as `Game.moves` has them
Ask = Callable[[Query[Any, Any]], Any]

PARTS = ("games", "odds", "solution")  # the fields of a `Move` that hold figures

# Under these rules, all the unfinished positions of a ply have the same number of moves.
_EQUALLY_LIKELY_SEQUENCES = ANY_LINES | {"pieces", "maker", "turns", "losing", "exact"}


def move_values(game: Game, *, engine: Engine | None = None) -> dict[Any, Solution]:
    """Solves the position after each legal move, to show which moves win, draw or lose.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns a dict from each move to the `Solution` of the position after it. It is empty once the game is
    over. Raises TooLargeError if the job does not fit in the memory or time at hand.

    >>> replies = move_values(Game.grid((3, 3)).play(4))
    >>> replies[0].value, replies[1].value  # a corner holds the draw, and an edge loses
    ('Draw', 'X')
    """
    return answer_with(engine, move_values_query(game))


def move_values_query(game: Game, is_extra: bool = False) -> Query[dict[Any, Solution], dict[Any, Solution]]:
    """With `is_extra`, other figures are waiting, so the planner refuses this query if it would be slow."""
    start = start_of(game)

    def solutions(solver: Solver) -> dict[Any, Solution]:
        found = {}
        for first, *images in start.move_orbits:
            child = start.after(first)
            solved = solver.solution(child)
            found[first] = solution_of(child, solved)
            for move in images:
                found[move] = solution_of(child, _carried(solved, child, start.after(move)))
        return {move: found[move] for move in start.moves}

    return Query(Request(SolverQuestion(solutions, is_extra=is_extra), start, len(start.empty)), dict)


def _carried(solved: Solved, position: Start, image: Start) -> Solved:
    """The same solution, for an image of its position."""
    symmetry = next(position.rules.group.carrying(position.marks, image.marks))

    def carried(moves: Cells) -> Cells:
        pairs = map(position.cell_and_mark, moves)
        return tuple(sorted(image.move(symmetry[cell], mark) for cell, mark in pairs))

    return Solved(solved.score, carried(solved.best), carried(solved.fastest))


def compare_moves(
    game: Game, *, max_ply: int | None = None, engine: Engine | None = None
) -> tuple[Move, ...]:
    """Compares the legal moves by the games, the odds at random and the perfect play that follow each.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    max_ply: count the games and odds only until the board holds this many marks. It must be more than the
        board has now.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns a tuple of `Move`s, which is empty once the game is over. Moves that give the same board but for a
    symmetry share one. Any of the three results that is out of reach is None. If all three are, it raises
    TooLargeError or UnsupportedError.

    >>> [(move.cells, move.games.total) for move in compare_moves(Game.grid((3, 3)))]
    [((0, 2, 6, 8), 27732), ((1, 3, 5, 7), 29592), ((4,), 25872)]
    """
    return Comparison(game, max_ply).completed(partial(_answer_by, Planner(engine)))


def answer_with(engine: Engine | None, query: Query[Any, Result]) -> Result:
    return _answer_by(Planner(engine), query)


def _answer_by(planner: Planner, query: Query[Any, Result]) -> Result:
    """As `Query.answer_by`, but a question for a solver goes to the engine's table first."""
    if isinstance(query.request.question, SolverQuestion):
        return query.present(answer_with_table(planner, query.request))
    return query.answer_by(planner)


def odds_follow_from_games(game: Game) -> bool:
    """Whether all the sequences of one length are equally likely, which `odds_of_games` needs."""
    return _EQUALLY_LIKELY_SEQUENCES.covers(start_of(game).rules)


class Comparison:
    """The legal moves of a position, whose figures are filled in one part at a time.

    `compare_moves` fills in all the parts, `verify` has each checked, and `symcount moves` prints each as it
    comes.
    """

    def __init__(self, game: Game, max_ply: int | None, parts: Sequence[str] = PARTS) -> None:
        start = start_of(game)
        if max_ply is not None and whole_number(max_ply, argument("max_ply")) <= start.ply:
            raise InvalidArgumentError(
                f"{argument('max_ply')} must be at least {start.ply + 1}, the ply after these moves"
            )
        self.moves = tuple(
            Move(cells=cells, columns=columns_of(game.columns, cells), games=None, odds=None, solution=None)
            for cells in _move_groups(game)
        )
        self.refusals: dict[str, SymcountError] = {}
        children = [game.play(move.cells[0]) for move in self.moves]

        # Odds that follow from the games need no queries.
        self.queries: dict[str, list[Query[Any, Any]]] = {}
        if "games" in parts:
            self.queries["games"] = [games_query(child, None, max_ply) for child in children]
        if "odds" in parts and not ("games" in parts and odds_follow_from_games(game)):
            self.queries["odds"] = [odds_query(child, max_ply) for child in children]
        if "solution" in parts and children:
            self.queries["solution"] = [move_values_query(game, is_extra=len(parts) > 1)]

    def completed(self, ask: Ask) -> tuple[Move, ...]:
        """The moves with every part that is in reach. If none is, it raises the first refusal."""
        if not self.moves:
            return ()
        in_reach = [part for part in PARTS if self.fill_in(part, ask)]
        if not in_reach:
            raise next(iter(self.refusals.values()))
        return Moves(self.moves)

    def fill_in(self, part: str, ask: Ask) -> bool:
        """Whether the part was in reach. If it was refused, the error is kept in `refusals`."""
        try:
            figures = self._figures(part, ask)
        except (TooLargeError, UnsupportedError) as refusal:
            self.refusals[part] = refusal.with_traceback(None)  # which would keep its tables alive
            return False
        if figures:
            self.set_part(part, figures)
        return bool(figures)

    def set_part(self, part: str, figures: Sequence[Any]) -> None:
        pairs = zip(self.moves, figures, strict=True)
        self.moves = tuple(replace(move, **{part: figure}) for move, figure in pairs)

    def _figures(self, part: str, ask: Ask) -> list[Any]:
        if part not in self.queries:
            return [odds_of_games(move.games) for move in self.moves if move.games]
        answers = [ask(query) for query in self.queries[part]]
        if part == "solution":
            (by_move,) = answers
            return [by_move[move.cells[0]] for move in self.moves]
        return answers


def _move_groups(game: Game) -> list[Cells]:
    """The legal moves, grouped where their results are images of each other.

    `move_orbits` uses only the symmetries that fix the position. If the empty board has more, one of those
    may still carry the result of one move to that of another, so the orbits are merged by canonical board.
    """
    start = start_of(game)
    orbits = start.move_orbits
    if start.group_order == start.rules.group_order:
        return orbits
    groups: dict[str, list[Any]] = {}
    for orbit in orbits:
        groups.setdefault(game.canonicalize(game.play(orbit[0]).board).board, []).extend(orbit)
    return [tuple(sorted(cells)) for cells in groups.values()]
