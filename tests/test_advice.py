"""Advice names only what the place that shows it accepts: a command, a function, a game file or the page.

The same mistakes are made in every place where they can be, so a new command or function is covered too.
"""

import ast
import inspect
import io
import json
import re
import shlex
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from command_line import output, symcount
from explorer.serving import request, server  # noqa: F401  (a fixture)

import symcount as library
from symcount import Engine, Game, SymcountError, TooLargeError, UnsupportedError, forecast
from symcount._cli.options import OPTIONS
from symcount._cli.parser import SYMCOUNT, Group
from symcount._runtime.resources import Resources

# What each place accepts


def commands(command=SYMCOUNT, path=""):
    for name, member in command.commands.items():
        if isinstance(member, Group):
            yield from commands(member, f"{name} ")
        else:
            yield path + name, {*member.options.split(), "--help"}


COMMANDS = dict(commands())
ALL_OPTIONS = [flag for group in OPTIONS.values() for flag in group]
ENGINE_FIELDS = {field.name for field in fields(Engine)}
RESULT_FIELDS = {"x_wins", "o_wins", "x_only", "o_only"}
GAME_FILE_KEYS = {
    *inspect.signature(Game.grid).parameters,
    *inspect.signature(Game).parameters,
    *("version", "board", "turn", "all_symmetries"),
}

OPTION = re.compile(r"(?<![\w'-])(?:--[a-z][a-z-]*|-[kpo]\b)")
WHOLE_COMMAND = re.compile(r"`(?:symcount )?([a-z][^`]*)`")
KEYWORD = re.compile(r"\b([a-z_]+)=(?!=)")
GAME_CALL = re.compile(r"\bgame\.(\w+)\(([^()]+)\)")
PYTHON_NAME = re.compile(r"\b[a-z]+(?:_[a-z]+)+\b")
PYTHON_SYNTAX = re.compile(r"\b[a-z_]+=(?!=)|\w\(\)|\b(?:True|False|None|Engine|Game\.\w+|Fraction)\b")
JSON_KEY = re.compile(r'"([a-z_]+)"(?=:| must| and| needs)')


def foreign_to_a_command(message, name, typed=()):
    """An option that the user typed may be named as the cause. Another command must be given whole."""
    foreign = []
    for quoted in WHOLE_COMMAND.findall(message):
        for other, options in COMMANDS.items():
            if f"{quoted} ".startswith(f"{other} "):
                foreign += set(OPTION.findall(quoted)) - options
                message = message.replace(f"{quoted}`", "")
    foreign += set(OPTION.findall(message)) - COMMANDS[name] - set(typed)
    names = set(PYTHON_NAME.findall(message)) - RESULT_FIELDS - set(re.findall(r'"(\w+)"', message))
    return [*foreign, *PYTHON_SYNTAX.findall(message), *names]


def foreign_to_a_function(message, function):
    """A method of `Game` may be advised with its own keywords."""
    for name, arguments in GAME_CALL.findall(message):
        if set(KEYWORD.findall(arguments)) <= set(inspect.signature(getattr(Game, name)).parameters):
            message = message.replace(arguments, "")
    own = set(inspect.signature(function).parameters)
    own |= ENGINE_FIELDS if "engine" in own else set()
    names = set(PYTHON_NAME.findall(message)) - own - {*library.__all__, *dir(Game)}
    starts = ["start position"] if "start position" in message and "game" not in own else []
    return [*OPTION.findall(message), *set(KEYWORD.findall(message)) - own, *names, *starts]


def foreign_to_json(message, keys=GAME_FILE_KEYS):
    tuples = re.findall(r"such as \(\d", message)
    unknown = set(JSON_KEY.findall(message)) - keys
    return [*OPTION.findall(message), *PYTHON_SYNTAX.findall(message), *tuples, *unknown]


def test_the_checks_catch_foreign_advice():
    assert foreign_to_a_command("--value-only gives it", "prove") == ["--value-only"]
    assert foreign_to_a_command("see `symcount prove --value-only`", "solve") == ["--value-only"]
    assert foreign_to_a_command("see `symcount solve --value-only`", "prove") == []
    assert foreign_to_a_command("Try a lower max_ply, or pass turn='X'", "games") == ["turn=", "max_ply"]
    assert foreign_to_a_function("pass turn='X', or --turn X", library.label_boards) == ["--turn", "turn"]
    assert foreign_to_a_function("Try a lower max_ply", library.play_odds) == ["max_ply"]
    assert foreign_to_json('True, such as (3, 3), or "first": 0') == ["True", "such as (3", "first"]


