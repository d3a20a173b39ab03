"""Answers each question from the memo table."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from symcount._arithmetic.burnside import fixed_positions
from symcount._contract.requests import EQUIVALENT_MOVES, LISTING, SYMMETRY, Request
from symcount._contract.rows import Listed, Outcomes, Row, by_outcome, by_value
from symcount._contract.solver import Scores, sign
from symcount._errors import self_check
from symcount._methods.memo.canonical import canonicalize, images_of
from symcount._methods.memo.sequences import one_move_of_each_class, orbits_of_games
from symcount._methods.memo.table import Entry, Table, build_table, check_room, root_of
from symcount._methods.memo.vectors import OutcomeVector, add_up_vectors, by_length, checked_vectors
from symcount._rules.play import marks_of
from symcount._rules.start import Start
from symcount._rules.symmetry import image
from symcount._runtime.job import Job

if TYPE_CHECKING:
    from symcount._tables.stores import Store


def games(request: Request[list[Row]], job: Job) -> list[Row]:
    return _sequences(request, build_table(request.start, request.depth, job), checked_vectors, job)


def odds(request: Request[list[Row]], job: Job) -> list[Row]:
    from fractions import Fraction

    start = request.start
    table = build_table(start, request.depth, job)
    root = add_up_vectors(start, table, job, share=lambda moves: Fraction(1, moves))[root_of(table)]
    rows = by_outcome(start, by_length(start, root))
    finished = sum(sum(row) - row.unfinished for row in rows)
    self_check(finished + rows[-1].unfinished == 1, "the odds add up to 1")
    return rows


def outcomes(request: Request[Outcomes], job: Job) -> Outcomes:
    table = build_table(request.start, request.depth, job)
    vectors = checked_vectors(request.start, table, job)
    return _Vectors(request.start, {key: vectors[layer[key]] for layer in table for key in sorted(layer)})


class _Vectors(NamedTuple):
    """The table behind `outcome_table`."""

    start: Start
    by_key: dict[int, OutcomeVector]

    @property
    def size(self) -> int:
        return len(self.by_key)

    def boards(self) -> Iterator[str]:
        return (marks_of(key, self.start.rules.cells) for key in self.by_key)

    def games_from(self, marks: str) -> Sequence[Sequence[int]] | None:
        vector = self.by_key.get(canonicalize(images_of(marks, self.start.symmetries)))
        return None if vector is None else by_length(self.start, vector)


def positions(request: Request[list[Row]], job: Job) -> list[Row]:
    _, start, depth, up_to = request
    if start.fixed_by:  # only the boards that one given symmetry leaves unchanged are wanted
        return fixed_positions(request, listing(Request(LISTING, start, depth, SYMMETRY), job))
    table = build_table(start, depth, job)
    checked_vectors(start, table, job)  # only for its check of the multiplicities
    return by_outcome(start, _count_by(lambda entry: entry.ending, len(start.rules.endings), table, up_to))


def listing(request: Request[Iterator[Listed]], job: Job) -> Iterator[Listed]:
    start = request.start
    for played, layer in enumerate(build_table(start, request.depth, job)):
        rows = [(marks_of(key, start.rules.cells), e.ending, e.multiplicity) for key, e in layer.items()]
        if request.up_to != SYMMETRY:
            check_room(sum(entry.multiplicity for entry in layer.values()), 0, start, job)
            rows = list({(image(marks, g), ending, 1) for marks, ending, _ in rows for g in start.symmetries})
        if rows:
            boards, endings, multiplicity = zip(*sorted(rows), strict=True)
            yield Listed(played, "".join(boards), endings, multiplicity)


def scores(start: Start, job: Job) -> Scores:
    by_key = _scores_by_key(start, job)
    return lambda marks: by_key.get(canonicalize(images_of(marks, start.symmetries)))


def store(request: Request[Store], job: Job) -> Store:
    """The arrays of a solved table: the sorted keys of the classes, and the score of each."""
    import numpy as np

    from symcount._rules.arrays import boards_of
    from symcount._rules.keys import Keys, group_on_empty_cells
    from symcount._tables.stores import SortedStore

    start, cells = request.start, request.start.rules.cells
    ordered = sorted(_scores_by_key(start, job).items())
    boards = boards_of("".join(marks_of(key, cells) for key, _ in ordered), cells)
    group = group_on_empty_cells(start)
    # Without the start's marks, which all of them share, the keys stay in order.
    keys = Keys(group[:1]).least(boards[:, list(start.empty)])
    return SortedStore(group, keys, np.array([score for _, score in ordered], np.int16))


def values(request: Request[list[Row]], job: Job) -> list[Row]:
    _, start, depth, up_to = request
    table = build_table(start, depth, job)
    score = _minimax(start, table)
    # The three kinds are 0 for lost, 1 for drawn and 2 for won.
    return by_value(start, _count_by(lambda entry: sign(score[entry]) + 1, 3, table, up_to), depth)


def perfect_games(request: Request[list[Row]], job: Job) -> list[Row]:
    """Drops each move that changes the value, and counts the games that are left."""
    start = request.start
    table = build_table(start, request.depth, job)
    score = _minimax(start, table)
    for played, layer in enumerate(table):
        for entry in layer.values():
            # A child's score is for whoever is next there, so the sign flips where the turn passes.
            kept = start.flip(played) * sign(score[entry])
            entry.children = [child for child in entry.children if sign(score[child]) == kept]
    return _sequences(request, table, add_up_vectors, job)


def _sequences(
    request: Request[list[Row]],
    table: Table,
    vectors_of: Callable[[Start, Table, Job], dict[Entry, OutcomeVector]],
    job: Job,
) -> list[Row]:
    start = request.start
    if request.up_to == EQUIVALENT_MOVES:
        vector = add_up_vectors(start, table, job, one_move_of_each_class(start, table))[root_of(table)]
    elif request.up_to == SYMMETRY:
        vector = orbits_of_games(start, table, vectors_of(start, table, job))
    else:
        vector = vectors_of(start, table, job)[root_of(table)]
    return by_outcome(start, by_length(start, vector))


def _scores_by_key(start: Start, job: Job) -> dict[int, int]:
    table = build_table(start, len(start.empty), job)
    return {entry.key: score for entry, score in _minimax(start, table).items()}


def _minimax(start: Start, table: Table) -> dict[Entry, int]:
    """Each entry's score under perfect play, for the player who is next. `Start.score` defines a score."""
    score: dict[Entry, int] = {}
    for played, layer in reversed(list(enumerate(table))):
        flip = start.flip(played)
        final = [start.score(played, ending) for ending in start.rules.endings]
        for entry in layer.values():
            score[entry] = max((flip * score[child] for child in entry.children), default=final[entry.ending])
        if played < len(start.empty):  # a score of 0 does not say how long a draw lasts
            is_decided = all(entry.children or score[entry] for entry in layer.values())
            self_check(is_decided, "a game that stops before the board is full has a winner")
    return score


def _count_by(
    kind: Callable[[Entry], int], kinds: int, table: Table, up_to: str | None
) -> Iterator[list[int]]:
    """For each depth, the positions or classes of each kind."""
    for layer in table:
        counts = [0] * kinds
        for entry in layer.values():
            counts[kind(entry)] += 1 if up_to == SYMMETRY else entry.multiplicity
        yield counts
