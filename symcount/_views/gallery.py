"""Many boards in one SVG picture.

An *item* has a `board` and a `multiplicity`, and may have the other fields of a Position, Fill or PlayedGame.
"""

from collections.abc import Callable, Iterator, Sequence
from html import escape
from itertools import groupby, pairwise
from typing import Any

from symcount._views.board_layout import Layout, Spot, extent, places
from symcount._views.captions import cell_of
from symcount._views.results import label
from symcount._views.svg import BLOCKED_COLOR, O_COLOR, X_COLOR
from symcount._views.wording import counted

Line = Sequence[int]

# These are in pixels.
_PAGE = 880
_MARGIN = 16
_ROOM = _PAGE - 2 * _MARGIN  # the width within the margins
_GAP = 14  # between boards
_SECTION_GAP = 36
_TEXT_LINE = 19
_LETTER = 7  # about the width of one
_CAPTION = 22  # its height
_NARROWEST = 76  # the width that a caption needs
_TALLEST = 300  # the greatest height of a board

_CELL = 40  # in a board's own units
_COLORS = {"X": X_COLOR, "O": O_COLOR}
_TINTS = {"X": "#cfe2f7", "O": "#fbdcc8", "#": BLOCKED_COLOR}
_INK = "#1d1d1b"
_FAINT_INK = "#66635b"
_RULE = "#c9c5ba"
_OUTCOMES = {"X": "X wins", "O": "O wins", "Draw": "draw", None: ""}
# SVG paths, from the centre of a cell.
_CROSS = "m-9-9l18 18m0-18l-18 18"
_RING = "m-10 0a10 10 0 0 0 20 0a10 10 0 0 0-20 0"


