"""Symmetries in words: "quarter turn" for a rigid motion of a grid, and otherwise "3 swaps"."""

from collections import Counter
from collections.abc import Mapping
from itertools import product
from math import lcm

from symcount._rules.rules import Rules
from symcount._rules.symmetry import Permutation, cycles
from symcount._views.wording import counted

Axes = list[tuple[int, int]]  # for each axis, the one that it becomes, and -1 if it is reversed

_TURNS = {2: "half turn", 3: "third turn", 4: "quarter turn"}
_MIRRORS = ("front-back", "top-bottom", "left-right")


def names_of(classes: Mapping[Permutation, int], rules: Rules) -> list[str]:
    """A name for each conjugacy class. Those that would share one are numbered."""
    names = [_motion(g, size, rules) or _by_cycles(g) for g, size in classes.items()]
    return [
        f"{name} ({names[: at + 1].count(name)})" if names.count(name) > 1 else name
        for at, name in enumerate(names)
    ]


def _by_cycles(symmetry: Permutation) -> str:
    lengths = Counter(len(cycle) for cycle in cycles(symmetry) if len(cycle) > 1)
    parts = [
        counted(count, "swap") if length == 2 else f"{counted(count, 'cycle')} of {length}"
        for length, count in sorted(lengths.items())
    ]
    return ", ".join(parts) or "identity"


def _motion(symmetry: Permutation, class_size: int, rules: Rules) -> str | None:
    order = lcm(*map(len, cycles(symmetry)))
    if order == 1 or not rules.grid or (axes := _axes(symmetry, rules.shape, rules.grid.wrap)) is None:
        return None
    moved, turn = _without_shift(axes)
    if moved == 0:
        return "shift"
    if moved == 1:
        name = _reflection(axes, class_size)
    elif moved == 2:
        name = _TURNS[turn]
    elif moved == 3:
        name = "point reflection" if turn == 2 else "turn and reflection"
    else:
        return None
    return name if order == turn else f"{name} and shift"


def _without_shift(axes: Axes) -> tuple[int, int]:
    """How many dimensions the motion moves, and its order, if any shift is left out.

    A reflection moves one dimension, and a turn moves two. Axis i has two *rays*, 2i forward and 2i + 1
    backward, and the motion permutes the rays. A cycle of axes leaves one direction unmoved, unless it brings
    a ray back reversed. If it does not, it shows as two cycles of rays, each without the other's opposites.
    """
    images: list[int] = []
    for to, sign in axes:
        forward, backward = 2 * to, 2 * to + 1
        images += (forward, backward) if sign > 0 else (backward, forward)
    ray_cycles = cycles(tuple(images))
    unreversed = [cycle for cycle in ray_cycles if cycle[0] ^ 1 not in cycle]  # ray ^ 1 is its opposite
    return len(axes) - len(unreversed) // 2, lcm(*map(len, ray_cycles))


def _reflection(axes: Axes, class_size: int) -> str:
    if any(to != axis for axis, (to, _) in enumerate(axes)):
        return "diagonal reflection"
    if class_size > 1 or len(axes) > len(_MIRRORS):
        return "straight reflection"
    mirrors = _MIRRORS[-len(axes) :]  # a flat grid has no front and back
    reversed_axis = [sign for _, sign in axes].index(-1)
    return f"{mirrors[reversed_axis]} reflection"


def _axes(symmetry: Permutation, shape: tuple[int, ...], wrap: bool) -> Axes | None:
    """None unless it is a rigid motion. The corner and its neighbours tell which one it would be."""
    points = list(product(*map(range, shape)))
    goes_to = {point: points[target] for point, target in zip(points, symmetry, strict=True)}
    corner = goes_to[points[0]]
    axes = []
    for axis, side in enumerate(shape):
        if side == 1:
            axes.append((axis, 1))
            continue
        neighbour = goes_to[tuple(int(at == axis) for at in range(len(shape)))]
        to = next(at for at in range(len(shape)) if neighbour[at] != corner[at])
        step = neighbour[to] - corner[to]
        axes.append((to, 1 if step == 1 or (wrap and side > 2 and step == 1 - side) else -1))
    is_rigid = sorted(to for to, _ in axes) == list(range(len(shape))) and all(
        shape[to] == side and target[to] == (corner[to] + sign * along) % side
        for point, target in goes_to.items()
        for along, side, (to, sign) in zip(point, shape, axes, strict=True)
    )
    stays_on_board = wrap or all(corner[to] == (0 if sign > 0 else shape[to] - 1) for to, sign in axes)
    return axes if is_rigid and stays_on_board else None
