"""Results in a notebook, and the report: one HTML page that loads nothing else. All text is escaped here."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from fractions import Fraction
from html import escape
from typing import Any, NamedTuple

from symcount._views.board_layout import Layout, shape_of
from symcount._views.captions import sampling_text
from symcount._views.results import (
    breakdown_of,
    breakdown_table,
    cell_text,
    fields_table,
    is_estimate,
    totals_table,
)
from symcount._views.svg import Note, board_svg
from symcount._views.tables import TextTable, percent

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1d1d1b; background: #f4f2ec;
       max-width: 1500px; margin: 0 auto; padding: 12px 24px 24px }
h1 { font-size: 24px; margin: 8px 0 14px; overflow-wrap: anywhere }
h2 { font-size: 17px; margin: 0 }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(440px, 100%), 1fr)); gap: 14px }
section { background: white; border-radius: 8px; padding: 14px 18px; min-width: 0 }
p { color: #66635b; margin: 2px 0 10px; overflow-wrap: anywhere }
p.verdict { color: inherit; font-size: 16px; font-weight: 600; margin: 12px 0 }
p.missing { color: #8a4b12; background: #fdf3e2; border-radius: 6px; padding: 8px 12px }
img, svg { display: block; max-width: 100%; height: auto; margin: 8px auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; min-width: 100%; margin-bottom: 8px }
th, td { padding: 1px 6px; border-bottom: 1px solid #eeebe3 }
section.wide { grid-column: 1 / -1 }
.wide > div { float: left; max-width: 100%; margin-right: 24px }
.wide > div.scrolling { float: none; max-height: 640px; min-width: min(600px, 100%); margin: 0;
                        overflow: auto }
.scrolling svg { margin: 0 }
summary { cursor: pointer; color: #66635b }
"""
# The ends of the heat map's scale, as red, green and blue.
_COLD = (253, 247, 227)
_HOT = (240, 160, 64)


class Section(NamedTuple):
    """The parts are HTML, from the functions here or `TextTable.html`. The rest is plain text."""

    title: str
    meaning: str
    parts: Sequence[str]
    wide: bool = False


def page(title: str, sections: Sequence[Section]) -> str:
    body = "\n".join(map(_section_html, sections))
    document = (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n"
        f"<h1>{escape(title)}</h1>\n<main>\n{body}\n</main>\n</html>\n"
    )
    return document.encode("ascii", "xmlcharrefreplace").decode()


def _section_html(section: Section) -> str:
    opening = "<section class=wide>" if section.wide else "<section>"
    title = f"<h2>{escape(section.title)}</h2>"
    return "".join([opening, title, paragraph(section.meaning), *section.parts, "</section>"])


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def verdict(text: str) -> str:
    return f'<p class="verdict">{escape(text)}</p>'


def missing(reason: str) -> str:
    """A note in place of a result. Words in backticks are set as code."""
    marked = re.sub("`(.*?)`", r"<code>\1</code>", escape(reason))
    return f'<p class="missing">{marked}</p>'


def collapsed(summary: str, table: TextTable) -> str:
    return f"<details><summary>{escape(summary)}</summary>{table.html()}</details>"


def scrolling(svg: str) -> str:
    return f'<div class="scrolling" tabindex="0">{svg}</div>'


def embedded_chart(svg: str, description: str) -> str:
    """Each chart is its own document, so their ids cannot clash."""
    data = b64encode(svg.encode()).decode()
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{data}">'


def heat_map(marks: str, shape: Layout, chances: Mapping[int, Fraction]) -> str:
    """A board with a chance in each of these cells. The colours run from the least chance to the greatest."""
    least = min(chances.values())
    greatest = max(chances.values())
    notes = {}
    for cell, chance in chances.items():
        heat = (chance - least) / (greatest - least or 1)
        color = bytes(round(cold + heat * (hot - cold)) for cold, hot in zip(_COLD, _HOT, strict=True))
        notes[cell] = Note(percent(chance, 1), f"#{color.hex()}")
    return board_svg(marks, shape, notes)


def result_html(result: Any) -> str:
    """What a notebook shows for a result. Its fields tell what kind it is."""
    if is_estimate(result):
        return f"<p>{cell_text(result)}</p><p>{sampling_text(result)}</p>"
    if hasattr(result, "board"):
        return board_svg(result.board.replace("/", ""), shape_of(result.board)) + fields_table(result).html()
    if not hasattr(result, "total"):
        return fields_table(result).html()
    parts = [totals_table(result).html()]
    if is_estimate(result.total):
        parts.append(f"<p>{sampling_text(result.total)}</p>")
    index, rows = breakdown_of(result)
    if rows:
        parts.append(collapsed(f"by {index}", breakdown_table(result)))
    return "".join(parts)
