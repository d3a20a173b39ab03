"""`Game`: its geometry, moves, legality and canonical boards, and what it refuses."""

import pickle
from itertools import product
from math import factorial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symcount import Game, InvalidArgumentError, InvalidBoardError, InvalidGameError, TooLargeError
from symcount import strategies as sc
from symcount._game import start_of

TIC_TAC_TOE = Game.grid((3, 3))
CONNECT_FOUR = Game.grid((6, 7), 4, gravity=True)
POSITIONS = sc.games().flatmap(sc.positions)


def marks_of(board):
    return board.replace("/", "")


def moved(marks, permutation):
    return "".join(marks[permutation.index(cell)] for cell in range(len(marks)))


@pytest.mark.parametrize(("side", "axes"), [(3, 2), (5, 2), (3, 3), (4, 3), (3, 4)])
def test_a_hypercube_has_the_known_lines_and_rigid_motions(side, axes):
    game = Game.grid((side,) * axes)
    assert len(game.lines) == ((side + 2) ** axes - side**axes) // 2
    assert len(set(game.symmetries)) == 2**axes * factorial(axes)


@pytest.mark.parametrize(
    ("game", "lines", "symmetries"),
    [
        (CONNECT_FOUR, 69, 2),
        (Game.grid((15, 15), 5), 572, 8),
        (Game.grid((3, 4)), 14, 4),
        (Game.grid((3, 3), diagonals=False), 6, 8),
        (Game.grid((3, 3), wrap=True), 12, 72),  # the affine plane of order 3
        (Game.grid((3, 3), 4, wrap=True), 0, 72),  # a line may not visit a cell twice
        (Game.grid((3, 4), wrap=True, gravity=True), 12 + 4 + 8, 8),  # the first axis does not wrap
        (Game.grid((4, 4, 4), gravity=True), 76, 8),
        (Game.grid((3, 3), 1), 9, 8),
        (Game.grid((5,), 3, wrap=True), 5, 10),
        (Game.grid((1, 1)), 1, 1),
    ],
    ids=repr,
)
def test_lines_and_symmetries(game, lines, symmetries):
    assert (len(game.lines), len(game.symmetries)) == (lines, symmetries)


@given(sc.games(), st.data())
def test_symmetries_are_a_group_that_preserves_the_rules(game, data):
    g, h = data.draw(sc.symmetries(game)), data.draw(sc.symmetries(game))
    assert game.symmetries[0] == tuple(range(game.cells))
    assert tuple(h[cell] for cell in g) in game.symmetries
    assert {tuple(sorted(g[cell] for cell in line)) for line in game.lines} == set(game.lines)
    assert {tuple(g[cell] for cell in column) for column in game.columns} == set(game.columns)


@given(st.lists(st.integers(1, 4), min_size=1, max_size=3), st.booleans(), st.booleans())
def test_a_grids_group_order_is_known_before_it_is_listed(shape, wrap, gravity):
    game = Game.grid(shape, wrap=wrap, gravity=gravity)
    assert start_of(game).rules.grid.group_order() == len(game.symmetries)


def test_attributes():
    game = Game.grid((2, 3), gravity=True).play(4)
    assert (game.cells, game.shape, game.k, game.wrap, game.misere) == (6, (2, 3), 2, False, False)
    assert game.columns == ((3, 0), (4, 1), (5, 2))
    assert (game.board, game.ply, game.turn, game.moves, game.outcome) == (".../.X.", 1, "O", (1, 3, 5), None)
    custom = Game(3, [[2, 0], {0, 2}]).play(1)
    assert (custom.shape, custom.k, custom.wrap) == (None, None, None)
    assert (custom.lines, custom.board) == (((0, 2),), ".X.")
    assert Game.grid((2, 2, 2)).play(0, 7).board == "X./..//../.O"


def test_endings():
    won = TIC_TAC_TOE.play(0, 3, 1, 4, 2)
    assert (won.outcome, won.moves, won.turn) == ("X", (), "O")
    assert Game.grid((3, 3), misere=True).play(0, 3, 1, 4, 2).outcome == "O"
    assert TIC_TAC_TOE.at("XOX/XOO/OXX").outcome == "Draw"
    assert TIC_TAC_TOE.at("XOX/OXO/OXX").outcome == "X"
    assert Game.grid((2, 5), 3).at("XX.XX/OO.OO").play(2).outcome == "X"


def test_at_replaces_the_start():
    assert TIC_TAC_TOE.play(0, 1).at(".../.X./...") == TIC_TAC_TOE.play(4)
    assert TIC_TAC_TOE.at("." * 9, turn="O").play(4) == TIC_TAC_TOE.at(".../.O./...", turn="X")


