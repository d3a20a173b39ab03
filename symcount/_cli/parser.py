"""The commands, and which options each one takes. `SYMCOUNT` lists them, and `parse` reads a command line."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Iterator, Sequence
from reprlib import repr as brief
from typing import Any, NamedTuple, NoReturn

from symcount import __version__
from symcount._cli.games import NAMES
from symcount._cli.models import EXAMPLES
from symcount._cli.options import (
    FOR_A_FILE,
    FOR_A_MODEL,
    K_FOR_EACH_N,
    OPTIONS,
    VERBATIM_OPTIONS,
    VERBATIM_PREFIX,
)
from symcount._cli.players import needs_a_table
from symcount._cli.values import is_given

_FLAGS = {flag: settings for group in OPTIONS.values() for flag, settings in group.items()}

# Sets of options that several commands take. Each is one text, with spaces between the flags.
_GRID = "-k --wrap --gravity --no-diagonals --blocked --pattern --all-symmetries"
_RULES_OF_PLAY = "--misere --pieces --maker --turns --losing --exact"
_RULES = f"{_GRID} {_RULES_OF_PLAY}"
_BOARD = "--board --board-file --marks --order --drop --first-column --play"
_START = f"{_BOARD} --turn"
_GAME = f"{_RULES} {_START}"
_LIMITS = "--memory-limit --time-limit"  # every command takes these
_MACHINE = f"--threads {_LIMITS} --checkpoint --scheduler"
_EXACT = f"--method {_MACHINE} --verify --forecast --format"
_SAMPLED = f"--samples --seed --confidence {_MACHINE} --by-ply --format"

# Pairs of options that cannot be given together.
_EXCLUSIVE = (
    ("--board", "--board-file"),
    ("--drop", "--play"),
    ("--forecast", "--verify"),
    ("--forecast", "--explain"),
    ("--table", "--forecast"),
    ("--table", "--verify"),
    ("--fills", "--games"),
    *(("--sample", flag) for flag in ("--fills", "--games", "--up-to", "--final")),
    *(("--fills", flag) for flag in _RULES_OF_PLAY.split()),
)
# Options that are refused where they would do nothing. `_why_idle` says where.
_MAY_BE_IDLE = ("--method", "--checkpoint", "--scheduler")
# Options that say how to read another option, and so need one of those to be given.
_DESCRIBES = {
    "--marks": ("--board", "--board-file"),
    "--order": ("--board", "--board-file"),
    "--first-column": ("--drop",),
}

_GAME_HELP = f"a size (5x5, 4x4x4; default 3x3), a name ({NAMES}) or a JSON game file"
_PATTERN_HELP = "a size in which N stands for each of --sizes, such as 3xN or 3x2N (default: NxN)"
_STRIP_HELP = "a strip of one width and any length N (default: 3xN)"


class Command(NamedTuple):
    """What `--help` says of a command, and what the command accepts."""

    function: str  # "module.function" in this folder. It is text, so that only one command's module is loaded
    summary: str
    options: str  # the flags, with spaces between them
    examples: tuple[str, ...]
    formats: str = "table json csv"
    game_help: str = _GAME_HELP
    file_help: str | None = None  # for a command that reads a file of positions
    model_help: str | None = None  # for one that takes a model in place of a game


class Group(NamedTuple):
    """A command that is followed by the name of another, as in `estimate games`."""

    summary: str
    commands: dict[str, "Command | Group"]
    examples: tuple[str, ...]


def _exact(summary: str, options: str, *examples: str) -> Command:
    return Command("exact.answer", summary, f"{options} {_START} {_EXACT}", examples)


def _over_sizes(name: str, command: Command) -> Command:
    """The same question over a range of sizes, where no one board can be given."""
    for_one_board = [*_START.split(), "--forecast", "--explain", "--table"]
    options = [option for option in command.options.split() if option not in for_one_board]
    return Command(
        "sequence.sweep",
        command.summary,
        f"--sizes --field {' '.join(options)}",
        (f"sequence {name} --sizes 1..4", f"sequence {name} 3xN -k 3 --sizes 3..5 --format csv"),
        "table json csv bfile",
        _PATTERN_HELP,
    )


_EXACT_QUESTIONS = {
    "games": _exact(
        "count move sequences, by outcome",
        f"{_RULES} --up-to --max-ply --by-ply --explain",
        "games 5x5 -k 4",
        "games --board XOX/XOO/...",
        "games 4x4 --pieces either --maker X",
        "games connect-four --max-ply 8 --by-ply",
    ),
    "positions": _exact(
        "count the boards that play can reach",
        f"{_RULES} --up-to --max-ply --by-ply --explain",
        "positions --up-to symmetry --by-ply",
        "positions 4x4 --gravity --verify",
    ),
    "odds": _exact(
        "the exact odds when both play at random, or as --x and --o say",
        f"{_RULES} --x --o --max-ply --by-ply",
        "odds 4x4 -k 3",
        "odds --x perfect --o random",
        "odds 4x4 -k 3 --x depth-2 --o depth-2 --by-ply",
        "odds --misere --format json",
    ),
    "fill": _exact(
        "who has a line when a coin marks every cell",
        f"{_GRID} --up-to -p --by-ply --explain",
        "fill 5x5 -k 4",
        "fill -p 1/3",
        "fill --board XX./.../... --explain",
    ),
    "solve": _exact(
        "the value and best moves under perfect play",
        f"{_RULES} --value-only --table",
        "solve --board X../.../..O",
        "solve 5x5 -k 4 --value-only",
    ),
    "values": _exact(
        "count positions by their value under perfect play",
        f"{_RULES} --up-to --by-ply",
        "values --up-to symmetry --by-ply",
    ),
    "perfect-games": _exact(
        "count the games in which no move changes the value",
        f"{_RULES} --up-to --by-ply",
        "perfect-games --up-to symmetry",
    ),
}

_ESTIMATES: dict[str, Command | Group] = {
    name: Command("estimate.answer", summary, f"{options} {_SAMPLED}", (f"estimate {name} {example}",))
    for name, summary, options, example in (
        ("games", "estimate the number of games", _GAME, "qubic --seed 1"),
        ("odds", "estimate the odds when both play at random", _GAME, "connect-four --confidence 0.99"),
        ("fill", "estimate the odds of a fill", f"{_GRID} {_START} -p", "gomoku -p 0.3 --samples 1e6"),
    )
}

SYMCOUNT = Group(
    "exact, symmetry-reduced counting in tic-tac-toe and its relatives",
    {
        **_EXACT_QUESTIONS,
        "moves": Command(
            "moves.answer",
            "each legal move with its games, odds and value",
            f"{_GAME} --only --x --o --max-ply --table {_EXACT}",
            (
                "moves --board X../.../...",
                "moves 4x4 -k 3 --x depth-2 --o depth-2",
                "moves connect-four --drop 44 --max-ply 7",
                "moves connect-four --drop 44444433 --only values",
            ),
        ),
        "graph": Command(
            "graph.answer",
            "count and solve a game whose rules you wrote in Python",
            f"--max-ply --trust-symmetries --by-ply --format --threads {_LIMITS}",
            ("graph my_game.py", "graph vanishing-tic-tac-toe", "graph eight-puzzle --by-ply"),
            model_help=f"a Python file that defines `model`, or an example ({EXAMPLES})",
        ),
        "prove": Command(
            "table.save_proof",
            "save a strategy that proves the value, for symcount-check-proof to check",
            f"{_GAME} -o --method {_MACHINE} --format",
            ("prove qubic -o qubic.proof", "prove 5x5 -k 4 -o draw.proof"),
        ),
        "review": Command(
            "review.answer",
            "where a played game went wrong, and what was better",
            f"{_GAME} --table --method --threads {_LIMITS} --format",
            ("review --play 'b2 b3 a1 c3 a3'", "review connect-four --drop 4455673 --time-limit 60"),
        ),
        "explore": Command(
            "explore.serve",
            "see a game in the browser, play it and review it",
            f"{_GAME} --port --no-browser --table --threads {_LIMITS}",
            ("explore", "explore connect-four --table book.table", "explore my_game.py"),
            game_help=f"{_GAME_HELP}; or a Python file that defines `model`, or an example ({EXAMPLES})",
        ),
        "estimate": Group(
            "estimates with intervals, for boards past exact reach",
            _ESTIMATES,
            ("estimate games qubic --seed 1", "estimate fill gomoku -p 0.3"),
        ),
        "canon": Command(
            "canon.answer",
            "the canonical image of a board, legal or not",
            f"{_GRID} {_BOARD} {_LIMITS} --format",
            (
                "canon --board XO./..X/O..",
                "canon 4x4 --wrap --board XX../..../..O./....",
                "canon --board XO./.../... --format svg",
            ),
            "table json csv svg",
        ),
        "export": Command(
            "export.export",
            "list or draw the positions, fills or games",
            f"{_GAME} --fills --games --sample --seed --up-to --max-ply --final --with --table --format -o "
            f"--method {_MACHINE}",
            (
                "export --final -o endgames.csv",
                "export --up-to symmetry --with value,games --format jsonl",
                "export connect-four --sample 1000 --max-ply 20 --seed 1 --with value -o sample.csv",
                "export --fills --up-to symmetry -o classes.svg",
            ),
            "csv jsonl json table svg",
        ),
        "table": Command(
            "table.save",
            "solve every position, or an opening book, and save the table",
            f"{_GAME} --max-ply -o --method {_MACHINE} --forecast --format",
            ("table 4x4 -o 4x4.table", "table connect-four --max-ply 4 --checkpoint work -o book.table"),
        ),
        "label": Command(
            "label.label",
            "add the value under perfect play to each row of a file of positions",
            f"{_RULES} --marks --order --turn --first-column --with --columns --skip-bad --table "
            f"--format -o --method {_MACHINE}",
            (
                "label 3x3 boards.csv --with best-moves,plies -o labelled.csv",
                "label connect-four connect-4.data --order columns",
                "label 4x4 boards.csv.gz --table 4x4.table -o labelled.parquet",
            ),
            "csv jsonl json table",
            file_help="a column for each cell, or a column of boards or of moves; - is standard input",
        ),
        "sequence": Group(
            "one figure over a range of sizes, or an OEIS b-file",
            {name: _over_sizes(name, command) for name, command in _EXACT_QUESTIONS.items()},
            (
                "sequence games --sizes 1..6 --field x_wins --format bfile",
                "sequence fill 3xN -k 3 --sizes 1..20 --field neither",
                "sequence positions NxN -k N-1 --sizes 2..4 --field final",
            ),
        ),
        "formula": Command(
            "formula.answer",
            "the proved generating function of a strip's fills",
            f"-k --no-diagonals --by-marks --field {_LIMITS} --format --forecast",
            (
                "formula 3xN -k 3 --field o_only+neither",
                "formula 3xN --field neither --by-marks --format latex",
            ),
            "text json latex",
            _STRIP_HELP,
        ),
        "report": Command(
            "report.report",
            "one HTML page on a game's balance and its counts, with charts",
            f"{_GAME} -o --method {_MACHINE}",
            ("report 4x4 -k 3 -o report.html",),
        ),
    },
    (
        "games",
        "games 5x5 -k 4",
        "positions connect-four --max-ply 8 --by-ply",
        "moves --board X../.O./...",
        "estimate games qubic",
        "games --help",
    ),
)


class _Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when an option is added.
        super().__init__(allow_abbrev=False, formatter_class=RawDescriptionHelpFormatter, **settings)

    def error(self, message: str) -> NoReturn:
        message = message.replace(repr(VERBATIM_PREFIX)[1:-1], "")
        self.exit(2, f"{self.prog}: error: {message}\nSee `{self.prog} --help`.\n")


def parse(words: Sequence[str]) -> Namespace:
    """The options by name. One that was not given is None, or False if it takes no value. One that the
    command does not take is None.

    Beside them, `question` is the command's name, `of` is the name that follows a `Group`, `command` is the
    `function` of its `Command`, and `options_taken` lists its flags.
    """
    root = _Parser(prog="symcount")
    root.add_argument(
        "--version", action="version", version=f"symcount {__version__}", help="show the version"
    )
    _define(root, SYMCOUNT, words, "question")
    if not words:
        root.print_help()
        root.exit(2)
    args, left_over = root.parse_known_args(list(_with_verbatim_marked(words)))
    if left_over:
        args.parser.error(_complaint(left_over[0], args.options_taken))
    for flag in _FLAGS:
        args.__dict__.setdefault(_destination(flag), None)
    _check_together(args)
    return args


class _TextParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message[:200])


def parse_game(words: Sequence[str]) -> Namespace:
    """GAME and its options, from words that were typed into the web app. A mistake raises ValueError."""
    parser = _TextParser(allow_abbrev=False, add_help=False)
    parser.add_argument("game", metavar="GAME")
    parser.set_defaults(question="explore", board_file=None)
    for flag in _GAME.split():
        if flag != "--board-file":
            parser.add_argument(flag, **_FLAGS[flag])
    return parser.parse_args(list(_with_verbatim_marked(words)))


def game_options_given(args: Namespace) -> list[str]:
    return [flag for flag in _GAME.split() if is_given(getattr(args, _destination(flag)))]


def _destination(flag: str) -> str:
    """The name of the option in `args`."""
    return str(_FLAGS[flag].get("dest", flag.lstrip("-").replace("-", "_")))


def _check_together(args: Namespace) -> None:
    """Refuses options that contradict each other, or that would do nothing."""
    given = {flag for flag in _FLAGS if is_given(getattr(args, _destination(flag)))}
    for one, other in _EXCLUSIVE:
        if {one, other} <= given:
            args.parser.error(f"give {one} or {other}, not both")
    for flag, subjects in _DESCRIBES.items():
        if flag in given and given.isdisjoint(subjects) and "file" not in args:
            args.parser.error(f"{flag} says how to read {' or '.join(subjects)}, which is not given")
    for flag in _MAY_BE_IDLE:
        if flag in given and (reason := _why_idle(flag, args)):
            args.parser.error(f"{flag} would do nothing here: {reason}")
    if args.question == "export" and args.seed is not None and args.sample is None:
        args.parser.error("--seed would do nothing here: it is for --sample")
    is_random = args.question == "estimate" or args.sample is not None
    if args.checkpoint is not None and is_random and args.seed is None:
        args.parser.error(
            "--checkpoint would do nothing here: each run draws a new seed; "
            "add --seed, so that the next one can go on from it"
        )


def useful_options(args: Namespace) -> list[str]:
    """The options that a message may advise: the command takes them, and they would do something."""
    return [flag for flag in args.options_taken if flag not in _MAY_BE_IDLE or not _why_idle(flag, args)]


def _why_idle(flag: str, args: Namespace) -> str | None:
    """Why the option would do nothing, or None if it would do something.

    A cluster serves only work that is cut into tasks. A checkpoint serves such work, and also a search.
    """
    players = (args.x, args.o)
    if "best" in players and not any(map(needs_a_table, players)) and args.question != "moves":
        return "these odds come from one walk in this process, and need no table"
    if args.sample is not None:  # its batches are tasks, whatever the method
        return "only the columns of --with need a method" if flag == "--method" and not args.extras else None
    is_book = args.question == "table" and args.max_ply is not None
    searches_many_boards = is_book or (args.question in ("label", "export") and args.method == "search")
    if flag == "--method" or searches_many_boards:  # each of those searches is a task
        return None
    if args.method in ("memo", "planes"):
        return f"the {args.method} method runs in this process, and saves nothing"
    is_solving = args.question in ("solve", "prove") or getattr(args, "of", None) == "solve"
    will_search = args.method == "search" or (is_solving and args.method in (None, "auto"))
    if flag == "--scheduler" and will_search:
        return "a search runs in this process; use --method layers to solve by a table"
    return None


def _define(parser: ArgumentParser, command: Command | Group, words: Sequence[str], level: str) -> None:
    """Teaches argparse a command. The name of a group's member goes into `args`, under the name `level`."""
    parser.description = f"{command.summary[0].upper()}{command.summary[1:]}."
    parser.epilog = "examples:\n" + "\n".join(f"  symcount {example}" for example in command.examples)
    prog = parser.prog
    if isinstance(command, Group):
        parser.usage = f"{prog} QUESTION [GAME] [options]"
        questions = parser.add_subparsers(
            title="questions", metavar="QUESTION", dest=level, required=True, prog=prog
        )
        for name, member in command.commands.items():
            subparser = questions.add_parser(name, help=member.summary)
            if name in words:  # defining all the others would only slow the start
                _define(subparser, member, words, "of")
        return
    _define_arguments(parser, command)


