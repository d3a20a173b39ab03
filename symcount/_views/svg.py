"""Boards as SVG. They bring their own background, so they read on dark pages too."""

from collections.abc import Sequence
from html import escape
from math import ceil
from typing import NamedTuple

from symcount._views.board_layout import Layout, Spot, extent, places

X_COLOR = "#1f66b3"
O_COLOR = "#d9622b"
BLOCKED_COLOR = "#8b877e"

_CELL = 40  # in the picture's own units
_LARGEST = 640  # in pixels
_PAPER = "#fdfcf9"
_PICKED = "#fdf0c2"


class Note(NamedTuple):
    """Plain text for an empty cell, and a colour to put behind it."""

    text: str
    color: str = _PAPER


def board_svg(marks: str, shape: Layout, notes: dict[int, Note] | None = None) -> str:
    """One board. An empty cell shows its note, or else its number."""
    spots = places(len(marks), shape)
    labels = {cell: Note(str(cell)) for cell in range(len(marks))} if notes is None else notes
    cells = _cells(marks, spots, labels, ink="#a9a59b" if notes is None else "#1d1d1b")
    return _picture(cells, *extent(spots), title=marks, zoom=1.25)


def orbit_svg(images: Sequence[str], shape: Layout, multiplicity: int) -> str:
    """Boards side by side, with the first one picked out. They may be only a part of the orbit."""
    spots = places(len(images[0]), shape)
    width, height = (ceil(side) + 1 for side in extent(spots))
    across = min(len(images), max(32 // width, 1))
    down = ceil(len(images) / across)
    parts = []
    for number, marks in enumerate(images):
        row, column = divmod(number, across)
        moved = [(x + column * width, y + row * height) for x, y in spots]
        parts.append(_cells(marks, moved, {}, paper=_PAPER if number else _PICKED))
    caption = f"orbit of {multiplicity:,}"
    if len(images) < multiplicity:
        caption += f", {len(images)} shown"
    parts.append(f'<text y="{(down * height - 0.3) * _CELL}" font-size="24" fill="#808080">{caption}</text>')
    return _picture("".join(parts), max(across * width - 1, 8), down * height, title=caption, zoom=0.55)


def _cells(marks: str, spots: list[Spot], notes: dict[int, Note], ink: str = "", paper: str = _PAPER) -> str:
    parts = []
    for cell, (mark, (column, row)) in enumerate(zip(marks, spots, strict=True)):
        x = column * _CELL
        y = row * _CELL
        note = Note("", BLOCKED_COLOR) if mark == "#" else notes.get(cell)
        parts.append(
            f'<rect x="{x}" y="{y}" width="{_CELL}" height="{_CELL}" '
            f'fill="{escape(note.color) if note else paper}" stroke="#b9b5aa"/>'
        )
        if mark == "X":
            parts.append(f'<path d="M{x + 10} {y + 10}l20 20m0-20l-20 20" {_stroke(X_COLOR)}/>')
        elif mark == "O":
            parts.append(f'<circle cx="{x + 20}" cy="{y + 20}" r="11" {_stroke(O_COLOR)}/>')
        elif note:
            parts.append(
                f'<text x="{x + 20}" y="{y + 24}" font-size="10" text-anchor="middle" fill="{ink}">'
                f"{escape(note.text)}</text>"
            )
    return "".join(parts)


def _stroke(color: str) -> str:
    return f'fill="none" stroke="{color}" stroke-width="4" stroke-linecap="round"'


def _picture(body: str, columns: float, rows: float, title: str, zoom: float) -> str:
    width = columns * _CELL + 2
    height = rows * _CELL + 2
    scale = min(zoom, _LARGEST / max(width, height))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="-1 -1 {width} {height}" '
        f'width="{width * scale:.1f}" height="{height * scale:.1f}" font-family="sans-serif">'
        f"<title>{escape(title)}</title>{body}</svg>"
    )
