"""Perfect play, as the methods report it.

A *score* is as `Start.score` defines it: for the player who is next, 0 is a draw, a positive score is a win,
and a quicker win scores more. Its sign is the position's game-theoretic value.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from symcount._rules.start import Move, Start

if TYPE_CHECKING:
    from symcount._proofs.file import ProofText, Step

# From a board's marks to its score, or to None if play cannot reach the board.
Scores = Callable[[str], int | None]


class Solved(NamedTuple):
    """A position under perfect play."""

    score: int
    best: tuple[Move, ...]  # the moves that keep its sign
    fastest: tuple[Move, ...]  # those that keep the score


def sign(score: int) -> int:
    return (score > 0) - (score < 0)


def solved_from(position: Start, score: int, after: dict[Move, int]) -> Solved:
    """The solution of a position, from its own score and the score `after` each of its moves."""
    flip = position.flip(0)
    return Solved(
        score,
        best=tuple(move for move in after if sign(flip * after[move]) == sign(score)),
        fastest=tuple(move for move in after if flip * after[move] == score),
    )


class Solver:
    """Solves any position that follows from a start, and keeps its tables from one call to the next.

    A subclass must give `solution`, which tells everything. The other methods ask for less, so a search
    overrides them to answer sooner.
    """

    def solution(self, position: Start) -> Solved:
        raise NotImplementedError

    def score(self, position: Start) -> int:
        return self.solution(position).score

    def sign(self, position: Start) -> int:
        return sign(self.score(position))

    def better_than(self, position: Start, played: int) -> tuple[int, Move] | None:
        """Whether the position offers more than `played`, which is the sign that some move has kept.

        If it does, this gives the position's own sign and a move that keeps it.
        """
        score, _, fastest = self.solution(position)
        return (sign(score), fastest[0]) if sign(score) > played else None

    def move(self, position: Start, sign: int) -> Move:
        """A move that gets at least this sign. The caller knows that there is one."""
        return self.solution(position).fastest[0]

    def shortcut(self, position: Start, player: str, goal: int, text: "ProofText") -> "Step | None":
        """Writes the rest of the player's strategy into the proof at once, or gives None if it cannot.

        `goal` is 1 for a win and 0 for a draw.
        """
        return None

    @property
    def size(self) -> int:
        """The bytes of the tables that grow while it is in use."""
        return 0
