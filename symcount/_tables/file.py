"""A solved table on disk. docs/formats.md describes the format in full.

Its sections are:

    text         the line "symcount table VERSION", and a line of JSON with the game, the layout and the sizes
    symmetries   those that fix the start
    keys         one for each class, or in the dense store for each shard
    scores       one for each class, or in the dense store for each pattern of each shard
    bounds       only in an opening book
    digest       the SHA-256 of all the above
"""

from __future__ import annotations

import hashlib
import json
import mmap
import os
import tempfile
from collections.abc import Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from symcount._errors import InvalidArgumentError, SymcountError, TooLargeError, brief
from symcount._game import Game, start_of
from symcount._notation.game_file import VERSION, version_for
from symcount._rules.arrays import Array
from symcount._rules.keys import Keys
from symcount._rules.start import Start
from symcount._tables.shard_store import ShardStore, entries_by_depth
from symcount._tables.stores import BookStore, SortedStore, Store

_MAGIC = b"symcount table "
_FIRST_VERSION_WITH_BOOKS = 3
_ALIGNMENT = 8
_DIGEST_BYTES = 32
_READ_BYTES = 1 << 20


def write_table(game: Game, store: Store, file: BinaryIO) -> None:
    header = {"game": _description(game), "symmetries": len(store.group), "classes": store.classes}
    version = version_for(start_of(game).rules)
    sections = [store.group.astype("<u2").ravel()]
    if isinstance(store, ShardStore):
        header |= {"layout": "shards", "shards": store.shards}
        sections += [store.keys.astype("<i8"), store.scores]
    else:
        assert isinstance(store, SortedStore)
        header |= {"layout": "sorted"}
        width = _key_bytes(store.group.shape[1])
        keys = b"".join(key.to_bytes(width, "big") for key in store.keys.tolist())
        sections += [np.frombuffer(keys, np.uint8), store.scores.astype("<i2")]
    if isinstance(store, BookStore):
        header |= {"layout": "book", "depth": store.depth}
        version = max(version, _FIRST_VERSION_WITH_BOOKS)
        sections.append(store.bounds.astype("<i2").ravel())

    text = b"%s%d\n%s\n" % (_MAGIC, version, json.dumps(header, separators=(",", ":")).encode())
    digest = hashlib.sha256()
    for section in memoryview(text), *(array.data for array in sections):
        padding = bytes(-section.nbytes % _ALIGNMENT)
        for part in section, padding:
            digest.update(part)
            file.write(part)
    file.write(digest.digest())


def read_table(path: str) -> tuple[Game, Store]:
    name = repr(path)
    try:
        with Path(path).open("rb") as file:
            line = file.readline(len(_MAGIC) + 10)
            _check_version(line, name)
            mapped = _private_copy(chain([line], iter(partial(file.read, _READ_BYTES), b"")), name)
    except OSError as error:
        raise InvalidArgumentError(f"cannot read the table {name}: {error.strerror or error}") from error
    return _contents(mapped, name)


def _private_copy(parts: Iterable[bytes], name: str) -> mmap.mmap:
    """Maps a file that has no name, so that nothing can write to it.

    A mapping of the user's file would show what is copied over it, and end in SIGBUS if it were cut short.
    """
    try:
        with tempfile.TemporaryFile(prefix="symcount-") as copy:
            copy.writelines(parts)
            _check_digest(copy, name)
            return mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise TooLargeError(
            f"cannot make a temporary copy of the table {name}: {error.strerror or error}",
            "Set TMPDIR to a folder with room for it",
        ) from error


def _description(game: Game) -> Any:
    """A table that could not be loaded is not saved."""
    text = game.to_json()
    try:
        Game.from_json(text)
    except SymcountError as error:
        raise TooLargeError(
            f"the table cannot be saved, as its game could not be read back: {error}"
        ) from None
    return json.loads(text)


def _check_version(line: bytes, name: str) -> None:
    version = line.removeprefix(_MAGIC).strip()
    if not line.startswith(_MAGIC) or not version.isdigit():
        raise InvalidArgumentError(f"{name} is not a saved table; `symcount table -o FILE` writes one")
    if not 1 <= int(version) <= VERSION:
        raise InvalidArgumentError(
            f"the table {name} is version {int(version)}, and this symcount reads up to version {VERSION}; "
            "upgrade symcount to open it"
        )


