"""Matches and pilots on a real Dask cluster, on loopback."""

import os
import shutil
import socket
from functools import partial

import psutil
import pytest
from distributed import Client, LocalCluster
from studies import brief, simulated_data, write_study

from sparlab.errors import InputError
from sparlab.games.fight import Setup, builtin_character
from sparlab.games.fight.game import Fight
from sparlab.games.fight.matches.playing import Terms, play_matches
from sparlab.pilot.cluster import cluster_at

pytestmark = pytest.mark.slow

ON_LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}


@pytest.fixture(scope="module")
def address():
    with LocalCluster(n_workers=2, threads_per_worker=2, **ON_LOOPBACK) as cluster:
        yield cluster.scheduler_address


def tasks_done(address):
    with Client(address, set_as_default=False) as client:
        return list(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_the_cluster_listens_on_loopback_only(address):
    with Client(address, set_as_default=False) as client:
        processes = map(psutil.Process, [os.getpid(), *client.run(os.getpid).values()])
    sockets = [one for process in processes for one in process.net_connections()]
    assert {one.laddr.ip for one in sockets if one.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_a_match_gives_the_same_rounds_as_on_this_pc(sparlab, address, folder):
    command = ("match", "expert", "ROSAS:playouts=20,40", "--study", folder, "--rounds", 12, "--csv")
    before = tasks_done(address)
    assert sparlab(*command, "--scheduler", address).out == sparlab(*command, "--workers", 1).out
    shares = [after - earlier for earlier, after in zip(before, tasks_done(address), strict=True)]
    assert min(shares) > 0
    assert sum(shares) >= 12


def test_a_pilot_gives_the_same_data_and_its_workers_need_no_files(sparlab, address, tmp_path, monkeypatch):
    write_study(tmp_path / "study", brief)
    monkeypatch.chdir(tmp_path)  # the workers are elsewhere
    for out, where in (("here", ("--workers", 1)), ("there", ("--scheduler", address))):
        sparlab("simulate", "study", "--out", out, "--participants", 3, "--dropouts", 2, *where)
    assert simulated_data(tmp_path / "there") == simulated_data(tmp_path / "here")


def test_an_own_opponent_travels_to_the_workers_as_text(address, tmp_path):
    folder = tmp_path / "gone"
    folder.mkdir()
    (folder / "mine.py").write_text(
        "from moves import MOVE\nclass Mine:\n    def act(self, view): return MOVE", "utf-8"
    )
    (folder / "moves.py").write_text("MOVE = 'STAND_B'", "utf-8")
    pair = Fight.usual().opponent("mine.py", folders=[folder]), Fight.usual().opponent("idle")
    shutil.rmtree(folder)
    with cluster_at(address) as cluster:
        (row,) = play_matches([pair], Terms(Setup(builtin_character(), builtin_character()), 1, seed=1), cluster)
    assert row["p1_attacks"] > 50


def test_workers_with_other_code_are_refused(sparlab, address, monkeypatch):
    with cluster_at(address) as cluster:
        monkeypatch.setattr("sparlab.pilot.cluster.SOURCE_DIGEST", "of another version")
        with pytest.raises(InputError, match="another version"):
            list(cluster.run([int]))
    assert "another version" in sparlab("match", "idle", "idle", "--scheduler", address, code=2).err


def test_a_task_that_kills_its_workers_ends_in_a_message():
    options = ON_LOOPBACK | {"scheduler_kwargs": {"allowed_failures": 0}}
    with (
        LocalCluster(n_workers=1, **options) as local,
        cluster_at(local.scheduler_address) as cluster,
        pytest.raises(InputError, match="workers keep dying"),
    ):
        list(cluster.run([partial(os._exit, 1)]))


def test_a_cluster_without_workers_or_scheduler_gets_a_message(sparlab, monkeypatch):
    for name in ("NO_WORKERS_SECONDS", "CONNECTING_SECONDS"):
        monkeypatch.setattr(f"sparlab.pilot.cluster.{name}", 1)
    with LocalCluster(n_workers=0, **ON_LOOPBACK) as empty:
        assert "no workers" in sparlab("match", "idle", "idle", "--scheduler", empty.scheduler_address, code=2).err
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        refusal = sparlab("match", "idle", "idle", "--scheduler", f"127.0.0.1:{deaf.getsockname()[1]}", code=2).err
    assert "No Dask scheduler answers" in refusal


def test_without_the_extra_the_cure_is_named(sparlab, monkeypatch):
    monkeypatch.setattr("sparlab.errors.find_spec", lambda name: None)
    assert "[dask]" in sparlab("match", "idle", "idle", "--scheduler", "127.0.0.1:8786", code=2).err
