"""Whether two files show one picture, however it was turned."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from organiser.features.fingerprint import GRID, Prints, turned, unpack
from organiser.fuzzy.arrays import Floats
from organiser.records import Facts

OUTLINE_REACH = 4, 2.5, 2.5, 2.5, 2.5  # in grey levels: how far a copy's outline may lie from its original's
LEAST_CORRELATION = 0.9
LEAST_INLIERS = 15
LENGTH_SLIP = 0.3  # seconds between two copies of a video

_WAVES = np.cos(np.pi / GRID * np.outer(range(3), np.arange(GRID) + 0.5)) * [[1], [2**0.5], [2**0.5]] / GRID


class Print(Struct, frozen=True):
    fingerprint: bytes
    width: int
    height: int
    taken: datetime | None  # by the file itself, to the second or better
    camera: str
    duration: float = 0

    @classmethod
    def of(cls, facts: Facts) -> Print:
        taken = facts.metadata.taken if facts.metadata.precision == "time" else None
        return cls(facts.fingerprint, facts.width, facts.height, taken, facts.metadata.camera, facts.duration)


def outlines(fingerprints: Sequence[bytes], durations: Sequence[float] = ()) -> Floats:
    """Brightness and the broadest waves of each picture, which no turn and hardly any compression changes.

    Each app maps HDR video to ordinary range in its own way, so videos lie apart and their contrast counts for little.
    """
    prints = unpack(fingerprints)
    waves = _WAVES @ prints.layout @ _WAVES.T
    slopes = np.sort(np.abs([waves[:, 0, 1], waves[:, 1, 0]]), axis=0)
    points = np.column_stack([prints.brightness, *slopes, abs(waves[:, 1, 1]), (waves[:, 0, 2] + waves[:, 2, 0]) / 2])
    videos = np.flatnonzero(durations)
    points[videos, 0] = -100 - points[videos, 0] / 16
    points[videos, 1:] *= 16 / (rms(prints.layout[videos])[:, None] + 4)
    return points


def copies_among(original: Print, others: Sequence[Print]) -> list[bool]:
    """Lenient, because to miss a copy would publish it."""
    theirs, sizes = unpack(other.fingerprint for other in others), np.array([(o.width, o.height) for o in others])
    one_camera = np.array([bool(other.camera) and other.camera == original.camera for other in others])
    found = np.zeros(len(others), bool)
    for transposed, own in turned(unpack([original.fingerprint])):
        size = np.array([original.width, original.height])[:: -1 if transposed else 1]
        crossed = sizes * size[::-1]
        rounding = 1.5 * np.maximum(sizes, size).sum(1)
        same_shape = np.abs(crossed[:, 0] - crossed[:, 1]) <= 0.02 * crossed[:, 0] + rounding
        # Frames of one burst may share a time too, and one that was rejected must not take the keeper with it.
        leeway = np.where(one_camera & (sizes == size).all(1), 0.3, 1)
        coarseness = 100 / np.minimum(sizes.max(1), size.max())
        found |= (
            same_shape
            & ((rms(theirs.colour - own.colour) <= 4) | _is_grey(theirs) | _is_grey(own))
            & (rms(theirs.layout - own.layout) <= leeway * (1.8 + rms(own.layout) * (0.04 + 0.2 * coarseness)))
            & (rms(theirs.detail - own.detail) <= leeway * (1 + rms(own.detail) * np.minimum(0.3 + coarseness, 0.9)))
        )
    return [
        (bool(alike) and (same_moment(original.taken, other.taken) or _redated(original, other)))
        or same_film(original, other)
        for alike, other in zip(found, others, strict=True)
    ]


def _is_grey(prints: Prints) -> NDArray[np.bool_]:
    return rms(prints.colour - 128) <= 1


def same_film(one: Print, other: Print) -> bool:
    """Whether two videos have one length and open on the same shapes, in whatever tones."""
    resized = max(one.width, one.height) != max(other.width, other.height)
    dates_allow = same_moment(one.taken, other.taken) or (resized and _redated(one, other))
    return _same_length(one, other) and dates_allow and _same_shapes(one.fingerprint, other.fingerprint)


def _same_length(one: Print, other: Print) -> bool:
    return bool(one.duration and other.duration) and abs(one.duration - other.duration) <= LENGTH_SLIP


def _redated(one: Print, other: Print) -> bool:
    """What converts a video stamps it with the time of that, and seldom keeps the camera's name."""
    return _same_length(one, other) and not (one.camera and other.camera)


def same_moment(one: datetime | None, other: datetime | None) -> bool:
    """Whether two times could be one, given that a copy may lose its time or the fraction of a second."""
    if one is None or other is None:
        return True
    return one in (other, other.replace(microsecond=0)) or other == one.replace(microsecond=0)


def is_retouched(old: Facts, old_jpeg: bytes, new: Facts, new_jpeg: bytes) -> bool:
    """Whether `new` is `old` with other metadata, turned, in other light or colours, cropped or straightened."""
    if old.fingerprint == new.fingerprint:
        return True
    one, other = Print.of(old), Print.of(new)
    if not same_moment(one.taken, other.taken):  # the next frame looks the same, but only a new date makes it that
        return copies_among(Print(old.fingerprint, old.width, old.height, None, other.camera), [other])[0]
    return _same_shapes(old.fingerprint, new.fingerprint) or _share_a_view(old_jpeg, new_jpeg)


def _same_shapes(one: bytes, other: bytes) -> bool:
    theirs = unpack([other])
    return any(_correlation(own, theirs) >= LEAST_CORRELATION for _, own in turned(unpack([one])))


def _correlation(one: Prints, other: Prints) -> float:
    """Of their shapes, without the even slopes that any two landscapes have in common."""

    def shapes(layout: Floats) -> Floats:
        steps = np.concatenate([np.diff(layout[0], axis=0).ravel(), np.diff(layout[0], axis=1).ravel()])
        return np.asarray(steps - steps.mean())

    first, second = shapes(one.layout), shapes(other.layout)
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) + 1))


def _share_a_view(*jpegs: bytes) -> bool:
    """Whether many corners of one lie on the other's after a turn, a shift and a change of scale."""
    import cv2

    greys = [cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE) if jpeg else None for jpeg in jpegs]
    found = [cv2.SIFT.create(500).detectAndCompute(grey, None) for grey in greys if grey is not None]
    if len(found) < 2 or any(len(corners) < LEAST_INLIERS for corners, _ in found):
        return False
    matches = cv2.BFMatcher(crossCheck=True).match(found[0][1], found[1][1])
    points = np.array([(found[0][0][m.queryIdx].pt, found[1][0][m.trainIdx].pt) for m in matches], np.float32)
    if len(points) < LEAST_INLIERS:
        return False
    inliers = cv2.estimateAffinePartial2D(points[:, 0].copy(), points[:, 1].copy(), ransacReprojThreshold=1.5)[1]
    return inliers is not None and int(inliers.sum()) >= max(LEAST_INLIERS, len(points) // 3)


def rms(values: Floats) -> Floats:
    return np.asarray(np.sqrt(np.square(values).mean(tuple(range(1, values.ndim)))))
