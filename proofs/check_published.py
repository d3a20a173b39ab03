"""symcount gives every published figure in data/published.json.

That file has each figure's definition and source. Those for Connect Four on 6 rows that take
too long for this script are compared with the recorded results, by check_connect_four.py.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import Any

from support import reference
from support.harness import Checks, Proof, equal

import symcount
from symcount import Game, Tally

proof = Proof(__doc__)

PUBLISHED = reference.published()


@dataclass(frozen=True)
class Recipe:
    """How to compute an entry's figure from its key."""

    figure: Callable[[str], Any]
    long: tuple[str, ...] = ()  # the keys that need --full
    in_results: tuple[str, ...] = ()  # the keys that check_connect_four.py checks


def grid(size: str, k: int | None = None, **options: bool) -> Game:
    return Game.grid(tuple(map(int, size.split("x"))), k, **options)


def connect_four(size: str) -> Game:
    return grid(size, 4, gravity=True)


@cache
def games(size: str) -> Tally[int]:
    return symcount.count_games(grid(size))


def last_ply(name: str, size: str) -> int:
    """Where a published row stops."""
    return len(PUBLISHED[name]["figures"][size]) - 1


def classes(name: str, size: str) -> list[Tally[int]]:
    return list(
        symcount.count_positions(grid(size), up_to="symmetry", max_ply=last_ply(name, size)).by_ply.values()
    )


@cache
def values(size: str) -> list[Tally[int]]:
    return list(symcount.count_values(grid(size), up_to="symmetry").by_ply.values())


def game_tree(key: str) -> int:
    tree, game = games("3x3"), grid("3x3")
    table = symcount.outcome_table(game)
    return {
        "nodes": sum(row.total for row in tree.by_ply.values()),
        "games": symcount.count_tic_tac_toe_games()["Total"],
        "x_wins": tree.x_wins,
        "o_wins": tree.o_wins,
        "draws": tree.draws,
        "positions": symcount.count_positions(game).total,
        "classes": len(table),
    }[key]


def endgames(key: str) -> int:
    final = symcount.count_positions(grid("3x3"))
    others = final.o_wins + final.draws
    return {"boards": final.total - final.unfinished, "won_by_x": final.x_wins, "others": others}[key]


def sets_without_a_line(size: str) -> int:
    fills = symcount.count_fills(grid(size, 3))
    return fills.o_only + fills.neither


def qubic(key: str) -> int:
    cube = grid("4x4x4")
    # Silver's generators are the rigid motions and two maps that act alike on all three coordinates.
    others = [
        [16 * to[i] + 4 * to[j] + to[k] for i, j, k in product(range(4), repeat=3)]
        for to in [(1, 0, 3, 2), (0, 2, 1, 3)]
    ]
    widened = Game(cube.cells, cube.lines, symmetries=[*cube.symmetries, *others])
    return len(
        {"lines": cube.lines, "rigid_motions": cube.symmetries, "automorphisms": widened.symmetries}[key]
    )


def connect_four_by_ply(name: str, size: str, up_to: str | None) -> list[int]:
    positions = symcount.count_positions(connect_four(size), up_to=up_to, max_ply=last_ply(name, size))
    return [row.total for row in positions.by_ply.values()]


def perft(size: str) -> list[int]:
    sequences = symcount.count_games(connect_four(size), max_ply=last_ply("connect-four-perft", size))
    return [row.total for row in sequences.by_ply.values()]


def winner(game: Game) -> int:
    return {"X": 1, "O": -1, "Draw": 0}[symcount.game_value(game, engine=symcount.Engine("search"))]


def notakto(key: str) -> Any:
    game = Game.named("notakto")
    return winner(game) if key == "value" else list(symcount.solve(game).best_moves)


def least_board(pattern: str) -> int:
    """The side of the least square on which X wins, or 0 if none does: of one that never wins, up to 6x6."""
    sides = range(1, max(PUBLISHED["A380597"]["figures"][pattern], 6) + 1)
    return next((side for side in sides if winner(Game.grid((side, side), pattern=pattern)) == 1), 0)


def moves_to_win(pattern: str) -> int:
    side = PUBLISHED["A380597"]["figures"][pattern]
    game = Game.grid((side, side), pattern=pattern) if side else None
    return (symcount.solve(game, engine=symcount.Engine("search")).plies + 1) // 2 if game else 0


