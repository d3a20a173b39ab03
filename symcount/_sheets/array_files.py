"""The rows of a Parquet or NPZ file, as text. Only a few are in memory at a time.

Both readers give the names of the columns, and the rows. `like` is the text of any board of the game, which
shows where the "/"s go when a board is written out. Only NPZ needs it.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from importlib.util import find_spec
from itertools import islice
from math import prod
from typing import IO, Any, BinaryIO
from zipfile import ZipFile

import numpy as np

from symcount._sheets.budget import Budget
from symcount._views.batches import (
    AS_TEXT,
    BY_MOVE,
    MOVE_LISTS,
    TEXT_NAMES,
    Array,
    Numbered,
    as_field,
    spelled,
)

_BYTES_AT_ONCE = 1 << 18
_ROWS_AT_ONCE = 1 << 10
# The arrays that hold codes, in a file that symcount wrote.
_OUR_ARRAYS = ("boards", "canonical", *MOVE_LISTS, *BY_MOVE, "turn", "outcome", "value")
_NPY_HEADERS = {(1, 0): np.lib.format.read_array_header_1_0, (2, 0): np.lib.format.read_array_header_2_0}


def rows_in_parquet(file: BinaryIO, like: str, budget: Budget) -> tuple[list[str], Iterator[Numbered]]:
    if not find_spec("pyarrow"):
        raise ImportError("a .parquet file needs pyarrow: pip install 'symcount[parquet]'")
    from pyarrow.parquet import ParquetFile

    table = ParquetFile(
        file,
        pre_buffer=False,  # or pyarrow reads ahead to the end of the file
        buffer_size=1 << 16,  # or it reads ahead to the end of a row group
        coerce_int96_timestamp_unit="us",  # or Spark's times wrap round after the year 2262
    )

    def parts() -> Iterator[list[Any]]:
        for number in range(table.num_row_groups):
            group = table.metadata.row_group(number)
            read = partial(table.iter_batches, row_groups=[number], use_threads=False)
            step = _rows_at_once(group.total_byte_size // max(group.num_rows, 1), budget)
            # A text that repeats is stored once, so a row may be far longer than its share of the group.
            first_row_size = sum(part.nbytes for part in islice(read(1), 1))
            for part in read(min(step, _rows_at_once(first_row_size, budget))):
                yield list(map(_values_of, part.columns))

    return table.schema_arrow.names, _numbered(parts(), budget)


def _values_of(column: Any) -> list[Any]:
    """A column as Python values. Arrow turns times into text first, since Python's times have no nanoseconds
    and no year past 9999."""
    import pyarrow as pa
    import pyarrow.compute as pc

    def in_utc(time: Any) -> Any:
        """A zone's name would need a database, which the machine may lack."""
        return pa.timestamp(time.unit, "+00:00") if getattr(time, "tz", None) else time

    kind = column.type
    if (as_text := _with_times_as(kind, lambda _: pa.string())) != kind:
        column = column.cast(_with_times_as(kind, in_utc)).cast(as_text)
    if pa.types.is_duration(kind):
        column = pc.binary_join_element_wise(column, kind.unit, " ")
    elif pa.types.is_temporal(kind):
        column = pc.replace_substring_regex(column, r"\.0+(\D|$)", r"\1")
    values: list[Any] = column.to_pylist()
    return values


def _with_times_as(kind: Any, replaced: Any) -> Any:
    """An Arrow type, with each time or date in it `replaced`. One that has none stays as it is."""
    import pyarrow as pa

    if pa.types.is_temporal(kind):
        return replaced(kind)
    if isinstance(kind, pa.BaseExtensionType):
        storage = _with_times_as(kind.storage_type, replaced)
        return kind if storage == kind.storage_type else storage
    fields = [kind.field(at) for at in range(kind.num_fields)]
    changed = [field.with_type(_with_times_as(field.type, replaced)) for field in fields]
    if changed == fields:
        return kind
    if pa.types.is_map(kind):
        return pa.map_(*changed[0].type)
    return pa.struct(changed) if pa.types.is_struct(kind) else pa.large_list(changed[0])


