"""The oracle's variants, against published facts, another program's figures and counts made by hand."""

import json
from collections import Counter
from fractions import Fraction
from functools import cache
from math import factorial

import pytest

from proofs.independent import checksum, falling, subset_sums
from proofs.independent.oracle import Oracle, legal_positions
from proofs.independent.rules import all_symmetries, custom, grid
from proofs.support import reference

VARIANTS = json.loads((reference.DATA / "variants.json").read_text(encoding="utf-8"))
OUTCOMES = {"x_wins": "X", "o_wins": "O", "draws": "Draw"}


def oracle(shape, k=None, **options):
    return Oracle(grid(tuple(shape), k, **options))


def ends(tally):
    return tuple(tally[name] for name in OUTCOMES)


@pytest.mark.parametrize(
    "entry", [entry for entry in VARIANTS if "solution" in entry], ids=lambda entry: str(entry["game"])
)
def test_recorded_figures(entry):
    game = oracle(**entry["game"])

    @cache
    def games(board):
        """There are too many to list."""
        outcome = game.outcome(board)
        return Counter([outcome]) if outcome else sum(map(games, game.children(board).values()), Counter())

    positions, solution = game.count_positions(), game.solve()
    assert entry["figures"] == {
        "games": {name: str(games(game.board)[outcome]) for name, outcome in OUTCOMES.items()},
        "positions": {name: str(positions[name]) for name in [*OUTCOMES, "unfinished"]},
    }
    assert entry["solution"] == json.loads(json.dumps({key: solution[key] for key in entry["solution"]}))


def test_either_mark():
    """On three cells there are 3! orders and 2^3 markings. Two markings are a line, which X completes."""
    game = oracle((3,), 3, pieces="either")
    assert list(game.children(".X.")) == [(0, "O"), (0, "X"), (2, "O"), (2, "X")]
    assert ends(game.count_games()) == (12, 0, 36)
    assert ends(game.random_play_odds()) == (Fraction(1, 4), 0, Fraction(3, 4))
    assert ends(game.count_games(up_to="symmetry")) == (6, 0, 18)  # the mirror fixes no order
    assert Counter(each["multiplicity"] for each in game.iter_games(up_to="symmetry")) == {2: 24}
    assert game.fixed_games((2, 1, 0), max_ply=1)["unfinished"] == 2
    # After an end, 4 moves and then 2. After the middle, 2 and then 2.
    assert game.count_games(up_to="equivalent-moves")["total"] == 2 * 4 * 2 + 2 * 2 * 2
    # O spoils the line with one of two marks in either cell, and X may then put anything.
    assert ends(game.count_perfect_games()) == (0, 0, 6 * 2 * 2)
    assert ends(game.play_odds(x="best")) == (Fraction(1, 2), 0, Fraction(1, 2))


def test_a_shared_line_is_won_by_whoever_moved():
    rules = grid((3,), 3, pieces="same")
    assert [Oracle(rules, turn=first).game_value() for first in "XO"] == ["X", "O"]
    assert [Oracle(rules, "XXX", turn).game_value() for turn in "XO"] == ["O", "X"]
    assert oracle((3,), 3, pieces="same", turns="XXO").game_value() == "O"
    assert oracle((3,), 3, pieces="same", maker="O").game_value() == "O"


def test_a_maker():
    """X takes two of three cells, and they are a line unless O has the middle."""
    assert ends(oracle((3,), 2, maker="X").count_games()) == (4, 2, 0)
    assert ends(oracle((3,), 2, maker="X", misere=True).count_games()) == (2, 4, 0)
    assert ends(oracle((3,), 2, maker="O").count_games()) == (6, 0, 0)
    assert grid((5,), 2, maker="O").outcome("XX.O.") is None


@pytest.mark.parametrize(
    ("turns", "players"), [("X(OOXX)", "XOOXXOOXX"), ("XX(OX)", "XXOXOXOXO"), ("XXO", "XXOXXOXXO")]
)
def test_turns(turns, players):
    rules = grid((3, 3), turns=turns)
    assert "".join(map(rules.player, range(9))) == players
    assert Oracle(rules, players[:2] + "." * 7).turn == players[2]


def test_two_marks_in_a_turn():
    game = oracle((3,), 2, turns="XXO")
    assert game.solve() == {"value": "X", "best_moves": (0, 1, 2), "plies": 2, "fastest_moves": (0, 1, 2)}
    assert legal_positions(grid((2,), 2, turns="OOX")) == {("..", "O"), ("O.", "O"), (".O", "O"), ("OO", "X")}
    with pytest.raises(ValueError, match="have X next"):
        Oracle(game.rules, "X..", "O")


def test_blocked_cells():
    ring, corner = oracle((3, 3), blocked=[4]), oracle((3, 3), blocked=[0])
    assert (ring.board, ring.plies()) == ("....#....", range(9))
    assert [(len(g.rules.lines), len(g.rules.symmetries)) for g in (ring, corner)] == [(4, 8), (5, 2)]
    assert ring.count_colorings(2) == (2**8 + 2 * 2**2 + 2**4 + 4 * 2**5) // 8
    assert ring.count_fills()["total"] == 2**8
    assert ends(oracle((5,), 3, blocked=[2]).count_games()) == (0, 0, factorial(4))
    falling_past = oracle((4, 1), 2, gravity=True, blocked=[2]).iter_games()
    assert [(game["moves"], game["board"]) for game in falling_past] == [((3, 1, 0), "X/O/#/X")]


