"""Answers for many boards: from a table where one is at hand or worth making, and otherwise one by one."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from math import inf
from typing import Any, Generic, TypeVar

import numpy as np

from symcount._contract.requests import Request, SolverQuestion
from symcount._contract.solver import Solved
from symcount._errors import InvalidArgumentError, InvalidBoardError, TooLargeError, UnsupportedError
from symcount._game import Game, start_of
from symcount._methods.search import is_quick
from symcount._planner.engine import Engine
from symcount._planner.methods import able_methods
from symcount._planner.planner import Planner
from symcount._questions.games import games_query
from symcount._questions.perfect import solution_query, value_query
from symcount._questions.query import Query, solution_of
from symcount._questions.tables import SolvedTable, oriented_of, outcome_table_query, solved_table_query
from symcount._results import Solution, Tally
from symcount._rules.arrays import Array, marks_of, playable
from symcount._rules.keys import Keys
from symcount._rules.legality import position_of
from symcount._rules.text import CODES, EMPTY, OPPONENT
from symcount._runtime.job import Job
from symcount._runtime.resources import Deadline, OutOfTimeError
from symcount._runtime.tasks import Result, Task
from symcount._sheets.forms import Faults
from symcount._tables import Labels
from symcount._tables.oriented import BEST, FASTEST, NO_MOVES, NO_PLIES, NO_VALUE, no_labels, shape_of_moves
from symcount._views.batches import COUNTS, Batch, count_columns
from symcount._views.wording import argument, if_taken, lacking

Table = TypeVar("Table")
Question = Callable[[Game, Planner], Sequence[int]]

_ALWAYS_WORTH = 1.0  # seconds for a table, which is about what the kernels of a search take to load
_LEAST_FOR_ONE = 5e-4  # seconds to answer for one board
_BOARDS_FOR_A_CORE = 32  # that go to a cluster at once


class Labeller:
    """Takes a batch in two steps, so that a bad row is reported before any search is spent on the others."""

    def __init__(
        self, game: Game, by_either: bool, extras: set[str], table: SolvedTable | None, planner: Planner
    ) -> None:
        """`by_either`: whether the other player may have begun, too."""
        able_methods(value_query(game).request, planner.engine.method)
        usual, self._planner, self._done = _beginner(game), planner, 0
        games = [game, *([game.at(EMPTY * game.cells, turn=OPPONENT[usual])] if game.turns == "XO" else [])]
        both = [_Begun(each, extras, planner, self._report) for each in games]
        self._allowed, self._others = (both, []) if by_either else (both[:1], both[1:])
        self.beginners = [_beginner(begun.game) for begun in self._allowed]
        if (table := planner.engine.table if table is None else table) is not None:
            oriented_of(table, start_of(game))
            if (beginner := _beginner(table.game)) not in self.beginners:
                raise InvalidArgumentError(
                    f"the table is for games that {beginner} begins" + _how_to_begin_with(beginner)
                )
            self._allowed[self.beginners.index(beginner)].given = table

    def is_legal(self, board: Array, turn: int = 0) -> bool:
        """`turn` is the code of the player who is next, or 0 for either."""
        return any(begun.fits(board, turn) and begun.position(board) for begun in self._allowed)

    def has_other_beginner(self, board: Array) -> bool:
        return any(begun.position(board) for begun in self._others)

    def cause(self, board: Array) -> str:
        """Why it is not legal."""
        for begun in self._allowed + self._others:
            if position := begun.position(board):
                if begun in self._allowed:
                    return f"{position.turn} is next on this board, but the row says otherwise"
                beginner = _beginner(begun.game)
                either = if_taken("turn", f", or {argument('turn', 'either')}")
                return (
                    f"play reaches this board only if {beginner} began{_how_to_begin_with(beginner)}{either}"
                )
        try:
            game = self._allowed[0].game
            with lacking("turn"):  # for `at` it is who is next, and here neither beginner helps
                game.at(
                    marks_of(board, start_of(game).rules),
                    turn="X" if board.sum() < 0 and self._others else None,
                )
        except InvalidBoardError as fault:
            return str(fault)
        return "play cannot reach this board"

    def admit(self, boards: Array, turns: Any, faults: Faults) -> Faults:
        """The faults, with those of boards that are not legal. The other rows are kept for `columns`."""
        is_read = np.ones(len(boards), bool)
        is_read[list(faults)] = False
        self._legal = [each.admit(boards, is_read & each.fits(boards, turns)) for each in self._allowed]
        illegal = np.flatnonzero(is_read & ~np.any(self._legal, axis=0)).tolist()
        return faults | {row: self.cause(boards[row]) for row in illegal}

    def columns(self) -> tuple[Batch, Faults]:
        """Without the rows that either player may be next on, if that changes any of their columns."""
        batch: Batch = {}
        is_done, is_open = np.zeros((2, len(self._legal[0])), bool)
        for begun, rows in zip(self._allowed, self._legal, strict=True):
            for name, values in begun.columns().items():
                column = batch.setdefault(name, np.zeros((len(rows), *values.shape[1:]), values.dtype))
                if is_done.any():
                    differs = (column[rows] != values).any(axis=tuple(range(1, values.ndim)))
                    is_open[rows] |= is_done[rows] & differs
                column[_rows(rows)] = values
            is_done |= rows
        self._done += len(is_done)
        self._report(0)
        cause = "either player may be next, and the answer depends on it; say who is, in a column named turn"
        kept = _rows(is_done & ~is_open)
        undecided = dict.fromkeys(np.flatnonzero(is_open).tolist(), cause)
        return {name: column[kept] for name, column in batch.items()}, undecided

    def answers(self, boards: Array, turns: Array) -> Batch:
        """All that is said of legal boards, with these players next."""
        self.admit(boards, turns, {})
        return {
            name: column for name, column in self.columns()[0].items() if name not in ("boards", "canonical")
        }

    def _report(self, more: int) -> None:
        self._planner.deadline.check()
        if callable(progress := self._planner.engine.progress):
            progress("labelling rows", self._done + more, None)


class _Begun:
    """The games that one player began. Only here are the rules asked who is next, and what is legal."""

    def __init__(self, game: Game, extras: set[str], planner: Planner, report: Callable[[int], None]) -> None:
        start, engine = start_of(game), planner.engine
        self.game, self._extras, self._rules = game, extras, start.rules
        self._movers = list(map(start.play.player, range(game.cells + 1)))
        self._mover_codes = np.array(list(map(CODES.__getitem__, self._movers)), np.int8)
        counting = Planner(replace(engine, method="auto"), planner.deadline)
        self._play, self._threads = start.play, engine.threads
        self._detail = FASTEST if "fastest-moves" in extras else BEST if "best-moves" in extras else NO_MOVES
        self.given: SolvedTable | None = None
        self._solved = _Purchase(solved_table_query(game), planner, report)
        self._outcomes = _Purchase(
            outcome_table_query(game), counting if engine.method == "search" else planner, report
        )

    def fits(self, boards: Array, turns: Any) -> Any:
        """Whether the player who is said to be next is so."""
        if not np.any(turns):
            return True
        return (turns == 0) | (turns == self._mover_codes[np.count_nonzero(boards, axis=-1)])

    def position(self, board: Array) -> Game | None:
        with suppress(InvalidBoardError), lacking("play", "drop"):
            return self.game.at(
                marks_of(board.astype(np.int8), self._rules), turn=self._movers[np.count_nonzero(board)]
            )
        return None

    def admit(self, boards: Array, is_wanted: Array) -> Array:
        """Which of the wanted boards are legal."""
        boards = boards[_rows(is_wanted)]
        if len(boards) and self.given is None:
            self._solved.consider(len(boards))
        labels = self._looked_up(boards, self._detail)
        kept = labels.reachable.copy()
        if not any(table.max_ply is None and not table.game.ply for table in self._tables):
            for row in self._solved.in_time(np.flatnonzero(~kept).tolist()):
                kept[row] = self.position(boards[row]) is not None
        self._boards = boards[_rows(kept)]
        self._labels = Labels(**{name: array[_rows(kept)] for name, array in vars(labels).items()})
        is_legal = is_wanted.copy()
        is_legal[is_wanted] = kept
        return is_legal

    def columns(self) -> Batch:
        boards, extras, shape = self._boards, self._extras, self._rules.shape
        question = [_solution if "plies" in extras else _value, _solution, _graded][self._detail]
        labels = self._completed(boards, self._labels, self._detail, question)
        final = labels.plies == 0
        batch = {
            "boards": boards.reshape(-1, *shape),
            "final": final,
            "outcome": labels.value * final,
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
        return [table for table in (self._solved.table, self.given) if table is not None]

    def _looked_up(self, boards: Array, detail: int) -> Labels:
        start = start_of(self.game)
        found = [oriented_of(table, start).labels(boards, detail, self._threads) for table in self._tables]
        labels = found.pop() if found else no_labels(len(boards), self._rules, detail)
        for other in found:
            for name, array in vars(labels).items():
                array[other.reachable] = getattr(other, name)[other.reachable]
        return labels

    def _completed(self, boards: Array, labels: Labels, detail: int, question: Question) -> Labels:
        """With the legal boards that no table has. If only values are wanted, `plies` is 0 or else 1."""
        waiting = {}
        for row in self._solved.in_time(np.flatnonzero(~labels.reachable).tolist()):
            position = Game._from(position_of(self._play, marks_of(boards[row], self._rules)))
            if position.outcome:
                labels.value[row], labels.plies[row] = CODES.get(position.outcome, 0), 0
            else:
                waiting[row] = position
        for row, (value, plies, *moves) in self._solved.one_by_one(question, waiting.copy()):
            labels.value[row], labels.plies[row] = value, plies
            labels.best[row].flat = np.bincount(np.array(moves, int), minlength=labels.best[row].size)
            del waiting[row]
        return (
            self._completed(boards, self._looked_up(boards, detail), detail, question) if waiting else labels
        )

    def _after_each_move(self, boards: Array, final: Array) -> Batch:
        shape = (len(boards), *shape_of_moves(self._rules))
        free, plies = playable(boards, self._rules) & ~final[:, None], np.count_nonzero(boards, axis=1)
        puts = np.array([list(map(CODES.get, self._play.marks(ply))) for ply in range(self._rules.cells + 1)])
        values = np.full((*free.shape, puts.shape[1]), NO_VALUE, np.int8)
        left = np.full(values.shape, NO_PLIES, np.int16)
        for cell, mark in np.ndindex(values.shape[1:]):
            children = boards[rows := np.flatnonzero(free[:, cell])]
            children[:, cell] = puts[plies[rows], mark]
            labels = self._completed(children, self._looked_up(children, NO_MOVES), NO_MOVES, _score)
            values[rows, cell, mark], left[rows, cell, mark] = labels.value, labels.plies
        return {"move_values": values.reshape(shape), "move_plies": left.reshape(shape)}

    def _games(self, boards: Array) -> list[Tally[int]]:
        table = self._outcomes.consider(len(boards)) if len(boards) else None
        counts: dict[int, Tally[int]] = {}
        waiting = {}
        for row in self._outcomes.in_time(range(len(boards))):
            if known := None if table is None else table.get(marks_of(boards[row], self._rules)):
                counts[row] = known
            elif position := self.position(boards[row]):
                waiting[row] = position
        for row, figures in self._outcomes.one_by_one(_games, waiting):
            x_wins, o_wins, draws, total = figures
            counts[row] = Tally(x_wins=x_wins, o_wins=o_wins, draws=draws, unfinished=0, total=total)
        return [counts[row] for row in sorted(counts)] if len(counts) == len(boards) else self._games(boards)

    @cached_property
    def _keys(self) -> Keys:
        return Keys(self._rules.symmetries)


class _Purchase(Generic[Table]):
    """A table that is made once the boards answered one by one, with those that wait, would cost as much."""

    def __init__(self, query: Query[Any, Table], planner: Planner, report: Callable[[int], None]) -> None:
        self._query, self._planner, self._report = query, planner, report
        self.table: Table | None = None
        self._seconds, self._answered = 0.0, 0  # of single boards

    def consider(self, waiting: int) -> Table | None:
        # The first few boards load kernels.
        each = max(self._seconds / self._answered if self._answered > 10 else 0, _LEAST_FOR_ONE)
        if self.table is None and self._price <= max(self._seconds + waiting * each, _ALWAYS_WORTH):
            try:
                self.table = _answer(self._query, self._planner)
            except OutOfTimeError:
                raise
            except TooLargeError:
                self._price = inf
        return self.table

    def in_time(self, rows: Sequence[int]) -> Iterator[int]:
        for row in rows:
            self._planner.deadline.check()
            yield row

    def one_by_one(self, question: Question, waiting: dict[int, Game]) -> Iterator[tuple[int, Sequence[int]]]:
        """Each board is a task, so a checkpoint keeps its answer, and a cluster shares them out.

        It stops short if it comes to make the table.
        """
        if not waiting:
            return
        engine, deadline, rows = self._planner.engine, self._planner.deadline, list(waiting)
        alone = replace(engine, progress=None, checkpoint=None, cluster=None, table=None)
        had_table = self.table is not None
        start, asked = self._query.request.start, question.__name__.lstrip("_")
        with Job(replace(engine, progress=None), deadline, start, method="label", question=asked) as job:
            step, call = 1, partial(_perform, question, alone, deadline)
            if engine.cluster:  # a worker's clock is its own, so there the limit begins anew
                alone = replace(alone, threads=1, memory_limit=job.task_memory)
                step, call = _BOARDS_FOR_A_CORE * job.cores, partial(_perform, question, alone, None)
            for done in range(0, len(rows), step):
                if not had_table and self.consider(len(rows) - done) is not None:
                    return
                part, began = rows[done : done + step], time.monotonic()
                tasks = [Task(_task_name(waiting[row]), partial(call, waiting[row])) for row in part]
                try:
                    self._report(done)
                    results = job.run_in_turn("labelling rows", tasks)
                except OutOfTimeError:  # a search's own words are about one board
                    raise OutOfTimeError(
                        f"it took longer than the time limit of {engine.time_limit:g} s",
                        f"Try a higher {argument('time_limit')}; with a {argument('checkpoint')}, each run "
                        "goes on from the last",
                    ) from None
                self._seconds += time.monotonic() - began
                self._answered += len(part)
                yield from ((row, result.figures) for row, result in zip(part, results, strict=True))

    @cached_property
    def _price(self) -> float:
        try:
            plan = next(self._planner.plans(self._query.request))
        except UnsupportedError:
            return inf
        return plan.cost.seconds if self._planner.forecast_of(plan).fits else inf


def _perform(question: Question, engine: Engine, deadline: Deadline | None, game: Game) -> Result:
    if engine.method == "auto" and is_quick(start_of(game)) and question is not _games:
        engine = replace(engine, method="search")
    return Result(question(game, Planner(engine, deadline)))


def _answer(query: Query[Any, Table], planner: Planner) -> Table:
    return query.present(planner.answer(query.request))


# Checkpoints are filed under the names of these five, and hold their figures.
def _value(game: Game, planner: Planner) -> Sequence[int]:
    return [CODES.get(_answer(value_query(game), planner), 0), 1]


def _score(game: Game, planner: Planner) -> Sequence[int]:
    start = start_of(game)
    score = planner.answer(
        Request(SolverQuestion(lambda solver: solver.score(start)), start, len(start.empty))
    )
    return _figures(solution_of(start, Solved(score, (), ())), ())


def _solution(game: Game, planner: Planner) -> Sequence[int]:
    solution = _answer(solution_query(game), planner)
    return _figures(solution, solution.best_moves)


def _graded(game: Game, planner: Planner) -> Sequence[int]:
    """A fastest move is listed twice."""
    solution = _answer(solution_query(game), planner)
    return _figures(solution, solution.best_moves + solution.fastest_moves)


def _games(game: Game, planner: Planner) -> Sequence[int]:
    tally = _answer(games_query(game, None, None), planner)
    return [getattr(tally, name) for name in COUNTS]


def _rows(is_kept: Array) -> Array | slice:
    """As a rule all are, and a slice copies nothing."""
    return slice(None) if is_kept.all() else is_kept


def _task_name(position: Game) -> str:
    return hashlib.sha256(position.board.encode()).hexdigest()


def _how_to_begin_with(beginner: str) -> str:
    """`label_boards` has no `turn`, and goes by its game."""
    in_the_game = f"; give the game as game.at('.' * game.cells, turn={beginner!r})"
    return if_taken("turn", f"; pass {argument('turn', beginner)}") or in_the_game


def _beginner(game: Game) -> str:
    return start_of(game).play.player(0)


def _figures(solution: Solution, moves: Sequence[Any]) -> Sequence[int]:
    places = (2 * move[0] + (move[1] == "X") if isinstance(move, tuple) else move for move in moves)
    return [CODES.get(solution.value, 0), solution.plies, *places]
