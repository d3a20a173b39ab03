"""Large jobs are cut into pieces and blocks. Small ones, cut the same way, can face the oracle."""

from dataclasses import asdict
from itertools import product
from math import comb, factorial, perm

import numpy as np
import pytest
from hypothesis import given, settings
from oracle_cases import Case, assert_agrees, cases, grid
from sympy import Poly
from sympy.abc import z

from proofs.independent import square_games
from symcount import (
    Engine,
    Game,
    VerificationError,
    count_fills,
    count_games,
    count_positions,
    outcome_table,
    random_play_odds,
)
from symcount._arithmetic.wide_integers import SPARE_MODULUS, WORD, from_residues, moduli_for
from symcount._methods.frontier import paths, pieces, sifting, units
from symcount._methods.frontier.automata import Builder
from symcount._methods.frontier.graphs import OutOfRoomError
from symcount._methods.layers import ranks
from symcount._methods.layers.budget import Budget
from symcount._methods.transfer import forecast as transfer_forecast


def cut_finely(patch):
    patch.setattr(units, "_WORTH_ONE_UNIT", 0)
    patch.setattr(units, "_WORTH_MANY_UNITS", 0)
    patch.setattr(sifting, "_PAYBACK", 0)
    patch.setattr(transfer_forecast, "_WORTH_CUTTING", 0)
    patch.setattr(Budget, "largest_block", lambda *_: 40)
    patch.setattr(ranks, "_BATCH", 7)


@settings(max_examples=20)
@given(cases(max_empty=6))
def test_finely_cut_jobs_agree_with_the_oracle(case):
    with pytest.MonkeyPatch.context() as patch:
        cut_finely(patch)
        for question in (
            "count_games",
            "count_positions",
            "count_fills",
            "count_values",
            "count_perfect_games",
        ):
            assert_agrees(case, question, up_to="symmetry")
        assert_agrees(case, "count_perfect_games", up_to="equivalent-moves")
        for question in ("random_play_odds", "outcome_table", "iter_positions"):
            assert_agrees(case, question)


@pytest.mark.parametrize("case", [grid((3, 3), 3), grid((3, 3), 3, wrap=True), grid((2, 2, 2), 2)])
def test_patterns_are_weighted_by_their_symmetries(case, monkeypatch):
    cut_finely(monkeypatch)
    for up_to in (None, "symmetry"):
        assert_agrees(case, "count_games", up_to=up_to, max_ply=6)
        assert_agrees(case, "count_positions", up_to=up_to)
        assert_agrees(case, "count_fills", up_to=up_to)


def test_a_piece_that_does_not_fit_is_cut_again(monkeypatch):
    count = pieces._count

    def cramped(part, *rest):
        if len(part.pattern) < 2:
            raise OutOfRoomError([1, 3, 2])
        return count(part, *rest)

    monkeypatch.setattr(pieces, "_count", cramped)
    assert_agrees(grid((3, 4), 3, "X.../..O./...."), "count_positions")


@pytest.mark.parametrize("method", ["frontier", "transfer"])
def test_counts_past_a_word(method):
    assert asdict(count_games(Game.grid((7, 7)), engine=Engine(method))) == square_games.games(7)
    fills = count_fills(Game(200, [(0, 199)]), engine=Engine(method))
    assert [row.x_only for row in fills.by_marks.values()] == [0, 0, *(comb(198, x) for x in range(199))]


def test_sifting_narrows_the_automata_and_keeps_what_they_accept(monkeypatch):
    """Each line has one of the first five units and one of the last five, which is the worst order."""
    monkeypatch.setattr(sifting, "_PAYBACK", 0)
    lines = [(unit, unit + 5) for unit in range(5)]
    automaton = Builder([1] * 10, range(10), set(), None, 1 << 20).line_free(lines)
    order, better, _ = sifting.sifted(automaton, automaton, [1.0] * 11)
    assert (max(automaton.widths), max(better.widths)) == (32, 2)
    for bits in product((0, 1), repeat=10):
        state = better.root
        for unit in order:
            state = better.edges[state, bits[unit]]
        assert bool(state) == (not any(bits[a] and bits[b] for a, b in lines))


def test_sifting_moves_units_of_different_sizes(monkeypatch):
    """The symmetry has cycles of 2, 1, 1, 2, 1 and 1 cells, and sifting brings the two long ones together."""
    monkeypatch.setattr(sifting, "_PAYBACK", 0)
    lines = [(cell, cell + 4) for cell in range(4)]
    case = Case({"cells": 8, "lines": lines, "symmetries": [(1, 0, 2, 3, 5, 4, 6, 7)]})
    assert_agrees(case, "count_positions", ["frontier"], up_to="symmetry")


