import json
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import pytest
from distributed import Client

from certification.analysis.randomness.sample_test import judge_our_generator
from certification.audit.history import audit
from certification.certify.selftest.bulk import Rig
from certification.core.family import analyse
from certification.core.interface.solve_options import SolveOptions
from certification.core.workers import Workers
from certification.play.simulation import shards
from certification.play.simulation.player import optimal_player
from certification.play.simulation.simulate import simulate
from specs.errors import InputError
from tests.certification.audit.fairness import exports
from tests.certification.audit.history.support import honest, written
from tests.support import ROOT, spec

ONLY_HERE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, its process, and those of its two workers."""
    with ExitStack() as processes:

        def start(program, *arguments):
            command = [
                sys.executable,
                "-m",
                f"distributed.cli.dask_{program}",
                *arguments,
                *ONLY_HERE,
            ]
            process = processes.enter_context(
                subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL)
            )
            processes.callback(process.kill)
            return process

        scheduler, address = (
            start("scheduler", "--port", "0", "--scheduler-file", tmp_path / "at"),
            None,
        )
        while address is None and scheduler.poll() is None:
            time.sleep(0.1)
            with suppress(OSError, ValueError):
                address = json.loads((tmp_path / "at").read_bytes())["address"]
        options = ["--no-nanny", "--nthreads", "1", "--local-directory", tmp_path]
        workers = [start("worker", address, *options) for _ in range(2)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, scheduler, workers


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_results(cluster, monkeypatch, tmp_path):
    (address, _, workers), game = cluster, spec("deuces-wild")
    monkeypatch.setattr(shards, "_SHUFFLES_PER_SHARD", 50_000)
    run = optimal_player(analyse(game), {}), 2_000_000, "cluster"

    def kill_one_midway(stage, done, total):
        if done == total // 4:
            workers[0].kill()

    assert simulate(*run, Workers(scheduler=address), kill_one_midway) == simulate(*run)
    assert workers[0].wait(10) != 0

    for sample in (("decks", 70_000, "cluster"), ("bits", 2_000_000, "cluster")):
        assert judge_our_generator(
            *sample, workers=Workers(scheduler=address)
        ) == judge_our_generator(*sample)

    rows = honest("deuces-wild")
    rows[50]["paid"] = "77"
    files = [written(rows[at : at + 20], tmp_path / f"{at}.csv") for at in (0, 20, 40)]
    there, here = (
        audit.audit(game, files, audit.Options(), x)
        for x in (Workers(scheduler=address), Workers())
    )
    assert (there.summary, list(there.findings())) == (here.summary, list(here.findings()))


@pytest.mark.slow
def test_the_fairness_tests_come_out_the_same_on_a_cluster(cluster, monkeypatch):
    monkeypatch.setattr("certification.core.spool.ROWS_PER_BLOCK", 1_500)
    rounds = exports.dealt("deuces-wild", 6_000, rig=Rig(lambda x: x.won and x.hour == 2))
    there = exports.judged(
        "deuces-wild", rounds, SolveOptions(workers=Workers(scheduler=cluster[0]))
    )
    assert there == exports.judged("deuces-wild", rounds)
    assert there.summary.departures[0].where == "from 02:00 to 03:00"
    with Client(cluster[0], set_as_default=False) as client:
        loaded = client.run(eval, "list(__import__('sys').modules)")
    assert any("certification.audit.fairness.tally" in modules for modules in loaded.values())


@pytest.mark.slow
def test_workers_of_another_version_are_refused(cluster, tmp_path):
    address = cluster[0]
    other = tmp_path / "other" / "cardcert-0.9.dist-info"
    other.mkdir(parents=True)
    (other / "METADATA").write_text("Name: cardcert\nVersion: 0.9\n")

    def shards_as_the_workers_change():
        yield -1
        with Client(address, set_as_default=False) as client:
            client.run(exec, f"import sys; sys.path.insert(0, {str(other.parent)!r})")
        yield -2

    workers = Workers(scheduler=address)
    with pytest.raises(InputError, match=r"joined later runs cardcert 0\.9"):
        list(workers.map(abs, shards_as_the_workers_change()))
    with pytest.raises(InputError, match=r"the worker at tcp://127.* runs cardcert 0\.9"):
        list(workers.map(abs, [-1]))


@pytest.mark.slow
def test_a_lost_scheduler_gets_one_message(cluster):
    (address, scheduler, _), game = cluster, spec("deuces-wild")
    run = optimal_player(analyse(game), {}), 10**9, "cluster", Workers(scheduler=address)
    with pytest.raises(InputError, match="the cluster was lost"):
        simulate(*run, lambda stage, done, total: done and scheduler.kill())


@pytest.mark.slow
def test_a_shard_that_dask_forgets_with_its_scheduler_is_not_awaited_for_ever(cluster, monkeypatch):
    address, scheduler, _ = cluster
    # It happens only in a race between two threads, so here every future is forgotten.
    monkeypatch.setattr("distributed.client.FutureState.cancel", lambda *_, **__: None)

    def a_long_shard_and_then_the_loss():
        yield 60
        scheduler.kill()

    with pytest.raises(InputError, match="the cluster was lost"):
        list(Workers(scheduler=address).map(time.sleep, a_long_shard_and_then_the_loss()))
