"""Small steps that the files here share when they write LLVM's instructions."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock

WORD = ir.IntType(64)

_USUAL_UNROLLING, _EAGER_UNROLLING = 300, 6000  # the instructions that an unrolled loop may have


def require(context: Any, builder: Any, condition: Any, error: type[Exception], *arguments: object) -> None:
    with cgutils.if_unlikely(builder, builder.not_(condition)):
        context.call_conv.return_user_exc(builder, error, arguments)


def constant_words(builder: Any, words: Sequence[int]) -> Any:
    """A pointer to these words in read-only memory, where LLVM can see them."""
    name = f"words_{hashlib.sha256(repr(words).encode()).hexdigest()}"
    array = builder.module.globals.get(name)
    if array is None:
        array = cgutils.global_constant(
            builder, name, ir.Constant(ir.ArrayType(WORD, len(words)), list(words))
        )
    return builder.bitcast(array, WORD.as_pointer())


@contextmanager
def unrolling_eagerly() -> Iterator[None]:
    """Once a loop over a list of lines is unrolled, its cells are constants, and one mask tests a line.

    The setting belongs to the whole process, so nothing else may compile meanwhile.
    """
    with global_compiler_lock:
        binding.set_option("symcount", f"-unroll-threshold-aggressive={_EAGER_UNROLLING}")
        try:
            yield
        finally:
            binding.set_option("symcount", f"-unroll-threshold-aggressive={_USUAL_UNROLLING}")