def rows_in_npz(file: BinaryIO, like: str, budget: Budget) -> tuple[list[str], Iterator[Numbered]]:
    """Each array is a column. In a file that symcount wrote, codes become words, as in the text formats."""
    archive = ZipFile(file)
    arrays = {name.removesuffix(".npy"): _Stored(archive, name, budget) for name in archive.namelist()}
    lengths = {array.shape[:1] for array in arrays.values()}
    if len(lengths) != 1 or () in lengths:
        raise ValueError("its arrays must all have one row for each position")
    row_size = sum(array.row_size for array in arrays.values())
    if not row_size:
        raise ValueError("its arrays are empty")
    step = _rows_at_once(row_size, budget)
    ours = _our_arrays(arrays, like, step)

    def columns(*parts: Array) -> list[Any]:
        named = dict(zip(arrays, parts, strict=True))
        spellings = {}
        if ours:
            words = spelled({name: named[name] for name in ("final", *ours)}, like, AS_TEXT)
            spellings = dict(zip(ours, words.values(), strict=True))
        return [spellings[name] if name in ours else _listed(part) for name, part in named.items()]

    # Our "boards" becomes "board". An array that already has that name makes way, as "input_board".
    renamed = {name: TEXT_NAMES[name] for name in ours if name in TEXT_NAMES}
    renamed |= {name: f"input_{name}" for name in renamed.values()}
    names = [renamed.get(name, name) for name in arrays]
    return names, _numbered(map(columns, *(array.parts(step) for array in arrays.values())), budget)


class _Stored:
    """An array in an NPZ file. NumPy itself reads one only whole."""

    def __init__(self, archive: ZipFile, name: str, budget: Budget) -> None:
        self._archive = archive
        self._name = name
        self._whole: Array | None = None  # only for an array that cannot be read in parts
        with archive.open(name) as member:
            header = _header_of(member)
        if header is None:
            budget.hold(
                archive.getinfo(name).file_size,
                f"the array {name!r:.80} is not stored row by row, and is too large to read whole",
                "save numpy.ascontiguousarray of it",
            )
            with archive.open(name) as member:
                self._whole = np.lib.format.read_array(member)
            header = self._whole.shape, self._whole.dtype
        self.shape, self.dtype = header
        self.row_size = prod(self.shape[1:]) * self.dtype.itemsize

    def parts(self, step: int) -> Iterator[Array]:
        starts = range(0, self.shape[0], step)
        if self._whole is not None:
            yield from (self._whole[at : at + step] for at in starts)
            return
        with self._archive.open(self._name) as member:
            _header_of(member)
            for at in starts:
                rows = min(step, self.shape[0] - at)
                if len(data := member.read(rows * self.row_size)) < rows * self.row_size:
                    raise ValueError(f"the array {self._name!r:.80} is cut short")
                yield np.ndarray((rows, *self.shape[1:]), self.dtype, data)


def _header_of(member: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]] | None:
    """Reads past an array's header, and gives its shape and type. None if it cannot be read row by row."""
    if not (read := _NPY_HEADERS.get(np.lib.format.read_magic(member))):
        return None
    shape, is_by_columns, dtype = read(member)
    if dtype.hasobject:
        raise ValueError(
            "it has an array of Python objects, which is not safe to load; save text with dtype=str"
        )
    return None if is_by_columns else (shape, dtype)


def _our_arrays(arrays: dict[str, _Stored], like: str, step: int) -> list[str]:
    """Those that hold symcount's own codes, if it wrote the file."""
    boards = arrays.get("boards")
    if not (boards and "final" in arrays and boards.dtype == np.int8):
        return []
    if not all(np.isin(part, (-1, 0, 1)).all() for part in boards.parts(step)):
        return []
    if boards.row_size != len(like.replace("/", "")):
        raise ValueError(f"its boards have the shape {boards.shape[1:]}; check the game")
    return [name for name in _OUR_ARRAYS if name in arrays and _is_our_type(name, arrays[name].dtype)]


def _is_our_type(name: str, dtype: np.dtype[Any]) -> bool:
    our_types = (np.int16,) if name == "move_plies" else (np.int8, np.bool_)
    return dtype in our_types


def _listed(part: Array) -> Any:
    """As a Python value, a time in nanoseconds or past the year 9999 would be a bare number."""
    return (part.astype(str) if part.dtype.kind in "mM" else part).tolist()


def _rows_at_once(row_size: int, budget: Budget) -> int:
    budget.check(row_size)
    return min(_BYTES_AT_ONCE // max(row_size, 1) + 1, _ROWS_AT_ONCE)


def _numbered(parts: Iterable[list[Any]], budget: Budget) -> Iterator[Numbered]:
    """From parts, each a list of columns, to numbered rows of text."""
    rows = (row for columns in parts for row in zip(*(map(as_field, each) for each in columns), strict=True))
    for number, row in enumerate(rows):
        budget.spend(len("".join(row)))
        yield number, list(row)
