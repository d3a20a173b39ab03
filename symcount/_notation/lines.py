"""From text to the lines that hold cells.

A line of dashes may be a border or a row of empty cells, and "1 2 3" an axis label or numbered cells.
So this stage offers each way to take the text, and the game's size picks among them.
"""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from symcount._notation.glyphs import mark_of
from symcount._rules.text import EMPTY

_BORDER = re.compile(r"(?=.*[-=_])[-=_+:|\s]+")  # such as "---+---", and perhaps a row of empty cells
_FRAME = re.compile(r"\s*+(?:\+[-=]|\| ?:?[-=]{2})")  # how a table's border begins: "+--" or "|--"
_UNDERLINED = re.compile(r"_._(?:\|_._)+")
_ROW_LABEL = re.compile(r"[\s|]*+([0-9]++|[a-zA-Z])(?![^\s|,;])")


class Line(NamedTuple):
    gap: int  # as in `CellRow` of containers.py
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
    gap_of_a_line_end = len(text) if "/" in text else 1
    if "/" in text:
        text = re.sub(r"/[ \t]*+\n", "/", text).strip("/")
    pieces = re.split(r"(/+|\n+)", text)
    gaps = [len(gap) * (gap_of_a_line_end if gap[0] == "\n" else 1) for gap in pieces[1::2]]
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
