"""A photo's main colours, its hue wheel and its sharpness."""

import cv2
import numpy as np

from organiser.fuzzy.arrays import Floats, Pixels
from organiser.records import Look, Swatch

SWATCHES = 5
SECTORS = 24
SIDE = 32  # of the copy whose colours are counted
GREY_CHROMA = 12  # of 255; a smaller spread between channels is noise or a colour cast

# Colours are clustered in OKLab with a and b stretched, so that light and shade on one surface
# stay together while different hues come apart.
STRETCH = np.array([1, 2.5, 2.5], np.float32)
DISTINCT = 0.11  # the least distance between two swatches in that space

# The constants of sRGB (IEC 61966-2-1) and of Björn Ottosson's OKLab.
_LEVELS = np.arange(256) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4).astype(np.float32)
_TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ],
    np.float32,
)
_TO_OKLAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ],
    np.float32,
)


def look_of(pixels: Pixels) -> Look:
    # Sampling, unlike averaging, keeps the colours of small things pure.
    tiny = np.asarray(cv2.resize(pixels, (SIDE, SIDE), interpolation=cv2.INTER_LINEAR), np.uint8)
    return Look(
        colour=bytes(round(level) for level in cv2.mean(tiny)[:3]).hex(),
        palette=_palette(tiny.reshape(-1, 3).T),
        hue_wheel=_hue_wheel(tiny),
        sharpness=_sharpness(pixels),
    )


def _oklab(channels: Pixels) -> Floats:
    """Colours are columns, here and below: NumPy is much faster along the long axis."""
    return np.asarray(_TO_OKLAB @ np.cbrt(_TO_CONES @ _LINEAR.take(channels)))


def _palette(channels: Pixels) -> tuple[Swatch, ...]:
    points = _oklab(channels) * STRETCH[:, None]
    # Vivid pixels pull harder, so a small bright subject earns a swatch and keeps its colour.
    weights = 1 + 40 * (points[1] ** 2 + points[2] ** 2)
    centres = _seeds(points, weights)
    for _ in range(2):
        distances = (centres**2).sum(0)[:, None] - 2 * centres.T @ points
        members = distances == distances.min(0)
        members = members[members.any(1)]
        pull = members * weights
        pull /= pull.sum(1, keepdims=True)
        centres = points @ pull.T
    colours = np.rint(channels @ pull.T).astype(np.uint8)
    shares = members.sum(1) * 100 / points.shape[1]
    labs = np.rint(_oklab(colours) * 100).astype(int)
    swatches = [
        Swatch(bytes(colour).hex(), round(share), *lab)
        for colour, share, lab in zip(colours.T.tolist(), shares.tolist(), labs.T.tolist(), strict=True)
        if share > 0.5
    ]
    return tuple(sorted(swatches, key=lambda swatch: -swatch.share))


def _seeds(points: Floats, weights: Floats) -> Floats:
    """Start from the commonest colour, then add those both common and far from the ones chosen."""
    steps = np.rint(points / DISTINCT).astype(np.intp)
    cells = (steps[0] * 16 + steps[1] + 8) * 16 + steps[2] + 8
    appeal = np.sqrt(np.bincount(cells, weights)[cells], dtype=np.float32)
    chosen = [appeal.argmax()]
    gaps = np.full(len(cells), np.inf, np.float32)
    while len(chosen) < SWATCHES:
        np.minimum(gaps, np.square(points - points[:, chosen[-1], None]).sum(0), out=gaps)
        merit = appeal * (gaps - (1.3 * DISTINCT) ** 2)
        best = merit.argmax()
        if merit[best] <= 0:
            break
        chosen.append(best)
    return points[:, chosen]


def _hue_wheel(tiny: Pixels) -> bytes:
    hsv = cv2.cvtColor(tiny.astype(np.float32), cv2.COLOR_RGB2HSV).reshape(-1, 3)
    chroma = hsv[:, 1] * hsv[:, 2]
    sectors = (hsv[:, 0] * (SECTORS / 360)).astype(np.intp) % SECTORS
    wheel = np.bincount(sectors, chroma * (chroma > GREY_CHROMA), SECTORS)
    return np.rint(wheel * 255 / max(wheel.max(), 1)).astype(np.uint8).tobytes()


def _sharpness(pixels: Pixels) -> float:
    """The strength of the finest edges. It compares frames of one scene, not different scenes."""
    edges = cv2.Laplacian(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.CV_16S)
    return round(cv2.norm(edges) / float(np.sqrt(edges.size)), 3)
