"""One library, open for an update: its settings, its folders and its index."""

import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec

from organiser.errors import OrganiserError
from organiser.files import digest_of
from organiser.folders import Folders, check_site_folder, folders_of, remember_root
from organiser.index import store
from organiser.index.database import FORMAT_VERSION, Index, open_index
from organiser.media.workers import Workers
from organiser.paths import on_disk
from organiser.settings import Settings
from organiser.settings.locate import remember_settings
from organiser.settings.patterns import Patterns
from organiser.site.folder import check_ownership
from organiser.site.theme import Theme

CACHES = "cache-"  # begins the names of files in the state folder that are only copies
UNFLUSHED_NANOSECONDS = 120 * 10**9  # systems write a file out well within this


class Consent(NamedTuple):
    """What the user has allowed, for one update."""

    regroup: bool = False
    allow_removal: bool = False
    reveal: bool = False


@dataclass(frozen=True)
class Selection:
    """Part of a library: some albums, events or folders, or else all of it, less what `exclude` matches."""

    source: Library
    albums: Sequence[str] = ()
    exclude: Sequence[str] = ()


@dataclass(frozen=True)
class Library:
    settings: Settings
    folders: Folders
    index: Index
    workers: Workers
    consent: Consent
    theme: Theme | None  # None if no site is to be written
    selection: Selection | None = None
    waits: bool = False  # for subjects to be read, before anything is shown
    tally: Counter[str] = field(default_factory=Counter)  # decoded, written and removed

    @property
    def source(self) -> Library:
        """The library that has the files."""
        return self.selection.source if self.selection else self

    @cached_property
    def store(self) -> Path:
        return self.source.folders.state / store.FOLDER

    @cached_property
    def excluded(self) -> Patterns:
        return Patterns(self.settings.exclude, self.folders.photos)

    @cached_property
    def ignored(self) -> Patterns:
        return Patterns(self.settings.ignore, self.folders.photos)

    def file(self, path: str) -> str:
        return os.path.join(self.folders.photos, on_disk(path))

    def waiting(self) -> Library:
        selection = self.selection and replace(self.selection, source=self.source.waiting())
        return replace(self, waits=True, selection=selection)

    def without_consent(self) -> Library:
        selection = self.selection and replace(self.selection, source=self.source.without_consent())
        return replace(self, consent=Consent(), selection=selection)


@contextmanager
def open_library(
    settings: Settings,
    consent: Consent = Consent(),  # noqa: B008 (it is immutable)
    theme: Theme | None = None,
    workers: Workers | None = None,
) -> Iterator[Library]:
    """Other processes wait meanwhile. A watcher passes its own `workers`, to keep them warm."""
    folders = folders_of(settings)
    if theme:
        check_site_folder(folders)
        check_ownership(folders.site)
    if not folders.photos.is_dir():
        problem = "is not a folder" if folders.photos.exists() else "does not exist"
        kept = " Is a drive not mounted? The site and the index are kept." if folders.state.exists() else ""
        raise OrganiserError(f"The photos folder {folders.photos} {problem}.{kept}")
    with ExitStack() as stack:
        index = stack.enter_context(open_index(folders.state))
        remember_root(folders.state, folders.photos)
        remember_settings(settings, folders)
        settings = msgspec.structs.replace(settings, photos=folders.photos)
        library = Library(settings, folders, index, workers or stack.enter_context(Workers()), consent, theme)
        if index.value("PRAGMA user_version") < FORMAT_VERSION:
            from organiser.index.migrate import migrate

            migrate(library)
        _distrust_after_restart(library)
        yield library


@contextmanager
def open_selection(selection: Selection, settings: Settings, theme: Theme) -> Iterator[Library]:
    """A library with an index of its own that holds nothing else, so that its site can mention nothing else."""
    source, site = selection.source, folders_of(settings).site
    folders = Folders(source.folders.photos, site, source.folders.state / "sites" / digest_of(os.fsencode(site)))
    check_site_folder(source.folders._replace(site=site))
    check_ownership(site)
    with open_index(folders.state) as index:
        settings = msgspec.structs.replace(settings, photos=folders.photos)
        library = replace(source, settings=settings, folders=folders, index=index, theme=theme, selection=selection)
        _distrust_after_restart(library)
        yield library


def _distrust_after_restart(library: Library) -> None:
    """Only the index is flushed to disk, so a power cut may have spoilt whatever else was written last."""
    index, started = library.index, time.time() - time.monotonic()
    if abs(started - (index.get("system started", float) or 0)) > 10:
        for file in library.folders.state.glob(CACHES + "*"):
            file.unlink()
        index.put("site checked", max(0, (index.get("site checked", int) or 0) - UNFLUSHED_NANOSECONDS))
        index.put("system started", started)
        index.commit()
