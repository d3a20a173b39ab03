"""Checks a proof that `symcount prove` wrote, with none of symcount's code.

If the proof holds, this prints the game as it was understood, and its value, and exits with 0.
Read that game: it is what was proved. Otherwise this prints the cause, and exits with 1.
"""

# For a referee
#
# A proof claims that a game, from some start, is a win for X, a win for O, or a draw. A win is shown by a
# strategy for the winner, and a draw by a strategy for each side that never loses. Nothing in the file is
# trusted: the lines are built here, every move is played here, and every symmetry is tested before its use.
#
#     1. The header       takes only a game that is written as symcount writes it
#     2. The rules        say what a legal move is, and who wins
#     3. The strategies   hold all the reasoning, with an argument for each kind of node
#     4. The report       puts the game into words
#     5. The file         is unpacked within the limits, and checked
#
# Cells are numbered from 0, row by row. A set of cells is an int with a bit for each cell, so `a | b` is the
# union, `a & b` the intersection, and `a & ~b` the difference.

import argparse
import json
import re
import reprlib
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import accumulate, pairwise, product
from math import lcm, prod
from operator import or_
from pathlib import Path
from typing import Any, NamedTuple

# The limits of a game are symcount's own. The others are well above what its proofs need.
MAX_CELLS = 1024
MAX_AXES = 32
MAX_LINES = 100_000  # winning ones, and as many losing ones
MAX_SYMMETRIES = 50_000
MAX_PAIRS_ON_TOP = 10  # each doubles the work, and symcount writes up to 8
MAX_SETS = 256  # in a family, and as many answers; symcount writes up to 120
MAX_FILE_BYTES = 1 << 30
MAX_LINE_BYTES = 32 << 20  # of the header, or of one node
FREE_TEXT_BYTES, MAX_EXPANSION = 128 << 20, 100  # a file may unpack to the first, plus so many times its size

OTHER = {"X": "O", "O": "X"}

Cells = int


class RejectedError(ValueError):
    """The file proves nothing."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise RejectedError(fault)


def set_of(cells: Iterable[int]) -> Cells:
    return sum(1 << cell for cell in set(cells))


def union_of(sets: Iterable[Cells]) -> Cells:
    return reduce(or_, sets, 0)


def members(cells: Cells) -> list[int]:
    found = []
    while cells:
        lowest = cells & -cells
        found.append(lowest.bit_length() - 1)
        cells ^= lowest
    return found


def is_subset(part: Cells, whole: Cells) -> bool:
    return part & whole == part


def image_of(cells: Cells, permutation: list[int]) -> Cells:
    return sum(1 << permutation[cell] for cell in members(cells))


# 1. The header
#
# A key that is missing, unknown or oddly spelled could make a reader see one game and this checker another.
# So there is one way to write each rule, and the rest is refused.

ALWAYS_WRITTEN = {"version", "misere", "board", "turn"}
GRID_KEYS = {"shape", "k", "wrap", "gravity", "diagonals"}
CUSTOM_KEYS = {"cells", "lines", "columns", "symmetries"}
# A variant is written only where it differs from these.
VARIANTS: dict[str, Any] = {
    "pieces": "own",
    "maker": None,
    "turns": "XO",
    "blocked": [],
    "losing": None,
    "exact": False,
    "pattern": None,
}
NEVER_TOGETHER = [("losing", "maker"), ("exact", "wrap"), ("exact", "pattern"), ("pattern", "k")]


def is_number(value: Any, least: int, most: float = float("inf")) -> bool:
    return type(value) is int and least <= value <= most


def is_list(value: Any, is_item: Callable[[Any], bool], most: int) -> bool:
    return type(value) is list and len(value) <= most and all(map(is_item, value))


def are_numbers_below(value: Any, bound: int) -> bool:
    """Whether it is a list of different numbers, such as cells."""
    return is_list(value, lambda item: is_number(item, 0, bound - 1), bound) and len(set(value)) == len(value)


def are_permutations(value: Any, cells: int) -> bool:
    return is_list(value, lambda item: are_numbers_below(item, cells) and len(item) == cells, MAX_SYMMETRIES)


def is_ascending(items: list[Any]) -> bool:
    return all(one < following for one, following in pairwise(items))


def matches(value: Any, form: str) -> bool:
    return type(value) is str and re.fullmatch(form, value) is not None


def require_keys(given: Any, needed: set[str], optional: set[str], whose: str) -> None:
    require(type(given) is dict, f"{whose} is no JSON object")
    for key in sorted(needed | given.keys()):
        require(key in given, f'{whose} lacks "{key}"')
        require(key in needed | optional, f"{whose} has a key that does not belong: {reprlib.repr(key)}")


def require_form(given: dict[str, Any], key: str, is_right: Callable[[Any], object], form: str) -> None:
    if key in given:
        require(is_right(given[key]), f'"{key}" must be {form}, not {reprlib.repr(given[key])}')


def checked_definition(game: Any) -> dict[str, Any]:
    """The header's game, with its number of cells, and with the variants that it leaves out filled in."""
    is_grid = type(game) is dict and "shape" in game
    if is_grid:
        require_keys(game, ALWAYS_WRITTEN | GRID_KEYS, {*VARIANTS, "all_symmetries"}, "the game")
        cells = check_grid_keys(game)
    else:
        optional = {*VARIANTS, "all_symmetries", "points"} - {"exact", "pattern"}
        require_keys(game, ALWAYS_WRITTEN | CUSTOM_KEYS, optional, "the game")
        cells = check_custom_keys(game)
    check_common_keys(game, cells)
    return {**VARIANTS, **game, "cells": cells}


