"""The errors that symcount raises, and the checks on arguments and on a game's size that raise them."""

import operator
import reprlib
from typing import Any

from symcount._results import Forecast


class SymcountError(Exception):
    """The base of every error that symcount raises."""


class InvalidGameError(SymcountError, ValueError):
    """The rules make no game."""


class InvalidBoardError(SymcountError, ValueError):
    """The board cannot be read, or play cannot reach it."""


class InvalidArgumentError(SymcountError, ValueError):
    """An argument is not one of the values allowed."""


class UnsupportedError(SymcountError, ValueError):
    """The method that was named cannot answer this question for this game."""


class NoRoom(str):
    """The cause of a refusal that more memory could lift. Any other cause is a constant limit, or time."""


class TooLargeError(SymcountError):
    """The job is past a stated limit, or past the memory or time at hand.

    The message is the `cause`, then the `advice`. `forecast` is the nearest miss, if there was one.
    From `review`, `partial` holds the last moves, as many as were judged.
    """

    partial: tuple[Any, ...] = ()

    def __init__(self, cause: str = "", advice: str = "", forecast: Forecast | None = None) -> None:
        super().__init__(f"{cause}. {advice}" if advice else cause)
        self.cause, self.advice, self.forecast = cause, advice, forecast

    def add_advice(self, sentence: str) -> None:
        """Puts a sentence at the end of the advice, unless the advice has it already."""
        if sentence not in self.advice:
            self.advice = f"{self.advice}. {sentence}" if self.advice else sentence
            self.args = (f"{self.cause}. {self.advice}",)


class CheckpointError(SymcountError):
    """Work could not be saved to disk, or saved work cannot be used."""


class ClusterError(SymcountError):
    """The scheduler went away, a task killed worker after worker, or a machine lacks this symcount."""


class VerificationError(SymcountError):
    """A self-check failed, so no answer is given."""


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
MAX_LINES_SEARCHED = 10_000  # for symmetries. The search takes memory by the square
MAX_SYMMETRIES = 50_000


def check_limit(count: int, limit: int, things: str, advice: str = "Use a smaller board") -> None:
    """`count` may be a running count: callers stop as soon as it is past the limit."""
    if count > limit:
        raise TooLargeError(
            f"this game has too many {things} ({brief(count)} or more; the limit is {limit:,})", advice
        )
