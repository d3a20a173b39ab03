"""What the kernels share: instructions that Numba has no name for, and the facts in their tables.

Memory that threads share is reached by its address.
"""

from typing import Any, TypeAlias

import numpy as np

from symcount._runtime.kernels import intrinsic, ir, subroutine, types

_WORD = types.int64
_ODD = 0x9E3779B97F4A7C15  # 2^64 over the golden ratio


def _word_at(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, ir.IntType(64).as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, address: Any) -> Any:
    """A whole word, whatever another thread is writing. All that its writer wrote before it is seen too."""
    return _WORD(_WORD), lambda _, builder, __, given: builder.load_atomic(
        _word_at(builder, given[0]), "acquire", 8
    )


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, address: Any, word: Any) -> Any:
    """Whoever sees the word also sees what this thread wrote before it."""

    def emit(context: Any, builder: Any, _: Any, given: Any) -> Any:
        builder.store_atomic(given[1], _word_at(builder, given[0]), "release", 8)
        return context.get_dummy_value()

    return types.none(_WORD, _WORD), emit


@intrinsic  # type: ignore[untyped-decorator]
def exchange(_: Any, address: Any, word: Any) -> Any:
    """Stores the word and gives the old one, in one step."""
    return _WORD(_WORD, _WORD), lambda _, builder, __, given: builder.atomic_rmw(
        "xchg", _word_at(builder, given[0]), given[1], "acq_rel"
    )


@intrinsic  # type: ignore[untyped-decorator]
def add(_: Any, address: Any, amount: Any) -> Any:
    """Adds to the word and gives the old one, in one step."""
    return _WORD(_WORD, _WORD), lambda _, builder, __, given: builder.atomic_rmw(
        "add", _word_at(builder, given[0]), given[1], "monotonic"
    )


@intrinsic  # type: ignore[untyped-decorator]
def lowest(_: Any, word: Any) -> Any:
    """The place of the lowest 1."""
    return _WORD(_WORD), lambda _, builder, __, given: builder.cttz(given[0], ir.IntType(1)(0))


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, given: Any) -> Any:
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        fetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(fetch, [builder.inttoptr(given[0], pointer), flag(0), flag(3), flag(1)])
        return context.get_dummy_value()

    return types.none(_WORD), emit


@intrinsic  # type: ignore[untyped-decorator]
def shift_down(_: Any, word: Any, places: Any) -> Any:
    """`>>` that brings in zeros."""
    return _WORD(_WORD, _WORD), lambda _, builder, __, given: builder.lshr(*given)


@intrinsic  # type: ignore[untyped-decorator]
def stirred(_: Any, word: Any) -> Any:
    """Times an odd number, modulo 2^64. No two words give the same, and the top bits depend on all."""
    return _WORD(_WORD), lambda _, builder, __, given: builder.mul(given[0], given[0].type(_ODD))


@subroutine
def mixed(hashed: int, word: int) -> int:
    """A hash of some words, with one more."""
    hashed = stirred(hashed ^ word)
    return stirred(hashed ^ shift_down(hashed, 32))


# What a kernel answers, what its table stores of that, and how the two are steered.
#
# A kernel is asked whether the player who is next can reach a `target` score (see `Start.score`). A *fact* is
# its answer, with the work that it took:
#
#     target | answer: 1 bit | work: 4 bits, the logarithm of the nodes to base 4, from 1

NO, YES, OPEN, BUSY = 0, 1, -1, 2  # BUSY: another thread is searching this board
FULL = 255  # effort, at which no move is left untried
WORK = 15
# Where an entry has several words, a thread holds a bucket by leaving this in its first word. Another that
# comes by meanwhile does without. It is no fact, since it has no work.
HELD = 16
BUSY_BITS = 12
ZERO: Any = np.int64(0)  # as an argument: for a plain 0, Numba would compile a recursion again

CONTROL = [
    ("table", np.int64),  # the address of its buckets
    ("shift", np.int64),  # from a hash to its bucket
    ("busy", np.int64),  # the address of the hashes that threads are working on; 0 for a lone thread
    ("stop", np.int64),  # the address of a word that ends the search when it is set
    ("nodes", np.int64),
    ("budget", np.int64),  # in nodes
]
Record: TypeAlias = Any  # NumPy's. Numba passes one by its address, and reads its fields as attributes


@subroutine
def fact(target: int, answer: int, nodes: int) -> int:
    work = 1
    while nodes > 1 and work < WORK:
        nodes >>= 2
        work += 1
    return target << 5 | answer << 4 | work


@subroutine
def implied(known: int, target: int) -> int:
    if known & 16:
        return YES if known >> 5 >= target else OPEN
    return NO if known & WORK and known >> 5 <= target else OPEN


@subroutine
def must_stop(control: Record) -> bool:
    control.nodes += 1
    return control.nodes > control.budget or load(control.stop) != 0


@subroutine
def busy_sign(control: Record, hashed: int) -> int:
    """Where a thread says that it is on this board. A wrong sign changes only the order of work."""
    return control.busy + 8 * shift_down(hashed, 64 - BUSY_BITS)
