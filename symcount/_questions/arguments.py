"""The checks on arguments that several questions share."""

from __future__ import annotations

import io
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, BinaryIO, cast

from symcount._contract.requests import EQUIVALENT_MOVES, SYMMETRY
from symcount._errors import CheckpointError, InvalidArgumentError, brief, whole_number
from symcount._game import Game, start_of
from symcount._notation import read_marks
from symcount._rules.allowed import STANDARD_RULES
from symcount._rules.play import Play
from symcount._rules.start import Start
from symcount._views.wording import argument

if TYPE_CHECKING:
    from fractions import Fraction

_MAX_DECIMAL_PLACES = 400


def checked_up_to(up_to: object, *, games: bool = False) -> str | None:
    allowed = (None, SYMMETRY, EQUIVALENT_MOVES) if games else (None, SYMMETRY)
    if isinstance(up_to, str | None) and up_to in allowed:
        return up_to
    only_games = ", which is for games only" if isinstance(up_to, str) and up_to == EQUIVALENT_MOVES else ""
    choices = " or ".join(repr(choice) for choice in allowed if choice)
    raise InvalidArgumentError(
        f"{argument('up_to')} must be {choices} if it is given, not {brief(up_to)}{only_games}"
    )


def checked_path(path: Any) -> str:
    name = os.fsdecode(path) if isinstance(path, str | os.PathLike) else ""
    if not name or "\0" in name:
        raise InvalidArgumentError(f"path must be the name of a file, not {brief(path)}")
    return os.path.expanduser(name)  # noqa: PTH111


def start_of_fills(game: Game, board: object) -> Start:
    """The start of a question about fills. A fill has no turns, so `board` may hold any marks.

    Who has a line depends only on the cells and the winning lines, so the rules of play are dropped. It is
    not known whether a new rule may be dropped, so one is refused.
    """
    start = start_of(game)
    STANDARD_RULES.require(start.rules, "a question about fills")
    rules = start.rules.only("misere", "blocked", "pattern")
    if board is None:
        marks, turn = start.marks, start.turn
    else:
        marks, turn = read_marks(board, rules), "X"
    # The turn changes no fill, but checkpoints are filed under it, so it is kept.
    begun_by_x = Start(Play(rules), marks)
    return begun_by_x if begun_by_x.turn == turn else Start(Play(rules, swapped=True), marks)


def depth_for(start: Start, max_ply: object) -> int:
    """How many moves to look ahead from the start, to reach `max_ply` or the end of the game."""
    if max_ply is None:
        return len(start.empty)
    ply = whole_number(max_ply, argument("max_ply"))
    if ply < start.ply:
        raise InvalidArgumentError(
            f"{argument('max_ply')} must be at least {start.ply}, the marks already on the board, "
            f"not {brief(ply)}"
        )
    return min(ply - start.ply, len(start.empty))


def probability(p: Any) -> Fraction:
    """A float is read as the decimal that was typed, so 0.1 is 1/10."""
    import numbers
    from decimal import Decimal
    from fractions import Fraction

    chance = None
    if isinstance(p, numbers.Rational) and not isinstance(p, bool):
        chance = Fraction(int(p.numerator), int(p.denominator))
    elif isinstance(p, numbers.Real | Decimal) and not isinstance(p, bool):
        typed = Decimal(str(p))
        if typed.is_finite() and abs(typed.adjusted()) <= _MAX_DECIMAL_PLACES:
            chance = Fraction(typed)
    if chance is None or not 0 <= chance <= 1:
        raise InvalidArgumentError(
            f"p must be a number from 0 to 1, such as 0.3 or Fraction(1, 3), not {brief(p)}"
        )
    return chance


def save_to(path: Any, write: Callable[[BinaryIO], None], what: str) -> None:
    """Writes a file whole or not at all. `path` may also be a file that is open for writing bytes."""
    from symcount._views.whole_file import whole_file

    if isinstance(path, io.BufferedIOBase):
        write(cast(BinaryIO, path))
        return
    try:
        with whole_file(checked_path(path)) as file:
            write(file)
    except OSError as error:
        raise CheckpointError(f"cannot save the {what} as {error.filename!r}: {error.strerror}") from error
