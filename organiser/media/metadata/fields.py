"""Turning what files say into clean metadata values. A bad value becomes an empty one."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import isfinite
from unicodedata import normalize

from msgspec.structs import astuple, replace

from organiser.records import Metadata, Position

NOTHING = Metadata()
MOST_CHARACTERS = 4000
MOST_KEYWORDS = 200

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")

# What cameras, phones and scanners write where a description belongs.
_BOILERPLATE = re.compile(
    r"""(olympus|minolta|konica\ minolta|kodak|samsung|sanyo|pentax|leica|benq|ge)
        \ digital\ (still\ )?camera
    | kodak\ action\ cam
    | (digital\ (still\ )?(camera|image)|sony\ dsc|samsung(\ csc|\ camera\ pictures)?|exif_jpeg_\w+)
    | <(samsung|digimax|kenox|vluu)\b.*> | dcim[\\/].* | created\ with\ (the\ )?gimp | lead\ technologies.*
    | (default|untitled|no\ title|none|unknown|image|picture|jpe?g|my\ beautiful\ picture|camera|sdc|dsc)
    | (dav|cof|sdr|hdr|mde|ptr|rpt|rbt|rhdr|oznor|edf|fbt|btr|bty|bsh)(_\w+)?
    | (img|dsc|dscn|dscf|pict|sam)_?\d+(\.\w+)? | [-_.*\ 0]+""",
    re.IGNORECASE | re.VERBOSE,
)

# geo:lat=51.5, exif:serial=…, and bare coordinates: tags that programs write for each other.
_MACHINE_KEYWORD = re.compile(
    r"""^\w+:\w+\s*= | \bgeo: | ^geotagged$ | \b(gps)?(lat|lon|lng|latitude|longitude)\s*[:=]
    | \d\.\d{4,}[\WNSEW]+\d+\.\d{4} | \d°\s*\d+(\.\d+)?['′]""",
    re.IGNORECASE | re.VERBOSE,
)
_APP_KEYWORD = re.compile(r"(darktable|_Digikam_Internal_Tags_)[|/]")
_DARKTABLE_LEVEL = re.compile(
    r"darktable|changed|exported|format|printed|local-copy|style|mode|monochrome|jpe?g|tiff?|png|hei[cf]|dng|cr[23w]|nef|arw"
    r"|raf|orf|rw2|pef"
)


def text(value: object) -> str:
    if isinstance(value, bytes):
        unpadded = value.partition(b"\0")[0]
        try:
            value = unpadded.decode()
        except UnicodeDecodeError:  # EXIF and IPTC hold UTF-8 or Windows text, and rarely say which
            value = unpadded.decode("cp1252", "replace")
    if not isinstance(value, str):
        return ""
    lines = value[:MOST_CHARACTERS].replace("\r\n", "\n").replace("\r", "\n")
    return normalize("NFC", _UNPRINTABLE.sub("", lines)).strip()


def encoding_notes(values: Iterable[object]) -> tuple[str, ...]:
    """A warning if `text` reads any of these as Windows text."""
    for value in values:
        if isinstance(value, bytes) and "\ufffd" in value.partition(b"\0")[0].decode(errors="replace"):
            return (
                f"its text states no encoding and is not UTF-8, so it was read as Windows-1252 (Western): "
                f"{text(value)[:40]!r}. If that is garbled, save the text again as UTF-8 or XMP.",
            )
    return ()


def description(value: object) -> str:
    """A title or caption, unless a device wrote it."""
    words = text(value)
    return "" if words and _BOILERPLATE.fullmatch(words) else words


