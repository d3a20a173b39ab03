"""How a message words its advice and its amounts.

One argument is `turn='X'` in Python, `--turn X` in a command and `"turn": "X"` in a game file. The code that
raises an error does not know where its message will be shown, so each entry point declares a `Place`. Advice
then spells an argument with `argument`, and offers it only if the place `accepts` it.
tests/test_advice.py holds every place to that.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, Literal, NamedTuple

# Where a message is shown


class Place(NamedTuple):
    """Where a message will be shown, and so which arguments its reader can give."""

    spelling: Literal["python", "options", "json"] = "python"
    takes: frozenset[str] | None = None  # its options or keys; None stands for any
    # The arguments and methods of `Game` that cannot be used, by their Python names.
    lacks: frozenset[str] = frozenset()


_place = ContextVar("place", default=Place())  # noqa: B039  (a Place is immutable)
current_place = _place.get


@contextmanager
def shown_in(place: Place) -> Iterator[None]:
    token = _place.set(place)
    try:
        yield
    finally:
        _place.reset(token)


def call_for(place: Place, function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls the function in this place. A task uses it to take its place to another thread or machine."""
    with shown_in(place):
        return function(*arguments)


def arguments_as_options(options: Iterable[str] | None = None) -> AbstractContextManager[None]:
    """The place of a command that takes these options."""
    return shown_in(Place("options", None if options is None else frozenset(options)))


def in_a_game_file() -> AbstractContextManager[None]:
    """The place of a game file, which has a board but no moves, and no keys that say how to read a board."""
    return shown_in(Place("json", lacks=frozenset({"marks", "order", "play", "drop"})))


@contextmanager
def lacking(*names: str) -> Iterator[None]:
    """For a function that lacks some arguments of the functions that it calls. No advice will name them."""
    place = current_place()
    with shown_in(place._replace(lacks=place.lacks.union(names))):
        yield


# How the place spells things

_OPTIONS = {
    "first": "--first-column",
    "k": "-k",
    "p": "-p",
    "diagonals": "--no-diagonals",
    "cluster": "--scheduler",
}


def argument(name: str, value: object = None) -> str:
    """The argument, with the value to give it if there is one."""
    match current_place().spelling:
        case "options":
            is_a_bare_flag = value is None or isinstance(value, bool)
            return _option(name) if is_a_bare_flag else f"{_option(name)} {value}"
        case "json":
            return f'"{name}"' if value is None else f'"{name}": {literal(value)}'
    return name if value is None else f"{name}={value!r}"


def literal(value: object) -> str:
    """A value as it is typed: `(3, 3)` and `True` are `[3, 3]` and `true` in JSON."""
    if current_place().spelling != "json":
        return repr(value)
    import json

    return json.dumps(value)


def one_of(*values: object) -> str:
    """Such as `'X', 'O' or None`. An option cannot be given None, so the command line leaves that out."""
    if current_place().spelling == "options":
        values = tuple(value for value in values if value is not None)
    *others, last = map(literal, values)
    return f"{', '.join(others)} or {last}"


def method(name: str) -> str:
    """A method of `Game`, or what stands for it."""
    return {"python": f"{name}()", "options": f"--{name}", "json": '"moves"'}[current_place().spelling]


def function_or_command(function: str, command: str) -> str:
    """Names another question to ask: a function in Python, and a whole command anywhere else."""
    return function if current_place().spelling == "python" else f"`symcount {command}`"


def value_only() -> str:
    """How to ask for the value alone."""
    return "--value-only" if current_place().spelling == "options" else "game_value"


def all_symmetries() -> str:
    """How to ask for a game's whole group."""
    return (
        "with_all_symmetries()" if current_place().spelling == "python" else argument("all_symmetries", True)
    )


def _option(name: str) -> str:
    return _OPTIONS.get(name, f"--{name.replace('_', '-')}")


# Advice that is offered only where it can be followed

Remedy = tuple[str, str]  # the name of the argument that it needs, and its words

LATER_START: Remedy = "board", "a later start position"


def accepts(name: str) -> bool:
    """Whether the reader of a message can give this argument."""
    place = current_place()
    spelled = _option(name) if place.spelling == "options" else name
    return name not in place.lacks and (place.takes is None or spelled in place.takes)


def if_taken(name: str, advice: str) -> str:
    """Advice that names an argument or a method, or nothing where the place lacks it."""
    return advice if accepts(name) else ""


def try_one_of(*remedies: Remedy) -> str:
    """A sentence that offers those of the remedies that the place accepts."""
    offered = [words for name, words in remedies if accepts(name)]
    return f"Try {' or '.join(offered)}" if offered else ""


def higher(name: str) -> Remedy:
    return name, f"a higher {argument(name)}"


def lower(name: str) -> Remedy:
    return name, f"a lower {argument(name)}"


# Amounts

_DURATIONS = {"years": 365 * 86400, "days": 86400, "hours": 3600, "minutes": 60}


def size_text(size: int) -> str:
    for power, unit in enumerate(("bytes", "KiB", "MiB", "GiB", "TiB", "PiB")):
        if size < 999.5 * 1024**power:  # any more would be rounded to 1e+03
            return f"{size / 1024**power:.3g} {unit}"
    return f"{count_text(size)} bytes"


def count_text(count: int) -> str:
    """Two digits and an exponent, for a number that may be too large for a float."""
    from decimal import Decimal

    return f"{count:,}" if count < 10**6 else f"{Decimal(count):.1e}".replace("+", "")


def duration_text(seconds: float) -> str:
    """A duration to two digits, in the largest unit of which it has at least two."""
    fitting_units = [(unit, length) for unit, length in _DURATIONS.items() if seconds >= 2 * length]
    unit, length = fitting_units[0] if fitting_units else ("s", 1)
    amount = float(f"{seconds / length:.2g}")
    return f"{count_text(int(amount)) if amount >= 10 else amount} {unit}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
