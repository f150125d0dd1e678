"""Writes what the download buttons need: each photo's name and date, and its cleaned original.

Keys are ids, or paths in the downloads folder. Both fall into parts by the id's first two digits.
"""

from ast import literal_eval
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from organiser import urls
from organiser.files import digest_of, write_atomically
from organiser.index.queries import decode_photo
from organiser.library import Library
from organiser.media.outcome import Failed
from organiser.media.workers import Task
from organiser.photo import Photo
from organiser.progress import progress
from organiser.site.display import data_script
from organiser.site.folder import SiteFolder, open_site

CLEAN = "organiser.media.originals:originals_of"
VERSION = 1  # of what cleaning keeps
_KNOWN_LENGTH = {"year": 4, "month": 7, "day": 10, "time": 19}
_SPELLINGS = {".jpeg": ".jpg", ".tiff": ".tif", ".heif": ".heic"}


class Download(NamedTuple):
    path: str  # in the site
    name: str
    taken: str
    needs_date: bool  # the browser is to write it into the file


def run(library: Library) -> None:
    index, failed = library.index, dict[str, str]()
    if library.settings.downloads == "none":  # which must cost an update nothing
        index.run("DELETE FROM queue WHERE stage = 'downloads' AND key NOT LIKE ?", urls.DOWNLOADS + "%")
        query = "SELECT folder || '/' || name FROM outputs WHERE folder = ?"
        index.queue_found("downloads", query, urls.DOWNLOADS.rstrip("/"))
    parts = index.column(
        "SELECT DISTINCT substr(replace(key, ?, ''), 1, 2) FROM queue WHERE stage = 'downloads'", urls.DOWNLOADS
    )
    with open_site(library.folders.site) as site, progress("Preparing downloads", len(parts), "parts") as advance:
        for part in parts:
            index.take("downloads", prefix=part)
            index.queue("prune", index.take("downloads", prefix=urls.DOWNLOADS + part))
            _update_part(library, site, part, failed)
            index.commit()
            advance(1)
    index.queue("downloads", failed)
    index.warn("downloads", failed.values())


def exif_date(photo: Photo) -> str:
    """EXIF writes blanks for the parts that are not known."""
    taken, known = photo.metadata.taken, _KNOWN_LENGTH[photo.metadata.precision]
    return f"{taken:%Y:%m:%d %H:%M:%S}"[:known] + "    :  :     :  :  "[known:] if taken else ""


def _update_part(library: Library, site: SiteFolder, part: str, failed: dict[str, str]) -> None:
    index, data_path = library.index, f"{urls.DOWNLOADS}{part}.js"
    query = "SELECT folder || '/' || name, digest FROM outputs WHERE folder = ? OR (folder, name) = (?, ?)"
    known = dict(index.rows(query, urls.DOWNLOADS + part, *data_path.split("/")))
    wanted: dict[str, str] = {}

    def write(path: str, content: bytes) -> None:
        wanted[path] = digest_of(content)
        if known.get(path) != wanted[path]:
            site.claim([path])
            write_atomically(site.prefix + path, content)
            index.run("REPLACE INTO outputs VALUES (?, ?, ?)", *path.rpartition("/")[::2], wanted[path])
            library.tally["written"] += 1

    query = "SELECT photo FROM catalogue WHERE id > ?1 AND id < ?1 || 'z' AND +status = 'shown' ORDER BY id"
    photos = [] if library.settings.downloads == "none" else list(map(decode_photo, index.column(query, part)))
    paths = {photo.id: photo.video if photo.kind == "video" and photo.video else photo.image for photo in photos}
    if library.settings.downloads == "originals":
        tasks, made = [], {path.rpartition(".")[0]: path for path in known}
        for task in _tasks(library, {photo.id: photo for photo in photos if photo.kind != "video"}):
            if path := made.get(task.key):
                paths[urls.photo_of(path)], wanted[path] = path, known[path]
            else:
                tasks.append(task)
        for task, outcome in library.workers.map(CLEAN, tasks, library.settings):
            if isinstance(outcome, Failed):
                said = f"The download of {task.file} is the site's smaller image: {outcome.reason}."
                failed[urls.photo_of(task.key)] = said
            else:
                paths[urls.photo_of(task.key)] = task.key + outcome[1]
                write(task.key + outcome[1], outcome[0])
    if photos:
        is_named = "file" in library.settings.photo_page
        write(data_path, data_script({each.id: tuple(_download(each, paths[each.id], is_named)) for each in photos}))
    gone = known.keys() - wanted.keys()
    index.executemany("DELETE FROM outputs WHERE (folder, name) = (?, ?)", [p.rpartition("/")[::2] for p in gone])
    index.queue("prune", gone)


def _tasks(library: Library, photos: Mapping[str, Photo]) -> Iterator[Task]:
    """A key is the original's path in the site, without its extension. It names all that goes into the file."""
    for photo_id, content, turn in library.index.rows("SELECT id, content, turn FROM photos WHERE id IN ?", photos):
        photo = photos[photo_id]
        arguments = content, exif_date(photo), *literal_eval(turn)
        stem = f"{urls.DOWNLOADS}{photo_id[:2]}/{photo_id}-{digest_of(repr((VERSION, arguments)).encode())[:8]}"
        yield Task(stem, photo.facts.file_size, library.file(photo.paths[0]), arguments)


def _download(photo: Photo, path: str, is_named: bool) -> Download:
    name = PurePosixPath(photo.name if is_named else f"{photo.month} {photo.id[:6]}".strip())
    if _SPELLINGS.get(name.suffix.lower(), name.suffix.lower()) != (extension := PurePosixPath(path).suffix):
        name = name.with_suffix(extension)
    return Download(path, str(name), exif_date(photo), path.startswith(urls.MEDIA))
