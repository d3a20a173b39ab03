"""Small steps that the files here share when they write LLVM's instructions."""

import hashlib
from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils

WORD = ir.IntType(64)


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
