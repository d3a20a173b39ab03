"""For `up_to="equivalent-moves"`: strikes out a move whose result is an image of the result of a move on a
lower cell, under the empty board's symmetries.

Those symmetries need not fix the start, so this works on whole boards. A marked cell's *source* is the bit
that holds its mark: a bit of the pattern, or for a mark of the start's, one of two constant bits above the
pattern.
"""

import numpy as np

from symcount._methods.layers.kernels import CELL, KEY
from symcount._methods.layers.ranks import Batch
from symcount._rules.start import Start
from symcount._runtime.kernels import kernel
from symcount._runtime.tasks import Array

_EMPTY = -1
# Any two bits will do that lie above the longest pattern, which has `forecast.MAX_DEPTH` bits.
_ALWAYS_ZERO = 40
_ALWAYS_ONE = 41


class EquivalentMoves:
    def __init__(self, start: Start) -> None:
        self._group = np.array(start.rules.symmetries[1:], np.int64).reshape(-1, start.rules.cells)
        self._empty = np.array(start.empty, np.int64)
        sources = {start.sides[0]: _ALWAYS_ONE, start.sides[1]: _ALWAYS_ZERO}
        self._start = np.array([sources.get(mark, _EMPTY) for mark in start.marks])

    def repeats(self, batch: Batch, patterns: Array, new_bit: int) -> Array:
        """Which of the batch's moves to strike out."""
        repeats = np.zeros(batch.ranks.shape, np.bool_)
        new = _ALWAYS_ONE if new_bit else _ALWAYS_ZERO
        sources = self._start.copy()
        _find_repeats(repeats, batch.links, patterns[batch.offset :], self._group, self._empty, sources, new)
        return repeats


@kernel
def _find_repeats(
    repeats: Array, links: Array, patterns: Array, group: Array, empty: Array, sources: Array, new: int
) -> None:
    for link in range(len(links)):
        played = empty[links[link, CELL]]
        bits = 0
        for bit in range(len(empty)):
            taken = (links[link, KEY] >> bit) & 1
            sources[empty[bit]] = bits if taken else _EMPTY
            bits += taken
        for g in group:
            if _lands_on_a_lesser_move(g, sources, played):
                for i in range(repeats.shape[1]):
                    marks = np.int64(patterns[i]) | 1 << _ALWAYS_ONE
                    repeats[link, i] |= _keeps_marks(g, sources, played, new, marks)  # type: ignore[arg-type]


@kernel
def _lands_on_a_lesser_move(g: Array, sources: Array, played: int) -> bool:
    """Whether `g` takes the marked cells and the move to the marked cells and one lower cell, whatever the
    marks are. Only then is it worth trying on each pattern."""
    outside = 0
    for cell in range(len(g)):
        if (sources[cell] != _EMPTY or cell == played) and sources[g[cell]] == _EMPTY:
            outside += 1
            if outside > 1 or g[cell] >= played:
                return False
    return True


@kernel
def _keeps_marks(g: Array, sources: Array, played: int, new: int, marks: int) -> bool:
    """Whether each cell's mark also matches that of its image, once the move is made."""
    for cell in range(len(g)):
        source = new if cell == played else sources[cell]
        target = new if sources[g[cell]] == _EMPTY else sources[g[cell]]
        if source != _EMPTY and ((marks >> source) ^ (marks >> target)) & 1:
            return False
    return True
