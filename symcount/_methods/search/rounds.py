"""Runs searchers in *rounds*. A round is one call of a kernel on each thread, with a budget of nodes.

Between rounds a table can grow, be saved, or give way to another searcher. A short search therefore pays only
for a small table and no threads. A round that runs out of nodes loses little, since the next round finds in
the table what this one proved. The threads share only what they have proved, so no verdict depends on them.
"""

import hashlib
import time
from contextlib import closing, suppress
from functools import partial
from typing import Any

import numpy as np

from symcount._methods.search.control import BUSY_SLOT_BITS, UNKNOWN, Record
from symcount._methods.search.scope import loaded_kernels
from symcount._methods.search.searcher import Attempt, Searcher
from symcount._runtime.job import Job
from symcount._runtime.tasks import Array, Result, Task, load, run_on_threads

FIRST_BUDGET = 1 << 12  # nodes

_FEWEST_SECONDS_BETWEEN_SAVES = 5
_SEARCH_TIME_PER_SAVE_TIME = 10


class GaveUpError(Exception):
    """The search has used the seconds that `Rounds` was given."""


class Rounds:
    def __init__(self, job: Job, most_seconds: float | None) -> None:
        self.job = job
        self.memory_share = 1.0  # of the job's memory, for all the tables together
        self._most_seconds = most_seconds
        self._searchers: list[Searcher] = []
        self._nodes = 0
        self._seconds = 0.0  # of search, without compiling
        self._next_save = float(_FEWEST_SECONDS_BETWEEN_SAVES)
        self._kernels_are_running = False  # if so, a table may be half written, and must not be saved

    @property
    def size(self) -> int:
        return sum(searcher.size for searcher in self._searchers)

    def add(self, searcher: Searcher) -> None:
        """The searcher gets back what an earlier run saved of it, if that is whole and fits in memory."""
        self._searchers.append(searcher)
        if checkpoint := self.job.checkpoint:
            parts = {part: checkpoint.restore(_task_name(searcher, part)) for part in searcher.saved()}
            found = {part: result for part, result in parts.items() if result}
            if len(found) == len(parts):
                saved = {part: load(result.table) for part, result in found.items()}
                if self.job.has_room_for(self.size + 2 * sum(array.nbytes for array in saved.values())):
                    searcher.restore(saved)
                    searcher.nodes = found["table"].figures[0]

    def drop(self, searcher: Searcher) -> None:
        self._searchers.remove(searcher)

    def save(self) -> None:
        began = time.monotonic()
        if checkpoint := self.job.checkpoint:
            for searcher in self._searchers:
                for part, array in searcher.saved().items():
                    checkpoint.save(_task_name(searcher, part), Result([searcher.nodes], array))
        pause = _SEARCH_TIME_PER_SAVE_TIME * (time.monotonic() - began)
        self._next_save = self._seconds + max(_FEWEST_SECONDS_BETWEEN_SAVES, pause)

    def finish(
        self, searcher: Searcher, arguments: tuple[Any, ...], last_budget: int | None = None
    ) -> tuple[int, Record]:
        """Runs rounds of twice the budget each, until one gives a verdict or has had the `last_budget`."""
        budget = FIRST_BUDGET
        while True:
            verdict, state = self.run(searcher, arguments, budget)
            if verdict != UNKNOWN or budget == last_budget:
                return verdict, state
            budget *= 2

    def run(
        self, searcher: Searcher, arguments: tuple[Any, ...], budget: int, memory_share: float = 1
    ) -> tuple[int, Record]:
        """Runs one round. Returns the verdict, and the state of the thread that gave it.

        `arguments` go to `searcher.attempt`, and `budget` is for each thread. The searcher may grow to its
        `memory_share` of the room for tables.
        """
        is_short = budget <= FIRST_BUDGET << (searcher.short_rounds - 1)
        threads = 1 if is_short else self.job.threads
        searcher.make_room(budget * threads, partial(self._fits, searcher, memory_share))
        attempts = [searcher.attempt(thread, *arguments) for thread in range(threads)]
        signals = connect(attempts, searcher, budget)
        is_compiled = searcher.name in loaded_kernels
        began = time.monotonic()
        try:
            if is_short and is_compiled:
                verdicts = [attempts[0].run()]
            else:
                verdicts = self._on_threads(searcher, attempts, signals, is_compiled)
            nodes = _nodes_of(attempts)
            searcher.nodes += nodes
            self._nodes += nodes
            if is_compiled:
                self._seconds += time.monotonic() - began
            loaded_kernels.add(searcher.name)
            self._report(searcher, attempts)
        except BaseException:
            if not self._kernels_are_running and self._seconds > 0:
                self.save()
            raise
        if self._seconds > self._next_save:
            self.save()
        verdict = max(verdicts)  # UNKNOWN is the least, and the threads that were stopped return it
        return verdict, attempts[verdicts.index(verdict)].state

    def _on_threads(
        self, searcher: Searcher, attempts: list[Attempt], signals: Array, is_compiled: bool
    ) -> list[int]:
        """The first thread to return stops the others, by setting `signals[0]`, which every kernel reads."""
        verdicts = [UNKNOWN] * len(attempts)

        def run(thread: int, table: Array) -> Result:
            """The kernel has only the table's address. The argument keeps the table alive until it ends."""
            verdicts[thread] = attempts[thread].run()
            signals[0] = 1
            return Result([])

        tasks = [Task("", partial(run, thread, searcher.table)) for thread in range(len(attempts))]
        began = time.monotonic()
        self._kernels_are_running = True
        with closing(run_on_threads(tasks, len(tasks), lambda task: task.call())) as wakings:
            try:
                for _ in wakings:
                    try:
                        seconds = time.monotonic() - began if is_compiled else 0
                        self._report(searcher, attempts, _nodes_of(attempts), seconds)
                    except BaseException as error:
                        # The job is over. Wait for the kernels, so that their tables can be saved, unless
                        # they may still be compiling, which nothing can stop.
                        signals[0] = 1
                        if is_compiled and self.job.checkpoint:
                            with suppress(type(error)):
                                list(wakings)
                                self._kernels_are_running = False
                        raise
            finally:
                signals[0] = 1
        self._kernels_are_running = False
        return verdicts

    def _report(
        self,
        searcher: Searcher,
        attempts: list[Attempt],
        nodes_this_round: int = 0,
        seconds_this_round: float = 0,
    ) -> None:
        """Shows progress, and raises an error if the search has to end."""
        progress = searcher.progress([attempt.state for attempt in attempts])
        self.job.report(*(progress or ("searching positions", self._nodes + nodes_this_round, None)))
        if self._most_seconds and self._seconds + seconds_this_round > self._most_seconds:
            raise GaveUpError

    def _fits(self, searcher: Searcher, memory_share: float, size: int) -> bool:
        """Whether the searcher may grow to this size: within its own share, and beside the others."""
        all_tables = self.size - searcher.size + size
        return self.job.has_room_for(int(max(size / memory_share, all_tables) / self.memory_share))


def connect(attempts: list[Attempt], searcher: Searcher, budget: int) -> Array:
    """Fills each thread's `CONTROL_FIELDS`. Returns the words by which the threads signal to one another:
    the word that stops them, and then the busy slots. The caller must keep those alive."""
    is_parallel = len(attempts) > 1
    signals = np.zeros(1 + (1 << BUSY_SLOT_BITS) if is_parallel else 1, np.int64)
    table_address, stop_address = searcher.table.ctypes.data, signals.ctypes.data
    for state, _ in attempts:
        state["table"] = table_address
        state["shift"] = 64 - searcher.bucket_bits
        state["stop"] = stop_address
        state["busy_slots"] = stop_address + 8 if is_parallel else 0
        state["nodes"] = 0
        state["budget"] = budget
    return signals


def _nodes_of(attempts: list[Attempt]) -> int:
    return sum(int(attempt.state["nodes"]) for attempt in attempts)


def _task_name(searcher: Searcher, part: str) -> str:
    return f"{searcher.name}-{part}-{hashlib.sha256(repr(searcher.identity).encode()).hexdigest()[:16]}"
