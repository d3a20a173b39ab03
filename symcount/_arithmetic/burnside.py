"""Burnside's lemma: the number of classes is the mean, over the group, of what each symmetry fixes."""

from collections import Counter
from collections.abc import Iterable, Sequence

from symcount._contract.requests import SYMMETRY, Request
from symcount._contract.rows import Listed, Row, by_outcome
from symcount._errors import self_check
from symcount._rules.start import Start
from symcount._rules.symmetry import Permutation, image, list_bytes

_SORTING_BYTES = 250  # for each symmetry


def terms_of(start: Start, up_to: str | None) -> dict[Permutation, int]:
    """Each symmetry to count under, with how many it stands for. A plain count has the identity alone."""
    if up_to == SYMMETRY:
        return start.symmetry_classes
    return {start.fixed_by or tuple(range(start.rules.cells)): 1}


def fixed_in_class(start: Start, marks: str, multiplicity: int) -> int:
    """How many images of a board `start.fixed_by` leaves unchanged. It must not be the identity."""
    # A board with as many images as there are symmetries is fixed by the identity alone.
    if start.fixed_by is None or multiplicity == start.group_order:
        return 0
    return sum(image(member, start.fixed_by) == member for member in start.group.images(marks))


def fixed_positions(request: Request[list[Row]], classes: Iterable[Listed]) -> list[Row]:
    """For a method that stores classes: the positions among them that `start.fixed_by` leaves unchanged."""
    fixed: Counter[tuple[int, int]] = Counter()
    for run in classes:
        for marks, ending, multiplicity in zip(run.boards(), run.endings, run.multiplicity, strict=True):
            fixed[run.depth, ending] += fixed_in_class(request.start, marks, multiplicity)
    endings = request.start.rules.endings
    return by_outcome(
        request.start, ([fixed[t, ending] for ending in endings] for t in range(request.depth + 1))
    )


def terms_bytes(start: Start, up_to: str | None) -> int:
    """The memory that it takes to sort the group into conjugacy classes, and to keep one symmetry of each."""
    if up_to != SYMMETRY:
        return 0
    return start.group_order * _SORTING_BYTES + list_bytes(len(start.symmetry_classes), start.rules.cells)


def mean(total: int, order: int) -> int:
    self_check(total % order == 0, "the group's order divides Burnside's sum")
    return total // order


def mean_rows(weights: Sequence[int], fixed: Sequence[Sequence[Sequence[int]]]) -> list[list[int]]:
    """The rows of classes. `fixed[i]` has the rows that term i fixes, and `weights[i]` is its weight."""

    def classes(figures: Sequence[int]) -> int:
        return mean(sum(w * figure for w, figure in zip(weights, figures, strict=True)), sum(weights))

    return [[classes(figures) for figures in zip(*rows, strict=True)] for rows in zip(*fixed, strict=True)]
