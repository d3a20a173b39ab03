"""`symcount table`: solves every position or an opening book, and saves the table."""

from argparse import Namespace

from symcount import InvalidArgumentError, solved_table
from symcount._cli.asking import engine_from, show_forecast, with_progress
from symcount._cli.files import refuse_other_formats
from symcount._cli.games import game_from
from symcount._cli.output import heading, show
from symcount._views.tables import TextTable
from symcount._views.whole_file import whole_file

_TITLE = "A table of every position under perfect play"


def save(args: Namespace) -> None:
    game = game_from(args)
    if args.forecast:
        show_forecast(args, _TITLE, solved_table, game, max_ply=args.max_ply)
        return
    if args.output in (None, "-", "/dev/stdout"):
        raise InvalidArgumentError("give the table a file, such as -o game.table")
    refuse_other_formats(args.output)
    with whole_file(args.output) as file, engine_from(args) as engine, with_progress(engine) as watched:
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
