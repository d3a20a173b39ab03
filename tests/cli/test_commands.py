"""Each command's figures. The expected ones are published (the OEIS entries named) or worked out here."""

import json
import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from math import factorial

import pytest
from command_line import csv_rows, document, output, result, symcount

from symcount import TooLargeError
from symcount._contract.description import Method
from symcount._contract.rows import Row
from symcount._methods.frontier import counts as frontier
from symcount._methods.memo import counts as memo
from symcount._methods.memo import fills as memo_fills
from symcount._methods.transfer import counts as transfer
from symcount._runtime.resources import Resources

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
OUTCOMES = ("x_wins", "o_wins", "draws")


def winner(marks):
    return next((marks[a] for a, b, c in LINES if marks[a] == marks[b] == marks[c] != "."), None)


def children(marks):
    turn = "XO"[marks.count("X") - marks.count("O")]
    cells = [] if winner(marks) else [cell for cell in range(9) if marks[cell] == "."]
    return {cell: marks[:cell] + turn + marks[cell + 1 :] for cell in cells}


def endings(marks, chance=Fraction(1)):
    """Each game by plain backtracking, as its outcome and its chance."""
    following = children(marks).values()
    if not following:
        yield winner(marks) or "Draw", chance
    for child in following:
        yield from endings(child, chance / len(following))


def value(marks):
    order = ["X", "Draw", "O"] if marks.count("X") == marks.count("O") else ["O", "Draw", "X"]
    return min(map(value, children(marks).values()), key=order.index, default=winner(marks) or "Draw")


def games_by_outcome(marks):
    ends = [outcome for outcome, _ in endings(marks)]
    return [str(ends.count(outcome)) for outcome in ("X", "O", "Draw")]


@pytest.mark.parametrize(
    ("line", "figures"),
    [
        ("games", {"x_wins": "131184", "o_wins": "77904", "draws": "46080", "total": "255168"}),
        ("games --misere", {"x_wins": "77904", "o_wins": "131184"}),
        ("games --turn o", {"x_wins": "77904", "o_wins": "131184"}),
        ("games --up-to symmetry", {"total": "31896"}),
        ("games --up-to equivalent-moves", {"total": "26830"}),
        ("games --max-ply 4", {"unfinished": str(9 * 8 * 7 * 6)}),
        ("games 4x4", {"total": "15038733958272"}),  # A061526
        ("positions", {"x_wins": "626", "total": "5478"}),
        ("positions --up-to symmetry", {"total": "765"}),
        ("odds", {"x_wins": "737/1260", "o_wins": "121/420", "draws": "8/63", "total": "1"}),
        ("fill", {"x_only": "198", "both": "84", "neither": "32", "total": "512"}),
        ("fill --up-to symmetry", {"total": "102"}),  # A054247
        ("fill -p 0.5", {"x_only": "99/256"}),
        ("fill 1x2 -k 2 -p 1/3", {"x_only": "1/9", "o_only": "4/9"}),
        ("fill 1x2 -k 2 -p 0.1", {"x_only": "1/100"}),
        ("fill 1x2 -k 2 -p 0", {"o_only": "1"}),
        ("values --up-to symmetry", {"x_wins": "412", "o_wins": "202"}),  # A317401, A317402
        ("solve", {"value": "Draw", "best_moves": list(range(9)), "plies": 9}),
        ("solve --board XX./OO./...", {"value": "X", "plies": 1}),
    ],
)
def test_json_holds_the_figures(line, figures):
    assert figures.items() <= result(line).items()


def test_json_has_the_promised_shape():
    answer = document("games")
    assert list(answer) == ["game", "question", "result", "symcount"]
    assert answer["question"] == "games"
    assert list(answer["result"]) == [*OUTCOMES, "unfinished", "total", "by_ply"]
    assert list(answer["result"]["by_ply"]) == [str(ply) for ply in range(10)]
    assert answer["result"]["by_ply"]["5"]["x_wins"] == "1440"  # A061221
    assert result("fill")["by_marks"]["5"]["x_only"] == "62"


def test_every_format_says_what_it_counts():
    line = "positions 2x3 --gravity --up-to symmetry --max-ply 4"
    assert {"up_to": "symmetry", "max_ply": 4}.items() <= document(line).items()
    for text in output(line), symcount(f"{line} --format csv").err:
        assert "up to symmetry, as far as ply 4\nGame: 2 rows x 3 columns, 2 in a row, gravity" in text


