"""Listings, Burnside's terms and whole groups, against the oracle; and their pictures."""

import json
import pickle
import sys
from dataclasses import asdict, replace
from fractions import Fraction
from itertools import islice
from types import SimpleNamespace
from xml.etree import ElementTree

import canonaut
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from oracle_cases import MAX_GROUP, Case, assert_agrees, cases, empty_boards, grid, max_plies, methods_for

import symcount
from proofs.independent import rules
from proofs.independent.oracle import Oracle
from symcount import (
    Engine,
    Game,
    InvalidArgumentError,
    InvalidBoardError,
    InvalidGameError,
    TooLargeError,
    VerificationError,
    burnside_table,
    count_fills,
    count_games,
    count_positions,
    estimate_fill_odds,
    fill_odds,
    gallery,
    iter_fills,
    iter_games,
    iter_positions,
)

FEW = settings(max_examples=settings().max_examples // 3)
UP_TO = st.sampled_from([None, "symmetry"])
GAME = Game.grid((3, 3))
FIFTEEN = Game(9, [(a, b, c) for c in range(9) for b in range(c) for a in range(b) if a + b + c + 3 == 15])
SVG = "{http://www.w3.org/2000/svg}"


# Listings


@given(cases(max_empty=7), UP_TO)
def test_the_fills_are_the_oracles(case, up_to):
    assert list(map(asdict, iter_fills(case.game, up_to=up_to))) == case.oracle.iter_fills(up_to=up_to)


@given(cases(max_empty=4), UP_TO)
def test_the_games_are_the_oracles(case, up_to):
    assert list(map(asdict, iter_games(case.game, up_to=up_to))) == case.oracle.iter_games(up_to=up_to)


@FEW
@given(empty_boards(max_cells=10), UP_TO, st.data())
def test_fills_begin_from_any_marks(case, up_to, data):
    marks = data.draw(st.text("XO..", min_size=case.rules.cells, max_size=case.rules.cells))
    oracle, game, board = Oracle(case.rules, marks), case.game, case.rules.text(marks)
    assert list(map(asdict, iter_fills(game, up_to=up_to, board=board))) == oracle.iter_fills(up_to=up_to)
    for engine in map(Engine, methods_for("count_fills", game)):
        found = count_fills(game, up_to=up_to, board=board, engine=engine)
        assert asdict(found) == oracle.count_fills(up_to=up_to)
    assert asdict(fill_odds(game, Fraction(2, 7), board=board)) == oracle.fill_odds(p=Fraction(2, 7))


@pytest.mark.parametrize("board", ["XX./.../...", "XXX/.../...", "OOO/XXX/...", "O../.../..."])
def test_estimates_begin_from_any_marks(board):
    exact = Oracle(rules.grid((3, 3)), board.replace("/", "")).fill_odds()
    found = estimate_fill_odds(GAME.play(4), board=board, seed=1, confidence=0.9999)
    for kind in ("x_only", "o_only", "both", "neither"):
        estimate = getattr(found, kind)
        assert estimate.low <= exact[kind] <= estimate.high
        assert estimate.high - estimate.low < 0.02


def test_the_coin_puzzles_five_classes():
    five = [
        f for f in iter_fills(GAME, up_to="symmetry") if f.x_marks == 5 and f.kind in ("o_only", "neither")
    ]
    found = sorted((fill.kind, fill.multiplicity) for fill in five)
    assert found == [("neither", 4), ("neither", 4), ("neither", 8), ("o_only", 4), ("o_only", 8)]


def test_a_stream_begins_at_once_on_the_largest_board():
    endless = Game.grid((32, 32), 33)
    assert next(iter_games(endless, up_to="symmetry")).moves == tuple(range(1024))
    assert [fill.x_marks for fill in islice(iter_fills(endless, up_to="symmetry"), 2)] == [0, 1]


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: iter_games(GAME, up_to="equivalent-moves"), InvalidArgumentError, "not by equivalent moves"),
        (lambda: iter_fills(GAME, up_to=True), InvalidArgumentError, "up_to must be"),
        (lambda: iter_fills(GAME, board="XX"), InvalidBoardError, "cells"),
        (lambda: gallery(GAME, 5), InvalidArgumentError, "a gallery takes"),
        (lambda: gallery(GAME, [Game.grid((4, 4))]), InvalidArgumentError, "shape"),
        (lambda: gallery(GAME, iter_fills(Game.grid((1, 9)))), InvalidArgumentError, "shape"),
        (lambda: gallery(GAME, iter_games(GAME)), TooLargeError, "1,000 boards"),
        (lambda: burnside_table(symcount.solve, GAME), InvalidArgumentError, "count_games"),
        (lambda: burnside_table(count_games, GAME, up_to="symmetry"), InvalidArgumentError, "no up_to"),
        (lambda: burnside_table(count_games, Game.named("gomoku")), TooLargeError, "predicted"),
        (lambda: Game.from_json('{"shape": [3], "all_symmetries": 1}'), InvalidGameError, "true or false"),
    ],
)
def test_bad_input_is_refused_at_the_call(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


# Burnside's terms


def assert_terms_agree(case, noun, **arguments):
    question, group = getattr(symcount, f"count_{noun}"), case.oracle.own_symmetries
    expected = {}
    for method in set(methods_for(question.__name__, case.game)) - {"columns"}:  # it has no terms
        terms = burnside_table(question, case.game, engine=Engine(method), **arguments)
        assert (terms[0].name, sum(term.size for term in terms)) == ("identity", len(group))
        assert len({term.name for term in terms}) == len(terms)
        for term in terms:
            g = term.symmetry
            if g not in expected:
                expected[g] = getattr(case.oracle, f"fixed_{noun}")(g, **arguments)
            assert asdict(term.fixed) == expected[g], f"{method}: {term.name}"
            assert term.size == len({tuple(h[g[h.index(cell)]] for cell in range(len(g))) for h in group})


@FEW
@given(cases(max_empty=6, max_cells=12), st.sampled_from(["games", "positions", "fills"]), st.data())
def test_each_term_is_what_its_symmetry_fixes(case, noun, data):
    assert_terms_agree(case, noun, **({} if noun == "fills" else {"max_ply": data.draw(max_plies(case))}))


@pytest.mark.parametrize(
    ("case", "noun"),
    [
        (grid((3, 3), 3), "positions"),
        (grid((3, 3), 3), "fills"),
        (grid((3, 3), 2), "games"),
        (grid((3, 3), 2, gravity=True), "games"),
        (grid((3, 3), 3, gravity=True), "positions"),
        (grid((2, 2), 2), "games"),
        (grid((3, 3), 3, "XXX/.../O.O", "O"), "games"),
        (grid((3, 3), 3, wrap=True), "fills"),
    ],
)
def test_the_terms_of_symmetric_starts(case, noun):
    assert_terms_agree(case, noun)


def test_terms_share_no_saved_work(tmp_path):
    case, engine = grid((3, 3), 3), Engine("transfer", checkpoint=tmp_path)
    for term in burnside_table(count_fills, case.game, engine=engine):
        assert asdict(term.fixed) == case.oracle.fixed_fills(term.symmetry)


def names(game):
    return {term.name: term.size for term in burnside_table(count_games, game, max_ply=0)}


def test_the_names_of_symmetries():
    square = {
        "identity": 1,
        "quarter turn": 2,
        "half turn": 1,
        "straight reflection": 2,
        "diagonal reflection": 2,
    }
    assert names(GAME) == names(Game.grid((2, 2))) == square
    assert names(Game.named("connect-four")) == {"identity": 1, "left-right reflection": 1}
    assert set(names(Game.grid((2, 3)))) == {
        "identity",
        "half turn",
        "left-right reflection",
        "top-bottom reflection",
    }
    assert names(Game.grid((3,), wrap=True)) == {"identity": 1, "shift": 2, "straight reflection": 3}
    assert names(FIFTEEN.with_all_symmetries()) == {
        "identity": 1,
        "3 swaps (1)": 2,
        "3 swaps (2)": 2,
        "4 swaps": 1,
        "2 cycles of 4": 2,
    }
    cube = names(Game.grid((3, 3, 3)))
    assert (cube["third turn"], cube["quarter turn"], cube["point reflection"]) == (8, 6, 1)
    assert {cube["half turn (1)"], cube["half turn (2)"]} == {3, 6}


# Whole groups


@given(empty_boards(max_cells=7))
def test_the_whole_group_is_what_a_search_of_all_permutations_finds(case):
    game = case.game.with_all_symmetries()
    assert set(game.symmetries) == rules.all_symmetries(case.rules)
    assert (game.group_order, game.shape) == (len(game.symmetries), case.game.shape)
    assert Game.from_json(game.to_json()) == game == eval(repr(game)) == pickle.loads(pickle.dumps(game))


class Widened(Case):
    @property
    def rules(self):
        plain = Case(self.arguments).rules
        return replace(plain, symmetries=rules.all_symmetries(plain))

    @property
    def game(self):
        return Case(self.arguments, self.board, self.turn).game.with_all_symmetries()


@FEW
@given(cases(max_empty=5, max_cells=7), st.sampled_from(["count_games", "count_positions", "count_fills"]))
def test_each_method_counts_under_the_whole_group(case, question):
    widened = Widened(case.arguments, case.board, case.turn)
    assume(widened.game.group_order <= MAX_GROUP)
    assert_agrees(widened, question, up_to="symmetry")


@pytest.mark.parametrize(
    "options", [{"wrap": True}, {"diagonals": False}, {"gravity": True, "diagonals": False}]
)
def test_each_method_counts_a_grid_under_more_than_its_motions(options):
    widened = Widened({"shape": (3, 3), "k": 3, **options})
    assert widened.game.group_order > Case(widened.arguments).game.group_order
    assert_agrees(widened, "count_positions", up_to="symmetry", max_ply=5)
    assert_agrees(widened, "count_games", up_to="equivalent-moves", max_ply=5)
    assert_agrees(widened, "count_fills", up_to="symmetry")
    assert_agrees(widened, "solve")


@pytest.mark.parametrize(
    ("game", "order"),
    [
        (Game.grid((4, 4)), 32),
        (Game.grid((5, 5)), 32),
        (Game.named("qubic"), 192),
        (Game.grid((3, 3), wrap=True), 432),
    ],
)
def test_the_known_orders(game, order):
    assert game.with_all_symmetries().group_order == order


def test_adding_up_to_fifteen_is_tic_tac_toe():
    assert count_positions(FIFTEEN, up_to="symmetry").total == 5478
    assert count_positions(FIFTEEN.with_all_symmetries(), up_to="symmetry").total == 765
    assert "all_symmetries" not in json.loads(FIFTEEN.to_json())


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (Game.grid((32, 32), 1), "too many symmetries"),
        (Game.grid((32, 32), 33), "too many symmetries"),
        (Game.grid((8, 8), diagonals=False), "too many symmetries"),
        (Game.grid((10, 10, 10), 2), "10,000 lines"),
    ],
)
def test_a_group_past_the_limit_is_refused(game, cause):
    with pytest.raises(TooLargeError, match=cause):
        game.with_all_symmetries()


