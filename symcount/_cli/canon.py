"""`symcount canon`: a board's canonical image. The board need not be legal."""

from argparse import Namespace

from symcount import InvalidArgumentError
from symcount._cli.games import as_read, board_from, describe_game, game_from, notation_options, rules_from
from symcount._cli.output import advice_on_symmetries, show
from symcount._views.board_layout import board_lines
from symcount._views.captions import rules_text
from symcount._views.records import record
from symcount._views.results import fields_table


def answer(args: Namespace) -> None:
    if args.drop is None and args.play is None:
        game, board = rules_from(args), board_from(args)
        if board is None and not game.ply:
            raise InvalidArgumentError("canon needs a board, such as --board XO./..X/O..")
    else:
        game, board = game_from(args), None
    canonical = (
        game.canonicalize(game.board) if board is None else game.canonicalize(board, **notation_options(args))
    )
    given = as_read(canonical)
    show(
        args,
        game,
        head=[
            f"The least image of a board under its symmetries, which number {game.group_order:,}",
            f"Game: {rules_text(describe_game(game))}",
            *advice_on_symmetries(game),
            "Given:",
            *board_lines(given),
        ],
        blocks=["\n".join(["Canonical:", *board_lines(canonical.board)]), fields_table(canonical).text()],
        json={"given": given, "group_order": game.group_order, "result": record(canonical)},
        csv=[record(canonical)],
    )
