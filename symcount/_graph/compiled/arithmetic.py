"""Python's ints never wrap, so the compiled rules check each operation that may not fit in 64 bits."""

import operator
from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import errors, lowering, typed_passes
from numba.core.compiler_machinery import register_pass

from symcount._graph.compiled.llvm import WORD, require
from symcount._graph.compiled.unrolling import unrolling_for


class WrappedError(Exception):
    """A result does not fit in a word. The arguments are the file and the line."""


_WITH_OVERFLOW = {
    operator.add: "sadd_with_overflow",
    operator.sub: "ssub_with_overflow",
    operator.mul: "smul_with_overflow",
}


def checked_sum(items: Iterable[Any], start: Any = 0) -> Any:
    """It stands in for `sum`. Numba's own would wrap, and takes neither a board nor a constant."""
    total = start
    for item in items:
        total += item
    return total


class _CheckedLower(lowering.Lower):  # type: ignore[misc]
    def lower_assign(self, kind: Any, statement: Any) -> Any:
        if types.unliteral(kind) == types.uint64:  # mixed with other ints, it would become a float
            raise errors.UnsupportedError("a number here needs 64 bits or more", loc=statement.loc)
        return super().lower_assign(kind, statement)

    def lower_binop(self, result_type: Any, expression: Any, operation: Any) -> Any:
        operands = expression.lhs, expression.rhs
        if all(isinstance(self.typeof(operand.name), types.Integer | types.Boolean) for operand in operands):
            left, right = (
                self.context.cast(
                    self.builder, self.loadvar(operand.name), self.typeof(operand.name), types.int64
                )
                for operand in operands
            )
            plain = expression.immutable_fn if expression.op == "inplace_binop" else operation
            if (fits := _fits_a_word(self.builder, plain, left, right)) is not None:
                require(self.context, self.builder, fits, WrappedError, self.loc.filename, self.loc.line)
        return super().lower_binop(result_type, expression, operation)


def _fits_a_word(builder: Any, operation: Any, left: Any, right: Any) -> Any:
    """Whether the machine's result is Python's. None for an operation where it always is."""
    if operation in _WITH_OVERFLOW:
        return builder.not_(
            builder.extract_value(getattr(builder, _WITH_OVERFLOW[operation])(left, right), 1)
        )
    if operation in (operator.lshift, operator.rshift):
        is_short = builder.icmp_unsigned("<", right, WORD(64))
        if operation is operator.rshift:
            return is_short
        shift = builder.and_(right, WORD(63))
        return builder.and_(
            is_short, builder.icmp_signed("==", builder.ashr(builder.shl(left, shift), shift), left)
        )
    if operation is operator.pow:
        real = ir.DoubleType()
        power = builder.module.declare_intrinsic("llvm.pow", [real])
        size = builder.call(power, [builder.sitofp(left, real), builder.sitofp(right, real)])
        is_small = builder.fcmp_ordered("<", builder.fmul(size, size), real(2.0**124))
        return builder.and_(is_small, builder.icmp_signed(">=", right, WORD(0)))
    return None


@register_pass(mutates_CFG=True, analysis_only=False)
class CheckedLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "symcount_checked_lowering"
    lowering_class = _CheckedLower

    def run_pass(self, state: Any) -> Any:
        with unrolling_for(state):
            return super().run_pass(state)
