"""From a file to batches of rows with their boards. The file's name says its format.

A format need only give a header and numbered rows of text. `Sheet._rows_in` picks the format.
"""

import gzip
import io
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import accumulate, chain, islice, pairwise
from pathlib import PurePath
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from symcount._errors import InvalidArgumentError, InvalidBoardError, SymcountError, brief
from symcount._rules.arrays import Array
from symcount._sheets.alphabet import UNKNOWN
from symcount._sheets.array_files import rows_in_npz, rows_in_parquet
from symcount._sheets.budget import Budget, Metered
from symcount._sheets.fields import Faults, Row, is_blank
from symcount._sheets.forms import Boards
from symcount._sheets.header import delimiter_of, header_of
from symcount._sheets.layout import layout_of
from symcount._sheets.notation import Notation
from symcount._views import text_files
from symcount._views.batches import ROWS_SAMPLED, Numbered
from symcount._views.wording import counted

_FIELDS_AT_ONCE = 1 << 16
_MOST_ROWS_AT_ONCE = 1 << 13
_ARRAY_FILES = {
    ".parquet": rows_in_parquet,
    ".parq": rows_in_parquet,
    ".pq": rows_in_parquet,
    ".npz": rows_in_npz,
}
_TEXT_FILES = (".csv", ".tsv", ".txt", ".data", ".json", ".jsonl", ".ndjson")
# A RuntimeError is for what pyarrow or zipfile cannot decode, and for JSON that is nested too deeply.
_UNREADABLE = (OSError, EOFError, ValueError, ImportError, RuntimeError, BadZipFile, zlib.error)


class Rows(NamedTuple):
    """A batch of rows. If a row has a fault, its board means nothing, and it may have lost fields."""

    columns: list[list[str]]
    boards: Array
    turns: Array  # who is next, or 0 where the file does not say
    after: list[int]  # how many lines come before each
    faults: Faults


class _Batch(NamedTuple):
    """Rows as they were read, in one list of fields. A list for each would tax the garbage collector."""

    fields: list[str]
    widths: list[int]
    after: list[int]  # how many lines come before each row


