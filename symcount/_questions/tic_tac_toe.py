"""The original puzzle."""

from contextlib import suppress

from symcount._errors import InvalidArgumentError, InvalidBoardError
from symcount._game import Game
from symcount._questions.games import count_games
from symcount._views.wording import lacking


def count_tic_tac_toe_games(board: list[list[str]] | None = None, turn: str = "X") -> dict[str, int]:
    """The move sequences that finish a 3x3 game from `board`, with `turn` to move.

    A finished board is one game, whoever began, and `turn` is then ignored.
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
