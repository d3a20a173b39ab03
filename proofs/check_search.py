"""Search, with all its shortcuts, gives the solutions that a table of every position gives.

Each position is searched afresh. Its value, best moves, length and fastest moves must all agree.
"""

import random
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from support.harness import Checks, Proof, equal

import symcount
from symcount import Engine, Game

proof = Proof(__doc__)

SEARCH, LAYERS = Engine("search"), Engine("layers")
grid = Game.grid


def compare(game: Game, positions: Iterable[Game]) -> Checks:
    table = symcount.solved_table(game, engine=LAYERS)
    for position in positions:
        yield equal(repr(position), asdict(symcount.solve(position, engine=SEARCH)), asdict(table[position]))


def every_class(game: Game, max_ply: int | None = None) -> Iterator[Game]:
    positions = symcount.iter_positions(game, up_to="symmetry", max_ply=max_ply)
    return (game.at(position.board) for position in positions)


def seeded(game: Game, count: int) -> Iterator[Game]:
    generator = random.Random(1)
    for _ in range(count):
        position = game
        for _ in range(generator.randrange(game.cells * 3 // 4)):
            position = position.play(generator.choice(position.moves)) if position.moves else position
        yield position


@proof.claim("On every position of small games, misère too (with --full, of games up to Connect Four on 4x4)")
def small_games(full: bool) -> Checks:
    games = [grid((3, 3)), grid((3, 3), misere=True), grid((3, 3), gravity=True), grid((8,), 3)]
    if full:
        games += [grid((3, 4), 3, misere=misere) for misere in (False, True)]
        games += [grid((4, 3), 3, gravity=True, misere=misere) for misere in (False, True)]
        games += [grid((2, 5), 4), grid((3, 3), wrap=True), grid((4, 4), gravity=True)]
    for game in games:
        yield from compare(game, every_class(game))


@proof.claim("On every opening of games where a win can need one of two cells that have the same live lines")
def openings(full: bool) -> Checks:
    for game in grid((3, 4), 3), grid((3, 4), 3, diagonals=False), grid((3, 5), 3):
        yield from compare(game, every_class(game, max_ply=4 if full else 2))


@proof.claim("On seeded positions of larger games, where pairings, threats and replies on top come into play")
def larger_games(full: bool) -> Checks:
    games = [
        grid((4, 4)),
        grid((4, 4), 3),
        grid((2, 8), 4),
        grid((4, 4), wrap=True),
        grid((4, 4), 3, gravity=True),
    ]
    games += [grid(shape, 4, gravity=True) for shape in [(4, 5), (5, 4), *[(5, 5), (6, 4), (4, 6)] * full]]
    games += [grid((4, 5), 4), grid((4, 5), 4, gravity=True, wrap=True)] * full
    for game in games:
        yield from compare(game, seeded(game, 3000 if full else 150))


if __name__ == "__main__":
    proof.main()
