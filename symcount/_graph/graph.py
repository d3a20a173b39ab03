"""`state_graph`, and the questions that a `StateGraph` answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from symcount._errors import InvalidArgumentError, InvalidBoardError, UnsupportedError, brief, whole_number
from symcount._graph.board import WORD_BITS, Board
from symcount._graph.expansion import codes_of, words_of
from symcount._graph.model import Model
from symcount._graph.results import Counts, GraphArrays, GraphMove, GraphSolution
from symcount._graph.rules import UNFINISHED, ask, inconstant
from symcount._graph.search import Graph, build_graph
from symcount._graph.sequences import Row, sequences_by_ply, sums_by_outcome
from symcount._graph.values import Values, has_cycles, turns_of
from symcount._graph.work import Work
from symcount._planner.engine import Engine, engine_or_default
from symcount._runtime.resources import Deadline, Resources
from symcount._runtime.tasks import Array
from symcount._views.wording import argument


def state_graph(
    model: Model, *, max_ply: int | None = None, trust_symmetries: bool = False, engine: Engine | None = None
) -> StateGraph:
    """Finds every position that play can reach in a `Model`, and keeps one of each class under its symmetries.

    max_ply: stop so many moves from the start.
    trust_symmetries: check the `symmetries` that the model was given on a sample of the positions, and not on all.
        That is several times faster, and wrong if the rules break one. Those that symcount finds are always checked.
    engine: its threads, progress, time limit and memory limit hold for this call, and for each question after it.

    >>> from symcount.examples.three_mens_morris import model
    >>> graph = state_graph(model)
    >>> len(graph), graph.count_positions().total, graph.solve().value
    (744, 5390, 1)
    """
    if not isinstance(model, Model):
        raise InvalidArgumentError(f"model must be a Model, not {brief(model)}")
    if not isinstance(trust_symmetries, bool):
        raise InvalidArgumentError(f"trust_symmetries must be True or False, not {brief(trust_symmetries)}")
    max_ply = _checked_ply(max_ply)
    engine = engine_or_default(engine)
    for setting in ("checkpoint", "cluster", "table", "method"):
        if getattr(engine, setting) not in (None, "auto"):
            raise UnsupportedError(f"a state graph is built in this process's memory, and takes no {argument(setting)}")
    with Resources(engine, Deadline(engine.time_limit)) as resources:
        graph = build_graph(model, max_ply, trust_symmetries and model.symmetries is not None, resources)
    return StateGraph(model, graph, max_ply, engine)


class StateGraph:
    """The positions of a `Model` and the moves between them, as `state_graph` found them.

    A *class* is a position and its images under the symmetries. `len(graph)` is the number of classes.
    """

    def __init__(self, model: Model, graph: Graph, max_ply: int | None, engine: Engine) -> None:
        self.model = model
        self._graph = graph
        self._max_ply = max_ply
        self._engine = engine
        self._values: Values | None = None

    def __len__(self) -> int:
        return self._graph.classes

    @property
    def group_order(self) -> int:
        """How many symmetries the rules respect, the identity included. They all fix the start."""
        return len(self._graph.symmetries)

    @cached_property
    def has_cycles(self) -> bool:
        """Whether a position can come again."""
        with self._work() as work:
            return has_cycles(self._graph, work)

    @property
    def has_values(self) -> bool:
        """Whether `solve` and `count_values` answer. They need one or two players, and the whole graph."""
        return self.model.players <= 2 and self._graph.is_whole

    def count_positions(self, *, up_to: str | None = None) -> Counts[int]:
        """The positions by outcome, each at the first ply that reaches it. `up_to="symmetry"` counts classes."""
        return self._count_by(self._graph.outcomes, self._sizes(up_to))

    def count_games(self, *, max_ply: int | None = None) -> Counts[int]:
        """The move sequences from the start, by outcome. Those that still run at `max_ply` are under None.

        `by_ply[t]` holds all the sequences of t moves, so its total is the perft figure.
        """
        return self._count_sequences(max_ply, odds=False)

    def random_play_odds(self, *, max_ply: int | None = None) -> Counts[Fraction]:
        """The chance of each outcome when every legal move is equally likely."""
        return self._count_sequences(max_ply, odds=True)

    def count_values(self, *, up_to: str | None = None) -> Counts[int]:
        """The positions by their value under perfect play. `up_to="symmetry"` counts classes."""
        sizes = self._sizes(up_to)
        with self._work() as work:
            return self._count_by(self._solved(work).of_class, sizes)

    def solve(self, board: Board | None = None) -> GraphSolution:
        """The value of a position, the plies that are left, and the best moves. By default, those of the start."""
        with self._work() as work:
            values = self._solved(work)
            number, moves = self._moves_from(board)
            value = int(values.of_class[number])
            best = [(after, target) for after, target in moves if values.of_class[target] == value]
            if value == 0:
                return GraphSolution(value=0, plies=None, best=tuple(after for after, _ in best))
            plies = values.plies_to_force(value, work)
        is_ahead = self._turn_of(number) == (0 if value > 0 else 1)
        best.sort(key=lambda move: plies[move[1]], reverse=not is_ahead)
        return GraphSolution(value=value, plies=int(plies[number]), best=tuple(after for after, _ in best))

    def moves(self, board: Board | None = None) -> tuple[GraphMove, ...]:
        """The moves from a position, one entry for each class that they lead to. By default, those of the start."""
        by_target: dict[int, list[Board]] = {}
        for after, target in self._moves_from(board)[1]:
            by_target.setdefault(target, []).append(after)
        with self._work() as work:
            return tuple(self._move_to(target, boards, work) for target, boards in by_target.items())

    def arrays(self) -> GraphArrays:
        """The classes and their moves as NumPy arrays, for SciPy, NetworkX or your own code."""
        graph, layout = self._graph, self.model._layout
        cell_type = np.min_scalar_type(-len(layout.symbols))
        with self._work() as work:
            row_bytes = layout.cells * cell_type.itemsize + 8 * len(self.model.counters) + 48
            work.need(graph.classes * row_bytes, "listing the boards")
            cells = np.empty((graph.classes, layout.cells), cell_type)
            counters = np.empty((graph.classes, len(self.model.counters)), np.int64)
            for rows in work.parts("listing the boards", graph.classes):
                columns = [*cells[rows].T, *counters[rows].T]
                for column, (shift, mask, fill, _) in zip(columns, layout.fields.values(), strict=True):
                    column[:] = graph.boards[rows, shift // WORD_BITS] >> shift % WORD_BITS & mask | fill
        final = graph.outcomes != UNFINISHED
        return GraphArrays(
            boards=cells.reshape(-1, *layout.shape),
            counters=counters,
            turn=turns_of(graph),
            ply=np.repeat(np.arange(len(graph.ply_starts) - 1, dtype=np.int32), np.diff(graph.ply_starts)),
            multiplicity=graph.multiplicities.astype(np.int64),
            final=final,
            outcome=np.where(final, graph.outcomes, 0),
            indptr=_read_only(graph.offsets),
            indices=_read_only(graph.targets),
        )

    def __repr__(self) -> str:
        return f"<StateGraph of {len(self):,} classes under a group of order {self.group_order:,}>"

    def _repr_html_(self) -> str:
        from symcount._views.graphs import graph_table

        return graph_table(self).html()

    def _work(self) -> Work:
        held = self._graph.nbytes + (self._values.nbytes if self._values else 0)
        return Work(self._engine, held, steps_expected=2 * len(self._graph.targets))

    def _sizes(self, up_to: object) -> Array:
        """What each class counts for."""
        if up_to is None:
            return self._graph.multiplicities
        if isinstance(up_to, str) and up_to == "symmetry":
            return np.ones_like(self._graph.multiplicities)
        raise InvalidArgumentError(f"up_to must be None or 'symmetry', not {brief(up_to)}")

    def _count_by(self, outcomes: Array, sizes: Array) -> Counts[int]:
        rows = []
        with self._work() as work:
            for first, end in pairwise(self._graph.ply_starts):
                parts = work.parts("counting the positions", end - first)
                of_ply = outcomes[first:end], sizes[first:end, np.newaxis]
                rows.append(_summed(sums_by_outcome(of_ply[0][part], of_ply[1][part]) for part in parts))
        return _counts(_summed(rows), rows)

    def _count_sequences(self, max_ply: int | None, odds: bool) -> Counts[Any]:
        last_ply = self._max_ply if max_ply is None else _checked_ply(max_ply)
        if last_ply is None and self.has_cycles:
            raise InvalidArgumentError(
                f"a position can come again, so the games have no end and no count; give {argument('max_ply')}"
            )
        if not self._graph.is_whole and (last_ply or 0) > (self._max_ply or 0):
            raise InvalidArgumentError(
                f"this graph was built only to ply {self._max_ply}, so max_ply cannot be {brief(last_ply)}"
            )
        rows = []
        with self._work() as work:
            for ply, row in enumerate(sequences_by_ply(self._graph, work, odds)):
                rows.append(row)
                if ply == last_ply:
                    break
        # What is unfinished at one ply goes on to the next, so only the last ply's is counted as such.
        ended = [{outcome: figure for outcome, figure in row.items() if outcome is not None} for row in rows[:-1]]
        return _counts(_summed([*ended, rows[-1]]), rows)

    def _solved(self, work: Work) -> Values:
        if self.model.players > 2:
            raise UnsupportedError(f"values need one or two players, and this model has {self.model.players}")
        if not self._graph.is_whole:
            raise UnsupportedError(
                f"values need the whole graph, and this one stops at ply {self._max_ply}; leave out {argument('max_ply')}"
            )
        self._values = self._values or Values(self._graph, work)
        return self._values

    def _move_to(self, target: int, boards: list[Board], work: Work) -> GraphMove:
        outcome = int(self._graph.outcomes[target])
        value = int(self._solved(work).of_class[target]) if self.has_values else None
        return GraphMove(
            boards=tuple(boards),
            outcome=None if outcome == UNFINISHED else outcome,
            value=value,
            plies=int(self._solved(work).plies_to_force(value, work)[target]) if value else None,
        )

    def _turn_of(self, number: int) -> int:
        return Board(self.model._layout, *codes_of(self._graph.boards[number : number + 1])).turn

    def _moves_from(self, board: Board | None) -> tuple[int, list[tuple[Board, int]]]:
        """The class of a position, and the board and the class after each of its moves."""
        graph, layout = self._graph, self.model._layout
        board = self.model.board(self.model.start) if board is None else board
        number = self._class_of(board)
        if not graph.is_whole and number >= graph.ply_starts[-2] and graph.outcomes[number] == UNFINISHED:
            raise UnsupportedError(f"this graph stops at ply {self._max_ply}, and has no moves from {board!r}")
        targets = graph.targets[graph.offsets[number] : graph.offsets[number + 1]]
        target_of = dict(zip(codes_of(graph.boards[targets]), targets.tolist(), strict=True))
        children = ask(self.model, board._code).children
        least = [min(graph.symmetries.images(child)) for child in children]
        if sorted(least) != sorted(codes_of(graph.boards[targets])):
            raise inconstant(board)
        return number, [(Board(layout, child), target_of[code]) for child, code in zip(children, least, strict=True)]

    def _class_of(self, board: Board) -> int:
        graph = self._graph
        if not isinstance(board, Board) or board._layout != self.model._layout:
            raise InvalidBoardError(
                f"board must be a Board of this model, such as model.board(text, turn=1), not {brief(board)}"
            )
        least = words_of([min(graph.symmetries.images(board._code))], graph.boards.shape[1])
        if np.array_equal(least, graph.boards[:1]):  # the start needs no index
            return 0
        order, keys = self._index
        key = _keys_of(least)[0]
        for number in order[keys.searchsorted(key) : keys.searchsorted(key, "right")]:
            if np.array_equal(graph.boards[number], least[0]):
                return int(number)
        raise InvalidBoardError(f"play does not reach {board!r} in this graph; are its turn and its counters right?")

    @cached_property
    def _index(self) -> tuple[Array, Array]:
        """The classes in the order of their keys, and those keys."""
        with self._work() as work:
            work.need(24 * len(self), "an index of the boards")
        keys = _keys_of(self._graph.boards)
        order = np.argsort(keys)
        return order, keys[order]


def _keys_of(boards: Array) -> Array:
    """A word for each board, which few others share. The sum may wrap, since the boards are then compared."""
    keys: Array = boards @ np.int64(0x2545F4914F6CDD1D) ** np.arange(boards.shape[1])
    return keys


def _read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def _checked_ply(max_ply: object) -> int | None:
    return None if max_ply is None else whole_number(max_ply, argument("max_ply"), least=0)


def _summed(rows: Iterable[Row]) -> Row:
    sums: Counter[int | None] = Counter()
    for row in rows:
        sums.update(row)
    return dict(sums)


def _counts(whole: Row, rows: Sequence[Row] = ()) -> Counts[Any]:
    return Counts(by_outcome=whole, total=sum(whole.values()), by_ply=dict(enumerate(map(_counts, rows))))
