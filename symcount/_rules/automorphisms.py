"""Every permutation of the cells that keeps the lines, of each kind, and the columns.

They are the automorphisms of a graph that joins each line and each column to its cells, where a cell's
colour is its height in its column. Blocked cells stay where they are. canonaut, a port of nauty, does the
search. Nothing that it says is taken on trust: each generator is checked against the rules, and the
group's order against the one that `Group` finds.
"""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import factorial, isclose, prod

from symcount._errors import (
    MAX_LINES_SEARCHED,
    MAX_SYMMETRIES,
    InvalidArgumentError,
    TooLargeError,
    check_limit,
    self_check,
)
from symcount._rules.allowed import STANDARD_RULES
from symcount._rules.rules import Line, Rules
from symcount._rules.symmetry import Group, Permutation, elements

_ADVICE = "Count without the whole group, or give a custom game some of its symmetries"


def with_whole_group(rules: Rules) -> Rules:
    """The same rules under all their symmetries. The old generators are kept, and any missing are added."""
    STANDARD_RULES.require(rules, "the search for symmetries")  # a new rule may need more than the lines kept
    if len(rules.ending_lines) > MAX_LINES_SEARCHED:
        raise TooLargeError(
            f"the search for symmetries takes {MAX_LINES_SEARCHED:,} lines at most, "
            f"and this game has {len(rules.ending_lines):,}",
            _ADVICE,
        )
    check_limit(_permutations_of_twins(rules), MAX_SYMMETRIES, "symmetries", _ADVICE)
    found, order = _search(rules)
    check_limit(round(order), MAX_SYMMETRIES, "symmetries", _ADVICE)

    generators = [
        tuple(cell if cell in rules.blocked else to for cell, to in enumerate(g)) for g in rules.generators
    ]
    group = Group(rules.cells, generators)
    for generator in found:
        self_check(_is_symmetry(generator, rules), "each permutation that the search found is a symmetry")
        if generator not in group:
            group.add(generator)
            generators.append(generator)
    self_check(isclose(group.order, order), "the generators give as many symmetries as the search counted")
    return replace(rules, generators=tuple(sorted(set(generators))), all_symmetries=True)


def widest_group(rules: Rules, most: int) -> tuple[Permutation, ...]:
    """The largest group at hand that has at most so many symmetries. It serves questions such as the
    value, whose answer is the same under any group.
    """
    groups = [rules.group, Group(rules.cells)]
    if shuffles := [each for each in _renamings_of_a_cube(rules) if _is_symmetry(each, rules)]:
        with suppress(TooLargeError):
            groups.insert(0, Group(rules.cells, [*rules.generators, *shuffles]))
    elif rules.grid is None or rules.grid.wrap or rules.blocked:
        with suppress(TooLargeError, InvalidArgumentError):  # or canonaut is not installed
            groups.insert(0, with_whole_group(rules).group)
    return elements(next(group for group in groups if group.order <= most))


def _renamings_of_a_cube(rules: Rules) -> list[Permutation]:
    """Where lines span a cube, the coordinates can be renamed on all axes at once, so long as opposite ones
    stay opposite. So Qubic has 192 symmetries, and needs no search for them."""
    side = rules.shape[0]
    if rules.grid is None or set(rules.shape) != {side} or rules.grid.k != side or side < 4:
        return []
    points = list(product(range(side), repeat=len(rules.shape)))
    cell_at = {point: cell for cell, point in enumerate(points)}
    last = side - 1
    renamings = [{1: last - 1, last - 1: 1}]
    renamings += [{0: i, i: 0, last: last - i, last - i: last} for i in range(1, side // 2)]
    return [tuple(cell_at[tuple(new.get(at, at) for at in point)] for point in points) for new in renamings]


def _search(rules: Rules) -> tuple[list[Permutation], float]:
    """Generators of the whole group, and its order. An order too large for a float is given as less."""
    try:
        from canonaut import raw
    except ImportError as error:
        raise InvalidArgumentError(
            "the search for symmetries needs canonaut: pip install 'symcount[symmetries]'"
        ) from error

    heights = {cell: height for column in rules.columns for height, cell in enumerate(column)}
    kinds: list[tuple[str, int]] = [
        ("blocked", cell) if cell in rules.blocked else ("cell", heights.get(cell, -1))
        for cell in range(rules.cells)
    ]
    edges: list[tuple[int, int]] = []

    def add(kind: tuple[str, int], neighbours: Iterable[int]) -> None:
        edges.extend((neighbour, len(kinds)) for neighbour in neighbours)
        kinds.append(kind)

    for line in rules.ending_lines:
        add(("line", line.ending), line.cells)
        if line.ends:
            add(("ends", 0), (*line.ends, len(kinds) - 1))
    for column in filter(None, rules.columns):
        add(("column", 0), column)
    numbers = {kind: number for number, kind in enumerate(sorted(set(kinds)))}
    colors = [numbers[kind] for kind in kinds]
    graph = raw.canonize(len(colors), edges, colors=colors, generators=True)
    generators = [tuple(generator[: rules.cells]) for generator in graph.generators]
    return generators, graph.group_size1 * 10 ** min(graph.group_size2, 100)


def _permutations_of_twins(rules: Rules) -> int:
    """A quick lower bound on the order, for the games on which the search is slowest.

    Two cells are *twins* if the same sets of other cells complete their lines, and if neither is in a column
    with another cell. Any permutation of a set of twins is a symmetry.
    """
    column_sizes = {cell: len(column) for column in rules.columns for cell in column}
    # For each cell, each line through it: its kind, and its other cells as bits.
    completions: list[set[tuple[int, int]]] = [set() for _ in range(rules.cells)]
    for line in rules.ending_lines:
        mask = sum(1 << cell for cell in line.cells)
        for cell in line.cells:
            completions[cell].add((line.ending, mask ^ 1 << cell))
    twins = Counter(
        (cell in column_sizes, frozenset(completions[cell]))
        for cell in range(rules.cells)
        if column_sizes.get(cell, 1) == 1 and cell not in rules.blocked and not rules.exact
    )
    return prod(map(factorial, twins.values()))


def _is_symmetry(permutation: Permutation, rules: Rules) -> bool:
    def moved(cells: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(permutation[cell] for cell in cells)

    lines = {
        Line(tuple(sorted(moved(a))), tuple(sorted(moved(b))), kind) for a, b, kind in rules.ending_lines
    }
    return (
        sorted(permutation) == list(range(rules.cells))
        and lines == set(rules.ending_lines)
        and set(moved(rules.blocked)) == set(rules.blocked)
        and set(map(moved, rules.columns)) == set(rules.columns)
    )
