"""Gathers the blocks of scores into the one array of a solved table."""

import tempfile
from collections.abc import Iterator

import numpy as np

from symcount._errors import TooLargeError
from symcount._methods.layers import kernels
from symcount._methods.layers.blocks import Block, count_classes
from symcount._methods.layers.passes import LayerArrays, Passes
from symcount._runtime.job import Job
from symcount._runtime.tasks import Array, load
from symcount._tables.shard_store import ShardStore
from symcount._tables.stores import UNREACHED


def shard_store(
    passes: Passes, statuses: list[LayerArrays], scores: list[LayerArrays], job: Job
) -> ShardStore:
    layers = [status.layer for status in statuses]
    classes = []  # of each block, as it goes by

    def blocks() -> Iterator[Array]:
        for layer, status, score in zip(layers, statuses, scores, strict=True):
            for keys, status_table, score_table in zip(
                layer.blocks, status.arrays, score.arrays, strict=True
            ):
                job.report("gathering the table", layer.depth, len(layers))
                reach = load(status_table)
                classes.append(count_classes(Block(passes.geometry, layer.depth, keys, []), reach))
                yield np.where(reach == kernels.UNREACHED, np.int8(UNREACHED), load(score_table)).ravel()

    size = sum(layer.entries for layer in layers)
    # The statuses and the scores are still held, and a block takes some room to work on.
    entries = _in_memory(blocks(), size) if job.has_room_for(4 * size) else _on_disk(blocks())
    return ShardStore(
        start=passes.start,
        group=passes.geometry.group,
        shards=tuple(len(layer.keys) for layer in layers),
        keys=np.concatenate([layer.keys for layer in layers]),
        scores=entries,
        classes=sum(classes),
    )


def _in_memory(blocks: Iterator[Array], size: int) -> Array:
    entries = np.empty(size, np.int8)
    done = 0
    for block in blocks:
        entries[done : done + len(block)] = block
        done += len(block)
    return entries


def _on_disk(blocks: Iterator[Array]) -> Array:
    """The file has no name, and lasts as long as its mapping."""
    try:
        with tempfile.TemporaryFile() as file:
            file.writelines(block.data for block in blocks)
            file.flush()
            return np.asarray(np.memmap(file, np.int8, "r"))
    except OSError as error:
        raise TooLargeError(
            f"the table does not fit in memory, nor in {tempfile.gettempdir()} ({error.strerror})",
            "Set TMPDIR to a folder with more room",
        ) from error
