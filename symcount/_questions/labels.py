"""A file of positions, with the truth about each."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import IO, TYPE_CHECKING, Any

from symcount._errors import InvalidArgumentError, InvalidBoardError, brief, whole_number
from symcount._game import Game, start_of
from symcount._notation.by_columns import written_shape
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions.query import checked_path
from symcount._questions.tables import SolvedTable
from symcount._views.wording import argument, counted, lacking

if TYPE_CHECKING:
    from symcount._sheets.forms import Faults
    from symcount._sheets.reader import Rows

_EXTRAS = ("value", "best-moves", "fastest-moves", "move-values", "games", "plies", "canonical")
_TURNS = {"x": "X", "o": "O", "either": "either"}
_OUR_GAMES = ["moves", "board", "outcome", "multiplicity"]  # finished games, with no word of who began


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
    from symcount._questions import readings
    from symcount._questions.labelling import Labeller
    from symcount._sheets.budget import Budget
    from symcount._sheets.forms import Moves, Notation
    from symcount._sheets.reader import Sheet

    planner, wanted = Planner(engine), _checked_extras(extras)
    written_shape(start_of(game).rules.shape, order)
    if first is not None and (first := whole_number(first, argument("first"))) not in (0, 1):
        raise InvalidArgumentError(f"{argument('first')} must be 0 or 1, not {brief(first)}")
    if turn is not None and str(turn).lower() not in _TURNS:
        raise InvalidArgumentError(f"{argument('turn')} must be 'X', 'O' or 'either', not {brief(turn)}")
    if not isinstance(columns, Sequence | None):
        raise InvalidArgumentError(f"columns must be text such as '2-10' or a list, not {brief(columns)}")
    for name, function in ("on_bad", on_bad), ("on_note", on_note):
        if function is not None and not callable(function):
            raise InvalidArgumentError(f"{name} must be a function, not {brief(function)}")
    turn, note = turn and _TURNS[turn.lower()], on_note or (lambda _: None)
    if turn in ("X", "O"):
        game = game.at(game.board, turn=turn)
    items = columns.split(",") if isinstance(columns, str) else columns
    names = None if items is None else [str(item).strip().lower() for item in items]
    notation = Notation(game, names, marks, order, first, turn)
    if hasattr(file, "read") and not hasattr(file, "readinto"):
        raise InvalidArgumentError("the file must be open for reading bytes, with mode 'rb'")
    limit = planner.engine.memory_limit
    budget = Budget(planner.resources(), has_limit=bool(limit))
    sheet = Sheet(file if hasattr(file, "read") else checked_path(file), notation, budget)
    if budget.held and limit:  # the tables get what the file leaves
        planner = Planner(
            replace(planner.engine, memory_limit=max(limit - budget.held, limit // 4)), planner.deadline
        )
    has_moves = isinstance(sheet.layout.form, Moves)
    if has_moves and turn == "either":
        raise InvalidArgumentError(f"moves do not show who began; pass {argument('turn', 'X')} or O")
    is_open = (
        turn == "either"
        or sheet.layout.turn is not None
        or (not turn and sheet.header == _OUR_GAMES and game.pieces == "own")
    )
    labeller = Labeller(game, is_open and not has_moves, wanted, table, planner)
    turn_check = (
        None
        if is_open or turn
        else readings.TurnCheck(sheet, game, partial(Labeller, game, True, wanted, table, planner))
    )

    def report(rows: Rows, faults: Faults) -> None:
        for row in sorted(faults):
            error = InvalidBoardError(readings.placed(sheet, rows, row, faults[row]))
            if on_bad is None:
                raise error
            on_bad(error)

    def batches() -> Iterator[dict[str, Any]]:
        for number, rows in enumerate(sheet.batches):
            planner.deadline.check()
            if not number:
                note(readings.described(sheet, rows, game, labeller))
                readings.refuse_if_other_marks_fit(sheet, rows, labeller)
            if turn_check:
                turn_check.refuse_if_unread(rows)
            if not number:
                readings.refuse_if_in_doubt(sheet, rows, notation, labeller)
            report(rows, faults := labeller.admit(rows.boards, rows.turns, rows.faults))
            added, undecided = labeller.columns()
            report(rows, undecided)
            texts, faults = rows.columns, faults | undecided
            if faults:
                texts = [[text for row, text in enumerate(column) if row not in faults] for column in texts]
            if not number or len(added["final"]):
                yield dict(zip(_distinct(sheet.layout.names, added), texts, strict=True)) | added
        if sheet.passed_over:
            note(
                f"Passed over {', '.join(counted(count, kind) for kind, count in sheet.passed_over.items())}."
            )

    stream = batches()
    return chain([next(stream)], stream)  # so that most errors come at the call


def label_boards(
    game: Game, batches: Iterable[Any], *, extras: Iterable[str] = (), engine: Engine | None = None
) -> Iterator[dict[str, Any]]:
    """For each array of boards, the arrays that `label_file` adds. It searches until a table is cheaper."""
    from symcount._questions.labelling import Labeller
    from symcount._rules.arrays import checked_boards

    rules = start_of(game).rules
    with lacking("turn"):
        labeller = Labeller(game, False, _checked_extras(extras), None, Planner(engine))
    if not isinstance(batches, Iterable):
        raise InvalidArgumentError(f"batches must be a list of arrays of boards, not {brief(batches)}")

    @lacking("turn")
    def labelled(boards: Any) -> dict[str, Any]:
        if faults := labeller.admit(checked_boards(boards, rules), 0, {}):
            raise InvalidBoardError(f"board {min(faults)}: {faults[min(faults)]}")
        return labeller.columns()[0]

    return map(labelled, batches)


def _checked_extras(extras: Any) -> set[str]:
    given = (
        extras.split(",") if isinstance(extras, str) else extras if isinstance(extras, Iterable) else [extras]
    )
    names = {str(name).strip().replace("_", "-") for name in given}
    if not names <= set(_EXTRAS):
        raise InvalidArgumentError(f"extras must be some of {', '.join(_EXTRAS)}, not {brief(extras)}")
    return names


def _distinct(names: list[str], added: dict[str, Any]) -> list[str]:
    """The file's names give way to those of the added columns, and to each other."""
    taken = {*added, *(f"{name}_moves" for name in added.keys() & {"best", "fastest"})}  # in text formats
    distinct = []
    for name in names:
        while name in taken:
            name = f"input_{name}"
        taken.add(name)
        distinct.append(name)
    return distinct
