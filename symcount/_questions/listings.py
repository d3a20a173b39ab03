"""What is counted, one by one and in pictures."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from symcount._errors import InvalidArgumentError, InvalidBoardError, TooLargeError, UnsupportedError, brief
from symcount._game import Game, start_of
from symcount._notation import read_marks
from symcount._questions.arguments import checked_up_to, save_to, start_of_fills
from symcount._results import Position, Tabular
from symcount._rules.play import Play, board_of, marks_of
from symcount._rules.text import board_text
from symcount._tables import PositionArrays
from symcount._walks.enumeration import fills_with, games_of, group_for

# By whether X has a line, and whether O has.
_KINDS = {(True, False): "x_only", (False, True): "o_only", (True, True): "both", (False, False): "neither"}


@dataclass(frozen=True, kw_only=True, slots=True)
class Fill(Tabular):
    """One way to fill a board with X's and O's, as `iter_fills` lists it.

    board: its text, such as "XOX/XOO/OXX".
    x_marks: its number of X's.
    kind: who has a line, "x_only", "o_only", "both" or "neither".
    multiplicity: how many boards it stands for. That is 1, unless symmetric boards are listed only once.
    """

    board: str
    x_marks: int
    kind: str
    multiplicity: int


@dataclass(frozen=True, kw_only=True, slots=True)
class PlayedGame(Tabular):
    """One whole game, as `iter_games` lists it.

    moves: the moves from the start position on, as `Game.play` takes them.
    board: the text of the last board, such as "XOX/OXO/X..".
    outcome: "X" or "O" for the winner, or "Draw".
    multiplicity: how many games it stands for. That is 1, unless symmetric games are listed only once.
    """

    moves: tuple[Any, ...]
    board: str
    outcome: str
    multiplicity: int


@dataclass(frozen=True, kw_only=True)
class Gallery:
    """A picture of several boards, which `gallery` draws and a notebook shows.

    svg: the picture as the text of a whole SVG document.
    """

    svg: str = field(repr=False)

    def save(self, path: str | os.PathLike[str] | BinaryIO) -> None:
        """Writes the picture as an SVG file.

        path: the file's name, or a file that is open for writing bytes. A named file is written whole or not
            at all.

        Raises CheckpointError if the named file cannot be written. A name with another extension than .svg
        raises InvalidArgumentError.
        """
        if isinstance(path, str | os.PathLike) and (suffix := Path(path).suffix).lower() not in ("", ".svg"):
            raise InvalidArgumentError(f"a gallery is saved as SVG, so name the file .svg, and not {suffix}")

        def write(file: BinaryIO) -> None:
            file.write(self.svg.encode())

        save_to(path, write, "picture")

    def _repr_svg_(self) -> str:
        return self.svg


class _PlainBoard(NamedTuple):
    """A board or a `Game` that was given to `gallery`."""

    board: str
    outcome: str | None
    multiplicity: int = 1


_Picture = Position | Fill | PlayedGame | _PlainBoard


def iter_fills(game: Game, *, up_to: str | None = None, board: Any = None) -> Iterator[Fill]:
    """Lists the ways to fill every empty cell with X or O, by their number of X's and then by their text.

    game: gives the cells, the winning lines and any marks that are already there.
    up_to: None lists every full board. "symmetry" lists only the first of the boards that a symmetry of the
        start, such as a rotation or a reflection, turns into each other.
    board: a board to fill in place of the game's own, such as "XX./.../...". It may hold any marks, even if
        play cannot reach it.

    Returns an iterator of `Fill`s. It begins at once on any board, and takes almost no memory.

    >>> [fill.board for fill in iter_fills(Game.grid((2, 2)), up_to="symmetry")]
    ['OO/OO', 'OO/OX', 'OO/XX', 'OX/XO', 'OX/XX', 'XX/XX']
    """
    start = start_of_fills(game, board)
    group = group_for(start, bool(checked_up_to(up_to)))
    shape = start.rules.shape
    return (
        Fill(
            board=board_text(marks, shape),
            x_marks=marks.count("X"),
            kind=_KINDS[x_has_line, o_has_line],
            multiplicity=multiplicity,
        )
        for added_os in range(len(start.empty), -1, -1)
        for marks, x_has_line, o_has_line, multiplicity in fills_with(added_os, start, group)
    )


def iter_games(game: Game, *, up_to: str | None = None) -> Iterator[PlayedGame]:
    """Lists every game that can be played to its end, in the order of their moves.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    up_to: None lists every game. "symmetry" lists only the first of the games that a symmetry of the start,
        such as a rotation or a reflection, turns into each other.

    Returns an iterator of `PlayedGame`s. It begins at once on any board, and takes almost no memory.

    >>> next(iter_games(Game.grid((3, 3))))
    PlayedGame(moves=(0, 1, 2, 3, 4, 5, 6), board='XOX/OXO/X..', outcome='X', multiplicity=1)
    """
    if isinstance(up_to, str) and up_to == "equivalent-moves":
        raise InvalidArgumentError("games are listed in full or up to symmetry, not by equivalent moves")
    start = start_of(game)
    group = group_for(start, bool(checked_up_to(up_to)))
    rules = start.rules
    outcome = cache(start.outcome)
    # Many games end on one board.
    text_of = lru_cache(4096)(lambda board: board_text(marks_of(board, rules.cells), rules.shape))
    return (
        PlayedGame(
            moves=moves,
            board=text_of(board),
            outcome=str(outcome(len(moves), ending)),
            multiplicity=multiplicity,
        )
        for moves, board, ending, multiplicity in games_of(start, group)
    )


def gallery(game: Game, items: Iterable[Any], *, notes: Iterable[str] = ()) -> Gallery:
    """Draws several boards in one picture, with their completed lines.

    game: gives the shape of the boards and their lines.
    items: what to draw. Each is a `Game`, a board such as "XO./.X./..." that need not be legal, or an item of
        `iter_positions`, `iter_fills` or `iter_games`. Those show how many boards they stand for, and a
        played game shows its moves.
    notes: lines of text to go under the title.

    Returns a `Gallery`, which a notebook shows and `save` writes as SVG. Raises TooLargeError if there are
    too many items for one picture, and InvalidBoardError if a board cannot be read.

    >>> game = Game.grid((3, 3))
    >>> "<svg" in gallery(game, ["XXX/OO./...", game.play(4)]).svg
    True
    """
    from symcount._views.gallery import gallery_svg, most_boards

    rules = start_of(game).rules
    if isinstance(items, str | Game):
        items = [items]
    elif isinstance(items, PositionArrays):
        items = items.boards
    elif not isinstance(items, Iterable):
        raise InvalidArgumentError(f"a gallery takes a list of boards or of games, not {brief(items)}")
    most = most_boards(rules.cells)
    shown = list(islice(items, most + 1))
    if len(shown) > most:
        raise TooLargeError(
            f"a gallery of this game holds {most:,} boards at most",
            "Draw one of each class, or begin from a later board",
        )
    shown = [_to_draw(item, number, game) for number, item in enumerate(shown)]

    @cache
    def fills_play() -> Play:
        return start_of_fills(game, None).play

    def lines_on(item: _Picture) -> list[tuple[int, ...]]:
        play = fills_play() if isinstance(item, Fill) else start_of(game).play
        board = board_of(item.board.replace("/", ""))
        return [line.cells for mark in "XO" for line in play.completed(board, mark)]

    notes = [notes] if isinstance(notes, str) else list(map(str, notes))
    if not notes and any(item.multiplicity > 1 for item in shown):
        notes.append(f"The empty board has a symmetry group of order {rules.group_order:,}.")
    return Gallery(svg=gallery_svg(shown, game.points or game.shape, lines_on, notes))


def _to_draw(item: Any, number: int, game: Game) -> _Picture:
    from symcount._views.board_layout import shape_of

    if isinstance(item, Game):
        item = _PlainBoard(item.board, item.outcome)
    if isinstance(item, _Picture):
        if shape_of(item.board) != shape_of(game.board):
            raise InvalidArgumentError(f"the board {brief(item.board)} is not of this game's shape")
        return item
    rules = start_of(game).rules
    try:
        board = board_text(read_marks(item, rules), rules.shape)
    except InvalidBoardError as fault:
        raise InvalidBoardError(f"item {number} of the gallery: {fault}") from None
    with suppress(InvalidBoardError, UnsupportedError):  # a board that is not legal has no outcome
        return _PlainBoard(board, game.at(board).outcome)
    return _PlainBoard(board, None)
