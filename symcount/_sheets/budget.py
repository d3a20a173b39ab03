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
        self._room = room
        self._has_limit = has_limit
        self._bytes_in_batch = 0
        self.is_batch_full = False
        self.held = 0

    def begin_batch(self) -> None:
        self._bytes_in_batch = 0
        self.is_batch_full = False

    def spend(self, size: int) -> None:
        """Adds so many bytes of text to the batch.

        A batch counts as full once it takes half of the room, so only a very long row is ever refused.
        """
        total = self._bytes_in_batch + size
        self.check(total)
        self._bytes_in_batch = total
        self.is_batch_full = total > _BYTES_IN_A_BATCH or not self._fits(2 * _GROWTH * total)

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
        advice = f"set a higher {argument('memory_limit')}, or {remedy}" if self._has_limit else remedy
        return TooLargeError(
            NoRoom(f"{cause} in the {size_text(self._room.memory)} of memory at hand"),
            advice[0].upper() + advice[1:],
        )


class Metered(io.RawIOBase):
    """A binary file that reports the size of each read. Closing it leaves the file itself open."""

    def __init__(self, file: Any, report: Callable[[int], None]) -> None:
        self._file = file
        self._report = report

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._file.readinto(buffer)
        self._report(size)
        return size
