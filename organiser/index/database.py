"""The connection to the index, and its work queue."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import DecodeError, json

from organiser.errors import DamagedIndex, OrganiserError
from organiser.locks import locked
from organiser.paths import file_uri

FORMAT_VERSION = 2
INDEX, DURABLE = "index.sqlite", "durable.sqlite"
BATCH = 2000
SCATTERED_BATCH = 20_000  # for rows that land all over a table, so that each of its pages takes several at once
COMMIT_SECONDS = 3
COMMIT_SHARE = 0.03  # of the time, at most
_MANY = list, set, dict, tuple
_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB


class Index(sqlite3.Connection):
    """In a query, `IN ?` takes a list, a set or a dict's keys."""

    committed = 0

    def run(self, query: str, *arguments: Any) -> sqlite3.Cursor:
        values = [json.encode(list(each)).decode() if isinstance(each, _MANY) else each for each in arguments]
        return self.execute(_expanded(query), values)

    def rows(self, query: str, *arguments: object) -> list[Any]:
        return self.run(query, *arguments).fetchall()

    def column(self, query: str, *arguments: object) -> list[Any]:
        return [row[0] for row in self.run(query, *arguments)]

    def value(self, query: str, *arguments: object) -> Any:
        """None if there is no row."""
        row = self.run(query, *arguments).fetchone()
        return row[0] if row else None

    def get[T](self, name: str, kind: type[T]) -> T | None:
        stored = self.value("SELECT value FROM properties WHERE name = ?", name)
        return None if stored is None else json.decode(stored, type=kind)

    def put(self, name: str, value: object) -> None:
        if self.value("SELECT value FROM properties WHERE name = ?", name) != (encoded := json.encode(value)):
            self.run("REPLACE INTO properties VALUES (?, ?)", name, encoded)

    def warn(self, stage: str, messages: Iterable[str]) -> None:
        """Replaces the stage's warnings. They stand until it runs again."""
        if (messages := set(messages)) != set(self.column("SELECT message FROM warnings WHERE stage = ?", stage)):
            self.run("DELETE FROM warnings WHERE stage = ?", stage)
            self.executemany("INSERT INTO warnings VALUES (?, ?)", [(stage, message) for message in messages])

    def queue(self, stages: str, keys: Iterable[str]) -> None:
        """`stages` are separated by spaces."""
        if keys := list(keys):
            for stage in stages.split():
                self.run("INSERT OR IGNORE INTO queue SELECT ?, value FROM json_each(?)", stage, keys)

    def queue_found(self, stages: str, query: str, *arguments: object) -> None:
        for stage in stages.split():
            self.run(f"INSERT OR IGNORE INTO queue SELECT '{stage}', * FROM ({query})", *arguments)

    def has_work(self, stage: str) -> bool:
        return bool(self.value("SELECT 1 FROM queue WHERE stage = ? LIMIT 1", stage))

    def backlog(self, stage: str) -> int:
        return int(self.value("SELECT count(*) FROM queue WHERE stage = ?", stage))

    def take(self, stage: str, most: int = -1, prefix: str = "") -> list[str]:
        """Keys, in order. They leave the queue with the next commit, and so together with their results."""
        query = "SELECT key FROM queue WHERE stage = ? AND key >= ? AND key < ? ORDER BY key LIMIT ?"
        if keys := self.column(query, stage, prefix, prefix + "\U0010ffff", most):
            self.run("DELETE FROM queue WHERE stage = ? AND key BETWEEN ? AND ?", stage, keys[0], keys[-1])
        return keys

    def take_key(self, stage: str, key: str) -> bool:
        """Whether it was queued."""
        return bool(self.run("DELETE FROM queue WHERE stage = ? AND key = ?", stage, key).rowcount)

    def clear(self, stage: str) -> None:
        self.run("DELETE FROM queue WHERE stage = ?", stage)

    def parts(self, stage: str, size: int = BATCH, prefix: str = "") -> Iterator[list[str]]:
        """All the keys, a few at a time, within one transaction."""
        return iter(lambda: self.take(stage, size, prefix), [])

    def batches(self, stage: str, size: int = BATCH, prefix: str = "") -> Iterator[list[str]]:
        """A transaction holds whole batches: several if they are quick, since each rewrites much the same pages."""
        due = time.monotonic() + COMMIT_SECONDS
        for keys in self.parts(stage, size, prefix):
            yield keys
            if (now := time.monotonic()) > due:
                self.commit()
                due = now + max(COMMIT_SECONDS, (time.monotonic() - now) / COMMIT_SHARE)
        self.commit()

    def commit(self) -> None:
        if self.total_changes != self.committed:
            self.execute("UPDATE library SET revision = revision + 1")
            self.execute("UPDATE index_revision SET number = (SELECT revision FROM library)")
        super().commit()
        self.committed = self.total_changes


