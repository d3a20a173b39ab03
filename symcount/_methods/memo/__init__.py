"""The memo method: the core idea, in three steps.

    canonical.py   A board's key is the least of its images, and its multiplicity is how many they are.
    table.py       One entry for each key that play reaches, with the entries that its moves lead to.
    vectors.py     An entry's outcome vector is its own outcome, then the sum of its children's vectors.

In tic-tac-toe, for example, an X in any corner has the same key. That entry has the multiplicity 4, and is
four of the empty board's nine children.

Why it is right: a symmetry that fixes the start maps games to games, so the boards of a class have the same
future. Games need no multiplicity, because a vector describes one board, and each move adds its child's
vector once, whichever image the child is stored as. Positions do need it, because the table holds one
board of each class and all of them are to be counted. `vectors.py` checks the one against the other.

Then `counts.py` answers each question from the table, with `sequences.py` for games up to symmetry.
`fills.py` needs only the first step, and `forecast.py` estimates the cost.

It needs only the standard library. It serves small boards and late positions, and is the reference for
the other methods.
"""

from symcount._contract import requests as ask
from symcount._contract.description import EVERY_UP_TO, PLAIN, WITH_CLASSES, Method
from symcount._contract.requests import Runner
from symcount._methods.memo import counts, fills
from symcount._methods.memo.forecast import cost_of
from symcount._rules.allowed import EVERY_RULE
from symcount._walks.scored import FROM_SCORES, answered_from


def _load() -> list[Runner]:
    return [
        ask.GAMES.answered_by(counts.games),
        ask.ODDS.answered_by(counts.odds),
        ask.POSITIONS.answered_by(counts.positions),
        ask.FILLS.answered_by(fills.fills),
        ask.LISTING.answered_by(counts.listing),
        ask.OUTCOMES.answered_by(counts.outcomes),
        ask.SCORES.answered_by(counts.store),
        *answered_from(counts.scores),
        ask.VALUES.answered_by(counts.values),
        ask.PERFECT_GAMES.answered_by(counts.perfect_games),
    ]


MEMO = Method(
    name="memo",
    answers={
        **dict.fromkeys([ask.GAMES, ask.PERFECT_GAMES], EVERY_UP_TO),
        **dict.fromkeys([ask.POSITIONS, ask.FILLS, ask.LISTING, ask.VALUES], WITH_CLASSES),
        **dict.fromkeys([ask.ODDS, ask.OUTCOMES, *FROM_SCORES], PLAIN),
    },
    allows=EVERY_RULE,
    forecast=cost_of,
    load=_load,
)
