"""The results in data/results.json pass their checks, and have the standing that the docs give them."""

import re
from dataclasses import asdict
from fractions import Fraction
from math import perm
from typing import Any

import record_results
from independent import checksum, lengths, rules, square_games, square_positions, subset_sums
from support import reference, results_page
from support.harness import Checks, Proof, equal, holds

import symcount
from symcount import Engine, Game

proof = Proof(__doc__)

RESULTS = reference.results()
FIGURES = {command: record["figures"] for command, record in RESULTS.items()}
PARTS = ("x_wins", "o_wins", "draws", "total")
CLASSES = "positions {0}x{0} -k {0} --up-to symmetry"
CHECKSUM_POINT = 1_234_567_891  # any number serves


def matches(command: str, tally: dict[str, Any]) -> Checks:
    """`tally` is laid out as `asdict` lays out a Tally."""
    for part in PARTS:
        yield equal(f"{command}: {part}", FIGURES[command][part], tally[part])
    for part in ("total", "unfinished"):
        by_ply = [row[part] for row in tally["by_ply"].values()]
        yield equal(f"{command}: {part} by ply", FIGURES[command][f"{part}_by_ply"], by_ply)


def game_of(command: str) -> Game:
    return Game.grid(**RESULTS[command]["game"])


def with_standing(standing: str) -> list[str]:
    """Of the games of squares. Connect Four, Qubic and the values of 5x5 have scripts of their own."""
    squares = (command for command in RESULTS if re.fullmatch(r"games \d+x\d+ -k \d+", command))
    return [command for command in squares if RESULTS[command]["standing"] == standing]


@proof.claim("Every command is recorded, and the page and the b-files say what the data says", recorded=True)
def written_out(full: bool) -> Checks:
    yield equal(
        "standings", {c: record["standing"] for c, record in RESULTS.items()}, record_results.STANDINGS
    )
    for file, text in results_page.files().items():
        yield holds(f"{file.name} is up to date", file.read_text(encoding="utf-8") == text)
    page = results_page.PAGE.read_text(encoding="utf-8")
    yield equal("commands not on the page", [c for c in RESULTS if f"`symcount {c}`" not in page], [])


@proof.claim("Those that match a publication do", recorded=True)
def published(full: bool) -> Checks:
    figures = {name: entry["figures"] for name, entry in reference.published().items()}
    sources = {"total": "A061526", "x_wins": "A061527", "o_wins": "A061528", "draws": "A061529"}
    for command in with_standing(record_results.PUBLISHED):
        size = command.split()[1]
        for part, name in sources.items():
            yield equal(f"{command}: {part}", FIGURES[command][part], figures[name][size])


@proof.claim(
    "Inclusion–exclusion gives the games of 8x8 and the classes of 5x5 (with --full, to 10x10 and 6x6)"
)
def formulas(full: bool) -> Checks:
    for n in (8, 9, 10) if full else (8,):
        yield from matches(f"games {n}x{n} -k {n}", square_games.games(n))
    for n in (5, 6) if full else (5,):
        yield from matches(CLASSES.format(n), square_positions.positions(n, up_to="symmetry"))


@proof.claim(
    "The subset-sum transform gives the games of 4x4 (with --full, of 5x5, and 3x3x3 but its classes)"
)
def transform(full: bool) -> Checks:
    for n, k in [(4, 3), (5, 3), (5, 4)] if full else [(4, 3)]:
        yield from matches(f"games {n}x{n} -k {k}", subset_sums.games_and_positions(rules.grid((n, n), k))[0])
    if full:
        games, positions = subset_sums.games_and_positions(rules.grid((3, 3, 3), 3))
        yield from matches("games 3x3x3", games)
        yield from matches("positions 3x3x3", positions)
        for part in PARTS[:3]:
            odds = sum(Fraction(row[part], perm(27, ply)) for ply, row in games["by_ply"].items())
            yield equal(f"odds 3x3x3: {part}", FIGURES["odds 3x3x3"][part], odds)


@proof.claim("The layers method, which lists them, finds the classes of 3x3x3", full_only=True)
def cube_classes(full: bool) -> Checks:
    classes = symcount.count_positions(Game.grid((3, 3, 3)), up_to="symmetry", engine=Engine("layers"))
    yield from matches("positions 3x3x3 --up-to symmetry", asdict(classes))


@proof.claim("The transfer method gives the recorded games of 6x6, k=3 (with --full, k=4 and 5)")
def transfer(full: bool) -> Checks:
    for command in (f"games 6x6 -k {k}" for k in ((3, 4, 5) if full else (3,))):
        yield from matches(command, asdict(symcount.count_games(game_of(command), engine=Engine("transfer"))))


@proof.claim("A third sweep gives the checksum of the games of 6x6, k=3 (with --full, of 7x7 for k < 7)")
def checksums(full: bool) -> Checks:
    for command in with_standing(record_results.ONE_METHOD) if full else ["games 6x6 -k 3"]:
        figures, game = FIGURES[command], RESULTS[command]["game"]
        running = [*figures["unfinished_by_ply"][:-1], figures["draws"]]
        boards = [n // lengths.orders_at(ply) for ply, n in enumerate(running)]
        yield from matches(command, lengths.games_from(boards))
        expected = checksum.of_rules(rules.grid(tuple(game["shape"]), game["k"]), CHECKSUM_POINT)
        yield equal(f"{command}: checksum", checksum.of_counts(boards, CHECKSUM_POINT), expected)


@proof.claim("Where one method stands alone, draws = balanced fills x a!·b!", full_only=True)
def draws_from_fills(full: bool) -> Checks:
    for command in with_standing(record_results.ONE_METHOD):
        game = game_of(command)
        xs, _ = lengths.marks_at(game.cells)
        boards = symcount.count_fills(game).by_marks[xs].neither
        yield equal(command, FIGURES[command]["draws"], boards * lengths.orders_at(game.cells))


@proof.claim(
    "Where one method stands alone, the estimator's 99.9% intervals hold its figures", full_only=True
)
def estimates(full: bool) -> Checks:
    for command in with_standing(record_results.ONE_METHOD):
        tally = symcount.estimate_games(game_of(command), samples=1_000_000, seed=1, confidence=0.999)
        for part in PARTS:
            interval = getattr(tally, part)
            yield holds(
                f"{command}: {part} is in {interval}", interval.low <= FIGURES[command][part] <= interval.high
            )


@proof.claim("Each command still gives its figures", full_only=True)
def rerun(full: bool) -> Checks:
    for command, figures in FIGURES.items():
        again = record_results.run(command)["figures"]
        yield equal(command, [Fraction(again[part]) for part in PARTS], [figures[part] for part in PARTS])


if __name__ == "__main__":
    proof.main()
