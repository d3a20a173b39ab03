"""The score of every position of a game, in arrays that outlive the job that found them.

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

# A store takes a move for legal whenever it has the board that the move gives. A new rule may forbid one.
ALLOWS = STANDARD_RULES


@dataclass(frozen=True, kw_only=True, eq=False)
class PositionArrays:
    """Positions of one ply, a row for each. 1 is X, -1 is O, and 0 is an empty cell or a draw.

    `outcome` is 0 too where the game is not `final`.
    """

    boards: NDArray[int8]
    ply: NDArray[int16]
    turn: NDArray[int8]
    final: NDArray[bool_]
    outcome: NDArray[int8]
    multiplicity: NDArray[int32]

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each position. Its column `board` holds the boards as text."""
        from symcount._views.frames import frame_of, position_columns

        return frame_of(position_columns(self))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Each row of `to_frame` as a dict, so that `pandas.DataFrame` and its like take the result too."""
        from symcount._views.frames import position_columns, records_of

        return records_of(position_columns(self))


@dataclass(frozen=True, kw_only=True, eq=False)
class Labels:
    """Solutions, a row for each board. A `value` is 1 for X, -1 for O and 0 for a draw.

    `best[board, cell]` says whether the move keeps it; with either piece it is `best[board, cell, mark]`,
    for O and then X. A board that is not `reachable` has -128 in place of a value,
    -1 for `plies`, and no best move.
    """

    reachable: NDArray[bool_]
    value: NDArray[int8]
    plies: NDArray[int16]
    best: NDArray[bool_]

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each board. Its column `best_moves` holds tuples of moves."""
        from symcount._views.frames import frame_of, label_columns

        return frame_of(label_columns(self))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Each row of `to_frame` as a dict, so that `pandas.DataFrame` and its like take the result too."""
        from symcount._views.frames import label_columns, records_of

        return records_of(label_columns(self))
