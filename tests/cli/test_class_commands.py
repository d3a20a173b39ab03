"""The command line's listings, pictures, Burnside tables, groups and sequences."""

import json
import re
from pathlib import Path

import pytest
from command_line import csv_rows, document, output, result, symcount

from proofs.independent import rules
from proofs.independent.oracle import Oracle
from symcount import Game, __version__, gallery, iter_fills, iter_games

ROOT = Path(__file__).parents[2]
RULES = rules.grid((3, 3))


def as_json(value):
    return json.loads(json.dumps(value))


@pytest.fixture
def fifteen(tmp_path):
    lines = [(a, b, c) for c in range(9) for b in range(c) for a in range(b) if a + b + c + 3 == 15]
    (path := tmp_path / "fifteen.json").write_text(json.dumps({"cells": 9, "lines": lines}))
    return path


def test_fills_and_games_are_exported_as_the_oracle_lists_them():
    assert result("export --fills --up-to symmetry") == Oracle(RULES).iter_fills(up_to="symmetry")
    assert result("export --fills --board XX./.../...") == Oracle(RULES, "XX.......").iter_fills()
    late = Oracle(RULES, "XOXXOO...").iter_games()
    assert result("export --games --board XOX/XOO/...") == as_json(late)
    assert output("export --games --board XOX/XOO/... --format jsonl") == "".join(
        f"{json.dumps(g)}\n" for g in late
    )
    assert csv_rows("export --games --board XOX/XOO/...")[-1]["moves"] == "8 7"
    assert "\n8 7    XOX/XOO/.OX  O        1\n" in output("export --games --board XOX/XOO/... --format table")


@pytest.mark.parametrize(
    "board", ["XX./.../...", "1,1,0,0,0,0,0,0,0 --marks 0,1,2", "..X..X... --order columns"]
)
def test_a_fill_begins_from_any_marks(board):
    found = document(f"fill --board {board} --verify")
    assert found["given"] == "XX./.../..."
    assert int(found["result"]["x_only"]) == Oracle(RULES, "XX.......").count_fills()["x_only"]
    assert Game.from_json(json.dumps(found)) == Game.grid((3, 3))
    assert document(f"estimate fill --board {board} --samples 100")["given"] == "XX./.../..."


@pytest.mark.parametrize(
    ("what", "boards"), [("--fills", 102), ("--final", 138), ("--games --board XOX/XOO/...", 5)]
)
def test_a_picture_is_written(what, boards, tmp_path):
    output(f"export {what} --up-to symmetry -o", tmp_path / "classes.SVG")
    picture = (tmp_path / "classes.SVG").read_text()
    assert picture.count("<title>") == 1 + boards
    assert "a group of order" in picture


def test_explain_gives_the_terms_and_their_mean():
    found = document("fill --explain")
    assert (found["up_to"], found["group_order"], found["result"]["total"]) == ("symmetry", 8, "102")
    for term, row in zip(found["burnside"], csv_rows("fill --explain"), strict=True):
        expected = Oracle(RULES).fixed_fills(tuple(term["symmetry"]))["x_only"]
        assert int(term["fixed"]["x_only"]) == int(row["fixed_x_only"]) == expected


def test_explain_notices_a_wrong_term(monkeypatch):
    monkeypatch.setattr("symcount._arithmetic.burnside.fixed_in_class", lambda *_: 0)
    assert symcount("positions --explain --method memo")[:2] == (1, "")


@pytest.mark.parametrize(
    "command", ["positions", "values", "fill", "games", "perfect-games", "export --max-ply 1"]
)
def test_what_is_up_to_symmetry_states_the_group(command, fifteen):
    line = f"{command} --up-to symmetry"
    plain, whole = (
        symcount(line, fifteen, *more, one_stream=True).out for more in ([], ["--all-symmetries"])
    )
    assert re.search("order 1\n.*--all-symmetries", plain)
    assert "order 8\n" in whole
    assert "--all-symmetries" not in whole
    assert document(f"{line} --board X../.../...")["group_order"] == 2


def test_a_result_with_all_symmetries_serves_as_a_game_file(fifteen, tmp_path):
    (saved := tmp_path / "saved.json").write_text(output("games --all-symmetries --format json", fifteen))
    assert result("positions --up-to symmetry", saved)["total"] == "765"


def test_the_report_draws_what_has_few_classes():
    headings = re.findall("<h2>Classes of (.*?)</h2>", output("report --board X../.O./..."))
    assert headings == ["positions", "fills"]


def terms(line):
    return [int(term["term"]) for term in result(f"sequence {line}")]


