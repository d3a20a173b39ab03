"""`symcount report`: one page about a game. Each section has a time limit, so any game gets a page."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import islice
from typing import Any

import symcount
from symcount import Engine, Game, InvalidArgumentError, Move, TooLargeError, UnsupportedError
from symcount._cli.asking import engine_from, with_progress
from symcount._cli.files import output_file, refuse_other_formats, say
from symcount._cli.games import describe_game, game_from, read_size
from symcount._cli.output import advice_on_symmetries
from symcount._questions.moves import odds_follow_from_games
from symcount._views.captions import cell_of, rules_text, status_text
from symcount._views.derived import odds_of_games, solution_before
from symcount._views.gallery import most_boards
from symcount._views.page import Section, collapsed, embedded_chart, heat_map, missing, page, scrolling
from symcount._views.results import (
    breakdown_table,
    cell_text,
    fair_fills_table,
    positions_table,
    solution_table,
    terms_table,
    totals_table,
)
from symcount._views.svg import board_svg
from symcount._views.tables import TextTable
from symcount._views.wording import counted

_SECONDS = 15


def report(args: Namespace) -> None:
    game = game_from(args)
    refuse_other_formats(args.output)
    if find_spec("matplotlib") is None:
        raise InvalidArgumentError("the report's charts need matplotlib: pip install 'symcount[report]'")
    os.environ.pop("MPLBACKEND", None)  # matplotlib checks it on import, and the charts need no backend
    title = rules_text(describe_game(game))
    if args.game and not read_size(args.game):
        name = args.game.encode(errors="surrogateescape").decode(errors="replace")  # under any locale
        title = f"{name}: {title}"
    with output_file(args.output) as file, engine_from(args) as engine:
        with with_progress(engine) as watched:
            parts = _Parts(game, watched)
            text = page(title, _sections(game, parts))
        file.write(text)
    if parts.out_of_reach:
        say(f"Out of reach, and marked so on the page: {', '.join(parts.out_of_reach)}.")


class _Parts:
    """Makes parts of the page, or a note on why one is missing."""

    def __init__(self, game: Game, engine: Engine) -> None:
        self._game, self._engine = game, engine
        self.results: dict[str, Any] = {}
        self.out_of_reach: list[str] = []

    def make(
        self, command: str, question: Callable[..., Any], draw: Callable[[Any], list[str]], needs: str = ""
    ) -> list[str]:
        """`needs` names a cheaper part. If that was out of reach, this one is not tried."""
        cause = f"`symcount {command}` takes more work than the {needs}, which are out of reach too"
        if needs not in self.out_of_reach:
            try:
                self.results[command] = question(self._game, engine=self._timed(command))
                return draw(self.results[command])
            except TooLargeError as refusal:
                cause = f"{refusal.cause}. `symcount {command}` has no time limit"
            except UnsupportedError as refusal:
                cause = str(refusal)
        self.out_of_reach.append(command)
        return [missing(f"Out of reach: {cause}.")]

    def _timed(self, command: str) -> Engine:
        show = self._engine.progress

        def progress(stage: str, done: int, total: int | None) -> None:
            if callable(show):
                show(f"{command}: {stage}", done, total)

        return replace(self._engine, progress=progress, time_limit=self._engine.time_limit or _SECONDS)


def _sections(game: Game, parts: _Parts) -> list[Section]:
    def odds_once(game: Game, engine: Engine) -> Any:
        if odds_follow_from_games(game):
            return odds_of_games(parts.results["games"])
        return symcount.random_play_odds(game, engine=engine)

    def solution_once(game: Game, engine: Engine) -> Any:
        if (after := parts.results.get("moves")) and after[0].solution:
            return solution_before(after, game.turn)
        if engine.method == "auto" and not symcount.forecast(symcount.solve, game, engine=engine).fits:
            raise TooLargeError("perfect play is predicted to take more time or memory than there is")
        return symcount.solve(game, engine=engine)

    games = parts.make("games", symcount.count_games, _games)
    positions = parts.make("positions", symcount.count_positions, _positions)
    count_classes = partial(symcount.count_positions, up_to="symmetry")
    classes = parts.make("positions --up-to symmetry", count_classes, _classes, needs="positions")
    odds = parts.make("odds", odds_once, lambda tally: [totals_table(tally).html()], needs="games")
    moves = parts.make("moves", _moves_with_odds, partial(_moves, game), needs="odds")
    solution = parts.make("solve", solution_once, lambda best: [solution_table(best, game.columns).html()])
    fills = parts.make("fill", symcount.count_fills, _fills)
    board = board_svg(game.board.replace("/", ""), game.points or game.shape)
    facts = (
        f"{counted(len(game.lines), 'line')} and a symmetry group of order {game.group_order:,}. "
        f"The start is at {status_text(game.ply, game.turn, game.outcome)}."
    )
    facts = " ".join([facts, *advice_on_symmetries(game)])
    return [
        Section("The board", facts, [board]),
        Section("Opening moves", f"{game.turn}'s chance to win after each, if both play at random.", moves),
        Section("Random and perfect play", "The odds at random, and the result at best.", odds + solution),
        Section("Games", "Move sequences to a win or a full board.", games),
        Section("Positions", "Boards that play can reach.", positions[:2] + classes + positions[2:]),
        Section("Fills", "Who has a line when a coin marks every empty cell.", fills),
        *_class_sections(game, parts),
    ]


def _class_sections(game: Game, parts: _Parts) -> Iterator[Section]:
    """Burnside's sum and a picture, for whatever has few enough classes to draw."""
    kinds: list[tuple[str, str, Callable[..., Any], Callable[..., Iterator[Any]]]] = [
        ("games", "games", symcount.count_games, symcount.iter_games),
        ("positions", "positions", symcount.count_positions, symcount.iter_positions),
        ("fills", "fill", symcount.count_fills, symcount.iter_fills),
    ]
    most = most_boards(game.cells)

    def first_classes(listing: Callable[..., Iterator[Any]], game: Game, engine: Engine) -> list[Any]:
        cost = {"engine": engine} if listing is symcount.iter_positions else {}  # the others build no table
        return list(islice(listing(game, up_to="symmetry", **cost), most + 1))

    def draw(classes: list[Any]) -> list[str]:
        return [scrolling(symcount.gallery(game, classes).svg)] if len(classes) <= most else []

    for noun, command, count, listing in kinds:
        if command not in parts.results or parts.results[command].total > most * game.group_order:
            continue
        export = "export" if noun == "positions" else f"export --{noun}"
        if picture := parts.make(f"{export} --up-to symmetry", partial(first_classes, listing), draw):
            question = partial(symcount.burnside_table, count)
            table = parts.make(f"{command} --explain", question, lambda terms: [terms_table(terms).html()])
            meaning = "The classes number the mean of what each symmetry leaves unchanged (Burnside's lemma)."
            yield Section(f"Classes of {noun}", meaning, [*table, *picture], wide=True)


