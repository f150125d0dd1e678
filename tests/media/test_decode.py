import struct
import subprocess
import sys
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from io import BytesIO

import cv2
import numpy as np
import pillow_heif
import pytest
import rawpy
from helpers import develop
from PIL import Image, ImageCms, ImageOps, PngImagePlugin
from PIL.ExifTags import IFD, Base

from organiser.errors import UnreadableFile
from organiser.media.decode import decode
from organiser.media.decoders import isolation
from organiser.media.develop import read_metadata
from organiser.media.formats import extra_edges, rendition_edges
from organiser.media.renditions import encode, fit, fitted_size
from organiser.settings import Settings

pytestmark = pytest.mark.filterwarnings("error")

KINDS = ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF", "BMP"]
RAW = "formats/digicam-corpus/PowerShot G2/CRW_0305.CRW"


@cache
def scene(width=192, height=128):
    """Smooth colours with some grain, and no symmetry."""
    chance = np.random.default_rng(1)
    coarse = Image.fromarray(chance.integers(40, 216, (4, 6, 3), np.uint8))
    smooth = np.asarray(coarse.resize((width, height), Image.Resampling.BILINEAR))
    return Image.fromarray(smooth + chance.integers(0, 8, (height, width, 1), np.uint8))


def flat(colour, mode="RGB"):
    return Image.new(mode, (64, 64), colour)


def saved(image, kind="JPEG", **options):
    file = BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(file, **options)
    else:
        image.copy().save(file, kind, **options)
    return file.getvalue()


def pixels_of(data, long_edge=1600):
    return decode(data, ".jpg", long_edge).pixels


def difference(pixels, expected):
    assert pixels.shape == np.shape(expected)
    return np.abs(pixels.astype(int) - np.asarray(expected)).mean()


def colour_of(data):
    return pytest.approx(pixels_of(data)[32, 32].tolist(), abs=3)


def turned(orientation):
    exif = Image.Exif()
    exif[Base.Orientation] = orientation
    return exif.tobytes()


@pytest.mark.parametrize("kind", KINDS)
def test_the_content_decides_the_format(kind):
    for extension in (".png", ".NEF"):
        decoded = decode(saved(scene(), kind), extension, 96)
        assert (decoded.width, decoded.height) == (192, 128)
        assert decoded.pixels.dtype == np.uint8 and decoded.pixels.flags.c_contiguous
        assert difference(decoded.pixels, scene().resize((96, 64))) < 4


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", KINDS[:6])
def test_orientation_is_applied_once(kind, orientation):
    expected = ImageOps.exif_transpose(Image.open(BytesIO(saved(scene(), "PNG", exif=turned(orientation)))))
    decoded = decode(saved(scene(), kind, exif=turned(orientation)), "", 1600)
    assert (decoded.width, decoded.height) == expected.size
    assert difference(decoded.pixels, expected) < 4


@pytest.mark.parametrize("own", [1, 2, 6, 7])
@pytest.mark.parametrize("kind", KINDS[:6])
def test_a_sidecars_orientation_replaces_the_files_and_quarter_turns_follow(kind, own):
    data = saved(scene(), kind, exif=turned(own))
    assert difference(decode(data, "", 1600, orientation=8).pixels, np.rot90(scene())) < 4
    decoded = decode(data, "", 1600, orientation=3, rotate=3)
    assert (decoded.width, decoded.height) == (128, 192)
    assert difference(decoded.pixels, np.rot90(scene(), -1)) < 4


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
@pytest.mark.parametrize(
    ("size", "shape"),
    [((1, 1), (1, 1)), ((20_000, 1), (1, 16384)), ((3, 901), (901, 3)), ((101, 43), (43, 100)), ((7, 5), (5, 7))],
)
def test_tiny_and_thin_pictures(kind, size, shape):
    pixels = pixels_of(saved(Image.new("RGB", size, (200, 100, 50)), kind), 100)
    assert difference(pixels, np.full((*shape, 3), (200, 100, 50))) < 2


