"""Adds up positions and sequences into `Counts`, with a row for each ply."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from symcount._graph.results import Counts
from symcount._graph.search import Graph
from symcount._graph.sequences import Row, sequences_by_ply, sums_by_outcome
from symcount._graph.work import Work
from symcount._runtime.tasks import Array


def count_by(labels: Array, graph: Graph, work: Work, counts_classes: bool) -> Counts[int]:
    """The positions or the classes, by a whole number that each class has, such as its outcome or its value.

    The label UNFINISHED is counted under None.
    """
    sizes = np.ones_like(graph.multiplicities) if counts_classes else graph.multiplicities
    rows = []
    for first, end in pairwise(graph.ply_starts):
        ply_labels, ply_sizes = labels[first:end], sizes[first:end, np.newaxis]
        parts = work.parts("counting the positions", end - first)
        rows.append(_summed(sums_by_outcome(ply_labels[part], ply_sizes[part]) for part in parts))
    return _counts(_summed(rows), rows)


def count_sequences(graph: Graph, work: Work, last_ply: int | None, odds: bool) -> Counts[Any]:
    rows = []
    for ply, row in enumerate(sequences_by_ply(graph, work, odds)):
        rows.append(row)
        if ply == last_ply:
            break
    # What is unfinished at one ply goes on to the next, so only the last ply's is counted as such.
    ended: list[Row] = [
        {outcome: row[outcome] for outcome in row if outcome is not None} for row in rows[:-1]
    ]
    return _counts(_summed([*ended, rows[-1]]), rows)


def _summed(rows: Iterable[Row]) -> Row:
    sums: Counter[int | None] = Counter()
    for row in rows:
        sums.update(row)
    return dict(sums)


def _counts(whole: Row, rows: Sequence[Row] = ()) -> Counts[Any]:
    return Counts(by_outcome=whole, total=sum(whole.values()), by_ply=dict(enumerate(map(_counts, rows))))
