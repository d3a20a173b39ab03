"""Cuts a count into pieces that share nothing.

A piece gives each column a stem, and *owns* the states whose words go with those stems: it alone counts them.
It also needs their earlier states, which other pieces may own, and works those out again. So longer stems
take less memory and more time.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations_with_replacement, product
from math import inf
from typing import NamedTuple

from symcount._methods.columns.census import Census
from symcount._methods.columns.words import TAKEN, Stems, WordBoard, added

SMALL_PIECE = 1 << 22  # states
LARGEST_SHARE = 8  # a piece should hold at most 1/8 of the states, so that the cores end together
_MORE_WORK = 1.6  # the factor by which cutting a large piece may add to the work

# What it takes to set a piece up, in states that could be counted in that time.
_PIECE_WORK = 250_000
_HALF_STATE_WORK = 20


class StemPiece(NamedTuple):
    """The states under one stem for each column. The columns are in two halves that share no stem, so a
    state is any state of one half with any of the other."""

    left: Stems
    right: Stems
    # These sizes are bounds, since they include the states that `halves.half_of` leaves out.
    states: int
    widest_ply: int  # the most states at one ply
    half_states: int  # those of the left half plus those of the right

    @property
    def stems(self) -> Stems:
        return tuple(sorted(self.left + self.right))

    @property
    def work(self) -> int:
        return _PIECE_WORK + _HALF_STATE_WORK * self.half_states + self.states


def cut(
    board: WordBoard, widest_ply: int, fits: Callable[[StemPiece], bool], saved: list[Stems]
) -> Iterator[StemPiece]:
    """Cuts the whole count, by lengthening stems.

    - A piece that does not fit is cut at any cost, as long as its stems can grow.
    - A piece that is merely large, or wider than `widest_ply`, is cut if that adds little work.
    - Any other piece is cut if that saves work.
    - But the `saved` pieces of an earlier run come out again, if they fit.
    """
    cutter = _Cutter(board)
    whole = cutter.piece(board.stems)
    most_states = max(whole.states // LARGEST_SHARE, SMALL_PIECE)
    waiting = [(whole, saved)]
    while waiting:
        piece, saved_within = waiting.pop()
        if piece.stems in saved_within and fits(piece):
            yield piece
            continue
        if saved_within or not fits(piece):
            most_work = inf
        elif piece.states > most_states or piece.widest_ply > widest_ply:
            most_work = piece.work * _MORE_WORK
        elif piece.work > 2 * (piece.states + _PIECE_WORK):  # most of the work is to list a large half
            most_work = piece.work
        else:
            yield piece
            continue
        parts = cutter.parts(piece.stems)
        if parts and sum(part.work for part in parts) < most_work:
            for part in parts:
                waiting.append((part, [stems for stems in saved_within if _is_within(stems, part.stems)]))
        else:
            yield piece


def _is_within(stems: Stems, shorter: Stems) -> bool:
    """Whether the piece with these stems is a part of the piece with the shorter ones."""
    pairs = product(stems, set(shorter))
    roots = (root for stem, root in pairs if stem.startswith(root) and TAKEN not in stem[len(root) :])
    return tuple(sorted(roots)) == shorter


class _Cutter:
    def __init__(self, board: WordBoard) -> None:
        self._board = board
        self._by_ply = Census(board).by_ply
        self._total = cache(Census(board, by_player=False).total)

    def piece(self, stems: Stems) -> StemPiece:
        halves = min(_halves(stems), key=lambda halves: sum(map(self._total, halves)))
        left, right = sorted(halves, key=self._total, reverse=True)
        by_ply = self._by_ply(stems)
        return StemPiece(left, right, sum(by_ply), max(by_ply), sum(map(self._total, halves)))

    def parts(self, stems: Stems) -> list[StemPiece]:
        """Lengthens the stem that has the most states. A part in which X cannot begin is left out."""
        growing = [stem for stem in stems if self._board.taller(stem)]
        if not growing:
            return []
        stem = max(growing, key=lambda stem: self._total((stem,) * stems.count(stem)))
        others = [other for other in stems if other != stem]
        longer = combinations_with_replacement(self._board.taller(stem), stems.count(stem))
        parts = (tuple(sorted([*others, *group])) for group in longer)
        return [self.piece(part) for part in parts if any(added(stem)[:1] != "O" for stem in part)]


def _halves(stems: Stems) -> Iterator[tuple[Stems, Stems]]:
    """Each way to share the columns between two halves, with equal stems kept together."""
    _, *groups = Counter(stems)  # the first stem never moves, so that no way comes twice
    for sides in product((True, False), repeat=len(groups)):
        moved = {stem for stem, stays in zip(groups, sides, strict=True) if not stays}
        yield tuple(s for s in stems if s not in moved), tuple(s for s in stems if s in moved)
