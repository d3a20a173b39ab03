"""What the server has found out about one game, and the choice of a move from it.

A position's value is often far quicker to prove than the length of the game, its *distance*. So a move that
keeps the value may be in reach where the best move is not. The best move wins soonest or loses latest.
"""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from math import inf
from typing import Any, NamedTuple

import symcount
from symcount import Engine, Game, TooLargeError
from symcount._contract.requests import Request, SolverQuestion
from symcount._contract.solver import Solved, Solver
from symcount._explorer.allowance import Allowance
from symcount._game import start_of
from symcount._planner.planner import Planner
from symcount._questions.engine_table import answer_with_table
from symcount._questions.query import solution_of
from symcount._views.captions import cell_of
from symcount._views.derived import columns_of

# In a lost position whose best defence is out of reach, so many moves each get so long a search.
_DEFENCES_TRIED, _SECONDS_FOR_A_DEFENCE = 8, 0.02

Key = tuple[str, str]  # a board, and who is next


class MoveClass(NamedTuple):
    """Moves whose results are images of each other. `after` follows the first, and `key` stands for all."""

    moves: list[Any]
    after: Game
    key: Key


class Verdict(NamedTuple):
    value: str
    plies: int | None  # None while only the value is known


class Choice(NamedTuple):
    """Moves that keep the value. They may not be the best, unless `is_best`."""

    moves: Sequence[Any]
    is_best: bool


@lru_cache(maxsize=64)
def move_classes(game: Game) -> list[MoveClass]:
    classes: dict[Key, MoveClass] = {}
    for move in game.moves:
        after = game.play(move)
        key = _key_of(after)
        classes.setdefault(key, MoveClass([], after, key)).moves.append(move)
    return sorted(classes.values(), key=lambda each: columns_of(game.columns, each.moves))


def likeliest_first(game: Game) -> list[MoveClass]:
    """The moves that end the game, then those on the most lines."""
    lines_through = Counter(chain.from_iterable(game.lines))
    return sorted(
        move_classes(game), key=lambda each: (not each.after.outcome, -lines_through[cell_of(each.moves[0])])
    )


