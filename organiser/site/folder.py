"""The site folder, and the ledger of what the organiser made in it.

The ledger lies in the folder itself, so that a lost index leaves no deleted photo behind.
"""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, KeysView
from contextlib import contextmanager, suppress
from pathlib import Path
from zlib import crc32

from organiser.errors import OrganiserError
from organiser.files import copy_atomically, digest_of_file, read_if_present, remove, write_atomically
from organiser.locks import locked
from organiser.paths import ancestors, parent

MARK = ".organiser-site"
LEDGER = ".organiser-files"  # a folder of lists of paths, so that a small change rewrites a small part
PARTS = 256
DESKTOP_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
_PATH = re.compile(r"^[^\0\n]+$", re.M)


def check_ownership(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise OrganiserError(f"The site folder {folder} is a file. Choose another with --output.")
    if folder.exists() and MARK not in (names := set(os.listdir(folder))) and names - DESKTOP_LITTER:
        raise OrganiserError(
            f"The site folder {folder} is not empty and was not made by the organiser, so it was left alone. "
            "Choose a new or empty folder with --output."
        )


@contextmanager
def open_site(folder: Path) -> Iterator[SiteFolder]:
    check_ownership(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / MARK):
        yield SiteFolder(folder)


class SiteFolder:
    def __init__(self, folder: Path) -> None:
        self.folder, self.prefix = folder, os.path.join(folder, "")

    def listed(self, part: int) -> KeysView[str]:
        """In the file's order, which is quick to sort again."""
        content = read_if_present(f"{self.prefix}{LEDGER}/{part:02}") or b""
        text = os.fsdecode(content)
        return dict.fromkeys(_PATH.findall(text) if "\0" in text else text.splitlines()).keys()

    def record(self, part: int, paths: Collection[str]) -> None:
        if paths:
            write_atomically(f"{self.prefix}{LEDGER}/{part:02}", os.fsencode("\n".join(sorted(paths)) + "\n"))
        else:
            remove(f"{self.prefix}{LEDGER}/{part:02}")

    def claim(self, paths: Iterable[str], *, known_to_be_ours: bool = False) -> None:
        """Before they are written, so that a kill leaves no file that the ledger lacks."""
        for part, some in by_part(paths).items():
            listed = self.listed(part)
            if new := [path for path in some if path not in listed]:
                if foreign := [path for path in new if not known_to_be_ours and os.path.lexists(self.prefix + path)]:
                    raise OrganiserError(
                        f"{self.folder / min(foreign)} was not made by the organiser and is in the way. Move it."
                    )
                self.record(part, [*listed, *new])

    def link(self, path: str, source: str, digest: str) -> bool:
        """False if the file was there already."""
        file = self.prefix + path
        with suppress(OSError):  # the usual case, in one call
            os.link(source, file)
            return True
        if digest_of_file(file) == digest:
            return False
        remove(file)
        os.makedirs(os.path.dirname(file), exist_ok=True)
        try:
            os.link(source, file)
        except OSError:  # another drive, or a file system without hard links
            copy_atomically(source, file)
        return True

    def prune(self, paths: Collection[str]) -> int:
        """Deletes those that are its own, and returns how many there were."""
        listed = {part: (self.listed(part), some) for part, some in by_part(paths).items()}
        own = {path for all_own, some in listed.values() for path in all_own & some}
        # The ledger is only a file in a public folder, so it is not trusted to point inside it.
        inside = {each for each in set(map(parent, own)) if (self.folder / each).resolve().is_relative_to(self.folder)}
        doomed = [path for path in sorted(own) if parent(path) in inside]
        removed = sum(os.path.lexists(self.prefix + path) for path in doomed)
        for path in doomed:
            remove(self.prefix + path)
        for folder in sorted({folder for path in doomed for folder in ancestors(path)}, reverse=True):
            with suppress(OSError):  # it is not empty
                os.rmdir(self.prefix + folder)
        for part, (all_own, some) in listed.items():
            if all_own & some:
                self.record(part, all_own - some)
        return removed


def part_of(folder: str) -> int:
    return crc32(os.fsencode(folder)) % PARTS


def by_part(paths: Iterable[str]) -> dict[int, set[str]]:
    parts = defaultdict(set)
    for path in paths:
        parts[part_of(parent(path))].add(path)
    return parts
