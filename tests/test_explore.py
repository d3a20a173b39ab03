"""`symcount explore`: its server, and its page in a real browser.

Without Chromium on the PATH the page's tests are skipped, unless SYMCOUNT_NEEDS_BROWSER is set.
"""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import product
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil
import pytest
from command_line import symcount
from oracle_cases import grid

from symcount import Engine, Game, SolvedTable
from symcount._explorer import answers

BOOK = Path(__file__).parent / "fixtures" / "book-v3.table"
ORACLE = grid((3, 3), 3).oracle
TRIANGLE = {"cells": 3, "lines": [[0, 1], [1, 2]], "points": [[0, 4], [2, 0], [4, 4]]}


@contextmanager
def serving():
    command = [sys.executable, "-m", "symcount", "explore", "--no-browser", "--threads", "1", "--table", BOOK]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.address = process.stdout.readline().strip()
            yield process
        finally:
            process.terminate()
        assert "Traceback" not in (complaints := process.stderr.read()), complaints


@pytest.fixture(scope="module")
def server():
    with serving() as process:
        yield process


def connect(server):
    return closing(HTTPConnection(urlsplit(server.address).netloc, timeout=60))


def request(server, path, body=None, **headers):
    with connect(server) as connection:
        text = body if isinstance(body, str | bytes | None) else json.dumps(body)
        connection.request("GET" if body is None else "POST", path, text, headers)
        response = connection.getresponse()
        return response.status, list(map(json.loads, response.read().splitlines()))


def lines_of(question, game, moves=(), **options):
    allowance = answers.Allowance(Engine(**{"time_limit": 60} | options))
    return list(answers.answer(question, {"game": game, "moves": moves}, allowance))


def test_it_listens_on_the_loopback_alone(server):
    process = psutil.Process(server.pid)
    connections = process.net_connections() if psutil.version_info >= (6,) else process.connections()
    listening = [each.laddr for each in connections if each.status == "LISTEN"]
    assert [f"http://{ip}:{port}/" for ip, port in listening] == [server.address]
    assert server.address.startswith("http://127.0.0.1:")


def test_the_figures_agree_with_the_oracle(server):
    def ask(question):
        status, lines = request(server, f"/api/{question}", {"game": "tic-tac-toe", "moves": "a3"})
        assert status == 200
        return lines

    (position,) = ask("position")
    assert position["classes"] == [["1", "3"], ["2", "6"], ["4"], ["5", "7"], ["8"]]
    assert (position["canonical"], position["multiplicity"]) == (".../.../..X", 4)
    assert position["orbit"] == ["........X", "......X..", "..X......", "X........"]
    children = [ORACLE.children("X........")[int(move)] for move, *_ in position["classes"]]
    values = {line["class"]: (line["value"], line["plies"]) for line in ask("values")}
    assert values == dict(enumerate(map(ORACLE.solution, children)))
    for line, child in zip(ask("counts"), map(ORACLE.at, children), strict=True):
        assert line["games"] == {name: str(child.count_games()[name]) for name in line["games"]}
        assert line["odds"] == {name: float(child.random_play_odds()[name]) for name in line["odds"]}
    assert ask("best") == ask("line")[:1] == [{"best": ["4"]}]


def test_values_come_before_distances_when_the_search_is_slow(monkeypatch):
    monkeypatch.setattr(answers, "_QUICK_SECONDS", 1e-9)
    lines = lines_of("values", "tic-tac-toe", [0])
    assert ["plies" in line for line in lines] == [False] * 5 + [True] * 5
    assert [line["value"] for line in lines] == ["Draw", "X", "X", "X", "X"] * 2
    assert lines_of("best", "tic-tac-toe", [0]) == [{"best": ["4"]}]


def test_the_book_serves_its_own_game_alone():
    book = SolvedTable.load(BOOK)
    assert lines_of("values", "notakto", table=book) == lines_of("values", "notakto")
    assert "for other rules" in symcount("explore 4x4 --table", BOOK).err


def test_what_is_out_of_reach_says_so():
    assert "out_of_reach" in lines_of("counts", "gomoku")[-1]
    assert lines_of("values", "tic-tac-toe", time_limit=1e-9) == [{"out_of_reach": "over 1e-09 s"}]


def test_the_first_page_has_the_commands_game_and_moves():
    assert answers.first_page(Game.named("wild"), ["Ob2"], Engine(), [])["moves"] == ["O4"]
    assert (
        answers.first_page(Game.grid((6, 7), 4, gravity=True), [], Engine(), ["connect-four"])["game"]
        == "connect-four"
    )


