import json
import logging
import subprocess
import sys
from types import ModuleType

import pytest
from distributed import LocalCluster

import linkcore
from linkcore.cli import main
from linkcore.core import cluster as cluster_module
from linkcore.core.parallel import watching


@pytest.fixture(scope="module")
def cluster():
    # A page under test leaves itself behind as __main__, and new workers would run it.
    sys.modules["__main__"] = ModuleType("__main__")
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        silence_logs=logging.CRITICAL,
    ) as running:
        yield running


def tasks_run(cluster):
    return cluster.scheduler.n_tasks


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("pair")
    main(["simulate", "--people", "300", "--out", str(path)])
    return path


@pytest.mark.parametrize("attack", ["poisson", "combined"])
def test_a_cluster_gives_the_same_links(cluster, folder, tmp_path, attack):
    link = ["link", str(folder / "a.csv"), str(folder / "b.csv"), "--attack", attack, "--out"]
    assert main([*link, str(tmp_path / "here.csv")]) == 0
    before = tasks_run(cluster)
    assert main([*link, str(tmp_path / "there.csv"), "--scheduler", cluster.scheduler_address]) == 0
    assert tasks_run(cluster) > before
    assert (tmp_path / "here.csv").read_bytes() == (tmp_path / "there.csv").read_bytes()


def test_a_cluster_gives_the_same_assessment(cluster, folder, tmp_path, capsys):
    def figures(name, *flags):
        capsys.readouterr()
        main(["assess", str(folder / "a.csv"), "--json", "--report", str(tmp_path / name), *flags])
        found = json.loads(capsys.readouterr().out)
        return [found[key] for key in ("verdict", "singling_out", "linkability", "inference")]

    before = tasks_run(cluster)
    assert figures("there.html", "--scheduler", cluster.scheduler_address) == figures("here.html")
    assert tasks_run(cluster) > before


def test_the_links_survive_a_worker_that_dies_mid_run(cluster):
    study = linkcore.simulate_town(1500, seed=1)
    victim = next(iter(cluster.workers.values()))
    process = victim.process.process

    def kill_once(step, done):
        if step == "Scoring" and process.is_alive():
            cluster.sync(process.kill)
            cluster.sync(process.join)

    with linkcore.on_cluster(cluster.scheduler_address), watching(kill_once):
        there = linkcore.link(study.a, study.b, "hist")
    assert not process.is_alive()
    assert there.to_frame().equals(linkcore.link(study.a, study.b, "hist").to_frame())


def test_a_bad_address_is_a_plain_error(folder, capsys, monkeypatch):
    monkeypatch.setattr(cluster_module, "_PATIENCE_S", 1)
    files = [str(folder / "a.csv"), str(folder / "b.csv")]
    assert main(["link", *files, "--scheduler", "nonsense://127.0.0.1"]) == 2
    assert "No Dask scheduler" in capsys.readouterr().err


BARE_SCHEDULER = """
import asyncio, sys
from distributed import Scheduler

async def serve():
    async with Scheduler(host="127.0.0.1", port=0, dashboard_address="127.0.0.1:0") as scheduler:
        print(scheduler.address, flush=True)
        await scheduler.finished()

sys.modules["linkcore"] = None
asyncio.run(serve())
"""


def test_a_scheduler_without_linkcore_is_named(folder, capsys):
    files = [str(folder / "a.csv"), str(folder / "b.csv")]
    command = [sys.executable, "-c", BARE_SCHEDULER]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as scheduler:
        try:
            assert main(["link", *files, "--scheduler", scheduler.stdout.readline().strip()]) == 2
        finally:
            scheduler.kill()
    assert "Linkcore is not installed on the Dask scheduler" in capsys.readouterr().err
