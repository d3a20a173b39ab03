"""Negamax for any game. For each line and each player, it keeps count of the marks that are still missing.

With a target above 0, the player who is next *attacks*, and has to win within a *horizon* of so many moves.
With any other target that player *defends*, and has only to last that long. A line is *live* for a player who
has enough moves within the horizon to complete it.

For example, with 9 cells empty, a target of 5 means to win within 5 moves, counting both players'. A target
of -4 means not to lose within 5 moves. The targets 1 and 0 have the full board as their horizon.

The search is sound because it tries every move, except where a rule with a proof says that it need not.

    board.py      a position as arrays, and how a move is made and taken back
    negamax.py    the search, for own pieces in alternate turns
    cutoffs.py    its proofs that an attack is hopeless: the potential, pairings and follow-up
    moves.py      which moves it tries, and in what order
    any_rules.py  a plainer search, for all other rules
    table.py      how both write a position in the transposition table
"""

from functools import cached_property

import numpy as np

from symcount._methods.search.control import FULL_EFFORT
from symcount._methods.search.general import any_rules, negamax, table
from symcount._methods.search.general.board import Layout
from symcount._methods.search.scope import USUAL_RULES
from symcount._methods.search.searcher import Attempt, Negamax
from symcount._rules.start import Start

_NEGAMAX_ALLOWS = USUAL_RULES | {"misere"}


def negamax_for(start: Start) -> Negamax:
    return _OwnPiecesInTurn(start) if _NEGAMAX_ALLOWS.covers(start.rules) else _AnyRules(start)


def pairs_against(searcher: Negamax, position: Start) -> list[list[int]] | None:
    """Disjoint pairs of cells, with one in each live line of the player who is next, if it finds such."""
    if not isinstance(searcher, _OwnPiecesInTurn) or position.rules.misere or position.rules.below:
        return None
    board = searcher.layout.empty_board(position)
    side = searcher.start.sides.index(position.turn)
    if not negamax.find_pairing(board, searcher.layout.owners(position), side):
        return None
    groups = board.cells["group"]
    return [np.flatnonzero(groups == group).tolist() for group in range(groups.max() + 1)]


class _General(Negamax):
    rehash = staticmethod(table.rehash)

    def __init__(self, start: Start) -> None:
        self.layout = Layout(start)
        self.bucket_words = table.bucket_words(self.layout.image_words)
        super().__init__(start)


class _OwnPiecesInTurn(_General):
    name = "negamax"

    def __init__(self, start: Start) -> None:
        super().__init__(start)
        self.can_reduce_effort = not start.rules.misere

    def attempt(self, thread: int, position: Start, target: int, effort: int) -> Attempt:
        board = self.layout.empty_board(position)
        owners = self.layout.owners(position)
        side = self.start.sides.index(position.turn)
        empty = len(position.empty)
        return Attempt(board.state, lambda: negamax.prove(board, owners, side, empty, target, effort))


class _AnyRules(_General):
    name = "variants"
    can_reduce_effort = True

    @cached_property
    def _rules(self) -> any_rules.RuleTables:
        return any_rules.tables_of(self.start, self.layout)

    def attempt(self, thread: int, position: Start, target: int, effort: int) -> Attempt:
        board = self.layout.empty_board(position)
        owners = self.layout.owners(position)
        rules = any_rules.with_own_working_space(self._rules)
        empty = len(position.empty)
        if effort < FULL_EFFORT:  # here the effort is a horizon: look only for a win within so many moves
            target = max(target, empty + 1 - effort) if target > 0 else min(target, effort - empty)
        return Attempt(board.state, lambda: any_rules.prove(board, rules, owners, empty, target))
