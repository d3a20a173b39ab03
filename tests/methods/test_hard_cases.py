"""Cases that random games seldom reach. Each test first shows that its case has the hard feature."""

from contextlib import suppress
from itertools import product

import pytest
from oracle_cases import Case, assert_agrees, grid

from proofs.independent.oracle import legal_positions
from proofs.independent.rules import cycles
from symcount import InvalidBoardError, count_colorings

EVERY_UP_TO = (None, "symmetry", "equivalent-moves")
FANO = {
    "cells": 7,
    "lines": [[(first + step) % 7 for step in (0, 1, 3)] for first in range(7)],
    "symmetries": [[1, 2, 3, 4, 5, 6, 0], [0, 2, 4, 6, 1, 3, 5], [0, 1, 4, 3, 2, 6, 5]],
}


def lines_of(case, board, player):
    return [line for line in case.rules.lines if all(board[cell] == player for cell in line)]


@pytest.mark.parametrize(
    "case",
    [
        grid((4, 4), 3, "XX../OO../..OO/..XX"),
        grid((4, 4), 3, "OO../OO../..XX/..XX", turn="O"),
        grid((4, 4), 3, "X..O/X..O/O..X/O..X", misere=True),
    ],
    ids=lambda case: case.board,
)
def test_won_boards_with_several_lines(case):
    """One move can make lines that cross. A board whose lines share no cell is no position."""
    oracle = case.oracle
    reachable = oracle.reachable()
    assert any(len(lines_of(case, board, oracle.turn)) > 1 for board in reachable)
    after_the_end = [
        board[:cell] + player + board[cell + 1 :]
        for board, player, cell in product(reachable, "XO", oracle.empty)
        if board[cell] == "." and lines_of(case, board, player)
    ]
    assert any(
        not frozenset.intersection(*held)
        for board, player in product(after_the_end, "XO")
        if (held := lines_of(case, board, player))
    )
    for up_to in (None, "symmetry"):
        assert_agrees(case, "count_positions", up_to=up_to)
        assert_agrees(case, "count_values", up_to=up_to)


@pytest.mark.parametrize(
    "case",
    [
        grid((3, 3), 3, "XO./.../..."),
        grid((3, 3), 3, "X../..O/...", turn="O", misere=True),
        grid((3, 3), 3, "XO./.../...", wrap=True),
        grid((3, 4), 3, "..../..../XO.X", turn="O", gravity=True),
        grid((2, 4), 3, "X.../.O..", wrap=True),
    ],
    ids=lambda case: case.board,
)
def test_equivalent_moves_use_the_symmetries_of_the_empty_board(case):
    """A symmetry that the start lacks can come back later, and then it merges moves."""
    oracle = case.oracle
    assert len(oracle.own_symmetries) < len(case.rules.symmetries)
    merged, orbits = (oracle.count_games(up_to=up_to)["total"] for up_to in ("equivalent-moves", "symmetry"))
    assert merged < orbits
    for up_to in EVERY_UP_TO:
        assert_agrees(case, "count_games", up_to=up_to)
        assert_agrees(case, "count_perfect_games", up_to=up_to)
    assert_agrees(case, "iter_positions", up_to="symmetry")


@pytest.mark.parametrize(
    ("case", "longest_cycle"),
    [
        (grid((8,), 3, wrap=True), 8),
        (grid((3, 3), 3, wrap=True), 6),
        (grid((2, 5), 3, wrap=True), 10),
        (grid((2, 2, 2), 2, wrap=True, diagonals=False), 6),
        (Case(FANO), 7),
    ],
    ids=["ring", "3x3", "2x5", "2x2x2", "fano"],
)
def test_burnside_with_long_cycles(case, longest_cycle):
    assert max(len(cycle) for g in case.rules.symmetries for cycle in cycles(g)) == longest_cycle
    assert_agrees(case, "count_positions", up_to="symmetry")
    assert_agrees(case, "count_fills", up_to="symmetry")
    assert_agrees(case, "count_games", up_to="symmetry", max_ply=6)
    assert count_colorings(case.game, 2) == case.oracle.count_colorings(2)


@pytest.mark.parametrize(
    "case",
    [grid((3, 4), 3, wrap=True), grid((4, 4), 3, wrap=True), grid((4, 4), 4, wrap=True, gravity=True)],
    ids=["3x4", "4x4", "cylinder"],
)
def test_fills_of_larger_tori(case):
    assert_agrees(case, "count_fills", up_to="symmetry")


@pytest.mark.parametrize(
    "case",
    [grid((3, 3), 3), grid((4, 2), 3, gravity=True), grid((3, 3), 2, gravity=True, diagonals=False)],
    ids=["3x3", "4x2 with gravity", "3x3 with gravity"],
)
def test_at_accepts_exactly_the_reachable_boards(case):
    accepted = set()
    for board, turn in product(map("".join, product(".XO", repeat=case.rules.cells)), "XO"):
        with suppress(InvalidBoardError):
            accepted.add((board, case.game.at(case.rules.text(board), turn=turn).turn))
    assert accepted == legal_positions(case.rules, "X") | legal_positions(case.rules, "O")


@pytest.mark.parametrize("gravity", [False, True])
def test_the_last_cells_of_a_board_of_64(gravity):
    """The last cell is bit 63 of a bitboard, where a signed word goes wrong."""
    case = grid((8, 8), 2, gravity=gravity)
    assert case.rules.cells - 1 in case.game.moves
    for up_to in (None, "symmetry"):
        assert_agrees(case, "iter_positions", up_to=up_to, max_ply=4 if gravity else 2)


def test_connect_four_with_14_empty_cells():
    case = grid((6, 7), 4, "X..O.O./O..X.O./X..X.X./OX.OOOX/XO.OXXO/XXOOXOX", gravity=True)
    solution = case.oracle.solve()
    assert solution["value"] != "Draw"
    assert solution["plies"] == len(case.oracle.empty) == 14  # the win takes every cell
    for question in ("solve", "count_values", "count_positions"):
        assert_agrees(case, question)
    assert_agrees(case, "random_play_odds", max_ply=34)


def test_a_late_position_on_more_cells_than_a_word_has_bits():
    rows = "XXOOXXXXO/XO.OOOOXO/OOOXXXOXX/XOX.XOXOO/XO..OOXOO/XXOOOXOOO/OXXXO.OXX/XOOO.X.XX/OXXXOXXOX"
    case = grid((9, 9), 5, rows)
    assert max(case.oracle.empty) >= 64
    for question in ("count_games", "count_positions", "count_fills", "solve", "outcome_table"):
        assert_agrees(case, question)
