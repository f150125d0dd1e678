"""Every format but JPEG, JPEG XL and RAW, decoded by Pillow or libheif. Only the first frame or page is used."""

import re
import struct
import warnings
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image as Image
from PIL import UnidentifiedImageError

from organiser.errors import UnreadableFile
from organiser.media.decoders.colour import ColourSpace
from organiser.media.decoders.completeness import check_container, check_decoded
from organiser.media.decoders.isolation import room_for
from organiser.media.decoders.picture import Picture
from organiser.media.decoders.spaces import from_code_points, from_png_chunks
from organiser.media.formats import MOST_PIXELS, TOO_MANY_PIXELS, check_pixel_count
from organiser.media.metadata.exif import orientation
from organiser.media.metadata.tiff import Tags, read_tags
from organiser.media.renditions import Pixels, decoded_size, resize

MATTE = "white"  # the one neutral that is the same in every colour space

Image.MAX_IMAGE_PIXELS = MOST_PIXELS

_TIFF_BITS, _TIFF_PHOTOMETRIC = 258, 262
_NCLX = re.compile(rb"colrnclx\0(.)\0(.)", re.DOTALL)
_CLAP = re.compile(rb"\0\0\0\x28clap(.{32})", re.DOTALL)
_CICP = re.compile(rb"\0\0\0\x04cICP(.)(.)", re.DOTALL)
_HEADER_BYTES = 1 << 16
_STRIP_PIXELS = 1 << 20
_LEFT_TO_FILTER = 1.25

Info = dict[Any, Any]


def read_picture(data: bytes, kind: str, long_edge: int) -> Picture:
    check_container(data, kind)
    opened = _open_heif(data) if kind == "HEIF" else _open(data, kind)
    check_pixel_count(*opened.size)
    with room_for(*opened.size):
        image = _load(opened, data, kind) if isinstance(opened, Image.Image) else _load_heif(opened)
        del opened
        check_decoded(data, kind, image)
        pixels, size, info = shrunk(image, long_edge), image.size, image.info
        del image  # before the next worker is let in
    tags = read_tags(data if kind == "TIFF" else _block(info, "exif") or _hex_profile(info, "exif", "APP1"))
    xmp = _block(info, "xmp") or _hex_profile(info, "xmp")
    turn, turned = (1, orientation(tags)) if kind in ("TIFF", "HEIF") else (orientation(tags), 1)
    return Picture(pixels, size, turn, _colour_space(data, kind, info), tags, xmp, _hex_profile(info, "iptc"), turned)


def heif_blocks(data: bytes) -> tuple[Tags, bytes]:
    """EXIF and XMP, without the slow decode."""
    info = _open_heif(data).info
    return read_tags(_block(info, "exif")), _block(info, "xmp")


def _open(data: bytes, kind: str) -> Image.Image:
    if kind == "AVIF":
        from PIL import AvifImagePlugin

        AvifImagePlugin.DEFAULT_MAX_THREADS = 1
    try:
        with warnings.catch_warnings():
            if kind == "TIFF":  # Pillow would go on without the tags that were cut off
                warnings.filterwarnings("error", "Truncated File Read")
            return Image.open(BytesIO(data), formats=[kind])
    except Image.DecompressionBombError:
        raise UnreadableFile(TOO_MANY_PIXELS) from None
    except UnidentifiedImageError, UserWarning:
        raise UnreadableFile(f"truncated, damaged or unsupported {kind}") from None


def _load(image: Image.Image, data: bytes, kind: str) -> Image.Image:
    image.load()
    if kind == "AVIF" and (found := _CLAP.search(data, 0, _HEADER_BYTES)):
        return image.crop(_clean_aperture(found[1], *image.size))
    if kind == "PNG" and data[24] == 16 and isinstance(key := image.info.get("transparency"), tuple):
        image.info["transparency"] = tuple(level >> 8 for level in key)  # Pillow narrows only the pixels
    return image


def _clean_aperture(box: bytes, full_width: int, full_height: int) -> tuple[int, int, int, int]:
    """The crop that an AVIF asks for. Pillow would show what was cropped away."""
    width, height, right, down = (above / below for above, below in struct.iter_unpack(">iI", box))
    left, top = (
        max(0, round((full_width - width) / 2 + right)),
        max(0, round((full_height - height) / 2 + down)),
    )
    return left, top, min(full_width, left + round(width)), min(full_height, top + round(height))


