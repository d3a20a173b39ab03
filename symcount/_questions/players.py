"""The odds when each side plays by a policy of its own."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from symcount._errors import InvalidArgumentError, brief
from symcount._game import Game, start_of
from symcount._planner.advice import advising_symmetries
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions.games import random_play_odds
from symcount._questions.query import tally_of_sequences
from symcount._results import Tally
from symcount._views.wording import argument, lacking

Player = str | Callable[[Game], Any]

_NAMES = re.compile(r"random|perfect|best|depth-[1-9][0-9]{0,99}")


def play_odds(
    game: Game, *, x: Player = "random", o: Player = "random", engine: Engine | None = None
) -> Tally[Fraction]:
    """Finds the exact chance of each outcome when X and O each play in a given way.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    x, o: the two players, each a name or a function, as below.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    "random" picks evenly among the legal moves. "perfect" picks evenly among those that keep the result of
    perfect play. "best" has the highest chance to win against the other player, and then the least to lose.

    "depth-N" sees N moves ahead, its own and the other side's together. It picks evenly among the moves that
    force its win within them; failing that, among those that let the other side force none; failing that,
    among all. So "depth-1" takes a win, and "depth-2" also blocks.

    A function takes a `Game`, and returns a move, several to pick evenly from, or a mapping from moves to
    weights. It is asked once about each position, so it must depend on nothing else.

    Returns a `Tally` of Fractions. Raises InvalidArgumentError if both players are "best", or if a function
    picks a move that is not legal. Raises TooLargeError if the job does not fit in the memory or time at
    hand.

    >>> play_odds(Game.grid((3, 3)), x="best", o="random").x_wins
    Fraction(191, 192)
    """
    start = start_of(game)
    planner = Planner(engine)
    players = {"X": x, "O": o}
    names = _names_of(players)
    if names == ["random", "random"]:
        with lacking("max_ply"):
            return random_play_odds(game, engine=engine)
    from symcount._questions.move_weights import odds_of_players
    from symcount._walks.policy_graph import ALLOWS

    ALLOWS.require(start, "play_odds")
    with advising_symmetries(start), planner.resources() as resources:
        rows = odds_of_players(game, players, planner.engine, resources)
    return tally_of_sequences(start, rows, Fraction)


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """How a way of choosing moves, a policy, fares against three opponents. `evaluate_policy` returns one.

    against_random: the `Tally` of chances against an opponent who picks evenly among the legal moves.
    against_perfect: the same against one who picks evenly among the moves that perfect play allows.
    against_best_response: the same against one who knows the policy, and gets the most wins less losses.
    exploitability: what perfect play would score for the policy's side, less what the policy scores on
        average against that last opponent. A win scores 1, a draw 0 and a loss -1, so it is from 0 to 2.
    """

    against_random: Tally[float]
    against_perfect: Tally[float]
    against_best_response: Tally[float]
    exploitability: float

    def _repr_html_(self) -> str:
        from symcount._views.balance import evaluation_html

        return evaluation_html(self)


def evaluate_policy(
    game: Game, policy: Callable[[Any], Any], *, side: str, engine: Engine | None = None
) -> Evaluation:
    """Measures a game-playing program against a random opponent, a perfect one, and one that exploits it.

    Every game is followed and none is sampled, so the result is exact but for the rounding of floats.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    policy: a function from a batch of boards to a weight for each move. The boards are an int8 array of shape
        (n, *game.shape), with 1 for X, -1 for O and 0 for an empty cell. The weights have shape (n, cells),
        or (n, cells, 2) for O and X if the players may put either mark. A legal move is played in proportion
        to its weight, and the weights of other moves are ignored.
    side: the side that the policy plays, "X" or "O".
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns an `Evaluation`. Raises InvalidArgumentError if the weights of a board's legal moves are negative,
    not finite or all 0. Raises TooLargeError if the job does not fit in the memory or time at hand.

    >>> def evenly(boards):
    ...     return [[1] * 9 for board in boards]
    >>> round(evaluate_policy(Game.grid((3, 3)), evenly, side="X").against_random.x_wins, 3)
    0.585
    """
    start = start_of(game)
    planner = Planner(engine)
    if not isinstance(side, str) or side.upper() not in ("X", "O"):
        raise InvalidArgumentError(f"side must be 'X' or 'O', not {brief(side)}")
    if not callable(policy):
        raise InvalidArgumentError(f"policy must be a function of an array of boards, not {brief(policy)}")
    from symcount._questions.move_weights import chances_from
    from symcount._walks.policy_evaluation import evaluated
    from symcount._walks.policy_graph import ALLOWS

    ALLOWS.require(start, "evaluate_policy")
    with planner.resources() as resources:
        chances = partial(chances_from, policy, start.rules)
        against, exploitability = evaluated(start, chances, side.upper(), resources)
    random, perfect, best = (tally_of_sequences(start, rows, float) for rows in against)
    return Evaluation(
        against_random=random,
        against_perfect=perfect,
        against_best_response=best,
        exploitability=exploitability,
    )


def _names_of(players: dict[str, Player]) -> list[str]:
    """Checks the players, and gives the names of those that are not functions."""
    for side, player in players.items():
        if not (_NAMES.fullmatch(player) if isinstance(player, str) else callable(player)):
            raise InvalidArgumentError(
                f"{argument(side.lower())} must be 'random', 'perfect', 'best', a depth such as 'depth-2' or "
                f"a function of a Game, not {brief(player)}"
            )
    names = [player for player in players.values() if isinstance(player, str)]
    if names == ["best", "best"]:
        raise InvalidArgumentError("'best' replies to the other player, so only one can be; try 'perfect'")
    return names