@pytest.mark.parametrize("long_edge", [100, 240, 360, 500, 600, 900])
def test_scaled_decoding_does_not_shift_the_picture(long_edge):
    stripes = np.broadcast_to((np.arange(1001) // 50 % 2 * 255).astype(np.uint8), (403, 1001))
    data = saved(Image.fromarray(stripes), quality=95)
    pixels = pixels_of(data, long_edge)
    expected = Image.open(BytesIO(data)).convert("RGB").resize(pixels.shape[1::-1], Image.Resampling.LANCZOS)
    assert pixels.shape[1] == long_edge
    assert difference(pixels, expected) < 8


@pytest.mark.parametrize(
    ("image", "kind", "expected"),
    [
        (flat(90, "L"), "JPEG", [90] * 3),
        (flat(1, "1"), "TIFF", [255] * 3),
        (flat((10, 200, 30)).quantize(), "PNG", [10, 200, 30]),
        (flat(0x4040, "I;16"), "PNG", [64] * 3),
        (flat(0x4040, "I;16"), "TIFF", [64] * 3),
        (flat(0x4040, "I"), "TIFF", [64] * 3),
        (flat(0.25, "F"), "TIFF", [64] * 3),
        (flat((0, 255, 255, 55), "CMYK"), "JPEG", [200, 0, 0]),
        (flat((0, 255, 255, 55), "CMYK"), "TIFF", [200, 0, 0]),
        (flat((128, 128, 128), "LAB"), "TIFF", [119] * 3),
        (flat((0, 0, 255, 128), "RGBA"), "PNG", [127, 127, 255]),
        (flat((0, 0), "LA"), "PNG", [255] * 3),
    ],
)
def test_pixel_modes(image, kind, expected):
    assert colour_of(saved(image, kind)) == expected


def test_sixteen_bit_colour_is_scaled():
    data = cv2.imencode(".png", np.full((64, 64, 3), (0x2020, 0x4040, 0x8080), np.uint16))[1].tobytes()
    assert colour_of(data) == [128, 64, 32]


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP"])
def test_what_lies_under_transparency_does_not_show(kind):
    image = scene().copy()
    image.putalpha(0)
    assert pixels_of(saved(image, kind, lossless=True, exact=True), 50).min() == 255


@pytest.mark.parametrize("kind", ["GIF", "PNG"])
def test_a_transparent_palette_entry(kind):
    assert colour_of(saved(flat("red").quantize(), kind, transparency=0)) == [255] * 3


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "TIFF", "MPO"])
def test_the_first_frame_stands_for_the_rest(kind):
    assert colour_of(saved(flat("red"), kind, save_all=True, append_images=[flat("blue")])) == [255, 0, 0]


# (200, 100, 50) of each space in sRGB, from the spaces' published matrices.
FROM_P3, FROM_ADOBE_RGB = [215, 93, 31], [227, 100, 42]


@pytest.mark.parametrize(
    "name",
    [
        "wide-gamut/P3-sRGB-color-bars.jpg",
        "wide-gamut/rgb-to-gbr-test.jpg",
        "libjxl-16bit/Nikon-D300-12bit_2020_g1_dt.png",
        "exif-samples/tiff/BSG1.tiff",
    ],
)
def test_profiles_agree_with_littlecms(shared_photos, name):
    data = (shared_photos / "formats" / name).read_bytes()
    image = Image.open(BytesIO(data))
    profiles = BytesIO(image.info["icc_profile"]), ImageCms.createProfile("sRGB")
    assert difference(pixels_of(data), ImageCms.profileToProfile(image, *profiles, outputMode="RGB")) < 0.5


@pytest.mark.parametrize("kind", KINDS[:6])
def test_a_display_p3_profile_in_every_format(shared_photos, kind):
    profile = pillow_heif.open_heif(shared_photos / "formats/exif-samples/heic/IMG_5195.HEIC").info["icc_profile"]
    assert colour_of(saved(flat((200, 100, 50)), kind, icc_profile=profile, quality=95)) == FROM_P3


