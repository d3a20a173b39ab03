"""`symcount report`: lays out one HTML page about a game, from the answers that `findings` gets."""

import os
from argparse import Namespace
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import symcount
from symcount import Game, InvalidArgumentError
from symcount._cli.asking import engine_from, with_progress
from symcount._cli.files import output_file, refuse_other_formats, say
from symcount._cli.findings import (
    CLASSES,
    FILLS,
    GAMES,
    ODDS,
    OPENING_ODDS,
    OPENING_VALUES,
    POSITIONS,
    SOLUTION,
    VALUE,
    Findings,
    listing_of,
    terms_of,
)
from symcount._cli.games import describe_game, game_from, read_size
from symcount._cli.output import advice_on_symmetries
from symcount._views.balance import move_names, odds_table, players_table
from symcount._views.captions import cell_of, rules_text, status_text
from symcount._views.page import (
    Section,
    collapsed,
    embedded_chart,
    heat_map,
    missing,
    page,
    paragraph,
    scrolling,
    verdict,
)
from symcount._views.results import (
    breakdown_table,
    cell_text,
    fair_fills_table,
    positions_table,
    terms_table,
    totals_table,
    value_text,
)
from symcount._views.svg import board_svg
from symcount._views.tables import TextTable
from symcount._views.wording import counted


def report(args: Namespace) -> None:
    game = game_from(args)
    refuse_other_formats(args.output)
    if find_spec("matplotlib") is None:
        raise InvalidArgumentError("the report's charts need matplotlib: pip install 'symcount[report]'")
    os.environ.pop("MPLBACKEND", None)  # matplotlib checks it on import, and the charts need no backend
    _charts()  # loaded before the questions, which then know how much time is left
    with output_file(args.output) as file, engine_from(args) as engine:
        with with_progress(engine) as watched:
            findings = Findings(game, watched, args.clock)
            findings.ask_all()
        file.write(page(_title(game, args), list(_sections(findings))))
    if findings.causes:
        note = f"Out of reach, and marked so on the page: {', '.join(findings.causes)}."
        say(" ".join([note, *advice_on_symmetries(game)]))


def _charts() -> Any:
    """The module needs matplotlib, which is optional."""
    from symcount._views import charts

    return charts


def _title(game: Game, args: Namespace) -> str:
    rules = rules_text(describe_game(game))
    if not args.game or read_size(args.game):
        return rules
    name = args.game.encode(errors="surrogateescape").decode(errors="replace")  # under any locale
    return f"{name}: {rules}"


def _sections(findings: Findings) -> Iterator[Section]:
    yield _balance(findings)
    yield _openings(findings)
    yield _lengths(findings)
    yield _board(findings.game)
    yield _move_sequences(findings)
    yield _positions(findings)
    if findings.game.shape is not None:
        yield _fills(findings)
    for noun, counted_by in ("games", GAMES), ("positions", POSITIONS), ("fills", FILLS):
        yield from _classes(findings, noun, counted_by)


def _notes(findings: Findings, *commands: str) -> list[str]:
    """A note for each of these questions that was out of reach."""
    return [
        missing(f"Out of reach: {findings.causes[each]}.") for each in commands if each in findings.causes
    ]


def _odds_by_player(findings: Findings) -> dict[str, Any]:
    return {
        player: findings.results[command] for player, command in ODDS.items() if command in findings.results
    }


def _balance(findings: Findings) -> Section:
    parts = _value(findings)
    if odds := _odds_by_player(findings):
        parts.append(players_table("both play", odds).html())
        parts.append(
            paragraph(
                "A random player makes any move. A depth-2 player takes a win, and otherwise avoids a loss "
                "on the next move. A perfect player makes any move that keeps the value, and need not hurry."
            )
        )
    if "random" in odds:
        parts.append(collapsed("exact odds at random", odds_table(odds["random"])))
    parts += _notes(findings, *ODDS.values())
    return Section("Balance", "Who wins, between players of three strengths.", parts)


def _value(findings: Findings) -> list[str]:
    solution = findings.results.get(SOLUTION)
    value = solution.value if solution else findings.results.get(VALUE)
    if value is None:
        return _notes(findings, VALUE)
    if value == "Draw":
        return [verdict("With perfect play, it is a draw.")]
    if solution and solution.plies:
        length = "1 ply" if solution.plies == 1 else f"{solution.plies} plies"
        return [verdict(f"With perfect play, {value} wins within {length}.")]
    return [verdict(f"With perfect play, {value} wins.")]


