"""The colours that characterise a set of photos, and the titles a person might give it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, combinations, repeat
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from organiser.records import Swatch

Palettes = Sequence[Sequence[Swatch]]

SWATCHES = 5
DISTINCT = 14  # the least distance between two colours of a palette
NEUTRAL = "Grey"

# Each family's shades, as OKLCh: lightness and chroma times 100, and hue in degrees.
# fmt: off
SHADES = {
    "Grey": {"Jet Black": (12, 0, 0), "Charcoal": (31, 0, 0), "Grey": (55, 0, 0), "Silver": (76, 0, 0),
             "Pearl White": (95, 0, 0)},
    "Red": {"Burgundy": (32, 10, 15), "Crimson": (48, 18, 20), "Scarlet": (60, 21, 30),
            "Brick Red": (48, 13, 30), "Coral": (70, 15, 30)},
    "Orange": {"Rust": (50, 13, 45), "Orange": (68, 17, 50), "Amber": (73, 14, 70), "Peach": (81, 8, 55),
               "Copper": (60, 11, 55)},
    "Brown": {"Dark Brown": (28, 4, 55), "Chestnut": (41, 8, 48), "Brown": (44, 5, 68), "Taupe": (58, 3, 60),
              "Tan": (63, 6, 70), "Stone": (66, 3, 102), "Sand": (77, 5, 80), "Cream": (91, 4, 90)},
    "Yellow": {"Ochre": (61, 11, 85), "Gold": (77, 14, 88), "Yellow": (88, 17, 102), "Honey": (83, 9, 90)},
    "Green": {"Forest Green": (33, 6, 145), "Olive": (50, 7, 112), "Moss Green": (48, 9, 130),
              "Leaf Green": (61, 14, 135), "Emerald": (60, 13, 160), "Lime": (78, 16, 125),
              "Sage": (66, 5, 135), "Jade": (55, 7, 168), "Mint": (87, 7, 160)},
    "Teal": {"Deep Teal": (34, 5, 200), "Teal": (54, 8, 200), "Turquoise": (73, 11, 195),
             "Aqua": (85, 6, 200)},
    "Blue": {"Midnight Blue": (22, 5, 265), "Deep Blue": (38, 9, 260), "Cobalt": (49, 18, 262),
             "Slate Blue": (46, 3, 252), "Azure": (60, 11, 250), "Steel Blue": (60, 5, 248),
             "Sky Blue": (75, 9, 242), "Pale Blue": (84, 4, 245)},
    "Purple": {"Indigo": (33, 11, 290), "Plum": (36, 8, 330), "Violet": (52, 17, 300),
               "Mauve": (58, 6, 325), "Lavender": (75, 8, 300)},
    "Pink": {"Magenta": (56, 21, 345), "Rose": (62, 11, 5), "Pink": (75, 14, 355), "Blush": (84, 5, 5)},
}
# fmt: on
_COLOURED = {(family, name): at for family in SHADES if family != NEUTRAL for name, at in SHADES[family].items()}
SHORT_NAMES = {
    "Brick Red": "Red",
    "Dark Brown": "Umber",
    "Deep Teal": "Teal",
    "Jet Black": "Black",
    "Leaf Green": "Green",
    "Midnight Blue": "Navy",
    "Moss Green": "Moss",
    "Pearl White": "White",
    "Slate Blue": "Slate",
}
# How much a family counts when a person sums a picture up; the others count 1.
NOTICED = {"Grey": 0.4, "Brown": 0.7}
GREY_CHROMA = 2.3
MONOCHROME_CHROMA = 1.5
MONOCHROME_TITLES = (
    "Black & White",
    "Monochrome",
    "Shades of Grey",
    "Greyscale",
    "Light & Shadow",
    "Grey Tones",
    "Studies in Grey",
    "Without Colour",
)
ONE_COLOUR_TITLES = (
    "Shades of {}",
    "{} Tones",
    "Studies in {}",
    "{} Hues",
    "Mostly {}",
    "{} Moods",
    "{} Palette",
)


class Shade(NamedTuple):
    """The swatches of many photos that go by one name."""

    family: str
    name: str
    swatches: list[Swatch]
    prominence: float


def album_palette(palettes: Palettes) -> tuple[Swatch, ...]:
    """The colours of the best titles and the most prominent others that differ, largest share first."""
    shades = _shades(palettes)
    chosen: list[Swatch] = []
    for shade in [family[0] for family in _main_families(shades)] + shades:
        swatch = _typical(shade.swatches)
        if all(math.dist(_point(swatch), _point(other)) > DISTINCT for other in chosen):
            chosen.append(swatch)
        if len(chosen) == SWATCHES:
            break
    points = [_point(swatch) for swatch in chosen]
    shares = dict.fromkeys(chosen, 0)
    for swatch in chain.from_iterable(palettes):
        gaps = list(map(math.dist, repeat(_point(swatch)), points))
        shares[chosen[gaps.index(min(gaps))]] += swatch.share
    total = sum(shares.values())
    chosen.sort(key=lambda swatch: -shares[swatch])
    return tuple(replace(swatch, share=max(1, round(100 * shares[swatch] / total))) for swatch in chosen)


def colour_titles(palettes: Palettes) -> Iterator[str]:
    """At least eight different titles, the most fitting first."""
    grey = sum(all(_chroma(swatch) <= MONOCHROME_CHROMA for swatch in palette) for palette in palettes)
    if grey >= 0.9 * len(palettes):
        return iter(MONOCHROME_TITLES)
    return iter(dict.fromkeys(_titles(*_main_families(_shades(palettes)))))


def _titles(main: list[Shade], *others: list[Shade]) -> Iterator[str]:
    first = main[0]
    also = [shade for shade in main[1:3] if shade.prominence >= 0.4 * first.prominence]
    seconds = [family[0] for family in others]
    if all(_prominence(other) < 0.3 * _prominence(main) and _area(other) < 0.6 * _area(main) for other in others):
        yield first.name
    for lead in first, *also:
        yield from (_together(lead, second) for second in seconds)
        yield lead.name
    yield from (_together(first, *pair) for pair in combinations(seconds, 2))
    for pattern in ONE_COLOUR_TITLES:
        if first.family != NEUTRAL:
            yield pattern.format(first.family)
        yield pattern.format(first.name)


def _together(*shades: Shade) -> str:
    *names, last = (SHORT_NAMES.get(shade.name, shade.name) for shade in shades)
    return f"{', '.join(names)} & {last}"


def _shades(palettes: Palettes) -> list[Shade]:
    """The most prominent first. A colour counts more for being vivid, and for recurring than for its area."""
    named = defaultdict(list)
    for swatch in chain.from_iterable(palettes):
        named[_name(swatch.lightness, swatch.a, swatch.b)].append(swatch)
    shades = []
    for (family, name), swatches in named.items():
        weight = math.fsum(swatch.share**0.8 * (4 + min(_chroma(swatch), 16)) for swatch in swatches)
        shades.append(Shade(family, name, swatches, weight * NOTICED.get(family, 1)))
    return sorted(shades, key=lambda shade: (-shade.prominence, shade.name))


def _main_families(shades: list[Shade]) -> list[list[Shade]]:
    """The shades of up to four families that a viewer would notice, the most prominent first."""
    by_family = defaultdict(list)
    for shade in shades:
        by_family[shade.family].append(shade)
    families = sorted(by_family.values(), key=_prominence, reverse=True)
    return [family for family in families[:4] if _prominence(family) >= 0.14 * _prominence(families[0])]


def _prominence(shades: list[Shade]) -> float:
    return sum(shade.prominence for shade in shades)


def _area(shades: list[Shade]) -> int:
    return sum(swatch.share for shade in shades for swatch in shade.swatches)


def _typical(swatches: list[Swatch]) -> Swatch:
    weights = [swatch.share for swatch in swatches]
    centre = [fmean(axis, weights) for axis in zip(*map(_point, swatches), strict=True)]
    return min(swatches, key=lambda swatch: (math.dist(_point(swatch), centre), swatch.hex))


def _chroma(swatch: Swatch) -> float:
    return math.hypot(swatch.a, swatch.b)


def _point(swatch: Swatch) -> tuple[float, float, float]:
    return swatch.lightness, 2.5 * swatch.a, 2.5 * swatch.b


@lru_cache(maxsize=1 << 16)
def _name(lightness: int, a: int, b: int) -> tuple[str, str]:
    """The family and shade nearest to a colour."""
    if math.hypot(a, b) < GREY_CHROMA or lightness < 16:
        return NEUTRAL, min(SHADES[NEUTRAL], key=lambda name: abs(lightness - SHADES[NEUTRAL][name][0]))
    gaps = list(map(math.hypot, _gaps_in_lightness(lightness), _gaps_in_colour(a, b), strict=False))
    return list(_COLOURED)[gaps.index(min(gaps))]


@cache
def _gaps_in_lightness(lightness: int) -> list[float]:
    return [lightness - theirs for theirs, _, _ in _COLOURED.values()]


@cache
def _gaps_in_colour(a: int, b: int) -> list[float]:
    chroma, hue = math.hypot(a, b), math.degrees(math.atan2(b, a))
    return [math.hypot(2 * (chroma - c), math.remainder(hue - h, 360) / 2) for _, c, h in _COLOURED.values()]