def keywords(values: Iterable[object], paths: Iterable[str] = ()) -> tuple[str, ...]:
    """`paths` are the same keywords in their hierarchy, which tells an app's own from the user's."""
    given = [" ".join(text(value).split()) for value in values]
    levels: dict[bool, set[str]] = {True: set(), False: set()}
    for path in paths:
        levels[bool(_APP_KEYWORD.match(path))].update(re.split("[|/]", path))
    if not levels[True] and "darktable" in given:
        levels[True] = {word for word in given if _DARKTABLE_LEVEL.fullmatch(word)}
    unwanted = {""} | (levels[True] - levels[False])
    words = (word.rpartition("|")[2].strip() for word in given if not _APP_KEYWORD.match(word))
    kept = (word for word in words if word not in unwanted and not _MACHINE_KEYWORD.search(word))
    return tuple(dict.fromkeys(kept))[:MOST_KEYWORDS]


def camera(make: object, model: object) -> str:
    """'NIKON CORPORATION' and 'NIKON D70' give 'NIKON D70'; 'Apple' and 'iPhone 6' give 'Apple iPhone 6'."""
    maker, name = text(make), " ".join(text(model).split())
    brand = re.split(r"(?i)[ ,]+(?:corp|co\b|company|imaging|optical|computer|electr|techwin|camera)", maker)[0]
    if any(word in name.lower() for word in brand.lower().split()):
        return name
    return f"{brand} {name}".strip()


def lens(value: object) -> str:
    name = text(value)
    return name if re.search(r"[1-9]|[^\W\d_]{3}", name) and name.lower() != "unknown" else ""


def number(value: object) -> float | None:
    """A finite number, from one or from text such as '28/10'."""
    if isinstance(value, str | int | float):
        above, _, below = str(value).replace(",", ".").partition("/")
        with suppress(ValueError, ZeroDivisionError):
            quotient = float(above) / float(below or 1)
            return quotient if isfinite(quotient) else None
    return None


def measure(value: object) -> float | None:
    """An exposure setting. Cameras write 0, or the largest number that fits, for one they do not know."""
    amount = number(value)
    return amount if amount and 0 < amount < 10**7 else None


def iso(value: object) -> int | None:
    return round(measure(value) or 0) or None


def rating(value: object) -> int | None:
    stars = number(value)
    return round(stars) if stars is not None and 0 <= stars <= 5 else None


def signed(degrees: float | None, hemisphere: str) -> float | None:
    return -abs(degrees) if degrees and hemisphere[:1].upper() in ("S", "W") else degrees


def position(latitude: object, longitude: object) -> Position | None:
    """A device with no fix writes zeros."""
    north, east = number(latitude), number(longitude)
    if north is None or east is None or abs(north) > 90 or abs(east) > 180 or north == east == 0:
        return None
    return round(north, 6), round(east, 6)


def merge(sources: Sequence[Metadata]) -> Metadata:
    """Each field from the first source that has it, and the whole date from one. A rating of 0 counts."""
    sources = [source for source in dict.fromkeys(sources) if source != NOTHING]
    if len(sources) < 2:
        return sources[0] if sources else NOTHING
    columns = zip(astuple(NOTHING), *map(astuple, sources), strict=True)
    merged = Metadata(*(next((value for value in given if value != unset), unset) for unset, *given in columns))
    date = next((source for source in sources if source.taken), NOTHING)
    return replace(merged, precision=date.precision, utc=date.utc, dates=date.dates)


def overlay(original: Metadata, edits: Sequence[Metadata]) -> Metadata:
    """Edits override what a person chooses, and only fill gaps in what the camera recorded."""
    chosen = merge([*edits, original])
    words = {
        name: getattr(next((edit for edit in edits if getattr(edit, name) or name in edit.emptied), original), name)
        for name in ("title", "caption", "keywords")
    }
    found = replace(merge([original, chosen]), rating=chosen.rating, position=chosen.position, **words)
    # A warning about text that has been overruled would only puzzle.
    notes = (
        note for source in (original, *edits) for note in source.notes if _unusual_words(source) & _unusual_words(found)
    )
    return replace(found, notes=tuple(notes)[:1], extension="", emptied=())


def _unusual_words(source: Metadata) -> set[str]:
    return {words for words in (source.title, source.caption, *source.keywords) if not words.isascii()}
