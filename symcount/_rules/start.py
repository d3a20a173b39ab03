"""`Start`: the position from which a question is asked."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from math import comb
from typing import Any, TypeAlias

from symcount._errors import MAX_CELLS
from symcount._rules.play import Option, Play, board_of
from symcount._rules.rules import NO_LINE, Line, Rules, without_cache
from symcount._rules.symmetry import Group, Permutation, conjugacy_classes, elements
from symcount._rules.text import EMPTY, OPPONENT

Move: TypeAlias = Any  # a cell; with either piece, a cell and a mark


@dataclass(frozen=True)
class Start:
    """A position, as the methods see it. It is legal, unless the question is about fills.

    A `depth` is a number of moves from here.
    """

    play: Play
    marks: str
    ending: int = NO_LINE  # of the last move
    fixed_by: Permutation | None = None  # if given, only the boards that it leaves unchanged are counted

    __getstate__ = without_cache

    @property
    def rules(self) -> Rules:
        return self.play.rules

    @property
    def features(self) -> frozenset[str]:
        """What a piece of code must allow to take this position. See `allowed.py`."""
        features = self.rules.features
        if self.ply:
            features |= {"later start"}
        if self.fixed_by is not None:
            features |= {"fixed by"}
        return features

    @cached_property
    def turn(self) -> str:
        return self.mover(0)

    @cached_property
    def empty(self) -> tuple[int, ...]:
        return tuple(cell for cell, mark in enumerate(self.marks) if mark == EMPTY)

    @property
    def room_in_columns(self) -> list[int]:
        return [sum(self.marks[cell] == EMPTY for cell in column) for column in self.rules.columns]

    @cached_property
    def ply(self) -> int:
        return self.marks.count("X") + self.marks.count("O")

    @cached_property
    def group(self) -> Group:
        """The symmetries that fix this position."""
        whole = self.rules.group
        return Group(self.rules.cells, whole.carrying(self.marks, self.marks)) if self.ply else whole

    @cached_property
    def symmetries(self) -> tuple[Permutation, ...]:
        """The group as a list, the identity first. It can take hundreds of megabytes."""
        return elements(self.group) if self.ply else self.rules.symmetries

    @cached_property
    def symmetry_classes(self) -> dict[Permutation, int]:
        return conjugacy_classes(self.group)

    @cached_property
    def group_order(self) -> int:
        """`len(self.symmetries)`, for a caller that has no use for the list."""
        return self.rules.group.count_fixing(self.marks) if self.ply else self.rules.group_order

    @property
    def identity(self) -> dict[str, object]:
        """All that a count depends on, as JSON data. Checkpoints are filed under it."""
        rules = self.rules
        identity = {
            name: getattr(rules, name) for name in ("shape", "lines", "columns", "generators", "misere")
        }
        if rules.variants.keys() - identity.keys():  # without variants it stays as old checkpoints have it
            identity |= rules.variants | {"grid": rules.grid}
        if self.fixed_by:
            identity["fixed_by"] = self.fixed_by
        return identity | {"marks": self.marks, "turn": self.turn}

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        if self.ending:
            return ()
        legal = self.play.moves(board_of(self.marks), self.play.options(self.puts(0)))
        return tuple(self.move(cell, mark) for cell, mark, _ in legal)

    @property
    def playable(self) -> list[int]:
        """The cells on which a mark can be put."""
        return sorted({self.cell_and_mark(move)[0] for move in self.moves})

    def move(self, cell: int, mark: str) -> Move:
        """The move as users see it: a cell, or with either piece a cell and a mark."""
        return (cell, mark) if self.rules.pieces == "either" else cell

    def cell_and_mark(self, move: Move) -> tuple[int, str]:
        return move if isinstance(move, tuple) else (move, self.puts(0))

    @property
    def move_orbits(self) -> list[tuple[Move, ...]]:
        """The moves, grouped where a symmetry of this position carries one to another."""
        orbits = (
            tuple(self.move(image, mark) for image in sorted(self.group.orbit(cell)))
            for cell, mark in map(self.cell_and_mark, self.moves)
        )
        return list(dict.fromkeys(orbits))

    def after(self, move: Move) -> Start:
        cell, mark = self.cell_and_mark(move)
        marks = self.marks[:cell] + mark + self.marks[cell + 1 :]
        return Start(self.play, marks, self.play.ending(board_of(marks), cell, mark))

    def mover(self, depth: int) -> str:
        """Who is next at this depth."""
        return self.play.player(self.ply + depth)

    def puts(self, depth: int) -> str:
        """The marks that can be put at this depth."""
        return self.play.marks(self.ply + depth)

    @cached_property
    def options(self) -> list[list[Option]]:
        """For each depth, what `Play.moves` chooses from."""
        puts = list(map(self.puts, range(len(self.empty))))
        options = {
            marks: [each for each in self.play.options(marks) if self.marks[each.cell] == EMPTY]
            for marks in set(puts)
        }
        return [options[marks] for marks in puts]

    def outcome(self, depth: int, ending: int) -> str | None:
        return self.play.outcome(self.ply + depth, ending)

    @cached_property
    def sides(self) -> tuple[str, str]:
        """The two marks, in the order in which the methods keep them: the *first* and the *second*."""
        return (self.turn, OPPONENT[self.turn]) if self.rules.pieces == "own" else ("X", "O")

    @cached_property
    def most_marks(self) -> tuple[tuple[int, int], ...]:
        """For each depth, the most marks of each of the `sides` that can have been added.

        That is just how many have been added, unless the players may put either piece.
        """
        puts = list(map(self.puts, range(len(self.empty))))
        firsts, seconds = (accumulate([side in marks for marks in puts], initial=0) for side in self.sides)
        return tuple(zip(firsts, seconds, strict=True))

    def markings(self, depth: int) -> int:
        """In how many ways the marks of `depth` moves can lie on a given set of `depth` cells."""
        return 1 << depth if self.rules.pieces == "either" else comb(depth, self.most_marks[depth][0])

    def score(self, depth: int, ending: int) -> int:
        """The score of a finished game, for the player who would be next.

        A draw is 0. A win is one more than the number of cells that stay empty, and a loss is its negative.
        So a player who maximizes the score wins as soon as possible, or loses as late as possible.
        """
        outcome = self.outcome(depth, ending)
        if outcome not in OPPONENT:
            return 0
        size = len(self.empty) - depth + 1
        return size if outcome == self.mover(depth) else -size

    def flip(self, depth: int) -> int:
        """The factor that turns a score at the next depth into one at this depth: -1 if the turn passes."""
        return 1 if self.mover(depth) == self.mover(depth + 1) else -1

    def value_of(self, score: int) -> str:
        """Who wins, if this position has this score."""
        if score == 0:
            return "Draw"
        return self.turn if score > 0 else OPPONENT[self.turn]

    def live_lines(self, mark: str) -> list[Line]:
        """The lines that this mark can still complete, each with only its empty cells and ends."""
        return self._live_lines[mark]

    def open_lines(self, mark: str, most: int = MAX_CELLS) -> list[tuple[int, ...]]:
        """The empty cells of each live line that has no more than `most` of them."""
        return [line.cells for line in self.live_lines(mark) if len(line.cells) <= most]

    @cached_property
    def _live_lines(self) -> dict[str, list[Line]]:
        return {mark: list(self._find_live_lines(mark)) for mark in "XO"}

    def _find_live_lines(self, mark: str) -> Iterator[Line]:
        if not self.ply:
            yield from self.play.lines(mark)
            return
        own = {cell for cell, held in enumerate(self.marks) if held == mark}
        others = {cell for cell, held in enumerate(self.marks) if held == OPPONENT[mark]}
        is_empty = set(self.empty).__contains__
        for cells, ends, ending in self.play.lines(mark):
            if others.isdisjoint(cells) and own.isdisjoint(ends):
                yield Line(tuple(filter(is_empty, cells)), tuple(filter(is_empty, ends)), ending)
