"""Finds the game that a request names, and puts the request's question to it."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from reprlib import repr as brief
from typing import Any

from symcount import Engine, Game, InvalidArgumentError, StateGraph, TooLargeError, UnsupportedError
from symcount._explorer.allowance import Allowance
from symcount._explorer.games import GameAnswers, rules_of
from symcount._explorer.knowledge import Knowledge
from symcount._explorer.models import ModelAnswers
from symcount._explorer.names import spelled
from symcount._methods.search.kept_table import KeepsTable

JsonLine = dict[str, Any]

# Each is a method of `GameAnswers` and of `ModelAnswers`, from moves and an allowance to lines of JSON.
# `read` is the exception: it takes only the moves, and returns its one line.
QUICK_QUESTIONS = ("position", "read")
SLOW_QUESTIONS = ("values", "counts", "best", "line", "review", "ponder")


@dataclass(frozen=True)
class _ServersEngine(Engine, KeepsTable):
    """Each search goes on from what the earlier ones proved, even if they were stopped."""


class Explorer:
    """The state of a running server: its first page, its model if it has one, and what it has found.

    `read_game` turns a name or a size into a game as the command line does, and must open no file.
    """

    def __init__(self, engine: Engine, names: Sequence[str], read_game: Callable[[str], Game]) -> None:
        self.engine: Engine = _ServersEngine(**vars(engine))
        self.first_page: JsonLine = {"names": list(names), "game": names[0], "moves": []}
        self._read_game = read_game
        self._models: dict[str, ModelAnswers] = {}
        self._knowledge: dict[object, Knowledge] = {}  # by the rules of a game
        self._game_answers = lru_cache(maxsize=4)(self._new_game_answers)

    def open_game(self, game: Game, moves: Sequence[Any]) -> None:
        """Makes this game the first page."""
        table = self.engine.table
        if table is not None and rules_of(table.game) != rules_of(game):
            raise InvalidArgumentError(f"the table is for other rules: {table.game!r:.200}")
        names = (name for name in self.first_page["names"] if Game.named(name) == game)
        name = next(names, game.to_json())
        self._game_answers(name)  # which refuses a game that is too large for the page
        self.first_page |= {"game": name, "moves": spelled(game, moves)}

    def open_model(self, name: str, graph: StateGraph) -> None:
        """Makes this model the first page. No request can add another."""
        self._models[name] = ModelAnswers(graph)
        self.first_page |= {"names": [name, *self.first_page["names"]], "game": name}

    def answer(self, question: str, body: Any, allowance: Allowance) -> Iterator[JsonLine]:
        """Bad input is raised before the first line. What is out of reach is the last line."""
        if not isinstance(body, dict) or not isinstance(body.get("game"), str | dict):
            raise InvalidArgumentError('the request needs a "game": a name, or a game file')
        name = body["game"].strip() if isinstance(body["game"], str) else json.dumps(body["game"])
        answers = self._models.get(name) or self._game_answers(name)
        moves = body.get("moves", [])
        if not isinstance(moves, str | list | tuple):
            raise InvalidArgumentError(f'"moves" must be a list or text, not {brief(moves)}')
        if allowance.table is not None and not answers.can_use(allowance.table):
            allowance.table = None
        if question == "read":
            yield answers.read(moves)
            return
        legal_moves = answers.checked(moves)
        try:
            yield from getattr(answers, question)(legal_moves, allowance)
        except (TooLargeError, UnsupportedError) as refusal:
            late = f"over {allowance.seconds:g} s"
            yield {"out_of_reach": late if allowance.left <= 0 else getattr(refusal, "cause", str(refusal))}

    def _new_game_answers(self, text: str) -> GameAnswers:
        is_a_file = text.lstrip("\N{BYTE ORDER MARK}").startswith("{")
        game = Game.from_json(text) if is_a_file else self._read_game(text)
        return GameAnswers(game, self._knowledge.setdefault(rules_of(game), Knowledge()))
