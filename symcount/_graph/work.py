"""What a question about a graph has at hand: time, memory, and a way to run its loops.

Each loop is written once, as a plain function of arrays. A small graph runs it in Python and never loads
Numba.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

import numpy as np

from symcount._errors import TooLargeError
from symcount._runtime.resources import Deadline, Resources, Settings
from symcount._views.wording import higher, lower, size_text, try_one_of

Result = TypeVar("Result")

STEPS_WORTH_COMPILING = 2_000_000  # Python takes about as long over these as Numba takes to load
ROWS_AT_ONCE = 1 << 18  # a kernel cannot be interrupted, so each call is kept short


class Work(Resources):
    """A context for one question. The graph itself already takes `bytes_held`."""

    def __init__(self, engine: Settings, bytes_held: int, steps_expected: int) -> None:
        super().__init__(engine, Deadline(engine.time_limit))
        self._bytes_held = bytes_held
        self._steps_expected = steps_expected
        self._steps = 0

    def run(self, loop: Callable[..., Result], steps: int, *arguments: Any) -> Result:
        """`steps` is roughly how often the innermost line of the loop will run."""
        self.deadline.check()
        self._steps += steps
        if max(self._steps, self._steps_expected) >= STEPS_WORTH_COMPILING:
            compiled: Callable[..., Result] = _compiled(loop)
            return compiled(*arguments)
        # A memoryview gives Python's own ints, and far sooner than an array gives NumPy's.
        return loop(*(given.data if isinstance(given, np.ndarray) else given for given in arguments))

    def parts(self, stage: str, rows: int) -> Iterator[slice]:
        for first in range(0, rows, ROWS_AT_ONCE):
            self.report(stage, first, rows)
            yield slice(first, min(first + ROWS_AT_ONCE, rows))

    def need(self, size: int, purpose: str) -> None:
        if not self.has_room_for(self._bytes_held + size):
            raise TooLargeError(
                f"{purpose} takes {size_text(size)} beside the graph's {size_text(self._bytes_held)}, "
                f"and {size_text(self.memory)} of memory is left for both",
                try_one_of(higher("memory_limit"), lower("max_ply")),
            )


@cache
def _compiled(loop: Callable[..., Result]) -> Callable[..., Result]:
    from symcount._runtime.kernels import borrowing

    return borrowing(loop)
