"""The breadth-first search that builds a state graph, a ply at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from symcount._errors import TooLargeError
from symcount._graph.board import WORD_BITS
from symcount._graph.expansion import Expansion, words_of
from symcount._graph.model import Model
from symcount._graph.numbering import GrowingArray, Numbering
from symcount._graph.runner import Runner, StartAgainError
from symcount._graph.symmetries import BrokenSymmetryError, Symmetries, candidates, survivors
from symcount._runtime.resources import Resources
from symcount._runtime.tasks import Array
from symcount._views.wording import argument, size_text, try_one_of

MAX_CLASSES = 1 << 30
MAX_EDGES = 1 << 32
_CLASSES_IN_A_DICT = 1 << 18


class Graph(NamedTuple):
    """The classes, numbered in the order of the plies that first reach them, and the moves between them.

    Those of ply t are `range(ply_starts[t], ply_starts[t + 1])`. The moves from the board of class c lead to
    the classes `targets[offsets[c]:offsets[c + 1]]`. Unless the graph `is_whole`, those of the last ply have
    no moves.
    """

    symmetries: Symmetries
    boards: Array
    outcomes: Array
    multiplicities: Array
    offsets: Array
    targets: Array
    ply_starts: list[int]
    is_whole: bool

    @property
    def classes(self) -> int:
        return len(self.boards)

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self if isinstance(part, np.ndarray))

    def turns(self) -> Array:
        """The player who is to move in each class. The turn is the highest field of a board's last word."""
        return self.boards[:, -1] >> self.symmetries.layout.turn.shift % WORD_BITS


def build_graph(model: Model, max_ply: int | None, trusting: bool, resources: Resources) -> Graph:
    """If the rules break a symmetry that was only a guess, the search starts again without it."""
    symmetries = candidates(model)
    with Runner(model, trusting, resources) as runner:
        while True:
            try:
                return _Search(model, symmetries, runner, resources).run(max_ply)
            except BrokenSymmetryError as broken:
                symmetries = survivors(model, symmetries, broken.code)
            except StartAgainError:
                continue


class _Search:
    def __init__(self, model: Model, symmetries: Symmetries, runner: Runner, resources: Resources) -> None:
        self._symmetries = symmetries
        self._runner = runner
        self._resources = resources
        self._numbering = Numbering(model._layout.words)
        self._outcomes = GrowingArray(np.int64)
        self._multiplicities = GrowingArray(np.uint16)
        self._offsets = GrowingArray(np.int64)
        self._targets = GrowingArray(np.int32)
        self._ply_starts = [0]
        self._offsets.extend(np.zeros(1))
        self._numbering.number(words_of([model.board(model.start)._code], model._layout.words))
        runner.use(symmetries)

    def run(self, max_ply: int | None) -> Graph:
        is_whole = True
        while is_whole and self._outcomes.length < len(self._numbering):
            is_last = len(self._ply_starts) - 1 == max_ply
            self._ply_starts.append(len(self._numbering))
            for expansion in self._runner.expansions(self._batches()):
                self._record(expansion, with_moves=is_whole)
                if is_last and len(self._numbering) > self._ply_starts[-1]:
                    is_whole = False
        return self._graph(is_whole)

    def _batches(self) -> Iterator[Array]:
        """The boards of the ply that is being expanded."""
        first, end = self._ply_starts[-2:]
        while first < end:
            self._report()
            if self._runner.choose_how(boards_waiting=len(self._numbering) - first):
                self._number_by_kernels()
            last = min(first + self._runner.batch_size, end)
            yield self._numbering.boards.rows[first:last].copy()
            first = last

    def _record(self, expansion: Expansion, with_moves: bool) -> None:
        children = expansion.children if with_moves else expansion.children[:0]
        if len(self._numbering) > _CLASSES_IN_A_DICT:
            self._number_by_kernels()
        self._check_room(len(expansion.outcomes), len(children))
        self._outcomes.extend(expansion.outcomes)
        self._multiplicities.extend(expansion.multiplicities)
        self._offsets.extend(expansion.offsets[1:] + self._targets.length)
        self._targets.extend(self._numbering.number(children))

    def _number_by_kernels(self) -> None:
        from symcount._graph.compiled.numbering import HashNumbering

        if not isinstance(self._numbering, HashNumbering):
            self._numbering = HashNumbering(self._numbering.boards.rows)

    def _graph(self, is_whole: bool) -> Graph:
        first, end = self._ply_starts[-2:]
        if not is_whole:
            # The last ply's moves were followed only until one of them showed that there is more.
            moves_before = int(self._offsets.rows[first])
            self._numbering.boards.length = end
            self._targets.length = moves_before
            self._offsets.length = first + 1
            self._offsets.extend(np.full(end - first, moves_before))
        return Graph(
            self._symmetries,
            self._numbering.boards.rows,
            self._outcomes.rows,
            self._multiplicities.rows,
            self._offsets.rows,
            self._targets.rows,
            self._ply_starts,
            is_whole,
        )

    def _report(self) -> None:
        ply = len(self._ply_starts) - 2
        first, end = self._ply_starts[-2:]
        self._resources.report(f"ply {ply}{self._runner.remark}", self._outcomes.length - first, end - first)

    def _check_room(self, boards: int, moves: int) -> None:
        for_classes = (self._outcomes, self._multiplicities, self._offsets)
        size = sum(column.bytes_with(boards) for column in for_classes)
        size += self._targets.bytes_with(moves) + self._numbering.bytes_with(moves)
        if len(self._numbering) + moves > MAX_CLASSES or self._targets.length + moves > MAX_EDGES:
            raise self._too_large(f"the limit of {MAX_CLASSES:,} classes and {MAX_EDGES:,} moves")
        if not self._resources.has_room_for(size):
            raise self._too_large(f"the {size_text(self._resources.memory)} of memory that is left for it")

    def _too_large(self, limit: str) -> TooLargeError:
        ply = len(self._ply_starts) - 2
        return TooLargeError(
            f"the graph outgrew {limit} at ply {ply + 1}, with {len(self._numbering):,} classes and "
            f"{self._targets.length:,} moves",
            try_one_of(("max_ply", f"{argument('max_ply', max(ply - 1, 0))}, to count the plies that fit")),
        )
