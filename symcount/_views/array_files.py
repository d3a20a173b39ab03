"""Writes Parquet and NPZ. One batch is in memory at a time, and there is always a first batch."""

import json
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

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


def write_as_parquet(batches: Iterable[Batch], like: str, file: BinaryIO) -> None:
    """It has the columns of the text formats. Counts that may pass 64 bits are text."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    def table_of(batch: Batch) -> Any:
        columns = {}
        for name, values in shown(batch).items():
            is_array = isinstance(values, np.ndarray)
            if is_array and name in BY_MOVE:
                (words,) = spelled({name: values}, like, AS_PYTHON).values()
                figure = pa.string() if values.dtype == np.int8 else pa.int16()
                columns[name] = pa.array([list(row.items()) for row in words], pa.map_(pa.string(), figure))
            elif is_array and values.dtype.kind == "i" and values.dtype != np.int8:  # int8 is for marks
                columns[name] = pa.array(values)
            else:
                (words,) = spelled({"final": batch["final"], name: values}, like, AS_PYTHON).values()
                kind = pa.list_(pa.int16()) if is_array and name in MOVE_LISTS else pa.string()
                if kind != pa.string() and values.ndim > 2:  # a Parquet list has one type, so "O4" is text
                    words, kind = [moves_text(moves).split() for moves in words], pa.list_(pa.string())
                columns[text_name(name, values)] = pa.array(words, kind)
        return pa.table(columns)

    tables = map(table_of, batches)
    first = next(tables)
    with ParquetWriter(file, first.schema) as writer:
        rest = chain([first], tables)
        while group := list(islice(rest, _BATCHES_IN_A_ROW_GROUP)):
            writer.write_table(pa.concat_tables(group))


def write_as_npz(batches: Iterable[Batch], file: BinaryIO) -> None:
    """An array's header needs its length, so the batches wait in a temporary file. Nothing is pickled."""
    places: dict[str, list[int]] = {}
    like: dict[str, Array] = {}  # no rows, but the type and the other axes
    rows = 0
    with tempfile.TemporaryFile() as waiting:
        for batch in batches:
            for name, values in batch.items():
                places.setdefault(name, []).append(waiting.tell())
                if isinstance(values, list) or values.dtype == object:
                    texts = list(map(str, values))
                    waiting.write(f"{json.dumps(texts)}\n".encode())
                    kind = np.empty(0, f"U{max(map(len, texts), default=0) or 1}")
                else:
                    np.save(waiting, values)
                    kind = values[:0]
                like[name] = np.concatenate([like.get(name, kind), kind])
            rows += len(batch["final"])

        def arrays(name: str) -> Iterator[Array]:
            """In an array every text is as wide as the longest, so few are widened at a time."""
            dtype = like[name].dtype
            step = _BYTES_AT_ONCE // dtype.itemsize + 1
            for place in places[name]:
                waiting.seek(place)
                values = json.loads(waiting.readline()) if dtype.kind == "U" else np.load(waiting)
                yield from (np.array(values[at : at + step], dtype) for at in range(0, len(values), step))

        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for (name, kind), key in zip(like.items(), _keys(list(like)), strict=True):
                header = {"descr": kind.dtype.str, "fortran_order": False, "shape": (rows, *kind.shape[1:])}
                with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array_header_1_0(member, header)
                    member.writelines(array.tobytes() for array in arrays(name))


def _keys(names: list[str]) -> list[str]:
    """Names that an archive keeps as they are, and that `numpy.load` tells apart: to it, a.npy is also a."""
    safe = {name: re.sub(r"[\0\\]|^/|\.\.(?=/)", "_", name[:_LONGEST_NAME]) for name in names}
    keys: dict[str, str] = {}
    taken: set[str] = set()
    for name in sorted(names, key=lambda name: (safe[name] != name, len(name))):
        key = safe[name]
        while not taken.isdisjoint((key, f"{key}.npy")):
            key = f"input_{key}"
        keys[name] = key
        taken |= {key, f"{key}.npy"}
    return list(map(keys.__getitem__, names))
