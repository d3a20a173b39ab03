"""The page's questions about a `Game`, each answered line by line, with the quickest figures first."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from math import inf
from operator import itemgetter
from typing import Any

import symcount
from symcount import Game, SolvedTable, SymcountError, TooLargeError
from symcount._explorer.allowance import Allowance
from symcount._explorer.knowledge import Choice, Knowledge, MoveClass, likeliest_first, move_classes
from symcount._explorer.names import (
    blocked_names,
    cell_names,
    goes_by_columns,
    legal_beginning,
    moves_in,
    spelled,
)
from symcount._explorer.pictures import guides_of, in_drawing_order, spots_of
from symcount._game import start_of
from symcount._questions.moves import odds_follow_from_games
from symcount._rules.allowed import STANDARD_RULES
from symcount._rules.play import board_of
from symcount._rules.rules import LOSING_LINE, NO_LINE
from symcount._views.captions import cell_of, moves_text, rules_text, status_text
from symcount._views.derived import odds_of_games

JsonLine = dict[str, Any]
Moves = Sequence[Any]

_SECONDS_FOR_ALL_VALUES = 1  # to find them in one call, before they are taken one by one
# A move that keeps the value is found first. These limit the further search for the best move.
_SECONDS_FOR_A_REPLY = 1
_SHARE_FOR_A_BEST_MOVE = 0.25  # of the time that is left, in `line` and `ponder`
_SECONDS_IN_THE_FIRST_ROUND = 4  # of `ponder`, for each reply
_SECONDS_ON_A_LARGE_BOARD = 5
_MOST_STEPS = 10**8  # to sort a position's moves into classes
_IMAGES_SHOWN = 12
_OUTCOMES = ("x_wins", "o_wins", "draws")


def rules_of(game: Game) -> object:
    """Equal for two games if their positions have the same values."""
    rules = start_of(game).rules
    return rules.shape, rules.ending_lines, rules.columns, tuple(rules.variants.items())


class GameAnswers:
    """Each question takes the moves that lead from the game's start to the position in question."""

    def __init__(self, start: Game, knowledge: Knowledge) -> None:
        STANDARD_RULES.require(start_of(start), "the page")
        if start.group_order * start.cells**2 > _MOST_STEPS:
            raise TooLargeError(
                "this game has too many cells and symmetries for the page", "Try a smaller board"
            )
        self._start = start
        self._knowledge = knowledge
        self._names = cell_names(start)

    def can_use(self, table: SolvedTable) -> bool:
        return rules_of(table.game) == rules_of(self._start)

    def checked(self, moves: str | Moves) -> Moves:
        """Legal moves, from a list as `play` takes them or from text as a person pastes it."""
        if isinstance(moves, str):
            return moves_in(self._start, moves)
        self._start.play(*moves)
        return moves

    def read(self, given: str | Moves) -> JsonLine:
        """Unlike the other questions, it keeps the moves that come before a bad one."""
        moves, fault = legal_beginning(self._start, given) if isinstance(given, str) else (given, None)
        game, steps = self._start, []
        for number, move in enumerate(moves, 1):
            try:
                after = game.play(move)
            except SymcountError as error:
                fault = f"move {number}: {error}"
                break
            (text,) = spelled(game, [move])
            steps.append({"move": text, "name": self._name_of(text), "player": game.turn})
            game = after
        return {"steps": steps, "fault": fault}

    def position(self, moves: Moves, _: Allowance) -> Iterator[JsonLine]:
        game = self._start.play(*moves)
        marks = game.board.replace("/", "")
        canonical = game.canonicalize(game.board)
        orbit = {"".join(itemgetter(*symmetry)(marks)) for symmetry in game.symmetries}
        yield self._unchanging | {
            "moves": spelled(self._start, moves),
            "board": marks,
            "turn": game.turn,
            "status": status_text(game.ply, game.turn, game.outcome),
            "classes": [moves_text(each.moves).split() for each in move_classes(game)],
            "legal": {moves_text([move]): self._described(move) for move in game.moves},
            "ending": _ending(game),
            "canonical": canonical.board,
            "multiplicity": canonical.multiplicity,
            "group_order": game.group_order,
            "orbit": sorted(orbit)[:_IMAGES_SHOWN],
        }

    def values(self, moves: Moves, allowance: Allowance) -> Iterator[JsonLine]:
        """Who wins after each move, and its *distance*: the plies that are then left.

        What is known comes at once. Then every value comes before any distance, which takes far longer.
        """
        game = self._searched(moves, allowance)
        knowledge, in_order = self._knowledge, likeliest_first(game)
        numbers = {each.key: number for number, each in enumerate(move_classes(game))}
        told: dict[int, object] = {}

        def news(classes: Sequence[MoveClass]) -> Iterator[JsonLine]:
            for each in classes:
                number, verdict = numbers[each.key], knowledge.known(each)
                if verdict and told.get(number) != verdict:
                    told[number] = verdict
                    distance = {} if verdict.plies is None else {"plies": verdict.plies}
                    yield {"class": number, "value": verdict.value} | distance

        yield from news(in_order)
        with suppress(TooLargeError):
            knowledge.find_all(game, allowance.engine(_SECONDS_FOR_ALL_VALUES))
        for each in in_order:
            knowledge.find_value(each, allowance)
            yield from news([each])
        for each in in_order:
            if knowledge.distance(each) is None:
                knowledge.find_distance(each, allowance.engine())
            yield from news([each])

    def counts(self, moves: Moves, allowance: Allowance) -> Iterator[JsonLine]:
        game = self._start.play(*moves)
        children = [each.after for each in move_classes(game)]
        if unfinished := next((child for child in children if not child.outcome), None):
            expected = symcount.forecast(symcount.count_games, unfinished, engine=allowance.engine())
            if not expected.fits or (expected.seconds or 0) * len(children) > allowance.left:
                raise TooLargeError(f"too large for memory, or over {allowance.seconds:g} s")
        for number, child in enumerate(children):
            games = symcount.count_games(child, engine=allowance.engine())
            if odds_follow_from_games(game):
                odds = odds_of_games(games)
            else:
                odds = symcount.random_play_odds(child, engine=allowance.engine())
            yield {
                "class": number,
                "games": {name: str(getattr(games, name)) for name in (*_OUTCOMES, "total")},
                "odds": {name: float(getattr(odds, name)) for name in _OUTCOMES},
            }

    def best(self, moves: Moves, allowance: Allowance) -> Iterator[JsonLine]:
        game = self._searched(moves, allowance)
        if game.moves:
            yield _choice_line(self._knowledge.choose(game, allowance, _SECONDS_FOR_A_REPLY))

    def line(self, moves: Moves, allowance: Allowance) -> Iterator[JsonLine]:
        game = self._searched(moves, allowance)
        while game.moves:
            choice = self._knowledge.choose(game, allowance, allowance.left * _SHARE_FOR_A_BEST_MOVE)
            yield _choice_line(choice)
            game = game.play(choice.moves[0])

    def ponder(self, moves: Moves, allowance: Allowance) -> Iterator[JsonLine]:
        """Prepares a reply to each move: first one that keeps the value, and then the best.

        The moves are searched in rounds of growing length, so that a hard one does not hold up the others.
        """
        game = self._searched(moves, allowance)
        unfinished = [each for each in likeliest_first(game) if not each.after.outcome]
        # The position itself comes first, since its proof settles the user's best move too.
        waiting = [game, *(each.after for each in unfinished)] if unfinished else []
        seconds = _SECONDS_IN_THE_FIRST_ROUND
        while waiting:
            for position in list(waiting):
                try:
                    self._knowledge.value_and_move(position, allowance, seconds)
                    waiting.remove(position)
                except TooLargeError:
                    if seconds >= allowance.left:
                        raise
            seconds *= 2
        for each in unfinished:
            self._knowledge.choose(each.after, allowance, allowance.left * _SHARE_FOR_A_BEST_MOVE)
            yield {"class": move_classes(game).index(each)}

    def review(self, moves: Moves, allowance: Allowance) -> Iterator[JsonLine]:
        """In rounds of growing length, so that the late moves show while the early ones are searched."""
        game = self._searched((), allowance)
        for seconds in 1, 4, inf:
            refusal = None
            try:
                judged = symcount.review(game, moves, engine=allowance.engine(seconds))
            except TooLargeError as error:
                judged, refusal = error.partial, error.with_traceback(None)
            moves = moves[: len(moves) - len(judged)]
            for number, each in enumerate(judged, len(moves)):
                better = None if each.better is None else moves_text([each.better])
                yield vars(each) | {"number": number, "move": moves_text([each.move]), "better": better}
            if not refusal:
                return
            if seconds == inf:
                raise refusal

    def _searched(self, moves: Moves, allowance: Allowance) -> Game:
        """The position that is to be searched. One that is likely to be out of reach gets little time."""
        game = self._start.play(*moves)
        if not symcount.forecast(symcount.game_value, game).fits:
            allowance.seconds = min(allowance.seconds, _SECONDS_ON_A_LARGE_BOARD)
        return game

    def _name_of(self, move: str) -> str:
        cell = move.lstrip("XO")
        return move.removesuffix(cell) + self._names[int(cell)]

    def _described(self, move: Any) -> JsonLine:
        return {"name": self._name_of(moves_text([move])), "cells": [cell_of(move)]}

    @cached_property
    def _unchanging(self) -> JsonLine:
        """The part of a position's line that is the same throughout a game."""
        game = self._start
        description = json.loads(game.to_json())
        spots = spots_of(game.cells, game.shape, game.points)
        drawn = game.lines if game.points else ()
        losing = game.losing if game.points and isinstance(game.losing, tuple) else ()
        return {
            "game": description,
            "rules": rules_text(description),
            "players": ["X", "O"],
            "spots": spots,
            "guides": guides_of(game.shape, spots, gravity=bool(game.columns)),
            "names": self._names,
            "blocked": blocked_names(game),
            "columns": game.columns,
            "by_columns": goes_by_columns(game),
            "lines": [in_drawing_order(line, spots) for line in drawn],
            "losing_lines": [in_drawing_order(line, spots) for line in losing],
        }


