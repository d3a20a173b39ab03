"""Numbers as text, pictures, notebook tables, the progress bar and the report."""

import base64
import dataclasses
import io
import json
import pickle
import re
import sys
import threading
from decimal import Decimal
from fractions import Fraction
from html.parser import HTMLParser
from math import prod
from xml.etree import ElementTree

import pytest
from command_line import output, symcount
from hypothesis import given
from hypothesis import strategies as st

import symcount as api
from symcount import Game
from symcount._cli import findings
from symcount._rules.text import board_text
from symcount._views import progress
from symcount._views.board_layout import board_lines, places, shape_of
from symcount._views.svg import board_svg
from symcount._views.tables import approximate, in_full, interval, percent

TIC_TAC_TOE = Game.grid((3, 3))


def shapes_in(svg, tag):
    return ElementTree.fromstring(svg).findall(f"{{http://www.w3.org/2000/svg}}{tag}")


def test_numbers_of_any_size_are_written_in_full():
    assert in_full(10**6000, ",") == "1" + ",000" * 2000
    assert in_full(Fraction(1, 10**6000)) == "1/1" + "0" * 6000
    assert approximate(Fraction(1, 3 * 10**6000)) == "3.3333333e-6001"


def test_only_certainty_is_0_or_100_percent():
    tiny = Fraction(1, 10**400)
    chances = (Fraction(0), tiny, Fraction(1, 3), 1 - tiny, Fraction(1))
    assert list(map(percent, chances)) == ["0%", "<0.01%", "33.33%", ">99.99%", "100%"]


@pytest.mark.parametrize(
    ("figures", "shown"),
    [
        ("0.386718 0.383702 0.389741", "0.387 0.383 0.390"),
        ("255321.7 254412.2 256231.9", "2.553e5 2.544e5 2.563e5"),
        ("3.14159e2000 2.9123e2000 3.4012e2000", "3.1e2000 2.9e2000 3.5e2000"),
        ("0 0 0.0000368", "0 0 4e-5"),
        ("4.2e10 1.7e3 8.1e30", "4e10 1e3 9e30"),
        ("15120 15120 15120", "15,120 15,120 15,120"),
    ],
)
def test_an_estimate_keeps_the_digits_that_its_interval_supports(figures, shown):
    assert interval(*map(Decimal, figures.split())) == tuple(shown.split())


@given(st.lists(st.decimals(0, 10**12, places=9), min_size=3, max_size=3))
def test_rounding_never_narrows_an_interval(figures):
    low, value, high = sorted(figures)
    shown, below, above = (Decimal(text.replace(",", "")) for text in interval(value, low, high))
    assert below <= low <= high <= above
    assert below <= shown <= above


@given(st.lists(st.integers(2, 3), min_size=1, max_size=5).map(tuple))
def test_each_cell_has_its_own_place(shape):
    cells = prod(shape)
    assert len(set(places(cells, shape))) == len(set(places(cells, None))) == cells
    assert shape_of(board_text("." * cells, shape)) == shape


def test_layers_stand_side_by_side():
    assert board_lines("XO./...//..O/X..") == ["  X O .   . . O", "  . . .   X . ."]


def test_a_board_is_drawn_mark_for_mark():
    svg = board_svg("X.O..X", (2, 3))
    assert (len(shapes_in(svg, "rect")), len(shapes_in(svg, "path"))) == (6, 2)
    assert [(ring.get("cx"), ring.get("cy")) for ring in shapes_in(svg, "circle")] == [("100", "20")]
    assert [text.text for text in shapes_in(svg, "text")] == ["1", "3", "4"]


def test_a_canonical_shows_its_orbit_and_keeps_its_fields():
    canonical = TIC_TAC_TOE.canonicalize("X../.../...")
    crosses = shapes_in(pickle.loads(pickle.dumps(canonical))._repr_svg_(), "path")
    assert len(crosses) == 4
    assert list(dataclasses.asdict(canonical)) == ["board", "multiplicity", "permutation"]
    by_hand = api.Canonical(**dataclasses.asdict(canonical))
    assert by_hand == canonical
    assert "orbit of 4, 1 shown" in by_hand._repr_svg_()


