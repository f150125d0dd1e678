"""The main job through the command: a folder in, a site out."""

import json
import os
import re
import shutil

import pytest
from helpers import ROOT, Links, Workspace, crawl, files_of, picture, save, snapshot
from PIL import Image

METHODS = ["hue-texture", "hue", "rgb", "codebook"]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_builds_a_whole_site_and_answers_every_command(work, method):
    work.fill(6).configure(f"method: {method}\ncodebook: {{steps: 300, codes: 40}}\nfuzzy: {{lambda_min: 0.3}}")
    before = snapshot(work.photos)
    assert (work.site / "index.html").as_uri() in work.build()
    catalogue = work.export()

    reached = crawl(work.site)
    assert len(catalogue["photos"]) == 18
    assert {album["page"] for album in catalogue["albums"]} <= reached
    for photo in catalogue["photos"]:
        assert {photo["page"], photo["image"], photo["thumbnail"]} <= reached
        assert 0.9 < sum(photo["albums"].values()) < 1.001
        scores = [each["similarity"] for each in photo["similar"]]
        assert len(scores) == 12 and scores == sorted(scores, reverse=True) and 0 < scores[-1] <= scores[0] <= 1
        assert photo["similar"][0]["path"].split("/")[0] == photo["path"].split("/")[0]

    first = catalogue["photos"][0]
    assert json.loads(work.run("similar", work.photos / first["path"], "--json").stdout) == first["similar"]
    outsider = save(work.folder / "outside.png", 99, "green")
    ranked = json.loads(work.run("similar", outsider, "-n", 3, "--json").stdout)
    assert [each["path"].split("/")[0] for each in ranked] == ["green"] * 3
    assert [album["slug"] for album in work.albums()["albums"]] == [a["slug"] for a in catalogue["albums"]]
    assert snapshot(work.photos) == before


def test_pages_show_what_export_says(work):
    catalogue = work.fill(7).export()
    by_path = {photo["path"]: photo for photo in catalogue["photos"]}

    def tiles(page):
        tags = Links((work.site / page).read_text("utf-8")).tags
        return [values["href"].removeprefix("../../") for _, values in tags if values.get("class") == "tile"]

    for photo in by_path.values():
        assert tiles(photo["page"]) == [by_path[each["path"]]["page"] for each in photo["similar"]]
    for album in work.albums()["albums"]:
        degrees = [member["degree"] for member in album["photos"] if member["core"]]
        assert degrees == sorted(degrees, reverse=True)
        assert tiles(album["page"]) == [by_path[member["path"]]["page"] for member in album["photos"]]
    assert {album["title"] for album in catalogue["albums"]} == {"Red", "Green", "Blue"}


def test_renditions_fit_their_long_edge_and_are_never_enlarged(work):
    for name, size in {"wide": (2400, 1200), "tall": (600, 900), "small": (300, 200)}.items():
        save(work.photos / f"{name}.jpg", 1, size=size)
    sizes = {
        path: [Image.open(work.site / photo[kind]).size for kind in ("image", "thumbnail")]
        for path, photo in work.by_path().items()
    }
    assert sizes == {
        "wide.jpg": [(1600, 800), (480, 240)],
        "tall.jpg": [(600, 900), (320, 480)],
        "small.jpg": [(300, 200), (300, 200)],
    }


@pytest.mark.parametrize("method", METHODS)
def test_tiny_and_monotonous_libraries(work, method):
    work.configure(f"method: {method}\ncodebook: {{steps: 100}}")
    for count in 1, 2, 3:
        save(work.photos / f"{count}.jpg", count, "grey")
        catalogue = work.export()
        assert [len(photo["similar"]) for photo in catalogue["photos"]] == [count - 1] * count
        assert [album["title"] for album in catalogue["albums"]] == ["Black & White"]
        assert {photo["page"] for photo in catalogue["photos"]} <= crawl(work.site)


@pytest.mark.parametrize("method", ["hue-texture", "hue"])
def test_one_picture_many_times(work, method):
    for copy in range(3):
        save(work.photos / f"{copy}.png", 1)
    (photo,) = work.export("--method", method)["photos"]
    assert (photo["path"], photo["copies"]) == ("0.png", ["1.png", "2.png"])

    for level in range(1, 6):  # other bytes, the same pixels
        picture(1).save(work.photos / f"level-{level}.png", compress_level=level, dpi=(level, level))
    catalogue = work.export("--method", method, "--regroup")
    assert len(catalogue["photos"]) == 6 and len(catalogue["albums"]) == 1
    assert {each["similarity"] for photo in catalogue["photos"] for each in photo["similar"]} == {1}


