"""Labels a data set of positions with the truth about each: `label_file` and `label_boards`.

`_sheets/` reads the file. Read the rest from here down:

    rows          takes a file's rows through the checks and the labeller, batch by batch
    misreadings   refuses a file that may have been read in the wrong way
    labeller      which boards are legal, whoever began the game
    columns       the columns of the legal boards
    lazy_table    when to stop searching board by board, and make a table
    one_board     the search of one board

Those load NumPy, so they are imported only when a function here is called.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import IO, Any

from symcount._errors import InvalidArgumentError, InvalidBoardError, brief
from symcount._game import Game, start_of
from symcount._notation.by_columns import written_shape
from symcount._notation.moves import checked_first_column
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions.arguments import checked_path
from symcount._questions.tables import SolvedTable
from symcount._rules.allowed import STANDARD_RULES
from symcount._views.wording import argument, lacking

_EXTRAS = ("value", "best-moves", "fastest-moves", "move-values", "games", "plies", "canonical")
_TURNS = {"x": "X", "o": "O", "either": "either"}


def label_file(
    game: Game,
    file: str | os.PathLike[str] | IO[bytes],
    *,
    extras: Iterable[str] = (),
    table: SolvedTable | None = None,
    columns: str | Sequence[str | int] | None = None,
    marks: Sequence[Any] | None = None,
    order: str = "rows",
    first: int | None = None,
    turn: str | None = None,
    on_bad: Callable[[InvalidBoardError], object] | None = None,
    on_note: Callable[[str], object] | None = None,
    engine: Engine | None = None,
) -> Iterator[dict[str, Any]]:
    """The rows of a data set, in order and in batches. Each batch is a dict of columns.

    The file's own columns are lists of text. After them come the arrays `boards`, `final`, `outcome` and
    `value`, and those of the `extras`: "best-moves", "fastest-moves", "move-values", "games", "plies" and
    "canonical". `turn` says who began: "X", "O" or "either". Without it, a column that may say who is next
    must be read, and `columns` can name it after those of the position.

    A row that holds no legal position raises `InvalidBoardError`, unless `on_bad` takes the error; then the
    row is left out. `on_note` is told how the file is read, and what was passed over.
    """
    from symcount._questions.labels.rows import labelled_rows
    from symcount._sheets.notation import Notation

    planner = Planner(engine)
    wanted = _checked_extras(extras)
    _require_known_rules(game)
    written_shape(start_of(game).rules.shape, order)  # which checks the order
    first = None if first is None else checked_first_column(first)
    turn = _checked_turn(turn)
    names = _checked_columns(columns)
    for name, function in ("on_bad", on_bad), ("on_note", on_note):
        if function is not None and not callable(function):
            raise InvalidArgumentError(f"{name} must be a function, not {brief(function)}")
    if turn in ("X", "O"):
        game = game.at(game.board, turn=turn)
    notation = Notation(game, names, marks, order, first, turn)
    batches = labelled_rows(_checked_file(file), notation, wanted, table, planner, on_bad, on_note)
    return chain([next(batches)], batches)  # so that most errors come at the call


def label_boards(
    game: Game, batches: Iterable[Any], *, extras: Iterable[str] = (), engine: Engine | None = None
) -> Iterator[dict[str, Any]]:
    """For each array of boards, the arrays that `label_file` adds. It searches until a table is cheaper."""
    from symcount._questions.labels.labeller import Labeller
    from symcount._rules.arrays import checked_boards

    _require_known_rules(game)
    rules = start_of(game).rules
    with lacking("turn"):
        labeller = Labeller(game, False, _checked_extras(extras), None, Planner(engine))
    if not isinstance(batches, Iterable):
        raise InvalidArgumentError(f"batches must be a list of arrays of boards, not {brief(batches)}")

    @lacking("turn")
    def labelled(boards: Any) -> dict[str, Any]:
        if faults := labeller.admit(checked_boards(boards, rules), 0, {}):
            raise InvalidBoardError(f"board {min(faults)}: {faults[min(faults)]}")
        batch, _ = labeller.columns()
        return batch

    return map(labelled, batches)


def _require_known_rules(game: Game) -> None:
    """Labels rest on solved tables, on the arrays and on the check of legality, which take no new rule."""
    STANDARD_RULES.require(start_of(game).rules, "labelling")


def _checked_turn(turn: object) -> str | None:
    if turn is not None and str(turn).lower() not in _TURNS:
        raise InvalidArgumentError(f"{argument('turn')} must be 'X', 'O' or 'either', not {brief(turn)}")
    return _TURNS.get(str(turn).lower())


def _checked_columns(columns: object) -> list[str] | None:
    if columns is None:
        return None
    if not isinstance(columns, Sequence):
        raise InvalidArgumentError(f"columns must be text such as '2-10' or a list, not {brief(columns)}")
    items = columns.split(",") if isinstance(columns, str) else columns
    return [str(item).strip().lower() for item in items]


def _checked_file(file: Any) -> Any:
    if not hasattr(file, "read"):
        return checked_path(file)
    if not hasattr(file, "readinto"):
        raise InvalidArgumentError("the file must be open for reading bytes, with mode 'rb'")
    return file


def _checked_extras(extras: Any) -> set[str]:
    if isinstance(extras, str):
        given: Iterable[Any] = extras.split(",")
    else:
        given = extras if isinstance(extras, Iterable) else [extras]
    names = {str(name).strip().replace("_", "-") for name in given}
    if not names <= set(_EXTRAS):
        raise InvalidArgumentError(f"extras must be some of {', '.join(_EXTRAS)}, not {brief(extras)}")
    return names