def test_results_show_as_tables():
    sympy = pytest.importorskip("sympy")
    estimate = api.estimate_random_play_odds(TIC_TAC_TOE, samples=100, seed=5)
    for result, text in [
        (api.count_games(TIC_TAC_TOE), ">255,168<"),
        (api.count_games(TIC_TAC_TOE).by_ply[5], ">1,440<"),
        (api.random_play_odds(TIC_TAC_TOE), ">737/1260<"),
        (api.count_fills(TIC_TAC_TOE), ">198<"),
        (api.fill_odds(Game.grid((1, 2), 2), sympy.Symbol("<p>")), ">&lt;p&gt;**2<"),
        (api.solve(TIC_TAC_TOE), ">Draw<"),
        (next(api.iter_positions(TIC_TAC_TOE)), "<svg"),
        (estimate, "seed 5"),
        (estimate.x_wins, "95% intervals"),
    ]:
        assert text in result._repr_html_()


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.counted = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "3/1,000" in text:
            self.counted.set()
        return super().write(text)


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    return Terminal()


def test_the_bar_shows_the_stage_as_text_and_is_erased(terminal, monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    with progress.progress_bar() as tell:
        tell("ply [x]", 3, 1000)
        assert terminal.counted.wait(60)
    assert "ply [x]" in terminal.getvalue()
    assert terminal.getvalue().endswith("\x1b[2K")


def test_a_short_job_shows_no_bar(terminal, monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 600)
    assert api.count_games(TIC_TAC_TOE, engine=api.Engine(progress=True)).total == 255_168
    assert terminal.getvalue() == ""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text.append(data)


@pytest.fixture
def charts():
    pytest.importorskip("matplotlib")
    from symcount._views import charts

    return charts


@pytest.mark.usefixtures("charts")
def test_the_report_is_whole_and_self_contained(tmp_path):
    game = tmp_path / "<script>é&.json"
    game.write_text(json.dumps({"shape": [3, 3]}))
    output("report", game, "-o", tmp_path / "report.html")
    page = Page((tmp_path / "report.html").read_text("ascii"))
    assert {"255,168", "5,478", "765", "737/1260", "198", "Draw"} <= set(page.text)
    assert [page.text.count(chance) for chance in ("60.7%", "53.6%", "69.3%")] == [4, 4, 1]
    assert "script" not in page.tags
    assert any("<script>é&.json" in text for text in page.text)
    assert len(page.links) == 4
    for link in page.links:
        assert shapes_in(base64.b64decode(link.removeprefix("data:image/svg+xml;base64,")), "g")
    assert "Out of reach" not in "".join(page.text)


@pytest.mark.usefixtures("charts")
def test_the_report_says_what_is_out_of_reach(monkeypatch):
    status, html, err = symcount("report connect-four --method memo")
    assert status == 0
    assert len(re.findall("Out of reach", html)) == 10
    assert "games, odds" in err
    monkeypatch.setattr(findings, "_SECONDS", 1e-9)
    assert "has no time limit" in output("report")


@pytest.mark.usefixtures("charts")
def test_the_report_of_a_finished_game():
    assert "the game is over" in output("report --board XOX/XOO/OXX")


def test_charts_take_counts_too_large_for_a_float(charts):
    row = api.Tally(x_wins=10**400, o_wins=0, draws=0, unfinished=1, total=10**400 + 1)
    assert "10^{400}" in charts.by_ply_chart({0: row, 1: row}, "games")
    curves = charts.fill_curves(api.count_fills(TIC_TAC_TOE).by_marks)
    assert [curves["x_only"][step] for step in (0, 50, 100)] == [0, 198 / 512, 1]
