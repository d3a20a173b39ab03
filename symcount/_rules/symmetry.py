"""Permutations of cells, their groups, cycles and conjugacy classes.

A permutation `g` carries the mark on cell i to cell `g[i]`.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import product
from math import prod
from operator import itemgetter

from symcount._errors import MAX_SYMMETRIES, check_limit

Permutation = tuple[int, ...]


def compose(first: Permutation, then: Permutation) -> Permutation:
    # With one index, `itemgetter` would give no tuple.
    return itemgetter(*first)(then) if len(first) > 1 else then


def inverse(permutation: Permutation, identity: Permutation | None = None) -> Permutation:
    """If `identity` is given, the result reuses its int objects. New ones would take most of the memory."""
    return tuple(sorted(identity or range(len(permutation)), key=permutation.__getitem__))


def image(marks: str, permutation: Permutation) -> str:
    """The board that the permutation makes of these marks."""
    moved = [""] * len(marks)
    for mark, cell in zip(marks, permutation, strict=True):
        moved[cell] = mark
    return "".join(moved)


class _Level:
    """The subgroup that fixes the base cells of all earlier levels."""

    def __init__(self, base: int, identity: Permutation) -> None:
        self.base = base
        self.generators: list[Permutation] = []
        # The transversal: for each cell in the base's orbit, an element that takes the base there.
        self.transversal = {base: identity}
        self.inverses = {base: identity}  # of those elements


class Group:
    """A group of permutations, as the chain of stabilizers that the Schreier-Sims algorithm builds.

    Each element is a product of one member of each level's transversal, so the group need not be listed.
    sympy has such chains too, but it cannot stop once a group is too large, and small games must not pay
    for its import.
    """

    def __init__(self, cells: int, generators: Iterable[Permutation] = ()) -> None:
        self._identity = tuple(range(cells))
        self._levels: list[_Level] = []
        for generator in generators:
            self._add(generator, 0)

    @property
    def order(self) -> int:
        return prod(len(level.transversal) for level in self._levels)

    @property
    def generators(self) -> list[Permutation]:
        """Those that enlarged the group when they were added. Each at least doubled it, so they are few."""
        return self._levels[0].generators if self._levels else []

    def add(self, generator: Permutation) -> None:
        self.__dict__.pop("halves", None)  # the cached property is out of date
        self._add(generator, 0)

    def __contains__(self, permutation: Permutation) -> bool:
        return self._sifts(permutation, 0)

    def __iter__(self) -> Iterator[Permutation]:
        inners, outers = self.halves
        return (compose(inner, outer) for inner in inners for outer in outers)

    def orbit(self, cell: int) -> set[int]:
        inners, outers = self.halves
        return {outer[halfway] for halfway in {inner[cell] for inner in inners} for outer in outers}

    def images(self, marks: str) -> set[str]:
        return set(self._images(marks))

    def least_image(self, marks: str) -> str:
        return min(self._images(marks))

    def carrying(self, source: str, target: str) -> Iterator[Permutation]:
        """The elements under which `target` is the image of `source`, in no set order."""
        for inners, outer in self._meetings(source, target):
            yield from (compose(inner, outer) for inner in inners)

    def count_fixing(self, marks: str) -> int:
        """The order of the board's stabilizer."""
        return sum(len(inners) for inners, _ in self._meetings(marks, marks))

    def _images(self, marks: str) -> Iterator[str]:
        """Reading the marks through an element gives their image under its inverse."""
        inners, outers = self.halves
        halfway = {"".join(itemgetter(*outer)(marks)) for outer in outers}
        readers: Iterable[Callable[[str], Iterable[str]]] = (itemgetter(*inner) for inner in inners)
        return ("".join(read(board)) for read in readers for board in halfway)

    def _meetings(self, source: str, target: str) -> Iterator[tuple[list[Permutation], Permutation]]:
        """Meets in the middle: each outer half, with the inner halves that complete it.

        An inner half completes it if it carries `source` to the board that the outer one carries to `target`.
        """
        inners, outers = self.halves
        leading_to: dict[str, list[Permutation]] = {}
        for inner in inners:
            leading_to.setdefault(image(source, inner), []).append(inner)
        for outer in outers:
            yield leading_to.get("".join(itemgetter(*outer)(target)), []), outer

    @cached_property
    def halves(self) -> tuple[list[Permutation], list[Permutation]]:
        """Two short lists, such that each element is one of the first and then one of the second."""
        sizes = [len(level.transversal) for level in self._levels]
        middle = min(range(len(sizes) + 1), key=lambda at: prod(sizes[:at]) + prod(sizes[at:]))
        return self._products(self._levels[middle:]), self._products(self._levels[:middle])

    def _products(self, levels: list[_Level]) -> list[Permutation]:
        products = list(levels[0].transversal.values()) if levels else [self._identity]
        for level in levels[1:]:
            products = [compose(inner, outer) for outer in products for inner in level.transversal.values()]
        return products

    def _sifts(self, permutation: Permutation, depth: int) -> bool:
        """Whether the permutation is in the stabilizer at this depth."""
        for level in self._levels[depth:]:
            if (cell := permutation[level.base]) not in level.inverses:
                return False
            if cell != level.base:
                permutation = compose(permutation, level.inverses[cell])
        return permutation == self._identity

    def _add(self, generator: Permutation, depth: int) -> None:
        """Extends the base cell's orbit at this depth. Two ways to reach one cell differ by an element that
        fixes the base, a Schreier generator, and that is added one level down."""
        if self._sifts(generator, depth):
            return
        if depth == len(self._levels):
            moved = next(cell for cell, target in enumerate(generator) if cell != target)
            self._levels.append(_Level(moved, self._identity))
        level = self._levels[depth]
        level.generators.append(generator)
        steps = [(carrier, generator) for carrier in level.transversal.values()]
        for carrier, step in steps:
            element = compose(carrier, step)
            if (cell := element[level.base]) not in level.transversal:
                level.transversal[cell] = element
                level.inverses[cell] = inverse(element, self._identity)
                # The order only grows, so a group that is too large is refused long before it is known.
                check_limit(
                    self.order, MAX_SYMMETRIES, "symmetries", "Use a smaller board or fewer generators"
                )
                steps += [(element, known) for known in level.generators]
            elif element != level.transversal[cell]:
                self._add(compose(element, level.inverses[cell]), depth + 1)


