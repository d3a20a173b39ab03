"""The proof scripts pass, and their harness lets nothing pass that was not shown."""

import ast
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from proofs.independent import checksum, oracle, rules
from proofs.support import reference
from proofs.support.harness import Proof, equal, holds

PROOFS = Path(__file__).resolve().parents[2] / "proofs"
SCRIPTS = sorted(set(PROOFS.glob("check_*.py")) - {PROOFS / "check_proof.py"})  # that one takes a file


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_script_passes_from_any_folder(script, tmp_path):
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "\nok " in run.stdout


def test_every_script_is_in_the_docs():
    page = (PROOFS.parent / "docs" / "checks.md").read_text(encoding="utf-8")
    assert len(SCRIPTS) >= 6
    assert [script.name for script in SCRIPTS if script.name not in page] == []


def test_the_independent_code_imports_nothing_from_symcount():
    imported = set()
    for module in (PROOFS / "independent").glob("*.py"):
        for node in ast.walk(ast.parse(module.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    assert imported - sys.stdlib_module_names == {"numba", "numpy", "sympy"}


def test_every_reference_figure_says_where_it_is_from():
    for entry in reference.published().values():
        assert all(entry[field] for field in ("definition", "credit", "source", "figures"))
    for entry in reference.computed():
        assert all(entry[field] for field in ("game", "methods", "figures"))


@pytest.mark.parametrize("name", [f"b{number}.txt" for number in range(317573, 317577)])
def test_a_b_file_is_ascii_with_line_feeds(name):
    assert re.fullmatch(rb"#[ -~]*\n(\d+ \d+\n)+", (PROOFS / "data" / name).read_bytes())


def true(full):
    yield equal("a sum", 2 + 2, 4)


def false(full):
    yield equal("a sum", 2 + 2, 5)


def false_statement(full):
    yield holds("1 > 2", 1 > 2)


def broken(full):
    yield from true(full)
    raise ImportError("no such library")


def empty(full):
    yield from ()


def exit_status(proof, monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["check_example.py", *arguments])
    with pytest.raises(SystemExit) as stopped:
        proof.main()
    return stopped.value.code


@pytest.mark.parametrize(
    ("evidence", "complaint"),
    [
        (false, "a sum: found 4, expected 5"),
        (false_statement, "not true: 1 > 2"),
        (broken, "no such library"),
        (empty, "nothing was checked"),
    ],
)
def test_a_claim_that_is_not_shown_fails_the_script(evidence, complaint, monkeypatch, capsys):
    proof = Proof("An example")
    proof.claim("The first")(evidence)
    proof.claim("The second")(true)
    assert exit_status(proof, monkeypatch) == 1
    output = capsys.readouterr().out
    assert complaint in output
    assert "1 of 2 claims hold" in output


def test_a_recorded_claim_is_never_ok_and_can_fail(monkeypatch, capsys):
    proof = Proof("An example")
    proof.claim("The first", recorded=True)(true)
    proof.claim("The second", recorded=True)(false)
    assert exit_status(proof, monkeypatch) == 1
    assert re.findall(r"(\w+)  The", capsys.readouterr().out) == ["recorded", "FAIL"]


@pytest.mark.parametrize("name", ["connect_four", "qubic_and_5x5", "results"])
def test_a_claim_is_recorded_just_if_it_runs_no_count(name, monkeypatch):
    class Counted(BaseException):
        pass

    def watch(frame, event, _):
        if event == "call" and frame.f_globals.get("__name__", "").startswith(("symcount", "independent")):
            raise Counted

    def counts(claim):
        sys.setprofile(watch)
        try:
            list(claim.evidence(False))
        except Counted:
            return True
        finally:
            sys.setprofile(None)
        return False

    monkeypatch.syspath_prepend(PROOFS)
    claims = runpy.run_path(str(PROOFS / f"check_{name}.py"))["proof"].claims
    assert [each.statement for each in claims if not each.full_only and each.recorded == counts(each)] == []


def test_long_claims_run_only_with_full(monkeypatch):
    proof = Proof("An example")
    proof.claim("Short")(true)
    proof.claim("Long", full_only=True)(false)
    assert exit_status(proof, monkeypatch) == 0
    assert exit_status(proof, monkeypatch, "--full") == 1
    assert exit_status(proof, monkeypatch, "--full", "Short") == 0
    assert exit_status(proof, monkeypatch, "--full", "Long") == 1
    assert exit_status(proof, monkeypatch, "--full", "Neither") == 2


def test_the_recorder_picks_whole_commands(monkeypatch):
    monkeypatch.syspath_prepend(PROOFS)
    matching = runpy.run_path(str(PROOFS / "record_results.py"))["commands_matching"]
    assert matching(["games connect-four"]) == ["games connect-four"]
    assert matching(["fill 8x8 *"]) == [f"fill 8x8 -k {k}" for k in range(3, 9)]
    with pytest.raises(SystemExit, match='no command matches "qubic"'):
        matching(["games qubic", "qubic"])


def test_a_script_with_no_claim_fails(monkeypatch):
    assert exit_status(Proof("An example"), monkeypatch) == 1


@pytest.mark.parametrize(("shape", "k", "wrap"), [((3, 3), 3, False), ((2, 4), 2, False), ((3, 3), 3, True)])
def test_the_checksum_agrees_with_the_oracle_and_notices_one_board_more(shape, k, wrap):
    game = rules.grid(shape, k, wrap=wrap)
    rows = oracle.Oracle(game).count_positions()["by_ply"].values()
    line_free = [row["unfinished"] + row["draws"] for row in rows]
    expected = checksum.of_rules(game, 12_345)
    assert checksum.of_counts(line_free, 12_345) == expected
    for ply in range(len(line_free)):
        wrong = [boards + (at == ply) for at, boards in enumerate(line_free)]
        assert checksum.of_counts(wrong, 12_345) != expected
