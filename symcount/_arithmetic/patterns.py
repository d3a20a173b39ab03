"""Classes of patterns: the ways to mark a few cells, up to symmetry and an exchange of the players.

A count can be cut into a piece for each pattern. Patterns of one class give equal counts, so one of them
is counted, with the size of its class as a weight.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from symcount._rules.symmetry import Permutation

# What a cell can be given, as a bit for each player.
Choice = tuple[int, int]
FIRST, SECOND, NOBODY = (1, 0), (0, 1), (0, 0)
_LETTERS = {FIRST: "a", SECOND: "b", NOBODY: "e"}


class Pattern(NamedTuple):
    """One marking that stands for its class. It has nothing to do with the rule `pattern`."""

    marks: dict[int, Choice]
    weight: int  # how many images it has, itself included
    swapped_weight: int  # how many more it has if the players are exchanged

    @property
    def name(self) -> str:
        """Such as "0a4e". It is a part of the names of tasks, which checkpoints keep."""
        return "".join(f"{cell}{_LETTERS[choice]}" for cell, choice in self.marks.items()) or "all"


def cells_named(pattern_name: str) -> tuple[int, ...]:
    """The cells of the pattern with this `name`."""
    return tuple(map(int, re.findall(r"(\d+)[a-z]", pattern_name)))


def pattern_classes(
    cells: Sequence[int], choices: Sequence[Choice], symmetries: Iterable[Permutation], swappable: bool
) -> list[Pattern]:
    """The least of each class, under those of the symmetries that keep `cells` among themselves."""
    shuffles = {tuple(range(len(cells)))} | {
        tuple(cells.index(h[cell]) for cell in cells)
        for h in symmetries
        if all(h[cell] in cells for cell in cells)
    }
    seen: set[tuple[Choice, ...]] = set()
    classes = []
    for marks in product(sorted(choices), repeat=len(cells)):
        if marks not in seen:
            images = {tuple(marks[i] for i in shuffle) for shuffle in shuffles}
            swapped = {tuple(mark[::-1] for mark in image) for image in images if swappable} - images
            seen |= images | swapped
            classes.append(Pattern(dict(zip(cells, marks, strict=True)), len(images), len(swapped)))
    # A mark keeps lines open and an empty cell closes them, so the patterns with most marks tend to take
    # longest. They go first, so that the cores finish together.
    return classes[::-1]
