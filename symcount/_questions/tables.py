"""Tables that answer for every reachable board, in any orientation."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, BinaryIO

from symcount._contract.requests import OUTCOMES, Request
from symcount._contract.rows import Outcomes, by_outcome
from symcount._contract.solver import Solved, solved_from
from symcount._errors import InvalidArgumentError, InvalidBoardError, brief
from symcount._game import Game, start_of
from symcount._notation import read_marks
from symcount._planner.engine import Engine, engine_or_default
from symcount._questions.arguments import checked_path, save_to
from symcount._questions.query import Query, solution_of, tally_of_sequences
from symcount._results import Solution, Tally
from symcount._rules.legality import legal_position
from symcount._rules.start import Start
from symcount._rules.text import BLOCKED, EMPTY, board_text

if TYPE_CHECKING:
    from symcount._tables import Labels
    from symcount._tables.oriented import Oriented
    from symcount._tables.stores import Store


class _PastTheBookError(InvalidArgumentError):
    """A board after the last ply of a book. A KeyError would say that play cannot reach it."""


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
        """A key as a position. Its `ending` is not filled in, since the table knows how games end."""
        play = self._start.play
        if not isinstance(board, Game):
            return Start(play, self._marks_of(board))
        if start_of(board).play != play:
            raise KeyError(board)
        return Start(play, start_of(board).marks)

    def _marks_of(self, board: Any) -> str:
        """The marks of a key, legal or not. If it can be read in two ways, the legal reading is taken."""
        play = self._start.play
        return read_marks(
            board,
            play.rules,
            check=lambda each: legal_position(play, each, Start(play, each).turn),
            may_be_illegal=True,
        )


class OutcomeTable(_Table, Mapping[str, Tally[int]]):
    """A read-only mapping from each board that play can reach to the games that go on from it.

    `outcome_table` makes one. `table[board]` is a `Tally` of those games by outcome. The key is a `Game` or a
    board such as "XO./.X./...", in any orientation. One that play cannot reach raises KeyError.

    Boards that differ only by a symmetry share an entry. `len` counts the entries, and iteration gives one
    board for each, by their number of marks.

    >>> table = outcome_table(Game.grid((3, 3)))
    >>> len(table), table["X../.../..."].total, table["..X/.../..."].total
    (765, 27732, 27732)
    """

    def __init__(self, start: Start, outcomes: Outcomes) -> None:
        super().__init__(start)
        self._outcomes = outcomes
        # The method used only the symmetries that fix the start. If the empty board has more, several of
        # the method's classes may be one entry here, and a key may be stored in another orientation.
        self._merges_more = start.group_order < start.rules.group_order

    def __getitem__(self, board: Any) -> Tally[int]:
        position = self._position(board)
        for marks in self._orientations(position.marks):
            cells = zip(self._start.marks, marks, strict=True)
            extends_the_start = all(old in (EMPTY, new) for old, new in cells)
            if extends_the_start and (counts := self._outcomes.games_from(marks)) is not None:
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
        if self._merges_more:
            yield from self._start.rules.group.images(marks)

    @cached_property
    def _canonical_boards(self) -> list[str]:
        least = set(map(self._start.rules.group.least_image, self._outcomes.boards()))
        return sorted(least, key=lambda marks: (-marks.count(EMPTY), marks))


class SolvedTable(_Table):
    """The winner and the best moves of every board that play can reach, ready to be looked up.

    `solved_table` or `SolvedTable.load` makes one. `table[board]` is the `Solution` of a `Game` or of a board
    such as "XO./.X./...", with the moves in that board's own orientation. `lookup` takes many boards at once.

    A board that play cannot reach raises KeyError, and one with more marks than the table's `max_ply` raises
    InvalidArgumentError. `board in table` is False for both. Boards that differ only by a symmetry share an
    entry, and `len` counts the entries. A table cannot be iterated over: use `iter_positions` for the boards.

    >>> table = solved_table(Game.grid((3, 3)))
    >>> len(table), table["X../.../..."].best_moves, "XXX/.../..." in table
    (765, (4,), False)
    """

    __iter__ = None

    def __init__(self, game: Game, store: Store) -> None:
        from symcount._tables.oriented import Oriented

        super().__init__(start_of(game))
        self._game = game
        self._oriented = Oriented(self._start, store)

    @property
    def game(self) -> Game:
        """The rules and the start position that the table was made for."""
        return self._game

    @property
    def max_ply(self) -> int | None:
        """The most marks on any board of an opening book. None if the table goes to the end of the game."""
        depth = self._oriented.store.depth
        return None if depth is None else self._start.ply + depth

    def __getitem__(self, board: Any) -> Solution:
        position = self._position(board)
        self._require_in_the_book("the board", position.ply)
        solved = solved_in(self._oriented, position)
        if solved is None:
            raise KeyError(board)
        return solution_of(position, solved)

    def _require_in_the_book(self, board: str, ply: int) -> None:
        if self.max_ply is not None and ply > self.max_ply:
            raise _PastTheBookError(
                f"{board} is at ply {ply}, and this book ends at ply {self.max_ply}; solve and label_boards "
                "search on from there, with Engine(table=book)"
            )

    def __len__(self) -> int:
        return self._oriented.store.classes

    def __repr__(self) -> str:
        limit = "" if self.max_ply is None else f", to ply {self.max_ply}"
        return f"<SolvedTable of {len(self):,} classes of {self.game!r}{limit}>"

    def lookup(self, boards: Any, *, engine: Engine | None = None) -> Labels:
        """Looks up many boards at once, and returns their solutions as the NumPy arrays of a `Labels`.

        boards: an array of shape (n, *game.shape) or (n, cells), with 1 for X, -1 for O and 0 for an empty
            cell. Or a list or a pandas column of texts, such as "XO./..X/...".
        engine: an `Engine`, among whose threads a large batch is shared.

        A board that play cannot reach is no error, but is marked as not `reachable`. Raises InvalidBoardError
        if a board cannot be read, and InvalidArgumentError if one has more marks than the table's `max_ply`.

        >>> solved_table(Game.grid((3, 3))).lookup(["XX./OO./...", "X../.O./..."]).value.tolist()
        [1, 0]
        """
        from symcount._rules.arrays import boards_of, checked_boards

        threads = engine_or_default(engine).threads
        rules = self._start.rules
        if (texts := _texts_in(boards)) is None:
            checked = checked_boards(boards, rules)
        else:
            checked = boards_of(self._marks_of_all(texts), rules.cells)
        if self.max_ply is not None and len(checked):
            plies = (checked != 0).sum(axis=1)
            self._require_in_the_book(f"board {plies.argmax()}", plies.max())
        return self._oriented.labels(checked, threads=threads)

    def _marks_of_all(self, texts: list[Any]) -> str:
        """The marks of these boards, end to end. Only a text in another notation needs the slow reader."""
        rules = self._start.rules
        empty_board = board_text(rules.empty_board, rules.shape)
        any_mark = str.maketrans({EMPTY: "[XO.]", BLOCKED: "[#.]"})
        in_own_notation = re.compile(f"{empty_board}|{rules.empty_board}".translate(any_mark)).fullmatch
        boards = []
        for number, text in enumerate(texts):
            if not isinstance(text, str):
                raise InvalidBoardError(f"board {number} is {brief(text)}, in a column of texts")
            try:
                boards.append(text if in_own_notation(text) else self._marks_of(text))
            except InvalidBoardError as fault:
                raise InvalidBoardError(f"board {number}: {fault}") from None
        return "".join(boards).replace("/", "")

    def save(self, path: str | os.PathLike[str] | BinaryIO) -> None:
        """Writes the table to a file, for `SolvedTable.load`.

        path: the file's name, or a file that is open for writing bytes. A named file is written whole or not
            at all.

        Raises CheckpointError if the named file cannot be written.
        """
        from symcount._tables.file import write_table

        save_to(path, partial(write_table, self.game, self._oriented.store), "table")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> SolvedTable:
        """Returns the table that `save` wrote to the file named `path`.

        It works from a temporary copy of the file, so the file itself may then change, and only the parts
        that are used take memory. Raises InvalidArgumentError if the file is missing, damaged or of a later
        version, and TooLargeError if there is no room for the copy.
        """
        from symcount._tables.file import read_table

        return cls(*read_table(checked_path(path)))


def _texts_in(boards: Any) -> list[Any] | None:
    """The items of a list or a column of texts. None if the boards are given in any other way."""
    import numpy as np

    if isinstance(boards, str):
        raise InvalidBoardError("lookup takes many boards; for one board, pass [board]")
    if isinstance(boards, list | tuple):
        items = list(boards)
    elif hasattr(boards, "__array__") and (column := np.asarray(boards)).ndim == 1:
        items = column.tolist()
    else:
        return None
    is_empty_column = not items
    return items if is_empty_column or any(isinstance(item, str) for item in items) else None


def oriented_of(table: SolvedTable, start: Start) -> Oriented:
    """The table's look-ups, for the rest of the package. It must be for the rules of this position."""
    if not isinstance(table, SolvedTable):
        raise InvalidArgumentError(f"table must be a SolvedTable, not {brief(table)}")
    aspects = ("shape", "ending_lines", "columns", "variants")
    if any(getattr(table._start.rules, aspect) != getattr(start.rules, aspect) for aspect in aspects):
        raise InvalidArgumentError(f"the table is for other rules: {table.game!r:.200}")
    return table._oriented


def solved_in(oriented: Oriented, position: Start) -> Solved | None:
    """The position's solution, or None if the table lacks it."""
    scores = oriented.scores_around(position)
    return None if scores is None else solved_from(position, *scores)


def outcome_table(game: Game, *, engine: Engine | None = None) -> OutcomeTable:
    """Counts the games that go on from every board that play can reach, and keeps them all for look-up.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns an `OutcomeTable`, which maps a board to a `Tally` of games by outcome. Raises TooLargeError if
    the job does not fit in the memory or time at hand.

    >>> outcome_table(Game.grid((3, 3)))["XOX/XOO/..."]
    Tally(x_wins=2, o_wins=1, draws=2, unfinished=0, total=5)
    """
    return outcome_table_query(game).answer(engine)


def outcome_table_query(game: Game) -> Query[Outcomes, OutcomeTable]:
    start = start_of(game)
    return Query(Request(OUTCOMES, start, len(start.empty)), partial(OutcomeTable, start))