def _games(games: symcount.Tally[int]) -> list[str]:
    return _by_ply(games, totals_table(games), "games")


def _positions(positions: symcount.Tally[int]) -> list[str]:
    return _by_ply(positions, positions_table(positions), "positions")


def _by_ply(tally: symcount.Tally[int], totals: TextTable, noun: str) -> list[str]:
    from symcount._views.charts import by_ply_chart

    chart = embedded_chart(by_ply_chart(tally.by_ply, noun), f"{noun} by ply")
    return [chart, totals.html(), collapsed("by ply", breakdown_table(tally))]


def _classes(classes: symcount.Tally[int]) -> list[str]:
    return [TextTable((), [("total, up to symmetry", cell_text(classes.total))]).html()]


def _moves_with_odds(game: Game, engine: Engine) -> Sequence[Move]:
    moves = symcount.compare_moves(game, engine=engine)
    if moves and moves[0].odds is None:
        raise TooLargeError("the odds after each move take more time or memory than there is")
    return moves


def _moves(game: Game, moves: Sequence[Move]) -> list[str]:
    if not moves:
        return [missing("There is no move: the game is over.")]
    own = "x_wins" if game.turn == "X" else "o_wins"
    by_chance = sorted((getattr(move.odds, own), cell_of(each)) for move in moves for each in move.cells)
    chances = {cell: chance for chance, cell in by_chance}  # with either piece, that of the better mark
    return [heat_map(game.board.replace("/", ""), game.points or game.shape, chances)]


def _fills(fills: symcount.Fills[int]) -> list[str]:
    from symcount._views.charts import fill_chart

    chart = embedded_chart(fill_chart(fills.by_marks), "the odds of a fill over p")
    return [chart, fair_fills_table(fills).html(), collapsed("by number of X's", breakdown_table(fills))]
