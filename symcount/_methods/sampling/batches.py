"""Cuts a sample into batches. The cuts and the seeds depend on the question alone, never on the engine."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from symcount._errors import TooLargeError
from symcount._runtime.job import Job
from symcount._runtime.tasks import Array, Result, Task
from symcount._views.wording import argument, size_text

# Tasks are made a round at a time, so that memory does not grow with the sample.
_ROUND = 128  # tasks


class Plan(NamedTuple):
    samples: int
    seed: int
    confidence: float


class Randomness:
    """The bits of one batch. All the randomness in this folder comes from here.

    NumPy keeps a bit generator's raw stream the same in every release. Another generator would change what
    each seed gives, and would not match the batches that checkpoints hold.
    """

    def __init__(self, seed: int, batch: int) -> None:
        entropy = np.random.SeedSequence(abs(seed), spawn_key=(int(seed < 0), batch))
        self._generator = np.random.SFC64(entropy)

    def words(self, *shape: int) -> Array:
        """Signed, like every word in the kernels, because Numba mixes signed and unsigned into floats."""
        return self._generator.random_raw(shape).view(np.int64)


Sampler = Callable[[int, Randomness], list[int]]


def run_batches(job: Job, plan: Plan, batches: int, sampler: Sampler) -> Iterator[Sequence[int]]:
    """The figures of `sampler(size, randomness)` for each batch, in order. Sizes differ by one at most."""
    size, larger = divmod(plan.samples, batches)
    rounds = parts(batches, _ROUND)
    for number in range(rounds):
        tasks = []
        for batch in range(number * _ROUND, min((number + 1) * _ROUND, batches)):
            own_size = size + 1 if batch < larger else size
            tasks.append(Task(f"{batch}-of-{batches}", partial(_sample, sampler, own_size, plan.seed, batch)))
        stage = f"sampling, round {number + 1:,} of {rounds:,}" if rounds > 1 else "sampling"
        yield from (result.figures for result in job.run(stage, tasks))


def _sample(sampler: Sampler, size: int, seed: int, batch: int) -> Result:
    return Result(sampler(size, Randomness(seed, batch)))


def summed(batches: Iterator[Sequence[int]]) -> list[int]:
    sums = list(next(batches))
    for figures in batches:
        sums = [so_far + figure for so_far, figure in zip(sums, figures, strict=True)]
    return sums


def parts(whole: int, largest: int) -> int:
    """Into how many parts `whole` must be cut, if none may pass `largest`."""
    return -(-whole // largest)


def check_room(job: Job, needed: int) -> None:
    """A batch cannot shrink to fit, as that would change the estimate."""
    if needed > job.task_memory:
        raise TooLargeError(
            f"each thread needs {size_text(needed)} to sample this game, and has "
            f"{size_text(job.task_memory)}",
            f"Raise {argument('memory_limit')} or use fewer threads",
        )
