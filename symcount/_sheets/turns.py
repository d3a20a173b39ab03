"""Finds a column that the layout does not read, and that yet may say who is next.

Say a column "stm" holds "w" and "b". Where X and O have equally many marks, either may be next, so to ignore
that column could give the wrong labels.

No list of names holds all that people call such a column, so its values decide. It has one value for each
player, and it is right on every board whose marks show who is next. A name counts only where the values leave
that open: a column of winners may look just the same.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from symcount._game import Game, start_of
from symcount._notation.glyphs import MISSING, Cell, mark_of
from symcount._rules.arrays import Array, endings
from symcount._rules.text import CODES
from symcount._sheets.alphabet import UNKNOWN, Alphabet
from symcount._sheets.fields import counts_up, token
from symcount._sheets.moves import Moves
from symcount._sheets.reader import Rows, Sheet

_OF_A_RESULT = re.compile(
    r"win|won|victor|los[est]|draw|result|outcome|value|score|label|class|target|reward|return|best|positive"
)
_OF_A_PLAYER = re.compile(r"turn|play|side|mover|to.?move|next|active|current|who|agent|colou?r|stm")
_NUMBERED_PLAYERS = ({1, 2}, {1, -1}, {0, 1}, {"true", "false"})
_MOST_VALUES = 8  # two players, and what stands on finished boards, in a few spellings

Reading = dict[Cell, int]  # from a column's values to the codes of the players


@dataclass
class _Suspect:
    """A column that may say who is next, with what the rows so far show of it."""

    is_named_for_a_player: bool
    # For each value, who is usually next in the first row that has it.
    first: dict[Cell, int] = field(default_factory=dict)
    # The values that stand beside a board whose marks show who is next, each with that player.
    proved: set[tuple[Cell, int]] = field(default_factory=set)

    def readings(self, alphabet: Alphabet) -> list[Reading]:
        """The ways to give each value a player of its own that no row refutes, the likeliest first."""
        values = list(self.first)
        if len(values) > 2 or any(_is_no_player(value) for value in values):
            return []
        said = alphabet.players(list(map(str, values))).tolist()
        if set(values) <= {1, 2, -1} and UNKNOWN in said:
            said = [1 if value == 1 else -1 for value in values]
        usual = next(iter(self.first.values()), 1)
        if UNKNOWN in said:  # the values are no marks, so either may be X
            ways = [[usual, -usual], [-usual, usual]]
        elif self.is_named_for_a_player:  # it may also name who has just moved
            ways = [said, [-code for code in said]]
        else:
            ways = [said]
        readings = [dict(zip(values, way, strict=False)) for way in ways]
        return [each for each in readings if all(each[value] == code for value, code in self.proved)]

    def is_plausible(self, alphabet: Alphabet) -> bool:
        """Any two values would fit two rows, so something must show that these are players."""
        values = set(self.first)
        return (
            self.is_named_for_a_player
            or UNKNOWN not in alphabet.players(list(map(str, values)))
            or values in _NUMBERED_PLAYERS
            or (len(values) == 2 and bool(self.proved))
        )


class UnreadTurns:
    """Follows the file's other columns, batch by batch, until a row shows that one is no turn column."""

    def __init__(self, sheet: Sheet, game: Game) -> None:
        names, places, form, _ = sheet.layout
        self._start = start_of(game)
        self._alphabet = form.alphabet
        self._has_moves = isinstance(form, Moves)
        # After moves, no board can refute a column of winners, so it takes a header to tell the two apart.
        moves_settle_it = self._has_moves and (game.ply > 0 or not sheet.header)
        either_may_be_next = game.turns == "XO" and not moves_settle_it
        self._suspects = {
            at: _Suspect(bool(_OF_A_PLAYER.search(name)))
            for at, name in enumerate(map(str.lower, names))
            if either_may_be_next and at not in places and not _OF_A_RESULT.search(name)
        }

    def disagreements(self, rows: Rows) -> Iterator[tuple[int, Array, Array]]:
        """For each column that may still be one of turns: its place, the rows in which it does not name the
        usual player, and the player that it names in those."""
        for at in [at for at in self._suspects if len(set(rows.columns[at])) > _MOST_VALUES]:
            del self._suspects[at]
        if not self._suspects:
            return
        judged, usual, proved = self._who_is_next(rows)
        for at, suspect in list(self._suspects.items()):
            where = _rows_of_each_value(rows.columns[at], judged)
            for value, found in where.items():
                suspect.first.setdefault(value, int(usual[found[0]]))
                suspect.proved |= {(value, code) for code in np.unique(proved[found]).tolist() if code}
            is_an_index = len(where) > 1 and counts_up(rows.columns[at]) and not suspect.is_named_for_a_player
            if is_an_index or not (readings := suspect.readings(self._alphabet)):
                del self._suspects[at]
            elif suspect.is_plausible(self._alphabet):
                said = usual.copy()
                for value, found in where.items():
                    said[found] = readings[0][value]
                differing = np.flatnonzero(said != usual)
                yield at, differing, said[differing]

    def _who_is_next(self, rows: Rows) -> tuple[Array, Array, Array]:
        """Three arrays, with an entry for each row.

        judged: whether the row can tell anything.
        usual: who is next, if the usual player began.
        proved: who must be next, because the other has one mark more. It is 0 if either may be.
        """
        boards = rows.boards
        rules = self._start.rules
        plies = np.count_nonzero(boards, axis=1)
        judged = np.ones(len(boards), bool)
        judged[list(rows.faults)] = False
        first_player = CODES[self._start.play.player(0)]
        usual = np.where(plies % 2, -first_player, first_player).astype(np.int8)
        if rules.pieces != "own":
            return judged, usual, np.zeros_like(usual)
        # Once the game is over, files write what they like, and the marks show who has won.
        lead = boards.sum(axis=1)
        judged &= (abs(lead) < 2) & (plies < rules.cells - len(rules.blocked))
        judged &= endings(boards, self._start.play) == 0
        proved = np.zeros_like(usual) if self._has_moves else -lead
        return judged, usual, proved


def _rows_of_each_value(column: Sequence[str], judged: Array) -> dict[Cell, Array]:
    """The judged rows that hold each value, with the values in order of appearance. Blanks are left out."""
    values = {text: _value(text) for text in set(column)}
    numbers = {value: number for number, value in enumerate(set(values.values()))}
    of_text = {text: numbers[value] for text, value in values.items()}
    codes = np.frombuffer(bytes(map(of_text.__getitem__, column)), np.uint8)
    where = {value: np.flatnonzero(judged & (codes == number)) for value, number in numbers.items()}
    present = [value for value in where if value not in MISSING and len(where[value])]
    return {value: where[value] for value in sorted(present, key=lambda value: where[value][0])}


def _value(text: str) -> Cell:
    """The field's token, with all spellings of X as one, and all of O."""
    value = token(text)
    return {"X": "x", "O": "o"}.get(mark_of(value) or "", value)


def _is_no_player(value: Cell) -> bool:
    if isinstance(value, int):
        return value not in (-1, 0, 1, 2)
    return bool(_OF_A_RESULT.search(value) or re.fullmatch(r"tie|[-+.\d]+", value))
