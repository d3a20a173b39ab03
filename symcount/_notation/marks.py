"""From cells to marks. Letters say what they are; what a number means depends on the rest of the board."""

import re
from collections.abc import Callable, Sequence
from math import prod
from typing import Any, NamedTuple, TypeVar

from symcount._errors import InvalidArgumentError, InvalidBoardError, brief
from symcount._notation.containers import token_of
from symcount._notation.glyphs import (
    DOUBTFUL_EMPTIES,
    MISSING,
    STAND_INS,
    STONES,
    Cell,
    mark_of,
    number_of,
    plain,
)
from symcount._rules.text import BLOCKED, EMPTY, place
from symcount._views.wording import argument, if_taken

ADVICE = "write the cells as X, O and '.'"
_CODES = {0: EMPTY, 1: "X", 2: "O", -1: "O"}


class Reading(NamedTuple):
    """What a board's cells mean.

    marks: the usual reading.
    rival: where a 0 may be a typed O, the marks if it is.
    note: how the numbers were read, for the message if the marks prove illegal.
    takes_rival: if only the rival is legal, whether to accept it. Otherwise the error suggests it.
    """

    marks: str
    rival: str | None = None
    note: str = ""
    takes_rival: bool = False


def with_marks(advice: str) -> str:
    """The advice, finished by the option's name. Nothing, where there is no such option."""
    return if_taken("marks", f"{advice} with the {argument('marks')} option")


def advice() -> str:
    return ADVICE + with_marks(", or give what stands for an empty cell, X and O")


def reading_of(cells: list[Cell], shape: tuple[int, ...]) -> Reading:
    """Numbers are of three kinds: codes, as in "1 0 2"; labels of empty cells, as in "X 2 3"; and 0 typed for
    O.
    """
    marks = list(map(mark_of, cells))
    numbers = {at: _number(cells[at], place(at, shape)) for at, mark in enumerate(marks) if mark is None}
    _check_doubtful_empties(cells)

    def spelled(meanings: dict[int, str]) -> str:
        """The marks, where a number with no meaning given is an empty cell."""
        return "".join(mark or meanings.get(numbers[at], EMPTY) for at, mark in enumerate(marks))

    values = set(numbers.values())
    has_letters = "X" in marks or "O" in marks
    lacks_only_o = "X" in marks and "O" not in marks
    if not has_letters and values - {0} and values <= _CODES.keys():
        _check_codes(values, place(marks.index(EMPTY), shape) if EMPTY in marks else None)
        rival = spelled({0: "O", 1: "X"}) if values == {0, 1} else None
        note = "1 was read as X and 2 as O" + with_marks("; give other codes")
        if -1 in values:
            note = "1 was read as X and -1 as O; "
            note += f"if they are other codes, or relative to the mover, {advice()}"
        return Reading(spelled(_CODES), rival, note)

    labels = {at: number for at, number in numbers.items() if number}
    zeros = [at for at, number in numbers.items() if not number]
    # With no letter, several 0s are empty cells, and the other numbers count the cells only by chance.
    has_empties = EMPTY in marks or (len(zeros) > 1 and not has_letters)
    numbering = _numbering(labels, shape, has_empties) if labels else []
    if not zeros:
        return Reading(spelled({}))
    typed = all(cells[at] == "0" for at in zeros)  # The int 0 cannot be a slip for the letter.
    if zeros == [0] and numbering[:1] == [0]:  # the first cell's number
        return Reading(spelled({}), rival=spelled({0: "O"}) if typed and lacks_only_o else None)
    if not labels and EMPTY not in marks:  # nothing else marks an empty cell
        rival = spelled({0: "O"}) if typed or len(zeros) == len(cells) else None
        return Reading(spelled({}), rival, takes_rival=lacks_only_o)
    if typed and "O" not in marks:
        return Reading(spelled({0: "O"}), note="0 was read as O")
    others = "both O and another mark" if "O" in marks else "another mark"
    raise InvalidBoardError(
        f"0 at {place(zeros[0], shape)} is ambiguous: the board has {others} for an empty cell; {advice()}"
    )


def _check_doubtful_empties(cells: list[Cell]) -> None:
    empties = {str(cell).lower() for cell in cells if mark_of(cell) == EMPTY}
    if len(empties) > 1 and (doubtful := empties & DOUBTFUL_EMPTIES):
        raise InvalidBoardError(
            f"{min(doubtful)!r} is ambiguous: beside another mark for an empty cell, it may be a player; "
            f"{advice()}"
        )


def _number(cell: Cell, where: str) -> int:
    if (number := number_of(cell)) is not None:
        return number
    if cell in STONES:
        raise InvalidBoardError(
            f"{brief(cell)} at {where} is ambiguous: a colour does not say who moved first; {ADVICE}"
            + with_marks(", or give what stands for an empty cell, the first player and the second")
        )
    raise InvalidBoardError(f"unknown mark {brief(cell)} at {where}; {advice()}")


def _check_codes(values: set[int], first_empty: str | None) -> None:
    if {-1, 2} <= values:
        raise InvalidBoardError(
            f"the board has both -1 and 2, but cells have three values, not four; {advice()}"
        )
    if first_empty and 0 in values:
        raise InvalidBoardError(
            f"0 is ambiguous: the cell at {first_empty} is empty in another way, "
            f"so 0 may be either player; {advice()}"
        )


