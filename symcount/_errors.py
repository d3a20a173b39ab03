"""The errors that symcount raises, and the checks on arguments and on a game's size that raise them."""

import operator
import reprlib
from typing import Any

from symcount._results import Forecast


class SymcountError(Exception):
    """The base class of all of symcount's errors. Catch it to catch any of them."""


class InvalidGameError(SymcountError, ValueError):
    """The rules that were given do not describe a game. It is also a ValueError.

    For example, a line has a cell that is off the board, a game file cannot be read, or a function of a
    `Model` has a fault.
    """


class InvalidBoardError(SymcountError, ValueError):
    """A board cannot be read, play cannot reach it, or a move is not legal. It is also a ValueError."""


class InvalidArgumentError(SymcountError, ValueError):
    """An argument has the wrong type, or a value that is not allowed. It is also a ValueError.

    Faults in rules and in boards have their own errors, `InvalidGameError` and `InvalidBoardError`.
    """


class UnsupportedError(SymcountError, ValueError):
    """The question cannot be answered for this game, at any cost. It is also a ValueError.

    Either the method that the `Engine` names does not answer such questions, or the game has a rule that the
    method or the function cannot follow. The message says which.
    """


class NoRoom(str):
    """The `cause` of a `TooLargeError` that more memory could lift.

    It is a string, so it goes wherever a cause does. Its type tells the planner to advise more memory, which
    would be no help against a fixed limit or a lack of time.
    """


class TooLargeError(SymcountError):
    """The job is past one of symcount's fixed limits, or does not fit in the memory or time at hand.

    cause: the first part of the message, which says what did not fit.
    advice: the rest of the message, which says what to try. It may be empty.
    forecast: the `Forecast` of the method that came nearest to answering, or None.
    partial: after `review`, the last moves of the game, as many as it had judged. Otherwise it is empty.
    """

    partial: tuple[Any, ...] = ()

    def __init__(self, cause: str = "", advice: str = "", forecast: Forecast | None = None) -> None:
        super().__init__(f"{cause}. {advice}" if advice else cause)
        self.cause, self.advice, self.forecast = cause, advice, forecast

    def add_advice(self, sentence: str) -> None:
        """Appends `sentence` to the advice and to the message, unless the advice has it already."""
        if sentence not in self.advice:
            self.advice = f"{self.advice}. {sentence}" if self.advice else sentence
            self.args = (f"{self.cause}. {self.advice}",)


class CheckpointError(SymcountError):
    """Work could not be saved to disk, or saved work cannot be used.

    It comes from the `checkpoint` folder of an `Engine`, from saving a table, a proof or a picture, and from
    a proof's file that is missing or damaged.
    """


class ClusterError(SymcountError):
    """The Dask cluster of an `Engine` could not finish the job.

    Its scheduler went away, a task killed one worker after another, or a machine lacks this version of
    symcount.
    """


class VerificationError(SymcountError):
    """One of symcount's checks on its own work failed, so no answer is given.

    `verify` also raises it if two methods disagree. It points to a fault in symcount or in the machine's
    memory, so please report it.
    """


def brief(value: object) -> str:
    """A repr that is short enough for a message."""
    if isinstance(value, int) and value.bit_length() > 256:
        return f"a number of {value.bit_length():,} bits"
    return reprlib.repr(value)


def whole_number(
    value: Any, name: str, *, least: int | None = None, error: type[SymcountError] = InvalidArgumentError
) -> int:
    """`value` as a Python int. NumPy's integers pass; booleans and floats do not."""
    try:
        number = operator.index(None if isinstance(value, bool) else value)  # type: ignore[arg-type]
    except TypeError:
        raise error(f"{name} must be a whole number, not {brief(value)}") from None
    if least is not None and number < least:
        raise error(f"{name} must be at least {least}, not {brief(number)}")
    return number


def self_check(holds: bool, claim: str) -> None:
    """Unlike `assert`, it also runs under `python -O`."""
    if not holds:
        raise VerificationError(
            f"a self-check failed: {claim}. This is a fault in symcount or in the machine's memory; "
            "run it again or by another method, and please report it"
        )


MAX_AXES = 32
MAX_CELLS = 1024
MAX_LINES = 100_000
MAX_LINES_SEARCHED = 10_000  # in a search for symmetries, whose memory grows as the square of the lines
MAX_SYMMETRIES = 50_000


def check_limit(count: int, limit: int, things: str, advice: str = "Use a smaller board") -> None:
    """`count` may be a running count: callers stop as soon as it is past the limit."""
    if count > limit:
        raise TooLargeError(
            f"this game has too many {things} ({brief(count)} or more; the limit is {limit:,})", advice
        )