def icc(device, space, connection, tag, content):
    """A profile with one tag."""
    white = struct.pack(">3i", 63190, 65536, 54061)
    header = struct.pack(">I4xI4s4s4s12x4s", 144 + len(content), 2 << 24, device, space, connection, b"acsp")
    return (
        (header.ljust(68, b"\0") + white).ljust(128, b"\0") + struct.pack(">I4sII", 1, tag, 144, len(content)) + content
    )


def test_a_grey_profile():
    linear = icc(b"mntr", b"GRAY", b"XYZ ", b"kTRC", b"curv" + bytes(8))
    assert colour_of(saved(flat(55, "L"), icc_profile=linear)) == [128] * 3


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_a_cmyk_profile(kind):
    # A press that prints cyan as mid grey, black as black, and the other inks not at all.
    table = bytes([255, 128, 128, 0, 128, 128] * 4 + [128, 128, 128, 0, 128, 128] * 4)
    ramp, identity = bytes(range(256)), (np.eye(3) * 65536).astype(">i4").tobytes()
    lut = b"mft1" + bytes([0, 0, 0, 0, 4, 3, 2, 0]) + identity + ramp * 4 + table + ramp * 3
    profile = icc(b"prtr", b"CMYK", b"Lab ", b"A2B0", lut)
    assert colour_of(saved(flat((255, 0, 0, 0), "CMYK"), kind, icc_profile=profile)) == [119] * 3


def test_colour_given_by_code_points():
    orange = flat((200, 100, 50))
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"cICP", bytes([12, 13, 0, 1]))
    heif = saved(orange, "HEIF", color_primaries=12, transfer_characteristics=13, quality=95)
    avif = saved(orange, "AVIF", quality=95).replace(b"nclx\0\x01", b"nclx\0\x0c")
    for data in (saved(orange, "PNG", pnginfo=chunks), heif, avif):
        assert colour_of(data) == FROM_P3


@pytest.mark.parametrize(
    ("chunk", "content", "level", "expected"),
    [
        (b"gAMA", struct.pack(">I", 100_000), 55, 128),
        (b"gAMA", struct.pack(">I", 45_455), 20, 20),
        (b"cHRM", bytes(32), 55, 55),
        (b"cICP", bytes([9, 16, 0, 1]), 108, 127),  # PQ: 42.5 cd/m² is 21% of paper white
        (b"cICP", bytes([9, 18, 0, 1]), 118, 126),  # HLG
    ],
)
def test_tone_curves(chunk, content, level, expected):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(chunk, content)
    assert colour_of(saved(flat((level,) * 3), "PNG", pnginfo=chunks)) == [expected] * 3


def test_adobe_rgb_that_a_camera_declares_without_a_profile():
    exif = Image.Exif()
    exif[IFD.Exif] = {Base.ColorSpace: 0xFFFF, IFD.Interop: {1: "R03"}}
    assert colour_of(saved(flat((200, 100, 50)), exif=exif.tobytes())) == FROM_ADOBE_RGB


def test_a_profile_that_does_not_fit_is_ignored():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for profile in (b"junk", srgb[:200], srgb.replace(b"RGB ", b"CMYK"), srgb[:300].ljust(len(srgb), b"\0")):
        assert colour_of(saved(flat((200, 100, 50)), icc_profile=profile)) == [200, 100, 50]
    assert colour_of(saved(flat(90, "L"), icc_profile=srgb)) == [90] * 3


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a picture"),
        (b"P6 1 1 255 abc", "not a picture"),
        (bytes(999), "still being copied"),
    ],
    ids=range(4),
)
def test_reasons(data, reason):
    with pytest.raises(UnreadableFile, match=reason):
        pixels_of(data)


