"""What the command line accepts, what it refuses, and the files that it reads and writes."""

import errno
import io
import json
import os
import shlex
import stat
import sys
from argparse import ArgumentTypeError
from concurrent.futures import CancelledError
from importlib.metadata import version
from unittest.mock import MagicMock, Mock

import pytest
from command_line import document, output, result, symcount

from symcount import Engine, Game, InvalidGameError
from symcount._cli import run, values
from symcount._cli.games import NAMES
from symcount._cli.options import OPTIONS
from symcount._cli.parser import SYMCOUNT, Group, parse
from symcount._views import text_files

TRIANGLE = {"cells": 3, "lines": [[0, 1], [1, 2], [0, 2]], "symmetries": [[1, 2, 0]]}


def commands(command=SYMCOUNT, path=()):
    yield " ".join(path), command
    for name, member in command.commands.items() if isinstance(command, Group) else ():
        yield from commands(member, (*path, name))


@pytest.mark.parametrize(("path", "command"), list(commands()), ids=[path for path, _ in commands()])
def test_help_has_examples_that_parse(path, command):
    text = output(f"{path} --help")
    assert command.examples
    for example in command.examples:
        assert f"symcount {example}" in text
        assert "--help" in example or parse(shlex.split(example)).question == example.split()[0]


def test_version():
    assert output("--version") == f"symcount {version('symcount')}\n"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("", {"shape": [3, 3], "k": 3}),
        ("-k 2 4X5", {"shape": [4, 5], "k": 2}),
        ("5 --wrap --no-diagonals", {"shape": [5, 5], "wrap": True, "diagonals": False}),
        ("tic-tac-toe --gravity --misere", {"shape": [3, 3], "gravity": True, "misere": True}),
        ("connect-four", {"shape": [6, 7], "k": 4, "gravity": True}),
        ("Connect-Four -k 5", {"shape": [6, 7], "k": 5, "gravity": True}),
        ("qubic", {"shape": [4, 4, 4], "k": 4}),
        ("gomoku", {"shape": [15, 15], "k": 5}),
        ("--board -X-O-----", {"board": ".X./O../...", "turn": "X"}),
        ("--board=--------X", {"board": ".../.../..X"}),
        ("1x2 --board --", {"board": ".."}),
        ("--board O../.../... --turn X", {"turn": "X"}),
        ("2x3 -k 3 --gravity --board .../X.. --drop 1", {"board": "O../X.."}),
        ("2x3 -k 3 --gravity --drop 02 --first-column 0", {"board": ".../X.O"}),
        ("2x3 -k 3 --gravity --drop ac", {"board": ".../X.O"}),
        ("--marks=-1,0,1 --board=-1,0,-1,1,-1,-1,-1,-1,-1", {"board": ".X./O../..."}),
        ("--marks -bw --board -b-w-----", {"board": ".X./O../..."}),
        ("--order columns --board X....O...", {"board": ".O./.../X.."}),
        ("--board X........ --play 5", {"board": "X../..O/..."}),
        ("--play '1 5'", {"board": ".X./..O/..."}),
        ("--play b3,c2", {"board": ".X./..O/..."}),
        ("--play b3c2", {"board": ".X./..O/..."}),
        ("--play '0,1 1,2'", {"board": ".X./..O/..."}),
        ("--play '[(0, 1), (1, 2)]'", {"board": ".X./..O/..."}),
        ("--play '(1,2)'", {"board": ".../..X/..."}),
    ],
)
def test_the_game_is_as_given(words, expected):
    assert expected.items() <= document(f"games {words} --max-ply 2")["game"].items()


