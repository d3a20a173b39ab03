"""How many boards a table of positions holds. These are forecasts, and never enter a count."""

from functools import lru_cache
from itertools import accumulate
from math import comb
from operator import sub

from symcount._rules.play import board_of
from symcount._rules.start import Start
from symcount._runtime.tasks import stop_if_abandoned

_PLAYOUTS = 48
_MOST_MOVES = _PLAYOUTS * 64  # in all, so a game of over 64 moves is played fewer times


def arrangements(start: Start, depth: int) -> list[int]:
    """For each depth, the boards that have the right marks and obey gravity, whatever lines they hold."""
    heights = start.room_in_columns
    loose = len(start.empty) - sum(heights)
    # occupancies[n] counts the ways to choose n cells to fill. Each column adds from 0 to `height` of them.
    occupancies = [comb(loose, filled) for filled in range(depth + 1)]
    for height in heights:
        stop_if_abandoned()
        sums = list(accumulate(occupancies))  # so each sum of height + 1 neighbours is one difference
        occupancies = list(map(sub, sums, [0] * (height + 1) + sums))
    return [count * start.markings(filled) for filled, count in enumerate(occupancies)]


@lru_cache(maxsize=1)  # one method after another asks
def survivors(start: Start, depth: int) -> tuple[int, ...]:
    """Of a few random games, how many last to each depth. The list ends where the last one does."""
    import random

    choose = random.Random(0).randrange
    play = start.play
    above = start.rules.above
    puts = list(map(start.puts, range(depth)))
    first = board_of(start.marks)
    playable = start.playable
    bits = {mark: [option.bit for option in play.options(mark)] for mark in "XO"}
    playouts = min(_PLAYOUTS, _MOST_MOVES // max(depth, 1))
    lasting = [playouts] + [0] * depth
    for _ in range(playouts):
        stop_if_abandoned()
        board = first
        cells = playable.copy()
        for played, marks in enumerate(puts if cells else ()):
            cell = cells.pop(choose(len(cells)))
            mark = marks[choose(2)] if len(marks) > 1 else marks
            if cell in above:
                cells.append(above[cell])
            board |= bits[mark][cell]
            lasting[played + 1] += 1
            if play.ending(board, cell, mark):
                break
    return tuple(filter(None, lasting))


def positions_by_depth(start: Start, depth: int) -> list[int]:
    """An estimate: the arrangements, times the share of games that last. It is low if long games are rare."""
    boards = arrangements(start, depth)
    lasting = survivors(start, depth)
    # In a few tall columns, most arrangements have no move order, and sequences are the tighter bound.
    return [min(boards[t], len(start.moves) ** t) * games // lasting[0] for t, games in enumerate(lasting)]


def moves_at(start: Start, depth: int) -> int:
    """A bound on the legal moves. Gravity never adds to them."""
    return min(len(start.moves), (len(start.empty) - depth) * len(start.puts(depth)))
