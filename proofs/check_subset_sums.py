"""A subset-sum transform over every set of cells gives the same games and positions.

The transform is in independent/subset_sums.py.
"""

from dataclasses import asdict

from independent import rules, subset_sums
from support.harness import Checks, Proof, equal

from symcount import Engine, Game, count_games, count_positions

proof = Proof(__doc__)


def compare(shape: rules.Shape, k: int, *methods: str, wrap: bool = False) -> Checks:
    game = Game.grid(shape, k, wrap=wrap)
    games, positions = subset_sums.games_and_positions(rules.grid(shape, k, wrap=wrap))
    for method in methods:
        name, engine = f"{shape} k={k} wrap={wrap} on {method}", Engine(method)
        yield equal(f"{name}: games", asdict(count_games(game, engine=engine)), games)
        if method != "transfer":
            yield equal(f"{name}: positions", asdict(count_positions(game, engine=engine)), positions)


@proof.claim("Frontier, transfer and layers agree with it by ply on 4x4, on its torus and on 2x3x3")
def small_boards(full: bool) -> Checks:
    for k in (3, 4):
        yield from compare((4, 4), k, "frontier", "transfer", "layers")
    yield from compare((4, 4), 4, "frontier", "transfer", "layers", wrap=True)
    yield from compare((2, 3, 3), 3, "frontier", "transfer", "layers")


@proof.claim("So do the sweeps on 4x5 for k = 3 and 4 (and layers, with --full)")
def four_by_five(full: bool) -> Checks:
    for k in (3, 4):
        yield from compare((4, 5), k, "frontier", "transfer", *["layers"] * full)


@proof.claim("So do the sweeps on 5x5 for k = 3, 4 and 5", full_only=True)
def five_by_five(full: bool) -> Checks:
    for k in (3, 4, 5):
        yield from compare((5, 5), k, "frontier", "transfer")


@proof.claim("So do the sweeps on 3x3x3", full_only=True)
def cube(full: bool) -> Checks:
    yield from compare((3, 3, 3), 3, "frontier", "transfer")


if __name__ == "__main__":
    proof.main()