@pytest.mark.parametrize(
    "start", ["--play 1,5,6", "--play '[1, 5, 6]'", "--board b....b.w. --marks .bw --order columns"]
)
@pytest.mark.parametrize(
    "command", ["canon", "solve", "moves", "export", "estimate fill --seed 1 --samples 10"]
)
def test_every_command_reads_each_notation(command, start):
    assert output(f"{command} {start}") == output(f"{command} --board .X./..O/X..")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("gmes", "invalid choice"),
        ("estimate", "QUESTION"),
        ("games --up symmetry", "did you mean --up-to?"),
        ("games --board X O X", "put quotes"),
        ("games --board --wrap", "expected one argument"),
        ("games --board X --board-file b", "not both"),
        ("games connect4", "connect-four"),
        ("games XO./.../...", "use --board"),
        ("games 0x3", "at least 1"),
        ("games -k 0", "k must be at least 1"),
        ("games -k 2.5", "whole number"),
        ("games --board XX./.../...", "X"),
        ("games --board ''", "board"),
        ("games --board-file no-such-file", "No such file"),
        ("games --turn Z", "turn must be"),
        ("games --drop 1", "needs a game with gravity"),
        ("games connect-four --drop 8", "no column 8"),
        ("games connect-four --drop 30", "pass --first-column 0"),
        ("games connect-four --drop 3 --first-column 2", "--first-column must be 0 or 1"),
        ("games connect-four --drop '4453 2'", "score"),
        ("games connect-four --drop 4 --play a1", "not both"),
        ("games --first-column 0", "how to read --drop"),
        ("games --marks .bw", "how to read --board"),
        ("games --board X........ --marks bw", "--marks must be three"),
        ("games --board R........", "--marks"),
        ("games --board 4453", "--drop or --play"),
        ("games --play 1,2", "'(1,2)' for one cell, or '1 2' for 2 moves"),
        ("games --play d1", "columns are a to c"),
        ("games --max-ply -1", "--max-ply must be at least 0"),
        ("games --board O../.../...", "pass --turn X"),
        ("games --threads 0", "threads must be at least 1"),
        ("games --memory-limit lots", "such as 2GB"),
        ("games --checkpoint ''", "empty"),
        ("games --format bfile", "invalid choice"),
        ("games --gravity --method frontier", "cannot follow gravity"),
        ("games --gravity --method frontier --verify", "cannot follow gravity"),
        ("positions --up-to equivalent-moves", "for games only"),
        ("odds --up-to symmetry", "--up-to does not apply"),
        ("solve --max-ply 3", "--max-ply does not apply"),
        ("fill --misere", "--misere does not apply"),
        ("fill -p 1.5", "from 0 to 1"),
        ("fill -p 1/0", "from 0 to 1"),
        ("fill -p 0.5 --up-to symmetry", "one or the other"),
        ("moves --max-ply 0", "at least 1"),
        ("games --forecast --verify", "not both"),
        ("games --time-limit 0", "--time-limit must be"),
        ("export -o t.npy", "cannot write .npy"),
        ("export -o t.TAR.gz --format csv", "cannot write .gz"),
        ("report -o t.pdf", "cannot write .pdf"),
        ("canon", "needs a board"),
        ("export --fills --table t.table", "--table is for positions, not for --fills"),
        ("export --with odds", "value,best-moves,fastest-moves"),
        ("estimate games --method memo", "--method does not apply"),
        ("estimate games --seed 1.5", "--seed"),
        ("estimate odds --confidence 95", "confidence must be"),
        ("sequence games", "--sizes"),
        ("sequence games --sizes 3..1", "rising"),
        ("sequence games 3x3 --sizes 1..2", "with an N"),
        ("sequence games N2xN --sizes 1..2", "with an N"),
        ("sequence games --sizes 1..2 -k 0", "k must be"),
        ("sequence games --sizes 1..2 --field x_only", "x_wins"),
        ("sequence games --sizes 1..2 --board X", "--board does not apply"),
        ("sequence odds --sizes 1..2 --format bfile", "whole numbers"),
    ],
)
def test_bad_input_is_refused_with_its_cause(line, cause):
    status, out, err = symcount(line)
    assert (status, out) == (2, "")
    assert cause in err
    assert "\\x00" not in err


@pytest.mark.parametrize(
    ("repeated", "once"),
    [
        ("solve -k 2 --blocked 0 --blocked 5", "solve -k 2 --blocked 0,5"),
        ("games --blocked 'a1 b2' --blocked=(0,2)", "games --blocked 6,4,2"),
        ("export --max-ply 1 --with value --with games", "export --max-ply 1 --with value,games"),
        ("games -k 2 --wrap --max-ply 0 -k 2 --wrap --max-ply 0", "games -k 2 --wrap --max-ply 0"),
    ],
)
def test_a_repeated_option_adds_up_where_that_has_one_meaning(repeated, once):
    assert output(repeated) == output(once)


