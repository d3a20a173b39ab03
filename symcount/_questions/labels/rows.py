"""Takes the rows of a file through the checks on its reading and through the labeller."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from symcount._errors import InvalidArgumentError, InvalidBoardError
from symcount._planner.planner import Planner
from symcount._questions.labels.labeller import Labeller
from symcount._questions.labels.misreadings import (
    TurnCheck,
    described,
    placed,
    refuse_if_in_doubt,
    refuse_if_other_marks_fit,
)
from symcount._questions.tables import SolvedTable
from symcount._sheets.budget import Budget
from symcount._sheets.fields import Faults
from symcount._sheets.moves import Moves
from symcount._sheets.notation import Notation
from symcount._sheets.reader import Rows, Sheet
from symcount._views.batches import Batch
from symcount._views.wording import argument, counted

_EXPORTED_GAMES = ["moves", "board", "outcome", "multiplicity"]  # a header that does not say who began


def labelled_rows(
    file: Any,
    notation: Notation,
    extras: set[str],
    table: SolvedTable | None,
    planner: Planner,
    on_bad: Callable[[InvalidBoardError], object] | None,
    on_note: Callable[[str], object] | None,
) -> Iterator[Batch]:
    """The batches of `label_file`. There is always a first one, even if it has no rows."""
    game = notation.game
    note = on_note or (lambda _: None)
    sheet, planner = _opened(file, notation, planner)
    has_moves = isinstance(sheet.layout.form, Moves)
    if has_moves and notation.turn == "either":
        raise InvalidArgumentError(f"moves do not show who began; pass {argument('turn', 'X')} or O")
    by_either = _either_may_have_begun(sheet, notation)
    labeller = Labeller(game, by_either and not has_moves, extras, table, planner)
    turn_check = None
    if not (by_either or notation.turn):
        turn_check = TurnCheck(sheet, game, partial(Labeller, game, True, extras, table, planner))

    def report(rows: Rows, faults: Faults) -> None:
        for row in sorted(faults):
            error = InvalidBoardError(placed(sheet, rows, row, faults[row]))
            if on_bad is None:
                raise error
            on_bad(error)

    for number, rows in enumerate(sheet.batches):
        planner.deadline.check()
        is_first = number == 0
        if is_first:
            note(described(sheet, rows, game, labeller))
            refuse_if_other_marks_fit(sheet, rows, labeller)
        if turn_check:
            turn_check.refuse_if_unread(rows)
        if is_first:
            refuse_if_in_doubt(sheet, rows, notation, labeller)

        faults = labeller.admit(rows.boards, rows.turns, rows.faults)
        report(rows, faults)
        added, ambiguous = labeller.columns()
        report(rows, ambiguous)
        if is_first or len(added["final"]):
            names = _distinct_names(sheet.layout.names, added)
            yield dict(zip(names, _without(faults | ambiguous, rows.columns), strict=True)) | added

    if sheet.passed_over:
        note(f"Passed over {', '.join(counted(count, kind) for kind, count in sheet.passed_over.items())}.")


def _opened(file: Any, notation: Notation, planner: Planner) -> tuple[Sheet, Planner]:
    """The file, and a planner whose tables get the memory that the file leaves."""
    limit = planner.engine.memory_limit
    budget = Budget(planner.resources(), has_limit=bool(limit))
    sheet = Sheet(file, notation, budget)
    if budget.held and limit:
        left = max(limit - budget.held, limit // 4)
        planner = Planner(replace(planner.engine, memory_limit=left), planner.deadline)
    return sheet, planner


def _either_may_have_begun(sheet: Sheet, notation: Notation) -> bool:
    if notation.turn == "either" or sheet.layout.turn is not None:
        return True
    return not notation.turn and sheet.header == _EXPORTED_GAMES and notation.game.pieces == "own"


def _without(faults: Faults, columns: Sequence[list[str]]) -> Sequence[list[str]]:
    if not faults:
        return columns
    return [[text for row, text in enumerate(column) if row not in faults] for column in columns]


def _distinct_names(names: list[str], added: dict[str, Any]) -> list[str]:
    """The names of the file's own columns. One that is taken gets "input_" before it."""
    taken = {*added, *(f"{name}_moves" for name in added.keys() & {"best", "fastest"})}  # in text formats
    distinct = []
    for name in names:
        while name in taken:
            name = f"input_{name}"
        taken.add(name)
        distinct.append(name)
    return distinct
