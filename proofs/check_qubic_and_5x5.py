"""The recorded games and positions of Qubic, and the recorded values of 5x5, pass their checks."""

import os
from fractions import Fraction
from math import comb, perm
from typing import Any

from independent import lengths, qubic, rules, sampled_positions
from support import reference, sample_values
from support.harness import Checks, Proof, equal, holds

import symcount
from symcount import Engine, Game, InvalidBoardError

proof = Proof(__doc__)

QUBIC, RESULTS = Game.named("qubic"), reference.results()
GAMES, VALUES = (RESULTS[command]["figures"] for command in ("games qubic", "values 5x5 --up-to symmetry"))
POSITIONS, CLASSES = (RESULTS[f"positions qubic{up_to}"]["figures"] for up_to in ("", " --up-to symmetry"))
POINT = 123_456_789  # any number serves


@proof.claim("Frontier and the ring give Qubic's first 8 recorded plies (with --full, 12)")
def early_plies(full: bool) -> Checks:
    for method in ("frontier", "ring"):
        rows = symcount.count_games(QUBIC, max_ply=12 if full else 8, engine=Engine(method)).by_ply.values()
        for part in ("total", "unfinished"):
            yield equal(
                f"{method}: {part}",
                GAMES[f"{part}_by_ply"][: len(rows)],
                [getattr(row, part) for row in rows],
            )


@proof.claim("The estimator's 99.9% intervals hold Qubic's recorded games, and its sequences at every ply")
def estimates(full: bool) -> Checks:
    tally = symcount.estimate_games(QUBIC, samples=2_000_000 if full else 100_000, seed=1, confidence=0.999)
    pairs = [(f"ply {ply}", row.total, GAMES["total_by_ply"][ply]) for ply, row in tally.by_ply.items()]
    pairs += [(part, getattr(tally, part), GAMES[part]) for part in ("x_wins", "o_wins", "draws", "total")]
    for name, interval, figure in pairs:
        yield holds(f"{name}: {figure} is in {interval}", interval.low <= figure <= interval.high)


@proof.claim("A second program gives the games of a part of the cube (with --full, those of Qubic)")
def second_program(full: bool) -> Checks:
    blocked = [cell for cell in qubic.CELLS if cell[0] and cell[1:] not in ((0, 0), (0, 1), (1, 1))]
    part = symcount.count_positions(Game.grid((4, 4, 4), blocked=list(map(qubic.CELLS.index, blocked))))
    cases = [(blocked, [row.unfinished + row.draws for row in part.by_ply.values()])]
    for cells, boards in cases + [([], line_free(POSITIONS))] * full:
        expected = sum(count * POINT**ply for ply, count in enumerate(boards)) % qubic.PRIME
        yield equal(f"with {len(cells)} cells blocked", qubic.residue(POINT, cells), expected)


def line_free(figures: dict[str, Any]) -> list[int]:
    return [*figures["unfinished_by_ply"][:-1], figures["draws"]]


@proof.claim("Qubic's games follow from the line-free boards among its positions")
def games_from_positions(full: bool) -> Checks:
    games = lengths.games_from(line_free(POSITIONS))
    for part in ("x_wins", "o_wins", "draws", "total"):
        yield equal(part, games[part], GAMES[part])


@proof.claim("Frontier gives Qubic's positions and classes to ply 8 (with --full, 11)")
def early_positions(full: bool) -> Checks:
    for up_to, figures in (None, POSITIONS), ("symmetry", CLASSES):
        rows = symcount.count_positions(
            QUBIC, up_to=up_to, max_ply=11 if full else 8, engine=Engine("frontier")
        )
        for part in ("total", "unfinished"):
            found = [getattr(row, part) for row in rows.by_ply.values()]
            yield equal(f"{up_to}: {part}", figures[f"{part}_by_ply"][: len(found)], found)


@proof.claim(
    "At every ply, random boards are line-free or won as often as Qubic's positions say, at 99.9% in all"
)
def sampled(full: bool) -> Checks:
    samples, game = 2_000_000 if full else 20_000, rules.grid((4, 4, 4), 4)
    for ply, (total, free) in enumerate(zip(POSITIONS["total_by_ply"], line_free(POSITIONS), strict=True)):
        boards, hits = comb(64, ply) * comb(ply, ply // 2), sampled_positions.sample(game, ply, samples)
        for name, count, found in zip(("line-free", "won"), (free, total - free), hits, strict=True):
            is_likely = sampled_positions.is_likely(found, samples, count / boards, 0.001 / 130)
            yield holds(
                f"ply {ply}: {found} samples are {name}, where {samples * count / boards} are due", is_likely
            )


@proof.claim("The odds from Qubic's recorded games are those on the page, and in the estimator's intervals")
def odds(full: bool) -> Checks:
    page = (reference.DATA.parents[1] / "docs" / "results.md").read_text(encoding="utf-8")
    sampled = symcount.estimate_random_play_odds(QUBIC, seed=1, confidence=0.999)
    for part, parity in ("x_wins", 1), ("o_wins", 0):
        rows = enumerate(zip(GAMES["total_by_ply"], GAMES["unfinished_by_ply"], strict=True))
        chance = sum(
            Fraction(all_ - running, perm(64, ply)) for ply, (all_, running) in rows if ply % 2 == parity
        )
        chance -= Fraction(GAMES["draws"], perm(64)) * (not parity)
        yield holds(f"{float(chance):.12f} is on the page", f"{float(chance):.12f}" in page)
        yield holds(
            f"{part} is in its interval", getattr(sampled, part).low < chance < getattr(sampled, part).high
        )


@proof.claim("At each ply, the recorded values of 5x5 add up to the classes that frontier counts")
def classes(full: bool) -> Checks:
    counted = symcount.count_positions(Game.grid((5, 5)), up_to="symmetry", engine=Engine("frontier"))
    yield equal("by ply", VALUES["total_by_ply"], [row.total for row in counted.by_ply.values()])


@proof.claim("Search agrees with a seeded sample from every ply of a table of 4x4 (with --full, of 5x5)")
def searched(full: bool) -> Checks:
    game = Game.grid((5, 5) if full else (4, 4))
    engine = Engine(
        checkpoint=os.environ.get("SYMCOUNT_CHECKPOINT")
    )  # of the command, to save counting again
    for board, value in sample_values.sample(game, 1000 if full else 60, engine):
        try:
            found = symcount.game_value(game.at(board), engine=Engine("search"))
        except InvalidBoardError:
            found = None
        yield equal(board, value, found)


if __name__ == "__main__":
    proof.main()