def _openings(findings: Findings) -> Section:
    game = findings.game
    meaning = "Each class of first moves, with the result of perfect play after it."
    if not findings.openings:
        return Section("Opening moves", meaning, [missing("There is no move: the game is over.")])

    columns = move_names(findings.openings)
    if values := findings.results.get(OPENING_VALUES):
        columns["value"] = [value_text(value) for value, _ in values]
        if all(plies is not None for _, plies in values):
            columns["moves left"] = [str(plies) for _, plies in values]
    picture = []
    if odds := findings.results.get(OPENING_ODDS):
        wins = [each.x_wins if game.turn == "X" else each.o_wins for each in odds]
        by_cell: dict[int, Any] = {}
        for opening, chance in zip(findings.openings, wins, strict=True):
            for cell in map(cell_of, opening.cells):
                by_cell[cell] = max(chance, by_cell.get(cell, 0))  # with either piece, the better mark's
        picture = [heat_map(game.board.replace("/", ""), game.points or game.shape, by_cell)]
        meaning += f" The board shows {game.turn}'s chance to win if both then play at random."
    table = [TextTable.of_columns(columns).html()] if values else []
    return Section("Opening moves", meaning, table + picture + _notes(findings, OPENING_VALUES, OPENING_ODDS))


def _lengths(findings: Findings) -> Section:
    if odds := _odds_by_player(findings):
        parts = [embedded_chart(_charts().length_chart(odds), "the chance of each length of game")]
    else:
        parts = [missing("It needs the odds, which are out of reach.")]
    return Section(
        "Length of a game", "The chance that a game between two such players ends at each ply.", parts
    )


def _board(game: Game) -> Section:
    facts = [
        f"{counted(len(game.lines), 'line')} and a symmetry group of order {game.group_order:,}.",
        f"The start is at {status_text(game.ply, game.turn, game.outcome)}.",
        *advice_on_symmetries(game),
    ]
    picture = board_svg(game.board.replace("/", ""), game.points or game.shape)
    return Section("The board", " ".join(facts), [picture])


def _move_sequences(findings: Findings) -> Section:
    parts = _notes(findings, GAMES)
    if games := findings.results.get(GAMES):
        chart = _chart_by_ply(games, "number of move sequences")
        parts += [chart, totals_table(games).html(), collapsed("by ply", breakdown_table(games))]
    meaning = (
        "How many different games there are. This is not how long a game lasts: "
        "long sequences are the most numerous, but each is far less likely to be played."
    )
    return Section("Move sequences", meaning, parts)


def _positions(findings: Findings) -> Section:
    parts = []
    if positions := findings.results.get(POSITIONS):
        parts += [_chart_by_ply(positions, "number of positions"), positions_table(positions).html()]
        if classes := findings.results.get(CLASSES):
            parts.append(TextTable((), [("total, up to symmetry", cell_text(classes.total))]).html())
        parts.append(collapsed("by ply", breakdown_table(positions)))
    return Section("Positions", "Boards that play can reach.", parts + _notes(findings, POSITIONS, CLASSES))


def _chart_by_ply(tally: symcount.Tally[int], axis: str) -> str:
    return embedded_chart(_charts().by_ply_chart(tally.by_ply, axis), f"the {axis} at each ply")


def _fills(findings: Findings) -> Section:
    parts = _notes(findings, FILLS)
    if fills := findings.results.get(FILLS):
        chart = embedded_chart(_charts().fill_chart(fills.by_marks), "the odds of a fill over p")
        parts += [
            chart,
            fair_fills_table(fills).html(),
            collapsed("by number of X's", breakdown_table(fills)),
        ]
    return Section("Fills", "Who has a line when a coin marks every empty cell.", parts)


def _classes(findings: Findings, noun: str, counted_by: str) -> Iterator[Section]:
    """There is a section only if the classes were few enough to list."""
    parts = _notes(findings, terms_of(counted_by), listing_of(counted_by))
    if terms := findings.results.get(terms_of(counted_by)):
        parts.append(terms_table(terms).html())
    if classes := findings.results.get(listing_of(counted_by)):
        parts.append(scrolling(symcount.gallery(findings.game, classes).svg))
    if parts:
        meaning = "The classes number the mean of what each symmetry leaves unchanged (Burnside's lemma)."
        yield Section(f"Classes of {noun}", meaning, parts, wide=True)
