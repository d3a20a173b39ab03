"""From the text of a game to its moves, a word for each. The commands, `label` and the page all read it here.

People also write move numbers, coordinates, a result and a score, and any bare number could pass for a move.
So a number counts as one only where the text cannot be meant in another way.
"""

import re

from symcount._errors import InvalidArgumentError, InvalidBoardError, brief
from symcount._notation.glyphs import plain
from symcount._rules.rules import Rules
from symcount._views.wording import if_taken, method

_MOVE_NUMBER = re.compile(r"(?<![^\s,;])([0-9]++)\.(?![0-9])")  # "12." at the start of a word
_RESULT = re.compile(r"(?<=[\s,;])(?:1-0|0-1|1[/⁄]2-1[/⁄]2|\*)\Z")  # as in chess
_PRINTED_LIST = re.compile(r"\[((?:[^][]|\[[^][]*+\])*+)\]|\((\(.*\)),?\)")  # "[4, 0]" or "((1, 1), (0, 0))"
_CELL = re.compile(
    r"""
      [XOxo]? [(\[] [^()\[\]]*+ [)\]]   # coordinates in brackets, perhaps after a mark
    | [XOxo]? [a-zA-Z] [0-9]+           # a name such as b2, perhaps after a mark
    | [^\s;,()\[\]] [^\s;()\[\]]*       # anything else up to a gap, with its commas
    | [()\[\]]                          # a stray bracket
    """,
    re.VERBOSE,
)
_MARKED_COLUMN = re.compile(
    r"""
      [XOxo] (?: [0-9]+ | [a-zA-Z] )    # X4 or Od
    | [(\[] [^()\[\]]*+ [)\]]           # a pair such as (4, 'X')
    | [^\s,]+                           # anything else, which moves.py will refuse
    """,
    re.VERBOSE,
)
_NAMED_CELLS = re.compile(r"(?:[XOxo]?[a-zA-Z][0-9]++[\s,;]*+)++")  # "b2 a3" or "b2a3"
_BARE_NUMBER = re.compile(r"[-+]?[0-9]++")
_MOVES_AND_SCORE = re.compile(r"(\w++)[\s,]++([-+]?)(\d{1,2})")  # "4453 -2"


def listed_cells(text: str) -> list[str]:
    """A word for each cell. A comma parts the cells, unless something else does.

    So "4,0,8" is three cells, and "1,1 0,2" is two, each with its coordinates.
    """
    without_spaces_at_commas = ",".join(map(str.strip, _items(text).split(",")))
    cells = [cell.rstrip(",") for cell in _CELL.findall(without_spaces_at_commas)]
    has_only_commas = len(cells) == 1 and cells[0][0] not in "(["
    return cells[0].split(",") if has_only_commas else cells


def cell_words(text: str, rules: Rules, *, is_a_list: bool = False) -> list[str]:
    """The moves in "4 0", "1. b2 a3 1-0" or "[(1, 1), (0, 0)]". With `is_a_list`, "1,2" is two moves."""
    text = _without_result(text)
    numbered = _numbered_turns(text)
    moves = " ".join(numbered) or text
    words = listed_cells(moves)
    if not is_a_list and may_be_one_cell(moves, rules.shape):
        raise _coordinates_or_moves(text, words)
    numbers = list(filter(_BARE_NUMBER.fullmatch, words))
    if numbers == words:
        _check_bare_numbers(text, numbered, rules.shape)
    elif numbers and rules.pieces != "either" and all(re.search(r"[0-9]", word) for word in words):
        raise InvalidBoardError(
            f"{brief(text)} has the bare number {brief(numbers[0])} among other moves, where it may be a "
            "score or a move's number. Leave it out, or write all the cells in one way"
        )
    return words


def _check_bare_numbers(text: str, numbered: list[str], shape: tuple[int, ...]) -> None:
    """Refuses numbers that may be coordinates, as in "1. 0 1 2. 2 2", or of which the last may be a score."""
    if numbered:
        turns = list(map(listed_cells, numbered))
        if len(turns) > 1 and all(_may_be_coordinates(turn, shape) for turn in turns):
            raise _coordinates_or_moves(text, turns[0])
        _check_turns(text, turns)
    else:
        corner = ",".join("0" * len(shape))
        hint = f", and any coordinates in brackets, from ({corner})" if len(shape) > 1 else ""
        _check_not_grouped(text, hint)


def may_be_one_cell(text: str, shape: tuple[int, ...]) -> bool:
    """Whether the text may be the coordinates of one cell, as "1,2" and "[1, 2]" may."""
    return "," in text.rstrip(", ") and _may_be_coordinates(listed_cells(text), shape)


