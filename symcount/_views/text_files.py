"""CSV, JSON and aligned tables. Batches are written as they come, and there is always a first one.

A reader gives rows of text. One that it cannot read has no fields, and its cause goes into `faults`.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.util import find_spec, module_from_spec
from itertools import chain, islice
from typing import Any, BinaryIO, TextIO

from symcount._views.batches import (
    AS_JSON,
    AS_TEXT,
    ROWS_SAMPLED,
    Batch,
    Numbered,
    as_field,
    rows_in,
    spelled,
)
from symcount._views.records import Encoded, Record, write_csv, write_json
from symcount._views.tables import streamed_lines

# What a spreadsheet would run: after any spaces, a sign of a formula. A number or a lone dash is harmless.
_FORMULA = re.compile(
    r"[\t\r]|\s*+(?:[=@]|[-+](?!(?:\d++[.,]?\d*+|[.,]\d++)(?:[eE][-+]?\d++)?\s*+\Z|\s*+\Z))"
)
_OUR_TABLE = re.compile(r"(board  +ply|moves  +board)  .*  multiplicity")
_LIST = re.compile(r"[\[(](?:[^][()]|[\[(](?:[^][()]|[\[(][^][()]*+[\])])*+[\])])*+[\])]")
_NO_DELIMITER = "\udc00"  # no decoded text has it

# Our own instance of the module behind `csv`, whose limit on a field's length holds for all who share one.
_spec: Any = find_spec("_csv")
_csv: Any = module_from_spec(_spec)
_spec.loader.exec_module(_csv)
_csv.field_size_limit(1 << 26)


def write_as_csv(batches: Iterable[Batch], like: str, file: TextIO) -> None:
    for number, batch in enumerate(batches):
        columns = spelled(batch, like, AS_TEXT)
        if not number:
            write_csv([_as_text_in_a_spreadsheet(list(columns))], file)
        text = "\n".join([*map(",".join, zip(*columns.values(), strict=True)), ""])
        if _is_plain(text, len(columns), rows_in(batch)):  # joining is four times as fast as `csv`
            file.write(text)
        else:
            write_csv(zip(*map(_as_text_in_a_spreadsheet, columns.values()), strict=True), file)


def write_as_json_lines(batches: Iterable[Batch], like: str, file: TextIO) -> None:
    file.writelines("\n".join([*objects, ""]) for objects in _objects(batches, like))


def write_as_json(batches: Iterable[Batch], like: str, file: TextIO, before: Record, after: Record) -> None:
    write_json(before | {"result": map(Encoded, chain.from_iterable(_objects(batches, like)))} | after, file)


def write_as_table(
    batches: Iterable[Batch], like: str, file: TextIO, head: Sequence[str], widths: Mapping[str, int]
) -> None:
    """A column is as wide as its name and its first row, or as `widths` says if that is more."""

    def rows() -> Iterator[Sequence[str]]:
        for number, batch in enumerate(batches):
            columns = spelled(batch, like, AS_TEXT)
            if not number:
                yield [name.ljust(widths.get(name, 0)) for name in columns]
            yield from zip(*columns.values(), strict=True)

    file.writelines(f"{line}\n" for line in chain(head, [""], streamed_lines(rows())))


def _objects(batches: Iterable[Batch], like: str) -> Iterator[Iterator[str]]:
    for batch in batches:
        columns = spelled(batch, like, AS_JSON)
        members = ", ".join(f"{json.dumps(name).replace('%', '%%')}: %s" for name in columns)
        yield map(f"{{{members}}}".__mod__, zip(*columns.values(), strict=True))


def _is_plain(text: str, columns: int, rows: int) -> bool:
    """Whether no cell needs quotes, and none can be a formula."""
    has_extra_parts = text.count(",") != rows * (columns - 1) or text.count("\n") != rows
    has_a_dash = "-" in text and text.count("-") != text.count("-1,") and re.search(r"-(?!\d++[,\n])", text)
    return not (has_extra_parts or has_a_dash or any(sign in text for sign in '"\r\t=@+'))


def _as_text_in_a_spreadsheet(cells: Sequence[str]) -> Sequence[str]:
    guarded = {cell: f"'{cell}" for cell in filter(_FORMULA.match, set(cells))}
    return list(map(guarded.get, cells, cells)) if guarded else cells


def rows_in_csv(first: list[str], delimiter: str, rest: Iterable[str] | None = None) -> Iterator[Numbered]:
    """Without a `rest`, the lines may end within quotes. If most have brackets, those act as quotes."""
    lines: Iterable[str] = chain(first, rest or ())
    unquoted = [re.sub(r'"[^"]*"', "", line[:10_000]) for line in first if line.strip()]
    delimiter, hidden = delimiter or _NO_DELIMITER, _NO_DELIMITER
    if has_lists := delimiter != hidden and 2 * len([*filter(_LIST.search, unquoted)]) >= len(unquoted):
        lines = (_LIST.sub(lambda found: found[0].replace(delimiter, hidden), line) for line in lines)
    reader = _csv.reader(
        lines, delimiter=delimiter, skipinitialspace=delimiter == " ", strict=rest is not None
    )
    rows = ([field.replace(hidden, delimiter) for field in row] for row in reader) if has_lists else reader
    after = 0
    try:
        for row in rows:
            yield after, row
            after = reader.line_num
    except _csv.Error as error:
        raise ValueError(
            f"line {reader.line_num}: {error}; look for a stray quotation mark on it or above it"
        ) from None


def rows_in_table(
    first: list[str], rest: Iterable[str]
) -> tuple[list[str], list[str], Iterator[Numbered]] | None:
    """The titles, names and rows, if it is an export. A field wider than its column pushes the rest right."""
    if (top := next((at for at, line in enumerate(first) if _OUR_TABLE.match(line)), None)) is None:
        return None
    widths = [len(name) - 2 for name in re.findall(r"\S+ +", first[top].rstrip())]

    def cut(line: str) -> list[str]:
        row = []
        for width in widths:
            row.append("" if line.startswith(" ") else line.partition("  ")[0])
            line = line[max(width, len(row[-1])) + 2 :]
        return [*row, line]

    rows = islice(enumerate(map(cut, map(str.rstrip, chain(first, rest)))), top + 1, None)
    return [line.strip() for line in first[:top] if line.strip()], first[top].split(), rows


def rows_in_json(file: BinaryIO, faults: dict[int, str]) -> tuple[list[str], Iterator[Numbered]]:
    document = json.load(file)
    items = document.get("result") if isinstance(document, dict) else document
    if not isinstance(items, list):
        raise ValueError('it is no list of rows, and has none under "result"')
    return _under_their_keys(iter(items), faults)


def rows_in_json_lines(lines: Iterable[str], faults: dict[int, str]) -> tuple[list[str], Iterator[Numbered]]:
    def items() -> Iterator[Any]:
        for after, line in enumerate(lines):
            try:
                yield json.loads(line) if line.strip() else {}
            except (ValueError, RecursionError) as error:
                faults[after] = f"it is not JSON ({getattr(error, 'msg', error)}): {line.strip()!r:.40}"
                yield {}

    return _under_their_keys(items(), faults)


def _under_their_keys(items: Iterator[Any], faults: dict[int, str]) -> tuple[list[str], Iterator[Numbered]]:
    records = (item if isinstance(item, dict) else {"position": item} for item in items)
    sample = list(islice(records, ROWS_SAMPLED))
    keys = dict.fromkeys(chain.from_iterable(sample))

    def rows() -> Iterator[Numbered]:
        for after, record in enumerate(chain(sample, records)):
            if new := record.keys() - keys.keys():
                faults[after] = f"it has the key {min(new)!r:.80}, which the first rows lack"
            yield after, [] if after in faults else list(map(as_field, map(record.get, keys)))

    return list(map(as_field, keys)), rows()
