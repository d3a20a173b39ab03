"""Settles a file's layout: from the caller's `columns` option if there is one, and else by columns.py."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from symcount._errors import InvalidArgumentError, InvalidBoardError, brief
from symcount._notation.glyphs import mark_of
from symcount._sheets.alphabet import UNKNOWN
from symcount._sheets.columns import Form, find_position, form_of
from symcount._sheets.fields import MOVES_NAME, TURN_NAME, Column, Row, most, some_of, token, usual_width
from symcount._sheets.forms import Boards, Cells
from symcount._sheets.moves import Moves
from symcount._sheets.notation import Notation
from symcount._sheets.planes import Planes, has_bits
from symcount._views.wording import argument


class SheetLayout(NamedTuple):
    names: Row  # made up where the file gives none
    places: list[int]  # of the columns that hold the position
    form: Form
    turn: int | None  # the column that says who is next


def layout_of(header: Row, rows: list[Row], delimiter: str, notation: Notation) -> SheetLayout:
    """`rows` are the first rows of data."""
    names = [str(token(name)) for name in header]
    width = len(header) or usual_width(rows)
    whole_rows = [row for row in rows if len(row) == width] or [row + [""] * width for row in rows]
    columns = [[row[at] for row in whole_rows] for at in range(width)]

    if notation.columns is None:
        kind, places = find_position(names, columns, delimiter, notation)
        turn = None
    else:
        items = _places_of_items(notation.columns, names, width)
        places, turn = _apart_from_the_turn(items, columns, notation)
        kind = _form_of_given(names, columns, places, notation)
    form = kind(notation, [columns[at] for at in places])
    if turn is None:
        turn = _named_turn(names, columns, places, form, notation)
    return SheetLayout(_with_made_up_names(header, width, places, form), places, form, turn)


def _with_made_up_names(header: Row, width: int, places: list[int], form: Form) -> Row:
    made_up = [f"column_{at + 1}" for at in range(width)]
    if len(places) == 1:
        made_up[places[0]] = "moves" if isinstance(form, Moves) else form.name
    else:
        for number, at in enumerate(places):
            made_up[at] = f"{form.name}_{number}"
    return [name.strip() or other for name, other in zip(header or made_up, made_up, strict=True)]


def _named_turn(
    names: Row, columns: Sequence[Column], places: list[int], form: Form, notation: Notation
) -> int | None:
    """The column that is named for who is next. A "turn" may also be the number of a move."""
    turn = next((at for at, name in enumerate(names) if TURN_NAME.fullmatch(name) and at not in places), None)
    if turn is None:
        return None
    texts = columns[turn]
    players = form.alphabet.players(texts)
    strays = [text for text, player in zip(texts, players, strict=True) if player == UNKNOWN]
    if 2 * len(strays) <= len(texts) and not any(isinstance(token(text), int) for text in strays):
        return turn
    if notation.turn is None:
        raise InvalidBoardError(
            f"the turn column has {brief(strays[0])}, which is no player. To copy it unread, "
            f"say who began, as in {argument('turn', 'X')}"
        )
    return None


def _places_of_items(items: list[str], names: Row, width: int) -> list[list[int]]:
    """The places of each item in the `columns` option: a number from 1, a name, or a range such as "2-10"."""
    place_of: dict[str, int] = {}
    for at, name in enumerate(names):
        if name:
            place_of.setdefault(name, at)
    place_of |= {str(at + 1): at for at in range(width)}
    places = []
    for item in items:
        # A name may have a dash of its own, so the whole item is tried first, and then each way to cut it.
        cuts = [(item[: cut.start()], item[cut.end() :]) for cut in re.finditer(r"-|\.\.|:", item)]
        ranges = [(a, b) for a, b in [(item, item), *cuts] if a in place_of and b in place_of]
        if not ranges:
            raise InvalidArgumentError(
                f"the file has no column {brief(item)}; {argument('columns')} takes names from its header, "
                f"or numbers from 1 to {width}, such as 2-10"
            )
        first, last = (place_of[end] for end in ranges[0])
        step = 1 if first <= last else -1
        places.append(list(range(first, last + step, step)))
    return places


def _apart_from_the_turn(
    items: list[list[int]], columns: Sequence[Column], notation: Notation
) -> tuple[list[int], int | None]:
    """The places of the position, and that of the turn. A lone column, last or first, may be the turn."""
    places = list(chain(*items))
    if len(items) > 1 and len(set(places)) == len(places):
        for item in (items[-1], items[0]):
            others = [at for at in places if at != item[0]]
            if len(item) == 1 and _is_turn_beside(columns[item[0]], [columns[at] for at in others], notation):
                return others, item[0]
    return places, None


def _is_turn_beside(column: Column, others: list[Column], notation: Notation) -> bool:
    """Whether the others hold a position without this column, and this one can name a player."""
    cells = notation.game.cells
    has_letters = most(mark_of(token(text)) in ("X", "O") for text in some_of(column))
    has_marks = has_letters or most(map(notation.is_mark, some_of(column)))
    if has_marks and len(others) in (cells, 2 * cells):
        return True
    form = form_of(others[0], notation)
    # Beside moves it takes letters, since a number could be one more move.
    return (form is Boards and len(others) == 1) or (form is Moves and has_letters)


def _form_of_given(
    names: Row, columns: Sequence[Column], places: list[int], notation: Notation
) -> type[Form]:
    """The form of the columns that the caller has chosen."""
    cells = notation.game.cells
    is_named_for_moves = bool(names) and any(MOVES_NAME.fullmatch(names[at]) for at in places)
    if len(places) == 1:
        if is_named_for_moves:
            return Moves
        return form_of(columns[places[0]], notation) or Boards

    are_distinct = len(set(places)) == len(places)
    if are_distinct and 0 < len(places) <= cells:
        if is_named_for_moves:
            return Moves
        rows = list(zip(*(some_of(columns[at]) for at in places), strict=True))
        has_marks = most(all(map(notation.is_mark, row)) for row in rows)
        if not has_marks and most(notation.moves(row[0]) for row in rows):
            return Moves
        if len(places) == cells:
            return Cells
    if are_distinct and len(places) == 2 * cells and all(has_bits(columns[at]) for at in places):
        return Planes
    raise InvalidArgumentError(
        f"{argument('columns')} must give one column, {cells} different ones of marks, {2 * cells} of 0s and "
        "1s, or one for each move. After those, it may name one that says who is next"
    )