@pytest.mark.parametrize("spoil", [lambda found: found[:1], lambda found: [[1, 0, *range(2, 17)], *found]])
def test_a_wrong_search_is_caught(spoil, monkeypatch):
    def canonize(*arguments, search=canonaut.raw.canonize, **options):
        graph = search(*arguments, **options)
        sizes = {name: getattr(graph, name) for name in ("group_size1", "group_size2")}
        return SimpleNamespace(generators=spoil(graph.generators), **sizes)

    monkeypatch.setattr(canonaut.raw, "canonize", canonize)
    with pytest.raises(VerificationError):
        FIFTEEN.with_all_symmetries()


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "canonaut", None)
    with pytest.raises(InvalidArgumentError, match=r"symcount\[symmetries\]"):
        GAME.with_all_symmetries()


# Pictures


def boards_in(picture):
    """Each board's title, words, and the colours that are struck through it."""
    groups = (
        g for g in ElementTree.fromstring(picture.svg).iter(f"{SVG}g") if g.find(f"{SVG}title") is not None
    )
    return [
        (
            g.findtext(f"{SVG}title"),
            ["".join(text.itertext()) for text in g.iter(f"{SVG}text")],
            [path.get("d") for path in g.iter(f"{SVG}path") if "L" in path.get("d")],
        )
        for g in groups
    ]


