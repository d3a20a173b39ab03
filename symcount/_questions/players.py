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
    """The chance of each outcome when X and O play as given.

    "random" picks evenly among the legal moves, and "perfect" among those that keep the value. "best" has
    the highest chance to win against the other player, then the least to lose.

    "depth-N" sees N plies ahead, its own move included. It picks evenly among the moves that force its win
    within them; failing that, among those that let the other side force none; failing that, among all. So
    "depth-1" takes a win, and "depth-2" also blocks.

    A function takes a `Game`, and gives a move, several to pick evenly from, or a mapping from moves to
    weights.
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
    """The odds of one side's policy against three opponents.

    The best response has the most wins less losses against this very policy. `exploitability` is the game's
    value to the policy's side (1, 0 or -1), less the policy's expected score against the best response.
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
    """How `policy` fares as `side`, "X" or "O". It is exact but for rounding: every game is followed.

    `policy` takes an int8 array of boards, of shape (n, *game.shape), in which 1 is X and -1 is O. It gives
    weights of shape (n, cells), or (n, cells, 2) with either piece. Those of illegal moves are ignored.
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