def check_grid_keys(game: dict[str, Any]) -> int:
    """Returns the number of cells."""

    def is_shape(shape: Any) -> bool:
        are_sides = is_list(shape, lambda side: is_number(side, 1, MAX_CELLS), MAX_AXES)
        return are_sides and len(shape) > 0 and prod(shape) <= MAX_CELLS

    def is_pattern(rows: Any) -> bool:
        return matches(rows, r"[X.]++(?:/[X.]++)*+") and "X" in rows

    require_form(game, "shape", is_shape, f"1 to {MAX_AXES} sides, with at most {MAX_CELLS:,} cells in all")
    for key in "wrap", "gravity", "diagonals":
        require_form(game, key, lambda flag: type(flag) is bool, "true or false")
    require_form(game, "exact", lambda flag: flag is True, "true")
    require_form(game, "losing", lambda length: is_number(length, 1), "a whole number from 1")
    if "pattern" in game:
        require_form(game, "pattern", is_pattern, "rows of X and '.'")
        require_form(game, "k", lambda k: k is None, "null beside a pattern")
        require(len(game["shape"]) == 2 and game["diagonals"], "a pattern needs two axes, and diagonals")
    else:
        require_form(game, "k", lambda k: is_number(k, 1), "a whole number from 1")
    return prod(game["shape"])


def check_custom_keys(game: dict[str, Any]) -> int:
    """Returns the number of cells. The game's `symmetries` and `points` play no part in a proof."""
    require_form(game, "cells", lambda count: is_number(count, 1, MAX_CELLS), f"from 1 to {MAX_CELLS:,}")
    cells: int = game["cells"]

    def are_cells(listed: Any) -> bool:
        return are_numbers_below(listed, cells) and len(listed) > 0

    def are_lines(lines: Any) -> bool:
        are_sets = is_list(lines, lambda line: are_cells(line) and is_ascending(line), MAX_LINES)
        return are_sets and is_ascending(lines)

    def are_columns(columns: Any) -> bool:
        are_stacks = is_list(columns, are_cells, cells)
        return are_stacks and are_numbers_below([cell for column in columns for cell in column], cells)

    def is_point(point: Any) -> bool:
        return is_list(point, lambda number: type(number) in (int, float), 2) and len(point) == 2

    form = f"at most {MAX_LINES:,} lists of cells below {cells}, all in ascending order"
    require_form(game, "lines", are_lines, form)
    require_form(game, "losing", lambda lines: lines and are_lines(lines), form)
    require_form(game, "columns", are_columns, f"lists of cells below {cells}, with no cell twice")
    require_form(game, "symmetries", lambda listed: are_permutations(listed, cells), "permutations")
    require_form(
        game, "points", lambda points: is_list(points, is_point, cells) and len(points) == cells, "pairs"
    )
    return cells


def check_common_keys(game: dict[str, Any], cells: int) -> None:
    def is_turns(turns: Any) -> bool:
        return matches(turns, r"[XO]++|[XO]*+\([XO]++\)")

    def is_blocked(listed: Any) -> bool:
        return are_numbers_below(listed, cells) and is_ascending(listed)

    require_form(game, "misere", lambda flag: type(flag) is bool, "true or false")
    require_form(game, "all_symmetries", lambda flag: flag is True, "true")
    require_form(game, "pieces", lambda pieces: pieces in ("either", "same"), '"either" or "same"')
    for key in "turn", "maker":
        require_form(game, key, lambda player: player in ("X", "O"), '"X" or "O"')
    require_form(game, "turns", is_turns, 'like "XXO" or "X(OOXX)"')
    require_form(game, "blocked", is_blocked, f"cells below {cells}, in ascending order")
    require_form(game, "board", lambda board: matches(board, r"[XO.#/]+"), "rows of X, O, '.' and '#'")
    variants = game.keys() & VARIANTS.keys()
    for key in sorted(variants):
        require(game[key] != VARIANTS[key], f'"{key}" is written only where it differs from the usual rule')
    for one, other in NEVER_TOGETHER:
        require(not (game.get(one) and game.get(other)), f'"{one}" and "{other}" do not go together')
    version = 3 if "points" in game else 2 if variants else 1
    require_form(game, "version", lambda given: is_number(given, version, version), f"{version} in this game")


# 2. The rules


class Line(NamedTuple):
    """It is complete when one mark is on all its `cells` and on none of its `ends`."""

    cells: Cells
    ends: Cells = 0  # under `exact`, the cells that would make the run too long
    is_losing: bool = False


class Position(NamedTuple):
    xs: Cells
    os: Cells
    ply: int  # the turns so far
    outcome: str | None = None  # "X", "O" or "Draw", once the game is over


Point = tuple[int, ...]


