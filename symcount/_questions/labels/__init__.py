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
    """Reads a data set of positions from a file, and adds to each row who wins under perfect play.

    game: the rules of the game that the positions are from.
    file: a file's name, or a file that is open for reading bytes. It may be delimited text such as CSV, JSON,
        JSON Lines, Parquet or NumPy's .npz. A row holds a board, a column for each cell, or moves.
    extras: the names of more columns to add, as below.
    table: a `SolvedTable` in which to look boards up. Others are searched until a new table is cheaper.
    columns: the columns that hold the position, by name or by number from 1, such as "2-10". One more may
        follow that says who is next. By default they are found from the header and the first rows.
    marks: what stands for an empty cell, X and O, if the board has other signs, such as (-1, 0, 1) or ".bw".
    order: "rows" if the board is listed row by row from the top, or "columns" if it is listed column by
        column, each from the bottom.
    first: for moves that are written as columns of the board, the number of the first column, 1 or 0.
    turn: who began the games, "X", "O" or "either". By default it is the player who begins `game`, unless a
        column says who is next.
    on_bad: a function that is given the error of each bad row. The row is then left out.
    on_note: a function that is given messages on how the file is read, and what was passed over.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns an iterator over batches of rows, in order. A batch is a dict of the file's own columns, as lists
    of text, and then of NumPy arrays in which 1 is X, -1 is O, and 0 is an empty cell or a draw. Those are
    the `boards`, whether each is `final`, its `outcome` if so, and its `value` under perfect play. Each extra
    adds:

        "best-moves"      `best`: for each cell, whether that move keeps the value
        "fastest-moves"   `fastest`: whether it also wins soonest or loses latest
        "move-values"     `move_values` and `move_plies`: the value and the moves left after each move
        "games"           the numbers of games that go on from the board, by outcome
        "plies"           `plies`: the moves left, if the winner hurries and the loser delays
        "canonical"       `canonical`: the one board that stands for it and its symmetric boards

    Raises InvalidBoardError for a row that holds no legal position, unless `on_bad` takes the error. It does
    so too if the file could be read in two ways, and the message then says which argument settles it.

    >>> from io import BytesIO
    >>> rows = next(label_file(Game.grid((3, 3)), BytesIO(b"XX./OO./...")))
    >>> rows["value"].tolist()
    [1]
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
    """Finds who wins under perfect play on each board of a stream of arrays.

    It searches the boards one by one, until it would be cheaper to solve the whole game.

    game: the rules of the game that the boards are from.
    batches: arrays of shape (n, *game.shape) or (n, cells), with 1 for X, -1 for O and 0 for an empty cell.
    extras: more columns to add, out of "best-moves", "fastest-moves", "move-values", "games", "plies" and
        "canonical". `label_file` describes each.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns an iterator with a dict of NumPy arrays for each batch: the `boards`, whether each is `final`, its
    `outcome` if so, its `value` under perfect play, and the extras. An outcome or a value is 1 for X, -1 for
    O and 0 for a draw. Raises InvalidBoardError on coming to a board that play cannot reach.

    >>> boards = [[1, 1, 0, -1, -1, 0, 0, 0, 0], [0] * 9]
    >>> next(label_boards(Game.grid((3, 3)), [boards]))["value"].tolist()
    [1, 0]
    """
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