def cycles(permutation: Permutation) -> list[tuple[int, ...]]:
    found: list[tuple[int, ...]] = []
    seen: set[int] = set()
    for first in range(len(permutation)):
        if first not in seen:
            cycle = [first]
            while permutation[cycle[-1]] != first:
                cycle.append(permutation[cycle[-1]])
            seen.update(cycle)
            found.append(tuple(cycle))
    return found


def elements(group: Group) -> tuple[Permutation, ...]:
    """The whole group, sorted, so the identity comes first."""
    return tuple(sorted(group))


def list_bytes(symmetries: int, cells: int) -> int:
    """The memory of a list of so many permutations."""
    return symmetries * (48 + 8 * cells)


def conjugacy_classes(group: Group) -> dict[Permutation, int]:
    """The least element of each conjugacy class, in order, with the size of the class.

    Conjugate symmetries fix equally many boards or games, so Burnside's sum needs one term for each class.
    To save memory, an element is kept as its two halves, and is looked up by its images of the base cells.
    """
    base = _base_cells(group)
    # Each generator g, with the cells that it takes to the base. From those, g∘h gives the key of g∘h∘g⁻¹.
    conjugators = [(g, [g.index(cell) for cell in base]) for g in group.generators]
    unseen = {tuple(outer[inner[c]] for c in base): (inner, outer) for inner, outer in product(*group.halves)}
    sizes: dict[Permutation, int] = {}
    for key in sorted(unseen):
        if key in unseen:
            members = [unseen.pop(key)]
            for inner, outer in members:
                conjugates = {tuple(g[outer[inner[c]]] for c in sources) for g, sources in conjugators}
                members += [unseen.pop(conjugate) for conjugate in conjugates if conjugate in unseen]
            sizes[compose(*members[0])] = len(members)
    return sizes


def _base_cells(group: Group) -> list[int]:
    """The cells at which two elements can first differ, so that their images sort as the elements do."""
    fixing = list(product(*group.halves))
    cells = []
    for cell in range(len(fixing[0][0])):
        still_fixing = [(inner, outer) for inner, outer in fixing if outer[inner[cell]] == cell]
        if len(still_fixing) < len(fixing):
            cells.append(cell)
        fixing = still_fixing
    return cells
