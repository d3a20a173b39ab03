"""Every option that a command accepts has its effect there, and no command writes over its own input."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from command_line import output, symcount

from symcount import Game, SolvedTable
from symcount._cli import run
from symcount._cli.parser import SYMCOUNT, Group
from symcount._runtime.job import Job
from symcount._runtime.resources import Resources

PLAY = "--misere --pieces --maker --turns --losing --exact"
TASKS = "--checkpoint --scheduler"
COST = f"--method --threads --memory-limit --time-limit {TASKS}"
FOR_POSITIONS = f"--sample --seed --max-ply --final --with --table --method --threads {TASKS}"
# For each command and each of its modes: a line, and those of the command's options that the line refuses.
# A small board goes to memo, which has no tasks. So TASKS are tried with the method that --method is.
LINES = {
    "games 2x3": "",
    "games 2x3 --method memo": TASKS,
    "games 2x3 --explain --up-to symmetry": "--forecast",
    "positions 2x3": "",
    "odds 2x3": "",
    "odds 2x3 --x perfect": "--max-ply --verify --forecast",
    "odds 2x3 --x best": f"--max-ply --verify --forecast --method {TASKS}",
    "fill 2x3": "",
    "solve 2x3": "",
    "solve 2x3 --method search": "--scheduler",
    "solve 2x3 --value-only": "",
    "prove 2x3 -o saved.proof": "",
    "values 2x3": "",
    "perfect-games 2x3": "",
    "moves 2x3": "",
    "moves 2x3 --only values": "--max-ply --x --o",
    "moves 2x3 --x depth-1": "--only --max-ply --verify --forecast",
    "review 2x3 --play 5": "--drop --first-column --pieces",  # with either piece, 5 is no move
    "estimate games 2x3 --samples 1000 --seed 1": "",
    "estimate odds 2x3 --samples 1000 --seed 1": "",
    "estimate fill 2x3 --samples 1000 --seed 1": "",
    "estimate odds 2x3 --samples 1000": "--checkpoint",
    "canon 2x3 --board .X./...": "",
    "export 2x3": "--table --seed",
    # The boards that are given with --marks and --order are past ply 1.
    "export 2x3 --sample 20 --max-ply 1 --seed 1": "--marks --order "
    "--fills --games --up-to --final --table --method",
    "export 2x3 --with value": "--fills --games --seed",
    "export 2x3 --format svg": "--with --table --seed",
    "export 2x3 --games": f"--fills {FOR_POSITIONS}",
    "export 2x3 --fills": f"--games {PLAY} {FOR_POSITIONS}",
    "table 2x3 -o saved.table": "",
    "table 2x3 -o book.table --max-ply 2 --method search": "",
    "label 2x3 boards.csv": "",
    "label 2x3 boards.csv --method search": "",
    "label 2x3 boards.csv --method memo": TASKS,
    "sequence games 2xN --sizes 3": "",
    "sequence positions 2xN --sizes 3": "",
    "sequence odds 2xN --sizes 3": "",
    "sequence fill 2xN --sizes 3": "",
    "sequence solve 2xN --sizes 3 --field plies": "--value-only",
    "sequence solve 2xN --sizes 3 --value-only --method search": "--field --scheduler",
    "sequence values 2xN --sizes 3": "",
    "sequence perfect-games 2xN --sizes 3": "",
    "formula 3xN -k 2": "",
    "report 2x3": "",
}
# What to give each option, and after a bar, what must be given with it.
VALUES = {
    "-k": "1",
    "--pieces": "either",
    "--maker": "O",
    "--turns": "XXO",
    "--blocked": "2",
    "--losing": "1",
    "--pattern": "XX/X.",
    "--board": "X../...",
    "--board-file": "board.txt",
    "--marks": "0,2,1 | --board 120/000",
    "--order": "columns | --board XO....",
    "--turn": "O",
    "--drop": "1 | --gravity",
    "--first-column": "0 | --gravity --drop 1",
    "--play": "0",
    "--sizes": "2",
    "--up-to": "symmetry",
    "--max-ply": "1",
    "-p": "1/3",
    "--x": "perfect",
    "--o": "perfect",
    "--with": "plies",
    "--only": "games",
    "--table": "saved.table",
    "--sample": "5 | --max-ply 2",
    "--samples": "2000",
    "--seed": "2",
    "--confidence": "0.5",
    "--field": "x_wins",
    "--format": "json",
    "-o": "written",
    "--threads": "3",
    "--memory-limit": "999MB",
    "--time-limit": "1e-9",
    "--checkpoint": "saved",
    "--scheduler": "mocked",
}
# Where a command needs another value, by its last word.
OWN_VALUES = {
    ("fill", "--field"): "neither",
    ("formula", "--field"): "neither",
    ("solve", "--field"): "plies",
    ("label", "--columns"): "b",
    ("label", "--first-column"): "0 | --gravity",
    ("label", "--marks"): "0,2,1",
    ("label", "--order"): "columns",
}
# Where an option needs another line, because it says how to read what the line gives.
OWN_LINES = {
    **{
        ("canon", flag): "canon 2x3"
        for flag in ["--board-file", "--marks", "--order", "--drop", "--first-column", "--play"]
    },
    ("label", "--marks"): "label 2x3 digits.csv --with canonical",
    ("label", "--order"): "label 2x3 flat.csv --with canonical",
    ("label", "--turn"): "label 2x3 second.csv",
    ("label", "--first-column"): "label 2x3 moves.csv --with canonical",
    ("label", "--columns"): "label 2x3 two.csv",
}
FILES = {
    "board.txt": "X../...",
    "boards.csv": "board\n.../X..\n",
    "digits.csv": "board\n120/000\n",
    "flat.csv": "board\nXO....\n",
    "second.csv": "board\nO../...\n",
    "moves.csv": "moves\n12\n",
    "two.csv": "a,b\nX../...,.X./...\n",
    "game.json": Game.grid((2, 3)).to_json(),
}


def commands(group=SYMCOUNT):
    for name, member in group.commands.items():
        if isinstance(member, Group):
            yield from ((f"{name} {inner}", command) for inner, command in commands(member))
        else:
            yield name, member


def command_of(line):
    return next((name, command) for name, command in commands() if line.startswith(f"{name} "))


def test_every_command_has_a_line():
    """But `explore` never ends, and `graph` runs none of the jobs that are watched here."""
    assert {command_of(line)[0] for line in LINES} == dict(commands()).keys() - {"explore", "graph"}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    output("table 2x3 -o saved.table")


@pytest.fixture
def works(monkeypatch):
    """Each forecast and job, with its engine. A mock of a cluster runs the tasks in turn, and notes them."""
    works, begin = [], Resources.__init__

    class Client(list):
        scheduler_info = staticmethod(lambda: {"workers": {"one": {}}})
        __enter__, __exit__, __bool__ = lambda self: self, lambda *_: None, lambda _: True

    def spy(self, engine, deadline):
        works.append(self)
        begin(self, engine, deadline)

    def send(job, tasks):
        job.engine.cluster.extend(tasks)
        yield from ((task, task.call(*task.inputs)) for task in tasks)

    monkeypatch.setattr(Resources, "__init__", spy)
    monkeypatch.setattr(Resources, "wait_for_workers", lambda _: [])
    monkeypatch.setattr(Job, "_send_to_cluster", send)
    monkeypatch.setattr("symcount._cli.asking._connect", lambda _: Client())
    monkeypatch.setattr("symcount._views.charts.by_ply_chart", lambda *_: "")  # they take most of the time
    monkeypatch.setattr("symcount._views.charts.length_chart", lambda *_: "")
    monkeypatch.setattr("symcount._views.charts.fill_chart", lambda *_: "")
    return works


@pytest.mark.parametrize("line", LINES)
def test_an_option_works_or_is_refused(line, works):
    name, command = command_of(line)
    method = "transfer" if name.endswith("fill") else "layers"
    refused, idle = [], []
    output(line)
    for flag in command.options.split():
        if flag in line.split():
            continue
        value, _, company = OWN_VALUES.get((name.split()[-1], flag), VALUES.get(flag, "")).partition("|")
        if flag == "--method":
            value = method
        elif flag in TASKS.split() and "--method" in command.options and "--method" not in line:
            company = f"--method {method}" * ("--method" not in LINES[line])
        base = OWN_LINES.get((name, flag), line)
        before = symcount(f"{base} {company}")
        works.clear()
        after = symcount(f"{base} {company} {flag} {value}")
        if after.status == 2:
            refused.append(flag)
        elif not has_effect(flag, value, before, after, works):
            idle.append(flag)
        shutil.rmtree("saved", ignore_errors=True)
    assert (sorted(refused), idle) == (sorted(LINES[line].split()), [])


def has_effect(flag, value, before, after, works):
    if flag == "--time-limit":
        return "time limit of" in (
            after.err if after.status == 3 else after.out
        )  # a report says so on its page
    if after.status:
        return False
    if flag == "--checkpoint":
        return any(Path("saved").rglob("*.task"))
    if flag == "--scheduler":
        return any(len(work.engine.cluster or ()) for work in works)
    if flag == "--table":  # it gives the same output, for no work
        asked = [work._description["question"] for work in works if isinstance(work, Job)]
        return set(asked) <= {"listing", "games"}
    if flag in COST.split():
        name = flag[2:].replace("-", "_")
        if name == "memory_limit":  # a book keeps a little of it. With no job, only the watchdog has it
            return {round(work.engine.memory_limit or 0, -6) for work in works} <= {999 * 10**6}
        return {getattr(work.engine, name) for work in works} == {{"threads": 3}.get(name, value)}
    return after != before


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("table game.json", "game.json"),
        ("report game.json", "game.json"),
        ("export game.json --games", "game.json"),
        ("export 2x3 --board-file board.txt", "board.txt"),
        ("export 2x3 --board-file -", "board.txt"),
        ("label 2x3 boards.csv --skip-bad", "boards.csv"),
        ("label 2x3 -", "boards.csv"),
        ("label 2x3 boards.csv --table saved.table", "saved.table"),
    ],
)
def test_an_input_is_never_the_output(line, name, link, monkeypatch):
    content = Path(name).read_bytes()
    if link:
        link(name, "link")
    with Path(name).open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        status, _, err = symcount(line, "-o", "link" if link else f"missing/../{name}")
    assert (status, Path(name).read_bytes()) == (2, content)
    assert "that this command reads" in err


def test_label_does_not_append_to_its_input(monkeypatch):
    with Path("boards.csv").open("a") as appended:
        monkeypatch.setattr(sys, "stdout", appended)
        assert run(["label", "2x3", "boards.csv"]) == 2


@pytest.mark.parametrize("game", ["2x3", "tic-tac-toe"])
def test_a_file_that_only_has_the_games_name_is_no_input(game):
    for _ in range(2):
        output(f"table {game} -o {game}")
    assert SolvedTable.load(game).game.cells == {"2x3": 6, "tic-tac-toe": 9}[game]
