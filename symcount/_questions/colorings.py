"""Pólya counting: colourings of the empty cells, under the symmetries that fix the start."""

from collections import Counter
from typing import Any

from symcount._arithmetic.burnside import mean
from symcount._errors import whole_number
from symcount._game import Game, start_of
from symcount._rules.start import Start
from symcount._rules.symmetry import cycles
from symcount._rules.text import EMPTY


def cycle_index(game: Game) -> Any:
    """Returns the cycle index of a board's symmetries, the polynomial that Pólya counting starts from.

    game: its empty cells are permuted by the symmetries that leave its board unchanged.

    The result is a `sympy.Poly`. It is the mean, over those symmetries, of a product with a factor `a1` for
    each cell that stays in place, `a2` for each pair that is swapped, and so on for longer cycles.

    >>> cycle_index(Game.grid((2, 2))).as_expr()
    a1**4/8 + a1**2*a2/4 + 3*a2**2/8 + a4/4
    """
    import sympy

    types = _cycle_types(start_of(game))
    lengths = sorted({1, *(length for cycle_type in types for length in cycle_type)})
    terms = {
        tuple(map(cycle_type.count, lengths)): sympy.Rational(count, types.total())
        for cycle_type, count in types.items()
    }
    return sympy.Poly.from_dict(terms, [sympy.Symbol(f"a{length}") for length in lengths], domain=sympy.QQ)


def count_colorings(game: Game, colors: int) -> int:
    """Counts the ways to colour the empty cells, taking those that differ only by a symmetry as one.

    game: gives the empty cells, and the symmetries that leave its board unchanged. Lines play no part.
    colors: how many colours there are, at least 1. A symmetry moves cells, and never swaps colours.

    >>> count_colorings(Game.grid((3, 3)), 2)
    102
    """
    start = start_of(game)
    colors = whole_number(colors, "colors", least=1)
    types = _cycle_types(start)
    fixed: int = sum(count * colors ** len(cycle_type) for cycle_type, count in types.items())
    return mean(fixed, start.group_order)


def _cycle_types(start: Start) -> Counter[tuple[int, ...]]:
    """For each list of cycle lengths on the empty cells, how many of the start's symmetries have it."""
    types: Counter[tuple[int, ...]] = Counter()
    for g, size in start.symmetry_classes.items():
        types[tuple(sorted(len(cycle) for cycle in cycles(g) if start.marks[cycle[0]] == EMPTY))] += size
    return types
