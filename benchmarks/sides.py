"""What a job is, and the ways to run one: a call in this process, or a whole command."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import symcount
from symcount import Engine, Forecast, Game


class Timed(NamedTuple):
    call: Callable[[], Any]
    forecast: Callable[[], Forecast] | None = None
    untimed: Sequence[float] = ()  # the seconds within the call that do not count


Side = Callable[[], AbstractContextManager[Timed]]  # a context that does the untimed setup


class Job(NamedTuple):
    name: str
    side: Side
    peer: str | None = None  # the job whose time this one's is compared with
    same_answer: bool = True
    scale: float = 1  # a peer that does a share of the work has its time multiplied up
    repeats: int = 3
    on_request: bool = False  # it is so long that it runs only when a word picks it


def unmatched(name: str, side: Side, peer: str | None = None, repeats: int = 3) -> Job:
    return Job(name, side, peer, same_answer=False, repeats=repeats)


def ours(
    question: str,
    game: Game,
    part: Callable[[Any], Any] = lambda tally: tally.total,
    method: str = "auto",
    memory_limit: int | None = None,
    **options: Any,
) -> Side:
    function, engine = getattr(symcount, question), Engine(method, threads=2, memory_limit=memory_limit)

    def side() -> AbstractContextManager[Timed]:
        _load_kernels(question)
        return nullcontext(
            Timed(
                lambda: part(function(game, engine=engine, **options)),
                partial(symcount.forecast, function, game, engine=engine, **options),
            )
        )

    return side


def outside(module: str, function: str, *arguments: int, warm_up: tuple[int, ...] | None = None) -> Side:
    def side() -> AbstractContextManager[Timed]:
        call = getattr(import_module(module), function)
        if warm_up:
            call(*warm_up)
        return nullcontext(Timed(partial(call, *arguments)))

    return side


def whole_command(words: str, *, first_run: bool = False) -> Side:
    """The installed `symcount`, from its start to its exit. A first run finds no compiled kernels."""
    command = [Path(sys.executable).with_name("symcount"), *words.split(), "--format", "json"]

    @contextmanager
    def side() -> Iterator[Timed]:
        with tempfile.TemporaryDirectory() as empty:
            environment = os.environ | {"NUMBA_CACHE_DIR": empty} if first_run else None
            yield Timed(
                lambda: json.loads(subprocess.check_output(command, env=environment))["result"]["total"]
            )

    return side


def whole_script(module: str, function: str, *arguments: int) -> Side:
    command = [sys.executable, "-c", f"import {module}; print({module}.{function}(*{arguments}))"]
    call = partial(subprocess.check_output, command, cwd=Path(__file__).parent, text=True)
    return lambda: nullcontext(Timed(lambda: call().strip()))


@contextmanager
def on_workers(count: int, game: Game) -> Iterator[Timed]:
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=count, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None,
        memory_limit="8GiB",
    )  # fmt: skip
    with cluster, Client(cluster) as client:
        engine = Engine(cluster=client)
        symcount.count_games(Game.grid((8, 8)), engine=engine)
        yield Timed(lambda: symcount.count_games(game, engine=engine).total)


def _load_kernels(question: str) -> None:
    """On other games than those that are timed. symcount keeps no result from one call to the next."""
    symcount.count_fills(Game.grid((3, 30), 3), engine=Engine("frontier"))
    for count in (symcount.count_values, symcount.count_games):
        count(Game.grid((3, 3)), engine=Engine("layers"))
    if question == "count_values":
        symcount.count_values(Game.grid((3, 3)), engine=Engine("planes"))
    if question == "game_value":
        symcount.game_value(Game.grid((7, 7), pattern="XXXX"), engine=Engine("search"))
        symcount.game_value(Game.named("wild"), engine=Engine("search"))
    if question in ("count_games", "count_positions"):
        getattr(symcount, question)(Game.grid((4, 5), 3, gravity=True), engine=Engine("columns"))