def test_repeated_columns_add_up(tmp_path):
    (file := tmp_path / "boards.csv").write_text("a,b,note,c,d\nx,o,x,b,b\n")
    assert output("label 2x2 --columns a-b --columns c,d", file) == output(
        "label 2x2 --columns a,b,c,d", file
    )


def two_values(flag, settings):
    special = {"--format": ["json", "csv"], "-p": ["0", "1"]} | dict.fromkeys(
        ["--x", "--o"], ("best", "depth-2")
    )
    return special.get(flag) or settings.get("choices", ["1", "2"])[:2]


@pytest.mark.parametrize(
    ("flag", "settings"),
    [
        pytest.param(flag, settings, id=flag)
        for group in OPTIONS.values()
        for flag, settings in group.items()
        if settings["action"] != "store_true" and flag not in ("--blocked", "--with", "--columns")
    ],
)
def test_any_other_option_is_refused_with_two_values(flag, settings):
    path = next(path for path, command in commands() if flag in getattr(command, "options", "").split())
    first, second = two_values(flag, settings)
    status, out, err = symcount(path, flag, first, flag, second)
    assert (status, out) == (2, "")
    assert f"argument {flag}: it is given twice" in err


def test_only_an_option_of_the_same_command_is_suggested():
    assert "did you mean --samples?" in symcount("estimate games --sample 5").err
    assert "did you mean --sample?" in symcount("export --samples 5").err
    for line in "games --sampel 5", "export --confidenc 5", "prove --value":
        assert "unknown option" in (complaint := symcount(line).err)
        assert "did you mean" not in complaint


@pytest.mark.parametrize(
    "line",
    [
        "games 33x33",
        "games 5x5 --method memo",
        "export 5x5 --method memo",
        "sequence games --sizes 12345678901 --by-ply --format bfile",
    ],
)
def test_too_large_is_status_3(line):
    assert symcount(line)[:2] == (3, "")


@pytest.mark.parametrize(
    ("text", "size"), [("2GB", 2 * 10**9), ("2 GiB", 2 << 30), ("0.5g", 5 * 10**8), ("4096", 4096)]
)
def test_memory_sizes(text, size):
    assert values.memory(text) == size


@pytest.mark.parametrize("text", ["", "0", "-1GB", "2iB", "GB", "1e999999999", "nan"])
def test_bad_memory_sizes(text):
    with pytest.raises(ArgumentTypeError):
        values.memory(text)


@pytest.fixture
def game_file(tmp_path):
    def write(description):
        path = tmp_path / "game.json"
        path.write_text(json.dumps(description))
        return path

    return write


def test_the_game_of_json_output_is_a_game_file(game_file):
    first = document("games 2x4 -k 3 --wrap --misere --board O.../.... --turn X")
    assert document("games", game_file(first["game"])) == first
    custom = document("games", game_file(TRIANGLE))
    assert custom["result"]["x_wins"] == "6"
    assert document("games", game_file(custom["game"])) == custom


def test_options_change_a_game_file_or_are_refused(game_file):
    grid = game_file({"shape": [2, 3], "k": 3, "board": "X../..."})
    assert {"k": 2, "board": "X../..."}.items() <= document("games -k 2", grid)["game"].items()
    assert "float" in symcount("games --gravity", grid).err
    assert document("games --gravity --board .../X..", grid)["game"]["gravity"]
    assert result("canon", grid)["board"] == ".../..X"
    assert result("games --misere", game_file(TRIANGLE))["o_wins"] == "6"
    for option in "-k 2", "--wrap", "--gravity", "--no-diagonals":
        status, _, err = symcount(f"games {option}", game_file(TRIANGLE))
        assert status == 2
        assert "for grids" in err


