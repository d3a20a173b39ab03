"""Vectors of integers for kernels whose rows are too short for LLVM's loop vectorizer.

LLVM fits them to whatever registers the processor has. They take the operators below, with a vector of
the same kind or an int on the right. Sums and products wrap. `at` counts elements of a contiguous array.

The functions marked `intrinsic` are called in kernels without their first parameter. Numba runs each with the
types of its arguments, and it returns a signature and `emit`, which writes the LLVM instructions.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from symcount._runtime.kernels import cgutils, extending, intrinsic, ir, types
from symcount._runtime.tasks import Array

LANES = 8

_INSTRUCTIONS = {
    operator.and_: "and_",
    operator.or_: "or_",
    operator.xor: "xor",
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.lshift: "shl",
    operator.rshift: "ashr",
}


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int, lanes: int = LANES) -> None:
        self.bits = bits
        self.lanes = lanes
        self.in_llvm = ir.VectorType(ir.IntType(bits), lanes)
        super().__init__(f"Vector({bits}, {lanes})")

    def __reduce__(self) -> tuple[Any, ...]:
        return _Vector, (self.bits, self.lanes)


@extending.register_model(_Vector)
class _Model(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.in_llvm)


def in_every_lane(builder: Any, number: Any, lanes: int) -> Any:
    single = builder.bitcast(number, ir.VectorType(number.type, 1))
    return builder.shuffle_vector(single, single, ir.VectorType(ir.IntType(32), lanes)(None))


def _bit_for_each_lane(builder: Any, flags: Any) -> Any:
    """Packs the result of comparing two vectors into one word."""
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), ir.IntType(64))


def _define_operator(function: Callable[..., Any], instruction: str) -> None:
    def result(one: Any, other: Any) -> Any:
        return (
            one if isinstance(one, _Vector) and (one == other or isinstance(other, types.Integer)) else None
        )

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        vector, kind = signature.args
        one, other = given
        if kind != vector:  # an int on the right is copied into every lane
            lane = context.cast(builder, other, kind, types.Integer.from_bitwidth(vector.bits))
            if instruction == "ashr":  # as in Python, a shift past the end leaves the sign
                last = lane.type(vector.bits - 1)
                lane = builder.select(builder.icmp_unsigned("<", lane, last), lane, last)
            other = in_every_lane(builder, lane, vector.lanes)
        return getattr(builder, instruction)(one, other)

    extending.type_callable(function)(lambda _: result)
    for right in _Vector, types.Integer:
        extending.lower_builtin(function, _Vector, right)(emit)


for _operator, _instruction in _INSTRUCTIONS.items():
    _define_operator(_operator, _instruction)


def _address(context: Any, builder: Any, signature: Any, given: Any, vector: _Vector) -> Any:
    array = context.make_array(signature.args[0])(context, builder, given[0])
    if context.enable_boundscheck:  # of the first lane, since the others may hang over a row into its margin
        cgutils.do_boundscheck(context, builder, given[1], array.nitems)
    return builder.bitcast(builder.gep(array.data, [given[1]]), vector.in_llvm.as_pointer())


def loader(lanes: int) -> Callable[[Any, int], Any]:
    """`load(array, at)`, for vectors of so many lanes."""

    def load(_: Any, array: Any, at: Any) -> Any:
        vector = _Vector(array.dtype.bitwidth, lanes)

        def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            return builder.load(_address(context, builder, signature, given, vector), align=1)

        return vector(array, types.int64), emit

    return intrinsic(load)  # type: ignore[no-any-return]


load = loader(LANES)


def _picked(builder: Any, one: Any, other: Any, lanes: range) -> Any:
    return builder.shuffle_vector(one, other, ir.VectorType(ir.IntType(32), len(lanes))(list(lanes)))


@intrinsic  # type: ignore[untyped-decorator]
def joined(_: Any, vectors: Any) -> Any:
    """One vector that holds a tuple of 2, 4 or 8 vectors, end to end."""

    def emit(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        found = [builder.extract_value(given[0], i) for i in range(vectors.count)]
        while len(found) > 1:
            both = range(2 * found[0].type.count)
            found = [_picked(builder, a, b, both) for a, b in zip(found[::2], found[1::2], strict=True)]
        return found[0]

    return _Vector(vectors.dtype.bits, vectors.dtype.lanes * vectors.count)(vectors), emit


@intrinsic  # type: ignore[untyped-decorator]
def parts(_: Any, vector: Any) -> Any:
    """A tuple of the vector's 8 equal parts."""
    size = vector.lanes // 8

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        found = [_picked(builder, given[0], given[0], range(i * size, (i + 1) * size)) for i in range(8)]
        return context.make_tuple(builder, signature.return_type, found)

    return types.UniTuple(_Vector(vector.bits, size), 8)(vector), emit


