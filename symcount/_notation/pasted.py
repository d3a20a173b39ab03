"""From pasted source to lists: Python, JSON, C-style braces, and arrays as NumPy prints them.

Neither `json` nor `ast` reads NumPy's lists, which have no commas, or marks without quotes.
"""

import re
from typing import Any

from symcount._errors import InvalidBoardError, brief
from symcount._notation.containers import MAX_DEPTH, nested_too_deeply
from symcount._notation.glyphs import Cell, number_of

_CLOSERS = {"[": "]", "(": ")", "{": "}"}
# What may come before the first bracket, as in "board = np.array(".
_OPENING = re.compile(r"\s*+(?:\w++\s*+=\s*+)?(?:[\w.]*(?:array|tensor|matrix|Matrix)(?=\())?(?=[\[({])")
_NUMPY_SCALAR = re.compile(r"\b(?:np|numpy)\.\w{1,12}\(([^()\[\]]{1,40})\)")
_DTYPE = re.compile(r"\bdtype ?= ?[^,()]{1,40}")
# A comment, a quoted text, a bare word, or any one character.
_TOKEN = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'|[^\s\[\](){},:"']+|\S""")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")


def is_pasted(text: str) -> bool:
    return bool(_OPENING.match(text))


def parse(text: str) -> list[Any]:
    """The lists in the text. Several in a row, as a loop prints them, are the items of one."""
    text = _DTYPE.sub("", _NUMPY_SCALAR.sub(r"\1", _OPENING.sub("", text, count=1))).rstrip("; \n")
    tokens = [token for token in _TOKEN.findall(text) if not token.startswith("#")]
    quoted = any(token[0] in "'\"" for token in tokens)
    lists: list[list[Any]] = [[]]
    closers: list[str] = []
    for previous, token in zip(["", *tokens], tokens, strict=False):
        if token in _CLOSERS:
            if len(closers) == MAX_DEPTH:
                raise nested_too_deeply()
            lists[-1].append([])
            lists.append(lists[-1][-1])
            closers.append(_CLOSERS[token])
        elif closers and token == closers[-1]:
            lists.pop()
            closers.pop()
        elif token == ":":
            raise InvalidBoardError("this is a mapping or a game file; give only the board's cells")
        elif token in ")]}'\"":
            raise InvalidBoardError(f"the board has an unmatched {brief(token)}")
        elif token != ",":
            lists[-1].append(_cell(token, quoted))
        elif previous in (",", *_CLOSERS):
            raise InvalidBoardError(
                "the board has a comma with no cell before it; write '.' for an empty cell"
            )
    if closers:
        raise InvalidBoardError(f"the board is cut short: it lacks a closing {closers[-1]!r}")
    board = lists[0]
    while len(board) == 1 and isinstance(board[0], list):
        board = board[0]
    return board


def unescaped(text: str) -> str:
    """Undoes the escapes of a string literal. They also come from a shell, which leaves "\\n" as it was
    typed.
    """
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    return text.replace("\\r\\n", "\n").replace("\\n", "\n").replace("\\/", "/")


def _cell(token: str, quoted: bool) -> Cell | bool:
    if token[0] in "'\"":
        return unescaped(token[1:-1])
    if token.lower() in ("true", "false"):
        return token.lower() == "true"
    # Where letters have quotes, a bare 0 is surely a number.
    number = number_of(token) if quoted else None
    return token if number is None else number
