"""Many boards in one SVG picture. An item is any record with the fields of a Position, Fill or PlayedGame."""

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

# In pixels.
_PAGE, _MARGIN, _GAP, _SECTION_GAP = 880, 16, 14, 36
_TEXT_LINE, _LETTER = 19, 7
_CAPTION, _NARROWEST = 22, 76

_CELL = 40  # in a board's own units
_COLORS = {"X": X_COLOR, "O": O_COLOR}
_TINTS = {"X": "#cfe2f7", "O": "#fbdcc8", "#": BLOCKED_COLOR}
_INK, _FAINT_INK, _RULE = "#1d1d1b", "#66635b", "#c9c5ba"
_OUTCOMES = {"X": "X wins", "O": "O wins", "Draw": "draw", None: ""}


def most_boards(cells: int) -> int:
    return min(1000, 100_000 // cells)


def gallery_svg(
    items: Sequence[Any], shape: Layout, lines_on: Callable[[Any], Sequence[Line]], notes: Sequence[str]
) -> str:
    """`notes` go under the title. Sections are set like words, from left to right and then down."""
    title, weighted = _summary(items), _total(items) > len(items)
    spots: list[Spot] = places(len(items[0].board.replace("/", "")), shape) if items else [(0, 0)]
    columns, rows = extent(spots)
    cell = min(38 if len(items) <= 12 else 24, 300 / rows, (_PAGE - 2 * _MARGIN) / columns)
    step_x, step_y = max(columns * cell, _NARROWEST) + _GAP, rows * cell + _CAPTION + _GAP
    across = max(int((_PAGE - 2 * _MARGIN + _GAP) // step_x), 1)

    parts = [_text(0, 14, title, f'font-size="16" font-weight="bold" fill="{_INK}"')]
    parts += (_text(0, 14 + _TEXT_LINE * at, note) for at, note in enumerate(notes, 1))
    x, y = 0.0, 12.0 + _TEXT_LINE * (1 + len(notes))
    right, bottom = max([10.0 * len(title), *(_LETTER * len(note) for note in notes)]), y
    for heading, members in _sections(items):
        width = max(min(len(members), across) * step_x - _GAP, _LETTER * len(heading))
        if x and x + width > _PAGE - 2 * _MARGIN:
            x, y = 0, bottom
        top = y + (_TEXT_LINE + 6 if heading else 0)
        if heading:
            parts.append(_text(x, y + 11, heading, f'fill="{_INK}"'))
            parts.append(f'<path d="M{x:g} {y + 17:g}h{width:g}" stroke="{_RULE}"/>')
        for at, item in enumerate(members):
            left, upper = x + at % across * step_x, top + at // across * step_y
            parts.append(
                f'<g transform="translate({left:g} {upper:g})"><title>{escape(item.board)}</title>'
                f'<g transform="scale({cell / _CELL:g})">{"".join(_board(item, spots, lines_on(item)))}</g>'
                f"{_caption(item, rows * cell + 15, weighted)}</g>"
            )
            bottom = max(bottom, upper + step_y)
        right, x = max(right, x + width), x + width + _SECTION_GAP
    size = round(right) + 2 * _MARGIN, round(bottom) - _GAP + 2 * _MARGIN
    picture = (
        '<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {0} {1}" width="{0}" height="{1}" '
        'font-family="sans-serif" font-size="12.5" stroke-linecap="round">'.format(*size)
        + f'<title>{escape(title)}</title><rect width="100%" height="100%" rx="8" fill="#fdfcf9"/>'
        f'<g transform="translate({_MARGIN} {_MARGIN})" fill="{_FAINT_INK}">\n'
        + "\n".join(parts)
        + "\n</g></svg>\n"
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
    """Fills by their X's and positions by ply, if that is how they come."""

    def name(item: Any) -> str:
        if hasattr(item, "x_marks"):
            return "with 1 X" if item.x_marks == 1 else f"with {item.x_marks} X's"
        return f"at ply {item.ply}" if hasattr(item, "ply") else ""

    runs = [(heading, list(run)) for heading, run in groupby(items, name)]
    if len(runs) < 2 or len(dict(runs)) < len(runs) or "" in dict(runs):
        return [("", items)]
    return [(f"{_total(run):,} {heading}", run) for heading, run in runs]


def _caption(item: Any, y: float, weighted: bool) -> str:
    words = label(item.kind) if hasattr(item, "kind") else _OUTCOMES.get(item.outcome, "")
    times = f'<tspan font-weight="bold" fill="{_INK}">×{item.multiplicity:,}</tspan> '
    return f'<text y="{y:g}">{times * weighted}{escape(words)}</text>'


def _board(item: Any, spots: list[Spot], made: Sequence[Line]) -> Iterator[str]:
    """A line's cells are tinted, and struck through too where the page shows them side by side."""
    marks = item.board.replace("/", "")
    tinted = {cell for line in made for cell in line} | {c for c, mark in enumerate(marks) if mark == "#"}
    numbers = {cell_of(move): number for number, move in enumerate(getattr(item, "moves", ()), 1)}
    centres = [(column * _CELL + 20, row * _CELL + 20) for column, row in spots]

    for fill, cells in (("#fff", range(len(marks))), *_by_mark(marks, tinted, _TINTS)):
        squares = "".join(f"M{centres[c][0] - 20} {centres[c][1] - 20}h40v40h-40z" for c in cells)
        yield f'<path d="{squares}" fill="{fill}" stroke="{_RULE}" stroke-width="1.5"/>'
    for line in made:
        if _is_straight([spots[cell] for cell in line]):
            (x, y), (to_x, to_y) = centres[line[0]], centres[line[-1]]
            yield f'<path d="M{x} {y}L{to_x} {to_y}" stroke="{_COLORS[marks[line[0]]]}" stroke-width="2.5"/>'
    for color, cells in _by_mark(marks, set(range(len(marks))), _COLORS):
        shape = "m-9-9l18 18m0-18l-18 18" if color == X_COLOR else "m-10 0a10 10 0 0 0 20 0a10 10 0 0 0-20 0"
        strokes = "".join(f"M{centres[c][0]} {centres[c][1]}{shape}" for c in cells)
        yield f'<path d="{strokes}" fill="none" stroke="{color}" stroke-width="4"/>'
    for cell, number in numbers.items():
        x, y = centres[cell]
        yield f'<circle cx="{x + 11}" cy="{y + 11}" r="8.5" fill="{_INK}"/>'
        style = f'font-size="{13 if number < 10 else 10}" font-weight="bold" text-anchor="middle" fill="#fff"'
        yield _text(x + 11, y + 15.5, str(number), style)


def _is_straight(spots: list[Spot]) -> bool:
    steps = {(x - from_x, y - from_y) for (from_x, from_y), (x, y) in pairwise(spots)}
    return len(steps) == 1 and max(map(abs, steps.pop())) == 1


def _by_mark(marks: str, cells: set[int], colors: dict[str, str]) -> Iterator[tuple[str, list[int]]]:
    for mark, color in colors.items():
        if own := sorted(cell for cell in cells if marks[cell] == mark):
            yield color, own


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(words)}</text>'
