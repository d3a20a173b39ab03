"""Proves that a player, the *maker*, cannot force a line: the other, the *breaker*, can block them all.

It plays the Maker-Breaker game, in which the breaker's own lines count for nothing. That only helps the
maker, so a breaker who holds here also holds in the real game. A failure here says nothing of the real game.

The breaker's marks then matter only as blocks, and a position is just a *hypergraph*: for each live line of
the maker's, the *set* of cells that are still missing. The breaker wins by getting a cell of every set. With
the sets {a, b}, {b, c, d} and {c, d, e}, for example, it can pair a with b and c with d. Whenever the maker
takes one cell of a pair, the breaker takes the other.

It takes games with own pieces in alternate turns and no gravity, from a position with few enough live lines.

    hypergraph.py  how a hypergraph is kept, and the moves and simplifications that change it
    pairing.py     looks for a pairing strategy, which settles a position with no search
    blocking.py    the search, with relevance zones
    table.py       how it writes a hypergraph in the transposition table
    proof.py       writes the nodes of a proof file
"""

import numpy as np

from symcount._methods.search.breaker import blocking, table
from symcount._methods.search.breaker.hypergraph import MOST_CELLS, MOST_SETS, MOST_SYMMETRIES, STATE
from symcount._methods.search.control import Record
from symcount._methods.search.general.board import lay_track
from symcount._methods.search.scope import USUAL_RULES
from symcount._methods.search.searcher import Attempt, Searcher
from symcount._rules.start import Move, Start
from symcount._rules.text import EMPTY

# Each live line's number, with its set. Bit i of a set stands for `Breaker.cells[i]`.
Hypergraph = list[tuple[int, int]]


def breaker_for(position: Start, maker: str) -> "Breaker | None":
    """None if the rules or the size of the position rule it out."""
    if position.rules.below or not USUAL_RULES.covers(position.rules):  # `below` means gravity
        return None
    live = position.open_lines(maker)
    fits = len(live) <= MOST_SETS and len(set().union(*live)) <= MOST_CELLS
    return Breaker(position, maker) if fits else None


class Breaker(Searcher):
    """It numbers the lines and cells that are live at its `root`, and serves the positions that follow."""

    name = "breaker"
    bucket_words = table.BUCKET_WORDS
    nodes_per_bucket = 256
    rehash = staticmethod(table.rehash)

    def __init__(self, root: Start, maker: str) -> None:
        super().__init__()
        self.maker = maker
        self._root = root
        self._states: list[Record] = []  # by thread
        lines, _, _ = lay_track(root.play.lines(maker))  # in this order, overlapping lines are neighbours
        self._lines = [
            line.cells for line in lines if all(root.marks[cell] in (maker, EMPTY) for cell in line.cells)
        ]
        self.cells = sorted({cell for line in self._lines for cell in line if root.marks[cell] == EMPTY})
        self._bit_of_cell = {cell: bit for bit, cell in enumerate(self.cells)}

    @property
    def identity(self) -> object:
        return self._lines, self.cells

    def takes(self, position: Start) -> bool:
        """Whether the position has all the root's marks."""
        return all(old in (EMPTY, new) for old, new in zip(self._root.marks, position.marks, strict=True))

    def hypergraph(self, position: Start) -> Hypergraph:
        marks = position.marks
        return [
            (number, sum(1 << self._bit_of_cell[cell] for cell in line if marks[cell] == EMPTY))
            for number, line in enumerate(self._lines)
            if all(marks[cell] in (self.maker, EMPTY) for cell in line)
        ]

    def is_promising(self, position: Start) -> bool:
        """Whether there are nearly enough cells for a pairing, with the groups of `pairing.py`."""
        groups = shared = all_cells = 0
        for _, cells in self.hypergraph(position):
            all_cells |= cells
            shared &= cells
            if shared.bit_count() < 2:
                groups += 1
                shared = cells
        # A pairing needs two cells for each group. A fifth more than there are is still near enough.
        return 2 * groups <= 1.2 * all_cells.bit_count()

    def attempt(
        self, thread: int, position: Start | Hypergraph, makers_turn: bool = False, avoid: int = 0
    ) -> Attempt:
        """`proof.py` passes a hypergraph, whose turn it is, and cells for the zone to `avoid`."""
        state = self.state(thread)
        if isinstance(position, Start):
            makers_turn = position.turn == self.maker
            symmetries = self._write_symmetries(state, position)
            sets = self.hypergraph(position)
        else:
            symmetries = 0
            sets = position
        write_hypergraph(state, sets)
        return Attempt(
            state, lambda: blocking.can_block(state, len(sets), int(makers_turn), symmetries, signed(avoid))
        )

    def state(self, thread: int) -> Record:
        if len(self._states) == thread:
            self._states.append(np.zeros(1, STATE)[0])
        return self._states[thread]

    def move(self, position: Start, state: Record) -> Move | None:
        """The move that a thread has found to hold, if the breaker is next."""
        if position.turn == self.maker:
            return None
        return self.cells[state["answer"]] if state["answer"] >= 0 else position.moves[0]

    def _write_symmetries(self, state: Record, position: Start) -> int:
        """Writes the position's symmetries, without the identity. Returns a word with a bit for each."""
        symmetries = position.symmetries[1:] if position.group_order < MOST_SYMMETRIES else ()
        for number, images in enumerate(symmetries):
            bits = [self._bit_of_cell.get(images[cell], 0) for cell in self.cells]
            state["cell_images"][number, : len(bits)] = bits
        return (1 << len(symmetries)) - 1


def write_hypergraph(state: Record, sets: Hypergraph) -> None:
    """At the bottom of a thread's stack."""
    state["lines"][: len(sets)] = [line for line, _ in sets]
    state["sets"][: len(sets)] = [signed(cells) for _, cells in sets]


def signed(cells: int) -> int:
    """A set as the kernels have it, where bit 63 is the sign."""
    return cells - (1 << 64) if cells >> 63 else cells
