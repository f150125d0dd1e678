"""The `photos` table: ids, and what a decode found."""

from collections.abc import Iterable
from itertools import count
from typing import TYPE_CHECKING

from msgspec import json

from organiser.files import digest_of, read_if_present
from organiser.index.database import Index
from organiser.index.store import put_renditions
from organiser.media import metadata
from organiser.media.metadata.sidecars import applying
from organiser.media.outcome import Developed
from organiser.records import Facts, Metadata
from organiser.settings.choices import Edit

if TYPE_CHECKING:
    from organiser.library import Library

Turn = tuple[int, int]  # a sidecar's EXIF orientation or 0, then quarter turns clockwise

decode_facts = json.Decoder(Facts).decode
decode_metadata = json.Decoder(Metadata).decode
decode_edit = json.Decoder(Edit).decode


def id_of(index: Index, content: str) -> str:
    return str(index.value("SELECT photo FROM identities WHERE content = ?", content) or content)


def spare_id(index: Index, content: str) -> str:
    candidates = (digest_of(f"{content} {number}".encode()) for number in count())
    return next(each for each in candidates if not index.value("SELECT 1 FROM photos WHERE id = ?", each))


def touch(index: Index, ids: Iterable[str | None]) -> None:
    """Their files have changed."""
    index.executemany("INSERT OR IGNORE INTO queue VALUES ('develop', ?)", [(each,) for each in ids if each])


def turn_of(index: Index, path: str, photo: str = "") -> Turn:
    sidecars = index.column(
        """SELECT metadata FROM companions JOIN files ON files.path = other
        WHERE companions.path = ? AND role = 'sidecar' AND metadata NOT NULL ORDER BY rank""",
        path,
    )
    own = applying([*map(decode_metadata, sidecars)], path) if sidecars else []
    orientation = next(filter(None, [each.orientation for each in own]), 0)
    edit = photo and index.value("SELECT edit FROM edits WHERE photo = ?", photo)
    return orientation, (decode_edit(edit).rotate or 0) // 90 % 4 if edit else 0


def store(library: Library, photo: str, developed: Developed, turn: tuple[int, ...]) -> None:
    index, settings, facts = library.index, library.settings, developed.facts
    before = index.value("SELECT facts FROM photos WHERE id = ?", photo)
    if before and decode_facts(before).fingerprint != facts.fingerprint:  # else the similar lists rest on the old ones
        index.run("DELETE FROM descriptions WHERE photo = ?", photo)
    row = photo, developed.photo_id, metadata.VERSION, str(turn), json.encode(facts)
    index.run("REPLACE INTO photos VALUES (?, ?, ?, ?, ?)", *row)
    index.run("INSERT OR IGNORE INTO descriptions VALUES (?, ?, ?)", photo, settings.descriptor, developed.description)
    put_renditions(index, library.store, photo, developed.images, settings.quality)


def is_edit_of(library: Library, photo: str, developed: Developed) -> bool:
    from organiser.features.likeness import is_retouched

    stored = library.index.value("SELECT facts FROM photos WHERE id = ?", photo)
    name = library.index.value("SELECT name FROM renditions WHERE photo = ? ORDER BY edge", photo)
    thumbnail = name and read_if_present(library.store / name)
    new_thumbnail = developed.images[min(developed.images)]
    return bool(stored) and is_retouched(decode_facts(stored), thumbnail or b"", developed.facts, new_thumbnail)
