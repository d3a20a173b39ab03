"""`symcount review`: each move of a played game, with the value before and after it."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from symcount import Game, InvalidArgumentError, Reviewed, TooLargeError, review
from symcount._cli.asking import engine_from, with_progress
from symcount._cli.games import game_and_moves_from
from symcount._cli.output import heading, show
from symcount._views.captions import moves_text
from symcount._views.derived import columns_of
from symcount._views.tables import TextTable
from symcount._views.wording import counted


def answer(args: Namespace) -> None:
    game, moves = game_and_moves_from(args)
    if not moves:
        raise InvalidArgumentError("give the moves to review, with --play or --drop")
    try:
        with engine_from(args) as engine, with_progress(engine) as watched:
            judged = review(game, moves, engine=watched)
    except TooLargeError as refusal:
        if refusal.partial:
            _show(args, game, refusal.partial, len(moves))
        raise
    _show(args, game, judged, len(moves))


def _show(args: Namespace, game: Game, judged: Sequence[Reviewed], played: int) -> None:
    """`judged` are the last of the moves that were played."""

    def text(move: Any) -> str:
        moves = [] if move is None else [move]
        return moves_text(moves if args.drop is None else columns_of(game.columns, moves) or moves)

    skipped = played - len(judged)
    records = [{"ply": ply, **vars(each)} for ply, each in enumerate(judged, game.ply + skipped + 1)]
    place = "cell (from 0)" if args.drop is None else "column (from 1)"
    rows = [
        (str(ply), each.player, text(each.move), each.before, each.after, text(each.better))
        for ply, each in enumerate(judged, game.ply + skipped + 1)
    ]
    show(
        args,
        game,
        head=heading("Each move, with the value under perfect play", game, args),
        blocks=[TextTable(("ply", "player", place, "before", "after", "better"), rows, 0).text()],
        json={"result": records},
        csv=[
            each | {name: [each[name]] for name in ("move", "better") if each[name] is not None}
            for each in records
        ],
        notes=[f"Not reviewed: the first {counted(skipped, 'move')}."] * bool(skipped),
    )