def test_a_gallery_shows_moves_lines_and_outcomes():
    late = GAME.at("XOX/XOO/...")
    picture = gallery(late, iter_games(late))
    assert picture._repr_svg_() == picture.svg
    assert boards_in(picture) == [
        ("XOX/XOO/X..", ["1", "X wins"], ["M20 20L20 100"]),
        ("XOX/XOO/OXX", ["1", "2", "3", "draw"], []),
        ("XOX/XOO/XXO", ["1", "2", "3", "X wins"], ["M20 20L20 100"]),
        ("XOX/XOO/OXX", ["1", "2", "3", "draw"], []),
        ("XOX/XOO/.OX", ["1", "2", "O wins"], ["M60 20L60 100"]),
    ]


def test_a_gallery_of_classes_adds_up():
    picture = gallery(GAME, iter_positions(GAME, up_to="symmetry"))
    assert sum(int(words[-1].split()[0].lstrip("×")) for _, words, _ in boards_in(picture)) == 5478
    for words in ("5,478 positions in 765 classes", "group of order 8", "1,260 at ply 5"):
        assert words in picture.svg


@pytest.mark.parametrize(
    "game", [FIFTEEN, Game.named("qubic"), Game.grid((1,)), Game.grid((3, 3), wrap=True)]
)
def test_any_game_can_be_drawn(game):
    items = [next(iter_games(game)), next(iter_fills(game)), next(iter_positions(game, max_ply=0))]
    assert [board for board, _, _ in boards_in(gallery(game, items))] == [item.board for item in items]
    assert boards_in(gallery(game, [])) == []


def test_text_stays_text():
    fill = replace(next(iter_fills(GAME)), kind="<script>&")
    assert boards_in(gallery(GAME, [fill]))[0][1] == ["<script>&"]


def test_a_notebook_shows_the_terms_as_a_table():
    assert ">765</td>" in burnside_table(count_positions, GAME)._repr_html_()