class Grid:
    def __init__(self, shape: list[int], wrap: bool, gravity: bool) -> None:
        self.shape = shape
        self.cell_at = {point: cell for cell, point in enumerate(product(*map(range, shape)))}
        # Marks fall along the first axis, which then does not wrap.
        self.wraps = [wrap and not (gravity and axis == 0) for axis in range(len(shape))]

    def columns(self) -> list[list[int]]:
        """Each from the bottom up."""
        width = prod(self.shape[1:])
        return [list(range(top, len(self.cell_at), width))[::-1] for top in range(width)]

    def runs(self, length: int, diagonals: bool, exact: bool) -> Iterator[Line]:
        """The lines of so many cells in a row. One may come more than once."""
        if length == 1:
            yield from (Line(1 << cell) for cell in self.cell_at.values())
        elif length <= lcm(*self.shape):  # a longer run would leave the board or meet itself
            for direction in self.directions(diagonals):
                before, *run, after = (tuple(i * step for step in direction) for i in range(-1, length + 1))
                yield from self.placements(run, [before, after] if exact else [])

    def directions(self, diagonals: bool) -> Iterator[Point]:
        """One of each two opposite directions."""
        steps = [(-1, 0, 1) if side > 1 else (0,) for side in self.shape]
        for direction in product(*steps):
            moving = [step for step in direction if step]
            if moving and moving[0] == 1 and (diagonals or len(moving) == 1):
                yield direction

    def figures(self, pattern: str) -> Iterator[Line]:
        """The lines that a pattern makes, in each of its eight rotations and reflections."""
        if pattern.count("X") <= len(self.cell_at):
            rows = enumerate(pattern.split("/"))
            marks = [(row, found.start()) for row, text in rows for found in re.finditer("X", text)]
            for down, across in product((1, -1), repeat=2):
                yield from self.placements([(down * row, across * column) for row, column in marks], [])
                yield from self.placements([(down * column, across * row) for row, column in marks], [])

    def placements(self, figure: list[Any], ends: list[Point]) -> Iterator[Line]:
        """The figure under each shift that keeps it on the board, unless it wraps onto itself."""
        shifts = [
            range(side) if wraps else range(-min(along), side - max(along))
            for side, wraps, along in zip(self.shape, self.wraps, zip(*figure, strict=True), strict=True)
        ]
        for shift in product(*shifts):
            cells = self.shifted(figure, shift)
            if cells.bit_count() < len(figure):
                return  # it does so under every shift
            yield Line(cells, self.shifted(ends, shift))

    def shifted(self, points: list[Point], shift: Point) -> Cells:
        """The cells on which the points land, leaving out those that are off the board."""
        cells = 0
        for point in points:
            axes = zip(point, shift, self.shape, self.wraps, strict=True)
            landing = tuple((at + by) % side if wraps else at + by for at, by, side, wraps in axes)
            if landing in self.cell_at:
                cells |= 1 << self.cell_at[landing]
        return cells


def distinct(lines: Iterable[Line]) -> set[Line]:
    found = set()
    for line in lines:
        found.add(line)
        require(len(found) <= MAX_LINES, f"the game has over {MAX_LINES:,} lines, which is the limit")
    return found


def lines_and_columns(rules: dict[str, Any]) -> tuple[set[Line], list[list[int]]]:
    """As they are before any cell is blocked."""
    if "shape" in rules:
        grid = Grid(rules["shape"], rules["wrap"], rules["gravity"])
        if rules["pattern"]:
            winning = distinct(grid.figures(rules["pattern"]))
        else:
            winning = distinct(grid.runs(rules["k"], rules["diagonals"], rules["exact"]))
        losing = distinct(grid.runs(rules["losing"], rules["diagonals"], False) if rules["losing"] else [])
        columns = grid.columns() if rules["gravity"] else []
    else:
        winning = {Line(set_of(cells)) for cells in rules["lines"]}
        losing = {Line(set_of(cells)) for cells in rules["losing"] or []}
        columns = rules["columns"]
        named = [*(line.cells for line in winning | losing), *map(set_of, columns)]
        blocked = set_of(rules["blocked"])
        require(not any(cells & blocked for cells in named), "a line or a column has a blocked cell")
    return winning | {line._replace(is_losing=True) for line in losing}, columns


def board_text(marks: str, shape: list[int]) -> str:
    """Rows are parted by "/", layers by "//", and so on."""
    if len(shape) == 1:
        return marks
    size = prod(shape[1:])
    parts = (board_text(marks[first : first + size], shape[1:]) for first in range(0, len(marks), size))
    return ("/" * (len(shape) - 1)).join(parts)


