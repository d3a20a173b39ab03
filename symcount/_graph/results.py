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
    """Figures by outcome, for a `Model`.

    `by_outcome` has no entry that is 0, and its key None stands for the unfinished. `total` is their sum.
    `by_ply` holds the same for each ply.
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
        """A pandas DataFrame with a row for each ply, and a column for each outcome and for the total.

        Nothing is rounded. Counts that could pass 64 bits stay Python ints, and odds stay Fractions.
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
    """A position of a `Model` under perfect play.

    value: the score of player 0. Endless play is worth 0.
    plies: the fewest in which the side that is ahead can force that score or a better one. At 0 it is None.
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
    """The moves from one position that lead to one class.

    boards: the board after each of them. They are images of each other.
    outcome: that of those boards, or None if play goes on.
    value, plies: as `solve` gives them for those boards. Both are None in a graph that has no values.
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
    """A state graph as NumPy arrays, with a row for each class. Class 0 is the start.

    boards: the cells of one board of the class, in the shape of the start. A hole is -1.
    counters, turn: the rest of that position.
    ply: the first that reaches the class.
    multiplicity: how many positions the class stands for.
    final, outcome: whether the game is over, and if so its outcome. Elsewhere `outcome` is 0.
    indptr, indices: the moves from class c lead to the classes `indices[indptr[c]:indptr[c + 1]]`.
        That is the CSR form of `scipy.sparse.csr_array`. Two moves that lead to one class are two entries.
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