def test_sequences_as_oeis_indexes_them():
    fills = [Oracle(rules.grid((3, 2 * n), 3)).count_fills() for n in (1, 2)]
    assert terms("fill 3x2N -k 3 --sizes 1..2 --field o_only+neither") == [
        f["o_only"] + f["neither"] for f in fills
    ]
    tallies = [Oracle(rules.grid((n, n + 1), n - 1)).count_positions(max_ply=4) for n in (2, 3)]
    finals = terms("positions NxN+1 -k N-1 --sizes 2..3 --max-ply 4 --field final")
    assert finals == [tally["total"] - tally["unfinished"] for tally in tallies]
    assert terms("games 2x2 -k N --sizes 1..3") == [4, 24, 24]
    assert terms("perfect-games --sizes 3") == [Oracle(RULES).count_perfect_games()["total"]]


def test_a_sequence_states_each_group():
    line = "sequence fill --up-to symmetry --all-symmetries --sizes 3..4"
    assert [row["group_order"] for row in csv_rows(line)] == ["8", "32"]
    assert "# From N = 4, the symmetry group has order 32\n4 " in output(f"{line} --format bfile")


def test_a_triangle_is_numbered_from_its_first_row():
    line = "sequence games 1xN -k N-1 --by-ply --format bfile --sizes"
    assert output(f"{line} 2..3").splitlines()[-4:] == output(f"{line} 3").splitlines()[-4:]
    assert "\n1 1\n" in output(f"{line} 2..3")


@pytest.mark.parametrize(
    ("blocked", "sizes", "first"), [(0, "2", 2), (0, "3", 6), (5, "3", 1), ("c3", "3", 1)]
)
def test_a_triangle_has_no_terms_for_blocked_cells(blocked, sizes, first):
    """With cell 0 blocked, 1x1 has one ply and 2x2 has four. Neither of them has a cell 5, or a cell c3."""
    lines = output(f"sequence games --blocked {blocked} --by-ply --format bfile --sizes {sizes}").splitlines()
    assert next(line for line in lines if not line.startswith("#")) == f"{first} 1"


@pytest.mark.parametrize("line", ["games", "export", "export --fills", "formula", "sequence games --sizes 1"])
def test_json_carries_the_version(line):
    assert document(line)["symcount"] == __version__


def test_b_files_and_the_citation_carry_the_version():
    assert f"# Computed by symcount {__version__}\n" in output("sequence games --sizes 1 --format bfile")
    assert f"\nversion: {__version__}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")


def test_the_pictures_in_the_docs_are_what_the_tutorial_draws():
    game, late = Game.grid((3, 3)), Game.grid((3, 3)).at("XOX/XOO/...")
    classes = list(iter_fills(game, up_to="symmetry"))
    pictures = {
        "five-games": gallery(late, iter_games(late)),
        "five-classes": gallery(
            game, [f for f in classes if f.x_marks == 5 and f.kind in ("o_only", "neither")]
        ),
        "x-only": gallery(game, [fill for fill in classes if fill.kind == "x_only"]),
    }
    for name, picture in pictures.items():
        assert (ROOT / "docs" / "images" / f"{name}.svg").read_text(encoding="utf-8") == picture.svg


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("export --fills --games", 2, "not both"),
        ("export --games --max-ply 0", 2, "--max-ply is for positions"),
        ("export --games --up-to equivalent-moves", 2, "not by equivalent moves"),
        ("export --format svg --with value", 2, "a picture has none"),
        ("export --format svg", 3, "--up-to symmetry"),
        ("export --format csv -o a.svg", 2, "only `export` writes .svg"),
        ("export --fills -o a.png", 2, "cannot write .png"),
        ("export gomoku --games", 3, "over a week"),
        ("export 4x4 --games", 3, "over a week"),
        ("export 7x7 --fills", 3, "over a week"),
        ("fill --board XX./.../... --play 4", 2, "players alternate"),
        ("fill --explain -p 0.3", 2, "--explain is for"),
        ("games 9x9 -k 10 --all-symmetries", 3, "too many symmetries"),
        ("sequence games -k N-1 --sizes 1..3", 2, "at N = 1, k must be"),
        ("sequence games -k N/2 --sizes 2", 2, "such as N-1"),
        ("sequence games --field draws+final --sizes 2", 2, "overlap"),
        ("sequence games --field draws+ --sizes 2", 2, "must be one of"),
        ("sequence values --field final --sizes 2", 2, "final boards"),
    ],
)
def test_bad_input_is_refused_with_its_cause(line, status, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = symcount(line)
    assert (found.status, found.out, list(tmp_path.iterdir())) == (status, "", [])
    assert cause in found.err
