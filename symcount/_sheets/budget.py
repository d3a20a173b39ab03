"""Keeps the reading of a file within the memory limit, by counting what is read before it is parsed."""

import io
from collections.abc import Callable
from typing import Any, Protocol

from symcount._errors import NoRoom, TooLargeError
from symcount._views.wording import argument, size_text

# As Python objects, a byte of text takes about 13 bytes in usual JSON, and up to this in very short fields.
_GROWTH = 32
_BYTES_IN_A_BATCH = 4 << 20


class Room(Protocol):
    """The memory that an engine leaves for tables."""

    @property
    def memory(self) -> int: ...

    def has_room_for(self, size: int) -> bool: ...


class Budget:
    """What the rows of one batch may take, beside what is `held` until the file ends."""

    def __init__(self, room: Room, has_limit: bool) -> None:
        self._room, self._has_limit, self._read = room, has_limit, 0
        self.held, self.is_batch_full = 0, False

    def begin_batch(self) -> None:
        self._read, self.is_batch_full = 0, False

    def spend(self, size: int) -> None:
        """For so many more bytes of the batch. It is full in good time, so only long rows are refused."""
        self.check(self._read + size)
        self._read += size
        self.is_batch_full = self._read > _BYTES_IN_A_BATCH or not self._fits(2 * _GROWTH * self._read)

    def check(self, size: int) -> None:
        if not self._fits(_GROWTH * size):
            raise self._refusal("the file's rows are too long to read", "leave out its longest fields")

    def hold_text(self, size: int) -> None:
        self.hold(
            _GROWTH * size,
            "a .json file is read whole, and this one is too large to read",
            "save it as .jsonl",
        )

    def hold(self, size: int, cause: str, remedy: str) -> None:
        if not self._fits(size):
            raise self._refusal(cause, remedy)
        self.held += size

    def _fits(self, size: int) -> bool:
        return self._room.has_room_for(self.held + size)

    def _refusal(self, cause: str, remedy: str) -> TooLargeError:
        limit = f"set a higher {argument('memory_limit')}, or " * self._has_limit
        advice = limit + remedy
        return TooLargeError(
            NoRoom(f"{cause} in the {size_text(self._room.memory)} of memory at hand"),
            advice[0].upper() + advice[1:],
        )


class Metered(io.RawIOBase):
    """A binary file that reports the size of each read. Closing it leaves the file itself open."""

    def __init__(self, file: Any, report: Callable[[int], None]) -> None:
        self._file, self._report = file, report

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._file.readinto(buffer)
        self._report(size)
        return size
