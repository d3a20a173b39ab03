"""Two passes over Numba's form of a user's function, before its types are inferred."""

from __future__ import annotations

import dis
import inspect
from collections.abc import Iterator
from functools import _lru_cache_wrapper
from types import CodeType
from typing import Any

from numba.core import errors, ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.unsafe import eh

from symcount._graph.compiled.arithmetic import checked_sum
from symcount._graph.compiled.board_type import emit
from symcount._graph.compiled.constants import COLLECTIONS, NoConstantError, loader_of


@register_pass(mutates_CFG=False, analysis_only=False)
class EmitForYield(FunctionPass):  # type: ignore[misc]
    """A generator is a state machine, whose loops LLVM cannot unroll.

    So in `moves`, `yield x` becomes `emit(x)`.
    """

    _name = "symcount_emit_for_yield"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block, assignment in assignments(state.func_ir.blocks):
            if isinstance(assignment.value, ir.Yield):
                _replace_by_call(block, assignment, emit, assignment.value.value)
        state.func_ir.is_generator = False
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class BindNames(FunctionPass):  # type: ignore[misc]
    """Puts each global and free variable, and each attribute of one, in a form that Numba takes.

    A collection becomes a constant, and a helper function is compiled in turn.
    """

    _name = "symcount_bind_names"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        # The variables that hold a module or an object, of which attributes are read.
        owners: dict[str, Any] = {}
        for block, assignment in assignments(state.func_ir.blocks):
            source, place = assignment.value, assignment.loc
            if isinstance(source, ir.Global | ir.FreeVar):
                name, value = source.name, source.value
            elif _is_attribute(source) and source.value.name in owners:
                name, value = source.attr, getattr(owners[source.value.name], source.attr)
                assignment.value = ir.Global(name, value, place)
            else:
                continue

            if value is eh.mark_try_block and _has_handler(state.func_id.code):
                # It would catch the errors by which the checks stop the code.
                raise errors.UnsupportedError("it takes no `try`", loc=place)
            if value is sum:
                value = checked_sum
            if type(value) in COLLECTIONS:
                _replace_by_constant(block, assignment, name, value)
            elif isinstance(value, _lru_cache_wrapper) or (
                inspect.isfunction(value) and not _has_type(value, state)
            ):
                assignment.value = ir.Global(name, state.translator.function(value), place)
            elif (inspect.ismodule(value) or not _has_type(value, state)) and _only_owns(
                assignment, state.func_ir
            ):
                owners[assignment.target.name] = value
                assignment.value = ir.Const(None, place)
        state.typingctx.refresh()  # so that it knows the new constants
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


def assignments(blocks: dict[int, Any]) -> Iterator[tuple[Any, Any]]:
    for block in blocks.values():
        for assignment in list(block.find_insts(ir.Assign)):
            yield block, assignment


def _replace_by_call(block: Any, assignment: Any, function: Any, *arguments: Any) -> None:
    place = assignment.loc
    callee = block.scope.redefine("$callee", place)
    block.insert_after(
        ir.Assign(ir.Expr.call(callee, list(arguments), (), place), assignment.target, place), assignment
    )
    assignment.target, assignment.value = callee, ir.Global("callee", function, place)


def _replace_by_constant(block: Any, assignment: Any, name: str, collection: Any) -> None:
    try:
        _replace_by_call(block, assignment, loader_of(collection))
    except NoConstantError:
        if type(collection) is not tuple:  # Numba takes a tuple of text or floats as it is
            cause = f"{name} must hold only whole numbers, or only collections of them"
            raise errors.UnsupportedError(cause, loc=assignment.loc) from None


def _has_handler(code: CodeType) -> bool:
    """From Python 3.12 on, a comprehension is a `try` block too, but one that catches nothing."""
    if any(instruction.opname == "PUSH_EXC_INFO" for instruction in dis.get_instructions(code)):
        return True
    return any(_has_handler(inner) for inner in code.co_consts if isinstance(inner, CodeType))


def _is_attribute(source: Any) -> bool:
    return isinstance(source, ir.Expr) and source.op == "getattr"


def _has_type(value: Any, state: Any) -> bool:
    """Whether Numba knows the value, as it does the functions of NumPy and `math`."""
    try:
        state.typingctx.resolve_value_type(value)
    except ValueError:
        return False
    return True


def _only_owns(assignment: Any, function: Any) -> bool:
    """Whether its variable is assigned only here, and is used only to read attributes."""
    variable = assignment.target
    statements = (statement for block in function.blocks.values() for statement in block.body)
    uses = [
        one
        for one in statements
        if one is not assignment and variable.name in (v.name for v in one.list_vars())
    ]
    return all(
        isinstance(use, ir.Assign) and _is_attribute(use.value) and use.target.name != variable.name
        for use in uses
    )
