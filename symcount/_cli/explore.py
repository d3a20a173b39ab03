"""`explore`: starts the web app on the game that the command names."""

import threading
import webbrowser
from argparse import Namespace
from dataclasses import replace

from symcount import InvalidArgumentError
from symcount._cli.asking import engine_from
from symcount._cli.files import say
from symcount._cli.games import NAMES, game_and_moves_from
from symcount._explorer.answers import first_page

try:
    from symcount._explorer.server import run_server
except ImportError as error:
    raise InvalidArgumentError("explore needs aiohttp: pip install 'symcount[explore]'") from error

# For each request, unless the options say otherwise.
_SECONDS, _MEMORY = 60, 2 << 30


def serve(args: Namespace) -> None:
    def announce(address: str) -> None:
        print(address, flush=True)
        say("Open that address in a browser. Ctrl-C stops the server.")
        if not args.no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    game, moves = game_and_moves_from(args)
    with engine_from(args) as given:
        engine = replace(
            given, time_limit=given.time_limit or _SECONDS, memory_limit=given.memory_limit or _MEMORY
        )
        run_server(first_page(game, moves, engine, NAMES.split(", ")), engine, args.port or 0, announce)
