"""The board as words, the number of its states, and bounds on the numbers that a state holds.

X stands for whoever is next at the start. A word has a `_` for each of the start's marks, so only columns of
one height can change places. Those marks themselves matter to the orders alone.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate
from math import factorial, lcm, prod
from operator import mul
from typing import Any, NamedTuple

from symcount._contract.requests import Request
from symcount._runtime.tasks import stop_if_abandoned

PLAYERS, TAKEN = "XO", "_"

Stems = tuple[str, ...]  # one for each column, in order

COUNT_BITS = 22  # a count of orders is handed on in digits of this size; 10! takes one


class WordBoard(NamedTuple):
    height: int
    width: int
    k: int
    diagonals: bool
    depth: int  # the last ply that is counted
    bases: tuple[str, ...]  # the start's marks in each column

    @classmethod
    def of(cls, request: Request[Any]) -> "WordBoard":
        start, grid = request.start, request.start.rules.grid
        assert grid is not None
        names = dict(zip(start.sides, PLAYERS, strict=True))
        bases = ("".join(names.get(start.marks[cell], "") for cell in each) for each in start.rules.columns)
        (height, width), k = grid.shape, min(grid.k or 0, max(grid.shape) + 1)
        return cls(height, width, k, grid.diagonals, request.depth, tuple(bases))

    @property
    def rows(self) -> int:
        """Those that play can reach."""
        return min(self.height, max(map(len, self.bases)) + self.depth)

    @property
    def stems(self) -> Stems:
        """Of the whole count."""
        return tuple(sorted(TAKEN * len(base) for base in self.bases))

    @property
    def is_symmetric(self) -> bool:
        return self.bases == self.bases[::-1]

    @property
    def images(self) -> int:
        """How many orders each one that is tried stands for."""
        return 2 if self.is_symmetric and self.width > 1 else 1

    @property
    def meets_in_the_middle(self) -> bool:
        """Whether a circuit can count the orders of the two ends apart."""
        return self.width == self.k + 4 >= 8 and not any(self.bases)

    @property
    def open_columns(self) -> int:
        return sum(len(base) < self.height for base in self.bases)

    def taller(self, word: str) -> list[str]:
        """The words of one more mark. No word holds a vertical line."""
        return [word + mark for mark in PLAYERS if self._has_room(word) and not self.threatens(word, mark)]

    def words(self, stem: str) -> Iterator[str]:
        """What a column with this stem can hold at any time, the shortest first."""
        yield from (stem[:height] for height in range(stem.count(TAKEN), len(stem)))
        level = [stem]
        while level:
            yield from level
            level = [longer for word in level for longer in self.taller(word)]

    def threatens(self, word: str, mark: str) -> bool:
        """Whether one more `mark` makes a vertical line."""
        return self._has_room(word) and (word + mark).endswith(mark * self.k)

    def _has_room(self, word: str) -> bool:
        return len(word) < min(self.height, word.count(TAKEN) + self.depth)


def added(word: str) -> str:
    return word.lstrip(TAKEN)


def owns(stem: str, word: str) -> bool:
    """A short word lies under several stems. It is counted with the one that goes on in alternate marks."""
    rest = ("O" + added(stem))[len(added(word)) :]
    return "XX" not in rest and "OO" not in rest


class Census:
    """Counts states without listing them: by marks, and with `by_player`, which is slower, by X's too.

    A polynomial is one integer, with a field of bits for each coefficient, to multiply it in one step.
    """

    def __init__(self, board: WordBoard, *, by_player: bool = True) -> None:
        self._board, self._by_player = board, by_player
        self._field = (board.rows + 1) * board.width + board.width.bit_length() + 1
        self._ply = self._field * (board.depth + 1 if by_player else 1)
        self._in_reach = (1 << self._ply * (board.depth + 1)) - 1
        self._multisets = cache(self._count_multisets)
        self._polynomial = lru_cache(256)(self._count_states)
        self._words = cache(self._count_words)

    def by_ply(self, stems: Stems) -> list[int]:
        """With `by_player`, only states in which the players have had alternate turns."""
        polynomial = self._polynomial(stems)
        places = (self._place(ply, (ply + 1) // 2) for ply in range(self._board.depth + 1))
        return [polynomial >> place & (1 << self._field) - 1 for place in places]

    def total(self, stems: Stems) -> int:
        """Over all plies. The remainder sums the fields, as a remainder modulo 9 sums decimal digits."""
        return self._polynomial(stems) % ((1 << self._field) - 1)

    def _count_states(self, stems: Stems) -> int:
        if not stems:
            return 1
        last = stems.index(stems[-1])
        return self._polynomial(stems[:last]) * self._multisets(stems[-1], len(stems) - last) & self._in_reach

    def _count_multisets(self, stem: str, size: int) -> int:
        """By Newton's identity: n h(n) = the sum of p(i) h(n - i), where p(i) takes each word i times."""
        stop_if_abandoned()
        if size == 0:
            return 1
        terms = (
            words * self._multisets(stem, size - times) << self._place(times * marks, times * xs)
            for times in range(1, size + 1)
            for (marks, xs), words in self._words(stem).items()
            if times * marks <= self._board.depth
        )
        return (sum(terms) & self._in_reach) // size

    def _count_words(self, stem: str) -> Counter[tuple[int, int]]:
        """By marks and X's."""
        board, counted = self._board, int(self._by_player)
        room, stem = min(board.height - stem.count(TAKEN), board.depth), added(stem)
        words = Counter((height, counted * stem[:height].count("X")) for height in range(len(stem)))
        level = Counter({(counted * stem.count("X"), stem[len(stem.rstrip(stem[-1:])) :]): 1})  # with top run
        for height in range(len(stem), room + 1):
            below, level = level, Counter()
            for (xs, run), count in below.items():
                words[height, xs] += count
                for mark in PLAYERS:
                    if len(longer := run * (mark in run) + mark) < board.k:
                        level[xs + counted * (mark == "X"), longer] += count
        return words

    def _place(self, marks: int, xs: int) -> int:
        return marks * self._ply + xs * self._field * self._by_player


