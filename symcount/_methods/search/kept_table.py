"""Lets a server keep Connect Four's transposition table from one question to the next.

That is sound because an entry of `four/table.py` holds its whole position, whichever start the search had.
The questions may overlap in time, as the threads of one search do, since an entry is a single word. The other
tables depend on their start or need locks, so they are not kept.
"""

from __future__ import annotations

import threading
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from symcount._methods.search.scope import bitboard_bits
from symcount._runtime.resources import Settings

if TYPE_CHECKING:
    from symcount._methods.search.searcher import Negamax


class KeptTable:
    """It holds the table of one size of board, the last that was searched.

    Each search counts its nodes from 0, so the table grows only as large as one search needs.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # A searcher replaces its table by a larger one as it works. So two searchers are kept, and not a
        # table: the newest, and the one that it borrowed from, which may still be at work.
        self._holders: list[Negamax] = []

    def lend_to(self, searcher: Negamax) -> None:
        rules = searcher.start.rules
        if bitboard_bits(rules) != 64:
            return
        with self._lock:
            holders = [each for each in self._holders if each.start.rules.shape == rules.shape]
            largest = max(holders, key=lambda each: each.size, default=searcher)
            searcher.table = largest.table
            self._holders = [searcher, largest]


@dataclass(frozen=True)
class KeepsTable(Settings):
    """The settings of an engine that has a `KeptTable`, and lends it to each search. The copies that
    `replace` makes share that table."""

    kept_table: KeptTable = field(default_factory=KeptTable)