def test_only_the_command_line_spells_an_option_itself():
    """Elsewhere a message may be shown in Python too, so it must ask `wording`."""
    package, spelled = Path(library.__file__).parent, []
    for path in package.rglob("*.py"):
        if "_cli" not in path.parts and path.name != "wording.py":
            nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            texts = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
            words = OPTION.findall(WHOLE_COMMAND.sub("", " ".join(map(str, texts))))
            spelled += [(path.name, word) for word in words if word in ALL_OPTIONS]
    assert spelled == []


# Commands

BAD_BOARDS = ["O../.../...", "XXX/OO./O..", "R../.../...", "4453", "[[1,2,3],[0,0,0],[0,0,0]]"]
BAD_GAME_FILES = [
    {"shape": []},
    {"shape": "3x3"},
    {"shape": [3, 3], "wrap": "yes"},
    {"shape": [3, 3], "pieces": "any"},
    {"shape": [3, 3], "maker": "X", "losing": 2},
    {"shape": [3, 3], "pattern": "XX", "diagonals": False},
    {"shape": [3, 3], "blocked": [0, 0]},
    {"shape": [3, 3], "board": "#../.../..."},
    {"cells": 3, "lines": [0, 1]},
    *({"shape": [3, 3], "board": board} for board in BAD_BOARDS),
]
# A game, and options. A command is given those mistakes for which it has the options.
MISTAKES = [
    "no-such-game",
    "99x99",
    "3x3 -k 0",
    "gomoku --method memo",
    "gomoku --method memo --memory-limit 1MB",
    "gomoku --method memo --max-ply 9",
    "gomoku --method memo --up-to symmetry",
    "gomoku --method memo --verify",
    "gomoku --method layers --x perfect",
    "6x12 -k 4 --gravity --method columns",
    "3x3 --method ring",
    "3x3 --time-limit 1e-9",
    "3x3 --method memo --time-limit 1e-9",
    "3x3 --up-to equivalent-moves --method ring",
    "3x3 --x best --o best",
    "3x3 --samples 1",
    "3x3 --samples 100 --memory-limit 1KB",
    "3x3 --confidence 95",
    "3x3 --drop 1",
    "3x3 --play 1,2",
    "connect-four --drop 30",
    "connect-four --drop '1. d1 d2'",
    *(f"3x3 --board {board}" for board in BAD_BOARDS),
]


def line_for(name, mistake, folder):
    """With whatever else the command needs, and None if it lacks an option of the mistake."""
    game, *words = shlex.split(mistake)
    if not set(OPTION.findall(" ".join(words))) <= COMMANDS[name]:
        return None
    if name.startswith("sequence"):
        size, game = {"gomoku": ("15", "NxN"), "3x3": ("3", "NxN"), "6x12": ("6", "Nx12")}.get(
            game, ("1", game)
        )
        words += ["--sizes", size]
    elif name == "graph":
        game = game.replace("3x3", "hex")
    elif name == "label":
        cells = {"gomoku": 225, "6x12": 72}.get(game, 9)
        (folder / "boards.csv").write_text(f"board\n{'.' * cells}\n")
        words.append(folder / "boards.csv")
    elif name in ("prove", "table"):
        words += ["-o", folder / "answer"]
    elif name == "review" and {"--play", "--drop"}.isdisjoint(words):
        words += ["--play", "a1"]
    elif name == "explore":  # were it to start, it would serve without end
        words += ["--no-browser", "--table", Path(__file__).parent / "fixtures" / "no-such.table"]
    return [game, *words]


def assert_fits_the_command(name, words):
    status, _, message = symcount(name, *words)
    typed = [str(word) for word in words]
    for path in (word for word in typed if "/" in word):
        message = message.replace(path, "")
    assert foreign_to_a_command(message, name, typed) == [], (words, message)
    assert "--board" in COMMANDS[name] or "start position" not in message, (words, message)
    return status


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_advises_only_its_own_options(name, tmp_path):
    # A report would draw its charts, and it gives causes without their advice.
    mistakes = [each for each in MISTAKES if name != "report" or not re.search("--method|--time", each)]
    lines = filter(None, (line_for(name, mistake, tmp_path) for mistake in mistakes))
    assert sum(assert_fits_the_command(name, words) > 0 for words in lines) >= 3