class Game:
    """The players put marks on empty cells, until a line is complete or the board is full.

    A move is the number of its cell. Where a player may put either mark, an O adds the number of cells.
    """

    def __init__(self, definition: Any) -> None:
        self.rules = rules = checked_definition(definition)
        self.cells: int = rules["cells"]
        self.board = set_of(range(self.cells)) & ~set_of(rules["blocked"])

        lines, self.columns = lines_and_columns(rules)
        self.lines = {
            line._replace(ends=line.ends & self.board) for line in lines if is_subset(line.cells, self.board)
        }
        self.lines_through: list[list[Line]] = [[] for _ in range(self.cells)]
        for line in self.lines:
            for cell in members(line.cells):
                self.lines_through[cell].append(line)

        # A cell can be played once all the cells beneath it are filled.
        self.beneath = dict.fromkeys(members(self.board), 0)
        for column in self.columns:
            for lower, upper in pairwise(cell for cell in column if cell in self.beneath):
                self.beneath[upper] = self.beneath[lower] | 1 << lower

        # The marks that each player may put, and the marks whose lines end the game.
        self.marks_of, self.counted_marks = {
            "own": ({"X": "X", "O": "O"}, rules["maker"] or "XO"),
            "either": ({"X": "XO", "O": "XO"}, "XO"),
            "same": ({"X": "X", "O": "X"}, "X"),
        }[rules["pieces"]]
        self.move_count = self.cells * len(self.marks_of["X"])

        xs, os = self.read_board()
        ply = (xs | os).bit_count()
        # Under the usual turns either player may have begun, and the one who is next tells which.
        o_began = rules["turns"] == "XO" and rules["turn"] != "XO"[ply % 2]
        self.turns = "OX" if o_began else str(rules["turns"])
        self.opening, _, self.repeated = self.turns.removesuffix(")").rpartition("(")
        self.start = self.position(xs, os, ply, self.completed(xs, os, self.lines))
        self.check_start()

    def read_board(self) -> tuple[Cells, Cells]:
        text = self.rules["board"]
        marks = text.replace("/", "")
        shape = self.rules.get("shape", [self.cells])
        fits = len(marks) == self.cells and text == board_text(marks, shape)
        require(fits, "the board does not fit the game")
        xs, os, empty = (set_of(cell for cell, mark in enumerate(marks) if mark == each) for each in "XO.")
        require(xs | os | empty == self.board, "the board must have # on just the blocked cells")
        return xs, os

    def check_start(self) -> None:
        """The marks agree with the turns and with gravity, and no move was made after the game had ended."""
        xs, os, ply, _ = self.start
        require(self.player(ply) == self.rules["turn"], "the wrong player is next")
        if self.rules["pieces"] == "own":
            turns_of_x = sum(self.player(earlier) == "X" for earlier in range(ply))
            require(xs.bit_count() == turns_of_x, "the numbers of marks on the board do not fit the turns")
        require(self.rules["pieces"] != "same" or not os, "the board has an O, but every mark is an X")
        supports = union_of(self.beneath[cell] for cell in members(xs | os))
        require(is_subset(supports, xs | os), "a mark floats above an empty cell")
        if complete := self.completed(xs, os, self.lines):
            last_marks = self.marks_of[self.player(ply - 1)]
            candidates = (xs if "X" in last_marks else 0) | (os if "O" in last_marks else 0)
            for line in complete:
                candidates &= line.cells
            boards_before = (
                (xs & ~(1 << cell), os & ~(1 << cell)) for cell in members(candidates & ~supports)
            )
            has_last_move = any(not self.completed(*before, self.lines) for before in boards_before)
            require(has_last_move, "play went on after a line was complete")

    def player(self, ply: int) -> str:
        """Who is next after so many turns."""
        if 0 <= ply < len(self.opening):
            return self.opening[ply]
        return self.repeated[(ply - len(self.opening)) % len(self.repeated)]

    def winner_by_line(self, line: Line, mover: str) -> str:
        winner: str = self.rules["maker"] or (OTHER[mover] if line.is_losing else mover)
        return OTHER[winner] if self.rules["misere"] else winner

    def outcome_of_a_full_board(self) -> str:
        maker: str | None = self.rules["maker"]
        if maker is None:
            return "Draw"
        return maker if self.rules["misere"] else OTHER[maker]

    def completed(self, xs: Cells, os: Cells, lines: Iterable[Line]) -> list[Line]:
        found = []
        for mark in self.counted_marks:
            marked = xs if mark == "X" else os
            found += [line for line in lines if marked & (line.cells | line.ends) == line.cells]
        return found

    def position(self, xs: Cells, os: Cells, ply: int, complete: list[Line]) -> Position:
        """After a move that completed these lines. A winning line counts before a losing one."""
        if complete:
            line = min(complete, key=lambda line: line.is_losing)
            return Position(xs, os, ply, self.winner_by_line(line, self.player(ply - 1)))
        return Position(xs, os, ply, self.outcome_of_a_full_board() if xs | os == self.board else None)

    def empty(self, position: Position) -> Cells:
        return self.board & ~(position.xs | position.os)

    def moves(self, position: Position, among: Cells) -> set[int]:
        """The legal moves on any of these cells."""
        empty = self.empty(position)
        playable = [cell for cell in members(empty & among) if not self.beneath[cell] & empty]
        return {cell + offset for cell in playable for offset in range(0, self.move_count, self.cells)}

    def after(self, position: Position, move: int) -> Position:
        xs, os, ply, _ = position
        which, cell = divmod(move, self.cells)
        empty = self.empty(position)
        require(empty >> cell & 1 and not self.beneath[cell] & empty, "an illegal move")
        if self.marks_of[self.player(ply)][which] == "X":
            xs |= 1 << cell
        else:
            os |= 1 << cell
        return self.position(xs, os, ply + 1, self.completed(xs, os, self.lines_through[cell]))

    def lines_won_by(self, player: str) -> dict[str, list[Line]]:
        """For each mark, the lines whose completion with that mark can be this player's win."""
        return {
            mark: [
                line
                for line in self.lines
                if any(mark in self.marks_of[by] and self.winner_by_line(line, by) == player for by in "XO")
            ]
            for mark in self.counted_marks
        }

    def is_symmetry(self, permutation: list[int]) -> bool:
        """Whether it keeps the board, the lines and gravity. If so, a position and its image are alike."""
        lines = {
            Line(image_of(line.cells, permutation), image_of(line.ends, permutation), line.is_losing)
            for line in self.lines
        }
        beneath = {permutation[cell]: image_of(below, permutation) for cell, below in self.beneath.items()}
        return lines == self.lines and beneath == self.beneath


def gaps(position: Position, lines_by_mark: dict[str, list[Line]]) -> list[Cells]:
    """The *gap* of a line is its empty cells. These are the gaps of the lines that can still be completed."""
    found = []
    for mark, lines in lines_by_mark.items():
        own, other = (position.xs, position.os) if mark == "X" else (position.os, position.xs)
        found += [cells & ~own for cells, ends, _ in lines if not (cells & other or ends & own)]
    return found


# 3. The strategies
#
# A strategy belongs to one *player*, whose *goal* is a win or, if the claim is a draw, not to lose. Each
# check below either rejects the proof, or establishes that the player reaches the goal from some position.
# A node may rest only on earlier nodes, so the whole argument is an induction on their numbers.
#
# Each check also returns a relevance *zone*: sets of cells Z1 ⊆ Z2 ⊆ ..., as many as the longest line has
# cells. The zone makes the claim stronger:
#
#     The player still reaches the goal if the opponent is first given extra marks on empty cells,
#     provided that fewer than n of them lie in Zn, for each n.
#
# A zone in which every set is the whole board allows no extra mark, and so adds nothing to the claim. Only
# `end_of_game` and `threat` find smaller ones, and only `threat` makes use of them.

Zone = list[Cells]


def merged(one: Zone, other: Zone) -> Zone:
    """It allows only the extra marks that both allow."""
    return list(map(or_, one, other))