@pytest.mark.parametrize("side", [20_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    jpeg = saved(flat("red")).replace(b"\x08\0\x40\0\x40", struct.pack(">BHH", 8, side, side))
    png = saved(flat("red"), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    for data in (jpeg, png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]):
        with pytest.raises(UnreadableFile, match="too many pixels"):
            pixels_of(data)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        *((kind, {}) for kind in KINDS),
        ("JPEG", {"progressive": True}),
        ("JPEG", {"restart_marker_rows": 1}),
        ("WEBP", {"lossless": True}),
        ("TIFF", {"compression": "tiff_lzw"}),
        ("TIFF", {"compression": "jpeg"}),
        ("TIFF", {"compression": "tiff_adobe_deflate"}),
    ],
)
def test_a_file_still_being_copied_is_refused_quietly(kind, options, capfd):
    data = saved(scene(384, 256), kind, **options)
    for written in range(len(data) // 23, len(data) - 100, len(data) // 23):
        for partial in (data[:written], data[:written].ljust(len(data), b"\0")):
            with pytest.raises(UnreadableFile):
                pixels_of(partial)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("kind", KINDS)
def test_black_borders_and_padding_are_not_taken_for_an_unfinished_copy(kind):
    image = Image.new("RGB", (192, 1200))
    image.paste(scene(), (0, 100))
    assert difference(pixels_of(saved(image, kind) + bytes(5000)), image) < 2


def test_heif_whose_exif_ends_in_zeros():
    assert difference(pixels_of(saved(scene(), "HEIF", exif=turned(1) + bytes(500))), scene()) < 4


def with_zeroed_scan_parameters(data):
    return data.replace(b"\x03\x11\x00\x3f\x00", b"\x03\x11\x00\x00\x00")


QUIRKS = {
    "motion photo": lambda data: data + b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 9,
    "gain map": lambda data: data + saved(flat(90, "L")),
    "stray header bytes": lambda data: data.replace(b"\xff\xdb", b"\0\0\0\xff\xdb", 1),
    "unknown JFIF version": lambda data: data.replace(b"JFIF\0\x01", b"JFIF\0\x03"),
    "padding before the end": lambda data: data[:-2] + bytes(2000) + data[-2:],
    "bytes before the end": lambda data: data[:-2] + b"vendor data" * 3 + data[-2:],
    "zeroed scan parameters": with_zeroed_scan_parameters,
    "Samsung panorama": lambda data: with_zeroed_scan_parameters(data)[:-2] + b"\0\0\x01\x0a\xff\x19 SEFT",
}


@pytest.mark.parametrize("quirk", QUIRKS)
def test_harmless_jpeg_quirks_pass_and_hide_no_gap(quirk):
    data = saved(scene(384, 256))
    odd = QUIRKS[quirk](data)
    assert odd != data
    assert difference(pixels_of(odd, 150), pixels_of(data, 150)) < 0.5
    half = len(data) // 2
    for partial in (odd[:half], odd[:half].ljust(len(odd), b"\0"), odd[:half] + odd[half + 2000 :]):
        with pytest.raises(UnreadableFile):
            pixels_of(partial)


@pytest.mark.parametrize("options", [{"progressive": True}, {"restart_marker_rows": 1}])
def test_a_gap_or_a_hole_in_any_kind_of_jpeg_is_refused(options):
    data = saved(scene(768, 512), quality=95, **options)
    for at in range(len(data) // 3, len(data) - 9000, len(data) // 7):
        for filling in (b"", bytes(4096)):
            with pytest.raises(UnreadableFile):
                pixels_of(data[:at] + filling + data[at + 4096 :])


def test_any_size_shrinks_to_exactly_the_size_asked_for():
    chance = np.random.default_rng(3)
    for width, height, edge in chance.integers(1, (900, 900, 200), (300, 3)).tolist():
        pixels = fit(np.full((height, width, 3), 77, np.uint8), edge)
        assert pixels.shape[1::-1] == fitted_size(width, height, edge)
        assert pixels.min() == pixels.max() == 77


@pytest.mark.parametrize("edge", [90, 200, 330, 400])
def test_fine_stripes_shrink_to_an_even_grey(edge):
    stripes = np.broadcast_to((np.arange(801) % 2 * 255).astype(np.uint8)[None, :, None], (601, 801, 3))
    assert fit(np.ascontiguousarray(stripes), edge)[5:-5, 5:-5].std() < 2


def test_unusual_chroma_subsampling():
    data = saved(Image.new("RGB", (96, 8), (128, 128, 128))).replace(b"\x03\x01\x22", b"\x03\x01\x31")
    blocks = int(("001010" * 3 + "0000" * 2) * 4, 2).to_bytes(13)  # flat grey, three to one
    header = data[: data.index(b"\x00\x3f\x00") + 3]
    assert difference(pixels_of(header + blocks + data[-2:], 10), np.full((4, 48, 3), 128)) == 0
    with pytest.raises(UnreadableFile):
        pixels_of(header + blocks[:6])


def test_a_huge_panorama_is_never_held_at_full_size():
    small = saved(Image.new("RGB", (16, 16), (128, 128, 128)))
    scan = small.index(b"\x00\x3f\x00") + 3
    header = small[:scan].replace(b"\x08\0\x10\0\x10", struct.pack(">BHH", 8, 5504, 40_000))
    panorama = header + small[scan:-2] * (5504 * 40_000 // 256) + small[-2:]  # one grey block, repeated
    script = """import sys, tracemalloc
from organiser.media.decode import decode
data = sys.stdin.buffer.read()
tracemalloc.start()
decoded = decode(data, ".jpg", 1600)
print(decoded.width, *decoded.pixels.shape, decoded.pixels.min(), tracemalloc.get_traced_memory()[1])"""
    run = subprocess.run([sys.executable, "-c", script], input=panorama, capture_output=True, check=True)
    *found, peak = map(int, run.stdout.split())
    assert found == [40_000, 640, 4651, 3, 128]
    assert peak < 50e6


def directory(at, entries):
    """A TIFF directory of bytes, text and single numbers, padded to 512 bytes."""
    table = values = b""
    for tag, value in sorted(entries.items()):
        kind = {bytes: 1, str: 2, int: 4, tuple: 3}[type(value)]
        content = value.encode() + b"\0" if kind == 2 else np.array(value, {3: "<u2", 4: "<u4"}.get(kind)).tobytes()
        table += struct.pack("<HHI", tag, kind, len(content) // {3: 2, 4: 4}.get(kind, 1))
        table += content.ljust(4, b"\0") if len(content) <= 4 else struct.pack("<I", at + 256 + len(values))
        values += content
    return ((struct.pack("<H", len(entries)) + table).ljust(256, b"\0") + values).ljust(512, b"\0")


def dng(orientation):
    """A 300×200 RAW file, red on the left and blue on the right, whose 192×128 preview is `scene()`."""
    mosaic = np.full((200, 300), 2000, "<u2")
    mosaic[::2, :150:2] = mosaic[1::2, 151::2] = 40_000
    preview = saved(scene())
    main = {254: 1, 256: 192, 257: 128, 258: (8, 8, 8), 259: 7, 262: 6, 273: 1032, 277: 3, 279: len(preview)}
    main |= {Base.Make: "Acme", Base.Model: "One", Base.Orientation: (orientation,)}
    main |= {Base.SubIFDs: 520, Base.DNGVersion: b"\1\4\0\0"}
    sensor = {254: 0, 256: 300, 257: 200, 258: 16, 259: 1, 262: 32803, 273: 1032 + len(preview), 277: 1}
    sensor |= {279: mosaic.nbytes, 33421: (2, 2), 33422: b"\0\1\1\2"}
    return b"II*\0\x08\0\0\0" + directory(8, main) + directory(520, sensor) + preview + mosaic.tobytes()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_large_enough_raw_preview_is_used_and_turned(orientation):
    expected = pixels_of(saved(scene(), exif=turned(orientation)), 120)
    assert difference(decode(dng(orientation), ".dng", 120).pixels, expected) == 0


@pytest.mark.parametrize(
    ("orientation", "size", "top_left"), [(1, (300, 200), 0), (6, (200, 300), 0), (8, (200, 300), 2)]
)
def test_raw_is_developed_and_turned(orientation, size, top_left):
    decoded = decode(dng(orientation), ".dng", 240)
    assert (decoded.width, decoded.height, decoded.metadata.camera) == (*size, "Acme One")
    assert max(decoded.pixels.shape) == 240
    assert decoded.pixels[10, 10].argmax() == top_left


def test_raw_whose_preview_cannot_be_decoded_is_developed(monkeypatch):
    class Canon(rawpy.RawPy):
        def extract_thumb(self):
            raise NotImplementedError("thumb type: 6")

    def open_raw(file):
        raw = Canon()
        raw.open_buffer(file)
        return raw

    monkeypatch.setattr(rawpy, "imread", open_raw)
    assert decode(dng(1), ".cr3", 120).pixels[10, 10].argmax() == 0


def test_unfinished_raw_is_refused(capfd):
    data = dng(1)
    for partial in (data[:50_000], data[:50_000].ljust(len(data), b"\0")):
        with pytest.raises(UnreadableFile, match="truncated"):
            decode(partial, ".dng", 240)
    assert capfd.readouterr().err == ""


def test_a_real_raw_file(shared_photos):
    data = (shared_photos / RAW).read_bytes()
    preview, developed = decode(data, ".crw", 480), decode(data, ".jpg", 1000)
    assert (preview.pixels.shape, developed.pixels.shape) == ((360, 480, 3), (744, 1000, 3))
    assert (developed.width, developed.height, developed.metadata.camera) == (
        2312,
        1720,
        "Canon PowerShot G2",
    )


def test_real_orientations(shared_photos):
    def sample(name):
        return pixels_of((shared_photos / "formats" / name).read_bytes())

    kimono = sample("avif-link-u/kimono.avif")
    assert difference(sample("avif-link-u/kimono.rotate90.avif"), kimono) < 4
    assert difference(sample("avif-link-u/kimono.mirror-horizontal.avif"), kimono) < 4
    assert difference(sample("avif-link-u/kimono.crop.avif"), kimono[39:369, 272:657]) < 4
    assert sample("pillow-heif/arrow.heic").shape == (1600, 1200, 3)


def test_every_real_sample_decodes(shared_photos, capfd):
    others = (".xmp", ".mp4", ".heic", ".crw")
    paths = [path for path in (shared_photos / "formats").rglob("*.*") if path.suffix.lower() not in others]
    paths.append(shared_photos / "newer/8bit-sRGB.jxl")
    assert len(paths) > 60
    for path in paths:
        decoded = decode(path.read_bytes(), path.suffix, 200)
        assert max(decoded.pixels.shape) == min(200, max(decoded.width, decoded.height)), path
    assert capfd.readouterr().err == ""


def test_fit_never_enlarges():
    pixels = np.asarray(scene())
    assert fit(pixels, 192) is pixels
    assert difference(fit(pixels, 48), scene().resize((48, 32), Image.Resampling.LANCZOS)) < 0.5


def test_a_rendition_holds_only_pixels():
    source = saved(scene(), exif=turned(1), comment="secret", xmp=b"secret")
    rendition = Image.open(BytesIO(encode(pixels_of(source), 85)))
    assert [name for name, _ in rendition.applist] == ["APP0"]
    assert difference(np.asarray(rendition), scene()) < 4


@pytest.mark.parametrize("name", ["Apple_iPhone_4S.jpg", "Leica_T_(Typ_701).jpg", "Nikon_D90.jpg"])
def test_renditions_match_a_full_decode_in_quality_and_size(shared_photos, name):
    def psnr(data, reference):
        return cv2.PSNR(np.asarray(Image.open(BytesIO(data))), np.asarray(reference))

    data = (shared_photos / "camera" / name).read_bytes()
    full, large = ImageOps.exif_transpose(Image.open(BytesIO(data))), pixels_of(data)
    for pixels in (large, fit(large, 480)):
        reference = full.resize(pixels.shape[1::-1], Image.Resampling.LANCZOS)
        ours, slow = encode(pixels, 85), saved(reference, quality=85, optimize=True, progressive=True)
        assert psnr(ours, reference) > psnr(slow, reference) - 1
        assert len(ours) < 1.1 * len(slow)


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"quality": 85}, True),
        ({"quality": 40, "restart_marker_rows": 1}, True),
        ({"quality": 86}, False),
        ({"quality": 80, "exif": turned(3)}, False),
        ({"quality": 80, "subsampling": 0}, False),
        ({"quality": 80, "progressive": True}, False),
    ],
)
def test_a_small_jpeg_is_not_encoded_again_but_loses_its_metadata(tmp_path, options, kept):
    data = saved(scene(), comment="secret", xmp=b"secret", **options)
    for content, same in (data + b"secret", kept), (data[:-2] + b"secret" * 5 + data[-2:], False):
        (path := tmp_path / "a.jpg").write_bytes(content)
        (rendition,) = develop(str(path), Settings()).images.values()
        assert b"secret" not in rendition
        assert [name for name, _ in Image.open(BytesIO(rendition)).applist] == ["APP0"]
        assert (difference(pixels_of(rendition), pixels_of(data)) == 0) == same


