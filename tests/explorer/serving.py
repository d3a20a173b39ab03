"""Puts questions to the explorer: over HTTP to a real server, or directly within the test's own process."""

import json
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from symcount import Engine
from symcount._cli.explore import new_explorer
from symcount._explorer.allowance import Allowance

BOOK = Path(__file__).parents[1] / "fixtures" / "book-v3.table"


@contextmanager
def serving(*words):
    """It fails if the server prints a traceback."""
    command = [sys.executable, "-m", "symcount", "explore", "--no-browser", "--threads", "1", *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.address = process.stdout.readline().strip()
            yield process
        finally:
            process.terminate()
        assert "Traceback" not in (complaints := process.stderr.read()), complaints


@pytest.fixture(scope="session")
def server():
    with serving("--table", BOOK) as process:
        yield process


def connect(server):
    return closing(HTTPConnection(urlsplit(server.address).netloc, timeout=60))


def request(server, path, body=None, **headers):
    with connect(server) as connection:
        text = body if isinstance(body, str | bytes | None) else json.dumps(body)
        connection.request("GET" if body is None else "POST", path, text, headers)
        response = connection.getresponse()
        return response.status, list(map(json.loads, response.read().splitlines()))


def lines_of(question, game, moves=(), explorer=None, **options):
    """Unless an explorer is given, it asks a new one, which knows nothing yet."""
    explorer = explorer or new_explorer(Engine(**options))
    return list(explorer.answer(question, {"game": game, "moves": moves}, Allowance(explorer.engine)))
