"""Between boards as text and entries of the table: it looks boards up, and lists a layer's positions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from symcount._arithmetic.wide_integers import number_of
from symcount._contract.rows import Listed
from symcount._errors import TooLargeError
from symcount._methods.layers.blocks import VECTOR_ORDER
from symcount._methods.layers.forecast import shortage
from symcount._methods.layers.kernels import RUNNING, UNREACHED
from symcount._methods.layers.passes import LayerArrays, Passes
from symcount._methods.layers.ranks import patterns_at, rank_of
from symcount._methods.layers.shards import Geometry
from symcount._rules.start import Start
from symcount._rules.text import EMPTY
from symcount._runtime.checkpoint import SavedArray
from symcount._runtime.tasks import Array, StoredArray, load
from symcount._views.wording import argument

_TEXTS_AT_ONCE = 1 << 14
_OPEN_BLOCKS = 32  # each can hold two files open


class Finder:
    """Looks boards up in `layers`, if their `statuses` say that play reaches them."""

    def __init__(
        self, passes: Passes, statuses: Sequence[LayerArrays], layers: Sequence[LayerArrays]
    ) -> None:
        self._start = passes.start
        self._geometry = passes.geometry
        self._statuses = statuses
        self._layers = layers

    def __getstate__(self) -> dict[str, object]:
        """A pickle has every array, wherever it is kept. A mapped array would hold its file open, so it is
        copied."""

        def copied(stored: StoredArray) -> Array:
            return stored if isinstance(stored, np.ndarray) else np.array(_load_unchanged(stored))

        def loaded(layers: Sequence[LayerArrays]) -> list[LayerArrays]:
            return [layer._replace(arrays=list(map(copied, layer.arrays))) for layer in layers]

        own = {name: value for name, value in vars(self).items() if name != "_block"}
        return own | {"_statuses": loaded(self._statuses), "_layers": loaded(self._layers)}

    @cached_property
    def _block(self) -> Callable[[int, int], list[Array]]:
        """From a depth and a block's number to its statuses and its entries."""
        both = self._statuses, self._layers
        return lru_cache(maxsize=_OPEN_BLOCKS)(
            lambda depth, index: [load(each[depth].arrays[index]) for each in both]
        )

    def entry(self, marks: str) -> Array | None:
        """None for a board that play cannot reach."""
        start, geometry = self._start, self._geometry
        played = [bit for bit, cell in enumerate(start.empty) if marks[cell] != EMPTY]
        if len(played) >= len(self._layers):
            return None
        layer = self._layers[len(played)].layer

        # The shard is that of the least image of the played cells.
        moved = geometry.group[:, played]
        keys = geometry.cell_bits[moved].sum(axis=1)
        symmetry = keys.argmin()
        shard = int(layer.keys.searchsorted(keys[symmetry]))
        if shard == len(layer.keys) or layer.keys[shard] != keys[symmetry]:
            return None

        # The pattern has the marks in the order of their cells' images.
        images = moved[symmetry].tolist()
        in_order = sorted(images)
        ones = [
            in_order.index(image)
            for bit, image in zip(played, images, strict=True)
            if marks[start.empty[bit]] == start.sides[0]
        ]
        if (rank := rank_of(geometry, len(played), ones)) is None:
            return None

        index, row = divmod(shard, layer.shards_per_block)
        for each in self._statuses, self._layers:
            _check_unchanged(each[layer.depth].arrays[index])
        status, entries = self._block(layer.depth, index)
        return None if status[row, rank] == UNREACHED else entries[..., row, rank]


