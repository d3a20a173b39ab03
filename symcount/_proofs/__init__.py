"""Proofs of a game's value: how one is stored, and how its strategy is played.

A proof is a strategy for the winner, or one for each side in a draw. It is a graph of *nodes*, each with the
opponent to move. Below, "we" are the side whose strategy it is. A *step* leads from one node to the next: it
has the moves on the way, the number of the next node, and the symmetry that turns the board to that node's
orientation. These are the kinds of node:

    replies     a step for each of the opponent's moves
    threat      a step for each reply that stops our threat, and one default step for all others
    pairs       a pairing strategy: each of the opponent's lines holds a pair, and we answer in the same pair
    sets        for lines that hold no pair: each holds a small set of cells, and we get a cell of every set
    on_top      under gravity, we answer on top of each move, or in its pair
    potential   the Erdős-Selfridge criterion shows that the opponent cannot make a line

Nothing here decides whether a proof is true. proofs/check_proof.py does that, and gives the argument for each
kind of node. `_walks/proving.py` builds a proof, and docs/formats.md describes the format.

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
