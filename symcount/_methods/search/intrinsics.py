"""Instructions that Numba has no name for. Numba has no atomic access to an array, so the memory that threads
share is reached by its address, in words of 8 bytes."""

from typing import Any

from symcount._runtime.kernels import intrinsic, ir, subroutine, types

_WORD = types.int64
_GOLDEN_RATIO_MULTIPLIER = 0x9E3779B97F4A7C15  # 2^64 divided by the golden ratio. It is odd


def _word_at(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, ir.IntType(64).as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, address: Any) -> Any:
    """An atomic load. This thread then also sees all that the word's writer wrote before it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(_word_at(builder, arguments[0]), "acquire", 8)

    return _WORD(_WORD), emit


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, address: Any, word: Any) -> Any:
    """An atomic store. Whoever sees the word also sees all that this thread wrote before it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store_atomic(arguments[1], _word_at(builder, arguments[0]), "release", 8)
        return context.get_dummy_value()

    return types.none(_WORD, _WORD), emit


@intrinsic  # type: ignore[untyped-decorator]
def exchange(_: Any, address: Any, word: Any) -> Any:
    """Stores the word and returns the old one, in one atomic step."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.atomic_rmw("xchg", _word_at(builder, arguments[0]), arguments[1], "acq_rel")

    return _WORD(_WORD, _WORD), emit


@intrinsic  # type: ignore[untyped-decorator]
def fetch_and_add(_: Any, address: Any, amount: Any) -> Any:
    """Adds to the word and returns the old one, in one atomic step."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.atomic_rmw("add", _word_at(builder, arguments[0]), arguments[1], "monotonic")

    return _WORD(_WORD, _WORD), emit


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = ir.IntType(8).as_pointer()
        hints = [ir.IntType(32)(hint) for hint in (0, 3, 1)]  # to read, into every cache, as data
        kind = ir.FunctionType(ir.VoidType(), [pointer, *(hint.type for hint in hints)])
        fetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(fetch, [builder.inttoptr(arguments[0], pointer), *hints])
        return context.get_dummy_value()

    return types.none(_WORD), emit


@intrinsic  # type: ignore[untyped-decorator]
def unsigned_shift(_: Any, word: Any, places: Any) -> Any:
    """`word >> places`, but it brings in zeros whatever the sign."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.lshr(*arguments)

    return _WORD(_WORD, _WORD), emit


@intrinsic  # type: ignore[untyped-decorator]
def scramble(_: Any, word: Any) -> Any:
    """Fibonacci hashing. No two words give the same result, and its top bits depend on the whole word."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.mul(arguments[0], arguments[0].type(_GOLDEN_RATIO_MULTIPLIER))

    return _WORD(_WORD), emit


@subroutine
def add_to_hash(hashed: int, word: int) -> int:
    hashed = scramble(hashed ^ word)
    return scramble(hashed ^ unsigned_shift(hashed, 32))
