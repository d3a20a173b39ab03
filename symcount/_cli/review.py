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
    """Of the moves that were `played`, the last ones are `judged`. Time may have run out for the others."""

    def move_text(move: Any) -> str:
        moves = [] if move is None else [move]
        if args.drop is not None:
            return moves_text(columns_of(game.columns, moves) or moves)
        return moves_text(moves)

    skipped = played - len(judged)
    numbered = list(enumerate(judged, start=game.ply + skipped + 1))
    place = "cell (from 0)" if args.drop is None else "column (from 1)"
    rows = [
        (str(ply), each.player, move_text(each.move), each.before, each.after, move_text(each.better))
        for ply, each in numbered
    ]
    table = TextTable(("ply", "player", place, "before", "after", "better"), rows, left_columns=0)
    records = [{"ply": ply, **vars(each)} for ply, each in numbered]
    show(
        args,
        game,
        head=heading("Each move, with the value under perfect play", game, args),
        blocks=[table.text()],
        json={"result": records},
        csv=list(map(_with_moves_in_lists, records)),
        notes=[f"Not reviewed: the first {counted(skipped, 'move')}."] if skipped else [],
    )


def _with_moves_in_lists(record: dict[str, Any]) -> dict[str, Any]:
    """CSV writes a list as moves. It would take a bare move of either piece, (4, "O"), for two moves."""
    return record | {name: [record[name]] for name in ("move", "better") if record[name] is not None}
