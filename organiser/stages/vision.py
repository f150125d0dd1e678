"""The slow stage that shows stored renditions to the model. Keys are ids, queued until their words are stored."""

import os
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from concurrent.futures import wait as wait_for
from contextlib import ExitStack, suppress
from typing import Any
from weakref import WeakKeyDictionary

from organiser.errors import OrganiserError
from organiser.files import digest_of, read_if_present
from organiser.index.subject_words import describe
from organiser.index.subjects import CHANGED_OVER, SIGHT, sights_of, wanted
from organiser.library import Library
from organiser.media.workers import Task, Workers
from organiser.progress import progress
from organiser.settings import Settings
from organiser.subjects.model import is_ready, reader_for, see, threads

AT_ONCE = 24  # so many new photos are read before they are shown, ahead of any queue
AHEAD = 16  # photos in hand for each thread, enough to last from one call to the next
REWORDED_AT_ONCE = 1000
LEAST_EDGE = 320
RETRY_SECONDS = 600
MEANWHILE = " Until then, albums go by colour, and screenshots are not recognised."
SEE = f"{__name__}:see_all"


class _Job:
    """Work under way for one library. It outlasts an update, but not the workers."""

    def __init__(self, settings: Settings, basis: object) -> None:
        self.basis, self.started, self.stack = basis, time.monotonic(), ExitStack()
        self.pool = ThreadPoolExecutor(threads(settings.workers), initializer=_give_way)
        self.flying: dict[str, tuple[str, Future[list[Any]]]] = {}  # by photo, with the rendition's digest
        self.step: Any = None
        self.ready: Future[object] = Future()
        # A daemon, so that Ctrl-C does not wait for a download.
        threading.Thread(target=self.prepare, args=(settings,), daemon=True).start()

    def prepare(self, settings: Settings) -> None:
        try:
            self.ready.set_result(reader_for(settings))
        except Exception as error:
            self.ready.set_exception(error)

    def close(self) -> None:
        self.basis = None
        self.pool.shutdown(wait=False, cancel_futures=True)
        self.stack.close()


_jobs = WeakKeyDictionary[Workers, _Job]()


def at_once(library: Library, ids: list[str]) -> None:
    """Does nothing if the model would first have to be fetched or set up, or is to run on a cluster."""
    if ids and is_ready(library.settings) and not library.settings.scheduler:
        seen = sights_of(library.index, ids)
        images = _images(library, [photo for photo in ids if photo not in seen])
        with suppress(OrganiserError), ThreadPoolExecutor(threads(library.settings.workers)) as pool:
            vectors = pool.map(lambda photo: see(library.settings, images[photo][1]), images)
            _store(library, dict(zip(images, vectors, strict=True)), list(seen))


def advance(library: Library, wait: float) -> bool:
    index, settings = library.index, library.settings
    basis = library.folders.state, settings.model, settings.add_subjects, settings.remove_subjects
    job, is_due = _jobs.get(library.workers), wanted(settings) and index.has_work("vision")
    if job and not (is_due and job.basis == basis):  # another process may have done the work
        job.close()
    if not is_due:
        return False
    if not (job and job.basis):
        job = _jobs[library.workers] = _Job(settings, basis)
        library.workers.running.callback(job.close)
    if not wait_for([job.ready], wait).done:
        return True
    try:
        job.ready.result()
        busy = _carry_on(library, job, wait)
    except OrganiserError as error:
        index.warn("vision", [f"{error}{MEANWHILE}"])
        if time.monotonic() - job.started > RETRY_SECONDS:
            job.close()
        return False
    index.warn("vision", [])
    if not busy:
        job.close()
        index.put(CHANGED_OVER, True)
    return busy


def _carry_on(library: Library, job: _Job, wait: float) -> bool:
    index, settings = library.index, library.settings
    job.step = job.step or job.stack.enter_context(progress("Reading subjects", index.backlog("vision"), "photos"))
    room = AHEAD * max(threads(settings.workers), library.workers.slots if settings.scheduler else 0)
    query = "SELECT key FROM queue WHERE stage = 'vision' AND key NOT IN ? LIMIT ?"
    ids = index.column(query, list(job.flying), REWORDED_AT_ONCE)
    seen = sights_of(index, ids)
    unseen = [photo for photo in ids if photo not in seen][: max(0, room - len(job.flying))]
    images = _images(library, unseen)
    # These have gone, or will be queued again once they have renditions.
    index.run("DELETE FROM queue WHERE stage = 'vision' AND key IN ?", set(unseen) - images.keys())
    for photo, (digest, jpeg) in images.items():
        tasks = [Task(photo, len(jpeg), "", (jpeg,))]  # the picture goes along: a cluster need not see the state folder
        if settings.scheduler:
            future = library.workers.submit(SEE, tasks, settings)
        else:
            future = job.pool.submit(see_all, tasks, settings)
        job.flying[photo] = digest, future

    done = wait_for([future for _, future in job.flying.values()], 0 if seen else wait).done
    landed = {photo: job.flying.pop(photo) for photo, (_, future) in list(job.flying.items()) if future in done}
    current = set(index.run("SELECT photo, digest FROM renditions WHERE photo IN ?", landed))
    lost: tuple[type[Exception], ...] = (CancelledError, *library.workers.deaths)
    try:
        vectors = {photo: task.result()[0] for photo, (digest, task) in landed.items() if (photo, digest) in current}
    except lost:
        raise OrganiserError("A worker on the cluster stopped while it ran the vision model.") from None
    _store(library, vectors, list(seen))
    job.step(len(vectors) + len(seen))
    return index.has_work("vision")


def see_all(tasks: Sequence[Task], settings: Settings) -> list[bytes]:
    return [see(settings, *task.arguments) for task in tasks]


def _images(library: Library, ids: list[str]) -> dict[str, tuple[str, bytes]]:
    """The digest and bytes of each photo's smallest useful rendition. A damaged one is queued to be made again."""
    index, found = library.index, {}
    query = "SELECT name, digest FROM renditions WHERE photo = ?1 ORDER BY iif(edge < ?2, -edge + 1e6, edge)"
    for photo in ids:
        for name, digest in index.rows(query, photo, LEAST_EDGE):
            if digest_of(jpeg := read_if_present(library.store / name) or b"") == digest:
                found[photo] = digest, jpeg
                break
            index.run("DELETE FROM renditions WHERE photo = ? AND name = ?", photo, name)
            index.queue("develop", [photo])
    return found


def _store(library: Library, vectors: dict[str, bytes], seen: list[str]) -> None:
    if ids := [*vectors, *seen]:
        rows = [(photo, SIGHT, vector) for photo, vector in vectors.items()]
        library.index.executemany("REPLACE INTO descriptions VALUES (?, ?, ?)", rows)
        describe(library, ids)
        library.index.run("DELETE FROM queue WHERE stage = 'vision' AND key IN ?", ids)


def _give_way() -> None:
    """To the watcher and the editor. Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        os.nice(5)
