"""Reads a board as people write it. What could mean two boards is refused, never guessed.

symcount's own notation is read here. Any other goes through stages that load on first use:

    glyphs      bytes                           -> text; and what one cell can say
    containers  lists and arrays, pasted or not -> rows of cells, if they fit the game
    lines       other text                      -> lines without rules and axis labels -> rows of cells
    splitting   runs those stages, and says why a text fits in no way
    by_columns  cells listed by columns         -> cells listed by rows
    marks       cells                           -> X, O and ".", by custom or by the caller's own tokens
    reader      runs the rest, and accepts a board only if one reading is left

A game's text is cut into its moves by `transcripts`, and `moves` reads each of those.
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
    """A legal position."""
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

    `check` raises `InvalidBoardError` for marks that are not legal. It serves to rule out rival
    readings, as of a doubtful 0, which is refused without it. The caller still checks the result.
    An illegal board of number codes is refused with a note on them, unless it `may_be_illegal`.
    """
    marks, order = writing or Writing()
    is_plain = marks is None and isinstance(order, str) and order == "rows"
    if not (is_plain and (cells := _in_own_notation(board, rules.shape))):
        from symcount._notation.reader import read

        checked = check and (lambda each: check(with_blocked_cells(each, rules)))
        with lacking(*(() if writing else ("marks", "order", "turn"))):
            cells = read(board, rules.shape, checked, may_be_illegal, marks, order)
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
