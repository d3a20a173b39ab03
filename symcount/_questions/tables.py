"""Tables that answer for every reachable board, in any orientation."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, BinaryIO, cast

from symcount._contract.requests import OUTCOMES, SCORES, Answer, Request, SolverQuestion, solver_question_of
from symcount._contract.rows import Outcomes, by_outcome
from symcount._contract.solver import Solved, Solver
from symcount._costs.table_size import positions_by_depth
from symcount._errors import CheckpointError, InvalidArgumentError, InvalidBoardError, brief
from symcount._game import Game, start_of
from symcount._notation import read_marks
from symcount._planner.engine import Engine, engine_or_default
from symcount._planner.planner import Planner
from symcount._questions.query import Query, checked_path, depth_for, solution_of, tally_of_sequences
from symcount._results import Solution, Tally
from symcount._rules.legality import legal_position
from symcount._rules.start import Move, Start
from symcount._rules.text import EMPTY, board_text
from symcount._walks.scored import solved_from

if TYPE_CHECKING:
    from symcount._tables import Labels
    from symcount._tables.oriented import Oriented
    from symcount._tables.stores import Store


class _PastTheBookError(InvalidArgumentError):
    """It is no KeyError, which would say that play cannot reach the board."""


class _Table:
    def __init__(self, start: Start) -> None:
        self._start = start

    def __getitem__(self, board: Any) -> Any:
        raise NotImplementedError

    def __contains__(self, board: object) -> bool:
        try:
            self[board]
        except (KeyError, InvalidBoardError, _PastTheBookError):
            return False
        return True

    def _position(self, board: Any) -> Start:
        """Its ending is left to the table."""
        start = self._start
        marks = start_of(board).marks if isinstance(board, Game) else self._marks_of(board)
        position = Start(start.play, marks)
        if isinstance(board, Game) and start_of(board).play != start.play:
            raise KeyError(board)
        return position

    def _marks_of(self, board: Any) -> str:
        """Its one reading, legal or not. Of two, the one that `Game.at` takes."""
        play = self._start.play
        return read_marks(
            board,
            play.rules,
            check=lambda each: legal_position(play, each, Start(play, each).turn),
            may_be_illegal=True,
        )


class OutcomeTable(_Table, Mapping[str, Tally[int]]):
    """From any reachable board or `Game`, in any orientation, to the tally of the games that go on from it.

    It is read-only, and iterates over the canonical boards in order of ply. `outcome_table` makes one.
    """

    def __init__(self, start: Start, outcomes: Outcomes) -> None:
        super().__init__(start)
        self._outcomes = outcomes
        # The methods work under the symmetries that fix the start. Any others merge more boards.
        self._merges_more = start.group_order < start.rules.group_order

    def __getitem__(self, board: Any) -> Tally[int]:
        position = self._position(board)
        for marks in self._orientations(position.marks):
            follows = all(old in (EMPTY, new) for old, new in zip(self._start.marks, marks, strict=True))
            if follows and (counts := self._outcomes.games_from(marks)) is not None:
                return tally_of_sequences(position, by_outcome(position, counts, len(position.empty)))
        raise KeyError(board)

    def __iter__(self) -> Iterator[str]:
        boards = self._canonical_boards if self._merges_more else self._outcomes.boards()
        return (board_text(marks, self._start.rules.shape) for marks in boards)

    def __len__(self) -> int:
        return len(self._canonical_boards) if self._merges_more else self._outcomes.size

    def __repr__(self) -> str:
        return f"<OutcomeTable of {len(self):,} canonical boards>"

    def _orientations(self, marks: str) -> Iterator[str]:
        yield marks
        yield from self._start.rules.group.images(marks) if self._merges_more else ()

    @cached_property
    def _canonical_boards(self) -> list[str]:
        least = set(map(self._start.rules.group.least_image, self._outcomes.boards()))
        return sorted(least, key=lambda marks: (-marks.count(EMPTY), marks))


class SolvedTable(_Table):
    """From any reachable board or `Game`, in any orientation, to its `Solution` in that orientation.

    `solved_table` or `SolvedTable.load` makes one. Its length is the number of classes of positions.
    """

    __iter__ = None

    def __init__(self, game: Game, store: Store) -> None:
        from symcount._tables.oriented import Oriented

        super().__init__(start_of(game))
        self._game, self._oriented = game, Oriented(self._start, store)

    @property
    def game(self) -> Game:
        return self._game

    @property
    def max_ply(self) -> int | None:
        """The last ply of an opening book. None if the table goes to the end of the game."""
        depth = self._oriented.store.depth
        return None if depth is None else self._start.ply + depth

    def __getitem__(self, board: Any) -> Solution:
        position = self._position(board)
        self._require_in_the_book("the board", position.ply)
        if (solved := self._solved(position)) is None:
            raise KeyError(board)
        return solution_of(position, solved)

    def _require_in_the_book(self, board: str, ply: int) -> None:
        if self.max_ply is not None and ply > self.max_ply:
            raise _PastTheBookError(
                f"{board} is at ply {ply}, and this book ends at ply {self.max_ply}; solve and label_boards "
                "search on from there, with Engine(table=book)"
            )

    def _solved(self, position: Start) -> Solved | None:
        found = position.play.swapped == self._start.play.swapped and self._oriented.moves_of(position)
        return solved_from(position, *found) if found else None

    def __len__(self) -> int:
        return self._oriented.store.classes

    def __repr__(self) -> str:
        limit = "" if self.max_ply is None else f", to ply {self.max_ply}"
        return f"<SolvedTable of {len(self):,} classes of {self.game!r}{limit}>"

    def lookup(self, boards: Any, *, engine: Engine | None = None) -> Labels:
        """For an array of shape (n, *shape) or (n, cells), in which 1 is X, -1 is O and 0 is empty.

        A large batch is shared among the engine's threads.
        """
        from symcount._rules.arrays import checked_boards

        threads, checked = engine_or_default(engine).threads, checked_boards(boards, self._start.rules)
        if self.max_ply is not None and len(plies := (checked != 0).sum(axis=1)):
            self._require_in_the_book(f"board {plies.argmax()}", plies.max())
        return self._oriented.labels(checked, threads=threads)

    def save(self, path: str | os.PathLike[str] | BinaryIO) -> None:
        """Writes one file, whole or not at all. It also takes a file that is open for writing bytes."""
        from symcount._tables.file import write_table
        from symcount._views.whole_file import whole_file

        if isinstance(path, io.BufferedIOBase):
            write_table(self.game, self._oriented.store, cast(BinaryIO, path))
            return
        try:
            with whole_file(checked_path(path)) as file:
                write_table(self.game, self._oriented.store, file)
        except OSError as error:
            raise CheckpointError(f"cannot save the table as {error.filename!r}: {error.strerror}") from error

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> SolvedTable:
        """Maps a temporary copy whose checksum it has tested, so the file itself may then change."""
        from symcount._tables.file import read_table

        return cls(*read_table(checked_path(path)))


def oriented_of(table: SolvedTable, start: Start) -> Oriented:
    """The way in for the rest of the package. The table must be for the rules of this position."""
    if not isinstance(table, SolvedTable):
        raise InvalidArgumentError(f"table must be a SolvedTable, not {brief(table)}")
    aspects = ("shape", "ending_lines", "columns", "variants")
    if any(getattr(table._start.rules, aspect) != getattr(start.rules, aspect) for aspect in aspects):
        raise InvalidArgumentError(f"the table is for other rules: {table.game!r:.200}")
    return table._oriented


def looked_up(game: Game, engine: Engine | None) -> Solution | None:
    """From the engine's table, if it has the position."""
    start, table = start_of(game), engine_or_default(engine).table
    if table is None:
        return None
    oriented_of(table, start)
    return (solved := table._solved(start)) and solution_of(start, solved)


