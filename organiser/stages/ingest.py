"""Finds which photo each new or changed file holds, decoding only content that it has not seen. Keys are paths."""

import time
from collections.abc import Callable, Iterator

from msgspec import json

from organiser.errors import UnreadableFile
from organiser.index import photos
from organiser.index.database import BATCH
from organiser.library import Library
from organiser.media.formats import raw_supported, video_supported
from organiser.media.outcome import Developed, Failed, Outcome, file_id
from organiser.media.workers import DEVELOP, Task
from organiser.progress import progress
from organiser.records import Metadata

COMMIT_SECONDS = 0.05, 60  # the least and the most between commits, during which the workers soon run dry
MOST_LOST = 0.03  # of a run, if it is killed
NEEDED_NEXT = "organiser.stages.neighbours", "organiser.stages.render"  # with NumPy, OpenCV and Jinja
NEEDED_AFTER_MANY, MANY = ("organiser.fuzzy.merging",), 50  # SciPy, to fit the albums afresh


def run(library: Library) -> None:
    index = library.index
    swept = index.value("SELECT 0 FROM queue WHERE stage = 'tidy' AND key = ''") is None
    index.queue("tidy", [""])  # if this run is killed, it may leave renditions that no row names
    index.commit()
    with progress("Reading photos", index.backlog("ingest"), "files") as advance:
        _Ingest(library, advance).run()
    if swept:
        index.take_key("tidy", "")


class _Ingest:
    """Photos are recorded as they arrive, so a killed run loses little."""

    def __init__(self, library: Library, advance: Callable[[int], None]) -> None:
        self.library, self.index, self.advance = library, library.index, advance
        self.copies: dict[str, list[str]] = {}  # by content that is being decoded: the other files that have it
        self.expected: dict[str, str] = {}  # by path that is being decoded: its content, if that is known

    def run(self) -> None:
        started = committed = time.monotonic()
        imports = NEEDED_NEXT + NEEDED_AFTER_MANY * (self.index.backlog("ingest") > MANY)
        for task, outcome in self.library.workers.map(DEVELOP, self.unknown(), self.library.settings, imports):
            content = self.expected.pop(task.key, "")
            copies = self.copies.pop(content, [])
            self.record(task, outcome)
            for path in copies:
                if isinstance(outcome, Failed):
                    self.fail(path, outcome)
                elif outcome.photo_id != content or not self.recognise(path, content):
                    self.fail(path, Failed("a copy of it changed meanwhile", lasting=False))
            now = time.monotonic()
            if now - committed > min(COMMIT_SECONDS[0] + MOST_LOST * (now - started), COMMIT_SECONDS[1]):
                self.index.commit()
                committed = now

    def unknown(self) -> Iterator[Task]:
        """The files to decode. Only one that was seen before, or whose size is not unique, is hashed here."""
        query = """
            SELECT key, kind, missing, size, photo NOT NULL OR EXISTS (
                SELECT * FROM files other WHERE other.size = files.size AND other.rowid != files.rowid
            )
            FROM queue LEFT JOIN files ON path = key WHERE stage = 'ingest' AND key > ? ORDER BY key LIMIT ?"""
        videos = self.library.settings.videos and video_supported()
        kinds, path = ["photo", "twin", *["raw"] * raw_supported(), *["video"] * videos], ""
        while batch := self.index.rows(query, path, BATCH):
            for path, kind, missing, size, familiar in batch:
                if missing:
                    continue  # it may come back
                if kind not in kinds:
                    self.enter(path, None, keep_problem=kind == "sidecar")
                elif not (familiar and self.is_copy(path)):
                    yield Task(path, size, self.library.file(path), photos.turn_of(self.index, path))

    def is_copy(self, path: str) -> bool:
        try:
            content = file_id(self.library.file(path))
        except OSError, UnreadableFile:
            return False  # the worker says why
        if content in self.copies:
            self.copies[content].append(path)
        elif not self.recognise(path, content):
            self.copies[content], self.expected[path] = [], content
            return False
        return True

    def recognise(self, path: str, content: str) -> bool:
        photo = photos.id_of(self.index, content)
        if known := self.index.value("SELECT content = ? FROM photos WHERE id = ?", content, photo):
            self.enter(path, photo)
        return bool(known)

    def record(self, task: Task, outcome: Outcome) -> None:
        if isinstance(outcome, Failed):
            return self.fail(task.key, outcome)
        self.flag_twin(task.key, outcome.facts.metadata.flag)
        self.library.tally["decoded"] += 1
        if not self.recognise(task.key, outcome.photo_id):
            photo = self.identify(task.key, outcome)
            photos.store(self.library, photo, outcome, task.arguments)
            self.enter(task.key, photo)
        return None

    def identify(self, path: str, developed: Developed) -> str:
        """The photo that was here before, if this is that picture edited and no file still holds it as it was."""
        index, content = self.index, developed.photo_id
        photo = usual = photos.id_of(index, content)
        before = index.value("SELECT coalesce(photo, former_photo) FROM files WHERE path = ?", path)
        if before and self.is_free(before) and photos.is_edit_of(self.library, before, developed):
            photo = before
        elif not self.is_free(photo):  # an edit has the id now, and this is its original restored beside it
            photo = photos.spare_id(index, content)
        if photo != usual:
            index.run("REPLACE INTO identities VALUES (?, ?)", content, photo)
        return photo

    def is_free(self, photo: str) -> bool:
        return not self.index.value(
            """SELECT 1 FROM files WHERE photo = ? AND missing != 1
            AND NOT EXISTS (SELECT * FROM queue WHERE stage = 'ingest' AND key = path)""",
            photo,
        )

    def flag_twin(self, path: str, flag: str) -> None:
        """A RAW file speaks for its JPEG as a sidecar does, even if it cannot be decoded."""
        said = json.encode(Metadata(flag=flag))
        if self.index.run("UPDATE files SET metadata = ? WHERE path = ? AND kind = 'twin'", said, path).rowcount:
            query = "SELECT photo FROM companions JOIN files USING (path) WHERE other = ? AND photo NOT NULL"
            self.index.queue_found("withhold", query, path)

    def fail(self, path: str, failure: Failed) -> None:
        if failure.lasting or failure.flag:
            self.flag_twin(path, failure.flag)
        if failure.lasting:
            self.enter(path, None)
        elif self.library.consent.allow_removal:
            self.enter(path, None)
            self.index.queue("ingest", [path])
        # Otherwise what the index knew of the file stands, and the next run tries again.
        query = "UPDATE files SET problem = ? WHERE path = ? AND kind != 'twin'"  # whose JPEG shows the shot
        self.index.run(query, failure.reason, path)

    def enter(self, path: str, photo: str | None, keep_problem: bool = False) -> None:
        index = self.index
        index.take_key("ingest", path)
        self.advance(1)
        for was, former in () if keep_problem else index.rows(_BEFORE, path):
            index.run(_ENTER, photo, None if photo else was or former, path)
            photos.touch(index, {photo, was, former})


_BEFORE = "SELECT photo, former_photo FROM files WHERE path = ?"
_ENTER = "UPDATE files SET photo = ?, former_photo = ?, problem = NULL WHERE path = ?"
