"""What a designer is shown: the odds and the length of a game, the report, and the pictures."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from command_line import document, output, result, symcount
from hypothesis import given
from hypothesis import strategies as st
from oracle_cases import grid

import symcount as api
from symcount import Engine, Game, InvalidBoardError, InvalidGameError, TooLargeError

CASE = grid((3, 3), 3)
OUTCOMES = ("x_wins", "o_wins", "draws")
HEXAGON = [(0.5, 0), (1.5, 0), (0, 0.87), (1, 0.87), (2, 0.87), (0.5, 1.73), (1.5, 1.73)]


def mean_length(odds):
    return sum(ply * row[name] for ply, row in odds["by_ply"].items() for name in OUTCOMES)


def percentages(odds):
    return [
        f"{100 * odds[name]}%" if odds[name] in (0, 1) else f"{float(odds[name]):.2%}" for name in OUTCOMES
    ]


def test_odds_show_percentages_and_the_mean_length():
    odds = CASE.oracle.play_odds(x="depth-2", o="depth-1")
    line = "odds --x depth-2 --o depth-1 --by-ply"
    text = output(line)
    assert re.search(rf"X wins +{percentages(odds)[0]} +{odds['x_wins']}\n", text)
    assert f"Mean length of a game: {float(mean_length(odds)):.2f} plies\n" in text
    assert re.search(rf"\n +5 +{percentages(odds['by_ply'][5])[0]} ", text)
    written = document(line)
    assert Fraction(written["mean_length"]) == mean_length(odds)
    assert Fraction(written["result"]["by_ply"]["5"]["x_wins"]) == odds["by_ply"][5]["x_wins"]


def test_the_mean_length_says_what_it_counts():
    assert "over 5.90 plies" in output("odds --max-ply 6")  # 2 games in 21 end at ply 5
    assert document("odds --max-ply 6")["mean_length"] is None
    assert "5.00 plies, counting the 5 of the start" in output("odds --board XXX/OO./...")


def test_odds_by_ply_fit_a_terminal():
    assert max(map(len, output("odds 5x5 -k 4 --by-ply").splitlines())) <= 80


@pytest.mark.parametrize(
    "players", [{"x": "depth-2", "o": "depth-3"}, {"o": "best"}, {"x": "perfect"}], ids=str
)
def test_moves_between_players(players):
    options = " ".join(f"--{side} {name}" for side, name in players.items())
    for row in result(f"moves --play 1 {options}"):
        after = CASE.oracle.at(CASE.oracle.children(".X.......")[row["cells"][0]])
        odds = after.play_odds(**players)
        assert [Fraction(row["odds"][name]) for name in OUTCOMES] == [odds[name] for name in OUTCOMES]


def test_solve_says_what_its_moves_are():
    lost = output("solve --board XO./.X./...")
    assert re.search(r"O to move +every move loses\ncells that lose slowest \(from 0\) +8\n", lost)
    assert "best" not in lost + output("solve --board XO./.X./... --value-only")
    assert re.search(r"cells that win fastest \(from 0\) +2\n", output("solve --board XX./O../O.."))


def sections_of(page):
    parts = re.split("<h2>(.*?)</h2>", page)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def rows_in(section):
    return [re.findall(r">([^<>]*)</td>", row) for row in re.findall("<tr>.*?</tr>", section)]


def test_the_report_opens_with_balance():
    case = grid((3, 4), 3, gravity=True)
    sections = sections_of(output("report 3x4 -k 3 --gravity"))
    assert list(sections)[:3] == ["Balance", "Opening moves", "Length of a game"]
    assert f"X wins within {case.oracle.solve()['plies']} plies" in sections["Balance"]
    for player in "random", "depth-2", "perfect":
        odds = case.oracle.play_odds(x=player, o=player)
        assert [player, *percentages(odds), f"{float(mean_length(odds)):.2f}"] in rows_in(sections["Balance"])
    openings = [case.oracle.solution(case.oracle.children(case.oracle.board)[cell]) for cell in (8, 9)]
    assert [row[1:3] for row in rows_in(sections["Opening moves"])[1:]] == [
        [value if value == "Draw" else f"{value} wins", str(plies)] for value, plies in openings
    ]
    assert "not how long a game lasts" in sections["Move sequences"]


@pytest.fixture
def hexagon(tmp_path):
    path = tmp_path / "hexagon.json"
    path.write_text(Game(7, [(0, 3, 6), (1, 3, 5), (2, 3, 4)], points=HEXAGON).to_json())
    return path


def test_the_report_of_a_custom_game_has_no_fills(hexagon):
    assert "fills" not in " ".join(sections_of(output("report", hexagon))).lower()


def test_a_custom_game_is_drawn_by_its_points(hexagon):
    assert str(Game.from_json(hexagon.read_text()).play(0, 4)) == " X .\n. . O\n . ."
    for command in "solve", "canon":
        assert "\n   X .\n  . . O\n   . .\n" in output(f"{command} --play '0 4'", hexagon)


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), min_size=1, max_size=9, unique=True))
def test_no_cell_hides_another(points):
    assert str(Game(len(points), [], points=points)).count(".") == len(points)


def test_a_custom_game_that_is_out_of_reach_is_advised_its_symmetries(tmp_path):
    lines = Game.grid((6, 6), 4).lines
    (path := tmp_path / "game.json").write_text(json.dumps({"cells": 36, "lines": lines}))
    for line in "values", "odds --x depth-2", "solve --time-limit 1e-9", "moves --time-limit 1e-9":
        status, _, err = symcount(line, path)
        assert (status, err.count("--all-symmetries")) == (3, 1), line
    for words in [path, "--all-symmetries"], ["6x6", "-k", "4"]:
        assert "symmetries" not in symcount("values", *words).err
    with pytest.raises(TooLargeError, match=r"with_all_symmetries\(\) finds"):
        api.count_values(Game(36, lines))


def test_a_board_in_its_orientations(hexagon):
    picture = CASE.game.canonicalize("XO./.../...").svg
    assert (picture.count("<circle"), picture.count("<rect")) == (8, 72)
    assert output("canon --board XO./.../... --format svg") == f"{picture}\n"
    rows = set(re.findall(r'<rect x="[\d.]+" y="([\d.]+)"', output("canon --play 0 --format svg", hexagon)))
    assert len(rows) == 3


def test_a_gallery_takes_boards_and_games_and_is_saved(tmp_path):
    game = CASE.game
    won = game.play(0, 3, 1, 4, 2)
    picture = api.gallery(game, [won, "xxx/oo./...", [[1, 1, 1], [-1, -1, 0], [0, 0, 0]], "OOO/OOO/OOO"])
    assert re.findall("<title>(.*?)</title>", picture.svg) == ["4 boards", *[won.board] * 3, "OOO/OOO/OOO"]
    assert picture.svg.count(">X wins<") == 3
    assert api.gallery(game, won.board) == api.gallery(game, won) == api.gallery(game, [won])
    picture.save(tmp_path / "boards.svg")
    assert (tmp_path / "boards.svg").read_text() == picture.svg
    with pytest.raises(api.InvalidArgumentError, match="saved as SVG"):
        picture.save(tmp_path / "boards.png")
    with pytest.raises(InvalidBoardError, match="item 1 of the gallery"):
        api.gallery(game, [won, "XX"])


def test_a_memory_limit_may_be_a_size():
    assert Engine(memory_limit="3GiB") == Engine(memory_limit=3 << 30)
    assert Engine(memory_limit="1.5 GB").memory_limit == 1_500_000_000
    with pytest.raises(api.InvalidArgumentError, match="memory_limit must be a size such as 2GB"):
        Engine(memory_limit="plenty")


@pytest.mark.parametrize("name", ["game.json", "../games/hex", Path("game.json")])
def test_from_json_says_how_to_read_a_file(name):
    with pytest.raises(InvalidGameError, match=re.escape(f"Game.from_json(Path('{name}').read_text())")):
        Game.from_json(name)
