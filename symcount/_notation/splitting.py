"""Runs the stages that find a board's cells, and accepts only one way to split the input."""

import re
from collections.abc import Iterable
from functools import partial
from math import prod
from typing import NamedTuple

from symcount._errors import MAX_CELLS, InvalidBoardError, brief
from symcount._notation.containers import CellRow, as_cell, fitted, rows_of, token_of
from symcount._notation.glyphs import Cell, is_long_cell, is_word, mark_of, plain
from symcount._notation.lines import line_choices
from symcount._notation.marks import ADVICE, Legend, with_marks
from symcount._notation.pasted import is_pasted, parse, unescaped
from symcount._notation.rows import row_choices, trimmed_choices
from symcount._rules.text import EMPTY
from symcount._views.wording import if_taken, method

Shape = tuple[int, ...]

# Far more than any drawing needs. Longer text is refused before each way to split it is tried.
_SPARE_CHARACTERS = 20_000
_CHARACTERS_PER_CELL = 100

# A Markdown code fence, a comment, or the line by which Excel names its delimiter. A "#" may also be a
# blocked cell, so a comment must hold two letters in a row that are not both marks.
_NOT_THE_BOARD = re.compile(
    r"^[ \t]*+(?:```\w*+|(?:#+|//) (?=.*(?![xobe]{2})[a-z]{2}).*|sep=.)[ \t]*+(?:\n|\Z)",
    re.MULTILINE | re.IGNORECASE,
)
_QUOTED = re.compile(r"""\s*+("{3}|'{3}|["'`])([^"'`]*+)\1\s*""")
_BOXED_CELLS = re.compile(r"(?:\s*+\[[^][,]\])+\s*")


class Split(NamedTuple):
    cells: list[Cell]
    is_flat: bool  # the input did not show where its rows end


def split_text(text: str, shape: Shape) -> Split:
    text = _NOT_THE_BOARD.sub("", text)
    if _BOXED_CELLS.fullmatch(text):  # [X][O][ ]
        return _split_lines(re.sub(r"\] *\[|[][]", "|", text), shape)
    if is_pasted(text):
        return split_lists(parse(text), shape)
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[2]
    return _split_lines(plain(unescaped(text)), shape)


def split_lists(board: object, shape: Shape, legend: Legend | None = None) -> Split:
    rows = rows_of(board, token_of if legend else as_cell)
    items = [item for row in rows for item in row.cells]
    if not items:
        raise InvalidBoardError(f"no board given: the list is empty; {ADVICE}")
    texts = [item for item in items if isinstance(item, str) and not is_long_cell(item)]
    if len(texts) == len(items) < prod(shape) and max(map(len, texts)) > 1:
        # There are too few items to be the cells, so each is a whole row.
        layers = ("/" * gap + "/".join(str(row).strip("\n") for row in cells) for gap, cells in rows)
        text = "".join(layers).replace("\n", "/")
        split_of = partial(_split_lines, shape=shape)
        return legend.split(text, split_of) if legend else split_of(text)
    cells = [cell.strip() if isinstance(cell, str) else cell for cell in fitted(rows, shape)]
    return Split(cells, _is_flat(rows))


def _split_lines(text: str, shape: Shape) -> Split:
    if len(text.strip("\n")) > _SPARE_CHARACTERS + _CHARACTERS_PER_CELL * prod(shape):
        raise InvalidBoardError(
            f"the text has {len(text):,} characters, far too many for a board of {prod(shape):,} cells; "
            "give one board at a time"
        )
    check_for_error_values(text)
    misfits: list[tuple[tuple[bool, int], str]] = []  # for each way that failed, how far off it was, and why

    def fitting(choices: Iterable[list[CellRow]]) -> list[Split]:
        fits = []
        for rows in choices:
            if len(shape) == 2 and "/" not in text:
                rows = [CellRow(1, row.cells) for row in rows]  # with no layers, an empty line means nothing
            try:
                fits.append(Split(_without_stray_blanks(fitted(rows, shape)), _is_flat(rows)))
            except InvalidBoardError as misfit:
                misfits.append((_remoteness(rows, shape), str(misfit)))
        return fits

    choices = list(line_choices(text, shape))
    if fits := fitting(rows for lines in choices for rows in row_choices(lines)):
        doubt = "its text splits into cells in more than one way; write it as in 'XO./..X/O..'"
    elif fits := fitting(rows for lines in choices for rows in trimmed_choices(lines, shape)):
        doubt = (
            "blank fields count as cells, and there are spare ones on both sides of its marks; "
            "remove the spare rows and separators, or write '.' for each empty cell"
        )
    else:
        raise InvalidBoardError(diagnosis(text, shape, min(misfits, key=lambda misfit: misfit[0])[1]))
    if any(fit.cells != fits[0].cells for fit in fits):
        raise InvalidBoardError(f"the board is ambiguous: {doubt}")
    return fits[0]


def _is_flat(rows: list[CellRow]) -> bool:
    return len(rows) == 1 or all(len(row.cells) == 1 for row in rows)


