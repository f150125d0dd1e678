"""Locks that a kill cannot leave held."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import lock_descriptor

from organiser.progress import say


@contextmanager
def locked(file: Path) -> Iterator[None]:
    """Waits its turn. The system drops the lock when its holder dies, and the file is never written."""
    descriptor = os.open(file, os.O_RDWR | os.O_CREAT, 0o644)
    try:
        if not lock_descriptor(descriptor, blocking=False):
            say(f"Waiting for another organiser process that is using {file.parent} ...")
            lock_descriptor(descriptor)
        yield
    finally:
        os.close(descriptor)
