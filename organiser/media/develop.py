"""The work on one photo or video. It needs only the file, so it runs in any process on any machine."""

import os
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from msgspec.structs import replace

from organiser.errors import UnreadableFile
from organiser.features.fingerprint import fingerprint
from organiser.features.palette import look_of
from organiser.fuzzy.arrays import Pixels
from organiser.media.decode import Decoded, decode, finished, metadata_in
from organiser.media.decoders.jpeg import mean_step
from organiser.media.formats import extra_edges, is_video, rendition_edges
from organiser.media.live import clip_in, live_key, live_key_in
from organiser.media.metadata.embedded import embedded_metadata
from organiser.media.metadata.tiff import read_tags
from organiser.media.metadata.video import video_metadata
from organiser.media.outcome import Developed, Failed, Outcome, content_id, file_id, read_file
from organiser.media.renditions import encode, fit
from organiser.media.video.frames import poster
from organiser.media.video.probe import Video, probe
from organiser.media.video.programs import Source
from organiser.media.workers import Task
from organiser.methods import METHODS
from organiser.records import Facts, Look, Metadata
from organiser.settings import Settings

FEATURE_EDGE = 480
VIDEO_END_BYTES = 2_000_000


def open_picture(
    data: bytes, path: str | Path, settings: Settings, orientation: int = 0, rotate: int = 0
) -> tuple[Decoded, Pixels]:
    """The decode, and the small copy of it that all features come from."""
    decoded = decode(data, os.path.splitext(path)[1], max(settings.image_size, FEATURE_EDGE), orientation, rotate)
    return decoded, fit(decoded.pixels, FEATURE_EDGE)


class _Rendered(NamedTuple):
    """A photo whose full pixels are no longer needed."""

    photo_id: str
    facts: Callable[[Look, bytes], Facts]  # given its look and its fingerprint
    images: dict[int, bytes]
    small: Pixels


def develop_all(tasks: Sequence[Task], settings: Settings) -> list[Outcome]:
    """Each step goes through all the photos in turn, which keeps its code in the processor's cache."""
    cv2.setNumThreads(1)  # there is one worker for each core
    opened = [_render(task.file, settings, *task.arguments) for task in tasks]
    sound = [each for each in opened if not isinstance(each, Failed)]
    looks = [look_of(each.small) for each in sound]
    prints = [fingerprint(each.small) for each in sound]
    descriptions = [METHODS[settings.method].describe(each.small, settings).tobytes() for each in sound]
    developed = (
        Developed(each.photo_id, each.facts(look, mark), description, each.images)
        for each, look, mark, description in zip(sound, looks, prints, descriptions, strict=True)
    )
    return [each if isinstance(each, Failed) else next(developed) for each in opened]


def _render(path: str, settings: Settings, orientation: int = 0, rotate: int = 0) -> _Rendered | Failed:
    """A sidecar's EXIF `orientation` replaces the file's own, and `rotate` quarter turns clockwise follow it."""
    data = b""
    try:
        if is_video(path):
            return _render_video(path, settings, orientation, rotate)
        data = read_file(path)
        decoded, small = open_picture(data, path, settings, orientation, rotate)
    except (UnreadableFile, OSError, MemoryError) as error:
        return replace(_failure(error), flag=embedded_metadata(read_tags(data), file=data).flag)
    facts = partial(_facts(len(data), decoded), clip_bytes=clip_in(data), live_key=live_key_in(data))
    return _Rendered(content_id(data), facts, _renditions(decoded, small, settings), small)


def read_all_metadata(tasks: Sequence[Task], _: Settings) -> list[Metadata | Failed]:
    return [read_metadata(task.file) for task in tasks]


def read_metadata(path: str) -> Metadata | Failed:
    """What `develop_all` would find, without its pixels."""
    try:
        if is_video(path):
            return _video_metadata(probe(Source(path)))
        return metadata_in(read_file(path), os.path.splitext(path)[1])
    except (UnreadableFile, OSError, MemoryError) as error:
        return _failure(error)


def _render_video(path: str, settings: Settings, orientation: int, rotate: int) -> _Rendered:
    video = probe(Source(path))
    picture = poster(video, max(settings.image_size, FEATURE_EDGE))
    decoded = finished(picture, _video_metadata(video), orientation, rotate)
    small = fit(decoded.pixels, FEATURE_EDGE)
    key = live_key(video.tags.get("com.apple.quicktime.content.identifier", "").encode())
    facts = partial(_facts(video.file_size, decoded), duration=round(video.duration, 3), live_key=key)
    return _Rendered(file_id(path), facts, _renditions(decoded, small, settings), small)


def _video_metadata(video: Video) -> Metadata:
    """What ffprobe does not report, such as the XMP of an AVI, lies near one end of the file."""
    with open(video.source.path, "rb") as file:
        head = file.read(VIDEO_END_BYTES)
        file.seek(max(len(head), video.file_size - VIDEO_END_BYTES))
        return video_metadata(video.tags, video.tags.get("xmp", "").encode(), head + file.read(VIDEO_END_BYTES))


def _facts(file_size: int, decoded: Decoded) -> Callable[..., Facts]:
    return partial(Facts, file_size, decoded.width, decoded.height, decoded.metadata)


def _renditions(decoded: Decoded, small: Pixels, settings: Settings) -> dict[int, bytes]:
    shape = decoded.width, decoded.height
    return {
        edge: _rendition(decoded, small, edge, settings.quality)
        for edge in {*rendition_edges(*shape, settings), *extra_edges(*shape, settings)}
    }


def _rendition(decoded: Decoded, small: Pixels, edge: int, quality: int) -> bytes:
    """A JPEG that is already small enough would only lose by being encoded again."""
    if decoded.jpeg and edge == max(decoded.width, decoded.height) and mean_step(decoded.jpeg) >= _step_at(quality):
        return decoded.jpeg
    return encode(fit(small if edge <= FEATURE_EDGE else decoded.pixels, edge), quality)


@cache
def _step_at(quality: int) -> float:
    return mean_step(encode(np.zeros((1, 1, 3), np.uint8), quality))


def _failure(error: Exception) -> Failed:
    if isinstance(error, MemoryError):
        return Failed("there was not enough memory to decode it", lasting=False)
    if isinstance(error, OSError):
        return Failed(error.strerror or str(error), lasting=False)
    return Failed(str(error), lasting=True)
