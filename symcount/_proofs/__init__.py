"""Proofs of a game's value. docs/proofs.md describes the format, and `_walks/proving.py` builds one.

Read in this order:

    file        the nodes of a proof as text, and their file
    following   the move that a proof's strategy makes in a position
"""

from symcount._rules.allowed import PLAIN_LINES, STANDARD_RULES
from symcount._rules.rules import Rules

# The checker shares no code with symcount, so it must be taught a rule before a proof can use it.
ALLOWS = STANDARD_RULES

_POTENTIAL_ALLOWS = PLAIN_LINES | {"maker", "gravity"}


def potential_applies(rules: Rules) -> bool:
    """Whether the Erdős-Selfridge potential bounds what a player can achieve. No cell may rest on another."""
    return _POTENTIAL_ALLOWS.covers(rules) and not rules.below
