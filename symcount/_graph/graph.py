"""`state_graph`, and the questions that a `StateGraph` answers.

What needs NumPy is imported where it is used, since `from symcount import *` loads this file.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from symcount._errors import InvalidArgumentError, InvalidBoardError, UnsupportedError, brief, whole_number
from symcount._graph.board import Board
from symcount._graph.model import Model
from symcount._graph.results import Counts, GraphArrays, GraphMove, GraphSolution
from symcount._graph.rules import UNFINISHED
from symcount._planner.engine import Engine, engine_or_default
from symcount._runtime.resources import Deadline, Resources
from symcount._views.wording import argument

if TYPE_CHECKING:
    from fractions import Fraction

    from symcount._graph.lookup import Lookup
    from symcount._graph.search import Graph
    from symcount._graph.values import Values
    from symcount._graph.work import Work


def state_graph(
    model: Model, *, max_ply: int | None = None, trust_symmetries: bool = False, engine: Engine | None = None
) -> StateGraph:
    """Finds every position that play can reach in a game whose rules you wrote, and the moves between them.

    Positions that differ only by a symmetry, such as a rotation of the board, are stored once.

    model: the rules, as a `Model`.
    max_ply: stop this many moves from the start. By default, there is no limit.
    trust_symmetries: check the `symmetries` that the model was given on a sample of the positions, and not on
        all. That is several times faster, and wrong if the rules break one. Those that symcount finds are
        always checked.
    engine: an `Engine`. Its threads, progress, time limit and memory limit hold for this call, and for each
        question after it. Any other setting raises UnsupportedError.

    Returns a `StateGraph`, which counts and solves the game. Raises InvalidGameError if the model's functions
    have a fault. Raises TooLargeError if the job does not fit in the memory or time at hand.

    >>> from symcount.examples.three_mens_morris import model
    >>> graph = state_graph(model)
    >>> len(graph), graph.count_positions().total, graph.solve().value
    (744, 5390, 1)
    """
    from symcount._graph.search import build_graph

    if not isinstance(model, Model):
        raise InvalidArgumentError(f"model must be a Model, not {brief(model)}")
    if not isinstance(trust_symmetries, bool):
        raise InvalidArgumentError(f"trust_symmetries must be True or False, not {brief(trust_symmetries)}")
    max_ply = _checked_ply(max_ply)
    engine = engine_or_default(engine)
    for setting in ("checkpoint", "cluster", "table", "method"):
        if getattr(engine, setting) not in (None, "auto"):
            raise UnsupportedError(
                f"a state graph is built in this process's memory, and takes no {argument(setting)}"
            )
    with Resources(engine, Deadline(engine.time_limit)) as resources:
        graph = build_graph(model, max_ply, trust_symmetries and model.symmetries is not None, resources)
    return StateGraph(model, graph, max_ply, engine)


class StateGraph:
    """The positions of a `Model` and the moves between them, ready to be counted and solved.

    `state_graph` makes one, and its attribute `model` is the model that it was given. Positions that differ
    only by a symmetry form a *class*, which is stored once. `len(graph)` is the number of classes.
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
        """The number of symmetries in use, the identity included. Each keeps the rules and the start."""
        return len(self._graph.symmetries)

    @cached_property
    def has_cycles(self) -> bool:
        """Whether play can come back to a position, so that a game can go on for ever."""
        from symcount._graph.values import has_cycles

        with self._work() as work:
            return has_cycles(self._graph, work)

    @property
    def has_values(self) -> bool:
        """Whether `solve` and `count_values` can answer.

        They need one or two players, and a graph that `max_ply` did not cut short.
        """
        return self.model.players <= 2 and self._graph.is_whole

    def count_positions(self, *, up_to: str | None = None) -> Counts[int]:
        """Counts the positions that play can reach, the start and the finished ones included.

        up_to: None counts every position. "symmetry" counts positions once if a symmetry turns one into the
            other.

        Returns `Counts` by outcome, with the unfinished positions under None. Its `by_ply` has each position
        under the fewest moves that reach it.
        """
        from symcount._graph.tallies import count_by

        with self._work() as work:
            return count_by(self._graph.outcomes, self._graph, work, _counts_classes(up_to))

    def count_games(self, *, max_ply: int | None = None) -> Counts[int]:
        """Counts the different games that can be played, which are the move sequences from the start.

        max_ply: stop after this many moves. By default, it is the limit that the graph was built with, if
            any.

        Returns `Counts` by outcome, with the games that still run at `max_ply` under None. Its
        `by_ply[t].total` is the number of sequences of t moves, which chess programmers call perft.

        Raises InvalidArgumentError if a position can come again and there is no `max_ply`, or if the graph
        was not built so far.
        """
        return self._count_sequences(max_ply, odds=False)

    def random_play_odds(self, *, max_ply: int | None = None) -> Counts[Fraction]:
        """Finds the exact chance of each outcome when every player picks evenly among the legal moves.

        max_ply: stop after this many moves. By default, it is the limit that the graph was built with, if
            any.

        Returns `Counts` of Fractions, with the chance that play goes on past `max_ply` under None.

        Raises InvalidArgumentError if a position can come again and there is no `max_ply`, or if the graph
        was not built so far.
        """
        return self._count_sequences(max_ply, odds=True)

    def count_values(self, *, up_to: str | None = None) -> Counts[int]:
        """Counts the positions by their value, which is the score that player 0 gets under perfect play.

        up_to: None counts every position. "symmetry" counts positions once if a symmetry turns one into the
            other.

        Returns `Counts` whose `by_outcome` goes by value. Endless play is worth 0.

        Raises UnsupportedError if there are more than two players, or if `max_ply` cut the graph short.
        """
        from symcount._graph.tallies import count_by

        counts_classes = _counts_classes(up_to)
        with self._work() as work:
            return count_by(self._solved(work).of_class, self._graph, work, counts_classes)

    def solve(self, board: Board | None = None) -> GraphSolution:
        """Finds the result of perfect play from a position, how many moves it takes, and the best moves.

        board: the position, as `Model.board` makes it. By default, the start.

        Returns a `GraphSolution`. A board that play cannot reach raises InvalidBoardError.

        Raises UnsupportedError if there are more than two players, or if `max_ply` cut the graph short.
        """
        with self._work() as work:
            values = self._solved(work)
            board = self._given_or_start(board)
            number, moves = self._lookup.moves_from(board, work)
            value = int(values.of_class[number])
            best = [(after, target) for after, target in moves if values.of_class[target] == value]
            if value == 0:
                return GraphSolution(value=0, plies=None, best=tuple(after for after, _ in best))
            plies = values.plies_to_force(value, work)
        is_ahead = board.turn == (0 if value > 0 else 1)
        best.sort(key=lambda move: plies[move[1]], reverse=not is_ahead)
        return GraphSolution(value=value, plies=int(plies[number]), best=tuple(after for after, _ in best))

    def moves(self, board: Board | None = None) -> tuple[GraphMove, ...]:
        """Lists the legal moves from a position, with the result of perfect play after each.

        board: the position, as `Model.board` makes it. By default, the start.

        Returns a tuple of `GraphMove`s. Moves that give the same position but for a symmetry share one. A
        board that play cannot reach raises InvalidBoardError.
        """
        by_target: dict[int, list[Board]] = {}
        with self._work() as work:
            _, moves = self._lookup.moves_from(self._given_or_start(board), work)
            for after, target in moves:
                by_target.setdefault(target, []).append(after)
            return tuple(self._move_to(target, boards, work) for target, boards in by_target.items())

    def arrays(self) -> GraphArrays:
        """Returns the positions and moves as the NumPy arrays of a `GraphArrays`, for SciPy or NetworkX."""
        from symcount._graph.arrays import arrays_of

        with self._work() as work:
            return arrays_of(self._graph, work)

    def __repr__(self) -> str:
        return f"<StateGraph of {len(self):,} classes under a group of order {self.group_order:,}>"

    def _repr_html_(self) -> str:
        from symcount._views.graphs import graph_table

        return graph_table(self).html()

    def _given_or_start(self, board: Board | None) -> Board:
        if board is None:
            return self.model.board(self.model.start)
        if not isinstance(board, Board) or board._layout != self.model._layout:
            raise InvalidBoardError(
                f"board must be a Board of this model, such as model.board(text, turn=1), not {brief(board)}"
            )
        return board

    def _work(self) -> Work:
        from symcount._graph.work import Work

        held = self._graph.nbytes + (self._values.nbytes if self._values else 0)
        return Work(self._engine, held, steps_expected=2 * len(self._graph.targets))

    def _count_sequences(self, max_ply: int | None, odds: bool) -> Counts[Any]:
        from symcount._graph.tallies import count_sequences

        last_ply = self._max_ply if max_ply is None else _checked_ply(max_ply)
        if last_ply is None and self.has_cycles:
            raise InvalidArgumentError(
                f"a position can come again, so the games have no end; give {argument('max_ply')}"
            )
        if not self._graph.is_whole and (last_ply or 0) > (self._max_ply or 0):
            raise InvalidArgumentError(
                f"this graph was built only to ply {self._max_ply}, so max_ply cannot be {brief(last_ply)}"
            )
        with self._work() as work:
            return count_sequences(self._graph, work, last_ply, odds)

    def _solved(self, work: Work) -> Values:
        from symcount._graph.values import Values

        if self.model.players > 2:
            raise UnsupportedError(f"values need one or two players, and this model has {self.model.players}")
        if not self._graph.is_whole:
            raise UnsupportedError(
                f"values need the whole graph, and this one stops at ply {self._max_ply}; "
                f"leave out {argument('max_ply')}"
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

    @cached_property
    def _lookup(self) -> Lookup:
        from symcount._graph.lookup import Lookup

        return Lookup(self.model, self._graph)


def _counts_classes(up_to: object) -> bool:
    if not isinstance(up_to, str | None) or up_to not in (None, "symmetry"):
        raise InvalidArgumentError(f"up_to must be None or 'symmetry', not {brief(up_to)}")
    return up_to is not None


def _checked_ply(max_ply: object) -> int | None:
    return None if max_ply is None else whole_number(max_ply, argument("max_ply"), least=0)
