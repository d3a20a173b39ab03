"""`symcount graph`."""

import pytest
from command_line import csv_rows, document, output, symcount

from proofs.support import reference
from symcount._cli.models import EXAMPLES, model_named

NIM = """
from symcount import Model
from heap import SIZE

def moves(board):
    print("asked")
    return [board.put(1, board[1] + taken) for taken in (1, 2) if board[1] + taken <= SIZE]

model = Model(".", moves, stuck=lambda board: 1 if board.turn else -1, counters=[SIZE + 1])
"""


@pytest.fixture
def nim(tmp_path):
    (tmp_path / "heap.py").write_text("SIZE = 10")
    (tmp_path / "nim.py").write_text(NIM, encoding="utf-8-sig", newline="\r\n")
    return tmp_path / "nim.py"


def test_a_file_as_json(nim):
    """The games are the ways to write 10 as a sum of ones and twos, a Fibonacci number."""
    found = document("graph", nim)
    assert (found["games"]["total"], found["odds"]["total"], found["value"]) == ("89", "1", 1)
    assert [(move["boards"][0]["counters"], move["value"]) for move in found["moves"]] == [
        ([1], 1),
        ([2], -1),
    ]


def test_csv_by_ply(nim):
    rows = csv_rows("graph --by-ply --max-ply 3", nim)
    assert [row["figure"] for row in rows if row["count"] == "games"] == ["1", "2", "4", "8"]


def test_an_example_with_cycles():
    figures = reference.models()["three men's morris"]
    text = output("graph three-mens-morris")
    assert f"{figures['positions']:,}" in text
    assert f"Value: 1, with {figures['plies']} moves left." in text
    assert "games and odds need --max-ply" in text
    assert "Games by ply" in output("graph three-mens-morris --max-ply 4 --by-ply")


@pytest.mark.parametrize("name", EXAMPLES.split(", "))
def test_each_example_runs_by_its_name(name):
    assert document("graph --max-ply 1", name)["start"] == model_named(name).start


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1", "must define `model`"),
        ("\n1 / 0", "failed at line 2: ZeroDivisionError"),
        ("def moves(:", "SyntaxError"),
        ("import sys; sys.exit()", "SystemExit"),
        ("from symcount import Model\nmodel = Model('.', lambda board: [board[3]])", "The board is:"),
    ],
)
def test_a_file_that_fails(source, cause, tmp_path):
    (tmp_path / "game.py").write_text(source)
    status, out, err = symcount("graph", tmp_path / "game.py")
    assert (status, out) == (2, "")
    assert cause in err


def test_what_is_refused():
    assert "neither a Python file nor an example" in symcount("graph no-such.py").err
    status, _, err = symcount("graph teeko --time-limit 0.05")
    assert status == 3
    assert "--time-limit" in err


@pytest.mark.parametrize(
    ("boards", "note"), [("[]", "over at the start"), ("[board]", "no first move changes")]
)
def test_a_game_in_which_nothing_happens_gets_a_note(boards, note, tmp_path):
    source = f"from symcount import Model\nmodel = Model('.', lambda board: {boards}, stuck=lambda board: 0)"
    (tmp_path / "game.py").write_text(source)
    assert note in symcount("graph", tmp_path / "game.py").err
    assert symcount("graph hex --max-ply 1").err == ""


def test_another_command_points_a_model_to_graph(nim):
    for name in (nim, "hex"):
        status, _, err = symcount("games", name)
        assert status == 2
        assert "`symcount graph`" in err
