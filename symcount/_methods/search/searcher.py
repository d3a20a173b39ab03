"""A kernel with its table, and the rounds in which it runs: on all cores, within the memory, and saved.

Threads search the same tree, and each puts off a move that another is on. They share nothing but what they
have proved, so the answer does not depend on them.
"""

import hashlib
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from symcount._methods.search.machine import BUSY_BITS, OPEN, Record
from symcount._runtime.job import Job
from symcount._runtime.tasks import Array, Result, Task, load, run_on_threads

FIRST_BUDGET = 1 << 12  # nodes; so few are searched on the calling thread

_GROWTH_BITS = 2
_SAVED_AFTER = 5  # seconds, and then whenever the search has gone on for ten times as long as a save took

has_run: set[str] = set()  # the names of the kernels that this process has loaded


class Attempt(NamedTuple):
    control: Record
    run: Callable[[], int]


class Searcher:
    """`name` stands for the kernel and the layout of its table, and `identity` for all that a key means."""

    name: str
    bucket_words: int
    fewest_bits = 10  # of a bucket's number
    nodes_in_a_bucket = 2
    pace = 1  # its nodes in the time of one of negamax
    refile: Callable[[Array, Array, int], None]

    def __init__(self) -> None:
        self.table, self.nodes = self._empty_table(self.fewest_bits), 0

    def attempt(self, thread: int, *question: Any) -> Attempt:
        raise NotImplementedError

    @property
    def identity(self) -> object:
        raise NotImplementedError

    @property
    def size(self) -> int:
        return self.table.nbytes

    @property
    def bits(self) -> int:
        return len(self.table).bit_length() - 1

    def make_room(self, nodes: int, fits: Callable[[int], bool]) -> None:
        """For so many more nodes, as far as the old table and the new fit in memory together."""
        if self.nodes + nodes > self.nodes_in_a_bucket << self.bits:
            for growth in range(_GROWTH_BITS, 0, -1):
                if fits(self.table.nbytes + (self.table.nbytes << growth)):
                    larger = self._empty_table(self.bits + growth)
                    self.refile(self.table, larger, 64 - self.bits - growth)
                    self.table = larger
                    return

    def saved(self) -> dict[str, Array]:
        return {"table": self.table}

    def restore(self, saved: dict[str, Array]) -> None:
        self.table = self._empty_table(len(saved["table"]).bit_length() - 1)
        self.table[:] = saved["table"]

    def _empty_table(self, bits: int) -> Array:
        """Its buckets do not straddle cache lines."""
        words = np.zeros((self.bucket_words << bits) + 8, np.int64)
        return words[-words.ctypes.data // 8 % 8 :][: self.bucket_words << bits].reshape(1 << bits, -1)


class GaveUpError(Exception):
    pass


class Rounds:
    """A short search pays for no threads and for a small table. A round that runs out loses little, since the
    next finds what it proved in the table."""

    def __init__(self, job: Job, seconds: float | None) -> None:
        """It gives up after so many `seconds` of search."""
        self.job, self._seconds, self._nodes = job, seconds, 0
        self.portion = 1.0  # of the memory, for all the tables
        self._searchers: list[Searcher] = []
        self._spent, self._next_save = 0.0, float(_SAVED_AFTER)
        self._is_idle = True  # no kernel is writing to a table

    def add(self, searcher: Searcher) -> None:
        """With what an earlier run saved of it, if that fits."""
        self._searchers.append(searcher)
        if store := self.job.checkpoint:
            parts = {part: store.restore(_task_name(searcher, part)) for part in searcher.saved()}
            found = {part: result for part, result in parts.items() if result}
            if len(found) == len(parts):
                saved = {part: load(result.table) for part, result in found.items()}
                if self.job.has_room_for(self.size + 2 * sum(array.nbytes for array in saved.values())):
                    searcher.restore(saved)
                    searcher.nodes = found["table"].figures[0]

    def drop(self, searcher: Searcher) -> None:
        self._searchers.remove(searcher)

    def run(
        self, searcher: Searcher, question: tuple[Any, ...], budget: int, portion: float = 1
    ) -> tuple[int, Record]:
        """The verdict, and the state of the thread that gave it. `budget` is for each thread, and `portion`
        the part of the memory that the searcher may grow to."""
        threads = 1 if budget <= FIRST_BUDGET else self.job.threads
        searcher.make_room(budget * threads, partial(self._fits, searcher, portion))
        signs = np.zeros(1 + (threads > 1) * (1 << BUSY_BITS), np.int64)  # the word that stops, then these
        table, stop = searcher.table.ctypes.data, signs.ctypes.data
        attempts = [searcher.attempt(thread, *question) for thread in range(threads)]
        for control, _ in attempts:
            control["table"], control["shift"], control["busy"] = (
                table,
                64 - searcher.bits,
                (threads > 1) * (stop + 8),
            )
            control["stop"], control["nodes"], control["budget"] = stop, 0, budget
        began, is_compiled = time.monotonic(), searcher.name in has_run
        try:
            if budget <= FIRST_BUDGET and is_compiled:
                verdicts = [attempts[0].run()]
            else:
                verdicts = self._on_threads(searcher, attempts, signs, began if is_compiled else None)
            nodes = sum(int(control["nodes"]) for control, _ in attempts)
            searcher.nodes, self._nodes = searcher.nodes + nodes, self._nodes + nodes
            self._spent += (time.monotonic() - began) * is_compiled
            has_run.add(searcher.name)
            self._report(0, 0)
        except BaseException:
            if self._is_idle and self._spent > 0:
                self.save()
            raise
        if self._spent > self._next_save:
            self.save()
        return max(verdicts), attempts[verdicts.index(max(verdicts))].control

    def finish(
        self, searcher: Searcher, question: tuple[Any, ...], most: int | None = None
    ) -> tuple[int, Record]:
        """Rounds until there is a verdict, or until one has had the `most` nodes."""
        budget = FIRST_BUDGET
        while (result := self.run(searcher, question, budget))[0] == OPEN and budget != most:
            budget *= 2
        return result

    def _on_threads(
        self, searcher: Searcher, attempts: list[Attempt], signs: Array, began: float | None
    ) -> list[int]:
        """`began` is None while a kernel may be compiling, which nothing can stop."""
        verdicts = [OPEN] * len(attempts)

        def run(thread: int, table: Array) -> Result:  # a kernel that outlives this call keeps its table
            verdicts[thread] = attempts[thread].run()
            signs[0] = 1
            return Result([])

        tasks = [Task("", partial(run, thread, searcher.table)) for thread in range(len(attempts))]
        self._is_idle = False
        with closing(run_on_threads(tasks, len(tasks), lambda task: task.call())) as reports:
            try:
                for _ in reports:
                    nodes = sum(int(control["nodes"]) for control, _ in attempts)
                    self._report(nodes, time.monotonic() - began if began else 0)
                self._is_idle = True
            except BaseException as error:
                signs[0] = 1
                if began and self.job.checkpoint and reports.gi_frame:  # type: ignore[attr-defined]
                    with suppress(type(error)):
                        self._is_idle = all(True for _ in reports)
                raise
        return verdicts

    def _report(self, nodes: int, seconds: float) -> None:
        self.job.report("searching positions", self._nodes + nodes, None)
        if self._seconds and self._spent + seconds > self._seconds:
            raise GaveUpError

    @property
    def size(self) -> int:
        return sum(searcher.size for searcher in self._searchers)

    def _fits(self, searcher: Searcher, portion: float, size: int) -> bool:
        """Whether the searcher may come to this size."""
        return self.job.has_room_for(
            int(max(size / portion, self.size - searcher.size + size) / self.portion)
        )

    def save(self) -> None:
        began = time.monotonic()
        if store := self.job.checkpoint:
            for searcher in self._searchers:
                for part, array in searcher.saved().items():
                    store.save(_task_name(searcher, part), Result([searcher.nodes], array))
        self._next_save = self._spent + max(_SAVED_AFTER, 10 * (time.monotonic() - began))


def _task_name(searcher: Searcher, part: str) -> str:
    return f"{searcher.name}-{part}-{hashlib.sha256(repr(searcher.identity).encode()).hexdigest()[:16]}"