def _numbering(labels: dict[int, int], shape: tuple[int, ...], has_empties: bool) -> list[int]:
    """Each cell's number, counted from 1, from 0, or from the bottom left as on a keypad."""
    from_zero = list(range(prod(shape)))
    from_one = [cell + 1 for cell in from_zero]
    rows = [from_one[first : first + shape[-1]] for first in from_zero[:: shape[-1]]]
    keypad = [number for row in reversed(rows) for number in row]
    if not has_empties:  # a board that numbers its empty cells has no other mark for them
        for numbering in (from_one, from_zero, keypad):
            if all(numbering[at] == number for at, number in labels.items()):
                return numbering
    at = next((at for at, number in labels.items() if number not in _CODES), min(labels))
    raise InvalidBoardError(
        f"cannot tell what {brief(labels[at])} at {place(at, shape)} means: numbers must be the codes "
        f"0, 1 and 2 (or -1) with no letters, or else number every empty cell in order. "
        f"Runs of empty cells, as in FEN, are not read; {advice()}"
    )


T = TypeVar("T")


class Legend:
    """The caller's `marks`: the three tokens that stand for an empty cell, X and O."""

    def __init__(self, marks: Any, source: str = "") -> None:
        """`source` says in a refusal where the marks come from, if the caller did not give them."""
        self.tokens = _tokens(marks)
        self._source = source or f"{argument('marks')} gives"
        # Letter case counts only where it tells two tokens apart.
        self._folds_case = len({_key(token, True) for token in self.tokens}) == 3
        keys = [_key(token, self._folds_case) for token in self.tokens]
        if len(set(keys)) < 3:
            raise InvalidArgumentError(f"{argument('marks')} must all differ, but they are {brief(marks)}")
        self._meanings: dict[Cell, str] = dict(
            [(BLOCKED, BLOCKED), *STAND_INS.items(), *zip(keys, ".XO", strict=True)]
        )
        # Numbers need no stand-in, and have many spellings.
        self._stand_ins = {
            token: stand_in
            for token, stand_in in zip(self.tokens, STAND_INS, strict=True)
            if isinstance(token, str) and token and number_of(token) is None
        }
        if "" in keys:
            self._meanings = dict.fromkeys(MISSING, self._meanings[""]) | self._meanings

    def marks_of(self, cells: list[Cell], shape: tuple[int, ...]) -> str:
        marks = [self._meanings.get(_key(cell, self._folds_case), "") for cell in cells]
        if not all(marks):
            at = marks.index("")
            empty, x, o = map(brief, self.tokens)
            raise InvalidBoardError(
                f"unknown mark {brief(self._restored(cells[at]))} at {place(at, shape)}; "
                f"{self._source} {empty} for an empty cell, {x} for X and {o} for O"
            )
        return "".join(marks)

    def split(self, text: str, splitter: Callable[[str], T]) -> T:
        """Replaces each token by a stand-in that the stages know as a mark, and gives the text to `splitter`.

        A token such as "b" or "-" may also be part of an axis label or a border. So if the text does not
        split with those replaced, it is tried again with them as they were.
        """
        words = self._stand_ins
        try:
            return splitter(self._replaced(text, words))
        except InvalidBoardError as misfit:
            cause = str(misfit)
        distinctive = {word: words[word] for word in words if len(word) > 1 or not word.isascii()}
        try:
            return splitter(self._replaced(text, distinctive))
        except InvalidBoardError:
            for word, stand_in in words.items():
                cause = cause.replace(repr(stand_in)[1:-1], word)
            raise InvalidBoardError(cause) from None

    def _restored(self, cell: Cell) -> Cell:
        if isinstance(cell, int):
            return cell
        return cell.translate({ord(stand_in): word for word, stand_in in self._stand_ins.items()})

    def _replaced(self, text: str, stand_ins: dict[str, str]) -> str:
        if not stand_ins:
            return text
        words = sorted(stand_ins, key=len, reverse=True)
        pattern = "|".join(f"({re.escape(word)})" for word in words)
        flags = re.IGNORECASE if self._folds_case else re.NOFLAG
        return re.sub(pattern, lambda found: stand_ins[words[(found.lastindex or 1) - 1]], text, flags=flags)


def _tokens(marks: Any) -> list[Cell]:
    items = marks.tolist() if getattr(marks, "ndim", 0) else marks
    if isinstance(items, str):
        items = plain(items)
        items = items.split(",") if "," in items else list(items)
    wrong = InvalidArgumentError(
        f"{argument('marks')} must be three numbers or texts, for an empty cell, X and O, "
        f"such as '.bw' or '-1,0,1', not {brief(marks)}"
    )
    if not isinstance(items, Sequence) or isinstance(items, bytes | bytearray) or len(items) != 3:
        raise wrong
    try:
        tokens = list(map(token_of, items))
    except InvalidBoardError:
        raise wrong from None
    return [token.strip() if isinstance(token, str) else token for token in tokens]


def _key(cell: Cell, folds_case: bool) -> Cell:
    """What all spellings of a token share: 1, "1" and "1.0" are one."""
    if (number := number_of(cell)) is not None:
        return number
    text = str(cell)
    if re.fullmatch("-?[1-9][0-9]{4,19}", text):
        return int(text)
    return text.lower() if folds_case or text.lower() in MISSING else text
