"""What is particular to the variants. The other property tests draw them too; see also check_variants.py."""

import json
import pickle
import re
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from command_line import csv_rows, document, output, result, symcount
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from oracle_cases import Case, assert_agrees, cases, empty_boards, grid, methods_for

from proofs.independent.rules import all_symmetries
from symcount import (
    Engine,
    Game,
    InvalidArgumentError,
    InvalidBoardError,
    InvalidGameError,
    SolvedTable,
    UnsupportedError,
    compare_moves,
    count_fills,
    count_games,
    count_positions,
    gallery,
    game_value,
    iter_fills,
    iter_games,
    solved_table,
    verify,
)
from symcount._planner import second_opinion

FIXTURES = Path(__file__).parents[1] / "fixtures"
WILD, BARRED = Game.named("wild"), Game.grid((3, 3), blocked=[4])
RULES = {
    "pieces": "either",
    "maker": "O",
    "turns": "X(OOXX)",
    "blocked": (4,),
    "pattern": "XX/X.",
    "losing": 2,
    "exact": True,
}


# Right answers


@settings(max_examples=150)
@given(cases(max_empty=9, variants=True))
def test_search_agrees_with_the_oracle(case):
    assert_agrees(case, "solve", ["search"])


@settings(max_examples=40)
@given(empty_boards(max_cells=15, variants=True), st.sampled_from([None, "symmetry"]))
def test_the_methods_agree_on_boards_too_large_for_the_oracle(case, up_to):
    game = case.game
    assume(game.pieces != "either" or game.cells <= 10)
    for question in count_games, count_positions:
        methods = set(methods_for(question.__name__, game, up_to=up_to))
        if len(methods) > 2:  # memo is slow here, so it joins only to give another method a second opinion
            methods.remove("memo")
        elif game.cells > 12:
            continue
        first, *others = (question(game, up_to=up_to, engine=Engine(method)) for method in sorted(methods))
        assert others == [first] * (len(methods) - 1) != []


@settings(max_examples=40)
@given(empty_boards(max_cells=6, variants=True))
def test_the_whole_group_keeps_every_rule(case):
    live = [cell for cell in range(case.rules.cells) if cell not in case.rules.blocked]
    found = {tuple(g[cell] for cell in live) for g in case.game.with_all_symmetries().symmetries}
    assert found == {tuple(g[cell] for cell in live) for g in all_symmetries(case.rules)}


@pytest.mark.parametrize(
    "case",
    [
        grid((1, 8), 2, exact=True, turns="X"),
        grid((2, 4), 2, exact=True, pieces="same"),
        grid((3, 3), 2, exact=True, pieces="same", gravity=True),
        grid((4, 2), 2, exact=True, turns="XXO", gravity=True),
    ],
)
def test_a_long_run_must_have_grown_without_being_exact(case):
    reachable, accepted = set(case.oracle.reachable()), set()
    for number in range(3**case.rules.cells):
        board = np.base_repr(number, 3).zfill(case.rules.cells).translate(str.maketrans("012", ".XO"))
        try:
            accepted.add(case.game.at(board).board.replace("/", ""))
        except InvalidBoardError:
            continue
    assert accepted == reachable


# The guard


@pytest.mark.parametrize("rule", RULES)
def test_which_methods_take_each_rule(rule):
    game = Game.grid((3, 3), **{rule: RULES[rule]})
    sweeps = set() if rule in ("exact", "losing") else {"transfer", "frontier"}
    assert set(methods_for("count_games", game)) == {"memo", "layers"} | sweeps
    assert set(methods_for("solve", game)) == {"memo", "layers", "search"}
    for method in {"transfer", "frontier", "ring", "columns"} - sweeps:
        with pytest.raises(UnsupportedError, match=f"the {method} method cannot follow the rule {rule};"):
            count_games(game, engine=Engine(method))
    assert verify(count_games, game).result == count_games(game)