@pytest.mark.parametrize("cells", [*range(31, 37), *range(62, 69)])
def test_counts_that_just_outgrow_a_lane(cells):
    """The middle binomials pass 2^31 at 34 cells, and 2^63 at 67."""
    fills = count_fills(Game(cells, []), engine=Engine("frontier"))
    assert [row.neither for row in fills.by_marks.values()] == [comb(cells, x) for x in range(cells + 1)]


@pytest.mark.parametrize("pairs", range(6))
def test_sums_of_three_counts_that_just_outgrow_a_lane(pairs):
    """Each level nearly triples the counts. Each line of two cells takes a fifth off them, so that in one of
    these games the counts come close to any limit."""
    cells = 48
    lines = [(cell - 2, cell - 1) for cell in range(cells, cells - 2 * pairs, -2)]
    games = count_games(Game(cells, lines, pieces="either"), engine=Engine("frontier"))
    line_free = (Poly(1 + 2 * z) ** (cells - 2 * pairs) * Poly(1 + 4 * z + 2 * z**2) ** pairs).all_coeffs()
    running = [boards * factorial(ply) for ply, boards in enumerate(reversed(line_free))]
    assert [row.unfinished + row.draws for row in games.by_ply.values()] == running


@pytest.mark.parametrize(("narrow", "wide"), [(2, 8), (4, 32), (16, 1 << 59)])
def test_lanes_that_are_widened_early(narrow, wide, monkeypatch):
    monkeypatch.setattr(paths, "_EXACT_BELOW", {np.int32: narrow, np.int64: wide})
    for question in ("count_positions", "count_fills"):
        assert_agrees(grid((3, 3), 3), question, ["frontier"])


@pytest.mark.parametrize("faulty", [WORD, SPARE_MODULUS])
def test_a_bad_residue_is_caught(faulty, monkeypatch):
    residues = paths.PathCounter._residues

    def flipped(self, level, exact, modulus):
        vector = residues(self, level, exact, modulus)
        vector[30] ^= modulus == faulty
        return vector

    monkeypatch.setattr(paths.PathCounter, "_residues", flipped)
    with pytest.raises(VerificationError, match="spare modulus"):
        count_fills(Game.grid((3, 30), 3), engine=Engine("frontier"))


@pytest.mark.parametrize("bound", [0, WORD - 1, WORD, 3**1024])
def test_residues_give_back_any_number_up_to_the_bound(bound):
    numbers = [0, bound // 3, bound]
    residues = {modulus: [n % modulus for n in numbers] for modulus in [*moduli_for(bound), SPARE_MODULUS]}
    assert from_residues(residues, bound) == numbers


def no_lines(cells):
    """A ring, whose many symmetries keep the table small."""
    turn, flip = [(cell + 1) % cells for cell in range(cells)], range(cells - 1, -1, -1)
    return Game(cells, [], symmetries=[turn, flip])


def test_weights_pass_64_bits():
    games = count_games(no_lines(21), engine=Engine("layers"))
    assert games.draws == factorial(21) > 2**64
    assert [row.total for row in games.by_ply.values()] == [perm(21, ply) for ply in range(22)]


def test_outcome_vectors_pass_32_bits():
    assert outcome_table(no_lines(14), engine=Engine("layers"))["." * 14].draws == factorial(14) > 2**32


def test_odds_whose_weights_need_a_second_digit():
    game = Game.grid((2, 6), 3, gravity=True)
    assert random_play_odds(game, engine=Engine("layers")) == random_play_odds(game, engine=Engine("memo"))


def test_a_shallow_count_on_a_board_far_too_large():
    """Gomoku: no line before ply 9, and then one for each line, order of it, and four replies."""
    games = count_games(Game.grid((15, 15), 5), max_ply=9)
    assert games.total == perm(225, 9)
    assert games.x_wins == (2 * 15 * 11 + 2 * 11 * 11) * factorial(5) * perm(220, 4)
    assert count_positions(Game.grid((15, 15), 3), max_ply=5).x_wins == (2 * 15 * 13 + 2 * 13 * 13) * comb(
        222, 2
    )


@pytest.mark.parametrize("method", ["frontier", "transfer"])
def test_rows_that_share_no_line_are_read_one_at_a_time(method):
    """Along the long axis all twelve would be open at once. 20 fills of a row hold 13 X's running."""
    fills = count_fills(Game.grid((12, 16), 13), engine=Engine(method))
    assert fills.o_only + fills.neither == (2**16 - 20) ** 12
