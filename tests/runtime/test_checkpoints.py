"""Saved work is used when it is whole and belongs to the job, and never otherwise."""

import errno
import hashlib
import os
import pickle
import shutil
import signal
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from proofs.independent import rules
from proofs.independent.subset_sums import games_and_positions
from proofs.support import reference
from symcount import (
    CheckpointError,
    Engine,
    Game,
    count_fills,
    count_games,
    count_positions,
    count_values,
    estimate_fill_odds,
    outcome_table,
    solved_table,
)
from symcount._runtime.checkpoint import Checkpoint

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "checkpoint-v1"
GAME = Game.grid((3, 3))
GAMES = reference.published()["A061526"]["figures"]
SIX_BY_SIX = reference.computed_figure((6, 6), 4, "games")["total"]
METHODS = ["frontier", "layers"]


def total(folder, method, game=GAME, **options):
    return count_games(game, engine=Engine(method, checkpoint=folder, **options)).total


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def saved(monkeypatch):
    """The names of the tasks that were computed, and so saved."""
    names, save = [], Checkpoint.save

    def noting(self, task, result):
        names.append(task)
        return save(self, task, result)

    monkeypatch.setattr(Checkpoint, "save", noting)
    return names


@pytest.mark.parametrize("method", [*METHODS, "transfer"])
def test_a_second_run_computes_nothing_even_on_other_threads(method, tmp_path, saved):
    assert total(tmp_path, method, threads=2) == GAMES["3x3"]
    assert saved
    saved.clear()
    assert total(tmp_path, method, threads=1) == GAMES["3x3"]
    assert saved == []


def test_backward_passes_and_estimates_resume_too(tmp_path, saved):
    def both(engine):
        return count_values(GAME, engine=engine), estimate_fill_odds(GAME, seed=1, engine=engine)

    engine = Engine("layers", checkpoint=tmp_path)
    first = both(engine)
    saved.clear()
    assert both(engine) == first == both(Engine("memo"))
    assert saved == []


@pytest.mark.parametrize("method", [*METHODS, "auto"])
def test_version_1_still_opens(method, tmp_path, saved):
    folder = shutil.copytree(VERSION_1, tmp_path / "old")
    assert total(folder, method) == GAMES["3x3"]
    assert saved == []


def test_a_sweep_goes_on_with_the_cut_that_its_checkpoint_has(tmp_path, saved):
    """The fixture lacks two pieces, and fixes other cells than a new count would."""
    folder = shutil.copytree(VERSION_1.with_name("checkpoint-v1-frontier"), tmp_path / "old")
    game = Game.grid((7, 7), 4)
    fills = count_fills(game, engine=Engine("frontier", checkpoint=folder))
    assert sorted(name.rpartition("-")[2] for name in saved) == ["24a", "24b17b23b25a31a"]
    assert fills == count_fills(game, engine=Engine("frontier"))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data + b"\n",
        lambda data: data.replace(b'"version": 1', b'"version": 7'),
        lambda data: data[:-33] + bytes([data[-33] ^ 1]) + data[-32:],
    ],
    ids=["empty", "truncated", "longer", "header", "one bit"],
)
def test_a_damaged_file_is_recomputed(method, damage, tmp_path, saved):
    total(tmp_path, method)
    whole = contents(tmp_path)
    victim = max(whole, key=lambda path: len(whole[path]))
    victim.write_bytes(damage(whole[victim]))
    saved.clear()
    assert total(tmp_path, method) == GAMES["3x3"]
    assert saved == [victim.stem]
    assert contents(tmp_path) == whole