def _check_digest(file: BinaryIO, name: str) -> None:
    """It reads the file and not the mapping, so that only the pages that are used take memory."""
    digest = hashlib.sha256()
    length = file.seek(0, os.SEEK_END) - _DIGEST_BYTES
    file.seek(0)
    for done in range(0, length, _READ_BYTES):
        digest.update(file.read(min(_READ_BYTES, length - done)))
    if file.read() != digest.digest():
        raise InvalidArgumentError(
            f"the table {name} was cut short or altered, since its checksum fails; copy it or make it again"
        )


def _contents(mapped: mmap.mmap, name: str) -> tuple[Game, Store]:
    """Another program may have written the file, and a kernel trusts its sizes. So they are checked."""
    try:
        mapped.readline()
        header = json.loads(mapped.readline())
        game = Game.from_json(json.dumps(header["game"]))
        start = start_of(game)
        _require(header["symmetries"] > 0 and header["classes"] > 0, "it is empty")
        group = _read_group(mapped, header["symmetries"], len(start.empty))
        read_store = _read_shards if header["layout"] == "shards" else _read_sorted
        store = read_store(mapped, header, start, group)
        _section(mapped, "u1", _DIGEST_BYTES)
        _require(mapped.tell() == len(mapped), "it is longer than its header says")
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise InvalidArgumentError(f"the table {name} does not follow the format: {error}") from None
    return game, store


def _read_group(mapped: mmap.mmap, order: int, cells: int) -> Array:
    group = _section(mapped, "<u2", order * cells).reshape(order, cells).astype(np.int64)
    _require(bool((np.sort(group) == np.arange(cells)).all()), "a symmetry is no permutation")
    return group


def _read_shards(mapped: mmap.mmap, header: dict[str, Any], start: Start, group: Array) -> Store:
    shards = tuple(header["shards"])
    _require(min(shards) > 0 and len(shards) - 1 <= len(start.empty) <= 64, "its shards do not fit its game")
    keys = _section(mapped, "<i8", sum(shards))
    depths = np.repeat(range(len(shards)), shards)
    _require(np.array_equal(np.bitwise_count(keys.view("<u8")), depths), "a key is at a wrong depth")
    scores = _section(mapped, "i1", sum(entries_by_depth(start, shards)))
    return ShardStore(start, group, shards, keys, scores, header["classes"])


def _read_sorted(mapped: mmap.mmap, header: dict[str, Any], start: Start, group: Array) -> Store:
    """A book is a sorted store with one more section."""
    _require(header["layout"] in ("sorted", "book"), f"its layout is {brief(header['layout'])}")
    classes = header["classes"]
    cells = len(start.empty)
    rows = _section(mapped, "u1", classes * _key_bytes(cells)).reshape(classes, -1)
    keys = np.array([int.from_bytes(row.tobytes(), "big") for row in rows], Keys(group).dtype)
    scores = _section(mapped, "<i2", classes)
    if header["layout"] == "sorted":
        return SortedStore(group, keys, scores)
    depth = header["depth"]
    _require(type(depth) is int and 0 <= depth < cells, "its depth does not fit its game")
    marks = len(start.puts(0))
    bounds = _section(mapped, "<i2", classes * marks * cells).reshape(classes, marks, cells)
    return BookStore(group, keys, scores, depth, bounds=bounds)


def _section(mapped: mmap.mmap, dtype: str, count: int) -> Array:
    """The next array of the file, which is mapped and not copied."""
    mapped.seek(-mapped.tell() % _ALIGNMENT, os.SEEK_CUR)
    _require(count >= 0, "a size is negative")
    array = np.frombuffer(mapped, dtype, count, mapped.tell())
    mapped.seek(array.nbytes, os.SEEK_CUR)
    return array


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def _key_bytes(cells: int) -> int:
    """A key has two bits for each cell. The format adds a whole byte even when the cells come out even."""
    return cells // 4 + 1
