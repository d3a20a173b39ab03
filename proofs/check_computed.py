"""symcount gives every figure in data/computed.json.

We found no published figure for these. Separate programs gave them, by the methods that the file names.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from math import prod
from typing import Any

from support import reference
from support.harness import Checks, Proof, equal

import symcount
from symcount import Game, Tally

proof = Proof(__doc__)

QUICK_CELLS = 36  # larger boards need --full

games = cache(symcount.count_games)
positions = cache(symcount.count_positions)
classes = cache(partial(symcount.count_positions, up_to="symmetry"))


def totals(tally: Tally[int]) -> list[int]:
    return [row.total for row in tally.by_ply.values()]


def wins(tally: Tally[int]) -> list[int]:
    return [row.x_wins + row.o_wins for row in tally.by_ply.values()]


def odds_to_nine_places(game: Game) -> list[Fraction]:
    odds = symcount.random_play_odds(game)
    return [round(chance, 9) for chance in (odds.x_wins, odds.o_wins, odds.draws)]


RECIPES: dict[str, Callable[[Game], Any]] = {
    "games": games,
    "wins_by_length": lambda game: wins(games(game)),
    "random_play": symcount.random_play_odds,
    "random_play_to_nine_places": odds_to_nine_places,
    "positions_by_ply": lambda game: totals(positions(game)),
    "won_by_ply": lambda game: wins(positions(game)),
    "line_free_by_ply": lambda game: [row.unfinished + row.draws for row in positions(game).by_ply.values()],
    "classes_by_ply": lambda game: totals(classes(game)),
    "won_classes_by_ply": lambda game: wins(classes(game)),
    "positions_by_value": symcount.count_values,
    "fills": symcount.count_fills,
}


def compare(entry: dict[str, Any], full: bool) -> Checks:
    game = Game.grid(**entry["game"])
    for name, expected in entry["figures"].items():
        found = RECIPES[name](game)
        if isinstance(expected, dict):
            found = {part: getattr(found, part) for part in expected}
        yield equal(name, found, expected)


def statement(entry: dict[str, Any]) -> str:
    game = entry["game"]
    size = "x".join(map(str, game["shape"]))
    gravity = ", with gravity" if game.get("gravity") else ""
    return f"{size}, k = {game['k']}{gravity}: {', '.join(entry['figures'])}"


for entry in reference.computed():
    proof.claim(statement(entry), full_only=prod(entry["game"]["shape"]) > QUICK_CELLS)(
        partial(compare, entry)
    )

if __name__ == "__main__":
    proof.main()
