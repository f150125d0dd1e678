import os
import struct
import threading
import tracemalloc
from datetime import datetime
from io import BytesIO

import numpy as np
import pytest
from clips import H264, contents, ffmpeg, film, first_frame, needs_ffmpeg, view
from helpers import develop, xmp
from PIL import Image
from PIL.ExifTags import IFD, Base

from organiser.errors import UnreadableFile
from organiser.media.develop import read_metadata
from organiser.media.outcome import Failed, content_id
from organiser.media.video import probe
from organiser.media.video.convert import Recipe, convert
from organiser.media.video.programs import Source, Stopped
from organiser.settings import Settings

pytestmark = needs_ffmpeg

HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=none -tag:v hvc1 -c:a aac"


def poster_of(path, **turns):
    developed = develop(str(path), Settings(), **turns)
    return np.asarray(Image.open(BytesIO(developed.images[max(developed.images)])))


def published(path, recipe=None, span=None):
    target = path.parent / "published.mp4"
    convert(Source(str(path), span), target, recipe or Recipe(1920))
    return target


def difference(pixels, expected):
    assert pixels.shape == np.shape(expected)
    return np.abs(pixels.astype(int) - np.asarray(expected)).mean()


def turned_clockwise(path):
    """As a phone that was held upright marks its film."""
    data, one = path.read_bytes(), 1 << 16
    at = data.index(struct.pack(">5i", one, 0, 0, 0, one), data.index(b"tkhd"))
    path.write_bytes(data[:at] + struct.pack(">5i", 0, one, 0, -one, 0) + data[at + 20 :])
    return path


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("-a b:%d'.MP4", H264),
        ("a.mov", HEVC + " -pix_fmt yuv420p10le"),
        ("a.m4v", "-c:v libx264 -pix_fmt yuv444p -an"),
        ("a.3gp", "-c:v h263 -q:v 2 -c:a aac -ar 8000"),
        ("a.avi", "-c:v mjpeg -q:v 2 -pix_fmt yuvj422p -c:a pcm_u8"),
        ("a.mkv", H264 + " -c:a flac -ac 6"),
        ("a.webm", "-c:v libvpx -deadline realtime -b:v 1M -c:a libopus -live 1"),
        ("a.MTS", H264 + " -c:a ac3 -flags +ildct -f mpegts -mpegts_m2ts_mode 1"),
    ],
)
def test_every_container_has_a_poster_and_a_film_that_streams(tmp_path, name, options):
    picture = view(1, (352, 288))
    path = film(tmp_path / name, picture, options + " -aspect 352:288")
    developed = develop(str(path), Settings())
    assert developed.photo_id == content_id(path.read_bytes())
    assert developed.facts.duration == pytest.approx(1, abs=0.2)
    if name.endswith("3gp"):  # H.263 has pixels of 12:11, unless the container says otherwise
        picture = picture.resize((developed.facts.width, 288))
    assert difference(poster_of(path), picture) < 4

    result = published(path)
    streams = contents(result)["streams"]
    assert [each["codec_name"] for each in streams] == (["h264"] if "-an" in options else ["h264", "aac"])
    assert streams[0]["pix_fmt"] == "yuv420p" and streams[-1].get("channels", 1) <= 2
    assert float(contents(result)["format"]["duration"]) == pytest.approx(1, abs=0.2)
    assert result.read_bytes().index(b"moov") < result.read_bytes().index(b"mdat")
    assert difference(first_frame(result), picture) < 4


@pytest.mark.parametrize("options", [H264, HEVC + " -pix_fmt yuv420p"], ids=["copied", "transcoded"])
def test_nothing_private_is_published(tmp_path, options):
    path = film(
        tmp_path / "a.mov",
        view(1),
        options + " -timecode 01:00:00:00 -metadata:s:v handler_name=secret -metadata:s:a handler_name=secret",
        com__apple__quicktime__location__ISO6709="+51.5007-000.1246/",
        com__apple__quicktime__creationdate="2024-05-01T14:00:00+0200",
        com__apple__quicktime__model="iPhone 15",
        serial="secret",
    )
    if options == H264:  # as camcorders write among the frames
        among_frames = "h264_metadata=sei_user_data=17ee8c60f84d11d98cd60800200c9a66+MDPMsecret"
        keeping = ["-map", "0", "-c", "copy", "-movflags", "use_metadata_tags"]
        ffmpeg("-i", path, *keeping, "-bsf:v", among_frames, path := tmp_path / "b.mov")
        assert b"MDPMsecret" in path.read_bytes()
    assert "data" in [each["codec_type"] for each in contents(path)["streams"]]
    metadata = read_metadata(str(path))
    assert (metadata.taken, metadata.camera) == (datetime(2024, 5, 1, 14), "iPhone 15")
    assert metadata == develop(str(path), Settings()).facts.metadata

    result = published(path)
    assert [each["codec_type"] for each in contents(result)["streams"]] == ["video", "audio"]
    assert not [word for word in (b"secret", b"51.5", b"iPhone", b"2024") if word in result.read_bytes()]