@pytest.mark.parametrize("rules", [{"pieces": "either"}, {"pieces": "same"}, {"maker": "X", "misere": True}])
def test_the_checksum_takes_variants(rules, monkeypatch):
    monkeypatch.setattr(second_opinion, "_CHECKSUM_HANDICAP", -1000)
    assert verify(count_games, Game.grid((3, 4), 3, **rules), engine=Engine("frontier")).by_checksum


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"losing": 2, "maker": "X"}, "losing and maker"),
        ({"exact": True, "wrap": True}, "exact and wrap"),
        ({"exact": True, "pattern": "XX"}, "exact and pattern"),
        ({"k": 2, "pattern": "XX"}, "pattern and k"),
        ({"diagonals": False, "pattern": "XX"}, "pattern and diagonals=False"),
        ({"shape": (2, 2, 2), "pattern": "XX"}, "pattern needs a shape of two axes"),
        ({"pattern": "../.."}, "pattern must be rows of X"),
        ({"pattern": ["XX"]}, "pattern must be rows of X"),
        ({"pieces": "both"}, "pieces must be 'own', 'either' or 'same'"),
        ({"maker": True}, "maker must be 'X', 'O' or None"),
        *(({"turns": turns}, "turns must be") for turns in ("", "X()", "(X)O", "XY", 2)),
        ({"blocked": [9]}, "cell 9 of blocked is out of range"),
        ({"blocked": (1, 1)}, "blocked names a cell twice"),
        ({"blocked": 4}, "blocked must be a list of cells"),
        ({"losing": 0}, "losing must be at least 1"),
        ({"exact": "yes"}, "exact must be True or False"),
    ],
)
def test_rules_that_make_no_game(rules, cause):
    with pytest.raises(InvalidGameError, match=cause):
        Game.grid(**{"shape": (3, 3)} | rules)


def test_a_symmetry_must_keep_the_losing_lines():
    with pytest.raises(InvalidGameError, match="does not preserve the losing lines"):
        Game(3, [[0, 1, 2]], symmetries=[(2, 1, 0)], losing=[[0, 1]])


# Boards and moves


def test_the_rules_are_attributes():
    for rule, value in RULES.items():
        game = Game.grid((3, 3), **{rule: value})
        assert getattr(game, rule) == value != getattr(Game.grid((3, 3)), rule)
        assert pickle.loads(pickle.dumps(game)) == game != Game.grid((3, 3))


def test_a_move_with_either_piece():
    played = WILD.play((4, "O"), "xa3", ["(2, 2)", "X"], "O5")
    assert (played.board, played.turn, played.moves[:2]) == ("X../.OO/..X", "X", ((1, "O"), (1, "X")))
    falling = Game.grid((3, 3), gravity=True, pieces="either")
    assert falling.drop("O2 Xb,o1") == falling.drop([(2, "O"), "X2", (1, "O")]) == falling.at(".../.X./OO.")
    for call in (lambda: WILD.play(4), lambda: WILD.play((1, 1)), lambda: falling.drop("22")):
        with pytest.raises(InvalidArgumentError, match="a move names its mark"):
            call()


@pytest.mark.parametrize(
    "board", ["X../.#./..O", "X../.../..O", "x _ _\n_ # _\n_ _ o", "1,0,0,0,#,0,0,0,2", np.diag([1, 0, -1])]
)
def test_a_blocked_cell_is_written_as_such_or_as_empty(board):
    game = BARRED.at(board)
    assert (game.board, game.ply, np.asarray(game)[1, 1]) == ("X../.#./..O", 2, 0)
    assert Game.grid((3, 3), blocked=["b2"]) == Game.grid((3, 3), blocked=[(1, 1)]) == BARRED


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: BARRED.at(".../.X./..."), "'X' at row 2, column 2, but that cell is blocked"),
        (lambda: BARRED.at("#../.../..."), "'#' at row 1, column 1, but blocked does not list"),
        (lambda: BARRED.play(4), "row 2, column 2 is blocked"),
        (lambda: Game.named("notakto").at("XO./.../..."), "every mark is an X"),
        (lambda: Game.grid((3, 3), turns="XXO").at("XO./.../..."), "X has 2 of the first 2 marks"),
        (lambda: Game.grid((3, 3), turns="XXO").at("XX./.../...", turn="X"), "O is next at ply 2, not X"),
    ],
)
def test_what_play_cannot_reach(call, cause):
    with pytest.raises(InvalidBoardError, match=cause):
        call()


def test_a_falling_mark_passes_a_blocked_cell_and_columns_keep_their_numbers():
    assert Game.grid((3, 3), gravity=True, blocked=[0, 3, 6, 4]).drop("223").board == "#O./##./#XX"


def test_fills_depend_only_on_the_cells_and_the_lines():
    game = Game.grid((3, 4), 3, pieces="same", maker="O", turns="XXO", exact=True)
    assert count_fills(game) == count_fills(Game.grid((3, 4), 3))
    assert next(iter_fills(BARRED)).board == "OOO/O#O/OOO"


