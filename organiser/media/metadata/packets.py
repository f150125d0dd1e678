"""Every XMP packet in a file. Decoders report one at most, and a rejection counts in any of them."""

import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from organiser.errors import UnreadableFile
from organiser.media.metadata import fields
from organiser.media.metadata.xmp import rejection_in, xmp_metadata
from organiser.records import Metadata

_MOST_BYTES = 16_000_000
_MOST_PACKETS = 64
_NAMESPACE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"  # in every packet, and long enough to find quickly
_WIDE_NAMESPACES = [_NAMESPACE.encode(encoding).rstrip(b"\0") for encoding in ("utf-16-le", "utf-32-le")]
_OPENING = re.compile(rb"<(\w+:(?:x[am]pmeta|RDF))\b")
_EXTENSION = b"http://ns.adobe.com/xmp/extension/\0"
_PNG_TEXT = re.compile(
    rb"(?:zTXt(XML:com.adobe.xmp|Raw profile type xmp)\0\0|iTXtXML:com.adobe.xmp\0\x01\0[^\0]*\0[^\0]*\0)"
)


def packets_metadata(reported: Iterable[bytes], file: bytes) -> Metadata:
    """The packets that the decoder reported come first."""
    packets = [packet for packet in reported if packet]
    unpacked = _compressed(file) if file.startswith(b"\x89PNG") else _extended(file)
    others = [packet for packet in (*unpacked, *_plain(file)) if not any(packet in known for known in packets)]
    found = fields.merge([*map(_read, packets + others), *map(rejection_in, _wide(file))])
    # Only a sidecar's count: cameras write empty fields of their own, and editors leave a stale orientation.
    return replace(found, emptied=(), orientation=None, extension="")


def _read(packet: bytes) -> Metadata:
    try:
        return xmp_metadata(packet)
    except UnreadableFile:  # damage must not publish a rejected photo
        return rejection_in(packet)


def _places(needle: bytes, file: bytes, most: int = _MOST_PACKETS) -> Iterator[int]:
    at = -1
    for _ in range(most):
        if (at := file.find(needle, at + 1)) < 0:
            return
        yield at


def _plain(file: bytes) -> Iterator[bytes]:
    end = 0
    for at in _places(_NAMESPACE.encode(), file):
        if at >= end:
            opening = _OPENING.search(file, max(end, at - 500), at)
            start, closing = (opening.start(), b"</%b>" % opening[1]) if opening else (at, b"RDF>")
            end = file.find(closing, at, at + _MOST_BYTES)
            end = end + len(closing) if end >= 0 else at + (1 << 16)
            yield file[start:end]


def _wide(file: bytes) -> Iterator[bytes]:
    """Where packets in UTF-16 or UTF-32 lie, in either byte order."""
    for namespace in _WIDE_NAMESPACES:
        for at in _places(namespace, file):
            yield file[at : at + (1 << 20)]


def _extended(file: bytes) -> Iterator[bytes]:
    """JPEG cuts a large packet into segments, each led by the packet's digest and length, and its own offset."""
    starts = _places(_EXTENSION, file, _MOST_BYTES >> 14)
    if parts := sorted(file[at + len(_EXTENSION) : at - 2 + int.from_bytes(file[at - 2 : at])] for at in starts):
        yield from _plain(b"".join(part[40:] for part in parts))


def _compressed(png: bytes) -> Iterator[bytes]:
    for _, chunk in zip(range(_MOST_PACKETS), _PNG_TEXT.finditer(png), strict=False):
        with suppress(zlib.error, ValueError):
            text = zlib.decompressobj().decompress(memoryview(png)[chunk.end() :], _MOST_BYTES)
            hexadecimal = chunk[1] and chunk[1].startswith(b"Raw")
            yield bytes.fromhex(b"".join(text.split()[2:]).decode()) if hexadecimal else text
