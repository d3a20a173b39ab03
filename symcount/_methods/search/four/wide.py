"""Words of 128 bits for Numba, so that the kernels for one word serve wider boards as they stand.

NumPy has no such integer. In a record, a field of `WIDE_FIELD` holds the low half and the high half, and a
kernel that is given the record sees them as one word through `widened`.
"""

import operator
from typing import Any

import numpy as np

from symcount._runtime.kernels import Conversion, extending, intrinsic, ir, types

WIDE_FIELD = np.dtype(("<u8", 2))

_INT128 = ir.IntType(128)
# From the names in `operator` to those of LLVM's instructions and comparisons.
_ARITHMETIC = {
    "and_": "and_", "or_": "or_", "xor": "xor", "add": "add", "sub": "sub", "mul": "mul",
    "lshift": "shl", "rshift": "ashr",
}  # fmt: skip
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<"}


class _Wide(types.Type):  # type: ignore[misc]
    """Numba's type for such a word. A plain integer converts to it."""

    bitwidth = 128

    def can_convert_from(self, _: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Integer) else None

    def unify(self, _: Any, other: Any) -> Any:
        return self if isinstance(other, types.Integer) else None


_WIDE = _Wide("int128")
extending.register_model(_Wide)(lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _INT128))
extending.lower_cast(types.Integer, _Wide)(lambda _, builder, __, ___, word: builder.sext(word, _INT128))


def _define(function: Any, emit: Any, result: Any, arity: int) -> None:
    """Teaches Numba an operator. Where one argument is wide, the others are widened."""

    def signature(*kinds: Any) -> Any:
        return result(*[_WIDE] * arity) if _WIDE in kinds else None

    # Numba reads the number of the typer's parameters, so they must be spelt out.
    typer = (lambda a, b: signature(a, b)) if arity == 2 else (lambda a: signature(a))
    extending.type_callable(function)(lambda _: typer)
    extending.lower_builtin(function, *[_Wide] * arity)(
        lambda _, builder, __, arguments: emit(builder, *arguments)
    )


for _name, _instruction in _ARITHMETIC.items():
    _in_place_name = f"i{_name.rstrip('_')}"
    for _function in getattr(operator, _name), getattr(operator, _in_place_name):
        _define(_function, getattr(ir.IRBuilder, _instruction), _WIDE, 2)
for _name, _instruction in _COMPARISONS.items():
    _define(
        getattr(operator, _name),
        lambda builder, a, b, how=_instruction: builder.icmp_signed(how, a, b),
        types.boolean,
        2,
    )
_define(operator.invert, ir.IRBuilder.not_, _WIDE, 1)
_define(operator.neg, ir.IRBuilder.neg, _WIDE, 1)
_define(bool, lambda builder, a: builder.icmp_signed("!=", a, _INT128(0)), types.boolean, 1)
_define(operator.not_, lambda builder, a: builder.icmp_signed("==", a, _INT128(0)), types.boolean, 1)


class _WideRecord(types.Record):  # type: ignore[misc]
    """A record with wide fields. NumPy could not name their type, so to NumPy it is only bytes."""

    @property
    def dtype(self) -> Any:
        return np.dtype(f"V{self.size}")


extending.register_model(_WideRecord)(extending.models.RecordModel)


def _with_wide_fields(kind: Any) -> Any:
    """The same type, with a wide word in place of each `WIDE_FIELD`, however deeply nested."""
    if isinstance(kind, types.NestedArray):
        if kind.dtype == types.uint64:
            return _WIDE
        return types.NestedArray(_with_wide_fields(kind.dtype), kind.shape)
    if isinstance(kind, types.Record):
        fields = [
            (name, {"type": _with_wide_fields(each.type), "offset": each.offset})
            for name, each in kind.fields.items()
        ]
        return _WideRecord(fields, kind.size, kind.aligned)
    return kind


@intrinsic  # type: ignore[untyped-decorator]
def widened(_: Any, state: Any) -> Any:
    """The same memory, with each bitboard typed as one word. A state of 64 bits stays as it is."""
    has_wide_fields = isinstance(state.typeof("board"), types.NestedArray)
    result = _with_wide_fields(state) if has_wide_fields else state
    return result(state), lambda context, builder, signature, arguments: arguments[0]


@intrinsic  # type: ignore[untyped-decorator]
def is_wide(_: Any, word: Any) -> Any:
    """A constant at compile time, so the branch that is not taken costs nothing."""
    return types.boolean(word), lambda *_: ir.IntType(1)(word == _WIDE)


@intrinsic  # type: ignore[untyped-decorator]
def halves(_: Any, word: Any) -> Any:
    """The low half and the high half, which is 0 for a word of 64 bits."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole, half = builder.zext(arguments[0], _INT128), ir.IntType(64)
        parts = builder.trunc(whole, half), builder.trunc(builder.lshr(whole, _INT128(64)), half)
        return context.make_tuple(builder, signature.return_type, parts)

    return types.UniTuple(types.int64, 2)(word), emit


@intrinsic  # type: ignore[untyped-decorator]
def count_cells(_: Any, word: Any) -> Any:
    """The number of 1s in a word of either size."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.trunc(builder.ctpop(arguments[0]), ir.IntType(64))

    return types.int64(word), emit
