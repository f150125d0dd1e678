"""Getting the model, and the slow work of showing it every photo."""

import random
import re
import sqlite3
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from helpers import InProcess, destination, until, xmp
from paperwork import made
from PIL import Image
from watching import Watching

from organiser.index import subjects
from organiser.settings.choices import AlbumChoice
from organiser.stages.vision import AT_ONCE


@pytest.fixture
def broken_hub(work):
    """The paths that it has been asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(404)

        do_GET = do_HEAD

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        work.env |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": str(work.folder / "hub")}
        yield asked
        server.shutdown()


def test_a_failed_download_leaves_a_colour_site_and_the_next_run_mends_it(work, broken_hub):
    work.add(3)
    done = work.run("build", env=work.env | {"ORGANISER_CACHE": str(work.folder / "cache")})
    assert done.stderr.count("813 MB") == done.stderr.count("could not be downloaded") == 1
    assert "9 photos in" in done.stdout and (work.site / "index.html").exists()
    broken_hub.clear()
    assert "Elephants" in work.cores() and not broken_hub  # the model that is set up needs no network


def test_a_private_album_that_is_described_never_goes_out_unread(work, broken_hub):
    work.add(2)
    work.configure("albums: [{title: Ours, about: a horse, private: true}]")
    failed = work.run("build", status=1, env=work.env | {"ORGANISER_CACHE": str(work.folder / "cache")})
    assert "private album 'Ours'" in failed.stderr and not list(work.site.rglob("*.jpg"))
    assert "needs the 'vision' extra" in work.run("build", "--no-subjects", status=2).stderr
    work.add(AT_ONCE // 3)
    with InProcess(work, subjects=True, albums=(AlbumChoice("Ours", about="a horse", private=True),)) as watcher:
        assert not {photo["path"] for photo in watcher.photos()} & set(work.of("horses"))


def test_a_model_folder_that_is_wrong_is_named(work):
    work.add(1)
    work.env["ORGANISER_CACHE"] = str(work.folder / "cache")
    work.configure("model: siglip")
    assert "siglip" in work.run("build").stderr
    (work.folder / "siglip").mkdir()
    for name in "model.safetensors", "spiece.model":
        (work.folder / "siglip" / name).write_text("not this")
    assert "model.safetensors is damaged" in work.run("build").stderr


def test_the_summary_mentions_the_extra_once_each_time_it_goes_missing(work, monkeypatch):
    work.add(1)
    for _ in range(2):
        with monkeypatch.context() as patch, InProcess(work, subjects=True) as watcher:
            patch.setattr(subjects, "has_extra", lambda: False)
            assert ["'vision' extra" in " ".join(watcher.update().notes) for _ in range(2)] == [True, False]
        work.run("build")


def counts(work):
    """How many photos have been read, and how many wait."""
    with closing(sqlite3.connect(work.state / "index.sqlite", timeout=60)) as index:
        query = "SELECT (SELECT count(*) FROM subjects), (SELECT count(*) FROM queue WHERE stage = 'vision')"
        return index.execute(query).fetchone()


def test_the_watcher_serves_first_reads_through_kills_and_changes_over_once(work):
    work.add(24)
    work.configure("workers: 1")

    def albums(watcher):
        return set(re.findall(r'href="(albums/[^"]+/index.html)"', watcher.get()[1]))

    def started():
        watchers.append(Watching(work, work.arguments("watch"), work.folder, ()))
        watchers[-1].wait_until_serving()
        return watchers[-1]

    watchers = []
    try:
        watcher = started()
        assert (by_colour := albums(watcher)) and "albums/elephants/index.html" not in by_colour
        until(lambda: counts(work)[0] >= 3)
        watcher.kill()
        read, waiting = counts(work)
        assert waiting and read + waiting == 72
        assert b"Elephants" not in (work.site / "index.html").read_bytes()

        watcher = started()
        assert counts(work)[0] >= read
        work.add(1, ["dinosaurs"])
        watcher.has(73)
        until(lambda: "albums/elephants/index.html" in albums(watcher), 240)
        assert counts(work) == (73, 0)
    finally:
        for each in watchers:
            each.kill()
    exported = work.export()
    assert by_colour <= {album["page"] for album in exported["colour_albums"]}
    assert all(destination(work.site, page) == page for page in by_colour)
    assert all(photo["subjects"] for photo in exported["photos"])


def test_a_new_photo_is_read_ahead_of_the_queue(work):
    work.add(AT_ONCE // 3 + 1)
    with InProcess(work, subjects=True) as watcher:
        watcher.update()
        assert counts(work) == (0, len(work.truth))
        watcher.update(work.add(1, ["dinosaurs"]))
        assert counts(work) == (1, len(work.truth) - 1)


def test_a_damaged_rendition_does_not_hold_the_rest_back(work):
    work.add(3)
    work.build("--no-subjects")
    next(work.state.glob("*/*/*.jpg")).write_bytes(b"")
    work.build()
    assert all(photo["subjects"] for photo in work.by_path().values())


def test_random_changes_end_with_the_subjects_and_similar_images_of_a_cold_build(work):
    chance = random.Random(0)
    work.add(4)

    def retouch(file):
        Image.open(file).rotate(90, expand=True).save(file)

    changes = [
        lambda _: work.add(1, [chance.choice(["horses", "flowers"])]),
        lambda file: file.rename(work.photos / f"moved-{file.name}"),
        lambda file: file.with_name(f"{file.name}.xmp").write_bytes(xmp(rating=-1)),
        Path.unlink,
        retouch,
    ] * 2
    chance.shuffle(changes)
    with InProcess(work, subjects=True) as watcher:
        for change in changes:
            for photo in (photos := watcher.photos()):
                assert sum(photo["albums"].values()) == pytest.approx(1, abs=0.02)
            change(work.photos / chance.choice(photos)["path"])
        warm = watcher.photos()
    with InProcess(work.cold(), subjects=True) as watcher:
        cold = watcher.photos()
    for field in "path", "subjects", "similar":
        assert [photo[field] for photo in warm] == [photo[field] for photo in cold]


def test_a_lost_index_keeps_the_albums_addresses_and_what_was_withheld(work):
    work.add(3)
    next(made(1))[1].save(work.photos / "a.jpg")
    before = work.export()
    for file in work.state.glob("index.sqlite*"):
        file.unlink()
    meanwhile = work.export("--no-subjects")
    assert [photo["path"] for photo in meanwhile["photos"]] == list(work.truth)
    live = {album["page"] for album in meanwhile["albums"]}
    assert all(destination(work.site, album["page"]) in live for album in before["albums"])
    assert work.export() == before
