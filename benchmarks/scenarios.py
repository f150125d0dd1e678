"""What is timed."""

import io
import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from PIL import Image, ImageOps

from benchmarks import deploys, editor, libraries, search, video
from benchmarks.measure import ENVIRONMENT, Cost, Rig, Row, against, against_sigal, middle, timed
from organiser.fuzzy.neighbours import nearest
from organiser.index.vectors import Space
from organiser.library import open_library
from organiser.settings import Settings
from organiser.watch.events import QUIET_SECONDS

REPEATS = 5


def psnr(reference: Image.Image, file: Path | io.BytesIO) -> float:
    error = np.asarray(reference, np.float32) - np.asarray(Image.open(file).convert("RGB"))
    return float(10 * np.log10(255**2 / (error**2).mean()))


class Scenarios:
    def __init__(self, work: Path, camera: Path, small: Path) -> None:
        self.work, self.camera_sources, self.small_sources = work, camera, small
        self.serial = 10_000

    def small_library(self, count: int) -> Rig:
        return Rig(libraries.make(self.work / f"small-{count}", libraries.small_photo, self.small_sources, count))

    @cached_property
    def ten_thousand(self) -> tuple[Rig, Cost]:
        rig = self.small_library(10_000)
        return rig, rig.organiser()

    @cached_property
    def hundred_thousand(self) -> tuple[Rig, Cost]:
        rig = self.small_library(100_000)
        return rig, rig.organiser()

    @contextmanager
    def adding(self, rig: Rig) -> Iterator[partial[None]]:
        """Yields a function that moves one new photo in. They are all taken out afterwards."""
        added: list[Path] = []

        def add(added: list[Path]) -> None:
            self.serial += 1
            libraries.small_photo(self.small_sources, rig.folder, 1_000_000 + self.serial)
            (file,) = rig.folder.glob("[0-9]*/*.jpg")
            added.append(file.rename(rig.library / "0001" / file.name))

        try:
            yield partial(add, added)
        finally:
            for file in added:
                file.unlink()

    def camera(self) -> Iterator[Row]:
        rig = Rig(libraries.make(self.work / "camera", libraries.camera_photo, self.camera_sources, 200))
        ours, theirs = [], []
        for _ in range(3):
            rig.reset()
            ours.append(rig.organiser())
            theirs.append(rig.sigal())
        yield against_sigal("200 camera JPEGs, cold", middle(ours), middle(theirs))
        yield from self.renditions(rig)

    def renditions(self, rig: Rig) -> Iterator[Row]:
        photos = json.loads(subprocess.check_output(rig.command("export"), cwd=rig.folder))["photos"]
        photos = sorted(photos, key=lambda photo: int(re.findall(r"\d+", photo["path"])[-1]))[:20]
        for kind, subfolder in ("image", ""), ("thumbnail", "thumbnails"):
            losses, ours, theirs = [], 0, 0
            for photo in photos:
                path, rendition = Path(photo["path"]), rig.folder / "site" / photo[kind]
                ours += rendition.stat().st_size
                theirs += (rig.folder / "sigal" / path.parent / subfolder / path.name).stat().st_size
                original = Image.open(rig.library / path)
                if b"sRGB" in original.info.get("icc_profile", b"sRGB"):  # the reference converts no colour
                    full = ImageOps.exif_transpose(original).convert("RGB")
                    reference = full.resize(Image.open(rendition).size, Image.Resampling.LANCZOS)
                    reference.save(encoded := io.BytesIO(), "JPEG", quality=85)
                    losses.append(psnr(reference, encoded) - psnr(reference, rendition))
            loss = f"{np.mean(losses):.2f} dB lost, {max(losses):.2f} at worst"
            yield f"their {kind}s", loss, "full decode, Lanczos", f"{ours / theirs:.2f}× sigal's bytes"

    def small(self) -> Iterator[Row]:
        rig, cold = self.ten_thousand
        yield against_sigal("10,000 small photos, cold", cold, rig.sigal())
        rerun = middle([rig.sigal() for _ in range(REPEATS)])
        unchanged = middle([rig.organiser() for _ in range(REPEATS)])
        yield against_sigal("10,000, no change", unchanged, rerun)
        for what, image in (
            ("in it", next(rig.library.glob("*/*"))),
            ("not in it", libraries.source(self.small_sources, 1)),
        ):
            # In turns, because a machine's pace drifts by more than these two differ.
            turns = [(rig.organiser("similar", str(image)), rig.organiser()) for _ in range(3 * REPEATS)]
            cost, base = (middle(list(costs)) for costs in zip(*turns, strict=True))
            yield against(f"10,000, `similar` to an image {what}", cost, "no change", base)
        with self.adding(rig) as add:
            costs = [(add(), rig.organiser())[1] for _ in range(REPEATS)]
            yield against_sigal("10,000, one added, `build`", middle(costs), rerun)
        cost, written = self.watched(rig)
        yield against_sigal(
            f"10,000, one added, `watch` ({written} files written, {cost.megabytes:.0f} MB)", cost, rerun
        )

    def watched(self, rig: Rig) -> tuple[Cost, int]:
        """From the file's arrival to the watcher's report, less the wait for it to settle."""
        command = rig.command("watch", "--port", "0")
        costs, written = [], []
        with (
            self.adding(rig) as add,
            subprocess.Popen(command, cwd=rig.folder, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as watcher,
        ):
            lines = iter(watcher.stdout or ())
            next(line for line in lines if "#token=" in line)
            for _ in range(2 * REPEATS + 1):
                time.sleep(1)
                add()
                started = time.perf_counter()
                written.append(int(re.findall(r"([\d,]+) files? written", next(lines))[0].replace(",", "")))
                costs.append(Cost(time.perf_counter() - started - QUIET_SECONDS, 0))
            megabytes = psutil.Process(watcher.pid).memory_info().rss / 1e6
            watcher.terminate()
        return Cost(middle(costs).seconds, megabytes), int(median(written))

    def rest(self) -> Iterator[Row]:
        rig, cold = self.ten_thousand
        rig.organiser()
        unchanged = middle([rig.organiser() for _ in range(REPEATS)])
        help_cost = middle([timed([*rig.command("")[:3], "--help"], rig.folder) for _ in range(REPEATS)])
        yield against("`--help`", help_cost, "no change", unchanged)
        for name in "albums", "duplicates", "export":
            yield against(f"10,000, `{name}`", rig.organiser(name), "no change", unchanged)
        yield against("10,000, `search`", rig.organiser("search", "camera 3 may 2002"), "no change", unchanged)
        lines = "".join(f"\n- {number // 100:04}/IMG_{number:06}.jpg" for number in range(0, 10_000, 10))
        (rig.folder / "organiser.yaml").write_text(f"exclude:{lines}")
        costs = [rig.organiser() for _ in range(REPEATS + 1)]
        yield against("10,000, no change, 1,000 `exclude` lines", middle(costs[1:]), "no change", unchanged)
        (rig.folder / "organiser.yaml").write_text("")
        rig.organiser()
        subprocess.run(["git", "init", "-q", "--bare", "pages.git"], cwd=rig.folder, check=True)
        for target, kind in ("www", "a folder"), ("pages.git", "git"):
            yield against(f"10,000, first `deploy` to {kind}", rig.organiser("deploy", target, "-y"), "cold", cold)
            with self.adding(rig) as add:
                add()
                yield against(f"10,000, one added, `deploy` to {kind}", rig.organiser("deploy", target), "cold", cold)
        for method in "hue", "rgb", "codebook":
            cost = timed([*rig.command("build", "--method", method, "-o", method)[:-1], f"{method}-state"], rig.folder)
            yield against(f"10,000, cold, `--method {method}`", cost, "default", cold)

    def formats(self) -> Iterator[Row]:
        for extension in "heic", "png":
            maker = partial(libraries.converted_photo, extension)
            rig = Rig(libraries.make(self.work / extension, maker, self.camera_sources, 20))
            yield against_sigal(f"20 camera-sized {extension.upper()} files, cold", rig.organiser(), rig.sigal())

    def large(self) -> Iterator[Row]:
        cold = self.ten_thousand[1]
        rig, cost = self.hundred_thousand
        yield against("100,000 small photos, cold", cost, "10,000", cold)
        yield "100,000, recall of the similar lists", f"{recall(rig):.4f}", "a full search, for 1,000 photos", ""
        unchanged = middle([rig.organiser() for _ in range(3)])
        yield against("100,000, no change", unchanged, "10,000 cold", cold)
        (cost, written), base = self.watched(rig), self.watched(self.ten_thousand[0])[0]
        what = f"100,000, one added, `watch` ({written} files written, {cost.megabytes:.0f} MB)"
        yield against(what, cost, f"10,000 ({base.megabytes:.0f} MB)", base)
        yield from browsing(rig.folder / "site", "100,000")

    def search(self) -> Iterator[Row]:
        with TemporaryDirectory() as folder:
            yield from search.searches(search.made_up_site(Path(folder), 100_000))

    def editor(self) -> Iterator[Row]:
        yield from editor.editing(self.ten_thousand[0], self.hundred_thousand[0])

    def video(self) -> Iterator[Row]:
        yield from video.clips(self.work, self.camera_sources)

    def deploys(self) -> Iterator[Row]:
        (rig := self.small_library(2000)).organiser()
        for part in deploys.encrypting, deploys.thumbnails, deploys.remote:
            yield from ((f"2,000, {what}", *rest) for what, *rest in part(rig))

    def million(self) -> Iterator[Row]:
        built = []
        for count in 100_000, 1_000_000, 100_000:  # before and after, since a machine's pace drifts within an hour
            rig = Rig(libraries.make(self.work / f"collages-{count}", libraries.collage, self.small_sources, count))
            built.append((rig, cost := rig.organiser()))
            yield f"{count:,} collages, cold", str(cost), "", ""
            yield f"{count:,}, recall of the similar lists", f"{recall(rig):.4f}", "a full search, for 1,000 photos", ""
        (_, before), (rig, cold), (_, after) = built
        yield against("1,000,000 collages, cold", cold, "100,000", middle([before, after]))
        yield against("1,000,000, no change", rig.organiser(), "cold", cold)
        cost, written = self.watched(rig)
        yield f"1,000,000, one added, `watch` ({written} files written, {cost.megabytes:.0f} MB)", str(cost), "", ""
        yield from browsing(rig.folder / "site", "1,000,000")


def recall(rig: Rig) -> float:
    with open_library(Settings(photos=rig.library, state=rig.folder / "state")) as library:
        space = Space(library)
    rows, (keys, bursts, lists, _) = space.occupied()[:1000], space.lists
    exact = nearest(space.vectors, space.vectors[rows], rows, bursts, lists.shape[1], space.method.metric, keys=keys)
    return float(np.mean([np.isin(right, got) for right, got in zip(exact.rows, lists[rows], strict=True)]))


def browsing(site: Path, size: str) -> Iterator[Row]:
    from playwright.sync_api import sync_playwright

    pages = {
        "home page": "index.html",
        "album page": os.path.relpath(next(site.glob("albums/*/index.html")), site),
        "search for a name": "search.html?q=img+054321",
        "timeline": "timeline/index.html",
        "search for a word in every photo": "search.html?q=camera",
    }
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def load(address: str) -> Cost:
            page = browser.new_page()
            page.goto(f"{site.as_uri()}/{address}")
            shown = "document.querySelector('.tile, .card') && performance.now()"
            seconds = page.wait_for_function(shown).json_value() / 1000
            page.close()
            return Cost(seconds, 0)

        costs = {what: middle([load(address) for _ in range(3)]) for what, address in pages.items()}
    for what, cost in costs.items():
        yield against(f"{size}, in Chromium: {what}", cost, "home page", costs["home page"])
