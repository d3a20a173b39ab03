"""`symcount export` to an SVG file: positions, fills or games, drawn side by side."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import islice
from typing import Any

import symcount
from symcount import Game, InvalidArgumentError, TooLargeError
from symcount._cli import listed, sampled
from symcount._cli.asking import engine_from, with_progress
from symcount._cli.files import output_file, say_written
from symcount._cli.output import heading
from symcount._views.gallery import most_boards
from symcount._views.wording import counted

_MOST_SEARCHED = 200_000  # positions, to find the final boards among them


def draw(args: Namespace) -> None:
    if args.extras:
        raise InvalidArgumentError("--with adds columns, and a picture has none")
    game, board = listed.start_from(args)
    head = heading(_title(args), game, args, board)
    with output_file(args.output) as file:
        shown = _boards_to_draw(game, board, args)
        # The heading's indented lines draw the start, which a picture does not need.
        title, rules, *rest = (line for line in head if not line.startswith(" "))
        file.write(symcount.gallery(game, shown, notes=[f"{title}. {rules}", *rest]).svg)
    say_written(counted(len(shown), "board"), head, "svg", file)


def _title(args: Namespace) -> str:
    if args.fills or args.games:
        return listed.noun(args).capitalize()
    if args.sample is not None:
        return sampled.title(args)
    return "Final boards" if args.final else "Positions"


def _boards_to_draw(game: Game, board: str | None, args: Namespace) -> list[Any]:
    most = most_boards(game.cells)
    with engine_from(args) as engine, with_progress(engine) as watched:
        if args.fills or args.games:
            items = listed.items(game, board, args)
        elif args.sample is not None:
            if args.sample > most:
                raise TooLargeError(_holds(most), "Give a smaller --sample")
            items = iter(sampled.positions(game, args, watched).boards)
        else:
            items = symcount.iter_positions(game, up_to=args.up_to, max_ply=args.max_ply, engine=watched)
            items = _finals(items) if args.final else items
        shown = list(islice(items, most + 1))
    args.clock.check()
    if len(shown) > most:
        raise TooLargeError(
            _holds(most),
            f"Give {'' if args.up_to else '--up-to symmetry, or '}a later --board",
        )
    return shown


def _holds(most: int) -> str:
    return f"a picture of this game holds {most:,} boards at most"


def _finals(positions: Iterator[symcount.Position]) -> Iterator[symcount.Position]:
    """The final boards among these. It gives up early, since a large game's first may be too far to reach."""
    for seen, position in enumerate(positions):
        if seen > _MOST_SEARCHED:
            raise TooLargeError(
                "there are too many positions to search for a picture", "Give a later --board"
            )
        if position.outcome:
            yield position