def with_room_for_a_mark(zone: Zone) -> Zone:
    """Z2, Z3, ... Whatever this allows, the given zone allows with one more mark anywhere outside Z1."""
    return zone[1:] + zone[-1:]


class Step(NamedTuple):
    """Some moves, which end the game or lead to a node: to its position as it is, or under a symmetry."""

    moves: list[int]
    node: int | None = None
    symmetry: int | None = None

    def rest(self) -> "Step":
        return Step(self.moves[1:], self.node, self.symmetry)


class Answer(NamedTuple):
    """A step that begins with a reply of the opponent's, and the other replies for which it `also` serves."""

    step: Step
    also: list[int]


class Symmetries:
    """Those that the header lists. Each is tested when a step first names it."""

    def __init__(self, game: Game, listed: list[list[int]]) -> None:
        self.game, self.listed = game, listed
        self.inverses: dict[int, list[int]] = {}

    def with_inverse(self, number: int) -> tuple[list[int], list[int]]:
        require(number < len(self.listed), "a step names a symmetry that is not listed")
        permutation = self.listed[number]
        if number not in self.inverses:
            require(self.game.is_symmetry(permutation), "a false symmetry")
            self.inverses[number] = sorted(range(self.game.cells), key=permutation.__getitem__)
        return permutation, self.inverses[number]


