"""`Labeller`: says which boards of a batch are legal, and gives their columns.

A data set may hold games that either player began. So there is a `ColumnMaker` for each beginner, and a board
that both can have reached is kept only if they give it the same columns.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from symcount._errors import InvalidArgumentError, InvalidBoardError
from symcount._game import Game, start_of
from symcount._planner.methods import able_methods
from symcount._planner.planner import Planner
from symcount._questions.labels.columns import ColumnMaker, rows_where
from symcount._questions.perfect import value_query
from symcount._questions.tables import SolvedTable, oriented_of
from symcount._rules.arrays import Array, marks_of
from symcount._rules.text import EMPTY, OPPONENT
from symcount._sheets.fields import Faults
from symcount._views.batches import Batch
from symcount._views.wording import argument, if_taken, lacking


class Labeller:
    """Takes a batch in two steps, so that a bad row is reported before any search is spent on the others."""

    def __init__(
        self, game: Game, by_either: bool, extras: set[str], table: SolvedTable | None, planner: Planner
    ) -> None:
        """With `by_either`, a board may be from a game that the other player began."""
        able_methods(value_query(game).request, planner.engine.method)  # refuses a method that cannot solve
        self._planner = planner
        self._rows_done = 0
        makers = [ColumnMaker(game, extras, planner, self._report)]
        if game.turns == "XO":
            swapped = game.at(EMPTY * game.cells, turn=OPPONENT[makers[0].beginner])
            makers.append(ColumnMaker(swapped, extras, planner, self._report))
        self._allowed = makers if by_either else makers[:1]
        self._others = makers[len(self._allowed) :]  # these serve only to explain a refusal
        self.beginners = [maker.beginner for maker in self._allowed]
        table = planner.engine.table if table is None else table
        if table is not None:
            self._use(table, game)

    def _use(self, table: SolvedTable, game: Game) -> None:
        beginner = oriented_of(table, start_of(game)).start.play.player(0)
        if beginner not in self.beginners:
            raise InvalidArgumentError(
                f"the table is for games that {beginner} begins{_how_to_begin_with(beginner)}"
            )
        self._allowed[self.beginners.index(beginner)].users_table = table

    def is_legal(self, board: Array, turn: int = 0) -> bool:
        """`turn` is the code of the player who is next, or 0 for either."""
        return any(maker.has_next(board, turn) and maker.position(board) for maker in self._allowed)

    def has_other_beginner(self, board: Array) -> bool:
        return any(maker.position(board) for maker in self._others)

    def cause(self, board: Array) -> str:
        """Why the board is not legal."""
        for maker in self._allowed:
            if position := maker.position(board):
                return f"{position.turn} is next on this board, but the row says otherwise"
        for maker in self._others:
            if maker.position(board):
                either = if_taken("turn", f", or {argument('turn', 'either')}")
                advice = _how_to_begin_with(maker.beginner) + either
                return f"play reaches this board only if {maker.beginner} began{advice}"
        game = self._allowed[0].game
        turn = "X" if board.sum() < 0 and self._others else None
        try:
            with lacking("turn"):  # neither beginner helps, so no other turn is worth advising
                game.at(marks_of(board, start_of(game).rules), turn=turn)
        except InvalidBoardError as fault:
            return str(fault)
        return "play cannot reach this board"

    def admit(self, boards: Array, turns: Any, faults: Faults) -> Faults:
        """Gives the `faults`, and one more for each illegal board. The other rows are kept for `columns`."""
        is_read = np.ones(len(boards), bool)
        is_read[list(faults)] = False
        self._legal = [each.admit(boards, is_read & each.has_next(boards, turns)) for each in self._allowed]
        illegal = np.flatnonzero(is_read & ~np.any(self._legal, axis=0)).tolist()
        return faults | {row: self.cause(boards[row]) for row in illegal}

    def columns(self) -> tuple[Batch, Faults]:
        """The columns of the rows that were last admitted, and the faults of those that are left out.

        A row is left out if either player may be next on it, and that would change one of its columns.
        """
        batch: Batch = {}
        is_done = np.zeros(len(self._legal[0]), bool)
        is_ambiguous = np.zeros_like(is_done)
        for maker, rows in zip(self._allowed, self._legal, strict=True):
            for name, values in maker.columns().items():
                column = batch.setdefault(name, np.zeros((len(rows), *values.shape[1:]), values.dtype))
                if is_done.any():
                    differs = (column[rows] != values).any(axis=tuple(range(1, values.ndim)))
                    is_ambiguous[rows] |= is_done[rows] & differs
                column[rows_where(rows)] = values
            is_done |= rows
        self._rows_done += len(is_done)
        self._report(0)
        cause = "either player may be next, and the answer depends on it; say who is, in a column named turn"
        kept = rows_where(is_done & ~is_ambiguous)
        faults = dict.fromkeys(np.flatnonzero(is_ambiguous).tolist(), cause)
        return {name: column[kept] for name, column in batch.items()}, faults

    def answers(self, boards: Array, turns: Array) -> Batch:
        """The columns of legal boards with these players next, but for those that only show the board."""
        self.admit(boards, turns, {})
        batch, _ = self.columns()
        return {name: column for name, column in batch.items() if name not in ("boards", "canonical")}

    def _report(self, more: int) -> None:
        self._planner.deadline.check()
        if callable(progress := self._planner.engine.progress):
            progress("labelling rows", self._rows_done + more, None)


def _how_to_begin_with(beginner: str) -> str:
    """The advice. `label_boards` has no `turn`, so there the game itself must say who began."""
    in_the_game = f"; give the game as game.at('.' * game.cells, turn={beginner!r})"
    return if_taken("turn", f"; pass {argument('turn', beginner)}") or in_the_game
