"""`Play`: whose turn it is, the legal moves, the next board, and how the game ends.

Every rule is followed here. Plain Python calls it, and kernels get tables that are made from it.

The `memo` method asks nothing else about the rules. It relies on four things, which a new rule must keep:
- A move puts one mark on one empty cell, and nothing is ever taken off.
- The legal moves and the ending depend on the board alone, and not on the order of its marks.
- The game's symmetries preserve the legal moves and the endings.
- A game that stops before the board is full has a winner, and an ending other than NO_LINE.

A board is one int, with two bits for each cell and cell 0 highest, so boards sort as their texts do:

    cell    0   1   2   3  ...          X = 10,  O = 01,  empty = 00,  blocked = 11
    board  10  01  00  11  ...
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from symcount._rules.rules import NO_LINE, WINNING_LINE, Line, Rules, without_cache
from symcount._rules.text import BLOCKED, EMPTY, OPPONENT

_CODES = {EMPTY: 0, "O": 1, "X": 2, BLOCKED: 3}
_DIGITS = str.maketrans({mark: str(code) for mark, code in _CODES.items()})
# A hexadecimal digit holds two cells.
_PAIRS = str.maketrans({f"{4 * i + j:x}": a + b for a, i in _CODES.items() for b, j in _CODES.items()})


def board_of(marks: str) -> int:
    return int(marks.translate(_DIGITS), 4)


def marks_of(board: int, cells: int) -> str:
    return f"{board:0{(cells + 1) // 2}x}".translate(_PAIRS)[-cells:]


def mark_bit(mark: str, cell: int, cells: int) -> int:
    return _CODES[mark] << 2 * (cells - 1 - cell)


class Option(NamedTuple):
    """A mark on a cell, with the bits that tell whether it is legal on a board."""

    cell: int
    mark: str
    bit: int  # what it adds to the board
    here: int  # the bits of the cell, which must be clear
    support: int  # the bits of the cell below, which must not be; 0 if it rests on none


@dataclass(frozen=True)
class Play:
    """The rules in action. A `ply` is the number of marks on the board."""

    rules: Rules
    swapped: bool = False  # O began, which only the default turns allow

    __getstate__ = without_cache

    def player(self, ply: int) -> str:
        """Who is next."""
        opening, repeated = self._turns
        player = opening[ply] if 0 <= ply < len(opening) else repeated[(ply - len(opening)) % len(repeated)]
        return OPPONENT[player] if self.swapped else player

    def marks(self, ply: int) -> str:
        """The marks that the player who is next may put."""
        if self.rules.pieces == "own":
            return self.player(ply)
        return "OX" if self.rules.pieces == "either" else "X"

    def options(self, marks: str) -> list[Option]:
        """Each of these marks on each cell, whether it is legal or not."""
        if marks not in self._options:
            cells = self.rules.cells
            below = self.rules.below
            masks = [mark_bit(BLOCKED, cell, cells) for cell in range(cells)]  # both bits of each cell
            supports = [masks[below[cell]] if cell in below else 0 for cell in range(cells)]
            self._options[marks] = [
                Option(cell, mark, mark_bit(mark, cell, cells), masks[cell], supports[cell])
                for cell in range(cells)
                for mark in marks
            ]
        return self._options[marks]

    @staticmethod
    def moves(board: int, options: Iterable[Option]) -> list[tuple[int, str, int]]:
        """The options that are legal on an unfinished board: the cell, the mark and the next board."""
        return [
            (cell, mark, board | bit)
            for cell, mark, bit, here, support in options
            if not board & here and (not support or board & support)
        ]

    def lines(self, mark: str) -> tuple[Line, ...]:
        """The lines that end the game when this mark completes them. The winning ones come first."""
        return self.rules.ending_lines if mark in self.rules.marks_that_count else ()

    def ending(self, board: int, cell: int, mark: str) -> int:
        """What kind of line the mark that was just put on this cell completed."""
        if mark in self.rules.marks_that_count:
            own = board >> 1 if mark == "X" else board  # the tests look at O's bits
            for looked_at, needed, line in self._tests_through[cell]:
                if own & looked_at == needed:
                    return line.ending
        return NO_LINE

    def completed(self, board: int, mark: str) -> list[Line]:
        """All of `lines(mark)` that stand on a board."""
        if not self.lines(mark):
            return []
        own = board >> 1 if mark == "X" else board
        return [line for looked_at, needed, line in self._tests if own & looked_at == needed]

    def outcome(self, ply: int, ending: int) -> str | None:
        """The winner, "Draw" or None, after the move that reached `ply` with this ending."""
        rules = self.rules
        if ending == WINNING_LINE:
            winner = rules.maker or self.player(ply - 1)
        elif ending != NO_LINE:
            winner = OPPONENT[self.player(ply - 1)]
        elif ply < rules.cells - len(rules.blocked):
            return None
        elif rules.maker:
            winner = OPPONENT[rules.maker]
        else:
            return "Draw"
        return OPPONENT[winner] if rules.misere else winner

    @cached_property
    def _options(self) -> dict[str, list[Option]]:
        return {}

    @cached_property
    def _turns(self) -> tuple[str, str]:
        """The turns that come once, and those that then repeat: "X" and "OOXX" for "X(OOXX)"."""
        opening, _, repeated = self.rules.turns.removesuffix(")").rpartition("(")
        return opening, repeated

    @cached_property
    def _tests(self) -> list[tuple[int, int, Line]]:
        """For each line, the bits to look at, and those among them that must be set. Both are O's bits.

        The two differ only under `exact`, where the ends of the line are looked at and must be clear.
        """
        bit_of = [mark_bit("O", cell, self.rules.cells) for cell in range(self.rules.cells)].__getitem__
        tests = []
        for line in self.rules.ending_lines:
            needed = sum(map(bit_of, line.cells))
            looked_at = sum(map(bit_of, line.ends), needed)
            tests.append((looked_at, needed, line))
        return tests

    @cached_property
    def _tests_through(self) -> list[list[tuple[int, int, Line]]]:
        """For each cell, the tests of the lines that pass through it."""
        through: list[list[tuple[int, int, Line]]] = [[] for _ in range(self.rules.cells)]
        for test in self._tests:
            for cell in test[2].cells:
                through[cell].append(test)
        return through
