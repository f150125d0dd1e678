"""Dates as metadata and file names spell them. Nothing here depends on the machine's zone."""

import re
from datetime import datetime, timedelta

from msgspec.structs import replace

from organiser.records import Date, DateKind, Precision

_EARLIEST_YEAR = 1826  # the first photograph
_SURELY_PAST = datetime(2027, 1, 1)  # even on a machine that has lost the time
_UNIX = datetime(1970, 1, 1)
_ANY_ZONE = timedelta(hours=14)
# A zero timestamp prints as one of these, moved by the writer's zone.
_EPOCHS = (_UNIX, datetime(1904, 1, 1), datetime(1899, 12, 30))
# Clocks that were never set, and what many Android phones write for every photo.
_PLACEHOLDERS = {*(datetime(year, 1, 1) for year in (1900, 1980, 2000, 2001)), datetime(2002, 12, 8, 12)}

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = r"""(?P<hour>\d\d?)[:.]?(?P<minute>\d\d)(?:[:.]?(?P<second>[\d\ ]\d)(?:[.,](?P<fraction>\d+))?)?
    (?:\s*(?P<half>[AP]M))?"""
_ZONE = r"\s*(?P<zone>Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?"
_NAMED = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_SPELLINGS = [
    re.compile(pattern, re.ASCII | re.VERBOSE | re.IGNORECASE)
    for pattern in (
        rf"(?P<year>\d{{4}})(?P<month>\d\d)(?P<day>\d\d)?(?:[T\s]?{_CLOCK})?{_ZONE}$",
        rf"(?P<year>\d{{4}})[-:/.]\s?(?P<month>\d\d?)[-:/.]\s?(?P<day>\d\d?)(?!\d)(?:[T\s:]+{_CLOCK})?{_ZONE}",
        r"(?P<year>\d{4})(?:[-:/.](?P<month>\d\d?))?[-:/.\s?XZ0]*$",
        rf"(?:[a-z]+,?\s+)?(?P<day>\d\d?)\s+{_NAMED},?\s+(?P<year>\d{{4}})(?:,?\s+{_CLOCK}{_ZONE})?$",
        rf"{_NAMED}\s+(?:(?P<day>\d\d?),?\s+)?(?P<year>\d{{4}})(?:,?\s+{_CLOCK}{_ZONE})?$",
        rf"[a-z]+\s+{_NAMED}\s+(?P<day>\d\d?)\s+{_CLOCK}\s+(?P<year>\d{{4}})$",
    )
]
_IN_NAME = re.compile(
    r"""(?<!\d)(?P<year>19\d\d|20\d\d)(?P<gap>[-_. ]?)(?P<month>0[1-9]|1[0-2])(?P=gap)(?P<day>0[1-9]|[123]\d)
    (?: (?:[-_ T.]|[ _][^\d_]{1,7}[ _])? (?P<hour>[01]\d|2[0-4]|(?<=\ )\d(?=\.))(?P<mark>[-_.:h ]?)
        (?P<minute>[0-5]\d)(?:(?P=mark)|m)(?P<second>[0-5]\d)(?P<fraction>\d{3})?(?:[ \u202f_]?(?P<half>[AP]M)\b)? )?
    (?!\d)""",
    re.ASCII | re.VERBOSE | re.IGNORECASE,
)
_TELEGRAM = re.compile(r"@(\d\d)-(\d\d)-(\d{4})_")
_NAMED_IN_UTC = re.compile(r"^PXL_|\d_iOS\b")  # by Pixel phones and OneDrive
_MILLISECONDS = re.compile(
    r"(?:mmexport|microMsg\.|(?:fb_img|fb_vid|wx_camera|kakaotalk|line|img|vid|image|photo|screenshot)[-_]?)?"
    r"(1[2-9]\d{11})(?![\da-z])",
    re.ASCII | re.IGNORECASE,
)
# Hashes, UUIDs and the ids of Snapchat, Facebook and Flickr hold runs of digits that look like dates.
_RANDOM = re.compile(
    r"""[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12} | (?=\d*[a-f])[\da-f]{16,}
    | snapchat-\d+ | (\d+_)+(?=([\da-f]{10}_)?[no]\b)""",
    re.IGNORECASE | re.VERBOSE,
)


def parse_date(text: str, kind: DateKind = "taken") -> Date | None:
    """None for what is no date, a placeholder, or in the future."""
    match = text and next(filter(None, (spelling.match(text.strip()) for spelling in _SPELLINGS)), None)
    return _date(match.groupdict(), kind) if match else None


def unix_date(seconds: float | None, kind: DateKind = "taken") -> Date | None:
    if seconds is None or abs(seconds) > 10**10:
        return None
    return _plausible(Date(_UNIX + timedelta(seconds=seconds), kind=kind, utc=True), timed=True)


def date_in_name(file_name: str) -> Date | None:
    if stamp := _MILLISECONDS.match(file_name):
        return unix_date(int(stamp[1]) / 1000)
    name = _TELEGRAM.sub(r"@\3-\2-\1_", file_name)
    if not _IN_NAME.search(name):
        return None
    for match in _IN_NAME.finditer(_RANDOM.sub("x", name)):
        if date := _date(match.groupdict(), "taken"):
            return replace(date, utc=date.precision == "time" and bool(_NAMED_IN_UTC.search(name)))
    return None


def zone_minutes(text: str) -> int | None:
    """How far east of UTC a zone such as +09:00 is."""
    if match := re.fullmatch(r"([-+])(0\d|1[0-4]):?([0-5]\d)?", text):
        return int(match[1] + "1") * (int(match[2]) * 60 + int(match[3] or 0))
    return 0 if text.upper() in ("Z", "UTC", "GMT") else None


def _date(parts: dict[str, str | None], kind: DateKind) -> Date | None:
    if (name := (parts.get("month") or "").lower()) in _MONTHS:
        parts["month"] = str(_MONTHS.index(name) + 1)
    year, month, day, hour, minute, second = (
        int(parts.get(part) or 0) for part in ("year", "month", "day", "hour", "minute", "second")
    )
    hour = 0 if hour == 24 else hour  # some Android phones call the hour after midnight 24
    if half := parts.get("half"):
        hour = hour % 12 + 12 * (half.upper() == "PM")
    clock = hour, minute, second, int((parts.get("fraction") or "").ljust(6, "0")[:6])
    # Formats with no way to leave a part out have zeros there, and a day alone gets midnight.
    precision: Precision = "year" if not month else "month" if not day else "time" if any(clock) else "day"
    timed = bool(month and day and parts.get("hour"))
    try:
        taken = datetime(year, month, day, *clock) if timed else datetime(year, month or 1, (month and day) or 1)
    except ValueError:
        return None
    offset = zone_minutes(parts.get("zone") or "") if precision == "time" else None
    return _plausible(Date(taken, precision, kind, offset=offset or None, utc=offset == 0), timed)


def _plausible(date: Date, timed: bool) -> Date | None:
    if timed and (date.taken in _PLACEHOLDERS or any(abs(date.taken - epoch) <= _ANY_ZONE for epoch in _EPOCHS)):
        return None
    latest = max(datetime.now(), _SURELY_PAST) + 2 * _ANY_ZONE
    return date if date.taken.year >= _EARLIEST_YEAR and date.taken <= latest else None
