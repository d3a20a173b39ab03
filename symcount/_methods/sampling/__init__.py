"""Estimates, for games past exact reach. This is not a `Method`: `_questions/` calls it directly.

Why it is right:
- Odds and fills are frequencies in independent trials, and their intervals contain the exact binomial ones.
- Random play hardly ever reaches the long games, which are most of all games. So a count of games follows a
  *population* of running games from ply to ply, and multiplies up their mean numbers of moves (sequential
  Monte Carlo). Each population gives an unbiased estimate, and the interval comes from the spread of several.
- Kernels take their random bits as input and return whole numbers, so a seed fixes every digit.

    batches.py     cuts a sample into tasks, each with its own random bits
    intervals.py   what an interval is, and the interval of a frequency, for odds and fills
    board.py       the start as arrays, and what the rules settle with no sample
    odds.py        random play
    positions.py   the boards that random play reaches
    fills.py       coin fills
    population.py  follows one population
    games.py       from the populations to counts of games, with intervals of their own
    longest.py     a bound on the length of a game, for those intervals
    lanes.py       the kernels for fills and populations, on 64 boards at once
"""

from symcount._methods.sampling.batches import Plan
from symcount._methods.sampling.fills import fills
from symcount._methods.sampling.games import games
from symcount._methods.sampling.intervals import ONE, ZERO, Interval, Sequences
from symcount._methods.sampling.odds import odds
from symcount._methods.sampling.positions import positions
from symcount._rules.allowed import STANDARD_RULES

ALLOWS = STANDARD_RULES

__all__ = ["ALLOWS", "ONE", "ZERO", "Interval", "Plan", "Sequences", "fills", "games", "odds", "positions"]