class Knowledge:
    """It only grows, and each entry is proved, so requests on several threads can share it."""

    def __init__(self) -> None:
        self._values: dict[Key, str] = {}  # by the canonical board
        self._distances: dict[Key, int] = {}
        # These two hold cells, which differ between images. So they go by the board as it stands.
        self._keeping_move: dict[Key, Any] = {}
        self._best_moves: dict[Key, Sequence[Any]] = {}

    def known(self, move: MoveClass) -> Verdict | None:
        """What is known of the position after a move, with no search."""
        if move.after.outcome:
            return Verdict(move.after.outcome, 0)
        value = self._values.get(move.key)
        if value == "Draw":  # only a full board is drawn
            return Verdict(value, move.after.board.count("."))
        return Verdict(value, self._distances.get(move.key)) if value else None

    def find_value(self, move: MoveClass, allowance: Allowance) -> None:
        if not self.known(move):
            self._values[move.key] = symcount.game_value(move.after, engine=allowance.engine())

    def find_distance(self, move: MoveClass, engine: Engine) -> None:
        if self.distance(move) is None:
            self._record(move.key, _verdict_of(move.after, engine))

    def find_all(self, game: Game, engine: Engine) -> None:
        """Every move's value and distance, in one call. That is the quickest way in a small game."""
        classes = move_classes(game)
        if any(self.distance(each) is None for each in classes):
            solutions = symcount.move_values(game, engine=engine)
            for each in classes:
                solution = solutions[each.moves[0]]
                self._record(each.key, Verdict(solution.value, solution.plies))

    def distance(self, move: MoveClass) -> int | None:
        verdict = self.known(move)
        return verdict.plies if verdict else None

    def value_and_move(self, game: Game, allowance: Allowance, at_most: float = inf) -> tuple[str, Any]:
        """The value of an unfinished position, and one move that keeps it."""
        key, as_it_stands = _key_of(game), (game.board, game.turn)
        if as_it_stands not in self._keeping_move:
            value, move = self._known_value_and_move(game) or symcount.value_and_move(
                game, engine=allowance.engine(at_most)
            )
            self._values[key] = self._values[_key_of(game.play(move))] = value
            if value not in (game.turn, "Draw"):  # then every move loses
                self._values |= {each.key: value for each in move_classes(game)}
            self._keeping_move[as_it_stands] = move
        return self._values[key], self._keeping_move[as_it_stands]

    def choose(self, game: Game, allowance: Allowance, patience: float) -> Choice:
        """The best moves of an unfinished position, if they are known or are found in `patience` seconds.

        Otherwise it gives the most promising moves that keep the value, however long those take to find.
        """
        if best := self._known_best(game):
            return Choice(best, is_best=True)
        until = time.monotonic() + patience
        value, move = self.value_and_move(game, allowance)
        with suppress(TooLargeError):
            solution = symcount.solve(game, engine=allowance.engine(until - time.monotonic()))
            self._record(_key_of(game), Verdict(solution.value, solution.plies))
            self._best_moves[game.board, game.turn] = solution.fastest_moves
            return Choice(solution.fastest_moves, is_best=True)
        if value == "Draw":
            return Choice([move], is_best=True)
        promising = (
            self._soonest_win(game) if value == game.turn else self._latest_loss(game, move, allowance)
        )
        if best := self._known_best(game):
            return Choice(best, is_best=True)
        return Choice(promising or [move], is_best=False)

    def _record(self, key: Key, verdict: Verdict) -> None:
        self._values[key] = verdict.value
        if verdict.plies is not None:
            self._distances[key] = verdict.plies

    def _moves_to(self, game: Game, verdict: Verdict) -> list[Any]:
        return [move for each in move_classes(game) if self.known(each) == verdict for move in each.moves]

    def _known_value_and_move(self, game: Game) -> tuple[str, Any] | None:
        """The value and a move that keeps it, if they follow from what is known."""
        classes = likeliest_first(game)
        value = self._values.get(_key_of(game))
        # Any move keeps a loss. Among many, only a search finds one that does not lose at once.
        if value and value not in (game.turn, "Draw") and len(classes) <= _DEFENCES_TRIED:
            return value, classes[0].moves[0]
        known = [(verdict.value, each.moves[0]) for each in classes if (verdict := self.known(each))]
        best = min(known, key=lambda each: _rank(each[0], game), default=None)
        return best if best and (best[0] == game.turn or len(known) == len(classes)) else None

    def _known_best(self, game: Game) -> Sequence[Any]:
        """The moves that are already proved to be the best. There may be none."""
        if moves := self._best_moves.get((game.board, game.turn)):
            return moves
        if wins_at_once := self._moves_to(game, Verdict(game.turn, 0)):
            return wins_at_once
        verdicts = [self.known(each) for each in move_classes(game)]
        if None in verdicts:
            return ()
        value = min((verdict.value for verdict in verdicts if verdict), key=lambda each: _rank(each, game))
        keeping = [verdict for verdict in verdicts if verdict and verdict.value == value]
        if len(keeping) == 1:
            return self._moves_to(game, keeping[0])
        distances = [verdict.plies for verdict in keeping if verdict.plies is not None]
        if len(distances) < len(keeping):
            return ()
        return self._moves_to(game, Verdict(value, min(distances) if value == game.turn else max(distances)))

    def _soonest_win(self, game: Game) -> list[Any]:
        """Of the wins whose distance is known."""
        verdicts = filter(None, map(self.known, move_classes(game)))
        distances = [plies for value, plies in verdicts if value == game.turn and plies is not None]
        return self._moves_to(game, Verdict(game.turn, min(distances))) if distances else []

    def _latest_loss(self, game: Game, suggested: Any, allowance: Allowance) -> list[Any]:
        """A guess at the best defence. A few moves each get a brief search, which finds any quick loss.

        So a move whose search did not finish is likely to hold out longer. It is preferred, unless another
        move is known to last for half of the empty cells.
        """
        classes = sorted(likeliest_first(game), key=lambda each: suggested not in each.moves)
        tried = classes[:_DEFENCES_TRIED]
        for each in tried:
            after = each.after
            if after.turn != game.turn and any(
                after.play(move).outcome == after.turn for move in after.moves
            ):
                self._record(each.key, Verdict(after.turn, 1))
            with suppress(TooLargeError):
                self.find_distance(each, allowance.engine(_SECONDS_FOR_A_DEFENCE))
        outlasting = [each for each in tried if self.distance(each) is None]
        longest = max(classes, key=lambda each: self.distance(each) or 0)
        is_long = 2 * (self.distance(longest) or 0) >= game.board.count(".")
        return outlasting[0].moves if outlasting and not is_long else longest.moves


def _rank(value: str, game: Game) -> int:
    """The player who is next wants it low."""
    return {game.turn: 0, "Draw": 1}.get(value, 2)


def _key_of(game: Game) -> Key:
    return game.canonicalize(game.board).board, game.turn


def _verdict_of(game: Game, engine: Engine) -> Verdict:
    """As `solve` gives it, without the cost of finding the best moves too."""
    start = start_of(game)

    def ask(solver: Solver) -> Verdict:
        solution = solution_of(start, Solved(solver.score(start), (), ()))
        return Verdict(solution.value, solution.plies)

    return answer_with_table(Planner(engine), Request(SolverQuestion(ask), start, len(start.empty)))
