"""From text to the lines that hold cells.

A line of dashes may be a border or a row of empty cells, and "1 2 3" an axis label or numbered cells.
So this stage offers each way to take the text, and the game's size picks among them.
"""

import csv
import re
from collections.abc import Callable, Iterator
from math import prod
from string import ascii_lowercase
from typing import NamedTuple

from symcount._errors import InvalidBoardError
from symcount._notation.containers import CellRow
from symcount._notation.glyphs import is_long_cell, is_word, mark_of
from symcount._rules.text import EMPTY

_BORDER = re.compile(r"(?=.*[-=_])[-=_+:|\s]+")  # such as "---+---", and perhaps a row of empty cells
_FRAME = re.compile(r"\s*+(?:\+[-=]|\| ?:?[-=]{2})")  # how a table's border begins: "+--" or "|--"
_UNDERLINED = re.compile(r"_._(?:\|_._)+")
_ROW_LABEL = re.compile(r"[\s|]*+([0-9]++|[a-zA-Z])(?![^\s|,;])")


class Line(NamedTuple):
    gap: int  # as in `CellRow`
    text: str


def line_choices(text: str, shape: tuple[int, ...]) -> Iterator[list[Line]]:
    """Each way to pick the lines that are rows of the board."""
    lines = _split(text.strip("\n"))
    if len(lines) > 1 and all(_UNDERLINED.fullmatch(line.text.strip()) for line in lines[:-1]):
        # "_X_|___" is a row and the border beneath it, in one.
        yield [Line(line.gap, line.text.replace("_", " ")) for line in lines]
        return
    if any(_FRAME.match(line.text) for line in lines):
        # Outside a frame, spaces are indentation and no cells.
        lines = [Line(line.gap, line.text.strip()) for line in lines]
    bands = _between_borders(lines, has_slashes="/" in text)
    kept = [line for band in bands for line in band]
    for choice in (kept, *_without_spacers(bands), *_without_alternate_borders(kept)):
        yield choice
        yield from _without_labels(choice, shape[-1])


def _split(text: str) -> list[Line]:
    """More slashes or more line ends make a wider gap. If the text has both, a line end is wider than any
    slashes.
    """
    newline = len(text) if "/" in text else 1
    if "/" in text:
        text = re.sub(r"/[ \t]*+\n", "/", text).strip("/")
    pieces = re.split(r"(/+|\n+)", text)
    gaps = [len(gap) * (newline if gap[0] == "\n" else 1) for gap in pieces[1::2]]
    return list(map(Line, [0, *gaps], pieces[::2]))


def _between_borders(lines: list[Line], has_slashes: bool) -> list[list[Line]]:
    """The *bands*: runs of lines between those borders that cannot be rows of empty cells."""
    used = set("".join(line.text.strip() for line in lines if not _BORDER.fullmatch(line.text)))
    separated = not used.isdisjoint("|,; \t")
    empties = set() if has_slashes else {character for character in used if mark_of(character) == EMPTY}

    def is_border(text: str) -> bool:
        if not _BORDER.fullmatch(text):
            return False
        has_joints = any(joint in text for joint in "+=:")
        lacks_the_rows_bars = "|" in used and "|" not in text
        lacks_the_rows_separators = separated and ("--" in text or "__" in text)
        lacks_the_mark_for_empty = bool(empties) and empties.isdisjoint(text)
        return has_joints or lacks_the_rows_bars or lacks_the_rows_separators or lacks_the_mark_for_empty

    bands: list[list[Line]] = [[]]
    gap = 0
    for line in lines:
        gap = max(gap, line.gap)
        if is_border(line.text):
            bands.append([])
        else:
            bands[-1].append(Line(gap, line.text))
            gap = 0
    return bands


def _without_alternate_borders(lines: list[Line]) -> Iterator[list[Line]]:
    """Borders that look like rows give themselves away by coming between every two rows."""
    if len(lines) > 2 and len(lines) % 2:
        for borders, rows in ((lines[1::2], lines[::2]), (lines[::2], lines[1::2])):
            if len({line.text for line in borders}) == 1 and re.fullmatch(
                r"-+(?:\|-+)*", borders[0].text.strip()
            ):
                yield rows


def _without_spacers(bands: list[list[Line]]) -> Iterator[list[Line]]:
    """Leaves out the lines of a drawing that have bars but are no rows."""
    bands = [barred for band in bands if (barred := [line for line in band if "|" in line.text])]
    marked = [[line for line in band if line.text.strip("| \t")] for band in bands]
    # Markdown wants a header, so people leave it blank.
    if len(bands) == 2 and len(bands[0]) == 1 and not marked[0]:
        yield bands[1]
    # Tall cells have blank lines above or below their marks.
    if len(bands) > 1 and min(map(len, bands)) > 1 and max(map(len, marked)) <= 1:
        yield [Line(1, (rows or band)[0].text) for band, rows in zip(bands, marked, strict=True)]


def _without_labels(lines: list[Line], width: int) -> Iterator[list[Line]]:
    """Leaves out column labels above or below the board, and then row labels on its left."""
    lines = [line for line in lines if line.text.strip(" ")]
    if len(lines) < 2:
        return
    is_labelled_above = _labels_columns(lines[0].text, width)
    is_labelled_below = _labels_columns(lines[-1].text, width)
    body = lines[1:] if is_labelled_above else lines
    body = body[:-1] if is_labelled_below else body
    if not body or len(body) == len(lines):
        return
    # Above a narrow board of number codes, "0 1 2" may be a row of cells, so there it is not dropped.
    if width > 3 or any(re.search(r"[^-+.,;|012\s]", line.text) for line in lines):
        yield body
    elif lines[0 if is_labelled_above else -1].text[0].isdigit():
        return  # Labels on both axes would leave the corner blank.
    labels = [_ROW_LABEL.match(line.text) for line in body]
    names = [label[1] for label in labels if label]
    if len(names) == len(body) and (_counts_up(names) or _counts_up(names[::-1])):
        rests = [Line(line.gap, _ROW_LABEL.sub("", line.text, count=1)) for line in body]
        yield [Line(gap, text if "|" in text else text.lstrip(" ")) for gap, text in rests]
        if all(re.match(r" *[|,;\t]", line.text) for line in rests):
            yield [Line(gap, text.lstrip(" ")[1:]) for gap, text in rests]


def _labels_columns(text: str, width: int) -> bool:
    names = re.findall(r'[^\s|,;"]+', text)
    names = list(names[0]) if len(names) == 1 else names
    return len(names) == width > 1 and _counts_up(names)


def _counts_up(names: list[str]) -> bool:
    """Whether they are 0, 1, 2, ... or 1, 2, 3, ... or a, b, c, ..."""
    numbers = list(map(str, range(len(names) + 1)))
    return [name.lower() for name in names] in (
        numbers[:-1],
        numbers[1:],
        list(ascii_lowercase[: len(names)]),
    )


# From lines to rows of cells: between bars, commas, tabs or spaces, or one to a character.
#
# This stage too offers each way to take the text. A blank cell is "".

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
