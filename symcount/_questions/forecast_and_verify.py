"""Questions about questions: what one will cost, and whether a second method agrees."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from symcount._errors import InvalidArgumentError, UnsupportedError, brief
from symcount._game import Game, start_of
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions import estimates, fills, games, perfect, positions, proofs, tables
from symcount._questions.formulas import fill_generating_function, forecast_of_formula
from symcount._questions.moves import Comparison, compare_moves, move_values, move_values_query
from symcount._questions.query import Query
from symcount._results import Forecast, Verified

PublicFunction = Callable[..., Any]

# Each public function, with the one that builds its query from the same named arguments, less the engine.
# `verify` takes only those in _COMPARABLE, whose results two methods must give alike. `forecast` takes all.
_COMPARABLE: dict[PublicFunction, Callable[..., Query[Any, Any]]] = {
    games.count_games: games.games_query,
    games.random_play_odds: games.odds_query,
    positions.count_positions: positions.positions_query,
    fills.count_fills: fills.fills_query,
    fills.fill_odds: fills.fill_odds_query,
    perfect.game_value: perfect.value_query,
    perfect.solve: perfect.solution_query,
    move_values: move_values_query,
    perfect.count_values: perfect.values_query,
    perfect.count_perfect_games: perfect.perfect_games_query,
    tables.outcome_table: tables.outcome_table_query,
}
_QUERIES: dict[PublicFunction, Callable[..., Query[Any, Any]]] = {
    **_COMPARABLE,
    positions.iter_positions: positions.listing_query,
    positions.iter_position_arrays: positions.listing_query,
    perfect.solved_table: perfect.solved_table_query,
    perfect.best_move: perfect.value_query,
    perfect.value_and_move: perfect.value_query,
    proofs.prove: proofs.proof_query,
}
_ESTIMATES = (estimates.estimate_games, estimates.estimate_random_play_odds, estimates.estimate_fill_odds)


def forecast(
    question: PublicFunction, game: Game | int, *, engine: Engine | None = None, **arguments: Any
) -> Forecast:
    """Predicts the method, time and memory that a question would take, without answering it.

    question: the function itself, such as `count_games`, `count_positions` or `solve`.
    game: the game to ask about. For `fill_generating_function`, it is the strip's width.
    engine: the `Engine` that the question would be given.
    arguments: the question's other arguments, by name.

    Returns a `Forecast`, whose `fits` is False if the job is expected to be too large. Some functions have no
    forecast, such as `review` and `play_odds`. They raise InvalidArgumentError, which lists those that do.

    >>> forecast(count_games, Game.grid((3, 3)), max_ply=4).fits
    True
    """
    planner = Planner(engine)
    known: list[PublicFunction] = [*_QUERIES, compare_moves, *_ESTIMATES, fill_generating_function]
    arguments = _all_arguments("forecast", question, known, game, arguments)
    if question is fill_generating_function:
        return forecast_of_formula(**arguments, resources=planner.resources())
    if question in _ESTIMATES:
        estimates.require_known_rules(start_of(arguments["game"]))
        return Forecast(method="sampling", fits=True, memory=None, seconds=None)
    if question is compare_moves:
        return _forecast_of_moves(Comparison(**arguments), planner)
    query = _QUERIES[question](**arguments)
    return planner.forecast_of(next(planner.plans(query.request)))


def verify(
    question: PublicFunction, game: Game, *, engine: Engine | None = None, **arguments: Any
) -> Verified[Any]:
    """Answers a question twice, by two different methods, and returns the result only if they agree.

    question: the function itself, such as `count_games`, `count_positions` or `solve`. One that cannot be
        verified, such as an estimate, raises InvalidArgumentError, which lists those that can.
    game: the game to ask about.
    engine: an `Engine`. If it names a method, that is the first of the two.
    arguments: the question's other arguments, by name.

    Returns a `Verified`, with the `result` and the names of the `methods`. Raises VerificationError if the
    two disagree. If no second method is in reach, it raises TooLargeError before any work, and that error's
    `forecast` says that the first method fits.

    >>> verify(count_fills, Game.grid((3, 3))).result.neither
    32
    """
    from symcount._planner.second_opinion import SecondOpinion

    planner = Planner(engine)
    arguments = _all_arguments("verify", question, [*_COMPARABLE, compare_moves], game, arguments)
    opinion = SecondOpinion(planner)
    if question is not compare_moves:
        return opinion.verified(*_COMPARABLE[question](**arguments))

    comparison = Comparison(**arguments)
    checks = []
    for query in _in_reach(comparison, planner):
        opinion.require(query.request)

    def ask(query: Query[Any, Any]) -> Any:
        checks.append(opinion.verified(*query))
        return checks[-1].result

    return Verified(
        result=comparison.completed(ask),
        methods=tuple(dict.fromkeys(method for check in checks for method in check.methods)),
        by_checksum=any(check.by_checksum for check in checks),
    )


def query_for(
    caller: str, question: Any, known: list[PublicFunction], game: Game, given: dict[str, Any]
) -> Query[Any, Any]:
    """The query of `question(game, **given)`, if it is one of those that the `caller` knows."""
    arguments = _all_arguments(caller, question, known, game, given)
    return _QUERIES[question](**arguments)


def _all_arguments(
    caller: str, question: Any, known: list[PublicFunction], game: Any, given: dict[str, Any]
) -> dict[str, Any]:
    """Every argument of the question but the engine, defaults included."""
    from inspect import signature

    if not callable(question) or question not in known:
        given_name = getattr(question, "__name__", brief(question))
        names = ", ".join(function.__name__ for function in known)
        raise InvalidArgumentError(f"{caller} takes one of the functions {names}; not {given_name}")
    if question is not fill_generating_function:
        start_of(game)
    try:
        call = signature(question).bind(game, **given)
    except TypeError as error:
        raise InvalidArgumentError(f"{question.__name__} {error}") from None
    call.apply_defaults()
    return {name: value for name, value in call.arguments.items() if name != "engine"}


def _in_reach(comparison: Comparison, planner: Planner) -> list[Query[Any, Any]]:
    """The queries of those parts that no forecast refuses."""
    queries = []
    for part in comparison.queries.values():
        with suppress(UnsupportedError):
            if not any(next(planner.plans(query.request)).cost.refusal for query in part):
                queries += part
    return queries


def _forecast_of_moves(comparison: Comparison, planner: Planner) -> Forecast:
    """The method is that of the longest count."""
    queries = _in_reach(comparison, planner) or comparison.queries["games"]
    if not queries:  # the game is over
        return Forecast(method=planner.engine.method, fits=True, memory=None, seconds=0.0)
    plans = [next(planner.plans(query.request)) for query in queries]
    longest = max(plans, key=lambda plan: plan.cost.seconds)
    whole = longest.cost._replace(
        seconds=sum(plan.cost.seconds for plan in plans), memory=max(plan.cost.memory for plan in plans)
    )
    return planner.forecast_of(longest._replace(cost=whole))
