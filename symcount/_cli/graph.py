"""`symcount graph`: the counts, odds and value of a user's own game, from its state graph."""

from __future__ import annotations

import sys
import warnings
from argparse import Namespace
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any, NamedTuple

from symcount import Counts, Engine, GraphMove, GraphSolution, Model, StateGraph, state_graph
from symcount._cli.asking import engine_from, with_progress
from symcount._cli.files import say
from symcount._cli.models import model_named
from symcount._cli.output import VERSION, question_record
from symcount._views.board_layout import board_lines
from symcount._views.graphs import (
    board_record,
    counts_record,
    counts_table,
    graph_moves_table,
    outcome_name,
    plies_table,
)
from symcount._views.records import write_csv, write_json
from symcount._views.tables import in_full
from symcount._views.wording import counted


class Findings(NamedTuple):
    """All that the command prints. With cycles and no --max-ply, there are no games or odds to count."""

    graph: StateGraph
    counts: dict[str, Counts[Any]]  # under "positions", "classes", "games" and "odds"
    solution: GraphSolution | None
    openings: tuple[GraphMove, ...]


def answer(args: Namespace) -> None:
    # What the user's code prints must not land in the JSON or the CSV.
    with redirect_stdout(sys.stderr), warnings.catch_warnings(action="always", category=RuntimeWarning):
        # A note is shown at once, since a long wait may follow it.
        warnings.showwarning = lambda message, *_: say(f"symcount: note: {message}")
        with engine_from(args) as engine, with_progress(engine) as watched:
            findings = _find(model_named(args.game), args, watched)
    if doubt := _doubt_about(findings, args):
        say(f"symcount: note: {doubt}")
    if args.format == "json":
        write_json({"model": args.game, **question_record(args), **_record(findings), **VERSION}, sys.stdout)
    elif args.format == "csv":
        say("\n\n".join([_heading(findings, args), *_verdict(findings, args)]))
        write_csv(_csv_rows(findings, args.by_ply), sys.stdout)
    else:
        blocks = [_heading(findings, args), counts_table("outcome", findings.counts).text()]
        if args.by_ply:
            blocks += [
                f"{name.title()} by ply:\n{plies_table(counts).text()}"
                for name, counts in findings.counts.items()
            ]
        print(*blocks, *_verdict(findings, args), sep="\n\n")


def _find(model: Model, args: Namespace, engine: Engine) -> Findings:
    graph = state_graph(model, max_ply=args.max_ply, trust_symmetries=args.trust_symmetries, engine=engine)
    counts: dict[str, Counts[Any]] = {
        "positions": graph.count_positions(),
        "classes": graph.count_positions(up_to="symmetry"),
    }
    if args.max_ply is not None or not graph.has_cycles:
        counts |= {"games": graph.count_games(), "odds": graph.random_play_odds()}
    solution = graph.solve() if graph.has_values else None
    openings = graph.moves() if args.max_ply != 0 else ()
    return Findings(graph, counts, solution, openings)


def _doubt_about(findings: Findings, args: Namespace) -> str | None:
    """Rules that make a game in which nothing happens are allowed, but most likely they hold a mistake."""
    if args.max_ply == 0:
        return None
    start = findings.graph.model.board(findings.graph.model.start)
    after_a_move = [board for move in findings.openings for board in move.boards]
    if not after_a_move:
        return (
            "the game is over at the start. Does `outcome` return None while play goes on? "
            "Does `moves` compare cells with ints, and not with symbols?"
        )
    if all(list(board) == list(start) for board in after_a_move):
        return "no first move changes the board. `put` gives a new board; does `moves` yield that one?"
    return None


def _heading(findings: Findings, args: Namespace) -> str:
    graph = findings.graph
    reach = "" if args.max_ply is None else f", as far as ply {args.max_ply}"
    lines = [
        f"Model: {args.game}, for {counted(graph.model.players, 'player')}{reach}",
        *board_lines(graph.model.start),
        f"Symmetries: a group of order {graph.group_order:,}",
    ]
    if "games" not in findings.counts:
        lines.append("A position can come again, so games and odds need --max-ply.")
    return "\n".join(lines)


def _verdict(findings: Findings, args: Namespace) -> list[str]:
    """The value in a sentence, and the table of first moves."""
    solution = findings.solution
    if solution is None and findings.graph.model.players > 2:
        value = "Perfect play has no value with more than two players."
    elif solution is None:
        value = f"The game goes on past ply {args.max_ply}, so its value is not known."
    elif solution.plies is None:
        value = "Value: 0."
    else:
        value = f"Value: {solution.value}, with {counted(solution.plies, 'move')} left."
    return [value, graph_moves_table(findings.openings).text()] if findings.openings else [value]


def _record(findings: Findings) -> dict[str, Any]:
    graph = findings.graph
    solution = findings.solution
    counts = dict.fromkeys(["positions", "classes", "games", "odds"]) | {
        name: counts_record(counts) for name, counts in findings.counts.items()
    }
    return {
        "start": graph.model.start,
        "players": graph.model.players,
        "group_order": graph.group_order,
        "has_cycles": graph.has_cycles,
        **counts,
        "value": solution and solution.value,
        "plies": solution and solution.plies,
        "moves": [
            vars(move) | {"boards": list(map(board_record, move.boards))} for move in findings.openings
        ],
    }


def _csv_rows(findings: Findings, by_ply: bool) -> Iterator[list[str]]:
    yield ["count", "ply", "outcome", "figure"] if by_ply else ["count", "outcome", "figure"]
    for name, whole in findings.counts.items():
        if by_ply:
            for ply, counts in whole.by_ply.items():
                yield from _rows_by_outcome([name, str(ply)], counts)
        else:
            yield from _rows_by_outcome([name], whole)


def _rows_by_outcome(first_fields: list[str], counts: Counts[Any]) -> Iterator[list[str]]:
    for outcome, figure in counts.by_outcome.items():
        yield [*first_fields, outcome_name(outcome), in_full(figure)]
