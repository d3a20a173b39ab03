"""The score of every position of a game, in arrays that outlive the job that found them.

A *score* is for the player who is next. It is 0 for a draw. For a win it is one more than the cells that stay
empty, and for a loss it is the negative of that. Boards that a symmetry makes of each other form a *class*,
and have one score. The stores are filled elsewhere: by the methods `memo` and `layers`, and by
`_questions/books.py`.

Read in this order:

    stores        what a store is; a sorted list of classes; an opening book
    shard_store   a dense store that needs no key for a board, with its inner loop in `kernels`
    oriented      from whole boards, in any orientation, to a store's scores
    file          a store on disk

This file holds the two public results that are made of arrays. It loads no NumPy.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from symcount._rules.allowed import STANDARD_RULES

if TYPE_CHECKING:
    from numpy import bool_, int8, int16, int32
    from numpy.typing import NDArray

# A store treats a move as legal whenever it has the board that the move gives. That is right for the standard
# rules. A new rule might forbid such a move, so it is refused.
ALLOWS = STANDARD_RULES


@dataclass(frozen=True, kw_only=True, eq=False)
class PositionArrays:
    """Positions as NumPy arrays with a row for each, from `iter_position_arrays` or `sample_positions`.

    boards: the cells, of shape (n, *game.shape). 1 is X, -1 is O, and 0 is an empty or blocked cell.
    ply: the number of marks, which is the same in every row.
    turn: who is next, 1 for X and -1 for O.
    final: whether the game is over.
    outcome: 1 if X has won, and -1 if O has. It is 0 for a draw, and also where the game is not over.
    multiplicity: how many boards the row stands for. That is 1, unless symmetric boards are listed only once.

    Iteration gives each row as a dict.
    """

    boards: NDArray[int8]
    ply: NDArray[int16]
    turn: NDArray[int8]
    final: NDArray[bool_]
    outcome: NDArray[int8]
    multiplicity: NDArray[int32]

    def to_frame(self) -> Any:
        """Returns a pandas DataFrame with a row for each position, and the boards as text in `board`.

        It needs the extra `symcount[pandas]`.
        """
        from symcount._views.frames import frame_of, position_columns

        return frame_of(position_columns(self))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Each row of `to_frame` as a dict, so that `pandas.DataFrame` and its like take the result too."""
        from symcount._views.frames import position_columns, records_of

        return records_of(position_columns(self))


@dataclass(frozen=True, kw_only=True, eq=False)
class Labels:
    """The solutions of many boards as NumPy arrays with a row for each, as `SolvedTable.lookup` returns them.

    reachable: whether play can reach the board. If not, its value is -128, its plies -1, and no move is best.
    value: who wins under perfect play, 1 for X, -1 for O and 0 for a draw.
    plies: how many more moves are played, by both sides together, if the winner hurries and the loser delays.
    best: `best[board, cell]` says whether that move keeps the value. If the players may put either mark, it
        is `best[board, cell, mark]`, for O and then X.

    Iteration gives each row as a dict.
    """

    reachable: NDArray[bool_]
    value: NDArray[int8]
    plies: NDArray[int16]
    best: NDArray[bool_]

    def to_frame(self) -> Any:
        """Returns a pandas DataFrame with a row for each board, and tuples of moves in `best_moves`.

        It needs the extra `symcount[pandas]`.
        """
        from symcount._views.frames import frame_of, label_columns

        return frame_of(label_columns(self))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Each row of `to_frame` as a dict, so that `pandas.DataFrame` and its like take the result too."""
        from symcount._views.frames import label_columns, records_of

        return records_of(label_columns(self))
