"""Works out the columns of a batch of boards, for the games that one of the players began."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from symcount._errors import InvalidBoardError
from symcount._game import Game, start_of
from symcount._planner.planner import Planner
from symcount._questions.labels import one_board
from symcount._questions.labels.lazy_table import LazyTable
from symcount._questions.perfect import solved_table_query
from symcount._questions.tables import SolvedTable, oriented_of, outcome_table_query
from symcount._results import Tally
from symcount._rules.arrays import Array, marks_of, playable
from symcount._rules.keys import Keys
from symcount._rules.legality import position_of
from symcount._rules.text import CODES
from symcount._tables import Labels
from symcount._tables.oriented import BEST, FASTEST, NO_MOVES, NO_PLIES, NO_VALUE, no_labels, shape_of_moves
from symcount._views.batches import Batch, count_columns
from symcount._views.wording import lacking


class ColumnMaker:
    """Makes the columns of a batch in two steps: `admit` finds the legal boards, and `columns` labels them.

    A board's answer comes from the user's table if that has it, then from a table made here, and last from a
    search of that one board.
    """

    def __init__(self, game: Game, extras: set[str], planner: Planner, report: Callable[[int], None]) -> None:
        start = start_of(game)
        engine = planner.engine
        self.game = game
        self.beginner = start.play.player(0)
        self.users_table: SolvedTable | None = None
        self._extras = extras
        self._rules = start.rules
        self._play = start.play
        self._planner = planner
        self._movers = [start.play.player(ply) for ply in range(game.cells + 1)]
        self._mover_codes = np.array([CODES[mover] for mover in self._movers], np.int8)
        self._detail, self._question = _what_to_ask(extras)

        counter = planner
        if engine.method == "search":  # which cannot count games
            counter = Planner(replace(engine, method="auto"), planner.deadline)
        self._solved = LazyTable(solved_table_query(game), planner, report)
        self._outcomes = LazyTable(outcome_table_query(game), counter, report)

    def has_next(self, boards: Array, turns: Any) -> Any:
        """For each board, whether the player whose code is in `turns` is next. A 0 stands for either."""
        if not np.any(turns):
            return True
        return (turns == 0) | (turns == self._mover_codes[np.count_nonzero(boards, axis=-1)])

    def position(self, board: Array) -> Game | None:
        """The game at this board, or None if play cannot reach it."""
        marks = marks_of(board.astype(np.int8), self._rules)
        with suppress(InvalidBoardError), lacking("play", "drop"):
            return self.game.at(marks, turn=self._movers[np.count_nonzero(board)])
        return None

    def admit(self, boards: Array, is_wanted: Array) -> Array:
        """Which of the wanted boards are legal. Those are kept for `columns`."""
        boards = boards[rows_where(is_wanted)]
        if len(boards) and self.users_table is None:
            self._solved.make_if_worth_it(len(boards))
        labels = self._looked_up(boards, self._detail)
        is_kept = labels.reachable.copy()
        has_every_board = any(table.max_ply is None and not table.game.ply for table in self._tables)
        if not has_every_board:
            for row in self._in_time(np.flatnonzero(~is_kept).tolist()):
                is_kept[row] = self.position(boards[row]) is not None

        kept = rows_where(is_kept)
        self._boards = boards[kept]
        self._labels = Labels(**{name: array[kept] for name, array in vars(labels).items()})
        is_legal = is_wanted.copy()
        is_legal[is_wanted] = is_kept
        return is_legal

    def columns(self) -> Batch:
        """The columns of the boards that were last admitted."""
        boards = self._boards
        extras = self._extras
        shape = self._rules.shape
        labels = self._completed(boards, self._labels, self._detail, self._question)
        final = labels.plies == 0
        batch = {
            "boards": boards.reshape(-1, *shape),
            "final": final,
            "outcome": labels.value * final,  # 0 where the game goes on
            "value": labels.value,
        }
        if "best-moves" in extras:
            batch["best"] = labels.best.astype(bool, copy=False)
        if "fastest-moves" in extras:
            batch["fastest"] = labels.best == FASTEST
        if "move-values" in extras:
            batch |= self._after_each_move(boards, final)
        if "games" in extras:
            batch |= count_columns(self._games(boards), self._rules.cells, self._rules.pieces)
        if "plies" in extras:
            batch["plies"] = labels.plies
        if "canonical" in extras:
            batch["canonical"] = self._keys.boards(self._keys.least(boards)).reshape(-1, *shape)
        return batch

    @property
    def _tables(self) -> list[SolvedTable]:
        return [table for table in (self._solved.table, self.users_table) if table is not None]

    def _looked_up(self, boards: Array, detail: int) -> Labels:
        """What the tables have. Any other board is marked as not reachable."""
        start = start_of(self.game)
        threads = self._planner.engine.threads
        found = [oriented_of(table, start).labels(boards, detail, threads) for table in self._tables]
        labels = found.pop() if found else no_labels(len(boards), self._rules, detail)
        for other in found:
            for name, array in vars(labels).items():
                array[other.reachable] = getattr(other, name)[other.reachable]
        return labels

    def _completed(
        self, boards: Array, labels: Labels, detail: int, question: one_board.BoardQuestion
    ) -> Labels:
        """Fills in the labels of the boards that no table has. They are all legal."""
        waiting = {}
        for row in self._in_time(np.flatnonzero(~labels.reachable).tolist()):
            position = position_of(self._play, marks_of(boards[row], self._rules))
            if outcome := position.outcome(0, position.ending):
                labels.value[row] = CODES.get(outcome, 0)
                labels.plies[row] = 0
            else:
                waiting[row] = position
        for row, (value, plies, *moves) in self._solved.one_by_one(question, waiting.copy()):
            labels.value[row] = value
            labels.plies[row] = plies
            # A best move is listed once and a fastest one twice, so counting them gives each move's grade.
            labels.best[row].flat = np.bincount(np.array(moves, int), minlength=labels.best[row].size)
            del waiting[row]
        if waiting:  # a table was made on the way
            return self._completed(boards, self._looked_up(boards, detail), detail, question)
        return labels

    def _after_each_move(self, boards: Array, final: Array) -> Batch:
        is_legal = playable(boards, self._rules) & ~final[:, None]
        plies = np.count_nonzero(boards, axis=1)
        puts = np.array([list(map(CODES.get, self._play.marks(ply))) for ply in range(self._rules.cells + 1)])
        values = np.full((*is_legal.shape, puts.shape[1]), NO_VALUE, np.int8)  # [board, cell, mark]
        plies_left = np.full(values.shape, NO_PLIES, np.int16)
        for cell, mark in np.ndindex(values.shape[1:]):
            rows = np.flatnonzero(is_legal[:, cell])
            children = boards[rows]
            children[:, cell] = puts[plies[rows], mark]
            labels = self._completed(children, self._looked_up(children, NO_MOVES), NO_MOVES, one_board.score)
            values[rows, cell, mark] = labels.value
            plies_left[rows, cell, mark] = labels.plies
        shape = (len(boards), *shape_of_moves(self._rules))
        return {"move_values": values.reshape(shape), "move_plies": plies_left.reshape(shape)}

    def _games(self, boards: Array) -> list[Tally[int]]:
        table = self._outcomes.make_if_worth_it(len(boards)) if len(boards) else None
        counts: dict[int, Tally[int]] = {}
        waiting = {}
        for row in self._in_time(range(len(boards))):
            if table is not None and (known := table.get(marks_of(boards[row], self._rules))):
                counts[row] = known
            elif position := self.position(boards[row]):
                waiting[row] = start_of(position)
        for row, (x_wins, o_wins, draws, total) in self._outcomes.one_by_one(one_board.games, waiting):
            counts[row] = Tally(x_wins=x_wins, o_wins=o_wins, draws=draws, unfinished=0, total=total)
        if len(counts) < len(boards):  # a table was made on the way
            return self._games(boards)
        return [counts[row] for row in range(len(boards))]

    def _in_time(self, rows: Iterable[int]) -> Iterator[int]:
        for row in rows:
            self._planner.deadline.check()
            yield row

    @cached_property
    def _keys(self) -> Keys:
        return Keys(self._rules.symmetries)


def _what_to_ask(extras: set[str]) -> tuple[int, one_board.BoardQuestion]:
    """The least detail from a table, and the cheapest question of one board, that give these columns."""
    if "fastest-moves" in extras:
        return FASTEST, one_board.graded
    if "best-moves" in extras:
        return BEST, one_board.solution
    return NO_MOVES, one_board.solution if "plies" in extras else one_board.value


def rows_where(is_kept: Array) -> Array | slice:
    """An index for the true rows. They are usually all of them, and then a slice saves a copy."""
    return slice(None) if is_kept.all() else is_kept
