"""`symcount export --fills` and `--games`: each fill or game as a row."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import fields, replace
from functools import partial
from itertools import islice
from operator import attrgetter
from typing import Any

import symcount
from symcount import Engine, Game, InvalidArgumentError, TooLargeError
from symcount._cli.games import describe_game, game_for_fills, game_from
from symcount._cli.output import heading, question_record, start_record
from symcount._cli.rows import write_rows
from symcount._cli.values import is_given
from symcount._views.batches import Batch, PlainValues

_MOST_ROWS = 10**11  # about a week of writing
_SECONDS_TO_COUNT = 60
_LARGEST_BATCH = 4096
# The options of `export` that do not apply here, each with its name in `args`.
_FOR_POSITIONS = {
    "--max-ply": "max_ply",
    "--final": "final",
    "--with": "extras",
    "--table": "table",
    "--method": "method",
    "--threads": "threads",
    "--checkpoint": "checkpoint",
    "--scheduler": "scheduler",
}


def check_options(args: Namespace) -> None:
    if (args.output or "").lower().endswith((".parquet", ".npz", ".gz")):
        raise InvalidArgumentError(
            "only positions are written to .parquet, .npz or .gz; give -o another name"
        )
    for flag, name in _FOR_POSITIONS.items():
        if is_given(getattr(args, name)):
            raise InvalidArgumentError(f"{flag} is for positions, not for --{noun(args)}")


def noun(args: Namespace) -> str:
    return "fills" if args.fills else "games"


def start_from(args: Namespace) -> tuple[Game, str | None]:
    """The game, and for fills a board that play cannot reach, if one was given."""
    return game_for_fills(args) if args.fills else (game_from(args), None)


def items(game: Game, board: str | None, args: Namespace) -> Iterator[Any]:
    if args.fills:
        return symcount.iter_fills(game, up_to=args.up_to, board=board)
    return symcount.iter_games(game, up_to=args.up_to)


def write(args: Namespace) -> None:
    game, board = start_from(args)
    head = heading(noun(args).capitalize(), game, args, board)
    about = {"game": describe_game(game), **question_record(args), **start_record(game, args, board)}
    widths = {"kind": len("neither"), "moves": len(_longest_game(game))}
    write_rows(args, game, head, about | {"of": noun(args)}, partial(_batches, game, board, args), widths)


def _batches(game: Game, board: str | None, args: Namespace, engine: Engine) -> Iterator[Batch]:
    """The batches double in size from one row, so that the first rows appear at once."""
    stream = items(game, board, args)
    _refuse_if_endless(game, board, args, engine)
    names = [field.name for field in fields(symcount.Fill if args.fills else symcount.PlayedGame)]
    done = 0
    while some := list(islice(stream, min(done + 1, _LARGEST_BATCH))):
        done += len(some)
        yield {name: _column(name, map(attrgetter(name), some)) for name in names}


def _column(name: str, values: Iterator[Any]) -> Any:
    if name == "moves":
        return PlainValues(map(list, values))
    return PlainValues(values) if name in ("x_marks", "multiplicity") else list(values)


def _longest_game(game: Game) -> str:
    """The moves of a game that fills the board, as text. A table's column must be so wide."""
    mark = "X" if game.pieces == "either" else ""
    return " ".join(f"{mark}{cell}" for cell, held in enumerate(game.board.replace("/", "")) if held == ".")


def _refuse_if_endless(game: Game, board: str | None, args: Namespace, engine: Engine) -> None:
    """The library's stream can be left at any point, but an export means to reach the end."""
    most = _MOST_ROWS * (game.group_order if args.up_to else 1)
    if args.fills:
        is_endless = 2 ** (board or game.board).count(".") > most
    else:  # counting is far quicker than listing, so if it is slow, the listing is hopeless
        expected = symcount.forecast(symcount.count_games, game, engine=replace(engine, time_limit=None))
        is_quick_to_count = expected.fits and (expected.seconds or 0) <= _SECONDS_TO_COUNT
        is_endless = not is_quick_to_count or symcount.count_games(game, engine=engine).total > most
    if is_endless:
        raise TooLargeError(
            "the export is predicted to take over a week",
            f"Give a later --board. For totals, see `symcount {'fill' if args.fills else 'games'}`",
        )
