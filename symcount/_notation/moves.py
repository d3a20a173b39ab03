"""One move as people write it: a cell for `Game.play`, or a column for `Game.drop`.

A cell is its number, its coordinates from the top left, or a name as in chess. On 3x3, these are one cell:

    6      (2, 0)      "a1"

With either piece, a move also has its mark: "X6", "Oa1" or (6, "O").
"""

import re
from collections.abc import Iterable, Sequence, Set
from string import ascii_lowercase
from typing import Any

from symcount._errors import InvalidArgumentError, InvalidBoardError, brief, whole_number
from symcount._notation.transcripts import column_words, listed_cells
from symcount._rules.rules import Rules
from symcount._views.wording import argument, if_taken

_NAMED_CELL = re.compile(r"([a-z])([0-9]+)", re.ASCII | re.IGNORECASE)
# "4", "1,2" or "(1, 2)". The closing bracket is needed just if there is an opening one.
_NUMBERS = re.compile(r"([(\[])?\s*+(-?[0-9]++(?:\s*+,\s*+-?[0-9]++)*+)\s*+(?(1)[)\]])")
_MARKED = re.compile(r"([XOxo])(.+)")  # "X4"
_PAIR = re.compile(r"""[(\[]\s*+(\w++)\s*+,\s*+['"]?([XOxo])['"]?\s*+[)\]]""")  # "(4, 'O')"


def cells_of(item: Any, shape: tuple[int, ...]) -> list[int]:
    """One cell, or those that a text such as "b2 a3" lists."""
    may_list_several = isinstance(item, str) and not _NUMBERS.fullmatch(item.strip())
    if may_list_several and (words := listed_cells(item)):
        return [cell_of(word, shape) for word in words]
    return [cell_of(item, shape)]


def cell_of(move: Any, shape: tuple[int, ...]) -> int:
    """The number of a cell that is given by number, by coordinates or by name."""
    if isinstance(move, str):
        return _cell_in_text(move.strip(), shape)
    if getattr(move, "ndim", 0):
        move = move.tolist()
    if isinstance(move, Sequence) and not isinstance(move, bytes | bytearray):
        return _cell_at(move, shape)
    return whole_number(move, "a cell")


def _cell_in_text(text: str, shape: tuple[int, ...]) -> int:
    if re.fullmatch("0[0-9]+", text):
        raise InvalidArgumentError(f"{brief(text)} may be one cell or several; put a space after each cell")
    if listed := _NUMBERS.fullmatch(text):
        numbers = [_number(word.strip()) for word in listed[2].split(",")]
        return numbers[0] if len(numbers) == 1 else _cell_at(numbers, shape)
    if not (named := _NAMED_CELL.fullmatch(text)):
        raise InvalidArgumentError(
            f"a cell must be a whole number, a row and a column, or a name such as 'b2', not {brief(text)}"
        )
    if len(shape) != 2:
        raise InvalidArgumentError(f"a name such as {brief(text)} needs a grid of two axes; give a number")
    height, width = shape
    column = ascii_lowercase.index(named[1].lower())
    row = _number(named[2])
    if column >= width or not 1 <= row <= height:
        raise InvalidBoardError(
            f"there is no cell {brief(text)}: columns are a to {ascii_lowercase[:width][-1]}, "
            f"and rows 1 to {height} from the bottom"
        )
    return (height - row) * width + column


def _cell_at(coordinates: Sequence[Any], shape: tuple[int, ...]) -> int:
    if len(coordinates) != len(shape):
        raise InvalidArgumentError(
            f"a cell is a whole number, or has one for each axis of the shape {list(shape)}, "
            f"not {brief(coordinates)}; give each move by itself"
        )
    cell = 0
    for coordinate, side in zip(coordinates, shape, strict=True):
        at = whole_number(coordinate, "each coordinate of a cell")
        if not 0 <= at < side:
            raise InvalidBoardError(
                f"cell {brief(tuple(coordinates))} is out of range: "
                f"coordinates count from 0, and the shape is {shape}"
            )
        cell = cell * side + at
    return cell


def drops(columns: Any, rules: Rules, first: int) -> list[tuple[int, str]]:
    """Each move as a column's number and a mark. `first` is the number of the first column.

    The number may be out of range. The mark is "" unless the players may put either piece.
    """
    with_marks = rules.pieces == "either"
    count = len(rules.columns)
    if isinstance(columns, bytes | Set) or not isinstance(columns, Iterable):
        example = "X4 O4" if with_marks else "4453"
        raise InvalidArgumentError(
            f"columns must be text such as {example!r} or a list, not {brief(columns)}"
        )
    moves = column_words(columns, rules, first + count - 1) if isinstance(columns, str) else columns
    marked = [without_mark(move) if with_marks else (move, "") for move in moves]
    return [(_column(column, first, count), mark) for column, mark in marked]


def checked_first_column(first: object) -> int:
    """The number that the user gives to the first column."""
    number = whole_number(first, argument("first"))
    if number not in (0, 1):
        raise InvalidArgumentError(f"{argument('first')} must be 0 or 1, not {brief(number)}")
    return number


def no_such_column(number: int, first: int, last: int) -> InvalidBoardError:
    hint = if_taken("first", f"; if they count from 0, pass {argument('first', 0)}") if number == 0 else ""
    return InvalidBoardError(f"there is no column {brief(number)}: they are {first} to {last}{hint}")


def _column(column: Any, first: int, count: int) -> int:
    if not isinstance(column, str):
        return whole_number(column, "a column")
    if (word := column.strip()).isdecimal():
        return _number(word)
    if not (len(word) == 1 and word.isascii() and word.isalpha()):
        raise InvalidArgumentError(f"a column must be a whole number or one letter, not {brief(column)}")
    if word.lower() not in (letters := ascii_lowercase[:count]):
        raise InvalidBoardError(
            f"there is no column {word!r}: each letter is read as a column, and they are a to {letters[-1]}"
        )
    return first + letters.index(word.lower())


def _number(word: str) -> int:
    """A long number is cut to nine digits. That is still out of range, and int() refuses a very long one."""
    size = int(word.lstrip("-0")[:9] or "0")
    return -size if word.startswith("-") else size


def without_mark(move: Any) -> tuple[Any, str]:
    """The place and the mark of a move in a game with either piece."""
    if isinstance(move, str) and (marked := _MARKED.fullmatch(move.strip())):
        return marked[2], marked[1].upper()
    if isinstance(move, str) and (pair := _PAIR.fullmatch(move.strip())):
        return pair[1], pair[2].upper()
    if isinstance(move, tuple | list) and len(move) == 2 and str(move[1]).upper() in ("X", "O"):
        return move[0], str(move[1]).upper()
    raise InvalidArgumentError(
        f"in this game a move names its mark, as in 'X4', 'Ob2' or (4, 'O'); {brief(move)} is none of those"
    )