def test_csv_gives_the_totals_or_the_rows():
    assert [row["total"] for row in csv_rows("games")] == ["255168"]
    rows = csv_rows("positions --up-to symmetry --by-ply")
    assert [int(row["total"]) for row in rows] == [1, 3, 12, 38, 108, 174, 204, 153, 57, 15]  # A008907
    assert csv_rows("fill --by-ply")[5]["marks"] == "5"


def test_a_narrow_terminal_cuts_no_number(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    assert f"{factorial(40):,}\n" in output("games 1x40 -k 41")


def test_a_figure_may_pass_the_limit_on_digits():
    p = Fraction(1, 10**1000)
    for form in "table", "json", "csv":
        assert f"1/1{'0' * 5000}" in output("fill 1x5 -k 5 -p", p, "--format", form)


def test_canon_takes_an_illegal_board_and_shows_it_as_read():
    answer = document("canon --board xxx/x--/---")
    assert answer["given"] == "XXX/X../..."
    assert (answer["result"]["board"], answer["result"]["multiplicity"]) == (".../..X/XXX", 8)
    assert result("canon connect-four --drop 1")["board"].endswith("/......X")


def test_moves_agree_with_backtracking():
    board = "X...O...X"
    rows = result("moves --board", board)
    assert [row["cells"] for row in rows] == [[1, 3, 5, 7], [2, 6]]
    for row in rows:
        for child in map(children(board).get, row["cells"]):
            assert [row["games"][name] for name in OUTCOMES] == games_by_outcome(child)
            assert Fraction(row["odds"]["o_wins"]) == sum(p for end, p in endings(child) if end == "O")
            assert row["value"] == value(child)


def test_moves_group_images_that_no_symmetry_of_the_start_exchanges(tmp_path):
    # Four cells turn round a fifth. No turn fixes X...O, but one takes X..XO to XX..O.
    wheel = tmp_path / "wheel.json"
    wheel.write_text(json.dumps({"cells": 5, "lines": [], "symmetries": [[1, 2, 3, 0, 4]]}))
    assert [row["cells"] for row in result("moves --board X...O", wheel)] == [[1, 3], [2]]


def test_moves_count_once_for_each_group_and_not_again_for_the_odds(monkeypatch):
    asked, games = [], memo.games
    monkeypatch.setattr(memo, "games", lambda request, job: asked.append(request) or games(request, job))
    monkeypatch.setattr(memo, "odds", None)
    assert re.search(r"\nall +131,184 +77,904 +46,080 +255,168\n", output("moves --method memo"))
    assert len([request for request in asked if request.depth]) == 3


def test_moves_go_by_column_under_gravity():
    line = "moves 3x3 --gravity --drop 1 --max-ply 3"
    assert re.search(r"\ncolumns .*\n1 .* 3\n2 .* 3\n3 .* 3\nall .* 9\n", output(line))
    assert [(row["cells"], row["columns"]) for row in result(line)] == [([3], [1]), ([7], [2]), ([8], [3])]
    assert [list(row.items())[-1] for row in csv_rows(line)] == [("columns", column) for column in "123"]
    assert result("moves")[0]["columns"] == []


def test_moves_give_the_columns_that_are_in_reach():
    status, out, err = symcount("moves connect-four --max-ply 4 --method memo --format json")
    rows = json.loads(out)["result"]
    assert status == 0
    assert [(row["cells"], row["perft"], row["value"]) for row in rows] == [
        (cells, str(7**3), None) for cells in ([35, 41], [36, 40], [37, 39], [38])
    ]
    assert "No values here" in err
    assert symcount("moves connect-four --method memo").status == 3


def test_moves_do_not_wait_for_a_huge_table_of_values(monkeypatch):
    monkeypatch.setattr("symcount._methods.search.counts._SECONDS_UNASKED", 1e-9)
    text = output("moves 5x5 -k 4 --max-ply 2")
    assert re.search(r"\nall( +0){3}( +600){3}\n", text)
    assert "left to `symcount moves --only values`" in text


def test_a_finished_game_has_no_moves():
    assert result("moves --board XXX/OO./...") == []
    assert "the game is over" in output("moves --board XXX/OO./...")


def test_export_lists_the_final_boards():
    rows = csv_rows("export --final")
    assert list(rows[0]) == ["board", "ply", "turn", "outcome", "multiplicity"]
    assert len({row["board"] for row in rows}) == len(rows) == 958  # Aha's endgame data set
    assert all(row["outcome"] == (winner(row["board"].replace("/", "")) or "Draw") for row in rows)
    assert sum(int(row["multiplicity"]) for row in csv_rows("export --up-to symmetry")) == 5478


def test_export_adds_values_moves_and_games():
    lines = output("export --board XO./.X./..O --with value,best-moves --with games --format jsonl")
    rows = list(map(json.loads, lines.splitlines()))
    assert len(rows) > 50
    for row in rows:
        marks = row["board"].replace("/", "")
        assert row["value"] == value(marks)
        assert row["best_moves"] == [
            c for c, child in children(marks).items() if value(child) == value(marks)
        ]
        assert [row[name] for name in OUTCOMES] == games_by_outcome(marks)
    assert result("export --board XO./.X./..O --with games,value,best-moves") == rows


def test_an_empty_export_is_still_well_formed():
    assert output("export --final --max-ply 2") == "board,ply,turn,outcome,multiplicity\n"
    assert result("export --final --max-ply 2") == []


def terms(b_file):
    return [tuple(map(int, line.split(" "))) for line in b_file.splitlines() if not line.startswith("#")]


def test_sequence_writes_a_b_file():
    b_file = output("sequence games --sizes 2..4 --field x_wins --format bfile")
    assert terms(b_file) == [(2, 24), (3, 131184), (4, 3225291101568)]  # A061527
    assert [row["term"] for row in result("sequence fill 2xN --sizes 1..3")] == ["4", "16", "64"]
    assert csv_rows("sequence solve --sizes 2..3") == [{"n": "2", "value": "X"}, {"n": "3", "value": "Draw"}]


def test_a_triangle_is_numbered_from_its_first_row():
    line = "sequence positions --up-to symmetry --by-ply --format bfile --sizes"
    whole = terms(output(line, "1..3"))
    assert whole[:10] == list(enumerate([1, 1, 1, 1, 2, 2, 0, 1, 3, 12], 1))  # A317575
    assert terms(output(line, "3")) == whole[7:]


@pytest.mark.parametrize("form", ["bfile", "json"])
def test_sequence_keeps_the_terms_before_one_that_is_too_large(form):
    status, out, err = symcount("sequence games Nx512 --sizes 1..9 --max-ply 0 --method memo --format", form)
    assert status == 3
    assert "at N = 3" in err
    assert len(terms(out) if form == "bfile" else json.loads(out)["result"]) == 2


def test_estimates_repeat_and_bracket_the_exact_figure():
    line = "estimate games --samples 2e4 --seed 7 --confidence 0.999"
    total = result(line)["total"]
    assert total == result(f"{line} --threads 1")["total"]
    assert Decimal(total["low"]) < 255168 < Decimal(total["high"])
    assert (total["samples"], total["seed"], total["confidence"]) == ("20000", "7", 0.999)
    assert re.search(r"\nX only +0\.\d{1,3} ", output("estimate fill --samples 1000 -p 1/2"))
    assert re.search(r"with seed \d+; 95% intervals", output("estimate odds --samples 100"))


def test_a_warning_is_shown_plainly():
    status, _, err = symcount("estimate games 7x7 -k 3 --samples 10 --seed 1")
    assert status == 0
    assert re.fullmatch(r"symcount: warning: 10 samples are too thin[^\n]*\n", err)


def test_verify_names_both_methods():
    assert "Verified: computed by memo, and again by transfer." in output("games --verify")
    answer = document("fill --verify --method frontier")
    assert (answer["verified"], answer["methods"]) == (True, ["frontier", "memo"])
    assert "computed by planes, and again by" in output("values --verify --method planes")
    assert document("moves --board XO./.X./... --verify")["verified"]


def test_verify_catches_a_wrong_method(monkeypatch):
    games = transfer.games

    def off_by_one(*arguments, **options):
        rows = games(*arguments, **options)
        # A draw becomes a win, which the engine's own checks cannot see.
        return [*rows[:9], Row(x_wins=rows[9].x_wins + 1, draws=rows[9].draws - 1)]

    monkeypatch.setattr(transfer, "games", off_by_one)
    status, out, err = symcount("games --verify")
    assert (status, out) == (1, "")
    assert "memo and transfer methods disagree: at ply 9, x_wins is 81,792 or 81,793" in err


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("positions 2x30", "no other method than frontier"),
        ("positions 2x30 --format json", "Leave out --verify"),
        ("positions 5x5 -k 4", "use `--method layers`"),
        ("values 5x5 -k 4 --gravity", "no other method than layers"),  # and no slow memo table
        ("sequence positions 2xN --sizes 30..31", "at N = 30, cannot verify"),
    ],
)
def test_verify_with_no_second_method_is_refused_before_any_work(line, advice, monkeypatch):
    monkeypatch.setattr(Method, "run", None)
    status, out, err = symcount(f"{line} --verify")
    assert (status, out) == (3, "")
    assert advice in err


