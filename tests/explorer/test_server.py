"""The server of `symcount explore`: who may ask, what it refuses, and how it stops."""

import gzip
import json
import time
from itertools import product
from urllib.parse import urlsplit

import psutil
import pytest

from explorer.serving import BOOK, connect, request, serving


def test_it_listens_on_the_loopback_alone(server):
    process = psutil.Process(server.pid)
    connections = process.net_connections() if psutil.version_info >= (6,) else process.connections()
    listening = [each.laddr for each in connections if each.status == "LISTEN"]
    assert [f"http://{ip}:{port}/" for ip, port in listening] == [server.address]
    assert server.address.startswith("http://127.0.0.1:")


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
        ("/server.py", None, {}, 404, "Not Found"),
        ("/api/position", {"game": f"3x3 --board-file {BOOK}"}, {}, 400, "unrecognized"),
        ("/api/position", {"game": "3x3 --help"}, {}, 400, "unrecognized"),
        ("/api/position", {"game": "3x3 --blocked 'b2"}, {}, 400, "No closing quotation"),
        ("/api/position", {"game": ""}, {}, 400, "is no game"),
        ("/api/position", {"game": "3" * 100_000}, {}, 400, "at most 20,000 characters"),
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
    with serving("--port", str(urlsplit(server.address).port)) as second:
        assert (second.wait(), "try another --port" in second.stderr.read()) == (2, True)
