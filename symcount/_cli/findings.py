"""Asks the questions of `symcount report`. Each has a time limit of its own, so that any game gets a page."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any

import symcount
from symcount import Engine, Game, Move, SolvedTable, Tally, TooLargeError, UnsupportedError
from symcount._cli.limits import Clock
from symcount._questions.moves import Comparison, answer_with, odds_follow_from_games
from symcount._views.derived import odds_of_games
from symcount._views.gallery import most_boards

_SECONDS = 15  # for each question, unless the command has a time limit
_SECONDS_FOR_PLAYERS = 45  # their odds are the heart of the report, and take longer than their table
_LEAST_SECONDS = 0.01  # a question is not begun with less

# A question's key is the command that would ask it alone. The page names that command if it is out of reach.
VALUE = "solve --value-only"
SOLUTION = "solve"
OPENING_VALUES = "moves --only values"
OPENING_ODDS = "moves --only odds"
GAMES = "games"
POSITIONS = "positions"
CLASSES = "positions --up-to symmetry"
FILLS = "fill"
# The odds when both sides play alike, by the name of that kind of player.
ODDS = {
    "random": "odds",
    "depth-2": "odds --x depth-2 --o depth-2",
    "perfect": "odds --x perfect --o perfect",
}
_TABLE = "table"

_LISTINGS: dict[str, Callable[..., Any]] = {
    GAMES: symcount.iter_games,
    POSITIONS: symcount.iter_positions,
    FILLS: symcount.iter_fills,
}
_COUNTS: dict[str, Callable[..., Any]] = {
    GAMES: symcount.count_games,
    POSITIONS: symcount.count_positions,
    FILLS: symcount.count_fills,
}


class Findings:
    """Each question that was asked is in `results`, or else has the reason for its absence in `causes`."""

    def __init__(self, game: Game, engine: Engine, clock: Clock) -> None:
        self.game = game
        self.results: dict[str, Any] = {}
        self.causes: dict[str, str] = {}
        self.openings: tuple[Move, ...] = Comparison(game, None, parts=()).moves  # with no figures
        self._engine = engine
        self._clock = clock

    def ask_all(self) -> None:
        """The questions about balance come first, since the first questions get the most time."""
        self._ask(VALUE, partial(_if_it_fits, symcount.game_value))
        self._ask(GAMES, symcount.count_games)
        self._ask(ODDS["random"], self._random_odds, needs=GAMES)
        self._ask_with_a_table()
        self._ask(OPENING_ODDS, _opening_odds, needs=ODDS["random"])
        self._ask(POSITIONS, symcount.count_positions)
        self._ask(CLASSES, partial(symcount.count_positions, up_to="symmetry"), needs=POSITIONS)
        if self.game.shape is not None:  # a custom game is designed to be played, and not filled by a coin
            self._ask(FILLS, symcount.count_fills)
        for counted in _COUNTS:
            self._ask_for_classes(counted)

    def _ask_with_a_table(self) -> None:
        """One solved table serves all these questions, and is dropped after them."""
        self._ask(_TABLE, partial(_if_it_fits, symcount.solved_table))
        table: SolvedTable | None = self.results.pop(_TABLE, None)
        self._engine = replace(self._engine, table=table)
        if table is not None:
            self._ask(SOLUTION, symcount.solve)
        self._ask(OPENING_VALUES, self._opening_values, needs=VALUE if table is None else None)
        for player in "depth-2", "perfect":
            self._ask(ODDS[player], partial(symcount.play_odds, x=player, o=player), needs=_TABLE)
        self._engine = replace(self._engine, table=None)
        self.causes.pop(_TABLE, None)

    def _ask_for_classes(self, counted: str) -> None:
        """The classes themselves and Burnside's sum, where there are few enough classes to draw."""
        most = most_boards(self.game.cells)
        if counted not in self.results or self.results[counted].total > most * self.game.group_order:
            return

        def first_classes(game: Game, engine: Engine) -> list[Any]:
            cost = {"engine": engine} if counted == POSITIONS else {}  # the others build no table
            return list(islice(_LISTINGS[counted](game, up_to="symmetry", **cost), most + 1))

        self._ask(listing_of(counted), first_classes)
        if len(self.results.get(listing_of(counted), ())) > most:
            del self.results[listing_of(counted)]
        else:
            self._ask(terms_of(counted), partial(symcount.burnside_table, _COUNTS[counted]))

    def _ask(self, command: str, question: Callable[..., Any], needs: str | None = None) -> None:
        """`needs` is a cheaper question. If that was out of reach, this one is not tried."""
        seconds = self._seconds_for(needs)
        if seconds < _LEAST_SECONDS and self._clock.seconds is not None:
            self.causes[command] = (
                f"the time limit of {self._clock.seconds:g} s ran out before `symcount {command}`"
            )
        elif needs == _TABLE and needs in self.causes:
            self.causes[command] = f"`symcount {command}` needs a table of every position"
        elif needs in self.causes:
            self.causes[command] = f"`symcount {command}` takes more work than `symcount {needs}`"
        else:
            try:
                self.results[command] = question(self.game, engine=self._engine_for(command, seconds))
            except TooLargeError as refusal:
                self.causes[command] = f"{refusal.cause}. `symcount {command}` has no time limit"
            except UnsupportedError as refusal:
                self.causes[command] = str(refusal)

    def _seconds_for(self, needs: str | None) -> float:
        if self._clock.seconds is not None:
            return float(f"{self._clock.left / 2:.2g}")  # rounded, since a message may show it
        return _SECONDS_FOR_PLAYERS if needs == _TABLE else _SECONDS

    def _engine_for(self, command: str, seconds: float) -> Engine:
        show = self._engine.progress

        def progress(stage: str, done: int, total: int | None) -> None:
            if callable(show):
                show(f"{command}: {stage}", done, total)

        return Clock(seconds).watching(replace(self._engine, progress=progress, time_limit=seconds))

    def _random_odds(self, game: Game, engine: Engine) -> Tally[Fraction]:
        if odds_follow_from_games(game):
            odds: Tally[Fraction] = odds_of_games(self.results[GAMES])
            return odds
        return symcount.random_play_odds(game, engine=engine)

    def _opening_values(self, game: Game, engine: Engine) -> list[tuple[str, int | None]]:
        """The value after each opening, and the moves left. A search finds only the value."""
        children = [game.play(move.cells[0]) for move in self.openings]
        if engine.table is None:
            return [(symcount.game_value(child, engine=engine), None) for child in children]
        solutions = [symcount.solve(child, engine=engine) for child in children]
        return [(solution.value, solution.plies) for solution in solutions]


def listing_of(counted: str) -> str:
    """The command that lists the classes of the games, the positions or the fills."""
    option = {GAMES: " --games", POSITIONS: "", FILLS: " --fills"}[counted]
    return f"export{option} --up-to symmetry"


def terms_of(counted: str) -> str:
    """The command that shows Burnside's sum for them."""
    return f"{counted} --explain"


def _if_it_fits(question: Callable[..., Any], game: Game, engine: Engine) -> Any:
    """A forecast saves waiting for the time limit. A method that the user named is tried in any case."""
    if engine.method == "auto" and not symcount.forecast(question, game, engine=engine).fits:
        raise TooLargeError("perfect play is predicted to take more time or memory than there is")
    return question(game, engine=engine)


def _opening_odds(game: Game, engine: Engine) -> list[Tally[Fraction] | None]:
    comparison = Comparison(game, None, parts=["odds"])
    return [move.odds for move in comparison.completed(partial(answer_with, engine))]