@pytest.mark.parametrize(
    ("name", "header"), [("a.mp4", b"uuid" + bytes.fromhex("be7acfcb97a942e89c71999491e3afac")), ("a.avi", b"_PMX")]
)
def test_a_rejection_inside_a_video(tmp_path, name, header):
    data, packet = film(tmp_path / name, view(1)).read_bytes(), xmp(rating=-1)
    if name == "a.avi":
        data = b"RIFF" + struct.pack("<I", len(data) + len(packet)) + data[8:] + header + struct.pack("<I", len(packet))
    else:
        data += struct.pack(">I", 24 + len(packet)) + header
    (tmp_path / name).write_bytes(data + packet)
    assert develop(str(tmp_path / name), Settings()).facts.metadata.flag == "rejected"


def test_a_camera_s_local_time_beats_the_container_s_utc(tmp_path):
    local, exif, thumbnail = datetime(2011, 12, 25, 14, 30, 15), Image.Exif(), BytesIO()
    exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"{local:%Y:%m:%d %H:%M:%S}"
    view(1).save(thumbnail, "JPEG", exif=exif)
    data = film(path := tmp_path / "a.mov", view(1), creation_time="2011-12-25T05:30:15Z").read_bytes()
    for block in thumbnail.getvalue(), b'<CreationDate value="2011-12-25T14:30:15+09:00"/>':
        path.write_bytes(data + struct.pack(">I4s", 8 + len(block), b"free") + block)
        assert read_metadata(str(path)).taken == local

    avchd = "17ee8c60f84d11d98cd60800200c9a66+MDPM" + bytes.fromhex("02 1812201112 1925143015").decode()
    ffmpeg("-i", path, "-c", "copy", "-bsf:v", f"h264_metadata=sei_user_data={avchd}", path := tmp_path / "00001.MTS")
    assert read_metadata(str(path)).taken == local