def inquire(planner: Planner, request: Request[Answer]) -> Answer:
    """The answer to an `SolverQuestion`. A method is chosen only if the engine's table lacks a position."""
    inquiry, table = solver_question_of(request), planner.engine.table
    if table is None:
        return planner.answer(request)
    oriented_of(table, request.start)
    with suppress(_NotInTheTableError):
        return inquiry.use(_TableFirst(table, _NoSolver()))
    rest = SolverQuestion(
        lambda solver: inquiry.use(_TableFirst(table, solver)), inquiry.times, inquiry.is_extra
    )
    return planner.answer(request._replace(question=rest))


class _NotInTheTableError(Exception):
    pass


class _NoSolver(Solver):
    def solution(self, position: Start) -> Solved:
        raise _NotInTheTableError


class _TableFirst(Solver):
    def __init__(self, table: SolvedTable, other: Solver) -> None:
        self._known, self._other = table._solved, other

    def solution(self, position: Start) -> Solved:
        return self._known(position) or self._other.solution(position)

    def sign(self, position: Start) -> int:
        return super().sign(position) if self._known(position) else self._other.sign(position)

    def move(self, position: Start, sign: int) -> Move:
        return super().move(position, sign) if self._known(position) else self._other.move(position, sign)

    def better_than(self, position: Start, played: int) -> tuple[int, Move] | None:
        if self._known(position):
            return super().better_than(position, played)
        return self._other.better_than(position, played)


def solved_table(game: Game, *, max_ply: int | None = None, engine: Engine | None = None) -> SolvedTable:
    """Solves once, for every board that play can reach.

    With `max_ply` it is an opening book: only the boards up to that ply, by search where that is cheaper.
    """
    planner, (request, present) = Planner(engine), solved_table_query(game, max_ply)
    if request.question is SCORES:
        return present(planner.answer(request))
    from symcount._questions.books import opening_book

    return present(opening_book(request.start, depth_for(request.start, max_ply), planner))


def solved_table_query(game: Game, max_ply: int | None = None) -> Query[Store, SolvedTable]:
    """A book's request serves only to forecast, since `opening_book` puts its own."""
    start, question = start_of(game), SCORES
    if (depth := depth_for(start, max_ply)) < len(start.empty):
        searched = positions_by_depth(start, depth)[-1] // start.group_order + 1
        question = SolverQuestion[Any](lambda _: None, times=searched)
    return Query(Request(question, start, len(start.empty)), partial(SolvedTable, game))


def outcome_table(game: Game, *, engine: Engine | None = None) -> OutcomeTable:
    """The games from every reachable board, stored once for each class of boards."""
    return outcome_table_query(game).answer(engine)


def outcome_table_query(game: Game) -> Query[Outcomes, OutcomeTable]:
    start = start_of(game)
    return Query(Request(OUTCOMES, start, len(start.empty)), partial(OutcomeTable, start))
