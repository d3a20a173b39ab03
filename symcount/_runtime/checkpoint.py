"""Finished tasks on disk, one file each. docs/formats.md describes the format."""

import hashlib
import json
import os
import time
import uuid
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from symcount._errors import CheckpointError
from symcount._runtime.mapped import MappedArray
from symcount._runtime.tasks import Result, load
from symcount._views.whole_file import temporary_file

FORMAT_VERSION = 1
_MAGIC = "symcount checkpoint"
_ALIGNMENT = 64
_DIGEST_BYTES = 32
_READ_BYTES = 1 << 20
_CLOCK_TICK = 0.05  # in seconds: two writes this close may leave the same time on a file


class _WholeFile(NamedTuple):
    """A task's file is a line of JSON, then the bytes of its table, then the SHA-256 digest of both."""

    header_line: bytes
    digest: bytes


class SavedArray(MappedArray):
    """The array of a saved task."""

    def __init__(self, path: Path, header: dict[str, Any], offset: int, digest: bytes) -> None:
        super().__init__(path, offset, header["table"]["dtype"], tuple(header["table"]["shape"]))
        self._digest = digest
        self._checked_stamp: tuple[int, ...] = ()

    def check_unchanged(self) -> None:
        """For a reader that stays open. The file is read again only if the system says it was touched."""
        try:
            status = self.path.stat()
        except OSError as error:
            raise self._spoilt() from error
        stamp = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if stamp != self._checked_stamp:
            # A file that was written just now could be written again, and keep the same times.
            can_trust_stamp = time.time() - status.st_ctime > _CLOCK_TICK
            saved = _read_if_whole(self.path)
            if saved is None or saved.digest != self._digest:
                raise self._spoilt()
            self._checked_stamp = stamp if can_trust_stamp else ()


def folder_of(root: str | os.PathLike[str], job: object) -> Path:
    return Path(root).expanduser().absolute() / _fingerprint(job)[:16]


def _fingerprint(job: object) -> str:
    return hashlib.sha256(json.dumps(job, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


class Checkpoint:
    """The files of one job, in a folder named by its fingerprint."""

    def __init__(self, root: str | os.PathLike[str], job: object) -> None:
        self._fingerprint = _fingerprint(job)
        self.folder = folder_of(root, job)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._leftovers = list(self.folder.glob("*.partial"))  # of runs that were killed while saving
        except OSError as error:
            raise CheckpointError(f"cannot keep checkpoints in {root}: {error.strerror}") from error

    def restore(self, task: str) -> Result | None:
        """The saved result, unless it is missing or damaged."""
        return self._find(task)[1]

    def save(self, task: str, result: Result) -> Result:
        """Writes all or nothing, and returns the result with its table in the file."""
        table = None if result.table is None else np.ascontiguousarray(load(result.table))
        header = {
            "format": _MAGIC,
            "version": FORMAT_VERSION,
            "job": self._fingerprint,
            "task": task,
            "figures": [f"{figure:x}" for figure in result.figures],
            "table": None if table is None else {"dtype": table.dtype.str, "shape": table.shape},
        }
        line = json.dumps(header).encode()
        # Spaces pad the line, so that the table that follows is aligned when it is mapped.
        line += b" " * (-(len(line) + 1) % _ALIGNMENT) + b"\n"
        path = self._find(task)[0]
        parts: list[Any] = [line] if table is None else [line, table.reshape(-1).view(np.uint8).data]
        digest = hashlib.sha256()
        for part in parts:
            digest.update(part)
        self._write(path, [*parts, digest.digest()])
        return _result(path, header, len(line), digest.digest())

    def _write(self, path: Path, parts: list[Any]) -> None:
        partial = path.with_name(f"{path.name}.{uuid.uuid4().hex}.partial")
        try:
            with ExitStack() as exits:
                file, discard = temporary_file(partial)
                exits.callback(discard)
                with file:
                    file.writelines(parts)
                    file.flush()
                    os.fsync(file.fileno())
                partial.replace(path)
        except OSError as error:
            if isinstance(error, FileNotFoundError) and path.exists():
                return  # another run of this job saved it first, and cleared our partial file
            raise CheckpointError(
                f"cannot save work in {self.folder}: {error.strerror}. What was saved is whole; "
                "make room there and run the same command again"
            ) from error
        finally:
            if path.exists():
                self._remove_leftovers_of(path)

    def _remove_leftovers_of(self, path: Path) -> None:
        for leftover in self._leftovers:
            if leftover.name.startswith(f"{path.name}."):
                with suppress(OSError):
                    leftover.unlink()

    def _find(self, task: str) -> tuple[Path, Result | None]:
        """The path for this task's file, and its result if that is saved.

        If the usual name holds a sound file of another job or task, that is kept, and the next name is tried.
        """
        for attempt in count():
            path = self.folder / (f"{task}.{attempt}.task" if attempt else f"{task}.task")
            if (whole := _read_if_whole(path)) is None:
                break
            line, digest = whole
            header = json.loads(line)
            if header["version"] != FORMAT_VERSION:
                raise CheckpointError(
                    f"{path} has format version {header['version']}, and this symcount reads version "
                    f"{FORMAT_VERSION}; upgrade symcount, or use another folder"
                )
            if (header["job"], header["task"]) == (self._fingerprint, task):
                return path, _result(path, header, len(line), digest)
        return path, None


def _read_if_whole(path: Path) -> _WholeFile | None:
    """The header and the checksum, unless the file is missing or damaged."""
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            left = os.fstat(file.fileno()).st_size - _DIGEST_BYTES
            while left > 0 and (part := file.read(min(left, _READ_BYTES))):
                digest.update(part)
                left -= len(part)
            if file.read() != digest.digest():
                return None
            file.seek(0)
            line = file.readline()
            is_a_checkpoint = line.startswith(b"{") and _MAGIC.encode() in line
            return _WholeFile(line, digest.digest()) if is_a_checkpoint else None
    except FileNotFoundError:
        return None
    except OSError as error:
        raise CheckpointError(f"cannot read {path}: {error.strerror}") from error


def _result(path: Path, header: dict[str, Any], offset: int, digest: bytes) -> Result:
    table = SavedArray(path, header, offset, digest) if header["table"] else None
    return Result([int(figure, 16) for figure in header["figures"]], table)
