"""From a file's first rows: its delimiter, its header, and which columns hold the position.

Only names and shapes count. A column has a shape if most of its fields do, so a stray row changes nothing.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from symcount._errors import InvalidArgumentError, InvalidBoardError, brief
from symcount._notation.glyphs import mark_of
from symcount._sheets.forms import UNKNOWN, Alphabet, Boards, Cells, Column, Moves, Notation, token
from symcount._sheets.planes import BITS, Planes, likely_planes
from symcount._views.text_files import rows_in_csv
from symcount._views.wording import argument

Row = list[str]
Form = Cells | Boards | Moves | Planes
Choice = tuple[type[Form], list[int]]

_POSITION = re.compile(r"(board|position|pos|state)s?")
_MOVES = re.compile(r"moves|sequences?|move[-_. ]?\d+")
_TURN = re.compile(r"turn|(side.|player.)?to.(move|play)|next.player")
_LABEL = re.compile(r"class|label|score|value|outcome|result|winner|target|player|index|id|canonical|plies|")
# As in the UCI tic-tac-toe data: "top-left-square", or "TL".
_SQUARE = re.compile(r"(t|top|m|mid|middle|b|bottom)[-_. ]?(l|left|m|mid|middle|r|right)([-_. ]?square)?")
_JUDGED = 50  # rows for a shape, and the most that can come before the data


class SheetLayout(NamedTuple):
    names: Row  # made up where the file gives none
    places: list[int]  # of the columns that hold the position
    form: Form
    turn: int | None  # the column that says who is next


def delimiter_of(lines: list[str], notation: Notation) -> str:
    """That of the header, or else the first that parts most lines. "" if each line is one position."""
    cuts = {each: [row for _, row in rows_in_csv(lines, each) if not is_blank(row)] for each in "\t;,| "}
    for delimiter, rows in cuts.items():
        if (top := _named_header(rows, notation)) is not None and len(rows[top]) == _usual_width(rows) > 1:
            return delimiter
    found = next((each for each, rows in cuts.items() if _most(len(row) > 1 for row in rows)), "")
    if not found or "moves" in map(token, lines[:_JUDGED]):
        return ""
    rows, lines = cuts[found], [line.strip() for line in lines if line.strip()][-_JUDGED:]
    width = _usual_width(rows)
    if width < notation.game.cells and _most(map(notation.has_a_mark_for_each_cell, lines)):
        return found if _most(any(map(notation.is_board, row)) for row in rows[-_JUDGED:]) else ""
    has_names = len(rows[0]) > 1 and not _is_data(rows[0], notation)
    if has_names or _kind_of(lines, notation) is not Moves or _named_header(rows, notation) is not None:
        return found
    # Lines of moves alone show it by their notation or their varying length. A table of numbers does not.
    if found == " " and _most(re.search(r"[a-zA-Z(]|\. ", line) for line in lines):
        return ""
    is_ragged = 3 * sum(len(row) == width for row in rows) <= 2 * len(rows)
    has_more = all(token(row[-1]) in (-1, 0, 1, 2) for row in rows) or counts_up([row[0] for row in rows])
    has_lists = any(len(notation.moves(field) or ()) > 1 for field in chain(*rows[-_JUDGED:]))
    return "" if is_ragged and not has_more and not has_lists else found


def header_of(rows: list[Row], notation: Notation) -> tuple[int, Row]:
    """How many of the rows are titles, and the header that follows them. A broken row of data is neither."""
    width, top = _usual_width(rows), _named_header(rows, notation)
    has_cells = _most(sum(map(notation.is_mark, row)) >= notation.game.cells for row in rows[-_JUDGED:])
    data = [at for at, row in enumerate(rows[:_JUDGED]) if _is_data(row, notation, has_cells)]
    if top is None or any(len(rows[at]) == width for at in data if at < top):
        top = min(data, default=0) - 1
        if top < 0 or _filled(rows[top]) < max(width - 1, min(width, 2)):
            return top + 1, []
    header = rows[top]
    if len(header) == width - 1 and _most(_filled(row) == width for row in rows[top + 1 :]):
        is_safe = not any(_MOVES.fullmatch(str(token(name))) for name in header)
        header = [""] * is_safe + header  # R gives its index no name
    return top, header[: max(width, _filled(header))]


def layout_of(header: Row, rows: list[Row], delimiter: str, notation: Notation) -> SheetLayout:
    width, names = len(header) or _usual_width(rows), [str(token(name)) for name in header]
    whole = [row for row in rows if len(row) == width] or [row + [""] * width for row in rows]
    columns = [[row[at] for row in whole] for at in range(width)]
    if notation.columns is None:
        (kind, places), turn = _found(names, columns, delimiter, notation), None
    else:
        places, turn = _apart_from_the_turn(_as_given(names, len(columns), notation), columns, notation)
        kind = _kind_given(names, columns, places, notation)
    form = kind(notation, [columns[at] for at in places])
    made_up = [f"column_{at + 1}" for at in range(width)]
    for number, at in enumerate(places):
        made_up[at] = f"{form.name}_{number}" if len(places) > 1 else "moves" if kind is Moves else form.name
    if turn is None:
        turn = _named_turn(names, columns, places, form, notation)
    given = [name.strip() or other for name, other in zip(header or made_up, made_up, strict=True)]
    return SheetLayout(given, places, form, turn)


def _named_turn(
    names: Row, columns: Sequence[Column], places: list[int], form: Form, notation: Notation
) -> int | None:
    """The column that is named for who is next. A "turn" may also be the number of a move."""
    turn = next((at for at, name in enumerate(names) if _TURN.fullmatch(name) and at not in places), None)
    said = [] if turn is None else columns[turn]
    others = [text for text, code in zip(said, form.alphabet.players(said), strict=True) if code == UNKNOWN]
    if 2 * len(others) <= len(said) and not any(isinstance(token(text), int) for text in others):
        return turn
    if notation.turn is None:
        raise InvalidBoardError(
            f"the turn column has {brief(others[0])}, which is no player. To copy it unread, "
            f"say who began, as in {argument('turn', 'X')}"
        )
    return None


def _found(names: Row, columns: Sequence[Column], delimiter: str, notation: Notation) -> Choice:
    """A column that is named for boards; or else boards, cells or named moves; or else other moves."""
    named, moves, labels, turns = (
        [at for at, name in enumerate(names) if pattern.fullmatch(name)]
        for pattern in (_POSITION, _MOVES, _LABEL, _TURN)
    )
    indexes = [at for at, each in enumerate(columns) if len(each) > 3 and counts_up(each)]
    free = sorted({*range(len(columns))} - {*moves, *labels, *turns, *indexes})
    kinds = {at: _kind_of(columns[at], notation) for at in {0, *named, *free}}
    choices: list[Choice] = [(Boards, [at]) for at in named if kinds[at] is Boards]
    if not choices:
        choices = [(Boards, [at]) for at in free if kinds[at] is Boards]
        choices += _cells(names, columns, free, notation)
        numbered = [at for at in moves if names[at][-1].isdigit()]
        choices += [(Moves, [at]) for at in moves if at not in numbered]
        choices += [(Moves, _in_their_order(names, numbered))] if len(numbered) > 1 else []
    _refuse_planes(names, columns, free, choices, notation)
    if not choices and (named or len(columns) == 1):
        choices = [(kinds[at] or Boards, [at]) for at in named or [0]]
    if not choices:  # a short number may be a move, but also a score or an index
        lists, cells = [at for at in free if kinds[at] is Moves], notation.game.cells
        has_scores = len(columns) == 2 and _most(token(text) in range(-cells, cells) for text in columns[1])
        is_pons = has_scores and (delimiter == " " or 1 not in lists)
        if is_pons and notation.game.columns and 0 in lists and any(text[1:] for text in columns[0]):
            return Moves, [0]
        if any(_most(text.strip()[2:] for text in columns[at]) for at in lists):
            choices = [(Moves, [at]) for at in lists if _most(text.strip(" -")[1:] for text in columns[at])]
    if len(choices) == 1:
        return choices[0]
    options = [spans(places) for _, places in choices]
    cause = f"none has boards or lists of moves; check the game, the file's name and {argument('marks')}"
    raise InvalidBoardError(
        "cannot tell which columns hold the position: "
        + (f"it may be {options[0]} or {options[-1]}, counted from 1" if options else cause)
        + f". Name them in a header, or with {argument('columns', *options[:1])}"
    )


def _refuse_planes(
    names: Row, columns: Sequence[Column], free: list[int], choices: list[Choice], notation: Notation
) -> None:
    """Nine columns of a one-hot file would pass for the cells of 3x3."""
    cells, bits = notation.game.cells, [at for at in free if _has_bits(columns[at])]
    if len(bits) < 2 * cells or cells == 1 or not all({*places} <= {*bits} for _, places in choices):
        return
    likely = spans(likely_planes(names, columns, bits, cells))
    raise InvalidBoardError(
        f"the file has {len(bits)} columns of 0s and 1s, as one-hot planes do. Name the {cells} that are X's "
        f"and then the {cells} that are O's, with {argument('columns', likely or None)}"
    )


def _has_bits(column: Column) -> bool:
    return _most(token(text) in BITS for text in _some(column))


def _cells(names: Row, columns: Sequence[Column], free: list[int], notation: Notation) -> list[Choice]:
    """Columns of marks, as many as there are cells: those that are named alike, or else side by side."""
    cells, free = notation.game.cells, [at for at in free if _most(map(notation.is_mark, _some(columns[at])))]
    alphabet = Alphabet(notation.marks, chain(*(columns[at] for at in free if not is_blank(columns[at]))))
    free = [at for at in free if _most(alphabet[text] != UNKNOWN for text in columns[at])]
    families = defaultdict(list)
    for at in free if names else ():
        families[bool(_SQUARE.fullmatch(names[at])) or re.sub(r"\d+", "#", names[at])].append(at)
    groups = [each for each in families.values() if len(each) >= cells] or _runs(free)
    ends = dict.fromkeys(tuple(end) for each in groups for end in (each[:cells], each[-cells:]))
    return [(Cells, _in_their_order(names, [*end])) for end in ends if len(end) == cells > 1]


def _in_their_order(names: Row, places: list[int]) -> list[int]:
    """As in top-left, or c1, c10, c2. With two numbers in a name, it is not known which is the row."""
    squares = {at: found for at in places if names and (found := _SQUARE.fullmatch(names[at]))}
    if len(squares) == len(places):
        return sorted(places, key=lambda at: ("tmb".index(squares[at][1][0]), "lmr".index(squares[at][2][0])))
    if names and len({re.sub(r"\d{1,9}", "#", names[at], count=1) for at in places}) == 1:
        return sorted(places, key=lambda at: [*map(int, re.findall(r"\d{1,9}", names[at]))])
    return places


def _as_given(names: Row, width: int, notation: Notation) -> list[list[int]]:
    """The columns of each item, which is a number from 1, a name, or two of those joined by a dash."""
    known = {name: at for at, name in reversed([*enumerate(names)]) if name}
    known |= {str(at + 1): at for at in range(width)}
    items = []
    for item in notation.columns or ():
        cuts = [(item[: cut.start()], item[cut.end() :]) for cut in re.finditer(r"-|\.\.|:", item)]
        if not (ends := [pair for pair in [(item, item), *cuts] if known.keys() >= set(pair)]):
            raise InvalidArgumentError(
                f"the file has no column {brief(item)}; {argument('columns')} takes names from its header, "
                f"or numbers from 1 to {width}, such as 2-10"
            )
        first, last = map(known.__getitem__, ends[0])
        items.append([*range(first, last + 1)] if first <= last else [*range(first, last - 1, -1)])
    return items


def _apart_from_the_turn(
    items: list[list[int]], columns: Sequence[Column], notation: Notation
) -> tuple[list[int], int | None]:
    """A lone column, last or first, says who is next if the others hold a position without it."""
    cells, places = notation.game.cells, [*chain(*items)]
    for item in (items[-1], items[0]) if len(items) > 1 and len({*places}) == len(places) else ():
        if len(item) == 1:
            others = [at for at in places if at != item[0]]
            first, has_marks = columns[others[0]], _most(map(notation.is_mark, _some(columns[item[0]])))
            has_letters = _most(mark_of(token(text)) in ("X", "O") for text in _some(columns[item[0]]))
            if (
                (len(others) in (cells, 2 * cells) and (has_marks or has_letters))
                or (len(others) == 1 and _kind_of(first, notation) is Boards)
                or (has_letters and _kind_of(first, notation) is Moves)
            ):
                return others, item[0]
    return places, None


def _kind_given(names: Row, columns: Sequence[Column], places: list[int], notation: Notation) -> type[Form]:
    cells, is_named = notation.game.cells, any(_MOVES.fullmatch(names[at]) for at in places if names)
    if len(places) == 1:
        return Moves if is_named else _kind_of(columns[places[0]], notation) or Boards
    if 0 < len(set(places)) == len(places) <= cells:
        rows = list(zip(*(_some(columns[at]) for at in places), strict=True))
        has_marks = not is_named and _most(all(map(notation.is_mark, row)) for row in rows)
        if is_named or (not has_marks and _most(notation.moves(row[0]) for row in rows)):
            return Moves
        if len(places) == cells:
            return Cells
    if len(set(places)) == len(places) == 2 * cells and all(_has_bits(columns[at]) for at in places):
        return Planes
    raise InvalidArgumentError(
        f"{argument('columns')} must give one column, {cells} different ones of marks, {2 * cells} of 0s and "
        "1s, or one for each move. After those, it may name one that says who is next"
    )


def _kind_of(column: Column, notation: Notation) -> type[Boards | Moves] | None:
    has_moves = _most(notation.moves(text) is not None for text in _some(column))
    if _most(map(notation.is_board, _some(column))) and not (has_moves and notation.first == 0):
        return Boards
    return Moves if has_moves else None


def _is_data(row: Row, notation: Notation, has_cells: bool = False) -> bool:
    """Whether the row is an attempt at a position, and so no title or header."""
    fields = [field.strip()[:5000] for field in row if field.strip()]
    if has_cells:
        return 2 * sum(map(notation.is_mark, fields)) >= min(len(fields), notation.game.cells)
    for field in fields:
        signs = re.findall(r"[^\s/|,;\[\]'\"]", field)
        is_a_list = re.fullmatch(r"[\[(]?([a-z]?\d+\b[\s,;.()\[\]]*){2,}+.{0,3}", field)
        if (
            is_a_list
            or 3 * sum(map(notation.is_mark, signs)) > 2 * len(signs) > 4
            or notation.is_board(field)
        ):
            return True
    numbers = [
        re.fullmatch(r"(?i)[-+\d.,\[\]()]+|true|false", field) or notation.moves(field) for field in fields
    ]
    return 2 * sum(bool(a or notation.is_mark(b)) for a, b in zip(numbers, fields, strict=True)) >= len(
        fields
    )


def _named_header(rows: list[Row], notation: Notation) -> int | None:
    """The first row that names the position. One name alone over many columns is a title."""
    wanted = {name for name in notation.columns or () if not name.isdecimal()}
    least = min(_usual_width(rows), 2)
    for at, row in enumerate(rows[:_JUDGED]):
        for name in map(str, map(token, row if _filled(row) >= least else ())):
            if name in wanted or _POSITION.fullmatch(name) or _MOVES.fullmatch(name):
                return at
    return None


def counts_up(column: Column) -> bool:
    first = token(column[0])
    return isinstance(first, int) and list(map(token, column)) == [*range(first, first + len(column))]


def spans(places: Sequence[int]) -> str:
    """As the `columns` option takes them."""
    return ",".join(f"{run[0] + 1}" + f"-{run[-1] + 1}" * (len(run) > 1) for run in _runs(places))


def _runs(places: Sequence[int]) -> list[list[int]]:
    return [[at for _, at in run] for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0])]


def is_blank(fields: Sequence[str]) -> bool:
    return not "".join(fields).strip()


def _filled(row: Row) -> int:
    """Its length, without the blanks at its end."""
    return max((at + 1 for at, field in enumerate(row) if field.strip()), default=0)


def _usual_width(rows: list[Row]) -> int:
    return max(Counter(map(len, reversed(rows))).most_common(1), default=(1, 0))[0]


def _some(column: Column) -> Column:
    return column[:: len(column) // _JUDGED + 1]


def _most(verdicts: Iterable[object]) -> bool:
    return sum(1 if verdict else -1 for verdict in verdicts) > 0
