"""`symcount canon`: a board's canonical image. The board need not be legal."""

from argparse import Namespace

from symcount import Canonical, Game, InvalidArgumentError
from symcount._cli.games import as_read, board_from, describe_game, game_from, notation_options, rules_from
from symcount._cli.output import advice_on_symmetries, show
from symcount._views.board_layout import board_lines
from symcount._views.captions import rules_text
from symcount._views.records import record
from symcount._views.results import fields_table


def answer(args: Namespace) -> None:
    game, canonical = _game_and_canonical(args)
    args.clock.check()
    if args.format == "svg":
        print(canonical.svg)
        return
    given = as_read(canonical)
    head = [
        f"The least image of a board under its symmetries, which number {game.group_order:,}",
        f"Game: {rules_text(describe_game(game))}",
        *advice_on_symmetries(game),
        "Given:",
        *board_lines(given, points=game.points),
    ]
    drawing = "\n".join(["Canonical:", *board_lines(canonical.board, points=game.points)])
    show(
        args,
        game,
        head=head,
        blocks=[drawing, fields_table(canonical).text()],
        json={"given": given, "group_order": game.group_order, "result": record(canonical)},
        csv=[record(canonical)],
    )


def _game_and_canonical(args: Namespace) -> tuple[Game, Canonical]:
    """Only a board that moves are played on has to be legal."""
    if args.drop is not None or args.play is not None:
        game = game_from(args)
        return game, game.canonicalize(game.board)
    game = rules_from(args)
    board = board_from(args)
    if board is not None:
        return game, game.canonicalize(board, **notation_options(args))
    if not game.ply:
        raise InvalidArgumentError("canon needs a board, such as --board XO./..X/O..")
    return game, game.canonicalize(game.board)  # the board of a game file
