"""Proves that a player, the maker, cannot force a line: the other can block them all.

The breaker makes no threat of its own, so its marks matter only as blocks, and a position is no more than the
family of sets that the maker lacks. It takes games with own pieces in turn and no gravity, from a position
whose live lines are few enough for a key.
"""

import numpy as np

from symcount._methods.search.breaker import blocking
from symcount._methods.search.breaker.families import MOST_CELLS, MOST_SETS, STATE
from symcount._methods.search.general.board import lay_track
from symcount._methods.search.machine import Record
from symcount._methods.search.searcher import Attempt, Searcher
from symcount._rules.start import Move, Start
from symcount._rules.text import EMPTY

Family = list[tuple[int, int]]  # each line's number, with the cells that it lacks


def breaker_for(position: Start, maker: str) -> "Breaker | None":
    rules = position.rules
    if rules.below or not rules.variants.keys() <= {"maker", "blocked", "pattern"}:
        return None
    live = position.open_lines(maker)
    fits = len(live) <= MOST_SETS and len(set().union(*live)) <= MOST_CELLS
    return Breaker(position, maker) if fits else None


class Breaker(Searcher):
    """Its question is a position that follows from the root; or a family, whose turn it is, and the cells
    that the zone should avoid."""

    name, bucket_words, nodes_in_a_bucket = "breaker", blocking.BUCKET_WORDS, 256
    refile = staticmethod(blocking.refile)

    def __init__(self, root: Start, maker: str) -> None:
        super().__init__()
        self._root, self.maker, self._states = root, maker, list[Record]()
        lines = lay_track(root.play.lines(maker))[0]
        self._lines = [
            line.cells for line in lines if all(root.marks[c] in (maker, EMPTY) for c in line.cells)
        ]
        self.cells = sorted({cell for line in self._lines for cell in line if root.marks[cell] == EMPTY})
        self._places = {cell: place for place, cell in enumerate(self.cells)}

    @property
    def identity(self) -> object:
        return self._lines, self.cells

    def takes(self, position: Start) -> bool:
        return all(old in (EMPTY, new) for old, new in zip(self._root.marks, position.marks, strict=True))

    def family(self, position: Start) -> Family:
        marks = position.marks
        return [
            (number, sum(1 << self._places[cell] for cell in line if marks[cell] == EMPTY))
            for number, line in enumerate(self._lines)
            if all(marks[cell] in (self.maker, EMPTY) for cell in line)
        ]

    def is_promising(self, position: Start) -> bool:
        """Whether there are nearly enough cells to pair the lines."""
        groups = shared = cells = 0
        for _, lacking in self.family(position):
            cells, shared = cells | lacking, shared & lacking
            if shared.bit_count() < 2:
                groups, shared = groups + 1, lacking
        return 2 * groups <= 1.2 * cells.bit_count()

    def attempt(
        self, thread: int, subject: Start | Family, makers_turn: bool = False, avoid: int = 0
    ) -> Attempt:
        state, symmetries = self.state(thread), 0
        if isinstance(subject, Start):
            makers_turn, symmetries = subject.turn == self.maker, self._lay_symmetries(state, subject)
            subject = self.family(subject)
        lay(state, subject)
        return Attempt(
            state, lambda: blocking.blocks(state, len(subject), int(makers_turn), symmetries, signed(avoid))
        )

    def state(self, thread: int) -> Record:
        if len(self._states) == thread:
            self._states.append(np.zeros(1, STATE)[0])
        return self._states[thread]

    def move(self, position: Start, state: Record) -> Move | None:
        """The answer that a thread has found, if the breaker is next."""
        if position.turn == self.maker:
            return None
        return self.cells[state["answer"]] if state["answer"] >= 0 else position.moves[0]

    def _lay_symmetries(self, state: Record, position: Start) -> int:
        """A bit for each."""
        others = position.symmetries[1:] if position.group_order < 64 else ()
        for number, images in enumerate(others):
            state["moved"][number, : len(self.cells)] = [
                self._places.get(images[cell], 0) for cell in self.cells
            ]
        return (1 << len(others)) - 1


def lay(state: Record, family: Family) -> None:
    state["lines"][: len(family)] = [line for line, _ in family]
    state["sets"][: len(family)] = [signed(cells) for _, cells in family]


def signed(cells: int) -> int:
    return cells - (cells >> 63 << 64)
