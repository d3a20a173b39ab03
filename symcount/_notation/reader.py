"""Gives the cells their meaning, and accepts a board only if one reading of it is left."""

from collections.abc import Callable
from functools import partial

from symcount._errors import InvalidBoardError
from symcount._notation import by_columns
from symcount._notation.glyphs import decode, plain
from symcount._notation.marks import Legend, Reading, advice, reading_of, with_marks
from symcount._notation.splitting import Shape, split_lists, split_text
from symcount._rules.text import board_text
from symcount._views.wording import argument, if_taken

Check = Callable[[str], object]  # raises `InvalidBoardError` for marks that play cannot reach


def read(board: object, shape: Shape, check: Check, may_be_illegal: bool, marks: object, order: str) -> str:
    written = by_columns.written_shape(shape, order)
    legend = marks if marks is None or isinstance(marks, Legend) else Legend(marks)
    text = ""
    if isinstance(board, str | bytes | bytearray):
        text = plain(decode(board, "board", InvalidBoardError))
        split_of = partial(split_text, shape=written)
        split = legend.split(text, split_of) if legend else split_of(text)
    else:
        split = split_lists(board, written, legend)
    cells = by_columns.in_row_order(split.cells, shape[0]) if order == "columns" else split.cells
    reading = Reading(legend.marks_of(cells, shape)) if legend else reading_of(cells, shape)
    if order == "rows" and shape == by_columns.UCI_SHAPE and split.is_flat:
        may_be_empty = legend.tokens[:1] if legend else cells
        tokens = {str(token).lower() for token in may_be_empty}
        if by_columns.UCI_EMPTY in tokens or by_columns.has_uci_label(text):
            _check_not_by_columns(reading.marks, shape[0], check)
    if may_be_illegal and not reading.rival:
        return reading.marks
    return _settled(reading, shape, check)


def _fault_of(marks: str, check: Check) -> str | None:
    """Why play cannot reach these marks, or None."""
    try:
        check(marks)
    except InvalidBoardError as fault:
        return str(fault)
    return None


def _check_not_by_columns(marks: str, height: int, check: Check) -> None:
    """Refuses what may be a record of the UCI Connect-4 data, the one common source that lists columns."""
    rival = "".join(by_columns.in_row_order(marks, height))
    if rival == marks or not by_columns.stands_in_columns(marks, height):
        return
    if _fault_of(marks, check) or not _fault_of(rival, check):
        raise InvalidBoardError(
            "the order of the cells is ambiguous: this reads as a record of the UCI Connect-4 data, which "
            "lists each column from the bottom. Write the rows from the top, with a '/' between them"
            + if_taken("order", f"; or if it is such a record, pass {argument('order', 'columns')}")
        )


def _settled(reading: Reading, shape: Shape, check: Check) -> str:
    """Decides whether 0 is an empty cell or O. The usual reading stands if it alone is legal."""
    marks, rival, note, takes_rival = reading
    fault = _fault_of(marks, check) if rival or note else None
    if rival and not _fault_of(rival, check):
        if fault and takes_rival:
            return rival
        as_empty = board_text(marks, shape)
        as_o = board_text(rival, shape)
        option = with_marks(", or say what 0 stands for")
        if fault:
            raise InvalidBoardError(
                f"0 is ambiguous: as an empty cell it makes the board illegal ({fault}); "
                f"if 0 is O, write X and O: {as_o!r}{option}"
            )
        raise InvalidBoardError(
            f"0 is ambiguous: it may be an empty cell or O; write {as_empty!r} or {as_o!r}{option}"
        )
    if fault and rival:
        raise InvalidBoardError(f"{fault}. Here 0 was read as an empty cell, but it may be O; {advice()}")
    if fault:
        raise InvalidBoardError(f"{fault}. Here {note}")
    return marks
