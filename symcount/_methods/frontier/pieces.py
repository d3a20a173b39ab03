"""Counts the boards of one piece of a sweep.

A piece's *pattern* says who has each of a few units. The count builds each side's automaton for the other
units, sifts them into a better order, takes their product, and adds up its paths.
"""

from __future__ import annotations

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from symcount._arithmetic.patterns import FIRST, SECOND, Choice
from symcount._errors import NoRoom, TooLargeError
from symcount._methods.frontier import forecast
from symcount._methods.frontier.automata import Builder
from symcount._methods.frontier.graphs import BOTH, Automaton, OutOfRoomError, product
from symcount._methods.frontier.paths import PathCounter
from symcount._methods.frontier.sifting import sifted
from symcount._methods.frontier.units import Breakable, Goal, Total, Units
from symcount._methods.frontier.vectors import Window
from symcount._runtime.tasks import Result
from symcount._views.wording import size_text

# Each unit that is fixed to save memory can triple the time.
_MAX_EXTRA_UNITS = 8
_MOST_GAIN_BY_SIFTING = 30  # as seen on 8x8 with k = 6


class Side(NamedTuple):
    """What one side's units must be."""

    lines: list[Units]  # they must hold none of these,
    just_won: list[Breakable] | None  # or, if these are given, they must have just completed one
    max_marks: int | None


class PatternPiece(NamedTuple):
    sizes: tuple[int, ...]  # of each unit, in cells
    order: list[int]  # of the units, before sifting
    sides: tuple[Side, Side]
    goal: Goal
    pattern: dict[int, Choice]  # who has each of the fixed units
    reserve: tuple[int, ...]  # more units to fix, best first, if memory is short
    memory: int
    # By these, a piece can tell that the whole sweep is out of reach.
    pieces_in_sweep: int
    cores: int


def count_piece(piece: PatternPiece) -> Result:
    """A count for each of the goal's totals."""
    return Result(_count_within_memory(piece._replace(reserve=piece.reserve[:_MAX_EXTRA_UNITS])))


def _count_within_memory(piece: PatternPiece) -> list[int]:
    """A piece that does not fit is cut further, on the next unit of its reserve."""
    try:
        return _count(piece)
    except OutOfRoomError:
        if not piece.reserve:
            room = f"the {size_text(max(piece.memory, 0))} that there is room for"
            raise TooLargeError(NoRoom(f"even the smallest pieces of this sweep outgrow {room}")) from None
    unit, reserve = piece.reserve[0], piece.reserve[1:]
    parts = [
        _count_within_memory(piece._replace(pattern=piece.pattern | {unit: choice}, reserve=reserve))
        for choice in piece.goal.choices
    ]
    return [sum(counts) for counts in zip(*parts, strict=True)]


def _count(piece: PatternPiece) -> list[int]:
    goal, pattern = piece.goal, piece.pattern
    read = [unit for unit in piece.order if unit not in pattern]
    first, second = _automata(piece, read)
    if not (first.root and second.root):
        return [0] * len(goal.totals)

    fixed_firsts = sum(piece.sizes[unit] for unit, choice in pattern.items() if choice == FIRST)
    fixed_seconds = sum(piece.sizes[unit] for unit, choice in pattern.items() if choice == SECOND)
    given = goal.total(fixed_firsts, fixed_seconds)
    sizes = [piece.sizes[unit] for unit in read]
    windows = _windows(goal, given, sizes)
    if not goal.full:  # fills have so few pairs and such short vectors that sifting does not pay
        _refuse_if_out_of_reach(piece, first, second, hoped_gain=_MOST_GAIN_BY_SIFTING)
        pair_seconds = [forecast.pair_seconds(window.size) for window in windows]
        order, first, second = sifted(first, second, pair_seconds)
        if (reordered := [sizes[level] for level in order]) != sizes:
            sizes, windows = reordered, _windows(goal, given, reordered)

    _refuse_if_out_of_reach(piece, first, second)
    graph, _ = product(first, second, np.array(goal.choices), BOTH, piece.memory)
    del first, second

    counts = PathCounter(graph, windows, sizes, goal, piece.memory).root_counts()
    places = windows[0].places((marks - given[0], firsts - given[1]) for marks, firsts in goal.totals)
    return [0 if place is None else counts[place] for place in places]


def _refuse_if_out_of_reach(
    piece: PatternPiece, first: Automaton, second: Automaton, hoped_gain: int = 1
) -> None:
    """Judges all the pieces by this one. The largest run first, so a refusal comes early."""
    states = piece.pieces_in_sweep * forecast.pairs_of_states(first.widths, second.widths) // hoped_gain
    if refusal := forecast.too_many_additions(states, piece.goal, piece.cores):
        raise TooLargeError(refusal)


def _automata(piece: PatternPiece, read: list[int]) -> tuple[Automaton, Automaton]:
    memory = min(piece.memory // 2, forecast.AUTOMATON_BYTES)  # for each of the two

    def build(side: Side, lacked: set[int]) -> Automaton:
        builder = Builder(piece.sizes, read, lacked, side.max_marks, memory)
        return builder.line_free(side.lines) if side.just_won is None else builder.just_won(side.just_won)

    for_first, for_second = (
        (side, {unit for unit, choice in piece.pattern.items() if not choice[player]})
        for player, side in enumerate(piece.sides)
    )
    try:
        first = build(*for_first)
        return first, first if for_second == for_first else build(*for_second)
    except OutOfRoomError as error:
        if memory < forecast.AUTOMATON_BYTES:
            raise
        states = piece.pieces_in_sweep * forecast.pairs_of_states(error.widths, error.widths)
        cause = f"one player's automaton alone outgrew {size_text(memory)}, the most that it is ever given"
        raise TooLargeError(forecast.too_many_states(states, cause)) from None


def _windows(goal: Goal, given: Total, sizes: list[int]) -> list[Window]:
    cells = sum(sizes)
    return [Window(goal, given, behind, cells - behind) for behind in accumulate(sizes, initial=0)]