@pytest.mark.parametrize(
    ("path", "body", "headers", "status", "cause"),
    [
        ("/", None, {"Host": "elsewhere.example"}, 403, "only its own page"),
        ("/", None, {"Host": "127.0.0.1.example"}, 403, "only its own page"),
        ("/", None, {"Host": "127.0.0.1:1"}, 403, "only its own page"),
        ("/", None, {"Host": "localhost"}, 403, "only its own page"),
        ("/api/values", {"game": "wild"}, {"Origin": "http://elsewhere.example"}, 403, "only its own page"),
        ("/api/values", {"game": "wild"}, {"Origin": "http://127.0.0.1:1"}, 403, "only its own page"),
        ("/api/values", {"game": "wild"}, {"Origin": "null"}, 403, "only its own page"),
        ("/answers.py", None, {}, 404, "Not Found"),
        ("/api/position", {"game": str(BOOK.with_name("grid-v1.json"))}, {}, 400, "no game is named"),
        ("/api/position", " " * (2 << 20), {}, 413, "size"),
        ("/api/position", "[" * 100_000, {}, 400, "must be JSON"),
        ("/api/position", "9" * 100_000, {}, 400, "must be JSON"),
        ("/api/position", b'{"game": "\xff"}', {}, 400, "must be JSON"),
        ("/api/position", {"game": "wild"}, {"Content-Encoding": "gzip"}, 400, "Content-Encoding"),
        ("/api/position", {"game": "wild"}, {"Content-Encoding": "deflate"}, 400, "Content-Encoding"),
        ("/api/position", {"game": "wild"}, {"Content-Encoding": "compress"}, 400, "Content-Encoding"),
        ("/api/position", {"game": "wild", "move": [4]}, {}, 400, 'unknown key "move"'),
        ("/api/position", '{"game": "wild", "moves": [4], "moves": []}', {}, 400, '"moves" twice'),
        ("/api/position", '{"game": {"shape": [3, 3], "k": 2, "k": 3}}', {}, 400, '"k" twice'),
        ("/api/position?moves=4", {"game": "wild"}, {}, 400, "in its address"),
        ("/api/position", [], {}, 400, 'needs a "game"'),
        ("/api/position", {"game": {"shape": [99, 99]}}, {}, 400, "too many cells"),
        ("/api/position", {"game": {"shape": [32, 32], "wrap": True}}, {}, 400, "for the page"),
        ("/api/review", {"game": "tic-tac-toe", "moves": [4, 4]}, {}, 400, "already taken"),
        ("/api/values", {"game": "tic-tac-toe", "moves": [{}]}, {}, 400, "whole number"),
        ("/api/values", {"game": "tic-tac-toe", "moves": 4}, {}, 400, "list or text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_a_message(server, path, body, headers, status, cause):
    found, (line,) = request(server, path, body, **headers)
    assert (found, cause in line["error"]) == (status, True)


def test_localhost_and_a_compressed_body_are_taken(server):
    body = gzip.compress(b'{"game": "tic-tac-toe", "moves": [4]}')
    headers = {"Host": f"localhost:{urlsplit(server.address).port}", "Content-Encoding": "gzip"}
    status, (line,) = request(server, "/api/position", body, **headers)
    assert (status, line["board"]) == (200, "....X....")


def test_a_client_may_leave_at_any_point_of_its_request():
    """A browser does when its page moves on. `serving` fails if the server prints a traceback."""
    body = b'{"game": "wild"}'
    with serving() as server:
        for sent, stays in product([0, 5, len(body)], [False, True] * 5):
            with connect(server) as connection:
                connection.request("POST", "/api/position", body[:sent], {"Content-Length": len(body)})
                if stays:  # until the server has begun to read it
                    request(server, "/api/start")
        assert request(server, "/api/position", body)[0] == 200


def test_a_search_stops_when_its_client_leaves(server):
    """No search of this game ends within the server's minute."""

    def becomes(is_busy):
        process, deadline = psutil.Process(server.pid), time.monotonic() + 40
        while (process.cpu_percent(0.2) > 0) != is_busy and time.monotonic() < deadline:
            pass
        return time.monotonic() < deadline

    with connect(server) as connection:
        connection.request(
            "POST", "/api/values", json.dumps({"game": {"shape": [6, 9], "k": 4, "gravity": True}})
        )
        assert becomes(is_busy=True)
        assert request(server, "/api/position", {"game": "wild"})[0] == 200
    assert becomes(is_busy=False)


def test_a_port_that_is_taken_gets_a_message(server):
    status, _, err = symcount("explore --no-browser --port", urlsplit(server.address).port)
    assert (status, "try another --port" in err) == (2, True)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("SYMCOUNT_NEEDS_BROWSER") else pytest.skip)("no Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, server):
    """At a phone's width. No script may fail, and nothing may come from elsewhere."""
    page, faults = browser.new_page(viewport={"width": 360, "height": 700}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(server.address) or faults.append(sent.url))

    def visit(**address):
        page.goto(f"{server.address}#{urlencode(address)}")
        page.wait_for_selector("#board g")
        return page

    yield visit
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.close()
    assert faults == []


def shows(page, selector, text):
    from playwright.sync_api import expect

    expect(page.locator(selector)).to_have_text(text, timeout=30_000)


def test_a_click_shows_the_figures_and_survives_a_reload(visit):
    page, after = visit(), ORACLE.at("X...O....")
    games, odds = after.count_games()["total"], after.random_play_odds()
    shares = " · ".join(str(round(100 * odds[name])) for name in ("x_wins", "draws", "o_wins"))
    page.get_by_role("button", name="a3, class A: draw in 9").click()
    for _ in range(2):
        shows(page, "#status", "ply 1, O to move")
        shows(page, "#classes tr:nth-child(3) td", ["C", "b2", "= draw in 8", f"{games:,}", f"{shares}%"])
        shows(page, '[data-cell="3"] text', ["A", "a2", "▼ loss", "in 6"])
        shows(page, "#orbit-title", "Multiplicity 4")
        page.reload()
    page.hover('[data-cell="1"]')
    assert page.locator("#board .twin").count() == 2


def test_the_keyboard_moves_and_follows_the_best_line(visit):
    page = visit()
    for key in "ArrowDown", "ArrowDown", "ArrowRight", "Enter":
        page.keyboard.press(key)
    shows(page, "#played button", ["Start", "b2"])
    page.keyboard.press("b")
    shows(page, "#played button", [re.compile(".")] * 10)
    for key, status in ("]", "ply 2, X"), ("[", "ply 1, O"), ("[", "ply 0, X"):
        page.keyboard.press(key)
        shows(page, "#status", f"{status} to move")
    page.locator("#played button").last.click()
    shows(page, "#status", "ply 9, a draw")


def test_a_pasted_game_is_reviewed_and_bad_text_stays_text(visit):
    page = visit()
    page.fill("#pasted", "1. a3 c1 2. c3")
    page.press("#pasted", "Enter")
    shows(page, "#mistakes li", ["Move 2: O's c1 turned a draw into a win for X. Better was b2."])
    page.fill("#pasted", "<i>b2")
    page.press("#pasted", "Enter")
    shows(page, "#error", re.compile("not '<i>b2'"))
    shows(page, "#played button", ["Start", "a3 ✓", "c1?", "c3 ✓"])
    shows(visit(game="<b>go</b>"), "#error", re.compile("no game is named '<b>go</b>'"))


def test_the_engine_replies(visit):
    page = visit()
    page.select_option("#engine", "O")
    page.wait_for_url(re.compile("engine=O"))
    page.click('[data-cell="0"]')
    shows(page, "#played button", ["Start", "a3", "b2"])
    page.select_option("#slips", "1")
    page.wait_for_url(re.compile("slips=1"))
    page.click('[data-cell="1"]')
    shows(page, "#status", "ply 4, X to move")


def test_games_and_variants_are_picked_on_the_page(visit):
    page = visit()
    page.select_option("#named", "wild")
    page.select_option("#mark", "O")
    page.click('[data-cell="4"]')
    shows(page, "#played button", ["Start", "Ob2"])
    page.click("summary")
    page.select_option("[name=pieces]", "own")
    page.check("[name=gravity]")
    page.fill("[name=blocked]", "b1")
    page.click("text=Use these rules")
    shows(page, "#rules", "3 rows x 3 columns, 3 in a row, 1 blocked cell, gravity")
    page.locator("#board g").nth(1).click()  # the mark falls from the top of the column
    shows(page, "#canonical", re.compile(r"\.\.\./\.X\./\.#\.$"))
    page.keyboard.press("3")
    shows(page, "#played button", ["Start", "2", "3"])
    page.go_back()
    shows(page, "#played button", ["Start", "Ob2"])
    page.go_forward()
    shows(page, "#played button", ["Start", "2", "3"])


@pytest.mark.parametrize(
    ("game", "columns", "rows"), [(TRIANGLE, 3, 2), ({"shape": [2, 2, 2]}, 4, 2)], ids=["points", "cube"]
)
def test_cells_stand_at_their_points_or_in_layers(visit, game, columns, rows):
    boxes = [cell.bounding_box() for cell in visit(game=json.dumps(game)).locator("#board rect").all()]
    assert [len({round(box[axis]) for box in boxes}) for axis in "xy"] == [columns, rows]
