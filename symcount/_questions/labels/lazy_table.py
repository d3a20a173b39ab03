"""Decides between answering boards one by one and making a table of them all.

Nobody knows how many boards a file will bring. So this is the ski-rental rule: answer one by one until those
answers, with the boards that are waiting, would cost as much as the table. Then make the table.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from math import inf
from typing import Any, Generic, TypeVar

from symcount._errors import TooLargeError, UnsupportedError
from symcount._planner.advice import advising_symmetries
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions.labels import one_board
from symcount._questions.position_tasks import Figures, engine_for_one_task, figures_of, rounds
from symcount._questions.query import Query
from symcount._rules.start import Start
from symcount._rules.text import board_text
from symcount._runtime.job import Job
from symcount._runtime.resources import OutOfTimeError
from symcount._views.wording import argument

Table = TypeVar("Table")

_ALWAYS_WORTH = 1.0  # seconds for a table, which is about what the kernels of a search take to load
_LEAST_FOR_ONE = 5e-4  # seconds to answer for one board
_WARM_UP = 10  # boards, whose time tells little because they load the kernels


class LazyTable(Generic[Table]):
    """The table that answers `query`, which is made only once it is cheaper than going board by board."""

    def __init__(self, query: Query[Any, Table], planner: Planner, report: Callable[[int], None]) -> None:
        self._query = query
        self._planner = planner
        self._report = report
        self.table: Table | None = None
        self._boards_answered = 0
        self._seconds_spent = 0.0

    def make_if_worth_it(self, waiting: int) -> Table | None:
        """The table, if it is made already or if so many more boards justify it."""
        each = _LEAST_FOR_ONE
        if self._boards_answered > _WARM_UP:
            each = max(self._seconds_spent / self._boards_answered, each)
        one_by_one = self._seconds_spent + waiting * each
        if self.table is None and self._seconds_to_make <= max(one_by_one, _ALWAYS_WORTH):
            try:
                self.table = self._query.answer_by(self._planner)
            except OutOfTimeError:
                raise
            except TooLargeError:
                self._seconds_to_make = inf
        return self.table

    def one_by_one(
        self, question: one_board.BoardQuestion, waiting: dict[int, Start]
    ) -> Iterator[tuple[int, Figures]]:
        """Each waiting row with its answer. It stops short if it makes the table on the way."""
        if not waiting:
            return
        engine = self._planner.engine
        deadline = self._planner.deadline
        rows = list(waiting)
        positions = list(waiting.values())
        had_table = self.table is not None
        start = self._query.request.start
        quiet = replace(engine, progress=None)
        with Job(quiet, deadline, start, method="label", question=question.__name__) as job:
            # A worker has a clock of its own, so on a cluster the time limit begins anew.
            shared_deadline = None if engine.cluster else deadline
            solve = partial(one_board.answer, question, engine_for_one_task(engine, job), shared_deadline)
            for part in rounds(job, 0, len(rows)):
                if not had_table and self.make_if_worth_it(len(rows) - part.start) is not None:
                    return
                began = time.monotonic()
                try:
                    self._report(part.start)
                    found = figures_of(job, "labelling rows", positions[part], solve, _text_of)
                except OutOfTimeError:  # a search's own message would be about one board
                    with advising_symmetries(start):
                        raise _out_of_time(engine) from None
                self._seconds_spent += time.monotonic() - began
                self._boards_answered += len(found)
                yield from zip(rows[part], found, strict=True)

    @cached_property
    def _seconds_to_make(self) -> float:
        try:
            plan = next(self._planner.plans(self._query.request))
        except UnsupportedError:
            return inf
        return plan.cost.seconds if self._planner.forecast_of(plan).fits else inf


def _text_of(position: Start) -> str:
    return board_text(position.marks, position.rules.shape)


def _out_of_time(engine: Engine) -> OutOfTimeError:
    return OutOfTimeError(
        f"it took longer than the time limit of {engine.time_limit:g} s",
        f"Try a higher {argument('time_limit')}; with a {argument('checkpoint')}, each run goes on from the "
        "last",
    )