@pytest.mark.parametrize("line", ["fill 3x7 -k 3", "fill 2x30", "fill 5x5 -k 4", "games 5x5 -k 4"])
def test_verify_reaches_past_the_tables(line):
    answer = document(f"{line} --verify")
    assert (answer["verified"], sorted(answer["methods"])) == (True, ["frontier", "transfer"])


def test_a_forecast_counts_nothing(monkeypatch):
    monkeypatch.setattr(frontier, "games", None)
    assert re.search(
        r"method +frontier\nfits +yes\nmemory +about .*iB\ntime +about ", output("games 7x7 -k 4 --forecast")
    )
    assert list(document("games 7x7 -k 4 --forecast")["forecast"]) == ["method", "fits", "memory", "seconds"]
    assert csv_rows("games gomoku --forecast")[0]["fits"] == "False"
    assert document("moves --forecast")["forecast"]["method"] == "memo"


def test_a_time_limit_is_status_3():
    status, out, err = symcount("games 7x7 -k 4 --time-limit 0.01 --verify")
    assert (status, out) == (3, "")
    assert "time limit of 0.01 s. Try a higher --time-limit" in err


@pytest.mark.parametrize(
    ("line", "slow", "ending"),
    [
        ("games --method frontier", "sweeping", "; with a --checkpoint, each run goes on from the last"),
        ("games --method transfer", "sweeping", ""),  # no task has finished
        ("estimate odds", "sampling", "; with a --checkpoint and a --seed, each run goes on from the last"),
        ("games --method memo", "ply", ""),
        ("games --verify", "sweeping", ""),
        ("odds --x best", "", ""),
    ],
)
def test_a_time_limit_advises_a_checkpoint_only_where_it_would_help(line, slow, ending, monkeypatch):
    def show(resources, stage, done, total):
        if stage.startswith(slow) and (done or not ending):
            resources.deadline._began -= 1000
            if ending:  # this may have been the last task
                resources.check_time()

    monkeypatch.setattr(Resources, "_show", show)
    status, _, err = symcount(f"{line} --time-limit 500")
    assert status == 3
    assert err.endswith(f"Try a higher --time-limit{ending}\n")


