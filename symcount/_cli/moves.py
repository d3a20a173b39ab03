"""`symcount moves`: what follows each legal move. It is the table for finding a bug in a move generator."""

import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from typing import Any

import symcount
from symcount import Engine, Game, InvalidArgumentError, Move, Tally, TooLargeError, UnsupportedError
from symcount._cli.asking import ask, engine_from, show_forecast, with_progress
from symcount._cli.games import game_from
from symcount._cli.output import heading, show
from symcount._views.derived import columns_of, odds_of_games
from symcount._views.records import Record, csv_records, record
from symcount._views.results import cell_text, label
from symcount._views.tables import TextTable, in_full, percent

_TITLE = "What follows each move"
_FIGURES = [field.name for field in fields(Tally) if field.name != "by_ply"]
# In the order in which they come: each part's field of `Move`, and the command that gives it all the time.
_PARTS = {
    "values": ("solution", "moves --only values"),
    "games": ("games", "games"),
    "odds": ("odds", "odds"),
}


def answer(args: Namespace) -> None:
    game, limited = game_from(args), args.max_ply is not None
    if limited and args.only == "values":
        raise InvalidArgumentError("--max-ply limits the games and odds, which --only values leaves out")
    if limited and args.max_ply <= game.ply:
        raise InvalidArgumentError(f"--max-ply must be at least {game.ply + 1}, the ply after these moves")
    if args.forecast:
        question, arguments = _whole_question(args)
        show_forecast(args, _TITLE, question, game, **arguments)
        return
    moves, wanted = move_classes(game), [args.only] if args.only else list(_PARTS)
    place = "columns" if _by_column(moves) else "cells"
    head = heading(f"{_TITLE} (a row's figures are for any one of its {place})", game, args)
    verdict: dict[str, Any] = {}
    notes: list[str] = []

    def write(block: str) -> None:
        if args.format in (None, "table"):
            print(*["\n".join(head)] * bool(head), "", block, sep="\n", flush=True)
            head.clear()

    with engine_from(args) as engine:
        if args.verify:
            question, arguments = _whole_question(args)
            checked, verdict, notes = ask(question, game, engine, True, **arguments)
            parts = _verified_parts(checked, moves, wanted)
        else:
            parts = _parts_in_turn(game, moves, wanted, args, engine)
        for part, figures in parts if moves else ():
            field = _PARTS[part][0]
            moves = [replace(move, **{field: each}) for move, each in zip(moves, figures, strict=True)]
            wanted = [other for other in wanted if other != part]
            write(_block(part, moves, limited))
    notes[:0] = [
        f"No {part} here: they are out of reach, and left to `symcount {_PARTS[part][1]}`."
        for part in (wanted if moves else ())
    ]
    if args.format in ("json", "csv"):
        json = {"result": [_record(move, limited, record) for move in moves], **verdict}
        csv = [_record(move, limited, _totals, dict.fromkeys(_FIGURES)) for move in moves]
        show(args, game, head=head, blocks=(), json=json, csv=csv, notes=notes)
    elif notes or not moves:
        write("\n".join(notes if moves else ["There is no move: the game is over."]))


def move_classes(game: Game) -> list[Move]:
    """The legal moves, grouped where their results are images of each other, with no figures yet."""
    classes: dict[str, list[Any]] = {}
    for move in game.moves:
        classes.setdefault(game.canonicalize(game.play(move).board).board, []).append(move)
    return [
        Move(
            cells=tuple(cells), columns=columns_of(game.columns, cells), games=None, odds=None, solution=None
        )
        for cells in classes.values()
    ]


def _whole_question(args: Namespace) -> tuple[Callable[..., Any], dict[str, Any]]:
    if args.only == "values":
        return symcount.move_values, {}
    return symcount.compare_moves, {"max_ply": args.max_ply}


def _verified_parts(checked: Any, moves: list[Move], wanted: list[str]) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(checked, dict):
        yield "values", [checked[move.cells[0]] for move in moves]
        return
    for part in wanted:
        if all(figures := [getattr(move, _PARTS[part][0]) for move in checked]):
            yield part, figures


def _parts_in_turn(
    game: Game, moves: list[Move], wanted: list[str], args: Namespace, engine: Engine
) -> Iterator[tuple[str, list[Any]]]:
    """They share the time limit. What is out of reach is left out, and if all are, it is an error."""
    began, children = time.monotonic(), [game.play(move.cells[0]) for move in moves]
    found: dict[str, list[Any]] = {}
    refusals = []

    def within(share: float, engine: Engine) -> Engine:
        if engine.time_limit is None:
            return engine
        left = share * engine.time_limit - (time.monotonic() - began)
        return replace(engine, time_limit=max(left, 1e-9))

    def figures(part: str, engine: Engine) -> list[Any]:
        if args.only == "values":
            values = symcount.move_values(game, engine=engine)
            return [values[move.cells[0]] for move in moves]
        if part == "values":  # `compare_moves` knows when they are not worth the wait
            compared = symcount.compare_moves(game, max_ply=game.ply + 1, engine=within(1 / 2, engine))
            return [move.solution for move in compared if move.solution]
        if part == "odds" and "games" in wanted and not game.columns:
            return list(map(odds_of_games, found.get("games", ())))
        count = symcount.count_games if part == "games" else symcount.random_play_odds
        return [count(child, max_ply=args.max_ply, engine=within(1, engine)) for child in children]

    for part in wanted:
        try:
            with with_progress(engine) as watched:
                found[part] = figures(part, watched)
        except (TooLargeError, UnsupportedError) as refusal:
            refusals.append(refusal.with_traceback(None))  # which would keep its tables alive
        if found.get(part):
            yield part, found[part]
    if not any(found.values()):
        if engine.time_limit and time.monotonic() - began > engine.time_limit:
            cause = f"it took longer than the time limit of {engine.time_limit:g} s"
            raise TooLargeError(cause, "Try a higher --time-limit")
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
    header = [*map(label, outcomes), "total", "perft"][: None if limited else -1]
    counts = [
        [*(getattr(move.games, name) for name in outcomes), move.games.total, _perft(move.games)][
            : len(header)
        ]
        for move in moves
    ]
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