def test_a_board_comes_from_a_file_or_standard_input(tmp_path, monkeypatch):
    data = "X O X\r\nX O O\r\n. . .\r\n".encode("utf-16")
    (tmp_path / "board.txt").write_bytes(data)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    for source in tmp_path / "board.txt", "-":
        assert "  X O X\n  X O O\n  . . .\n" in output("games --board-file", source)


def test_an_oversized_file_is_refused(tmp_path):
    (tmp_path / "big").write_text("XO./.../..." + " " * (2 << 20))
    assert symcount("games --board-file", tmp_path / "big").status == 2


def test_export_replaces_a_file_and_keeps_its_mode_and_links(tmp_path):
    target, link = tmp_path / "private", tmp_path / "link.jsonl"
    target.write_text("old")
    target.chmod(0o600)
    link.symlink_to(target)
    assert output("export --max-ply 0 -o", link) == ""
    assert json.loads(target.read_text())["board"] == ".../.../..."
    assert link.is_symlink()
    assert stat.S_IMODE(target.stat().st_mode) == 0o600
    assert sorted(tmp_path.iterdir()) == [link, target]


def test_a_failed_export_leaves_the_old_file_alone(tmp_path, monkeypatch):
    def fill_the_disk(rows, file):
        file.write("half of it")
        raise OSError(28, "No space left on device")

    target = tmp_path / "positions.csv"
    target.write_text("old")
    monkeypatch.setattr(text_files, "write_csv", fill_the_disk)
    status, _, err = symcount("export -o", target)
    assert (status, err) == (1, f"symcount: error: cannot write {target}: No space left on device\n")
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "old")


def test_a_bad_path_is_found_before_the_work(tmp_path):
    for path in tmp_path / "no" / "folder.csv", tmp_path:
        assert symcount("export gomoku --method memo -o", path).status == 1


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_export_writes_into_a_named_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        output("export --max-ply 0 -o", pipe)
        assert reader.read().startswith("board,")
    assert pipe.is_fifo()


def test_a_checkpoint_folder_that_cannot_be_made_is_a_failed_write(tmp_path):
    (tmp_path / "file").touch()
    assert symcount("games --method frontier --checkpoint", tmp_path / "file").status == 1


def test_a_scheduler_that_does_not_answer(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", Mock(Client=Mock(side_effect=OSError("timed out"))))
    status, _, err = symcount("games --scheduler mocked")
    assert status == 2
    assert "no Dask scheduler answers at 'mocked'" in err


def test_a_lost_cluster_is_a_plain_failure(monkeypatch):
    distributed = pytest.importorskip("distributed")
    client = MagicMock(asynchronous=False)
    client.__enter__.return_value = client
    client.scheduler_info.return_value = {"workers": {}}
    client.submit.side_effect = CancelledError
    monkeypatch.setattr(distributed, "Client", Mock(return_value=client))
    status, _, err = symcount("games --method frontier --scheduler mocked")
    assert status == 1
    assert "the cluster failed: the scheduler went away" in err


@pytest.mark.parametrize(
    ("module", "line", "extra"),
    [("distributed", "games --scheduler mocked", "cluster"), ("matplotlib", "report", "report")],
)
def test_a_missing_extra_is_named(monkeypatch, module, line, extra):
    monkeypatch.setitem(sys.modules, module, None)
    status, _, err = symcount(line)
    assert status == 2
    assert f"symcount[{extra}]" in err


def test_windows_reports_a_closed_pipe_as_an_invalid_argument(monkeypatch):
    monkeypatch.setattr(text_files, "write_csv", Mock(side_effect=OSError(errno.EINVAL, "Invalid argument")))
    assert symcount("export") == (0, "", "")


def test_a_b_file_has_plain_line_ends_on_every_system(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), newline="\r\n"))
    monkeypatch.setattr(sys, "set_int_max_str_digits", Mock())
    assert run(["sequence", "games", "--sizes", "1..2", "--format", "bfile"]) == 0
    assert sys.stdout.buffer.getvalue().endswith(b"\n1 1\n2 24\n")


def test_the_help_has_the_names_and_methods_of_the_library():
    with pytest.raises(InvalidGameError, match=f"the names are {NAMES}$"):
        Game.named("")
    assert f"{{{','.join(Engine.methods())}}}" in output("games --help")
