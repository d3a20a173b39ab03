"""Game files and sizes."""

import json
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symcount import (
    Game,
    InvalidBoardError,
    InvalidGameError,
    SymcountError,
    TooLargeError,
    gallery,
    iter_positions,
)
from symcount import strategies as sc
from symcount._cli.games import describe_game, read_size

FIXTURES = Path(__file__).parents[1] / "fixtures"

# Every later release must open these files as they are.
VERSION_1 = {
    "grid-v1.json": Game.grid((4, 5), 3, wrap=True, gravity=True, diagonals=False, misere=True).at(
        "...../...../..X../.OO..", turn="X"
    ),
    "custom-v1.json": Game(
        6, [(0, 1, 2), (3, 4, 5)], symmetries=[(3, 4, 5, 0, 1, 2)], columns=[(0, 1), (3, 4)]
    ).play(0),
}


@pytest.mark.parametrize("name", VERSION_1)
def test_version_1_files(name):
    data = (FIXTURES / name).read_bytes()
    assert Game.from_json(data) == VERSION_1[name]
    assert describe_game(VERSION_1[name]) == json.loads(data)


@given(sc.games() | sc.games(variants=True), st.sampled_from("XO"), st.data())
def test_a_description_reads_back(game, first, data):
    position = data.draw(sc.positions(game.at(game.board, turn=first) if game.turns == "XO" else game))
    assert eval(repr(position)) == position
    assert Game.from_json(json.dumps(describe_game(position))) == position


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_encodings_and_line_ends(encoding):
    text = '{\r\n"shape": [3, 3],\r\n"board": "✗○·/···/···"\r\n}\r\n'
    assert Game.from_json(text.encode(encoding)) == Game.grid((3, 3)).play(0, 1)


def test_defaults_and_other_notations():
    game = Game.grid((2, 2))
    assert Game.from_json('{"shape": [2, 2], "k": null, "board": null, "turn": null}') == game
    assert Game.from_json('{"version": 1.0, "shape": [2.0, 2.0]}') == game
    assert Game.from_json('{"shape": [2, 2], "turn": "o"}') == game.at("....", turn="O")
    assert Game.from_json('{"shape": [2, 2], "board": [[1, 2], [0, 0]]}') == game.play(0, 1)


def test_the_command_lines_output_is_a_game_file():
    output = {"game": {"shape": [5, 5], "k": 4}, "question": "games", "result": {"total": "1"}}
    assert Game.from_json(json.dumps(output)) == Game.grid((5, 5), 4)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (" \n", "empty"),
        ('{"shape": [3, 3],\n "wrap": True}', "not valid JSON at line 2, column 10"),
        ("[3, 3]", "must be a JSON object"),
        ('{"game": "3x3"}', "must be a JSON object"),
        ("{}", "neither"),
        ('{"shape": [3], "cells": 3}', "both"),
        ('{"cells": 3}', 'needs "lines"'),
        ('{"shape": [3, 3], "k": 3, "k": 2}', "'k' twice"),
        ('{"shape": [3, 3], "misère": true}', "unknown key 'misère'.*did you mean 'misere'"),
        ('{"shape": [3, 3], "game": {"shape": [4, 4]}}', "unknown key 'game'"),
        ('{"shape": [3, 3], "lines": []}', "'lines' does not apply to a grid"),
        ('{"cells": 3, "lines": [], "wrap": true}', "'wrap' does not apply to a custom game"),
        ('{"version": 4, "players": 3}', "version 4.*upgrade"),
        ('{"version": "1", "shape": [3]}', '"version" must be a whole number'),
        ('{"version": true, "shape": [3]}', '"version" must be a whole number'),
        ('{"shape": "3x3"}', "shape must be a list"),
        ('{"shape": [3, 3], "k": 2.5}', "k must be a whole number"),
        ('{"shape": [3, 3], "wrap": "false"}', "wrap must be true or false"),
        ('{"shape": [3, 3], "turn": 1}', '"turn" must be'),
        ('{"cells": 3, "lines": [[1, 2, 3]]}', "cell 3 of a line is out of range"),
        ('{"shape": [3], "k": ' + "9" * 5000 + "}", "5,000 digits"),
        ("[" * 100_000, "nested too deeply"),
        ('{"shape": [3]}' + " " * 2**20, "over 1 MB"),
        (b'{"mis\xe8re": true}', "not UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals_name_the_cause(source, cause):
    with pytest.raises(InvalidGameError, match=cause):
        Game.from_json(source)


def test_boards_and_limits_keep_their_own_errors():
    with pytest.raises(InvalidBoardError, match="players alternate"):
        Game.from_json('{"shape": [3, 3], "board": "XX./.../..."}')
    with pytest.raises(TooLargeError, match="too many cells"):
        Game.from_json('{"shape": [100, 100]}')


KEYS = [
    "k",
    "wrap",
    "misere",
    "lines",
    "symmetries",
    "columns",
    "board",
    "turn",
    "version",
    "shape",
    "cells",
    "points",
]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 4) | st.floats() | st.text("XO./", max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=1),
    max_leaves=5,
)


