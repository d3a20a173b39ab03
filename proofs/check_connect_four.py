"""The recorded results for Connect Four agree with what others published, and with other methods."""

from dataclasses import asdict
from typing import Any

from independent import connect_four, falling, rules
from record_results import CONNECT
from support import reference
from support.harness import Checks, Proof, equal, holds

import symcount
from symcount import Engine, Game

proof = Proof(__doc__)

FIGURES = {command: record["figures"] for command, record in reference.results().items()}
PUBLISHED = {name: entry["figures"] for name, entry in reference.published().items()}
GAMES, ODDS, POSITIONS = (FIGURES[f"{question} connect-four"] for question in ("games", "odds", "positions"))
CLASSES = FIGURES["positions connect-four --up-to symmetry"]
WIDE_GAMES = FIGURES[f"games 6x8 {CONNECT}"]
CONNECT_FOUR, WIDE = Game.named("connect-four"), Game.grid((6, 8), 4, gravity=True)
OUTCOMES = ("x_wins", "o_wins", "draws")


def wins_by_ply(figures: dict[str, Any]) -> list[Any]:
    ended = [a - b for a, b in zip(figures["total_by_ply"], figures["unfinished_by_ply"], strict=True)]
    return [*ended[:-1], ended[-1] - figures["draws"]]


def line_free_by_ply(figures: dict[str, Any]) -> list[Any]:
    return [*figures["unfinished_by_ply"][:-1], figures["draws"]]


def residues(numbers: list[Any]) -> tuple[int, ...]:
    prime = connect_four.PRIME
    return tuple(number.numerator * pow(number.denominator, -1, prime) % prime for number in numbers)


@proof.claim("The positions and the won boards are Böck's, at all 43 plies", recorded=True)
def positions(full: bool) -> Checks:
    yield equal("positions", POSITIONS["total_by_ply"], PUBLISHED["connect-four-by-ply"]["positions"])
    yield equal("won boards", wins_by_ply(POSITIONS), PUBLISHED["connect-four-by-ply"]["won"])


@proof.claim("The classes are those of A013582", recorded=True)
def classes(full: bool) -> Checks:
    yield equal("by ply", CLASSES["total_by_ply"][:42], PUBLISHED["A013582"]["6x7 to ply 41"])
    yield equal("in all", CLASSES["total"], PUBLISHED["A013582"]["6x7 in all"])


@proof.claim("The totals are Tromp's, and that of A342329", recorded=True)
def totals(full: bool) -> Checks:
    yield equal("games of 5x6", FIGURES[f"games 5x6 {CONNECT}"]["total"], PUBLISHED["A342329"]["5x6"])
    for size, game in [("5x6", f"5x6 {CONNECT}"), ("6x6", f"6x6 {CONNECT}"), ("6x7", "connect-four")]:
        expected = PUBLISHED["connect-four-positions"][size]
        yield equal(f"positions of {size}", FIGURES[f"positions {game}"]["total"], expected)


@proof.claim("The sequences are the public perft figures, to ply 13", recorded=True)
def perft(full: bool) -> Checks:
    yield equal("perft", GAMES["total_by_ply"][:14], PUBLISHED["connect-four-perft"]["6x7"])


@proof.claim(
    "A second program gives the games and odds of 4x5 (with --full, the games of 6x6, and both of 6x7)"
)
def second_program(full: bool) -> Checks:
    small = symcount.count_games(Game.grid((4, 5), 4, gravity=True)).by_ply.values()
    counted = {f"{part}_by_ply": [getattr(row, part) for row in small] for part in ("total", "unfinished")}
    cases = [((4, 5), counted | {"draws": list(small)[-1].draws}, FIGURES[f"odds 4x5 {CONNECT}"])]
    cases += [((6, 6), FIGURES[f"games 6x6 {CONNECT}"], None), ((6, 7), GAMES, ODDS)] * full
    for size, games, odds in cases:
        running, moves, chances = zip(*connect_four.plies(*size), strict=True)
        yield equal(f"{size}: line-free sequences", running, residues(line_free_by_ply(games)[1:]))
        yield equal(f"{size}: all sequences", moves[:-1], residues(games["total_by_ply"][2:]))
        if odds:
            yield equal(f"{size}: line-free chances", chances, residues(line_free_by_ply(odds)[1:]))


