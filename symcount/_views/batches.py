"""Rows in batches. A batch maps the name of each column to an array, or to a list of the user's own text.

In arrays, 1 is X, -1 is O, and 0 is an empty cell or a draw. Here they are put into words.
A `template` is the text of any board of the game. It shows where the slashes and the blocked cells go.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from math import factorial, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symcount._views.captions import moves_text

Array = NDArray[Any]
Batch = dict[str, Any]
# A row that was read from a file: the number of lines or records before it, and its fields.
Numbered = tuple[int, list[str]]

ROWS_SAMPLED = 500  # how many of a file's first rows settle how it is read
COUNTS = ("x_wins", "o_wins", "draws", "total")
# The columns that have another name in a text file.
TEXT_NAMES = {"boards": "board", "best": "best_moves", "fastest": "fastest_moves"}
# These columns have an entry for each move of each board: whether it is listed, or else its figure.
MOVE_LISTS = ("best", "fastest")
BY_MOVE = ("move_values", "move_plies")

_GOES_ON = 2  # in place of an outcome, for a game that is not over
_PLAYERS = {1: "X", -1: "O", 0: "Draw", _GOES_ON: None}
_MARK_OF_CODE = bytes.maketrans(b"\0\1\xff", b".XO")


class PlainValues(tuple[Any, ...]):
    """A column of Python values, such as numbers or lists of moves."""


def rows_in(batch: Batch) -> int:
    return len(next(iter(batch.values())))


def count_columns(tallies: Iterable[Any], most_empty: int, pieces: str) -> Batch:
    """The columns of these tallies of games. They are int64, or Python ints if a count might not fit."""
    rows = [[getattr(tally, name) for name in COUNTS] for tally in tallies]
    most_games = factorial(most_empty)
    if pieces == "either":
        most_games *= 2**most_empty
    counts = np.array(rows, np.int64 if most_games < 2**63 else object)
    return dict(zip(COUNTS, counts.reshape(-1, len(COUNTS)).T, strict=True))


def board_texts(boards: Array, template: str) -> list[str]:
    """Each board as text, such as "XO./..X/..."."""
    line = np.frombuffer(f"{template}\n".encode(), np.uint8)
    cells = np.flatnonzero(line[:-1] != ord("/"))
    lines = np.tile(line, (len(boards), 1))
    lines[:, cells] = boards.reshape(len(boards), len(cells)).view(np.uint8)
    lines[:, line == ord("#")] = ord("#")
    return lines.tobytes().translate(_MARK_OF_CODE).decode().splitlines()


class Spelling(NamedTuple):
    """How a format writes one value, and a column of texts."""

    value: Callable[[Any], Any]
    texts: Callable[[Sequence[str]], Sequence[Any]] = lambda texts: texts


def _in_plain_text(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(f"{move}:{figure}" for move, figure in value.items())
    if isinstance(value, list):
        return moves_text(value)
    return "" if value is None else str(value)


AS_PYTHON = Spelling(lambda value: value)
AS_TEXT = Spelling(_in_plain_text)
AS_JSON = Spelling(json.dumps, lambda texts: list(map(json.encoder.encode_basestring_ascii, texts)))


def spelled(batch: Batch, template: str, spelling: Spelling) -> dict[str, Sequence[Any]]:
    """The columns as a text file has them."""

    def column(name: str, values: Any) -> Sequence[Any]:
        if isinstance(values, PlainValues):
            return list(map(spelling.value, values))
        if not isinstance(values, np.ndarray):
            return spelling.texts(values)
        if name in ("boards", "canonical"):
            return spelling.texts(board_texts(values, template))
        if name in COUNTS:
            return spelling.texts(list(map(str, values.tolist())))
        if name in MOVE_LISTS:
            return each_distinct(values, lambda row: spelling.value(moves_in(row)))
        if name in BY_MOVE:
            return each_distinct(values, lambda row: spelling.value(_by_move(row, name)))
        if name in ("turn", "outcome", "value"):
            codes = np.where(batch["final"], values, _GOES_ON) if name == "outcome" else values
            return each_distinct(codes, lambda code: spelling.value(_PLAYERS[code]))
        return each_distinct(values, lambda number: spelling.value(int(number)))

    return {text_name(name, values): column(name, values) for name, values in shown(batch).items()}


def as_field(value: Any) -> str:
    """A value that was read from a file with types, as text that can be written in UTF-8."""
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value).encode(errors="backslashreplace").decode()


def shown(batch: Batch) -> Batch:
    """The batch without the array `final`. In text, an empty `outcome` shows that the game goes on."""
    return {name: values for name, values in batch.items() if name != "final" or isinstance(values, list)}


def text_name(name: str, values: Any) -> str:
    """The user's own columns, which are no arrays, keep their names."""
    return TEXT_NAMES.get(name, name) if isinstance(values, np.ndarray) else name


def moves_in(best: Array) -> list[Any]:
    """The moves that are true in one board's array. That is indexed by [cell], or with either piece by
    [cell, mark], where O is 0 and X is 1."""
    if best.ndim == 1:
        return list(np.flatnonzero(best).tolist())
    return [[cell, "OX"[mark]] for cell, mark in np.argwhere(best).tolist()]


def _by_move(figures: Array, name: str) -> dict[str, Any]:
    """From each legal move to its figure. An illegal move has a value below -1, or negative plies."""
    is_legal = figures >= (-1 if name == "move_values" else 0)
    shown = figures[is_legal].tolist()
    moves = moves_text(moves_in(is_legal)).split()
    return dict(zip(moves, map(_PLAYERS.get, shown) if name == "move_values" else shown, strict=True))


def each_distinct(values: Array, spell: Callable[[Any], Any]) -> list[Any]:
    """`spell` of each row. A column has few different rows, so each is spelled only once."""
    keys = values
    if values.ndim > 1:  # each row becomes one string of bytes, which NumPy sorts quickly
        flat = np.ascontiguousarray(values).reshape(len(values), prod(values.shape[1:]))
        packed = np.packbits(flat, axis=1) if values.dtype == bool else flat.view(np.uint8)
        keys = packed.view(f"S{packed.shape[1]}").ravel()
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    spellings: list[Any] = np.fromiter(map(spell, values[firsts]), object, len(firsts))[places].tolist()
    return spellings
