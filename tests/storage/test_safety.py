"""Kills, full disks, missing drives and damaged indexes lose nothing."""

import os
import random
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest
from helpers import crawl, files_of, save, snapshot, until
from PIL import Image

from organiser.media.outcome import content_id

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def decoded(said):
    return int(found[1].replace(",", "")) if (found := re.search(r"([\d,]+) decoded", said)) else 0


def renditions(work):
    return len(list(work.state.glob("*/*/*.jpg")))


def assert_nothing_half_written(site):
    for name, file in files_of(site).items():
        if name.endswith(".html"):
            assert file.read_text("utf-8").rstrip().endswith("</html>")
        elif name.endswith(".jpg"):
            Image.open(file).load()


def assert_equals_cold_build(work):
    work.build("--regroup")
    (cold := work.cold()).build()
    assert files_of(work.site).keys() == files_of(cold.site).keys()
    crawl(work.site)


def on_start(work, code):
    """An environment whose Pythons run this first. `preexec_fn` can deadlock in a process that has threads."""
    (folder := work.folder / "hook").mkdir()
    (folder / "sitecustomize.py").write_text(code)
    return work.env | {"PYTHONPATH": str(folder)}


@posix_only
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT", "SIGTERM"])
def test_a_stopped_run_is_finished_by_the_next(work, how):
    work.fill(150, size=(400, 300))
    # A shell has its background jobs ignore interrupts, and the tests may be one.
    hearing = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    env = on_start(work, f"import sys\nif 'organiser' in sys.orig_argv: {hearing}")
    process = work.start("build", "--workers", 1, start_new_session=True, env=env)
    until(lambda: renditions(work) > 250, pause=0.1)
    children = psutil.Process(process.pid).children()
    (os.kill if how == "SIGKILL" else os.killpg)(process.pid, getattr(signal, how))
    assert "Traceback" not in process.communicate(timeout=60)[0] and process.returncode != 0
    until(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))
    assert decoded(work.build()) < 300
    assert_equals_cold_build(work)


def with_results_half_sent(work):
    """A build that is paused, and its workers."""
    work.fill(100, size=(400, 300))
    process = work.start("build", "--workers", 2, start_new_session=True)
    until(lambda: renditions(work), pause=0.002)
    process.send_signal(signal.SIGSTOP)  # so that the workers fill the pipe to it, and wait
    workers = psutil.Process(process.pid).children()
    for _ in range(20):
        until(lambda: all(each.status() in ("sleeping", "zombie") for each in workers))
        time.sleep(0.01)
    return process, workers


@posix_only
def test_killing_the_workers_as_they_send_their_results_loses_nothing(work):
    process, workers = with_results_half_sent(work)
    for worker in workers:
        if worker.status() != "zombie" and "--multiprocessing-fork" in worker.cmdline():
            worker.kill()
    process.send_signal(signal.SIGCONT)
    assert "300 photos" in process.communicate(timeout=60)[0] and process.returncode == 0


@posix_only
def test_stopping_a_whole_group_does_not_hang_on_a_result_half_sent(work):
    process, _ = with_results_half_sent(work)
    os.killpg(process.pid, signal.SIGTERM)
    process.send_signal(signal.SIGCONT)
    assert "Traceback" not in process.communicate(timeout=60)[0]
    assert work.build().startswith("300 photos")


@posix_only
def test_kills_while_the_site_is_written(work):
    chance = random.Random(5)
    work.fill(80).run("albums")
    first = min(content_id(file.read_bytes()) for file in work.photos.glob("blue/*"))
    for attempt in range(5):
        work.configure(f"title: Attempt {attempt}")
        (work.photos / f"red/red-{attempt}.jpg").unlink()
        page = work.site / f"photos/{first[:2]}/{first}.html"  # among the first that are written
        process = work.start("build")
        until(lambda: page.exists() and f"Attempt {attempt}" in page.read_text("utf-8"), pause=0.002)  # noqa: B023
        time.sleep(chance.uniform(0, 0.05))
        process.kill()
        process.communicate(timeout=60)
        assert_nothing_half_written(work.site)
    work.configure("")
    assert decoded(work.build()) == 0
    assert_equals_cold_build(work)


@posix_only
@pytest.mark.parametrize("limit", [2_000, 30_000, 200_000])
def test_a_full_disk_is_reported_and_survived(work, limit):
    # Writes past the limit fail as they do on a full disk.
    no_room = on_start(work, f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))")
    work.fill(40, size=(400, 300))
    assert "Error: " in work.run("build", status=1, env=no_room).stderr
    assert work.build().startswith("120 photos")
    assert_equals_cold_build(work)