RECIPES = {
    "game-tree": Recipe(game_tree),
    "reduced-games": Recipe(
        lambda key: symcount.count_games(grid("3x3"), up_to=None if key == "all" else key).total
    ),
    "endgames": Recipe(endgames),
    "random-play": Recipe(lambda key: getattr(symcount.random_play_odds(grid("3x3")), key)),
    "balanced-fills": Recipe(lambda key: getattr(symcount.count_fills(grid("3x3")).by_marks[5], key)),
    "A061221": Recipe(lambda size: [row.x_wins + row.o_wins for row in games(size).by_ply.values()][1:]),
    "A008907": Recipe(lambda size: [row.total for row in classes("A008907", size)]),
    "A048245": Recipe(lambda size: [row.total - row.unfinished for row in classes("A048245", size)]),
    "A317401": Recipe(lambda size: [row.x_wins for row in values(size)]),
    "A317402": Recipe(lambda size: [row.o_wins for row in values(size)]),
    "A061526": Recipe(lambda size: games(size).total),
    "A061527": Recipe(lambda size: games(size).x_wins),
    "A061528": Recipe(lambda size: games(size).o_wins),
    "A061529": Recipe(lambda size: games(size).draws),
    "A061530": Recipe(lambda size: symcount.count_perfect_games(grid(size)).total),
    "A317573": Recipe(lambda size: [row.x_wins for row in values(size)]),
    "A317574": Recipe(lambda size: [row.o_wins for row in values(size)]),
    "A317575": Recipe(lambda size: [row.total for row in classes("A317575", size)]),
    "A317576": Recipe(lambda size: [row.total - row.unfinished for row in classes("A317576", size)]),
    "A181218": Recipe(sets_without_a_line, long=("8x8", "9x9")),
    "A054247": Recipe(lambda size: symcount.count_colorings(grid(size), 2)),
    "A054739": Recipe(lambda size: symcount.count_colorings(grid(size), 3)),
    "A255016": Recipe(lambda size: symcount.count_colorings(grid(size, wrap=True), 2)),
    "A361870": Recipe(lambda size: symcount.count_colorings(grid(size), 2)),
    "cube-lines": Recipe(lambda size: len(grid(size).lines)),
    "A364823": Recipe(lambda size: len(grid(size, 4).lines)),
    "qubic": Recipe(qubic),
    "connect-four-values": Recipe(lambda size: winner(connect_four(size)), long=("4x9", "5x8", "6x7", "7x6")),
    "k-in-a-row-values": Recipe(lambda key: winner(grid(key[:3], int(key[4:]))), long=("4x8 4",)),
    "A212693": Recipe(lambda size: connect_four_by_ply("A212693", size, None)),
    "A013582": Recipe(
        lambda size: connect_four_by_ply("A013582", size, "symmetry"),
        in_results=("6x7 to ply 41", "6x7 in all"),
    ),
    "A342329": Recipe(lambda size: symcount.count_games(connect_four(size)).total),
    "connect-four-positions": Recipe(
        lambda size: symcount.count_positions(connect_four(size)).total, in_results=("6x6", "6x7")
    ),
    "connect-four-perft": Recipe(perft),
    "notakto": Recipe(notakto),
    "wild-values": Recipe(lambda key: winner(Game.grid((3, 3), pieces="either", misere=key == "misere"))),
    "treblecross-values": Recipe(
        lambda cells: winner(Game.grid((int(cells),), 3, pieces="same")), long=("19", "20", "21", "22")
    ),
    "A380597": Recipe(least_board, long=("XXXX",)),
    "A380598": Recipe(moves_to_win),
}


def compare(name: str, full: bool) -> Checks:
    recipe = RECIPES[name]
    for key, expected in PUBLISHED[name]["figures"].items():
        if key not in recipe.in_results and (full or key not in recipe.long):
            yield equal(f"{name}, {key}", recipe.figure(key), expected)


# The data decides what is claimed, so an entry that has no recipe fails.
for name, entry in PUBLISHED.items():
    if name != "connect-four-by-ply":  # all of it is in the results
        proof.claim(f"{name}: {entry['credit']}")(partial(compare, name))

if __name__ == "__main__":
    proof.main()
