"""The original puzzle."""

from contextlib import suppress

from symcount._errors import InvalidArgumentError, InvalidBoardError
from symcount._game import Game
from symcount._questions.games import count_games
from symcount._views.wording import lacking


def count_tic_tac_toe_games(board: list[list[str]] | None = None, turn: str = "X") -> dict[str, int]:
    """Counts the ways in which a game of 3x3 tic-tac-toe can be played to its end.

    board: three rows of three cells, each "X", "O" or "" for an empty one. By default, the empty board.
    turn: who is next, "X" or "O". If both have as many marks, "O" means that O began.

    Returns the number of move sequences that "X" wins, that "O" wins and that end in a "Draw", and their
    "Total". A finished board counts as one game, whoever began, and `turn` is then ignored. Raises
    InvalidBoardError if the board cannot be read, or if play cannot reach it.

    >>> count_tic_tac_toe_games()
    {'X': 131184, 'O': 77904, 'Draw': 46080, 'Total': 255168}
    >>> count_tic_tac_toe_games([["X", "O", "X"], ["X", "O", "O"], ["", "", ""]], "X")
    {'X': 2, 'O': 1, 'Draw': 2, 'Total': 5}
    """
    with lacking("marks", "order", "play", "drop"):  # errors must not advise what only a `Game` takes
        start = _position("........." if board is None else board, turn)
    games = count_games(start)
    return {"X": games.x_wins, "O": games.o_wins, "Draw": games.draws, "Total": games.total}


def _position(board: object, turn: str) -> Game:
    """The board with `turn` to move. If the game is over, either player may be the one who began."""
    empty = Game.grid((3, 3))
    try:
        return empty.at(board, turn=turn)
    except (InvalidBoardError, InvalidArgumentError):
        for player in "XO":
            with suppress(InvalidBoardError):
                if (game := empty.at(board, turn=player)).outcome:
                    return game
        raise
