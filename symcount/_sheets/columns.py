"""Finds the columns that hold the position, by their names and by what their fields look like.

Throughout, `names` is the header in lower case, and is empty if the file has none. A column's *place* is its
number from 0.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

from symcount._errors import InvalidBoardError
from symcount._sheets.alphabet import UNKNOWN, Alphabet
from symcount._sheets.fields import (
    MOVES_NAME,
    POSITION_NAME,
    TURN_NAME,
    Column,
    Row,
    counts_up,
    is_blank,
    most,
    some_of,
    token,
)
from symcount._sheets.forms import Boards, Cells
from symcount._sheets.moves import Moves
from symcount._sheets.notation import Notation
from symcount._sheets.planes import Planes, has_bits, likely_planes
from symcount._views.wording import argument

Form = Cells | Boards | Moves | Planes

# Columns that hold no position. The empty name is that of an index.
_LABEL_NAME = re.compile(
    r"class|label|score|value|outcome|result|winner|target|player|index|id|canonical|plies|"
)
# As in the UCI tic-tac-toe data: "top-left-square", or "TL".
_SQUARE_NAME = re.compile(
    r"(t|top|m|mid|middle|b|bottom)[-_. ]?(l|left|m|mid|middle|r|right)([-_. ]?square)?"
)


class Choice(NamedTuple):
    """One way in which the file may hold its positions."""

    form: type[Form]
    places: list[int]


def find_position(names: Row, columns: Sequence[Column], delimiter: str, notation: Notation) -> Choice:
    """The kinds of evidence are tried from the strongest down. The first to give a choice must give one only.

    1. A column of boards that is named for them.
    2. Any column of boards, a column for each cell, or columns that are named for moves.
    3. A column that is named for boards, or the file's only column, whatever it holds.
    4. A column that looks like lists of moves.
    """
    named = _places_named(POSITION_NAME, names)
    candidates = _candidates(names, columns)
    forms = {at: form_of(columns[at], notation) for at in {0, *named, *candidates}}

    choices = [Choice(Boards, [at]) for at in named if forms[at] is Boards]
    if not choices:
        choices = [Choice(Boards, [at]) for at in candidates if forms[at] is Boards]
        choices += _columns_of_cells(names, columns, candidates, notation)
        choices += _named_moves(names)
    _refuse_planes(names, columns, candidates, choices, notation)
    if not choices and (named or len(columns) == 1):
        choices = [Choice(forms[at] or Boards, [at]) for at in named or [0]]
    if not choices:
        like_moves = [at for at in candidates if forms[at] is Moves]
        choices = _unnamed_moves(columns, like_moves, delimiter, notation)
    if len(choices) != 1:
        raise _cannot_tell(choices)
    return choices[0]


def form_of(column: Column, notation: Notation) -> type[Boards | Moves] | None:
    """What one column holds. Digits that could be either are a board, unless the caller gave `first=0`."""
    has_moves = most(notation.moves(text) is not None for text in some_of(column))
    if most(map(notation.is_board, some_of(column))) and not (has_moves and notation.first == 0):
        return Boards
    return Moves if has_moves else None


def spans(places: Sequence[int]) -> str:
    """The places as the `columns` option takes them: [0, 1, 2, 5] gives "1-3,6"."""
    return ",".join(
        f"{run[0] + 1}-{run[-1] + 1}" if len(run) > 1 else f"{run[0] + 1}" for run in _runs(places)
    )


def _places_named(pattern: re.Pattern[str], names: Row) -> list[int]:
    return [at for at, name in enumerate(names) if pattern.fullmatch(name)]


def _candidates(names: Row, columns: Sequence[Column]) -> list[int]:
    """The columns whose fields must tell what they are: all but an index, and those with a known name."""
    known = {at for pattern in (MOVES_NAME, _LABEL_NAME, TURN_NAME) for at in _places_named(pattern, names)}
    indexes = {at for at, column in enumerate(columns) if len(column) > 3 and counts_up(column)}
    return sorted(set(range(len(columns))) - known - indexes)


def _columns_of_cells(
    names: Row, columns: Sequence[Column], candidates: list[int], notation: Notation
) -> list[Choice]:
    """Columns of marks, as many as there are cells: those that are named alike, or else side by side.

    Of a group that has too many, either end may be the board. Both are given, so the file is refused.
    """
    cells = notation.game.cells
    marked = [at for at in candidates if most(map(notation.is_mark, some_of(columns[at])))]
    alphabet = Alphabet(notation.marks, chain(*(columns[at] for at in marked if not is_blank(columns[at]))))
    marked = [at for at in marked if most(alphabet[text] != UNKNOWN for text in columns[at])]
    if cells == 1:
        return []
    groups = [group for group in _named_alike(names, marked) if len(group) >= cells] or _runs(marked)
    ends = dict.fromkeys(tuple(end) for group in groups for end in (group[:cells], group[-cells:]))
    return [Choice(Cells, _in_order_of_names(names, list(end))) for end in ends if len(end) == cells]


def _named_alike(names: Row, places: list[int]) -> list[list[int]]:
    """Groups the columns whose names differ only in their numbers. The names of squares form one group."""
    if not names:
        return []
    groups: dict[str | None, list[int]] = defaultdict(list)
    for at in places:
        stem = None if _SQUARE_NAME.fullmatch(names[at]) else re.sub(r"\d+", "#", names[at])
        groups[stem].append(at)
    return list(groups.values())


def _in_order_of_names(names: Row, places: list[int]) -> list[int]:
    """Sorts squares from the top left, and "c1, c10, c2" by number.

    Names in which two numbers vary keep the file's order, since it is not known which number is the row.
    """
    if not names:
        return places
    squares = {at: found for at in places if (found := _SQUARE_NAME.fullmatch(names[at]))}

    def row_and_column(at: int) -> tuple[int, int]:
        row, column, _ = squares[at].groups()
        return "tmb".index(row[0]), "lmr".index(column[0])

    if len(squares) == len(places):
        return sorted(places, key=row_and_column)
    stems = {re.sub(r"\d{1,9}", "#", names[at], count=1) for at in places}
    if len(stems) == 1:
        return sorted(places, key=lambda at: list(map(int, re.findall(r"\d{1,9}", names[at]))))
    return places


def _named_moves(names: Row) -> list[Choice]:
    """Each column such as "moves" is a choice, and "move1, move2, ..." together are one."""
    places = _places_named(MOVES_NAME, names)
    numbered = [at for at in places if names[at][-1].isdigit()]
    choices = [Choice(Moves, [at]) for at in places if at not in numbered]
    if len(numbered) > 1:
        choices.append(Choice(Moves, _in_order_of_names(names, numbered)))
    return choices


def _unnamed_moves(
    columns: Sequence[Column], like_moves: list[int], delimiter: str, notation: Notation
) -> list[Choice]:
    """A short number may be a move, but also a score or an index. So a column needs some length to count."""
    if _has_moves_and_scores(columns, like_moves, delimiter, notation):
        return [Choice(Moves, [0])]
    if not any(most(len(text.strip()) > 2 for text in columns[at]) for at in like_moves):
        return []
    return [
        Choice(Moves, [at]) for at in like_moves if most(len(text.strip(" -")) > 1 for text in columns[at])
    ]


def _has_moves_and_scores(
    columns: Sequence[Column], like_moves: list[int], delimiter: str, notation: Notation
) -> bool:
    """Whether the rows are like "4453 -2", as in the benchmark files of Pons' Connect Four solver."""
    if len(columns) != 2 or not notation.game.columns or 0 not in like_moves:
        return False
    moves, scores = columns
    cells = notation.game.cells
    return (
        most(token(text) in range(-cells, cells) for text in scores)
        and (delimiter == " " or 1 not in like_moves)
        and any(len(text) > 1 for text in moves)
    )


