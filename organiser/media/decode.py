"""A file's bytes to upright sRGB pixels and embedded metadata."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import cv2
import numpy as np

from organiser.errors import UnreadableFile
from organiser.media.decoders import jpeg
from organiser.media.decoders.colour import to_srgb
from organiser.media.decoders.isolation import overheard
from organiser.media.decoders.picture import Picture
from organiser.media.decoders.spaces import ADOBE_RGB
from organiser.media.formats import INCOMPLETE, RAW_EXTENSIONS
from organiser.media.metadata.embedded import embedded_metadata
from organiser.media.metadata.exif import declares_adobe_rgb
from organiser.media.metadata.tiff import Tag, read_tags
from organiser.media.renditions import Pixels
from organiser.records import Metadata

_SIGNATURES = re.compile(
    rb"""(?P<PNG>\x89PNG) | (?P<GIF>GIF8[79]a) | (?P<WEBP>RIFF....WEBP) | (?P<BMP>BM.{12}[\x0c-\x7c]\0\0\0)
    | (?P<RAW>II\*\0....CR\x02|II....HEAPCCDR|IIR[OS]|MMOR|IIU\0|FUJIFILMCCD|\0MRM|....ftypcrx)
    | (?P<TIFF>II[*+]\0|MM\0[*+]) | (?P<JXL>\xff\x0a|\0\0\0\x0cJXL)
    | (?P<AVIF>....ftyp(?:....){0,8}?avi[fs]) | (?P<HEIF>....ftyp(?:hei[cxms]|hev[cxms]|mif1|msf1))""",
    re.DOTALL | re.VERBOSE,
)
_CAMERA_TAGS = (Tag.MAKE, Tag.DNG_VERSION)
_QUARTER_TURNS = (1, 6, 3, 8)
_UNDOING = {6: 8, 8: 6}  # every other EXIF turn undoes itself


class Decoded(NamedTuple):
    pixels: Pixels  # upright sRGB, H×W×3, contiguous, and possibly read-only
    width: int  # of the upright original
    height: int
    metadata: Metadata
    jpeg: bytes  # as in Picture, if the pixels needed no change


def decode(data: bytes, extension: str, long_edge: int, orientation: int = 0, rotate: int = 0) -> Decoded:
    """The picture, shrunk to `long_edge` (more for a panorama). Raises UnreadableFile unless it is whole.

    An EXIF `orientation` replaces the file's own, and `rotate` quarter turns clockwise follow it.
    """
    picture = _read(data, extension, long_edge)
    metadata = embedded_metadata(picture.tags, picture.xmp, picture.iptc, data)
    return finished(picture, metadata, orientation, rotate)


def orientation_in(data: bytes, extension: str) -> int:
    """The file's own, which a sidecar's would replace."""
    picture = _read(data, extension, 16)
    return picture.turned if picture.turned != 1 else picture.orientation


def _read(data: bytes, extension: str, long_edge: int) -> Picture:
    with _blaming_the_file(data):
        if data.startswith(jpeg.SIGNATURE):
            return jpeg.read_jpeg(data, long_edge)
        with overheard():
            return _read_other(data, extension.lower(), long_edge)


def finished(picture: Picture, metadata: Metadata, orientation: int, rotate: int) -> Decoded:
    space = picture.space or (ADOBE_RGB if declares_adobe_rgb(picture.tags) else b"")
    pixels, (width, height) = to_srgb(picture.pixels, space), picture.size
    for turn in turns(picture.turned, orientation, rotate, picture.orientation):
        pixels = _upright(pixels, turn)
        width, height = (height, width) if turn >= 5 else (width, height)
    return Decoded(pixels, width, height, metadata, picture.jpeg if pixels is picture.pixels else b"")


def turns(turned: int, orientation: int, rotate: int, own: int = 1) -> tuple[int, ...]:
    """The EXIF turns that follow a decoder's: the rest of the file's `own`, or else a sidecar's; then the user's."""
    if not orientation or orientation == turned != 1:
        return own, _QUARTER_TURNS[rotate % 4]
    return _UNDOING.get(turned, turned), orientation, _QUARTER_TURNS[rotate % 4]


def metadata_in(data: bytes, extension: str) -> Metadata:
    with _blaming_the_file(data):
        if data.startswith(jpeg.SIGNATURE):
            header = jpeg.read_header(data)
            return embedded_metadata(header.tags, header.xmp, header.iptc, data)
        if _kind(data) == "HEIF":
            from organiser.media.decoders.pillow import heif_blocks

            return embedded_metadata(*heif_blocks(data), b"", data)
    return decode(data, extension, 16).metadata


@contextmanager
def _blaming_the_file(data: bytes) -> Iterator[None]:
    if not data:
        raise UnreadableFile("empty file")
    try:
        yield
    except UnreadableFile, ImportError, MemoryError:  # the last two are no fault of the file
        raise
    except Exception as error:  # decoders raise all kinds of errors on damaged input
        if isinstance(error, OSError) and error.filename:  # of a scratch file, since the picture is in memory
            raise
        detail = " ".join(str(error).split()) or type(error).__name__
        raise UnreadableFile(INCOMPLETE if "truncated" in detail.lower() else f"damaged: {detail}") from error


def _kind(data: bytes) -> str | None:
    return found.lastgroup if (found := _SIGNATURES.match(data)) else None


def _read_other(data: bytes, extension: str, long_edge: int) -> Picture:
    kind = _kind(data)
    # Most RAW files are TIFF files that name a camera and begin with a small preview.
    could_be_raw = kind is None or (kind == "TIFF" and not read_tags(data).keys().isdisjoint(_CAMERA_TAGS))
    if kind == "RAW" or (could_be_raw and extension in RAW_EXTENSIONS):
        from organiser.media.decoders.raw import read_raw

        return read_raw(data, long_edge)
    if kind == "JXL":
        from organiser.media.decoders.jxl import read_jxl

        return read_jxl(data, long_edge)
    if kind is None:
        raise UnreadableFile("not a picture in a supported format" if any(data[:64]) else INCOMPLETE)
    from organiser.media.decoders.pillow import read_picture

    return read_picture(data, kind, long_edge)


def _upright(pixels: Pixels, orientation: int) -> Pixels:
    if orientation == 1:
        return np.ascontiguousarray(pixels)
    turned = cv2.transpose(pixels) if orientation >= 5 else pixels
    axis = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}.get(orientation)
    return np.asarray(turned if axis is None else cv2.flip(turned, axis))
