"""What the vision model has found. Its vectors are among the descriptions, and its words in the table `subjects`."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from msgspec import json

from organiser.index.database import Index
from organiser.subjects.install import has_extra
from organiser.subjects.vocabulary import PAPERWORK

if TYPE_CHECKING:
    from organiser.library import Library
    from organiser.settings import Settings

SIGHT = "siglip"  # the descriptor
CHANGED_OVER = "subjects read"  # a property: every photo had been read at some time

decode_subjects = json.Decoder(dict[str, float]).decode


def wanted(settings: Settings) -> bool:
    return settings.subjects and has_extra()


def in_use(library: Library) -> bool:
    """Not until the whole library has been read, so that the site changes over once."""
    return wanted(library.source.settings) and bool(library.source.index.get(CHANGED_OVER, bool))


def will_lead(settings: Settings) -> bool:
    """The papers' methods stay as they are."""
    return wanted(settings) and settings.method == "hue-texture"


def leading(library: Library) -> bool:
    """Whether similar images and albums come from the blend."""
    return in_use(library) and library.settings.method == "hue-texture"


def described_as_private(settings: Settings) -> str:
    """The name of a private album that only the model can fill, if there is one."""
    return next((each.title or each.key for each in settings.albums if each.private and each.about), "")


def awaited(library: Library) -> bool:
    """Whether every photo is to be read before any is shown."""
    return library.waits or bool(described_as_private(library.settings))


def subjects_of(index: Index, ids: Collection[str]) -> dict[str, dict[str, float]]:
    query = "SELECT photo, words FROM subjects WHERE photo IN ?"
    return {photo: decode_subjects(words) for photo, words in index.run(query, list(ids))}


def sights_of(index: Index, ids: Collection[str]) -> dict[str, bytes]:
    return dict(
        index.rows("SELECT photo, value FROM descriptions WHERE photo IN ? AND descriptor = ?", list(ids), SIGHT)
    )


def paperwork_of(library: Library, ids: Collection[str]) -> dict[str, str]:
    """For each photo that has been read, the kind for which it is to be withheld, or ""."""
    query = "SELECT photo, coalesce(kind, '') FROM subjects WHERE photo IN ?"
    kinds = dict(library.index.rows(query, list(ids)))
    # After the loss of an index, only the record of what is withheld still knows.
    query = "SELECT photo, reason FROM withheld WHERE photo IN ? AND source = ? AND reason IN ?"
    kinds = dict(library.index.rows(query, list(ids), SIGHT, PAPERWORK)) | kinds
    free = picked(library, [photo for photo, kind in kinds.items() if kind])
    return {photo: "" if photo in free or is_shown(kind, library.settings) else kind for photo, kind in kinds.items()}


def is_shown(kind: str, settings: Settings) -> bool:
    return settings.show_screenshots if kind == "screenshot" else settings.show_documents


def picked(library: Library, ids: Collection[str]) -> set[str]:
    """Those that the user has put in an album by name, or has said are not to be withheld."""
    if not ids:
        return set()
    index, albums = library.index, library.settings.albums
    names = {(choice.key, name) for choice in albums for name in (*choice.include, choice.cover)}
    bound = index.run("SELECT choice, name, photo FROM bindings WHERE photo IN ?", list(ids))
    freed = "SELECT photo FROM edits WHERE photo IN ? AND json_extract(CAST(edit AS TEXT), '$.withhold') = 0"
    return {photo for key, name, photo in bound if (key, name) in names} | set(index.column(freed, list(ids)))
