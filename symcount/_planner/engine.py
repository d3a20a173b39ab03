"""`Engine`: what a count may cost."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from symcount._errors import InvalidArgumentError, brief, whole_number
from symcount._planner.methods import METHODS
from symcount._runtime.resources import Progress, Settings
from symcount._views.wording import argument


@dataclass(frozen=True)
class Engine(Settings):
    """Settings for how an answer is worked out: the method, the threads, and the limits on time and memory.

    Pass one as `engine=` to a function such as `count_games`. It changes no count, value or seeded estimate.
    Where one move is given out of several that are equally good, as by `best_move`, `review` or a proof, the
    choice may differ from one engine or run to another.

    method: one of `Engine.methods()`. "auto" takes the one that is expected to be quickest, and tries the
        next if the job proves too large for it. A method that is named is the only one tried.
    threads: how many to use. By default, one for each core that this process may use.
    memory_limit: for each process, in bytes or as a size such as "3GiB". By default, most of what is free.
    checkpoint: a folder in which finished work is saved, so that the same call can go on after an
        interruption.
    cluster: a Dask `distributed.Client`, whose workers then do the work.
    progress: True for a bar on a terminal or in a notebook, or a function of (stage, done, total). `stage` is
        text for people, and `total` may be None.
    time_limit: in seconds, for each call. Past it, the call raises TooLargeError, and saved work is kept.
    table: a `SolvedTable`, such as an opening book. A position that it has is looked up, and not searched.

    Raises InvalidArgumentError for a setting that is not allowed.

    >>> count_games(Game.grid((3, 3)), engine=Engine(threads=1, time_limit=600)).total
    255168
    """

    if TYPE_CHECKING:  # `memory_limit` may be given as text, but the field always holds bytes

        def __init__(
            self,
            method: str = "auto",
            threads: int | None = None,
            memory_limit: int | str | None = None,
            checkpoint: str | os.PathLike[str] | None = None,
            cluster: Any = None,
            progress: Progress | bool | None = None,
            time_limit: float | None = None,
            table: Any = None,
        ) -> None: ...

    @staticmethod
    def methods() -> tuple[str, ...]:
        """Returns the names that an engine's `method` can have: "auto", and then each exact algorithm."""
        return ("auto", *(method.name for method in METHODS))

    def __post_init__(self) -> None:
        if self.method not in self.methods():
            raise InvalidArgumentError(
                f"method must be one of {', '.join(map(repr, self.methods()))}, not {brief(self.method)}"
            )
        if self.time_limit is not None:  # the class is frozen, so a checked value is set through `object`
            object.__setattr__(self, "time_limit", _seconds(self.time_limit))
        memory_limit: object = self.memory_limit
        if isinstance(memory_limit, str):
            object.__setattr__(self, "memory_limit", _bytes_in(memory_limit))
        for name in ("threads", "memory_limit"):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, whole_number(value, argument(name), least=1))
        if not isinstance(self.checkpoint, str | os.PathLike | None) or self.checkpoint == "":
            raise InvalidArgumentError(f"checkpoint must be a folder's path, not {brief(self.checkpoint)}")
        if self.cluster is not None:
            _check_client(self.cluster)
        if self.table is not None and not hasattr(self.table, "lookup"):
            raise InvalidArgumentError(
                f"table must be a SolvedTable, such as SolvedTable.load(path), not {brief(self.table)}"
            )
        if not (callable(self.progress) or isinstance(self.progress, bool | None)):
            raise InvalidArgumentError(
                f"progress must be True or a function of (stage, done, total), not {brief(self.progress)}"
            )


def _check_client(client: Any) -> None:
    if not callable(getattr(client, "scheduler_info", None)):  # a Dask cluster has a dict of that name
        raise InvalidArgumentError(
            f"cluster must be a distributed.Client, such as Client(cluster), not {brief(client)}"
        )
    if getattr(client, "asynchronous", False):
        raise InvalidArgumentError("cluster must be a client that blocks; make it without asynchronous=True")


def _bytes_in(size: str) -> int:
    """2GB is 2·10⁹ bytes, and 2GiB is 2³¹."""
    from fractions import Fraction

    number = r"(?:\d{1,100}\.?\d{0,100}|\.\d{1,100})(?:e[-+]?\d{1,2})?"
    if match := re.fullmatch(rf"({number}) ?(?:([kmgt])(i?))?b?", size.strip().lower()):
        amount, prefix, binary = match.groups()
        base = 1024 if binary else 1000
        power = "kmgt".index(prefix) + 1 if prefix else 0
        if whole_bytes := int(Fraction(amount) * base**power):
            return whole_bytes
    raise InvalidArgumentError(
        f"{argument('memory_limit')} must be a size such as 2GB, 1.5GiB or 500MB, not {brief(size)}"
    )


def _seconds(limit: Any) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(limit, bool | str | bytes) and float(limit) > 0:
            return float(limit)
    raise InvalidArgumentError(
        f"{argument('time_limit')} must be a number of seconds above 0, not {brief(limit)}"
    )


def engine_or_default(engine: Engine | None) -> Engine:
    if not isinstance(engine, Engine | None):
        raise InvalidArgumentError(f"engine must be an Engine, such as Engine('memo'), not {brief(engine)}")
    return engine or _default_engine()


_default_engine = cache(Engine)
