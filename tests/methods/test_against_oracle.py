"""On random games and start positions, each method gives what plain enumeration gives."""

from contextlib import suppress
from dataclasses import asdict
from itertools import product

import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle_cases import Case, assert_agrees, cases, empty_boards, max_plies, methods_for

from proofs.independent.oracle import legal_positions, orbit
from proofs.independent.subset_sums import games_and_positions
from symcount import (
    Engine,
    InvalidBoardError,
    count_colorings,
    count_games,
    count_positions,
    cycle_index,
    outcome_table,
)

FEWER = settings(max_examples=settings().max_examples // 2)
BEYOND_SUBSET_SUMS = ("gravity", "columns", "misere")


@given(empty_boards(max_cells=32) | empty_boards(max_cells=32, variants=True))
def test_lines_columns_and_symmetries(case):
    game = case.game
    assert sorted(map(sorted, game.lines)) == sorted(map(sorted, case.rules.lines))
    assert sorted(filter(None, game.columns)) == sorted(case.rules.columns)
    assert sorted(game.symmetries) == sorted(case.rules.symmetries)


@given(cases(max_empty=9))
def test_the_start_position_and_each_move_from_it(case):
    oracle = case.oracle
    after = [(case.game.play(cell), board) for cell, board in oracle.children(oracle.board).items()]
    for game, board in [(case.game, oracle.board), *after]:
        assert game.board == case.rules.text(board)
        assert game.ply == board.count("X") + board.count("O")
        assert game.turn == oracle.turn_at(board)
        assert list(game.moves) == case.rules.moves(board)
        assert game.outcome == oracle.outcome(board)


@given(empty_boards(max_cells=6) | empty_boards(max_cells=6, variants=True))
def test_at_accepts_exactly_the_reachable_boards(case):
    x_first = legal_positions(case.rules)
    o_first = legal_positions(case.rules, "O") if case.rules.turns == "XO" else set()
    cells = [".XO" if mark == "." else "#X" for mark in case.rules.empty_board]
    accepted = {None: set(), "X": set(), "O": set()}
    for board, turn in product(map("".join, product(*cells)), accepted):
        with suppress(InvalidBoardError):
            accepted[turn].add((board, case.game.at(case.rules.text(board), turn=turn).turn))
    assert accepted[None] == x_first
    for turn in "XO":
        assert accepted[turn] == {position for position in x_first | o_first if position[1] == turn}


@given(empty_boards(max_cells=27), st.data())
def test_canonicalize(case, data):
    cells = case.rules.cells
    board = data.draw(st.text(data.draw(st.sampled_from(["XO.", "X."])), min_size=cells, max_size=cells))
    assert asdict(case.game.canonicalize(case.rules.text(board))) == case.oracle.canonicalize(board)


@given(cases(max_empty=7), st.data())
def test_games(case, data):
    max_ply = data.draw(max_plies(case))
    for up_to in (None, "symmetry", "equivalent-moves"):
        assert_agrees(case, "count_games", up_to=up_to, max_ply=max_ply)


@given(cases(max_empty=6), st.data())
def test_random_play_odds(case, data):
    assert_agrees(case, "random_play_odds", max_ply=data.draw(max_plies(case)))


@given(cases(max_empty=8), st.data())
def test_positions(case, data):
    max_ply = data.draw(max_plies(case))
    for up_to in (None, "symmetry"):
        assert_agrees(case, "count_positions", up_to=up_to, max_ply=max_ply)


@FEWER
@given(empty_boards(max_cells=18))
def test_the_sweeps_on_boards_too_large_to_list(case):
    case = Case({name: value for name, value in case.arguments.items() if name not in BEYOND_SUBSET_SUMS})
    games, positions = games_and_positions(case.rules)
    assert asdict(count_games(case.game, engine=Engine("frontier"))) == games
    assert asdict(count_games(case.game, engine=Engine("transfer"))) == games
    assert asdict(count_positions(case.game, engine=Engine("frontier"))) == positions


@FEWER
@given(cases(max_empty=6), st.data())
def test_listing(case, data):
    max_ply = data.draw(max_plies(case))
    for up_to in (None, "symmetry"):
        assert_agrees(case, "iter_positions", up_to=up_to, max_ply=max_ply)


@given(cases(max_empty=10), st.fractions(0, 1, max_denominator=10))
def test_fills(case, p):
    for up_to in (None, "symmetry"):
        assert_agrees(case, "count_fills", up_to=up_to)
    assert_agrees(case, "fill_odds", p=p)


@FEWER
@given(cases(max_empty=7))
def test_perfect_play(case):
    assert_agrees(case, "solve")
    assert_agrees(case, "game_value")
    for up_to in (None, "symmetry"):
        assert_agrees(case, "count_values", up_to=up_to)
    for up_to in (None, "symmetry", "equivalent-moves"):
        assert_agrees(case, "count_perfect_games", up_to=up_to)


@FEWER
@given(cases(max_empty=5))
def test_outcome_table(case):
    assert_agrees(case, "outcome_table")


@FEWER
@given(cases(max_empty=5), st.data())
def test_outcome_table_holds_every_orientation_and_nothing_else(case, data):
    oracle, text = case.oracle, case.rules.text
    board = data.draw(st.sampled_from(oracle.reachable()))
    classes = set(map(oracle.least_image, oracle.reachable()))
    cells = [cell for cell, mark in enumerate(board) if mark != "#"]
    neighbours = {board[:cell] + mark + board[cell + 1 :] for cell in cells for mark in ".XO"}
    for method in methods_for("outcome_table", case.game):
        table = outcome_table(case.game, engine=Engine(method))
        assert len(table) == len(classes)
        assert asdict(table[text(board)]) == oracle.at(board).count_games()
        assert all(table[text(image)] == table[text(board)] for image in orbit(board, case.rules.symmetries))
        for other in neighbours:
            assert (text(other) in table) == (oracle.least_image(other) in classes), f"{method}: {other}"


@FEWER
@given(cases(max_empty=7), st.integers(1, 3))
def test_colorings(case, colors):
    assert count_colorings(case.game, colors) == case.oracle.count_colorings(colors)
    assert cycle_index(case.game).as_expr() == sum(
        share * sympy.prod(sympy.Symbol(f"a{length}") for length in lengths)
        for lengths, share in case.oracle.cycle_index().items()
    )
