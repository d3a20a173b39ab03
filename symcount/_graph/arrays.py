"""A graph as the arrays that a user gets."""

import numpy as np

from symcount._graph.board import WORD_BITS
from symcount._graph.results import GraphArrays
from symcount._graph.rules import UNFINISHED
from symcount._graph.search import Graph
from symcount._graph.work import Work
from symcount._runtime.tasks import Array


def arrays_of(graph: Graph, work: Work) -> GraphArrays:
    cells, counters = _unpacked(graph, work)
    final = graph.outcomes != UNFINISHED
    return GraphArrays(
        boards=cells.reshape(-1, *graph.symmetries.layout.shape),
        counters=counters,
        turn=graph.turns(),
        ply=np.repeat(np.arange(len(graph.ply_starts) - 1, dtype=np.int32), np.diff(graph.ply_starts)),
        multiplicity=graph.multiplicities.astype(np.int64),
        final=final,
        outcome=np.where(final, graph.outcomes, 0),
        # SciPy sorts and merges the entries of a matrix in place, so it must not have the graph's own.
        indptr=graph.offsets.copy(),
        indices=graph.targets.copy(),
    )


def _unpacked(graph: Graph, work: Work) -> tuple[Array, Array]:
    layout = graph.symmetries.layout
    cell_type = np.min_scalar_type(-len(layout.symbols))
    counter_count = len(layout.fields) - layout.cells
    row_bytes = layout.cells * cell_type.itemsize + 8 * counter_count + 48
    work.need(graph.classes * row_bytes + graph.targets.nbytes, "listing the boards")
    cells = np.empty((graph.classes, layout.cells), cell_type)
    counters = np.empty((graph.classes, counter_count), np.int64)
    for rows in work.parts("listing the boards", graph.classes):
        columns = [*cells[rows].T, *counters[rows].T]
        for column, (shift, mask, fill, _) in zip(columns, layout.fields.values(), strict=True):
            column[:] = graph.boards[rows, shift // WORD_BITS] >> shift % WORD_BITS & mask | fill
    return cells, counters
