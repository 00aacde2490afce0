"""Training and inference on a real scheduler, with worker processes on loopback."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time

import dask
import numpy as np
import pytest
from distributed import Client, LocalCluster
from scipy import sparse
from sklearn.base import clone

from clir_topics.errors import InputError
from clir_topics.models import BiLDA, JointLDA
from clir_topics.models.inference import infer
from tests.models.known_topics import Recorder, plant, plant_unaligned

COUNTS, _, _ = plant()
ESTIMATOR = BiLDA(6, max_iter=8, burn_in=5, n_blocks=3, learn_priors=True)
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}


@pytest.fixture(scope="module")
def local():
    return clone(ESTIMATOR).fit(COUNTS)


@pytest.fixture(scope="module")
def cluster():
    # A worker that asks the killed one for data would otherwise keep trying for half a minute.
    patience = dask.config.set({"distributed.comm.timeouts.connect": "5s"})
    with (
        patience,
        LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def kill_busy_worker(client, task):
    """Start a thread that kills a worker as soon as it holds a `task`, and return the list of its victims."""
    client.wait_for_workers(2)
    processes, killed = client.run(os.getpid), []

    def watch():
        deadline = time.monotonic() + 60
        while not killed and time.monotonic() < deadline:
            for worker, keys in client.has_what().items():
                if not killed and any(task in key for key in keys):
                    killed.append(worker)
                    os.kill(processes[worker], signal.SIGKILL)
            time.sleep(0.005)

    threading.Thread(target=watch, daemon=True).start()
    return killed


def test_training_equals_the_local_fit_though_a_worker_is_killed(cluster, local):
    killed = kill_busy_worker(cluster, "sample")
    remote = clone(ESTIMATOR).set_params(scheduler=cluster.scheduler.address).fit(COUNTS)
    assert killed
    assert np.array_equal(remote.trace_, local.trace_)
    assert (sparse.vstack(remote.topics_.word_topic) != sparse.vstack(local.topics_.word_topic)).nnz == 0


def test_a_cluster_s_checkpoint_resumes_on_one_machine(cluster, local):
    recorder = Recorder()
    clone(ESTIMATOR).set_params(scheduler=cluster.scheduler.address).fit(COUNTS, monitor=recorder)
    resumed = clone(ESTIMATOR).fit(COUNTS, monitor=Recorder(recorder.states[3]))
    assert np.array_equal(resumed.trace_, local.trace_)


def test_jointlda_equals_its_local_fit(cluster):
    counts, _, dictionary = plant_unaligned()
    here, there = (
        JointLDA(4, max_iter=3, n_blocks=2, scheduler=scheduler).fit(counts, dictionary=dictionary).topics_
        for scheduler in (None, cluster.scheduler.address)
    )
    assert (here.pair_topic != there.pair_topic).nnz == 0


def test_inference_equals_the_local_result_though_a_worker_is_killed(cluster, local):
    documents = sparse.vstack([COUNTS[1]] * 200, format="csr")
    killed = kill_busy_worker(cluster, "fold")
    remote = infer(local.topics_, documents, 1, scheduler=cluster.scheduler.address)
    assert killed
    assert np.array_equal(remote.dense(), infer(local.topics_, documents, 1).dense())


def test_an_unreachable_scheduler_is_one_line():
    with socket.socket() as held, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        held.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(InputError, match=f"^no Dask scheduler answers at {address}.*prints$"):
            BiLDA(2, scheduler=address).fit(COUNTS)


def test_a_scheduler_without_workers_is_one_line():
    with (
        LocalCluster(n_workers=0, **LOOPBACK) as empty,
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),
        pytest.raises(InputError, match="no workers"),
    ):
        BiLDA(2, scheduler=empty.scheduler_address).fit(COUNTS)


def test_when_every_worker_dies_training_stops_with_one_line_and_can_be_resumed(local, caplog):
    class Killer(Recorder):
        def step(self, iteration, objective):
            if iteration == 3:
                worker.kill()
            return super().step(iteration, objective)

    with LocalCluster(n_workers=0, **LOOPBACK) as empty:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", empty.scheduler_address, "--no-nanny"]
        addresses = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        worker, recorder = subprocess.Popen([*command, *addresses]), Killer()
        try:
            empty.wait_for_workers(1, timeout=120)
            with (
                dask.config.set({"distributed.comm.timeouts.connect": "2s"}),
                pytest.raises(InputError, match=r"^every Dask worker has died, and none came back in 2 s.*--resume$"),
            ):
                clone(ESTIMATOR).set_params(scheduler=empty.scheduler_address).fit(COUNTS, monitor=recorder)
        finally:
            worker.kill()
            worker.wait()
    assert "Waiting 2 s" in caplog.text
    resumed = clone(ESTIMATOR).fit(COUNTS, monitor=Recorder(recorder.states[-1]))
    assert np.array_equal(resumed.trace_, local.trace_)


def test_a_missing_extra_is_named():
    program = """
import sys
sys.modules["distributed"] = None
from clir_topics.models.dask_client import connect
connect("unused").__enter__()
"""
    message = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert message.endswith("InputError: a scheduler needs Dask; run: pip install distributed\n")