def _define_arguments(parser: ArgumentParser, command: Command) -> None:
    prog = parser.prog
    parser.usage = f"{prog} [GAME] [options]"
    taken = command.options.split()
    parser.set_defaults(command=command.function, parser=parser, options_taken=taken)
    # Where this command's settings of an option differ from the usual ones.
    own: dict[str, dict[str, Any]] = {"--format": {"choices": command.formats.split()}}
    if "--sizes" in taken:
        own["-k"] = K_FOR_EACH_N
    if command.model_help:
        parser.usage = f"{prog} FILE.py [options]"
        parser.add_argument("game", metavar="FILE.py", help=command.model_help)
        own |= FOR_A_MODEL
    elif command.file_help:
        parser.usage = f"{prog} GAME FILE [options]"
        parser.add_argument("game", metavar="GAME", help=command.game_help.replace("; default 3x3", ""))
        parser.add_argument("file", metavar="FILE", help=command.file_help)
        own |= FOR_A_FILE
    else:
        parser.add_argument("game", metavar="GAME", nargs="?", help=command.game_help)
    for heading, options in OPTIONS.items():
        group = parser.add_argument_group(heading)
        for flag, settings in options.items():
            if flag in taken:
                group.add_argument(flag, **settings | own.get(flag, {}))


def _with_verbatim_marked(words: Sequence[str]) -> Iterator[str]:
    """Puts `VERBATIM_PREFIX` before each value that argparse might take for an option."""
    for before, word in zip(["", *words], words, strict=False):
        if before in VERBATIM_OPTIONS and word not in (*_FLAGS, "-h", "--help"):
            yield VERBATIM_PREFIX + word
        elif word.partition("=")[0] in VERBATIM_OPTIONS:
            yield word.replace("=", f"={VERBATIM_PREFIX}", 1)
        else:
            yield word


def _complaint(word: str, taken: Sequence[str]) -> str:
    """What to say of a word that the command has no use for."""
    from difflib import get_close_matches

    flag = word.partition("=")[0]
    if not flag.startswith("-"):
        return f"unexpected {brief(word)}; put quotes round a value that has spaces in it"
    if flag in _FLAGS:
        if near_twins := get_close_matches(flag, taken, n=1, cutoff=0.9):  # such as --sample and --samples
            return f"{flag} does not apply here; did you mean {near_twins[0]}?"
        return f"{flag} does not apply here; options follow the question, and its --help lists them"
    # If the nearest is another command's option, then this command's nearest is not what was meant.
    nearest = get_close_matches(flag, _FLAGS, n=1)
    if nearest and nearest[0] in taken:
        return f"unknown option {brief(flag)}; did you mean {nearest[0]}?"
    return f"unknown option {brief(flag)}"
