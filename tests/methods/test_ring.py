"""The ring method against the oracle and the other methods, wherever they can follow it."""

import random
import shutil
from dataclasses import asdict
from math import factorial
from pathlib import Path

import numpy as np
import pytest
from oracle_cases import grid

from proofs.independent.rules import OTHER
from symcount import (
    Engine,
    Game,
    TooLargeError,
    UnsupportedError,
    VerificationError,
    count_games,
    count_positions,
    forecast,
    random_play_odds,
    verify,
)
from symcount._game import start_of
from symcount._methods.ring import counts
from symcount._methods.ring.cube import cube_of, symmetries_of

QUBIC, RING = Game.named("qubic"), Engine("ring")
HUB = cube_of(QUBIC.lines).hub
RELEASED = Path(__file__).parents[1] / "fixtures" / "checkpoint-v1-ring"


def late(empty, seed, misere=False):
    """A line-free position with at most six empty cells in the hub, since each triples the work."""
    generator = random.Random(seed)
    while True:
        game = Game.grid((4, 4, 4), misere=misere)
        while len(game.moves) > empty:
            cells = generator.sample(game.moves, len(game.moves))
            after = map(game.play, sorted(cells, key=lambda cell: cell not in HUB[6:]))
            if (game := next((each for each in after if not each.outcome), None)) is None:
                break
        else:
            return game


@pytest.mark.parametrize(("empty", "misere"), [(1, False), (6, False), (7, True)])
def test_against_the_oracle(empty, misere):
    game = late(empty, empty, misere)
    oracle = grid((4, 4, 4), 4, game.board, game.turn, misere=misere).oracle
    assert asdict(count_games(game, engine=RING)) == oracle.count_games()
    assert asdict(random_play_odds(game, engine=RING)) == oracle.random_play_odds()
    assert asdict(count_positions(game, engine=RING)) == oracle.count_positions()


def running_sequences(oracle):
    """By length, those that make no line, from a table with an entry for each set of empty cells."""
    bit = {cell: 1 << place for place, cell in enumerate(oracle.empty)}
    sets = np.arange(1 << len(bit))
    size = np.bitwise_count(sets)

    def line_free(player):
        free = np.ones(len(sets), bool)
        for line in oracle.rules.lines:
            if all(oracle.board[cell] != OTHER[player] for cell in line):
                free &= ~sets & sum(bit.get(cell, 0) for cell in line) != 0
        return free

    first, second = line_free(oracle.turn), line_free(OTHER[oracle.turn])
    for length in range(len(bit) + 1):
        a, b = (length + 1) // 2, length // 2
        inside = (second & (size == b)).astype(np.int64)
        for step in bit.values():
            halves = inside.reshape(-1, 2, step)
            halves[:, 1] += halves[:, 0]
        # Reversing the table complements its sets.
        yield factorial(a) * factorial(b) * int(inside[::-1][first & (size == a)].sum())


@pytest.mark.parametrize("empty", [18, 19])
def test_against_an_independent_count_beyond_the_oracle(empty):
    game = late(empty, empty)
    expected = list(running_sequences(grid((4, 4, 4), 4, game.board, game.turn).oracle))
    rows = count_games(game, engine=RING).by_ply.values()
    assert [row.unfinished + row.draws for row in rows] == expected
    assert [row.total for row in rows][1:] == [n * (empty - t) for t, n in enumerate(expected[:-1])]


@pytest.mark.parametrize(
    ("game", "max_ply", "other"),
    [
        (late(11, 1), None, "memo"),
        (late(22, 2), None, "frontier"),
        (late(21, 3), 55, "frontier"),
        (late(26, 4, misere=True), 47, "frontier"),
        (QUBIC.play(0, 63), 4, "memo"),
        (QUBIC.play(0, 3, 21, 22, 42, 25, 15, 60), 13, "frontier"),  # a line can be made within the hub
    ],
)
@pytest.mark.parametrize("question", [count_games, count_positions])
def test_against_other_methods(question, game, max_ply, other):
    by_ring, by_other = (question(game, max_ply=max_ply, engine=Engine(name)) for name in ("ring", other))
    assert by_ring == by_other


def test_classes_go_on_from_the_plain_count(tmp_path, monkeypatch):
    game, engine = QUBIC.play(0, 63, 21, 42), Engine("ring", checkpoint=tmp_path)
    count_positions(game, max_ply=8, engine=engine)
    monkeypatch.setattr(counts, "Tracer", None)
    by_ring, by_layers = (
        count_positions(game, up_to="symmetry", max_ply=8, engine=each) for each in (engine, Engine("layers"))
    )
    assert by_ring == by_layers


def test_a_finished_game():
    won = QUBIC.play(0, 4, 1, 5, 2, 6, 3)
    assert asdict(count_games(won, engine=RING)) == grid((4, 4, 4), 4, won.board, "O").oracle.count_games()


def test_every_symmetry_keeps_the_lines():
    group, lines = set(symmetries_of(start_of(QUBIC))), grid((4, 4, 4), 4).rules.lines
    assert len(group) == 192  # Silver, 1967
    assert all({frozenset(g[cell] for cell in line) for line in lines} == lines for g in group)


@pytest.mark.parametrize("question", [count_games, count_positions])
def test_the_tasks_of_the_release_add_up_with_new_ones(question, tmp_path):
    folder = shutil.copytree(RELEASED / question.__name__, tmp_path / "old")
    *kept, lost = sorted(folder.rglob("*.task"))
    written_by_the_release = lost.read_bytes()
    lost.unlink()
    times = [path.stat().st_mtime_ns for path in kept]
    found = question(QUBIC, max_ply=7, engine=Engine("ring", checkpoint=folder))
    assert found == question(QUBIC, max_ply=7, engine=Engine("frontier"))
    assert sorted(folder.rglob("*.task")) == [*kept, lost]
    assert kept
    assert [path.stat().st_mtime_ns for path in kept] == times
    assert lost.read_bytes() == written_by_the_release


def test_a_checkpoint_resumes(tmp_path, monkeypatch):
    game, engine = late(21, 3), Engine("ring", checkpoint=tmp_path)
    first = count_games(game, engine=engine)
    monkeypatch.setattr(counts, "Tracer", None)
    assert count_games(game, engine=engine) == first == count_games(game, engine=Engine("frontier"))


def test_only_a_second_method_catches_a_late_fault(monkeypatch):
    game, right = late(12, 5), counts._boards

    def faulty(*given):
        figures = list(right(*given).figures)
        figures[9] -= 1
        return counts.Result(figures)

    assert verify(count_games, game, engine=RING).methods[0] == "ring"
    monkeypatch.setattr(counts, "_boards", faulty)
    with pytest.raises(VerificationError, match="at ply 61"):
        verify(count_games, game, engine=RING)


def test_what_it_takes_and_what_it_refuses():
    assert {forecast(each, QUBIC).method for each in (count_games, random_play_odds, count_positions)} == {
        "ring"
    }
    with pytest.raises(TooLargeError, match="room for"):
        count_games(QUBIC, engine=Engine("ring", memory_limit=1 << 20))
    for game in Game.grid((3, 3, 3)), Game.grid((4, 4, 4), 3), Game.grid((4, 4, 4), wrap=True):
        with pytest.raises(UnsupportedError, match="ring method"):
            count_games(game, engine=RING)
