"""Asks the user's functions about one board, in Python, and explains what is wrong in them."""

from __future__ import annotations

import inspect
import linecache
import operator
import traceback
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from symcount._errors import InvalidGameError, SymcountError, brief
from symcount._graph.board import Board, drawing
from symcount._graph.model import Model

MAX_MOVES = 1 << 16  # from one board
# In an array of outcomes, this stands for None. No outcome may be as low.
UNFINISHED = -(1 << 63)


class Answer(NamedTuple):
    """What the rules say of a board: its outcome, or else the code of the position after each move."""

    outcome: int
    children: list[int]

    def agrees_with(self, other: Answer) -> bool:
        """The order of the moves does not matter."""
        return self.outcome == other.outcome and sorted(self.children) == sorted(other.children)


def ask(model: Model, code: int) -> Answer:
    board = Board(model._layout, code)
    if model.outcome and (outcome := _call(model.outcome, "outcome", board)) is not None:
        return Answer(_checked_outcome(outcome, "outcome", board), [])
    if children := _children(model, board):
        return Answer(UNFINISHED, children)
    if model.stuck is None:
        raise fault(
            "a board has no move and no outcome. Say how such a game ends: for a draw, give Model "
            "stuck=lambda board: 0",
            board,
        )
    return Answer(_checked_outcome(_call(model.stuck, "stuck", board), "stuck", board), [])


def ask_twice(model: Model, code: int) -> Answer:
    answer = ask(model, code)
    if not answer.agrees_with(ask(model, code)):
        raise inconstant(Board(model._layout, code))
    return answer


def inconstant(board: Board) -> InvalidGameError:
    return fault(
        "the rules gave another answer when they were asked twice about one board. They must depend on the "
        "board alone, and not on chance or on anything that they remember; keep such state in `counters`",
        board,
    )


def fault(cause: str, board: Board) -> InvalidGameError:
    return InvalidGameError(f"{cause}. The board is:\n{drawing(board)}")


def place_in_source(file: str, line: int) -> str:
    source = linecache.getline(file, line).strip()
    return f"line {line} of {Path(file).name}" + (f", `{source}`" if source else "")


def _children(model: Model, board: Board) -> list[int]:
    given = _call(model.moves, "moves", board)
    if isinstance(given, Board) or not hasattr(given, "__iter__"):
        what = "one board" if isinstance(given, Board) else brief(given)
        raise fault(f"moves must yield its boards or return a list of them, but it returned {what}", board)
    layout = model._layout
    shift = layout.turn.shift
    same_turn = board._code >> shift
    next_turn = (same_turn + 1) % layout.players
    without_turn = (1 << shift) - 1
    children = []
    for child in _listed(given, board):
        if type(child) is not Board or (child._layout is not layout and child._layout != layout):
            raise fault(
                f"moves yielded {_in_words(child)}, but must yield the board after each move, "
                "such as board.put(cell, 1)",
                board,
            )
        children.append(
            child._code & without_turn | (same_turn if child._moves_again else next_turn) << shift
        )
    return children


def _in_words(yielded: object) -> str:
    if isinstance(yielded, Board):
        return "a board of another model"
    if inspect.ismethod(yielded):
        return f"the method {yielded.__name__} without its brackets"
    return brief(yielded)


def _listed(given: Iterable[Any], board: Board) -> list[Any]:
    """A generator runs only now, so this is where its errors come."""
    try:
        boards = list(islice(given, MAX_MOVES + 1))
    except Exception as error:
        raise _explained(error, "moves", board) from error
    if len(boards) > MAX_MOVES:
        raise fault(f"moves yielded more than {MAX_MOVES:,} boards, which is the limit", board)
    return boards


def _call(function: Callable[[Board], Any], name: str, board: Board) -> Any:
    try:
        return function(board)
    except Exception as error:
        raise _explained(error, name, board) from error


def _explained(error: Exception, name: str, board: Board) -> Exception:
    if isinstance(error, MemoryError):
        return error
    own_files = {Board.put.__code__.co_filename, __file__}
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename not in own_files]
    place = f" at {place_in_source(frames[-1].filename, frames[-1].lineno or 0)}" if frames else ""
    cause = str(error) if isinstance(error, SymcountError) else f"{type(error).__name__}: {error}"
    return fault(f"{name} failed{place}: {cause.rstrip('.: ')}", board)


def _checked_outcome(outcome: Any, name: str, board: Board) -> int:
    """False is refused, since it could mean a draw or that play goes on."""
    if isinstance(outcome, bool) or not hasattr(outcome, "__index__"):
        allowed = "None while play goes on, or else an int" if name == "outcome" else "an int"
        raise fault(
            f"{name} must return {allowed}, such as 1, -1 or 0, but it returned {brief(outcome)}", board
        )
    number = operator.index(outcome)
    if not UNFINISHED < number < -UNFINISHED:
        raise fault(
            f"{name} returned {brief(number)}, but an outcome must lie between -2**63 and 2**63", board
        )
    return number
