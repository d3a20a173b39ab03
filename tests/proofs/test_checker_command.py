"""The checker as people run it: alone, with no symcount to import."""

import ast
import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from command_line import output, symcount
from proof_files import packed, saved

from proofs import check_proof
from symcount import Game, Proof, prove

CHECKER = Path(check_proof.__file__)
ROOT = CHECKER.parents[1]


def run_checker(*arguments):
    return subprocess.run([sys.executable, "-I", "-S", CHECKER, *arguments], capture_output=True, text=True)


def test_the_two_commands(tmp_path):
    path = tmp_path / "a.proof"
    assert "value  Draw" in output(f"prove 3x3 -o {path}")
    run = run_checker(path)
    assert (run.returncode, run.stderr) == (0, "")
    assert f"```text\n{run.stdout}```" in (ROOT / "docs" / "proofs.md").read_text(encoding="utf-8")
    assert Proof.load(path).game == Game.named("tic-tac-toe")
    whole = path.read_bytes()
    assert symcount(f"prove gomoku --time-limit 0.01 -o {path}")[0] == 3
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [whole]
    path.write_bytes(whole[:-20])
    for given, cause in (path, "cut short"), (tmp_path / "missing", "cannot read"), (CHECKER, "no proof"):
        run = run_checker(given)
        assert (run.returncode, run.stdout) == (1, "")
        assert cause in run.stderr


def test_a_proof_may_be_as_deep_as_a_game_has_cells(tmp_path):
    """In a single column, each move is forced, and the marks alternate."""
    game = json.loads(Game.grid((1024, 1), 2, gravity=True).to_json())
    header = {"format": "symcount proof", "version": 1, "game": game, "value": "Draw", "symmetries": []}
    header |= {"nodes": 1024, "strategies": {"X": [[1023], 1022], "O": [[], 1023]}}
    nodes = [["replies", [[0]]], ["replies", [[1, 0]]]]
    nodes += [["replies", [[cell, cell - 1], cell - 2]] for cell in range(2, 1024)]
    (path := tmp_path / "deep.proof").write_bytes(packed(header, nodes))
    assert run_checker(path).stdout.endswith("value: Draw\n")


def test_the_help_says_where_the_source_is():
    run = run_checker("--help")
    assert run.returncode == 0
    assert "FILE" in run.stdout
    assert str(CHECKER.resolve()) in run.stdout


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (
            Game.grid((2, 3), 2, exact=True, diagonals=False),
            "exactly 2 in a row on a grid of 2x3 cells, without",
        ),
        (Game.grid((2, 3), 2, gravity=True, wrap=True), "with gravity, wrapping around its sides"),
        (Game.grid((2, 3), pattern="XX/X."), "the pattern XX/X., in any rotation or reflection,"),
        (Game.grid((2, 3), 3, blocked=[0, 2]), "blocked cells: 0 2\nlines: 1\n"),
        (Game.grid((1, 4), 3, losing=2), "losing lines: 3 (each 2 in a row)"),
        (
            Game.grid((1, 4), 3, losing=2, misere=True),
            "line loses, whoever completes only a losing line wins",
        ),
        (Game.grid((2, 2), maker="O"), "O wins once there is a line of O's, and loses on a full board"),
        (
            Game.grid((2, 2), turns="X(OOXX)", pieces="same"),
            "X, and then O, O, X, X, over and over; each move",
        ),
        (Game.grid((2, 2)).at("O./..", turn="X"), "start: O./.., with X to move"),
        (Game.grid((2, 2)).play(0, 1, 2), "start: XO/X., where the game is over"),
        (Game(4, [[0, 1], [1, 3]]), "cells numbered 0 to 3\nlines: 2\nthe lines are: 0 1; 1 3\n"),
        (Game(4, [[0, 1]], columns=[[3, 1]]), "columns, which fill from their first cell: 3 1\n"),
    ],
)
def test_each_rule_is_put_into_words(game, words):
    assert words in check_proof.check(saved(prove(game)))


def test_the_checker_imports_only_the_standard_library():
    source = ast.parse(CHECKER.read_text(encoding="utf-8"))
    imports = [node for node in ast.walk(source) if isinstance(node, ast.Import | ast.ImportFrom)]
    names = {getattr(node, "module", node.names[0].name).partition(".")[0] for node in imports}
    assert names <= sys.stdlib_module_names


def test_the_installed_command_is_this_file():
    """.ci/run tries it from a wheel."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    module, function = settings["project"]["scripts"]["symcount-check-proof"].split(":")
    copies = settings["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    assert copies[CHECKER.relative_to(ROOT).as_posix()] == f"{module}.py"
    assert getattr(check_proof, function) is check_proof.main


WITHOUT_LZMA = """
import runpy, sys
sys.modules["_lzma"] = None
sys.modules.pop("lzma", None)
from symcount import *
game = Game.grid((3, 3))
proof = prove(game, engine=Engine("search"))
print(game_value(game, engine=Engine("search")), proof.value)
for use in proof.save, Proof.load:
    try:
        use(sys.argv[1])
    except CheckpointError as error:
        print(error)
runpy.run_path(sys.argv.pop(), run_name="__main__")
"""


def test_without_lzma_only_the_files_of_proofs_are_lost(tmp_path):
    (path := tmp_path / "a.proof").write_bytes(b"as it was")
    run = subprocess.run([sys.executable, "-c", WITHOUT_LZMA, path, CHECKER], capture_output=True, text=True)
    values, *errors = (run.stdout + run.stderr).splitlines()
    assert values == "Draw Draw"
    assert ["built without" in error for error in errors] == [True] * 3
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"as it was"]