class Strategy:
    def __init__(self, game: Game, nodes: "Nodes", symmetries: Symmetries, player: str, value: str) -> None:
        self.game, self.nodes, self.symmetries, self.player = game, nodes, symmetries, player
        self.goals = {player, value}
        self.own_lines = game.lines_won_by(player)
        self.opposing_lines = game.lines_won_by(OTHER[player])
        self.whole_board = [game.board] * max((line.cells.bit_count() for line in game.lines), default=1)
        self.lines_through = [[line.cells for line in lines] for lines in game.lines_through]
        self.short_lines = [
            line.cells for line in game.lines if line.cells.bit_count() < len(self.whole_board)
        ]
        self.checked_nodes: dict[int, tuple[Cells, Cells, Zone]] = {}
        self.checked_families: dict[int, list[Cells]] = {}

        # What the arguments below assume of the rules.
        rules = game.rules
        is_plain = game.turns in ("XO", "OX") and not (rules["misere"] or rules["losing"] or rules["exact"])
        has_gravity = any(game.beneath.values())
        # The players alternate, and each wants lines of their own mark.
        self.is_usual = is_plain and rules["pieces"] == "own"
        # Any empty cell can be played too, so a mark never harms the player who has it.
        self.can_block = self.is_usual and not has_gravity
        # With shared pieces, zones hold for the maker, who wins by any line, whoever completes it.
        self.has_zones = self.can_block or (is_plain and not has_gravity and rules["maker"] == player)
        self.full_board_will_do = game.outcome_of_a_full_board() in self.goals

    def follow(self, position: Position, step: Step, parent: int) -> Zone:
        """The player reaches the goal by this step, which belongs to the node `parent`."""
        if position.outcome:
            require(not step.moves and step.node is None, "an illegal move, after the end")
            return self.end_of_game(position)
        if self.game.player(position.ply) == self.player:
            return self.own_move(position, step, parent)
        if step.moves:
            return self.forced_reply(position, step, parent)
        if step.node is None:
            raise RejectedError("a move is left out")
        require(step.node < parent, "a cycle: a node names one that does not come before it")
        if step.symmetry is None:
            return self.node(position, step.node)
        return self.image_of_node(position, step.node, step.symmetry)

    def end_of_game(self, position: Position) -> Zone:
        """Extra marks could spoil this end only by completing a line of the opponent's before it.

        A gap of n cells goes into Zn, so they cannot fill it. A line that the player blocked on the way is no
        danger, since `own_move` keeps extra marks off the block. A full board has no room for any.

        Zones are used only under rules by which the opponent wins by every line, or by none. To save time,
        this visits only the lines that have a mark of the opponent's, and those that are shorter than the
        longest. Any other gap is as long as the longest line, so it belongs in the zone's last set. That set
        takes every empty cell.
        """
        require(position.outcome in self.goals, f"a game ends short of the value, against {self.player}")
        if not self.has_zones or not self.game.empty(position):
            return self.whole_board
        by_size = [0] * len(self.whole_board)
        if any(self.opposing_lines.values()):
            own, opposing = (position.xs, position.os) if self.player == "X" else (position.os, position.xs)
            by_size[-1] = self.game.empty(position)
            for lines in self.short_lines, *(self.lines_through[cell] for cell in members(opposing)):
                for gap in [line & ~opposing for line in lines if not line & own]:
                    by_size[gap.bit_count() - 1] |= gap
        return list(accumulate(by_size, or_))

    def own_move(self, position: Position, step: Step, parent: int) -> Zone:
        """The cell joins Z1, so no extra mark is in the move's way."""
        require(step.moves, "a move is left out")
        move = step.moves[0]
        zone = self.follow(self.game.after(position, move), step.rest(), parent)
        played = 1 << move % self.game.cells
        return [cells | played for cells in zone] if self.has_zones else zone

    def forced_reply(self, position: Position, step: Step, parent: int) -> Zone:
        """A move of the opponent's within a step is short for a `threat` to win at once on that cell.

        With either piece, the threat is to put the other mark there, and a reply with that mark loses.
        """
        reply = step.moves[0]
        win = (reply + self.game.cells) % self.game.move_count
        answers = [Answer(step, [])]
        if win != reply:
            answers.append(Answer(Step([win]), []))
        return self.threat(position, Step([win]), answers, parent)

    def image_of_node(self, position: Position, number: int, symmetry: int) -> Zone:
        """A strategy for the position's image serves for the position, with each cell mapped back."""
        there, back = self.symmetries.with_inverse(symmetry)
        image = Position(image_of(position.xs, there), image_of(position.os, there), position.ply)
        zone = self.node(image, number)
        return zone if zone == self.whole_board else [image_of(cells, back) for cells in zone]

    def node(self, position: Position, number: int) -> Zone:
        """A node is an unfinished position with the opponent next. It is checked when it is first reached."""
        if number not in self.checked_nodes:
            self.checked_nodes[number] = position.xs, position.os, self.check_node(position, number)
        xs, os, zone = self.checked_nodes[number]
        require((xs, os) == (position.xs, position.os), "one node stands for two positions")
        return zone

    def check_node(self, position: Position, number: int) -> Zone:
        match self.nodes[number]:
            case ["threat", after_a_pass, *answers]:
                return self.threat(
                    position, self.read_step(after_a_pass), list(map(self.read_answer, answers)), number
                )
            case ["replies", *steps]:
                self.replies(position, list(map(self.read_step, steps)), number)
            case ["potential"]:
                self.potential(position)
            case ["pairs", pairs, family]:
                self.pairs(position, self.read_pairs(pairs), family, number)
            case ["on_top", pairs]:
                self.on_top(position, self.read_pairs(pairs))
            case _:
                raise RejectedError(f"node {number} is of an unknown kind, or has the wrong parts")
        return self.whole_board

    def replies(self, position: Position, steps: list[Step], number: int) -> None:
        """Whatever the opponent plays, a step goes on from there. This holds under any rules."""
        require(self.game.moves(position, self.game.board) <= replies_in(steps), "a reply is left out")
        for step in steps:
            self.follow(self.game.after(position, step.moves[0]), step.rest(), number)

    def threat(self, position: Position, after_a_pass: Step, answers: list[Answer], number: int) -> Zone:
        """The player would reach the goal if the opponent passed. Each reply is then of one of three kinds.

        - It begins an answer, which the player follows.
        - It is in an answer's `also`, and outside that answer's Z1. The player takes it for an extra mark,
          and pretends that the answer's own reply was played. With own pieces, a mark that the opponent only
          seems to have does no harm. If the opponent plays that cell later, it counts as a pass. There is a
          step for that, since a zone short of the whole board comes from threats alone.
        - It is outside Z1 of the step after a pass. The player takes it for an extra mark, and follows that.

        This node's zone is the union of those steps' zones, with room for the reply wherever it is extra.
        """
        require(self.has_zones, "these rules allow no zones")
        game = self.game
        zone_of_pass = self.follow(position._replace(ply=position.ply + 1), after_a_pass, number)
        zone = with_room_for_a_mark(zone_of_pass)
        unanswered = game.moves(position, zone_of_pass[0]) - replies_in([answer.step for answer in answers])
        for step, also in answers:
            needed = self.follow(game.after(position, step.moves[0]), step.rest(), number)
            if also:
                require(self.is_usual, "with shared pieces, no answer serves for two replies")
                require(not set_of(also) & needed[0], "a reply is inside the zone")
                unanswered.difference_update(also)
                needed = with_room_for_a_mark(needed)
            zone = merged(zone, needed)
        require(not unanswered, "a reply is left out")
        return zone

    def potential(self, position: Position) -> None:
        """The player keeps the opponent from every line (Erdős and Selfridge, 1973).

        The potential is the sum of 2^-n over the opponent's gaps, where n is a gap's size. A complete line
        would make it 1 or more. A move of the opponent's adds the worth of the gaps through its cell, so at
        most doubles it, and it is below 1 after the first. From then on the player takes the cell whose gaps
        are worth the most, which removes at least as much as the opponent's next move can add.

        If the opponent has no gap at all, any moves will do, under any rules.
        """
        opposing = gaps(position, self.opposing_lines)
        require(self.full_board_will_do and (self.can_block or not opposing), "blocking fails")
        scale = 1 << self.game.cells
        total = Fraction(sum(scale >> gap.bit_count() for gap in opposing), scale)
        require(total < Fraction(1, 2), "the potential is too high")

    def pairs(self, position: Position, pairs: list[Cells], family: Any, number: int) -> None:
        """The player gets a cell of each of the opponent's gaps, so the opponent completes no line."""
        require(self.full_board_will_do and self.can_block, "blocking fails")
        waiting: list[int] = []
        self.blocks(gaps(position, self.opposing_lines), pairs, self.family(family, number - 1, waiting))
        while waiting:
            self.sets(waiting.pop(), waiting)

    def blocks(self, targets: list[Cells], pairs: list[Cells], family: list[Cells]) -> None:
        """With the opponent next, the player can get a cell of each target, given that it can of the family.

        The player answers a paired cell with its partner, which blocks each target that holds a pair. Any
        other target holds a set of the family that has no paired cell, and the player answers moves in those
        sets as `sets` shows. No move is in both parts, so none needs two answers.
        """
        paired = union_of(pairs)
        blocked = pairs + [cells for cells in family if not cells & paired]
        for target in targets:
            require(any(is_subset(part, target) for part in blocked), "a line is left open")

    def sets(self, number: int, waiting: list[int]) -> None:
        """A *family* is some sets of cells, and no position. Take any of its sets whose cells are all empty.
        The claim is that the player, with the opponent next, can get a cell of each of them.

        Each of their cells is among the `cells` of an entry. When the opponent takes it, the player takes the
        entry's `answer`, and gives up all those `cells`. What is left of the sets that miss the answer is
        then blocked by pairs and a family. That may be this family again, since the induction is on the cells
        that are left in the sets. An answer that is taken already is in none of them, so any move will do.
        """
        family = self.checked_families[number]
        require(all(family), "a family has an empty set")
        unanswered = union_of(family)
        for entry in self.nodes[number][2:]:
            require(type(entry) is list and len(entry) == 4, "an answer in a family has the wrong parts")
            cells, answer = self.read_cells(entry[0]), self.read_cells([entry[1]])
            require(not answer & cells, "an illegal move")
            left = [each & ~cells for each in family if not each & answer]
            self.blocks(left, self.read_pairs(entry[2]), self.family(entry[3], number, waiting))
            unanswered &= ~cells
        require(not unanswered, "a reply is left out")

    def family(self, number: Any, latest: int, waiting: list[int]) -> list[Cells]:
        """The sets of this node, if one is named. A new node joins those `waiting` for their check."""
        if number is None:
            return []
        require(is_number(number, 0, latest), "a cycle: a node names a family that comes after it")
        if number not in self.checked_families:
            match self.nodes[number]:
                case ["sets", list(sets), *answers]:
                    is_small = max(len(sets), len(answers)) <= MAX_SETS
                    require(is_small, f"a family has over {MAX_SETS} sets or answers, which is the limit")
                    self.checked_families[number] = list(map(self.read_cells, sets))
                    waiting.append(number)
                case _:
                    raise RejectedError(f"node {number} is named as a family, and is none")
        return self.checked_families[number]

    def on_top(self, position: Position, pairs: list[Cells]) -> None:
        """The player answers a paired cell with its partner, and any other move on top of it (Allis, 1988).

        The paired cells are playable now. Of a column's other empty cells, the player gets the second, the
        fourth and so on. That settles who gets each cell, but for the choice within each pair, and every
        choice is tried. There are two kinds of *danger*: a gap of the opponent's that has none of the
        player's cells, and a cell that has no answer. All the cells beneath a danger are filled before the
        danger is. So it is harmless if the player's cells among them complete a line. Short of a danger,
        play goes on until the player has a line or the board is full.
        """
        game, paired = self.game, union_of(pairs)
        require(len(pairs) <= MAX_PAIRS_ON_TOP, f"a node has over {MAX_PAIRS_ON_TOP} pairs on top, the limit")
        require(self.is_usual, "these rules allow no answers on top")
        require(is_subset(paired, set_of(game.moves(position, paired))), "bad pairs: a cell cannot be played")
        unanswered, answers = game.empty(position) & ~paired, 0
        for column in game.columns:
            free = [1 << cell for cell in column if unanswered >> cell & 1]
            for move, answer in zip(free[::2], free[1::2], strict=False):
                unanswered &= ~(move | answer)
                answers |= answer
        own, opposing = gaps(position, self.own_lines), gaps(position, self.opposing_lines)
        for choice in product(*map(members, pairs)):
            taken = answers | set_of(choice)
            wins = [gap for gap in own if is_subset(gap, taken)]
            require(wins or self.full_board_will_do, "answering on top makes no line")
            dangers = [[cell] for cell in members(unanswered)]
            dangers += [members(gap) for gap in opposing if not gap & taken]
            for danger in dangers:
                filled_first = union_of(game.beneath[cell] for cell in danger)
                require(any(is_subset(win, filled_first) for win in wins), "a line is left open")

    # From JSON to the parts of a node.

    def read_step(self, step: Any) -> Step:
        require(type(step) is list and 1 <= len(step) <= 3, "a step has the wrong parts")
        moves, *onward = step
        require(are_numbers_below(moves, self.game.move_count), "an illegal move")
        require(all(is_number(number, 0) for number in onward), "a step has the wrong parts")
        return Step(moves, *onward)

    def read_answer(self, answer: Any) -> Answer:
        require(type(answer) is list and answer, "an answer has the wrong parts")
        require(are_numbers_below(answer[0], self.game.move_count), "an illegal move")
        return Answer(self.read_step(answer[1:]), also=answer[0])

    def read_cells(self, cells: Any) -> Cells:
        require(are_numbers_below(cells, self.game.cells), "a node names a cell twice, or one off the board")
        return set_of(cells)

    def read_pairs(self, pairs: Any) -> list[Cells]:
        """No cell is in two of them."""
        require(is_list(pairs, lambda pair: type(pair) is list and len(pair) == 2, MAX_CELLS), "bad pairs")
        require(are_numbers_below([cell for pair in pairs for cell in pair], self.game.cells), "bad pairs")
        return list(map(set_of, pairs))


