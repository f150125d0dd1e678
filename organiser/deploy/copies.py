"""Which copies on a target are sound, without reading them all at every deploy.

A copy that we sent or compared is trusted while its stamp (a time of change, an ETag, a blob id) stays the same.
A power cut keeps stamps, but it loses what was written last. So the newest copies are always compared, and one bad
copy puts every other in doubt.
"""

from array import array
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import msgspec
from xxhash import xxh3_64_intdigest

from organiser.deploy.manifest import Entry
from organiser.files import write_atomically

NEWEST_FILES = 200
NEWEST_BYTES = 50 * 10**6


class _Stored(msgspec.Struct):
    sound: bytes = b""
    newest: list[str] = []


class Copies:
    def __init__(self, file: Path, *, trusted: bool = True) -> None:
        self._file = file
        try:
            self._stored = msgspec.msgpack.decode(file.read_bytes(), type=_Stored) if trusted else _Stored()
        except FileNotFoundError, msgspec.DecodeError:
            self._stored = _Stored()

    def sound(
        self,
        paths: Sequence[str],
        wanted: Mapping[str, Entry],
        stamps: Mapping[str, str],
        identical: Callable[[Sequence[str]], set[str]],
    ) -> set[str]:
        known = set(array("Q", self._stored.sound))
        trusted = {path for path in paths if _mark(path, wanted[path], stamps[path]) in known}
        newest = trusted.intersection(self._stored.newest)
        trusted -= newest
        sound = identical([path for path in paths if path not in trusted])
        return sound | (trusted if newest <= sound else identical(sorted(trusted)))

    def save(
        self, files: Mapping[str, Entry], stamps: Mapping[str, str], added: Sequence[str], changed: Sequence[str]
    ) -> None:
        # Both kinds, since a file system may write out a file that replaces another sooner than a new one.
        newest = [*self._stored.newest, *added[-NEWEST_FILES // 2 :], *changed[-NEWEST_FILES // 2 :]]
        newest = [path for path in newest if path in files][-NEWEST_FILES:]
        while newest[1:] and sum(files[path].size for path in newest) > NEWEST_BYTES:
            del newest[0]
        marks = array("Q", sorted(_mark(path, entry, stamps.get(path, "")) for path, entry in files.items()))
        stored = _Stored(marks.tobytes(), newest)
        if stored != self._stored:
            write_atomically(self._file, msgspec.msgpack.encode(stored))


def _mark(path: str, entry: Entry, stamp: str) -> int:
    return xxh3_64_intdigest(f"{path} {entry.digest} {stamp}".encode())
