"""Random boards with the right numbers of marks, judged by the definition of a position.

Without gravity, a line-free board is a position. One with lines is a position if they are all the last
mover's and share a cell.
"""

from math import log

import numpy as np
from numba import njit

from .rules import Rules


def sample(rules: Rules, ply: int, samples: int) -> tuple[int, int]:
    """How many are line-free, and how many are won positions. It takes at most 64 cells."""
    lines = np.array([sum(1 << cell for cell in line) for line in rules.lines], np.uint64).view(np.int64)
    return _sample(lines, rules.cells, ply, samples)


def is_likely(hits: int, samples: int, chance: float, risk: float) -> bool:
    """By Chernoff's bound, a true chance fails this with at most that risk."""
    shares = zip((hits / samples, 1 - hits / samples), (chance, 1 - chance), strict=True)
    surprise = sum(seen * log(seen / due) if due else float("inf") for seen, due in shares if seen)
    return samples * surprise < log(2 / risk)


@njit
def _sample(lines: np.ndarray, size: int, ply: int, samples: int) -> tuple[int, int]:
    np.random.seed(ply)
    cells, line_free, won = np.arange(size), 0, 0
    for _ in range(samples):
        last_movers = others = 0
        for i in range(ply):
            j = i + int(np.random.random() * (size - i))
            cells[i], cells[j] = cells[j], cells[i]
            last_movers, others = others | 1 << cells[i], last_movers
        shared, other_has_one = -1, False
        for line in lines:
            shared &= line if last_movers & line == line else -1
            other_has_one |= others & line == line
        line_free += shared == -1 and not other_has_one
        won += shared not in (-1, 0) and not other_has_one
    return line_free, won
