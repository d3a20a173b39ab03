"""The questions that have one exact result: games, positions, odds, fill, solve and values."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import symcount
from symcount import Engine, Game, InvalidArgumentError, VerificationError
from symcount._cli.asking import Reply, ask, engine_from, show_forecast, with_progress
from symcount._cli.games import game_for_fills, game_from
from symcount._cli.output import heading, show, start_record
from symcount._cli.players import odds_title, players_from
from symcount._views.balance import length_sentence, mean_length, odds_by_ply_table, odds_table
from symcount._views.records import Record, csv_records, record
from symcount._views.results import (
    breakdown_table,
    burnside_sums,
    fair_fills_table,
    figures_of,
    positions_table,
    solution_table,
    terms_table,
    totals_table,
    value_and_move_table,
)
from symcount._views.tables import in_full


class TitledFunction(NamedTuple):
    """A public function, with the title under which its result is printed."""

    function: Callable[..., Any]
    title: str


_QUESTIONS = {
    "games": TitledFunction(symcount.count_games, "Games (move sequences)"),
    "positions": TitledFunction(symcount.count_positions, "Positions (boards that play can reach)"),
    "odds": TitledFunction(symcount.random_play_odds, "Odds when both play at random"),
    "fill": TitledFunction(symcount.count_fills, "Fills (X or O on every empty cell) by who has a line"),
    "solve": TitledFunction(symcount.solve, "The result of perfect play"),
    "values": TitledFunction(symcount.count_values, "Positions by their value under perfect play"),
    "perfect-games": TitledFunction(
        symcount.count_perfect_games, "Perfect games (no move changes the value)"
    ),
}
_FILL_ODDS = TitledFunction(symcount.fill_odds, "Odds of who has a line when a coin marks every empty cell")
_VALUE = TitledFunction(symcount.game_value, _QUESTIONS["solve"].title)


def question_for(name: str, args: Namespace) -> TitledFunction:
    """The function for a command. Options such as `-p` and `--x` choose another than the usual one."""
    if args.value_only:
        return _VALUE
    if players := players_from(args):
        return TitledFunction(symcount.play_odds, odds_title(players))
    if args.p is None:
        return _QUESTIONS[name]
    if args.up_to:
        raise InvalidArgumentError("-p gives odds and --up-to counts classes; give one or the other")
    return _FILL_ODDS


def arguments_of(args: Namespace) -> dict[str, Any]:
    """The keywords to call that function with."""
    given = {name: value for name in ("up_to", "max_ply", "p") if (value := getattr(args, name)) is not None}
    return given | players_from(args)


def answer(args: Namespace) -> None:
    if args.explain:
        if args.p is not None or args.up_to not in (None, "symmetry"):
            raise InvalidArgumentError(
                "--explain is for counts up to symmetry, so it takes no -p or other --up-to"
            )
        args.up_to = "symmetry"
    question = question_for(args.question, args)
    game, board = game_for_fills(args) if args.question == "fill" else (game_from(args), None)
    arguments = arguments_of(args)
    if board is not None:
        arguments["board"] = board
    if args.forecast:
        show_forecast(args, question.title, question.function, game, **arguments)
        return
    with engine_from(args) as engine:
        reply = _reply(question, game, engine, args, arguments)
        terms = _burnside_terms(reply.result, question, game, engine, arguments) if args.explain else ()
    show(
        args,
        game,
        head=heading(question.title, game, args, board),
        blocks=_blocks(reply, terms, game, args),
        json=start_record(game, args, board) | _json(reply, terms, args),
        csv=_csv(reply.result, terms, args),
        notes=reply.notes,
    )


def _reply(
    question: TitledFunction, game: Game, engine: Engine, args: Namespace, arguments: dict[str, Any]
) -> Reply:
    """The value alone comes with a move that keeps it."""
    if not args.value_only:
        return ask(question.function, game, engine, args.verify, **arguments)
    checked = ask(question.function, game, engine, verified=True) if args.verify else Reply(None, {}, [])
    value, move = ask(symcount.value_and_move, game, engine, verified=False).result
    return Reply(value, {"best_move": move} | checked.verdict, checked.notes)


def _burnside_terms(
    classes: Any, question: TitledFunction, game: Game, engine: Engine, arguments: dict[str, Any]
) -> tuple[Any, ...]:
    """What each kind of symmetry fixes. The mean must be the count of `classes`, which was made apart."""
    with with_progress(engine) as watched:
        terms = symcount.burnside_table(
            question.function, game, engine=watched, **arguments | {"up_to": None}
        )
    order = sum(term.size for term in terms)
    if burnside_sums(terms) != {name: order * figure for name, figure in figures_of(classes).items()}:
        raise VerificationError("the mean of Burnside's terms is not the count of classes; please report it")
    return terms


def _blocks(reply: Reply, terms: Sequence[Any], game: Game, args: Namespace) -> Iterator[str]:
    """The tables for a terminal."""
    result = reply.result
    if terms:
        yield terms_table(terms).text()
    if args.value_only:
        yield value_and_move_table(result, reply.verdict["best_move"], game.turn, game.columns).text()
    elif args.question == "solve":
        yield solution_table(result, game.turn, game.columns).text()
    elif args.question == "odds":
        yield odds_table(result).text()
        yield length_sentence(result)
    elif args.question == "positions":
        yield positions_table(result).text()
    elif args.question == "fill" and args.p is None and args.up_to is None:
        yield fair_fills_table(result).text()
    else:
        yield totals_table(result).text()
    if args.by_ply:
        breakdown = odds_by_ply_table if args.question == "odds" else breakdown_table
        yield breakdown(result).text()


def _json(reply: Reply, terms: Sequence[Any], args: Namespace) -> Record:
    document: Record = {"result": record(reply.result)}
    if args.question == "odds":
        document["mean_length"] = None if reply.result.unfinished else in_full(mean_length(reply.result))
    document |= reply.verdict
    if terms:
        document["burnside"] = [vars(term) | {"fixed": record(term.fixed)} for term in terms]
    return document


def _csv(result: Any, terms: Sequence[Any], args: Namespace) -> list[Record]:
    if not terms:
        return csv_records(result, args.by_ply)
    return [vars(term) | {"fixed": row} for term in terms for row in csv_records(term.fixed, args.by_ply)]
