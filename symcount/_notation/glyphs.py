"""From a file's bytes to text, and the characters and words that people write in a cell."""

import json
import re
import unicodedata

from symcount._errors import SymcountError
from symcount._rules.text import BLOCKED, EMPTY

# Text stays a str even when it is digits, because a typed "0" may be the letter O and the number 0 is not.
Cell = str | int

# These mean an empty cell in some notations and a player in others: "b" is blank, or black. So one counts as
# empty only if the board has no other mark for that.
DOUBTFUL_EMPTIES = frozenset("be*□▢◻◽⬜⬛🔲🔳")
# A colour does not say who moved first, so these need the caller's `marks`.
STONES = frozenset("●◉■⚫⚪🔴🟡🔵🟢🟠🟣")
# How programs write a missing value.
MISSING = ("", "na", "nan", "nil", "none", "null")
# Private-use characters, which take the place of the caller's own tokens while a text is split.
STAND_INS = {"\U0010fff0": EMPTY, "\U0010fff1": "X", "\U0010fff2": "O"}

# The X and the O include their Cyrillic and Greek look-alikes.
_MARKS = {
    **dict.fromkeys("x×✕✖✗✘╳❌❎хχ", "X"),
    **dict.fromkeys("o○◯〇⭕оο", "O"),
    **dict.fromkeys([*"._-·・∙⋅➖", *DOUBTFUL_EMPTIES], EMPTY),
    **dict.fromkeys(["blank", "empty", *MISSING], EMPTY),
    **STAND_INS,
    BLOCKED: BLOCKED,
}

_PLAIN = str.maketrans(
    {
        # Box drawing: corners and joints, then the straight pieces. The last one, ╳, is a mark.
        **dict.fromkeys(map(chr, range(0x2500, 0x2571)), "+"),
        **dict.fromkeys("─━═┄┅┈┉╌╍", "="),
        **dict.fromkeys("│┃║┆┇┊┋╎╏¦", "|"),
        **dict.fromkeys("−‐–—", "-"),
        **dict.fromkeys("‘’", "'"),
        **dict.fromkeys("“”", '"'),
        **dict.fromkeys("\x85\u2028\u2029", "\n"),
        # Zero-width characters, emoji style selectors, and the keycap around a digit.
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0e\ufe0f\u20e3", ""),
    }
)


def plain(text: str) -> str:
    """The text with ASCII for its full-width, typographic and box-drawing characters."""
    return unicodedata.normalize("NFKC", text).translate(_PLAIN)


def mark_of(cell: Cell) -> str | None:
    """X, O, "." or "#" for a cell that says so by itself. A number does not."""
    return _MARKS.get(cell.lower()) if isinstance(cell, str) else None


def number_of(cell: Cell) -> int | None:
    """The whole number in a cell. NumPy prints floats as "1." or "1.000e+00", and spreadsheets as "1,0"."""
    if isinstance(cell, int):
        return cell
    whole = re.fullmatch(r"([-+]?(?:0|[1-9][0-9]{0,3}))(?:[.,]0*)?(?:[eE]\+?00?)?", cell)
    return int(whole[1]) if whole else None


def is_long_cell(text: str) -> bool:
    """Whether several characters are one cell, as "-1" and "None" are, and so no row."""
    return len(text) > 1 and (bool(mark_of(text)) or (number_of(text) is not None and not text.isdigit()))


def is_word(text: str) -> bool:
    """Whether the text is a word such as "positive", and neither a mark nor a run of marks."""
    return len(text) > 2 and text.isalpha() and not mark_of(text) and not all(map(mark_of, text))


MAX_INPUT = 1 << 20


def decode(source: str | bytes | bytearray, noun: str, error: type[SymcountError]) -> str:
    """The text, with plain line ends and no byte order mark. `noun` names it in an `error`."""
    if len(source) > MAX_INPUT:
        raise error(f"the {noun} is over 1 MB, the limit; check that it is the right file")
    if not isinstance(source, str):
        try:
            source = source.decode(json.detect_encoding(source))
        except UnicodeDecodeError as fault:
            raise error(
                f"the {noun} is not UTF-8 or UTF-16 text (see byte {fault.start + 1:,}); save it as UTF-8"
            ) from None
    # Old Windows tools end a file with Ctrl-Z, and text mode can double the CR.
    text = source.lstrip("\ufeff").removesuffix("\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