def _choice_line(choice: Choice) -> JsonLine:
    line: JsonLine = {"best": moves_text(choice.moves).split()}
    return line if choice.is_best else line | {"only_keeps_value": True}


def _ending(game: Game) -> JsonLine | None:
    """Who won a finished game, the cells of the lines that ended it, and the reason in words."""
    if game.outcome is None:
        return None
    start = start_of(game)
    completed = [line for mark in "XO" for line in start.play.completed(board_of(start.marks), mark)]
    cells = {cell for line in completed if line.ending == start.ending for cell in line.cells}
    return {"value": game.outcome, "cells": sorted(cells), "reason": _reason(game)}


def _reason(game: Game) -> str:
    start = start_of(game)
    mover = start.mover(-1)
    if start.ending == NO_LINE:
        reason = "The board is full, with no line"
        if game.maker:
            reason += f", and {game.maker} is the maker"
    elif start.ending == LOSING_LINE:
        reason = f"{mover} completed a losing line"
    else:
        reason = f"{mover} completed a line"
        if game.maker and game.pieces != "own":
            reason += f", and every line counts for the maker, {game.maker}"
        elif game.pieces != "own":
            reason += ". The pieces are shared, so a line counts for whoever completes it"
    if game.misere and game.outcome != "Draw":
        reason += ". Under misère, the winner and the loser change places"
    return f"{reason}."
