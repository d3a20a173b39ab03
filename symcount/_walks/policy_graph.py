"""The positions that two policies can reach, and the moves between them, ply by ply.

A policy sees only the position, so all the ways to reach a position have the same future, and it is stored
once. If neither policy tells a board from its images, a whole class is stored once.

The caller builds the graph a ply at a time, and says which moves to follow:

    graph = PolicyGraph(start, resources, memory)
    while not graph.is_complete:
        boards, legal = graph.unfinished()
        graph.follow(legal)
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from symcount._costs.table_size import moves_at, positions_by_depth
from symcount._errors import TooLargeError
from symcount._rules import arrays
from symcount._rules.arrays import Array, boards_of, endings, playable
from symcount._rules.keys import Keys, group_on_empty_cells
from symcount._rules.start import Start
from symcount._rules.text import CODES
from symcount._runtime.resources import Resources
from symcount._views.wording import LATER_START, count_text, size_text, try_one_of

ALLOWS = arrays.ALLOWS

# From unfinished boards and their legal moves [board, cell, mark] to a weight for each move.
Policy = Callable[[Array, Array], Array]


class Ply(NamedTuple):
    """The positions at one depth, and their moves in one flat list, position by position.

    With `moves` = [2, 0, 1] and `children` = [0, 1, 1], the first position leads to positions 0 and 1 of the
    next ply, the second is finished, and the third leads to position 1.
    """

    endings: Array  # of each position
    moves: Array  # how many each position has
    children: Array  # for each move, the number of the position that it gives in the next ply
    weights: Array | None  # for each move; None if each position's moves are equally likely

    def first_moves(self) -> Array:
        """Where the moves begin, for each position that has any. NumPy's `reduceat` takes this."""
        moves = self.moves[self.moves > 0]
        return np.asarray(np.cumsum(moves) - moves)


