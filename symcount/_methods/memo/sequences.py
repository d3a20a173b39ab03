"""Games under the two meanings of "up to symmetry": equivalent moves, and orbits of whole games."""

from collections import Counter

from symcount._methods.memo.canonical import canonicalize, images_of
from symcount._methods.memo.table import Entry, Table
from symcount._methods.memo.vectors import Moves, OutcomeVector
from symcount._rules.play import board_of, marks_of
from symcount._rules.start import Start
from symcount._rules.symmetry import Permutation


def one_move_of_each_class(start: Start, table: Table) -> Moves:
    """Two moves are equivalent if their results are images under the empty board's group. That may be larger
    than the table's group, which has to fix the start."""
    if start.rules.group_order == start.group_order:
        return lambda entry: set(entry.children)
    group, cells = start.rules.group, start.rules.cells
    classes = {key: group.least_image(marks_of(key, cells)) for layer in table for key in layer}
    return lambda entry: {classes[child.key]: child for child in entry.children}.values()


def orbits_of_games(start: Start, table: Table, vectors: dict[Entry, OutcomeVector]) -> OutcomeVector:
    """Counts one sequence of each orbit: the one that always plays the least of the cells that the
    symmetries still unbroken can exchange. Once none is left, the table has the rest."""
    cells = start.rules.cells
    width = len(start.rules.endings)  # of one length's part of a vector
    orbits = [0] * (len(table) * width)

    def entry_of(board: int, played: int) -> Entry:
        return table[played][canonicalize(images_of(marks_of(board, cells), start.symmetries))]

    # The sequences so far, by the board that they reach and the symmetries that fix all their moves.
    ways = Counter({(board_of(start.marks), start.symmetries): 1})
    for played in range(len(table)):
        following: Counter[tuple[int, tuple[Permutation, ...]]] = Counter()
        for (board, unbroken), count in ways.items():
            entry = entry_of(board, played)
            is_symmetric = len(unbroken) > 1
            # While a symmetry is left, count only the sequence that stops here, and follow its moves below.
            counted_here = vectors[entry][:width] if is_symmetric else vectors[entry]
            for place, sequences in enumerate(counted_here, played * width):
                orbits[place] += count * sequences
            if not (is_symmetric and entry.children):
                continue
            for cell, _, child in start.play.moves(board, start.options[played]):
                # Perfect play has left some children out.
                if cell == min(g[cell] for g in unbroken) and entry_of(child, played + 1) in entry.children:
                    following[child, tuple(g for g in unbroken if g[cell] == cell)] += count
        ways = following
    return tuple(orbits)