def replies_in(steps: list[Step]) -> set[int]:
    replies = {step.moves[0] for step in steps if step.moves}
    require(len(replies) == len(steps), "each step of a node must begin with a reply of its own")
    return replies


# 4. The report


def in_words(game: Game) -> list[str]:
    rules = game.rules
    losing = sum(line.is_losing for line in game.lines)
    report = [
        f"game: {grid_in_words(rules) if 'shape' in rules else f'cells numbered 0 to {game.cells - 1}'}"
    ]
    if rules["blocked"]:
        report.append(f"blocked cells: {listing([rules['blocked']])}")
    report.append(f"lines: {len(game.lines) - losing:,}")
    if rules.get("lines"):
        report.append(f"the lines are: {listing(rules['lines'])}")
    if rules["losing"]:
        which = f"each {rules['losing']} in a row" if "shape" in rules else listing(rules["losing"])
        report.append(f"losing lines: {losing:,} ({which})")
    if rules.get("columns"):
        report.append(f"columns, which fill from their first cell: {listing(rules['columns'])}")
    marks = {"own": "the mover's own mark", "either": "an X or an O", "same": "an X"}[rules["pieces"]]
    turns = f"{', '.join(game.opening)}, and then " if game.opening else ""
    board = rules["board"] if game.start.ply else "the empty board"
    state = "where the game is over" if game.start.outcome else f"with {rules['turn']} to move"
    return [
        *report,
        f"turns: {turns}{', '.join(game.repeated)}, over and over; each move puts {marks}",
        f"ending: {ending_in_words(game)}",
        f"start: {board}, {state}",
    ]


