"""Reads boards, moves and game files as people write them. What could mean two things is refused, not
guessed.

This file reads symcount's own notation, such as "XO./..X/O..", and is the way in for all others. Any other
board goes through stages. Here is one on its way:

    "  a b c            the rows of cells         the marks
     1 X 0 .     ->     X 0 .             ->      "XO...X..."
     2 . . X            . . X
     3 . . ."           . . .

A stage that is in doubt offers every way to take its input. The game's shape rules most of them out, and then
the rules do. A board is accepted only if all the ways that are left give the same marks.

Read in this order. The stages load on first use.

    reader.py      runs the stages, and settles whether a 0 is an empty cell or an O
    glyphs.py      turns bytes into text, and knows the characters that people write in a cell
    splitting.py   finds the cells, by way of the next four files, and explains a text that has none
    containers.py  finds them in lists and arrays
    pasted.py      makes lists of text such as "[[1, 0], [0, 2]]"
    lines.py       picks the lines of any other text, without the borders and the labels of the axes
    rows.py        cuts those lines into cells
    by_columns.py  reorders cells that were listed by columns
    marks.py       gives each cell its mark, by custom or by the caller's `marks`

    transcripts.py cuts the text of a game into its moves, and moves.py reads each of those
    game_file.py   reads and writes a game as JSON
"""

from collections.abc import Callable
from math import prod
from typing import Any, NamedTuple

from symcount._errors import InvalidArgumentError, InvalidBoardError, brief
from symcount._rules.legality import legal_position
from symcount._rules.play import Play
from symcount._rules.rules import Rules
from symcount._rules.start import Move, Start
from symcount._rules.text import BLOCKED, EMPTY, OPPONENT, board_text, place
from symcount._views.wording import argument, lacking

_MARKS = frozenset("XO.#")


class Writing(NamedTuple):
    """How the caller says that a board is written: the arguments of `Game.at`."""

    marks: object = None
    order: str = "rows"


def read_position(play: Play, board: object, turn: object, writing: Writing) -> Start:
    """The position that a board shows, if play can reach it."""
    if turn is not None and (not isinstance(turn, str) or turn.upper() not in OPPONENT):
        raise InvalidArgumentError(f"turn must be 'X' or 'O', not {brief(turn)}")
    player = turn.upper() if isinstance(turn, str) else None

    def position(cells: str) -> Start:
        return legal_position(play, cells, player)

    return position(read_marks(board, play.rules, check=position, writing=writing))


def read_marks(
    board: object,
    rules: Rules,
    *,
    check: Callable[[str], object] | None = None,
    may_be_illegal: bool = False,
    writing: Writing | None = None,
) -> str:
    """One of "XO.#" for each cell, or `InvalidBoardError`. A caller that takes no options gives no `writing`.

    check: raises `InvalidBoardError` for marks that play cannot reach. It only decides between two readings,
        such as those of a 0 that may be an O, so the caller must still check the result.
    may_be_illegal: without it, a board of numbers that fails `check` is refused here, with a note on how the
        numbers were read.
    """
    marks, order = writing or Writing()
    is_plain = marks is None and isinstance(order, str) and order == "rows"
    if not (is_plain and (cells := _in_own_notation(board, rules.shape))):
        from symcount._notation.reader import read

        def check_reading(reading: str) -> None:
            if check:
                check(with_blocked_cells(reading, rules))

        options_not_taken = () if writing else ("marks", "order", "turn")
        with lacking(*options_not_taken):
            cells = read(board, rules.shape, check_reading, may_be_illegal, marks, order)
    return with_blocked_cells(cells, rules)


def with_blocked_cells(marks: str, rules: Rules) -> str:
    """A blocked cell may be written as an empty one."""
    if not rules.blocked and BLOCKED not in marks:
        return marks
    for cell, (mark, usual) in enumerate(zip(marks, rules.empty_board, strict=True)):
        if mark != EMPTY and (mark == BLOCKED) != (usual == BLOCKED):
            cause = (
                f"{argument('blocked')} does not list that cell"
                if mark == BLOCKED
                else "that cell is blocked"
            )
            raise InvalidBoardError(f"the board has {mark!r} at {place(cell, rules.shape)}, but {cause}")
    return "".join(
        usual if mark == EMPTY else mark for mark, usual in zip(marks, rules.empty_board, strict=True)
    )


def read_cell(cell: Any, shape: tuple[int, ...]) -> int:
    if type(cell) is int:
        return cell
    from symcount._notation.moves import cell_of

    return cell_of(cell, shape)


def read_cells(item: Any, shape: tuple[int, ...]) -> list[int]:
    if type(item) is int:
        return [item]
    from symcount._notation.moves import cells_of

    return cells_of(item, shape)


def read_move(move: Any, rules: Rules) -> Move:
    """As `Game.moves` lists it. It need not be legal."""
    if rules.pieces != "either":
        return read_cell(move, rules.shape)
    from symcount._notation.moves import without_mark

    cell, mark = without_mark(move)
    return read_cell(cell, rules.shape), mark


def may_be_several_moves(move: Any, axes: int) -> bool:
    """Whether it is a list of numbers that could be either several moves or the coordinates of one cell."""
    if isinstance(move, str):
        return move.lstrip().startswith("[") and move.count(",") + 1 == axes > 1
    is_listed = isinstance(move, list) or getattr(move, "ndim", 0) == 1
    return is_listed and len(move) == axes > 1 and not any(isinstance(item, str) for item in move)


def _in_own_notation(board: object, shape: tuple[int, ...]) -> str | None:
    if type(board) is list and len(shape) == 2 and len(board) == shape[0]:
        if all(type(row) is list and len(row) == shape[1] for row in board):
            cells = [cell for row in board for cell in row]
            if all(type(cell) is str and cell in _MARKS for cell in cells):
                return "".join(cells)
    elif type(board) is str:
        marks = board.replace("/", "")
        if len(marks) == prod(shape) and set(marks) <= _MARKS and board in (marks, board_text(marks, shape)):
            return marks
    return None
