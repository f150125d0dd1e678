"""Writes that a kill cannot leave half done, and the reads that go with them."""

import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress

from xxhash import xxh3_64, xxh3_64_hexdigest

PARTIAL_SUFFIX = ".organiser-partial"


def write_atomically(path: str | os.PathLike[str], content: bytes | Iterable[bytes], durable: bool = False) -> None:
    """If `durable`, it outlasts a power cut too, and a file that is replaced keeps its permissions."""

    def write(partial: str) -> None:
        with open(partial, "wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            if durable:
                with suppress(FileNotFoundError):
                    shutil.copymode(path, partial)
                file.flush()
                os.fsync(file.fileno())

    _replace(os.fspath(path), write)
    if durable and os.name == "posix":  # the new name is in the folder, which Windows cannot open
        folder = os.open(os.path.dirname(path), os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def copy_atomically(source: str | os.PathLike[str], path: str | os.PathLike[str]) -> None:
    _replace(os.fspath(path), lambda partial: shutil.copyfile(source, partial))


def remove(path: str | os.PathLike[str]) -> None:
    """Remove a file if it is there, and what a killed write of it left behind."""
    for name in (os.fspath(path), os.fspath(path) + PARTIAL_SUFFIX):
        if os.path.lexists(name):
            os.unlink(name)


def _replace(path: str, fill: Callable[[str], object]) -> None:
    partial = path + PARTIAL_SUFFIX
    try:
        try:
            fill(partial)
        except FileNotFoundError:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            fill(partial)
        os.replace(partial, path)
    except OSError as error:
        if os.path.lexists(partial):
            os.unlink(partial)
        error.filename = error.filename or path
        raise


def files_under(folder: str | os.PathLike[str]) -> set[str]:
    """Relative paths with forward slashes; none if the folder is missing. Hidden folders are not entered."""
    found: set[str] = set()
    waiting = [""] if os.path.isdir(folder) else []
    while waiting:
        prefix = waiting.pop()
        with os.scandir(os.path.join(folder, prefix)) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    found.add(prefix + entry.name)
                elif entry.name[0] != ".":
                    waiting.append(f"{prefix}{entry.name}/")
    return found


def digest_of(content: bytes) -> str:
    return xxh3_64_hexdigest(content)


def digest_of_file(path: str | os.PathLike[str]) -> str | None:
    """None if it is not there. A large file is not held whole."""
    try:
        with open(path, "rb", buffering=0) as file:
            digest = xxh3_64()
            while part := file.read(1 << 16):
                digest.update(part)
            return digest.hexdigest()
    except FileNotFoundError, NotADirectoryError:
        return None


def read_if_present(path: str | os.PathLike[str]) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except FileNotFoundError, NotADirectoryError:
        return None