@intrinsic  # type: ignore[untyped-decorator]
def least_lane(_: Any, vector: Any) -> Any:
    """The least of a vector's signed 64-bit numbers, and the first lane that holds it, with no branch."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        word = ir.IntType(64)
        kind = ir.FunctionType(word, [vector.in_llvm])
        name = f"llvm.vector.reduce.smin.v{vector.lanes}i64"
        least = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), given)
        is_least = builder.icmp_signed("==", given[0], in_every_lane(builder, least, vector.lanes))
        lane = builder.cttz(_bit_for_each_lane(builder, is_least), cgutils.true_bit)
        return context.make_tuple(builder, signature.return_type, [least, lane])

    return (types.UniTuple(types.int64, 2)(vector), emit) if vector.bits == 64 else None


@intrinsic  # type: ignore[untyped-decorator]
def nonzero_lanes(_: Any, vector: Any) -> Any:
    """A word with a bit for each lane that is not 0."""

    def emit(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        flags = builder.icmp_unsigned("!=", given[0], vector.in_llvm(None))
        return _bit_for_each_lane(builder, flags)

    return types.int64(vector), emit


@intrinsic  # type: ignore[untyped-decorator]
def bits_in_any_lane(_: Any, vector: Any) -> Any:
    """The bitwise or of all the lanes, as an unsigned number."""

    def emit(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        kind = ir.FunctionType(vector.in_llvm.element, [vector.in_llvm])
        name = f"llvm.vector.reduce.or.v{vector.lanes}i{vector.bits}"
        bits = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), given)
        return builder.zext(bits, ir.IntType(64))

    return types.int64(vector), emit


@intrinsic  # type: ignore[untyped-decorator]
def bits_of(_: Any, word: Any) -> Any:
    """A byte, 0 or 1, for each of 64 bits."""
    result = _Vector(8, 64)

    def emit(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        return builder.zext(builder.bitcast(given[0], ir.VectorType(ir.IntType(1), 64)), result.in_llvm)

    return result(types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def signs_of(_: Any, vector: Any) -> Any:
    """A bit for each of up to 64 lanes, which is set if the lane is negative."""

    def emit(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        is_negative = builder.icmp_signed("<", given[0], vector.in_llvm(None))
        return _bit_for_each_lane(builder, is_negative)

    return types.int64(vector), emit


@intrinsic  # type: ignore[untyped-decorator]
def is_zero(_: Any, vector: Any) -> Any:
    """Whether every lane is 0."""

    def emit(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        flags = ir.IntType(vector.lanes)
        is_set = builder.icmp_unsigned("!=", given[0], vector.in_llvm(None))
        return builder.icmp_unsigned("==", builder.bitcast(is_set, flags), flags(0))

    return types.boolean(vector), emit


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, array: Any, at: Any, vector: Any) -> Any:
    """Writes the vector to the array, from element `at` on."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        builder.store(given[2], _address(context, builder, signature, given, vector), align=1)

    return (types.void(array, types.int64, vector), emit) if vector.bits == array.dtype.bitwidth else None


@intrinsic  # type: ignore[untyped-decorator]
def fitted(_: Any, vector: Any, array: Any) -> Any:
    """The same numbers, in lanes as wide as the array's elements."""
    result = _Vector(array.dtype.bitwidth, vector.lanes)

    def emit(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        return (builder.sext if result.bits > vector.bits else builder.trunc)(given[0], result.in_llvm)

    return result(vector, array), emit


def aligned(kind: type, *shape: int) -> Array:
    """Zeros that begin on a cache line."""
    size = int(np.prod(shape))
    space: Array = np.zeros(size + 64, kind)
    bytes_to_a_line = -space.ctypes.data % 64
    first = bytes_to_a_line // space.itemsize
    return space[first : first + size].reshape(shape)