def _remoteness(rows: list[CellRow], shape: Shape) -> tuple[bool, int]:
    """How far these rows are from fitting, so that the error is about the split most likely meant."""
    cells = [str(cell) for row in rows for cell in row.cells]
    unsplit = any(len(cell) > 1 and not is_long_cell(cell) for cell in cells)
    return unsplit, abs(len(cells) - prod(shape))


def _without_stray_blanks(cells: list[Cell]) -> list[Cell]:
    """Text that has a mark for an empty cell does not also leave one blank: that cell is missing."""
    if "" in cells and (empty := next((cell for cell in cells if cell and mark_of(cell) == EMPTY), None)):
        raise InvalidBoardError(f"the board marks empty cells with {empty!r}, but also leaves a cell blank")
    return cells


_EXAMPLE = "as in 'XO./..X/O..'"
_FEN = re.compile(r"(?=\S*[1-9])([A-Z0-9]++(?:/[A-Z0-9]++)++)(?: .*)?")
_ERROR_VALUE = re.compile(r"(?<![\w/])(?:#?N/A|#DIV/0!|#[A-Z]{3,7}[!?]|Err:[0-9]{3})(?![\w/])", re.IGNORECASE)


def check_for_error_values(text: str) -> None:
    """A spreadsheet's error values are named before the text is split, since "/" would end a row."""
    if found := _ERROR_VALUE.search(text):
        *above, left = text[: found.start()].lstrip("\n").split("\n")
        fields = re.split("[,;\t|]", left.lstrip("|"))
        column = len(fields) if len(fields) > 1 else len(left.strip("|\"'").split()) + 1
        raise InvalidBoardError(
            f"{found[0]!r} at row {len(above) + 1}, column {column} is a spreadsheet's error value, "
            f"not a mark; write X, O or '.' there{with_marks(', or name it')}"
        )


def diagnosis(text: str, shape: tuple[int, ...], misfit: str) -> str:
    """Why a text is no board. `misfit` says what was wrong with the split that came closest."""
    if not text.strip():
        return f"no board given: the text is empty; write its cells, {_EXAMPLE}"
    fen = _FEN.fullmatch(text.strip().upper()) if len(text) < 2 * MAX_CELLS else None
    if fen and (cause := _advice_for_fen(fen[1], shape)):
        return cause
    for number, line in enumerate(text.strip().split("\n")):
        is_header = not number and _names_fields(line, prod(shape))
        if words := line.strip() if is_header else _words_in(line):
            return (
                f"{brief(words)} is a header or other words, not part of a board; "
                f"give only the cells, {_EXAMPLE}{with_marks('. If words are its marks, give them')}"
            )
    if re.fullmatch("[0-9]+", text.strip()):
        return misfit + if_taken(
            "play", f"; if these digits are moves, give them to {method('drop')} or {method('play')}"
        )
    if "/" in text and "," in text:
        return f"{misfit}; note that '/' ends a row"
    if re.search("^[,;]|[,;]$|,,|;;", text, re.MULTILINE):
        return f"{misfit}; blank fields count as cells, unless the board has '.' for each empty cell"
    if " " in text and not re.search("[-._|,;0-9]", text):
        return f"{misfit}; a space is ambiguous, as a gap or a cell, so write '.' for each empty cell"
    return misfit


def _words_in(line: str) -> str:
    """From the first word to the last. A record of a data set ends in one, and is a board all the same."""
    runs = list(re.finditer(r"[^\W\d_]+", line))
    words = [run for run in runs if is_word(run[0])]
    if not words or (len(runs) > 3 and words == runs[-1:]):
        return ""
    return line[words[0].start() : words[-1].end()]


def _names_fields(line: str, cells: int) -> bool:
    """Whether the line is names such as "c1,c2,c3", or has a different label for each cell."""
    names = re.findall(r"""[^\s,;|"']+""", line)
    if len(names) < 2 or len(set(names)) < len(names) or all(map(mark_of, names)):
        return False
    if all(re.fullmatch(r"[^\W\d]+[-._]?\d+", name) for name in names[:-1]):
        return True
    return len(names) >= cells > 3 and not {"X", "O"} & set(map(mark_of, names))


def _advice_for_fen(fen: str, shape: tuple[int, ...]) -> str | None:
    """A message for a board in which digits count empty cells, as in the FEN of chess: "X2/3/2O".

    Digits already serve as codes and as cell numbers, so this third meaning is suggested and never read.
    """
    spelled = re.sub("[0-9]{1,2}", lambda run: EMPTY * int(run[0]), fen)
    refusal = "this looks like FEN, but numbers are not read as runs of empty cells"
    try:
        fitted([CellRow(1, list(row)) for row in spelled.split("/")], shape)
    except InvalidBoardError as misfit:
        # Digits alone are more likely codes.
        has_letters = re.search("[A-Z]", fen)
        return f"{refusal}; if they were, {misfit}; write '.' for each empty cell" if has_letters else None
    others = (
        ""
        if set(spelled) <= set("XO./")
        else ", with X and O for its letters" + with_marks(", or give those")
    )
    return f"{refusal}; write {spelled!r}{others}"
