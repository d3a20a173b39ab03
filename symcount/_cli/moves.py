"""`symcount moves`: what follows each legal move. It is the table for finding a bug in a move generator."""

import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any, NamedTuple

import symcount
from symcount import Engine, InvalidArgumentError, Move, Tally, TooLargeError
from symcount._cli.asking import ask, engine_from, show_forecast, with_progress
from symcount._cli.games import game_from
from symcount._cli.output import heading, show
from symcount._questions.moves import PARTS, Comparison, answer_with
from symcount._views.records import Record, csv_records, record
from symcount._views.results import cell_text, label
from symcount._views.tables import TextTable, in_full, percent

_TITLE = "What follows each move"
_FIGURES = [field.name for field in fields(Tally) if field.name != "by_ply"]


class _Part(NamedTuple):
    field: str  # of a `Move`
    command: str  # which gives the part however long it takes


# By their names in `--only`, in the order in which they are printed.
_PARTS = {
    "values": _Part("solution", "moves --only values"),
    "games": _Part("games", "games"),
    "odds": _Part("odds", "odds"),
}


def answer(args: Namespace) -> None:
    game = game_from(args)
    limited = args.max_ply is not None
    if limited and args.only == "values":
        raise InvalidArgumentError("--max-ply limits the games and odds, which --only values leaves out")
    wanted = [args.only] if args.only else list(_PARTS)
    comparison = Comparison(game, args.max_ply, [_PARTS[part].field for part in wanted])
    if args.forecast:
        question, arguments = _whole_question(args)
        show_forecast(args, _TITLE, question, game, **arguments)
        return
    place = "columns" if _by_column(comparison.moves) else "cells"
    head = heading(f"{_TITLE} (a row's figures are for any one of its {place})", game, args)
    verdict: dict[str, Any] = {}
    notes: list[str] = []

    def write(block: str) -> None:
        if args.format in (None, "table"):
            if head:
                print("\n".join(head))
                head.clear()
            print(f"\n{block}", flush=True)

    missing = list(wanted) if comparison.moves else []
    with engine_from(args) as engine:
        if args.verify:
            question, arguments = _whole_question(args)
            checked, verdict, notes = ask(question, game, engine, True, **arguments)
            found = _verified_parts(comparison, checked, wanted)
        else:
            found = _parts_in_turn(comparison, wanted, engine)
        for part in found if comparison.moves else ():
            missing.remove(part)
            write(_block(part, comparison.moves, limited))

    left_out = "No {} here: they are out of reach, and left to `symcount {}`."
    notes = [*(left_out.format(part, _PARTS[part].command) for part in missing), *notes]
    moves = comparison.moves
    if args.format in ("json", "csv"):
        json = {"result": [_record(move, limited, record) for move in moves], **verdict}
        csv = [_record(move, limited, _totals, dict.fromkeys(_FIGURES)) for move in moves]
        show(args, game, head=head, blocks=(), json=json, csv=csv, notes=notes)
    elif not moves:
        write("There is no move: the game is over.")
    elif notes:
        write("\n".join(notes))


def _whole_question(args: Namespace) -> tuple[Callable[..., Any], dict[str, Any]]:
    if args.only == "values":
        return symcount.move_values, {}
    return symcount.compare_moves, {"max_ply": args.max_ply}


def _verified_parts(comparison: Comparison, checked: Any, wanted: list[str]) -> Iterator[str]:
    """Copies each part that `verify` could give into the comparison, and yields its name."""
    for part in wanted:
        field = _PARTS[part].field
        if isinstance(checked, dict):  # from `move_values`
            figures = [checked[move.cells[0]] for move in comparison.moves]
        else:
            figures = [getattr(move, field) for move in checked]
        if all(figures):
            comparison.set_part(field, figures)
            yield part


def _parts_in_turn(comparison: Comparison, wanted: list[str], engine: Engine) -> Iterator[str]:
    """Fills in each part that is in reach, and yields its name. If none is, it is an error.

    The parts share the time limit. The values come first, so they may take only half of it.
    """
    began = time.monotonic()

    def answer_in_time(engine: Engine, share: float, query: Any) -> Any:
        if engine.time_limit is not None and wanted != ["values"]:
            left = share * engine.time_limit - (time.monotonic() - began)
            engine = replace(engine, time_limit=max(left, 1e-9))
        return answer_with(engine, query)

    found_any = False
    for part in wanted:
        share = 1 / 2 if part == "values" else 1
        with with_progress(engine) as watched:
            is_found = comparison.fill_in(_PARTS[part].field, partial(answer_in_time, watched, share))
        if is_found:
            found_any = True
            yield part
    if found_any:
        return
    if engine.time_limit and time.monotonic() - began > engine.time_limit:
        cause = f"it took longer than the time limit of {engine.time_limit:g} s"
        raise TooLargeError(cause, "Try a higher --time-limit")
    refusals = [comparison.refusals[field] for field in PARTS if field in comparison.refusals]
    raise next((each for each in refusals if isinstance(each, TooLargeError)), refusals[0])


def _record(
    move: Move, limited: bool, written: Callable[[Any], Record], absent: Record | None = None
) -> Record:
    perft = {"perft": move.games and in_full(_perft(move.games))} if limited else {}
    return {
        "cells": move.cells,
        "games": written(move.games) if move.games else absent,
        **perft,
        "odds": written(move.odds) if move.odds else absent,
        "value": move.solution and move.solution.value,
        "plies": move.solution and move.solution.plies,
        "columns": move.columns,
    }


def _totals(tally: Tally[Any]) -> Record:
    return csv_records(tally, breakdown=False)[0]


def _block(part: str, moves: Sequence[Any], limited: bool) -> str:
    if _by_column(moves):
        moves = sorted(moves, key=lambda move: move.columns)
    outcomes = _FIGURES[: 4 if limited else 3]
    if part == "values":
        values = [[move.solution.value, str(move.solution.plies)] for move in moves]
        return _table("Perfect play after the move", moves, ["value", "moves left"], values)
    if part == "odds":
        chances = [[percent(getattr(move.odds, name)) for name in outcomes] for move in moves]
        return _table("Odds when both then play at random", moves, list(map(label, outcomes)), chances)
    header = [*map(label, outcomes), "total"]
    counts = [[*(getattr(move.games, name) for name in outcomes), move.games.total] for move in moves]
    if limited:
        header.append("perft")
        counts = [[*row, _perft(move.games)] for move, row in zip(moves, counts, strict=True)]
    each_move = [row for move, row in zip(moves, counts, strict=True) for _ in move.cells]
    counts.append(list(map(sum, zip(*each_move, strict=True))))
    return _table("Games", moves, header, [list(map(cell_text, row)) for row in counts])


def _table(title: str, moves: Sequence[Move], header: list[str], rows: list[list[str]]) -> str:
    """A row past the last move is the sum over all moves."""
    place = "columns" if _by_column(moves) else "cells"
    names = [place, *(cell_text(getattr(move, place)) for move in moves), "all"]
    first, *rest = ([name, *row] for name, row in zip(names, [header, *rows], strict=False))
    return f"{title}\n{TextTable(first, rest).text()}"


def _by_column(moves: Sequence[Move]) -> bool:
    """A custom game may have cells that are in no column."""
    return bool(moves) and all(len(move.columns) == len(move.cells) for move in moves)


def _perft(games: Tally[int]) -> int:
    return games.by_ply[max(games.by_ply)].total
