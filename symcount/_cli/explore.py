"""`explore`: starts the web app on the game or the model that the command names."""

import shlex
import sys
import threading
import webbrowser
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from reprlib import repr as brief

from symcount import Engine, Game, InvalidArgumentError, InvalidGameError, state_graph
from symcount._cli.asking import engine_from, with_progress
from symcount._cli.files import say
from symcount._cli.games import NAMES, game_and_moves_from, game_from, read_size
from symcount._cli.models import EXAMPLES, model_named
from symcount._cli.parser import game_options_given, parse_game
from symcount._explorer.explorer import Explorer

try:
    from symcount._explorer.server import run_server
except ImportError as error:
    raise InvalidArgumentError("explore needs aiohttp: pip install 'symcount[explore]'") from error

# For each request, unless the options say otherwise.
_SECONDS, _MEMORY = 60, 2 << 30
_LONGEST_GAME = 20_000  # characters, which are enough to block every cell of any board


def serve(args: Namespace) -> None:
    def announce(address: str) -> None:
        print(address, flush=True)
        say("Open that address in a browser. Ctrl-C stops the server.")
        if not args.no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with engine_from(args) as engine:
        explorer = new_explorer(engine)
        if _is_a_model(args.game):
            _open_model(explorer, args, engine)
        else:
            explorer.open_game(*game_and_moves_from(args))
        run_server(explorer, args.port or 0, announce)


def new_explorer(engine: Engine) -> Explorer:
    for_a_request = replace(
        engine, time_limit=engine.time_limit or _SECONDS, memory_limit=engine.memory_limit or _MEMORY
    )
    return Explorer(for_a_request, NAMES.split(", "), _read_game)


def _is_a_model(name: str | None) -> bool:
    return name is not None and (name in EXAMPLES.split(", ") or name.lower().endswith(".py"))


def _open_model(explorer: Explorer, args: Namespace, engine: Engine) -> None:
    if unusable := [*game_options_given(args), *(["--table"] if args.table else [])]:
        raise InvalidArgumentError(f"{unusable[0]} does not apply to a model, whose rules are in its file")
    # Standard output holds only the address, whatever the user's code prints.
    with redirect_stdout(sys.stderr), with_progress(engine) as watched:
        explorer.open_model(Path(args.game).name, state_graph(model_named(args.game), engine=watched))


def _read_game(text: str) -> Game:
    """A request's game, such as "connect-four" or "5x5 -k 4". It is never looked for on disk."""
    if len(text) > _LONGEST_GAME:
        raise InvalidGameError(f"a game that is no game file can have at most {_LONGEST_GAME:,} characters")
    try:
        args = parse_game(shlex.split(text))
    except ValueError as error:
        raise InvalidGameError(f"{brief(text)} is no game: {error}") from None
    if not read_size(args.game) and args.game.lower() not in NAMES.split(", "):
        raise InvalidGameError(
            f"no game is named {brief(args.game)}; give a size such as 5x5, or a name ({NAMES})"
        )
    return game_from(args)
