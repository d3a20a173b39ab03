"""Turns each kind of player into a `Policy`, which gives a weight to each move on a batch of boards.

A player is a name such as "perfect", a user's function of one `Game`, or a user's function of an array.
"""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import lcm
from typing import Any

import numpy as np

from symcount._contract.rows import Row
from symcount._errors import InvalidArgumentError, InvalidBoardError, brief
from symcount._game import Game, start_of
from symcount._notation import read_move
from symcount._planner.engine import Engine
from symcount._questions.engine_table import looked_up
from symcount._questions.perfect import solved_table
from symcount._questions.tables import SolvedTable, oriented_of
from symcount._rules.arrays import Array, marks_of
from symcount._rules.rules import Rules
from symcount._rules.start import Move, Start
from symcount._rules.text import board_text
from symcount._runtime.resources import Resources
from symcount._tables.shard_store import ShardStore
from symcount._walks.policy_graph import Policy
from symcount._walks.policy_odds import BEST_RESPONSE, MEMORY, odds_between


def odds_of_players(
    game: Game, players: Mapping[str, str | Callable[[Game], Any]], engine: Engine, resources: Resources
) -> list[Row]:
    """The rows of `play_odds`, for each side's player."""
    start = start_of(game)
    names = {side: player for side, player in players.items() if isinstance(player, str)}
    # Every named player treats a board and its images alike. A user's function may not.
    respects_symmetry = len(names) == 2
    named: dict[str, Policy | None] = {"random": lambda _, legal: legal, "best": BEST_RESPONSE}
    if need_a_table := set(names.values()) - named.keys():
        table = oriented_of(_whole_table(game, replace(engine, progress=resources.report)), start)
        if respects_symmetry and "best" not in names.values() and isinstance(table.store, ShardStore):
            from symcount._walks.table_odds import odds_by_table  # which loads Numba

            sights = {side: _sight(name, start) for side, name in names.items()}
            if rows := odds_by_table(start, table.store, sights, resources):
                return rows
        for name in need_a_table:
            named[name] = partial(table.best_within, plies=_sight(name, start), threads=engine.threads)
    elif respects_symmetry:
        MEMORY.require_room_for_every_move(start, merges=True, resources=resources)
    policies = {
        side: named[player] if isinstance(player, str) else partial(_asked, player, start, resources)
        for side, player in players.items()
    }
    return odds_between(start, policies, merges=respects_symmetry, resources=resources)


def _whole_table(game: Game, engine: Engine) -> SolvedTable:
    """The engine's table if it has every position from here on, and otherwise a new one."""
    table: SolvedTable | None = engine.table
    if table is not None and table.max_ply is None and looked_up(game, engine):
        return table
    return solved_table(game, engine=engine)


def _sight(name: str, start: Start) -> int:
    """How many plies the player sees ahead. One who sees to the end of the game is perfect."""
    if name == "random":
        return 0
    if name == "perfect":
        return len(start.empty)
    return min(int(name.removeprefix("depth-")), len(start.empty))


def chances_from(policy: Callable[[Array], Any], rules: Rules, boards: Array, legal: Array) -> Array:
    """Asks a user's function of an array, checks its weights, and scales them to add up to 1."""
    answer = policy(boards.reshape(-1, *rules.shape).copy())
    mark_axis = legal.shape[2:] if legal.shape[2] > 1 else ()  # only with either piece
    wanted = (len(boards), rules.cells, *mark_axis)
    as_boards = (len(boards), *rules.shape, *mark_axis)
    try:
        given = np.asarray(answer)
    except ValueError:
        given = np.empty(0, object)
    if given.dtype.kind not in "biuf" or given.shape not in (wanted, as_boards):
        what = f"one of shape {given.shape}" if given.dtype.kind in "biuf" else brief(answer)
        raise InvalidArgumentError(f"the policy must give an array of numbers of shape {wanted}, not {what}")
    weights = np.where(legal, given.reshape(legal.shape), 0).astype(float, copy=False)
    most = weights.max(axis=(1, 2), keepdims=True)
    is_sound = (most.ravel() > 0) & (most.ravel() < np.inf) & (weights.min(axis=(1, 2)) >= 0)
    if not is_sound.all():
        row = is_sound.argmin()
        raise InvalidArgumentError(
            f"on the board {board_text(marks_of(boards[row], rules), rules.shape)}, the policy gave the "
            f"legal moves the weights {brief(weights[row][legal[row]].tolist())}; they must be finite, "
            "0 or more, and not all 0. For logits, give their softmax"
        )
    weights /= most  # so that their sum cannot overflow
    weights /= weights.sum(axis=(1, 2), keepdims=True)
    return weights


def _asked(
    function: Callable[[Game], Any], start: Start, resources: Resources, boards: Array, legal: Array
) -> Array:
    """Asks a user's function of one `Game` about each board. The weights are scaled to whole numbers."""
    weights = np.zeros(legal.shape, object)
    for row, board in enumerate(boards):
        position = Start(start.play, marks_of(board, start.rules))
        resources.report(f"asking {position.turn} for moves", row, len(boards))
        game = Game._from(position)
        answer = function(game)
        try:
            chances = _weights_in(answer, game)
        except (InvalidArgumentError, InvalidBoardError) as fault:
            raise InvalidArgumentError(
                f"{game.turn}'s policy gave {brief(answer)} on the board {game.board}: {fault}"
            ) from None
        scale = lcm(*(chance.denominator for chance in chances.values()))
        for move, chance in chances.items():
            cell, mark = position.cell_and_mark(move)
            weights[row, cell, position.puts(0).index(mark)] = int(chance * scale)
    return weights


def _weights_in(answer: Any, position: Game) -> dict[Move, Fraction]:
    """The weight of each move in a player's answer. A move of weight 0 need not be legal."""
    if isinstance(answer, Mapping):
        pairs = [(move, _weight(weight)) for move, weight in answer.items()]
    else:
        pairs = [(move, Fraction(1)) for move in _moves_in(answer)]
    weights: dict[Move, Fraction] = {}
    for given, weight in pairs:
        if weight:
            move = read_move(given, start_of(position).rules)
            if move not in position.moves:
                position.play(move)  # raises the error that says why the move is illegal
            weights[move] = weights.get(move, 0) + weight
    if not weights:
        raise InvalidArgumentError(f"it must choose among the moves {brief(position.moves)}")
    return weights


def _moves_in(answer: Any) -> list[Any]:
    """A player's answer may be no move, one move, or several."""
    if answer is None:
        return []
    is_scalar = isinstance(answer, str) or not isinstance(answer, Iterable) or getattr(answer, "ndim", 1) == 0
    is_pair = isinstance(answer, tuple | list) and len(answer) == 2
    is_cell_and_mark = is_pair and str(answer[1]).upper() in ("X", "O")
    return [answer] if is_scalar or is_cell_and_mark else list(answer)


def _weight(weight: Any) -> Fraction:
    """A float is read as the decimal that it prints as, so 0.1 is 1/10."""
    exact = None
    if isinstance(weight, numbers.Rational):
        exact = Fraction(int(weight.numerator), int(weight.denominator))
    elif isinstance(weight, numbers.Real | Decimal) and Decimal(str(weight)).is_finite():
        exact = Fraction(str(weight))
    if exact is None or exact < 0:
        raise InvalidArgumentError(f"a weight must be a number, 0 or more, not {brief(weight)}")
    return exact
