"""Move sequences: how many there are, and how likely under random play."""

from fractions import Fraction
from functools import partial

from symcount._contract.requests import GAMES, ODDS, Request
from symcount._contract.rows import Row
from symcount._game import Game, start_of
from symcount._planner.engine import Engine
from symcount._questions.arguments import checked_up_to, depth_for
from symcount._questions.query import Query, tally_of_sequences
from symcount._results import Tally


def count_games(
    game: Game, *, up_to: str | None = None, max_ply: int | None = None, engine: Engine | None = None
) -> Tally[int]:
    """Counts the different games that can be played: the move sequences that end in a win or a full board.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    up_to: None counts every sequence. "symmetry" counts sequences once if a symmetry of the start, such as a
        rotation, turns the whole of one into the other. "equivalent-moves" counts moves once, at each turn,
        if they give the same board but for a symmetry.
    max_ply: stop when the board holds this many marks, those of the start included. By default, play goes on
        to the end.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns a `Tally` by outcome, in which the games that `max_ply` cut short are `unfinished`. Its
    `by_ply[t].total` is the number of sequences that reach t marks, which chess programmers call perft.
    Raises TooLargeError if the job does not fit in the memory or time at hand.

    >>> count_games(Game.grid((3, 3)))
    Tally(x_wins=131184, o_wins=77904, draws=46080, unfinished=0, total=255168)
    >>> count_games(Game.grid((3, 3)), up_to="equivalent-moves").total
    26830
    """
    return games_query(game, up_to, max_ply).answer(engine)


def random_play_odds(
    game: Game, *, max_ply: int | None = None, engine: Engine | None = None
) -> Tally[Fraction]:
    """Finds the exact chance of each outcome when both sides pick evenly among their legal moves.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    max_ply: stop when the board holds this many marks, those of the start included. By default, play goes on
        to the end.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns a `Tally` of Fractions, in which `unfinished` is the chance that play goes on past `max_ply`.
    These are not the shares of `count_games`, because a short game is likelier than a long one. Raises
    TooLargeError if the job does not fit in the memory or time at hand.

    >>> random_play_odds(Game.grid((3, 3))).x_wins
    Fraction(737, 1260)
    """
    return odds_query(game, max_ply).answer(engine)


def games_query(game: Game, up_to: str | None, max_ply: int | None) -> Query[list[Row], Tally[int]]:
    start = start_of(game)
    up_to = checked_up_to(up_to, games=True)
    return Query(Request(GAMES, start, depth_for(start, max_ply), up_to), partial(tally_of_sequences, start))


def odds_query(game: Game, max_ply: int | None) -> Query[list[Row], Tally[Fraction]]:
    start = start_of(game)
    request = Request(ODDS, start, depth_for(start, max_ply))
    return Query(request, partial(tally_of_sequences, start, number=Fraction))
