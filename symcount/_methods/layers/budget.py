"""Keeps the passes within the memory. Each large allocation is *admitted* here first, which sends older
layers to disk if that makes room, and otherwise refuses the job."""

from __future__ import annotations

import numpy as np

from symcount._errors import TooLargeError
from symcount._methods.layers.forecast import (
    ANYWHERE,
    LINK_BYTES,
    MAX_DEPTH,
    MAX_SHARD,
    shortage,
)
from symcount._methods.layers.shards import Layer
from symcount._runtime.job import Job
from symcount._runtime.mapped import SpilledArray
from symcount._runtime.tasks import StoredArray
from symcount._views.wording import count_text

_SCRATCH_BYTES = 1 << 20


class Budget:
    def __init__(self, job: Job, group_bytes: int) -> None:
        self._job = job
        self._memory = job.memory - group_bytes
        self._link_bytes = 0
        self._held: dict[object, tuple[list[StoredArray], int]] = {}  # each layer's tables, and their bytes

    def largest_block(self, working_bytes: int) -> int:
        """In entries. A power of two, so that it seldom changes with the memory that is free."""
        fitting = min(self._job.task_memory // 2, 64 << 20) // working_bytes
        return 1 << max(fitting.bit_length() - 1, 10)

    def admit_links(self, layer: Layer, links: int, next_shard: int) -> None:
        """For the links from this layer. `next_shard` is the size of a shard of the next."""
        if layer.depth >= MAX_DEPTH or next_shard >= MAX_SHARD:
            raise TooLargeError(
                f"the layers method follows this game for {layer.depth} moves, past which one shard is "
                f"predicted to need {count_text(next_shard)} entries, and is beyond its keys"
            )
        self._link_bytes = links * LINK_BYTES
        self._make_room(0, layer, "the links of one ply")

    def admit_layer(
        self, layer: Layer, entry_bytes: float, working_bytes: int, input_bytes: int
    ) -> tuple[bool, int]:
        """Whether a new layer must go to disk, and how many of its tasks can run at once.

        A thread reads a task's inputs one at a time, but Dask loads all their `input_bytes` first.
        """
        job = self._job
        size = int(layer.entries * entry_bytes)
        per_task = layer.shards_per_block * layer.shard_size * working_bytes + _SCRATCH_BYTES
        if job.engine.cluster:
            _require(per_task + input_bytes, job.task_memory, layer.entries, "one block and its inputs")
            spill, at_once = True, job.cores
        else:
            tasks_that_fit = (self._memory - self._link_bytes) // per_task
            at_once = max(min(job.threads, len(layer.blocks), tasks_that_fit), 1)
            spill = size > self._make_room(at_once * per_task, layer, "one block")
        if spill:
            elsewhere = sum(size for _, size in self._held.values()) - self._resident()
            _require(elsewhere + size, job.room_elsewhere, layer.entries, ANYWHERE)
        return spill, at_once

    def admit_listing(self, layer: Layer, entry_bytes: int) -> None:
        self._make_room(layer.entries * entry_bytes, layer, "the sorted text of one ply")

    def hold(self, name: object, tables: list[StoredArray], size: int) -> None:
        """From now on, the budget may swap these tables for files."""
        self._held[name] = tables, size

    def release(self, name: object) -> None:
        self._held.pop(name, None)

    def _resident(self) -> int:
        """The bytes of the held tables that are in memory."""
        tables = (table for tables, _ in self._held.values() for table in tables)
        return sum(table.nbytes for table in tables if isinstance(table, np.ndarray))

    def _make_room(self, needed: int, layer: Layer, part: str) -> int:
        """Sends the oldest tables to disk until `needed` bytes are free, and returns the bytes to spare."""
        _require(needed + self._link_bytes, self._memory, layer.entries, part)
        spare = self._memory - self._link_bytes - self._resident() - needed
        for tables, _ in self._held.values():
            for index, table in enumerate(tables):
                if spare < 0 and isinstance(table, np.ndarray):
                    spare += table.nbytes
                    tables[index] = SpilledArray(table)
        return spare


def _require(needed: int, room: int, entries: int, part: str) -> None:
    if cause := shortage(needed, room, entries, part):
        raise TooLargeError(cause)
