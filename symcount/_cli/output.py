"""Writes an answer as a table, JSON or CSV. A heading says what was counted, and for which game."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from typing import Any

from symcount import Game, __version__
from symcount._cli.files import say
from symcount._cli.games import describe_game
from symcount._views.board_layout import board_lines
from symcount._views.captions import rules_text, status_text
from symcount._views.records import Record, flattened, write_csv, write_json

VERSION = {"symcount": __version__}  # the last key of any JSON

_UP_TO = {"symmetry": "up to symmetry", "equivalent-moves": "with equivalent moves counted once"}


def qualified(title: str, args: Namespace) -> str:
    """The title, with the options that narrow its meaning."""
    parts = [title]
    if args.up_to:
        parts.append(_UP_TO[args.up_to])
    if args.max_ply is not None and args.sample is None:
        parts.append(f"as far as ply {args.max_ply}")
    if args.p is not None:
        parts.append(f"with chance {args.p} of X")
    return ", ".join(parts)


def heading(title: str, game: Game, args: Namespace, board: str | None = None) -> list[str]:
    """The lines above an answer. They show the board as it was read.

    `board` is one that play cannot reach, as `game_for_fills` gives it.
    """
    lines = [qualified(title, args), f"Game: {rules_text(describe_game(game))}"]
    if args.up_to:
        order = group_order(game, args, board)
        symmetries = f"Symmetries: a group of order {order:,}"
        if order < game.group_order:
            symmetries += f", those of the game's {game.group_order:,} that fix the start"
        lines += [symmetries, *advice_on_symmetries(game)]
    is_usual_start = game.ply == 0 and not game.blocked and game.turn == "X"
    has_a_given_board = args.board is not None or args.board_file is not None
    if board is not None:
        lines += ["Start: these marks, and no turn", *board_lines(board, points=game.points)]
    elif has_a_given_board or not is_usual_start:
        lines.append(f"Start: {status_text(game.ply, game.turn, game.outcome)}")
        lines += board_lines(game.board, points=game.points)
    return lines


def group_order(game: Game, args: Namespace, board: str | None = None) -> int:
    """The order of the group by which `--up-to` merges: under "symmetry", that which fixes the start."""
    if args.up_to != "symmetry" or not (board or game.ply):
        return game.group_order
    return game.group_order // game.canonicalize(board or game.board).multiplicity


def advice_on_symmetries(game: Game) -> list[str]:
    """A line for a custom game that was given no symmetries, and none for any other."""
    if game.shape or game.group_order > 1 or "all_symmetries" in describe_game(game):
        return []
    return ["The game lists no symmetries, so nothing is merged; --all-symmetries finds any that it has."]


def start_record(game: Game, args: Namespace, board: str | None = None) -> Record:
    """For JSON, those facts of the heading that a game file cannot hold."""
    given: Record = {} if board is None else {"given": board}
    if args.up_to:
        given["group_order"] = group_order(game, args, board)
    return given


def question_record(args: Namespace) -> Record:
    """The question, with those of its arguments that were given."""
    p = None if args.p is None else str(args.p)
    given = {"of": getattr(args, "of", None), "up_to": args.up_to, "max_ply": args.max_ply, "p": p}
    given |= {"x": args.x, "o": args.o}
    return {"question": args.question} | {name: value for name, value in given.items() if value is not None}


def show(
    args: Namespace,
    game: Game,
    *,
    head: Sequence[str],
    blocks: Iterable[str],
    json: dict[str, Any],
    csv: Sequence[Record],
    notes: Sequence[str] = (),
) -> None:
    """Prints one of `blocks`, `json` and `csv`, as `--format` says. The blocks are the paragraphs of a table.

    What JSON or CSV has no place for, such as the `notes`, goes to standard error.
    """
    if args.format == "json":
        write_json({"game": describe_game(game), **question_record(args), **json, **VERSION}, sys.stdout)
    elif args.format == "csv":
        say("\n".join(head))
        write_csv(flattened(csv), sys.stdout)
    else:
        paragraphs = ["\n".join(head), *blocks]
        if notes:
            paragraphs.append("\n".join(notes))
        print(*paragraphs, sep="\n\n")
        return
    sys.stdout.flush()
    for note in notes:
        say(note)