@settings(max_examples=30)
@given(cases(max_empty=5, variants=True))
def test_each_move_has_the_figures_of_the_position_after_it(case):
    oracle, seen = case.oracle, []
    for move in compare_moves(case.game) if case.game.moves else ():
        for each in move.cells:
            after = oracle.at(oracle.children(oracle.board)[each])
            assert (asdict(move.games), asdict(move.odds)) == (after.count_games(), after.random_play_odds())
            assert (move.solution.value, move.solution.plies) == oracle.solution(after.board)
        seen += move.cells
    assert sorted(seen) == list(oracle.children(oracle.board))


def test_a_gallery_strikes_only_the_lines_that_end_the_game():
    def strikes(game, *moves):
        (played,) = iter_games(game.play(*moves))
        return gallery(game, [replace(played, moves=moves)]).svg.count('stroke-width="2.5"')

    assert strikes(Game.grid((3, 3), maker="O"), 0, 3, 1, 4, 2, 5) == 1
    assert strikes(Game.grid((3, 3), losing=2), 0, 8, 1) == 1
    assert strikes(WILD, (0, "O"), (1, "O"), (2, "O")) == 1


# Stored files


def test_a_file_has_version_2_only_if_it_needs_it():
    assert json.loads(Game.grid((3, 3), misere=True).to_json())["version"] == 1
    text = (FIXTURES / "variants-v2.json").read_text()
    game = Game.grid((3, 4), 3, pieces="either", turns="X(OOXX)", blocked=[5], losing=2, exact=True).play(
        "O0"
    )
    assert (Game.from_json(text), json.loads(game.to_json())) == (game, json.loads(text))


def test_a_table_of_version_2_is_read_and_still_written(tmp_path):
    case, fixture = grid((2, 3), 3, pieces="either", blocked=[0], maker="O"), FIXTURES / "shards-v2.table"
    table = SolvedTable.load(fixture)
    assert all(asdict(table[board]) == case.oracle.at(board).solve() for board in case.oracle.reachable())
    solved_table(case.game, engine=Engine("layers")).save(tmp_path / "new")
    assert (tmp_path / "new").read_bytes() == fixture.read_bytes()
    assert fixture.read_bytes().startswith(b"symcount table 2\n")


def test_a_checkpoint_is_never_taken_for_other_rules(tmp_path):
    engine = Engine("layers", checkpoint=tmp_path)
    for rules in [
        {},
        {"losing": 2, "diagonals": False},
        *({rule: RULES[rule]} for rule in RULES if rule != "pattern"),
    ]:
        case = Case({"shape": (2, 3), "k": 3, **rules})
        assert asdict(count_games(case.game, engine=engine)) == case.oracle.count_games()


# The command line


@pytest.mark.parametrize(
    ("words", "game"),
    [
        ("notakto", Game.grid((3, 3), pieces="same", misere=True)),
        ("wild --play 'O4 Xa1'", Game.grid((3, 3), pieces="either").play((4, "O"), (6, "X"))),
        ("wild --play O4,X0", Game.grid((3, 3), pieces="either").play((4, "O"), (0, "X"))),
        ("order-and-chaos", Game.grid((6, 6), 5, pieces="either", maker="X")),
        ("squava", Game.grid((5, 5), 4, losing=3)),
        ("connect6", Game.grid((19, 19), 6, turns="X(OOXX)")),
        ("score-four", Game.grid((4, 4, 4), gravity=True)),
        ("3x4 -k 2 --exact --maker o --turns xxo", Game.grid((3, 4), 2, exact=True, maker="O", turns="XXO")),
        ("tic-tac-toe --blocked b2,0 --losing 2", Game.grid((3, 3), blocked=[0, 4], losing=2)),
        ("tic-tac-toe --pattern XX/X.", Game.grid((3, 3), pattern="XX/X.")),
        ("notakto --pieces own", Game.grid((3, 3), misere=True)),
        ("wild --gravity --drop 'O2 X2'", Game.grid((3, 3), pieces="either", gravity=True).play("O7", "X4")),
    ],
)
def test_names_and_flags(words, game):
    assert Game.from_json(output(f"games {words} --forecast --format json")) == game