def test_nothing_rides_along_with_a_small_jpeg(tmp_path):
    def segment(marker, content):
        return bytes([0xFF, marker]) + struct.pack(">H", len(content) + 2) + content

    data, words = saved(scene(), quality=80), b"secret" * 10 + b"...."
    codes = bytes(15) + b"\x40" + words
    extras = [segment(marker, words) for marker in (*range(0xE0, 0xF0), 0xFE, 0xDC)]
    extras += [segment(0xDB, bytes([slot]) + words) for slot in (0, 3)] + [segment(0xC4, b"\x13" + codes), words]
    for extra in extras:
        for at in (2, data.index(b"\xff\xdb"), len(data) - 2):
            (path := tmp_path / "a.jpg").write_bytes(data[:at] + extra + data[at:])
            assert b"secret" not in b"".join(getattr(develop(str(path), Settings()), "images", {}).values())

    picture = scene()
    picture.paste("red", (184, 0, 192, 128))
    size, cropped = struct.pack(">BHH", 8, 128, 192), struct.pack(">BHH", 8, 128, 180)
    path.write_bytes(saved(picture, quality=80).replace(size, cropped))
    (rendition,) = develop(str(path), Settings()).images.values()
    uncropped = np.asarray(Image.open(BytesIO(rendition.replace(cropped, size))))
    assert difference(uncropped[:, 184:], np.asarray(picture)[:, 184:]) > 30