def _refuse_planes(
    names: Row, columns: Sequence[Column], candidates: list[int], choices: list[Choice], notation: Notation
) -> None:
    """Nine columns of a one-hot file would pass for the cells of 3x3."""
    cells = notation.game.cells
    bits = [at for at in candidates if has_bits(columns[at])]
    has_another_choice = any(not set(choice.places) <= set(bits) for choice in choices)
    if len(bits) < 2 * cells or cells == 1 or has_another_choice:
        return
    likely = spans(likely_planes(names, columns, bits, cells))
    raise InvalidBoardError(
        f"the file has {len(bits)} columns of 0s and 1s, as one-hot planes do. Name the {cells} that are X's "
        f"and then the {cells} that are O's, with {argument('columns', likely or None)}"
    )


def _cannot_tell(choices: list[Choice]) -> InvalidBoardError:
    options = [spans(choice.places) for choice in choices]
    if options:
        cause = f"it may be {options[0]} or {options[-1]}, counted from 1"
    else:
        cause = f"none has boards or lists of moves; check the game, the file's name and {argument('marks')}"
    return InvalidBoardError(
        f"cannot tell which columns hold the position: {cause}. "
        f"Name them in a header, or with {argument('columns', *options[:1])}"
    )


def _runs(places: Sequence[int]) -> list[list[int]]:
    """Groups neighbours: [0, 1, 2, 5] gives [[0, 1, 2], [5]]. Along a run, place less index is constant."""
    return [[at for _, at in run] for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0])]
