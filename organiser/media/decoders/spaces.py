"""RGB colour spaces as three curves and a matrix, from an ICC profile or from the numbers in a file."""

import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

LEVELS: Floats = np.linspace(0, 1, 256)

_D65 = (0.3127, 0.3290)
_D50_XYZ = np.array([0.9642, 1.0, 0.8249])
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])
_PAPER_WHITE = 203  # cd/m², where HDR pictures put the white of an ordinary one (ITU-R BT.2408)

# Code points of ITU-T H.273, which HEIF, AVIF and PNG share.
_P3_PRIMARIES = (0.680, 0.320, 0.265, 0.690, 0.150, 0.060)
_CHROMATICITIES = {
    9: (*_D65, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046),
    11: (0.314, 0.351, *_P3_PRIMARIES),
    12: (*_D65, *_P3_PRIMARIES),
}
_CURVES: dict[int, float | str] = {4: 2.2, 5: 2.8, 8: 1.0, 16: "pq", 17: 2.6, 18: "hlg"}


class RgbSpace(NamedTuple):
    curves: Floats  # linear light for each of 256 levels and 3 channels
    to_xyz: Floats  # adapted to D50, as in ICC profiles

    def is_sound(self) -> bool:
        """Whether black is dark, white is light and the primaries are distinct."""
        rising = (self.curves[-1] - self.curves[0] > 0.5).all()
        return bool(rising and np.isfinite(self.curves).all() and abs(np.linalg.det(self.to_xyz)) > 0.01)


class Described(NamedTuple):
    """A space given by numbers rather than by a profile."""

    chromaticities: tuple[float, ...]  # x and y of white, red, green and blue
    curve: float | str  # a gamma, "srgb", "pq" or "hlg"

    def rgb_space(self) -> RgbSpace:
        x, y = np.reshape(self.chromaticities, (4, 2)).T
        points = np.array([x, y, 1 - x - y])
        white, primaries = points[:, 0] / y[0], points[:, 1:]
        adapt = np.linalg.solve(_BRADFORD, np.diag(_BRADFORD @ _D50_XYZ / (_BRADFORD @ white)) @ _BRADFORD)
        to_xyz = adapt @ (primaries * np.linalg.solve(primaries, white))
        return RgbSpace(np.column_stack([_named_curve(self.curve)] * 3), to_xyz)


SRGB = Described((*_D65, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06), "srgb")
ADOBE_RGB = Described((*_D65, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06), 563 / 256)


def from_code_points(primaries: int, transfer: int) -> Described:
    """Unspecified values and the video curves count as sRGB."""
    return Described(_CHROMATICITIES.get(primaries, SRGB.chromaticities), _CURVES.get(transfer, "srgb"))


def from_png_chunks(chromaticities: tuple[float, ...], gamma: float) -> Described:
    """Nonsense is ignored, and so is a gamma of 1/2.2, which programs write when they mean sRGB."""
    usable = len(chromaticities) == 8 and all(0 <= value < 1 for value in chromaticities)
    if usable:
        corners = np.column_stack([np.reshape(chromaticities[2:], (3, 2)), np.ones(3)])
        usable = np.linalg.det(corners) > 0.05 and all(0.2 < value < 0.5 for value in chromaticities[:2])
    curve = 1 / gamma if 0.2 < gamma < 2 and abs(gamma - 1 / 2.2) > 0.01 else "srgb"
    return Described(chromaticities if usable else SRGB.chromaticities, curve)


def from_profile(profile: bytes) -> RgbSpace | None:
    """None unless the profile consists of curves and a matrix."""
    try:
        (count,) = struct.unpack_from(">I", profile, 128)
        table = struct.iter_unpack(">4sII", profile[132 : 132 + 12 * min(count, 100)])
        tags = {name: profile[at : at + size] for name, at, size in table}
        if b"A2B0" in tags:
            return None
        to_xyz = np.column_stack([_fixed_point(tags[name], 8, 3) for name in (b"rXYZ", b"gXYZ", b"bXYZ")])
        with np.errstate(all="ignore"):
            curves = np.column_stack([_profile_curve(tags[name]) for name in (b"rTRC", b"gTRC", b"bTRC")])
    except struct.error, LookupError, ValueError:
        return None
    return RgbSpace(curves, to_xyz)


def srgb_encoded(linear: Floats) -> Floats:
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def _fixed_point(tag: bytes, offset: int, count: int) -> Floats:
    return np.frombuffer(tag, ">i4", count, offset).astype(np.float64) / 65536


def _profile_curve(tag: bytes) -> Floats:
    if tag.startswith(b"curv"):
        points = np.frombuffer(tag, ">u2", int.from_bytes(tag[8:12]), 12)
        if len(points) < 2:
            return _named_curve(float(points[0]) / 256 if len(points) else 1.0)
        return np.asarray(np.interp(LEVELS, np.linspace(0, 1, len(points)), points / 65535))
    kind = int.from_bytes(tag[8:10])
    given = _fixed_point(tag, 12, (1, 3, 4, 5, 7)[kind]).tolist()
    gamma, a, b, c, d, e, f = given + [1, 1, 0, 0, 0, 0, 0][len(given) :]
    power: Floats = (a * LEVELS + b).clip(0) ** gamma
    return np.asarray(power + c if kind < 3 else np.where(d <= LEVELS, power + e, c * LEVELS + f))


def _named_curve(curve: float | str) -> Floats:
    if not isinstance(curve, str):
        return LEVELS**curve
    if curve == "srgb":
        return np.where(LEVELS <= 0.04045, LEVELS / 12.92, ((LEVELS + 0.055) / 1.055) ** 2.4)
    if curve == "pq":
        root = LEVELS ** (1 / 78.84375)
        luminance = 10_000 * ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578)
    else:
        bright = (np.exp((LEVELS - 0.55991073) / 0.17883277) + 0.28466892) / 12
        luminance = 1000 * np.where(LEVELS <= 0.5, LEVELS**2 / 3, bright) ** 1.2
    light = luminance / _PAPER_WHITE
    rolled_off = 1 - 0.5 * np.exp(1 - 2 * light)
    return np.asarray(np.where(light < 0.5, light, rolled_off))