def column_words(text: str, rules: Rules, last: int) -> list[str]:
    """The moves in "4453", "1. d d 2. e c" or "[4, 4, 5, 3]". `last` is the number of the last column."""
    text = _without_result(text)
    if numbered := _numbered_turns(text):
        _check_turns(text, [turn.replace(",", " ").split() for turn in numbered])
    items = " ".join(numbered) or _items(text)
    if rules.pieces == "either":
        return _MARKED_COLUMN.findall(items)
    if items == text:  # it has neither move numbers nor brackets
        _check_for_score(text, last, highest=rules.cells // 2)
    words = items.replace(",", " ").split()
    run = "".join(words)
    if run.isascii() and run.isalpha():  # each letter is a column
        return list(run)
    if not all(word.isdecimal() for word in words) or re.search(r",\s*,", items):
        raise _no_columns(text, items)
    if not numbered:
        _check_not_grouped(text)
    is_printed_list = items != text and not numbered
    spaces_part_columns = last > 9 and (len(words) > 1 or bool(numbered))
    if "," in items or is_printed_list or spaces_part_columns:
        return words
    # Each digit is a column, unless two neighbours could together be one.
    if any(10 <= int(run[at : at + 2]) <= last for at in range(len(run) - 1)):
        raise InvalidBoardError(
            f"{brief(text)} is ambiguous with {len(rules.columns)} columns; put a comma after each number"
        )
    return list(run)


def _without_result(text: str) -> str:
    return _RESULT.sub("", (text if text.isascii() else plain(text)).strip()).rstrip()


def _items(text: str) -> str:
    """Without the brackets and quotes of a list as Python or JSON prints it."""
    if printed := _PRINTED_LIST.fullmatch(text.strip()):
        return re.sub(r"(['\"])(\w+)\1", r"\2", printed[1] or printed[2] or "")
    return text


def _numbered_turns(text: str) -> list[str]:
    """What follows each number in "1. b2 2. b3" or "1. b2 b3 2. c1". Nothing, if it has no numbers."""
    before, *parts = _MOVE_NUMBER.split(text)
    numbers = parts[::2]
    turns = [turn.strip().rstrip(",;") for turn in parts[1::2]]
    counts_up = numbers == [str(at + 1) for at in range(len(turns))]
    if numbers and (before.strip() or not all(turns) or not counts_up):
        raise InvalidBoardError(
            f"the move numbers in {brief(text)} do not count 1., 2., 3. from its start, with a move after "
            "each; mend them, or leave them out"
        )
    return turns


def _check_turns(text: str, turns: list[list[str]]) -> None:
    """A score would make the last turn longer than the first."""
    if len(turns[-1]) > len(turns[0]) and _BARE_NUMBER.fullmatch(turns[-1][-1]):
        raise _score(text, turns[-1][-1], "Leave a score out, or else the move numbers")


def _check_not_grouped(text: str, hint: str = "") -> None:
    """Numbers in groups, as on the lines "3 2" and "1 4", may be anything: the groups mean something."""
    if _PRINTED_LIST.fullmatch(text):
        return
    for between in filter(text.__contains__, "\n\r;,\t"):
        # After a comma, a list goes on in the next line.
        parts = re.sub(r",\s+", ",", text).split(between)
        groups = [numbers for part in parts if (numbers := re.findall(r"[-+\d]+", part))]
        several = next((group for group in groups if len(group) > 1), None)
        if len(groups) > 1 and several:
            raise InvalidBoardError(
                f"{brief(text)} is ambiguous: {brief(' '.join(several))} may be several moves, a move after "
                "its number, or a row and a column. Write the moves on one line, with only spaces between "
                f"them{hint}"
            )


def _check_for_score(text: str, last: int, highest: int) -> None:
    """Solvers' benchmark files put a score after the moves, where it could pass for more of them.

    So "4453 -2" and "4453 2" are refused. "44 53" passes, since 53 is above the `highest` score. So does
    "12 3" on a board that has a column 12.
    """
    if not (line := _MOVES_AND_SCORE.fullmatch(text)):
        return
    moves, sign, number = line.groups()
    is_one_column = (last > 9 or "," in text) and _is_number_up_to(moves, last)
    follows_a_run = len(moves) > 2 or (len(moves) == 2 and int(number) <= highest)
    if (sign or (follows_a_run and not is_one_column)) and not _NAMED_CELLS.fullmatch(moves):
        raise _score(text, sign + number, "Leave a score out, or put a comma after each column")


def _may_be_coordinates(words: list[str], shape: tuple[int, ...]) -> bool:
    """Whether they could be one cell, counted from 0 or from 1, with the axes in any order."""
    return len(words) == len(shape) > 1 and all(_is_number_up_to(word, max(shape)) for word in words)


def _is_number_up_to(word: str, highest: int) -> bool:
    return word.isdecimal() and len(word) < 9 and int(word) <= highest  # int() refuses a very long word


def _coordinates_or_moves(text: str, numbers: list[str]) -> InvalidArgumentError:
    hint = ", with no move numbers" if "." in text else ""
    return InvalidArgumentError(
        f"{brief(text)} is ambiguous: write '({','.join(numbers)})' for one cell, "
        f"or '{' '.join(numbers)}' for {len(numbers)} moves{hint}"
    )


def _score(text: str, number: str, advice: str) -> InvalidBoardError:
    return InvalidBoardError(
        f"{brief(text)} is ambiguous: the last number, {number[:20]}, may be a score. {advice}"
    )


def _no_columns(text: str, items: str) -> InvalidBoardError:
    hint = ""
    if _NAMED_CELLS.fullmatch(items):
        hint = "; these are cells, so keep only their letters" + if_taken(
            "play", f", or give them to {method('play')}"
        )
    return InvalidBoardError(
        f"columns must be numbers or else letters, such as '4453' or 'ddec', not {brief(text)}{hint}"
    )