def test_drop():
    assert CONNECT_FOUR.drop("4453") == CONNECT_FOUR.drop([4, 4, 5, 3]) == CONNECT_FOUR.play(38, 31, 39, 37)
    wide = Game.grid((2, 12), 4, gravity=True)
    assert wide.drop("12, 1") == wide.drop("12 1") == wide.play(23, 12)


@given(POSITIONS)
def test_a_game_is_a_value(game):
    for twin in (pickle.loads(pickle.dumps(game)), eval(repr(game))):
        assert twin == game
        assert hash(twin) == hash(game)
    assert all(game.play(cell) != game for cell in game.moves)
    with pytest.raises(AttributeError):
        game.board = ""


def test_numpy_integers_become_pythons_own():
    game = Game.grid(np.array([3, 3]), np.int8(3)).play(np.int64(4))
    assert repr(game) == "Game.grid((3, 3), k=3).at('.../.X./...')"


def reachable(game, first):
    """Each position that play reaches, with its outcome, from the lines and columns alone."""
    other = {"X": "O", "O": "X"}
    found, pending = {}, [("." * game.cells, first)]
    while pending:
        marks, turn = position = pending.pop()
        if position in found:
            continue
        if any(all(marks[cell] == other[turn] for cell in line) for line in game.lines):
            found[position] = turn if game.misere else other[turn]
            continue
        found[position] = None if "." in marks else "Draw"
        floating = {cell for stack in game.columns for cell in [c for c in stack if marks[c] == "."][1:]}
        pending += [
            (marks[:cell] + turn + marks[cell + 1 :], other[turn])
            for cell in range(game.cells)
            if marks[cell] == "." and cell not in floating
        ]
    return found


def assert_legality_is_exact(game):
    accepted = {}
    for marks, turn in product(map("".join, product("XO.", repeat=game.cells)), "XO"):
        try:
            accepted[marks, turn] = game.at(marks, turn=turn).outcome
        except InvalidBoardError:
            continue
    assert accepted == reachable(game, "X") | reachable(game, "O")


@pytest.mark.parametrize(
    "game",
    [TIC_TAC_TOE, Game.grid((3, 3), gravity=True), Game.grid((4, 2), 3, gravity=True), Game.grid((8,), 2)],
    ids=repr,
)
def test_legality_is_exact(game):
    assert_legality_is_exact(game)


@settings(max_examples=40)
@given(sc.games().filter(lambda game: game.cells <= 7))
def test_legality_is_exact_in_any_game(game):
    assert_legality_is_exact(game)


@pytest.mark.parametrize(
    ("game", "board", "cause"),
    [
        (TIC_TAC_TOE, "XX./.../...", "X has 2 and O has 0"),
        (TIC_TAC_TOE, "O../.../...", "if O began, pass turn='X'"),
        (TIC_TAC_TOE, "XXX/OOO/...", "both players have a line"),
        (TIC_TAC_TOE, "OOO/XX./XX.", "X moved after O had won"),
        (Game.grid((7,), 2), "XXOXXO.", "players alternate"),
        (Game.grid((9,), 2), "OXXOXXO..", "no one cell lies on all of X's lines"),
        (Game.grid((3, 3), gravity=True), ".../.X./O..", "floating mark at row 2, column 2"),
        (Game.grid((4, 3), gravity=True), "O../X../X.O/XOX", "marks rest on top of X's line"),
        (Game.grid((3, 3), gravity=True), ".../X../O..", "no alternating move order"),
    ],
)
def test_an_illegal_board_names_the_cause(game, board, cause):
    with pytest.raises(InvalidBoardError, match=cause):
        game.at(board)


def test_there_are_2862_classes_of_3x3_boards():
    classes = {TIC_TAC_TOE.canonicalize("".join(marks)) for marks in product("XO.", repeat=9)}
    sizes = {canonical.board: canonical.multiplicity for canonical in classes}
    assert (len(sizes), sum(sizes.values())) == (2862, 3**9)


@given(POSITIONS, st.data())
def test_the_canonical_board_is_the_least_image_under_the_whole_group(game, data):
    marks = data.draw(st.text("XO.", min_size=game.cells, max_size=game.cells))
    images = sorted((moved(marks, g), g) for g in game.symmetries)
    canonical = game.canonicalize(marks)
    assert (marks_of(canonical.board), canonical.permutation) == images[0]
    assert canonical.multiplicity == len({image for image, _ in images})


