"""The page's questions, each answered line by line, the quickest figures first. See docs/explorer.md."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from math import ceil, inf, sqrt
from operator import attrgetter, itemgetter
from reprlib import repr as brief
from string import ascii_lowercase
from typing import Any

import symcount
from symcount import Engine, Game, InvalidArgumentError, TooLargeError, UnsupportedError
from symcount._views.board_layout import Spot, places
from symcount._views.captions import cell_of, moves_text, rules_text, status_text
from symcount._views.derived import columns_of, odds_of_games
from symcount._views.wording import lacking

Line = dict[str, Any]
Moves = Sequence[Any]

_QUICK_SECONDS = 2  # for all the values at once, before they are taken one by one
_SECONDS_ON_A_LARGE_BOARD = 5
_MOST_STEPS = 10**8  # to sort a position's moves into classes
_IMAGES_SHOWN = 12
_OUTCOMES = ("x_wins", "o_wins", "draws")


class _UnwantedError(Exception):
    pass


class Allowance:
    """What one request may spend. Its engines share one time limit, and stop once it is not wanted."""

    def __init__(self, engine: Engine) -> None:
        self.seconds, self.table, self.is_wanted = engine.time_limit or inf, engine.table, True
        self._engine, self._began = engine, time.monotonic()

    @property
    def left(self) -> float:
        return self.seconds - (time.monotonic() - self._began)

    def engine(self, at_most: float = inf) -> Engine:
        if (left := self.left) <= 0:
            raise TooLargeError()
        return replace(self._engine, table=self.table, time_limit=min(left, at_most), progress=self._check)

    def _check(self, *_: object) -> None:
        if not self.is_wanted:
            raise _UnwantedError


def first_page(game: Game, moves: Moves, engine: Engine, names: list[str]) -> Line:
    _require_small_enough(game)
    if engine.table is not None and _rules_of(engine.table.game) != _rules_of(game):
        raise InvalidArgumentError(f"the table is for other rules: {engine.table.game!r:.200}")
    name = next((name for name in names if Game.named(name) == game), game.to_json())
    return {"names": names, "game": name, "moves": _spelled(game, moves)}


def answer(question: str, body: Any, allowance: Allowance) -> Iterator[Line]:
    """Bad input is raised before the first line. What is out of reach is the last line."""
    if not isinstance(body, dict) or not isinstance(body.get("game"), str | dict):
        raise InvalidArgumentError('the request needs a "game": a name, or a game file')
    game = _game(body["game"].strip() if isinstance(body["game"], str) else json.dumps(body["game"]))
    moves = _read(game, body.get("moves", []))
    if allowance.table is not None and _rules_of(allowance.table.game) != _rules_of(game):
        allowance.table = None
    try:
        yield from QUESTIONS[question](game, moves, allowance)
    except (TooLargeError, UnsupportedError) as refusal:
        late = f"over {allowance.seconds:g} s"
        yield {"out_of_reach": late if allowance.left <= 0 else getattr(refusal, "cause", str(refusal))}


def _position(start: Game, moves: Moves, _: Allowance) -> Iterator[Line]:
    game = start.play(*moves)
    marks, canonical = game.board.replace("/", ""), game.canonicalize(game.board)
    orbit = {"".join(itemgetter(*g)(marks)) for g in game.symmetries}
    yield {
        "game": json.loads(start.to_json()),
        "rules": rules_text(json.loads(start.to_json())),
        "spots": _spots(game),
        "names": _cell_names(game),
        "columns": game.columns,
        "lines": game.lines if game.points else [],
        "moves": _spelled(start, moves),
        "board": marks,
        "turn": game.turn,
        "status": status_text(game.ply, game.turn, game.outcome),
        "classes": [moves_text(each).split() for each in _classes(game)],
        "canonical": canonical.board,
        "multiplicity": canonical.multiplicity,
        "group_order": game.group_order,
        "orbit": sorted(orbit)[:_IMAGES_SHOWN],
    }


def _values(start: Game, moves: Moves, allowance: Allowance) -> Iterator[Line]:
    game = start.play(*moves)
    firsts, solutions = [first for first, *_ in _classes(game)], {}
    _shorten_if_hopeless(game, allowance)
    with suppress(TooLargeError):
        solutions = symcount.move_values(game, engine=allowance.engine(_QUICK_SECONDS))
    # Otherwise every value comes before any distance, which takes far longer.
    in_order = _likeliest_first(game, firsts)
    for move in () if solutions else in_order:
        yield {"class": firsts.index(move), "value": _value(game.play(move), allowance)}
    for move in in_order:
        solution = solutions.get(move) or symcount.solve(game.play(move), engine=allowance.engine())
        yield {"class": firsts.index(move), "value": solution.value, "plies": solution.plies}


def _counts(start: Game, moves: Moves, allowance: Allowance) -> Iterator[Line]:
    game = start.play(*moves)
    children = [game.play(first) for first, *_ in _classes(game)]
    for child in [child for child in children if not child.outcome][:1]:
        expected = symcount.forecast(symcount.count_games, child, engine=allowance.engine())
        if not expected.fits or (expected.seconds or 0) * len(children) > allowance.left:
            raise TooLargeError(f"too large for memory, or over {allowance.seconds:g} s")
    for number, child in enumerate(children):
        games = symcount.count_games(child, engine=allowance.engine())
        odds = (
            symcount.random_play_odds(child, engine=allowance.engine())
            if game.columns
            else odds_of_games(games)
        )
        yield {
            "class": number,
            "games": {name: str(getattr(games, name)) for name in (*_OUTCOMES, "total")},
            "odds": {name: float(getattr(odds, name)) for name in _OUTCOMES},
        }


def _best(start: Game, moves: Moves, allowance: Allowance) -> Iterator[Line]:
    return islice(_line(start, moves, allowance), 1)


def _line(start: Game, moves: Moves, allowance: Allowance) -> Iterator[Line]:
    game = start.play(*moves)
    _shorten_if_hopeless(game, allowance)
    while game.moves:
        best = _best_moves(game, allowance)
        yield {"best": moves_text(best).split()}
        game = game.play(best[0])


def _review(game: Game, moves: Moves, allowance: Allowance) -> Iterator[Line]:
    """In rounds of growing length, so that the late moves show while the early ones are searched."""
    _shorten_if_hopeless(game, allowance)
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


QUESTIONS: dict[str, Callable[[Game, Moves, Allowance], Iterator[Line]]] = {
    "position": _position,
    "values": _values,
    "counts": _counts,
    "best": _best,
    "line": _line,
    "review": _review,
}


def _classes(game: Game) -> list[Moves]:
    classes: dict[str, list[Any]] = {}
    for move in game.moves:
        classes.setdefault(game.canonicalize(game.play(move).board).board, []).append(move)
    return sorted(classes.values(), key=lambda moves: columns_of(game.columns, moves))


def _best_moves(game: Game, allowance: Allowance) -> Moves:
    """The fastest ones if they are quick to find, and otherwise one that keeps the value."""
    with suppress(TooLargeError):
        return symcount.solve(game, engine=allowance.engine(_QUICK_SECONDS)).fastest_moves
    return [symcount.best_move(game, engine=allowance.engine())]


def _value(game: Game, allowance: Allowance) -> str:
    return game.outcome or symcount.game_value(game, engine=allowance.engine())


def _likeliest_first(game: Game, moves: Moves) -> Moves:
    """Those that end the game, then those on the most lines."""
    through = Counter(chain.from_iterable(game.lines))
    return sorted(moves, key=lambda move: (not game.play(move).outcome, -through[cell_of(move)]))


def _shorten_if_hopeless(game: Game, allowance: Allowance) -> None:
    if not symcount.forecast(symcount.game_value, game).fits:
        allowance.seconds = min(allowance.seconds, _SECONDS_ON_A_LARGE_BOARD)


@lru_cache(maxsize=4)
def _game(text: str) -> Game:
    game = Game.from_json(text) if text.startswith("{") else Game.named(text)
    _require_small_enough(game)
    return game


def _require_small_enough(game: Game) -> None:
    if game.group_order * game.cells**2 > _MOST_STEPS:
        raise TooLargeError("this game has too many cells and symmetries for the page", "Try a smaller board")


def _rules_of(game: Game) -> tuple[Any, ...]:
    names = "cells shape lines columns misere pieces maker turns blocked losing exact pattern"
    return attrgetter(*names.split())(game)


def _read(game: Game, moves: Any) -> Moves:
    """From a list as `play` takes them, or from text as a person pastes it."""
    if isinstance(moves, str):
        with lacking("first", "play"):
            return game.drop_moves(moves) if _goes_by_columns(game) else game.read_moves(moves)
    if not isinstance(moves, list | tuple):
        raise InvalidArgumentError(f'"moves" must be a list or text, not {brief(moves)}')
    game.play(*moves)
    return moves


def _spelled(game: Game, moves: Moves) -> list[str]:
    """As "4", or with either piece "X4", however they were given."""
    spelled = []
    for move in moves:
        before, game = game.board.replace("/", ""), game.play(tuple(move) if isinstance(move, list) else move)
        cell, mark = next(
            each for each in enumerate(game.board.replace("/", "")) if each[1] != before[each[0]]
        )
        spelled.append(f"{mark * (game.pieces == 'either')}{cell}")
    return spelled


def _goes_by_columns(game: Game) -> bool:
    return sum(map(len, game.columns)) + len(game.blocked) == game.cells


def _cell_names(game: Game) -> list[str]:
    """As they are pasted: columns from 1, names such as b2, or numbers from 0."""
    if _goes_by_columns(game):
        columns = {cell: number for number, column in enumerate(game.columns, 1) for cell in column}
        return [str(columns.get(cell, "")) for cell in range(game.cells)]
    if game.shape and len(game.shape) == 2 and game.shape[1] <= len(ascii_lowercase):
        return [
            f"{column}{row}"
            for row in range(game.shape[0], 0, -1)
            for column in ascii_lowercase[: game.shape[1]]
        ]
    return list(map(str, range(game.cells)))


def _spots(game: Game) -> list[Spot]:
    """A cube's layers, and the cells of a game with no points, are set in rows so as to be nearly square."""
    shape = game.shape or (game.cells,)
    if not game.points and (game.shape is None or len(shape) == 3):
        across = ceil(sqrt(shape[0]))
        shape = (ceil(shape[0] / across), across, *shape[1:])
    return places(game.cells, game.points or shape)[: game.cells]