def most_boards(cells: int) -> int:
    """How many boards of this size a picture may hold."""
    return min(1000, 100_000 // cells)


def gallery_svg(
    items: Sequence[Any], shape: Layout, lines_on: Callable[[Any], Sequence[Line]], notes: Sequence[str]
) -> str:
    """`lines_on` gives the completed lines of an item, and `notes` go under the title.

    The sections are set like words, from left to right and then down.
    """
    title = _summary(items)
    shows_multiplicity = _total(items) > len(items)
    spots: list[Spot] = places(len(items[0].board.replace("/", "")), shape) if items else [(0, 0)]
    columns, rows = extent(spots)
    largest_cell = 38 if len(items) <= 12 else 24
    cell = min(largest_cell, _TALLEST / rows, _ROOM / columns)
    step_x = max(columns * cell, _NARROWEST) + _GAP
    step_y = rows * cell + _CAPTION + _GAP
    boards_across = max(int((_ROOM + _GAP) // step_x), 1)

    def drawn(item: Any, left: float, top: float) -> str:
        return (
            f'<g transform="translate({left:g} {top:g})"><title>{escape(item.board)}</title>'
            f'<g transform="scale({cell / _CELL:g})">{"".join(_board(item, spots, lines_on(item)))}</g>'
            f"{_caption(item, rows * cell + 15, shows_multiplicity)}</g>"
        )

    parts = [_text(0, 14, title, f'font-size="16" font-weight="bold" fill="{_INK}"')]
    parts += (_text(0, 14 + _TEXT_LINE * at, note) for at, note in enumerate(notes, 1))
    # The next section goes at (x, y). All that is drawn so far lies within `right` and `bottom`.
    x = 0.0
    y = bottom = 12.0 + _TEXT_LINE * (1 + len(notes))
    right = max([10.0 * len(title), *(_LETTER * len(note) for note in notes)])
    for heading, members in _sections(items):
        width = max(min(len(members), boards_across) * step_x - _GAP, _LETTER * len(heading))
        if x and x + width > _ROOM:
            x = 0
            y = bottom
        top = y
        if heading:
            parts.append(_text(x, y + 11, heading, f'fill="{_INK}"'))
            parts.append(f'<path d="M{x:g} {y + 17:g}h{width:g}" stroke="{_RULE}"/>')
            top += _TEXT_LINE + 6
        for at, item in enumerate(members):
            row, column = divmod(at, boards_across)
            parts.append(drawn(item, x + column * step_x, top + row * step_y))
            bottom = max(bottom, top + row * step_y + step_y)
        right = max(right, x + width)
        x = x + width + _SECTION_GAP
    return _document(title, parts, round(right) + 2 * _MARGIN, round(bottom) - _GAP + 2 * _MARGIN)


def _document(title: str, parts: Sequence[str], width: int, height: int) -> str:
    """It is all ASCII, so that it reads the same in any encoding."""
    body = "\n".join(parts)
    picture = (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}" font-family="sans-serif" font-size="12.5" stroke-linecap="round">'
        f'<title>{escape(title)}</title><rect width="100%" height="100%" rx="8" fill="#fdfcf9"/>'
        f'<g transform="translate({_MARGIN} {_MARGIN})" fill="{_FAINT_INK}">\n{body}\n</g></svg>\n'
    )
    return picture.encode("ascii", "xmlcharrefreplace").decode()


def _summary(items: Sequence[Any]) -> str:
    nouns = set(map(_noun, items))
    total = _total(items)
    whole = counted(total, nouns.pop() if len(nouns) == 1 else "board")
    if total == len(items):
        return whole
    return f"{whole} in {len(items):,} {'class' if len(items) == 1 else 'classes'}"


def _noun(item: Any) -> str:
    """What an item is, told by a field that only its kind has."""
    for field, noun in ("moves", "game"), ("kind", "fill"), ("ply", "position"):
        if hasattr(item, field):
            return noun
    return "board"


def _total(items: Sequence[Any]) -> int:
    return sum(item.multiplicity for item in items)


def _sections(items: Sequence[Any]) -> list[tuple[str, Sequence[Any]]]:
    """Groups fills by their X's and positions by ply, each under a heading, if they come in that order."""

    def name(item: Any) -> str:
        if hasattr(item, "x_marks"):
            return "with 1 X" if item.x_marks == 1 else f"with {item.x_marks} X's"
        return f"at ply {item.ply}" if hasattr(item, "ply") else ""

    runs = [(heading, list(run)) for heading, run in groupby(items, name)]
    headings = {heading for heading, _ in runs}
    are_in_order = len(headings) == len(runs)
    if len(runs) < 2 or not are_in_order or "" in headings:
        return [("", items)]
    return [(f"{_total(run):,} {heading}", run) for heading, run in runs]


def _caption(item: Any, y: float, shows_multiplicity: bool) -> str:
    words = label(item.kind) if hasattr(item, "kind") else _OUTCOMES.get(item.outcome, "")
    times = f'<tspan font-weight="bold" fill="{_INK}">×{item.multiplicity:,}</tspan> '
    return f'<text y="{y:g}">{times if shows_multiplicity else ""}{escape(words)}</text>'


def _board(item: Any, spots: list[Spot], made: Sequence[Line]) -> Iterator[str]:
    """The elements of one board. A line that was `made` is tinted, and if straight, struck through."""
    marks = item.board.replace("/", "")
    tinted = {cell for line in made for cell in line} | {c for c, mark in enumerate(marks) if mark == "#"}
    numbers = {cell_of(move): number for number, move in enumerate(getattr(item, "moves", ()), 1)}
    centres = [(column * _CELL + 20, row * _CELL + 20) for column, row in spots]

    for fill, cells in (("#fff", range(len(marks))), *_by_mark(marks, tinted, _TINTS)):
        squares = "".join(f"M{centres[c][0] - 20} {centres[c][1] - 20}h40v40h-40z" for c in cells)
        yield f'<path d="{squares}" fill="{fill}" stroke="{_RULE}" stroke-width="1.5"/>'
    for line in made:
        if _is_straight([spots[cell] for cell in line]):
            x, y = centres[line[0]]
            to_x, to_y = centres[line[-1]]
            yield f'<path d="M{x} {y}L{to_x} {to_y}" stroke="{_COLORS[marks[line[0]]]}" stroke-width="2.5"/>'
    for color, cells in _by_mark(marks, set(range(len(marks))), _COLORS):
        shape = _CROSS if color == X_COLOR else _RING
        strokes = "".join(f"M{centres[c][0]} {centres[c][1]}{shape}" for c in cells)
        yield f'<path d="{strokes}" fill="none" stroke="{color}" stroke-width="4"/>'
    for cell, number in numbers.items():
        x, y = centres[cell]
        yield f'<circle cx="{x + 11}" cy="{y + 11}" r="8.5" fill="{_INK}"/>'
        style = f'font-size="{13 if number < 10 else 10}" font-weight="bold" text-anchor="middle" fill="#fff"'
        yield _text(x + 11, y + 15.5, str(number), style)


def _is_straight(spots: list[Spot]) -> bool:
    """Whether each cell is next to the last, and always in one direction."""
    steps = {(x - from_x, y - from_y) for (from_x, from_y), (x, y) in pairwise(spots)}
    return len(steps) == 1 and max(map(abs, steps.pop())) == 1


def _by_mark(marks: str, cells: set[int], colors: dict[str, str]) -> Iterator[tuple[str, list[int]]]:
    """Each mark's color, with those of the cells that hold that mark."""
    for mark, color in colors.items():
        if own := sorted(cell for cell in cells if marks[cell] == mark):
            yield color, own


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(words)}</text>'
