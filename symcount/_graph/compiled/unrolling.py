"""Has LLVM unroll the loops of the rules, where that is quick to compile.

Once a loop over a list of lines is unrolled, its cells are constants, and one mask tests a whole line. That
makes peg solitaire's moves several times faster. But unrolling an outer loop can reveal the length of an
inner one, which is then unrolled in each copy, and Othello would take a minute to compile. So a function that
has a loop within a loop keeps LLVM's usual limit.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import binding
from numba import types
from numba.core.analysis import compute_cfg_from_blocks

_USUAL_LIMIT, _EAGER_LIMIT = 300, 6000  # on the instructions of an unrolled loop


@contextmanager
def unrolling_for(state: Any) -> Iterator[None]:
    """The limit belongs to the whole process. Numba's lock keeps other threads from compiling meanwhile."""
    loops = compute_cfg_from_blocks(state.func_ir.blocks).loops().values()
    blocks_that_loop = {loop.header for loop in loops if not _is_over_a_tuple(loop, state)}
    blocks_that_loop |= {label for label in state.func_ir.blocks if _calls_a_loop(label, state)}
    state.metadata["has_loops"] = bool(blocks_that_loop)
    is_nested = any(blocks_that_loop & (loop.body - {loop.header}) for loop in loops)
    _set_limit(_USUAL_LIMIT if is_nested else _EAGER_LIMIT)
    try:
        yield
    finally:
        _set_limit(_USUAL_LIMIT)


def _set_limit(instructions: int) -> None:
    binding.set_option("symcount", f"-unroll-threshold-aggressive={instructions}")


def _is_over_a_tuple(loop: Any, state: Any) -> bool:
    """A tuple's length is part of its type, so LLVM has unrolled this loop before it weighs an outer one."""
    steps = state.func_ir.blocks[loop.header].find_exprs("iternext")
    return any(isinstance(state.typemap[step.value.name], types.UniTupleIter) for step in steps)


def _calls_a_loop(label: int, state: Any) -> bool:
    callees = [state.typemap[call.func.name] for call in state.func_ir.blocks[label].find_exprs("call")]
    helpers = [callee.dispatcher for callee in callees if isinstance(callee, types.Dispatcher)]
    variants = [variant for helper in helpers for variant in helper.overloads.values()]
    return any((variant.metadata or {}).get("has_loops") for variant in variants)
