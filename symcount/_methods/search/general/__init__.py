"""The search of any game, with a count for each line of the marks that it lacks."""

from functools import cached_property

import numpy as np

from symcount._methods.search.general import negamax, variants
from symcount._methods.search.general.board import Track, bucket_words, refile
from symcount._methods.search.machine import FULL
from symcount._methods.search.prover import Negamax
from symcount._methods.search.searcher import Attempt
from symcount._rules.start import Start

_NEGAMAX_ALLOWS = {"misere", "maker", "blocked", "pattern"}


def negamax_for(start: Start) -> Negamax:
    return (_Usual if start.rules.variants.keys() <= _NEGAMAX_ALLOWS else _AnyRules)(start)


def pairs_against(searcher: Negamax, position: Start) -> list[list[int]] | None:
    """Disjoint pairs of cells, with one in each live line of the player who is next, if it finds them."""
    if not isinstance(searcher, _Usual) or position.rules.misere or position.rules.below:
        return None
    board, side = searcher.track.board(position), searcher.start.sides.index(position.turn)
    if not negamax.is_paired(board, searcher.track.owners(position), side):
        return None
    groups = board.cells["group"]
    return [np.flatnonzero(groups == group).tolist() for group in range(groups.max() + 1)]


class _General(Negamax):
    refile = staticmethod(refile)

    def __init__(self, start: Start) -> None:
        self.track = Track(start)
        self.bucket_words = bucket_words(self.track.words)
        super().__init__(start)


class _Usual(_General):
    name = "negamax"

    def __init__(self, start: Start) -> None:
        super().__init__(start)
        self.can_narrow = not start.rules.misere

    def attempt(self, thread: int, position: Start, target: int, effort: int) -> Attempt:
        board, owners = self.track.board(position), self.track.owners(position)
        side, empty = self.start.sides.index(position.turn), len(position.empty)
        return Attempt(board.state, lambda: negamax.prove(board, owners, side, empty, target, effort))


class _AnyRules(_General):
    name, can_narrow = "variants", True

    @cached_property
    def _tables(self) -> variants.Tables:
        return variants.tables_of(self.start, self.track)

    def attempt(self, thread: int, position: Start, target: int, effort: int) -> Attempt:
        board, owners, empty = self.track.board(position), self.track.owners(position), len(position.empty)
        tables = variants.with_own_working_space(self._tables)
        if effort < FULL:  # a nearer horizon
            target = max(target, empty + 1 - effort) if target > 0 else min(target, effort - empty)
        return Attempt(board.state, lambda: variants.prove(board, tables, owners, empty, target))