def refuse(*_, **__):
    raise TooLargeError("no room")


def test_verify_falls_back_only_under_auto(monkeypatch):
    monkeypatch.setattr(memo_fills, "fills", refuse)
    monkeypatch.setattr(transfer, "fills", refuse)
    assert "computed by frontier, and again by transfer, as a checksum" in output("fill --verify")
    assert "no other method than frontier" in symcount("fill --up-to symmetry --verify").err
    assert symcount("fill --verify --method memo").status == 3
    monkeypatch.setattr(frontier, "fills", refuse)
    assert symcount("fill --verify").status == 3


def test_only_the_first_method_uses_the_checkpoint(monkeypatch, tmp_path):
    engines = []
    for name, method in ("memo", memo), ("transfer", transfer):

        def spy(request, job, games=method.games, name=name):
            engines.append(replace(job.engine, method=name, progress=None))
            return games(request, job)

        monkeypatch.setattr(method, "games", spy)
    output("games --verify --threads 1 --memory-limit 1.5GiB --checkpoint", tmp_path)
    assert [(e.method, e.checkpoint, e.threads, e.memory_limit) for e in engines] == [
        ("memo", str(tmp_path), 1, 3 << 29),
        ("transfer", None, 1, 3 << 29),
    ]


def test_an_endless_export_is_refused(tmp_path):
    status, _, err = symcount("export connect-four -o", tmp_path / "all.csv")
    assert status == 3
    assert "--max-ply" in err
    assert list(tmp_path.iterdir()) == []
