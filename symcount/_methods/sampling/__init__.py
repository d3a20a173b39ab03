"""Estimates, for games past exact reach.

Odds and fills are frequencies in independent trials. A count of games is the mean over independent
populations. Kernels take their random bits as input and return whole numbers, so a seed fixes every digit.
"""

from symcount._methods.sampling.batches import Plan
from symcount._methods.sampling.fills import fills
from symcount._methods.sampling.games import games
from symcount._methods.sampling.intervals import ONE, ZERO, Interval, Sequences
from symcount._methods.sampling.odds import odds
from symcount._rules.allowed import STANDARD_RULES

ALLOWS = STANDARD_RULES

__all__ = ["ALLOWS", "ONE", "ZERO", "Interval", "Plan", "Sequences", "fills", "games", "odds"]