@pytest.mark.parametrize("name", COMMANDS)
def test_a_misspelt_option_is_matched_only_with_the_commands_own(name, tmp_path):
    for flag in (flag for flag in ALL_OPTIONS if flag.startswith("--")):
        assert assert_fits_the_command(name, [*line_for(name, "3x3", tmp_path), f"{flag}z"]) == 2


@pytest.mark.parametrize("board", BAD_BOARDS)
def test_label_advises_only_its_own_options_for_a_row(board, tmp_path):
    (tmp_path / "boards.csv").write_text(f'board\n.../.X./...\n"{board}"\n')
    assert assert_fits_the_command("label", ["3x3", tmp_path / "boards.csv"]) == 2


def run_out_of_time_in(stage, monkeypatch):
    def show(resources, shown, *_):
        if shown.startswith(stage):
            resources.deadline._began -= 1000

    monkeypatch.setattr(Resources, "_show", show)


@pytest.mark.parametrize("method", ["search", "layers"])
def test_prove_advises_neither_the_value_alone_nor_a_checkpoint_for_its_proof(method, tmp_path, monkeypatch):
    run_out_of_time_in("writing the proof", monkeypatch)
    line = f"prove 3x4 --misere --method {method} --time-limit 500 --checkpoint"
    status, _, message = symcount(line, tmp_path, "-o", tmp_path / "proof")
    assert status == 3
    assert message.endswith("Try a higher --time-limit\n")


def test_a_checkpoint_is_said_to_go_on_only_if_the_run_added_to_it(tmp_path, monkeypatch):
    def show(resources, stage, done, total):
        if done:
            resources.deadline._began -= 1000
            resources.check_time()

    line = f"estimate games --seed 1 --samples 100 --time-limit 500 --checkpoint {tmp_path}"
    with monkeypatch.context() as patch:
        patch.setattr(Resources, "_show", show)
        assert "goes on from the last" in symcount(line).err
    output(line)
    monkeypatch.setattr(Resources, "_show", show)
    assert symcount(line).err.endswith("Try a higher --time-limit\n")


def test_a_sequence_of_values_asks_for_nothing_more(monkeypatch):
    """The distance to a win can be out of reach where the value is not."""
    from symcount._methods.search.counts import _Solver

    def too_deep(*_):
        raise TooLargeError("only the value is in reach")

    monkeypatch.setattr(_Solver, "solved", too_deep)
    line = "sequence solve --sizes 2..3 --method search --format csv"
    assert output(line).split() == ["n,value", "2,X", "3,Draw"]
    assert symcount(f"{line} --field plies").status == 3


# Functions

GOMOKU, TIC_TAC_TOE = Game.named("gomoku"), Game.named("tic-tac-toe")
FUNCTIONS = [
    function
    for function in (getattr(library, name) for name in library.__all__)
    if inspect.isfunction(function) and {"game", "engine"} <= set(inspect.signature(function).parameters)
]


def call(function, game, engine):
    needed = {
        "question": library.count_positions,
        "game": game,
        "batches": [np.zeros((1, *game.shape), np.int8)],
        "file": io.BytesIO(f"board\n{game.board}\n".encode()),
        "moves": [0],
        "n": 10,
        "ply": 2,
        "policy": lambda boards: (boards == 0).reshape(len(boards), -1),
        "side": "X",
    }
    parameters = inspect.signature(function).parameters.values()
    required = [
        each.name for each in parameters if each.default is each.empty and each.kind != each.VAR_KEYWORD
    ]
    answer = function(**{name: needed[name] for name in required}, engine=engine)
    return next(answer) if hasattr(answer, "__next__") else answer


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_a_function_advises_only_its_own_arguments(function):
    # One that is given a question takes the arguments of that question.
    own = library.count_positions if "question" in inspect.signature(function).parameters else function
    messages = []
    for game, engine in (
        (GOMOKU, Engine("memo", memory_limit=10_000)),
        (TIC_TAC_TOE, Engine("ring", memory_limit=10_000)),
        (TIC_TAC_TOE, Engine("memo", time_limit=1e-9)),
    ):
        try:
            call(function, game, engine)
        except SymcountError as error:
            messages.append(str(error))
    assert messages
    assert [(message, words) for message in messages if (words := foreign_to_a_function(message, own))] == []


