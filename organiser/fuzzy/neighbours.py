"""Nearest neighbours, a block at a time, with one place for each burst."""

from collections.abc import Callable

import numpy as np

from organiser.fuzzy.arrays import Floats, Graph, Integers, Vectors
from organiser.fuzzy.shortlist import proven_shortlist
from organiser.fuzzy.similarity import Metric, l1_smallest, l1_to

CACHE_BYTES = 8_000_000  # vectors searched at once, so that they stay in the processor's cache
BLOCK_CELLS = 30_000  # candidates held at once
MOST_EXACT = 30_000  # more queries than this at once may use a shortlist
DEEPEST_INSERTION = 500  # past this, sorting everything beats OpenCV's insertion into a list


def nearest(
    vectors: Vectors,
    queries: Vectors,
    own_rows: Integers,
    bursts: Integers,
    count: int,
    metric: Metric,
    advance: Callable[[int], None] = lambda _: None,
    keys: Integers | None = None,
) -> Graph:
    """For each query, the nearest rows but its own (-1 if it has none), and of each burst only the nearest.

    `bursts` labels the rows; a photo in no burst has a label to itself. Exact for up to MOST_EXACT queries.
    Of rows equally near, the one with the lower of `keys` comes first. A row whose key is 0 is vacant.
    """
    keys = np.arange(1, len(vectors) + 1) if keys is None else keys
    found = Graph(np.full((len(queries), count), -1, np.int32), np.full((len(queries), count), np.inf, np.float32))
    projected = metric.project(vectors)
    pending, depth = np.arange(len(queries)), (count + 8) * (4 if metric.exact else 1)
    many = len(queries) > MOST_EXACT and (own_rows >= 0).all()
    shortlist = proven_shortlist(projected, depth if metric.exact else count + 1) if many else None
    if shortlist:
        pending = np.argsort(shortlist.cells()[own_rows], kind="stable")
    while len(pending):
        depth = min(depth, len(vectors))
        unsure = []
        for block in np.array_split(pending, min(len(pending), -(-len(pending) * depth // BLOCK_CELLS))):
            if shortlist:
                rows, distances = _sorted(*shortlist.candidates(own_rows[block], depth), depth)
            else:
                rows, distances = _candidates(metric.project(queries[block]), projected, depth)
            unseen_at_least = distances[:, -1] * metric.floor
            if metric.exact:
                distances = np.stack(
                    [metric.exact(vectors[near], queries[row]) for near, row in zip(rows, block, strict=True)]
                )
            distances[(rows == own_rows[block, None]) | (keys[rows] == 0)] = np.inf
            rows, distances = best(Graph(rows, distances), keys, bursts, count)
            found.rows[block, : rows.shape[1]], found.distances[block, : rows.shape[1]] = rows, distances
            # Among thousands of blank frames any will do.
            last = found.distances[block, -1]
            sure = (last < unseen_at_least) | (last == 0) | (depth == len(vectors))
            unsure.append(block[~sure])
            advance(int(sure.sum()))
        pending, depth, shortlist = np.concatenate(unsure), depth * 4, None
    return found


def best(candidates: Graph, keys: Integers, bursts: Integers, count: int) -> Graph:
    """Of each list the nearest, with one frame of each burst."""
    order = np.lexsort((keys[candidates.rows], candidates.distances))
    rows, distances = _taken(candidates, order)
    distances[_repeated(bursts[rows])] = np.inf
    order = np.argsort(distances, axis=1, kind="stable")[:, :count]
    rows, distances = _taken(Graph(rows, distances), order)
    return Graph(np.where(np.isfinite(distances), rows, -1), distances)


def reached_by(vectors: Vectors, newcomers: Vectors, radii: Floats, metric: Metric) -> Integers:
    """The rows that may have a newcomer within their radius."""
    _, distances = l1_smallest(metric.project(vectors), metric.project(newcomers), 1)
    return np.flatnonzero(distances[:, 0] * metric.floor <= radii)


def _candidates(queries: Vectors, vectors: Vectors, depth: int) -> tuple[Integers, Floats]:
    if depth > DEEPEST_INSERTION:
        distances = np.stack([l1_to(vectors, query) for query in queries])
        rows = np.argsort(distances, axis=1, kind="stable")[:, :depth]
        return rows, np.take_along_axis(distances, rows, axis=1)
    step = max(depth, CACHE_BYTES // vectors[0].nbytes)
    starts = range(0, len(vectors), step)
    parts = [l1_smallest(queries, vectors[at : at + step], min(depth, len(vectors) - at)) for at in starts]
    return _sorted(
        np.hstack([rows + at for (rows, _), at in zip(parts, starts, strict=True)]),
        np.hstack([distances for _, distances in parts]),
        depth,
    )


def _sorted(rows: Integers, distances: Floats, count: int) -> tuple[Integers, Floats]:
    return _taken(Graph(rows, distances), np.lexsort((rows, distances))[:, :count])


def _taken(lists: Graph, order: Integers) -> Graph:
    return Graph(np.take_along_axis(lists.rows, order, axis=1), np.take_along_axis(lists.distances, order, axis=1))


def _repeated(labels: Integers) -> Vectors:
    """Marks, in each list, every later frame of a burst already listed."""
    order = np.argsort(labels, axis=1, kind="stable")
    in_order = np.take_along_axis(labels, order, axis=1)
    repeated = np.zeros(labels.shape, bool)
    np.put_along_axis(repeated, order[:, 1:], in_order[:, 1:] == in_order[:, :-1], axis=1)
    return repeated
