"""Threads, forks and a damaged kernel cache, each in a new process."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import symcount
from proofs.support import reference

GAMES = reference.published()["A061526"]["figures"]


def printed(script, *arguments, **environment):
    command = [sys.executable, "-c", script, *arguments]
    run = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, timeout=300)
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout.split()


FIRST_USE = """
from concurrent.futures import ThreadPoolExecutor
from symcount import *
calls = [
    lambda: count_games(Game.grid((4, 4)), engine=Engine("frontier")).total,
    lambda: count_games(Game.grid((3, 4), 4, gravity=True), engine=Engine("layers")).total,
    lambda: estimate_games(Game.grid((4, 4)), samples=100, seed=1).total.samples,
]
with ThreadPoolExecutor(3) as pool:
    print(*pool.map(lambda call: call(), calls))
"""


def test_first_use_from_three_threads():
    connect_four = reference.published()["A342329"]["figures"]["3x4"]
    assert printed(FIRST_USE) == [str(GAMES["4x4"]), str(connect_four), "100"]


AFTER_THE_MAIN_THREAD = """
import threading
from symcount import *
def count():
    threading.main_thread().join()
    print(count_games(Game.grid((3, 3)), engine=Engine("layers")).total)
count_games(Game.grid((2, 2)), engine=Engine("layers"))
threading.Thread(target=count).start()
"""


@pytest.mark.skipif(sys.version_info[:2] == (3, 12), reason="early releases of 3.12 start no thread by then")
def test_a_count_that_outlives_the_main_thread():
    assert printed(AFTER_THE_MAIN_THREAD) == ["255168"]


ONE_KERNEL = """
import numpy
from symcount._methods.layers.kernels import list_patterns
patterns = numpy.empty(3, numpy.uint32)
list_patterns(patterns, 2)
print(*patterns, sum(list_patterns.stats.cache_hits.values()))
"""


def test_a_damaged_cache_is_a_miss_and_is_mended(tmp_path):
    def run():
        return printed(ONE_KERNEL, NUMBA_CACHE_DIR=str(tmp_path))

    assert run() == ["3", "5", "6", "0"]
    (file,) = tmp_path.rglob("*.code")
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)
    assert run() == ["3", "5", "6", "0"]
    assert run() == ["3", "5", "6", "1"]


PROBE = """
from symcount._runtime.kernels import count_ones, kernel
@kernel
def probe(word):
    return count_ones(word) + 0
"""
ASK_THE_PROBE = """
from symcount._methods.layers import LAYERS
guess = LAYERS.kernels._cached()
from symcount._methods.layers.probe import probe
print(probe(7), sum(probe.stats.cache_hits.values()), int(guess))
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy that can be edited, with a small kernel of its own."""
    copy = tmp_path / "symcount"
    shutil.copytree(Path(symcount.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "_methods/layers/probe.py").write_text(PROBE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    return copy


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


@pytest.mark.parametrize("elsewhere", [False, True])
def test_machine_code_follows_its_callees_and_does_not_pile_up(package, elsewhere, tmp_path, monkeypatch):
    if elsewhere:
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    assert [printed(ASK_THE_PROBE) for _ in range(2)] == [["3", "0", "0"], ["3", "1", "1"]]
    edit(package / "_runtime/kernels.py", "builder.ctpop(given[0])", "given[0]")
    assert printed(ASK_THE_PROBE) == ["7", "0", "0"]
    assert len(list(tmp_path.rglob("probe.probe*"))) == 1


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_is_no_error_and_brings_no_old_kernel_back(package):
    full_disk = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))"  # room for an index
    )
    assert printed(ASK_THE_PROBE)[0] == "3"
    edit(package / "_methods/layers/probe.py", "+ 0", "+ 1")
    assert [printed(script)[0] for script in (full_disk + ASK_THE_PROBE, ASK_THE_PROBE)] == ["4", "4"]


def test_a_process_that_outlives_an_upgrade_saves_no_old_code(package):
    upgrade = """
import pathlib, time, symcount._runtime.kernels as old
time.sleep(0.05)
file = pathlib.Path(old.__file__)
file.write_text(file.read_text().replace("builder.ctpop(given[0])", "given[0]"))
"""
    assert [printed(script)[0] for script in (upgrade + ASK_THE_PROBE, ASK_THE_PROBE)] == ["3", "7"]


WITHOUT_JIT = """
from symcount import *
print(count_games(Game.grid((4, 4))).total, count_positions(Game.grid((3, 4), 3), max_ply=4).by_ply[4].total)
for question in count_games, estimate_games:
    try:
        question(Game.grid((3, 3)), engine=Engine("layers" if question is count_games else "auto"))
    except UnsupportedError as error:
        print("NUMBA_DISABLE_JIT" in str(error))
"""


def test_without_the_compiler_plain_methods_answer_and_the_others_say_why_not():
    assert printed(WITHOUT_JIT, NUMBA_DISABLE_JIT="1") == [str(GAMES["4x4"]), str(66 * 45), "True", "True"]


FORKED = """
import os, sys, numpy
from symcount._runtime.mapped import SpilledArray
spilled = SpilledArray(numpy.arange(4))
if os.fork() == 0:
    sys.exit()
os.wait()
mapped = spilled.result()
del spilled
print(mapped.sum(), len(os.listdir(sys.argv[1])))
del mapped
print(len(os.listdir(sys.argv[1])))
kept = SpilledArray(numpy.arange(4))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_spill_file_outlasts_a_forked_child_and_its_mapping_but_not_the_process(tmp_path):
    environment = {"TMPDIR": str(tmp_path), "PYTHONWARNINGS": "ignore"}
    assert printed(FORKED, tmp_path, **environment) == ["6", "1", "0"]
    assert list(tmp_path.iterdir()) == []


FORK_WHILE_COMPILING = """
import os, signal, threading, time
from symcount import *
from symcount._runtime import kernels
compiling = threading.Event()
class Slow(kernels.Listener):
    def on_start(self, event):
        if not compiling.is_set():
            compiling.set()
            time.sleep(1)
    def on_end(self, event):
        pass
kernels.register("numba:compile", Slow())
def run_out_of_time(*_):
    if compiling.is_set():
        raise TooLargeError
try:
    estimate_fill_odds(Game.grid((3, 3)), engine=Engine(progress=run_out_of_time))
except TooLargeError:
    if os.fork() == 0:
        signal.alarm(60)
        # On the main thread: a new one may get the lost thread's number, and pass for the lock's owner.
        print(kernels.numba.njit(lambda: 100)(), flush=True)
        os._exit(0)
    os.wait()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_while_an_abandoned_thread_compiles(tmp_path):
    assert printed(FORK_WHILE_COMPILING, NUMBA_CACHE_DIR=str(tmp_path), PYTHONWARNINGS="ignore") == ["100"]


@pytest.mark.parametrize("setting", ["text.usetex: True", "axes.edgecolor: 00ff01"])
def test_the_report_ignores_the_users_matplotlib(setting, tmp_path):
    pytest.importorskip("matplotlib")
    (tmp_path / "matplotlibrc").write_text(setting)
    script = "from symcount._cli import main; main()"
    jupyter = {"MPLBACKEND": "module://matplotlib_inline.backend_inline", "MATPLOTLIBRC": str(tmp_path)}
    assert printed(script, "report", "2x2", **jupyter) == printed(script, "report", "2x2")