def test_what_was_trimmed_off_is_not_published(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=d=2:r=10", *H264.split(), whole := tmp_path / "a.mp4")
    ffmpeg("-ss", 1.5, "-i", whole, "-c", "copy", cut := tmp_path / "b.mp4")
    assert [contents(each)["streams"][0]["nb_frames"] for each in (cut, published(cut))] == ["20", "5"]


def test_streams_that_suit_are_copied_and_larger_ones_shrunk(tmp_path):
    def decoded(path):
        return ffmpeg("-i", path, "-map", "0:v", "-f", "md5", "-"), ffmpeg(
            "-i", path, "-vn", "-c:a", "copy", "-f", "md5", "-"
        )

    path = film(tmp_path / "a.mp4", view(1))
    assert decoded(published(path)) == decoded(path)
    assert difference(first_frame(published(path, Recipe(160))), view(1, (160, 120))) < 4


@pytest.mark.parametrize(
    ("edge", "turns", "quarters"),
    [(320, {}, 1), (318, {}, 1), (320, {"rotate": 1}, 2), (320, {"orientation": 6}, 1), (320, {"orientation": 8}, 3)],
)
def test_poster_and_film_are_upright(tmp_path, edge, turns, quarters):
    path = turned_clockwise(film(tmp_path / "a.mp4", view(1)))
    expected = view(1).rotate(-90 * quarters, expand=True)
    assert difference(poster_of(path, **turns), expected) < 4
    frame = first_frame(published(path, Recipe(edge, **turns)))
    assert (frame.shape[0] > frame.shape[1]) == (expected.height > expected.width)
    assert difference(frame, expected.resize(frame.shape[1::-1])) < 4


def test_wide_pixels_are_made_square(tmp_path):
    path = film(tmp_path / "a.mp4", view(1), H264 + " -aspect 2:1")
    for pixels in (poster_of(path), first_frame(published(path))):
        assert difference(pixels, view(1, (480, 240))) < 4


@pytest.mark.parametrize(("transfer", "level"), [("smpte2084", 108), ("arib-std-b67", 118)])
def test_hdr_is_mapped_to_ordinary_range(tmp_path, transfer, level):
    """That level is a mid grey. Shown as it is, HDR is dim and its colours pale."""
    picture = Image.new("RGB", (128, 128), (level,) * 3)
    picture.paste((level + 20, level - 10, level - 10), (0, 0, 64, 128))
    hdr = f" -pix_fmt yuv420p10le -color_primaries bt2020 -color_trc {transfer} -colorspace smpte170m"
    path = film(tmp_path / "a.mov", picture, HEVC + hdr)
    result = published(path)
    assert contents(result)["streams"][0]["color_transfer"] == "bt709"
    for pixels in (poster_of(path), first_frame(result)):
        assert pixels[64, 96].tolist() == pytest.approx([127] * 3, abs=5)
        assert int(pixels[64, 32, 0]) - int(pixels[64, 32, 1]) > 45


def test_the_poster_is_not_the_black_of_a_fade(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=d=4:r=5", "-vf", "fade=in:9:1", *H264.split(), path := tmp_path / "a.mp4")
    assert poster_of(path).std() > 50


def test_a_film_is_made_to_fit_a_limit_or_refused(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=d=2,noise=alls=40:allf=t", *H264.split(), path := tmp_path / "a.mp4")
    assert path.stat().st_size > 300_000
    result = published(path, Recipe(1920, most_bytes=60_000))
    assert result.stat().st_size <= 60_000
    assert float(contents(result)["format"]["duration"]) == pytest.approx(2, abs=0.1)
    with pytest.raises(UnreadableFile, match="too long to fit"):
        published(path, Recipe(1920, most_bytes=2000))


def test_damaged_files_cost_one_short_message(tmp_path, capfd):
    data = film(tmp_path / "a.mp4", view(1), H264 + " -qp 1 -movflags +faststart").read_bytes()
    last = film(tmp_path / "b.mp4", view(1)).read_bytes()
    sound = film(tmp_path / "c.mp4", view(1)), tmp_path / "sound.m4a"
    ffmpeg("-i", sound[0], "-vn", sound[1])
    half = data[: len(data) // 2]
    playlist = b"ffconcat version 1.0\nfile a.mp4\n"
    for content in (b"", b"text", half, half.ljust(len(data), b"\0"), last[:-2000], playlist, sound[1].read_bytes()):
        (path := tmp_path / "broken.mp4").write_bytes(content)
        failed = develop(str(path), Settings())
        assert isinstance(failed, Failed) and failed.lasting
        assert len(failed.reason) < 120 and str(tmp_path) not in failed.reason
    assert capfd.readouterr().err == ""


def test_a_file_that_never_ends_is_given_up(tmp_path, monkeypatch):
    os.mkfifo(path := tmp_path / "a.mp4")
    monkeypatch.setattr(probe, "PROBE_SECONDS", 0.3)
    with pytest.raises(UnreadableFile, match="endless"):
        published(path, span=(0, 1000))


def test_a_conversion_can_be_stopped(tmp_path):
    (stop := threading.Event()).set()
    with pytest.raises(Stopped):
        convert(Source(str(film(tmp_path / "a.mp4", view(1)))), tmp_path / "b.mp4", Recipe(100), stop)


def test_a_video_is_never_held_in_memory(tmp_path):
    path = film(tmp_path / "a.mp4", view(1))
    with path.open("ab") as file:
        file.write(struct.pack(">I4s", 100_000_000, b"free"))
        file.truncate(file.tell() + 100_000_000 - 8)
    tracemalloc.start()
    developed = develop(str(path), Settings())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert developed.facts.file_size > 100e6 and peak < 20e6


def test_the_clip_of_a_motion_photo(tmp_path):
    clip = film(tmp_path / "clip.mp4", view(2)).read_bytes()
    view(1).save(path := tmp_path / "a.jpg")
    still = path.read_bytes()
    assert develop(str(path), Settings()).facts.clip_bytes is None
    path.write_bytes(still + b"MotionPhoto_Data" + clip + b"SEFH\x6b\0\0\0SEFT")
    span = develop(str(path), Settings()).facts.clip_bytes
    assert path.read_bytes()[slice(*span)] == clip
    assert difference(first_frame(published(path, span=span)), view(2)) < 4


def test_real_motion_and_live_photos(shared_photos, tmp_path):
    path = shared_photos / "newer/samsung-one-ui-6.heic"
    convert(Source(str(path), develop(str(path), Settings()).facts.clip_bytes), tmp_path / "a.mp4", Recipe(160))
    assert float(contents(tmp_path / "a.mp4")["format"]["duration"]) > 2

    still = develop(str(shared_photos / "formats/exif-samples/heic/IMG_5195.HEIC"), Settings())
    identifier = {"com__apple__quicktime__content__identifier": "570F1469-09C7-4E50-9875-05F21D5BD166"}
    clip = develop(str(film(tmp_path / "b.mov", view(1), **identifier)), Settings())
    assert still.facts.live_key == clip.facts.live_key != ""
    assert still.facts.clip_bytes is None
