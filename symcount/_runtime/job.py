"""One question being answered by one method: its tasks and checkpoints."""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import cached_property, partial
from typing import TYPE_CHECKING

from symcount._errors import ClusterError, TooLargeError
from symcount._rules.start import Start
from symcount._runtime.resources import Deadline, OutOfTimeError, Resources, Settings
from symcount._runtime.tasks import RESTARTS, LostWorkError, Result, Task, checking, stop_if_abandoned
from symcount._views.wording import accepts, argument, call_for, current_place

if TYPE_CHECKING:
    from symcount._runtime.checkpoint import Checkpoint


class Job(Resources):
    """A context in which a method runs its tasks.

    `start` and `details` (JSON data) hold all that the results depend on. Checkpoints are filed under
    them, so they must not change from one release to the next.
    """

    def __init__(self, engine: Settings, deadline: Deadline, start: Start, **details: object) -> None:
        super().__init__(engine, deadline)
        self._description = start.identity | details
        # It becomes true once this run has finished a task of its own. Only then is a checkpoint good advice.
        self.gains_by_a_checkpoint = False

    @property
    def saved_tasks(self) -> list[str]:
        if self.engine.checkpoint is None:
            return []
        from symcount._runtime.checkpoint import folder_of

        return [path.stem for path in folder_of(self.engine.checkpoint, self._description).glob("*.task")]

    def report(self, stage: str, done: int, total: int | None) -> None:
        """As in `Resources`, but if time has run out, the error may also advise a checkpoint."""
        self.check_time()
        self._show(stage, done, total)

    def check_time(self) -> None:
        try:
            self.deadline.check()
        except OutOfTimeError as late:
            if not (self.gains_by_a_checkpoint and accepts("checkpoint")):
                raise
            needed = argument("checkpoint")
            if "seed" in self._description:
                needed += f" and a {argument('seed')}"
            advice = f"{late.advice}; with a {needed}, each run goes on from the last"
            raise OutOfTimeError(late.cause, advice) from None

    def run(
        self, stage: str, tasks: Sequence[Task], *, spill: bool = False, at_once: int | None = None
    ) -> list[Result]:
        """The results, in the order of the tasks.

        When memory is short, `spill` sends their tables to disk and `at_once` leaves threads idle.
        """
        from symcount._runtime.tasks import run_on_threads

        self.report(stage, 0, len(tasks))
        reports: Generator[tuple[Task, Result] | None]
        if self.engine.cluster:
            reports = self._run_on_cluster(tasks)
        else:
            reports = run_on_threads(
                tasks, at_once or self.threads, partial(self._perform, self.checkpoint, spill)
            )
        results: dict[str, Result] = {}
        with closing(reports):
            for finished in reports:
                if finished:
                    task, result = finished
                    results[task.name] = result
                self.report(stage, len(results), len(tasks))
        return [results[task.name] for task in tasks]

    def run_in_turn(self, stage: str, tasks: Sequence[Task]) -> list[Result]:
        """For brief tasks, or plain Python, which gain nothing from threads. A cluster still gets them."""
        if self.engine.cluster:
            return self.run(stage, tasks)
        results: list[Result] = []
        with checking(lambda: self.report(stage, len(results), len(tasks))):
            for task in tasks:
                stop_if_abandoned()
                results.append(self._perform(self.checkpoint, False, task))
        return results

    def run_within_memory(
        self, stage: str, tasks: Callable[[int], Sequence[Task]], *, held: int = 0, enough: int = sys.maxsize
    ) -> list[Result]:
        """Runs `tasks(bytes for each)` side by side, or failing that, one at a time with all the memory.

        `held` bytes are already in use, and no task has a use for more than `enough`.
        """
        # Threads share one copy of what is held. On a cluster, each task may have a copy of its own.
        held_for_each = held if self.engine.cluster else held // self.threads
        share = min(self.task_memory - held_for_each, enough)
        all_memory = min(self.memory - held, enough)
        try:
            return self.run(stage, tasks(share))
        except OutOfTimeError:
            raise
        except TooLargeError:
            if self.engine.cluster or share >= all_memory:
                raise
        return self.run(stage, tasks(all_memory), at_once=1)

    def _run_on_cluster(self, tasks: Sequence[Task]) -> Generator[tuple[Task, Result] | None]:
        """Tasks that were lost with a worker are sent again. If they read tables, those may be lost too,
        and the planner starts the whole job again."""
        left = {task.name: task for task in tasks}
        for restarts_left in range(RESTARTS, -1, -1):
            try:
                with closing(self._send_to_cluster(list(left.values()))) as reports:
                    for finished in reports:
                        if finished:
                            left.pop(finished[0].name, None)
                        yield finished
                return
            except LostWorkError as error:
                if any(task.inputs for task in tasks):
                    raise
                if not restarts_left or self.engine.cluster.status != "running":
                    raise ClusterError(*error.args) from error

    def _send_to_cluster(self, tasks: Sequence[Task]) -> Generator[tuple[Task, Result] | None]:
        from symcount._runtime.cluster import run_on_cluster, share

        client = self.engine.cluster
        store = self.checkpoint
        unfinished = []
        self.wait_for_workers()
        for task in tasks:
            if store and (saved := store.restore(task.name)):
                if saved.table is not None:
                    saved = saved._replace(table=share(client, saved.table))
                yield task, saved
            else:
                # An error on a worker must word its advice for the command or function that was called here.
                unfinished.append(task._replace(call=partial(call_for, current_place(), task.call)))
        for finished in run_on_cluster(unfinished, client):
            if finished:
                if store:
                    task, result = finished
                    store.save(task.name, result)
                self.gains_by_a_checkpoint = True
            yield finished

    @cached_property
    def checkpoint(self) -> Checkpoint | None:
        if self.engine.checkpoint is None:
            return None
        from symcount._runtime.checkpoint import Checkpoint

        return Checkpoint(self.engine.checkpoint, self._description)

    def _perform(self, store: Checkpoint | None, spill: bool, task: Task) -> Result:
        if store and (saved := store.restore(task.name)):
            return saved
        result = task.call(*task.inputs)
        if store:
            result = store.save(task.name, result)
        elif spill:
            from symcount._runtime.mapped import SpilledArray

            result = result._replace(table=SpilledArray(result.table))
        self.gains_by_a_checkpoint = True
        return result
