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
    """The cycle index as a `sympy.Poly`, in which `a1`, `a2`, ... stand for cycles of that length."""
    import sympy

    types = _cycle_types(start_of(game))
    lengths = sorted({1, *(length for cycle_type in types for length in cycle_type)})
    terms = {
        tuple(map(cycle_type.count, lengths)): sympy.Rational(count, types.total())
        for cycle_type, count in types.items()
    }
    return sympy.Poly.from_dict(terms, [sympy.Symbol(f"a{length}") for length in lengths], domain=sympy.QQ)


def count_colorings(game: Game, colors: int) -> int:
    """The classes of ways to give each empty cell one of `colors` colours. Colours are never swapped."""
    start = start_of(game)
    colors = whole_number(colors, "colors", least=1)
    types = _cycle_types(start)
    fixed: int = sum(count * colors ** len(cycle_type) for cycle_type, count in types.items())
    return mean(fixed, start.group_order)


def _cycle_types(start: Start) -> Counter[tuple[int, ...]]:
    types: Counter[tuple[int, ...]] = Counter()
    for g, size in start.symmetry_classes.items():
        types[tuple(sorted(len(cycle) for cycle in cycles(g) if start.marks[cycle[0]] == EMPTY))] += size
    return types