@pytest.mark.parametrize("method", METHODS)
def test_another_jobs_files_are_neither_used_nor_harmed(method, tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    total(ours, method)
    total(theirs, method, Game.grid((3, 3), diagonals=False))
    (our_job,), (their_job,) = ours.iterdir(), theirs.iterdir()
    shutil.copytree(their_job, ours / their_job.name)
    shutil.copytree(their_job, our_job, dirs_exist_ok=True)
    (ours / "notes.txt").write_text("mine")
    before = contents(ours)
    assert total(ours, method) == GAMES["3x3"]
    assert contents(ours).items() >= before.items()


def test_a_later_format_is_left_alone(tmp_path):
    total(tmp_path, "frontier")
    path = next(tmp_path.rglob("*.task"))
    body = path.read_bytes()[:-32].replace(b'"version": 1', b'"version": 2')
    path.write_bytes(body + hashlib.sha256(body).digest())
    before = contents(tmp_path)
    with pytest.raises(CheckpointError, match=r"format version 2.*upgrade"):
        total(tmp_path, "frontier")
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_the_saved_work_whole(tmp_path, monkeypatch, saved):
    def fsync(_):
        if len(saved) > 4:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(CheckpointError, match=r"No space left.*run the same command again"):
            total(tmp_path, "layers")
    assert [path.suffix for path in contents(tmp_path)] == [".task"] * 4
    saved.clear()
    assert total(tmp_path, "layers") == GAMES["3x3"]
    assert len(saved) == 9 - 4


KILLED_WHILE_SAVING = """
import glob, os, signal, sys
from symcount import Engine, Game, count_games
_, folder, method, size = sys.argv
os.fsync = lambda _: len(glob.glob(f"{folder}/*/*.task")) == 5 and os.kill(os.getpid(), signal.SIGKILL)
count_games(Game.grid((int(size),) * 2, 4), engine=Engine(method, threads=1, checkpoint=folder))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.parametrize(
    ("method", "size", "expected"), [("frontier", 6, SIX_BY_SIX), ("layers", 4, GAMES["4x4"])]
)
def test_a_run_that_was_killed_goes_on(method, size, expected, tmp_path, saved):
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, tmp_path, method, str(size)])
    assert killed.returncode == -signal.SIGKILL
    finished = {path.stem for path in tmp_path.rglob("*.task")}
    assert len(finished) == 5
    assert total(tmp_path, method, Game.grid((size, size), 4)) == expected
    assert saved
    assert finished.isdisjoint(saved)
    assert list(tmp_path.rglob("*.partial")) == []


def test_a_grid_and_its_lines_as_a_custom_game_share_a_folder(tmp_path):
    """They are the same game, but the frontier reads their cells in different orders."""
    grid = Game.grid((4, 5), 3)
    custom = Game(grid.cells, grid.lines, symmetries=grid.symmetries[1:3])
    _, expected = games_and_positions(rules.grid((4, 5), 3))
    for game in (grid, custom):
        assert asdict(count_positions(game, engine=Engine("frontier", checkpoint=tmp_path))) == expected
    assert len(list(tmp_path.iterdir())) == 2


def test_a_table_whose_folder_was_removed(tmp_path):
    table = outcome_table(GAME, engine=Engine("layers", checkpoint=tmp_path / "saved"))
    shutil.rmtree(tmp_path / "saved")
    with pytest.raises(CheckpointError, match="removed"):
        table["X../.../..."]


def test_a_solved_or_pickled_table_needs_no_folder(tmp_path):
    engine = Engine("layers", checkpoint=tmp_path / "saved")
    solved, pickled = solved_table(GAME, engine=engine), pickle.dumps(outcome_table(GAME, engine=engine))
    shutil.rmtree(tmp_path / "saved")
    assert solved[GAME].value == "Draw"
    assert pickle.loads(pickled)[GAME].total == GAMES["3x3"]


def test_a_table_notices_that_its_files_were_changed(tmp_path):
    table = outcome_table(GAME, engine=Engine("layers", checkpoint=tmp_path))
    before, files = table["X../.../..."], contents(tmp_path)
    for path, data in files.items():
        path.write_bytes(data)
    assert table["X../.../..."] == before
    for path, data in files.items():
        with path.open("r+b") as file:
            file.seek(data.index(b"\n") + 1)
            file.write(b"\x07")
    with pytest.raises(CheckpointError, match="changed"):
        table["X../.../..."]


def test_work_that_listed_a_large_group_is_still_used(tmp_path, saved, monkeypatch):
    monkeypatch.setattr("symcount._methods.frontier.units._LARGEST_GROUP_LISTED", 0)
    assert total(shutil.copytree(VERSION_1, tmp_path / "old"), "frontier") == GAMES["3x3"]
    assert saved == []
    for names in (["lean"], []):
        assert total(tmp_path / "new", "frontier") == GAMES["3x3"]
        assert [name.split("-")[2] for name in saved] == names
        saved.clear()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on open files to lower")
def test_a_table_of_many_blocks_is_pickled_with_few_files_open(tmp_path):
    script = f"""
import pickle, resource
from symcount import Engine, Game, outcome_table
table = outcome_table(Game.grid((3, 4), 3), engine=Engine("layers", checkpoint={str(tmp_path)!r}))
resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16))
assert pickle.loads(pickle.dumps(table))["XO../..../...."] == table["XO../..../...."]
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert len(list(tmp_path.glob("*/*.task"))) > 16