def listing(lists: list[list[int]]) -> str:
    return "; ".join(" ".join(map(str, cells)) for cells in lists)


def grid_in_words(rules: dict[str, Any]) -> str:
    if rules["pattern"]:
        figure = f"the pattern {rules['pattern']}, in any rotation or reflection,"
    else:
        figure = f"{'exactly ' if rules['exact'] else ''}{rules['k']} in a row"
    features = [
        "with diagonals" if rules["diagonals"] else "without diagonals",
        "with gravity" if rules["gravity"] else "without gravity",
    ]
    if rules["wrap"]:
        features.append("wrapping around its sides" if rules["gravity"] else "wrapping around all its edges")
    return f"{figure} on a grid of {'x'.join(map(str, rules['shape']))} cells, {', '.join(features)}"


def ending_in_words(game: Game) -> str:
    rules = game.rules
    wins, loses = ("loses", "wins") if rules["misere"] else ("wins", "loses")
    if maker := rules["maker"]:
        marks = " or of ".join(f"{mark}'s" for mark in game.counted_marks)
        return f"{maker} {wins} once there is a line of {marks}, and {loses} on a full board without one"
    losing = f", whoever completes only a losing line {loses}" if rules["losing"] else ""
    return f"whoever completes a line {wins}{losing}, and a full board without one is a draw"


# 5. The file
#
# It is compressed by xz. Each line is JSON: first the header, and then the nodes.


def unpack(data: bytes) -> bytes:
    import lzma  # here, since some builds of Python lack it and `main` says so

    require(len(data) <= MAX_FILE_BYTES, f"the file is over {MAX_FILE_BYTES:,} bytes, which is the limit")
    limit = FREE_TEXT_BYTES + MAX_EXPANSION * len(data)
    unpacker = lzma.LZMADecompressor(lzma.FORMAT_XZ)
    try:
        text = unpacker.decompress(data, limit + 1)
    except lzma.LZMAError as fault:
        raise RejectedError(f"the file is damaged, or is no proof ({fault})") from None
    require(len(text) <= limit, f"the file unpacks to over {limit:,} bytes, which is the limit for its size")
    require(unpacker.eof, "the file is cut short")
    require(not unpacker.unused_data, "the file goes on after the proof's end")
    return text


def parse(text: bytes, begin: int, end: int) -> Any:
    require(end - begin <= MAX_LINE_BYTES, f"a line of the file is over {MAX_LINE_BYTES:,} bytes, the limit")
    try:
        return DECODER.decode(text[begin:end].decode("ascii"))
    except (ValueError, RecursionError) as fault:
        raise RejectedError(f"a line of the file is not the JSON of a proof ({fault})") from None


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(pairs)) == len(pairs), "a key comes twice")
    return dict(pairs)


DECODER = json.JSONDecoder(object_pairs_hook=without_repeats, parse_constant=str)


class Nodes:
    """The lines after the header. They stay as text, which takes the least memory."""

    def __init__(self, text: bytes, count: int) -> None:
        has_room = count * len(b'["replies"]\n') < len(text)  # no node is shorter
        is_whole = has_room and text.count(b"\n") == 1 + count and text.endswith(b"\n")
        require(is_whole, "the file is cut short, or its header has the wrong number of nodes")
        self.text = text
        self.ends = array("q", (newline.end() for newline in re.finditer(b"\n", text)))

    def __getitem__(self, number: int) -> Any:
        return parse(self.text, self.ends[number], self.ends[number + 1])


def check(data: bytes) -> str:
    """The report on a proof that holds. For any other file, it raises `RejectedError`."""
    text = unpack(data)
    header = parse(text, 0, text.find(b"\n") + 1 or len(text))
    is_proof = type(header) is dict and header.get("format") == "symcount proof"
    require(is_proof and is_number(header.get("version"), 1, 1), "the file is no proof of version 1")
    keys = {"format", "version", "game", "value", "nodes", "strategies", "symmetries"}
    require_keys(header, keys, set(), "the header")
    require_form(header, "value", lambda value: value in ("X", "O", "Draw"), '"X", "O" or "Draw"')
    require_form(header, "nodes", lambda count: is_number(count, 0), "a whole number")
    game, value = Game(header["game"]), header["value"]
    players = "XO" if value == "Draw" else value
    require_keys(header["strategies"], set(players), set(), f'"strategies", for the value {value},')
    form = f"at most {MAX_SYMMETRIES:,} permutations of the cells"
    require_form(header, "symmetries", lambda listed: are_permutations(listed, game.cells), form)

    nodes, symmetries = Nodes(text, header["nodes"]), Symmetries(game, header["symmetries"])
    for player in players:
        strategy = Strategy(game, nodes, symmetries, player, value)
        strategy.follow(game.start, strategy.read_step(header["strategies"][player]), header["nodes"])
    return "\n".join([*in_words(game), "The proof holds.", f"value: {value}"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"The checker is one file, written to be read:\n{Path(__file__).resolve()}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", metavar="FILE", type=Path, help="the proof")
    path = parser.parse_args().file
    sys.setrecursionlimit(12 * MAX_CELLS)  # the checks nest up to seven calls deep for each move
    try:
        with path.open("rb") as file:
            report = check(file.read(MAX_FILE_BYTES + 1))
    except RejectedError as fault:
        sys.exit(f"rejected: {fault}")
    except OSError as fault:
        sys.exit(f"cannot read {path}: {fault.strerror}")
    except MemoryError:
        sys.exit("not checked: there is too little memory for this proof")
    except ModuleNotFoundError:
        sys.exit("not checked: this Python was built without the lzma module, which unpacks a proof")
    print(report)


if __name__ == "__main__":
    main()