class Vectors(Finder):
    """An outcome table. Its layers hold outcome vectors, and the figures of its statuses count classes."""

    def __init__(
        self, passes: Passes, statuses: Sequence[LayerArrays], layers: Sequence[LayerArrays], memory: int
    ) -> None:
        super().__init__(passes, statuses, layers)
        self._memory = memory

    @property
    def size(self) -> int:
        return sum(sum(status.figures) for status in self._statuses)

    def boards(self) -> Iterator[str]:
        tables = (table for layer in (*self._statuses, *self._layers) for table in layer.arrays)
        room = self._memory - sum(table.nbytes for table in tables if isinstance(table, np.ndarray))
        for status in self._statuses:
            entries = status.layer.entries
            needed = entries * listing_bytes(self._start, classes=True)
            if cause := shortage(needed, max(room, 0), entries, "the sorted text of one ply"):
                raise TooLargeError(
                    cause, f"Look boards up one by one, or give a higher {argument('memory_limit')}"
                )
            for run in listed(self._start, self._geometry, status, classes=True):
                yield from run.boards()

    def games_from(self, marks: str) -> list[list[int]] | None:
        if (entry := self.entry(marks)) is None:
            return None
        vector = list(map(number_of, entry.T.tolist()))
        endings = self._start.rules.endings
        return [
            [vector[at + VECTOR_ORDER.index(ending)] for ending in endings]
            for at in range(0, len(vector), len(endings))
        ]


def listing_bytes(start: Start, classes: bool) -> int:
    """What `listed` needs, for each entry of a layer."""
    return 3 * (len(start.empty) + 1) * (2 if classes else start.group_order)


def listed(start: Start, geometry: Geometry, status: LayerArrays, classes: bool) -> Iterator[Listed]:
    """One layer's positions, or the least of each class, in order of text."""
    group = geometry.group
    width = len(start.empty) + 1
    # A record is the marks on the start's empty cells, then the status. Records sort as text does.
    records = _records(start, geometry, status)
    shuffles = np.column_stack([group, np.full(len(group), width - 1)])

    def texts(rows: Array, shuffle: Array) -> Array:
        return np.ascontiguousarray(rows[:, shuffle]).view(f"S{width}").ravel()

    if classes:
        found = texts(records, shuffles[0])
        for shuffle in shuffles[1:]:
            other = texts(records, shuffle)
            found = np.where(other < found, other, found)
    else:
        found = np.concatenate([texts(records, shuffle) for shuffle in shuffles])
    found.sort()
    found = found[np.append(True, found[1:] != found[:-1])]

    for first in range(0, len(found), _TEXTS_AT_ONCE):
        some = found[first : first + _TEXTS_AT_ONCE]
        rows = some.view(np.uint8).reshape(-1, width)
        multiplicities = np.ones(len(some), int)
        if classes:
            fixers = np.zeros(len(some), int)
            for shuffle in shuffles:
                fixers += texts(rows, shuffle) == some
            multiplicities = len(group) // fixers
        boards = np.tile(np.frombuffer(start.marks.encode(), np.uint8), (len(some), 1))
        boards[:, start.empty] = rows[:, :-1]
        endings = rows[:, -1] - RUNNING
        yield Listed(status.layer.depth, boards.tobytes().decode(), endings.data, multiplicities.data)


def _records(start: Start, geometry: Geometry, status: LayerArrays) -> Array:
    """One for each entry that play reaches."""
    patterns = patterns_at(geometry, status.layer.depth)
    marks = np.array(list(map(ord, reversed(start.sides))), np.uint8)
    parts = []
    for keys, table in zip(status.layer.blocks, status.arrays, strict=True):
        entries = _load_unchanged(table)
        row, rank = np.nonzero(entries != UNREACHED)
        key, pattern = keys[row], patterns[rank]
        records = np.empty((len(row), len(start.empty) + 1), np.uint8)
        records[:, -1] = entries[row, rank]
        for bit in range(len(start.empty)):
            played = ((key >> bit) & 1).astype(np.uint32)
            records[:, bit] = np.where(played, marks[pattern & 1], ord(EMPTY))
            pattern >>= played
        parts.append(records)
    return np.concatenate(parts)


def _load_unchanged(stored: StoredArray) -> Array:
    _check_unchanged(stored)
    return load(stored)


def _check_unchanged(stored: StoredArray) -> None:
    if isinstance(stored, SavedArray):
        stored.check_unchanged()