def test_bad_files_are_named_skipped_and_not_decoded_again(work):
    whole = save(work.photos / "good.jpg", 1, size=(600, 400)).read_bytes()
    (work.photos / "cut.jpg").write_bytes(whole[: len(whole) // 2])
    (work.photos / "empty.png").touch()
    (work.photos / "clip.MOV").write_bytes(b"video")
    done = work.run("build")
    assert "cut.jpg: truncated" in done.stderr and "empty.png" in done.stderr
    assert "clip.MOV" in done.stderr and "3 files skipped" in done.stdout
    assert [each["path"] for each in work.export()["skipped"]] == ["clip.MOV", "cut.jpg", "empty.png"]
    assert "cut.jpg" in work.run("build", "--strict", status=1).stderr

    (work.photos / "cut.jpg").write_bytes(save(work.folder / "other.jpg", 2).read_bytes())
    assert "2 photos" in (said := work.build()) and "1 decoded" in said


def test_folders_without_photos_get_one_message_and_no_site(work):
    assert "does not exist" in work.run("build", status=1).stderr
    work.photos.mkdir()
    assert "no photos" in work.run("build", status=1).stderr
    (work.photos / "a.jpg").write_text("words")
    assert "a.jpg" in work.run("build", status=1).stderr
    assert "photos folder" in work.call("build", status=2).stderr
    assert "'hue'" in work.run("build", "--method", "heu", status=2).stderr
    assert "nothing.jpg" in work.run("similar", "nothing.jpg", status=2).stderr
    assert not work.site.exists()


def test_questions_write_no_site_and_their_decodes_are_kept(work):
    work.fill(2)
    assert sum(album["count"] for album in work.albums()["albums"]) >= 6
    assert "No copies" in work.run("duplicates").stdout
    assert work.run("similar", "red/red-0.jpg", "-n", 1).stdout.split()[1] == "red/red-1.jpg"
    assert not work.site.exists()
    assert " 0 decoded" in work.build()


def test_only_its_own_files_are_touched(work):
    work.fill(2)
    work.site.mkdir()
    (work.site / "thesis.txt").write_text("mine")
    assert "not made by the organiser" in work.run("build", status=1).stderr
    assert list(files_of(work.site)) == ["thesis.txt"]

    shutil.rmtree(work.site)
    page = work.by_path()["red/red-0.jpg"]["page"]
    mine = [work.site / "CNAME", (work.site / page).with_name("notes.html"), work.site / "feed.xml"]
    for file in mine:
        file.write_text("mine")
    (work.photos / "red/red-0.jpg").unlink()
    work.lose_index()
    work.build()
    work.configure("base_url: https://example.org/")
    assert "feed.xml" in work.run("build", status=1).stderr
    assert not (work.site / page).exists() and [file.read_text() for file in mine] == ["mine"] * 3


def test_nested_folders(work):
    work.fill(1)
    for _ in range(2):
        assert work.call("build", ".", cwd=work.photos).stdout.startswith("3 photos")
    assert work.build().startswith("3 photos")  # now the site in there is some other site
    assert "inside the site folder" in work.run("build", "-o", work.folder, status=2).stderr
    assert "only ever read" in work.call("build", work.photos, "--state", work.photos / "s", status=2).stderr


def test_a_cold_build_is_deterministic(work):
    work.fill(15).build("--workers", 1)
    other = work.cold()
    other.build("--workers", 3)
    contents = [{name: file.read_bytes() for name, file in files_of(each.site).items()} for each in (work, other)]
    assert contents[0] == contents[1]


def test_init_writes_settings_that_work_as_written_and_uncommented(work):
    work.fill(1).call("init")
    text = (work.folder / "organiser.yaml").read_text()
    work.build()
    assert "already" in work.call("init", status=1).stderr
    work.configure(re.sub(r"(?m)^# (?=[a-z_]+:| )", "", text))
    assert "2024/pier.jpg" in work.run("build").stderr and (work.site / "feed.xml").exists()


@pytest.mark.parametrize(("name", "count"), [("showcase", 86), ("camera", 20), ("corel1k", 1000)])
def test_real_libraries_have_no_broken_link(tmp_path, shared_photos, name, count):
    work = Workspace(tmp_path, shared_photos / name)
    catalogue = work.export()
    assert len(catalogue["photos"]) == count and not catalogue["skipped"]
    assert {photo["page"] for photo in catalogue["photos"]} <= crawl(work.site)
    assert len({album["title"] for album in catalogue["albums"]}) == len(catalogue["albums"])
    assert all(re.fullmatch(r"[a-z0-9._/-]+", path) for path in files_of(work.site))


def test_the_sample_library_shows_every_section(tmp_path):
    work = Workspace(tmp_path, ROOT / "sample_library")
    work.build("--strict")
    assert {path.split("/")[0] for path in crawl(work.site)} >= {"timeline", "events", "folders", "keywords"}
    (burst,) = json.loads(work.run("duplicates", "--json").stdout)["groups"]
    assert burst["kind"] == "burst" and len(burst["paths"]) == 5
    for photo in work.export()["photos"]:
        assert len(photo["similar"]) == 12
        assert sum(each["path"] in burst["paths"] for each in photo["similar"]) <= 1


@pytest.mark.skipif(not os.path.isdir("/dev/shm"), reason="there is no second file system")
def test_a_site_on_another_file_system(work):
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(dir="/dev/shm") as elsewhere:
        photo = work.fill(1).export("-o", elsewhere)["photos"][0]
        assert photo["image"] in crawl(elsewhere)


def test_a_run_with_no_change_imports_nothing_heavy(work):
    work.fill(2).build()
    listed = work.run("build", env=work.env | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = {line.rpartition("|")[2].strip() for line in listed.splitlines()}
    assert "sqlite3" in imported
    assert not imported & {"asyncio", "cv2", "jinja2", "numpy", "PIL", "ssl", "zipfile"}


def test_folders_whose_names_mean_something_in_an_address(work):
    work.state = work.folder / "st?mode=ro#ate 100%41 Łódź"
    site = work.folder / "si?te #1 50%20 Łódź"
    assert (site / "index.html").as_uri() in work.fill(1).build("--output", site)
    assert (work.state / "index.sqlite").exists() and len(work.export()["photos"]) == 3
