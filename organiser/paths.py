"""File names as text. A name need not be valid Unicode, but SQLite's text and a page's must be."""

import os
import re
import unicodedata
from pathlib import PurePath
from urllib.parse import quote

# Python gives each undecodable byte as a surrogate. The end of the last private-use plane stands in for those.
_TO_TEXT = {code: code + 0x102000 - 2 for code in range(0xD800, 0xE000)}
_FROM_TEXT = {text: code for code, text in _TO_TEXT.items()}
_CONTROL = re.compile("[\x00-\x1f\x7f\ufffe\uffff]")


def storable(name: str) -> str:
    return name if name.isascii() else name.translate(_TO_TEXT)


def on_disk(path: str) -> str:
    return path if path.isascii() else path.translate(_FROM_TEXT)


def readable(path: str) -> str:
    """Fit for a page."""
    if path.isascii() and path.isprintable():
        return path
    return _CONTROL.sub("\ufffd", unicodedata.normalize("NFC", os.fsencode(on_disk(path)).decode(errors="replace")))


def file_uri(path: PurePath) -> str:
    """Path.as_uri imports the HTTP client, which is a tenth of a run with no change."""
    return "file:///" + quote(os.fsencode(path.as_posix().removeprefix("/")), safe="/:")


def folded(path: str) -> str:
    """The same for spellings that people take to be one."""
    return unicodedata.normalize("NFC", path).lower()


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def ancestors(path: str) -> list[str]:
    """The folders above it, from the nearest, without the top one."""
    folders = []
    while path := parent(path):
        folders.append(path)
    return folders


def original_first(path: str) -> tuple[bool, str]:
    lower = path.lower()
    return "backup" in lower or "copy" in lower, os.path.splitext(path)[0] + "\0" + path
