"""Writes a file whole or not at all, and removes what is half done when the process ends."""

import atexit
import errno
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, NoReturn


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file to write to. It takes the place of `path` only when the block ends without an error."""
    target = Path(path)
    try:
        # Renaming would replace a device or a pipe, and not write to it.
        special = target.exists() and not target.is_file()
        with target.open("wb") if special else _replacing(target) as file:
            yield file
    except OSError as error:
        error.filename = os.fspath(path)
        raise


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    partial = target.with_name(f".symcount-{os.urandom(6).hex()}.partial")
    file, discard = temporary_file(partial)
    try:
        with file:
            if target.exists():
                partial.chmod(target.stat().st_mode & 0o777)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        discard()


# What must be undone when the process ends, such as a progress bar or a half-written file.
#
# The command line ends at once, without the interpreter's own shutdown, so it calls `clean_up_and_exit`.

_pending: dict[object, Callable[[], object]] = {}
_creating = threading.RLock()  # held while a temporary file is made


def on_exit(action: Callable[[], object]) -> Callable[[], None]:
    """Has `action` done when the process ends, and gives a function that does it earlier instead.

    The action must be safe to repeat. A forked child never does it.
    """
    key = object()
    _pending[key] = action
    return lambda: _do(key)


def temporary_file(path: Path, mode: int = 0o666) -> tuple[BinaryIO, Callable[[], None]]:
    """A new file, and a function that closes and removes it. The end of the process does so at the latest."""

    def discard() -> None:
        try:
            file.close()  # first, since Windows cannot delete an open file
        finally:
            path.unlink()

    with _creating:
        file = open(path, "xb", opener=partial(os.open, mode=mode))  # noqa: SIM115
        return file, on_exit(discard)


def clean_up_and_exit(status: int, last_words: bytes = b"") -> NoReturn:
    """Does the pending actions, writes `last_words` to standard error, and ends the process at once."""
    _creating.acquire()  # other threads are still running, and must make no more files
    try:
        _clean_up()
        with suppress(OSError):
            os.write(2, last_words)
    finally:
        os._exit(status)


def _clean_up() -> None:
    for key in reversed(list(_pending)):
        _do(key)


def _do(key: object) -> None:
    if action := _pending.get(key):
        with suppress(OSError):
            action()
        _pending.pop(key, None)  # only now, in case the process ends in between


def _forget() -> None:
    """A forked child must not remove its parent's files."""
    global _creating
    _pending.clear()
    _creating = threading.RLock()


atexit.register(_clean_up)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget)
