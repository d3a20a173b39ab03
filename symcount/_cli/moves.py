"""`symcount moves`: what follows each legal move. It is the table for finding a bug in a move generator.

The answer has three parts: the values, the games and the odds. Each is printed as soon as it is found, and
one that is out of reach is left out with a note.
"""

from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any, NamedTuple

import symcount
from symcount import Engine, Game, InvalidArgumentError, Move, Tally, TooLargeError, UnsupportedError
from symcount._cli.asking import Reply, ask, engine_from, show_forecast, with_progress
from symcount._cli.games import game_from
from symcount._cli.limits import Clock
from symcount._cli.output import advice_on_symmetries, heading, show
from symcount._cli.players import needs_a_table, odds_title, players_from
from symcount._questions.moves import PARTS, Comparison, answer_with
from symcount._views.balance import OUTCOMES, go_by_column, length_text, move_names
from symcount._views.records import Record, csv_records, record
from symcount._views.results import cell_text, label
from symcount._views.tables import TextTable, in_full, percent

_TITLE = "What follows each move"
_FIGURES = [field.name for field in fields(Tally) if field.name != "by_ply"]
_NO_TIME = 1e-9  # seconds, for an engine that must have a limit above 0


class _Part(NamedTuple):
    field: str  # of a `Move`
    command: str  # the command that gives this part however long it takes


# By their names in `--only`, in the order in which they are printed.
_PARTS = {
    "values": _Part("solution", "moves --only values"),
    "games": _Part("games", "games"),
    "odds": _Part("odds", "odds"),
}


def answer(args: Namespace) -> None:
    game = game_from(args)
    players = players_from(args)
    wanted = _parts_wanted(args)
    comparison = Comparison(game, args.max_ply, [_PARTS[part].field for part in wanted])
    if args.forecast:
        question, arguments = _whole_question(args)
        show_forecast(args, _TITLE, question, game, **arguments)
        return
    place = "columns" if go_by_column(comparison.moves) else "cells"
    head = heading(f"{_TITLE} (a row's figures are for any one of its {place})", game, args)
    is_table = args.format in (None, "table")
    has_perft = args.max_ply is not None
    printer = _Printer(head)

    missing = list(wanted) if comparison.moves else []
    checked = Reply(None, {}, [])
    with engine_from(args) as engine:
        if args.verify:
            question, arguments = _whole_question(args)
            checked = ask(question, game, engine, verified=True, **arguments)
            found = _verified_parts(comparison, checked.result, wanted)
        else:
            found = _parts_in_turn(comparison, game, players, wanted, engine)
        for part in found if comparison.moves else ():
            missing.remove(part)
            if is_table:
                printer.write(_part_as_text(part, comparison.moves, players, has_perft))

    notes = [
        f"No {part} here: they are out of reach, and left to `symcount {_PARTS[part].command}`."
        for part in missing
    ]
    if missing:
        notes += advice_on_symmetries(game)
    notes += checked.notes
    moves = comparison.moves
    if not is_table:
        json = {"result": [_record(move, has_perft, record) for move in moves], **checked.verdict}
        csv = [_record(move, has_perft, _totals, absent=dict.fromkeys(_FIGURES)) for move in moves]
        show(args, game, head=head, blocks=(), json=json, csv=csv, notes=notes)
    elif not moves:
        printer.write("There is no move: the game is over.")
    elif notes:
        printer.write("\n".join(notes))


class _Printer:
    """The heading waits for the first block, so that a refusal leaves no output."""

    def __init__(self, head: Sequence[str]) -> None:
        self._head = head

    def write(self, block: str) -> None:
        print(*self._head, "", block, sep="\n", flush=True)
        self._head = ()


def _parts_wanted(args: Namespace) -> list[str]:
    if args.only == "values" and args.max_ply is not None:
        raise InvalidArgumentError("--max-ply limits the games and odds, which --only values leaves out")
    if args.only in ("values", "games") and (args.x or args.o):
        raise InvalidArgumentError(f"--x and --o are for the odds, which --only {args.only} leaves out")
    return [args.only] if args.only else list(_PARTS)


def _whole_question(args: Namespace) -> tuple[Callable[..., Any], dict[str, Any]]:
    """The public function that `--verify` and `--forecast` are about, and its arguments."""
    if args.only == "values":
        return symcount.move_values, {}
    return symcount.compare_moves, {"max_ply": args.max_ply}


# Finding the parts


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


