"""The order in which a sweep reads the board. It changes the cost, and never the count.

A *sweep* counts boards by deciding their cells in turn, and remembers only what the later cells need to know.
It reads one *unit* at a time, which is a cell or a few cells. A *level* is the moment after a unit. A line is
*open* at a level if some of its units have been read and some have not. A good order keeps few lines open.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, product

from symcount._runtime.tasks import stop_if_abandoned

Unit = tuple[int, ...]  # cells that are read together
Lines = Sequence[tuple[int, ...]]
Span = tuple[int, int, float]  # from one unit to a later one, with an amount

_CHEAP_WIDTH = 256  # states at a level. For fewer, no other order is tried
_FAR_BETTER = 8  # the cost of an order is only a bound, so a smaller gain may not be real


def reading_order(shape: tuple[int, ...], units: list[Unit], lines: Lines) -> list[Unit]:
    """Along a grid's long axis, or as numbered, unless another order is far better."""
    return list(_best_order(shape, tuple(units), tuple(sorted(lines))))


@lru_cache(maxsize=1)  # each forecast asks, and then the count
def _best_order(shape: tuple[int, ...], units: tuple[Unit, ...], lines: Lines) -> tuple[Unit, ...]:
    orders = _orders(shape, units, lines)
    usual = next(orders)
    costs = {usual: _cost(lines, usual)}
    if costs[usual] > _CHEAP_WIDTH * len(units):
        costs |= {order: _cost(lines, order) for order in dict.fromkeys(orders) if order != usual}
    best = min(costs, key=costs.__getitem__)
    return best if _FAR_BETTER * costs[best] < costs[usual] else usual


def corner_or_given_order(shape: tuple[int, ...], units: Sequence[Unit], lines: Lines) -> list[int]:
    """The units' numbers, as they are or in squares that grow from a corner, whichever is the cheaper order.

    On 7x7 with k = 5, for example, the corner order has a fifth of the states.
    """
    # A square grows by its next column, and then by its next row.
    places = [(max(at), at.index(max(at)) == 0, at) for at in product(*map(range, shape))]
    given = list(range(len(units)))
    by_corner = sorted(given, key=lambda number: min(places[cell] for cell in units[number]))
    return min(given, by_corner, key=lambda order: _cost(lines, [units[number] for number in order]))


def unit_numbers(units: Sequence[Unit]) -> dict[int, int]:
    return {cell: number for number, unit in enumerate(units) for cell in unit}


def spans_in_play(lines: Iterable[Sequence[int]]) -> list[Span]:
    """From each unit to the end of the last line through it. A line is its units, in rising order."""
    until: dict[int, int] = {}
    for line in sorted(filter(None, lines), key=lambda line: line[-1]):
        stop_if_abandoned()
        until.update(dict.fromkeys(line, line[-1]))
    return [(unit, end, 1) for unit, end in until.items()]


def across_levels(spans: Iterable[Span], units: int) -> list[float]:
    """After each unit, the sum of the spans that have begun and not ended."""
    changes: list[float] = [0] * units
    for begin, end, amount in spans:
        changes[begin] += amount
        changes[end] -= amount
    return list(accumulate(changes))


def _orders(shape: tuple[int, ...], units: Sequence[Unit], lines: Lines) -> Iterator[tuple[Unit, ...]]:
    """The orders worth trying: along each axis, the longest first, and then one that ignores the shape."""
    by_length = sorted(range(len(shape)), key=lambda axis: -shape[axis])
    for outer in by_length:
        # Each cell's coordinates as a sort key, with the `outer` axis changing most slowly.
        places = [[at[axis] for axis in (outer, *by_length)] for at in product(*map(range, shape))]
        yield tuple(sorted(units, key=lambda unit: min(places[cell] for cell in unit)))
    yield _cuthill_mckee(units, lines)


def _cuthill_mckee(units: Sequence[Unit], lines: Lines) -> tuple[Unit, ...]:
    """Breadth first through the units that share a line, those with the fewest neighbours first."""
    neighbours = [0] * len(units)  # as bits
    for line in _in_units(lines, units):
        stop_if_abandoned()
        bits = sum(1 << unit for unit in line)
        for unit in line:
            neighbours[unit] |= bits
    unseen = sorted(range(len(units)), key=lambda unit: neighbours[unit].bit_count())
    order: list[int] = []
    for done in range(len(units)):
        if done == len(order):
            order.append(unseen.pop(0))
        near = neighbours[order[done]]
        order += [unit for unit in unseen if near >> unit & 1]
        unseen = [unit for unit in unseen if not near >> unit & 1]
    return tuple(units[unit] for unit in order)


def _in_units(lines: Lines, units: Sequence[Unit]) -> list[list[int]]:
    number = unit_numbers(units).__getitem__
    return [sorted(set(map(number, line))) for line in lines]


def _cost(lines: Lines, units: Sequence[Unit]) -> int:
    """A bound on an automaton's states: each level remembers its open lines, or the units on them."""
    read = _in_units(lines, units)
    open_lines = across_levels(((line[0], line[-1], 1) for line in read), len(units))
    open_units = across_levels(spans_in_play(read), len(units))
    return 1 + sum(1 << int(bits) for bits in map(min, open_lines, open_units))