@given(
    st.sampled_from([{"shape": [2, 2]}, {"cells": 4, "lines": [[0, 1]]}]),
    st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2),
)
def test_any_values_give_a_game_or_a_symcount_error(valid, changes):
    with suppress(SymcountError):
        assert isinstance(Game.from_json(json.dumps(valid | changes)), Game)


@pytest.mark.parametrize("text", ["5x5", "5X5", "5×5", " 5 x 5 ", "5*5", "５ｘ５", "5"])
def test_ways_to_write_a_size(text):
    assert read_size(text) == (5, 5)


def test_sizes_keep_their_order():
    assert read_size("6x7") == (6, 7)
    assert read_size("2x3x4") == (2, 3, 4)


@pytest.mark.parametrize("text", ["", "x", "5x", "3xN", "-3x3", "2.5", "5²", "qubic", "5x5.json", "9" * 5000])
def test_other_text_is_no_size(text):
    assert read_size(text) is None


def test_points_need_version_3_and_are_no_rule():
    plain = Game(3, [(0, 1), (1, 2)])
    game = Game(3, plain.lines, points=[(0, 4), (2, 0.5), (4.0, 4)])
    text = (FIXTURES / "points-v3.json").read_text()
    assert json.loads(game.to_json()) == json.loads(text)
    for copy in Game.from_json(text), eval(repr(game)), game.play(1).with_all_symmetries():
        assert copy.points == ((0, 4), (2, 0.5), (4, 4))
    assert (game, plain.points, json.loads(plain.to_json())["version"]) == (plain, None, 1)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([(0, 0)], "each of the 3 cells"),
        ([(0, 0), (1, 1), (0.0, 0)], "the same"),
        ([(0, 0), (1, 1), (0, 5e-324)], "too near"),
        ([(0, 0), (1, 1), (0, float("nan"))], "two finite numbers"),
        ([(0, 0), (1, 1), (0, 10**400)], "two finite numbers"),
        ([(0, 0), (1, 1), (0, "2")], "two finite numbers"),
        ([(0, 0), (1, 1), (0, 2, 3)], "two finite numbers"),
        ([0, 1, 2], "a pair"),
    ],
)
def test_bad_points_are_refused(points, cause):
    with pytest.raises(InvalidGameError, match=cause):
        Game(3, [(0, 1)], points=points)


def test_pictures_put_the_cells_at_their_points():
    game = Game(3, [(0, 1)], points=[(10, 5), (20, -5), (40, 5)])
    assert re.findall(r'<rect x="([\d.]+)" y="([\d.]+)"', game._repr_svg_()) == [
        ("0.0", "40.0"),
        ("40.0", "0.0"),
        ("120.0", "40.0"),
    ]
    assert (
        "M0.0 40.0h40v40h-40zM40.0 0.0h40v40h-40zM120.0 40.0h40"
        in gallery(game, iter_positions(game, max_ply=0)).svg
    )
