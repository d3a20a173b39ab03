"""One step of the search, in Python: from a batch of boards to their outcomes and the classes that follow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from symcount._graph.board import WORD_BITS
from symcount._graph.model import Model
from symcount._graph.rules import ask
from symcount._graph.symmetries import BrokenSymmetryError, Symmetries
from symcount._runtime.tasks import Array, stop_if_abandoned


class Expansion(NamedTuple):
    """The moves from board i lead to `children[offsets[i]:offsets[i + 1]]`, each as its least image."""

    outcomes: Array
    multiplicities: Array
    offsets: Array
    children: Array


def expand(model: Model, symmetries: Symmetries, boards: Array, checked: int) -> Expansion:
    """The rules are run on every image of the first `checked` boards, to check the symmetries."""
    outcomes, multiplicities, offsets = [], [], [0]
    least_children: list[int] = []
    for row, code in enumerate(codes_of(boards)):
        stop_if_abandoned()
        images = symmetries.images(code)
        outcome, children = ask(model, code)
        images_of_children = [symmetries.images_after(images, child) for child in children]
        if row < checked:
            _check_images(model, images, outcome, images_of_children)
        outcomes.append(outcome)
        multiplicities.append(len(images) // images.count(code))
        least_children += map(min, images_of_children)
        offsets.append(len(least_children))
    return Expansion(
        np.array(outcomes, np.int64),
        np.array(multiplicities, np.uint16),
        np.array(offsets, np.int64),
        words_of(least_children, boards.shape[1]),
    )


def _check_images(model: Model, images: list[int], outcome: int, images_of_children: list[list[int]]) -> None:
    for index in range(1, len(images)):
        found = ask(model, images[index])
        expected = [child[index] for child in images_of_children]
        if found.outcome != outcome or sorted(found.children) != sorted(expected):
            raise BrokenSymmetryError(images[0])


def first_disagreement(
    model: Model, symmetries: Symmetries, boards: Array, expansion: Expansion, rows: Sequence[int]
) -> int | None:
    """Asks the rules about these rows again, and gives the first board for which they differ."""
    for row in rows:
        stop_if_abandoned()
        (code,) = codes_of(boards[row : row + 1])
        images = symmetries.images(code)
        outcome, children = ask(model, code)
        least_children = sorted(min(symmetries.images_after(images, child)) for child in children)
        recorded = sorted(codes_of(expansion.children[expansion.offsets[row] : expansion.offsets[row + 1]]))
        if outcome != expansion.outcomes[row] or least_children != recorded:
            return code
    return None


def words_of(codes: Sequence[int], words: int) -> Array:
    """A row of words for each code, with the lowest word first."""
    size = words * WORD_BITS // 8
    data = bytearray().join(code.to_bytes(size, "little") for code in codes)
    return np.frombuffer(data, "<i8").reshape(-1, words)


def codes_of(boards: Array) -> list[int]:
    data, size = boards.tobytes(), boards.shape[1] * WORD_BITS // 8
    return [int.from_bytes(data[start : start + size], "little") for start in range(0, len(data), size)]
