"""What a count returns: a row for each depth, which is the number of moves from the start."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from symcount._rules.start import Start

OUTCOMES = "X", "O", "Draw", None


class Row(NamedTuple):
    """Games, positions or odds at one depth, by outcome."""

    x_wins: Any = 0
    o_wins: Any = 0
    draws: Any = 0
    unfinished: Any = 0


def by_outcome(start: Start, counts: Iterable[Sequence[Any]], depth: int = 0) -> list[Row]:
    """Turns counts by depth and ending into rows by outcome, and adds rows of zeros as far as `depth`.

    `counts[t][ending]` is the count after t moves. The endings are those of `Rules.endings`.
    """
    rows = []
    for played, by_ending in enumerate(counts):
        row = [0] * len(OUTCOMES)
        for ending, count in enumerate(by_ending):
            if count:
                row[OUTCOMES.index(start.outcome(played, ending))] += count
        rows.append(Row(*row))
    return rows + [Row()] * (depth + 1 - len(rows))


def by_value(start: Start, counts: Iterable[Sequence[int]], depth: int) -> list[Row]:
    """Turns counts of the positions that the next player loses, draws and wins into rows by winner."""
    rows = [
        Row(wins, losses, draws) if start.mover(played) == "X" else Row(losses, wins, draws)
        for played, (losses, draws, wins) in enumerate(counts)
    ]
    return rows + [Row()] * (depth + 1 - len(rows))


def finished(start: Start, depth: int) -> list[Row]:
    """The rows of a start whose last move ended the game: one game, of no moves."""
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
    """The games from every reachable board, stored once for each class. It can be pickled."""

    @property
    def size(self) -> int: ...

    def boards(self) -> Iterator[str]: ...

    def games_from(self, marks: str) -> Sequence[Sequence[int]] | None:
        """The games by their length and their ending, or None for marks that play cannot reach."""
