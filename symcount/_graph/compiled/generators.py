"""Numba takes no generator expression, so a pass turns the usual ones into loops.

    all(board[cell] == mark for cell in line)

becomes

    result = True
    for cell in line:
        if not board[cell] == mark:
            result = False
            break

`any` and `sum` are alike. For `min`, `max`, `list` and `sorted`, the items are put in a list. Each of these
takes its items at once, so the loop runs when Python's generator would. Any other use stays in Python.
"""

from __future__ import annotations

import dis
import operator
from collections.abc import Iterator
from types import CellType, FunctionType
from typing import Any

from numba.core import errors, ir
from numba.core.compiler import run_frontend
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.inline_closurecall import InlineWorker
from numba.core.ir_utils import build_definitions, get_definition, guard, next_label

from symcount._graph.compiled.rewriting import assignments

_TAKING_A_LIST = (min, max, list, sorted)


@register_pass(mutates_CFG=True, analysis_only=False)
class LoopForGenerator(FunctionPass):  # type: ignore[misc]
    _name = "symcount_loop_for_generator"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        is_moves = function.func_id.func is state.translator.moves
        # Inlining one expression may bring another to light, so each search begins anew.
        while found := next(_calls_of_comprehensions(function), None):
            block, index, callee = found
            if callee.code.co_name == "<genexpr>":
                _replace_by_loop(function, block, index, callee, may_be_returned=is_moves)
            elif callee.code.co_name == "<setcomp>":
                raise errors.UnsupportedError(
                    "a set comprehension does not compile; build a list", loc=callee.loc
                )
            else:
                _inline(function, block, index, callee)
            function._definitions = build_definitions(function.blocks)
        return True


def _calls_of_comprehensions(function: Any) -> Iterator[tuple[Any, int, Any]]:
    """Python 3.11 makes a function of a list comprehension too, and a generator may stand in it."""
    for block in function.blocks.values():
        for index, statement in enumerate(block.body):
            if _is_assigned(statement, "call"):
                callee = guard(get_definition, function, statement.value.func)
                is_made_here = isinstance(callee, ir.Expr) and callee.op == "make_function"
                if is_made_here and callee.code.co_name in ("<genexpr>", "<listcomp>", "<setcomp>"):
                    yield block, index, callee


def _is_assigned(statement: Any, operation: str) -> bool:
    value = statement.value if isinstance(statement, ir.Assign) else None
    return isinstance(value, ir.Expr) and value.op == operation


def _inline(function: Any, block: Any, index: int, callee: Any) -> list[tuple[int, Any]]:
    """Gives the new blocks with their labels. The first holds what came after the call."""
    code = callee.code
    if any(step.opname == "STORE_DEREF" and step.argval in code.co_freevars for step in dis.Bytecode(code)):
        raise errors.UnsupportedError("`:=` in a comprehension does not compile", loc=callee.loc)
    cells = tuple(CellType(None) for _ in code.co_freevars)
    inner = run_frontend(FunctionType(code, function.func_id.func.__globals__, closure=cells))
    new_blocks: list[tuple[int, Any]]
    _, inner_blocks, _, new_blocks = InlineWorker(validator=None).inline_ir(
        function, block, index, inner, code.co_freevars
    )
    outer_variables = get_definition(function, callee.closure).items if cells else []
    for _, assignment in assignments(inner_blocks):
        if isinstance(assignment.value, ir.FreeVar):
            assignment.value = outer_variables[assignment.value.index]
    for _, assignment in assignments(function.blocks):
        if assignment.value is callee:  # nothing calls it any more
            assignment.value = ir.Const(None, assignment.loc)
    return new_blocks


def _replace_by_loop(function: Any, block: Any, index: int, callee: Any, may_be_returned: bool) -> None:
    call, use = block.body[index : index + 2]
    consumer = _consumer(function, use, call.target, may_be_returned)
    result = call.target
    call.target = block.scope.redefine("$unused", call.loc)
    (end, _), *loop = _inline(function, block, index, callee)

    if consumer in _TAKING_A_LIST:
        first_value = ir.Expr.build_list([], call.loc)
    else:
        first_value = ir.Const({all: True, any: False, sum: 0}[consumer], call.loc)
        use.value = result
    block.insert_before_terminator(ir.Assign(first_value, result, call.loc))

    for _, body in loop:
        for at, statement in enumerate(body.body):
            if isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Yield):
                writer = _Writer(function, body, at)
                writer.take(statement.value.value, consumer, result, end)
                break


def _consumer(function: Any, use: Any, generator: Any, may_be_returned: bool) -> Any:
    """The built-in function that takes the generator's items."""
    if _is_assigned(use, "call") and use.value.args == [generator] and not use.value.kws:
        called = guard(get_definition, function, use.value.func)
        if isinstance(called, ir.Global) and any(called.value is f for f in (all, any, sum, *_TAKING_A_LIST)):
            return called.value
    # Numba casts a value just before it returns it. A generator that `moves` returns is read at once too.
    if may_be_returned and _is_assigned(use, "cast") and use.value.value == generator:
        return list
    raise errors.UnsupportedError(
        "a generator expression compiles only as the one argument of all, any, sum, min, max, list or sorted",
        loc=generator.loc,
    )


class _Writer:
    """Cuts a block at a `yield`, and writes other statements in its place."""

    def __init__(self, function: Any, block: Any, at: int) -> None:
        self._function = function
        self._block = block
        self._place = block.body[at].loc
        nothing_sent = ir.Assign(ir.Const(None, self._place), block.body[at].target, self._place)
        self._rest = self._new_block(nothing_sent, *block.body[at + 1 :])
        del block.body[at:]

    def take(self, item: Any, consumer: Any, result: Any, end: int) -> None:
        place = self._place
        if consumer in (all, any):
            is_true = self._call(self._variable(ir.Global("bool", bool, place)), item)
            decided = ir.Assign(ir.Const(consumer is any, place), result, place)
            stop = self._new_block(decided, ir.Jump(end, place))
            if_true, if_false = (stop, self._rest) if consumer is any else (self._rest, stop)
            self._block.append(ir.Branch(is_true, if_true, if_false, place))
            return
        if consumer is sum:
            self._block.append(ir.Assign(ir.Expr.binop(operator.add, result, item, place), result, place))
        else:
            self._call(self._variable(ir.Expr.getattr(result, "append", place)), item)
        self._block.append(ir.Jump(self._rest, place))

    def _variable(self, value: Any) -> Any:
        variable = self._block.scope.redefine("$step", self._place)
        self._block.append(ir.Assign(value, variable, self._place))
        return variable

    def _call(self, callee: Any, argument: Any) -> Any:
        return self._variable(ir.Expr.call(callee, [argument], (), self._place))

    def _new_block(self, *statements: Any) -> int:
        label: int = next_label()
        self._function.blocks[label] = ir.Block(self._block.scope, self._place)
        self._function.blocks[label].body = list(statements)
        return label
