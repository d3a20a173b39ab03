"""The command line as a real process: imports, pipes, signals, terminals and a cluster."""

import json
import os
import signal
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "symcount"]
# Far longer than any test waits.
ENDLESS = ["estimate", "games", "gomoku", "--samples", "1e12"]

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def run(*words, python=(), **environment):
    command = [sys.executable, *python, "-m", "symcount", *words]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, timeout=120)


@pytest.fixture
def start():
    processes = []

    def start(*words, **streams):
        # A shell that runs the tests in the background would pass on its order to ignore Ctrl-C and the like.
        inherited = [number for number in signal.Signals if signal.getsignal(number) == signal.SIG_IGN]
        for number in inherited:
            signal.signal(number, lambda *_: None)
        processes.append(subprocess.Popen([*COMMAND, *words], env=os.environ | {"TERM": "xterm"}, **streams))
        for number in inherited:
            signal.signal(number, signal.SIG_IGN)
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


def test_games_on_3x3_load_nothing_heavy():
    finished = run("games", python=["-X", "importtime"])
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in finished.stderr.splitlines()}
    assert "255,168" in finished.stdout
    assert "symcount" in loaded
    assert not loaded & {"numpy", "numba", "sympy", "rich", "matplotlib", "distributed"}


def test_the_status_reaches_the_shell():
    assert [run(*words).returncode for words in (["--version"], [], ["games", "99x99"])] == [0, 2, 3]


def test_an_ascii_terminal_survives_any_text():
    finished = run("games", "--misere", "--board", "✗○./.../...", PYTHONIOENCODING="ascii")
    assert (finished.returncode, "X O ." in finished.stdout) == (0, True)
    finished = run("games", "jeu-perdu-é.json", PYTHONIOENCODING="ascii")
    assert (finished.returncode, "Traceback" in finished.stderr) == (2, False)


@pytest.mark.parametrize("question", ["games", "export"])
def test_a_closed_pipe_is_quiet(question):
    reader, writer = os.pipe()
    os.close(reader)
    finished = subprocess.run([*COMMAND, question], stdout=writer, stderr=subprocess.PIPE, timeout=120)
    os.close(writer)
    assert (finished.returncode, finished.stderr) == (0, b"")


def test_a_failed_write_is_status_1(tmp_path):
    (tmp_path / "read-only").touch()
    with (tmp_path / "read-only").open() as stream:
        finished = subprocess.run([*COMMAND, "games"], stdout=stream, stderr=subprocess.PIPE, timeout=120)
    assert finished.returncode == 1
    assert finished.stderr.startswith(b"symcount: error: cannot write the output")


def test_terms_come_as_they_are_found(start):
    words = "sequence games -k 4 --sizes 1..7 --format bfile --threads 1"
    process = start(*words.split(), stdout=subprocess.PIPE)
    assert next(line for line in process.stdout if not line.startswith(b"#")) == b"1 1\n"
    assert process.poll() is None


def read_until(terminal, text):
    shown = b""
    while text not in shown:
        shown += os.read(terminal, 4096)
    return shown


@posix_only
def test_ctrl_c_erases_the_bar_and_leaves_with_130(start):
    terminal, far_end = os.openpty()
    process = start(*ENDLESS, stdout=subprocess.PIPE, stderr=far_end)
    os.close(far_end)
    read_until(terminal, b"0:00:01")
    process.send_signal(signal.SIGINT)
    shown = read_until(terminal, b"interrupted")
    assert (process.wait(60), process.stdout.read()) == (130, b"")
    assert b"\x1b[2Ksymcount: interrupted" in shown
    os.close(terminal)


@posix_only
@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "QUIT", "ALRM", "XCPU", "USR1", "USR2"])
def test_an_interrupted_export_leaves_no_trace(start, tmp_path, name):
    number, target = signal.Signals[f"SIG{name}"], tmp_path / "positions.csv"
    target.write_text("old")
    process = start("export", "4x4", "--method", "memo", "-o", target, stderr=subprocess.PIPE)
    while len(list(tmp_path.iterdir())) < 2:
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.02)
    process.send_signal(number)
    assert (process.wait(60), process.stderr.read()) == (128 + number, b"symcount: interrupted\n")
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "old")


HANG_UP_WHILE_SAVING = """
import os, signal, time
from symcount._cli import main
signal.signal(signal.SIGHUP, signal.SIG_DFL)  # nohup would pass on its order to ignore it
os.fsync = lambda _: (os.kill(os.getpid(), signal.SIGHUP), time.sleep(60))
main()
"""


@posix_only
def test_a_hang_up_leaves_no_half_saved_task(tmp_path):
    words = ["games", "--method", "transfer", "--checkpoint", tmp_path]
    finished = subprocess.run([sys.executable, "-c", HANG_UP_WHILE_SAVING, *words], timeout=120)
    assert (finished.returncode, list(tmp_path.glob("*/*"))) == (129, [])


@pytest.mark.parametrize(
    "setting",
    [{"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "cp1252"}],
)
def test_data_is_utf_8_under_any_locale(setting):
    finished = subprocess.run(
        [*COMMAND, "label", "3x3", "-"],
        input="board,name\nX../.O./...,Zoë 王\n".encode(),
        capture_output=True,
        env=os.environ | setting,
        timeout=120,
    )
    assert ",Zoë 王,".encode() in finished.stdout


def test_a_scheduler_runs_the_tasks():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, processes=True
    ) as cluster:
        finished = run("games", "4x4", "--format", "json", "--scheduler", cluster.scheduler_address)
        assert finished.returncode == 0, finished.stderr
        assert json.loads(finished.stdout)["result"]["total"] == "15038733958272"  # A061526
        assert cluster.scheduler.n_tasks > 0