class MoveMemory(NamedTuple):
    """The bytes that a walk takes for each move."""

    to_keep: int
    to_work_on: int  # only one ply is worked on at a time

    def require_room(self, moves_by_ply: Sequence[int], resources: Resources) -> None:
        moves = sum(moves_by_ply)
        needed = moves * self.to_keep + max(moves_by_ply) * self.to_work_on
        if not resources.has_room_for(needed):
            raise TooLargeError(
                f"these players are predicted to make {count_text(moves)} different moves or more "
                f"({size_text(needed)}), and there is room for {size_text(resources.memory)}",
                try_one_of(LATER_START),
            )

    def require_room_for_every_move(self, start: Start, merges: bool, resources: Resources) -> None:
        """Refuses by a forecast, before any work, a walk that will follow all the legal moves."""
        order = start.group_order if merges else 1
        by_depth = enumerate(positions_by_depth(start, len(start.empty)))
        self.require_room([boards // order * moves_at(start, depth) for depth, boards in by_depth], resources)


class _Numbering(NamedTuple):
    """The positions of the next ply. A move's `choice` numbers its empty cell and its mark together."""

    children: Array  # for each move, the position that it gives
    parents: Array  # for each of those positions, a board that leads to it...
    choices: Array  # ...and the move that does


class PolicyGraph:
    """The graph while it is being built. It keeps the moves of every ply, but boards only for the newest."""

    def __init__(self, start: Start, resources: Resources, memory: MoveMemory, merges: bool = False) -> None:
        """With `merges`, one board stands for all its images."""
        self._start = start
        self._resources = resources
        self._memory = memory
        self._merges = merges
        self._empty = np.array(start.empty, int)
        self._keys = Keys(group_on_empty_cells(start) if merges else [range(len(start.empty))])
        self.plies: list[Ply] = []
        self._board_keys = np.zeros(1, self._keys.dtype)  # of the newest ply, unless it merges
        self._arrive_at(boards_of(start.marks, start.rules.cells))

    @property
    def is_complete(self) -> bool:
        return len(self.is_unfinished) == 0

    def unfinished(self) -> tuple[Array, Array]:
        """The unfinished boards of the newest ply, and their legal moves as [board, cell, mark]."""
        marks = len(self._start.puts(len(self.plies)))
        return self._unfinished_boards, np.repeat(self._free[:, :, None], marks, axis=2)

    def follow(self, chosen: Array, weights: Array | None = None) -> Ply:
        """Makes the next ply from the `chosen` ones of the legal moves. `weights` has one for each."""
        self._resources.report("following the moves", len(self.plies), len(self._empty))
        moves = np.zeros(len(self._endings), np.int16)
        moves[self.is_unfinished] = chosen.sum(axis=(1, 2), dtype=np.int16)
        moves_by_ply = [*(len(ply.children) for ply in self.plies), int(moves.sum())]
        self._memory.require_room(moves_by_ply, self._resources)

        marks = np.array([CODES[mark] for mark in self._start.puts(len(self.plies))], np.int8)
        if self._merges:
            children, parents, choices = self._number_classes(chosen, marks)
        else:
            children, parents, choices = self._number_boards(chosen, marks, moves[self.is_unfinished])
        self.plies.append(Ply(self._endings, moves, children, weights))

        boards = self._unfinished_boards.take(parents, axis=0)
        cells, which_mark = np.divmod(choices, len(marks))
        boards[np.arange(len(boards)), self._empty[cells]] = marks[which_mark]
        self._arrive_at(boards)
        return self.plies[-1]

    def _arrive_at(self, boards: Array) -> None:
        self.boards = boards  # of the newest ply, finished or not
        self._endings = endings(boards, self._start.play)
        free = playable(boards, self._start.rules)
        self.is_unfinished: Array = (self._endings == 0) & free.any(axis=1)  # of each board of the newest ply
        self._unfinished_boards = boards[self.is_unfinished]
        self._free = free[self.is_unfinished]

    def _number_classes(self, chosen: Array, marks: Array) -> _Numbering:
        chosen = chosen[:, self._empty]
        marks_by_board = np.tile(marks, (len(self._unfinished_boards), 1))
        keys = self._keys.least_after(self._unfinished_boards[:, self._empty], chosen, marks_by_board)
        _, firsts, children = np.unique(keys, return_index=True, return_inverse=True)
        parents, choices = np.divmod(np.flatnonzero(chosen)[firsts], max(len(self._empty), 1) * len(marks))
        return _Numbering(children, parents, choices)

    def _number_boards(self, chosen: Array, marks: Array, moves: Array) -> _Numbering:
        """Several times as fast as `_number_classes`, since it works move by move.

        The boards are in the order of their keys, and one move adds the same amount to every key. So each
        move gives a sorted run of keys, and sorting them all only has to merge the runs.
        """
        keys = self._board_keys[self.is_unfinished]
        boards_with = []  # for each choice, the boards on which it is made
        runs = [keys[:0]]
        for (place, cell), (which, mark) in product(enumerate(self._empty), enumerate(marks)):
            boards_with.append(np.flatnonzero(chosen[:, cell, which]).astype(np.int32))
            runs.append(keys[boards_with[-1]] + self._keys.of_one_mark(place, mark))
        self._board_keys = _without_repeats(np.sort(np.concatenate(runs), kind="stable"))

        children = np.empty(int(moves.sum()), np.int32)
        parents = np.empty(len(self._board_keys), np.int32)
        choices = np.empty(len(self._board_keys), np.int16)
        next_move = np.cumsum(moves) - moves
        for choice, (rows, run) in enumerate(zip(boards_with, runs[1:], strict=True)):
            found = self._board_keys.searchsorted(run)
            places = next_move.take(rows)
            children[places] = found
            next_move[rows] = places + 1
            parents[found] = rows
            choices[found] = choice
        return _Numbering(children, parents, choices)


def _without_repeats(ascending: Array) -> Array:
    is_new = np.ones(len(ascending), bool)
    is_new[1:] = ascending[1:] != ascending[:-1]
    return np.asarray(ascending[is_new])