@pytest.mark.parametrize(
    ("shape", "image_size", "edges", "extra"),
    [
        ((4000, 3000), 1600, (1600, 480), ()),
        ((1080, 2520), 1600, (1600, 480), ()),
        ((300, 200), 1600, (300, 300), ()),
        ((9600, 1200), 1600, (5120, 1536), ()),
        ((1000, 60_000), 1600, (16384, 1920), ()),
        ((6000, 4000), 5120, (5120, 480), (1280, 2560)),
    ],
)
def test_rendition_sizes(shape, image_size, edges, extra):
    settings = Settings(image_size=image_size)
    assert (rendition_edges(*shape, settings), extra_edges(*shape, settings)) == (edges, extra)


@pytest.mark.parametrize("kind", KINDS[:6])
def test_metadata_alone_is_what_developing_finds(tmp_path, kind):
    exif = Image.Exif()
    exif[Base.Model] = "One"
    (path := tmp_path / "a.jpg").write_bytes(saved(scene(), kind, exif=exif.tobytes()))
    assert read_metadata(str(path)) == develop(str(path), Settings()).facts.metadata
    assert read_metadata(str(path)).camera == "One"


def test_huge_pictures_are_held_one_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(isolation, "HUGE_PIXELS", 192 * 128)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with ThreadPoolExecutor() as pool:
        with isolation.room_for(192, 128):
            assert pool.submit(pixels_of, saved(scene(96, 64), "PNG")).result().shape == (64, 96, 3)
            huge = pool.submit(pixels_of, saved(scene(), "PNG"))
            assert not wait([huge], 0.3).done
        assert huge.result().shape == (128, 192, 3)
