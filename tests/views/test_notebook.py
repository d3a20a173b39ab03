"""What a notebook shows, in a real kernel."""

import os
import re
import sys
from pathlib import Path

import pytest
from jupyter_client.manager import start_new_kernel

import symcount


@pytest.fixture(scope="module")
def run_cell():
    """Runs code, and gives each thing that was displayed as a dict from its media type."""
    environment = os.environ | {"PYTHONPATH": str(Path(symcount.__file__).parents[1])}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    manager, client = start_new_kernel(env=environment)

    def run(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=120)
        assert reply["content"]["status"] == "ok", reply["content"]
        return [message["content"]["data"] for message in messages if "data" in message["content"]]

    run("from symcount import *; import time, numpy; game = Game.grid((3, 3))")
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def rows_of(shown):
    (display,) = shown
    return [re.findall(r">([^<>]*)</t[dh]>", row) for row in re.findall("<tr>.*?</tr>", display["text/html"])]


def test_results_are_tables(run_cell):
    moves = rows_of(run_cell("compare_moves(game)"))
    assert moves[3] == ["4", "Draw", "8", "69.29%", "19.29%", "11.43%", "25,872"]
    assert rows_of(run_cell("compare_moves(game)[2]")) == [moves[0], moves[3]]
    review = rows_of(run_cell("review(game, [4, 1])"))
    assert [row[:4] for row in review[1:]] == [["X", "4", "Draw", "Draw"], ["O", "1", "Draw", "X"]]
    evaluation = rows_of(run_cell("evaluate_policy(game, numpy.ones_like, side='X')"))
    assert evaluation[1] == ["random", "58.49%", "28.81%", "12.70%", "7.63"]


def test_pictures_are_shown(run_cell):
    for code in "game.canonicalize('XO./.../...')", "gallery(game, [game.play(4)])":
        (display,) = run_cell(code)
        assert display["image/svg+xml"].startswith("<svg")


def test_a_long_job_shows_a_bar_and_then_clears_it(run_cell):
    shown = run_cell(
        "def slow(position):\n"
        "    time.sleep(0.1)\n"
        "    return position.moves\n"
        "odds = play_odds(game.play(0, 1, 2, 4), x=slow, engine=Engine(progress=True))"
    )
    assert any(re.match('<progress value=".*asking X for moves', each["text/html"]) for each in shown)
    assert shown[-1]["text/html"] == ""
