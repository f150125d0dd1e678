"""Searches in Chromium, from disk, on made-up search data with captions, subjects and places."""

import json
import os
import re
import sqlite3
import subprocess
import sys
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from organiser.photo import Photo, Rendition
from organiser.records import Facts, Look, Metadata, Place, Swatch
from organiser.settings.site import SiteSettings
from organiser.site.display import data_script
from organiser.site.language import Language
from organiser.site.search_entries import entry
from organiser.site.search_files import search_file, search_paths
from organiser.site.search_index import index_photos, settle
from organiser.subjects.vocabulary import builtin

ROOT = Path(__file__).resolve().parents[1]
REPEATS = 3
# These suit the made-up data, and all but the subjects and the town suit the library of `libraries.small_photo`.
QUERIES = {
    "a file name": "q=IMG_004321.jpg",
    "a day": "q=10+January+2001",
    "a day of any year": "q=10+January",
    "a town": "q=town7",
    "a subject": "q=dog",
    "a broad subject": "q=animal",
    "a word in every photo": "q=camera",
    "one letter": "q=i",
    "a colour": "colour=75502f",
    "two colours and a word": "q=camera&colour=4c8a3a&colour=7fb2e0",
}
# From the query to the first screen of its final ranking and to all 60 tiles, as search.js draws them,
# each time in a fresh page that has none of the search's data.
ANSWERS = """<script>
const queries = %s, [here, turn = 0] = location.href.split("?");
setTimeout(async () => {
  const load = organiser.load, names = new Set(), started = performance.now();
  organiser.load = (name) => names.add(name) && load(name);
  await organiser.script("search-engine.js");
  const { ids, rowsOf } = await organiser.search(new URLSearchParams(queries[turn]));
  const times = [];
  for (const some of [ids.slice(0, 20), ids.slice(20, 60)]) {
    document.querySelector(".results").append(...(await rowsOf(some)).map((row) => organiser.tile(row)));
    document.body.getBoundingClientRect();
    times.push((performance.now() - started) / 1000);
  }
  console.log(`<answer>${[...times, ids.length, ...names].join(" ")}</answer>`);
  location = `${here}?${Number(turn) + 1}`;
}, 1500);
history.replaceState = () => {}; // this copy of the page lies outside the site
</script>"""


def searches(site: Path, queries: Mapping[str, str] = QUERIES) -> Iterator[tuple[str, str, str, str]]:
    with closing(answers(site, [query for query in queries.values() for _ in range(REPEATS)])) as each:
        for what in queries:
            found = list(islice(each, REPEATS))
            first, whole = (median(float(answer[at]) for answer in found) for at in (0, 1))
            count, *names = found[0][2:]
            size = sum((site / f"{name}.js").stat().st_size for name in names)
            loaded = f"{int(count):,} found, from {len(names)} files of {size / 1e6:.1f} MB"
            yield f"search from disk for {what}", f"{first:.2f} s", f"{whole:.2f} s for 60 tiles", loaded


def answers(site: Path, queries: list[str]) -> Generator[list[str]]:
    """With no driver attached, which would record every request and so slow it."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        head = f'<head><base href="{site.resolve().as_uri()}/">{ANSWERS % json.dumps(queries)}'
        (page := Path(folder, "page.html")).write_text(
            (site / "search.html").read_text("utf-8").replace("<head>", head)
        )
        options = "--headless --no-first-run --disable-background-networking --enable-logging=stderr"
        command = [
            "chromium",
            *options.split(),
            *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),  # or it will not start as root
            "--remote-debugging-port=0",
            f"--user-data-dir={folder}",
            page.as_uri(),
        ]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as browser:
            try:
                for line in browser.stderr or ():
                    assert "Uncaught" not in line, line
                    yield from map(str.split, re.findall("<answer>(.*)</answer>", line))
            finally:
                browser.terminate()


def made_up(number: int) -> Photo:
    """A hundred at a time share a folder, a town and a few subjects."""
    own, roll, subjects = Random(number), Random(-1 - number // 100), list(builtin().values())
    seen = [*own.sample(roll.sample(subjects, 6), 2), own.choice(subjects)]
    about = Metadata(
        taken=datetime(2001, 1, 1) + timedelta(days=number // 100 * 9, minutes=number % 100 * 20),
        camera=f"Camera {number // 700 % 5}",
        caption=" ".join(each.word for each in own.sample(subjects, 5)) if number % 10 == 0 else "",
    )
    palette = tuple(Swatch("", 20, own.randrange(100), own.randint(-12, 12), own.randint(-12, 12)) for _ in range(5))
    name, town = f"{own.getrandbits(64):016x}", roll.randrange(300)
    return Photo(
        name,
        (f"{number // 100:04}/IMG_{number:06}.jpg",),
        Facts(1, 300, 200, about, Look("808080", palette, b"", 1), b""),
        about,
        (Rendition(f"media/{name[:2]}/{name}-480q85-00000000.jpg", 480),),
        {word: own.uniform(0.5, 1) for each in seen for word in (each.word, *each.broader)},
        Place(f"Town{town}", f"Region{town // 5}", f"Country{town // 20}", "", (0, 0)),
    )


def made_up_site(folder: Path, count: int) -> Path:
    """The sample library's site, with other search data."""
    options = "--state", folder / "state", "-o", (site := folder / "site"), "--no-subjects"
    command = sys.executable, "-m", "organiser", "build", ROOT / "sample_library", *options
    subprocess.run(list(map(str, command)), check=True, capture_output=True, cwd=folder)
    photos, db = {photo.id: photo for photo in map(made_up, range(count))}, sqlite3.connect(":memory:")
    db.executescript("ATTACH ':memory:' AS durable;" + (ROOT / "organiser/index/schema.sql").read_text("utf-8"))
    index_photos(db, photos, partial(entry, language=Language(), shown=SiteSettings().photo_page))
    while settle(db):
        pass
    for path in search_paths(db):
        (site / path).write_bytes(data_script(search_file(db, path, lambda ids: [photos[each] for each in ids])))
    return site
