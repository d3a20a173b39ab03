"""Makes a command's `Engine`, calls the library with it, and handles `--verify` and `--forecast`."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from symcount import Engine, Game, InvalidArgumentError, SolvedTable, TooLargeError, forecast, verify
from symcount._cli.files import say
from symcount._cli.output import heading, show, start_record
from symcount._views.progress import progress_bar
from symcount._views.results import forecast_table

_CONNECT_SECONDS = 10


@contextmanager
def engine_from(args: Namespace) -> Iterator[Engine]:
    """The engine that the options describe. Any connection to a cluster lasts as long as this block."""
    engine = Engine(
        method=args.method or "auto",
        threads=args.threads,
        memory_limit=args.memory_limit,
        checkpoint=args.checkpoint,
        time_limit=args.time_limit,
        table=None if args.table is None else SolvedTable.load(args.table),
    )
    engine = args.clock.watching(engine)
    if args.scheduler is None:
        yield engine
        return
    with _connect(args.scheduler) as client:
        yield replace(engine, cluster=client)


@contextmanager
def with_progress(engine: Engine) -> Iterator[Engine]:
    """One bar for all the jobs in this block. Nothing else may write to the terminal meanwhile."""
    with progress_bar() as draw:

        def report(stage: str, done: int, total: int | None) -> None:
            if callable(engine.progress):  # the command's clock
                engine.progress(stage, done, total)
            draw(stage, done, total)

        yield replace(engine, progress=report)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InvalidArgumentError("--scheduler needs Dask: pip install 'symcount[cluster]'") from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InvalidArgumentError(
            f"no Dask scheduler answers at {address!r} ({error}); give the address that `dask scheduler` "
            "prints, such as tcp://HOST:8786"
        ) from error
    if not client.scheduler_info().get("workers"):
        say(f"symcount: the scheduler has no workers yet; start some with `dask worker {address}`")
    return client


class Reply(NamedTuple):
    """The result of a question, with what is to be said beside it."""

    result: Any
    verdict: dict[str, Any]  # further keys for JSON, which say how the result was checked
    notes: list[str]  # the same in sentences


def ask(question: Callable[..., Any], game: Game, engine: Engine, verified: bool, **arguments: Any) -> Reply:
    """Calls `question`, a public function. If it is to be `verified`, a second method must agree."""
    with with_progress(engine) as watched:
        if not verified:
            return Reply(question(game, engine=watched, **arguments), {}, [])
        try:
            checked = verify(question, game, engine=watched, **arguments)
        except TooLargeError as refusal:
            first_method_fits = refusal.forecast and refusal.forecast.fits
            if not first_method_fits:
                raise
            advice = f"{refusal.advice}. " if refusal.advice else ""
            raise TooLargeError(
                f"cannot verify: {refusal.cause}", f"{advice}Leave out --verify for an unchecked result"
            ) from None
    verdict = {"verified": True, "methods": checked.methods, "by_checksum": checked.by_checksum}
    notes = [_agreement(checked.methods, checked.by_checksum)] if checked.methods else []
    return Reply(checked.result, verdict, notes)


def show_forecast(
    args: Namespace, title: str, question: Callable[..., Any], game: Game, **arguments: Any
) -> None:
    with engine_from(args) as engine:
        expected = forecast(question, game, engine=engine, **arguments)
    show(
        args,
        game,
        head=heading(f"Forecast: {title}", game, args, arguments.get("board")),
        blocks=[forecast_table(expected).text()],
        json={**start_record(game, args, arguments.get("board")), "forecast": asdict(expected)},
        csv=[asdict(expected)],
    )


def _agreement(methods: tuple[str, ...], by_checksum: bool) -> str:
    if len(methods) > 2:
        agreed = f"each figure was computed by two of {', '.join(methods)}"
    else:
        agreed = f"computed by {methods[0]}, and again by {methods[1]}"
    if by_checksum:
        agreed += ", as a checksum of all the rows"
    return f"Verified: {agreed}."
