"""The board as words.

X stands for whoever is next at the start. The start's marks in a column are its *base*. A word begins with a
`_` for each of those, so that only columns of one height can change places: `__XO` is a base of two marks, on
which play has put an X and an O. Which marks a base has matters only to the orders.

A *stem* is the beginning of a word, to which a piece of the count commits one column.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from symcount._contract.requests import Request

PLAYERS = "XO"
TAKEN = "_"

Stems = tuple[str, ...]  # one for each column, sorted


class WordBoard(NamedTuple):
    height: int
    width: int
    k: int
    diagonals: bool
    depth: int  # the last ply that is counted
    bases: tuple[str, ...]  # the start's marks in each column

    @classmethod
    def of(cls, request: Request[Any]) -> "WordBoard":
        start = request.start
        grid = start.rules.grid
        assert grid is not None
        names = dict(zip(start.sides, PLAYERS, strict=True))
        bases = ("".join(names.get(start.marks[cell], "") for cell in each) for each in start.rules.columns)
        height, width = grid.shape
        # Any k that is longer than both sides gives the same game, with no lines.
        k = min(grid.k or 0, max(grid.shape) + 1)
        return cls(height, width, k, grid.diagonals, request.depth, tuple(bases))

    @property
    def rows(self) -> int:
        """The rows that play can reach."""
        return min(self.height, max(map(len, self.bases)) + self.depth)

    @property
    def stems(self) -> Stems:
        """The stems of the whole count, which commit no column to any mark."""
        return tuple(sorted(TAKEN * len(base) for base in self.bases))

    @property
    def is_symmetric(self) -> bool:
        return self.bases == self.bases[::-1]

    @property
    def images(self) -> int:
        """How many orders each order that a circuit tests stands for: 2 if it leaves out mirror images."""
        return 2 if self.is_symmetric and self.width > 1 else 1

    @property
    def has_squares(self) -> bool:
        """Whether a circuit can test the two ends of an order apart: see `circuit.py`. That takes four
        windows, and two columns of one height at each end."""
        heights = list(map(len, self.bases))
        return self.width >= self.k + 3 >= 6 and heights[0] == heights[1] and heights[-1] == heights[-2]

    @property
    def open_columns(self) -> int:
        return sum(len(base) < self.height for base in self.bases)

    def taller(self, word: str) -> list[str]:
        """The words of one more mark. No word holds a vertical line."""
        marks = PLAYERS if self._has_room(word) else ""
        return [word + mark for mark in marks if not self.threatens(word, mark)]

    def words(self, stem: str) -> Iterator[str]:
        """What a column with this stem can hold at any time, the shortest first."""
        yield from (stem[:height] for height in range(stem.count(TAKEN), len(stem)))
        level = [stem]
        while level:
            yield from level
            level = [longer for word in level for longer in self.taller(word)]

    def threatens(self, word: str, mark: str) -> bool:
        """Whether one more `mark` makes a vertical line."""
        return word.endswith(mark * (self.k - 1)) and self._has_room(word)

    def spare_marks(self, stems: Stems) -> tuple[int, int]:
        """The X's and the O's that a state can have beyond the first owned word of each of these stems."""
        needed = "".join(map(first_owned, stems))
        return max((self.depth + 1) // 2 - needed.count("X"), 0), max(self.depth // 2 - needed.count("O"), 0)

    def _has_room(self, word: str) -> bool:
        return len(word) < min(self.height, word.count(TAKEN) + self.depth)


def added(word: str) -> str:
    """The marks that play has added."""
    return word.lstrip(TAKEN)


def first_owned(stem: str) -> str:
    """The shortest word that a piece with this stem counts. It counts all the longer ones too.

    A word that is shorter than the stem occurs in several pieces. It is counted in just one: that whose stem
    goes on from it in alternate marks. For example, the word X occurs under the stems XO and XX, and XO owns
    it. An empty word is treated as if it had an O on top.
    """
    marks = "O" + added(stem)
    height = max(marks.rfind("XX"), marks.rfind("OO")) + 1
    return stem[: stem.count(TAKEN) + height]
