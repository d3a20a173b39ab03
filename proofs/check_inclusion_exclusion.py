"""On n x n with k = n, inclusion-exclusion over the lines gives the same games, positions and classes.

The formulas are in independent/square_games.py and independent/square_positions.py.
"""

from dataclasses import asdict

from independent import square_games, square_positions
from support import reference
from support.harness import Checks, Proof, equal

from symcount import Engine, Game, count_games, count_positions

proof = Proof(__doc__)


@proof.claim("The formulas themselves give the published games and classes")
def formulas(full: bool) -> Checks:
    published = {name: entry["figures"] for name, entry in reference.published().items()}
    for n in range(1, 8):
        games = square_games.games(n)
        for name, part in [
            ("A061526", "total"),
            ("A061527", "x_wins"),
            ("A061528", "o_wins"),
            ("A061529", "draws"),
        ]:
            yield equal(f"{name}({n})", games[part], published[name][f"{n}x{n}"])
    for n in range(1, 5):
        rows = square_positions.positions(n, up_to="symmetry")["by_ply"].values()
        yield equal(f"A317575, row {n}", [row["total"] for row in rows], published["A317575"][f"{n}x{n}"])
        final = [row["total"] - row["unfinished"] for row in rows]
        yield equal(f"A317576, row {n}", final, published["A317576"][f"{n}x{n}"])


@proof.claim("Games agree by outcome and by ply, to n = 6 (n = 10 with --full)")
def games(full: bool) -> Checks:
    for n in range(1, 11 if full else 7):
        expected = square_games.games(n)
        for method in ("frontier", "transfer") if n <= 8 else ("frontier",):
            found = count_games(Game.grid((n, n)), engine=Engine(method))
            yield equal(f"{n}x{n} on {method}", asdict(found), expected)


@proof.claim("Positions and classes agree by status and by ply, to n = 5 (n = 6 with --full)")
def positions(full: bool) -> Checks:
    for n in range(1, 7 if full else 6):
        for up_to in (None, "symmetry"):
            found = asdict(count_positions(Game.grid((n, n)), up_to=up_to))
            yield equal(f"{n}x{n}, up_to={up_to!r}", found, square_positions.positions(n, up_to=up_to))


if __name__ == "__main__":
    proof.main()
