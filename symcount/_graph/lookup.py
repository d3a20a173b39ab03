"""Finds a position in a graph, in whichever orientation it is given."""

from __future__ import annotations

import numpy as np

from symcount._errors import InvalidBoardError, UnsupportedError
from symcount._graph.board import Board
from symcount._graph.expansion import codes_of, words_of
from symcount._graph.model import Model
from symcount._graph.rules import UNFINISHED, ask, inconstant
from symcount._graph.search import Graph
from symcount._graph.work import Work
from symcount._runtime.tasks import Array


class Lookup:
    def __init__(self, model: Model, graph: Graph) -> None:
        self._model = model
        self._graph = graph
        # The classes in the order of their keys, and those keys.
        self._index: tuple[Array, Array] | None = None

    def moves_from(self, board: Board, work: Work) -> tuple[int, list[tuple[Board, int]]]:
        """The class of a position, and the board and the class after each of its moves."""
        graph = self._graph
        number = self._class_of(board, work)
        if not graph.is_whole and number >= graph.ply_starts[-2] and graph.outcomes[number] == UNFINISHED:
            raise UnsupportedError(f"this graph stops at {board!r}, and does not have its moves")
        targets = graph.targets[graph.offsets[number] : graph.offsets[number + 1]]
        recorded = codes_of(graph.boards[targets])
        children = ask(self._model, board._code).children
        least = [min(graph.symmetries.images(child)) for child in children]
        if sorted(least) != sorted(recorded):
            raise inconstant(board)
        target_of = dict(zip(recorded, targets.tolist(), strict=True))
        boards = [Board(self._model._layout, child) for child in children]
        return number, [(after, target_of[code]) for after, code in zip(boards, least, strict=True)]

    def _class_of(self, board: Board, work: Work) -> int:
        boards = self._graph.boards
        least = words_of([min(self._graph.symmetries.images(board._code))], boards.shape[1])
        if np.array_equal(least, boards[:1]):  # the start needs no index
            return 0
        if self._index is None:
            work.need(24 * len(boards), "an index of the boards")
            keys = _keys_of(boards)
            order = np.argsort(keys)
            self._index = order, keys[order]
        order, keys = self._index
        (key,) = _keys_of(least)
        for number in order[keys.searchsorted(key) : keys.searchsorted(key, "right")]:
            if np.array_equal(boards[number], least[0]):
                return int(number)
        raise InvalidBoardError(f"play does not reach {board!r}; are its turn and its counters right?")


def _keys_of(boards: Array) -> Array:
    """A word for each board, which few others share. The sum may wrap, since the boards are then compared."""
    keys: Array = boards @ np.int64(0x2545F4914F6CDD1D) ** np.arange(boards.shape[1])
    return keys
