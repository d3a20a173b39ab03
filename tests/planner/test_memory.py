"""A memory limit costs time, never the answer, and hopeless jobs are refused with their size."""

import gzip
import json
import subprocess
import sys
import tempfile
import tracemalloc

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from proofs.support.reference import computed_figure
from symcount import (
    Engine,
    Game,
    TooLargeError,
    count_fills,
    count_games,
    count_positions,
    count_values,
    iter_positions,
    label_file,
    outcome_table,
    solved_table,
)
from symcount._runtime.machine import core_quota, memory_room, working_bytes
from symcount._runtime.mapped import SpilledArray
from symcount._views.wording import size_text

MIB = 1 << 20
CONNECT_FOUR = Game.grid((6, 7), 4, gravity=True)
GOMOKU = Game.grid((15, 15), 5)


def with_peak(call):
    tracemalloc.start()
    try:
        return call(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_the_frontier_cuts_its_pieces_to_fit():
    game, limit = Game.grid((5, 5), 4), 8 * MIB
    count_games(game, engine=Engine("frontier"))  # so that compiling is not counted
    games, peak = with_peak(
        lambda: count_games(game, engine=Engine("frontier", threads=1, memory_limit=limit))
    )
    assert games.total == computed_figure((5, 5), 4, "games")["total"]
    assert peak <= 1.2 * working_bytes(limit)


def test_layers_wait_on_disk_and_leave_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    files = []
    engine = Engine(
        "layers", memory_limit=16 * MIB, progress=lambda *_: files.append(len(list(tmp_path.iterdir())))
    )
    expected = sum(computed_figure((4, 4), 4, "positions_by_value").values())
    assert count_positions(Game.grid((4, 4)), engine=engine).total == expected
    assert max(files) > 0
    assert list(tmp_path.iterdir()) == []


def test_values_are_the_same_from_disk(monkeypatch):
    """At two bits an entry, a small game fits in any limit that its tasks fit in."""
    monkeypatch.setattr("symcount._methods.layers.budget.Budget._make_room", lambda *_: 0)
    values = count_values(Game.grid((4, 4)), engine=Engine("layers"))
    expected = computed_figure((4, 4), 4, "positions_by_value")
    assert {name: getattr(values, name) for name in expected} == expected


def test_a_full_temporary_folder_is_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with pytest.raises(TooLargeError, match="TMPDIR"):
        SpilledArray(None)


UNDER_A_CAP = """
import resource
from symcount import Engine, Game, count_games
count_games(Game.grid((3, 3)), engine=Engine("frontier"))
with open("/proc/self/status") as status:
    used = next(int(line.split()[1]) << 10 for line in status if line.startswith("VmData"))
resource.setrlimit(resource.RLIMIT_DATA, (used + (70 << 20),) * 2)
print(count_games(Game.grid((6, 6), 4), engine=Engine(threads=1)).total)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap that the kernel enforces")
def test_the_default_limit_keeps_under_a_real_cap():
    run = subprocess.run([sys.executable, "-c", UNDER_A_CAP], capture_output=True, text=True)
    assert run.stdout.strip() == str(computed_figure((6, 6), 4, "games")["total"]), run.stderr


@pytest.mark.parametrize(
    ("files", "room"),
    [
        ({"proc/self/cgroup": "0::/", "sys/fs/cgroup/memory.max": "max"}, sys.maxsize),
        (
            {
                "proc/self/cgroup": "0::/pod/job",
                "sys/fs/cgroup/pod/memory.max": "1000",
                "sys/fs/cgroup/pod/memory.stat": "anon 300\nfile 600",
                "sys/fs/cgroup/pod/job/memory.max": "5000",
            },
            700,
        ),
        (
            {
                "proc/self/cgroup": "4:cpu:/\n3:memory:/docker/1",
                "sys/fs/cgroup/memory/memory.limit_in_bytes": "900",
            },
            900,
        ),
        (
            {
                "proc/self/cgroup": "0::/",
                "sys/fs/cgroup/memory.max": "900",
                "sys/fs/cgroup/memory.high": "600",
            },
            600,
        ),
        ({}, sys.maxsize),
    ],
    ids=["no limit", "a parent's limit", "cgroup v1", "memory.high", "not Linux"],
)
def test_a_containers_limit_is_found(files, room, tmp_path):
    assert memory_room(laid_out(files, tmp_path)) == room


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"proc/self/cgroup": "0::/", "sys/fs/cgroup/cpu.max": "max 100000"}, sys.maxsize),
        ({"proc/self/cgroup": "0::/pod/job", "sys/fs/cgroup/pod/cpu.max": "150000 100000\n"}, 2),
        *(
            (
                {
                    "proc/self/cgroup": "4:cpu,cpuacct:/",
                    "sys/fs/cgroup/cpu/cpu.cfs_quota_us": quota,
                    "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000",
                },
                cores,
            )
            for quota, cores in [("50000", 1), ("-1", sys.maxsize)]
        ),
    ],
)
def test_a_containers_cores_are_found(files, cores, tmp_path):
    assert core_quota(laid_out(files, tmp_path)) == cores


def laid_out(files, root):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.mark.parametrize(
    ("question", "game", "method"),
    [
        (count_games, GOMOKU, "auto"),
        (count_fills, GOMOKU, "auto"),
        (count_games, GOMOKU, "memo"),
        (count_positions, Game.grid((10, 10), 5), "auto"),
        (count_games, CONNECT_FOUR, "layers"),
        (count_games, Game.grid((8, 8), 4, gravity=True), "auto"),
        (count_positions, Game.grid((8, 8), 4, gravity=True), "columns"),
        (solved_table, CONNECT_FOUR, "auto"),
        (count_games, Game.grid((32, 32), 3), "auto"),
    ],
)
def test_hopeless_jobs_are_refused_before_any_task(question, game, method):
    def no_work_yet(*_):
        raise AssertionError("work began")

    with pytest.raises(TooLargeError, match=r"predicted to need \d\.\de\d+ .*Try"):
        question(game, engine=Engine(method, progress=no_work_yet))


@pytest.mark.parametrize("method", ["memo", "transfer", "layers", "frontier"])
def test_a_limit_that_no_cutting_can_meet(method):
    with pytest.raises(TooLargeError):
        count_games(
            Game.grid((6, 6) if method == "transfer" else (4, 4), 4), engine=Engine(method, memory_limit=1000)
        )


def test_sizes_are_written_at_any_scale():
    assert [size_text(size) for size in (999, 1536, 5 << 30)] == ["999 bytes", "1.5 KiB", "5 GiB"]
    assert [size_text(size) for size in (1_023_000, 1_023_900)] == ["999 KiB", "0.976 MiB"]
    assert size_text(10**400) == "1.0e400 bytes"


def test_a_refusal_advises_only_what_applies():
    with pytest.raises(TooLargeError, match="Try a later start position"):
        solved_table(CONNECT_FOUR)
    with pytest.raises(TooLargeError, match="Try a higher memory_limit or a lower max_ply"):
        count_games(CONNECT_FOUR, engine=Engine(memory_limit=1 << 20))


def test_the_memo_method_counts_the_images_that_a_listing_holds():
    positions = iter_positions(
        Game.grid((9, 9), 3, wrap=True), max_ply=3, engine=Engine(memory_limit=300 * MIB)
    )
    with pytest.raises(TooLargeError, match="memo"):
        list(positions)


def test_more_memory_is_advised_only_where_it_can_help(monkeypatch):
    def advice(question, game, method, limit):
        with pytest.raises(TooLargeError) as refusal:
            question(game, engine=Engine(method, threads=1, memory_limit=limit))
        return refusal.value.advice

    gomoku, square = Game.named("gomoku"), Game.grid((6, 6), 4)
    assert "memory_limit" not in advice(count_games, gomoku, "frontier", 1 << 30)  # it would take years
    assert "memory_limit" in advice(count_games, square, "frontier", 1 << 16)
    monkeypatch.setattr("symcount._methods.frontier.forecast.AUTOMATON_BYTES", 1 << 14)
    assert "memory_limit" not in advice(count_games, square, "frontier", 1 << 30)


def test_an_outcome_table_refuses_to_list_a_ply_that_does_not_fit(monkeypatch):
    table = outcome_table(Game.grid((3, 3)), engine=Engine("layers", memory_limit=1 << 30))
    monkeypatch.setattr("symcount._methods.layers.boards.listing_bytes", lambda *_, **__: 1 << 25)
    boards = iter(table)
    assert next(boards) == ".../.../..."
    with pytest.raises(TooLargeError, match="sorted text of one ply"):
        list(boards)


def rows_labelled(path, limit):
    batches = label_file(Game.grid((3, 3)), path, engine=Engine(memory_limit=limit))
    return sum(len(batch["value"]) for batch in batches)


def peak_of_refusal(path, cause):
    def refuse():
        with pytest.raises(TooLargeError, match=cause):
            rows_labelled(path, 64 * MIB)

    return with_peak(refuse)[1]


def with_notes(path, rows, length):
    """A file of so many boards, each with a note of its own."""
    columns = {"board": ["X........"] * rows, "note": [f"{at:>{length}}" for at in range(rows)]}
    if path.suffix == ".npz":
        np.savez_compressed(path, **columns)
    elif path.suffix == ".parquet":
        parquet.write_table(pa.table(columns), path, compression="none", row_group_size=rows // 4 + 1)
    elif path.suffix == ".csv":
        path.write_text("board,note\n" + "".join(f"X........,{note}\n" for note in columns["note"]))
    else:
        records = [json.dumps({"board": "X........", "note": note}) for note in columns["note"]]
        text = "\n".join(records) if path.suffix == ".jsonl" else f"[{','.join(records)}]"
        path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


@pytest.mark.parametrize("name", ["in.npz", "in.parquet", "in.csv", "in.jsonl"])
def test_label_streams_a_file_of_any_length(name, tmp_path):
    rows_labelled(with_notes(tmp_path / name, 1, 1), None)  # so that imports are not counted
    path, limit = with_notes(tmp_path / name, 10_000, 2000), 200 * MIB
    rows, peak = with_peak(lambda: rows_labelled(path, limit))
    assert rows == 10_000
    assert peak < 15 * MIB  # the notes alone have 20 MB


@pytest.mark.parametrize(
    ("name", "rows", "length", "cause"),
    [
        ("in.json", 20_000, 500, "read whole.*jsonl"),
        ("in.json.gz", 20_000, 500, "read whole.*jsonl"),
        ("in.csv", 1, 10**7, "too long"),
        ("in.jsonl", 100, 10**5, "too long"),
        ("in.npz", 1, 3 * 10**6, "too long"),
        ("in.parquet", 1, 10**7, "too long"),
    ],
)
def test_label_refuses_what_it_cannot_stream_before_it_takes_the_memory(name, rows, length, cause, tmp_path):
    rows_labelled(with_notes(tmp_path / name, 1, 1), None)
    path = with_notes(tmp_path / name, rows, length)
    assert peak_of_refusal(path, cause) < 4 * MIB
    assert rows_labelled(path, 1024 * MIB) == rows


def test_label_sees_the_length_of_a_text_that_parquet_stores_once(tmp_path):
    rows_labelled(with_notes(path := tmp_path / "in.parquet", 1, 1), None)
    notes = pa.DictionaryArray.from_arrays([0] * 1000, ["n" * 50_000])
    parquet.write_table(pa.table({"board": ["X........"] * 1000, "note": notes}), path, store_schema=False)
    assert peak_of_refusal(path, "too long") < 4 * MIB
