"""Bursts: frames of one scene that one camera took seconds apart."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import batched, combinations, compress, product
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from organiser.features.fingerprint import unpack
from organiser.fuzzy.arrays import Floats

BURST_GAP = timedelta(seconds=3)  # the longest pause between two frames
STOPPED_CLOCK = 120  # more frames than this at one instant were not dated by a running camera
REACH = 4  # how many earlier frames each is compared with, since those of one second come in any order
SHAKE = 2  # how far the view may move between frames, in cells of the fingerprint's grid
LEAST_LIKENESS = 0.74
LEAST_LIKENESS_AT_ONCE = 0.82  # a shared timestamp is weaker evidence: software writes those too
MOST_COLOUR_CHANGE = 6
MOST_BRIGHTNESS_CHANGE = 40
BATCH = 2048

_SHIFTS = sorted(product(range(-SHAKE, SHAKE + 1), repeat=2), key=lambda shift: math.hypot(*shift))


class Frame(NamedTuple):
    id: str
    taken: datetime | None
    camera: str
    fingerprint: bytes
    width: int
    height: int


def find_bursts(shots: Sequence[Frame]) -> list[list[str]]:
    """Groups of two or more ids, each in time order.

    A group depends only on the shots joined to it by pauses of at most BURST_GAP.
    """
    runs = list(_runs(shots))
    frames = [shot for run in runs for shot in run]
    run_of = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
    times = np.array([shot.taken for shot in frames], "datetime64[us]")
    burst_of = np.arange(len(frames))
    for step in range(1, REACH + 1):
        earlier = np.flatnonzero(
            (run_of[:-step] == run_of[step:])
            & (burst_of[:-step] != burst_of[step:])
            & (times[step:] - times[:-step] <= np.timedelta64(BURST_GAP))
        )
        for start in range(0, len(earlier), BATCH):
            batch = earlier[start : start + BATCH]
            prints = ([frames[i].fingerprint for i in rows] for rows in (batch, batch + step))
            alike = batch[same_scene(next(prints), next(prints), (times[batch] == times[batch + step]).tolist())]
            burst_of = _join(burst_of, alike, alike + step)
    bursts = defaultdict(list)
    for shot, burst in zip(frames, burst_of.tolist(), strict=True):
        bursts[burst].append(shot.id)
    return [ids for ids in bursts.values() if len(ids) > 1]


def find_renderings(shots: Sequence[Frame]) -> Iterator[tuple[str, str]]:
    """Pairs of one camera, second and scene, but of different sizes: a RAW file and its JPEG, or a renamed export."""
    together = defaultdict(list)
    for shot in sorted(shots, key=lambda shot: shot.id):
        if shot.taken and shot.camera:
            together[shot.taken.replace(microsecond=0), shot.camera].append(shot)
    candidates = (pair for group in together.values() if len(group) <= STOPPED_CLOCK for pair in combinations(group, 2))
    pairs = [(one, other) for one, other in candidates if (one.width, one.height) != (other.width, other.height)]
    for some in batched(pairs, BATCH):
        these, those = ([pair[side].fingerprint for pair in some] for side in (0, 1))
        yield from ((one.id, other.id) for one, other in compress(some, same_scene(these, those, [True] * len(some))))


def _runs(shots: Sequence[Frame]) -> Iterator[list[Frame]]:
    """Shots of one camera and size with no long pause between them. Most shots are in none."""
    dated = sorted(((shot.taken, shot) for shot in shots if shot.taken), key=itemgetter(0))
    start = 0
    for end in range(1, len(dated) + 1):
        if end < len(dated) and dated[end][0] - dated[end - 1][0] <= BURST_GAP:
            continue
        if end - start > 1:
            sharing = Counter((taken, shot.camera) for taken, shot in dated[start:end])
            sources = defaultdict(list)
            for taken, shot in sorted(dated[start:end]):
                if sharing[taken, shot.camera] <= STOPPED_CLOCK:
                    sources[shot.camera, shot.width, shot.height].append(shot)
            yield from (run for run in sources.values() if len(run) > 1)
        start = end


def _join(labels: NDArray[np.intp], left: NDArray[np.intp], right: NDArray[np.intp]) -> NDArray[np.intp]:
    """Give linked rows, and all that share their labels, the lowest label among them."""
    while (labels[left] != labels[right]).any():
        one, other = labels[left], labels[right]
        np.minimum.at(labels, np.maximum(one, other), np.minimum(one, other))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def same_scene(these: Sequence[bytes], those: Sequence[bytes], at_once: Sequence[bool]) -> NDArray[np.bool_]:
    """Whether each pair of fingerprints has the same colours and, at some small shift, the same shapes."""
    one, other = unpack(these), unpack(those)
    needed = np.where(at_once, LEAST_LIKENESS_AT_ONCE, LEAST_LIKENESS)
    undecided = np.flatnonzero(
        (np.abs(one.colour - other.colour).mean((1, 2, 3)) <= MOST_COLOUR_CHANGE)
        & (np.abs(one.brightness - other.brightness) <= MOST_BRIGHTNESS_CHANGE)
    )
    first, second = _shapes(one.layout[undecided]), _shapes(other.layout[undecided])
    alike = np.zeros(len(these), bool)
    for down, across in _SHIFTS:
        found = _likeness(_overlap(first, down, across), _overlap(second, -down, -across)) >= needed[undecided]
        if found.any():
            alike[undecided[found]] = True
            undecided, first, second = undecided[~found], first[~found], second[~found]
    return alike


def _shapes(layout: Floats) -> Floats:
    """Softened to bear shifts of half a cell, and without most of the sky-over-land that all views share."""
    soft = layout[:, 1:] + layout[:, :-1]
    soft = soft[:, :, 1:] + soft[:, :, :-1]
    return np.asarray(soft - 0.8 * soft.mean(2, keepdims=True))


def _overlap(shapes: Floats, down: int, across: int) -> Floats:
    side = shapes.shape[1]
    return shapes[:, max(down, 0) : side + min(down, 0), max(across, 0) : side + min(across, 0)]


def _likeness(one: Floats, other: Floats) -> Floats:
    """From 0 to 1, and 0 for blank frames. Differences are not squared, so a moving subject costs little."""
    total = (np.abs(one) + np.abs(other)).sum((1, 2))
    return np.asarray((total - np.abs(one - other).sum((1, 2))) / (total + 1))
