"""How a whole command keeps to `--time-limit` and `--memory-limit`.

There are three guards, from the most helpful to the surest:
1. The `Engine` holds each call of the library to both limits. Its errors give the best advice.
2. A command may make many calls. A `Clock` is looked at whenever one of them reports progress, so that they
   share the time.
3. Some code never reports: the compiler, sympy, a user's model, or a read from a pipe. So the main thread
   asks a `Watchdog`, and ends the process if a limit is well past.
"""

import time
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import Any

from symcount import Engine, TooLargeError
from symcount._views.wording import size_text

# Each guard waits a little longer than the one before it, which can then speak first.
_CLOCK_GRACE = 0.3  # seconds
_WATCHDOG_GRACE = 1.0  # seconds, to which a twentieth of the limit is added
_MEMORY_TOLERANCE = 1.2
_LEAST_MEMORY = 300 << 20  # Python and Numba need most of this, so a lower limit bounds only the tables


class Clock:
    """A time limit that began when the clock was made. None is no limit."""

    def __init__(self, seconds: float | None) -> None:
        self.seconds = seconds
        self._began = time.monotonic()

    @property
    def left(self) -> float:
        return inf if self.seconds is None else self.seconds - (time.monotonic() - self._began)

    def out_of_time(self) -> TooLargeError:
        return TooLargeError(
            f"it took longer than the time limit of {self.seconds:g} s", "Try a higher --time-limit"
        )

    def check(self, grace: float = 0) -> None:
        if self.left + grace < 0:
            raise self.out_of_time()

    def watching(self, engine: Engine) -> Engine:
        """The same engine, but all the calls that it serves share this clock."""

        def report(stage: str, done: int, total: int | None) -> None:
            self.check(_CLOCK_GRACE)
            if callable(engine.progress):
                engine.progress(stage, done, total)

        return replace(engine, progress=report)


class Watchdog:
    """The command's thread sets the limits once it has read them, and the main thread checks them."""

    def __init__(self) -> None:
        self._clock = Clock(None)
        self._memory_limit: int | None = None

    def start(self, clock: Clock, memory_limit: int | None) -> None:
        self._clock = clock
        self._memory_limit = memory_limit

    def check(self) -> None:
        if self._clock.seconds is not None:
            self._clock.check(_WATCHDOG_GRACE + self._clock.seconds / 20)
        limit = self._memory_limit
        if limit is not None and self._private_bytes() > _MEMORY_TOLERANCE * max(limit, _LEAST_MEMORY):
            raise TooLargeError(
                f"it took more than the memory limit of {size_text(limit)}", "Try a higher --memory-limit"
            )

    def _private_bytes(self) -> int:
        """Mapped files are left out, since the system takes their pages back when it needs them."""
        memory = self._process.memory_info()
        return int(memory.rss - getattr(memory, "shared", 0))  # only Linux tells the two apart

    @cached_property
    def _process(self) -> Any:
        import psutil

        return psutil.Process()
