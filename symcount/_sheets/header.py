"""From the first lines of a text file: its delimiter, its titles and its header."""

import re
from itertools import chain

from symcount._sheets.columns import form_of
from symcount._sheets.fields import (
    MOVES_NAME,
    POSITION_NAME,
    ROWS_JUDGED,
    Row,
    counts_up,
    is_blank,
    most,
    token,
    usual_width,
)
from symcount._sheets.moves import Moves
from symcount._sheets.notation import Notation
from symcount._views.text_files import rows_in_csv

_DELIMITERS = "\t;,| "  # in the order in which they are preferred
_LONGEST_FIELD_JUDGED = 5000

_SIGN = re.compile(r"[^\s/|,;\[\]'\"]")  # any character but those that part or enclose cells
_LIST_OF_MOVES = re.compile(r"[\[(]?([a-z]?\d+\b[\s,;.()\[\]]*){2,}+.{0,3}")  # such as "[4, 0]" or "b2 a1"
_NUMBER_OR_BOOLEAN = re.compile(r"(?i)[-+\d.,\[\]()]+|true|false")


def delimiter_of(lines: list[str], notation: Notation) -> str:
    """The header's delimiter, or else the first that parts most lines. It is "" if each line is one field.

    The hard case is a file with one position on each line, since "X O . . X . . . ." and "4,0,8" have
    delimiters within them.
    """
    rows_by_delimiter = {
        delimiter: [row for _, row in rows_in_csv(lines, delimiter) if not is_blank(row)]
        for delimiter in _DELIMITERS
    }
    for delimiter, rows in rows_by_delimiter.items():
        top = _named_header(rows, notation)
        if top is not None and len(rows[top]) == usual_width(rows) > 1:
            return delimiter

    parting = (each for each, rows in rows_by_delimiter.items() if most(len(row) > 1 for row in rows))
    delimiter = next(parting, "")
    is_headed_by_moves_alone = "moves" in map(token, lines[:ROWS_JUDGED])
    if not delimiter or is_headed_by_moves_alone:
        return ""
    last_lines = [line.strip() for line in lines if line.strip()][-ROWS_JUDGED:]
    if _is_each_line_a_position(last_lines, rows_by_delimiter[delimiter], delimiter, notation):
        return ""
    return delimiter


def _is_each_line_a_position(lines: list[str], rows: list[Row], delimiter: str, notation: Notation) -> bool:
    """Whether the `rows` that the delimiter gives are only pieces of boards or of lists of moves."""
    has_too_few_fields = usual_width(rows) < notation.game.cells
    if has_too_few_fields and most(map(notation.has_a_mark_for_each_cell, lines)):
        return not most(any(map(notation.is_board, row)) for row in rows[-ROWS_JUDGED:])

    has_names = len(rows[0]) > 1 and not _is_data(rows[0], notation)
    if has_names or form_of(lines, notation) is not Moves or _named_header(rows, notation) is not None:
        return False
    # Lines of moves alone show it by their notation or their varying length. A table of numbers does not.
    if delimiter == " " and most(re.search(r"[a-zA-Z(]|\. ", line) for line in lines):
        return True
    width = usual_width(rows)
    is_ragged = 3 * sum(len(row) == width for row in rows) <= 2 * len(rows)  # a third or more differ
    ends_in_a_result = all(token(row[-1]) in (-1, 0, 1, 2) for row in rows)
    begins_with_an_index = counts_up([row[0] for row in rows])
    has_a_field_of_moves = any(len(notation.moves(field) or ()) > 1 for field in chain(*rows[-ROWS_JUDGED:]))
    return is_ragged and not (ends_in_a_result or begins_with_an_index or has_a_field_of_moves)


def header_of(rows: list[Row], notation: Notation) -> tuple[int, Row]:
    """How many of the rows are titles, and the header that follows them, which is empty if there is none.

    A broken row of data is neither a title nor a header.
    """
    width = usual_width(rows)
    has_cells = most(sum(map(notation.is_mark, row)) >= notation.game.cells for row in rows[-ROWS_JUDGED:])
    data = [at for at, row in enumerate(rows[:ROWS_JUDGED]) if _is_data(row, notation, has_cells)]
    top = _named_header(rows, notation)
    if top is None or any(len(rows[at]) == width for at in data if at < top):
        # No name shows the header, so it is the row before the data, if that is wide enough.
        first_data = min(data, default=0)
        fewest_names = width - 1 if width > 2 else width
        if first_data == 0 or _filled_width(rows[first_data - 1]) < fewest_names:
            return first_data, []
        top = first_data - 1

    header = rows[top]
    lacks_one_name = len(header) == width - 1 and most(_filled_width(row) == width for row in rows[top + 1 :])
    # R gives its index no name. But in a file of moves, the spare field may be one more move.
    if lacks_one_name and not any(MOVES_NAME.fullmatch(str(token(name))) for name in header):
        header = ["", *header]
    return top, header[: max(width, _filled_width(header))]


def _named_header(rows: list[Row], notation: Notation) -> int | None:
    """The first row that names the position. One name alone over many columns is a title."""
    wanted = {name for name in notation.columns or () if not name.isdecimal()}
    fewest_names = min(usual_width(rows), 2)
    for at, row in enumerate(rows[:ROWS_JUDGED]):
        if _filled_width(row) < fewest_names:
            continue
        for name in map(str, map(token, row)):
            if name in wanted or POSITION_NAME.fullmatch(name) or MOVES_NAME.fullmatch(name):
                return at
    return None


def _is_data(row: Row, notation: Notation, has_cells: bool = False) -> bool:
    """Whether the row is an attempt at a position. `has_cells` says that the file has a column for each."""
    fields = [field.strip()[:_LONGEST_FIELD_JUDGED] for field in row if field.strip()]
    if has_cells:
        return 2 * sum(map(notation.is_mark, fields)) >= min(len(fields), notation.game.cells)
    if any(_resembles_a_position(field, notation) for field in fields):
        return True
    values = [
        field
        for field in fields
        if _NUMBER_OR_BOOLEAN.fullmatch(field) or notation.moves(field) or notation.is_mark(field)
    ]
    return 2 * len(values) >= len(fields)


def _resembles_a_position(field: str, notation: Notation) -> bool:
    signs = _SIGN.findall(field)
    is_mostly_marks = len(signs) > 2 and 3 * sum(map(notation.is_mark, signs)) > 2 * len(signs)
    return bool(_LIST_OF_MOVES.fullmatch(field)) or is_mostly_marks or notation.is_board(field)


def _filled_width(row: Row) -> int:
    """The row's length, without the blanks at its end."""
    return max((at + 1 for at, field in enumerate(row) if field.strip()), default=0)
