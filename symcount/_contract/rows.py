"""What every exact method returns: a row for each depth, which is the number of moves from the start."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from symcount._rules.start import Move, Start

if TYPE_CHECKING:
    from symcount._proofs.file import ProofText, Step

OUTCOMES = "X", "O", "Draw", None


class Row(NamedTuple):
    """Games, positions or odds at one depth, by outcome."""

    x_wins: Any = 0
    o_wins: Any = 0
    draws: Any = 0
    unfinished: Any = 0


def by_outcome(start: Start, counts: Iterable[Sequence[Any]], depth: int = 0) -> list[Row]:
    """From each depth's counts by ending: with no line, with a winning one, and perhaps with a losing one.

    Rows of zeros are added as far as `depth`.
    """
    rows = []
    for played, by_ending in enumerate(counts):
        row = [0] * len(OUTCOMES)
        for ending, count in enumerate(by_ending):
            if count:
                row[OUTCOMES.index(start.outcome(played, ending))] += count
        rows.append(Row(*row))
    return rows + [Row()] * (depth + 1 - len(rows))


def finished(start: Start, depth: int) -> list[Row]:
    """For a start whose last move made a line."""
    return by_outcome(start, [[int(ending == start.ending) for ending in start.rules.endings]], depth)


class FillRow(NamedTuple):
    """Full boards with one number of X's."""

    x_only: int
    o_only: int
    both: int
    neither: int


class Listed(NamedTuple):
    """A run of positions at one depth, in order of text."""

    depth: int
    marks: str  # of all the boards, end to end
    endings: Sequence[int]
    multiplicity: Sequence[int]

    def boards(self) -> list[str]:
        cells = len(self.marks) // len(self.endings)
        return [self.marks[at : at + cells] for at in range(0, len(self.marks), cells)]


class Outcomes(Protocol):
    """A finished memo table, under the symmetries that fix the start. It can be pickled."""

    @property
    def size(self) -> int: ...

    def boards(self) -> Iterator[str]: ...

    def games_from(self, marks: str) -> Sequence[Sequence[int]] | None:
        """By depth and ending. None for marks that play cannot reach."""


# A board's score under perfect play, as `Start.score` has it. None if play cannot reach the board.
Scores = Callable[[str], int | None]


class Solved(NamedTuple):
    score: int
    best: tuple[Move, ...]  # the moves that keep its sign
    fastest: tuple[Move, ...]  # those that keep the score


def sign(score: int) -> int:
    return (score > 0) - (score < 0)


class Solver:
    """Answers for any position that follows from a start, and keeps what it learns on the way.

    `solution` tells everything. The rest ask for less, which a search can give sooner.
    """

    def solution(self, position: Start) -> Solved:
        raise NotImplementedError

    def score(self, position: Start) -> int:
        return self.solution(position).score

    def sign(self, position: Start) -> int:
        return sign(self.score(position))

    def better_than(self, position: Start, played: int) -> tuple[int, Move] | None:
        """The sign of the position's score and a move that keeps it, if that is above the sign `played`."""
        score, _, fastest = self.solution(position)
        return (sign(score), fastest[0]) if sign(score) > played else None

    def move(self, position: Start, sign: int) -> Move:
        """One that gets at least this sign, which is known to be in reach."""
        return self.solution(position).fastest[0]

    def shortcut(self, position: Start, player: str, goal: int, text: "ProofText") -> "Step | None":
        """The rest of the player's strategy, if it can write that into the proof in one go."""
        return None

    @property
    def size(self) -> int:
        """The bytes of the tables that grow while it is in use."""
        return 0


def by_value(start: Start, counts: Iterable[Sequence[int]], depth: int) -> list[Row]:
    """From each depth's positions that are lost, drawn and won for the player who is next."""
    rows = [
        Row(wins, losses, draws) if start.mover(played) == "X" else Row(losses, wins, draws)
        for played, (losses, draws, wins) in enumerate(counts)
    ]
    return rows + [Row()] * (depth + 1 - len(rows))
