"""The unit of work: a pure function that any thread or worker can run, and run again."""

from __future__ import annotations

import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import copy_context
from threading import Event
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from symcount._errors import ClusterError

if TYPE_CHECKING:
    from numpy.typing import NDArray

Array: TypeAlias = "NDArray[Any]"

# An array, wherever it is kept: in memory, in a file or on a worker. `load` gives the array.
StoredArray: TypeAlias = Any

WAKE_SECONDS = 0.1  # how often a caller that waits for tasks looks at the time, and at Ctrl-C


class Result(NamedTuple):
    """The figures come back to the caller. The table stays where it is until something loads it."""

    figures: Sequence[int]
    table: StoredArray = None


class Task(NamedTuple):
    """`call(*inputs)`, where the inputs are tables. Within a job, equal names mean equal results."""

    name: str
    call: Callable[..., Result]
    inputs: Sequence[StoredArray] = ()


class AbandonedError(Exception):
    """Ends a task whose job has failed or been interrupted."""


this_thread = threading.local()


@contextmanager
def checking(check: Callable[[], None]) -> Iterator[None]:
    """Within it, `stop_if_abandoned` on this thread calls `check`."""
    outer = getattr(this_thread, "check", None)
    this_thread.check = check
    try:
        yield
    finally:
        this_thread.check = outer


def stop_if_abandoned() -> None:
    """A long task calls this between kernels, so that Ctrl-C and the time limit free the cores."""
    if check := getattr(this_thread, "check", None):
        check()


def load(table: StoredArray) -> Array:
    """Files and Dask futures both give their array as `result()`."""
    client = getattr(table, "client", None)
    if client and client.status in ("closing", "closed"):
        raise ClusterError("this table lives on a cluster whose client has been closed; count again")
    with outages_explained() if client else nullcontext():
        array: Array = table.result() if hasattr(table, "result") else table
    return array


RESTARTS = 3  # how often work that a cluster has lost is begun again


class LostWorkError(ClusterError):
    """Dask gave tasks up, or a transfer broke off. If only a worker died, the job can start again."""


@contextmanager
def outages_explained() -> Iterator[None]:
    """Surrounds each exchange with the scheduler. Which error Dask gives depends on the moment."""
    from concurrent.futures import CancelledError

    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    try:
        yield
    except KilledWorker as error:
        raise outage("a task killed worker after worker, perhaps for lack of memory") from error
    except (CancelledError, ClosedClientError) as error:
        raise outage("the scheduler went away, or cancelled the work", LostWorkError) from error
    except OSError as error:
        cause = str(error).partition("\n")[0].rstrip(".") or "a connection was lost"
        raise outage(cause, LostWorkError) from error


def outage(cause: str, kind: type[ClusterError] = ClusterError) -> ClusterError:
    return kind(
        f"the cluster failed: {cause}. Look at its logs, connect again and count again; "
        "a checkpoint keeps finished work"
    )


def run_on_threads(
    tasks: Sequence[Task], threads: int, perform: Callable[[Task], Result]
) -> Generator[tuple[Task, Result] | None]:
    """Each task with its result as it finishes, and None now and then while all are busy.

    Ctrl-C comes through at once, and the threads stop by themselves at the end of their kernels.
    """
    abandoned = Event()

    def check() -> None:
        if abandoned.is_set():
            raise AbandonedError

    try:
        from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

        pool = ThreadPoolExecutor(threads, "symcount", lambda: setattr(this_thread, "check", check))
        pending = {pool.submit(copy_context().run, perform, task): task for task in tasks}
    except RuntimeError:  # Python allows no pool once the main thread has ended
        yield from ((task, perform(task)) for task in tasks)
        return
    failed = False
    try:
        while pending:
            done, _ = wait(pending, WAKE_SECONDS, FIRST_COMPLETED)
            failed = any(future.exception() for future in done)
            for future in done:
                yield pending.pop(future), future.result()
            if not done:
                yield None
    finally:
        abandoned.set()
        # After a task has failed, the next method must find the memory free and no file being written. After
        # Ctrl-C or the time limit nothing more is tried, so there is no need to wait.
        pool.shutdown(wait=failed, cancel_futures=True)
