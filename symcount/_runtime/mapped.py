"""Arrays in files, which take memory only while they are read: saved ones, and those that had no room."""

import os
import tempfile
import weakref
from pathlib import Path

import numpy as np

from symcount._errors import CheckpointError, TooLargeError
from symcount._runtime.tasks import Array
from symcount._views.whole_file import temporary_file


class MappedArray:
    def __init__(self, path: Path, offset: int, dtype: str, shape: tuple[int, ...]) -> None:
        self.path = path
        self._offset = offset
        self._dtype = dtype
        self._shape = shape

    def result(self) -> Array:
        """The array. A Dask future gives its own by a method of the same name."""
        if 0 in self._shape:
            return np.empty(self._shape, self._dtype)
        try:
            # Copy-on-write, because Numba would compile every kernel again for read-only arrays.
            mapped = np.memmap(self.path, self._dtype, "c", self._offset, self._shape)
        except (FileNotFoundError, ValueError) as error:
            raise self._spoilt() from error
        # Windows cannot delete a file that is mapped, so this object must outlive the mapping. The finalizer
        # does nothing, but it holds a reference to this object for as long as the mapping lasts.
        weakref.finalize(mapped.base, id, self)
        return np.asarray(mapped)

    def _spoilt(self) -> CheckpointError:
        return CheckpointError(f"{self.path} was removed or changed while it was in use; count again")


class SpilledArray(MappedArray):
    """Its file lasts as long as this object, or any array that is mapped from it."""

    def __init__(self, array: Array) -> None:
        try:
            path = Path(tempfile.gettempdir(), f"symcount-{os.urandom(8).hex()}")
            file, discard = temporary_file(path, mode=0o600)
            weakref.finalize(self, discard)
            with file:
                file.write(array.data)
        except OSError as error:
            raise TooLargeError(
                f"the table does not fit in memory, nor in {tempfile.gettempdir()} ({error.strerror})",
                "Set TMPDIR to a folder with more room",
            ) from error
        super().__init__(path, 0, array.dtype.str, array.shape)
