"""The commands, `label`, `review` and the page read the text of a game in one way."""

import io
import json
import re

import pytest
from command_line import document, symcount
from explorer.serving import lines_of

from symcount import Game, InvalidArgumentError, SymcountError, label_file, review

SQUARE, FALLING = Game.grid((3, 3)), Game.grid((3, 4), 3, gravity=True)


def by_the_command(game, text):
    line = "canon 3x4 --gravity --format json --drop" if game.columns else "canon --format json --play"
    status, out, err = symcount(line, text)
    if status:
        raise SymcountError(err)
    return json.loads(out)["given"].replace("/", "")


def by_label(game, text):
    file = io.BytesIO(json.dumps({"moves": text}).encode())
    file.name = "games.jsonl"
    (batch,) = label_file(game, file)
    return "".join(".XO"[code] for code in batch["boards"].ravel())


def by_the_page(game, text):
    (line,) = lines_of("position", game.to_json(), text)
    return line["board"]


def by_review(game, text):
    judged = review(game, game.drop_moves(text) if game.columns else text)
    return game.play(*(each.move for each in judged)).board.replace("/", "")


READERS = pytest.mark.parametrize("read", [by_the_command, by_label, by_the_page, by_review])


@READERS
def test_games_as_people_write_them(read):
    for text in (
        "b2 a3 c1 c3",
        "b2a3c1c3",
        "1. b2 a3 2. c1 c3 1-0",
        "1. b2 a3\n2. c1 c3 ½–½\n",
        "1.b2 2.a3 3.c1 4.c3 *",
        "1. b2 2. a3 c1 3. c3",
        "1. 4 0 2. 8 2 0-1",
        "1. 1,1 2. 0,0 3. 2,2 4. 0,2",
        "4\r\n0\r\n8\r\n2\r\n",
        "4, 0,\r\n8, 2",
        "4;0;8;2",
        "[4  0\n 8  2]",
        "['b2', 'a3', 'c1', 'c3']",
        "1,1\n0,0\n2,2\n0,2",
        "[[1, 1], [0, 0], [2, 2], [0, 2]]",
    ):
        assert read(SQUARE, text) == "O.O.X...X", text
    for text in "2231", "22 31", "b b c a", "1. 2 2 2. 3 1 1-0", "[2, 2, 3, 1]", '["b", "b", "c", "a"]':
        assert read(FALLING, text) == ".....O..OXX.", text


@READERS
@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        (SQUARE, "3 2\n1 4", "'3 2' may be .* a row and a column"),
        (SQUARE, "3\t2\r\n1\t0", "a row and a column"),
        (SQUARE, "3 2; 1 0", "a row and a column"),
        (SQUARE, "3 2, 1 0", "bare number '3'"),
        (SQUARE, "1. 3 2 2. 1 0", r"'\(3,2\)' for one cell"),
        (SQUARE, "1,2", "one cell"),
        (SQUARE, "1 4 0\n2 8 3", "after its number"),
        (SQUARE, "b2 a3 c1 1", "bare number '1' .* score"),
        (SQUARE, "(1,1) (0,0) 1", "bare number '1' .* score"),
        (SQUARE, "1 b2 a3 2 c1", "bare number '1' .* move's number"),
        (SQUARE, "1. b2 a3 2. c1 c3 1", "bare number '1'"),
        (SQUARE, "1. 4 0 2. 8 2 1", "1, may be a score"),
        (SQUARE, "1. b2 a3 2. c1 c3 resigns", "not 'resigns'"),
        (SQUARE, "1. b2 a3 3. c1", "do not count"),
        (FALLING, "1 2\n2 3", "after its number"),
        (FALLING, "22 1", "may be a score"),
        (FALLING, "banana", "no column 'n': .* a to d"),
        (FALLING, "1. b1 b2", "these are cells"),
    ],
    ids=lambda value: repr(value) if isinstance(value, str) else "",
)
def test_what_could_be_misread_is_refused_for_its_cause(read, game, text, cause):
    with pytest.raises(SymcountError, match=cause):
        read(game, text)


def test_moves_of_the_other_kind_are_sent_to_the_option_that_takes_them():
    for text, given, other, bottom in [
        ("1. d1 d2", "--drop", "--play", "...O.../...X..."),
        ("4453", "--play", "--drop", "...O.../..OXX.."),
    ]:
        assert other in symcount(f"canon connect-four {given}", text).err
        assert document(f"canon connect-four {other}", text)["given"].endswith(bottom)


@pytest.mark.parametrize(("read", "text"), [(by_label, "b1 b2"), (by_the_page, "b1 b2"), (by_the_page, "20")])
def test_no_other_place_is_sent_to_those_options(read, text):
    with pytest.raises(SymcountError) as refusal:
        read(FALLING, text)
    assert not re.search(r"play|first|--", str(refusal.value))


def test_read_moves():
    assert SQUARE.read_moves("1. b2 a3 2. c1") == (4, 0, 8)
    assert Game.named("wild").read_moves("Ob2 (0, 'X')") == ((4, "O"), (0, "X"))
    assert SQUARE.read_moves("") == ()
    with pytest.raises(SymcountError, match=r"'b2': .* already taken"):
        SQUARE.read_moves("b2 b2")
    with pytest.raises(InvalidArgumentError, match="takes text"):
        SQUARE.read_moves([4])


@pytest.mark.parametrize("text", ["1,2", "[1, 2]", "1 2", "b3,c3", "b3 2", "0,1 0,2", "(0,1) (0,2)"])
def test_ways_to_list_blocked_cells(text):
    assert document("games --max-ply 0 --blocked", text)["game"]["blocked"] == [1, 2]
