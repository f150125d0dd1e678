"""An original for visitors to download: its pixels, orientation, colour profile and date, and nothing else.

Each format is put together again from the parts that are known to be picture. Nothing unknown is copied.
"""

import os
from collections.abc import Sequence

from organiser.errors import UnreadableFile, explain
from organiser.media.decode import decode
from organiser.media.formats import RAW_EXTENSIONS
from organiser.media.originals.chunks import clean_gif, clean_png, clean_webp
from organiser.media.originals.heif import clean_heif
from organiser.media.originals.jpeg import clean_jpeg
from organiser.media.originals.kept import Kept
from organiser.media.originals.tiff import clean_tiff
from organiser.media.outcome import Failed, content_id, read_file
from organiser.media.renditions import encode
from organiser.media.workers import Task
from organiser.settings import Settings

QUALITY = 95
LONGEST_JPEG_EDGE = 65_500

# Where a signature stands, the signature, and what cleans that format.
_FORMATS = (
    (0, b"\xff\xd8\xff", clean_jpeg),
    (0, b"\x89PNG", clean_png),
    (0, b"GIF8", clean_gif),
    (8, b"WEBP", clean_webp),
    (4, b"ftyp", clean_heif),
    (0, (b"II*\0", b"MM\0*"), clean_tiff),
)


def originals_of(tasks: Sequence[Task], _: Settings) -> list[tuple[bytes, str] | Failed]:
    return [_original_of(task.file, *task.arguments) for task in tasks]


def _original_of(path: str, content: str, taken: str, *turn: int) -> tuple[bytes, str] | Failed:
    """Only the file with this `content` hash was judged fit to show."""
    try:
        if content_id(data := read_file(path)) != content:
            return Failed("the file has changed since it was read", lasting=False)
        return clean_original(data, os.path.splitext(path)[1], Kept(taken, *turn))
    except (UnreadableFile, OSError, MemoryError) as error:
        return Failed(explain(error).removesuffix(".") or "there was not enough memory", lasting=False)


def clean_original(data: bytes, extension: str, kept: Kept) -> tuple[bytes, str]:
    """The file and its extension. What cannot be cleaned as it is becomes a JPEG of the same size."""
    for start, signature, clean in () if extension.lower() in RAW_EXTENSIONS else _FORMATS:
        if data.startswith(signature, start):
            try:
                return clean(data, kept)
            except Exception:  # as with decoders, an odd file can raise anything
                break
    pixels = decode(data, extension, LONGEST_JPEG_EDGE, kept.orientation, kept.rotate).pixels
    return clean_jpeg(encode(pixels, QUALITY), Kept(kept.taken))
