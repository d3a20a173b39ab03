"""Counts the boards of one piece of a sweep.

A piece's *pattern* says who has each of a few units. The count builds each side's automaton for the other
units, sifts them into a better order, takes their product, and adds up its paths.
"""

from __future__ import annotations

from collections import Counter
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
# The largest gain that was measured: on 8x8 with k = 6, sifting left 30 times fewer pairs of states.
_MOST_GAIN_BY_SIFTING = 30


class Side(NamedTuple):
    """The condition on one side's units. They must hold none of the `lines`, unless `just_won` is given."""

    lines: list[Units]
    just_won: list[Breakable] | None  # the same lines, if the side must have just completed one of them
    max_marks: int | None  # see `Goal.cap_on_marks`


class PatternPiece(NamedTuple):
    """All that one task needs to know."""

    sizes: tuple[int, ...]  # of each unit, in cells
    sides: tuple[Side, Side]
    goal: Goal
    pattern: dict[int, Choice]  # who has each of the fixed units
    order: list[int]  # in which to read the other units
    memory: int
    # By these, a piece can tell that the whole sweep is out of reach.
    pieces_in_sweep: int
    cores: int

    @property
    def sizes_in_order(self) -> list[int]:
        return [self.sizes[unit] for unit in self.order]

    @property
    def given(self) -> Total:
        """The total of the fixed units."""
        firsts = sum(self.sizes[unit] for unit, choice in self.pattern.items() if choice == FIRST)
        seconds = sum(self.sizes[unit] for unit, choice in self.pattern.items() if choice == SECOND)
        return self.goal.total(firsts, seconds)

    def lacked_by(self, player: int) -> set[int]:
        return {unit for unit, choice in self.pattern.items() if not choice[player]}


def count_piece(piece: PatternPiece) -> Result:
    """A count for each of the goal's totals."""
    return Result(_count_within_memory(piece, _MAX_EXTRA_UNITS))


class _PieceTooLargeError(Exception):
    """`piece` has the best order that was found, and `level` is where memory ran out in that order."""

    def __init__(self, piece: PatternPiece, error: OutOfRoomError) -> None:
        super().__init__()
        self.piece = piece
        self.level = error.widths.index(max(error.widths))


def _count_within_memory(piece: PatternPiece, extra_units: int) -> list[int]:
    """A piece that does not fit is cut further, by fixing up to so many more units."""
    try:
        return _sift_and_count(piece)
    except _PieceTooLargeError as error:
        if not (extra_units and piece.order):
            room = f"the {size_text(max(piece.memory, 0))} that there is room for"
            raise TooLargeError(NoRoom(f"even the smallest pieces of this sweep outgrow {room}")) from None
        unit = _best_unit_to_fix(error.piece, error.level)
        order = [other for other in error.piece.order if other != unit]
    parts = [
        piece._replace(pattern=piece.pattern | {unit: choice}, order=order) for choice in piece.goal.choices
    ]
    counts_by_part = [_count_within_memory(part, extra_units - 1) for part in parts]
    return [sum(counts) for counts in zip(*counts_by_part, strict=True)]


def _sift_and_count(piece: PatternPiece) -> list[int]:
    try:
        first, second = _automata(piece)
        if not (first.root and second.root):
            return [0] * len(piece.goal.totals)
        windows = _windows(piece)
        if not piece.goal.full:  # fills have so few pairs and such short vectors that sifting does not pay
            _refuse_if_out_of_reach(piece, first, second, hoped_gain=_MOST_GAIN_BY_SIFTING)
            levels, first, second = sifted(
                first, second, [forecast.pair_seconds(each.size) for each in windows]
            )
            sizes_before = piece.sizes_in_order
            piece = piece._replace(order=[piece.order[level] for level in levels])
            if piece.sizes_in_order != sizes_before:  # as it can be where the units are cycles
                windows = _windows(piece)
        _refuse_if_out_of_reach(piece, first, second)
        return _count(piece, first, second, windows)
    except OutOfRoomError as error:
        raise _PieceTooLargeError(piece, error) from None


def _count(piece: PatternPiece, first: Automaton, second: Automaton, windows: list[Window]) -> list[int]:
    goal = piece.goal
    graph, _ = product(first, second, np.array(goal.choices), BOTH, piece.memory)
    counts = PathCounter(graph, windows, piece.sizes_in_order, goal, piece.memory).root_counts()
    fixed_marks, fixed_firsts = piece.given
    places = windows[0].places((marks - fixed_marks, firsts - fixed_firsts) for marks, firsts in goal.totals)
    return [0 if place is None else counts[place] for place in places]


def _best_unit_to_fix(piece: PatternPiece, widest_level: int) -> int:
    """The unit on most of the lines that are open across that level.

    The states there already differ by its mark, so fixing it about halves the memory and adds little time.
    """
    behind, ahead = set(piece.order[:widest_level]), set(piece.order[widest_level:])
    open_lines = Counter[int]()
    for player, side in enumerate(piece.sides):
        lacked = piece.lacked_by(player)
        for line in side.lines:
            if lacked.isdisjoint(line) and not (behind.isdisjoint(line) or ahead.isdisjoint(line)):
                open_lines.update(line)
    return max(piece.order, key=open_lines.__getitem__)


def _refuse_if_out_of_reach(
    piece: PatternPiece, first: Automaton, second: Automaton, hoped_gain: int = 1
) -> None:
    """Judges all the pieces by this one. The largest pieces run first, so a refusal comes early."""
    states = piece.pieces_in_sweep * forecast.pairs_of_states(first.widths, second.widths) // hoped_gain
    if refusal := forecast.too_many_additions(states, piece.goal, piece.cores):
        raise TooLargeError(refusal)


def _automata(piece: PatternPiece) -> tuple[Automaton, Automaton]:
    memory = min(piece.memory // 2, forecast.AUTOMATON_BYTES)  # for each of the two

    def build(player: int) -> Automaton:
        side = piece.sides[player]
        builder = Builder(piece.sizes, piece.order, piece.lacked_by(player), side.max_marks, memory)
        return builder.line_free(side.lines) if side.just_won is None else builder.just_won(side.just_won)

    are_alike = piece.sides[0] == piece.sides[1] and piece.lacked_by(0) == piece.lacked_by(1)
    try:
        first = build(0)
        return first, first if are_alike else build(1)
    except OutOfRoomError as error:
        if memory < forecast.AUTOMATON_BYTES:
            raise
        states = piece.pieces_in_sweep * forecast.pairs_of_states(error.widths, error.widths)
        cause = f"one player's automaton alone outgrew {size_text(memory)}, the most that it is ever given"
        raise TooLargeError(forecast.too_many_states(states, cause)) from None


def _windows(piece: PatternPiece) -> list[Window]:
    sizes, given = piece.sizes_in_order, piece.given
    cells = sum(sizes)
    return [Window(piece.goal, given, behind, cells - behind) for behind in accumulate(sizes, initial=0)]
