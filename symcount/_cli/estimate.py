"""`symcount estimate`: sampled figures for games, odds or fills, each with its interval."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

import symcount
from symcount._cli.asking import engine_from, with_progress
from symcount._cli.games import game_for_fills, game_from
from symcount._cli.output import heading, show, start_record
from symcount._views.captions import sampling_text
from symcount._views.records import csv_records, record
from symcount._views.results import breakdown_table, totals_table

# The function and the title of each estimate.
_QUESTIONS: dict[str, tuple[Callable[..., Any], str]] = {
    "games": (symcount.estimate_games, "Estimated games (move sequences)"),
    "odds": (symcount.estimate_random_play_odds, "Estimated odds when both play at random"),
    "fill": (
        symcount.estimate_fill_odds,
        "Estimated odds of who has a line when a coin marks every empty cell",
    ),
}


def answer(args: Namespace) -> None:
    function, title = _QUESTIONS[args.of]
    game, board = game_for_fills(args) if args.of == "fill" else (game_from(args), None)
    arguments = {
        "samples": args.samples,
        "seed": args.seed,
        "confidence": args.confidence,
        "p": args.p,
        "board": board,
    }
    given = {name: value for name, value in arguments.items() if value is not None}
    with engine_from(args) as engine, with_progress(engine) as watched:
        result = function(game, engine=watched, **given)
    tables = [totals_table, breakdown_table] if args.by_ply else [totals_table]
    show(
        args,
        game,
        head=heading(title, game, args, board),
        blocks=[*(table(result).text() for table in tables), sampling_text(result.total)],
        json={**start_record(game, args, board), "result": record(result)},
        csv=csv_records(result, args.by_ply),
    )