@proof.claim(
    "At each ply, the games after the seven first moves add up to those of Connect Four", recorded=True
)
def first_moves(full: bool) -> Checks:
    parts = [FIGURES[f"games connect-four --drop {column}"] for column in (1, 2, 3, 4, 3, 2, 1)]
    for name in (*OUTCOMES, "total"):
        yield equal(name, sum(part[name] for part in parts), GAMES[name])
    for name in "total_by_ply", "unfinished_by_ply":
        yield equal(name, list(map(sum, zip(*(part[name] for part in parts), strict=True))), GAMES[name][1:])


@proof.claim("The rows add up to the outcomes", recorded=True)
def rows(full: bool) -> Checks:
    counts = {"games": GAMES, "odds": ODDS, "positions": POSITIONS, "classes": CLASSES, "6x8": WIDE_GAMES}
    for name, figures in counts.items():
        wins = wins_by_ply(figures)
        yield equal(name, (sum(wins[1::2]), sum(wins[::2])), (figures["x_wins"], figures["o_wins"]))


@proof.claim("The estimator's 99.9% intervals hold the recorded games and odds (tighter with --full)")
def estimates(full: bool) -> Checks:
    options = {"samples": 5_000_000 if full else 100_000, "seed": 1, "confidence": 0.999}
    for estimate, game, figures in [
        (symcount.estimate_games, CONNECT_FOUR, GAMES),
        (symcount.estimate_random_play_odds, CONNECT_FOUR, ODDS),
        (symcount.estimate_games, CONNECT_FOUR.drop("4"), FIGURES["games connect-four --drop 4"]),
        (symcount.estimate_games, WIDE, WIDE_GAMES),
    ]:
        tally = estimate(game, **options)
        for part in OUTCOMES:
            interval = getattr(tally, part)
            yield holds(f"{part} is in {interval}", interval.low <= figures[part] <= interval.high)


@proof.claim("The columns and layers methods agree on 4x5, row for row (with --full, on 5x5 and 4x6)")
def against_layers(full: bool) -> Checks:
    for shape in [(4, 5), (5, 5), (4, 6)] if full else [(4, 5)]:
        for question, options in [
            (symcount.count_games, {}),
            (symcount.random_play_odds, {}),
            (symcount.count_positions, {}),
            (symcount.count_positions, {"up_to": "symmetry"}),
        ]:
            game = Game.grid(shape, 4, gravity=True)
            found, expected = (question(game, engine=Engine(m), **options) for m in ("columns", "layers"))
            yield equal(f"{question.__name__} of {shape} {options}", asdict(found), asdict(expected))


@proof.claim("The layers method gives the recorded sequences of 6x8 to ply 8 (with --full, to 14)")
def wide_openings(full: bool) -> Checks:
    counted = symcount.count_games(WIDE, max_ply=14 if full else 8, engine=Engine("layers")).by_ply.values()
    for part in "total", "unfinished":
        yield equal(
            part, [getattr(row, part) for row in counted], WIDE_GAMES[f"{part}_by_ply"][: len(counted)]
        )


@proof.claim("A plain walk over the boards gives the recorded odds of 4x4 (with --full, to 5x5)")
def small_odds(full: bool) -> Checks:
    for rows, columns in [(4, 4), (4, 5), (5, 5)] if full else [(4, 4)]:
        command = f"odds {rows}x{columns} {CONNECT}"
        odds = falling.random_play_odds(rules.grid((rows, columns), 4, gravity=True))
        yield equal(
            command, [FIGURES[command][part] for part in OUTCOMES], [odds["X"], odds["O"], odds["Draw"]]
        )


if __name__ == "__main__":
    proof.main()
