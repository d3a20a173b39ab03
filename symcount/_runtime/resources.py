"""The cores, memory, disk and time that an `Engine` allows, given the state of the machine."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from symcount._errors import InvalidArgumentError, TooLargeError
from symcount._runtime.machine import default_limit, usable_cores, working_bytes
from symcount._runtime.tasks import checking
from symcount._views.wording import higher, lower, try_one_of

if TYPE_CHECKING:
    from symcount._runtime.cluster import Worker

# The kernels that Numba is compiling at this moment.
compiling: list[str] = []

_ALWAYS_AFFORDABLE = 8 << 20


# It is given the name of a stage, the steps that are done, and their total if that is known.
Progress = Callable[[str, int, int | None], object]


@dataclass(frozen=True)
class Settings:
    """The fields of an `Engine`, which checks and describes them."""

    method: str = "auto"
    threads: int | None = None
    memory_limit: int | None = None
    checkpoint: str | os.PathLike[str] | None = None
    cluster: Any = None
    progress: Progress | bool | None = None
    time_limit: float | None = None
    table: Any = None


class Resources:
    """The cores, memory and time that one call may use. Nothing is asked of the system until it is needed.

    Progress is shown only within its `with` block.
    """

    def __init__(self, engine: Settings, deadline: Deadline) -> None:
        if getattr(engine.cluster, "status", None) in ("closing", "closed"):
            raise InvalidArgumentError(
                "the Engine's cluster is a client that has been closed; open a new one"
            )
        self.engine = engine
        self.deadline = deadline
        self._exits = ExitStack()
        self._progress: Progress | None = None

    def __enter__(self) -> Self:
        if callable(self.engine.progress):
            self._progress = self.engine.progress
        elif self.engine.progress:
            from symcount._views.progress import progress_bar

            self._progress = self._exits.enter_context(progress_bar())
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._exits.close()
        self._progress = None
        if isinstance(error, MemoryError):
            advice = try_one_of(lower("memory_limit"))
            raise TooLargeError("the system ran out of memory", advice) from error

    def report(self, stage: str, done: int, total: int | None) -> None:
        """Methods report often, so this is also where time runs out."""
        self.deadline.check()
        self._show(stage, done, total)

    def _show(self, stage: str, done: int, total: int | None) -> None:
        """Passes every report on to the bar or to the user's function. None is skipped here."""
        if self._progress:
            self._progress("compiling" if compiling else stage, done, total)

    def has_room_for(self, size: int) -> bool:
        """A small table is built without asking the system about memory."""
        return size <= _ALWAYS_AFFORDABLE or size <= self.memory

    @cached_property
    def threads(self) -> int:
        return self.engine.threads or usable_cores()

    @cached_property
    def cores(self) -> int:
        """How many tasks can run at once."""
        return sum(worker.threads for worker in self._workers) or self.threads

    @property
    def threads_in_a_process(self) -> int:
        return max((worker.threads for worker in self._workers), default=self.threads)

    @cached_property
    def memory(self) -> int:
        """The bytes that this process may spend on tables."""
        return working_bytes(self.engine.memory_limit or default_limit())

    @cached_property
    def task_memory(self) -> int:
        """The bytes for each of the tasks that run at once."""
        shares = [
            # Dask pauses a worker that nears its limit.
            working_bytes(min(limit * 2 // 3, self.engine.memory_limit or limit)) // threads
            for limit, threads in self._workers
            if limit
        ]
        return min(shares) if shares else self.memory // self.threads

    @cached_property
    def room_elsewhere(self) -> int:
        """The bytes for tables outside this process: on the cluster's workers, or else on disk.

        A count takes half of the free disk at most, so that it never fills it.
        """
        import shutil
        import tempfile

        if self.engine.cluster:
            return sum(worker.memory for worker in self._workers) or self.memory
        folder = Path(self.engine.checkpoint or tempfile.gettempdir()).expanduser().absolute()
        return shutil.disk_usage(next(filter(os.path.exists, (folder, *folder.parents)))).free // 2

    @cached_property
    def _workers(self) -> list[Worker]:
        return self.wait_for_workers()

    def wait_for_workers(self) -> list[Worker]:
        if not self.engine.cluster:
            return []
        from symcount._runtime.cluster import ready_workers

        return ready_workers(self.engine.cluster, lambda: self.report("waiting for a worker", 0, None))


class OutOfTimeError(TooLargeError):
    """After other refusals the planner tries the next method, but after this one no time is left."""


class Deadline:
    def __init__(self, seconds: float | None) -> None:
        self._seconds = seconds
        self._began = time.monotonic()

    def check(self, grace: float = 0) -> None:
        if self._seconds is not None and time.monotonic() - self._began > self._seconds + grace:
            raise OutOfTimeError(
                f"it took longer than the time limit of {self._seconds:g} s", try_one_of(higher("time_limit"))
            )

    def while_forecasting(self) -> AbstractContextManager[None]:
        """Half a second of grace lets the usual forecast end, and say that the job does not fit in time."""
        self.check(grace=0.5)
        return checking(lambda: self.check(grace=0.5))
