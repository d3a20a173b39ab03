"""The game that a command line names. It is built in the order of `game_from`: rules, board and moves."""

import json
import os
import re
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from reprlib import repr as brief
from typing import Any

from symcount import Canonical, Game, InvalidArgumentError, InvalidBoardError, InvalidGameError, SymcountError
from symcount._cli.files import read_input
from symcount._cli.models import EXAMPLES
from symcount._cli.values import TIMES_SIGNS, is_given
from symcount._views.wording import lacking

NAMES = (
    "tic-tac-toe, connect-four, qubic, gomoku, notakto, wild, order-and-chaos, squava, connect6, score-four"
)


def read_size(text: str) -> tuple[int, ...] | None:
    """The shape that `5x5`, `5×5` or `4x4x4` spells, or None. A lone `5` is a square."""
    sides = [side.strip() for side in re.split(TIMES_SIGNS, text)]
    if not all(re.fullmatch(r"\d{1,100}", side) for side in sides):
        return None
    shape = tuple(map(int, sides))
    return shape * 2 if len(shape) == 1 else shape


def describe_game(game: Game) -> dict[str, Any]:
    """What the game's file would hold."""
    fields: dict[str, Any] = json.loads(game.to_json())
    return fields


def game_from(args: Namespace) -> Game:
    """Takes GAME, changes its rules by the options, sets the board up, and plays the moves."""
    return _started(rules_from(args), board_from(args), args)


def game_for_fills(args: Namespace) -> tuple[Game, str | None]:
    """The game, and the keyword `board` for a question about fills.

    A fill has no turns, so its board may be one that play cannot reach. No `Game` can hold such a board, so
    it is given apart, beside a game on the empty board. For a legal board, the second item is None.
    """
    game = rules_from(args)
    board = board_from(args)
    try:
        return _started(game, board, args), None
    except InvalidBoardError:
        needs_turns = any(option is not None for option in (args.turn, args.play, args.drop))
        if board is None or needs_turns:
            raise
    return game.at("." * game.cells), as_read(game.canonicalize(board, **notation_options(args)))


def as_read(canonical: Canonical) -> str:
    """The board that was given, in symcount's notation. Each mark goes back to the cell that it came from."""
    marks = canonical.board.replace("/", "")
    returned = (marks[cell] for cell in canonical.permutation)
    return "".join(symbol if symbol == "/" else next(returned) for symbol in canonical.board)


def game_and_moves_from(args: Namespace) -> tuple[Game, Sequence[Any]]:
    """The game before its --play or --drop, and those moves."""
    game = _on_the_board(rules_from(args), board_from(args), args)
    return game, _moves_from(game, args)


def _started(game: Game, board: str | bytes | None, args: Namespace) -> Game:
    game = _on_the_board(game, board, args)
    return game.play(*_moves_from(game, args))


def _on_the_board(game: Game, board: str | bytes | None, args: Namespace) -> Game:
    if board is None and args.turn is None:
        return game
    options_not_to_advise = ["turn"] if args.question == "canon" else []
    with lacking(*options_not_to_advise):
        return game.at(game.board if board is None else board, turn=args.turn, **notation_options(args))


def rules_from(args: Namespace) -> Game:
    """The game before any --board or moves. A game file may still give it a board."""
    game = _named_rules(args)
    return game.with_all_symmetries() if args.all_symmetries else game


def _named_rules(args: Namespace) -> Game:
    name = "3x3" if args.game is None else args.game
    changes = rule_options(args)
    if shape := read_size(name):
        return Game.grid(shape, **changes)
    game = _by_name_or_file(name)
    if not changes:
        return game
    if game.shape is None and not changes.keys() <= {"misere", "pieces", "maker", "turns", "blocked"}:
        raise InvalidGameError(
            "-k, --wrap, --gravity, --no-diagonals, --losing, --exact and --pattern are for grids, and this "
            "file lists its own lines; change them there"
        )
    changed = _with_rules(game, changes)
    # A file's board must be legal under the new rules too, unless it is replaced or is the usual start.
    is_replaced = args.board is not None or args.board_file is not None
    is_usual_start = game.ply == 0 and game.turn == game.turns.lstrip("(")[0]
    if is_replaced or is_usual_start:
        return changed
    with lacking("turn"):  # --turn applies only after this board is checked, so it cannot help
        return changed.at(game.board, turn=game.turn)


def _by_name_or_file(name: str) -> Game:
    with suppress(InvalidGameError):
        return Game.named(name)
    try:
        if os.path.lexists(name):
            return Game.from_json(read_input(name, "game file"))
    except InvalidGameError:
        if not name.endswith(".py"):
            raise
    if name in EXAMPLES.split(", ") or (name.endswith(".py") and os.path.lexists(name)):
        raise InvalidGameError(
            f"{brief(name)} is a game written in Python, which only `symcount graph` and "
            "`symcount explore` take"
        )
    looks_like_a_board = name and set(name.upper()) <= set("XO./_")
    hint = " For a board, use --board." if looks_like_a_board else ""
    raise InvalidGameError(f"{brief(name)} is not a size such as 5x5, a name ({NAMES}) or a game file.{hint}")


def _with_rules(game: Game, changes: dict[str, Any]) -> Game:
    """The game with these keywords changed, on an empty board."""
    arguments = describe_game(game)
    whole_group = arguments.pop("all_symmetries", False)
    del arguments["version"], arguments["board"], arguments["turn"]
    if "k" in changes or "pattern" in changes:  # each of the two replaces the other
        arguments |= {"k": None, "pattern": None}
    changed = Game(**arguments | changes) if game.shape is None else Game.grid(**arguments | changes)
    return changed.with_all_symmetries() if whole_group else changed


def rule_options(args: Namespace) -> dict[str, Any]:
    """The arguments of `Game.grid` that were given as options."""
    names = "k wrap gravity misere pieces maker turns blocked losing exact pattern"
    options = {name: getattr(args, name) for name in names.split() if is_given(getattr(args, name))}
    if args.no_diagonals:
        options["diagonals"] = False
    return options


def board_from(args: Namespace) -> str | bytes | None:
    return args.board if args.board_file is None else read_input(args.board_file, "board")


def notation_options(args: Namespace) -> dict[str, Any]:
    return {"marks": args.marks, "order": args.order or "rows"}


def _moves_from(game: Game, args: Namespace) -> Sequence[Any]:
    if args.play is not None:
        return _cells_in(args.play, game)
    if args.drop is None:
        return ()
    if not game.columns:
        remedy = "add --gravity, or use --play" if game.shape else "use --play"
        raise InvalidGameError(f"--drop needs a game with gravity; {remedy}")
    return game.drop_moves(args.drop, first=1 if args.first_column is None else args.first_column)


def _cells_in(text: str, game: Game) -> Sequence[Any]:
    try:
        return game.read_moves(text)
    except (InvalidArgumentError, InvalidBoardError) as fault:
        if _reads_as_columns(text, game):
            raise type(fault)(f"{fault}; if these are columns, give them to --drop") from None
        raise


def _reads_as_columns(text: str, game: Game) -> bool:
    with suppress(SymcountError):
        return bool(game.drop_moves(text))
    return False
