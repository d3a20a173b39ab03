"""A searcher is a kernel with its transposition table. This is what `Rounds` needs of one."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from symcount._methods.search.control import Record
from symcount._rules.start import Start
from symcount._runtime.tasks import Array

_MOST_DOUBLINGS_AT_ONCE = 2
_CACHE_LINE_WORDS = 8


class Attempt(NamedTuple):
    """One thread's call of a kernel, ready to run."""

    state: Record  # the thread's own. It begins with `CONTROL_FIELDS`
    run: Callable[[], int]  # returns the verdict


class Searcher:
    name: str  # checkpoints are filed under it, so it must change if the layout of the table does
    bucket_words: int
    fewest_bucket_bits = 10  # a new table has 2 to this power of buckets
    nodes_per_bucket = 2  # the table grows once more nodes than this have been searched for each bucket
    relative_speed = 1  # the nodes that it searches in the time that negamax takes for one
    short_rounds = 1  # so many of a search's first rounds are too short to be worth starting threads for
    rehash: Callable[[Array, Array, int], None]  # copies a table into a larger one, given the new `shift`

    def __init__(self) -> None:
        self.table = self._empty_table(self.fewest_bucket_bits)
        self.nodes = 0

    def attempt(self, thread: int, *arguments: Any) -> Attempt:
        """Each searcher says what its arguments are."""
        raise NotImplementedError

    def progress(self, states: list[Record]) -> tuple[str, int, int] | None:
        """The stage, the steps done and their total, from the threads' states. None if it knows no total."""
        return None

    @property
    def identity(self) -> object:
        """All that the meaning of the table depends on. Checkpoints are filed under its `repr`."""
        raise NotImplementedError

    @property
    def size(self) -> int:
        """In bytes."""
        return self.table.nbytes

    @property
    def bucket_bits(self) -> int:
        return len(self.table).bit_length() - 1

    def make_room(self, nodes: int, fits: Callable[[int], bool]) -> None:
        """Grows the table for so many more nodes, as far as the old and the new fit in memory together."""
        if self.nodes + nodes <= self.nodes_per_bucket << self.bucket_bits:
            return
        for doublings in range(_MOST_DOUBLINGS_AT_ONCE, 0, -1):
            if fits(self.table.nbytes + (self.table.nbytes << doublings)):
                bits = self.bucket_bits + doublings
                larger = self._empty_table(bits)
                self.rehash(self.table, larger, 64 - bits)
                self.table = larger
                return

    def saved(self) -> dict[str, Array]:
        """The arrays for a checkpoint. Their names are part of its format."""
        return {"table": self.table}

    def restore(self, saved: dict[str, Array]) -> None:
        self.table = self._empty_table(len(saved["table"]).bit_length() - 1)
        self.table[:] = saved["table"]

    def _empty_table(self, bits: int) -> Array:
        """A row for each bucket. It begins on a cache line, so that a small bucket lies within one."""
        size = self.bucket_words << bits
        words = np.zeros(size + _CACHE_LINE_WORDS, np.int64)
        first = -words.ctypes.data // words.itemsize % _CACHE_LINE_WORDS
        return words[first : first + size].reshape(1 << bits, -1)


class Negamax(Searcher):
    """A searcher that settles any target in the end. `attempt` takes a position, a target and an effort."""

    can_reduce_effort = False  # whether it has a quicker search that can only find wins

    def __init__(self, start: Start) -> None:
        super().__init__()
        self.start = start

    @property
    def identity(self) -> object:
        return self.start.identity