def test_pictures():
    assert TIC_TAC_TOE.play(4)._repr_svg_().startswith("<svg")
    assert Game(3, []).play(0)._repr_svg_() != Game(3, []).play(1)._repr_svg_()
    assert TIC_TAC_TOE.canonicalize("XO./.../...")._repr_svg_().count("<circle") == 8


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Game.grid((3, 0)), "each side must be at least 1"),
        (lambda: Game.grid((3, 2.5)), "each side must be a whole number"),
        (lambda: Game.grid(()), "no sides"),
        (lambda: Game.grid(3), "shape must be a list"),
        (lambda: Game.grid("3x3"), "shape must be a list"),
        (lambda: Game.grid({3, 4}), "shape must be a list"),
        (lambda: Game.grid(np.array(3)), "shape must be a list"),
        (lambda: Game.grid((3, 3), 0), "k must be at least 1"),
        (lambda: Game.grid((3, 3), True), "k must be a whole number"),
        (lambda: Game.grid((3, 3), wrap="no"), "wrap must be True or False"),
        (lambda: Game(0, []), "cells must be at least 1"),
        (lambda: Game(3, [0, 1, 2]), "each line must be a list"),
        (lambda: Game(3, [[1, 2, 3]]), "cell 3 of a line is out of range"),
        (lambda: Game(3, [[-1]]), "cell -1 of a line is out of range"),
        (lambda: Game(3, [[]]), "a line is empty"),
        (lambda: Game(3, [[0, 0]]), "names a cell twice"),
        (lambda: Game(3, [], columns=[[0, 1], [1, 2]]), "cell 1 is in two columns"),
        (lambda: Game(3, [], columns=[{1, 0}]), "each column must be a list"),
        (lambda: Game(3, [], symmetries=[[1, 0]]), "not a permutation"),
        (lambda: Game(3, [], symmetries=[{2, 1, 0}]), "each symmetry must be a list"),
        (lambda: Game(3, [[0, 1]], symmetries=[[2, 1, 0]]), "does not preserve the lines"),
        (lambda: Game(2, [], columns=[[0, 1]], symmetries=[[1, 0]]), "does not preserve the columns"),
    ],
)
def test_bad_rules(make, cause):
    with pytest.raises(InvalidGameError, match=cause):
        make()


@pytest.mark.parametrize(
    ("make", "things"),
    [
        (lambda: Game.grid((33, 32)), "cells"),
        (lambda: Game.grid((10**5000,)), "cells"),
        (lambda: Game(1025, []), "cells"),
        (lambda: Game.grid((1,) * 33), "axes"),
        (lambda: Game(3, iter(lambda: [0], None)), "lines"),
        (lambda: Game.grid((2,) * 10), "symmetries"),
        (lambda: Game(50, [], symmetries=[[1, 0, *range(2, 50)], [*range(1, 50), 0]]), "symmetries"),
    ],
)
def test_limits(make, things):
    with pytest.raises(TooLargeError, match=f"too many {things}"):
        make()


def test_the_largest_board_is_allowed():
    assert Game.grid((32, 32), 5).play(1023).board.endswith("..X")


@pytest.mark.parametrize(
    ("move", "error", "cause"),
    [
        (lambda: TIC_TAC_TOE.play(9), InvalidBoardError, "out of range"),
        (lambda: TIC_TAC_TOE.play(-1), InvalidBoardError, "out of range"),
        (lambda: TIC_TAC_TOE.play(5, 5), InvalidBoardError, "row 2, column 3 is already taken by X"),
        (lambda: TIC_TAC_TOE.play(0, 3, 1, 4, 2, 5), InvalidBoardError, "the game is over"),
        (lambda: TIC_TAC_TOE.play(1.5), InvalidArgumentError, "whole number"),
        (lambda: TIC_TAC_TOE.at("." * 9, turn="Z"), InvalidArgumentError, "turn must be"),
        (lambda: TIC_TAC_TOE.drop("1"), InvalidArgumentError, "needs a game with gravity"),
        (lambda: CONNECT_FOUR.play(0), InvalidBoardError, "would float"),
        (lambda: CONNECT_FOUR.drop("0"), InvalidBoardError, "no column 0"),
        (lambda: CONNECT_FOUR.drop("1" * 7), InvalidBoardError, "it is full"),
        (lambda: CONNECT_FOUR.drop("12121212"), InvalidBoardError, "the game is over"),
        (lambda: CONNECT_FOUR.drop("a1"), InvalidBoardError, "must be numbers"),
        (lambda: CONNECT_FOUR.drop("4, 12"), InvalidBoardError, "no column 12"),
        (lambda: CONNECT_FOUR.drop(4453), InvalidArgumentError, "text such as"),
        (lambda: CONNECT_FOUR.drop({4, 3}), InvalidArgumentError, "text such as"),
        (lambda: Game.grid((2, 12), gravity=True).drop("12"), InvalidBoardError, "ambiguous"),
        (lambda: Game.grid((2, 12), gravity=True).drop("1,0000000013"), InvalidBoardError, "no column"),
    ],
)
def test_bad_moves(move, error, cause):
    with pytest.raises(error, match=cause):
        move()