def _even_shares(total: int, parts: int) -> list[int]:
    return [(total + part) // parts for part in range(parts)]


def interleavings(total: int, kinds: int) -> int:
    """The most orders that so many things of so many kinds can have."""
    return factorial(total) // prod(map(factorial, _even_shares(total, kinds)))


def word_count(board: WordBoard) -> int:
    return Census(board._replace(width=1), by_player=False).total(("",))


def most_orders(board: WordBoard) -> int:
    return interleavings(board.width, min(word_count(board), board.width))


def count_digits(board: WordBoard) -> int:
    return -(-most_orders(board).bit_length() // COUNT_BITS)


def most_subsets(board: WordBoard) -> int:
    """The ways to choose some of a state's words."""
    return prod(copies + 1 for copies in _even_shares(board.width, min(word_count(board), board.width)))


def most_edges(board: WordBoard) -> int:
    """The states of a walk's automaton. The last k - 1 words settle one, as do the runs in the last word."""
    if not 1 < board.k <= board.width:
        return 1
    slopes = 3 if board.diagonals and board.k <= board.rows else 1
    by_runs = sum((2 * (board.k - 1) ** slopes) ** height for height in range(board.rows + 1))
    return int(min(word_count(board) ** (board.k - 1), by_runs))


class Weights(NamedTuple):
    """A state holds what it hands to each of its children: the sum from its parents, times a factor."""

    factors: list[list[int]]  # [ply][open columns]
    bounds: list[int]  # [ply]: no state's number is larger

    @property
    def digit_bits(self) -> int:
        """A digit may have one bit more. One from each parent, times a factor, fits a signed word."""
        return 62 - (len(self.factors[0]) * max(map(max, self.factors))).bit_length()

    @property
    def digits(self) -> list[int]:
        """[ply]"""
        return [-(-bound.bit_length() // self.digit_bits) for bound in self.bounds]


def sequences(board: WordBoard) -> Weights:
    """The ways to a state. They are at most the ways to fill columns of even heights in any turns."""
    plies = range(board.depth + 1)
    return Weights(
        [[1] * (board.width + 1) for _ in plies], [interleavings(ply, board.width) for ply in plies]
    )


def chances(board: WordBoard) -> Weights:
    """The chance of each move from a state. It is a whole number of parts, and the bound is their number."""
    scales = [lcm(*_open_columns(board, ply)) for ply in range(board.depth + 1)]
    factors = [[scale // max(moves, 1) for moves in range(board.width + 1)] for scale in scales]
    return Weights(factors, list(accumulate(scales, mul)))


def _open_columns(board: WordBoard, ply: int) -> range:
    """How many there can be, unless the board is full."""
    rooms = sorted(board.height - len(base) for base in board.bases)
    most_full = sum(moves <= ply for moves in accumulate(rooms))
    return range(max(board.width - most_full, 1), min(board.open_columns, sum(rooms) - ply) + 1)