def _parts_in_turn(
    comparison: Comparison, game: Game, players: Mapping[str, str], wanted: list[str], engine: Engine
) -> Iterator[str]:
    """Fills in each part that is in reach, and yields its name. If none is, it is an error.

    The parts share the time limit. The values come first, so they may take only half of it.
    """
    clock = Clock(engine.time_limit)

    def answer_in_time(engine: Engine, part: str, query: Any) -> Any:
        if clock.seconds is not None and wanted != ["values"]:
            kept_for_the_others = clock.seconds / 2 if part == "values" else 0
            engine = replace(engine, time_limit=max(clock.left - kept_for_the_others, _NO_TIME))
        return answer_with(engine, query)

    found_any = False
    for part in wanted:
        with with_progress(engine) as watched:
            if part == "odds" and players:
                is_found = _fill_in_odds_between(players, comparison, game, watched)
            else:
                is_found = comparison.fill_in(_PARTS[part].field, partial(answer_in_time, watched, part))
        if is_found:
            found_any = True
            yield part
    if not found_any:
        raise _refusal(comparison, game, clock)


def _fill_in_odds_between(
    players: Mapping[str, str], comparison: Comparison, game: Game, engine: Engine
) -> bool:
    """As `Comparison.fill_in`, but for players who are not both random. One table serves every move."""
    try:
        has_whole_table = engine.table is not None and engine.table.max_ply is None
        if any(map(needs_a_table, players.values())) and not has_whole_table:
            engine = replace(engine, table=symcount.solved_table(game, engine=engine))
        children = [game.play(move.cells[0]) for move in comparison.moves]
        odds = [symcount.play_odds(child, **players, engine=engine) for child in children]
    except (TooLargeError, UnsupportedError) as refusal:
        comparison.refusals["odds"] = refusal
        return False
    comparison.set_part("odds", odds)
    return True


def _refusal(comparison: Comparison, game: Game, clock: Clock) -> Exception:
    """Why no part was found. A lack of time or room says more than a method that does not apply."""
    if clock.left < 0:
        late = clock.out_of_time()  # a part's own error would name only its share of the time
        for advice in advice_on_symmetries(game):
            late.add_advice(advice)
        return late
    refusals = [comparison.refusals[field] for field in PARTS if field in comparison.refusals]
    too_large = [each for each in refusals if isinstance(each, TooLargeError)]
    return too_large[0] if too_large else refusals[0]


# Writing them


def _record(
    move: Move, has_perft: bool, write: Callable[[Any], Record], absent: Record | None = None
) -> Record:
    """`absent` stands for a tally that was out of reach."""
    written: Record = {"cells": move.cells, "games": write(move.games) if move.games else absent}
    if has_perft:
        written["perft"] = move.games and in_full(_perft(move.games))
    return written | {
        "odds": write(move.odds) if move.odds else absent,
        "value": move.solution and move.solution.value,
        "plies": move.solution and move.solution.plies,
        "columns": move.columns,
    }


def _totals(tally: Tally[Any]) -> Record:
    return csv_records(tally, breakdown=False)[0]


def _part_as_text(part: str, moves: Sequence[Any], players: Mapping[str, str], has_perft: bool) -> str:
    if go_by_column(moves):
        moves = sorted(moves, key=lambda move: move.columns)
    outcomes = [*OUTCOMES, "unfinished"] if has_perft else list(OUTCOMES)
    columns = move_names(moves)
    if part == "values":
        title = "Perfect play after the move"
        columns["value"] = [move.solution.value for move in moves]
        columns["moves left"] = [str(move.solution.plies) for move in moves]
    elif part == "odds":
        title = f"{odds_title(players)} after the move" if players else "Odds when both then play at random"
        for name in outcomes:
            columns[label(name)] = [percent(getattr(move.odds, name)) for move in moves]
        if not has_perft:
            columns["mean plies"] = [length_text(move.odds) for move in moves]
    else:
        title = "Games"
        (names,) = columns.values()
        names.append("all")
        for name in [*outcomes, "total"]:
            columns[label(name)] = _with_their_sum([getattr(move.games, name) for move in moves], moves)
        if has_perft:
            columns["perft"] = _with_their_sum([_perft(move.games) for move in moves], moves)
    return f"{title}\n{TextTable.of_columns(columns).text()}"


def _with_their_sum(counts: list[int], moves: Sequence[Move]) -> list[str]:
    """A row stands for each of its cells, so it counts so many times in the sum."""
    total = sum(count * len(move.cells) for count, move in zip(counts, moves, strict=True))
    return [cell_text(count) for count in [*counts, total]]


def _perft(games: Tally[int]) -> int:
    """The move sequences that reach the last ply."""
    return games.by_ply[max(games.by_ply)].total
