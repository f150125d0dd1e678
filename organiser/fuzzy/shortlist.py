"""For very large libraries: Faiss searches short codes of the vectors, and the best of them are ranked exactly."""

from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import Any, NamedTuple

import cv2
import numpy as np

from organiser.fuzzy.arrays import Floats, Integers, Vectors
from organiser.fuzzy.similarity import l1_smallest, l1_to

CODE_PARTS = 96  # each is four bits, for one or two principal components
SAMPLE = 40  # vectors trained on, for each cell
BLOCK = 10_000
TRIALS = 500
# Cells searched and rows kept, the quickest first.
EFFORTS = (16, 200), (32, 200), (64, 400), (96, 600), (128, 800), (192, 800), (256, 1000), (384, 1200), (768, 1600)
LEAST_RECALL = 0.995  # among the trials, which leaves room for chance above the 0.99 that is promised


class Shortlist(NamedTuple):
    vectors: Vectors
    codes: Any  # a Faiss index
    length: int

    def candidates(self, queries: Integers, depth: int) -> tuple[Integers, Floats]:
        """For each of these rows, those that are probably the nearest, and their true L1 distances, in no order."""
        listed = self.codes.search(self.vectors[queries].astype(np.float32), self.length)[1]
        threads = cv2.getNumThreads()
        with ThreadPoolExecutor(threads) as pool:
            parts = pool.map(self._distances, np.array_split(queries, threads), np.array_split(listed, threads))
            distances = np.stack([each for part in parts for each in part])
        distances[listed < 0] = np.inf  # the cells held too few
        best = np.argpartition(distances, depth - 1)[:, :depth]
        return np.take_along_axis(listed, best, axis=1), np.take_along_axis(distances, best, axis=1)

    def cells(self) -> Integers:
        """Of each row. Queries from one cell read much the same vectors, which then stay in the processor's cache."""
        import faiss

        lists: Any = faiss.extract_index_ivf(self.codes).invlists
        cells = np.empty(len(self.vectors), np.int32)
        for cell in range(lists.nlist):
            cells[faiss.rev_swig_ptr(lists.get_ids(cell), lists.list_size(cell))] = cell
        return cells

    def _distances(self, queries: Integers, listed: Integers) -> list[Floats]:
        vectors = self.vectors
        return [l1_to(vectors.take(near, axis=0), vectors[query]) for query, near in zip(queries, listed, strict=True)]


def proven_shortlist(vectors: Vectors, depth: int) -> Shortlist | None:
    """The quickest that finds the `depth` nearest in this very library, or None if it must be searched in full."""
    if not find_spec("faiss"):  # it has no wheel for the newest Python on Windows
        return None
    import faiss

    faiss.omp_set_num_threads(cv2.getNumThreads())
    order, cells = np.random.default_rng(0).permutation(len(vectors)), round(1.5 * len(vectors) ** 0.5)
    parts = min(vectors.shape[1], CODE_PARTS)
    components = parts * min(vectors.shape[1] // parts, 2)
    codes = faiss.index_factory(vectors.shape[1], f"PCAR{components},IVF{cells},PQ{parts}x4fs")
    codes.train(vectors[np.sort(order[: SAMPLE * cells])].astype(np.float32))
    for at in range(0, len(vectors), BLOCK):
        codes.add(vectors[at : at + BLOCK].astype(np.float32))

    trials = order[-TRIALS:]
    radii = l1_smallest(vectors[trials], vectors, depth)[1][:, -1:]
    for searched, length in EFFORTS:
        faiss.extract_index_ivf(codes).nprobe = searched
        shortlist = Shortlist(vectors, codes, length)
        if (shortlist.candidates(trials, depth)[1] <= radii).mean() >= LEAST_RECALL:
            return shortlist
    return None
