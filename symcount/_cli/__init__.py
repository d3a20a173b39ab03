"""The command line. It turns a command's words into calls of the public API, and prints what they return.

It counts nothing itself. `_views/` makes the tables, records and pictures that it prints.

This file is the process: how it starts and stops, and the message and the exit status for each way to end.
To follow a command such as `symcount games 4x4`, read these next, in order:

    parser      the commands, the options that each takes, and the function that answers it
    options     every option, with its help
    values      reads an option's value, such as 1e6 or 3xN
    games       from the options to a `Game`
    asking      from the options to an `Engine`, and from a question to its result
    exact       the commands that have one exact result, such as `games`, `odds` and `solve`
    output      the heading, and the choice of table, JSON or CSV

Several commands share these:

    limits      how a whole command keeps to its time and memory limits
    players     the players of `--x` and `--o`
    files       reads the files that the user names, and opens the output
    rows        writes a stream of rows, for `export` and `label`
    models      loads the user's `Model`, for `graph` and `explore`

The other commands each have a file of their own name: canon, estimate, explore, export, formula, graph,
label, moves, report, review, sequence and table. `prove` is in `table` too. Two commands have more files:

    listed, sampled, picture    `export` of fills and games, of a sample, and as SVG
    findings                    the questions that `report` asks

To add an option, put it in `options`, and name it in `parser` under each command that takes it. To add a
command, give it a `Command` in `parser`, and a function of the parsed options, which are called `args`.
`canon.answer` is a short one to copy.
"""

import errno
import gc
import io
import os
import signal
import stat
import sys
import threading
import warnings
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn, TextIO

from symcount import (
    CheckpointError,
    ClusterError,
    Engine,
    Game,
    InvalidArgumentError,
    InvalidGameError,
    SymcountError,
    TooLargeError,
    VerificationError,
)
from symcount._cli.files import say
from symcount._cli.games import read_size
from symcount._cli.limits import Clock, Watchdog
from symcount._cli.parser import parse, useful_options
from symcount._views.whole_file import clean_up_and_exit
from symcount._views.wording import arguments_as_options, lower, try_one_of

# The exit statuses.
OK, FAILED, BAD_INPUT, TOO_LARGE = range(4)

_WAKE_SECONDS = 0.05  # how often the main thread looks for signals, and asks the watchdog
# How a user, a closed terminal, a timer or a batch system ends a process. Windows has only some of them.
_ENDING_SIGNALS = "SIGINT SIGTERM SIGHUP SIGQUIT SIGBREAK SIGALRM SIGXCPU SIGUSR1 SIGUSR2"