@pytest.fixture(scope="module")
def readers_of_boards():
    return [
        TIC_TAC_TOE.at,
        TIC_TAC_TOE.canonicalize,
        library.outcome_table(TIC_TAC_TOE).__getitem__,
        library.solved_table(TIC_TAC_TOE).__getitem__,
        lambda board: library.count_fills(TIC_TAC_TOE, board=board),
        library.prove(TIC_TAC_TOE, engine=Engine("memo")).move,
        library.count_tic_tac_toe_games,
    ]


@pytest.mark.parametrize("board", BAD_BOARDS)
def test_a_reader_of_boards_advises_only_its_own_arguments(board, readers_of_boards):
    messages = {}
    for reader in readers_of_boards:
        try:
            reader(board)
        except (SymcountError, KeyError) as error:
            messages[reader] = str(error)
    assert messages
    assert [text for reader, text in messages.items() if foreign_to_a_function(text, reader)] == []


@pytest.mark.parametrize("board", BAD_BOARDS[:2])
def test_label_boards_advises_only_its_own_arguments(board):
    cells = np.array([".XO".index(mark) for mark in board.replace("/", "")])
    with pytest.raises(SymcountError) as refusal:
        list(library.label_boards(TIC_TAC_TOE, [np.array([0, 1, -1], np.int8)[cells].reshape(1, 3, 3)]))
    assert foreign_to_a_function(str(refusal.value), library.label_boards) == []


def test_a_formula_is_advised_as_a_function_or_as_a_command():
    with pytest.raises(TooLargeError, match=r"smaller k\. count_fills gives"):
        library.fill_generating_function(30, 3)
    assert "smaller -k. `symcount sequence fill` gives" in symcount("formula 30xN -k 3").err


# Game files and the page


@pytest.mark.parametrize("description", BAD_GAME_FILES, ids=json.dumps)
def test_a_game_file_is_advised_in_json(description, tmp_path, server):  # noqa: F811
    (file := tmp_path / "game.json").write_text(json.dumps(description))
    with pytest.raises(SymcountError) as refusal:
        Game.from_json(file.read_text())
    _, (on_the_page,) = request(server, "/api/position", {"game": description})
    for message in str(refusal.value), symcount("games", file).err, on_the_page["error"]:
        assert foreign_to_json(message) == [], message


@pytest.mark.parametrize(
    ("game", "moves"),
    [
        ("connect-four", "30"),
        ("connect-four", "1. d1 d2"),
        ("connect-four", [0]),
        ("tic-tac-toe", "4453"),
        ("tic-tac-toe", [[1, 1, 1]]),
        ("wild", [4]),
    ],
)
def test_the_page_advises_no_argument(game, moves, server):  # noqa: F811
    status, (line,) = request(server, "/api/position", {"game": game, "moves": moves})
    assert status == 400
    assert foreign_to_json(line["error"], {"game", "moves"}) == [], line


# Advice that is accepted must also be able to help

NO_FOUR = "XXOO" * 4


def nearly_full(game):
    """Pairs of marks that alternate along each row, and change from row to row, make no four in a row."""
    rows, columns = game.shape
    full = [NO_FOUR[2 * (row % 2) :][:columns] for row in range(rows)]
    return game.at("/".join(["...." + full[0][4:], *full[1:]]))


@pytest.mark.parametrize("method", Engine.methods())
@pytest.mark.parametrize("question", [library.count_games, library.count_positions, library.random_play_odds])
@pytest.mark.parametrize(
    "game",
    [Game.grid((12, 12), 4), Game.grid((6, 12), 4, gravity=True), Game.grid((8, 8), 4, gravity=True)],
    ids=["12x12", "12 columns", "8 columns"],
)
def test_a_refusal_can_be_lifted_as_it_advises(game, question, method):
    engine = Engine(method)
    with pytest.raises((TooLargeError, UnsupportedError)) as refusal:
        question(game, engine=engine)
    message = str(refusal.value)
    assert "lower max_ply" not in message or forecast(question, game, engine=engine, max_ply=1).fits
    assert "later start position" not in message or forecast(question, nearly_full(game), engine=engine).fits
    assert "estimate" not in message or question is not library.count_positions
    assert "Try" in message or refusal.type is UnsupportedError


def test_twelve_columns_are_not_advised_a_later_start():
    assert "Try a lower --max-ply. For an estimate" in symcount("games 6x12 -k 4 --gravity").err
    assert symcount("positions 4x12 -k 4 --gravity --method columns").err.endswith("Try --method auto\n")
