"""Distances between descriptors, and the two papers' similarity measures."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from organiser.fuzzy.arrays import Floats, Integers, Vectors


def fuzzy_similarity(distances: Floats, largest: float, p: float) -> Floats:
    """Formula 1 of Ban, Lv and Chen. If no two photos differ, all are wholly similar."""
    scores: Floats = 1 - p * np.minimum(distances / (largest or 1), 1)
    return scores


def code_distance(a: Vectors, b: Vectors) -> Floats:
    """Formula 7 of Liu and Li, along the last axis."""
    distances: Floats = (np.abs(a - b) / (1 + (a + b))).sum(axis=-1)
    return distances


def code_similarity(distances: Floats) -> Floats:
    """Formula 6 of Liu and Li."""
    scores: Floats = 1 / (1 + distances)
    return scores


class Metric(NamedTuple):
    """A distance that lies between `floor` times and once the L1 distance of the projected vectors."""

    project: Callable[[Vectors], Vectors] = lambda vectors: vectors
    exact: Callable[[Vectors, Vectors], Floats] | None = None  # None: it is that L1 distance
    floor: float = 1

    def distances(self, vectors: Vectors, query: Vectors) -> Floats:
        return self.exact(vectors, query) if self.exact else l1_to(vectors, query)


L1 = Metric()
# A term of formula 7 is tanh|g(a) - g(b)| with g(x) = ln(1 + 2x) / 2, and tanh x > 0.9 x in that range.
CODES = Metric(lambda frequencies: np.log1p(2 * frequencies) / 2, code_distance, 0.9)


def l1_smallest(queries: Vectors, vectors: Vectors, count: int) -> tuple[Integers, Floats]:
    """The rows of `vectors` nearest to each query, the earlier of equals first, and their distances."""
    depth = cv2.CV_32S if vectors.dtype == np.uint8 else cv2.CV_32F
    distances, rows = cv2.batchDistance(queries, vectors, depth, normType=cv2.NORM_L1, K=count)
    return np.asarray(rows), np.asarray(distances, np.float32)


def l1_to(vectors: Vectors, query: Vectors) -> Floats:
    return l1_smallest(vectors, query[None], 1)[1][:, 0]


def farthest_pair(vectors: Vectors, rows: Integers) -> tuple[float, int, int]:
    """The largest L1 distance from any of `rows` to any vector, and the two rows that have it."""
    best = 0.0, 0, 0
    if not len(rows):
        return best
    # Two vectors are no further apart than their distances from any third, which rules out most pairs.
    radii = 1.001 * l1_to(vectors, np.median(vectors[:200], axis=0).astype(vectors.dtype))  # with room for rounding
    order = np.argsort(radii)
    outwards, sorted_radii = vectors[order], radii[order]
    for row in rows[np.argsort(-radii[rows])].tolist():
        if (first := int(np.searchsorted(sorted_radii, best[0] - radii[row]))) == len(vectors):
            break
        distances = l1_to(outwards[first:], vectors[row])
        best = max(best, (float(distances.max()), row, int(order[first + distances.argmax()])))
    return best
