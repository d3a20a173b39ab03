"""`symcount export`: positions in batches, and fills and games one by one, as rows or as a picture."""

import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import fields, replace
from functools import partial
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path
from typing import Any, TextIO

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
from symcount._cli.asking import engine_from, with_progress
from symcount._cli.files import TEXT_FORMATS, output_file, refuse_other_formats, say_written
from symcount._cli.games import describe_game, game_for_fills, game_from
from symcount._cli.output import VERSION, heading, question_record, start_record
from symcount._cli.rows import write_rows
from symcount._views.batches import Batch, board_texts, count_columns
from symcount._views.captions import moves_text
from symcount._views.gallery import most_boards
from symcount._views.progress import progress_bar
from symcount._views.records import write_csv, write_json
from symcount._views.tables import streamed_lines
from symcount._views.wording import counted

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
    if _wants_items(args):
        _export_items(args)
        return
    game = game_from(args)
    if "canonical" in (args.extras or ()):
        raise InvalidArgumentError("--with canonical is for `label`; here, give --up-to symmetry")
    head = heading("Final boards" if args.final else "Positions", game, args)
    about = {"game": describe_game(game), **question_record(args), **start_record(game, args)}
    write_rows(args, game, head, about | {"final": args.final}, partial(_batches, game, args))


def _batches(game: Game, args: Namespace, engine: Engine) -> Iterator[Batch]:
    extras, done = set(args.extras or ()), 0
    counting = replace(engine, method="auto") if engine.method == "search" else engine
    _refuse_if_endless(game, args, counting)
    listed = iter_position_arrays(game, up_to=args.up_to, max_ply=args.max_ply, engine=counting)
    outcomes = outcome_table(game, engine=counting) if "games" in extras else None
    batches = (_columns(positions, args.final) for positions in listed)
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


_SUFFIXES = TEXT_FORMATS | {".svg": "svg"}
_MOST_ROWS = 10**11  # about a week of writing
_MOST_SEARCHED = 200_000  # positions, for the final boards of a picture
_FOR_POSITIONS = {"--max-ply": "max_ply", "--final": "final", "--with": "extras", "--method": "method"}
_FOR_POSITIONS |= {
    f"--{name.replace('_', '-')}": name
    for name in ("threads", "memory_limit", "time_limit", "checkpoint", "scheduler")
}


def _wants_items(args: Namespace) -> bool:
    return bool(args.fills or args.games or _form(args) == "svg")


def _export_items(args: Namespace) -> None:
    form = _form(args)
    _check_options(args, form)
    game, board = game_for_fills(args) if args.fills else (game_from(args), None)
    title = (
        "Fills" if args.fills else "Games" if args.games else "Final boards" if args.final else "Positions"
    )
    head = heading(title, game, args, board)
    with output_file(args.output) as file:
        if form == "svg":
            written = counted(_draw(game, board, args, head, file), "board")
        else:
            written = counted(_list(game, board, args, head, file), "row")
    say_written(written, head, form, file)


def _form(args: Namespace) -> str:
    return str(args.format or _SUFFIXES.get(Path(args.output or "").suffix.lower(), "csv"))


def _check_options(args: Namespace, form: str) -> None:
    if (args.fills or args.games) and (args.output or "").lower().endswith((".parquet", ".npz", ".gz")):
        raise InvalidArgumentError(
            "only positions are written to .parquet, .npz or .gz; give -o another name"
        )
    if form != "svg" or Path(args.output or "").suffix.lower() != ".svg":
        refuse_other_formats(args.output)
    for flag, name in _FOR_POSITIONS.items():
        if (
            (args.fills or args.games)
            and getattr(args, name) is not None
            and getattr(args, name) is not False
        ):
            raise InvalidArgumentError(
                f"{flag} is for positions, not for --{'fills' if args.fills else 'games'}"
            )
    if args.extras:
        raise InvalidArgumentError("--with adds columns, and a picture has none")