def test_moves_are_written_as_they_are_typed():
    assert result("solve wild")["best_moves"] == [[4, "O"], [4, "X"]]
    assert csv_rows("solve wild")[0]["best_moves"] == "O4 X4"
    assert "O4 X4" in output("solve wild")
    assert "O0 O2 O6 O8" in output("moves wild")
    assert "Game: 3 rows x 3 columns, 3 in a row, both put X, misere" in output("games notakto")
    assert "  . # .\n" in output("games --blocked b2")
    assert "--pattern and -k do not" in symcount("games --pattern XX -k 2").err
    assert "--losing and --maker do not go together" in symcount("games squava --maker X").err


@pytest.mark.parametrize(
    "rules", [{"pieces": "either", "blocked": [0]}, {"turns": "XXO", "losing": 2}, {"maker": "O"}]
)
@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "npz"])
def test_export_and_label(rules, suffix, tmp_path):
    case, game_file = grid((2, 3), 3, **rules), tmp_path / "game.json"
    game_file.write_text(case.game.to_json())
    output("export", game_file, "-o", tmp_path / f"boards.{suffix}")
    exported = csv_rows("export --with value,best-moves,plies", game_file)
    assert [row["board"].replace("/", "") for row in exported] == case.oracle.reachable()
    ways = [[], ["--method", "search"]][: 1 + (suffix == "csv")]
    labelled = (
        csv_rows("label --with best-moves,plies", game_file, tmp_path / f"boards.{suffix}", *way)
        for way in ways
    )
    for rows in exported, *labelled:
        for row, board in zip(rows, case.oracle.reachable(), strict=True):
            solution = case.oracle.at(board).solve()
            best = " ".join(
                f"{m[1]}{m[0]}" if isinstance(m, tuple) else str(m) for m in solution["best_moves"]
            )
            assert (row["value"], row["plies"], row["best_moves"]) == (
                solution["value"],
                str(solution["plies"]),
                best,
            )
            assert row["outcome"] == (case.oracle.outcome(board) or "")
    assert [row["turn"] for row in exported] == list(map(case.oracle.turn_at, case.oracle.reachable()))


@pytest.mark.parametrize(
    ("game", "text", "boards"),
    [
        ("wild", "moves\nO4 X0\n1. Xb2 2. Xa3\n", ["X../.O./...", "X../.X./..."]),
        ("notakto", "moves\n4 0\n0 1 2\n", ["X../.X./...", "XXX/.../..."]),
        ("3x3 --gravity --blocked 7 --turns XXO", "moves\n222\n12\n", [None, ".../.X./X#."]),
    ],
)
def test_label_plays_moves_by_the_rules(game, text, boards, tmp_path):
    (tmp_path / "in.csv").write_text(text)
    rows = csv_rows(f"label {game} --with canonical --skip-bad", tmp_path / "in.csv")
    start = Game.from_json(json.dumps(document(f"games {game}")["game"]))
    assert [row["canonical"] for row in rows] == [
        start.canonicalize(board).board for board in boards if board
    ]
    assert [row["value"] for row in rows] == [game_value(start.at(board)) for board in boards if board]


@pytest.mark.parametrize(
    ("options", "case", "rules_in_words"),
    [
        (
            "wild --blocked 0,8 --gravity",
            grid((3, 3), 3, pieces="either", blocked=(0, 8), gravity=True),
            "3 in a row, either piece, 2 blocked cells, gravity",
        ),
        (
            "2x3 -k 3 --turns XXO --losing 2",
            grid((2, 3), 3, turns="XXO", losing=2),
            "3 in a row, 2 in a row loses, turns XXO",
        ),
    ],
    ids=["wild", "losing"],
)
def test_a_report_has_the_rules_and_the_oracles_figures(options, case, rules_in_words):
    page = output(f"report {options}")
    assert rules_in_words in page
    assert "Out of reach" not in page

    def cells_under(title):
        return set(re.findall(r">([^<>]+)</td>", page.partition(f"<h2>{title}</h2>")[2].partition("<h2>")[0]))

    oracle = case.oracle
    for title, tally in ("Move sequences", oracle.count_games()), ("Positions", oracle.count_positions()):
        assert {f"{tally[name]:,}" for name in ("x_wins", "o_wins", "total")} <= cells_under(title)
    odds = oracle.random_play_odds()
    assert {str(odds["x_wins"]), str(odds["o_wins"])} <= cells_under("Balance")
    solution = oracle.solve()
    win = f"{solution['value']} wins within {solution['plies']} plies"
    assert ("it is a draw" if solution["value"] == "Draw" else win) in page
