"""From lines to rows of cells: between bars, commas, tabs or spaces, or one cell to a character.

A line is first cut into *fields*, and the fields of all the lines are a *table*. Like lines.py, this stage
offers each way to take the text:

    X,O,.            each field is a cell. A blank cell is ""
    ,,X,O,.,,        the same, without the blank fields that a spreadsheet adds at the edges
    XO.;..X;O..      each field is a whole row
"""

import csv
import re
from collections.abc import Callable, Iterator
from math import prod

from symcount._errors import InvalidBoardError
from symcount._notation.containers import CellRow
from symcount._notation.glyphs import is_long_cell, is_word, mark_of
from symcount._notation.lines import Line

FieldLines = list[tuple[int, list[str]]]  # a gap and fields for each line


def row_choices(lines: list[Line]) -> Iterator[list[CellRow]]:
    """Each way to cut these lines into cells."""
    for table in _tables(lines):
        yield _rows(table)
        table = _without_padding(table)
        left = [field for _, fields in table for field in fields]
        # Where only X and O are left, the blanks were the empty cells and no padding.
        if all(left) and any(mark_of(field) not in ("X", "O") for field in left):
            yield _rows(table)
            yield from map(_rows, _with_fields_as_rows(table))


def trimmed_choices(lines: list[Line], shape: tuple[int, ...]) -> Iterator[list[CellRow]]:
    """Each way to cut blank rows and columns off CSV, where blanks may also be the empty cells."""
    text = "\n".join(line.text for line in lines)
    if "|" in text or not _delimiter(text):
        return
    rows = [fields for _, fields in next(_tables(lines))]
    marked = [at for at, fields in enumerate(rows) if any(fields)]
    widths = {len(rows[at]) for at in marked or range(len(rows))}
    if len(widths) != 1:
        return
    if len(marked) == prod(shape[:-1]):
        rows = [rows[at] for at in marked]
        marked = list(range(len(marked)))
    columns = [at for fields in rows for at, field in enumerate(fields) if field]
    for height, width in ((prod(shape[:-1]), shape[-1]), (1, prod(shape))):
        for down in _windows(marked, height, len(rows)):
            for across in _windows(columns, width, min(widths)):
                yield [CellRow(1, list(fields[across])) for fields in rows[down]]


def _windows(needed: list[int], size: int, length: int) -> list[slice]:
    """The runs of `size` places, out of `length`, that hold all the `needed` ones."""
    low = min(needed, default=0)
    high = max(needed, default=0)
    return [slice(at, at + size) for at in range(max(high + 1 - size, 0), min(low, length - size) + 1)]


def _delimiter(text: str) -> str | None:
    """A semicolon comes before a comma, which may then part the cells of a row or be a decimal point."""
    return next((mark for mark in ";,\t" if mark in text), None)


def _rows(table: FieldLines) -> list[CellRow]:
    return [CellRow(gap, list(fields)) for gap, fields in table]


def _tables(lines: list[Line]) -> Iterator[FieldLines]:
    text = "\n".join(line.text for line in lines)
    if "|" in text:
        yield from _between_bars(lines)
    elif delimiter := _delimiter(text):
        yield _without_class_label(_fields_of_lines(lines, lambda line: _csv_fields(line, delimiter)))
    else:
        yield _fields_of_lines(lines, lambda line: [word.strip("'\"") for word in line.split()])
        if " " in text and not re.search("[0-9]", text):
            yield from _with_spaces_as_cells(lines)


def _fields_of_lines(lines: list[Line], fields_of: Callable[[str], list[str]]) -> FieldLines:
    """A line of spaces is no row. It widens the gap, as an empty line does."""
    table: FieldLines = []
    gap = 0
    for line in lines:
        gap += line.gap
        if line.text.strip(" ") and (fields := fields_of(line.text)):
            table.append((gap, [field.strip() for field in fields]))
            gap = 0
    return table


def _between_bars(lines: list[Line]) -> Iterator[FieldLines]:
    """Blanks outside the outer bars are cells, unless those bars are a frame."""
    table = _fields_of_lines(lines, lambda line: line.split("|") if line.strip() else [])
    may_be_framed = all(len(fields) > 2 and not fields[0] and not fields[-1] for _, fields in table)
    if may_be_framed:
        yield [(gap, fields[1:-1]) for gap, fields in table]
    if not may_be_framed or not all(line.text.startswith("|") for line in lines if line.text.strip()):
        yield table


def _csv_fields(line: str, delimiter: str) -> list[str]:
    if delimiter not in line and not line.strip():
        return []
    try:
        fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as fault:
        raise InvalidBoardError(f"the board is not valid CSV: {fault}") from None
    return [field.strip().strip("'") for field in fields]


def _without_class_label(table: FieldLines) -> FieldLines:
    """A data set's record ends in its class, such as "positive"."""
    records = [fields for _, fields in table if any(fields)]
    if len(records) != 1:
        return table
    last = max(at for at, field in enumerate(records[0]) if field)
    return [(0, records[0][:last])] if last and is_word(records[0][last]) else table


def _with_spaces_as_cells(lines: list[Line]) -> Iterator[FieldLines]:
    """Each character is a cell, or each other one if spaces also come between the cells."""
    yield [(gap, [character.strip() for character in text]) for gap, text in lines]
    if all(len(text) % 2 and not text[1::2].strip() for _, text in lines):
        yield [(gap, [character.strip() for character in text[::2]]) for gap, text in lines]


def _without_padding(table: FieldLines) -> FieldLines:
    """Leaves out blank rows, and blank fields at the edges, as a spreadsheet adds them."""
    table = [(gap, fields) for gap, fields in table if any(fields)]
    marked = [[at for at, field in enumerate(fields) if field] for _, fields in table]
    left = min((places[0] for places in marked), default=0)
    right = max((places[-1] for places in marked), default=0)
    return [(gap, fields[left : right + 1]) for gap, fields in table]


def _with_fields_as_rows(table: FieldLines) -> Iterator[FieldLines]:
    """In a lone column or a lone line, each field may be a whole row: "XO.|..X|O.."."""
    if all(len(fields) == 1 for _, fields in table):
        yield [(gap, _cells_of(fields[0])) for gap, fields in table]
    elif len(table) == 1 and not any(map(is_long_cell, table[0][1])):
        yield [(1, _cells_of(field)) for field in table[0][1]]


def _cells_of(row: str) -> list[str]:
    if "," in row:
        return [cell.strip() for cell in row.split(",")]
    return row.split() if len(row.split()) > 1 else list(row)
