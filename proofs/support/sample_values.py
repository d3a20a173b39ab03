"""Draws entries from the table behind `count_values`, so that search can be asked about them.

No public function gives those entries, so this alone of the scripts looks inside symcount.
"""

import random
from collections.abc import Iterator

from symcount import Engine, Game
from symcount._contract.requests import SYMMETRY, VALUES, Request
from symcount._game import start_of
from symcount._methods.layers import LAYERS, values
from symcount._methods.layers.passes import Passes
from symcount._methods.layers.ranks import patterns_at
from symcount._planner.planner import Planner
from symcount._runtime.tasks import load


def sample(game: Game, each_ply: int, engine: Engine) -> Iterator[tuple[str, str | None]]:
    """Boards with their values, or with None for no position. `game` is an empty board."""
    start, generator = start_of(game), random.Random(1)
    with Planner(engine).job(LAYERS, Request(VALUES, start, game.cells, SYMMETRY)) as job:
        passes = Passes(start, job)
        for solved in passes.values(classes=True):
            layer, patterns = solved.layer, patterns_at(passes.geometry, solved.layer.depth)
            mover, other = start.mover(layer.depth), start.mover(layer.depth + 1)
            names = {values.WIN: mover, values.LOSS: other, values.DRAW: "Draw", values.NO_POSITION: None}
            for _ in range(each_ply):
                shard, rank = generator.randrange(len(layer.keys)), generator.randrange(len(patterns))
                block, row = divmod(shard, layer.shards_per_block)
                entry = load(solved.arrays[block])[row, rank // 4] >> 2 * (rank % 4) & 3
                marks = ("OX"[patterns[rank] >> bit & 1] for bit in range(layer.depth))
                cells = (next(marks) if layer.keys[shard] >> cell & 1 else "." for cell in range(game.cells))
                yield "".join(cells), names[entry]
