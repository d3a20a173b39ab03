"""Compiles the user's functions as they are written, with no decorator.

Numba's own pipeline gains the passes of rewriting.py and generators.py, and the checks of arithmetic.py.
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from functools import _lru_cache_wrapper
from typing import Any

import numba
from numba.core import compiler, errors, typed_passes, untyped_passes

from symcount._graph.compiled.arithmetic import CheckedLowering
from symcount._graph.compiled.board_type import emit
from symcount._graph.compiled.generators import LoopForGenerator
from symcount._graph.compiled.rewriting import BindNames, EmitForYield
from symcount._graph.rules import place_in_source

_OPTIONS = {"boundscheck": True, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class Translator:
    """Compiles the functions of one model. Each is compiled once, however many others call it."""

    def __init__(self, moves: Callable[..., Any]) -> None:
        self.moves = moves
        self._compiled: dict[Callable[..., Any], Any] = {}
        self.first_failure: tuple[Callable[..., Any], Exception] | None = None

    def function(self, function: Callable[..., Any]) -> Any:
        if function not in self._compiled:
            self._compiled[function] = self._jitted(function, emits=False)
        return self._compiled[function]

    def emitting_moves(self) -> Any:
        """A function that emits each board that `moves` gives."""
        moves = self.moves
        if inspect.isgeneratorfunction(moves):
            return self._jitted(moves, emits=True)

        def emit_each(board: Any) -> None:
            for child in moves(board):
                emit(child)

        return self.function(emit_each)

    def explanation(self, error: Exception) -> str:
        """The line that stopped Numba, and the gist of its long message.

        A helper's failure says more than its caller's.
        """
        function, error = self.first_failure or (None, error)
        sentences = [line.strip() for line in re.sub(r"\x1b\[\d*m", "", str(error)).splitlines()]
        gist = next(
            (line for line in sentences if line and not line.startswith("Failed in")), type(error).__name__
        )
        if function is None:
            return f"Numba cannot compile them ({gist})"
        code = function.__code__
        named = map(int, re.findall(r"(?:, line |\()(\d+)[:)]", str(error)))
        line = getattr(getattr(error, "loc", None), "line", None) or next(named, code.co_firstlineno)
        if unknown := re.match("(?:Untyped global|NameError:) name ('.*?')", gist):
            gist = f"it does not know {unknown[1]}; do that work in a loop, or once outside the function"
        return f"Numba cannot compile {place_in_source(code.co_filename, line)} ({gist})"

    def _jitted(self, function: Callable[..., Any], emits: bool) -> Any:
        if isinstance(function, _lru_cache_wrapper):
            function = function.__wrapped__
        if not inspect.isfunction(function):
            raise errors.UnsupportedError(f"{function!r} is not a plain function")
        pipeline = type("Pipeline", (_Pipeline,), {"translator": self, "emits": emits})
        return numba.njit(pipeline_class=pipeline, **_OPTIONS)(function)


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    translator: Translator
    emits: bool

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        try:
            return super().compile_extra(function)
        except Exception as error:
            if not isinstance(error, errors.ForceLiteralArg):
                self.translator.first_failure = self.translator.first_failure or (function, error)
            raise

    def define_pipelines(self) -> list[Any]:
        self.state.translator = self.translator
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        if self.emits:
            manager.add_pass_after(EmitForYield, untyped_passes.FixupArgs)
        manager.add_pass_after(LoopForGenerator, untyped_passes.WithLifting)
        manager.add_pass_after(BindNames, untyped_passes.InlineClosureLikes)
        manager.passes = [
            (CheckedLowering if step is typed_passes.NativeLowering else step, name)
            for step, name in manager.passes
        ]
        manager.finalize()
        return [manager]