def test_losing_lines():
    rules = grid((5,), 4, losing=3, pieces="same")
    assert [rules.outcome(board) for board in ("XXX..", "XX.X.", "XXXX.")] == ["O", None, "O"]
    assert grid((5,), 4, losing=3, pieces="same", misere=True).outcome("XXX..") == "X"
    assert grid((6,), 4, losing=3, wrap=True).outcome("XXO.OX") == "O"
    assert [grid((3, 3), losing=2, diagonals=d).outcome("X.O.X....") for d in (True, False)] == ["O", None]
    # X loses on taking cell 0, and else wins with 1. After 2, O has the same choice.
    assert ends(Oracle(custom(3, [[1]], losing=[[0], [1]])).count_games()) == (2, 2, 0)
    assert custom(3, [], losing=[[0, 1], [1, 2]], blocked=[2]).losing == {frozenset([0, 1])}


def test_exact_runs():
    """Of the 6 pairs, 3 are neighbours. After the others, a third mark makes a run of two or of three."""
    assert ends(oracle((4,), 2, pieces="same", exact=True).count_games()) == (2 * 4, 2 * 3, 2 * 2)
    assert grid((3, 4), 3, exact=True).outcome("XXXX" + "OO.O" + "....") is None
    assert grid((3, 4), 3, exact=True).outcome("XXXX" + "OXOO" + "OXO.") == "X"
    assert grid((5,), 2, exact=True, pieces="same", blocked=[2]).outcome("XX#X.") == "X"


@pytest.mark.parametrize(
    ("shape", "pattern", "options", "lines"),
    [
        ((3, 3), "XXX/X..", {}, 8 * 2),
        ((3, 3), ".../.XX/.XX", {}, 4),
        ((2, 4), "X/X/X", {}, 4),
        ((3, 3), "XX/X.", {"wrap": True}, 4 * 9),
        ((3, 3), "XX/X.", {"wrap": True, "gravity": True}, 4 * 6),
        ((2, 4), "XXX", {"wrap": True}, 8),  # down a column, it would meet itself
        ((3, 3), "XX/X.", {"blocked": [4]}, 4),
    ],
)
def test_the_places_of_a_pattern(shape, pattern, options, lines):
    assert len(grid(shape, pattern=pattern, **options).lines) == lines


def test_fills_ignore_how_the_game_is_played():
    varied = oracle((2, 4), 3, pieces="same", turns="XXO", losing=2, exact=True)
    assert varied.count_fills() == oracle((2, 4), 3).count_fills()


def test_whole_groups_keep_every_rule():
    assert len(all_symmetries(custom(4, []))) == factorial(4)
    assert len(all_symmetries(custom(4, [], losing=[[0, 1]]))) == 4
    assert len(all_symmetries(custom(4, [], blocked=[0]))) == factorial(3)


def test_the_other_independent_programs_refuse_variants():
    with pytest.raises(ValueError, match="variants"):
        checksum.of_rules(grid((3, 3), maker="X"), 2)
    with pytest.raises(ValueError, match="variants"):
        subset_sums.games_and_positions(grid((3, 3), blocked=[4]))
    with pytest.raises(ValueError, match="variants"):
        falling.random_play_odds(grid((3, 3), gravity=True, turns="XXO"))


def published(name):
    return reference.published()[name]["figures"]


def sign(game):
    return {"X": 1, "O": -1, "Draw": 0}[game.game_value()]


def test_notakto():
    game = oracle((3, 3), pieces="same", misere=True)
    assert {"value": sign(game), "winning_moves": list(game.solve()["best_moves"])} == published("notakto")


@pytest.mark.parametrize("form", ["normal", "misere"])
def test_wild_tic_tac_toe(form):
    assert sign(oracle((3, 3), pieces="either", misere=form == "misere")) == published("wild-values")[form]


@pytest.mark.parametrize("cells", range(3, 14))
def test_treblecross(cells):
    assert sign(oracle((cells,), 3, pieces="same")) == published("treblecross-values")[str(cells)]


def x_wins_within(game, moves):
    """It stops at the first move that serves, and so reaches boards that are too large for `solve`."""

    @cache
    def wins(board, plies):
        if game.outcome(board) or plies <= 0:
            return game.outcome(board) == "X"
        enough = any if game.turn_at(board) == "X" else all
        return enough(wins(game.least_image(child), plies - 1) for child in game.children(board).values())

    return wins(game.board, 2 * moves - 1)


@pytest.mark.parametrize("animal", ["X", "XX", "XX/X.", "XXX", "XXX/X..", "XX./.XX"])
def test_hararys_animals(animal):
    side, moves = published("A380597")[animal], published("A380598")[animal]
    game = oracle((side, side), pattern=animal)
    assert x_wins_within(game, moves)
    assert not x_wins_within(game, moves - 1)
    assert side == 1 or oracle((side - 1, side - 1), pattern=animal).game_value() == "Draw"
