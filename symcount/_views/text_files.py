"""Writes batches of rows as CSV, JSON or an aligned table, and reads the rows of such files.

The writers come first. They write each batch as it comes, and there is always a first one.

The readers, named `rows_in_...`, serve `label`. They take the `first` lines, from which they tell the layout,
and the `rest`. A row that cannot be read is given with no fields, and its cause goes into `faults`.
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
# The header of a table that `export` wrote.
_OUR_TABLE = re.compile(r"(board  +ply|moves  +board)  .*  multiplicity")
# A list in brackets, nested up to three deep.
_LIST = re.compile(r"[\[(](?:[^][()]|[\[(](?:[^][()]|[\[(][^][()]*+[\])])*+[\])])*+[\])]")
_NO_DELIMITER = "\udc00"  # no decoded text has it

# The limit on a field's length is global to the module behind `csv`. Raising it in a private copy of that
# module leaves the user's own limit alone.
_spec: Any = find_spec("_csv")
_csv: Any = module_from_spec(_spec)
_spec.loader.exec_module(_csv)
_csv.field_size_limit(1 << 26)


def write_as_csv(batches: Iterable[Batch], template: str, file: TextIO) -> None:
    for number, batch in enumerate(batches):
        columns = spelled(batch, template, AS_TEXT)
        if not number:
            write_csv([_as_text_in_a_spreadsheet(list(columns))], file)
        text = "\n".join([*map(",".join, zip(*columns.values(), strict=True)), ""])
        if _is_plain(text, len(columns), rows_in(batch)):  # joining is four times as fast as `csv`
            file.write(text)
        else:
            write_csv(zip(*map(_as_text_in_a_spreadsheet, columns.values()), strict=True), file)


def write_as_json_lines(batches: Iterable[Batch], template: str, file: TextIO) -> None:
    file.writelines("\n".join([*objects, ""]) for objects in _objects(batches, template))


def write_as_json(
    batches: Iterable[Batch], template: str, file: TextIO, before: Record, after: Record
) -> None:
    write_json(
        before | {"result": map(Encoded, chain.from_iterable(_objects(batches, template)))} | after, file
    )


def write_as_table(
    batches: Iterable[Batch], template: str, file: TextIO, head: Sequence[str], widths: Mapping[str, int]
) -> None:
    """A column is as wide as its name and its first row, or as `widths` says if that is more."""

    def rows() -> Iterator[Sequence[str]]:
        for number, batch in enumerate(batches):
            columns = spelled(batch, template, AS_TEXT)
            if not number:
                yield [name.ljust(widths.get(name, 0)) for name in columns]
            yield from zip(*columns.values(), strict=True)

    file.writelines(f"{line}\n" for line in chain(head, [""], streamed_lines(rows())))


def _objects(batches: Iterable[Batch], template: str) -> Iterator[Iterator[str]]:
    """For each batch, its rows as JSON objects. Filling one format in is far quicker than `json.dumps`."""
    for batch in batches:
        columns = spelled(batch, template, AS_JSON)
        members = ", ".join(f"{json.dumps(name).replace('%', '%%')}: %s" for name in columns)
        yield map(f"{{{members}}}".__mod__, zip(*columns.values(), strict=True))


def _is_plain(text: str, columns: int, rows: int) -> bool:
    """Whether no cell needs quotes, and none can be a formula."""
    has_extra_parts = text.count(",") != rows * (columns - 1) or text.count("\n") != rows
    # A dash is harmless as the sign of a whole number. The search for any other dash is slow, so it is
    # skipped if there are no dashes, or if each is in a "-1,".
    has_a_dash = "-" in text and text.count("-") != text.count("-1,") and re.search(r"-(?!\d++[,\n])", text)
    return not (has_extra_parts or has_a_dash or any(sign in text for sign in '"\r\t=@+'))


def _as_text_in_a_spreadsheet(cells: Sequence[str]) -> Sequence[str]:
    """Puts an apostrophe before each cell that a spreadsheet would run as a formula."""
    guarded = {cell: f"'{cell}" for cell in filter(_FORMULA.match, set(cells))}
    return list(map(guarded.get, cells, cells)) if guarded else cells


def rows_in_csv(first: list[str], delimiter: str, rest: Iterable[str] | None = None) -> Iterator[Numbered]:
    """Without a `rest`, the lines are only a sample, and may end within quotes.

    If most lines hold a list, such as [4, 0, 8], the delimiters within its brackets part no fields.
    """
    lines: Iterable[str] = chain(first, rest or ())
    unquoted = [re.sub(r'"[^"]*"', "", line[:10_000]) for line in first if line.strip()]
    hidden = _NO_DELIMITER  # stands for a delimiter within a list, while the line is split
    delimiter = delimiter or _NO_DELIMITER
    lines_with_lists = [line for line in unquoted if _LIST.search(line)]
    has_lists = delimiter != _NO_DELIMITER and 2 * len(lines_with_lists) >= len(unquoted)
    if has_lists:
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
    """The heading, the columns' names and the rows of a table that `export` wrote. Otherwise None."""
    if (top := next((at for at, line in enumerate(first) if _OUR_TABLE.match(line)), None)) is None:
        return None
    widths = [len(name) - 2 for name in re.findall(r"\S+ +", first[top].rstrip())]

    def cut(line: str) -> list[str]:
        """A field that is wider than its column has pushed the rest to the right."""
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
    """The names of the columns, which are the keys of the first items, and a row for each item."""
    records = (item if isinstance(item, dict) else {"position": item} for item in items)
    sample = list(islice(records, ROWS_SAMPLED))
    keys = dict.fromkeys(chain.from_iterable(sample))

    def rows() -> Iterator[Numbered]:
        for after, record in enumerate(chain(sample, records)):
            if new := record.keys() - keys.keys():
                faults[after] = f"it has the key {min(new)!r:.80}, which the first rows lack"
            yield after, [] if after in faults else list(map(as_field, map(record.get, keys)))

    return list(map(as_field, keys)), rows()
