"""`symcount export`: positions as rows. `listed` has fills and games, and `picture` draws them."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import symcount
from symcount import (
    Engine,
    Game,
    InvalidArgumentError,
    TooLargeError,
    forecast,
    iter_position_arrays,
    outcome_table,
    solved_table,
)
from symcount._cli import listed, picture
from symcount._cli.files import refuse_other_formats
from symcount._cli.games import describe_game, game_from
from symcount._cli.output import heading, question_record, start_record
from symcount._cli.rows import write_rows
from symcount._views.batches import Batch, board_texts, count_columns

_LONGEST = 7 * 86400  # seconds of writing, which come to terabytes
_LABELS = {
    "value": ["value"],
    "best-moves": ["best"],
    "fastest-moves": ["fastest"],
    "move-values": ["move_values", "move_plies"],
}


def export(args: Namespace) -> None:
    if args.table is not None and not set(args.extras or ()) - {"games"}:
        raise InvalidArgumentError("--table would do nothing here; add --with value")
    is_picture = args.format == "svg" or (not args.format and _suffix(args) == ".svg")
    if args.fills or args.games:
        listed.check_options(args)
    if is_picture:
        if _suffix(args) != ".svg":
            refuse_other_formats(args.output)
        picture.draw(args)
    elif args.fills or args.games:
        listed.write(args)
    else:
        _write_positions(args)


def _suffix(args: Namespace) -> str:
    return Path(args.output or "").suffix.lower()


def _write_positions(args: Namespace) -> None:
    game = game_from(args)
    if "canonical" in (args.extras or ()):
        raise InvalidArgumentError("--with canonical is for `label`; here, give --up-to symmetry")
    head = heading("Final boards" if args.final else "Positions", game, args)
    about = {"game": describe_game(game), **question_record(args), **start_record(game, args)}
    write_rows(args, game, head, about | {"final": args.final}, partial(_batches, game, args))


def _batches(game: Game, args: Namespace, engine: Engine) -> Iterator[Batch]:
    extras = set(args.extras or ())
    done = 0
    counting = replace(engine, method="auto") if engine.method == "search" else engine
    _refuse_if_endless(game, args, counting)
    arrays = iter_position_arrays(game, up_to=args.up_to, max_ply=args.max_ply, engine=counting)
    outcomes = outcome_table(game, engine=counting) if "games" in extras else None
    batches = (_columns(positions, args.final) for positions in arrays)
    for batch, labels in _with_labels(batches, game, extras - {"games"}, args.max_ply, engine):
        batch |= {name: labels[name] for extra, names in _LABELS.items() if extra in extras for name in names}
        if outcomes is not None:
            tallies = map(outcomes.__getitem__, board_texts(batch["boards"], game.board))
            batch |= count_columns(tallies, game.board.count("."), game.pieces)
        if "plies" in extras:
            batch["plies"] = labels["plies"]
        done += len(batch["boards"])
        if callable(engine.progress):
            engine.progress("writing rows", done, None)
        yield batch


def _columns(positions: "symcount.PositionArrays", only_final: bool) -> Batch:
    return {name: array[positions.final] if only_final else array for name, array in vars(positions).items()}


def _with_labels(
    batches: Iterator[Batch], game: Game, extras: set[str], max_ply: int | None, engine: Engine
) -> Iterator[tuple[Batch, Batch]]:
    """The first plies alone may be cheaper to search. For all positions, a table is."""
    if not extras:
        return ((batch, {}) for batch in batches)
    if max_ply is None and engine.table is None and engine.method != "search":
        engine = replace(engine, table=solved_table(game, engine=engine))
    waiting: list[Batch] = []

    def boards() -> Iterator[Any]:
        for batch in batches:
            waiting.append(batch)
            yield batch["boards"]

    labelled = symcount.label_boards(game, boards(), extras=extras, engine=engine)
    return ((waiting.pop(), labels) for labels in labelled)


def _refuse_if_endless(game: Game, args: Namespace, engine: Engine) -> None:
    """The library's stream can be left at any point, but an export means to reach the end."""
    expected = forecast(iter_position_arrays, game, engine=engine, up_to=args.up_to, max_ply=args.max_ply)
    if expected.seconds is None or expected.seconds > _LONGEST:
        raise TooLargeError(
            "the export is predicted to take over a week",
            "Give a lower --max-ply or a later --board. For totals, "
            "see `symcount positions` or `symcount estimate`",
        )
