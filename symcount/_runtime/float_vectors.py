"""Vectors of 32 floats, for the kernels of a neural network. `vectors.py` explains how intrinsics work.

They take `+` and `*`, with a vector or a number on the right. A *row* is a contiguous array of 32 `float32`.
"""

import operator
from collections.abc import Callable
from typing import Any

from symcount._runtime.kernels import cgutils, extending, intrinsic, ir, types
from symcount._runtime.vectors import in_every_lane

WIDTH = 32

_IN_LLVM = ir.VectorType(ir.FloatType(), WIDTH)
_ANY_ORDER = "contract", "reassoc"  # lets LLVM fuse a product with a sum, and add the lanes up in pairs


class _Floats(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Floats")


_FLOATS = _Floats()


@extending.register_model(_Floats)
class _Model(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, floats: _Floats) -> None:
        super().__init__(manager, floats, _IN_LLVM)


def _define_operator(function: Callable[..., Any], instruction: str) -> None:
    def result(one: Any, other: Any) -> Any:
        return one if one == _FLOATS and isinstance(other, _Floats | types.Number) else None

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        one, other = given
        if (kind := signature.args[1]) != _FLOATS:
            other = in_every_lane(builder, context.cast(builder, other, kind, types.float32), WIDTH)
        return getattr(builder, instruction)(one, other, flags=_ANY_ORDER)

    extending.type_callable(function)(lambda _: result)
    for right in _Floats, types.Number:
        extending.lower_builtin(function, _Floats, right)(emit)


_define_operator(operator.add, "fadd")
_define_operator(operator.iadd, "fadd")
_define_operator(operator.mul, "fmul")


def _address(context: Any, builder: Any, signature: Any, given: Any) -> Any:
    row = context.make_array(signature.args[0])(context, builder, given[0])
    return builder.bitcast(row.data, _IN_LLVM.as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def zeros(_: Any) -> Any:
    return _FLOATS(), lambda *_: _IN_LLVM(None)


@intrinsic  # type: ignore[untyped-decorator]
def read(_: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.load(_address(context, builder, signature, given), align=1)

    return _FLOATS(row), emit


@intrinsic  # type: ignore[untyped-decorator]
def write(_: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        builder.store(given[1], _address(context, builder, signature, given), align=1)

    return types.void(row, vector), emit


@intrinsic  # type: ignore[untyped-decorator]
def where_positive(_: Any, test: Any, vector: Any) -> Any:
    """The vector in the lanes where `test` is above 0, and 0 in the others."""

    def emit(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", given[0], _IN_LLVM(None)), given[1], _IN_LLVM(None))

    return _FLOATS(test, vector), emit


@intrinsic  # type: ignore[untyped-decorator]
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def emit(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        kind = ir.FunctionType(_IN_LLVM.element, [_IN_LLVM.element, _IN_LLVM])
        add_up = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{WIDTH}f32")
        return builder.call(add_up, [_IN_LLVM.element(0), given[0]], fastmath=_ANY_ORDER)

    return types.float32(vector), emit
