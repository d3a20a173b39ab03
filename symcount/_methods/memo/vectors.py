"""Step 3: add up the outcome vectors, from the last ply back to the start.

An entry's vector counts the move sequences from its board, by their length and by how they end:

    X O X        length     0                 1                 2                 3
    X O O        ending     no line  a line   no line  a line   no line  a line   no line  a line
    . . .        vector     1        0        2        1        3        1        2        1

A sequence with no line is a game still in play, unless it has filled the board. Who has won follows from the
length and the ending. Here X wins once with the first move and once with the third, O wins once with the
second, and two games fill the board with no line. A game that also has lines which lose (the rule `losing`)
has a third ending at each length.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from symcount._errors import self_check
from symcount._methods.memo.table import Entry, Table, root_of
from symcount._rules.start import Start
from symcount._runtime.job import Job

OutcomeVector = tuple[Any, ...]
Moves = Callable[[Entry], Iterable[Entry]]


def add_up_vectors(
    start: Start,
    table: Table,
    job: Job,
    moves: Moves | None = None,
    share: Callable[[int], Any] | None = None,
) -> dict[Entry, OutcomeVector]:
    """`moves` picks among an entry's children. For odds, each of n moves counts as `share(n)`."""
    endings = start.rules.endings
    own_outcome = [tuple(int(ending == kind) for kind in endings) for ending in endings]
    vectors: dict[Entry, OutcomeVector] = {}
    for plies_ahead, layer in enumerate(reversed(table)):
        job.report("adding up", plies_ahead, len(table))
        for entry in layer.values():
            children = [vectors[child] for child in (moves(entry) if moves else entry.children)]
            # Add the children's vectors place by place. A finished game has zeros there.
            onward = map(sum, zip(*children)) if children else (0,) * (plies_ahead * len(endings))  # noqa: B905
            if share and children:
                onward = map(share(len(children)).__mul__, onward)
            vectors[entry] = (*own_outcome[entry.ending], *onward)
    return vectors


def by_length(start: Start, vector: OutcomeVector) -> list[Sequence[Any]]:
    width = len(start.rules.endings)
    return [vector[at : at + width] for at in range(0, len(vector), width)]


def checked_vectors(start: Start, table: Table, job: Job) -> dict[Entry, OutcomeVector]:
    """Counts the games twice: backward by vectors, and forward by multiplicities."""
    vectors = add_up_vectors(start, table, job)
    for layer, counts in zip(table, by_length(start, vectors[root_of(table)]), strict=True):
        sequences = [0] * len(counts)
        for entry in layer.values():
            sequences[entry.ending] += entry.multiplicity * entry.sequences
        self_check(
            sequences == list(counts),
            "multiplicity x the sequences that reach a member, over all classes, gives the root's vector",
        )
    return vectors
