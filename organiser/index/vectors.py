"""A space's vectors and neighbour lists, memory-mapped. The files are only a copy of what the tables hold."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct

from organiser.files import read_if_present, write_atomically
from organiser.fuzzy.arrays import Floats, Integers, Vectors
from organiser.fuzzy.graph_grouping import NEIGHBOURS
from organiser.fuzzy.lists import Lists
from organiser.fuzzy.neighbours import nearest
from organiser.index.database import BATCH
from organiser.index.descriptions import Blends, Descriptions
from organiser.index.queries import BLEND, COLOUR
from organiser.index.subjects import leading
from organiser.library import CACHES, Library
from organiser.photo import SIMILAR_COUNT

LENGTH = max(SIMILAR_COUNT, NEIGHBOURS)
ROW = np.dtype([("keys", "<u8"), ("bursts", "<u8"), ("near", "<i4", LENGTH), ("distances", "<f4", LENGTH)])


class Shape(Struct, frozen=True):
    name: str = ""  # of the vectors
    rows: int = 0
    width: int = 0  # in bytes
    token: str = ""  # a file has it too, while the copy is true


class Space:
    """The photos as points under one method. Rows are those of the table `neighbours`."""

    def __init__(self, library: Library, name: str = "") -> None:
        """Without a name, it is the space that similar images come from."""
        self.library, name = library, name or (BLEND if leading(library) else COLOUR)
        self.index, self.settings, self.name = library.index, library.settings, name
        self.descriptions = (Blends if name == BLEND else Descriptions)(self.index, self.settings)
        self.method = self.descriptions.method
        self.stem = library.folders.state / f"{CACHES}{name}"
        self.shape = self.index.get(f"space {name}", Shape) or Shape()
        self.vectors, self.lists = self.mapped()
        if self.shape.rows and read_if_present(f"{self.stem}.token") != self.shape.token.encode():
            self.copy_from_tables()

    def mapped(self) -> tuple[Vectors, Lists]:
        vectors = _mapped(Path(f"{self.stem}.points"), self.shape.rows * self.shape.width).view(self.method.dtype)
        records = _mapped(Path(f"{self.stem}.lists"), self.shape.rows * ROW.itemsize).view(ROW)
        return vectors.reshape(self.shape.rows, -1 if self.shape.rows else 0), Lists(
            *(records[n] for n in Lists._fields)
        )

    def copy_from_tables(self) -> None:
        self.lists.keys[:], self.lists.near[:] = 0, -1
        stored = self.index.run(
            "SELECT row, photo, burst, nearest, distances FROM neighbours WHERE space = ?", self.name
        )
        while batch := stored.fetchmany(BATCH):
            rows, ids, bursts, near, distances = map(list, zip(*batch, strict=True))
            self.place(rows, ids, bursts, self.descriptions.stored(self.shape.name, ids))
            self.lists.near[rows] = np.frombuffer(b"".join(near), "<i4").reshape(-1, LENGTH)
            self.lists.distances[rows] = np.frombuffer(b"".join(distances), "<f4").reshape(-1, LENGTH)
        write_atomically(f"{self.stem}.token", self.shape.token.encode())

    def place(self, rows: Sequence[int], ids: Sequence[str], bursts: Sequence[str], vectors: dict[str, bytes]) -> None:
        self.lists.keys[rows], self.lists.bursts[rows] = keys_of(ids), keys_of(bursts)
        joined = b"".join(vectors.get(each) or bytes(self.shape.width) for each in ids)  # one with none is leaving
        self.vectors[rows] = np.frombuffer(joined, self.method.dtype).reshape(len(ids), -1)

    @contextmanager
    def changing(self, rows: int, width: int) -> Iterator[None]:
        """Commits. If it is not left in good order, the files will be copied afresh."""
        Path(f"{self.stem}.token").unlink(missing_ok=True)
        self.shape = Shape(self.descriptions.name, rows, width, os.urandom(8).hex())
        self.vectors, self.lists = self.mapped()
        yield
        self.index.put(f"space {self.name}", self.shape)
        self.index.commit()
        write_atomically(f"{self.stem}.token", self.shape.token.encode())

    def rows_of(self, ids: Sequence[str]) -> dict[str, int]:
        return dict(
            self.index.rows("SELECT photo, row FROM neighbours WHERE photo IN ? AND +space = ?", ids, self.name)
        )

    def ids_of(self, rows: Integers) -> list[str]:
        return ids_from(self.lists.keys[rows])

    def occupied(self) -> Integers:
        """The rows that have a photo, in the order of their ids."""
        rows = np.flatnonzero(self.lists.keys)
        return np.asarray(rows[np.argsort(self.lists.keys[rows])])

    @property
    def largest(self) -> float:
        """Formula 1's divisor."""
        return self.method.largest or (self.index.get("farthest", tuple[float, str, str]) or (0.0,))[0]

    def scores(self, distances: Floats, largest: float) -> list[Any]:
        return list(self.method.score(distances.astype(np.float64), largest, self.settings).round(4).tolist())

    def similar(self, ids: Sequence[str]) -> dict[str, list[tuple[str, float]]]:
        """Each photo's similar images, with their scores."""
        found = self.rows_of(ids)
        near, distances = self.lists.near[list(found.values())], self.lists.distances[list(found.values())]
        private = self.index.column("SELECT id FROM catalogue WHERE status != 'shown' AND status = 'private'")
        usable = (near >= 0) & ~np.isin(self.lists.keys[near], keys_of(private))
        usable &= usable.cumsum(axis=1) <= SIMILAR_COUNT
        pairs = list(zip(self.ids_of(near[usable]), self.scores(distances[usable], self.largest), strict=True))
        ends = usable.sum(axis=1).cumsum().tolist()
        similar = {each: pairs[start:end] for each, start, end in zip(found, [0, *ends], ends, strict=False)}
        unread = [each for each in ids if each not in found] if self.name == BLEND else []
        return similar | (Space(self.library, COLOUR).similar(unread) if unread else {})

    def rank(self, query: Vectors, count: int, own_row: int) -> list[tuple[str, float]]:
        """The photos most like any picture, with their scores. Its own row, unless that is -1, is left out."""
        metric, count, (keys, bursts, *_) = self.method.metric, min(count, len(self.vectors)), self.lists
        if not count:
            return []
        (rows,), (distances,) = nearest(
            self.vectors, query[None], np.array([own_row]), bursts, count, metric, keys=keys
        )
        # The paper counts the query among the pictures when it takes the largest distance.
        largest = self.method.largest or max(
            self.largest, float(metric.distances(self.vectors, query)[keys != 0].max(initial=0))
        )
        return list(zip(self.ids_of(rows[rows >= 0]), self.scores(distances[rows >= 0], largest), strict=True))


def keys_of(ids: Sequence[str]) -> Integers:
    return np.frombuffer(bytes.fromhex("".join(ids)), ">u8").astype(np.uint64)


def ids_from(keys: Integers) -> list[str]:
    text = keys.astype(">u8").tobytes().hex()
    return [text[at : at + 16] for at in range(0, len(text), 16)]


def _mapped(file: Path, size: int) -> Vectors:
    if not size:
        return np.zeros(0, np.uint8)
    with open(file, "ab") as grown:  # written out, since a full disk under a sparse map kills the process
        while (lacking := size - grown.tell()) > 0:
            grown.write(bytes(min(lacking, 2**22)))
    return np.asarray(np.memmap(file, np.uint8, "r+", shape=size))