def _stream(game: Game, board: str | None, args: Namespace) -> Iterator[Any]:
    if args.fills:
        return symcount.iter_fills(game, up_to=args.up_to, board=board)
    return symcount.iter_games(game, up_to=args.up_to)


def _draw(game: Game, board: str | None, args: Namespace, head: list[str], file: TextIO) -> int:
    with engine_from(args) as engine, with_progress(engine) as watched:
        if args.fills or args.games:
            items = _stream(game, board, args)
        else:
            items = symcount.iter_positions(game, up_to=args.up_to, max_ply=args.max_ply, engine=watched)
            items = _finals(items) if args.final else items
        shown = list(islice(items, most_boards(game.cells) + 1))
    if len(shown) > most_boards(game.cells):
        raise TooLargeError(
            f"a picture of this game holds {most_boards(game.cells):,} boards at most",
            f"Give {'' if args.up_to else '--up-to symmetry, or '}a later --board",
        )
    title, rules, *rest = (line for line in head if not line.startswith(" "))  # but for the start's rows
    notes = [f"{title}. {rules}", *rest]
    file.write(symcount.gallery(game, shown, notes=notes).svg)
    return len(shown)


def _finals(positions: Iterator[symcount.Position]) -> Iterator[symcount.Position]:
    """The walk to the first final board of a large game would never end."""
    for seen, position in enumerate(positions):
        if seen > _MOST_SEARCHED:
            raise TooLargeError(
                "there are too many positions to search for a picture", "Give a later --board"
            )
        if position.outcome:
            yield position


def _list(game: Game, board: str | None, args: Namespace, head: list[str], file: TextIO) -> int:
    items, form, count = _stream(game, board, args), _form(args), 0
    _refuse_endless_items(game, board, args)
    columns = [field.name for field in fields(symcount.Fill if args.fills else symcount.PlayedGame)]

    def values() -> Iterator[tuple[Any, ...]]:
        nonlocal count
        for count, row in enumerate(map(attrgetter(*columns), items), 1):
            report("writing", count, None)
            yield row

    records = (dict(zip(columns, row, strict=True)) for row in values())
    rows = values() if args.fills else ((moves_text(moves), *rest) for moves, *rest in values())
    with ExitStack() as bar:
        report = bar.enter_context(progress_bar())
        if file.isatty() or not file.seekable():  # the rows, or a pager, may be on the same screen
            bar.close()
        if form == "json":
            about = {"game": describe_game(game), **question_record(args), **start_record(game, args, board)}
            write_json(about | {"of": "fills" if args.fills else "games", "result": records} | VERSION, file)
        elif form == "jsonl":
            file.writelines(f"{json.dumps(record)}\n" for record in records)
        elif form == "csv":
            write_csv(chain([columns], rows), file)
        else:
            mark = "X" * (game.pieces == "either")
            empty = [
                f"{mark}{cell}" for cell, given in enumerate(game.board.replace("/", "")) if given == "."
            ]
            widest = {"kind": "neither", "moves": " ".join(empty)}
            header = [name.ljust(len(widest.get(name, ""))) for name in columns]
            lines = streamed_lines(chain([header], (list(map(str, row)) for row in rows)))
            file.writelines(f"{line}\n" for line in chain(head, [""], lines))
    return count


def _refuse_endless_items(game: Game, board: str | None, args: Namespace) -> None:
    """The library's stream can be left at any point, but an export means to reach the end."""
    most = _MOST_ROWS * (game.group_order if args.up_to else 1)
    empty = (board or game.board).count(".")
    if args.fills:
        is_endless = 2**empty > most
    else:  # counting is far quicker than listing
        expected = symcount.forecast(symcount.count_games, game)
        is_endless = (
            not expected.fits or (expected.seconds or 0) > 60 or symcount.count_games(game).total > most
        )
    if is_endless:
        raise TooLargeError(
            "the export is predicted to take over a week",
            f"Give a later --board. For totals, see `symcount {'fill' if args.fills else 'games'}`",
        )
