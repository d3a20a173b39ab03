"""Keeps advice to what the place that shows it accepts.

One reader of boards serves `Game.at`, a game file, a table's keys and `label`, and they take different
arguments. Each place says here which ones it lacks, and a message asks before it names one.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from symcount._views.wording import argument

_lacking = ContextVar("lacking", default=frozenset[str]())
_in_json = ContextVar("in_json", default=False)


@contextmanager
def lacking(*names: str) -> Iterator[None]:
    """Within it, no advice names these arguments, or these methods of `Game`."""
    token = _lacking.set(_lacking.get().union(names))
    try:
        yield
    finally:
        _lacking.reset(token)


@contextmanager
def in_a_game_file() -> Iterator[None]:
    token = _in_json.set(True)
    try:
        with lacking("marks", "order", "play", "drop"):
            yield
    finally:
        _in_json.reset(token)


def if_taken(name: str, advice: str) -> str:
    """Advice that names an argument or a method, or nothing where that one is lacking."""
    return "" if name in _lacking.get() else advice


def setting(name: str, value: object = None) -> str:
    """An argument that a game file takes too: `turn='O'`, `--turn O` or `"turn": "O"`."""
    if not _in_json.get():
        return argument(name, value)
    return json.dumps(name) if value is None else json.dumps({name: value})[1:-1]


def one_of(*values: object) -> str:
    """Such as `'X', 'O' or None`. An option cannot be given None, so the command line leaves that out."""
    is_an_option = setting("name").startswith("-")
    *others, last = (literal(value) for value in values if value is not None or not is_an_option)
    return f"{', '.join(others)} or {last}"


def literal(value: object) -> str:
    """A value as it must be written: `True` and `'X'`, or in a game file `true` and `"X"`."""
    return json.dumps(value) if _in_json.get() else repr(value)
