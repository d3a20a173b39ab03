"""A depth past which the rules leave no game running. It is a bound, and need not be reached.

As long as X has no line, each line has a cell without an X. And a *clique*, in which every two cells are a
line, holds at most one X. So disjoint lines and cliques limit the number of X's, and likewise of O's.
"""

from collections import Counter, defaultdict

from symcount._rules.start import Start


def longest_without_a_line(start: Start) -> int:
    room = {mark: _room_for(start, mark) for mark in "XO"}
    puts = Counter[str]()
    for depth in range(len(start.empty)):
        marks = start.puts(depth)
        puts[marks] += 1
        if puts[marks] > sum(room[mark] for mark in marks):
            return depth
    return len(start.empty)


def _room_for(start: Start, mark: str) -> int:
    """No line-free board has more of this mark on the cells that are now empty."""
    # Under `exact`, a line that has ends may be filled and still not count.
    lines = sorted((line.cells for line in start.live_lines(mark) if not line.ends), key=len)
    partners: defaultdict[int, set[int]] = defaultdict(set)
    for one, other in (cells for cells in lines if len(cells) == 2):
        partners[one].add(other)
        partners[other].add(one)

    free = set(start.empty)  # the cells that no chosen line or clique covers
    room = 0
    for cells in lines:
        if free.issuperset(cells):
            free.difference_update(_clique_of(cells, partners, free) if len(cells) == 2 else cells)
            room += len(cells) - 1  # for a pair that is 1, which is also the room in its whole clique
    return room + len(free)


def _clique_of(pair: tuple[int, ...], partners: dict[int, set[int]], free: set[int]) -> list[int]:
    """The pair, and as many free cells as can join it, the lowest first."""
    clique = list(pair)
    candidates = free & partners[pair[0]] & partners[pair[1]]
    while candidates:
        clique.append(min(candidates))
        candidates &= partners[clique[-1]]
    return clique
