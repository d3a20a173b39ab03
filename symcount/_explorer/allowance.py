"""What one request may spend."""

import time
from dataclasses import replace
from math import inf

from symcount import Engine, TooLargeError


class _UnwantedError(Exception):
    """Stops a search whose client has left."""


class Allowance:
    """Hands out engines that share one time limit, and that stop once the answer is not wanted."""

    def __init__(self, engine: Engine) -> None:
        self.seconds = engine.time_limit or inf
        self.table = engine.table
        self.is_wanted = True
        self._engine = engine
        self._began = time.monotonic()

    @property
    def left(self) -> float:
        return self.seconds - (time.monotonic() - self._began)

    def engine(self, at_most: float = inf) -> Engine:
        """An engine for one call, of at most so many seconds."""
        self._check()
        seconds = min(self.left, at_most)
        if seconds <= 0:
            raise TooLargeError()
        return replace(self._engine, table=self.table, time_limit=seconds, progress=self._check)

    def _check(self, *_: object) -> None:
        if not self.is_wanted:
            raise _UnwantedError
