"""Compiles functions with Numba. Only the methods that need kernels import this module.

Two threads that import Numba by different modules deadlock, so all other code imports this module first.
"""

import hashlib
import os
import pickle
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.event import Listener, register
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.core.typeconv import Conversion
from numba.extending import intrinsic

from symcount._errors import UnsupportedError
from symcount._runtime.resources import compiling
from symcount._runtime.startup import CACHE_PREFIX, CACHE_SUFFIX, cache_name, source_was_edited
from symcount._views.whole_file import whole_file

__all__ = [
    "Conversion",
    "borrowing",
    "cgutils",
    "count_ones",
    "extending",
    "highest_bit",
    "inlined",
    "intrinsic",
    "ir",
    "kernel",
    "lowest_bit",
    "prefetch",
    "subroutine",
    "types",
]

Function = TypeVar("Function", bound=Callable[..., Any])

_SEAL_BYTES = 32

if numba.config.DISABLE_JIT:
    raise UnsupportedError("this job needs compiled kernels, and NUMBA_DISABLE_JIT is set; unset it")


def kernel(function: Function, **options: bool) -> Function:
    """Runs without the GIL, and is cached on disk wherever Numba finds a folder that it can write."""
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    with suppress(RuntimeError):  # no such folder
        if _is_as_on_disk(function.__module__):
            compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def borrowing(function: Function) -> Function:
    """A kernel that makes no arrays, and so need not count references to those that it passes on."""
    return kernel(function, _nrt=False)


def subroutine(function: Function) -> Function:
    """Like `borrowing`, but only kernels can call it. It is compiled once, and cached as a part of them."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def inlined(function: Function) -> Function:
    """A helper for an inner loop, where a call would count references to every array passed."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


@intrinsic  # type: ignore[untyped-decorator]
def count_ones(_: Any, word: Any) -> Any:
    """`int.bit_count` of a 64-bit word, which Numba lacks."""
    return types.int64(types.int64), lambda _, builder, __, given: builder.ctpop(given[0])


@intrinsic  # type: ignore[untyped-decorator]
def lowest_bit(_: Any, word: Any) -> Any:
    """The index of the lowest 1 in a 64-bit word, or 64 if it has none."""
    return types.int64(types.int64), lambda _, builder, __, given: builder.cttz(given[0], cgutils.false_bit)


@intrinsic  # type: ignore[untyped-decorator]
def highest_bit(_: Any, word: Any) -> Any:
    """The index of the highest 1 in a 64-bit word, or -1 if it has none."""

    def emit(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        return builder.sub(given[0].type(63), builder.ctlz(given[0], cgutils.false_bit))

    return types.int64(types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Asks for the element's cache line. The index may be out of range."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        hints = [ir.IntType(32)(hint) for hint in (1, 3, 1)]  # to write, into every cache, as data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(hint.type for hint in hints)])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), [address, *hints]
        )

    return types.void(array, index), emit


class _KernelCache(FunctionCache):  # type: ignore[misc]
    """Replaces Numba's cache, which can load stale code.

    Numba misses an edit to a function that a kernel calls, and when two processes write at once its index can
    point at the wrong file. Here the folder is named by a digest of all the source, and the file by Numba's
    key for the argument types, so there is no index.

    A cache only saves time: a failed load is a miss, and a failed save is no error.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # to load all that a compiler needs, as Numba does, takes 0.3 s more
        with suppress(Exception):
            key = self._index_key(signature, context.codegen())
            content = self._path(key).read_bytes()
            if content[:_SEAL_BYTES] == self._seal(data := content[_SEAL_BYTES:]):
                saved_key, code = pickle.loads(data)
                return self._impl.rebuild(context, code) if saved_key == key else None
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            if self._impl.check_cachable(compiled):
                key = self._index_key(signature, compiled.codegen)
                path = self._path(key)
                data = dumps((key, self._impl.reduce(compiled)))
                _remove_others(path.parent)
                path.parent.mkdir(parents=True, exist_ok=True)
                with whole_file(path) as file:
                    file.write(self._seal(data) + data)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Numba's own key would let a run under NUMBA_BOUNDSCHECK load code that has no checks."""
        return super()._index_key(signature, codegen), bool(numba.config.BOUNDSCHECK)

    def _path(self, key: Any) -> Path:
        variant = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
        return Path(self.cache_path, cache_name(), f"{self._impl.filename_base}.{variant}{CACHE_SUFFIX}")

    def _seal(self, data: bytes) -> bytes:
        """A checksum of the data and of Numba's version. A file that fails it is written anew."""
        made_by = numba.__version__, self._impl.locator.get_source_stamp()
        return hashlib.sha256(repr(made_by).encode() + data).digest()


def _remove_others(folder: Path) -> None:
    """Deletes the machine code of other versions of the source, in this cache or in Numba's."""
    for other in folder.parent.glob(f"{CACHE_PREFIX}*"):
        if other != folder:
            shutil.rmtree(other, ignore_errors=True)
    for file in folder.parent.glob("*.nb[ic]"):
        with suppress(OSError):
            file.unlink()


@cache
def _is_as_on_disk(module: str) -> bool:
    """Whether the running source is still that on disk.

    A process that outlives an upgrade may hold a mix of old and new source, which no digest describes.
    `module` is only the key of the cache, so that the files are looked at again for each module of kernels.
    """
    return not source_was_edited()


class _CompileWatcher(Listener):  # type: ignore[misc]
    def on_start(self, event: Any) -> None:
        compiling.append(event.data["dispatcher"].py_func.__name__)

    def on_end(self, event: Any) -> None:
        compiling.pop()


register("numba:compile", _CompileWatcher())

# A thread may still be compiling after a time limit or Ctrl-C. A child would inherit its lock, and not the
# thread that is to release it, so a fork waits for that kernel.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=global_compiler_lock.release,
    )