def _open_heif(data: bytes) -> Any:
    import pillow_heif

    options = pillow_heif.options
    options.DECODE_THREADS = 1
    options.THUMBNAILS = options.DEPTH_IMAGES = options.AUX_IMAGES = False
    return pillow_heif.open_heif(BytesIO(data), remove_stride=False)


def _load_heif(file: Any) -> Image.Image:
    content = file.data
    image = Image.frombytes(file.mode, file.size, content, "raw", file.mode, file.stride)
    image.info = file.info
    return image


def _block(info: Info, name: str) -> bytes:
    value = info.get(name)
    return value if isinstance(value, bytes) else b""


def _hex_profile(info: Info, *names: str) -> bytes:
    """A block that ImageMagick or Exiv2 put in PNG text: its name, its length, then hexadecimal."""
    text = next(filter(None, (info.get(f"Raw profile type {name}") for name in names)), "")
    try:
        return bytes.fromhex("".join(text.split()[2:]))
    except ValueError:
        return b""


def _colour_space(data: bytes, kind: str, info: Info) -> ColourSpace:
    profile = _block(info, "icc_profile")
    if kind == "PNG":
        if found := _CICP.search(data, 0, data.find(b"IDAT")):
            return from_code_points(ord(found[1]), ord(found[2]))
        if not profile and "srgb" not in info and ("gamma" in info or "chromaticity" in info):
            return from_png_chunks(info.get("chromaticity", ()), info.get("gamma", 0))
    if not profile and (nclx := info.get("nclx_profile")):
        return from_code_points(nclx["color_primaries"], nclx["transfer_characteristics"])
    if not profile and kind in ("AVIF", "HEIF") and (found := _NCLX.search(data, 0, _HEADER_BYTES)):
        return from_code_points(ord(found[1]), ord(found[2]))  # Pillow does not report the box
    return profile


def shrunk(image: Image.Image, long_edge: int) -> Pixels:
    """Converted and reduced in strips, so that a huge picture is never held twice."""
    width, height = image.size
    size = decoded_size(width, height, long_edge)
    image = _eight_bit(image) if image.mode[0] in "IF" else image
    factor = max(1, int(max(width, height) / max(size) / _LEFT_TO_FILTER))
    rows = factor * max(1, _STRIP_PIXELS // (factor * width))
    strips = (image.crop((0, top, width, min(top + rows, height))) for top in range(0, height, rows))
    reduced = np.concatenate([np.asarray(_opaque(strip).reduce(factor)) for strip in strips])
    return resize(np.atleast_3d(reduced), size, (width / factor, height / factor))


def _eight_bit(image: Image.Image) -> Image.Image:
    """Grey of 12 to 32 bits, which Pillow would clip."""
    levels = np.asarray(image)
    tiff_tags = getattr(image, "tag_v2", {})
    if image.mode == "F":
        levels = np.nan_to_num(levels, posinf=0, neginf=0)
        white = next((top for top in (1, 255, 65535) if levels.max() <= 2 * top), levels.max())
    elif image.mode == "I":
        white = max(65535, levels.max())
    else:
        white = 2 ** tiff_tags.get(_TIFF_BITS, (16,))[0] - 1
    grey = np.empty(levels.shape, np.uint8)
    for row in range(0, len(levels), 256):
        grey[row : row + 256] = np.rint(levels[row : row + 256] * (255 / white)).clip(0, 255)
    if tiff_tags.get(_TIFF_PHOTOMETRIC) == 0:  # zero is white
        grey = ~grey
    if "transparency" in image.info:
        grey[levels == image.info["transparency"]] = 255
    return Image.fromarray(grey)


def _opaque(image: Image.Image) -> Image.Image:
    mode = "L" if image.mode in ("1", "L", "LA", "La") else "CMYK" if image.mode == "CMYK" else "RGB"
    if not image.has_transparency_data:
        return image if image.mode == mode else image.convert(mode)
    if image.mode != mode + "A":
        image = image.convert(mode + "A")
    flat = Image.new(mode, image.size, MATTE)
    flat.paste(image, mask=image)
    return flat
