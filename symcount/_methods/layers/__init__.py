"""The layers method: the table of `memo`, built ply by ply in dense arrays.

A *shard* holds the boards on which the same cells have been played, and its *key* has a bit for each of those
cells. Within a shard, a board is a *pattern*, with a bit for each played cell that says whose the mark is:

    O X .        The cells played are 0, 1 and 4. Cell 0 is the lowest bit, so the key is 10011 in binary.
    . X .        Their marks are O, X and X. An X is a 1, so the pattern is 110.
    . . .        The turns allow the patterns 011, 101 and 110, so its rank is 2.

A shard has an *entry* for every pattern that the turns allow, in order, so a pattern's *rank* finds its entry
with no hashing or sorting. Of the shards that are images of one another, only that with the least key is
kept. A *layer* is the shards of one ply, and a *link* is one cell played from one shard, with the symmetry
that takes the result to a shard that is kept. A layer is cut into *blocks* of shards, and one task fills each
block.

Why it is right:
- Every move from an entry is followed to a place that holds an image of its result. Images have the same
  future. An entry's *weight* counts the move sequences that have been led to it. So when weights are pushed
  forward along the links, the weights of the finished entries add up to the games. And scores and outcome
  vectors that are pulled back are those of the boards themselves.
- A symmetry fixes a sequence when it fixes each played cell, which the shard alone decides. So Burnside's sum
  for games is a weighted sum over shards, and needs no pass of its own.

    counts.py      turns each question into passes
    shards.py      shards, links, layers and blocks
    ranks.py       follows a link from each entry to its child
    passes.py      goes over the layers, forward or backward, with a task for each block
    blocks.py      those tasks
    kernels.py     their inner loops
    values.py      a quicker task for values, under the usual rules
    equivalent.py  strikes out equivalent moves
    boards.py      looks boards up in the table, and lists them
    store.py       gathers the scores into a solved table
    budget.py      keeps a pass within the memory, by sending layers to disk
    forecast.py    the time and memory
"""

from symcount._contract import requests as ask
from symcount._contract.description import EVERY_UP_TO, PLAIN, WITH_CLASSES, Method
from symcount._contract.requests import Runner
from symcount._methods.layers.forecast import cost_of
from symcount._rules.allowed import STANDARD_RULES
from symcount._rules.start import Start
from symcount._runtime.startup import Kernels
from symcount._walks.scored import FROM_SCORES, answered_from


def _load() -> list[Runner]:
    from symcount._methods.layers import counts

    return [
        ask.GAMES.answered_by(counts.games),
        ask.ODDS.answered_by(counts.odds),
        ask.POSITIONS.answered_by(counts.positions),
        ask.LISTING.answered_by(counts.listing),
        ask.OUTCOMES.answered_by(counts.outcomes),
        ask.SCORES.answered_by(counts.store),
        *answered_from(counts.scores),
        ask.VALUES.answered_by(counts.values),
        ask.PERFECT_GAMES.answered_by(counts.perfect_games),
    ]


def _unsuited(start: Start) -> str | None:
    empty = len(start.empty)
    return f"has keys for 64 empty cells, and this board has {empty}" if empty > 64 else None


LAYERS = Method(
    name="layers",
    answers={
        **dict.fromkeys([ask.GAMES, ask.PERFECT_GAMES], EVERY_UP_TO),
        **dict.fromkeys([ask.POSITIONS, ask.LISTING, ask.VALUES], WITH_CLASSES),
        **dict.fromkeys([ask.ODDS, ask.OUTCOMES, *FROM_SCORES], PLAIN),
    },
    allows=STANDARD_RULES | {"fixed by"},
    forecast=cost_of,
    load=_load,
    kernels=Kernels(__name__, __file__, compile_seconds=1.5),
    unsuited=_unsuited,
)
