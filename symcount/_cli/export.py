"""`symcount export`: all the positions, or a sample, as rows. Other files list fills and games, or draw."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import symcount
from symcount import Engine, Game, InvalidArgumentError, PositionArrays, TooLargeError
from symcount._cli import listed, picture, sampled
from symcount._cli.files import refuse_other_formats
from symcount._cli.games import describe_game, game_from
from symcount._cli.output import heading, question_record, start_record
from symcount._cli.rows import write_rows
from symcount._views.batches import COUNTS, Batch, board_texts, count_columns

_LONGEST = 7 * 86400  # seconds of writing, which come to terabytes
_SAMPLED_ROWS_IN_A_BATCH = 1 << 14
# The columns that each word of `--with` adds, in the order in which they are written.
_COLUMNS = {
    "value": ["value"],
    "best-moves": ["best"],
    "fastest-moves": ["fastest"],
    "move-values": ["move_values", "move_plies"],
    "games": list(COUNTS),
    "plies": ["plies"],
    "canonical": ["canonical"],
}


def export(args: Namespace) -> None:
    if args.fills or args.games:
        listed.check_options(args)
    if args.table is not None and not set(args.extras or ()) - {"games", "canonical"}:
        raise InvalidArgumentError("--table would do nothing here; add --with value")
    suffix = Path(args.output or "").suffix.lower()
    is_picture = args.format == "svg" or (not args.format and suffix == ".svg")
    if args.sample is not None:
        sampled.settle_options(args)
    if is_picture:
        if suffix != ".svg":
            refuse_other_formats(args.output)
        picture.draw(args)
    elif args.fills or args.games:
        listed.write(args)
    elif args.sample is not None:
        _write_sample(args)
    else:
        _write_positions(args)


def _write_positions(args: Namespace) -> None:
    game = game_from(args)
    if "canonical" in (args.extras or ()):
        raise InvalidArgumentError("--with canonical is for `label`; here, give --up-to symmetry")
    head = heading("Final boards" if args.final else "Positions", game, args)
    about = {"game": describe_game(game), **question_record(args), **start_record(game, args)}
    write_rows(args, game, head, about | {"final": args.final}, partial(_all_positions, game, args))


def _write_sample(args: Namespace) -> None:
    game = game_from(args)
    head = heading(sampled.title(args), game, args)
    about = {
        "game": describe_game(game),
        **question_record(args),
        "sample": args.sample,
        "seed": str(args.seed),
    }
    write_rows(args, game, head, about, partial(_sampled_positions, game, args))


def _all_positions(game: Game, args: Namespace, engine: Engine) -> Iterator[Batch]:
    """For every position, labels are cheapest from a table. The first plies alone may be searched."""
    extras = set(args.extras or ())
    counting = replace(engine, method="auto") if engine.method == "search" else engine  # search cannot count
    _refuse_if_endless(game, args, counting)
    arrays = symcount.iter_position_arrays(game, up_to=args.up_to, max_ply=args.max_ply, engine=counting)
    outcomes = symcount.outcome_table(game, engine=counting) if "games" in extras else None
    from_perfect_play = extras - {"games"}
    if from_perfect_play and args.max_ply is None and engine.table is None and engine.method != "search":
        engine = replace(engine, table=symcount.solved_table(game, engine=engine))

    batches = (_columns(positions, positions.final if args.final else slice(None)) for positions in arrays)
    for batch, labels in _with_labels(batches, game, from_perfect_play, engine):
        if outcomes is not None:
            tallies = (outcomes[board] for board in board_texts(batch["boards"], game.board))
            labels |= count_columns(tallies, game.board.count("."), game.pieces)
        yield batch | _chosen(labels, extras)


def _sampled_positions(game: Game, args: Namespace, engine: Engine) -> Iterator[Batch]:
    extras = set(args.extras or ())
    positions = sampled.positions(game, args, engine)
    firsts = range(0, max(args.sample, 1), _SAMPLED_ROWS_IN_A_BATCH)  # an empty sample still has a header
    batches = (_columns(positions, slice(first, first + _SAMPLED_ROWS_IN_A_BATCH)) for first in firsts)
    for batch, labels in _with_labels(batches, game, extras, engine):
        yield batch | _chosen(labels, extras)


def _columns(positions: PositionArrays, rows: Any) -> Batch:
    return {name: array[rows] for name, array in vars(positions).items()}


def _chosen(labels: Batch, extras: set[str]) -> Batch:
    return {name: labels[name] for extra, names in _COLUMNS.items() if extra in extras for name in names}


def _with_labels(
    batches: Iterator[Batch], game: Game, extras: set[str], engine: Engine
) -> Iterator[tuple[Batch, Batch]]:
    """Each batch, with the columns that `label_boards` gives for its boards."""
    if not extras:
        return ((batch, {}) for batch in batches)
    # `label_boards` is given only the boards, and answers each batch before it takes the next. So the batch
    # that its labels belong to is the one that waits here.
    being_labelled: list[Batch] = []

    def boards() -> Iterator[Any]:
        for batch in batches:
            being_labelled.append(batch)
            yield batch["boards"]

    labelled = symcount.label_boards(game, boards(), extras=extras, engine=engine)
    return ((being_labelled.pop(), labels) for labels in labelled)


def _refuse_if_endless(game: Game, args: Namespace, engine: Engine) -> None:
    """The library's stream can be left at any point, but an export means to reach the end."""
    expected = symcount.forecast(
        symcount.iter_position_arrays, game, engine=engine, up_to=args.up_to, max_ply=args.max_ply
    )
    if expected.seconds is None or expected.seconds > _LONGEST:
        raise TooLargeError(
            "the export is predicted to take over a week",
            "Give a lower --max-ply or a later --board, or draw some positions with --sample. For totals, "
            "see `symcount positions` or `symcount estimate`",
        )
