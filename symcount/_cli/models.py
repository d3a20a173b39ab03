"""Finds the `Model` that a command names: an example, or the one that the user's file defines."""

from __future__ import annotations

import sys
from importlib import import_module
from pathlib import Path

import symcount
from symcount import InvalidGameError, SymcountError

EXAMPLES = (
    "vanishing-tic-tac-toe, three-mens-morris, three-player-tic-tac-toe, othello, hex, peg-solitaire, "
    "eight-puzzle, teeko"
)


def model_named(name: str) -> symcount.Model:
    if name in EXAMPLES.split(", "):
        model = import_module(f"symcount.examples.{name.replace('-', '_')}").model
    else:
        model = _names_defined_by(name).get("model")
    if not isinstance(model, symcount.Model):
        raise InvalidGameError(f"{name!r} must define `model`, as in: model = Model(start, moves, outcome)")
    return model


def _names_defined_by(name: str) -> dict[str, object]:
    """The file can import its neighbours, as it can when Python runs it. Its `__name__` is not "__main__"."""
    import runpy
    import traceback

    path = Path(name).expanduser()
    if not path.is_file():
        raise InvalidGameError(f"{name!r} is neither a Python file nor an example ({EXAMPLES})")
    sys.path.append(str(path.resolve().parent))
    try:
        return runpy.run_path(str(path), run_name="model_file")
    except SymcountError:
        raise
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        place = f" at line {frames[-1].lineno}" if frames else ""
        raise InvalidGameError(f"{name!r} failed{place}: {type(error).__name__}: {error}") from error