class Sheet:
    """An open data set. `source` is a path, or a file that is open for reading bytes.

    batches: the rows, which are read as they are asked for.
    layout, header, titles: what the first rows showed.
    unit: what a message calls a place in this file, "line" or "row".
    passed_over: how many rows of each kind were no data, so far.
    """

    def __init__(self, source: Any, notation: Notation, budget: Budget) -> None:
        self._notation = notation
        self._budget = budget
        self._delimiter = ""
        self._unreadable: Faults = {}  # the rows that could not be parsed, which come with no fields
        self.unit = "line"
        self.titles: list[str] = []
        self.header: Row = []
        self.passed_over: Counter[str] = Counter()
        batches = self._read(source)
        self.batches = chain([next(batches)], batches)  # there is always a first, and it settles the layout

    def _read(self, source: Any) -> Iterator[Rows]:
        name = source if isinstance(source, str) else str(getattr(source, "name", ""))
        called = repr(name) if name else "the file"
        suffix = PurePath(name.lower().removesuffix(".gz")).suffix
        try:
            with ExitStack() as stack:
                file = stack.enter_context(open(name, "rb")) if isinstance(source, str) else source  # noqa: PTH123
                if name.lower().endswith(".gz") and not isinstance(file, gzip.GzipFile):
                    file = stack.enter_context(gzip.open(file))
                yield from self._in_batches(self._rows_in(file, suffix))
        except SymcountError:
            raise
        except UnicodeError as error:
            if suffix in _ARRAY_FILES:
                raise InvalidArgumentError(f"cannot read {called}: {error}") from error
            raise InvalidBoardError(_not_text(called, suffix)) from None
        except _UNREADABLE as error:
            cause = getattr(error, "strerror", None) or error
            raise InvalidArgumentError(f"cannot read {called}: {cause}") from error

    def _rows_in(self, file: Any, suffix: str) -> Iterator[Numbered]:
        """Reads the header, and gives the rows that follow it."""
        if read := _ARRAY_FILES.get(suffix):
            self.unit = "row"
            self.header, rows = read(file, self._notation.game.board, self._budget)
            return rows
        if suffix == ".json":
            self.unit = "row"
            whole = io.BufferedReader(Metered(file, self._budget.hold_text))
            self.header, rows = text_files.rows_in_json(whole, self._unreadable)
            return rows
        metered = io.BufferedReader(Metered(file, self._budget.spend))
        text = io.TextIOWrapper(metered, json.detect_encoding(metered.peek(4)[:4]), newline="")
        if suffix in (".jsonl", ".ndjson"):
            self.header, rows = text_files.rows_in_json_lines(text, self._unreadable)
            return rows
        return self._rows_in_text(text)

    def _rows_in_text(self, file: Iterator[str]) -> Iterator[Numbered]:
        first = list(islice(file, ROWS_SAMPLED))
        if table := text_files.rows_in_table(first, file):
            self.titles, self.header, rows = table
            return rows
        self._delimiter = delimiter_of(first, self._notation)
        rows = text_files.rows_in_csv(first, self._delimiter, file)
        sample = list(islice(filter(self._has_data, rows), ROWS_SAMPLED))
        titles, self.header = header_of([row for _, row in sample], self._notation)
        self.titles = [" ".join(row).strip() for _, row in sample[:titles]]
        first_data = titles + 1 if self.header else titles
        return chain(sample[first_data:], rows)

    def _in_batches(self, rows: Iterator[Numbered]) -> Iterator[Rows]:
        sample = list(islice(filter(self._has_data, rows), ROWS_SAMPLED))
        if not sample and not self.header:
            raise InvalidBoardError("the file has no rows")
        self.layout = layout_of(
            self.header, [row for _, row in sample if row], self._delimiter, self._notation
        )
        rows = chain(sample, rows)
        size = min(max(_FIELDS_AT_ONCE // len(self.layout.names), ROWS_SAMPLED), _MOST_ROWS_AT_ONCE)
        fewest = len(sample)  # the sample is in memory already, and is judged as one batch
        goes_on = True
        while goes_on:
            batch = self._next_batch(rows, fewest, max(size, fewest))
            goes_on = len(batch.after) >= size or self._budget.is_batch_full
            fewest = 1
            self._budget.begin_batch()
            yield self._with_boards(batch)

    def _next_batch(self, rows: Iterator[Numbered], fewest: int, most: int) -> _Batch:
        budget = self._budget
        fields: list[str] = []
        widths = []
        lines = []
        for after, row in islice(rows, most):
            fields += row
            widths.append(len(row))
            lines.append(after)
            if budget.is_batch_full and len(lines) >= fewest:
                break
        return _Batch(fields, widths, lines)

    def _with_boards(self, batch: _Batch) -> Rows:
        names, places, form, turn = self.layout
        width = len(names)
        misfits: Faults = {}
        if self._may_have_odd_rows(batch):
            batch, misfits = self._evened(batch)
        columns = [batch.fields[at::width] for at in range(width)]
        boards, faults = form.read([columns[at] for at in places])
        if turn is None:
            turns = np.zeros(len(batch.after), np.int8)
        else:
            turns = form.alphabet.players(columns[turn])
            for row in np.flatnonzero(turns == UNKNOWN).tolist():
                faults[row] = f"its turn is {brief(columns[turn][row])}, which is no player"
        return Rows(columns, boards, turns, batch.after, faults | misfits)

    def _may_have_odd_rows(self, batch: _Batch) -> bool:
        """A quick test, on one column, for a row that is ragged, blank, a code fence or the header again."""
        width = len(self.layout.names)
        at = self.layout.places[0]
        suspects = {"", " ", "```", *self.header[at : at + 1]}
        return set(batch.widths) != {width} or not suspects.isdisjoint(batch.fields[at::width])

    def _evened(self, batch: _Batch) -> tuple[_Batch, Faults]:
        """The rows of data, each cut or padded to the file's width, and the faults of those that misfit."""
        names, _, form, turn = self.layout
        width = len(names)
        # A board shows by itself that it is whole. In any other form, a lost field may be a part of it.
        may_be_short = isinstance(form, Boards) and self._delimiter != " "
        fewest_fields = (turn or 0) + 1 if may_be_short else width

        rows = [batch.fields[begin:end] for begin, end in pairwise(accumulate(batch.widths, initial=0))]
        fields: list[str] = []
        lines: list[int] = []
        misfits = {}
        for after, row in filter(self._has_data, zip(batch.after, rows, strict=True)):
            if len(row) < fewest_fields or not is_blank(row[width:]):
                misfit = f"it has {counted(len(row), 'field')}, not {width}"
                misfits[len(lines)] = self._unreadable.pop(after, misfit)
            fields += row[:width] + [""] * (width - len(row))
            lines.append(after)
        return _Batch(fields, [width] * len(lines), lines), misfits

    def _has_data(self, numbered: Numbered) -> bool:
        """A row that has none is counted in `passed_over`."""
        after, row = numbered
        if is_blank(row):
            if after in self._unreadable:
                return True  # so that its fault is reported
            kind = "empty row"
        elif len(row) == 1 and re.fullmatch(r"```\w*", row[0]):
            kind = "code fence"
        elif row == self.header:
            kind = "repeated header"
        else:
            return True
        self.passed_over[kind] += 1
        return False


def _not_text(called: str, suffix: str) -> str:
    if suffix in _TEXT_FILES:
        return f"{called} is not UTF-8 or UTF-16 text; save it in UTF-8"
    return (
        f"{called} was read as text, since it has no name that ends in .parquet or .npz, but it is not "
        "UTF-8 or UTF-16. Give it a name that says its format, with .gz if it is gzipped, or save it as CSV"
    )
