"""Catches a file that was read in the wrong way, by checking its boards against the rules of the game.

Under a wrong reading some rows are legal by chance, and they would get the value of another board. So the
reading is told to the user, and a file whose reading is in doubt is refused.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from symcount._errors import InvalidBoardError, brief
from symcount._game import Game, start_of
from symcount._questions.labels.labeller import Labeller
from symcount._rules.arrays import Array, marks_of
from symcount._rules.text import OPPONENT, board_text
from symcount._sheets.alphabet import UNKNOWN
from symcount._sheets.columns import spans
from symcount._sheets.moves import Moves
from symcount._sheets.notation import Notation
from symcount._sheets.planes import Planes
from symcount._sheets.reader import Rows, Sheet
from symcount._sheets.turns import UnreadTurns
from symcount._views.batches import ROWS_SAMPLED
from symcount._views.board_layout import board_lines
from symcount._views.wording import argument


def placed(sheet: Sheet, rows: Rows, row: int, text: str) -> str:
    """The text, after the place of its row in the file, such as "line 7: "."""
    return f"{sheet.unit} {rows.after[row] + 1}: {text}"


def described(sheet: Sheet, rows: Rows, game: Game, labeller: Labeller) -> str:
    """How the file is being read, with its first board drawn."""
    names, places, form, turn = sheet.layout
    lines = [f"Passed over a title: {title[:200]!r}" for title in sheet.titles]
    if sheet.header:
        lines.append(f"Header: {', '.join(sheet.header)[:200]!r}")
    noun = "columns" if len(places) > 1 else "column"
    ends = " to ".join(dict.fromkeys(brief(names[at]) for at in (places[0], places[-1])))
    lines.append(f"Reading {noun} {spans(places)} of {len(names)} ({ends}): {form}.")
    if turn is None:
        lines.append(f"{' or '.join(labeller.beginners)} began.")
    else:
        lines.append(f"The column {brief(names[turn])} says who is next.")
    first = next((row for row in range(len(rows.boards)) if row not in rows.faults), None)
    if first is not None:
        rules = start_of(game).rules
        lines.append(f"The first board, from {placed(sheet, rows, first, '')}".rstrip())
        lines += board_lines(
            board_text(marks_of(rows.boards[first], rules), rules.shape), points=rules.points
        )
    return "\n".join(lines)


class TurnCheck:
    """Refuses a file in which a column that is not read may say who is next, and would change an answer."""

    def __init__(self, sheet: Sheet, game: Game, by_either: Callable[[], Labeller]) -> None:
        """`by_either` makes a labeller for the games that either player began. Few files need it."""
        self._sheet = sheet
        self._unread = UnreadTurns(sheet, game)
        self._by_either = cache(by_either)
        self._beginner = start_of(game).play.player(0)
        # If the other player began, the same moves put the other marks.
        self._swaps_marks = isinstance(sheet.layout.form, Moves) and game.pieces == "own"

    def refuse_if_unread(self, rows: Rows) -> None:
        for at, differing, turns in self._unread.disagreements(rows):
            boards = rows.boards[differing]
            rivals = -boards if self._swaps_marks else boards
            if len(boards) and (row := _first_change(self._by_either(), boards, rivals, turns)) is not None:
                message = _about_an_unread_turn(self._sheet, rows, at, differing[row], self._beginner)
                raise InvalidBoardError(message)


def _first_change(labeller: Labeller, boards: Array, rivals: Array, turns: Array) -> int | None:
    """The first of the boards whose answers are not those of its rival, which has the other player next.

    It is usually one of the first few, and each may cost a search. So the boards are taken in doubling steps.
    """
    done = 0
    while part := range(len(boards))[done : 2 * done + 1]:
        rows = [row for row in part if labeller.is_legal(rivals[row], turns[row])]
        if illegal := [row for row in rows if not labeller.is_legal(boards[row], -turns[row])]:
            return illegal[0]
        usual = labeller.answers(boards[rows], -turns[rows])
        other = labeller.answers(rivals[rows], turns[rows])
        for at, row in enumerate(rows):
            if not all(np.array_equal(usual[name][at], other[name][at]) for name in usual):
                return row
        done += len(part)
    return None


def _about_an_unread_turn(sheet: Sheet, rows: Rows, at: int, row: int, beginner: str) -> str:
    names, places, form, _ = sheet.layout
    columns = argument("columns", f"{spans(places)},{at + 1}")
    if isinstance(form, Moves):
        other = OPPONENT[beginner]
        use = f"If it does, put the games that {other} began in a file apart, for {argument('turn', other)}"
    elif UNKNOWN in form.alphabet.players(rows.columns[at]):
        use = f"To use it, write its players as X and O, and pass {columns}"
    else:
        use = f"To use it, pass {columns}"
    cause = f"the column {brief(names[at])} may say who is next, and that would change the answer"
    skip = f"To pass it over, say who began: {argument('turn', beginner)}"
    return f"{placed(sheet, rows, row, cause)}. {use}. {skip}"


class _Sample(NamedTuple):
    """The first rows of a file, by which its reading is judged."""

    judged: range
    read: list[int]  # those that hold a board
    illegal: list[int]  # those whose board play cannot reach


def _sample_of(rows: Rows, labeller: Labeller) -> _Sample:
    judged = range(min(len(rows.boards), ROWS_SAMPLED))
    read = [row for row in judged if row not in rows.faults]
    illegal = [row for row in read if not labeller.is_legal(rows.boards[row], rows.turns[row])]
    return _Sample(judged, read, illegal)


def refuse_if_other_marks_fit(sheet: Sheet, rows: Rows, labeller: Labeller) -> None:
    """Numbers can stand for the marks in several ways. The usual way must make the most boards legal."""
    alphabet = sheet.layout.form.alphabet
    _, read, illegal = _sample_of(rows, labeller)
    rivals = alphabet.rivals(rows.boards[read])
    legal = {marks: sum(map(labeller.is_legal, boards)) for marks, boards in rivals.items()}
    most_legal = max(len(read) - len(illegal), *legal.values(), 1)
    as_good = [marks for marks in rivals if legal[marks] >= most_legal]
    if as_good:
        raise InvalidBoardError(
            f"the numbers make legal boards if an empty cell, X and O are {' or '.join(as_good)}, but they "
            f"are usually {','.join(map(str, alphabet.marks))}; "
            f"say which, as in {argument('marks', as_good[0])}"
        )


def refuse_if_in_doubt(sheet: Sheet, rows: Rows, notation: Notation, labeller: Labeller) -> None:
    """Refuses a file in which many of the first rows are bad, unless the user gave its reading in full."""
    alphabet = sheet.layout.form.alphabet
    judged, _, illegal = _sample_of(rows, labeller)
    bad = sorted([*illegal, *(row for row in judged if row in rows.faults)])
    begun_by_the_other = sum(labeller.has_other_beginner(rows.boards[row]) for row in illegal)
    # Many is a tenth of the rows, and at least three. In a very short file it is half, and at least two.
    is_many = len(bad) >= min(max(3, len(judged) / 10), max(2, len(judged) / 2))
    is_given = notation.columns is not None and not alphabet.is_assumed
    if notation.turn is None and begun_by_the_other > max(len(bad) / 2, 1):
        remedy = f"Say who began with {argument('turn')}"
    elif is_many and isinstance(sheet.layout.form, Planes):
        remedy = f"Check that {argument('columns')} lists all of X's columns, and then all of O's"
    elif is_many and not is_given:
        marks = f" and {argument('marks')}" if alphabet.is_assumed else ""
        remedy = (
            f"Check the game, {argument('turn')} and {argument('order', 'columns')}. If the reading is "
            f"right, give it in full: {argument('columns')}{marks}"
        )
    else:
        return
    cause = rows.faults.get(bad[0]) or labeller.cause(rows.boards[bad[0]])
    raise InvalidBoardError(
        f"{placed(sheet, rows, bad[0], cause)}. As {len(bad)} of the first {len(judged)} rows are bad, "
        f"the reading is in doubt. {remedy}"
    )
