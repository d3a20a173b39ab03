"""The same tasks on a real Dask cluster of two worker processes on this machine."""

import asyncio
import os
import pickle
import subprocess
import sys
import time

import psutil
import pytest

from proofs.support import reference
from symcount import (
    ClusterError,
    Engine,
    Game,
    InvalidArgumentError,
    SymcountError,
    TooLargeError,
    count_games,
    count_perfect_games,
    count_positions,
    estimate_games,
    estimate_random_play_odds,
    outcome_table,
    solve,
    solved_table,
)
from symcount._runtime.resources import Resources
from symcount._runtime.tasks import load

distributed = pytest.importorskip("distributed")

PUBLISHED = {name: entry["figures"] for name, entry in reference.published().items()}
CONNECT_FOUR = Game.grid((4, 5), 4, gravity=True)


@pytest.fixture(scope="module")
def client():
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None
    )
    with cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


def test_burnside_terms_run_on_the_workers(client):
    with distributed.get_task_stream(client) as stream:
        classes = count_positions(
            Game.grid((4, 4)), up_to="symmetry", engine=Engine("frontier", cluster=client)
        )
    assert [row.total for row in classes.by_ply.values()] == PUBLISHED["A317575"]["4x4"]
    assert len({record["worker"] for record in stream.data}) == 2


def test_layers_forward_and_backward(client):
    engine, game = Engine("layers", cluster=client), Game.grid((3, 3))
    assert count_perfect_games(game, engine=engine).total == PUBLISHED["A061530"]["3x3"]
    assert solve(game.play(0, 1), engine=engine) == solve(game.play(0, 1))
    assert outcome_table(game, engine=engine) == outcome_table(game)


def test_a_book_is_shared_out(client):
    game = Game.grid((3, 3))
    with distributed.get_task_stream(client) as stream:
        book = solved_table(game, max_ply=2, engine=Engine("memo", cluster=client))
    assert sum("_perform" in str(record["key"]) for record in stream.data) == 12  # the classes at ply 2
    assert book["X../.../..O"].best_moves == (2, 6)


def test_the_ring_runs_on_the_workers(client):
    qubic = Game.named("qubic").play(0, 63)
    on_workers = count_games(qubic, max_ply=4, engine=Engine("ring", cluster=client))
    assert on_workers == count_games(qubic, max_ply=4, engine=Engine("memo"))


def test_a_seeded_estimate_is_the_same(client):
    game = Game.grid((4, 4), 3)
    assert estimate_games(game, seed=5, engine=Engine(cluster=client)) == estimate_games(game, seed=5)


def test_errors_come_back_as_themselves(client):
    with pytest.raises(TooLargeError, match="smallest pieces"):
        count_games(Game.grid((6, 6), 4), engine=Engine(cluster=client, memory_limit=1 << 20))


def test_a_closed_client_is_a_clear_error(client):
    with distributed.Client(client.scheduler.address, set_as_default=False) as other:
        engine = Engine("layers", cluster=other)
        table = outcome_table(Game.grid((3, 3)), engine=engine)
    with pytest.raises(SymcountError, match="closed"):
        table["X../.../..."]
    with pytest.raises(SymcountError, match="closed"):
        count_games(CONNECT_FOUR, engine=engine)


@pytest.mark.parametrize("method", ["frontier", "layers"])
def test_a_checkpoint_passes_between_threads_and_workers(method, client, tmp_path):
    game = Game.grid((4, 4))
    for cluster in (client, None, client):
        engine = Engine(method, checkpoint=tmp_path, cluster=cluster)
        assert count_games(game, engine=engine).total == PUBLISHED["A061526"]["4x4"]
        max(tmp_path.rglob("*.task"), key=lambda path: path.stat().st_mtime_ns).unlink()


@pytest.mark.parametrize(
    ("method", "game", "moment", "expected"),
    [
        (
            "frontier",
            Game.grid((6, 6), 4),
            ("sweeping", 2),
            reference.computed_figure((6, 6), 4, "games")["total"],
        ),
        ("layers", CONNECT_FOUR, ("ply 16", 1), PUBLISHED["A342329"]["4x5"]),
        ("columns", Game.grid((5, 6), 4, gravity=True), ("pieces", 2), PUBLISHED["A342329"]["5x6"]),
    ],
    ids=["frontier", "layers", "columns"],
)
def test_a_worker_is_killed_in_the_middle(method, game, moment, expected, client):
    client.wait_for_workers(2, timeout=60)
    pids, killed = client.run(os.getpid), []

    def kill_the_worker_that_holds_most(stage, done, _):
        if (stage, done) == moment and not killed:
            held = client.has_what()
            killed.append(psutil.Process(pids[max(held, key=lambda worker: len(held[worker]))]))
            killed[0].kill()

    engine = Engine(method, cluster=client, progress=kill_the_worker_that_holds_most)
    assert count_games(game, engine=engine).total == expected
    assert killed
    killed[0].wait(timeout=30)


def break_transfers(client, monkeypatch, error, times):
    """Gives the list of the failures that are still to come."""
    scatter, failures = client.scatter, [error] * times

    def failing(*arguments, **options):
        if failures:
            raise failures.pop()
        return scatter(*arguments, **options)

    monkeypatch.setattr(client, "scatter", failing)
    return failures


