"""Writes Parquet and NPZ. One batch is in memory at a time, and there is always a first batch."""

import json
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any, BinaryIO

import numpy as np

from symcount._views.batches import (
    AS_PYTHON,
    BY_MOVE,
    MOVE_LISTS,
    Array,
    Batch,
    shown,
    spelled,
    text_name,
)
from symcount._views.captions import moves_text

_BATCHES_IN_A_ROW_GROUP = 8
_BYTES_AT_ONCE = 1 << 22
_LONGEST_NAME = 200


def write_as_parquet(batches: Iterable[Batch], template: str, file: BinaryIO) -> None:
    """The file has the columns of the text formats. Counts that may pass 64 bits are text."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    def table_of(batch: Batch) -> Any:
        columns = shown(batch).items()
        return pa.table(
            {text_name(name, values): _arrow_column(batch, name, template) for name, values in columns}
        )

    tables = map(table_of, batches)
    first = next(tables)
    with ParquetWriter(file, first.schema) as writer:
        rest = chain([first], tables)
        while group := list(islice(rest, _BATCHES_IN_A_ROW_GROUP)):
            writer.write_table(pa.concat_tables(group))


def _arrow_column(batch: Batch, name: str, template: str) -> Any:
    import pyarrow as pa

    values = batch[name]
    is_array = isinstance(values, np.ndarray)
    holds_numbers = is_array and values.dtype.kind == "i" and values.dtype != np.int8  # int8 is for players
    if holds_numbers and name not in BY_MOVE:
        return pa.array(values)
    (words,) = spelled({"final": batch["final"], name: values}, template, AS_PYTHON).values()
    if is_array and name in BY_MOVE:
        figure = pa.int16() if holds_numbers else pa.string()
        return pa.array([list(row.items()) for row in words], pa.map_(pa.string(), figure))
    if is_array and name in MOVE_LISTS:
        if values.ndim > 2:  # with either piece, a move such as "O4" is text
            return pa.array([moves_text(moves).split() for moves in words], pa.list_(pa.string()))
        return pa.array(words, pa.list_(pa.int16()))
    return pa.array(words, pa.string())


def write_as_npz(batches: Iterable[Batch], file: BinaryIO) -> None:
    """An array's header needs its length, so the batches wait in a temporary file. Nothing is pickled."""
    with tempfile.TemporaryFile() as waiting:
        spool = _Spool(waiting)
        for batch in batches:
            spool.add(batch)
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for (name, empty), key in zip(spool.empties.items(), _keys(list(spool.empties)), strict=True):
                shape = (spool.rows, *empty.shape[1:])
                header = {"descr": empty.dtype.str, "fortran_order": False, "shape": shape}
                with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array_header_1_0(member, header)
                    member.writelines(array.tobytes() for array in spool.pieces_of(name))


class _Spool:
    """Takes batches one after another into a file, and gives them back one column after another."""

    def __init__(self, file: IO[bytes]) -> None:
        self.rows = 0
        self.empties: dict[str, Array] = {}  # for each column, an array of no rows that has its type and axes
        self._file = file
        self._offsets: dict[str, list[int]] = {}  # for each column, where each batch's part of it begins

    def add(self, batch: Batch) -> None:
        for name, values in batch.items():
            self._offsets.setdefault(name, []).append(self._file.tell())
            if isinstance(values, list) or values.dtype == object:
                texts = list(map(str, values))
                self._file.write(f"{json.dumps(texts)}\n".encode())
                empty = np.empty(0, f"U{max(map(len, texts), default=0) or 1}")
            else:
                np.save(self._file, values)
                empty = values[:0]
            self.empties[name] = np.concatenate([self.empties.get(name, empty), empty])  # the wider type
        self.rows += len(batch["final"])

    def pieces_of(self, name: str) -> Iterator[Array]:
        """In an array every text is as wide as the longest, so few are widened at a time."""
        dtype = self.empties[name].dtype
        step = _BYTES_AT_ONCE // dtype.itemsize + 1
        for offset in self._offsets[name]:
            self._file.seek(offset)
            values = json.loads(self._file.readline()) if dtype.kind == "U" else np.load(self._file)
            for first in range(0, len(values), step):
                yield np.array(values[first : first + step], dtype)


def _keys(names: list[str]) -> list[str]:
    """For each column, a name that a zip archive keeps as it is, and that `numpy.load` tells from the others.

    To `numpy.load`, "a.npy" also means "a". Names that need no change choose first, and so keep their own.
    """
    safe = {name: re.sub(r"[\0\\]|^/|\.\.(?=/)", "_", name[:_LONGEST_NAME]) for name in names}
    keys: dict[str, str] = {}
    taken: set[str] = set()
    for name in sorted(names, key=lambda name: (safe[name] != name, len(name))):
        key = safe[name]
        while not taken.isdisjoint((key, f"{key}.npy")):
            key = f"input_{key}"
        keys[name] = key
        taken |= {key, f"{key}.npy"}
    return [keys[name] for name in names]