def test_a_file_that_kills_its_worker_costs_only_itself(work):
    work.fill(8)
    save(work.photos / "poison.jpg", 99)
    dying = (
        "import os, sys\n"
        "if '--multiprocessing-fork' in sys.argv:\n"
        "    sys.addaudithook(lambda event, args: event == 'open' and 'poison' in str(args[0]) and os._exit(9))\n"
    )
    done = work.run("build", env=on_start(work, dying))
    assert done.stdout.startswith("24 photos") and "poison.jpg: the decoder crashed" in done.stderr
    assert (said := work.build()).startswith("25 photos") and decoded(said) == 1


def test_processes_take_turns(work):
    work.fill(60)
    processes = [work.start("build") for _ in range(3)]
    said = [process.communicate(timeout=120)[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert sum(map(decoded, said)) == 180 and any("Waiting for another" in each for each in said)
    crawl(work.site)


@pytest.mark.parametrize("damage", ["garbage", "cut", "values"])
def test_a_damaged_index_is_rebuilt(work, damage):
    before = work.fill(10).export()
    index = work.state / "index.sqlite"
    if damage == "values":
        with closing(sqlite3.connect(index)) as connection, connection:
            connection.execute("UPDATE lists SET listing = x'c1'")
    else:
        index.write_bytes(b"garbage" * 999 if damage == "garbage" else index.read_bytes()[:9000])
    assert "Rebuilding" in work.run("albums").stderr
    assert work.export() == before


def test_an_index_from_a_newer_version_is_left_alone(work):
    work.fill(1).build()
    with closing(sqlite3.connect(work.state / "index.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = snapshot(work.state), snapshot(work.site)
    assert "newer organiser" in work.run("build", status=1).stderr
    assert (snapshot(work.state), snapshot(work.site)) == before


def test_a_missing_drive_is_not_a_deletion(work):
    work.fill(3).build()
    before = snapshot(work.site)
    work.photos.rename(work.folder / "away")
    assert "not mounted" in work.run("build", status=1).stderr
    work.photos.mkdir()
    assert "--allow-removal" in work.run("build", status=1).stderr
    assert snapshot(work.site) == before

    work.photos.rmdir()
    (work.folder / "away").rename(work.photos)
    assert "nothing changed" in work.build()

    shutil.rmtree(work.photos)
    work.photos.mkdir()
    assert work.build("--allow-removal").startswith("0 photos")
    assert not (work.site / "media").exists() and crawl(work.site)
    assert work.fill(1).build().startswith("3 photos")


def test_a_mass_removal_needs_confirming_but_an_exclusion_does_not(work):
    work.fill(30, ["red"]).fill(5, ["blue"]).build()
    work.configure("exclude: [red/]")
    assert work.build().startswith("5 photos")
    work.configure("")
    work.build()
    shutil.rmtree(work.photos / "red")
    for _ in range(2):
        assert "30 of 35" in work.run("build", status=1).stderr
    assert work.build("--allow-removal").startswith("5 photos")


@posix_only
@pytest.mark.parametrize("kind", ["mount point", "link"])
def test_an_unreachable_subfolder_is_kept(work, kind):
    work.fill(3)
    away = work.folder / "away"
    if kind == "link":
        (work.photos / "red").rename(work.folder / "drive")
        (work.photos / "red").symlink_to(work.folder / "drive")
    work.build()
    if kind == "link":
        (work.folder / "drive").rename(away)
    else:
        (work.photos / "red").rename(away)
        (work.photos / "red").mkdir()
    for _ in range(2):
        save(work.photos / "new.jpg", 50)
        done = work.run("build")
        assert done.stdout.startswith("10 photos") and "Kept 3 photos from red" in done.stderr
    assert work.build("--allow-removal").startswith("7 photos")


@posix_only
def test_an_unreadable_subfolder_is_kept(work, program):
    work.fill(3).build()
    prefix = [program("setpriv"), "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    (work.photos / "red").chmod(0)
    try:
        command = [*prefix, sys.executable, "-m", "organiser", *work.arguments("build")]
        done = subprocess.run(command, cwd=work.folder, capture_output=True, text=True, check=True)
    finally:
        with suppress(OSError):
            (work.photos / "red").chmod(0o755)
    assert done.stdout.startswith("9 photos") and "Permission denied" in done.stderr
    assert "--allow-removal" in done.stderr
