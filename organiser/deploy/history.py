"""What this machine remembers of its last deploy to a target. It names withheld photos, so it is never sent."""

import os
import secrets
from pathlib import Path

import msgspec

from organiser.deploy.manifest import Lock, Manifest
from organiser.files import PARTIAL_SUFFIX

HISTORY = "history.json"


class History(msgspec.Struct, frozen=True):
    # Random, and also in the target's record: it tells whether anyone else has deployed there since.
    deployer: str = msgspec.field(default_factory=lambda: secrets.token_hex(8))
    library: str | None = None
    published: dict[str, str] = {}  # id -> a digest of how the photo was then
    left_out: frozenset[str] = frozenset()
    ignores: frozenset[tuple[str, ...]] = frozenset()  # more than one list only while a deploy is unfinished
    lock: Lock | None = None
    finished: float | None = None  # seconds since 1970
    matched: tuple[str, ...] = ()  # the lines of the target's `exclude` that matched anything

    def tells_of(self, manifest: Manifest, library: str) -> bool:
        return (self.deployer, self.library) == (manifest.deployer, library)

    def save(self, workspace: Path) -> None:
        """On the disk itself before any photo goes out, so that a power cut cannot bring back an older one."""
        partial = workspace / (HISTORY + PARTIAL_SUFFIX)
        with partial.open("wb") as file:
            file.write(msgspec.json.encode(self))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(workspace / HISTORY)


def read_history(workspace: Path) -> History:
    """A lost or damaged one gives a new deployer, so the next deploy asks."""
    try:
        return msgspec.json.decode((workspace / HISTORY).read_bytes(), type=History)
    except FileNotFoundError, msgspec.DecodeError:
        return History()
