"""Renditions, kept beside the index. A site links to them, so any number of sites cost one decode."""

from collections.abc import Mapping
from pathlib import Path

from organiser import urls
from organiser.files import digest_of, write_atomically
from organiser.index.database import Index

FOLDER = "organiser-renditions"


def put_renditions(index: Index, store: Path, photo: str, images: Mapping[int, bytes], quality: int) -> None:
    """Replaces the photo's renditions. One whose bytes are as they were keeps its name, and is not written."""
    before = dict(index.rows("SELECT digest, name FROM renditions WHERE photo = ?", photo))
    rows = []
    for edge, content in images.items():
        if (name := before.pop(digest := digest_of(content), None)) is None:
            name = urls.rendition_name(photo, edge, quality, digest)
            write_atomically(f"{store}/{name}", content)
            index.run("INSERT OR IGNORE INTO fresh VALUES (?)", name)
        rows.append((photo, edge, quality, name, digest))
    if before:
        index.queue("tidy", before.values())
        index.run("DELETE FROM renditions WHERE photo = ?", photo)
    index.executemany("REPLACE INTO renditions VALUES (?, ?, ?, ?, ?)", rows)
