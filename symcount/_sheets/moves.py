"""`Moves`: the form in which a row holds the moves that lead to its position."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from symcount._errors import InvalidArgumentError, InvalidBoardError, brief
from symcount._game import start_of
from symcount._notation.glyphs import MISSING
from symcount._notation.transcripts import may_be_one_cell
from symcount._rules.arrays import Array, boards_of, endings
from symcount._rules.start import Start
from symcount._rules.text import CODES
from symcount._sheets.alphabet import Alphabet
from symcount._sheets.fields import Column, Faults, token
from symcount._sheets.notation import Notation
from symcount._views.wording import argument

# With a column for each move, these fill the row of a short game.
_PADDING = (*MISSING, "?", "-", ".", -1)


class Moves:
    """The moves begin at the game's start. Under gravity they are columns, and otherwise cells."""

    name = "move"

    def __init__(self, notation: Notation, sample: Sequence[Column]) -> None:
        self._notation = notation
        self.alphabet = Alphabet(".XO", ())  # for a column of turns
        texts = _in_one_column(sample)
        _check_numbering(texts, notation)
        shape = start_of(notation.game).rules.shape
        is_a_column_of_cells = len(sample) == 1 and not notation.game.columns
        if is_a_column_of_cells and texts and all(may_be_one_cell(text, shape) for text in texts):
            raise InvalidBoardError(f"{brief(texts[0])} may be one cell or several; write (1,2) or else 1 2")

    def __str__(self) -> str:
        if self._notation.game.columns:
            return f"moves, as columns from {self._notation.first_column}"
        return "moves, as cells from 0"

    def read(self, columns: Sequence[Column]) -> tuple[Array, Faults]:
        """All rows are replayed at once. Those in doubt are played again by `Game`, which names any fault."""
        texts = _in_one_column(columns)
        moves, lengths = self._end_to_end(texts)
        boards, is_legal = _replayed(start_of(self._notation.game), moves, lengths)
        faults = {}
        for row in np.flatnonzero(~is_legal | (lengths == 0)).tolist():
            try:
                boards[row] = np.asarray(self._notation.after(texts[row])).ravel()
            except (InvalidBoardError, InvalidArgumentError) as fault:
                faults[row] = str(fault)
        return boards, faults

    def _end_to_end(self, texts: Column) -> tuple[Array, Array]:
        """The moves of all rows in one array, and how many each row has. An unreadable row has none."""
        columns = self._notation.game.columns
        first = self._notation.first_column
        run = "".join(texts)
        if columns and first + len(columns) <= 10 and run.isascii() and run.isdigit():  # a digit is a move
            moves = np.frombuffer(run.encode(), np.int8) - ord(str(first))
            return moves, np.fromiter(map(len, texts), int, len(texts))
        rows = [self._notation.moves(text) or [] for text in texts]
        return np.fromiter(chain.from_iterable(rows), int), np.fromiter(map(len, rows), int, len(rows))


def _check_numbering(texts: Column, notation: Notation) -> None:
    """Refuses a file that has a move just past one end of the range, and no move at the other end.

    Such a file numbers its moves in another way, so even the rows that seem legal would be misread.
    """
    game = notation.game
    moves = {move for text in texts for move in notation.moves(text) or ()}
    if game.columns and notation.first is None and -1 in moves and len(game.columns) - 1 not in moves:
        raise InvalidBoardError(
            f"the moves have a column 0; say which is the first, as in {argument('first', 0)}"
        )
    if not game.columns and game.cells in moves and 0 not in moves:
        raise InvalidBoardError(f"the moves have a cell {game.cells} and no 0, but cells count from 0")


def _in_one_column(columns: Sequence[Column]) -> Column:
    """Joins a column for each move into texts such as "[4, 0]".

    Padding is dropped from the end of a row. Anywhere else it stays, and is refused as a move.
    """

    def listed(row: Iterable[str]) -> str:
        moves = list(map(token, row))
        while moves and moves[-1] in _PADDING:
            moves.pop()
        return f"[{', '.join('?' if move == '' else str(move) for move in moves)}]"

    return columns[0] if len(columns) == 1 else list(map(listed, zip(*columns, strict=True)))


def _replayed(start: Start, moves: Array, lengths: Array) -> tuple[Array, Array]:
    """The board after each row's moves, and whether those moves were surely legal.

    A move names a *stack*: a column under gravity, and otherwise a stack of one cell. Each board has a spare
    cell at its end, which takes any move that is out of range or goes to a full stack. A row is legal if its
    spare cell stays empty, and if no line stood before its last move.
    """
    rules = start.rules
    rows = np.arange(len(lengths))
    if rules.pieces == "either" or rules.exact:  # the moves lack their marks, or a line may come and go
        return np.zeros((len(rows), rules.cells), np.int8), np.zeros(len(rows), bool)

    spare = rules.cells
    stacks = rules.columns or [(cell,) for cell in range(rules.cells)]
    # One more stack, with no free cell, is for the moves that are out of range.
    free = [[cell for cell in stack if cell in start.empty] for stack in (*stacks, ())]
    moves = np.where((moves >= 0) & (moves < len(stacks)), moves, len(stacks))
    depth = max(map(len, free)) + 1
    cells = np.array([stack + [spare] * (depth - len(stack)) for stack in free])  # [stack, height]

    boards = np.tile(boards_of(f"{start.marks}.", rules.cells + 1), (len(rows), 1))
    heights = np.zeros((len(rows), len(free)), np.int16)
    first_moves = np.cumsum(lengths) - lengths
    last_cells = np.full(len(rows), spare)
    for played in range(min(lengths.max(initial=0), len(start.empty) + 1)):
        going = np.flatnonzero(lengths > played)
        stack = moves[first_moves[going] + played]
        cell = cells[stack, np.minimum(heights[going, stack], depth - 1)]
        boards[going, cell] = CODES[start.puts(played)]
        last_cells[going] = cell
        heights[going, stack] += 1

    before_the_last_move = boards.copy()
    before_the_last_move[rows, last_cells] = 0
    is_legal = (boards[:, spare] == 0) & (endings(before_the_last_move[:, :spare], start.play) == 0)
    return boards[:, :spare].copy(), is_legal
