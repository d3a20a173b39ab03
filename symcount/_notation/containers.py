"""From nested lists and arrays to rows of cells; and whether those have the game's shape.

Arrays are known by their methods: NumPy is not imported.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from itertools import islice
from math import prod
from typing import Any, NamedTuple

from symcount._errors import MAX_AXES, MAX_CELLS, InvalidBoardError, brief
from symcount._notation.glyphs import MAX_INPUT, Cell, decode, mark_of, plain
from symcount._views.wording import counted, if_taken, method


class CellRow(NamedTuple):
    """`gap` says how large a break comes before the row. Only its order among the gaps matters.

    In "X./..//../.O" the rows have the gaps 0, 1, 2 and 1, so the third row begins a new layer.
    """

    gap: int
    cells: list[Cell]


def fitted(rows: list[CellRow], shape: tuple[int, ...]) -> list[Cell]:
    """The cells in order. A board may be flat, or have the rows of all its layers in one stack."""
    cells = [cell for row in rows for cell in row.cells]
    given = (len(cells),) if len(shape) == 1 else _long_sides(_shape_of(rows, shape[-1]))
    if len(given) <= 1:
        if len(cells) != prod(shape):
            spare = "; drop the item that is no cell" if len(cells) == prod(shape) + 1 else ""
            raise InvalidBoardError(
                f"the board has {counted(len(cells), 'cell')}, but the game has {prod(shape):,}{spare}"
            )
    elif given not in (_long_sides(shape), (prod(shape[:-1]), shape[-1])):
        turned = "; swap its rows and columns" if given[::-1] == shape else ""
        raise InvalidBoardError(
            f"the board is {_in_words(given)}, but the game is {_in_words(shape)}{turned}"
        )
    return cells


def _shape_of(rows: list[CellRow], expected_width: int) -> tuple[int, ...]:
    """The smallest gaps join rows into layers, the next smallest join layers into blocks, and so on."""
    widths = [len(row.cells) for row in rows]
    if len(set(widths)) > 1:
        number, width = next((at, width) for at, width in enumerate(widths, 1) if width != expected_width)
        raise InvalidBoardError(f"row {number} has {counted(width, 'cell')}, expected {expected_width}")
    sides = widths[:1]
    gaps = [row.gap for row in rows[1:]]
    while gaps:
        least = min(gaps)
        group_sizes = [1]
        for gap in gaps:
            if gap == least:
                group_sizes[-1] += 1
            else:
                group_sizes.append(1)
        if len(set(group_sizes)) > 1:
            raise InvalidBoardError("the board's layers differ in size; check the breaks between its rows")
        sides.insert(0, group_sizes[0])
        gaps = [gap for gap in gaps if gap != least]
    return tuple(sides)


def _long_sides(shape: tuple[int, ...]) -> tuple[int, ...]:
    """An axis of length 1 does not change the order of the cells."""
    return tuple(side for side in shape if side != 1)


def _in_words(shape: tuple[int, ...]) -> str:
    if len(shape) > 3:
        return " x ".join(map(str, shape))
    return " x ".join(map(counted, shape, ("layer", "row", "column")[-len(shape) :]))


MAX_DEPTH = MAX_AXES + 1
_MAX_ITEMS = MAX_CELLS * MAX_DEPTH


def rows_of(board: object, read_cell: Callable[[Any], Cell]) -> list[CellRow]:
    """The innermost lists. Their text keeps its spaces, since it may yet prove to be whole rows."""
    rows: list[CellRow] = []
    items_left = _MAX_ITEMS
    text_left = MAX_INPUT

    def visit(container: Any, depth: int, gap: int) -> None:
        nonlocal items_left, text_left
        if depth >= MAX_DEPTH:
            raise nested_too_deeply()
        items = [_unwrapped(item) for item in islice(container, items_left + 1)]
        items_left -= len(items)
        text_left -= sum(len(item) for item in items if isinstance(item, str | bytes))
        if items_left < 0 or text_left < 0:
            raise _too_large()
        if not any(map(_is_container, items)):
            rows.append(CellRow(gap, list(map(read_cell, items))))
        elif all(map(_is_container, items)):
            gap_between_items = MAX_DEPTH + 1 - depth
            for index, item in enumerate(items):
                visit(item, depth + 1, gap_between_items if index else gap)
        else:
            raise InvalidBoardError("the board has lists and single cells side by side; make each row a list")

    board = _unwrapped(board)
    if not _is_container(board):
        raise InvalidBoardError(_why_no_board(board))
    visit(board, 0, 0)
    return rows


def nested_too_deeply() -> InvalidBoardError:
    return InvalidBoardError(f"the board is nested too deeply: a game has {MAX_AXES} axes at most")


def _too_large() -> InvalidBoardError:
    return InvalidBoardError(f"the board is far too large: a game has {MAX_CELLS:,} cells at most")


def _is_container(item: object) -> bool:
    return isinstance(item, Sequence | Iterator) and not isinstance(item, str | bytes)


def _unwrapped(item: Any) -> Any:
    """An array or data frame as lists, and an array's scalar as Python's own."""
    if isinstance(item, type):
        return item
    if hasattr(item, "to_numpy"):
        item = item.to_numpy()
    if not hasattr(item, "tolist"):
        return item
    if prod(side or 1 for side in getattr(item, "shape", ())) > _MAX_ITEMS:
        raise _too_large()
    return item.tolist()


def token_of(item: Any) -> Cell:
    """As `as_cell`, but where the caller says what each value means. Then a boolean is allowed too."""
    item = _unwrapped(item)
    return str(item) if isinstance(item, bool) else as_cell(item)


def as_cell(item: Any) -> Cell:
    if isinstance(item, Enum):
        # The name comes first: in an enum of X, O and EMPTY, the values 0, 1 and 2 would mislead.
        value_says_more = isinstance(item.value, str) and not mark_of(item.name)
        item = item.value if value_says_more else item.name
    if item is None:
        return ""
    if isinstance(item, str | bytes):
        return plain(decode(item, "board", InvalidBoardError))
    if isinstance(item, bool):
        raise InvalidBoardError("booleans cannot tell X, O and empty apart; write the cells as X, O and '.'")
    if isinstance(item, float):
        return int(item) if item.is_integer() else str(item)
    if hasattr(type(item), "__index__"):
        return operator.index(item)
    raise InvalidBoardError(f"a cell cannot be {_described(item)}; write the cells as X, O and '.'")


def _why_no_board(value: object) -> str:
    advice = "write its cells, as in 'XO./..X/O..'"
    if value is None:
        return f"no board given; {advice}"
    if isinstance(value, int | float):
        as_moves = if_taken("play", f"give moves to {method('play')} or {method('drop')}, or ")
        return (
            f"the number {brief(value)} is ambiguous: it may be moves, a base-3 code or a bitboard; "
            f"{as_moves}{advice}"
        )
    return f"a board is text, a list or an array, not {_described(value)}; {advice}"


def _described(value: object) -> str:
    return f"a value of type {type(value).__name__}"
