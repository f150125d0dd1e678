"""A real Dask scheduler and two workers on loopback."""

import json
import subprocess
import sys

import pytest
from helpers import until
from subjects import Seen


@pytest.fixture
def cluster(tmp_path):
    file, processes = tmp_path / "scheduler.json", []

    def start(role, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--scheduler-file", file, *options]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        processes.append(subprocess.Popen([*command, *loopback], **quiet))

    start("scheduler", "--port", "0")
    for _ in range(2):
        start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", tmp_path)
    try:
        until(lambda: file.exists() and file.read_text().endswith("}"))
        yield json.loads(file.read_text())["address"], processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_catalogue_equals_a_local_one_though_a_worker_is_killed(work, cluster):
    from distributed import Client

    address, processes = cluster
    work.fill(150, size=(500, 400))
    with Client(address) as client:
        client.wait_for_workers(2, timeout=60)
    build = work.start("build", "--scheduler", address)
    until(lambda: len(list(work.state.glob("*/*/*.jpg"))) > 60)
    processes[1].kill()
    assert len(list(work.state.glob("*/*/*.jpg"))) < 900
    assert "450 decoded" in build.communicate(timeout=120)[0]
    assert work.export() == work.cold().export()


def test_subjects_are_read_on_the_cluster(tmp_path, shared_photos, vision_extra, cluster):
    from distributed import Client

    address, _ = cluster
    work = Seen(tmp_path, shared_photos)
    work.add(2)
    work.build("--no-subjects")
    photos = work.by_path("--scheduler", address)
    with Client(address) as client:
        assert any(client.run(lambda: "onnxruntime" in __import__("sys").modules).values())
    work.lose_index()
    assert photos == work.by_path("--output", "other") and all(photo["subjects"] for photo in photos.values())


def test_a_wrong_address_is_reported(work):
    assert "Cannot reach the Dask scheduler" in work.fill(1).run("build", "--scheduler", "no://where", status=1).stderr
