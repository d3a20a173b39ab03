"""What the questions about a state graph return."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic

from symcount._graph.board import Board
from symcount._results import Figure, ReadOnlyDict

if TYPE_CHECKING:
    from symcount._runtime.tasks import Array


@dataclass(frozen=True, kw_only=True, repr=False)
class Counts(Generic[Figure]):
    """Games, positions or chances of a `Model`, split by outcome, as a `StateGraph` returns them.

    by_outcome: a mapping from each outcome that the model gives to its figure, an int or a Fraction. The key
        None stands for play that is not over. Figures of 0 are left out.
    total: the sum of those figures.
    by_ply: a `Counts` for each ply, which is the number of moves from the start.
    """

    by_outcome: Mapping[int | None, Figure] = field(hash=False)
    total: Figure
    by_ply: Mapping[int, Counts[Figure]] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        from symcount._views.graphs import in_order

        ordered = {outcome: self.by_outcome[outcome] for outcome in in_order(self.by_outcome)}
        object.__setattr__(self, "by_outcome", ReadOnlyDict(ordered))
        object.__setattr__(self, "by_ply", ReadOnlyDict(self.by_ply))

    def to_frame(self) -> Any:
        """Returns a pandas DataFrame with a row for each number of moves from the start.

        It has a column for each outcome and for the total, and needs the extra `symcount[pandas]`. Nothing is
        rounded. Counts that could pass 64 bits stay Python ints, and odds stay Fractions.
        """
        from symcount._views.frames import counts_frame

        return counts_frame(self)

    def __repr__(self) -> str:
        """Python's own refuses an int of over 4,300 digits."""
        from symcount._views.tables import repr_in_full

        figures = ", ".join(
            f"{outcome}: {repr_in_full(figure)}" for outcome, figure in self.by_outcome.items()
        )
        return f"Counts(by_outcome={{{figures}}}, total={repr_in_full(self.total)})"

    def _repr_html_(self) -> str:
        from symcount._views.graphs import counts_html

        return counts_html(self)


@dataclass(frozen=True, kw_only=True)
class GraphSolution:
    """What happens from a position of a `Model` under perfect play, as `StateGraph.solve` returns it.

    value: the score of player 0, which player 1 wants low. Endless play is worth 0.
    plies: the fewest moves, by both sides together, in which the side that is ahead can force that score or a
        better one. It is None if the value is 0.
    best: the board after each move that keeps the value, with the soonest win or the latest loss first.
    """

    value: int
    plies: int | None
    best: tuple[Board, ...]

    def _repr_html_(self) -> str:
        from symcount._views.graphs import graph_solution_table

        return graph_solution_table(self).html()


@dataclass(frozen=True, kw_only=True)
class GraphMove:
    """A legal move in a `Model` and what follows it, as `StateGraph.moves` returns it.

    Moves that give the same position but for a symmetry share one `GraphMove`.

    boards: the board after each of those moves.
    outcome: what the model gives for those boards, or None if play goes on.
    value: the score that player 0 then gets under perfect play. It is None if the graph cannot be solved.
    plies: the fewest further moves in which the side that is ahead can force that score. It is None if the
        value is 0 or None.
    """

    boards: tuple[Board, ...]
    outcome: int | None
    value: int | None
    plies: int | None

    def _repr_html_(self) -> str:
        from symcount._views.graphs import graph_moves_table

        return graph_moves_table([self]).html()


@dataclass(frozen=True, kw_only=True, eq=False)
class GraphArrays:
    """The positions and moves of a `Model` as NumPy arrays, as `StateGraph.arrays` returns them.

    There is a row for each *class*: a position together with those that differ from it only by a symmetry.
    Class 0 is the start.

    boards: the cells of one board of the class, in the shape of the start. Each is an index into the model's
        `symbols`, or -1 for a hole.
    counters, turn: the values of that position's counters, and the player who is to move.
    ply: the fewest moves that reach the class.
    multiplicity: how many positions the class has.
    final, outcome: whether the game is over, and if so its outcome. Elsewhere `outcome` is 0.
    indptr, indices: the moves from class c lead to the classes `indices[indptr[c]:indptr[c + 1]]`. That is
        the CSR form of `scipy.sparse.csr_array`. Two moves that lead to one class are two entries.
    """

    boards: Array
    counters: Array
    turn: Array
    ply: Array
    multiplicity: Array
    final: Array
    outcome: Array
    indptr: Array
    indices: Array
