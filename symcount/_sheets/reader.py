"""From a file to batches of rows with their boards. The file's name says its format."""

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
from symcount._sheets.array_files import rows_in_npz, rows_in_parquet
from symcount._sheets.budget import Budget, Metered
from symcount._sheets.forms import UNKNOWN, Boards, Faults, Notation
from symcount._sheets.layout import Row, delimiter_of, header_of, is_blank, layout_of
from symcount._views import text_files
from symcount._views.batches import ROWS_SAMPLED, Numbered
from symcount._views.wording import counted

_FIELDS_AT_ONCE, _MOST_ROWS_AT_ONCE = 1 << 16, 1 << 13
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
    """One that has a fault has no board, and may have lost fields."""

    columns: list[list[str]]
    boards: Array
    turns: Array  # who is next, or 0 where the file does not say
    after: list[int]  # how many lines come before each
    faults: Faults


class Sheet:
    """An open data set. `source` is a path, or a file that is open for reading bytes."""

    def __init__(self, source: Any, notation: Notation, budget: Budget) -> None:
        self._budget = budget
        self._notation, self._unreadable, self._delimiter = notation, Faults(), ""
        self.unit, self.titles, self.header, self.passed_over = "line", Row(), Row(), Counter[str]()
        batches = self._read(source)
        self.batches = chain([next(batches)], batches)  # there is always a first, and it settles the layout

    def _in_batches(self, rows: Iterator[Numbered]) -> Iterator[Rows]:
        sample = list(islice(filter(self._has_data, rows), ROWS_SAMPLED))
        if not sample and not self.header:
            raise InvalidBoardError("the file has no rows")
        self.layout = layout_of(
            self.header, [row for _, row in sample if row], self._delimiter, self._notation
        )
        rows, budget = chain(sample, rows), self._budget
        size = min(max(_FIELDS_AT_ONCE // len(self.layout.names), ROWS_SAMPLED), _MOST_ROWS_AT_ONCE)
        least, goes_on = len(sample), True  # the sample is in memory already, and is judged as one batch
        while goes_on:
            # One flat list: a list for each row would keep the garbage collector busy.
            fields, widths, lines = Row(), list[int](), list[int]()
            for after, row in islice(rows, max(size, least)):
                fields += row
                widths.append(len(row))
                lines.append(after)
                if budget.is_batch_full and len(lines) >= least:
                    break
            least, goes_on = 1, len(lines) >= size or budget.is_batch_full
            budget.begin_batch()
            yield self._batch(fields, widths, lines)

    def _batch(self, fields: Row, widths: list[int], lines: list[int]) -> Rows:
        (_, places, form, turn), width, misfits = self.layout, len(self.layout.names), Faults()
        # Few batches have a row that is blank, ragged or the header again, so only those are looked through.
        suspects = {"", " ", "```", *self.header[places[0] : places[0] + 1]}
        if set(widths) != {width} or not suspects.isdisjoint(fields[places[0] :: width]):
            rows = [fields[begin:end] for begin, end in pairwise(accumulate(widths, initial=0))]
            numbered, fields, lines = filter(self._has_data, zip(lines, rows, strict=True)), [], []
            for after, row in numbered:
                # A board shows by itself that it is whole. Elsewhere, a lost field may be a part of it.
                may_be_short = isinstance(form, Boards) and self._delimiter != " " and (turn or 0) < len(row)
                if not is_blank(row[width:]) or (len(row) < width and not may_be_short):
                    misfit = f"it has {counted(len(row), 'field')}, not {width}"
                    misfits[len(lines)] = self._unreadable.pop(after, misfit)
                fields += row[:width] + [""] * (width - len(row))
                lines.append(after)
        columns = [fields[at::width] for at in range(width)]
        boards, faults = form.read([columns[at] for at in places])
        turns = np.zeros(len(lines), np.int8) if turn is None else form.alphabet.players(columns[turn])
        for at in np.flatnonzero(turns == UNKNOWN).tolist():
            faults[at] = f"its turn is {brief(columns[turn or 0][at])}, which is no player"
        return Rows(columns, boards, turns, lines, faults | misfits)

    def _has_data(self, numbered: Numbered) -> bool:
        after, row = numbered
        if is_blank(row):
            kind = None if after in self._unreadable else "empty row"
        elif len(row) == 1 and re.fullmatch(r"```\w*", row[0]):
            kind = "code fence"
        else:
            kind = "repeated header" if row == self.header else None
        self.passed_over.update([kind] if kind else [])
        return not kind

    def _read(self, source: Any) -> Iterator[Rows]:
        name = source if isinstance(source, str) else str(getattr(source, "name", ""))
        called, suffix = repr(name) if name else "the file", PurePath(name.lower().removesuffix(".gz")).suffix
        try:
            with ExitStack() as stack:
                file = stack.enter_context(open(name, "rb")) if isinstance(source, str) else source  # noqa: PTH123
                if name.lower().endswith(".gz") and not isinstance(file, gzip.GzipFile):
                    file = stack.enter_context(gzip.open(file))
                if read := _ARRAY_FILES.get(suffix):
                    self.unit, (self.header, rows) = (
                        "row",
                        read(file, self._notation.game.board, self._budget),
                    )
                elif suffix == ".json":
                    whole = io.BufferedReader(Metered(file, self._budget.hold_text))
                    self.unit, (self.header, rows) = "row", text_files.rows_in_json(whole, self._unreadable)
                else:
                    file = io.BufferedReader(Metered(file, self._budget.spend))
                    text = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), newline="")
                    if suffix in (".jsonl", ".ndjson"):
                        self.header, rows = text_files.rows_in_json_lines(text, self._unreadable)
                    else:
                        rows = self._in_text(text)
                yield from self._in_batches(rows)
        except SymcountError:
            raise
        except UnicodeError as error:
            if suffix in _ARRAY_FILES:
                raise InvalidArgumentError(f"cannot read {called}: {error}") from error
            raise InvalidBoardError(_not_text(called, suffix)) from None
        except _UNREADABLE as error:
            cause = getattr(error, "strerror", None) or error
            raise InvalidArgumentError(f"cannot read {called}: {cause}") from error

    def _in_text(self, file: Iterator[str]) -> Iterator[Numbered]:
        first = list(islice(file, ROWS_SAMPLED))
        if table := text_files.rows_in_table(first, file):
            self.titles, self.header, rows = table
            return rows
        self._delimiter = delimiter_of(first, self._notation)
        rows = text_files.rows_in_csv(first, self._delimiter, file)
        sample = list(islice(filter(self._has_data, rows), ROWS_SAMPLED))
        titles, self.header = header_of([row for _, row in sample], self._notation)
        self.titles = [" ".join(row).strip() for _, row in sample[:titles]]
        return chain(sample[titles + bool(self.header) :], rows)


def _not_text(called: str, suffix: str) -> str:
    if suffix in _TEXT_FILES:
        return f"{called} is not UTF-8 or UTF-16 text; save it in UTF-8"
    return (
        f"{called} was read as text, since it has no name that ends in .parquet or .npz, but it is not "
        "UTF-8 or UTF-16. Give it a name that says its format, with .gz if it is gzipped, or save it as CSV"
    )