@cache
def _expanded(query: str) -> str:
    return query.replace(" IN ?", " IN (SELECT value FROM json_each(?))")


def connect(state: Path, *, read_only: bool = False) -> Index:
    """A reader needs no lock, and sees what was last committed."""
    mode = "?mode=ro" if read_only else ""
    index = sqlite3.connect(file_uri(state / INDEX) + mode, timeout=60, factory=Index, cached_statements=512, uri=True)
    try:
        index.execute("ATTACH ? AS durable", [file_uri(state / DURABLE) + mode])
    except sqlite3.Error:
        index.close()
        raise
    return index


@contextmanager
def open_index(state: Path) -> Iterator[Index]:
    """Holds the state folder's lock. What was not committed is dropped."""
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    with locked(state / ".organiser-lock"):
        try:
            with closing(connect(state)) as index:
                _prepare(index, state)
                yield index
        except (sqlite3.DatabaseError, DecodeError) as error:
            code = sqlite3.SQLITE_CORRUPT if isinstance(error, DecodeError) else getattr(error, "sqlite_errorcode", 0)
            if code & 0xFF not in _DAMAGE:
                raise OrganiserError(f"Cannot use the index {state / INDEX}: {error}.") from None
            _check_durable(state)
            (state / INDEX).replace(state / f"{INDEX}.damaged")
            for suffix in ("-wal", "-shm"):
                (state / f"{INDEX}{suffix}").unlink(missing_ok=True)
            raise DamagedIndex(f"The index {state / INDEX} was damaged ({error}). Rebuilding it.") from None


def _prepare(index: Index, state: Path) -> None:
    versions = index.value("PRAGMA user_version"), index.value("PRAGMA durable.user_version")
    if max(versions) > FORMAT_VERSION:
        raise OrganiserError(
            f"The index in {state} is from a newer organiser (format {max(versions)}; this one reads "
            f"{FORMAT_VERSION}) and was left alone. Upgrade, or choose another folder with --state."
        )
    if versions == (FORMAT_VERSION, 0):
        raise _durable_lost(state, "missing")
    index.executescript(
        """PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 7500;
        PRAGMA synchronous = NORMAL; PRAGMA durable.synchronous = NORMAL;
        PRAGMA cache_size = -128000; PRAGMA durable.cache_size = -32000; PRAGMA temp_store = MEMORY;
        CREATE TEMP TABLE fresh (name TEXT PRIMARY KEY) WITHOUT ROWID  -- renditions written since it was opened"""
    )
    if min(versions) < FORMAT_VERSION:
        index.executescript(f"BEGIN; {Path(__file__).with_name('schema.sql').read_text('utf-8')}")
        index.run("INSERT INTO index_revision SELECT 0 WHERE NOT EXISTS (SELECT * FROM index_revision)")
        index.run("INSERT INTO library SELECT ?, 0 WHERE NOT EXISTS (SELECT * FROM library)", os.urandom(8).hex())
        index.run(f"PRAGMA durable.user_version = {FORMAT_VERSION}")
        index.commit()
        if not versions[0]:  # format 1 keeps its number until it has been migrated
            index.run(f"PRAGMA user_version = {FORMAT_VERSION}")
    if index.value("SELECT number != revision FROM index_revision, library"):
        index.run("DELETE FROM versions")  # so every stage checks all its keys
        index.run("DELETE FROM properties WHERE name LIKE 'fit %'")  # and the albums are fitted to their identities
        index.commit()


def _check_durable(state: Path) -> None:
    try:
        with closing(sqlite3.connect(state / DURABLE)) as durable:
            if durable.execute("PRAGMA quick_check").fetchone() == ("ok",):
                return
    except sqlite3.DatabaseError:
        pass
    raise _durable_lost(state, "damaged")


def _durable_lost(state: Path, how: str) -> OrganiserError:
    return OrganiserError(
        f"{state / DURABLE} is {how}. It records addresses and what is withheld, which cannot be worked out again, so "
        f"nothing was changed. Restore it from a backup, or move it and {INDEX} away to start afresh."
    )
