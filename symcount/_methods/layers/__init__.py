"""The layers method: the memo table, built ply by ply in dense arrays.

Why it is right:
- Every move from an entry is followed to a place that holds an image of its result. Images have the
  same future, so weights that are pushed forward end as the games do, and scores and vectors that
  are pulled back are those of the boards themselves.
- A symmetry fixes a sequence when it fixes each played cell, which the shard alone decides. So
  Burnside's sum for games is a weighted sum over shards, and needs no pass of its own.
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
    kernels=Kernels(__name__, __file__, compile_seconds=1.7),
    unsuited=_unsuited,
)