def main() -> NoReturn:
    """The entry point of the `symcount` program.

    Python handles signals on the main thread, and only between calls into C. So the command runs on another
    thread, where a long sort or the compiler can neither delay Ctrl-C nor swallow it.
    """
    # Imports take a tenth less time with fewer collections, and nothing here has a use for BLAS's threads.
    gc.set_threshold(50_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    statuses: list[int] = []
    watchdog = Watchdog()
    command = threading.Thread(target=lambda: statuses.append(run(sys.argv[1:], watchdog)), daemon=True)
    for number in signal.Signals:
        if number.name in _ENDING_SIGNALS.split() and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    command.start()
    while command.is_alive():
        try:
            watchdog.check()
        except TooLargeError as breach:
            _end_now(TOO_LARGE, f"error: {breach}")
        command.join(_WAKE_SECONDS)
    # The interpreter's own shutdown would free tables and compiled code under kernels that still run.
    clean_up_and_exit(statuses[0] if statuses else FAILED)


def _interrupt(number: int, _: object) -> NoReturn:
    # A second Ctrl-C does not wait for the cleaning up. A closed terminal may send SIGHUP twice unasked.
    signal.signal(number, signal.SIG_DFL if number == signal.SIGINT else signal.SIG_IGN)
    _end_now(128 + number, "interrupted")


def _end_now(status: int, message: str) -> NoReturn:
    # The command goes on for a moment, and must not complain of what is taken from under it.
    sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    clean_up_and_exit(status, f"symcount: {message}\n".encode())


def run(words: Sequence[str], watchdog: Watchdog | None = None) -> int:
    """Runs one command, prints any error, and gives the exit status."""
    sys.set_int_max_str_digits(0)  # a count may have any number of digits
    if sys.stdout is None:
        return _fail("cannot write: standard output is closed", FAILED)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = _command(words, watchdog)
        sys.stdout.flush()
    except OSError as error:
        # Windows reports a closed pipe as EINVAL. With a file's name, that is a bad name.
        if error.errno == errno.EPIPE or (error.errno == errno.EINVAL and error.filename is None):
            return OK  # the reader has what it wanted
        return _fail(f"cannot write {error.filename or 'the output'}: {error.strerror or error}", FAILED)
    except (VerificationError, CheckpointError, ClusterError) as error:
        return _fail(error, FAILED)
    except TooLargeError as error:
        return _fail(error, TOO_LARGE)
    except SymcountError as error:
        return _fail(error, BAD_INPUT)
    return status


def _command(words: Sequence[str], watchdog: Watchdog | None) -> int:
    try:
        args = parse(words)
    except SystemExit as leaving:  # argparse has shown help, or a mistake
        return BAD_INPUT if leaving.code else OK
    _refuse_to_write_over_an_input(args)
    with warnings.catch_warnings(record=True) as caught:  # held back, so as not to tear the progress bar
        warnings.simplefilter("always", RuntimeWarning)
        _answer(args, watchdog)
    sys.stdout.flush()
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        say(f"symcount: warning: {message}")
    return OK


def _answer(args: Namespace, watchdog: Watchdog | None) -> None:
    """Calls the command's function, with its clock in `args.clock`."""
    module, _, name = args.command.partition(".")
    with arguments_as_options(useful_options(args)):
        try:
            function = getattr(import_module(f"symcount._cli.{module}"), name)
            limits = Engine(memory_limit=args.memory_limit, time_limit=args.time_limit)  # which checks them
            is_a_server = args.question == "explore"  # its limits hold for each request
            args.clock = Clock(None if is_a_server else limits.time_limit)
            if watchdog and not is_a_server:
                watchdog.start(args.clock, limits.memory_limit)
            function(args)
        except MemoryError:
            raise TooLargeError("the system ran out of memory", try_one_of(lower("memory_limit"))) from None


def _refuse_to_write_over_an_input(args: Namespace) -> None:
    """Files are compared, and not their names, so a link or a redirection hides nothing."""
    if args.output not in (None, "-"):
        output = _identity(os.path.realpath(args.output))
        name = f"-o {args.output!r}"
    elif "file" in args:  # `label`, which would read its own rows without end
        output = _identity(sys.stdout)
        name = "standard output"
    else:
        return
    inputs = {
        "game file": args.game if _is_a_file_name(args.game) else None,
        "board file": args.board_file,
        "file of positions": getattr(args, "file", None),
        "table": args.table,
    }
    for what, path in inputs.items():
        if not (output and path):
            continue
        # The library expands a ~ that the shell left alone.
        spellings = [sys.stdin] if path == "-" else [path, os.path.expanduser(path)]  # noqa: PTH111
        if output in map(_identity, spellings):
            raise InvalidArgumentError(f"{name} is the {what} that this command reads; write to another file")


def _is_a_file_name(game: str | None) -> bool:
    """Whether GAME names a file. A size or a game's name is taken as that, even if a file has it too."""
    if game is None or read_size(game):
        return False
    try:
        Game.named(game)
    except InvalidGameError:
        return True
    return False


def _identity(file: str | TextIO | None) -> tuple[int, int] | None:
    """The device and inode of a regular file. Anything else, such as a terminal, may be read and written."""
    with suppress(OSError, ValueError):
        if file is not None:
            status = Path(file).stat() if isinstance(file, str) else os.fstat(file.fileno())
            if stat.S_ISREG(status.st_mode):
                return status.st_dev, status.st_ino
    return None


def _fail(message: object, status: int) -> int:
    with suppress(OSError, AttributeError):
        sys.stdout.flush()
    say(f"symcount: error: {message}")
    return status
