"""Pictures, the command, and a crawler, for tests that use the product as a user does."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
from PIL import ExifTags, Image

from organiser.cli.reports import export_report
from organiser.cli.summary import summarise
from organiser.library import Consent, open_library
from organiser.media.develop import develop_all
from organiser.media.workers import Task, Workers
from organiser.settings import Settings
from organiser.site.theme import Theme
from organiser.update import update

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, "-m", "organiser"]
KINDS = {
    "red": (200, 40, 30),
    "green": (40, 150, 50),
    "blue": (30, 70, 200),
    "yellow": (230, 200, 40),
    "purple": (130, 40, 170),
    "grey": (128, 128, 128),
}


def picture(seed, kind="blue", size=(96, 64)):
    """Soft blotches round one colour: alike within a kind, distinct for each seed."""
    random = np.random.default_rng([seed, *KINDS[kind]])
    light = random.uniform(0.55, 1.2, (6, 8, 1))
    tint = random.normal(0, 0 if kind == "grey" else 14, (6, 8, 3))
    coarse = np.clip(np.array(KINDS[kind]) * light + tint, 0, 255).astype(np.uint8)
    return Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC)


def save(path, seed, kind="blue", size=(96, 64), taken=None, caption=None, **options):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    exif = Image.Exif()
    if taken:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
    if caption:
        exif[ExifTags.Base.ImageDescription] = caption
    picture(seed, kind, size).save(path, **{"exif": exif, **options})
    return path


def develop(path, settings, orientation=0, rotate=0):
    return develop_all([Task("", 0, path, (orientation, rotate))], settings)[0]


def xmp(rating=0, title="", caption="", keywords=()):
    from xml.sax.saxutils import escape

    def listed(tag, container, values):
        items = "".join(f"<rdf:li>{escape(value)}</rdf:li>" for value in values if value)
        return items and f"<dc:{tag}><rdf:{container}>{items}</rdf:{container}></dc:{tag}>"

    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/" '
        f'xmp:Rating="{rating}">{listed("title", "Alt", [title])}{listed("description", "Alt", [caption])}'
        f"{listed('subject', 'Bag', keywords)}</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def with_xmp(jpeg, packet):
    """The same picture data, with this packet in front."""
    content = b"http://ns.adobe.com/xap/1.0/\0" + packet
    return jpeg[:2] + b"\xff\xe1" + (len(content) + 2).to_bytes(2) + content + jpeg[2:]


class Workspace:
    """A working folder with `photos`, `site` and a data folder of its own."""

    def __init__(self, folder, photos=None):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.photos, self.site = photos or self.folder / "photos", self.folder / "site"
        self.state = self.folder / "state"
        self.env = os.environ | {
            "XDG_DATA_HOME": str(self.folder / "data"),
            "PYTHONUTF8": "1",
            "PYTHONPATH": str(Path(__file__).with_name("absent")),
        }

    def fill(self, count, kinds=("red", "green", "blue"), **options):
        for kind in kinds:
            for seed in range(count):
                save(self.photos / kind / f"{kind}-{seed}.jpg", seed, kind, **options)
        return self

    def configure(self, text):
        (self.folder / "organiser.yaml").write_text(text, "utf-8")

    def arguments(self, command, *more):
        return [command, self.photos, *more, "--state", self.state]

    def call(self, *arguments, status=0, **options):
        options = {"cwd": self.folder, "env": self.env, "input": "", "timeout": 300, **options}
        done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def tool(self, *command):
        """Some other program's output."""
        options = {"cwd": self.folder, "env": self.env, "stdin": subprocess.DEVNULL}
        return subprocess.run(list(map(str, command)), capture_output=True, check=True, **options).stdout

    def run(self, command, *more, **options):
        return self.call(*self.arguments(command, *more), **options)

    def start(self, command, *more, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "cwd": self.folder, **options}
        options.setdefault("env", self.env)
        arguments = [*COMMAND, *map(str, self.arguments(command, *more))]
        return subprocess.Popen(arguments, encoding="utf-8", **options)

    def build(self, *more, **options):
        return self.run("build", *more, **options).stdout

    def export(self, *more):
        return json.loads(self.run("export", *more).stdout)

    def by_path(self, *more):
        return {photo["path"]: photo for photo in self.export(*more)["photos"]}

    def albums(self, *more):
        return json.loads(self.run("albums", "--json", *more).stdout)

    def lose_index(self):
        shutil.rmtree(self.state)

    def cold(self):
        """The same photos, with no history."""
        shutil.rmtree(self.folder / "cold", ignore_errors=True)
        return Workspace(self.folder / "cold", self.photos)


class InProcess:
    """Updates one after another in this process, as the watcher does."""

    def __init__(self, work, **settings):
        self.settings = Settings(photos=work.photos, output=work.site, state=work.state, workers=1, **settings)
        self.theme, self.workers = Theme(self.settings), Workers()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.workers.close()

    @contextmanager
    def updated(self, paths=None, **consent):
        with open_library(self.settings, Consent(**consent), self.theme, self.workers) as library:
            update(library, paths)
            yield library

    def update(self, paths=None, **consent):
        with self.updated(paths, **consent) as library:
            return summarise(library)

    def photos(self, paths=None, **consent):
        with self.updated(paths, **consent) as library:
            return list(export_report(library, summarise(library))["photos"])


def files_of(folder):
    return {file.relative_to(folder).as_posix(): file for file in Path(folder).rglob("*") if file.is_file()}


def contents_of(folder):
    return {name: file.read_bytes() for name, file in files_of(folder).items()}


def snapshot(folder):
    return {name: (file.stat().st_mtime_ns, file.read_bytes()) for name, file in files_of(folder).items()}


def every_byte(folder):
    return b"\n".join(os.fsencode(name) + b"\n" + file.read_bytes() for name, file in files_of(folder).items())


class Links(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.links, self.tags = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        values = dict(attributes)
        self.tags.append((tag, values))
        if values.get("rel") != "canonical":
            self.links += [values[name] for name in ("href", "src") if name in values]
        self.links += [each.split()[0] for each in values.get("srcset", "").split(",") if each]


def crawl(site):
    """Follows every link from the home page, failing on a broken one. Returns the files reached."""
    site = Path(site).resolve()
    reached, waiting = set(), [site / "index.html"]
    while waiting:
        file = waiting.pop()
        if file in reached:
            continue
        reached.add(file)
        if file.suffix == ".html":
            for link in Links(file.read_text("utf-8")).links:
                address = urlsplit(link)
                assert not address.scheme and not link.startswith("/"), f"{link} in {file} is not relative"
                target = Path(os.path.normpath(file.parent / unquote(address.path))) if address.path else file
                assert target.is_relative_to(site) and target.is_file(), f"{link} in {file} is broken"
                waiting.append(target)
    return {file.relative_to(site).as_posix() for file in reached}


def destination(site, page):
    """Where a visitor ends up."""
    for tag, values in Links((site / page).read_text("utf-8")).tags:
        if tag == "meta" and values.get("http-equiv") == "refresh":
            target = (site / page).parent / values["content"].partition("url=")[2]
            return destination(site, Path(os.path.normpath(target)).relative_to(site).as_posix())
    return page


def until(condition, seconds=60, pause=0.02):
    """The limit only stops a broken test from hanging; it measures nothing."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return result
