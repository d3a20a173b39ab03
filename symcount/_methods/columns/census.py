"""Counts states without listing them, and bounds the other sizes that a count has to make room for."""

from collections import Counter
from functools import cache, lru_cache
from math import factorial, prod

from symcount._methods.columns.words import PLAYERS, TAKEN, Stems, WordBoard, added, first_owned
from symcount._runtime.tasks import stop_if_abandoned

COUNT_BITS = 22  # a count of orders is handed on in digits of this size. 10! takes one digit


class Census:
    """The states under some stems, by their marks. With `by_player`, which is slower, by their X's too. With
    `only_owned`, it leaves out the states that a piece with those stems does not own.

    The counts are the coefficients of a polynomial, whose exponents are the X's and the other marks. The
    polynomial of several columns is then a product. It is kept as one integer, with a field of bits for each
    coefficient, so that it multiplies in one step. A row of fields has one number of other marks.
    """

    def __init__(self, board: WordBoard, *, by_player: bool = True, only_owned: bool = False) -> None:
        self._board = board
        self._by_player = by_player
        self._only_owned = only_owned
        self._most_xs = (board.depth + 1) // 2 if by_player else 0
        self._most_others = board.depth - self._most_xs
        self._field_bits = (board.rows + 1) * board.width + board.width.bit_length() + 1
        self._row_bits = self._field_bits * (2 * self._most_xs + 1)  # with room for the X's of a product
        row = (1 << self._field_bits * (self._most_xs + 1)) - 1
        self._up_to_depth = sum(row << self._row_bits * at for at in range(self._most_others + 1))  # a mask
        self._multisets = cache(self._count_multisets)
        self._polynomial = lru_cache(256)(self._count_states)
        self._words = cache(self._count_words)

    def by_ply(self, stems: Stems) -> list[int]:
        """With `by_player`, only the states in which the players have had alternate turns."""
        polynomial = self._polynomial(stems)
        places = (self._place(ply, self._xs((PLAYERS * ply)[:ply])) for ply in range(self._board.depth + 1))
        return [(polynomial >> place) & ((1 << self._field_bits) - 1) for place in places]

    def total(self, stems: Stems) -> int:
        """Over all plies. The remainder sums the fields, as a remainder modulo 9 sums decimal digits."""
        return self._polynomial(stems) % ((1 << self._field_bits) - 1)

    def _count_states(self, stems: Stems) -> int:
        """The product, over the distinct stems, of the multisets of words that their columns can hold."""
        if not stems:
            return 1
        others = stems.index(stems[-1])
        product = self._polynomial(stems[:others]) * self._multisets(stems[-1], len(stems) - others)
        return product & self._up_to_depth

    def _count_multisets(self, stem: str, size: int) -> int:
        """The polynomial h(size) of the multisets of so many words that go with the stem.

        By Newton's identity, n h(n) is the sum of p(i) h(n - i) for i from 1 to n. Here p(i) is the
        polynomial of the multisets that are i copies of one word.
        """
        stop_if_abandoned()
        if size == 0:
            return 1
        terms = (
            words * self._multisets(stem, size - times) << self._place(times * marks, times * xs)
            for times in range(1, size + 1)
            for (marks, xs), words in self._words(stem).items()
            if times * xs <= self._most_xs and times * (marks - xs) <= self._most_others
        )
        return (sum(terms) & self._up_to_depth) // size

    def _count_words(self, stem: str) -> Counter[tuple[int, int]]:
        """The words that go with a stem, by their marks and their X's."""
        board = self._board
        room = min(board.height - stem.count(TAKEN), board.depth)
        stem = added(stem)
        shortest = len(first_owned(stem)) if self._only_owned else 0
        words = Counter((height, self._xs(stem[:height])) for height in range(shortest, len(stem)))
        # The words of one height, by their X's and by the run of equal marks on top.
        top_run = stem[len(stem.rstrip(stem[-1:])) :]
        level = Counter({(self._xs(stem), top_run): 1})
        for height in range(len(stem), room + 1):
            below, level = level, Counter()
            for (xs, run), count in below.items():
                words[height, xs] += count
                for mark in PLAYERS:
                    new_run = run + mark if mark in run else mark
                    if len(new_run) < board.k:
                        level[xs + self._xs(mark), new_run] += count
        return words

    def _xs(self, marks: str) -> int:
        return marks.count("X") if self._by_player else 0

    def _place(self, marks: int, xs: int) -> int:
        """The lowest bit of a coefficient."""
        return (marks - xs) * self._row_bits + xs * self._field_bits


def owned_states(board: WordBoard, stems: Stems) -> int:
    return sum(_census_of_owned(board).by_ply(stems))


@lru_cache(1)
def _census_of_owned(board: WordBoard) -> Census:
    """The pieces of a count share one, since they have most of their factors in common."""
    return Census(board, only_owned=True)


def _even_shares(total: int, parts: int) -> list[int]:
    return [(total + part) // parts for part in range(parts)]


def interleavings(total: int, kinds: int) -> int:
    """The most orders that so many things of so many kinds can have."""
    return factorial(total) // prod(map(factorial, _even_shares(total, kinds)))


def word_count(board: WordBoard) -> int:
    """The words that one column can hold."""
    return Census(board._replace(width=1), by_player=False).total(("",))


def most_orders(board: WordBoard) -> int:
    return interleavings(board.width, min(word_count(board), board.width))


def count_digits(board: WordBoard) -> int:
    """The digits in a count of orders."""
    return -(-most_orders(board).bit_length() // COUNT_BITS)


def most_subsets(board: WordBoard) -> int:
    """The ways to choose some of a state's words."""
    return prod(copies + 1 for copies in _even_shares(board.width, min(word_count(board), board.width)))


def most_edges(board: WordBoard) -> int:
    """The edges that a walk can meet (see `walks.py`). The last k - 1 words settle an edge, and so do the
    runs that end in the last word."""
    if not 1 < board.k <= board.width:
        return 1
    slopes = 3 if board.diagonals and board.k <= board.rows else 1
    by_runs = sum((2 * (board.k - 1) ** slopes) ** height for height in range(board.rows + 1))
    return int(min(word_count(board) ** (board.k - 1), by_runs))