@pytest.mark.parametrize("error", [distributed.comm.CommClosedError(), KeyError("a worker's address")])
def test_a_count_starts_again_three_times_after_a_broken_transfer(error, client, monkeypatch, tmp_path):
    game, engine = Game.grid((3, 3)), Engine("layers", cluster=client, checkpoint=tmp_path)
    count_games(game, engine=Engine("layers", checkpoint=tmp_path))
    failures = break_transfers(client, monkeypatch, error, 3)
    assert count_games(game, engine=engine).total == PUBLISHED["A061526"]["3x3"]
    assert not failures
    break_transfers(client, monkeypatch, error, 4)
    with pytest.raises(ClusterError):
        count_games(game, engine=engine)


def test_so_does_an_estimate(client, monkeypatch):
    game, options = Game.grid((3, 3)), {"samples": 100, "seed": 1}
    monkeypatch.setattr("symcount._runtime.cluster._LARGEST_EMBEDDED", 0)
    failures = break_transfers(client, monkeypatch, distributed.comm.CommClosedError(), 3)
    found = estimate_random_play_odds(game, **options, engine=Engine(cluster=client))
    assert (found, failures) == (estimate_random_play_odds(game, **options), [])


def test_only_a_blocking_client_is_taken(client):
    with pytest.raises(InvalidArgumentError, match=r"Client\(cluster\)"):
        Engine(cluster=client.cluster)

    async def ask():
        async with distributed.Client(
            client.scheduler.address, asynchronous=True, set_as_default=False
        ) as other:
            with pytest.raises(InvalidArgumentError, match="asynchronous"):
                Engine(cluster=other)

    asyncio.run(ask())


def test_the_scheduler_keeps_no_links_and_no_restored_tables(client, tmp_path):
    """The links of 4x4 come to over 2 MB, and its weights to over 5 MB."""
    for _ in ("computes", "restores"):
        held = []

        def look(stage, done, total, held=held):
            if done == total:
                held.append(client.run_on_scheduler(lambda dask_scheduler: sum(
                    len(pickle.dumps(task.run_spec)) for task in dask_scheduler.tasks.values()
                )))  # fmt: skip

        engine = Engine("layers", cluster=client, checkpoint=tmp_path, progress=look)
        assert count_games(Game.grid((4, 4)), engine=engine).total == PUBLISHED["A061526"]["4x4"]
        assert max(held) < 400_000


def test_a_tasks_inputs_count_against_its_workers_memory(client, monkeypatch):
    """A block of ply 9 takes 0.5 MB, and reads most of the 2 MB of ply 8."""
    monkeypatch.setattr(Resources, "task_memory", 2 << 20)
    with pytest.raises(TooLargeError, match=r"one block and its inputs.*workers with more memory"):
        count_games(Game.grid((4, 4)), engine=Engine("layers", cluster=client))


def test_the_time_limit_holds_on_a_cluster(client):
    with pytest.raises(TooLargeError, match="time limit"):
        count_games(Game.grid((6, 6), 4), engine=Engine("transfer", cluster=client, time_limit=0.3))
    assert (
        count_games(Game.grid((4, 4)), engine=Engine("transfer", cluster=client)).total
        == PUBLISHED["A061526"]["4x4"]
    )


def test_work_waits_for_a_worker_that_has_this_symcount(tmp_path):
    (tmp_path / "symcount").mkdir()
    (tmp_path / "symcount" / "__init__.py").write_text("")

    def install_another_version():
        sys.path.insert(0, str(tmp_path))
        sys.modules.pop("symcount", None)

    options = {"processes": True, "host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}  # the other cluster has the usual port
    with (
        distributed.LocalCluster(n_workers=0, memory_limit="300MB", **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        engine = Engine("layers", cluster=client, progress=lambda *_: cluster.scale(1))
        with pytest.raises(TooLargeError, match="room for"):  # it would fit in the client's memory
            count_games(Game.grid((5, 5), 4), max_ply=12, engine=engine)
        client.run(install_another_version)
        with (
            distributed.Client(cluster, set_as_default=False) as another,
            pytest.raises(ClusterError, match=r"the worker at .* has another version of symcount"),
        ):
            count_games(Game.grid((4, 4)), engine=Engine("frontier", cluster=another))


@pytest.fixture
def lone_scheduler(tmp_path):
    """A scheduler in a process of its own, and a client that soon gives up on it."""
    file = tmp_path / "scheduler.json"
    options = f"--host 127.0.0.1 --port 0 --dashboard-address 127.0.0.1:0 --scheduler-file {file.name}"
    command = [sys.executable, "-m", "distributed.cli.dask_scheduler", *options.split()]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        try:
            while not file.exists():
                assert process.poll() is None
                time.sleep(0.05)
            with distributed.Client(scheduler_file=str(file), timeout=2, set_as_default=False) as client:
                yield process, client
        finally:
            process.kill()


@pytest.mark.parametrize("method", ["frontier", "layers"])
def test_a_lost_scheduler_is_a_clear_error(method, lone_scheduler):
    process, client = lone_scheduler
    table = client.submit(bytes, 1)
    engine = Engine(method, cluster=client, progress=lambda *_: process.kill())
    with pytest.raises(SymcountError, match=r"the cluster failed: .*a checkpoint keeps finished work"):
        count_games(Game.grid((4, 4)), engine=engine)
    with pytest.raises(SymcountError, match="cluster"):
        load(table)
    with pytest.raises(SymcountError, match="cluster"):
        count_games(Game.grid((4, 4)), engine=engine)
