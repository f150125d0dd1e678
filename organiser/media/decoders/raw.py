"""Camera RAW, through the optional rawpy: the camera's own preview if it is large enough, else developed."""

import os
import re
from datetime import UTC
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

from organiser.errors import UnreadableFile
from organiser.media.decoders.isolation import room_for
from organiser.media.decoders.jpeg import read_jpeg
from organiser.media.decoders.picture import Picture
from organiser.media.decoders.spaces import SRGB
from organiser.media.formats import INCOMPLETE, check_pixel_count, raw_supported, stretched_edge
from organiser.media.metadata.tiff import Tag, Tags, gps_tags, read_tags
from organiser.media.renditions import Pixels, fit

if TYPE_CHECKING:
    from rawpy import RawPy

_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)  # EXIF's name for each of LibRaw's flips
_WRAPPED_TIFF = re.compile(rb"(?:CMT[12]|\0TTW....)(?=II\*\0|MM\0\*)", re.DOTALL)  # in CR3 and MRW
_CR3_POSITION = b"CMT4"
_CRW = b"HEAPCCDR"
_XMP = re.compile(rb"<x:xmpmeta.*?</x:xmpmeta>", re.DOTALL)
_HEADER_BYTES = 1 << 18


def read_raw(data: bytes, long_edge: int) -> Picture:
    if not raw_supported():
        raise UnreadableFile("camera RAW needs the 'raw' extra")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    import rawpy

    try:
        with rawpy.imread(BytesIO(data)) as raw:
            sizes = raw.sizes
            check_pixel_count(sizes.width, sizes.height)
            full_edge = max(sizes.width, sizes.height)
            long_edge = stretched_edge(sizes.width, sizes.height, long_edge)
            preview = _preview(raw, long_edge)
            tags = (preview.tags if preview else {}) | _tags(data)
            if Tag.TAKEN not in tags and hasattr(rawpy.RawPy, "other"):  # the last rawpy for Intel Macs lacks it
                tags = _tags_from_libraw(raw, data) | tags
            turn, turned = _ORIENTATIONS[sizes.flip & 7], 1
            if preview and max(preview.size) >= min(long_edge, full_edge):
                pixels, space, (width, height) = preview.pixels, preview.space, preview.size
                if height > width and sizes.height < sizes.width:  # the camera has turned it
                    turn, turned = 1, turn
            else:
                with room_for(sizes.width, sizes.height):
                    developed = _develop(raw, data, half_size=full_edge >= 2 * long_edge)
                pixels, space, (height, width) = fit(developed, long_edge), SRGB, developed.shape[:2]
    except rawpy.LibRawError:
        raise UnreadableFile("truncated, damaged or unsupported RAW") from None
    scale = max(1, full_edge / max(width, height))
    xmp = None if Tag.XMP in tags else _XMP.search(data, 0, _HEADER_BYTES)
    size = round(width * scale), round(height * scale)
    return Picture(pixels, size, turn, space, tags, xmp[0] if xmp else b"", turned=turned)


def _preview(raw: RawPy, long_edge: int) -> Picture | None:
    import rawpy

    try:
        content = raw.extract_thumb().data
        return read_jpeg(content, long_edge) if isinstance(content, bytes) else None
    except rawpy.LibRawNonFatalError, UnreadableFile, NotImplementedError:  # the last is for Canon's H.265 previews
        return None


def _develop(raw: RawPy, data: bytes, half_size: bool) -> Pixels:
    if data.endswith(bytes(512)) and not raw.raw_image[-1, -256:].any():
        raise UnreadableFile(INCOMPLETE)
    return np.asarray(raw.postprocess(use_camera_wb=True, half_size=half_size, user_flip=0), np.uint8)


def _tags(data: bytes) -> Tags:
    tags = read_tags(data) if not data.startswith(_CRW, 6) else {}
    if not tags:
        for found in _WRAPPED_TIFF.finditer(data, 0, _HEADER_BYTES):
            tags |= read_tags(data[found.end() : _HEADER_BYTES])
        if (at := data.find(_CR3_POSITION, 0, _HEADER_BYTES)) > 0:
            tags |= gps_tags(data[at + len(_CR3_POSITION) : _HEADER_BYTES])
    return tags


def _tags_from_libraw(raw: RawPy, data: bytes) -> Tags:
    """For formats without EXIF. This unpacks the sensor data, so it comes last."""
    shot = raw.other
    tags: Tags = {
        Tag.EXPOSURE_TIME: shot.shutter_speed,
        Tag.F_NUMBER: shot.aperture,
        Tag.FOCAL_LENGTH: shot.focal_length,
        Tag.ISO: shot.iso_speed,
    }
    if data.startswith(_CRW, 6):  # Canon's CRW counts wall-clock seconds, which rawpy shifts by the local zone
        tags[Tag.TAKEN] = shot.timestamp.astimezone(UTC).isoformat().encode()
        if model := re.search(rb"Canon\0(Canon [ -~]+)", data):
            tags[Tag.MODEL] = model[1]
    return tags
