"""Words of 128 bits for Numba, so that the kernels for one word serve wider boards as they stand.

NumPy has no such integer. In a record, a field of `WIDE_FIELD` holds the low half and the high half, and a
kernel that is given the record sees them as one word through `widened`.
"""

import operator
from typing import Any

import numpy as np

from symcount._runtime.kernels import Conversion, extending, intrinsic, ir, types

WIDE_FIELD = np.dtype(("<u8", 2))

_BITS = ir.IntType(128)
_ARITHMETIC = {
    "and_": "and_", "or_": "or_", "xor": "xor", "add": "add", "sub": "sub", "mul": "mul",
    "lshift": "shl", "rshift": "ashr",
}  # fmt: skip
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<"}


class _Wide(types.Type):  # type: ignore[misc]
    bitwidth = 128

    def can_convert_from(self, _: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Integer) else None

    def unify(self, _: Any, other: Any) -> Any:
        return self if isinstance(other, types.Integer) else None


_WIDE = _Wide("int128")
extending.register_model(_Wide)(lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _BITS))
extending.lower_cast(types.Integer, _Wide)(lambda _, builder, __, ___, word: builder.sext(word, _BITS))


def _define(function: Any, emit: Any, result: Any, arguments: int) -> None:
    """Where one argument is wide, the others are widened."""

    def signature(*given: Any) -> Any:
        return result(*[_WIDE] * arguments) if _WIDE in given else None

    typer = (lambda a, b: signature(a, b)) if arguments == 2 else (lambda a: signature(a))
    extending.type_callable(function)(lambda _: typer)
    extending.lower_builtin(function, *[_Wide] * arguments)(
        lambda _, builder, __, given: emit(builder, *given)
    )


for _name, _code in _ARITHMETIC.items():
    for _function in getattr(operator, _name), getattr(operator, f"i{_name.rstrip('_')}"):
        _define(_function, getattr(ir.IRBuilder, _code), _WIDE, 2)
for _name, _code in _COMPARISONS.items():
    _define(
        getattr(operator, _name),
        lambda builder, a, b, how=_code: builder.icmp_signed(how, a, b),
        types.boolean,
        2,
    )
_define(operator.invert, ir.IRBuilder.not_, _WIDE, 1)
_define(operator.neg, ir.IRBuilder.neg, _WIDE, 1)
_define(bool, lambda builder, a: builder.icmp_signed("!=", a, _BITS(0)), types.boolean, 1)
_define(operator.not_, lambda builder, a: builder.icmp_signed("==", a, _BITS(0)), types.boolean, 1)


class _WideRecord(types.Record):  # type: ignore[misc]
    @property
    def dtype(self) -> Any:
        return np.dtype(f"V{self.size}")


extending.register_model(_WideRecord)(extending.models.RecordModel)


def _with_wide_fields(kind: Any) -> Any:
    if isinstance(kind, types.NestedArray):
        return (
            _WIDE
            if kind.dtype == types.uint64
            else types.NestedArray(_with_wide_fields(kind.dtype), kind.shape)
        )
    if isinstance(kind, types.Record):
        fields = [
            (name, {"type": _with_wide_fields(each.type), "offset": each.offset})
            for name, each in kind.fields.items()
        ]
        return _WideRecord(fields, kind.size, kind.aligned)
    return kind


@intrinsic  # type: ignore[untyped-decorator]
def widened(_: Any, record: Any) -> Any:
    """Any other record stays as it is."""
    has_wide_fields = isinstance(record.typeof("board"), types.NestedArray)
    return (_with_wide_fields(record) if has_wide_fields else record)(
        record
    ), lambda _, __, ___, given: given[0]


@intrinsic  # type: ignore[untyped-decorator]
def is_wide(_: Any, word: Any) -> Any:
    """A constant, so the branch that is not taken costs nothing."""
    return types.boolean(word), lambda *_: ir.IntType(1)(word == _WIDE)


@intrinsic  # type: ignore[untyped-decorator]
def halves(_: Any, word: Any) -> Any:
    """The low one and the high one, which is 0 for a plain word."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        whole, half = builder.zext(given[0], _BITS), ir.IntType(64)
        parts = builder.trunc(whole, half), builder.trunc(builder.lshr(whole, _BITS(64)), half)
        return context.make_tuple(builder, signature.return_type, parts)

    return types.UniTuple(types.int64, 2)(word), emit


@intrinsic  # type: ignore[untyped-decorator]
def count_cells(_: Any, word: Any) -> Any:
    return types.int64(word), lambda _, builder, __, given: builder.trunc(
        builder.ctpop(given[0]), ir.IntType(64)
    )
