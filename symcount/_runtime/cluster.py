"""Runs tasks on Dask distributed. Arrays stay on the workers.

Dask's scheduler keeps a task's arguments in its own memory for as long as any later task depends on it. So
large arguments are sent straight to the workers instead. If a worker dies, Dask cannot make such data again,
and the job starts over.
"""

import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from symcount._errors import ClusterError
from symcount._runtime.tasks import (
    WAKE_SECONDS,
    LostWorkError,
    Result,
    StoredArray,
    Task,
    load,
    outage,
    outages_explained,
)

_LARGEST_EMBEDDED = 1 << 14  # in bytes of arrays
_WAKES_BETWEEN_CHECKS = 20


@outages_explained()
def share(client: Any, stored: StoredArray) -> StoredArray:
    return _send(client, load(stored))


def run_on_cluster(tasks: Sequence[Task], client: Any) -> Iterator[tuple[Task, Result] | None]:
    """Each task with its result as it finishes, and None now and then while all are busy."""
    with outages_explained():
        yield from _submit_and_collect(tasks, client)


def _submit_and_collect(tasks: Sequence[Task], client: Any) -> Iterator[tuple[Task, Result] | None]:
    pending = {}  # from the future of a task's figures to the task and the future of its table
    wakes = count(1)
    finished: SimpleQueue[Any] = SimpleQueue()
    try:
        for place, task in enumerate(tasks):
            call = _send(client, task.call) if _array_bytes(task.call) > _LARGEST_EMBEDDED else task.call
            # In the order given, since the longest tasks come first.
            result = client.submit(_perform, call, *task.inputs, pure=False, priority=-place)
            figures = client.submit(_figures, result, pure=False)
            pending[figures] = task, client.submit(_table, result, pure=False)
            figures.add_done_callback(finished.put)
            del call, result, figures  # Dask frees data once no future refers to it
        while pending:
            try:
                future = finished.get(timeout=WAKE_SECONDS)
            except Empty:
                if next(wakes) % _WAKES_BETWEEN_CHECKS == 0:
                    check_newcomers(client)
                yield None
                continue
            figures, has_table = future.result()
            task, table = pending.pop(future)
            yield task, Result(figures, table if has_table else None)
    finally:
        if pending:
            client.cancel([*pending, *(table for _, table in pending.values())])


def _send(client: Any, data: object) -> Any:
    try:
        return client.scatter([data], direct=True, hash=False)[0]
    except KeyError as error:  # the scheduler is told where the data went, and no longer knows that worker
        raise outage("a worker left during a transfer", LostWorkError) from error


def _array_bytes(call: object) -> int:
    buffers: list[pickle.PickleBuffer] = []
    pickle.dumps(call, protocol=5, buffer_callback=buffers.append)
    return sum(memoryview(buffer).nbytes for buffer in buffers)


def _perform(call: Any, *inputs: StoredArray) -> Any:
    return call(*inputs)


def _figures(result: Result) -> tuple[Sequence[int], bool]:
    return result.figures, result.table is not None


def _table(result: Result) -> StoredArray:
    return result.table


# For each client, the workers that have passed `check_newcomers`.
_checked: WeakKeyDictionary[Any, set[str]] = WeakKeyDictionary()


class Worker(NamedTuple):
    memory: int  # 0 if it has no limit
    threads: int


@outages_explained()
def ready_workers(client: Any, on_wait: Callable[[], object]) -> list[Worker]:
    """Waits until the cluster has a worker, since tasks are sized to fit the workers' memory."""
    if not _workers_by_address(client):
        request = client.submit(int, pure=False)  # an adaptive cluster starts a worker only for a task
        while not _workers_by_address(client):
            on_wait()
            time.sleep(WAKE_SECONDS)
        request.cancel()
    check_newcomers(client)
    return [
        Worker(worker["memory_limit"] or 0, worker["nthreads"])
        for worker in _workers_by_address(client).values()
    ]


def check_newcomers(client: Any) -> None:
    """Checks that each new worker has this very source of symcount.

    A worker that cannot unpickle a task drops it in silence, and the count would then wait for ever.
    """

    # Nested, so that it travels as code and needs no symcount at the far end.
    def source_digest() -> str | None:
        import hashlib
        from importlib.util import find_spec
        from pathlib import Path

        if (spec := find_spec("symcount")) is None or spec.origin is None:
            return None
        texts = sorted(path.read_text("utf-8") for path in Path(spec.origin).parent.rglob("*.py"))
        return hashlib.sha256("".join(texts).encode()).hexdigest()

    checked = _checked.setdefault(client, set())
    if not (newcomers := sorted(_workers_by_address(client).keys() - checked)):
        return
    answers = client.run(source_digest, workers=newcomers, on_error="ignore")  # one may have just left
    digests = {f"the worker at {address}": digest for address, digest in answers.items()}
    if not checked:
        digests["the scheduler"] = client.run_on_scheduler(source_digest)
    own = source_digest()
    for place, digest in digests.items():
        if digest != own:
            raise ClusterError(
                f"{place} has {'another version of' if digest else 'no'} symcount; install the same one "
                "on every machine of the cluster, and start it again"
            )
    checked.update(answers)


def _workers_by_address(client: Any) -> dict[str, dict[str, Any]]:
    known = client.scheduler_info(n_workers=-1)
    if "workers" not in known:
        raise outage("the scheduler does not answer")
    return dict(known["workers"])
