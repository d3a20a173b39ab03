"""Results as pandas DataFrames. pandas is optional, so it is imported only when a frame is made."""

from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import Any

from symcount._views.batches import board_texts, each_distinct, moves_in
from symcount._views.graphs import in_order
from symcount._views.results import breakdown_of, figures_of, is_estimate

Columns = dict[str, Any]


def figures_frame(result: Any) -> Any:
    """The frame of a `Tally` or `Fills`. A result that has no breakdown is one row."""
    index, rows = breakdown_of(result)
    records = [_with_bounds(figures_of(row)) for row in rows.values() or [result]]
    return _exact_frame(records, index, list(rows))


def counts_frame(counts: Any) -> Any:
    """The frame of a state graph's `Counts`, with a column for each outcome."""
    rows = list(counts.by_ply.values()) or [counts]
    outcomes = in_order({outcome for row in rows for outcome in row.by_outcome})
    records = []
    for row in rows:
        record = {"unfinished" if each is None else each: row.by_outcome.get(each, 0) for each in outcomes}
        records.append({**record, "total": row.total})
    return _exact_frame(records, "ply", list(counts.by_ply))


def position_columns(positions: Any) -> Columns:
    """The columns of `PositionArrays`, with each board as text."""
    columns = dict(vars(positions))
    boards = columns.pop("boards")
    return {"board": board_texts(boards, _empty_board(boards.shape[1:])), **columns}


def label_columns(labels: Any) -> Columns:
    """The columns of `Labels`, with each board's best moves as a tuple."""

    def as_moves(best: Any) -> tuple[Any, ...]:
        return tuple(tuple(move) if isinstance(move, list) else move for move in moves_in(best))

    columns = dict(vars(labels))
    columns["best_moves"] = each_distinct(columns.pop("best"), as_moves)
    return columns


def frame_of(columns: Columns) -> Any:
    return _pandas().DataFrame(columns)


def records_of(columns: Columns) -> Iterator[dict[str, Any]]:
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _with_bounds(figures: Mapping[str, Any]) -> dict[str, Any]:
    """An estimate takes three columns."""
    record: dict[str, Any] = {}
    for name, figure in figures.items():
        if is_estimate(figure):
            record |= {name: figure.value, f"{name}_low": figure.low, f"{name}_high": figure.high}
        else:
            record[name] = figure
    return record


def _exact_frame(records: Sequence[Mapping[Any, Any]], index_name: str, index: Sequence[int]) -> Any:
    """Counts are int64 only if even their sum fits, since pandas would let a sum wrap."""
    pandas = _pandas()
    figures = [figure for record in records for figure in record.values()]
    dtype = "object"
    if all(isinstance(figure, float) for figure in figures):
        dtype = "float64"
    elif all(isinstance(figure, int) for figure in figures) and sum(figures) < 1 << 63:
        dtype = "int64"
    return pandas.DataFrame(
        [list(record.values()) for record in records],
        columns=list(records[0]),
        index=pandas.Index(index, name=index_name) if index else None,
        dtype=dtype,
    )


def _empty_board(shape: Sequence[int]) -> str:
    if len(shape) == 1:
        return "." * prod(shape)
    separator = "/" * (len(shape) - 1)
    return separator.join([_empty_board(shape[1:])] * shape[0])


def _pandas() -> Any:
    try:
        import pandas
    except ImportError as error:
        raise ImportError("to_frame needs pandas: pip install 'symcount[pandas]'") from error
    return pandas
