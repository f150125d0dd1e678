"""What the release with format 1 stored is carried over. That release is installed from the repository's history."""

import json
import random
import shutil
import subprocess
import sys
import time
from datetime import datetime, timedelta

import pytest
from filelock import FileLock
from helpers import KINDS, ROOT, Workspace, contents_of, crawl, destination, every_byte, files_of, save, until, xmp

FORMAT_1 = "fef7c09"
CHOICES = """
exclude: [secret/]
base_url: https://example.org/
albums:
  - {containing: red/0.jpg, title: Embers, cover: red/6.jpg}
  - {containing: green/1.jpg, hide: true}
  - {title: Picked, include: [blue/2.jpg, blue/8.jpg]}
targets:
  whole: ./whole
  picked: {to: ./picked, albums: [Picked]}
"""


@pytest.fixture(scope="module")
def release():
    folder = ROOT / ".venv" / f"release-{FORMAT_1}"
    folder.parent.mkdir(exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / "installed").exists():
            subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
            pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "-q", "--no-compile"]
            subprocess.run([*pip, f"git+{ROOT.as_uri()}@{FORMAT_1}"], check=True, capture_output=True)
            (folder / "installed").touch()
    return folder / "bin/organiser"


@pytest.fixture
def old(work, release):
    """A library with a history, built and deployed by the release."""

    def run(*arguments):
        return work.tool(release, *work.arguments(*arguments))

    for seed in range(480):
        kind, taken = list(KINDS)[seed % 6], datetime(2021, 3, 1, 9) + timedelta(days=seed // 240 * 9, minutes=seed)
        save(work.photos / kind / f"{seed}.jpg", seed, kind, (600, 400) if seed < 6 else (48, 32), taken)
    save(work.photos / "secret/passport.jpg", 999)
    (work.photos / "red/12.jpg.xmp").write_bytes(xmp(-1))
    (work.photos / "red/18.jpg.xmp").write_bytes(xmp(3, "Poppy", keywords=["Flowers"]))
    work.configure(CHOICES + "album_detail: 4")
    run("build")
    work.configure(CHOICES)  # some albums merge
    (work.photos / "blue/2.jpg").rename(work.photos / "blue/renamed.jpg")
    (work.photos / "red/12.jpg.xmp").write_bytes(b"half saved")
    work.catalogue = json.loads(run("export"))
    for target in "whole", "picked":
        run("deploy", target, "--yes")
    work.pages = {name for name in files_of(work.site) if name.endswith(".html")}
    work.media = {name: (file.stat().st_ino, file.read_bytes()) for name, file in files_of(work.site / "media").items()}
    assert any("from-" in page for page in work.pages) and any(
        destination(work.site, page) != page for page in work.pages
    )
    return work


def assert_carried_over(work):
    def essentials(catalogue):
        names = "id", "path", "page", "image", "thumbnail", "taken", "title", "keywords", "albums", "collections"
        albums = [
            (album["page"], album["title"], album["count"]) for album in catalogue["albums"] + catalogue["collections"]
        ]
        return [[photo[name] for name in names] for photo in catalogue["photos"]], albums

    assert essentials(work.export()) == essentials(work.catalogue)
    assert {
        name: (file.stat().st_ino, file.read_bytes()) for name, file in files_of(work.site / "media").items()
    } == work.media
    reached = crawl(work.site)
    assert all(destination(work.site, page) in reached for page in work.pages - {"404.html"})
    assert b"passport" not in every_byte(work.site) and not [name for name in files_of(work.site) if "partial" in name]


def test_addresses_choices_renditions_and_deploys_carry_over(old):
    (old.site / "index.html.organiser-partial").write_bytes(b"half")
    (old.photos / "red/12.jpg.xmp").unlink()
    said = old.build()
    assert " 1 decoded" in said and "1 photo stays withheld" in said  # the excluded one had never been read
    assert_carried_over(old)
    assert "nothing changed" in old.build()

    later = min(page for page in old.pages if page.startswith("timeline/") and "from-" in page)
    first_photo = later.removesuffix(".html")[-16:]
    assert first_photo in (old.site / destination(old.site, later)).read_text("utf-8")

    for target in "whole", "picked":
        before = {name: file.stat().st_ino for name, file in files_of(old.folder / target).items()}
        old.run("deploy", target)
        after = {name: file.stat().st_ino for name, file in files_of(old.folder / target).items()}
        assert {item for item in before.items() if item[0].startswith("media/")} <= after.items()
        assert {name for name in before if name.endswith(".html")} <= after.keys()

    (path,) = (photo["path"] for photo in old.catalogue["photos"] if photo["id"] == first_photo)
    (old.photos / path).unlink()
    old.build()
    assert first_photo.encode() not in every_byte(old.site)


def test_kills_during_the_upgrade_lose_nothing(old):
    chance = random.Random(1)
    for longest in 0.01, 0.03, 0.1, 0.3, 0.8, 1.5, 2:
        process = old.start("build")
        until(lambda: (old.state / "durable.sqlite-wal").exists() or process.poll() is not None, pause=0.001)  # noqa: B023
        time.sleep(chance.uniform(longest / 2, longest))
        process.kill()
        process.communicate(timeout=60)
    assert_carried_over(old)


def test_zeroed_files_that_the_release_deployed_are_mended_everywhere(tmp_path, release):
    work = Workspace(tmp_path).fill(2)
    photo = json.loads(work.tool(release, *work.arguments("export")))["photos"][0]
    for name in photo["page"], photo["image"]:
        (work.site / name).write_bytes(bytes((work.site / name).stat().st_size))
    work.tool(release, *work.arguments("deploy", "./public", "--yes"))
    work.run("deploy", "./public")
    assert all(content.strip(b"\0") for name, content in contents_of(work.folder / "public").items() if name[0] != ".")
    assert photo["page"] in crawl(work.folder / "public")
    shutil.rmtree(work.site)
    assert " 0 decoded" in work.build()


def test_an_album_keeps_a_name_that_no_new_one_would_get(work, release):
    for seed in range(36):
        kind = list(KINDS)[seed % 3]
        save(work.photos / ("Phone dump" if seed % 3 else "Garden") / f"{seed}.jpg", seed, kind)
    before = {
        each["page"]: each["title"] for each in json.loads(work.tool(release, *work.arguments("export")))["albums"]
    }
    assert any("Phone dump" in title for title in before.values())
    assert {each["page"]: each["title"] for each in work.export()["albums"]} == before
    assert not any("Phone dump" in each["title"] for each in work.export("--regroup")["albums"])


def test_a_month_whose_photos_have_truer_dates_leads_to_the_timeline(work, release):
    save(work.photos / "scan.jpg", 1, taken=datetime(2020, 5, 5, 12))
    work.tool(release, *work.arguments("build"))
    work.configure("edits: [{photo: scan.jpg, taken: 1975-06}]")
    work.build()
    assert destination(work.site, "timeline/2020-05/index.html") == "timeline/index.html"
