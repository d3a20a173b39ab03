"""The page's notation: the names of cells and moves, and a game read from text in that notation.

A move has two spellings. The JSON interface gives its cell's number, as "4" or "X4". People see its *name*,
such as "b2", or under gravity its column.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from string import ascii_lowercase
from typing import Any

from symcount import Game, SymcountError
from symcount._game import start_of
from symcount._notation import read_move
from symcount._views.captions import cell_of
from symcount._views.wording import lacking

_WORD = re.compile(r"[XOxo]?[(\[][^()\[\]]*[)\]]|[^\s,;]+")
_MOVE_NUMBER = re.compile(r"[0-9]+\.")
_NAMED_OR_BRACKETED_CELL = re.compile(r"[a-np-wyz][0-9]|\(\s*[0-9]+\s*,\s*[0-9]", re.IGNORECASE)


def goes_by_columns(game: Game) -> bool:
    """Whether every cell in play is in a column, so that a column's number names a move."""
    return sum(map(len, game.columns)) + len(game.blocked) == game.cells


def has_lettered_columns(shape: Sequence[int] | None) -> bool:
    return shape is not None and len(shape) == 2 and shape[1] <= len(ascii_lowercase)


def square_names(cells: int, shape: Sequence[int] | None) -> list[str]:
    """Names such as b2 on a flat grid, and elsewhere numbers from 0."""
    if shape and has_lettered_columns(shape):
        rows, columns = shape
        return [f"{letter}{row}" for row in range(rows, 0, -1) for letter in ascii_lowercase[:columns]]
    return list(map(str, range(cells)))


def cell_names(game: Game) -> list[str]:
    """The name of a move to each cell."""
    if not goes_by_columns(game):
        return square_names(game.cells, game.shape)
    columns = {cell: number for number, column in enumerate(game.columns, 1) for cell in column}
    return [str(columns.get(cell, "")) for cell in range(game.cells)]


def blocked_names(game: Game) -> list[str]:
    """Names or coordinates, since a cell's number would mean another place on a board of another size."""
    names = square_names(game.cells, game.shape)
    if game.shape and len(game.shape) > 1 and not has_lettered_columns(game.shape):
        names = [f"({','.join(map(str, place))})" for place in product(*map(range, game.shape))]
    return [names[cell] for cell in game.blocked]


def spelled(game: Game, moves: Sequence[Any]) -> list[str]:
    """Legal moves as the JSON interface spells them, however they were given."""
    rules = start_of(game).rules
    read = (read_move(move, rules) for move in moves)
    return [f"{move[1]}{move[0]}" if game.pieces == "either" else str(move) for move in read]


def moves_in(game: Game, text: str) -> Sequence[Any]:
    with lacking("first", "play"):
        return game.drop_moves(text) if goes_by_columns(game) else game.read_moves(text)


def legal_beginning(game: Game, text: str) -> tuple[Sequence[Any], str | None]:
    """The moves before the first bad one, and what is wrong with that one. Under gravity, the text may
    also name cells."""
    by_columns = goes_by_columns(game) and not _NAMED_OR_BRACKETED_CELL.search(text)

    def read(part: str) -> Sequence[Any]:
        with lacking("first", "play"):
            return game.drop_moves(part) if by_columns else game.read_moves(part)

    try:
        return read(text), None
    except SymcountError as error:
        fault = str(error)
    if by_columns and len(_WORD.findall(text)) > 1:  # a lone "38" is likelier a slip than a cell's number
        with suppress(SymcountError):
            return game.read_moves(text), None

    words = _words(text, game, by_columns)

    def read_words(count: int) -> Sequence[Any] | None:
        # A comma after each column keeps the last from passing for a score.
        with suppress(SymcountError):
            return read("".join(word + ("," if by_columns else " ") for word in words[:count]).rstrip())
        return None

    readable = bisect_left(range(1, len(words) + 1), True, key=lambda count: read_words(count) is None)
    if readable == len(words):  # each word is a move, so the text as a whole is ambiguous
        return (), fault
    moves = read_words(readable) or ()
    bad = words[readable]
    obstacle = _obstacle(game.play(*moves), bad, by_columns)
    return moves, f"move {len(moves) + 1}: {obstacle or fault}"


def _words(text: str, game: Game, by_columns: bool) -> list[str]:
    """A word for each move, as far as a game can last, and one more."""
    words = [word for word in _WORD.findall(text) if not _MOVE_NUMBER.fullmatch(word)]
    if by_columns and len(game.columns) <= 9 and game.pieces != "either":
        words = list("".join(words))
    return words[: game.cells + 1]


def _obstacle(game: Game, word: str, by_columns: bool) -> str | None:
    """Why a move is illegal. The library's own message would count plies, rows and columns from 0."""
    if game.outcome:
        return f"the game is over, so {word[:20]} cannot be played"
    if by_columns:
        column = word.lstrip("XOxo") if game.pieces == "either" else word
        columns = range(1, len(game.columns) + 1)
        numbers = {name: number for number in columns for name in (str(number), chr(ord("a") + number - 1))}
        if column.lower() in numbers:
            return f"column {numbers[column.lower()]} is full"
        return f"there is no column {column[:20]!r}: they are 1 to {len(columns)}"
    try:
        cell = cell_of(read_move(word, start_of(game).rules))
    except SymcountError as error:
        return str(error)
    if not 0 <= cell < game.cells:
        return f"there is no cell {cell}: they are 0 to {game.cells - 1}"
    name = square_names(game.cells, game.shape)[cell]
    mark = game.board.replace("/", "")[cell]
    if mark != ".":
        return f"{name} is blocked" if mark == "#" else f"{name} is already taken"
    return None if cell in map(cell_of, game.moves) else f"the cell below {name} is empty"
