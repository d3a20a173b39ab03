"""Small tests on the fields, rows and columns of a file.

A column counts as being of some kind if *most* of its fields are, so that a stray row changes nothing.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from symcount._notation.glyphs import Cell, number_of, plain

Row = list[str]
Column = Sequence[str]
Faults = dict[int, str]  # from a row's number to what is wrong with the row

ROWS_JUDGED = 50  # how many rows a test looks at, and the most that can come before the data

# What a header calls a column of boards, of moves, or of who is next. Each pattern must match the whole name,
# in lower case.
POSITION_NAME = re.compile(r"(board|position|pos|state)s?")
MOVES_NAME = re.compile(r"moves|sequences?|move[-_. ]?\d+")
TURN_NAME = re.compile(r"turn|(side.|player.)?to.(move|play)|next.player")


def bare(text: str) -> str:
    """The text without spaces round it, or the apostrophe that keeps a spreadsheet from running it."""
    text = (text if text.isascii() else plain(text)).strip()
    return text[1:] if text.startswith("'") and text.count("'") == 1 else text


@lru_cache(maxsize=256)
def token(text: str) -> Cell:
    """What all spellings of a field share: " X" gives "x", and "1.0" gives the number 1."""
    text = bare(text)
    number = number_of(text)
    return text.lower() if number is None else number


def most(verdicts: Iterable[object]) -> bool:
    """Whether more than half are true."""
    return sum(1 if verdict else -1 for verdict in verdicts) > 0


def some_of(column: Column) -> Column:
    """At most `ROWS_JUDGED` fields, evenly spaced."""
    return column[:: len(column) // ROWS_JUDGED + 1]


def is_blank(fields: Sequence[str]) -> bool:
    return not "".join(fields).strip()


def counts_up(column: Column) -> bool:
    """Whether it is an index, such as 0, 1, 2, ..."""
    first = token(column[0])
    return isinstance(first, int) and list(map(token, column)) == list(range(first, first + len(column)))


def usual_width(rows: list[Row]) -> int:
    """The commonest length of a row. In a tie the later rows win, since titles come first."""
    if not rows:
        return 1
    ((width, _),) = Counter(map(len, reversed(rows))).most_common(1)
    return width
