"""What is particular to the search's kernel for Connect Four."""

import random
import shutil
from functools import cache
from pathlib import Path

import pytest

from symcount import Engine, Game, game_value
from symcount._game import start_of
from symcount._methods.search.four.bitboards import new_state
from symcount._methods.search.four.horizon import held_to_horizon

STORED_TABLE = Path(__file__).parents[1] / "fixtures" / "checkpoint-v1-search.zip"


class PlainRules:
    """Connect Four on sets of (column, height), with no code of symcount's."""

    def __init__(self, rows, columns):
        self.rows, self.columns = rows, columns
        self.wins_within = cache(self._wins_within)

    def moves(self, filled):
        heights = [0] * self.columns
        for column, _ in filled:
            heights[column] += 1
        return [(column, height) for column, height in enumerate(heights) if height < self.rows]

    def completes(self, marks, cell):
        for across, up in (1, 0), (0, 1), (1, 1), (1, -1):
            length = 1
            for way in 1, -1:
                steps = way
                while (cell[0] + steps * across, cell[1] + steps * up) in marks:
                    length, steps = length + 1, steps + way
            if length >= 4:
                return True
        return False

    def _wins_within(self, own, other, horizon):
        moves = self.moves(own | other)
        if any(self.completes(own, move) for move in moves):
            return True
        return horizon > 1 and any(self._loses_within(other, own | {move}, horizon - 1) for move in moves)

    def _loses_within(self, own, other, horizon):
        moves = self.moves(own | other)
        if not moves or any(self.completes(own, move) for move in moves):
            return False
        return all(self.wins_within(other, own | {move}, horizon - 1) for move in moves)

    def late_position(self, generator, cells_left):
        own = other = frozenset()
        while len(own | other) < self.rows * self.columns - cells_left:
            quiet = [move for move in self.moves(own | other) if not self.completes(own, move)]
            own, other = (other, own | {generator.choice(quiet)}) if quiet else (frozenset(), frozenset())
        return own, other

    def bitboard(self, cells):
        return sum(1 << column * (self.rows + 1) + height for column, height in cells)


@pytest.mark.parametrize("shape", [(4, 6), (5, 5)])
def test_no_win_comes_within_a_horizon_that_is_said_to_be_held(shape):
    plain, generator = PlainRules(*shape), random.Random(1)
    state = new_state(start_of(Game.grid(shape, 4, gravity=True)).rules, 64)
    board = {(column, height) for column in range(plain.columns) for height in range(plain.rows)}
    horizons_held = set()
    for _ in range(600):
        cells_left = generator.randrange(5, 12)
        own, other = plain.late_position(generator, cells_left)
        threats = [cell for cell in board - own - other if plain.completes(other, cell)]
        bitboards = [plain.bitboard(cells) for cells in (own, other, threats)]
        if held := [each for each in range(1, cells_left + 1, 2) if held_to_horizon(state, *bitboards, each)]:
            assert not plain.wins_within(own, other, max(held))
            horizons_held.add(max(held))
    assert horizons_held == {1, 3, 5, 7, 9, 11}


def test_a_table_that_the_first_release_saved_is_still_used(tmp_path):
    shutil.unpack_archive(STORED_TABLE, tmp_path)
    game = Game.named("connect-four").drop("444444555")

    def value_and_nodes(checkpoint):
        nodes = []
        engine = Engine("search", threads=1, checkpoint=checkpoint, progress=lambda _, n, __: nodes.append(n))
        return game_value(game, engine=engine), nodes[-1]

    (resumed, few), (afresh, many) = value_and_nodes(tmp_path), value_and_nodes(None)
    assert resumed == afresh
    assert 10 * few < many
