"""Where the photos, the site and the index are, and which arrangements of them are refused."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from organiser.errors import WrongCall
from organiser.files import digest_of, read_if_present, write_atomically
from organiser.paths import file_uri, on_disk
from organiser.settings import Settings
from organiser.slugs import slug

ROOTS = "photos-folders"  # in a default state folder: every path that its library has had, the latest first
SAMPLE = 50


class Folders(NamedTuple):
    photos: Path
    site: Path
    state: Path


def folders_of(settings: Settings) -> Folders:
    if settings.photos is None:
        raise WrongCall("Name the photos folder, as an argument or as 'photos' in organiser.yaml.")
    photos, site = real(settings.photos), real(settings.output)
    if settings.state is None:
        return Folders(photos, site, default_state(photos))
    if (state := real(settings.state)).is_relative_to(photos):
        raise WrongCall(f"The state folder {state} is inside the photos folder, which is only ever read.")
    return Folders(photos, site, state)


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def check_site_folder(folders: Folders) -> None:
    for name, folder in ("photos", folders.photos), ("state", folders.state):
        if folder.is_relative_to(folders.site):
            raise WrongCall(
                f"The {name} folder {folder} is inside the site folder {folders.site}, "
                "which holds only what may be public. Choose another site folder with --output."
            )


def default_state(photos: Path) -> Path:
    """Named for the library's first path. A library that has moved is known by its files."""
    from platformdirs import user_data_path

    home = real(user_data_path("organiser", appauthor=False))
    own = home / f"{slug(photos.name)}-{digest_of(os.fsencode(photos))[:10]}"
    if own.exists():
        return own
    known = {file.parent: _roots(file.parent) for file in sorted(home.glob(f"*/{ROOTS}"))}
    for state, roots in known.items():
        if photos in roots:
            return state
    moved = (state for state, roots in known.items() if _holds(photos, state) and not _holds(roots[0], state))
    return next(moved, own)


def remember_root(state: Path, photos: Path) -> None:
    if (roots := _roots(state))[:1] != [photos]:
        write_atomically(state / ROOTS, b"\0".join(map(os.fsencode, dict.fromkeys([photos, *roots]))))


def _roots(state: Path) -> list[Path]:
    listed = read_if_present(state / ROOTS)
    return [] if listed is None else [Path(os.fsdecode(root)) for root in listed.split(b"\0")]


def _holds(photos: Path, state: Path) -> bool:
    """Whether most of a sample of the index's files are in the folder. A move may have renamed some."""
    query = f"SELECT path, size FROM files WHERE photo NOT NULL ORDER BY photo LIMIT {SAMPLE}"
    try:
        with closing(sqlite3.connect(file_uri(state / "index.sqlite") + "?mode=rw", uri=True)) as index:
            sample = [(photos / on_disk(path), size) for path, size in index.execute(query)]
    except sqlite3.Error:
        return False
    return 3 * sum(os.path.isfile(file) and file.stat().st_size == size for file, size in sample) > len(sample)
