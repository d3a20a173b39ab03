"""Results as JSON and CSV. Counts and fractions are strings, because jq and JavaScript round above 2^53."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from types import SimpleNamespace
from typing import Any, TextIO

from symcount._views.captions import moves_text
from symcount._views.results import breakdown_of, figures_of, is_estimate
from symcount._views.tables import in_full

Record = dict[str, Any]


class Encoded(str):
    """An item of a list that is JSON already."""


def record(result: Any) -> Record:
    """A result under its own field names. Cells, plies and multiplicities are small, and stay numbers."""
    figures = {"value": result} if isinstance(result, str) else figures_of(result)
    if "total" not in figures:
        return figures
    index, rows = breakdown_of(result)
    written = {name: _figure(figure) for name, figure in figures.items()}
    if rows:
        written[f"by_{index}"] = {str(at): record(row) for at, row in rows.items()}
    return written


def _figure(figure: Any) -> Any:
    if not is_estimate(figure):
        return in_full(figure)
    parts = {name: in_full(part) for name, part in figures_of(figure).items()}
    return parts | {"confidence": figure.confidence}  # which stays a number


def csv_records(result: Any, breakdown: bool) -> list[Record]:
    """One record for the totals, or one for each row of `by_ply` or `by_marks`."""
    index, rows = breakdown_of(result)
    if breakdown:
        return [{index: at, **record(row)} for at, row in rows.items()]
    return [{name: figure for name, figure in record(result).items() if name != f"by_{index}"}]


def flattened(records: Sequence[Record]) -> list[list[str]]:
    """A header, then the rows. {"a": {"b": 1}} gives the column "a_b"."""
    return [[name for name, _ in _cells(records[0])], *rows_of(records)] if records else []


def rows_of(records: Iterable[Record]) -> Iterator[list[str]]:
    return ([text for _, text in _cells(entry)] for entry in records)


def _cells(entry: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in entry.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{name}_")
        elif isinstance(value, tuple | list):
            yield prefix + name, moves_text(value)
        else:
            yield prefix + name, "" if value is None else str(value)


def write_csv(rows: Iterable[Sequence[str]], file: TextIO) -> None:
    """Writes rows that end in a line feed.

    The `csv` module may quote only the characters of its own line end, and a field with a carriage return
    needs quotes too. So the module is told to end lines with both, and the return is then taken off.
    """
    lines: list[str] = []
    writer = csv.writer(SimpleNamespace(write=lines.append), lineterminator="\r\n")
    rest = iter(rows)
    while part := list(islice(rest, 256)):
        writer.writerows(part)
        file.write("\n".join([*(line[:-2] for line in lines), ""]))
        lines.clear()


def write_json(document: Mapping[str, Any], file: TextIO) -> None:
    """One line for each key. A list of results is written as it comes, one a line."""
    separator = "{"
    for key, value in document.items():
        file.write(f"{separator}\n  {json.dumps(key)}: ")
        if isinstance(value, Iterator | list):
            _write_json_list(value, file)
        else:
            file.write(json.dumps(value))
        separator = ","
    file.write("\n}\n")


def _write_json_list(items: Iterable[Any], file: TextIO) -> None:
    file.write("[")
    separator = ""
    for item in items:
        text = item if isinstance(item, Encoded) else json.dumps(item)
        file.write(f"{separator}\n    {text}")
        separator = ","
    file.write("\n  ]")
