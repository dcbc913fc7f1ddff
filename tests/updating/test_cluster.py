"""A real Dask scheduler, with worker processes on loopback."""

import json
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

import taoci
from reference import Reference, assert_figures, assert_scores, random_text
from taoci.runtime import sizes
from taoci.updating import chunks, merges, sources

distributed = pytest.importorskip("distributed")


@pytest.fixture
def start_cluster(tmp_path):
    """Gives the address, the scheduler's process and the workers'."""
    processes = []

    def start(program, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", "--host=127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address=127.0.0.1:0", f"--scheduler-file={tmp_path / 'scheduler.json'}"]
        processes.append(subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL))
        return processes[-1]

    def start_cluster(size):
        scheduler = start("scheduler", "--port=0")
        options = "--nthreads=1", "--no-nanny", f"--local-directory={tmp_path / 'workers'}"
        workers = [start("worker", *options) for _ in range(size)]
        for _ in range(1200):
            with suppress(OSError, ValueError):
                address = json.loads((tmp_path / "scheduler.json").read_bytes())["address"]
                break
            time.sleep(0.1)
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(size, timeout=120)
        return address, scheduler, workers

    yield start_cluster
    for process in processes:
        process.kill()
        process.wait()


def test_a_cluster_gives_the_same_figures_even_if_a_worker_dies(tmp_path, tiny, start_cluster, monkeypatch):
    address, _, workers = start_cluster(2)
    rng = random.Random(0)
    texts = [random_text(rng, size) for size in (1500, 20, 700, 400)]
    (tmp_path / "in").mkdir()
    for number, text in enumerate(texts):
        (tmp_path / "in" / f"{number}.txt").write_bytes(text.encode())
    reference = Reference(texts)
    # The client must do none of the reading, counting or merging.
    for module, name in ((sources, "readers"), (chunks, "load_chunk"), (merges, "write_section")):
        monkeypatch.setattr(module, name, None)

    def kill_a_worker(event):
        if getattr(event, "stage", "") == "counting" and event.done and workers[0].poll() is None:
            workers[0].kill()

    for name, progress in (("calm", None), ("killed", kill_a_worker)):
        with taoci.Index(tmp_path / name, create=True, progress=progress) as index:
            index.add_files([tmp_path / "in"], cluster=address)
            assert_figures(index, reference, ["的", *rng.sample(sorted(reference.counts), 100)])
            assert_scores(index, reference, 2)
            assert index.check() == []
    assert workers[0].poll() is not None


@pytest.mark.parametrize(
    ("mishap", "message"),
    [
        pytest.param(lambda scheduler, _: scheduler.kill(), "Lost the cluster", id="scheduler"),
        pytest.param(lambda _, worker: worker.kill(), "no workers", id="worker"),
        pytest.param(
            lambda scheduler, _: scheduler.send_signal(signal.SIGSTOP),
            "Lost the cluster",
            id="silence",
            marks=pytest.mark.posix,
        ),
    ],
)
def test_a_lost_cluster_is_reported_and_the_run_can_go_on(tmp_path, tiny, start_cluster, monkeypatch, mishap, message):
    address, scheduler, [worker] = start_cluster(1)
    monkeypatch.setattr("taoci.updating.cluster._WAIT_SECONDS", 1.5)
    text = random_text(random.Random(0), 6000)
    (tmp_path / "in.txt").write_bytes(text.encode())

    def kill(event):
        if getattr(event, "stage", "") == "counting" and event.done:
            mishap(scheduler, worker)

    with pytest.raises(taoci.ClusterError, match=message):
        taoci.Index(tmp_path / "index", create=True, progress=kill).add_files(tmp_path / "in.txt", cluster=address)
    with taoci.Index(tmp_path / "index") as index:
        index.add_files(tmp_path / "in.txt")
        assert_figures(index, Reference([text]), ["的"])


def test_a_cluster_ranks_parts_as_the_client_would(tmp_path, start_cluster, story, monkeypatch):
    monkeypatch.setattr(sizes, "SIZES", sizes.Sizes(block_units=300, ranked_units=1200))
    with taoci.Index(tmp_path / "there", create=True) as there, taoci.Index(tmp_path / "here", create=True) as here:
        there.add_texts(story)
        here.add_texts(story)
        expected = list(here.words())
        monkeypatch.setattr("taoci.ranking.judging.judge_part", None)
        there.score(cluster=start_cluster(1)[0])
        assert list(there.words()) == expected != []


def test_an_error_on_a_worker_is_not_taken_for_a_lost_cluster(tmp_path, start_cluster, story, monkeypatch):
    monkeypatch.setattr("taoci.updating.cluster._pick", divmod)
    with taoci.Index(tmp_path / "index", create=True) as index, pytest.raises(taoci.ClusterError, match="job failed"):
        index.add_texts(story, cluster=start_cluster(1)[0])
