"""The user's rules as one compiled loop over a batch of boards."""

from __future__ import annotations

import warnings
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.core.errors import NumbaWarning

from symcount._graph.compiled.arithmetic import WrappedError
from symcount._graph.compiled.board_type import SINK_HEADER, BoardType, SinkFullError, board_at, outcome_word
from symcount._graph.compiled.functions import Translator
from symcount._graph.model import Model
from symcount._graph.rules import MAX_MOVES, UNFINISHED, place_in_source
from symcount._runtime.tasks import Array


class Answers(NamedTuple):
    """The moves from board i lead to `children[offsets[i]:offsets[i + 1]]`."""

    outcomes: Array
    offsets: Array
    children: Array


class NotCompiledError(Exception):
    """Numba cannot take the rules. The message names the line that stopped it."""


class RulesRaisedError(Exception):
    """A check failed in the compiled rules. The message says which, in case Python finds nothing wrong."""


class CompiledRules:
    def __init__(self, model: Model) -> None:
        self._words = model._layout.words
        translator = Translator(model.moves)
        try:
            with warnings.catch_warnings(action="ignore", category=NumbaWarning):
                self._loop = _compiled_loop(model, translator)
        except Exception as error:  # what Numba does not support can end in an error of any type
            raise NotCompiledError(translator.explanation(error)) from error

    def ask(self, boards: Array, moves_expected: int) -> Answers:
        outcomes = np.empty(len(boards), np.int64)
        offsets = np.zeros(len(boards) + 1, np.int64)
        room = moves_expected + 1
        while True:
            sink = np.empty(SINK_HEADER + room * self._words, np.int64)
            sink[:SINK_HEADER] = 0, room
            try:
                self._loop(boards, outcomes, offsets, sink)
            except SinkFullError:
                if room - offsets.max() > MAX_MOVES:  # all from one board, so perhaps they never end
                    raise RulesRaisedError("compiled, they yielded too many boards") from None
                room *= 2
            except WrappedError as error:
                raise RulesRaisedError(
                    f"a number outgrew 64 bits at {place_in_source(*error.args)}"
                ) from error
            except Exception as error:
                raise RulesRaisedError(f"compiled, they raised {error!r}") from error
            else:
                children = sink[SINK_HEADER : SINK_HEADER + offsets[-1] * self._words]
                return Answers(outcomes, offsets, children.reshape(-1, self._words))


def _no_outcome(board: Any) -> None:
    return None


def _compiled_loop(model: Model, translator: Translator) -> Any:
    board_type = BoardType(model._layout)
    outcome = translator.function(model.outcome or _no_outcome)
    stuck = translator.function(model.stuck or _no_outcome)
    emit_moves = translator.emitting_moves()
    for function in (outcome, emit_moves, stuck):  # here, an error is not buried in that of the loop
        function.compile((board_type,))

    def loop(boards: Array, outcomes: Array, offsets: Array, sink: Array) -> None:
        for row in range(len(outcomes)):
            board = board_at(board_type, boards, row, sink)
            before = sink[0]  # how many boards the sink holds; board_type.py draws it
            result = outcome_word(outcome(board))
            if result == UNFINISHED:
                emit_moves(board)
                if sink[0] == before:
                    result = outcome_word(stuck(board))
                    if result == UNFINISHED:
                        raise ValueError
                elif sink[0] - before > MAX_MOVES:
                    raise ValueError
            outcomes[row] = result
            offsets[row + 1] = sink[0]

    words = types.int64[::1]
    signature = types.none(types.int64[:, ::1], words, words, words)
    return numba.njit(signature, nogil=True, no_cfunc_wrapper=True)(loop)
