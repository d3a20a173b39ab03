"""`symcount table` and `symcount prove`: the questions whose answer is a file."""

from argparse import Namespace
from contextlib import AbstractContextManager
from typing import BinaryIO

from symcount import InvalidArgumentError, prove, solved_table
from symcount._cli.asking import engine_from, show_forecast, with_progress
from symcount._cli.files import refuse_other_formats
from symcount._cli.games import game_from
from symcount._cli.output import heading, show
from symcount._views.results import value_table
from symcount._views.tables import TextTable
from symcount._views.whole_file import whole_file

_TITLE = "A table of every position under perfect play"


def save(args: Namespace) -> None:
    game = game_from(args)
    if args.forecast:
        show_forecast(args, _TITLE, solved_table, game, max_ply=args.max_ply)
        return
    with _output(args, "table") as file, engine_from(args) as engine, with_progress(engine) as watched:
        table = solved_table(game, max_ply=args.max_ply, engine=watched)
        table.save(file)
    result = {"classes": str(len(table))}
    summary = TextTable((), [("classes", f"{len(table):,}")])
    show(
        args,
        game,
        head=heading(_TITLE, game, args),
        blocks=[summary.text()],
        json={"result": result},
        csv=[result],
    )


def save_proof(args: Namespace) -> None:
    game = game_from(args)
    with _output(args, "proof") as file, engine_from(args) as engine, with_progress(engine) as watched:
        proof = prove(game, engine=watched)
        proof.save(file)
    result = {"value": proof.value, "nodes": str(len(proof))}
    summary = TextTable((), [*value_table(proof.value).rows, ("nodes", f"{len(proof):,}")], left_columns=2)
    head = heading("A proof of the result of perfect play", game, args)
    show(args, game, head=head, blocks=[summary.text()], json={"result": result}, csv=[result])


def _output(args: Namespace, kind: str) -> AbstractContextManager[BinaryIO]:
    """The file after -o. It is opened before the work, so that a bad path costs no time."""
    if args.output in (None, "-", "/dev/stdout"):
        raise InvalidArgumentError(f"give the {kind} a file, such as -o game.{kind}")
    refuse_other_formats(args.output)
    return whole_file(args.output)
