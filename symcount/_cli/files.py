"""Reading what the user names, and writing files whole or not at all."""

import errno
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from symcount import InvalidArgumentError
from symcount._views.whole_file import whole_file

_MOST_READ = 2 << 20  # more than any board or game file may hold
TEXT_FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json"}
# Suffixes that promise a format which symcount does not write as text.
_OTHER_FORMATS = (
    "7z br bz2 gz lz4 lzma rar tar tgz xz z zip zst "
    "arff arrow avro db dta feather h5 hdf5 ipc joblib mat npy npz orc parquet pickle pkl pq pt "
    "rds sav sqlite doc docx jpeg jpg ods pdf png svg toml xls xlsm xlsx xml yaml yml"
)


def say(message: str) -> None:
    """Prints to standard error. If that is closed, it drops the message, so that results still go out."""
    if sys.stderr:
        with suppress(OSError):
            print(message, file=sys.stderr, flush=True)


def say_written(what: str, head: list[str], form: str, file: object) -> None:
    """Says what was written, under its heading. A table on standard output has shown the heading already."""
    if form != "table" or file is not sys.stdout:
        sys.stdout.flush()
        say("\n".join([*head, f"Wrote {what}."]))


def read_input(path: str, what: str) -> bytes:
    """Reads a file, or standard input for "-". Of a huge file it reads only enough to be refused."""
    try:
        if path != "-":
            with Path(path).open("rb") as file:
                return file.read(_MOST_READ)
        if sys.stdin is None:
            raise OSError(errno.EBADF, "standard input is closed")
        if sys.stdin.isatty():
            say(f"Type the {what}, then Ctrl-D on a line of its own:")
        return sys.stdin.buffer.read(_MOST_READ)
    except OSError as error:
        raise InvalidArgumentError(f"cannot read the {what} {path!r}: {error.strerror}") from error


def refuse_other_formats(path: str | None) -> None:
    """Refuses a name such as out.xlsx, since a file must be what its name says."""
    suffix = Path(path or "").suffix.lower()
    if suffix == ".svg":
        raise InvalidArgumentError(
            "only `export` writes .svg files, and in no other --format; give -o another name"
        )
    if suffix.lstrip(".") in _OTHER_FORMATS.split():
        raise InvalidArgumentError(
            f"symcount cannot write {suffix} files; give -o another name, and convert that"
        )


@contextmanager
def output_file(path: str | None) -> Iterator[TextIO]:
    """Open it before the work begins, so that a bad path costs nothing. An old file stays until the end."""
    if path in (None, "-", "/dev/stdout"):
        yield sys.stdout
        return
    with whole_file(path) as file, as_text(file) as text:
        yield text


@contextmanager
def as_text(file: Any) -> Iterator[TextIO]:
    """Writes UTF-8 to a binary file, and leaves that file open."""
    text = io.TextIOWrapper(file, "utf-8", newline="", write_through=True)
    try:
        yield text
    finally:
        with suppress(OSError, ValueError):  # whoever closes the file meets the same error
            text.detach()
