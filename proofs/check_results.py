"""The results in data/results.json pass their checks, and have the standing that the docs give them."""

import re
from dataclasses import asdict
from fractions import Fraction
from math import factorial, perm
from typing import Any

import record_results
from independent import checksum, lengths, rules, square_games, square_positions, subset_sums
from record_results import BY_CHECKSUM, BY_ESTIMATE, PUBLISHED, TWO_METHODS
from support import reference, results_page
from support.harness import Checks, Proof, equal, holds

import symcount
from symcount import Engine, Estimate, Fills, Game

proof = Proof(__doc__)

RESULTS = reference.results()
FIGURES = {command: record["figures"] for command, record in RESULTS.items()}
PARTS = ("x_wins", "o_wins", "draws", "total")
FILL_PARTS = ("x_only", "o_only", "both", "neither")
CLASSES = "positions {0}x{0} -k {0} --up-to symmetry"
CHECKSUM_POINT = 1_234_567_891  # any number serves
IN_REACH_OF_THE_THIRD_SWEEP = [*(f"games 7x7 -k {k}" for k in range(3, 7)), "games 8x8 -k 3"]
SAMPLING = {"seed": 1, "confidence": 0.999}
WIDEST_INTERVAL = Fraction(1, 20)  # as a share of the figure. A wider one would show little


def matches(command: str, tally: dict[str, Any]) -> Checks:
    """`tally` is laid out as `asdict` lays out a Tally."""
    for part in PARTS:
        yield equal(f"{command}: {part}", FIGURES[command][part], tally[part])
    for part in ("total", "unfinished"):
        by_ply = [row[part] for row in tally["by_ply"].values()]
        yield equal(f"{command}: {part} by ply", FIGURES[command][f"{part}_by_ply"], by_ply)


def fills_match(command: str, fills: Fills[int]) -> Checks:
    for part in FILL_PARTS:
        yield equal(f"{command}: {part}", FIGURES[command][part], getattr(fills, part))
        by_marks = [getattr(row, part) for row in fills.by_marks.values()]
        yield equal(f"{command}: {part} by marks", FIGURES[command][f"{part}_by_marks"], by_marks)


def game_of(command: str) -> Game:
    return Game.grid(**RESULTS[command]["game"])


def squares(question: str, *standings: str) -> list[str]:
    """The commands with these standings. Connect Four, Qubic and the values of 5x5 have their own scripts."""
    commands = (command for command in RESULTS if re.fullmatch(rf"{question} \d+x\d+ -k \d+", command))
    return [command for command in commands if RESULTS[command]["standing"] in standings]


def in_interval(subject: str, figure: Fraction | int, estimate: Estimate) -> Checks:
    low, high = Fraction(estimate.low), Fraction(estimate.high)
    yield holds(f"{subject} is in {estimate}", low <= figure <= high)
    yield holds(f"{subject} has a narrow interval in {estimate}", high - low <= WIDEST_INTERVAL * figure)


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
    for command in squares("games", PUBLISHED):
        size = command.split()[1]
        for part, name in sources.items():
            yield equal(f"{command}: {part}", FIGURES[command][part], figures[name][size])
    fills = FIGURES["fill 8x8 -k 3"]
    yield equal("8x8, k=3: X has no line", fills["o_only"] + fills["neither"], figures["A181218"]["8x8"])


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


@proof.claim("The transfer method gives the fills of 8x8, k=8 (with --full, all that have two methods)")
def fills_by_transfer(full: bool) -> Checks:
    for command in squares("fill", TWO_METHODS) if full else ["fill 8x8 -k 8"]:
        yield from fills_match(command, symcount.count_fills(game_of(command), engine=Engine("transfer")))


@proof.claim("A third sweep gives the checksum of the games of 6x6, k=3 (with --full, of 7x7 and 8x8, k=3)")
def independent_checksums(full: bool) -> Checks:
    for command in IN_REACH_OF_THE_THIRD_SWEEP if full else ["games 6x6 -k 3"]:
        figures, game = FIGURES[command], RESULTS[command]["game"]
        running = [*figures["unfinished_by_ply"][:-1], figures["draws"]]
        boards = [n // lengths.orders_at(ply) for ply, n in enumerate(running)]
        yield from matches(command, lengths.games_from(boards))
        expected = checksum.of_rules(rules.grid(tuple(game["shape"]), game["k"]), CHECKSUM_POINT)
        yield equal(f"{command}: checksum", checksum.of_counts(boards, CHECKSUM_POINT), expected)


@proof.claim("--verify confirms the other results that have a checksum", full_only=True)
def verified(full: bool) -> Checks:
    for command in squares("games", BY_CHECKSUM):
        if command not in IN_REACH_OF_THE_THIRD_SWEEP:
            yield from matches(
                command, asdict(symcount.verify(symcount.count_games, game_of(command)).result)
            )
    for command in squares("fill", BY_CHECKSUM):
        yield from fills_match(command, symcount.verify(symcount.count_fills, game_of(command)).result)


@proof.claim("On 8x8, draws = 32!·32! x the fills with 32 X's and no line", recorded=True)
def draws_of_8x8(full: bool) -> Checks:
    for command in record_results.commands_matching(["games 8x8 *"]):
        boards = FIGURES[command.replace("games", "fill")]["neither_by_marks"][32]
        yield equal(command, FIGURES[command]["draws"], boards * factorial(32) ** 2)


@proof.claim("On 7x7, draws = 25!·24! x the fills with 25 X's and no line", full_only=True)
def draws_of_7x7(full: bool) -> Checks:
    for command in record_results.commands_matching(["games 7x7 -k ?"]):
        boards = symcount.count_fills(game_of(command)).by_marks[25].neither
        yield equal(command, FIGURES[command]["draws"], boards * lengths.orders_at(49))


@proof.claim("Where no checksum reaches, narrow 99.9% intervals hold the figures", full_only=True)
def only_estimates(full: bool) -> Checks:
    for command in squares("games", BY_ESTIMATE):
        tally = symcount.estimate_games(game_of(command), samples=1_000_000, **SAMPLING)
        for part in PARTS:
            yield from in_interval(f"{command}: {part}", FIGURES[command][part], getattr(tally, part))
    for command in squares("fill", BY_ESTIMATE):
        odds = symcount.estimate_fill_odds(game_of(command), samples=100_000_000, **SAMPLING)
        for part in FILL_PARTS:
            chance = Fraction(FIGURES[command][part], FIGURES[command]["total"])
            yield from in_interval(f"{command}: {part}", chance, getattr(odds, part))


@proof.claim("The estimator also agrees with the games that have a checksum", full_only=True)
def other_estimates(full: bool) -> Checks:
    """Unlike a checksum, it does not rest on the step from boards to games."""
    for command in squares("games", BY_CHECKSUM):
        tally = symcount.estimate_games(game_of(command), samples=1_000_000, **SAMPLING)
        for part in PARTS:
            estimate = getattr(tally, part)
            figure = FIGURES[command][part]
            yield holds(f"{command}: {part} is in {estimate}", estimate.low <= figure <= estimate.high)


@proof.claim("Each command still gives its figures", full_only=True)
def rerun(full: bool) -> Checks:
    for command, figures in FIGURES.items():
        again = record_results.run(command)["figures"]
        parts = FILL_PARTS if command.startswith("fill") else PARTS
        yield equal(command, [Fraction(again[part]) for part in parts], [figures[part] for part in parts])


if __name__ == "__main__":
    proof.main()
