"""A very large library is grouped by a sample. Each other photo takes the memberships of a sampled one near it."""

import numpy as np

from organiser.fuzzy.arrays import Integers, Vectors
from organiser.fuzzy.similarity import l1_smallest


def stand_ins(vectors: Vectors, neighbours: Integers, sampled: int) -> Integers:
    """For each row, one of the first `sampled`: itself, or that of its nearest neighbour that has one."""
    found: Integers = np.full(len(vectors) + 1, -1, np.int32)  # the last is for the -1 that ends a short list
    found[:sampled] = np.arange(sampled)
    waiting = np.arange(sampled, len(vectors))
    while len(waiting):
        offered = found[neighbours[waiting]]
        chosen = offered[np.arange(len(waiting)), (offered >= 0).argmax(axis=1)]
        if (chosen < 0).all():  # these list only each other
            chosen = l1_smallest(vectors[waiting], vectors[:sampled], 1)[0][:, 0]
        found[waiting] = chosen
        waiting = waiting[chosen < 0]
    return found[:-1]
