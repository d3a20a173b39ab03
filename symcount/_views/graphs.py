"""A state graph and its results, as tables and as records for JSON and CSV."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from symcount._views.page import collapsed
from symcount._views.results import cell_text
from symcount._views.tables import TextTable, approximate, in_full


def in_order(outcomes: Iterable[int | None]) -> list[int | None]:
    """Scores go from the highest down, and None is last. Wins, losses and draws keep that familiar order."""
    given = set(outcomes)
    scores = sorted((outcome for outcome in given if outcome is not None), reverse=True)
    order = [1, -1, 0] if set(scores) <= {1, -1, 0} else scores
    return [outcome for outcome in [*order, None] if outcome in given]


def outcome_name(outcome: int | None) -> str:
    return "unfinished" if outcome is None else str(outcome)


def figure_text(figure: int | Fraction) -> str:
    return approximate(figure) if isinstance(figure, Fraction) else in_full(figure, ",")


def counts_table(heading: str, columns: Mapping[str, Any]) -> TextTable:
    """A row for each outcome, and a column for each `Counts`."""
    outcomes = in_order({outcome for counts in columns.values() for outcome in counts.by_outcome})
    rows = [
        (
            outcome_name(outcome),
            *(figure_text(counts.by_outcome.get(outcome, 0)) for counts in columns.values()),
        )
        for outcome in outcomes
    ]
    rows.append(("total", *(figure_text(counts.total) for counts in columns.values())))
    return TextTable((heading, *columns), rows)


def plies_table(counts: Any) -> TextTable:
    """A row for each ply, and a column for each outcome."""
    outcomes = in_order({outcome for row in counts.by_ply.values() for outcome in row.by_outcome})
    rows = [
        (
            str(ply),
            *(figure_text(row.by_outcome.get(outcome, 0)) for outcome in outcomes),
            figure_text(row.total),
        )
        for ply, row in counts.by_ply.items()
    ]
    return TextTable(("ply", *map(outcome_name, outcomes), "total"), rows, left_columns=0)


def counts_html(counts: Any) -> str:
    totals = counts_table("outcome", {"": counts}).html()
    return totals + collapsed("by ply", plies_table(counts)) if counts.by_ply else totals


def graph_table(graph: Any) -> TextTable:
    rows = [
        ("symmetries", f"{graph.group_order:,}"),
        ("positions", f"{graph.count_positions().total:,}"),
        ("classes", f"{len(graph):,}"),
        ("cycles", "yes" if graph.has_cycles else "no"),
    ]
    return TextTable((), rows)


def position_text(board: Any) -> str:
    return " ".join(map(str, [board, *board.counters]))


def graph_solution_table(solution: Any) -> TextTable:
    rows = [("value", str(solution.value)), ("moves left", cell_text(solution.plies))]
    rows += [("a best move gives", position_text(board)) for board in solution.best]
    return TextTable((), rows, left_columns=2)


def graph_moves_table(moves: Sequence[Any]) -> TextTable:
    """A row for each class of moves, with one board that stands for it."""
    header = ("board after the move", "moves like it", "value", "moves left then")
    rows = [
        (position_text(move.boards[0]), f"{len(move.boards):,}", cell_text(move.value), cell_text(move.plies))
        for move in moves
    ]
    has_values = any(move.value is not None for move in moves)
    shown = 4 if has_values else 2  # columns
    return TextTable(header[:shown], [row[:shown] for row in rows])


def counts_record(counts: Any) -> dict[str, Any]:
    """Figures are strings, because jq and JavaScript round above 2^53."""
    record = {
        "by_outcome": {
            outcome_name(outcome): in_full(figure) for outcome, figure in counts.by_outcome.items()
        },
        "total": in_full(counts.total),
    }
    by_ply = {str(ply): counts_record(row) for ply, row in counts.by_ply.items()}
    return record | {"by_ply": by_ply} if by_ply else record


def board_record(board: Any) -> dict[str, Any]:
    return {"board": str(board), "turn": board.turn, "counters": list(board.counters)}
