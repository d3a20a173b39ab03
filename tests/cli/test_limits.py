"""Every command takes a memory and a time limit, and keeps to them."""

import subprocess
import sys

import pytest
from command_line import symcount

from symcount import Engine, TooLargeError, fill_generating_function
from symcount._cli import limits
from symcount._cli.parser import SYMCOUNT, Group


def commands(group):
    for member in group.commands.values():
        yield from commands(member) if isinstance(member, Group) else [member]


def test_every_command_takes_both():
    for command in commands(SYMCOUNT):
        assert {"--memory-limit", "--time-limit"} <= set(command.options.split()), command.function
    assert symcount("canon --board XO./.../... --time-limit 0").status == 2


def run(*words, **settings):
    command = [sys.executable, "-m", "symcount", *map(str, words)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **settings)


def test_a_command_that_waits_for_its_input_runs_out_of_time():
    with run("canon", "--board-file", "-", "--time-limit", 0.01, stdin=subprocess.PIPE) as process:
        assert process.wait(60) == 3
        assert "time limit of 0.01 s" in process.stderr.read()


@pytest.mark.parametrize(
    ("code", "option", "cause"),
    [
        ("pass", "--time-limit=0.01", "time limit of 0.01 s"),
        ("held = b'x' * (400 << 20)", "--memory-limit=300MiB", "memory limit of 300 MiB"),
    ],
)
def test_a_model_cannot_pass_a_limit(code, option, cause, tmp_path):
    (tmp_path / "model.py").write_text(f"import time\n{code}\ntime.sleep(50)")
    with run("graph", tmp_path / "model.py", option) as process:
        assert process.wait(60) == 3
        assert cause in process.stderr.read()


def test_the_terms_of_a_sequence_share_the_time(monkeypatch):
    checks, check = [], limits.Clock.check

    def take_a_while_for_each_term(clock, grace=0):
        if not grace:
            checks.append(clock)
            clock._began -= 400
        check(clock, grace)

    monkeypatch.setattr(limits.Clock, "check", take_a_while_for_each_term)
    status, out, err = symcount("sequence games --sizes 1..3 --time-limit 1000 --format csv")
    assert (status, out.split()) == (3, ["n,total", "1,1", "2,24"])
    assert "at N = 3, it took longer than the time limit of 1000 s" in err


def test_a_formula_keeps_to_the_engines_limits():
    with pytest.raises(TooLargeError, match="time limit"):
        fill_generating_function(3, 3, engine=Engine(time_limit=1e-9))
    status, _, err = symcount("formula 5xN -k 3 --by-marks --memory-limit 1MB")
    assert (status, "there is room for" in err) == (3, True)
