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
    """The move sequences from the start to a win or a full board, by outcome and by ply.

    `up_to="symmetry"` counts orbits of whole sequences. `up_to="equivalent-moves"` counts once, at
    each turn, the moves whose results are images of each other. `by_ply[t].total` is perft at ply t.
    """
    return games_query(game, up_to, max_ply).answer(engine)


def random_play_odds(
    game: Game, *, max_ply: int | None = None, engine: Engine | None = None
) -> Tally[Fraction]:
    """The chance of each outcome when every legal move is equally likely."""
    return odds_query(game, max_ply).answer(engine)


def games_query(game: Game, up_to: str | None, max_ply: int | None) -> Query[list[Row], Tally[int]]:
    start = start_of(game)
    up_to = checked_up_to(up_to, games=True)
    return Query(Request(GAMES, start, depth_for(start, max_ply), up_to), partial(tally_of_sequences, start))


def odds_query(game: Game, max_ply: int | None) -> Query[list[Row], Tally[Fraction]]:
    start = start_of(game)
    request = Request(ODDS, start, depth_for(start, max_ply))
    return Query(request, partial(tally_of_sequences, start, number=Fraction))
